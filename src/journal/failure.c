#include "config.h"

#include "journal/failure.h"

#include <stdio.h>
#include <stdlib.h>

bool
weft_fail(WeftFailure *failure, WeftFailureKind kind, int error_number, const char *path)
{
    failure->kind = kind;
    failure->error_number = error_number;
    snprintf(failure->path, sizeof failure->path, "%s", path);
    return false;
}

static void *
insist(void *memory)
{
    if (!memory) {
        perror("weft");
        abort();
    }
    return memory;
}

void *
weft_allocate(size_t count, size_t size)
{
    return insist(calloc(count ? count : 1, size));
}

void *
weft_grow(void *items, size_t length, size_t size)
{
    /* The capacity is the next power of two. */
    if (length & (length - 1))
        return items;
    return insist(realloc(items, (length ? 2 * length : 1) * size));
}
