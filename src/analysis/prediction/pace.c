#include "config.h"

#include "analysis/prediction/pace.h"

#include "trace/workers.h"

typedef struct {
    WeftPacing *pacing;
    const double *factors; /* By region, and then outside all; 0 where none is given. */
} Work;

static double *
list_factors(const WeftModel *model, const WeftScenario *scenario)
{
    double *factors = g_new0(double, model->n_regions + 1);

    for (WeftRegionId region = 0; region <= model->n_regions; region++) {
        const char *name =
            region < model->n_regions ? weft_model_get_region_name(model, region) : "";

        for (guint i = 0; i < scenario->n_speed_ups; i++) {
            if (weft_speed_up_has_name(&scenario->speed_ups[i], name))
                factors[region] = scenario->speed_ups[i].factor;
        }
    }
    return factors;
}

static gboolean
is_work(const WeftTurns *turns, const WeftPath *path)
{
    return weft_path_is_useful(turns->roles, path) && path->category != WEFT_CATEGORY_UNRECORDED;
}

static double *
list_stretches(const Work *work, const WeftCallTable *table)
{
    const WeftTurns *turns = work->pacing->timetable->turns;
    g_autofree double *factors = g_new0(double, table->n_paths + 1);
    double *stretches = weft_store_new_rows(work->pacing->store, double, table->n_paths + 1);

    /* A path comes after its parent. */
    for (WeftPathId id = 0; id < table->n_paths; id++) {
        const WeftPath *path = &table->paths[id];
        const double own =
            work->factors[path->region == WEFT_NONE ? turns->model->n_regions : path->region];

        factors[id] = own > 0 || path->depth == 0 ? own : factors[path->parent];
        if (factors[id] > 0 && is_work(turns, path))
            stretches[id] = 1 / factors[id] - 1;
    }
    return stretches;
}

static void
pace_lanes(WeftTasks *tasks, gpointer shared)
{
    const Work *work = shared;
    const WeftTimetable *timetable = work->pacing->timetable;

    for (gsize lane; weft_tasks_take(tasks, &lane);) {
        const WeftCallTable *table = &timetable->model->locations[lane].calls;
        const guint32 n_stops = timetable->lanes[lane].n_stops;
        double *gains = weft_store_new_rows(work->pacing->store, double, n_stops + 1);
        double *stretches = list_stretches(work, table);
        WeftWalker walker = {table, stretches};

        work->pacing->stretches[lane] = stretches;
        work->pacing->gains[lane] = gains;
        for (WeftStopId id = {(WeftLocationId)lane, 0};
             id.stop <= n_stops && table->time.length > 0; id.stop++) {
            for (WeftSpan rest = weft_timetable_get_work(timetable, id); rest.start < rest.end;) {
                const WeftTicks start = rest.start;
                const double stretch = weft_walker_take(&walker, &rest);

                gains[id.stop] += stretch * (double)(rest.start - start);
            }
        }
    }
}

WeftPacing
weft_pacing_find(const WeftTimetable *timetable, const WeftScenario *scenario)
{
    const WeftLocationId n_locations = timetable->model->n_locations;
    WeftPacing pacing = {timetable};

    if (scenario->n_speed_ups == 0)
        return pacing;

    g_autofree double *factors = list_factors(timetable->model, scenario);
    pacing.store = weft_store_new();
    pacing.stretches = weft_store_new_rows(pacing.store, double *, n_locations + 1);
    pacing.gains = weft_store_new_rows(pacing.store, double *, n_locations + 1);
    weft_workers_run(n_locations, pace_lanes, &(Work){&pacing, factors});
    return pacing;
}

void
weft_pacing_clear(WeftPacing *pacing)
{
    g_clear_pointer(&pacing->store, weft_store_free);
}

static void
add_regions(const WeftTurns *turns, const WeftCallTable *table, WeftLedger *ledger)
{
    g_autofree double *inclusive = g_new0(double, table->n_paths + 1);

    for (WeftPathId id = table->n_paths; id-- > 1;) {
        const WeftPath *path = &table->paths[id];

        inclusive[id] += is_work(turns, path) ? (double)table->path_ticks[id] : 0;
        inclusive[path->parent] += inclusive[id];
        if (inclusive[id] > 0 && path->region != WEFT_NONE && !turns->roles[path->region])
            weft_ledger_add(ledger, path->region, inclusive[id], (WeftInstance){WEFT_NONE});
    }
}

GArray *
weft_pacing_list_regions(const WeftTurns *turns, guint most)
{
    const WeftModel *model = turns->model;
    GArray *regions = g_array_new(FALSE, FALSE, sizeof(WeftRegionId));
    g_auto(WeftLedger) ledger = {0};

    for (WeftLocationId id = 0; id < model->n_locations; id++) {
        if (model->locations[id].thread == 0 && model->locations[id].n_events > 0)
            add_regions(turns, &model->locations[id].calls, &ledger);
    }
    weft_ledger_sort(&ledger);
    for (guint i = 0; i < MIN(ledger.length, most); i++)
        g_array_append_vals(regions, &(WeftRegionId){(WeftRegionId)ledger.entries[i].key}, 1);
    return regions;
}
