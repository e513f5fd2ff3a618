#include "config.h"

#include "layout/timeline/mixer.h"

#include "analysis/operations.h"
#include "analysis/outliers.h"

#include <math.h>

/* The height that a few tracks get among many, where the strip has room for it. */
#define RARE_HEIGHT 1.5
#define MAX_RARE_SHARE 0.25
#define GOLDEN_SHARE 0.6180339887498949

enum {
    /* A border between calls is drawn only with this many plain columns on each side. */
    DIVIDER_CLEARANCE = 2,
    /* With fewer steps to a mix, passing them all costs less than asking the index. */
    MIN_STEPS_FOR_INDEX = 2,
    /* The same in a crowd, where a track need not pass every mix. */
    MIN_CROWD_STEPS_FOR_INDEX = 4,
    /* In steps: what it costs to find a track's place in memory, and what fits in a frame. */
    TRACK_COST = 80,
    DRAFT_BUDGET = 1000000,
    NO_INK = G_MAXUINT8,
};

WeftMixer
weft_mixer_begin(const WeftColumns *columns)
{
    return (WeftMixer){
        .columns = columns,
        .mixes = g_new(WeftMix, columns->n_mixes),
        .shares = g_new0(double, (gsize)columns->n_mixes * columns->n_shares + 1),
        .fills = g_new0(gint32, (gsize)(columns->n_mixes + 1) * columns->n_shares + 1),
        .summed_fills = g_new0(gint32, (gsize)(columns->n_mixes + 1) * columns->n_shares + 1),
        .started = g_new0(WeftRow, columns->n_mixes + 1),
        .starts = g_new0(guint8, columns->n_columns + 1),
        .path_inks = g_byte_array_new(),
        .step_inks = g_byte_array_new(),
    };
}

void
weft_mixer_clear(WeftMixer *mixer)
{
    g_free(mixer->mixes);
    g_free(mixer->shares);
    g_free(mixer->fills);
    g_free(mixer->summed_fills);
    g_free(mixer->started);
    g_free(mixer->starts);
    g_byte_array_unref(mixer->path_inks);
    g_byte_array_unref(mixer->step_inks);
}

void
weft_mixer_reset(WeftMixer *mixer)
{
    memset(mixer->shares, 0, sizeof(double) * mixer->columns->n_mixes * mixer->columns->n_shares);
    memset(mixer->started, 0, sizeof(WeftRow) * (mixer->columns->n_mixes + 1));
    mixer->n_tracks = 0;
    if (mixer->is_crowd) {
        const gsize size =
            sizeof(gint32) * (mixer->columns->n_mixes + 1) * mixer->columns->n_shares;

        memset(mixer->fills, 0, size);
        memset(mixer->summed_fills, 0, size);
    }
    mixer->is_crowd = FALSE;
}

static void
add_from_index(WeftMixer *mixer, const WeftTrack *track)
{
    const WeftColumns *columns = mixer->columns;

    weft_track_sketch(track, columns->edges, columns->n_mixes, mixer->mixes);
    for (guint slot = 0; slot < track->table->n_slots; slot++) {
        double *shares = mixer->shares + columns->share_of_ink[track->table->slot_categories[slot]];

        for (guint mix = 0; mix < columns->n_mixes; mix++)
            shares[(gsize)mix * columns->n_shares] += (double)mixer->mixes[mix].ticks[slot];
    }
    mixer->started[0] = mixer->mixes[0].rows.first;
    for (guint mix = 0; mix < columns->n_mixes; mix++)
        mixer->started[mix + 1] = mixer->mixes[mix].rows.end;
}

static inline WeftInk
get_ink(const WeftMixer *mixer, const WeftTrack *track, WeftRow step)
{
    const WeftRow position = step - mixer->first_step;

    if (position < mixer->step_inks->len && mixer->step_inks->data[position] != NO_INK)
        return mixer->step_inks->data[position];
    return mixer->path_inks->data[weft_column_get(&track->table->path, step)];
}

WeftInk
weft_mixer_get_ink(const WeftMixer *mixer, const WeftTrack *track, WeftRow row)
{
    return get_ink(mixer, track, track->is_lane ? weft_column_get(&track->table->enter, row) : row);
}

