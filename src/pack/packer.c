#include "config.h"

#include "pack/packer.h"

#include "base/memory.h"
#include "base/registry.h"
#include "pack/exact-times.h"
#include "pack/rows.h"
#include "pack/shape.h"

#include <stdlib.h>
#include <string.h>

enum {
    SHAPE_COST = 256,
    N_GUESSES = 2,
};

typedef struct {
    uint32_t previous;
    WeftTally tally;
} Gap;

typedef struct {
    uint32_t n_events;
    uint32_t followers[N_GUESSES]; /* The latest two shapes that came after it. */
    size_t first_slot;
    Gap *gaps; /* The latest first. */
    size_t n_gaps;
} Shape;

typedef struct {
    WeftStepParts parts;
    uint32_t n_events;
    WeftEventKind first_kind;
    bool has_enter;
    uint64_t intervals[WEFT_MAX_STEP_EVENTS];
    const WeftStatistic *known[WEFT_MAX_STEP_EVENTS];
    WeftStatistic kept[WEFT_MAX_STEP_EVENTS]; /* What those point to. */
} Step;

typedef struct {
    WeftBlock totals;
    WeftShapeCoder coder;
    WeftRegistry registry;
    Shape *shapes;
    size_t n_shapes;
    uint32_t previous;
    WeftRowWriter rows;
    size_t n_slots;
    WeftTally *tallies;
    WeftTimeSlot *slots;
    WeftTimeWriter times;
    size_t memory;
} OpenBlock;

struct WeftPacker {
    WeftPackerOptions options;
    WeftBlockList *blocks;
    Step step;
    OpenBlock open;
};

void
weft_block_list_clear(WeftBlockList *list)
{
    for (size_t i = 0; i < list->n_blocks; i++) {
        weft_bytes_clear(&list->blocks[i].shapes);
        weft_bytes_clear(&list->blocks[i].rows);
        weft_bytes_clear(&list->blocks[i].times);
        free(list->blocks[i].firsts);
        free(list->blocks[i].tallies);
    }
    free(list->blocks);
    *list = (WeftBlockList){0};
}

static void
add_shape(WeftPacker *packer)
{
    OpenBlock *open = &packer->open;
    const uint32_t n_events = packer->step.n_events;

    *WEFT_APPEND(open->shapes, open->n_shapes) = (Shape){n_events, .first_slot = open->n_slots};
    for (uint32_t slot = 0; slot <= n_events; slot++) {
        if (packer->options.is_exact)
            *WEFT_APPEND(open->slots, open->n_slots) = (WeftTimeSlot){0};
        else
            *WEFT_APPEND(open->tallies, open->n_slots) = (WeftTally){0};
    }
    open->memory += SHAPE_COST + packer->step.parts.shape.length + n_events * sizeof(WeftTally);
}

static uint32_t
find_shape(WeftPacker *packer)
{
    OpenBlock *open = &packer->open;
    const WeftBytes *bytes = &packer->step.parts.shape;

    for (unsigned i = 0; i < N_GUESSES && open->n_shapes > 0; i++) {
        const WeftRegistered *guess =
            open->registry.entries[open->shapes[open->previous].followers[i]];

        if (guess->size == bytes->length && memcmp(guess->bytes, bytes->data, guess->size) == 0)
            return guess->number;
    }

    const uint32_t shape = weft_registry_add(&open->registry, bytes->data, bytes->length);
    if (shape == open->n_shapes)
        add_shape(packer);

    uint32_t *followers = open->shapes[open->previous].followers;
    followers[1] = followers[0];
    followers[0] = shape;
    return shape;
}

static WeftTally *
find_gap(OpenBlock *open, Shape *shape)
{
    size_t position = 0;

    while (position < shape->n_gaps && shape->gaps[position].previous != open->previous)
        position++;
    if (position == shape->n_gaps) {
        *WEFT_APPEND(shape->gaps, shape->n_gaps) = (Gap){open->previous};
        open->memory += 2 * sizeof(Gap);
    }
    if (position >= N_GUESSES) {
        const Gap found = shape->gaps[position];

        memmove(shape->gaps + 1, shape->gaps, position * sizeof found);
        shape->gaps[0] = found;
        position = 0;
    }
    return &shape->gaps[position].tally;
}

static void
tally_step(OpenBlock *open, Shape *shape, const Step *step)
{
    WeftTally *tallies = open->tallies + shape->first_slot;

    if (open->rows.n_rows > 0)
        weft_tally_add(find_gap(open, shape), (double)(int64_t)step->intervals[0], step->known[0]);
    for (uint32_t i = 1; i < step->n_events; i++) {
        /* Most slots never have any length. They need only be counted. */
        if (step->intervals[i] == 0 && !step->known[i]) {
            tallies[i].count++;
            tallies[i].least = 0;
        } else {
            weft_tally_add(&tallies[i], (double)(int64_t)step->intervals[i], step->known[i]);
        }
    }
    if (step->parts.has_timed_value)
        weft_tally_add(&tallies[WEFT_TIMED_SLOT], (double)step->parts.timed_value, NULL);
}

/* In the order in which the unfolder needs them: the timed value comes first. */
static void
time_step(OpenBlock *open, const Shape *shape, const Step *step)
{
    WeftTimeSlot *slots = open->slots + shape->first_slot;

    weft_time_writer_add(&open->times, &slots[WEFT_TIMED_SLOT],
                         step->parts.has_timed_value ? step->parts.timed_value : 0);
    weft_time_writer_add(&open->times, &slots[step->n_events], step->intervals[0]);
    for (uint32_t i = 1; i < step->n_events; i++)
        weft_time_writer_add(&open->times, &slots[i], step->intervals[i]);
}

