#pragma once

#include "trace/model.h"
#include "trace/progress.h"

/* Works out all that can be kept with the index of @model and is not there yet, and keeps it. */
gboolean weft_preparation_run(const WeftModel *model, WeftProgress *progress, GError **error);