static void
add_each_row(WeftMixer *mixer, const WeftTrack *track, WeftRowRange rows)
{
    const WeftColumns *columns = mixer->columns;
    const WeftTicks *edges = columns->edges;
    guint n_passed = 0;
    guint mix = 0;

    for (WeftRow row = rows.first; row < rows.end; row++) {
        const WeftSpan span = weft_track_get_interval(track, row).span;
        double *shares =
            mixer->shares + columns->share_of_ink[weft_mixer_get_ink(mixer, track, row)];

        while (n_passed <= columns->n_mixes && edges[n_passed] <= span.start)
            mixer->started[n_passed++] = row;
        for (mix = MAX(n_passed, 1) - 1; mix < columns->n_mixes && edges[mix] < span.end; mix++)
            shares[(gsize)mix * columns->n_shares] +=
                (double)(MIN(span.end, edges[mix + 1]) - MAX(span.start, edges[mix]));
    }
    while (n_passed <= columns->n_mixes)
        mixer->started[n_passed++] = rows.end;
}

static void
colour_step(WeftMixer *mixer, const WeftCallTable *table, WeftRow step, WeftInk ink)
{
    if (step - mixer->first_step < mixer->step_inks->len &&
        weft_category_is_mpi(weft_call_table_get_step_path(table, step)->category)) {
        guint8 *own = &mixer->step_inks->data[step - mixer->first_step];

        *own = *own == NO_INK || *own == ink ? (guint8)ink : WEFT_INK_REST;
    }
}

/* A call takes the ink of what it posts or completes. */
static void
colour_steps(WeftMixer *mixer, WeftLocationId location, WeftRowRange steps)
{
    const WeftColours *colours = mixer->columns->colours;
    const WeftCallTable *table = &colours->request->model->locations[location].calls;
    WeftOperationWalk walk =
        weft_operation_walk_begin_steps(colours->request->model, location, steps);

    mixer->first_step = steps.first;
    g_byte_array_set_size(mixer->step_inks, (guint)MIN(steps.end - steps.first, G_MAXINT));
    memset(mixer->step_inks->data, NO_INK, mixer->step_inks->len);
    for (WeftCallOperation operation; weft_operation_walk_next(&walk, &operation);) {
        if (operation.communicator == WEFT_NONE)
            continue;

        const WeftInk ink = colours->ink_of_communicator[operation.communicator];
        if (colours->is_used[ink]) {
            colour_step(mixer, table, operation.posting_step, ink);
            colour_step(mixer, table, operation.completing_step, ink);
        }
    }
}

/* Returns the steps in view. */
static WeftRowRange
begin_track(WeftMixer *mixer, WeftLocationId id)
{
    const WeftColumns *columns = mixer->columns;
    const WeftColours *colours = columns->colours;
    const WeftLocation *location = &colours->request->model->locations[id];
    const WeftCallTable *table = &location->calls;
    const WeftRowRange steps = weft_call_table_find_steps(
        table, (WeftSpan){columns->edges[0], columns->edges[columns->n_mixes]});

    mixer->n_tracks++;
    if (location->n_events == 0 || steps.first == steps.end)
        return (WeftRowRange){0};
    if (mixer->path_inks->len < table->n_paths)
        g_byte_array_set_size(mixer->path_inks, table->n_paths);
    for (WeftPathId path = 0; path < table->n_paths; path++)
        mixer->path_inks->data[path] = (guint8)weft_colours_get_call_ink(
            colours, table->paths[path].region, table->paths[path].category);
    if (colours->ink_of_communicator)
        colour_steps(mixer, id, steps);
    return steps;
}

/* The index knows only categories. */
static gboolean
can_use_index(const WeftMixer *mixer, WeftRowRange rows, guint least_per_mix)
{
    const WeftColours *colours = mixer->columns->colours;

    return !colours->ink_of_region && !colours->ink_of_communicator &&
           rows.end - rows.first >= (WeftRow)mixer->columns->n_mixes * least_per_mix;
}

void
weft_mixer_add(WeftMixer *mixer, WeftLocationId id, guint32 depth)
{
    const WeftCallTable *table = &mixer->columns->colours->request->model->locations[id].calls;
    const WeftTrack track = weft_track_get(table, depth);
    const WeftRowRange steps = begin_track(mixer, id);
    WeftRowRange rows = steps;

    if (steps.first == steps.end)
        return;
    if (track.is_lane)
        rows = (WeftRowRange){
            weft_column_find_above(&table->leave, track.rows, (gint64)steps.first),
            weft_column_find_above(&table->enter, track.rows, (gint64)steps.end - 1)};
    if (can_use_index(mixer, rows, MIN_STEPS_FOR_INDEX))
        add_from_index(mixer, &track);
    else
        add_each_row(mixer, &track, rows);
}

/* It costs steps, where add_each_row() also costs mixes: a step only notes where the mixes that it
 * fills begin and end. */
