#include "config.h"

#include "analysis/patterns/tasks.h"

enum {
    /* In bytes. A message of no more may be a signal. */
    MAX_SIGNAL_SIZE = 8,
};

typedef enum {
    ORDER_TAG,
    RESULT_TAG,
    ORDER_SIZE,
    RESULT_SIZE,
    N_TRAITS,
} Trait;

typedef struct {
    WeftTask task;
    guint64 traits[N_TRAITS];
    gboolean is_clean;
} Job;

/* What the sure tasks have, from least to most. */
typedef struct {
    guint64 count;
    WeftBounds traits[N_TRAITS];
} Signature;

static WeftRowRange
advance(const WeftWay *way, WeftRow *next, WeftSpan cycle)
{
    while (*next < way->posts->len && weft_way_get_post(way, *next)->time < cycle.start)
        ++*next;

    const WeftRow first = *next;
    while (*next < way->posts->len && weft_way_get_post(way, *next)->time < cycle.end)
        ++*next;
    return (WeftRowRange){first, *next};
}

static Job
make_job(const WeftModel *model, WeftCrossing order, const WeftWay *back, WeftRowRange answers,
         gboolean is_clean)
{
    const WeftCrossing first = weft_way_get_crossing(model, back, answers.first);
    const WeftCrossing last = is_clean && answers.end - answers.first > 1
                                  ? weft_way_get_crossing(model, back, answers.end - 1)
                                  : first;

    return (Job){
        {0, order.sent, {order.received, last.sent}, last.received, 0, order.subject, last.subject},
        {order.tag, first.tag, order.bytes, first.bytes},
        is_clean};
}

static GArray *
list_jobs(const WeftFarm *farm, WeftWayList traffic, WeftRank worker, WeftSpan window)
{
    const WeftWay *orders = weft_way_list_find(traffic, farm->source, worker);
    const WeftWayList own = weft_way_list_of_source(traffic, worker);
    const WeftWay *back = weft_way_list_find(own, worker, farm->sink);
    const WeftRowRange rows = orders && back ? weft_way_find(orders, window) : (WeftRowRange){0};
    g_autofree WeftRow *cursors = g_new0(WeftRow, (gsize)(own.end - own.first) + 1);
    GArray *jobs = g_array_new(FALSE, FALSE, sizeof(Job));
    WeftCrossing next = rows.first < rows.end
                            ? weft_way_get_crossing(traffic.model, orders, rows.first)
                            : (WeftCrossing){0};

    for (WeftRow row = rows.first; row < rows.end; row++) {
        const WeftCrossing order = next;
        WeftRowRange answers = {0};
        gboolean is_clean = TRUE;

        next = row + 1 < rows.end ? weft_way_get_crossing(traffic.model, orders, row + 1)
                                  : (WeftCrossing){.received = WEFT_NEVER};
        next.received = MAX(next.received, order.received);
        for (const WeftWay *way = own.first; way < own.end; way++) {
            const WeftRowRange posts =
                advance(way, &cursors[way - own.first], (WeftSpan){order.received, next.received});

            answers = way == back ? posts : answers;
            is_clean &= posts.first == posts.end || way == back || way->destination == farm->source;
        }
        /* What follows the last order goes on to the end of the run. */
        if (row + 1 == rows.end)
            answers.end = MIN(answers.end, answers.first + 1);
        if (answers.first < answers.end && weft_way_get_post(orders, row)->kind == WEFT_POST_SEND) {
            const Job job = make_job(traffic.model, order, back, answers, is_clean);

            g_array_append_val(jobs, job);
        }
    }
    return jobs;
}

static gboolean
is_clean(const GArray *jobs, guint position)
{
    return position < jobs->len && g_array_index(jobs, Job, position).is_clean;
}

static gboolean
is_sure(const GArray *jobs, guint position)
{
    return is_clean(jobs, position - 1) && is_clean(jobs, position) && position + 1 < jobs->len;
}

static void
learn(Signature *signature, const GArray *jobs)
{
    for (guint i = 0; i < jobs->len; i++) {
        if (!is_sure(jobs, i))
            continue;
        for (Trait trait = 0; trait < N_TRAITS; trait++) {
            const guint64 value = g_array_index(jobs, Job, i).traits[trait];
            WeftBounds *bounds = &signature->traits[trait];

            *bounds = signature->count == 0
                          ? (WeftBounds){value, value}
                          : (WeftBounds){MIN(bounds->least, value), MAX(bounds->most, value)};
        }
        signature->count++;
    }
}

/* The last piece of the work may be smaller than the others. */
static gboolean
fits(const Signature *signature, const Job *job, gboolean may_be_last)
{
    for (Trait trait = 0; trait < N_TRAITS && signature->count > 1; trait++) {
        const WeftBounds bounds = signature->traits[trait];
        const guint64 value = job->traits[trait];
        const gboolean is_smaller = trait >= ORDER_SIZE && value < bounds.least;

        if (is_smaller && (value == 0 || (value <= MAX_SIGNAL_SIZE &&
                                          bounds.least > 2 * (guint64)MAX_SIGNAL_SIZE)))
            return FALSE;
        if (bounds.least == bounds.most && value != bounds.least &&
            !(is_smaller && may_be_last && value > MAX_SIGNAL_SIZE))
            return FALSE;
    }
    return TRUE;
}

