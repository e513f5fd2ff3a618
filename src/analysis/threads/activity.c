#include "config.h"

#include "analysis/threads/activity.h"

#include "trace/team-table.h"

typedef struct {
    const WeftModel *model;
    const guint8 *roles;
    const WeftProcess *process;
} Subject;

static const WeftCallTable *
find_table(const Subject *subject, guint32 thread)
{
    const WeftLocation *location =
        &subject->model->locations[subject->process->first_location + thread];

    return location->kind == WEFT_LOCATION_THREAD &&
                   (thread == 0 ||
                    (location->n_thread_events > 0 && subject->process->n_threads > 1))
               ? &location->calls
               : NULL;
}

static gboolean
works(const Subject *subject, const WeftPath *path)
{
    return weft_path_is_useful(subject->roles, path) && path->category != WEFT_CATEGORY_WAITING;
}

/* Makes an array of spans their union, and returns its length. */
static WeftTicks
unite(GArray *spans)
{
    WeftSpan *all = (WeftSpan *)(gpointer)spans->data;
    WeftTicks length = 0;
    guint count = 0;

    g_array_sort(spans, weft_compare_starts);
    for (guint i = 0; i < spans->len; i++) {
        if (count > 0 && all[i].start <= all[count - 1].end)
            all[count - 1].end = MAX(all[count - 1].end, all[i].end);
        else
            all[count++] = all[i];
    }
    g_array_set_size(spans, count);
    for (guint i = 0; i < count; i++)
        length += all[i].end - all[i].start;
    return length;
}

/* How much of @span any thread works in. */
static WeftTicks
measure_work(const Subject *subject, WeftSpan span, GArray *spans)
{
    g_array_set_size(spans, 0);
    for (guint32 thread = 0; thread < subject->process->n_locations; thread++) {
        const WeftCallTable *table = find_table(subject, thread);
        const WeftRowRange steps =
            table ? weft_call_table_find_steps(table, span) : (WeftRowRange){0};

        for (WeftRow step = steps.first; step < steps.end; step++) {
            const WeftSpan own = weft_span_cut(weft_call_table_get_step_span(table, step), span);

            if (works(subject, weft_call_table_get_step_path(table, step)))
                g_array_append_val(spans, own);
        }
    }
    return unite(spans);
}

/* A master is inside the runtime from a fork to its own part, and from there to the join. */
static WeftTicks
measure_forking(const WeftModel *model, const WeftLocation *master, WeftSpan span)
{
    WeftTicks ticks = 0;

    for (WeftRow row = master->teams.first; row < master->teams.end; row++) {
        const WeftSpan all = weft_span_cut(model->teams[row].span, span);
        const WeftSpan own =
            weft_span_cut(weft_team_get_members(model, &model->teams[row])->span, all);

        ticks += all.end - all.start - (own.end - own.start);
    }
    return ticks;
}

WeftActivity
weft_activity_measure(const WeftModel *model, const guint8 *roles, const WeftProcess *process,
                      WeftSpan span)
{
    const Subject subject = {model, roles, process};
    g_autoptr(GArray) in_mpi = g_array_new(FALSE, FALSE, sizeof(WeftSpan));
    g_autoptr(GArray) scratch = g_array_new(FALSE, FALSE, sizeof(WeftSpan));
    WeftTicks sums[2] = {0};

    for (guint32 thread = 0; thread < process->n_locations; thread++) {
        const WeftCallTable *table = find_table(&subject, thread);
        const WeftRowRange steps =
            table ? weft_call_table_find_steps(table, span) : (WeftRowRange){0};

        for (WeftRow step = steps.first; step < steps.end; step++) {
            const WeftPath *path = weft_call_table_get_step_path(table, step);
            const WeftSpan own = weft_span_cut(weft_call_table_get_step_span(table, step), span);

            if (works(&subject, path))
                sums[WEFT_DEVICE_CATEGORIES >> path->category & 1] += own.end - own.start;
            else if (weft_roles_of_path(roles, path) && process->n_threads > 1)
                g_array_append_val(in_mpi, own);
        }
        sums[0] -=
            table
                ? measure_forking(model, &model->locations[process->first_location + thread], span)
                : 0;
    }

    WeftTicks held_up = unite(in_mpi);
    for (guint i = 0; i < in_mpi->len; i++)
        held_up -= measure_work(&subject, g_array_index(in_mpi, WeftSpan, i), scratch);
    return (WeftActivity){(double)MAX(sums[0], 0) / process->n_threads,
                          (double)sums[1] / process->n_threads, (double)held_up};
}
