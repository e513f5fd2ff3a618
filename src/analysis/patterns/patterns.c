#include "config.h"

#include "analysis/patterns/patterns.h"

#include "analysis/patterns/declarations.h"
#include "analysis/patterns/farm-figures.h"
#include "analysis/patterns/farm.h"
#include "analysis/patterns/phases.h"
#include "analysis/patterns/streams.h"

static GArray *
list_by_communicator(const WeftModel *model, const GArray *ways)
{
    GArray *lists = g_array_new(FALSE, FALSE, sizeof(WeftWayList));

    for (guint first = 0, end = 0; first < ways->len; first = end) {
        WeftWay *all = &g_array_index(ways, WeftWay, 0);

        while (end < ways->len && all[end].communicator == all[first].communicator)
            end++;
        g_array_append_vals(lists, &(WeftWayList){model, &all[first], &all[end]}, 1);
    }
    return lists;
}

static guint
count_borders_before(const WeftPattern *pattern, guint32 part, WeftRank source)
{
    guint low = 0;

    for (guint high = pattern->borders->len; low < high;) {
        const guint middle = low + (high - low) / 2;
        const WeftBorder *border = weft_pattern_get_border(pattern, middle);

        if (weft_id_pair(border->to, border->way.source) < weft_id_pair(part, source))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

WeftRowRange
weft_pattern_find_borders(const WeftPattern *pattern, guint32 part)
{
    return (WeftRowRange){count_borders_before(pattern, part, 0),
                          count_borders_before(pattern, part + 1, 0)};
}

static WeftBorder *
find_awaited(const WeftPattern *pattern, const WeftModel *model, WeftRowRange borders,
             const WeftWait *wait)
{
    if (wait->cause == WEFT_NONE || wait->kind == WEFT_WAIT_AT_END)
        return NULL;
    for (guint i = (guint)borders.first; i < borders.end; i++) {
        WeftBorder *border = weft_pattern_get_border(pattern, i);

        if (border->way.source != model->locations[wait->cause].process)
            continue;
        if (!weft_wait_kind_is_collective(wait->kind))
            return border;

        /* It must be the collective of the exchange, which its cause then enters. */
        const WeftRowRange later =
            weft_way_find(&border->way, (WeftSpan){wait->span.end, WEFT_NEVER});
        const WeftPost *post =
            later.first < later.end ? weft_way_get_post(&border->way, later.first) : NULL;
        return post && post->kind == WEFT_POST_PART &&
                       weft_subject_equal(
                           weft_subject_for_event(model, wait->cause, post->time, FALSE),
                           weft_subject_for_event(model, wait->cause, wait->span.end, FALSE))
                   ? border
                   : NULL;
    }
    return NULL;
}

WeftBorder *
weft_pattern_find_awaited(const WeftPattern *pattern, const WeftModel *model, guint32 own,
                          const WeftWait *wait)
{
    return find_awaited(pattern, model, weft_pattern_find_borders(pattern, own), wait);
}

static void
charge_borders(WeftPattern *pattern, const WeftWaits *waits, guint32 own)
{
    const WeftProcess *process =
        &waits->model->processes[weft_pattern_get_part(pattern, own)->rank];
    const WeftRowRange borders = weft_pattern_find_borders(pattern, own);

    for (guint32 thread = 0; thread < process->n_locations; thread++) {
        const WeftWaitList *list = &waits->lists[process->first_location + thread];

        for (guint32 i = weft_wait_list_count_ended(list, pattern->span.start);
             i < list->length && list->waits[i].span.start < pattern->span.end; i++) {
            const WeftWait *wait = &list->waits[i];
            WeftBorder *border = find_awaited(pattern, waits->model, borders, wait);

            if (border) {
                border->waited += wait->span.end - wait->span.start;
                weft_pattern_get_part(pattern, border->from)->held +=
                    wait->span.end - wait->span.start;
            }
        }
    }
}

static int
compare_borders(gconstpointer left, gconstpointer right)
{
    const WeftBorder *a = left;
    const WeftBorder *b = right;

    return WEFT_COMPARE(weft_id_pair(a->to, a->way.source), weft_id_pair(b->to, b->way.source));
}

static void
measure_exchange(WeftPattern *pattern, const WeftWaits *waits)
{
    const WeftModel *model = waits->model;
    g_autoptr(GArray) counts = g_array_new(FALSE, FALSE, sizeof(guint64));

    g_array_sort(pattern->borders, compare_borders);
    for (guint i = 0; i < pattern->borders->len; i++) {
        WeftBorder *border = weft_pattern_get_border(pattern, i);
        const guint count = border->way.posts->len;
        const WeftCrossing last = weft_way_get_crossing(model, &border->way, count - 1);

        for (guint j = 0; j < count; j++)
            border->bytes += (double)weft_way_get_bytes(model, &border->way, j);
        pattern->span =
            (WeftSpan){MIN(pattern->span.start, weft_way_get_post(&border->way, 0)->time),
                       MAX(pattern->span.end, MAX(last.sent, last.received))};
        pattern->count += count;
        pattern->bytes += border->bytes;
        g_array_append_vals(counts,
                            &(guint64){count / weft_border_count_faces(border, &pattern->grid)}, 1);
    }
    pattern->n_exchanges = weft_numbers_take_median(counts);
    for (guint32 i = 0; i < pattern->parts->len; i++) {
        weft_pattern_get_part(pattern, i)->load = weft_pattern_measure_work(
            pattern, model, weft_pattern_get_part(pattern, i)->rank, pattern->span);
        charge_borders(pattern, waits, i);
    }
}

/* The stretches of a farm between two rounds of an exchange. */
static void
add_pauses(WeftPattern *pattern, const WeftPattern *farm)
{
    const WeftWay *way = &weft_pattern_get_border(pattern, 0)->way;
    gboolean shares_ranks = FALSE;

    for (guint32 i = 0; i < farm->parts->len; i++)
        shares_ranks |= weft_pattern_get_part(farm, i)->rank == way->source ||
                        weft_pattern_get_part(farm, i)->rank == way->destination;
    for (guint i = 0; i <= farm->pauses->len && shares_ranks; i++) {
        const WeftSpan stretch = {
            i > 0 ? g_array_index(farm->pauses, WeftSpan, i - 1).end : farm->span.start,
            i < farm->pauses->len ? g_array_index(farm->pauses, WeftSpan, i).start
                                  : farm->span.end};
        const WeftRowRange posts = weft_way_find(way, stretch);

        if (posts.first == posts.end && posts.first > 0 && posts.end < way->posts->len &&
            (pattern->pauses->len == 0 ||
             g_array_index(pattern->pauses, WeftSpan, pattern->pauses->len - 1).end <=
                 stretch.start))
            g_array_append_val(pattern->pauses, stretch);
    }
}

static void
measure(const GPtrArray *patterns, const WeftWaits *waits, WeftProgress *progress)
{
    g_autoptr(GPtrArray) farms = g_ptr_array_new();

    for (guint i = 0; i < patterns->len && !weft_progress_is_cancelled(progress); i++) {
        if (((WeftPattern *)patterns->pdata[i])->kind == WEFT_PATTERN_FARM) {
            weft_farm_measure(patterns->pdata[i], waits);
            g_ptr_array_add(farms, patterns->pdata[i]);
        }
    }
    for (guint i = 0; i < patterns->len && !weft_progress_is_cancelled(progress); i++) {
        WeftPattern *pattern = patterns->pdata[i];

        if (!weft_pattern_is_of_neighbours(pattern))
            continue;
        for (guint j = 0; j < farms->len && pattern->borders->len > 0; j++)
            add_pauses(pattern, farms->pdata[j]);
        measure_exchange(pattern, waits);
    }
}

static int
compare_patterns(gconstpointer left, gconstpointer right)
{
    const WeftPattern *a = *(const WeftPattern *const *)left;
    const WeftPattern *b = *(const WeftPattern *const *)right;

    if (weft_pattern_is_of_file(a) != weft_pattern_is_of_file(b))
        return weft_pattern_is_of_file(a) ? 1 : -1;

    const double shares[] = {a->share + a->byte_share, b->share + b->byte_share};
    return shares[0] != shares[1] ? WEFT_COMPARE(shares[1], shares[0])
                                  : WEFT_COMPARE(a->span.start, b->span.start);
}

static void
set_shares(WeftPattern *pattern, guint64 count, double bytes)
{
    pattern->share = count > 0 ? (double)pattern->count / (double)count : 0;
    pattern->byte_share = bytes > 0 ? MIN(pattern->bytes / bytes, 1) : pattern->share;
}

WeftPatterns
weft_patterns_new(void)
{
    return (WeftPatterns){g_ptr_array_new_with_free_func((GDestroyNotify)weft_pattern_free),
                          g_ptr_array_new_with_free_func(g_free), weft_store_new()};
}

WeftPatterns
weft_patterns_find(const WeftTurns *turns, const WeftWaits *waits, const WeftFileMap *files,
                   WeftProgress *progress)
{
    const WeftModel *model = turns->model;
    const WeftPatterns patterns = weft_patterns_new();
    g_auto(WeftWays) ways = weft_ways_build(model, patterns.store, progress);
    g_autoptr(GArray) lists = list_by_communicator(model, ways.ways);

    weft_declarations_take(model, lists, patterns.list, patterns.doubts);
    for (guint i = 0; i < lists->len && !weft_progress_is_cancelled(progress); i++) {
        weft_farms_find(g_array_index(lists, WeftWayList, i), patterns.list);
        weft_phases_find(g_array_index(lists, WeftWayList, i), patterns.list, progress);
    }
    if (!weft_progress_is_cancelled(progress))
        weft_streams_find(files, turns, waits, patterns.list);
    measure(patterns.list, waits, progress);
    for (guint i = 0; i < patterns.list->len && !weft_progress_is_cancelled(progress); i++) {
        WeftPattern *pattern = patterns.list->pdata[i];

        if (weft_pattern_is_of_file(pattern))
            set_shares(pattern, files->n_visits, files->bytes);
        else
            set_shares(pattern, ways.count, ways.bytes);
    }
    g_ptr_array_sort(patterns.list, compare_patterns);
    return patterns;
}

void
weft_patterns_clear(WeftPatterns *patterns)
{
    g_clear_pointer(&patterns->list, g_ptr_array_unref);
    g_clear_pointer(&patterns->doubts, g_ptr_array_unref);
    g_clear_pointer(&patterns->store, weft_store_free);
}
