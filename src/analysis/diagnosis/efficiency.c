#include "config.h"

#include "analysis/diagnosis/efficiency.h"

#include "analysis/diagnosis/replay.h"
#include "analysis/tallies.h"
#include "analysis/threads/activity.h"

#include <math.h>

/* A replay on a network that takes no time. Only what lies in the span counts. */
typedef struct {
    WeftReplay replay;
    WeftSpan span;
    WeftTicks *useful; /* by location */
} Ideal;

static inline WeftTicks
measure(const WeftTurns *turns, const WeftCallTable *table, WeftRowRange steps, WeftSpan span)
{
    WeftTicks sum = 0;

    for (WeftRow step = steps.first; step < steps.end && span.start < span.end; step++) {
        if (weft_path_is_useful(turns->roles, weft_call_table_get_step_path(table, step))) {
            const WeftSpan own = weft_call_table_get_step_span(table, step);

            sum += weft_span_measure_within(own, span);
        }
    }
    return sum;
}

WeftTicks
weft_efficiency_measure_useful(const WeftTurns *turns, WeftLocationId location, WeftSpan span)
{
    const WeftCallTable *table = &turns->model->locations[location].calls;

    if (turns->model->has_only_totals)
        return weft_tallies_measure_useful(turns->model, turns->roles, location, span);
    return measure(turns, table, weft_call_table_find_steps(table, span), span);
}

static WeftTicks
get_gap(WeftReplay *replay, WeftTurnId id)
{
    Ideal *ideal = (Ideal *)replay;
    const WeftCallTable *table = &replay->turns->model->locations[id.location].calls;
    const WeftTurn *turn = weft_turns_get(replay->turns, id);
    const WeftTicks gap = measure(replay->turns, table,
                                  (WeftRowRange){id.turn ? turn[-1].step : 0,
                                                 MIN((WeftRow)turn->step + 1, table->time.length)},
                                  (WeftSpan){MAX(id.turn ? turn[-1].enter : 0, ideal->span.start),
                                             MIN(turn->enter, ideal->span.end)});

    ideal->useful[id.location] += gap;
    return gap;
}

/* A send binds only where it was seen to wait. */
static gboolean
binds(WeftReplay *replay, const WeftBond *bond, WeftTicks *lag)
{
    const WeftTurns *turns = replay->turns;
    const WeftTicks other = weft_turns_get(turns, bond->other)->enter;

    return other <= ((const Ideal *)replay)->span.end && weft_bond_is_kept(turns, bond) &&
           (bond->kind != WEFT_BOND_SEND || other > weft_turns_get(turns, bond->own)->enter);
}

/* A call that never returns would not do so on any network. */
static WeftTicks
measure_stuck(const WeftTurns *turns, WeftLocationId location, WeftSpan span)
{
    const WeftCallTable *table = &turns->model->locations[location].calls;

    if (table->time.length == 0 ||
        !weft_roles_of_path(turns->roles,
                            weft_call_table_get_step_path(table, table->time.length - 1)))
        return 0;

    const WeftSpan call = weft_call_table_get_step_span(table, table->time.length - 1);
    return weft_span_measure_within(call, span);
}

/* It adds to @mean. A rank with teams is useful for as long as any of its threads works, or none is
 * in MPI. */
static void
add_activity(const WeftTurns *turns, const WeftProcess *process, WeftSpan span, WeftTicks *useful,
             WeftActivity *mean)
{
    const WeftModel *model = turns->model;
    const WeftSpan life = model->locations[process->first_location].calls.span;
    const WeftActivity own = weft_activity_measure(model, turns->roles, process, span);

    mean->computing += own.computing / weft_model_count_present_ranks(model);
    mean->offloading += own.offloading / weft_model_count_present_ranks(model);
    if (process->n_threads > 1)
        *useful = MAX(weft_span_measure_within(life, span) - (WeftTicks)own.held_up, 0);
}

static void
split(WeftEfficiency *efficiency, const WeftModel *model, WeftActivity mean)
{
    const double active = mean.computing + mean.offloading;

    if (model->n_teams > 0) {
        efficiency->openmp = MIN(active / efficiency->mean_useful, 1);
        efficiency->parallel *= efficiency->openmp;
    }
    if (model->categories & WEFT_DEVICE_CATEGORIES && active > 0) {
        efficiency->offload = mean.computing / active;
        efficiency->parallel *= efficiency->offload;
    }
}

void
weft_efficiency_add_rank(WeftEfficiency *efficiency, const WeftModel *model, WeftRank rank,
                         WeftTicks useful)
{
    efficiency->mean_useful += (double)useful / weft_model_count_present_ranks(model);
    efficiency->busiest = (double)useful > efficiency->most_useful ? rank : efficiency->busiest;
    efficiency->most_useful = MAX(efficiency->most_useful, (double)useful);
}

void
weft_efficiency_divide(WeftEfficiency *efficiency, WeftSpan span)
{
    const double length = (double)(span.end - span.start);

    efficiency->parallel = efficiency->mpi = efficiency->mean_useful / length;
    efficiency->load_balance = efficiency->mean_useful / efficiency->most_useful;
    efficiency->communication = efficiency->most_useful / length;
}

WeftEfficiency
weft_efficiency_compute(const WeftTurns *turns, WeftSpan span, WeftProgress *progress)
{
    const WeftModel *model = turns->model;

    if (model->has_only_totals)
        return weft_tallies_compute_efficiency(model, turns->roles, span);

    const WeftProcessId n_ranks = weft_model_count_ranks(model);
    g_autofree WeftTicks *useful = g_new0(WeftTicks, model->n_locations + 1);
    Ideal ideal = {{turns, get_gap, NULL, binds, .progress = progress}, span, useful};
    WeftEfficiency efficiency = {NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN};
    WeftActivity activity = {0};
    double ideal_length = 0;

    weft_replay_run(&ideal.replay);
    for (WeftProcessId rank = 0; rank < n_ranks; rank++) {
        const WeftLocationId id = model->processes[rank].first_location;

        if (model->processes[rank].n_locations == 0)
            continue;
        if (model->n_teams > 0 || model->categories & WEFT_DEVICE_CATEGORIES)
            add_activity(turns, &model->processes[rank], span, &useful[id], &activity);
        weft_efficiency_add_rank(&efficiency, model, rank, useful[id]);
        ideal_length =
            MAX(ideal_length, (double)(ideal.replay.arrivals[id][turns->lists[id].n_turns] +
                                       measure_stuck(turns, id, span)));
    }
    efficiency.has_cycles = ideal.replay.n_cycles > 0;
    weft_replay_clear(&ideal.replay);
    if (efficiency.most_useful == 0)
        return efficiency;

    const double length = (double)(span.end - span.start);
    ideal_length = CLAMP(ideal_length, efficiency.most_useful, length);
    weft_efficiency_divide(&efficiency, span);
    efficiency.serialisation = efficiency.most_useful / ideal_length;
    efficiency.transfer = ideal_length / length;
    split(&efficiency, model, activity);
    return efficiency;
}
