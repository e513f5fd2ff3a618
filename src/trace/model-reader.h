#pragma once

#include "trace/archive.h"
#include "trace/excerpt.h"
#include "trace/index/sealed-file.h"
#include "trace/progress.h"

typedef struct WeftReading WeftReading;
struct WeftReading {
    WeftExcerpt excerpt;
    const char *index_folder; /* The user's choice, or NULL. */
    /* It indexes any large trace, and not only one that would not fit in memory. */
    gboolean is_for_window;
    /* May be NULL. Hears, before it happens, why and where an index is written. */
    void (*tell)(WeftReading *reading, const char *sentence);
};

/* The model of the trace at @path: mapped from its index if it has one, which is first rebuilt if
 * need be, and else built on all cores. A load that is cancelled through @progress, which may be
 * NULL, fails with WEFT_ERROR_CANCELLED. */
WeftModel *weft_model_read_as(const char *path, WeftReading *reading, WeftProgress *progress,
                              GError **error);
WeftModel *weft_model_read(const char *path, WeftProgress *progress, GError **error);

/* The model in the first fresh index of @archive, or NULL. Then *@excuse is a new sentence on what
 * is wrong with one that is there, or NULL. */
WeftModel *weft_model_find_indexed(const WeftArchive *archive, const char *index_folder,
                                   gboolean checks_all, char **excuse);
