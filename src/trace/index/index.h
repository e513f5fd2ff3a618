/* A model on disk: a folder with the locations' arrays in a vault, and all else in the file
 * "model". To open it is to map those, and to point a copy of the locations into them. */
#pragma once

#include "trace/index/stamp.h"
#include "trace/index/tape.h"
#include "trace/index/vault.h"
#include "trace/report.h"

struct WeftIndex {
    char *folder;
    WeftIndexId id;
    GMappedFile *file;
    WeftVault *vault;
};

void weft_index_free(WeftIndex *index);

/* With @checks_all it looks at every file of the trace, and at every byte of the index. */
WeftIndexState weft_index_open(const WeftArchive *archive, const char *folder, gboolean checks_all,
                               WeftModel **model);

/* The two stamps must be from before the trace was read. */
typedef struct {
    WeftStamp sample;
    WeftStamp all;
} WeftStamps;

/* Completes the index in @folder, once all arrays of the locations are in @vault. Returns 0 or an
 * errno. */
int weft_index_write(const char *folder, WeftIndexId id, WeftVault *vault,
                     const WeftArchive *archive, WeftStamps stamps, WeftModel *model,
                     const WeftReport *reports);

/* Passes those locations of @model, whose arrays are all in @vault. */
void weft_index_pass_locations(WeftTape *tape, WeftVault *vault, WeftModel *model,
                               WeftRowRange locations);

/* A text that differs with the language that messages are in just now. */
const char *weft_index_get_language(void);

/* The bytes of its files. */
guint64 weft_index_measure(const char *folder);
