#include "config.h"

#include "analysis/patterns/farm.h"

#include "analysis/exchange.h"

#include "analysis/patterns/tasks.h"
#include "trace/id-map.h"

#define LEAST_CONCURRENT 0.5
/* Of the tasks: those that begin on another worker than the one before. */
#define LEAST_CHANGES 0.15
#define LEAST_IN_TURN 0.98
#define LEAST_FOCUS 0.8
/* Messages between workers, for each task. */
#define MOST_FOREIGN 0.35
/* Of the source's messages: tasks with none such before or during them. */
#define LEAST_SURE 0.6
/* Of the mean time between two tasks. */
#define BURST_GAP 0.1
/* A source that works this much beside its workers may as well be their neighbour in a grid. */
#define PEER_LOAD 0.5
/* Of the time from order to answer. Ranks that work less only bounce messages. */
#define LEAST_WORK 0.1

enum {
    MAX_FAILED_SOURCES = 3,
    MANY_TASKS = 20,
    /* Start-up and strays change the counts of an exchange by no more. */
    LOCKSTEP_SLACK = 2,
    /* In bytes: a request, or a signal to stop. */
    MAX_SIGNAL_SIZE = 16,
};

typedef struct {
    WeftTask *task;
    guint32 worker;
} Entry;

static guint
count_posts(const WeftWay *way, WeftSpan window)
{
    const WeftRowRange posts = way ? weft_way_find(way, window) : (WeftRowRange){0};

    return (guint)(posts.end - posts.first);
}

/* A rank that most workers send to again and again, and that does not answer. Else the source. */
static WeftRank
find_sink(WeftWayList traffic, WeftRank source, WeftSpan window)
{
    const WeftWayList orders = weft_way_list_of_source(traffic, source);
    g_auto(WeftIdMap) votes = {0};
    WeftRank sink = source;
    guint64 most = 0;
    guint64 n_workers = 0;

    for (const WeftWay *order = orders.first; order < orders.end; order++) {
        const WeftWayList own = weft_way_list_of_source(traffic, order->destination);
        const guint n_orders = count_posts(order, window);

        n_workers += n_orders > 1;
        for (const WeftWay *way = own.first; way < own.end && n_orders > 1; way++) {
            if (way->destination == source || 3 * count_posts(way, window) < n_orders ||
                count_posts(weft_way_list_find(traffic, way->destination, way->source), window) > 1)
                continue;

            /* An absent one counts up from 0. */
            const guint64 count = weft_id_map_lookup(&votes, way->destination) + 1;
            weft_id_map_insert(&votes, way->destination, count);
            sink = count + 1 > most ? way->destination : sink;
            most = MAX(most, count + 1);
        }
    }
    return most >= 2 && 4 * (most + 1) > 3 * n_workers ? sink : source;
}

static WeftPattern *
begin_farm(WeftWayList traffic, WeftRank source, WeftSpan window)
{
    const WeftWayList orders = weft_way_list_of_source(traffic, source);
    WeftPattern *pattern =
        weft_pattern_new(WEFT_PATTERN_FARM, weft_way_list_get_communicator(orders));

    pattern->farm = (WeftFarm){source, find_sink(traffic, source, window)};
    for (const WeftWay *way = orders.first; way < orders.end; way++) {
        if (way->destination != pattern->farm.sink && count_posts(way, window) > 0)
            weft_pattern_add_part(pattern, way->destination);
    }
    return pattern;
}

static int
compare_entries(gconstpointer left, gconstpointer right)
{
    const WeftTask *a = ((const Entry *)left)->task;
    const WeftTask *b = ((const Entry *)right)->task;

    return a->sent != b->sent ? WEFT_COMPARE(a->sent, b->sent)
                              : WEFT_COMPARE(a->order.row, b->order.row);
}

