/* Why reading or converting a journal failed. The caller puts it into words. */
#pragma once

#include "base/memory.h"

#include <limits.h>
#include <stdbool.h>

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
