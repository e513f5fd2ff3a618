#include "config.h"

#include "pack/summary-writer.h"

#include "base/memory.h"
#include "pack/shape.h"

#include <math.h>
#include <stdlib.h>

/* A slot gets a mean of its own if it would be off by this share of its block's time. */
#define NOTABLE_SHARE 0.02

typedef enum {
    SLOT_WORK,
    SLOT_WAIT,
    SLOT_ASIDE, /* The start or end of a process, or no interval at all. */
} SlotKind;

typedef struct {
    WeftSlotKey key;
    WeftTally tally;
    SlotKind kind;
    bool recurs; /* in some block */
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

            if (position == summary.n_slots)
                *WEFT_APPEND(summary.slots, summary.n_slots) = (Slot){key};
            weft_tally_merge(&summary.slots[position].tally, &own->tally);
            summary.slots[position].recurs |= own->tally.count > 1;
        }
    }
    if (summary.slots)
        qsort(summary.slots, summary.n_slots, sizeof(Slot), compare_keys);
    weft_registry_clear(&keys);
    return summary;
}

static bool
waits_in(const WeftRegionJudge *judge, const WeftEvent *event)
{
    return judge && judge->waits(judge, (uint32_t)event->region);
}

/* Of the interval before each event of a shape. A step has at most one Enter, and its Leave last.
 */
static uint32_t
judge_events(const WeftRegistered *shape, const WeftRegionJudge *judge,
             SlotKind kinds[WEFT_MAX_STEP_EVENTS])
{
    WeftByteReader reader = weft_byte_reader_of(shape->bytes, shape->size);
    WeftShapedEvent shaped = {0};
    SlotKind kind = SLOT_WORK;
    bool has_enter = false;
    uint32_t n_events = 0;

    while (reader.at < reader.end) {
        const WeftEvent *event = &shaped.event;

        weft_shape_read_event(&reader, NULL, NULL, &shaped);
        kinds[n_events++] = event->kind == WEFT_EVENT_PROGRAM_END         ? SLOT_ASIDE
                            : event->kind == WEFT_EVENT_THREAD_TEAM_BEGIN ? SLOT_WAIT
                                                                          : kind;
        if (event->kind == WEFT_EVENT_PROGRAM_BEGIN)
            kind = SLOT_ASIDE;
        if (event->kind == WEFT_EVENT_ENTER)
            kind = waits_in(judge, event) ? SLOT_WAIT : SLOT_WORK;
        has_enter |= event->kind == WEFT_EVENT_ENTER;
    }
    if (!has_enter && shaped.event.kind == WEFT_EVENT_LEAVE && waits_in(judge, &shaped.event)) {
        for (uint32_t i = 0; i < n_events; i++)
            kinds[i] = SLOT_WAIT;
    }
    free(shaped.values);
    return n_events;
}

static void
write_slot(Slot *slot, SlotKind kind, WeftBytes *body)
{
    WeftStatistic statistic = weft_tally_summarise(&slot->tally);

    statistic.is_wait = kind == SLOT_WAIT;
    statistic.is_scaled = slot->recurs && kind != SLOT_ASIDE;
    slot->kind = kind;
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
        SlotKind kinds[WEFT_MAX_STEP_EVENTS] = {0};
        const uint32_t n_events = judge_events(shapes->entries[shape], judge, kinds);
        size_t n_gaps = 0;

        for (uint32_t i = 0; i < n_events; i++)
            write_slot(slot++, i == WEFT_TIMED_SLOT ? SLOT_ASIDE : kinds[i], body);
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
find_factor(const Part *parts, size_t n_parts, SlotKind kind)
{
    double real = 0;
    double shared = 0;

    for (const Part *part = parts; part < parts + n_parts; part++) {
        if (part->slot->kind == kind && part->slot->recurs && !part->has_own_mean) {
            real += part->own->sum;
            shared += part->slot->mean * (double)part->own->count;
        }
    }
    return shared > 0 ? real / shared : 1;
}

/* The worst first, since each changes the factor of the rest. */
static size_t
choose_own_means(Part *parts, size_t n_parts, double tolerance)
{
    size_t n_chosen = 0;

    for (; n_chosen < WEFT_MAX_OWN_MEANS; n_chosen++) {
        const double factor = find_factor(parts, n_parts, SLOT_WORK);
        double worst_error = tolerance;
        Part *worst = NULL;

        for (Part *part = parts; part < parts + n_parts; part++) {
            const double error = fabs(part->own->sum - part->slot->mean * (double)part->own->count *
                                                           (part->slot->recurs ? factor : 1));

            if (part->slot->kind == SLOT_WORK && !part->has_own_mean && error > worst_error) {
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

    const size_t n_own = choose_own_means(parts, block->n_tallies,
                                          NOTABLE_SHARE * (double)(block->end - block->start));
    const uint64_t waits = weft_factor_to_number(find_factor(parts, block->n_tallies, SLOT_WAIT));

    weft_bytes_put_number(body,
                          weft_factor_to_number(find_factor(parts, block->n_tallies, SLOT_WORK)));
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
