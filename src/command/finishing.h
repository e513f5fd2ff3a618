#pragma once

#include "command/claim.h"
#include "trace/recording.h"

typedef enum {
    WEFT_FINISHED_TRACE,
    WEFT_FINISHED_NOTHING,
    WEFT_FINISHED_EXPLAINED, /* Nothing was recorded, and the user has been told why. */
    WEFT_FINISHED_FAILED,
} WeftFinished;

/* Finishes the claimed recording, and tells the user how that went. */
WeftFinished weft_finishing_run(const WeftClaim *claim, const WeftFinishing *finishing);
WeftFinished weft_finishing_tell(const WeftClaim *claim, const WeftOutcome *outcome);

/* Tells how to do that later. */
void weft_finishing_defer(const WeftClaim *claim);

/* For --fan-out, whose @text may be NULL. The second complains if it is wrong. */
GOptionEntry weft_finishing_get_fan_out_option(char **text);
gboolean weft_finishing_parse_fan_out(const char *text, guint32 *fan_out);
