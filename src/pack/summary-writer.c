#include "config.h"

#include "pack/summary-writer.h"

#include "base/memory.h"
#include "pack/shape.h"

#include <math.h>
#include <stdlib.h>

/* A slot gets a mean of its own if it would be off by this share of its block's time. */
#define NOTABLE_SHARE 0.02

typedef struct {
    WeftSlotKey key;
    WeftTally tally;
    WeftSpending kind;
    size_t n_blocks;
    double mean; /* as it is read back */
} Slot;

typedef struct {
    Slot *slots; /* in the order of their keys */
    size_t n_slots;
} Summary;

static int
compare_keys(const void *left, const void *right)
{
    const WeftSlotKey *a = left;
    const WeftSlotKey *b = right;

    if (a->shape != b->shape)
        return a->shape < b->shape ? -1 : 1;
    if (a->slot != b->slot)
        return a->slot < b->slot ? -1 : 1;
    return (a->previous > b->previous) - (a->previous < b->previous);
}

static WeftSlotKey
share_key(const WeftSharedBlock *block, const WeftSlotTally *own)
{
    return (WeftSlotKey){block->shapes[own->key.shape], own->key.slot,
                         own->key.previous ? block->shapes[own->key.previous - 1] + 1 : 0};
}

static Summary
gather(const WeftSharedBlock *blocks, size_t n_blocks)
{
    Summary summary = {0};
    WeftRegistry keys = {0};

    for (const WeftSharedBlock *block = blocks; block < blocks + n_blocks; block++) {
        for (size_t i = 0; i < block->block->n_tallies; i++) {
            const WeftSlotTally *own = &block->block->tallies[i];
            const WeftSlotKey key = share_key(block, own);
            const uint32_t position = weft_registry_add(&keys, &key, sizeof key);

            while (position >= summary.n_slots)
                *WEFT_APPEND(summary.slots, summary.n_slots) = (Slot){key};
            weft_tally_merge(&summary.slots[position].tally, &own->tally);
            summary.slots[position].n_blocks++;
        }
    }
    if (summary.slots)
        qsort(summary.slots, summary.n_slots, sizeof(Slot), compare_keys);
    weft_registry_clear(&keys);
    return summary;
}

static WeftSpending
judge_region(const WeftRegionJudge *judge, const WeftEvent *event)
{
    return judge ? judge->judge(judge, (uint32_t)event->region) : WEFT_SPENT_WORKING;
}

/* Of the interval before each event of a shape. A step has at most one Enter, and its Leave last.
 */
static uint32_t
judge_events(WeftByteReader reader, const WeftRegionJudge *judge,
             WeftSpending kinds[WEFT_MAX_STEP_EVENTS])
{
    WeftShapedEvent shaped = {0};
    WeftSpending kind = WEFT_SPENT_WORKING;
    bool has_enter = false;
    uint32_t n_events = 0;

    while (reader.at < reader.end) {
        const WeftEvent *event = &shaped.event;

        weft_shape_read_event(&reader, NULL, NULL, &shaped);
        kinds[n_events++] = event->kind == WEFT_EVENT_PROGRAM_END         ? WEFT_SPENT_LAUNCHING
                            : event->kind == WEFT_EVENT_THREAD_TEAM_BEGIN ? WEFT_SPENT_WAITING
                                                                          : kind;
        if (event->kind == WEFT_EVENT_PROGRAM_BEGIN)
            kind = WEFT_SPENT_LAUNCHING;
        if (event->kind == WEFT_EVENT_ENTER)
            kind = judge_region(judge, event);
        has_enter |= event->kind == WEFT_EVENT_ENTER;
    }
    if (!has_enter && shaped.event.kind == WEFT_EVENT_LEAVE) {
        for (uint32_t i = 0; i < n_events; i++)
            kinds[i] = judge_region(judge, &shaped.event);
    }
    free(shaped.values);
    return n_events;
}

bool
weft_summary_is_launched(const WeftBlock *block, const WeftRegionJudge *judge)
{
    WeftByteReader shapes = weft_byte_reader_of(block->shapes.data, block->shapes.length);

    for (uint32_t i = 0; i < block->n_shapes; i++) {
        WeftSpending kinds[WEFT_MAX_STEP_EVENTS];

        for (uint32_t event = judge_events(weft_read_part(&shapes), judge, kinds); event-- > 0;) {
            if (kinds[event] == WEFT_SPENT_LAUNCHING)
                return true;
        }
    }
    return false;
}

static void
write_slot(Slot *slot, WeftSpending kind, WeftBytes *body)
{
    WeftStatistic statistic = weft_tally_summarise(&slot->tally);

    statistic.is_wait = kind == WEFT_SPENT_WAITING;
    slot->kind = kind;
    statistic.is_scaled = kind != WEFT_SPENT_LAUNCHING;
    slot->mean = weft_mean_from_number(weft_mean_to_number(statistic.mean));
    weft_statistic_write(&statistic, body);
}

