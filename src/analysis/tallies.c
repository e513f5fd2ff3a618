#include "config.h"

#include "analysis/tallies.h"

#include "trace/tally-table.h"

#include <math.h>

/* Of a run's length. Workers cannot tell what lies before MPI_Init or after MPI_Finalize, so with
 * more of their time there, nothing is said of them. */
#define NEGLIGIBLE_SHARE 0.005

/* Its call is among the location's events. */
static WeftTicks
measure_landmark(const WeftCallTable *table, WeftRegionId region, WeftSpan span)
{
    WeftTicks ticks = 0;

    for (WeftRow step = 0; step < table->time.length; step++) {
        if (weft_call_table_get_step_path(table, step)->region == region)
            ticks += weft_span_measure_within(weft_call_table_get_step_span(table, step), span);
    }
    return ticks;
}

WeftTicks
weft_tallies_measure_path(const WeftModel *model, const guint8 *roles, WeftLocationId id,
                          WeftPathId path, WeftSpan span)
{
    const WeftLocation *location = &model->locations[id];
    const WeftPathTally *tally = &location->tallies.path_tallies[path];

    if (span.start <= 0 && span.end >= model->duration)
        return tally->ticks;
    if (weft_roles_of_path(roles, &location->tallies.paths[path]) &
        (WEFT_ROLE_INIT | WEFT_ROLE_FINALIZE))
        return MIN(measure_landmark(&location->calls, location->tallies.paths[path].region, span),
                   tally->ticks);
    return tally->ticks - tally->margin;
}

WeftTicks
weft_tallies_measure_mpi(const WeftModel *model, const guint8 *roles, WeftLocationId location,
                         WeftSpan span)
{
    const WeftTallies *tallies = &model->locations[location].tallies;
    WeftTicks ticks = 0;

    for (WeftPathId path = 0; path < tallies->n_paths; path++) {
        if (weft_roles_of_path(roles, &tallies->paths[path]))
            ticks += weft_tallies_measure_path(model, roles, location, path, span);
    }
    return ticks;
}

WeftTicks
weft_tallies_measure_useful(const WeftModel *model, const guint8 *roles, WeftLocationId location,
                            WeftSpan span)
{
    return MAX(weft_span_measure_within(model->locations[location].calls.span, span) -
                   weft_tallies_measure_mpi(model, roles, location, span),
               0);
}

typedef struct {
    double working;      /* The mean over the threads of each rank, summed over ranks. */
    WeftTicks in_margin; /* The most that any master has in teams outside the span. */
    gboolean has_mpi_in_teams;
} Teams;

static void
add_thread(const WeftModel *model, const guint8 *roles, WeftLocationId id, WeftSpan span,
           Teams *teams)
{
    const WeftLocation *location = &model->locations[id];
    const WeftTallies *tallies = &location->tallies;
    const guint32 n_threads = model->processes[location->process].n_threads;
    g_autofree guint8 *is_in_team = g_new0(guint8, tallies->n_paths + 1);
    WeftTicks working = -tallies->forking;
    WeftTicks in_margin = 0;

    for (WeftPathId row = 0; row < tallies->n_paths; row++) {
        const WeftPath *path = &tallies->paths[row];
        const WeftTicks ticks = weft_tallies_measure_path(model, roles, id, row, span);

        is_in_team[row] = weft_model_get_team_role(model, path) == WEFT_TEAM_ROLE_PARALLEL ||
                          (path->depth > 0 && is_in_team[path->parent]);
        if (is_in_team[row] && n_threads > 1) {
            in_margin += tallies->path_tallies[row].ticks - ticks;
            teams->has_mpi_in_teams |= weft_roles_of_path(roles, path) != 0;
        }
        if (weft_path_is_useful(roles, path) && path->category != WEFT_CATEGORY_WAITING)
            working += ticks;
    }
    teams->working += (double)MAX(working, 0) / n_threads;
    teams->in_margin = MAX(teams->in_margin, in_margin);
}

static void
add_teams(const WeftModel *model, const guint8 *roles, WeftSpan span, WeftEfficiency *efficiency)
{
    const double length = (double)(span.end - span.start);
    const guint32 n_ranks = weft_model_count_ranks(model);
    Teams teams = {0};

    for (WeftLocationId id = 0; id < model->n_locations; id++) {
        if (model->locations[id].thread == 0 || model->locations[id].tallies.n_parts > 0)
            add_thread(model, roles, id, span, &teams);
    }

    const double working =
        (double)teams.in_margin > NEGLIGIBLE_SHARE * length ? NAN : teams.working / n_ranks;
    if (teams.has_mpi_in_teams) {
        efficiency->parallel = working > length ? 1 : working / length;
        efficiency->mpi = efficiency->load_balance = efficiency->communication = NAN;
    } else {
        efficiency->openmp =
            working > efficiency->mean_useful ? 1 : working / efficiency->mean_useful;
        efficiency->parallel *= efficiency->openmp;
    }
}

WeftEfficiency
weft_tallies_compute_efficiency(const WeftModel *model, const guint8 *roles, WeftSpan span)
{
    const WeftProcessId n_ranks = weft_model_count_ranks(model);
    WeftEfficiency efficiency = {NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN};

    for (WeftProcessId rank = 0; rank < n_ranks; rank++) {
        if (model->processes[rank].n_locations > 0)
            weft_efficiency_add_rank(
                &efficiency, model, rank,
                weft_tallies_measure_useful(model, roles, model->processes[rank].first_location,
                                            span));
    }
    if (efficiency.most_useful == 0)
        return efficiency;
    weft_efficiency_divide(&efficiency, span);
    if (model->totals.parallel_regions > 0)
        add_teams(model, roles, span, &efficiency);
    return efficiency;
}

gboolean
weft_tallies_prove_waiting(const WeftModel *model, const WeftExchange *exchange)
{
    const WeftBacklog channel = {
        model->locations[exchange->receiver].process, exchange->communicator,
        exchange->sender == WEFT_NONE ? WEFT_NONE : model->locations[exchange->sender].process};

    if (exchange->end.side == WEFT_RECEIVES)
        return !weft_tally_table_has_backlog(model, channel);
    return weft_tally_table_has_backlog(model, channel) &&
           weft_tally_table_count_forgotten(model, channel.receiver) == 0;
}
