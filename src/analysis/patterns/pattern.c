#include "config.h"

#include "analysis/patterns/pattern.h"

#include "trace/track.h"

static void
clear_part(gpointer data)
{
    WeftPart *part = data;

    g_clear_pointer(&part->tasks, g_array_unref);
    g_clear_pointer(&part->visits, g_array_unref);
    g_free(part->name);
}

static void
clear_border(gpointer border)
{
    g_free(((WeftBorder *)border)->way.posts);
}

void
weft_round_clear(gpointer round)
{
    g_clear_pointer(&((WeftRound *)round)->visits, g_array_unref);
}

void
weft_pattern_own_arrays(const WeftPattern *pattern)
{
    g_array_set_clear_func(pattern->parts, clear_part);
    g_array_set_clear_func(pattern->borders, clear_border);
    if (pattern->use.rounds)
        g_array_set_clear_func(pattern->use.rounds, weft_round_clear);
}

WeftPattern *
weft_pattern_new(WeftPatternKind kind, WeftCommunicatorId communicator)
{
    WeftPattern *pattern = g_new(WeftPattern, 1);

    *pattern = (WeftPattern){kind,
                             .communicator = communicator,
                             .span = {WEFT_NEVER, 0},
                             .parts = g_array_new(FALSE, FALSE, sizeof(WeftPart)),
                             .borders = g_array_new(FALSE, FALSE, sizeof(WeftBorder)),
                             .use.actor = WEFT_NONE};
    weft_pattern_own_arrays(pattern);
    pattern->pauses = g_array_new(FALSE, FALSE, sizeof(WeftSpan));
    return pattern;
}

void
weft_pattern_free(WeftPattern *pattern)
{
    g_array_unref(pattern->parts);
    g_array_unref(pattern->pauses);
    g_array_unref(pattern->borders);
    g_clear_pointer(&pattern->use.rounds, g_array_unref);
    g_clear_pointer(&pattern->use.records, g_array_unref);
    g_free(pattern->name);
    g_free(pattern);
}

WeftPart *
weft_pattern_add_part(WeftPattern *pattern, WeftRank rank)
{
    WeftPart part = {rank};

    if (pattern->kind == WEFT_PATTERN_FARM)
        part.tasks = g_array_new(FALSE, FALSE, sizeof(WeftTask));
    if (weft_pattern_is_of_file(pattern))
        part.visits = g_array_new(FALSE, FALSE, sizeof(const WeftVisit *));
    g_array_append_val(pattern->parts, part);
    return weft_pattern_get_part(pattern, pattern->parts->len - 1);
}

guint
weft_part_count_sent(const WeftPart *part, WeftTicks time)
{
    guint low = 0;

    for (guint high = part->tasks->len; low < high;) {
        const guint middle = low + (high - low) / 2;

        if (weft_part_get_task(part, middle)->sent <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

guint
weft_part_count_begun(const WeftPart *part, WeftTicks time)
{
    guint low = 0;

    for (guint high = part->visits ? part->visits->len : part->tasks->len; low < high;) {
        const guint middle = low + (high - low) / 2;

        if ((part->visits ? weft_part_get_visit(part, middle)->span
                          : weft_part_get_task(part, middle)->work)
                .start <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

WeftTicks
weft_part_measure_work(const WeftPart *part, WeftTicks time)
{
    const guint count = weft_part_count_begun(part, time);
    const WeftTask *task = count > 0 ? weft_part_get_task(part, count - 1) : NULL;

    return task ? task->work_before + MIN(time, task->work.end) - task->work.start : 0;
}

const WeftBorder *
weft_pattern_find_latest_border(const WeftPattern *pattern)
{
    const WeftBorder *latest = NULL;

    for (guint i = 0; i < pattern->borders->len; i++) {
        if (weft_pattern_get_border(pattern, i)->waited > (latest ? latest->waited : 0))
            latest = weft_pattern_get_border(pattern, i);
    }
    return latest;
}

guint32
weft_pattern_find_heaviest(const WeftPattern *pattern, double *mean)
{
    guint32 heaviest = 0;

    *mean = 0;
    for (guint32 i = 0; i < pattern->parts->len; i++) {
        *mean += (double)weft_pattern_get_part(pattern, i)->load / pattern->parts->len;
        if (weft_pattern_get_part(pattern, i)->load >
            weft_pattern_get_part(pattern, heaviest)->load)
            heaviest = i;
    }
    return heaviest;
}

guint
weft_border_count_faces(const WeftBorder *border, const WeftGrid *grid)
{
    guint count = 1;

    for (guint i = 0; i < grid->n_dimensions; i++)
        count *= border->side[i] && grid->dimensions[i].size == 2 && grid->dimensions[i].is_periodic
                     ? 2
                     : 1;
    return count;
}

void
weft_grid_get_coordinates(const WeftGrid *grid, guint32 part,
                          guint32 coordinates[WEFT_MAX_GRID_RANK])
{
    for (guint i = WEFT_MAX_GRID_RANK; i-- > 0;) {
        const guint32 size = i < grid->n_dimensions ? grid->dimensions[i].size : 1;

        coordinates[i] = part % size;
        part /= size;
    }
}

WeftTicks
weft_rank_measure_work(const WeftModel *model, WeftRank rank, WeftSpan span)
{
    const WeftProcess *process = &model->processes[rank];
    const WeftCallTable *table =
        process->n_locations > 0 ? &model->locations[process->first_location].calls : NULL;
    WeftTicks work = 0;
    WeftMix mix;

    if (!table || table->time.length == 0 || span.end <= span.start)
        return 0;

    const WeftTrack track = weft_track_get(table, WEFT_TRACK_INNERMOST);
    weft_track_measure(&track, (WeftTicks[]){span.start, span.end}, 1, &mix);
    for (guint slot = 0; slot < table->n_slots; slot++)
        work += WEFT_COMPUTING_CATEGORIES >> table->slot_categories[slot] & 1 ? mix.ticks[slot] : 0;
    return work;
}

const char *
weft_pattern_kind_get_key(WeftPatternKind kind)
{
    static const char *const keys[] = {"regular-decomposition", "task-farm", "mesh", "global-file",
                                       "parallel-file"};

    return keys[kind];
}

const char *
weft_stream_mode_get_key(WeftStreamMode mode)
{
    static const char *const keys[] = {"single", "ordered", "shared-pointer", "independent"};

    return keys[mode];
}

const char *
weft_array_layout_get_key(WeftArrayLayout layout)
{
    static const char *const keys[] = {"", "block", "cyclic", "block-cyclic", "subarray"};

    return keys[layout];
}

static WeftSpan
clip_pause(const WeftPattern *pattern, guint position, WeftSpan span)
{
    const WeftSpan pause = g_array_index(pattern->pauses, WeftSpan, position);

    return (WeftSpan){CLAMP(pause.start, span.start, span.end),
                      CLAMP(pause.end, span.start, span.end)};
}

WeftTicks
weft_pattern_measure_time(const WeftPattern *pattern, WeftSpan span)
{
    WeftTicks time = span.end - span.start;

    for (guint i = 0; i < pattern->pauses->len; i++)
        time -= clip_pause(pattern, i, span).end - clip_pause(pattern, i, span).start;
    return time;
}

WeftTicks
weft_pattern_measure_work(const WeftPattern *pattern, const WeftModel *model, WeftRank rank,
                          WeftSpan span)
{
    WeftTicks work = weft_rank_measure_work(model, rank, span);

    for (guint i = 0; i < pattern->pauses->len; i++)
        work -= weft_rank_measure_work(model, rank, clip_pause(pattern, i, span));
    return work;
}
