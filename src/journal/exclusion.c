#include "config.h"

#include "journal/exclusion.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

#define MPI_PREFIX "MPI_"
#define LARGE_SUFFIX "_c"

enum {
    MAX_PATTERN = 512,
};

bool
weft_exclusion_has(const char *patterns, const char *name)
{
    char pattern[MAX_PATTERN];

    for (size_t length; *patterns; patterns += length + (patterns[length] != '\0')) {
        length = strcspn(patterns, WEFT_EXCLUSION_SEPARATORS);
        snprintf(pattern, sizeof pattern, "%.*s", (int)length, patterns);
        if (length > 0 && fnmatch(pattern, name, FNM_CASEFOLD) == 0)
            return true;
    }
    return false;
}

static bool
has_either(const char *patterns, const char *function)
{
    return weft_exclusion_has(patterns, function) ||
           weft_exclusion_has(patterns, function + strlen(MPI_PREFIX));
}

bool
weft_exclusion_has_mpi(const char *patterns, const char *function)
{
    const size_t stem = strlen(function) - strlen(LARGE_SUFFIX);
    char usual[MAX_PATTERN];

    if (weft_exclusion_has("MPI_Init,MPI_Init_thread,MPI_Finalize", function))
        return false;
    snprintf(usual, sizeof usual, "%.*s", (int)stem, function);
    return has_either(patterns, function) ||
           (strcmp(function + stem, LARGE_SUFFIX) == 0 && has_either(patterns, usual));
}