/* In the order in which they leave. It also sets the farm's span. */
static GArray *
list_tasks(WeftPattern *pattern)
{
    GArray *entries = g_array_new(FALSE, FALSE, sizeof(Entry));

    pattern->span = (WeftSpan){WEFT_NEVER, 0};
    for (guint32 worker = 0; worker < pattern->parts->len; worker++) {
        const WeftPart *part = weft_pattern_get_part(pattern, worker);

        for (guint i = 0; i < part->tasks->len; i++) {
            g_array_append_vals(entries, &(Entry){weft_part_get_task(part, i), worker}, 1);
            pattern->span.start = MIN(pattern->span.start, weft_part_get_task(part, i)->sent);
            pattern->span.end = MAX(pattern->span.end, weft_part_get_task(part, i)->returned);
        }
    }
    g_array_sort(entries, compare_entries);
    return entries;
}

static int
compare_work(gconstpointer a, gconstpointer b)
{
    return WEFT_COMPARE(((const Entry *)a)->task->work.start, ((const Entry *)b)->task->work.start);
}

/* In a ping-pong with one rank after another, no two are ever at work. */
static gboolean
is_concurrent(const GArray *entries)
{
    Entry latest = g_array_index(entries, Entry, 0);
    guint n_concurrent = 0;
    guint n_changes = 0;
    g_autoptr(GArray) by_start = g_array_new(FALSE, FALSE, sizeof(Entry));

    for (guint i = 1; i < entries->len; i++) {
        const Entry entry = g_array_index(entries, Entry, i);

        n_concurrent += latest.task->returned > entry.task->sent && latest.worker != entry.worker;
        latest = entry.task->returned >= latest.task->returned ? entry : latest;
    }
    /* One long task beside such a series is not enough. */
    g_array_append_vals(by_start, entries->data, entries->len);
    g_array_sort(by_start, compare_work);
    for (guint i = 1; i < by_start->len; i++)
        n_changes += g_array_index(by_start, Entry, i).worker !=
                     g_array_index(by_start, Entry, i - 1).worker;
    return n_concurrent >= LEAST_CONCURRENT * (entries->len - 2) &&
           n_changes >= LEAST_CHANGES * entries->len;
}

/* A rank whose neighbours have no others looks like a source. But it swaps the same number of
 * messages with each, sends no signal to stop, and works as they do or has further neighbours. */
static gboolean
is_exchange(const WeftPattern *pattern, WeftWayList traffic)
{
    const WeftModel *model = traffic.model;
    const WeftWayList all = weft_way_list_of_source(traffic, pattern->farm.source);
    WeftBounds counts = {G_MAXUINT64, 0};
    double n_own = 0;
    double n_all = 0;
    double load = 0;
    double assigned = 0;
    guint n_workers = 0;
    guint n_stopped = 0;
    guint n_alike = 0;

    for (guint32 i = 0; i < pattern->parts->len; i++) {
        const WeftPart *part = weft_pattern_get_part(pattern, i);
        const WeftWay *way = weft_way_list_find(all, pattern->farm.source, part->rank);
        const WeftWay *back = weft_way_list_find(traffic, part->rank, pattern->farm.sink);

        if (part->tasks->len == 0)
            continue;

        const WeftRowRange posts =
            weft_way_find(way, (WeftSpan){weft_part_get_task(part, 0)->sent,
                                          weft_part_get_task(part, part->tasks->len - 1)->sent});
        const WeftRow middle = (posts.first + posts.end) / 2;
        const WeftCrossing usual =
            weft_way_get_crossing(model, way, MIN(middle, way->posts->len - 1));
        const WeftCrossing after =
            posts.end < way->posts->len ? weft_way_get_crossing(model, way, posts.end) : usual;
        counts =
            (WeftBounds){MIN(counts.least, part->tasks->len), MAX(counts.most, part->tasks->len)};
        n_stopped += after.bytes < usual.bytes && after.bytes <= MAX_SIGNAL_SIZE;
        n_alike += usual.bytes == weft_way_get_bytes(model, back, back->posts->len / 2) ||
                   (back->destination == way->source &&
                    weft_way_crosses(model, way, MIN(middle, way->posts->len - 1), back));
        n_own += count_posts(way, pattern->span);
        load += (double)weft_rank_measure_work(model, part->rank, pattern->span);
        assigned += (double)weft_part_measure_work(part, WEFT_NEVER);
        n_workers++;
    }
    for (const WeftWay *way = all.first; way < all.end; way++)
        n_all += count_posts(way, pattern->span);
    return counts.most - counts.least <= LOCKSTEP_SLACK && n_stopped < n_workers &&
           (n_own < LEAST_FOCUS * n_all ||
            (2 * n_alike > n_workers &&
             (load < LEAST_WORK * assigned ||
              (double)weft_rank_measure_work(model, pattern->farm.source, pattern->span) *
                      n_workers >=
                  PEER_LOAD * load)));
}