/* Clocks may disagree, and the picture of a farm needs times that never fall. */
static void
add_task(WeftPart *part, WeftTask task)
{
    const WeftTask before =
        part->tasks->len > 0 ? *weft_part_get_task(part, part->tasks->len - 1) : (WeftTask){0};

    task.work.start = MAX(task.work.start, before.work.end);
    task.work.end = MAX(task.work.end, task.work.start);
    task.sent = CLAMP(task.sent, before.sent, task.work.start);
    task.returned = MAX(MAX(task.returned, task.work.end), before.returned);
    task.work_before = before.work_before + before.work.end - before.work.start;
    g_array_append_val(part->tasks, task);
}

/* Empty messages that are all alike hand out nothing. */
static gboolean
only_acknowledges(const GArray *jobs)
{
    for (guint i = 0; i < jobs->len; i++) {
        const guint64 *traits = g_array_index(jobs, Job, i).traits;

        if (traits[ORDER_SIZE] > 0 ||
            traits[ORDER_TAG] != g_array_index(jobs, Job, 0).traits[ORDER_TAG])
            return FALSE;
    }
    return TRUE;
}

guint64
weft_tasks_infer(WeftPattern *farm, WeftWayList traffic, WeftSpan window)
{
    g_autoptr(GPtrArray) lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    Signature signature = {0};

    for (guint32 i = 0; i < farm->parts->len; i++) {
        g_ptr_array_add(
            lists, list_jobs(&farm->farm, traffic, weft_pattern_get_part(farm, i)->rank, window));
        learn(&signature, lists->pdata[i]);
    }
    for (guint32 i = 0; i < farm->parts->len; i++) {
        const GArray *jobs = lists->pdata[i];

        if (only_acknowledges(jobs))
            continue;
        for (guint j = 0; j < jobs->len; j++) {
            const Job *job = &g_array_index(jobs, Job, j);
            const gboolean is_near =
                job->is_clean || is_clean(jobs, j - 1) || is_clean(jobs, j + 1) || jobs->len == 1;

            if (is_sure(jobs, j) || (is_near && fits(&signature, job, j > 0 || jobs->len == 1)))
                add_task(weft_pattern_get_part(farm, i), job->task);
        }
    }
    return signature.count;
}

static void
bind_messages(WeftTask *task, const WeftModel *model, const WeftWay *orders, const WeftWay *results)
{
    WeftRow row = orders ? weft_way_find(orders, (WeftSpan){0, task->work.start}).end : 0;

    while (row > 0 && weft_way_get_crossing(model, orders, row - 1).received > task->work.start)
        row--;
    if (row > 0) {
        task->sent = weft_way_get_post(orders, row - 1)->time;
        task->order = weft_way_get_crossing(model, orders, row - 1).subject;
    }

    const WeftRowRange later = results
                                   ? weft_way_find(results, (WeftSpan){task->work.end, WEFT_NEVER})
                                   : (WeftRowRange){0};
    if (later.first < later.end) {
        task->returned = weft_way_get_crossing(model, results, later.first).received;
        task->result = weft_way_get_crossing(model, results, later.first).subject;
    }
}

/* Those of all its threads, with only their ids and work. One that is never ended lasts to the
 * next. */
static void
list_declared(const WeftModel *model, WeftRank rank, WeftSpan window, GArray *tasks)
{
    const WeftProcess *process = &model->processes[rank];

    for (guint32 thread = 0; thread < process->n_locations; thread++) {
        const WeftLocation *location = &model->locations[process->first_location + thread];
        WeftTask *open = NULL;

        for (WeftRow row = 0; row < location->n_statements; row++) {
            const WeftStatement *statement = &location->statements[row];
            const WeftTicks time = location->calls.span.start + statement->time;

            if (statement->kind == WEFT_STATEMENT_DECLARATION)
                continue;
            if (open)
                open->work.end = time;
            open = NULL;
            if (statement->kind == WEFT_STATEMENT_TASK_BEGIN && time >= window.start &&
                time <= window.end) {
                g_array_append_vals(
                    tasks, &(WeftTask){statement->task, time, {time, location->calls.span.end}}, 1);
                open = &g_array_index(tasks, WeftTask, tasks->len - 1);
            }
        }
    }
}

gboolean
weft_tasks_are_declared(const WeftModel *model, WeftRank rank, WeftSpan window)
{
    g_autoptr(GArray) tasks = g_array_new(FALSE, FALSE, sizeof(WeftTask));

    list_declared(model, rank, window, tasks);
    return tasks->len > 0;
}

static int
compare_starts(gconstpointer a, gconstpointer b)
{
    return WEFT_COMPARE(((const WeftTask *)a)->work.start, ((const WeftTask *)b)->work.start);
}

void
weft_tasks_adopt_declared(WeftPattern *farm, WeftWayList traffic, WeftSpan window)
{
    for (guint32 i = 0; i < farm->parts->len; i++) {
        WeftPart *part = weft_pattern_get_part(farm, i);
        g_autoptr(GArray) tasks = g_array_new(FALSE, FALSE, sizeof(WeftTask));

        list_declared(traffic.model, part->rank, window, tasks);
        if (tasks->len == 0)
            continue;
        farm->farm.has_ids = TRUE;
        g_array_sort(tasks, compare_starts);
        g_array_set_size(part->tasks, 0);
        for (guint j = 0; j < tasks->len; j++) {
            bind_messages(&g_array_index(tasks, WeftTask, j), traffic.model,
                          weft_way_list_find(traffic, farm->farm.source, part->rank),
                          weft_way_list_find(traffic, part->rank, farm->farm.sink));
            add_task(part, g_array_index(tasks, WeftTask, j));
        }
    }
}
