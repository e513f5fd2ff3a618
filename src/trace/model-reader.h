#pragma once

#include "trace/model.h"
#include "trace/progress.h"

/* Builds the model of the trace at @path, on all cores. A load that is cancelled through
 * @progress, which may be NULL, fails with WEFT_ERROR_CANCELLED. */
WeftModel *weft_model_read(const char *path, WeftProgress *progress, GError **error);
