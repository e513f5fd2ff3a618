#include "config.h"

#include "journal/relic-table.h"

enum {
    LEAST_CAPACITY = 256,
};

/* Closes the gaps, and merges the counts that no pending request stands between any longer. */
static void
compact(WeftLegacy *legacy)
{
    const size_t n_before = legacy->n_relics;

    memset(legacy->table, 0, legacy->capacity * WEFT_ENTRIES_PER_RELIC * sizeof(WeftLegacyEntry));
    legacy->n_relics = legacy->barrier = 0;
    for (size_t i = 0; i < n_before; i++) {
        if (legacy->relics[i].item.type != WEFT_RECORD_NONE)
            weft_relic_table_add(legacy, &legacy->relics[i]);
    }
}

void
weft_relic_table_make_room(WeftLegacy *legacy)
{
    if (legacy->capacity > 0)
        compact(legacy);
    if (legacy->n_relics < legacy->capacity / 2)
        return;
    legacy->capacity = legacy->capacity ? 2 * legacy->capacity : LEAST_CAPACITY;
    legacy->relics = weft_reallocate(legacy->relics, legacy->capacity, sizeof(WeftRelicRecord));
    legacy->table = weft_reallocate(legacy->table, legacy->capacity * WEFT_ENTRIES_PER_RELIC,
                                    sizeof(WeftLegacyEntry));
    compact(legacy);
}

static size_t
get_saved_size(const WeftRelicRecord *relic)
{
    return weft_relic_is_count(relic) ? sizeof relic->tally : sizeof *relic;
}

/* Without a count of a communicator that is gone, older events of other ranks only lack a partner.
 * Without any other, later ones get the wrong one. */
static bool
may_go(const WeftLegacy *legacy, const WeftRelicRecord *relic, bool spares_living)
{
    if (!spares_living)
        return relic->request || weft_relic_is_count(relic);
    return weft_relic_is_count(relic) &&
           !weft_relic_table_find(legacy, weft_relic_key_make(WEFT_RECORD_COMM_CREATED, 0,
                                                              relic->tally.head.value, 0));
}

static size_t
measure(const WeftLegacy *legacy, WeftNanoseconds from, bool spares_living)
{
    size_t size = 0;

    for (const WeftRelicRecord *relic = legacy->relics; relic < legacy->relics + legacy->n_relics;
         relic++)
        size +=
            relic->end >= from || !may_go(legacy, relic, spares_living) ? get_saved_size(relic) : 0;
    return size;
}

/* The oldest go, until @size is left or none may. */
static void
shrink(WeftLegacy *legacy, size_t size, bool spares_living)
{
    WeftNanoseconds early = 0;
    WeftNanoseconds late = legacy->until + 1;

    while (late - early > 1) {
        const WeftNanoseconds middle = early + (late - early) / 2;

        *(measure(legacy, middle, spares_living) > size ? &early : &late) = middle;
    }
    for (WeftRelicRecord *relic = legacy->relics; relic < legacy->relics + legacy->n_relics;
         relic++) {
        if (relic->end < late && may_go(legacy, relic, spares_living))
            relic->item.type = WEFT_RECORD_NONE;
    }
    compact(legacy);
}

/* Down to half, so that this is not needed again at once. */
bool
weft_legacy_settle(WeftLegacy *legacy, size_t size)
{
    weft_relic_table_make_room(legacy);
    if (measure(legacy, 0, false) > size)
        shrink(legacy, size / 2, true);
    if (measure(legacy, 0, false) <= size)
        return false;
    shrink(legacy, size / 2, false);
    return true;
}
