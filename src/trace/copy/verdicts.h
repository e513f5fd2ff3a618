/* Which events other than calls belong to a part of a run. It finds each one's row in the model by
 * counting as the builders did. */
#pragma once

#include "trace/catalog.h"
#include "trace/excerpt.h"

typedef enum {
    WEFT_KEPT_REQUESTS,
    WEFT_KEPT_ACCESSES,
    WEFT_KEPT_TRANSFERS,
    WEFT_N_KEPT,
} WeftKept;

typedef struct {
    const WeftModel *model;
    const WeftExcerpt *excerpt;
    const WeftCatalog *catalog;
    WeftSpan span;

    WeftLocationId location;
    WeftSpan team_span;
    WeftRow next_end[WEFT_N_SIDES];
    WeftRow next_part;
    gboolean is_in_collective;
    gboolean keeps_collective;
    WeftIdMap posted;            /* The requests that this location has under way. */
    WeftIdMap kept[WEFT_N_KEPT]; /* Of all that its process has under way. */
} WeftVerdicts;

void weft_verdicts_begin(WeftVerdicts *verdicts, WeftLocationId location);

/* For each event of the location in turn. */
gboolean weft_verdicts_keep(WeftVerdicts *verdicts, const WeftEvent *event, WeftEventValues values,
                            WeftTicks time);

/* It can then be used for the next process. */
void weft_verdicts_clear(WeftVerdicts *verdicts);
