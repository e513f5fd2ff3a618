/* The files of the recorders that `weft add-mpi` builds. Their names have a stamp of the sources
 * that they share with the core, so one that another version of Weft has built is never found. */
#pragma once

#include "base/hash.h"
#include "instrument/stamp.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

static inline void
weft_added_mpi_name_family(const char *family, char file[NAME_MAX])
{
    snprintf(file, NAME_MAX, "weft-added-" WEFT_ADAPTER_STAMP "-%s.so", family);
}

static inline void
weft_added_mpi_name_exact(const char *library, char file[NAME_MAX])
{
    char path[PATH_MAX];

    snprintf(file, NAME_MAX, "weft-added-" WEFT_ADAPTER_STAMP "-%016" PRIx64 ".so",
             weft_hash_text(WEFT_HASH_START, realpath(library, path) ? path : library));
}