static void
add_each_step(WeftMixer *mixer, const WeftTrack *track, WeftRowRange steps)
{
    const WeftColumns columns = *mixer->columns;
    const WeftTicks *edges = columns.edges;
    const WeftTicks last = edges[columns.n_mixes];
    const double mixes_per_tick = columns.n_mixes / (double)(last - edges[0]);
    const WeftTicks origin = track->table->span.start;
    WeftTicks start = edges[0];
    guint first_mix = 0;
    guint share = NO_INK;

    for (WeftRow step = steps.first; step <= steps.end; step++) {
        const guint next =
            step < steps.end ? columns.share_of_ink[get_ink(mixer, track, step)] : NO_INK;

        if (next == share)
            continue;

        const WeftTicks time = origin + weft_call_table_get_step_offset(track->table, step);
        const WeftTicks end = CLAMP(time, start, last);
        guint mix = MIN((guint)((double)(end - edges[0]) * mixes_per_tick), columns.n_mixes - 1);
        while (edges[mix] > end)
            mix--;
        while (mix + 1 < columns.n_mixes && edges[mix + 1] <= end)
            mix++;
        if (share != NO_INK && mix > first_mix) {
            mixer->shares[first_mix * columns.n_shares + share] +=
                (double)(edges[first_mix + 1] - start);
            mixer->fills[(first_mix + 1) * columns.n_shares + share]++;
            mixer->fills[mix * columns.n_shares + share]--;
            start = edges[mix];
        }
        if (share != NO_INK)
            mixer->shares[mix * columns.n_shares + share] += (double)(end - start);
        start = end;
        first_mix = mix;
        share = next;
    }
}

/* Of the track that the index has just measured. */
static void
note_fills(WeftMixer *mixer, const WeftCallTable *table)
{
    const WeftColumns *columns = mixer->columns;

    for (guint mix = 0; mix < columns->n_mixes; mix++) {
        for (guint slot = 0; slot < table->n_slots; slot++) {
            if (mixer->mixes[mix].ticks[slot] == columns->edges[mix + 1] - columns->edges[mix])
                mixer->summed_fills[mix * columns->n_shares +
                                    columns->share_of_ink[table->slot_categories[slot]]]++;
        }
    }
}

/* Returns its cost in steps. */
static guint64
add_to_crowd(WeftMixer *mixer, WeftLocationId id)
{
    const WeftCallTable *table = &mixer->columns->colours->request->model->locations[id].calls;
    const WeftTrack track = weft_track_get(table, WEFT_TRACK_INNERMOST);
    const WeftRowRange steps = begin_track(mixer, id);

    if (can_use_index(mixer, steps, MIN_CROWD_STEPS_FOR_INDEX)) {
        add_from_index(mixer, &track);
        note_fills(mixer, table);
        return TRACK_COST + 2 * (guint64)mixer->columns->n_mixes * MIN_CROWD_STEPS_FOR_INDEX;
    }
    add_each_step(mixer, &track, steps);
    return TRACK_COST + steps.end - steps.first;
}

/* Steps of this length pass all @count places, and lie evenly wherever they stop. */
static guint32
choose_stride(guint32 count)
{
    for (guint32 stride = (guint32)(count * GOLDEN_SHARE) + 1;; stride++) {
        guint32 divisor = stride;

        for (guint32 rest = count % stride; rest > 0;) {
            const guint32 next = divisor % rest;

            divisor = rest;
            rest = next;
        }
        if (divisor == 1)
            return stride;
    }
}

gboolean
weft_mixer_add_crowd(WeftMixer *mixer, const WeftScope *scope, const WeftLocationId *locations,
                     guint32 count, guint64 budget)
{
    const WeftColumns *columns = mixer->columns;
    const WeftLocation *all = scope->model->locations;
    const guint64 stride = budget > 0 ? choose_stride(count) : 1;
    gint32 n_filling[WEFT_N_FILLS] = {0};
    guint64 cost = 0;
    guint32 n_added = 0;

    mixer->is_crowd = TRUE;
    for (; n_added < count && (budget == 0 || cost < budget) && !weft_scope_is_cancelled(scope);
         n_added++) {
        /* Each track lies elsewhere in memory. */
        const WeftCallTable *next = &all[locations[(n_added + 1) * stride % count]].calls;
        const WeftLocation *later = &all[locations[(n_added + 2) * stride % count]];

        __builtin_prefetch(&later->n_events);
        __builtin_prefetch(&later->calls.path);
        __builtin_prefetch(next->paths);
        weft_column_prefetch(&next->time, next->time.length / 2);
        cost += add_to_crowd(mixer, locations[n_added * stride % count]);
    }
    for (gsize mix = 0, at = 0; mix < columns->n_mixes; mix++) {
        const double width = (double)(columns->edges[mix + 1] - columns->edges[mix]);

        for (guint share = 0; share < columns->n_shares; share++, at++) {
            n_filling[share] += mixer->fills[at];
            mixer->shares[at] += n_filling[share] * width;
            mixer->summed_fills[at] += n_filling[share];
        }
    }
    return n_added == count;
}

