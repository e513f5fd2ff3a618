/* Makes one OTF2 archive of the converted processes of a launch. */
#pragma once

#include "base/registry.h"
#include "journal/failure.h"
#include "journal/site-resolver.h"

#include <stdint.h>

/* Both are NULL for a rank that left no journal. */
typedef struct {
    const char *journal;
    const char *part;
} WeftRankFiles;

/* Writes the archive into the new folder @folder. It takes the event files out of the parts, and
 * leaves the journals as they are. @omissions gets the text of each. */
bool weft_merger_run(const WeftRankFiles *ranks, uint32_t world_size, const char *folder,
                     WeftSiteResolver *resolver, WeftRegistry *omissions, WeftFailure *failure);
