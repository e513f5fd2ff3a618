#include "config.h"

#include "pack/unfolder.h"

#include "base/memory.h"
#include "pack/container.h"
#include "pack/exact-times.h"
#include "pack/rows.h"

#include <math.h>
#include <stdlib.h>

/* No time that is rebuilt lies further from the origin. */
#define LATEST_TICK 0x1p62

/* One of the current block. */
typedef struct {
    const WeftPackShape *shape;
    size_t first_slot; /* of the block's exact times */
    size_t gap;        /* The one that it last came after. */
} Table;

typedef struct {
    Table *tables;
    size_t n_tables;
    WeftRowReader rows;
    WeftShapeCoder coder;
    uint64_t n_events_left;
    uint64_t n_values_left;
    WeftTimeReader times;
    WeftTimeSlot *slots;
    WeftBlockFactors factors;
    struct {
        uint64_t slot;
        double mean;
    } * own_means;
} Block;

struct WeftUnfolder {
    const WeftPack *pack;
    const WeftPackBlock *next_block;
    const WeftPackBlock *end;
    bool is_damaged;
    Block block;
    WeftBytes times;
    /* Summary timing counts from the origin, and keeps the fractions of ticks. */
    uint64_t time;
    double clock;

    /* The current step. The table is NULL before a block's first. */
    Table *table;
    WeftByteReader shape;
    WeftProgressionWalk *columns;
    uint32_t n_given;
    uint64_t timed_value;
    WeftShapedEvent shaped;
    WeftUnfolded unfolded;
};

static void
close_block(Block *block)
{
    weft_row_reader_clear(&block->rows);
    free(block->tables);
    free(block->slots);
    free(block->own_means);
    *block = (Block){0};
}

static bool
open_rows(Block *block, const WeftPack *pack, const WeftPackBlock *source)
{
    const WeftPackPattern *pattern = source->pattern;
    WeftByteReader bytes = pattern->bytes;
    uint64_t shape = 0;

    block->n_events_left = pattern->n_events;
    block->n_values_left = pattern->n_values;
    block->n_tables = weft_read_count(&bytes);
    block->tables = weft_allocate(block->n_tables, sizeof *block->tables);
    for (size_t i = 0; i < block->n_tables; i++) {
        shape += weft_unzigzag(weft_read_number(&bytes));
        if (shape >= pack->n_shapes)
            return false;
        block->tables[i].shape = &pack->shapes[shape];
    }
    if (!weft_row_reader_open(&block->rows, &bytes) || block->rows.n_left == 0 ||
        block->rows.n_tables != block->n_tables || block->rows.n_columns != pattern->n_columns)
        return false;
    for (size_t i = 0; i < block->n_tables; i++) {
        if (block->rows.first_columns[i + 1] - block->rows.first_columns[i] !=
            block->tables[i].shape->size.n_columns)
            return false;
    }
    for (size_t i = 0; i < pattern->n_columns; i++) {
        const struct WeftFirstValues *firsts = &pattern->firsts[i];

        block->rows.columns[i].next =
            firsts->by_block ? firsts->by_block[source->member] : firsts->common;
    }
    return true;
}

static bool
open_exact_times(WeftUnfolder *unfolder, WeftByteReader times)
{
    Block *block = &unfolder->block;
    size_t n_slots = 0;

    if (unfolder->pack->are_times_compressed) {
        if (!weft_container_read_times(times, &unfolder->times))
            return false;
        times = weft_byte_reader_of(unfolder->times.data, unfolder->times.length);
    }
    for (size_t i = 0; i < block->n_tables; i++) {
        block->tables[i].first_slot = n_slots;
        n_slots += block->tables[i].shape->size.n_events + 1;
    }
    if (n_slots > weft_byte_reader_get_left(&times))
        return false;
    block->slots = weft_allocate(n_slots, sizeof *block->slots);
    return weft_time_reader_open(&block->times, times, block->slots, n_slots);
}

static void
open_summary(Block *block, WeftByteReader times)
{
    block->factors = weft_block_factors_read(&times);
    block->own_means = weft_allocate(block->factors.n_own_means, sizeof *block->own_means);
    for (size_t i = 0; i < block->factors.n_own_means; i++) {
        block->own_means[i].slot = weft_read_number(&times);
        block->own_means[i].mean = weft_mean_from_number(weft_read_number(&times));
    }
}

static bool
open_block(WeftUnfolder *unfolder)
{
    const WeftPackBlock *source = unfolder->next_block++;

    close_block(&unfolder->block);
    unfolder->table = NULL;
    if (!open_rows(&unfolder->block, unfolder->pack, source))
        return false;
    if (unfolder->pack->is_exact) {
        unfolder->time += source->gap;
        return open_exact_times(unfolder, source->times);
    }
    unfolder->clock += fmax((double)(int64_t)source->gap, 0);
    open_summary(&unfolder->block, source->times);
    return true;
}

/* @slot is NULL for the first event of a block. */
static inline void
pass_mean(WeftUnfolder *unfolder, const WeftPackSlot *slot)
{
    const Block *block = &unfolder->block;
    double interval = slot ? slot->statistic.mean : 0;

    unfolder->unfolded.statistic = slot ? &slot->statistic : NULL;
    if (slot && interval == 0)
        return;
    if (slot && slot->statistic.is_scaled)
        interval *= slot->statistic.is_wait ? block->factors.wait : block->factors.work;
    for (size_t i = 0; slot && i < block->factors.n_own_means; i++) {
        if (block->own_means[i].slot == (uint64_t)(slot - unfolder->pack->slots))
            interval = block->own_means[i].mean;
    }
    unfolder->clock += interval;
    unfolder->clock = unfolder->clock < LATEST_TICK ? unfolder->clock : LATEST_TICK;
    unfolder->time = unfolder->pack->origin + (uint64_t)(int64_t)(unfolder->clock + 0.5);
}

