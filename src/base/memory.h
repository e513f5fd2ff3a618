/* Memory for the layers that have no GLib. */
#pragma once

#include <setjmp.h>
#include <stddef.h>

/* When memory runs out these end the process, as GLib does, unless the thread has a way out. */
void *weft_allocate(size_t count, size_t size) __attribute__((returns_nonnull));
void *weft_reallocate(void *items, size_t count, size_t size) __attribute__((returns_nonnull));

/* Makes room for one more item in an array of @length items that only this function has grown. */
void *weft_grow(void *items, size_t length, size_t size) __attribute__((returns_nonnull));

/* Appends to such an array, and gives the place of the new item. */
#define WEFT_APPEND(items, length)                                                                 \
    ((items) = weft_grow((items), (length), sizeof *(items)), &(items)[(length)++])

/* For code inside the user's program: the thread jumps there instead, and whatever was being built
 * must not be used again. NULL takes that back. Returns the one that it had. */
jmp_buf *weft_memory_set_way_out(jmp_buf *way_out);

_Noreturn void weft_memory_run_out(void);
