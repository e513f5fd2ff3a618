/* What the commands share for runs that kept only totals. */
#pragma once

#include "trace/model.h"
#include "trace/recording.h"

/* For what needs events. Complains, and returns TRUE, if the run at @path has none. */
gboolean weft_summary_refuse(const WeftModel *model, const char *path);

/* At the end of a recording: how large its trace would have been, if it kept only totals. */
void weft_summary_tell_outcome(const WeftOutcome *outcome);
