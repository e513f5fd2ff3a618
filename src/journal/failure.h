/* Why reading or converting a journal failed. The caller puts it into words. */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>

typedef enum {
    WEFT_FAILURE_UNREADABLE,
    WEFT_FAILURE_UNWRITABLE,
    WEFT_FAILURE_NOT_A_JOURNAL,
    WEFT_FAILURE_NEWER_FORMAT,
} WeftFailureKind;

typedef struct {
    WeftFailureKind kind;
    int error_number; /* or 0 */
    char path[PATH_MAX];
} WeftFailure;

/* Always returns false. */
bool weft_fail(WeftFailure *failure, WeftFailureKind kind, int error_number, const char *path);

/* For the converter, never for the recorder: these end the process when memory runs out, as GLib
 * does in the programs that call it. The journals stay as they are. */
void *weft_allocate(size_t count, size_t size) __attribute__((returns_nonnull));

/* Makes room for one more item in an array of @length items that only this function has grown. */
void *weft_grow(void *items, size_t length, size_t size) __attribute__((returns_nonnull));

/* Appends to such an array, and gives the place of the new item. */
#define WEFT_APPEND(items, length)                                                                 \
    ((items) = weft_grow((items), (length), sizeof *(items)), &(items)[(length)++])