static gboolean
is_farm(const WeftPattern *pattern, WeftWayList traffic, const GArray *entries)
{
    guint n_busy = 0;
    guint n_repeating = 0;

    for (guint32 i = 0; i < pattern->parts->len; i++) {
        n_busy += weft_pattern_get_part(pattern, i)->tasks->len > 0;
        n_repeating += weft_pattern_get_part(pattern, i)->tasks->len > 1;
    }
    /* All that the source sends meanwhile, but for strays, goes to workers. */
    guint n_orders = 0;
    guint n_idle = 0;
    for (guint32 i = 0; i < pattern->parts->len; i++) {
        const WeftPart *part = weft_pattern_get_part(pattern, i);
        const guint count = count_posts(
            weft_way_list_find(traffic, pattern->farm.source, part->rank), pattern->span);

        n_orders += count;
        n_idle += part->tasks->len == 0 ? count : 0;
    }
    return n_busy >= 2 && n_repeating >= 1 && 2 * n_idle < n_orders &&
           (pattern->farm.sink != pattern->farm.source || is_concurrent(entries)) &&
           !is_exchange(pattern, traffic);
}

/* Workers have little to say to each other; or only between long runs of tasks. */
static gboolean
keeps_to_itself(const WeftPattern *pattern, WeftWayList traffic, guint n_tasks, guint64 n_sure)
{
    const WeftWayList orders = weft_way_list_of_source(traffic, pattern->farm.source);
    const WeftWayList of_sink = weft_way_list_of_source(traffic, pattern->farm.sink);
    double n_orders = 0;
    double n_foreign = 0;

    for (guint32 i = 0; i < pattern->parts->len; i++) {
        const WeftWayList own =
            weft_way_list_of_source(traffic, weft_pattern_get_part(pattern, i)->rank);

        for (const WeftWay *way = own.first;
             way < own.end && weft_pattern_get_part(pattern, i)->tasks->len > 0; way++) {
            if (way->destination != pattern->farm.source && way->destination != pattern->farm.sink)
                n_foreign += count_posts(way, pattern->span);
        }
    }
    for (const WeftWay *way = of_sink.first;
         way < of_sink.end && pattern->farm.sink != pattern->farm.source; way++)
        n_foreign += way->destination != pattern->farm.source ? count_posts(way, pattern->span) : 0;
    for (const WeftWay *way = orders.first; way < orders.end; way++)
        n_orders += count_posts(way, pattern->span);
    return n_foreign <= MOST_FOREIGN * n_tasks ||
           (n_sure >= MANY_TASKS && (double)n_sure >= LEAST_SURE * n_orders);
}

static gboolean
is_signal(const WeftModel *model, const WeftWay *way, WeftRow position)
{
    return position < way->posts->len && !weft_way_get_post(way, position)->is_taken &&
           weft_way_get_bytes(model, way, position) <= MAX_SIGNAL_SIZE;
}