static int
compare_with_gap(const void *previous, const void *slot)
{
    const uint64_t wanted = *(const uint64_t *)previous;
    const uint64_t found = ((const WeftPackSlot *)slot)->previous;

    return (wanted > found) - (wanted < found);
}

static const WeftPackSlot *
find_gap(const WeftPack *pack, Table *table, const Table *before)
{
    const WeftPackShape *shape = table->shape;
    const WeftPackSlot *gaps = pack->slots + shape->first_slot + shape->size.n_events;
    const uint64_t previous = (uint64_t)(before->shape - pack->shapes);

    if (shape->n_gaps > 0 && gaps[table->gap].previous == previous)
        return &gaps[table->gap];

    const WeftPackSlot *gap =
        bsearch(&previous, gaps, shape->n_gaps, sizeof *gaps, compare_with_gap);
    table->gap = gap ? (size_t)(gap - gaps) : 0;
    return gap;
}

/* Also passes the time up to its first event. */
static bool
begin_step(WeftUnfolder *unfolder)
{
    const WeftPack *pack = unfolder->pack;
    Block *block = &unfolder->block;
    const Table *before = unfolder->table;
    WeftRowPlace row;

    if (!weft_row_reader_next(&block->rows, &row))
        return false;

    Table *table = &block->tables[row.table];
    const WeftShapeSize *size = &table->shape->size;
    if (size->n_events > block->n_events_left || size->n_values > block->n_values_left)
        return false;
    block->n_events_left -= size->n_events;
    block->n_values_left -= size->n_values;

    if (pack->is_exact) {
        WeftTimeSlot *slots = block->slots + table->first_slot;

        unfolder->timed_value = weft_time_reader_next(&block->times, &slots[WEFT_TIMED_SLOT]);
        unfolder->time += weft_time_reader_next(&block->times, &slots[size->n_events]);
    } else {
        const WeftPackSlot *gap = before ? find_gap(pack, table, before) : NULL;

        if (before && !gap)
            return false;
        unfolder->timed_value =
            (uint64_t)pack->slots[table->shape->first_slot + WEFT_TIMED_SLOT].statistic.mean;
        pass_mean(unfolder, gap);
    }
    unfolder->table = table;
    unfolder->shape = table->shape->bytes;
    unfolder->columns = row.columns;
    unfolder->n_given = 0;
    return true;
}

static bool
find_step(WeftUnfolder *unfolder)
{
    const Block *block = &unfolder->block;

    if (block->rows.n_left == 0 && !unfolder->is_damaged) {
        unfolder->is_damaged =
            block->n_events_left > 0 || !weft_time_reader_is_spent(&block->times);
        if (unfolder->next_block == unfolder->end)
            return false;
        unfolder->is_damaged = unfolder->is_damaged || !open_block(unfolder);
    }
    unfolder->is_damaged = unfolder->is_damaged || !begin_step(unfolder);
    return !unfolder->is_damaged;
}

const WeftUnfolded *
weft_unfolder_next(WeftUnfolder *unfolder)
{
    const WeftPack *pack = unfolder->pack;
    Block *block = &unfolder->block;
    WeftShapedEvent *shaped = &unfolder->shaped;

    if (unfolder->shape.at == unfolder->shape.end) {
        if (!find_step(unfolder))
            return NULL;
    } else if (pack->is_exact) {
        unfolder->time += weft_time_reader_next(
            &block->times, &block->slots[unfolder->table->first_slot + unfolder->n_given]);
    } else {
        pass_mean(unfolder, &pack->slots[unfolder->table->shape->first_slot + unfolder->n_given]);
    }
    unfolder->n_given++;
    unfolder->columns +=
        weft_shape_read_event(&unfolder->shape, &block->coder, unfolder->columns, shaped);
    if (shaped->timed)
        shaped->timed->bits = unfolder->timed_value;
    unfolder->unfolded.event = shaped->event;
    unfolder->unfolded.event.time = unfolder->time;
    unfolder->unfolded.values =
        (WeftEventValues){shaped->values, shaped->values + shaped->n_values};
    return &unfolder->unfolded;
}

bool
weft_unfolder_is_damaged(const WeftUnfolder *unfolder)
{
    return unfolder->is_damaged;
}

WeftUnfolder *
weft_unfolder_new(const WeftPack *pack, size_t location)
{
    WeftUnfolder *unfolder = weft_allocate(1, sizeof *unfolder);

    unfolder->pack = pack;
    unfolder->next_block = pack->blocks + pack->locations[location].first_block;
    unfolder->end = unfolder->next_block + pack->locations[location].n_blocks;
    unfolder->time = pack->origin;
    unfolder->shaped.values = weft_allocate(1, sizeof *unfolder->shaped.values);
    return unfolder;
}

void
weft_unfolder_free(WeftUnfolder *unfolder)
{
    close_block(&unfolder->block);
    weft_bytes_clear(&unfolder->times);
    free(unfolder->shaped.values);
    free(unfolder);
}

bool
weft_unfolder_pour(const WeftPack *pack, size_t location, WeftUnfoldedOutput *output)
{
    WeftUnfolder *unfolder = weft_unfolder_new(pack, location);

    for (const WeftUnfolded *unfolded; (unfolded = weft_unfolder_next(unfolder));)
        output->put(output, unfolded);

    const bool is_whole = !unfolder->is_damaged;
    weft_unfolder_free(unfolder);
    return is_whole;
}