static void
end_step(WeftPacker *packer)
{
    OpenBlock *open = &packer->open;
    Step *step = &packer->step;

    if (step->n_events == 0)
        return;

    const uint32_t shape = find_shape(packer);
    if (packer->options.is_exact)
        time_step(open, &open->shapes[shape], step);
    else
        tally_step(open, &open->shapes[shape], step);
    weft_row_writer_add(&open->rows, shape, step->parts.row, step->parts.n_row);
    open->previous = shape;
    step->n_events = 0;
    step->has_enter = false;
    step->parts.shape.length = 0;
    step->parts.n_row = 0;
    step->parts.has_timed_value = false;
}

static void
list_tallies(const OpenBlock *open, WeftBlock *block)
{
    for (uint32_t position = 0; position < open->n_shapes; position++) {
        const Shape *shape = &open->shapes[position];

        for (uint32_t slot = 0; slot < shape->n_events; slot++)
            *WEFT_APPEND(block->tallies, block->n_tallies) =
                (WeftSlotTally){{position, slot}, open->tallies[shape->first_slot + slot]};
        for (size_t i = 0; i < shape->n_gaps; i++)
            *WEFT_APPEND(block->tallies, block->n_tallies) = (WeftSlotTally){
                {position, shape->n_events, shape->gaps[i].previous + 1}, shape->gaps[i].tally};
    }
}

void
weft_packer_copy_block(WeftPacker *packer, WeftBlockList *copies)
{
    const OpenBlock *open = &packer->open;

    end_step(packer);
    if (open->totals.n_events == 0)
        return;

    WeftBlock *block = WEFT_APPEND(copies->blocks, copies->n_blocks);
    *block = open->totals;
    block->n_shapes = open->registry.length;
    for (uint32_t i = 0; i < block->n_shapes; i++)
        weft_bytes_put_part(&block->shapes, open->registry.entries[i]->bytes,
                            open->registry.entries[i]->size);
    block->n_columns = open->rows.n_columns;
    block->firsts = weft_allocate(block->n_columns, sizeof *block->firsts);
    weft_row_writer_write(&open->rows, &block->rows, block->firsts);
    if (packer->options.is_exact)
        block->noise_start =
            weft_time_writer_write(&open->times, open->slots, open->n_slots, &block->times);
    else
        list_tallies(open, block);
}

static void
reset_block(WeftPacker *packer)
{
    OpenBlock *open = &packer->open;

    for (size_t i = 0; i < open->n_shapes; i++)
        free(open->shapes[i].gaps);
    free(open->shapes);
    free(open->tallies);
    free(open->slots);
    weft_registry_clear(&open->registry);
    weft_row_writer_clear(&open->rows);
    weft_time_writer_clear(&open->times);
    *open = (OpenBlock){.coder = {packer->options.timed_attribute}};
}

void
weft_packer_end_block(WeftPacker *packer)
{
    weft_packer_copy_block(packer, packer->blocks);
    reset_block(packer);
}

static void
end_step_or_block(WeftPacker *packer)
{
    const OpenBlock *open = &packer->open;

    end_step(packer);
    if (open->memory + open->rows.memory + open->times.classes.capacity +
            open->times.noise.capacity >
        packer->options.block_memory)
        weft_packer_end_block(packer);
}

void
weft_packer_add(WeftPacker *packer, const WeftEvent *event, WeftEventValues values,
                const WeftStatistic *known)
{
    const WeftEventKind kind = event->kind;
    const bool is_enter = kind == WEFT_EVENT_ENTER || kind == WEFT_EVENT_CALLING_CONTEXT_ENTER;
    WeftBlock *totals = &packer->open.totals;
    Step *step = &packer->step;

    if (!weft_shape_knows(kind))
        return;
    /* Where a step ends does not depend on any time, or noise would keep loops from folding. */
    if (step->n_events > 0 && (step->has_enter ? is_enter : kind == step->first_kind))
        end_step_or_block(packer);
    if (totals->n_events++ == 0)
        totals->start = totals->end = event->time;
    totals->n_values += (uint64_t)(values.end - values.first);

    /* Statistics have no use for a clock that runs backwards. */
    const uint64_t interval = event->time - totals->end;
    step->intervals[step->n_events] =
        packer->options.is_exact || interval <= INT64_MAX ? interval : 0;
    totals->end += step->intervals[step->n_events];
    step->known[step->n_events] = known ? &step->kept[step->n_events] : NULL;
    if (known)
        step->kept[step->n_events] = *known;
    step->first_kind = step->n_events == 0 ? kind : step->first_kind;
    step->has_enter |= is_enter;
    weft_step_parts_add(&step->parts, &packer->open.coder, event, values);

    if (++step->n_events == WEFT_MAX_STEP_EVENTS || kind == WEFT_EVENT_LEAVE ||
        kind == WEFT_EVENT_CALLING_CONTEXT_LEAVE || kind == WEFT_EVENT_CALLING_CONTEXT_SAMPLE)
        end_step_or_block(packer);
}

WeftPacker *
weft_packer_new(const WeftPackerOptions *options, WeftBlockList *blocks)
{
    WeftPacker *packer = weft_allocate(1, sizeof *packer);

    packer->options = *options;
    packer->blocks = blocks;
    reset_block(packer);
    return packer;
}

void
weft_packer_free(WeftPacker *packer)
{
    reset_block(packer);
    weft_step_parts_clear(&packer->step.parts);
    free(packer);
}
