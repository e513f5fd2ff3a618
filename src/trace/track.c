#include "config.h"

#include "trace/track.h"

enum {
    /* How many edges ahead the memory of a block is asked for. */
    PREFETCH_DISTANCE = 8,
    /* A sketch needs so many blocks for each mix, and takes a level that leaves it half of them. */
    SKETCH_BLOCKS = 8,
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

/* The entries of one level of a summary that begin with rows of a track. */
typedef struct {
    WeftRowRange entries;
    WeftRow origin; /* The level's first entry. */
    WeftRow n_rows; /* in each */
} Level;

/* FALSE if the edges are too close for a sketch. */
static gboolean
choose_level(const WeftTrack *track, const WeftSummary *summary, WeftSpan span, guint n_mixes,
             Level *level)
{
    const WeftRowRange rows = track->rows;
    WeftRowRange entries = weft_summary_get_base(
        (track->is_lane ? &track->table->enter : &track->table->time)->length);
    const WeftRowRange own = {weft_summary_get_base(rows.first).end,
                              weft_summary_get_base(rows.end).end};

    if (own.end - own.first < (WeftRow)SKETCH_BLOCKS * n_mixes)
        return FALSE;

    WeftRow density = (weft_column_find_above(&summary->time, own, span.end) -
                       weft_column_find_above(&summary->time, own, span.start)) /
                      n_mixes;
    if (density < SKETCH_BLOCKS)
        return FALSE;
    level->n_rows = WEFT_SUMMARY_BLOCK;
    for (WeftRowRange next;
         next = weft_summary_get_next_level(entries),
         next.first < next.end && density / WEFT_SUMMARY_FAN_OUT >= SKETCH_BLOCKS / 2;
         entries = next) {
        density /= WEFT_SUMMARY_FAN_OUT;
        level->n_rows *= WEFT_SUMMARY_FAN_OUT;
    }
    level->origin = entries.first;
    level->entries =
        (WeftRowRange){entries.first + (rows.first + level->n_rows - 1) / level->n_rows,
                       entries.first + (rows.end + level->n_rows - 1) / level->n_rows};
    return level->entries.first < level->entries.end;
}

/* The totals at @time, exactly. @row is one of the track's that begins before, or its first. */
static void
locate(const WeftTrack *track, const WeftSummary *summary, WeftRow row, WeftTicks time,
       Cursor *cursor)
{
    const WeftCallTable *table = track->table;

    jump_to_block(cursor, table, summary,
                  find_block(&summary->time, row / WEFT_SUMMARY_BLOCK,
                             weft_summary_get_base(track->rows.end).end, time, 1));
    while (cursor->row < track->rows.end) {
        WeftInterval interval = get_interval(table, track->is_lane, cursor->row);
        const gboolean is_last = cursor->row >= track->rows.first && interval.span.end >= time;

        if (is_last)
            interval.span.end = time;
        if (!is_last || interval.span.start < time)
            pass_interval(cursor, interval);
        if (is_last)
            break;
    }
}

/* As if the entry's time were spread evenly over it. */
static inline void
interpolate(const WeftSummary *summary, guint n_slots, WeftRow entry, double share, Cursor *cursor)
{
    for (guint slot = 0; slot < n_slots; slot++) {
        const guint64 before = weft_column_get(&summary->totals, entry * n_slots + slot);
        const guint64 gain =
            weft_column_get(&summary->totals, (entry + 1) * n_slots + slot) - before;

        cursor->totals[slot] = before + (guint64)(gint64)(share * (double)(gint64)gain);
    }
}

void
weft_track_sketch(const WeftTrack *track, const WeftTicks *edges, guint n_mixes, WeftMix *mixes)
{
    const WeftCallTable *table = track->table;
    const WeftSummary summary = track->is_lane ? table->call_summary : table->step_summary;
    const WeftTicks origin = table->span.start;
    Cursor before = {0};
    Level level;

    if (n_mixes == 0 ||
        !choose_level(track, &summary, (WeftSpan){edges[0] - origin, edges[n_mixes] - origin},
                      n_mixes, &level)) {
        weft_track_measure(track, edges, n_mixes, mixes);
        return;
    }
    for (WeftRow edge = 0, entry = level.entries.first, stride = 1; edge <= n_mixes; edge++) {
        const WeftTicks time = edges[edge] - origin;
        const WeftRow found = find_block(&summary.time, entry, level.entries.end, time, stride);
        const WeftRow row = (found - level.origin) * level.n_rows;
        const WeftSpan span = {(WeftTicks)weft_column_get(&summary.time, found),
                               found + 1 < level.entries.end
                                   ? (WeftTicks)weft_column_get(&summary.time, found + 1)
                                   : WEFT_NEVER};
        const WeftTicks room = edge == 0 || edge == n_mixes ? 0
                                                            : MIN(edges[edge] - edges[edge - 1],
                                                                  edges[edge + 1] - edges[edge]);
        Cursor cursor;

        if (span.start < time && span.end - span.start <= room / 2) {
            const double share = (double)(time - span.start) / (double)(span.end - span.start);

            interpolate(&summary, table->n_slots, found, share, &cursor);
            cursor.row = row + (WeftRow)(gint64)(share * (double)(gint64)level.n_rows);
        } else {
            locate(track, &summary, span.start < time ? row : track->rows.first, time, &cursor);
        }
        for (guint slot = 0; slot < table->n_slots; slot++) {
            if (edge > 0)
                mixes[edge - 1].ticks[slot] =
                    (WeftTicks)(cursor.totals[slot] - before.totals[slot]);
            before.totals[slot] = cursor.totals[slot];
        }
        if (edge > 0)
            mixes[edge - 1].rows = (WeftRowRange){before.row, cursor.row};
        before.row = cursor.row;
        stride = edge ? found - entry + 2 : 1;
        entry = found;
    }
}
