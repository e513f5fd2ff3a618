/* Where this process records to. */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    char journals[PATH_MAX];
    char owner[NAME_MAX / 2];
    uint64_t max_size;
    bool needs_making; /* No `weft record` has prepared it. */
} WeftFolder;

/* From what `weft record` has set; or, for a program that is linked to the recorder, from
 * WEFT_OUTPUT or the current folder. False if nothing is to be recorded. */
bool weft_folder_choose(WeftFolder *folder);

/* Left until there is something to write. */
void weft_folder_make(WeftFolder *folder);
