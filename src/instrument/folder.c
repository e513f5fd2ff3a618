#include "config.h"

#include "instrument/folder.h"

#include "journal/folder.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    FOLDER_MODE = 0777,
};

bool
weft_folder_choose(WeftFolder *folder)
{
    const char *journals = getenv(WEFT_VARIABLE_JOURNALS);
    const char *owner = getenv(WEFT_VARIABLE_OWNER);
    const char *max_size = getenv(WEFT_VARIABLE_MAX_SIZE);
    const char *output = getenv(WEFT_VARIABLE_OUTPUT);
    const char *preload = getenv("LD_PRELOAD");
    char here[PATH_MAX] = "";

    folder->max_size = max_size ? strtoull(max_size, NULL, 10) : 0;
    snprintf(folder->owner, sizeof folder->owner, "%s", owner ? owner : "linked");
    if (journals && *journals)
        return snprintf(folder->journals, PATH_MAX, "%s", journals) < PATH_MAX;

    /* A preload that outlived its `weft record`'s variables was not asked to record. */
    if (!output && preload && strstr(preload, "libweft-recorder"))
        return false;
    output = output ? output : WEFT_DEFAULT_FOLDER;
    folder->needs_making = true;
    return *output && (*output == '/' || getcwd(here, sizeof here)) &&
           snprintf(folder->journals, PATH_MAX, "%s%s%s", here, *here ? "/" : "", output) <
               PATH_MAX;
}

/* A folder that holds a finished trace is passed over for the next with a number. */
void
weft_folder_make(WeftFolder *folder)
{
    const size_t stem = strlen(folder->journals);
    char anchor[PATH_MAX];

    if (!folder->needs_making)
        return;
    folder->needs_making = false;
    for (unsigned number = 2;
         snprintf(anchor, PATH_MAX, "%s/" WEFT_ARCHIVE_NAME ".otf2", folder->journals) < PATH_MAX &&
         access(anchor, F_OK) == 0;
         number++)
        snprintf(folder->journals + stem, PATH_MAX - stem, "-%u", number);
    mkdir(folder->journals, FOLDER_MODE);

    const size_t length = strlen(folder->journals);
    snprintf(folder->journals + length, PATH_MAX - length, "/" WEFT_JOURNALS_FOLDER);
    mkdir(folder->journals, FOLDER_MODE);
}
