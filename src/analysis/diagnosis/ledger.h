/* Sums of time by any key, each with the instance that gave most. */
#pragma once

#include "trace/id-map.h"
#include "trace/index/tape.h"
#include "trace/model.h"

/* One step of one location. */
typedef struct {
    WeftLocationId location;
    WeftRow step;
} WeftInstance;

typedef struct {
    guint64 key;
    double ticks;
    guint64 count;
    WeftInstance worst;
    double worst_ticks;
} WeftEntry;

/* All zeros is an empty one. */
typedef struct {
    WeftEntry *entries;
    guint length;
    WeftIdMap positions;
} WeftLedger;

/* Adds a whole entry to that of its key, and returns that one's position. */
guint weft_ledger_merge(WeftLedger *ledger, const WeftEntry *entry);

static inline guint
weft_ledger_add(WeftLedger *ledger, guint64 key, double ticks, WeftInstance instance)
{
    return weft_ledger_merge(ledger, &(WeftEntry){key, ticks, 1, instance, ticks});
}

/* Most time first. Nothing can be added after that. */
void weft_ledger_sort(WeftLedger *ledger);
double weft_ledger_sum(const WeftLedger *ledger);
void weft_ledger_clear(WeftLedger *ledger);

/* For one that is sorted. */
void weft_ledger_pass(WeftTape *tape, WeftLedger *ledger);

/* Of the first entry; without a location if there is none. */
static inline WeftInstance
weft_ledger_get_worst(const WeftLedger *ledger)
{
    return ledger->length > 0 ? ledger->entries[0].worst : (WeftInstance){WEFT_NONE};
}

/* The key of a place in the program: a region, and the site of the call if that is known. */
static inline guint64
weft_place_of_path(const WeftPath *path)
{
    return weft_id_pair(path->region, path->site);
}

static inline const WeftPath *
weft_instance_get_path(const WeftModel *model, WeftInstance instance)
{
    return weft_call_table_get_step_path(&model->locations[instance.location].calls, instance.step);
}

static inline WeftSpan
weft_instance_get_span(const WeftModel *model, WeftInstance instance)
{
    return weft_call_table_get_step_span(&model->locations[instance.location].calls, instance.step);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeftLedger, weft_ledger_clear)
