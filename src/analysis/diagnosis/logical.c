#include "config.h"

#include "analysis/diagnosis/logical.h"

#include "analysis/diagnosis/replay.h"

static WeftTicks
get_gap(WeftReplay *replay, WeftTurnId id)
{
    return 1;
}

/* A receive comes a step after its send. The parts of a collective share one. */
static gboolean
binds(WeftReplay *replay, const WeftBond *bond, WeftTicks *lag)
{
    *lag = bond->kind == WEFT_BOND_RECEIVE;
    return weft_bond_is_certain(replay->turns, bond) ||
           (bond->kind == WEFT_BOND_PART && weft_bond_is_kept(replay->turns, bond));
}

WeftLogicalTime
weft_logical_time_find(const WeftTurns *turns, WeftProgress *progress)
{
    const WeftLocationId n_locations = turns->model->n_locations;
    WeftReplay replay = {turns, get_gap, NULL, binds, .progress = progress};
    WeftLogicalTime logical = {weft_store_new(), .n_steps = 1};

    weft_replay_run(&replay);
    logical.has_cycles = replay.n_cycles > 0;
    logical.steps = weft_store_new_rows(logical.store, guint32 *, n_locations + 1);
    for (WeftLocationId id = 0; id < n_locations; id++) {
        logical.steps[id] =
            weft_store_new_rows(logical.store, guint32, turns->lists[id].n_turns + 1);
        for (guint32 turn = 0; turn < turns->lists[id].n_turns; turn++) {
            logical.steps[id][turn] =
                (guint32)CLAMP(replay.arrivals[id][turn + 1] - 1, 0, G_MAXINT32);
            logical.n_steps = MAX(logical.n_steps, logical.steps[id][turn] + 1);
        }
    }
    weft_replay_clear(&replay);

    logical.earliest = weft_store_new_rows(logical.store, WeftTicks, logical.n_steps);
    for (guint32 step = 0; step < logical.n_steps; step++)
        logical.earliest[step] = WEFT_NEVER;
    for (WeftTurnId id = {0}; id.location < n_locations; id.location++) {
        for (id.turn = 0; id.turn < turns->lists[id.location].n_turns; id.turn++) {
            WeftTicks *earliest = &logical.earliest[logical.steps[id.location][id.turn]];

            *earliest = MIN(*earliest, weft_turns_get_leave(turns, id));
        }
    }
    return logical;
}

void
weft_logical_time_clear(WeftLogicalTime *logical)
{
    g_clear_pointer(&logical->store, weft_store_free);
}
