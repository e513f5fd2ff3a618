#include "config.h"

#include "layout/graph/timing-graph.h"

#include "analysis/main-phase.h"
#include "layout/findings/phrases.h"
#include "layout/memo.h"
#include "trace/workers.h"

typedef struct {
    const WeftRequest *request;
    const WeftScope *scope;
    const GArray *processes;
    WeftStrand *strands;
    const WeftScales *scales;
    GArray *graph;
} Work;

static void
fold_strands(WeftTasks *tasks, gpointer shared)
{
    const Work *work = shared;
    const WeftModel *model = work->scope->model;
    g_autoptr(WeftStrandFinder) finder = weft_strand_finder_new();

    for (gsize i; weft_tasks_take(tasks, &i) && !weft_scope_is_cancelled(work->scope);) {
        const WeftLocationId id =
            model->processes[g_array_index(work->processes, WeftProcessId, i)].first_location;

        if (model->locations[id].kind == WEFT_LOCATION_THREAD &&
            model->locations[id].calls.time.length > 0 &&
            weft_span_overlaps(weft_main_phase_find_own(model, id), work->scope->span))
            work->strands[i] = weft_strand_fold(finder, model, id, work->scope->span);
    }
}

static void
write_columns(WeftTasks *tasks, gpointer shared)
{
    const Work *work = shared;
    const WeftRow first = weft_timing_graph_get_shown(work->request, work->graph).first;

    for (gsize i; weft_tasks_take(tasks, &i);) {
        WeftGraphColumn *column = &g_array_index(work->graph, WeftGraphColumn, first + i);
        g_autoptr(GArray) ranks = g_array_new(FALSE, FALSE, sizeof(WeftRank));

        for (guint j = 0; j < column->strands->len; j++)
            g_array_append_val(
                ranks, work->scope->model
                           ->locations[g_array_index(column->strands, WeftStrand, j).location]
                           .process);
        column->title = weft_phrases_dup_ranks(work->scope->model, ranks);
        column->lines =
            weft_lines_make(work->request, work->scales,
                            &g_array_index(column->strands, WeftStrand, 0), column->strands->len);
    }
}

static void
clear_strand(gpointer strand)
{
    weft_strand_clear(strand);
}

static void
clear_column(gpointer data)
{
    WeftGraphColumn *column = data;

    g_array_unref(column->strands);
    g_free(column->title);
    g_clear_pointer(&column->lines, g_array_unref);
}

/* It takes @strand. @firsts has the first column of each form. */
static void
place(const Work *work, const WeftStrand *strand, WeftIdMap *firsts)
{
    const WeftModel *model = work->scope->model;
    const guint64 first = weft_id_map_lookup(firsts, strand->form >> 1);
    WeftGraphColumn column = {NULL, NULL, WEFT_NONE};

    if (first == WEFT_ID_ABSENT) {
        weft_id_map_insert(firsts, strand->form >> 1, work->graph->len);
    } else {
        WeftGraphColumn *alike = &g_array_index(work->graph, WeftGraphColumn, first);

        column.leader = alike->leader =
            model->locations[g_array_index(alike->strands, WeftStrand, 0).location].process;
        if (!weft_id_set_contains(work->request->settings.unfolded_ranks, column.leader)) {
            g_array_append_vals(alike->strands, strand, 1);
            return;
        }
    }
    column.strands = g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(WeftStrand)), strand, 1);
    g_array_set_clear_func(column.strands, clear_strand);
    g_array_append_val(work->graph, column);
}

static GArray *
make(const WeftRequest *request, const WeftScope *scope)
{
    g_autoptr(GArray) processes = weft_scope_list_processes(scope);
    g_autofree WeftStrand *strands = g_new0(WeftStrand, processes->len + 1);
    g_auto(WeftScales) scales = weft_scales_begin(request->diagnosis);
    g_auto(WeftIdMap) firsts = {0};
    Work work = {request, scope,   processes,
                 strands, &scales, g_array_new(FALSE, FALSE, sizeof(WeftGraphColumn))};

    g_array_set_clear_func(work.graph, clear_column);
    weft_workers_run(processes->len, fold_strands, &work);
    for (guint i = 0; i < processes->len; i++) {
        if (strands[i].nodes)
            place(&work, &strands[i], &firsts);
    }
    if (weft_scope_is_cancelled(scope))
        return g_array_set_size(work.graph, 0);

    const WeftRowRange shown = weft_timing_graph_get_shown(request, work.graph);
    weft_workers_run(shown.end - shown.first, write_columns, &work);
    return work.graph;
}

GArray *
weft_timing_graph_recall(const WeftRequest *request, const WeftScope *scope)
{
    static const WeftMemoKind kind = {TRUE, make, WEFT_CHANGE_GRAPH};

    return weft_memo_recall(request, scope, &kind);
}

WeftRowRange
weft_timing_graph_get_shown(const WeftRequest *request, const GArray *graph)
{
    const guint first = MAX(MIN(request->settings.graph_column, graph->len), 1) - 1;

    return (WeftRowRange){first, MIN(first + WEFT_GRAPH_MAX_COLUMNS, graph->len)};
}

gboolean
weft_timing_graph_find(const WeftRequest *request, const GArray *graph, WeftLocationId location,
                       WeftTicks time, guint *column, guint32 *line)
{
    const WeftModel *model = request->model;
    const WeftRowRange shown = weft_timing_graph_get_shown(request, graph);

    for (*column = (guint)shown.first; *column < shown.end; ++*column) {
        const WeftGraphColumn *own = weft_timing_graph_get_column(graph, *column);

        for (guint i = 0; i < own->strands->len; i++) {
            const WeftStrand *strand = &g_array_index(own->strands, WeftStrand, i);

            if (strand->location == location - model->locations[location].thread) {
                *line = weft_lines_find(own->lines, request->diagnosis, strand, i == 0, time);
                return *line != WEFT_NONE;
            }
        }
    }
    return FALSE;
}