static void
write_shapes(const Summary *summary, const WeftRegistry *shapes, const WeftRegionJudge *judge,
             WeftBytes *body)
{
    Slot *const end = summary->slots + summary->n_slots;

    for (Slot *slot = summary->slots; slot < end;) {
        const uint32_t shape = slot->key.shape;
        WeftSpending kinds[WEFT_MAX_STEP_EVENTS] = {0};
        const uint32_t n_events = judge_events(
            weft_byte_reader_of(shapes->entries[shape]->bytes, shapes->entries[shape]->size), judge,
            kinds);
        size_t n_gaps = 0;

        /* The timed attribute is no interval, so like the launch it gets no factor. */
        for (uint32_t i = 0; i < n_events; i++)
            write_slot(slot++, i == WEFT_TIMED_SLOT ? WEFT_SPENT_LAUNCHING : kinds[i], body);
        while (slot + n_gaps < end && slot[n_gaps].key.shape == shape)
            n_gaps++;
        weft_bytes_put_number(body, n_gaps);
        for (; n_gaps > 0; n_gaps--, slot++) {
            weft_bytes_put_number(body, weft_zigzag((uint64_t)shape + 1 - slot->key.previous));
            write_slot(slot, kinds[0], body);
        }
    }
}

typedef struct {
    const Slot *slot;
    const WeftTally *own;
    bool has_own_mean;
} Part;

static double
find_factor(const Part *parts, size_t n_parts, WeftSpending kind)
{
    double real = 0;
    double shared = 0;

    for (const Part *part = parts; part < parts + n_parts; part++) {
        if (part->slot->kind == kind && !part->has_own_mean) {
            real += part->own->sum;
            shared += part->slot->mean * (double)part->own->count;
        }
    }
    return shared > 0 ? real / shared : 1;
}

/* The worst first, since each changes the factor of the rest. A wait must be the further off the
 * more blocks share it: waits are noisy, and follow from the others' work in any case. */
static size_t
choose_own_means(Part *parts, size_t n_parts, WeftSpending kind, double tolerance)
{
    size_t n_chosen = 0;

    for (; n_chosen < WEFT_MAX_OWN_MEANS / 2; n_chosen++) {
        const double factor = find_factor(parts, n_parts, kind);
        double worst_error = 0;
        Part *worst = NULL;

        for (Part *part = parts; part < parts + n_parts; part++) {
            const Slot *slot = part->slot;
            const double error =
                fabs(part->own->sum - slot->mean * (double)part->own->count * factor);

            if (slot->kind == kind && !part->has_own_mean && error > worst_error &&
                error > tolerance * (kind == WEFT_SPENT_WAITING ? (double)slot->n_blocks : 1)) {
                worst_error = error;
                worst = part;
            }
        }
        if (!worst)
            break;
        worst->has_own_mean = true;
    }
    return n_chosen;
}

static void
write_block(const Summary *summary, const WeftSharedBlock *shared, WeftBytes *body)
{
    const WeftBlock *block = shared->block;
    Part *parts = weft_allocate(block->n_tallies, sizeof *parts);

    for (size_t i = 0; i < block->n_tallies; i++) {
        const WeftSlotKey key = share_key(shared, &block->tallies[i]);

        parts[i] =
            (Part){bsearch(&key, summary->slots, summary->n_slots, sizeof(Slot), compare_keys),
                   &block->tallies[i].tally};
    }

    const double tolerance = NOTABLE_SHARE * (double)(block->end - block->start);
    const size_t n_own = choose_own_means(parts, block->n_tallies, WEFT_SPENT_WORKING, tolerance) +
                         choose_own_means(parts, block->n_tallies, WEFT_SPENT_WAITING, tolerance);
    const uint64_t waits =
        weft_factor_to_number(find_factor(parts, block->n_tallies, WEFT_SPENT_WAITING));

    weft_bytes_put_number(
        body, weft_factor_to_number(find_factor(parts, block->n_tallies, WEFT_SPENT_WORKING)));
    weft_bytes_put_number(body, waits * 2 + (n_own > 0));
    if (n_own > 0)
        weft_bytes_put_number(body, n_own);
    for (const Part *part = parts; part < parts + block->n_tallies; part++) {
        if (part->has_own_mean) {
            weft_bytes_put_number(body, (size_t)(part->slot - summary->slots));
            weft_bytes_put_number(body, weft_mean_to_number(weft_tally_summarise(part->own).mean));
        }
    }
    free(parts);
}

void
weft_summary_write(const WeftSharedBlock *blocks, size_t n_blocks, const WeftRegistry *shapes,
                   const WeftRegionJudge *judge, WeftBytes *body)
{
    const Summary summary = gather(blocks, n_blocks);

    if (!summary.slots)
        return;
    write_shapes(&summary, shapes, judge, body);
    for (size_t i = 0; i < n_blocks; i++)
        write_block(&summary, &blocks[i], body);
    free(summary.slots);
}
