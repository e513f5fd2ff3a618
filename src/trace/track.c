#include "config.h"

#include "trace/track.h"

enum {
    /* How many edges ahead the memory of a block is asked for. */
    PREFETCH_DISTANCE = 8,
};

/* Invariant: totals hold the time of all the table's rows before this row. */
typedef struct {
    WeftRow row;
    guint64 totals[WEFT_N_CATEGORIES];
} Cursor;

WeftTrack
weft_track_get(const WeftCallTable *table, guint32 depth)
{
    if (depth == WEFT_TRACK_INNERMOST)
        return (WeftTrack){table, {0, table->time.length}, FALSE};
    return (WeftTrack){table, weft_call_table_get_lane(table, depth), TRUE};
}

/* With times counted from the table's start. */
static inline WeftInterval
get_interval(const WeftCallTable *table, gboolean is_lane, WeftRow row)
{
    WeftRow first = is_lane ? weft_column_get(&table->enter, row) : row;
    WeftRow last = is_lane ? weft_column_get(&table->leave, row) : row + 1;

    return (WeftInterval){
        {(WeftTicks)weft_column_get(&table->time, first),
         weft_call_table_get_step_offset(table, last)},
        weft_call_table_get_step_path(table, first),
    };
}

WeftInterval
weft_track_get_interval(const WeftTrack *track, WeftRow row)
{
    WeftInterval interval = get_interval(track->table, track->is_lane, row);

    interval.span.start += track->table->span.start;
    interval.span.end += track->table->span.start;
    return interval;
}

/* The last block from @block up to @end that starts before @time, or else @block. */
static inline WeftRow
find_block(const WeftColumn *times, WeftRow block, WeftRow end, WeftTicks time, WeftRow stride)
{
    while (block + stride < end && (WeftTicks)weft_column_get(times, block + stride) < time) {
        block += stride;
        stride *= 2;
    }
    /* Without branches: the outcomes are as good as random. */
    for (WeftRow length = MIN(stride, end - block); length > 1;) {
        WeftRow half = length / 2;

        block += (WeftTicks)weft_column_get(times, block + half) < time ? half : 0;
        length -= half;
    }
    return block;
}

static inline void
prefetch_block(const WeftCallTable *table, const WeftSummary *summary, gboolean is_lane,
               WeftRow block)
{
    WeftRow row = block * WEFT_SUMMARY_BLOCK;

    weft_column_prefetch(&summary->totals, block * table->n_slots);
    weft_column_prefetch(is_lane ? &table->enter : &table->time, row);
    weft_column_prefetch(is_lane ? &table->leave : &table->path, row);
    if (!is_lane)
        weft_column_prefetch(&table->time, row + WEFT_SUMMARY_BLOCK - 1);
}

static inline void
jump_to_block(Cursor *cursor, const WeftCallTable *table, const WeftSummary *summary, WeftRow block)
{
    cursor->row = block * WEFT_SUMMARY_BLOCK;
    for (guint slot = 0; slot < table->n_slots; slot++)
        cursor->totals[slot] = weft_column_get(&summary->totals, block * table->n_slots + slot);
}

static inline void
pass_interval(Cursor *cursor, WeftInterval interval)
{
    cursor->totals[interval.path->slot] += (guint64)(interval.span.end - interval.span.start);
    cursor->row++;
}

static inline __attribute__((always_inline)) void
measure(const WeftCallTable table, WeftRowRange rows, gboolean is_lane, const WeftTicks *edges,
        guint n_mixes, WeftMix *mixes)
{
    const WeftSummary summary = is_lane ? table.call_summary : table.step_summary;
    g_autofree WeftRow *blocks = g_new(WeftRow, n_mixes + 1);
    WeftRow block = rows.first / WEFT_SUMMARY_BLOCK;
    WeftRow end_block = (rows.end + WEFT_SUMMARY_BLOCK - 1) / WEFT_SUMMARY_BLOCK;
    WeftRow stride = 1;
    guint64 before[WEFT_N_CATEGORIES] = {0};
    WeftRow started_before = 0;
    Cursor cursor;

    /* A lane may begin inside a block. */
    jump_to_block(&cursor, &table, &summary, block);
    while (cursor.row < rows.first)
        pass_interval(&cursor, get_interval(&table, is_lane, cursor.row));

    for (guint edge = 0; edge <= n_mixes; edge++) {
        blocks[edge] =
            find_block(&summary.time, block, end_block, edges[edge] - table.span.start, stride);
        stride = edge ? (blocks[edge] - block) + 2 : 1;
        block = blocks[edge];
    }

    for (guint edge = 0; edge <= n_mixes; edge++) {
        WeftTicks time = edges[edge] - table.span.start;
        WeftTicks partial = 0;
        guint partial_slot = 0;

        if (edge + PREFETCH_DISTANCE <= n_mixes)
            prefetch_block(&table, &summary, is_lane, blocks[edge + PREFETCH_DISTANCE]);
        if (blocks[edge] * WEFT_SUMMARY_BLOCK > cursor.row)
            jump_to_block(&cursor, &table, &summary, blocks[edge]);
        while (cursor.row < rows.end) {
            WeftInterval interval = get_interval(&table, is_lane, cursor.row);

            if (interval.span.end >= time) {
                partial = MAX(time - interval.span.start, 0);
                partial_slot = interval.path->slot;
                break;
            }
            pass_interval(&cursor, interval);
        }

        WeftRow started = cursor.row + (partial > 0);
        WeftMix *mix = &mixes[edge ? edge - 1 : 0];
        for (guint slot = 0; slot < table.n_slots; slot++) {
            guint64 total = cursor.totals[slot] + (slot == partial_slot ? (guint64)partial : 0);

            mix->ticks[slot] = (WeftTicks)(total - before[slot]);
            before[slot] = total;
        }
        mix->rows = (WeftRowRange){started_before, started};
        started_before = started;
    }
}

void
weft_track_measure(const WeftTrack *track, const WeftTicks *edges, guint n_mixes, WeftMix *mixes)
{
    if (n_mixes == 0 || track->rows.first == track->rows.end) {
        for (guint i = 0; i < n_mixes; i++)
            mixes[i] = (WeftMix){.rows = track->rows};
    } else if (track->is_lane) {
        measure(*track->table, track->rows, TRUE, edges, n_mixes, mixes);
    } else {
        measure(*track->table, track->rows, FALSE, edges, n_mixes, mixes);
    }
}
