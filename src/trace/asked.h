/* What a call asked for before it ran, as the attributes of Weft's archives tell it. Its outcome is
 * in OTF2's own records, but a call that hangs has none. */
#pragma once

#include "trace/catalog.h"

/* An attribute's -1. */
#define WEFT_ASKED_ANY G_MAXUINT32

/* By a receive, in the archive's numbers. What a call got just as it asked is left out. */
typedef struct {
    guint32 source;
    guint32 tag;
    OTF2_CommRef communicator;
    gboolean is_whole;
} WeftAsked;

/* Consecutive requests. */
typedef struct {
    guint64 first;
    guint64 count;
} WeftRequestRun;

static inline WeftAsked
weft_asked_read(const WeftCatalog *catalog, WeftEventValues values)
{
    WeftAsked asked = {0};
    guint n_found = 0;

    for (const WeftEventValue *value = values.first; value < values.end; value++) {
        guint32 *part = value->attribute == catalog->attributes[WEFT_ATTRIBUTE_SOURCE]
                            ? &asked.source
                        : value->attribute == catalog->attributes[WEFT_ATTRIBUTE_TAG] ? &asked.tag
                        : value->attribute == catalog->attributes[WEFT_ATTRIBUTE_COMMUNICATOR]
                            ? &asked.communicator
                            : NULL;

        if (part) {
            *part = (guint32)value->bits;
            n_found++;
        }
    }
    asked.is_whole = n_found == 3;
    return asked;
}

/* @runs is an array of WeftRequestRun, sorted by their first requests. */
static inline gboolean
weft_request_runs_contain(const GArray *runs, guint64 request)
{
    const WeftRequestRun *run = NULL;

    for (guint low = 0, high = runs->len; low < high;) {
        const guint middle = low + (high - low) / 2;

        if (g_array_index(runs, WeftRequestRun, middle).first <= request) {
            run = &g_array_index(runs, WeftRequestRun, middle);
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return run && request - run->first < run->count;
}
