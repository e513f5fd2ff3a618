/* What the commands share for runs that kept only totals. */
#pragma once

#include "trace/model.h"

/* For what needs events. Complains, and returns TRUE, if the run at @path has none. */
gboolean weft_summary_refuse(const WeftModel *model, const char *path);

/* Each way to record such a run within @size, as a line. Without a @size, it takes a usual one. */
GPtrArray *weft_summary_list_fits(const WeftModel *model, guint64 size);
