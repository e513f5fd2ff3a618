#pragma once

#include "journal/failure.h"

#include <glib.h>

#define WEFT_ERROR (weft_error_quark())

/* Each message is one sentence for the user that names the file or value and the cause. */
typedef enum {
    WEFT_ERROR_UNREADABLE,
    WEFT_ERROR_NOT_A_TRACE,
    WEFT_ERROR_DAMAGED,
    WEFT_ERROR_UNWRITABLE,
    WEFT_ERROR_BAD_VALUE,
    WEFT_ERROR_NOT_FOUND, /* The value is well formed, but this trace has no such thing. */
    WEFT_ERROR_CANCELLED,
    WEFT_ERROR_NO_ENCODER, /* for a film */
    WEFT_ERROR_FAILED,
} WeftError;

GQuark weft_error_quark(void);

/* Always returns FALSE. */
gboolean weft_failure_to_error(const WeftFailure *failure, GError **error);