/* All of a task's time; and the request before, and the signal to stop after. */
static void
take_way(WeftPattern *pattern, const WeftModel *model, const WeftPart *part, WeftWay *way)
{
    guint n_kept = 0;

    if (!way)
        return;

    const gboolean is_orders = way->source == pattern->farm.source;
    for (guint i = 0; i < part->tasks->len; i++) {
        const WeftTask *task = weft_part_get_task(part, i);
        const WeftTask *before = i > 0 ? &task[-1] : NULL;
        /* An order may be several messages, of which the task has the last. */
        const gboolean follows =
            before && task->sent - before->work.end <= before->work.end - before->work.start;
        WeftRowRange posts = weft_way_find(
            way,
            is_orders ? (WeftSpan){follows ? before->sent : task->sent, task->sent} : task->work);

        /* A task that its worker marks has ended before its result leaves. */
        posts.end +=
            !is_orders && posts.first == posts.end && posts.end < way->posts->len &&
            weft_subject_equal(weft_way_get_crossing(model, way, posts.end).subject, task->result);
        posts.first -= posts.first > 0 && is_signal(model, way, posts.first - 1);
        posts.end += (WeftRow)is_signal(model, way, posts.end);
        for (WeftRow row = posts.first; row < posts.end; row++)
            weft_way_get_post(way, row)->is_taken = TRUE;
    }
    for (guint i = 0; i < way->posts->len; i++) {
        if (weft_way_get_post(way, i)->is_taken ||
            (part->tasks->len == 0 && way->posts->len == 1)) {
            pattern->count++;
            pattern->bytes += (double)weft_way_get_bytes(model, way, i);
        } else {
            *weft_way_get_post(way, n_kept++) = *weft_way_get_post(way, i);
        }
    }
    way->posts->len = n_kept;
}

/* A worker that was never given a task still asked for one, or was told to stop, and nothing else.
 */
static gboolean
is_idle_worker(const WeftPattern *pattern, WeftWayList traffic, WeftRank rank)
{
    const WeftWay *orders = weft_way_list_find(traffic, pattern->farm.source, rank);
    const WeftRowRange later =
        orders ? weft_way_find(orders, (WeftSpan){pattern->span.start, WEFT_NEVER})
               : (WeftRowRange){0};

    return later.end - later.first == 1 &&
           weft_way_get_post(orders, later.first)->time >= pattern->farm.drained &&
           is_signal(traffic.model, orders, later.first);
}

/* With tasks of one length, that looks like taking turns. */
static gboolean
serves_whoever_answers(const WeftModel *model, const GArray *entries)
{
    const WeftTask *middle = g_array_index(entries, Entry, entries->len / 2).task;
    WeftExchange exchange;

    return middle->result.kind == WEFT_SUBJECT_MESSAGE &&
           middle->returned <= g_array_index(entries, Entry, entries->len - 1).task->sent &&
           weft_exchange_get(model, weft_subject_get_end(middle->result), &exchange) &&
           exchange.traits[WEFT_RECEIVES] & WEFT_END_ANY_SOURCE;
}

static gboolean
comes_in_bursts(const GArray *entries)
{
    const WeftTicks all = entries->len > 0
                              ? g_array_index(entries, Entry, entries->len - 1).task->sent -
                                    g_array_index(entries, Entry, 0).task->sent
                              : 0;
    guint n_close = 0;

    for (guint i = 1; i < entries->len; i++)
        n_close += (double)(g_array_index(entries, Entry, i).task->sent -
                            g_array_index(entries, Entry, i - 1).task->sent) *
                       entries->len <
                   BURST_GAP * (double)all;
    return 3 * n_close > entries->len;
}

