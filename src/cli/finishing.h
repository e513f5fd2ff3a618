#pragma once

#include "cli/claim.h"
#include "journal/pulse.h"

typedef enum {
    WEFT_FINISHED_TRACE,
    WEFT_FINISHED_NOTHING,
    WEFT_FINISHED_EXPLAINED, /* Nothing was recorded, and the user has been told why. */
    WEFT_FINISHED_FAILED,
} WeftFinished;

/* Finishes the claimed recording, and tells the user how that went. */
WeftFinished weft_finishing_run(const WeftClaim *claim, WeftPulse pulse);
