#include "config.h"

#include "base/memory.h"

#include <stdio.h>
#include <stdlib.h>

static _Thread_local jmp_buf *thread_way_out;

jmp_buf *
weft_memory_set_way_out(jmp_buf *way_out)
{
    jmp_buf *earlier = thread_way_out;

    thread_way_out = way_out;
    return earlier;
}

void
weft_memory_run_out(void)
{
    if (thread_way_out)
        longjmp(*thread_way_out, 1);
    fputs("weft: out of memory\n", stderr);
    abort();
}

static void *
insist(void *memory)
{
    if (!memory)
        weft_memory_run_out();
    return memory;
}

void *
weft_allocate(size_t count, size_t size)
{
    return insist(calloc(count ? count : 1, size));
}

void *
weft_reallocate(void *items, size_t count, size_t size)
{
    size_t total;

    return insist(__builtin_mul_overflow(count ? count : 1, size, &total) ? NULL
                                                                          : realloc(items, total));
}

void *
weft_grow(void *items, size_t length, size_t size)
{
    /* The capacity is the next power of two. */
    return length & (length - 1) ? items : weft_reallocate(items, 2 * length, size);
}