static void
finish(WeftPattern *pattern, WeftWayList traffic, WeftSpan window)
{
    WeftFarm *farm = &pattern->farm;
    guint n_in_turn = 0;

    weft_tasks_adopt_declared(pattern, traffic, window);

    g_autoptr(GArray) entries = list_tasks(pattern);
    farm->n_tasks = entries->len;
    for (guint i = 0; i < entries->len; i++) {
        farm->drained = g_array_index(entries, Entry, i).task->sent;
        if (!farm->has_ids)
            g_array_index(entries, Entry, i).task->id = i + 1;
    }
    for (guint32 i = pattern->parts->len; i-- > 0;) {
        const WeftPart *part = weft_pattern_get_part(pattern, i);

        if (part->tasks->len == 0 && !is_idle_worker(pattern, traffic, part->rank))
            g_array_remove_index(pattern->parts, i);
    }
    for (guint i = pattern->parts->len; i < entries->len; i++)
        n_in_turn += g_array_index(entries, Entry, i).worker ==
                     g_array_index(entries, Entry, i - pattern->parts->len).worker;
    farm->is_in_turn = n_in_turn > 0 &&
                       n_in_turn >= LEAST_IN_TURN * (entries->len - pattern->parts->len) &&
                       !serves_whoever_answers(traffic.model, entries);
    farm->comes_in_bursts = comes_in_bursts(entries);
    for (guint32 i = 0; i < pattern->parts->len; i++) {
        WeftPart *part = weft_pattern_get_part(pattern, i);

        part->load = weft_part_measure_work(part, WEFT_NEVER);
        take_way(pattern, traffic.model, part,
                 weft_way_list_find(traffic, farm->source, part->rank));
        take_way(pattern, traffic.model, part,
                 weft_way_list_find(traffic, part->rank, farm->source));
        if (farm->sink != farm->source)
            take_way(pattern, traffic.model, part,
                     weft_way_list_find(traffic, part->rank, farm->sink));
    }
}

WeftPattern *
weft_farm_take_declared(WeftWayList traffic, WeftRank source, WeftSpan window)
{
    g_autoptr(WeftPattern) pattern = begin_farm(traffic, source, window);
    const gboolean has_orders = pattern->parts->len > 0;

    weft_tasks_infer(pattern, traffic, window);

    /* Tasks may also be drawn from a counter, or dealt out by a collective. */
    for (WeftRank rank = 0; rank < traffic.model->n_ranks && !has_orders; rank++) {
        if (weft_tasks_are_declared(traffic.model, rank, window))
            weft_pattern_add_part(pattern, rank);
    }
    pattern->basis = WEFT_BASIS_PROGRAM;
    finish(pattern, traffic, window);
    return pattern->farm.n_tasks > 0 ? g_steal_pointer(&pattern) : NULL;
}

typedef struct {
    guint64 degree;
    WeftRank rank;
} Candidate;

static int
compare_candidates(gconstpointer a, gconstpointer b)
{
    return WEFT_COMPARE(((const Candidate *)b)->degree, ((const Candidate *)a)->degree);
}

void
weft_farms_find(WeftWayList traffic, GPtrArray *patterns)
{
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));
    guint n_failed = 0;

    for (const WeftWay *way = traffic.first; way < traffic.end;) {
        Candidate candidate = {0, way->source};

        for (; way < traffic.end && way->source == candidate.rank; way++)
            candidate.degree += way->posts->len > 1;
        if (candidate.degree > 1)
            g_array_append_val(candidates, candidate);
    }
    g_array_sort(candidates, compare_candidates);
    for (guint i = 0; i < candidates->len && n_failed < MAX_FAILED_SOURCES; i++) {
        g_autoptr(WeftPattern) pattern = begin_farm(
            traffic, g_array_index(candidates, Candidate, i).rank, (WeftSpan){0, WEFT_NEVER});
        const guint64 n_sure = weft_tasks_infer(pattern, traffic, (WeftSpan){0, WEFT_NEVER});
        g_autoptr(GArray) entries = list_tasks(pattern);

        if (!is_farm(pattern, traffic, entries) ||
            !keeps_to_itself(pattern, traffic, entries->len, n_sure)) {
            n_failed++;
            continue;
        }
        finish(pattern, traffic, pattern->span);
        g_ptr_array_add(patterns, g_steal_pointer(&pattern));
    }
}
