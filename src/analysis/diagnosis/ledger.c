#include "config.h"

#include "analysis/diagnosis/ledger.h"

#include <stdlib.h>

guint
weft_ledger_merge(WeftLedger *ledger, const WeftEntry *entry)
{
    const guint64 position = weft_id_map_lookup(&ledger->positions, entry->key);

    if (position == WEFT_ID_ABSENT) {
        /* It has room up to the next power of two. */
        if ((ledger->length & (ledger->length - 1)) == 0)
            ledger->entries = g_renew(WeftEntry, ledger->entries, MAX(2 * ledger->length, 1));
        weft_id_map_insert(&ledger->positions, entry->key, ledger->length);
        ledger->entries[ledger->length] = *entry;
        return ledger->length++;
    }

    WeftEntry *sum = &ledger->entries[position];
    sum->ticks += entry->ticks;
    sum->count += entry->count;
    if (entry->worst_ticks > sum->worst_ticks) {
        sum->worst = entry->worst;
        sum->worst_ticks = entry->worst_ticks;
    }
    return (guint)position;
}

static int
compare_entries(const void *left, const void *right)
{
    const WeftEntry *a = left;
    const WeftEntry *b = right;

    return a->ticks != b->ticks ? WEFT_COMPARE(b->ticks, a->ticks) : WEFT_COMPARE(a->key, b->key);
}

void
weft_ledger_sort(WeftLedger *ledger)
{
    weft_id_map_clear(&ledger->positions);
    if (ledger->length > 1)
        qsort(ledger->entries, ledger->length, sizeof(WeftEntry), compare_entries);
}

double
weft_ledger_sum(const WeftLedger *ledger)
{
    double sum = 0;

    for (guint i = 0; i < ledger->length; i++)
        sum += ledger->entries[i].ticks;
    return sum;
}

void
weft_ledger_clear(WeftLedger *ledger)
{
    g_free(ledger->entries);
    weft_id_map_clear(&ledger->positions);
    *ledger = (WeftLedger){0};
}

void
weft_ledger_pass(WeftTape *tape, WeftLedger *ledger)
{
    const guint length = (guint)weft_tape_pass_count(tape, ledger->length, sizeof(WeftEntry));

    *ledger = (WeftLedger){weft_tape_pass_block(tape, ledger->entries, length, sizeof(WeftEntry)),
                           length};
    tape->has_failed |= length > 0 && !ledger->entries;
}
