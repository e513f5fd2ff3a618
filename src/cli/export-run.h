/* `weft export` for outputs that hold the run itself, and no view of it. */
#pragma once

#include "command/excerpt-options.h"
#include "command/loading.h"

/* By its ending. */
gboolean weft_export_run_is_meant(const char *output);

WeftExit weft_export_run(const char *path, const char *output, WeftExcerptOptions *part,
                         gboolean fixes_clocks, gboolean force);

/* Complains if an archive may not be written into @folder. */
gboolean weft_export_run_may_write(const char *folder, gboolean force);