guint64
weft_mixer_get_budget(const WeftRequest *request, const WeftScope *scope)
{
    return request->allows_draft && scope->locations->len > WEFT_FEW_RANKS ? DRAFT_BUDGET : 0;
}

static gboolean
has_room(const guint8 *shares, guint n_shares, int more)
{
    for (guint i = 0; i < n_shares; i++)
        more += shares[i];
    return more <= WEFT_FULL_SHARE;
}

/* The largest share gives up the room, or else the background. */
static void
raise_rare(const gint32 *fills, guint n_shares, guint8 least, guint8 *shares)
{
    guint8 *largest = shares;

    for (guint i = 1; i < n_shares; i++)
        largest = shares[i] > *largest ? &shares[i] : largest;
    for (guint i = 0; i < n_shares; i++) {
        if (fills[i] == 0 || shares[i] >= least)
            continue;
        if (*largest >= 2 * least)
            *largest = (guint8)(*largest - (least - shares[i]));
        else if (!has_room(shares, n_shares, least - shares[i]))
            continue;
        shares[i] = least;
    }
}

static void
count_starts(WeftMixer *mixer)
{
    const WeftColumns *columns = mixer->columns;

    for (guint column = 0; column < columns->n_columns; column++) {
        const guint mix = columns->mix_of_column[column];
        const gboolean is_first = column == 0 || columns->mix_of_column[column - 1] != mix;

        mixer->starts[column] =
            is_first ? (guint8)MIN(mixer->started[mix + 1] - mixer->started[mix], 2) : 0;
    }
}

static WeftColumnStyle
choose_style(const WeftMixer *mixer, guint column, gboolean is_pure)
{
    const guint8 *starts = mixer->starts;

    if (starts[column] == 0)
        return WEFT_COLUMN_BLENDED;
    if (!is_pure)
        return starts[column] == 1 && (column == 0 || starts[column - 1] < 2) &&
                       starts[column + 1] < 2
                   ? WEFT_COLUMN_BLENDED
                   : WEFT_COLUMN_STACKED;
    if (column < DIVIDER_CLEARANCE || column + DIVIDER_CLEARANCE >= mixer->columns->n_columns)
        return WEFT_COLUMN_STACKED;
    for (guint distance = 1; distance <= DIVIDER_CLEARANCE; distance++) {
        if (starts[column - distance] || starts[column + distance])
            return WEFT_COLUMN_STACKED;
    }
    return WEFT_COLUMN_DIVIDER;
}

/* Rounds the running sum, so that the shares of a full column add up exactly. */
void
weft_mixer_write(WeftMixer *mixer, double height, guint8 *bytes)
{
    const WeftColumns *columns = mixer->columns;
    const guint n_shares = columns->n_shares;
    const double weight = 1.0 / MAX(mixer->n_tracks, 1);
    const guint8 least = mixer->is_crowd && RARE_HEIGHT / height <= MAX_RARE_SHARE
                             ? (guint8)ceil(WEFT_FULL_SHARE * RARE_HEIGHT / height)
                             : 0;

    if (!mixer->is_crowd)
        count_starts(mixer);
    for (guint column = 0; column < columns->n_columns; column++, bytes += 1 + n_shares) {
        const guint mix = columns->mix_of_column[column];
        const double *shares = mixer->shares + (gsize)mix * n_shares;
        const double scale = columns->share_per_tick[mix] * weight;
        gboolean is_pure = FALSE;
        double sum = 0.5;
        int written = 0;

        for (guint i = 0; i < n_shares; i++) {
            sum += shares[i] * scale;

            int share = MIN((int)sum, WEFT_FULL_SHARE) - written;
            bytes[1 + i] = (guint8)share;
            written += share;
            is_pure |= share == WEFT_FULL_SHARE;
        }
        if (least > 0)
            raise_rare(mixer->summed_fills + (gsize)mix * n_shares, n_shares, least, bytes + 1);
        bytes[0] =
            (guint8)(mixer->is_crowd ? WEFT_COLUMN_STACKED : choose_style(mixer, column, is_pure));
    }
}
