/* Who depends on whom: the graph that waits, replays and logical time are all read from.
 *
 * A turn is an MPI call that posts or completes a message or a collective; or such an event outside
 * any call, which then takes no time. It posts as it is entered and completes as it is left. Each
 * thing that it completes is bound to the turn of another location that posted the other end.
 *
 * It takes 16 bytes a turn and 8 for each end of a message. */
#pragma once

#include "analysis/diagnosis/ledger.h"
#include "analysis/diagnosis/roles.h"
#include "trace/collective-table.h"
#include "trace/message-table.h"
#include "trace/progress.h"

typedef enum {
    WEFT_BOND_SEND = WEFT_SENDS,
    WEFT_BOND_RECEIVE = WEFT_RECEIVES,
    WEFT_BOND_PART,
    WEFT_N_BOND_KINDS,
} WeftBondKind;

typedef struct {
    WeftTicks enter;
    guint32 step;
    guint32 first_ending; /* The next turn's follow. */
} WeftTurn;

typedef struct {
    WeftLocationId location;
    guint32 turn;
} WeftTurnId;

/* Of a part in a collective. */
typedef struct {
    WeftTurnId last; /* The last to come of those that it needs; without a location if none. */
    gboolean is_of_all;
} WeftNeed;

typedef struct {
    WeftTurn *turns; /* One more than their number, at the location's end. */
    guint32 n_turns;
    guint32 *postings[WEFT_N_BOND_KINDS]; /* By row: the turn that posted it. */
    guint32 *endings;                     /* row * WEFT_N_BOND_KINDS + kind */
    WeftNeed *needs;                      /* by part */
} WeftTurnList;

typedef struct {
    const WeftModel *model;
    WeftStore *store;
    guint8 *roles;
    WeftTurnList *lists;  /* by location */
    guint64 n_impossible; /* Parts that end before a rank has come whose data they need. */
    WeftRow first_mixed;  /* A collective whose ranks call different operations, or G_MAXUINT64. */
} WeftTurns;

/* One thing that a turn completes. */
typedef struct {
    WeftTurnId own;
    WeftBondKind kind;
    WeftRow row;
    WeftTurnId other;  /* Without a location if it needs nobody. */
    WeftRow other_row; /* of a message */
    gboolean is_of_all;
} WeftBond;

WeftTurns weft_turns_build(const WeftModel *model, WeftProgress *progress);
void weft_turns_clear(WeftTurns *turns);

static inline const WeftTurn *
weft_turns_get(const WeftTurns *turns, WeftTurnId id)
{
    return &turns->lists[id.location].turns[id.turn];
}

static inline const WeftPath *
weft_turns_get_path(const WeftTurns *turns, WeftTurnId id)
{
    return weft_call_table_get_step_path(&turns->model->locations[id.location].calls,
                                         weft_turns_get(turns, id)->step);
}

static inline WeftTicks
weft_turns_get_leave(const WeftTurns *turns, WeftTurnId id)
{
    const WeftCallTable *table = &turns->model->locations[id.location].calls;
    const WeftTurn *turn = weft_turns_get(turns, id);

    return weft_category_is_mpi(weft_turns_get_path(turns, id)->category)
               ? table->span.start + weft_call_table_get_step_offset(table, (WeftRow)turn->step + 1)
               : turn->enter;
}

/* @ending is one of those of the turn @own. */
static inline WeftBond
weft_turns_get_bond(const WeftTurns *turns, WeftTurnId own, guint32 ending)
{
    const WeftTurnList *list = &turns->lists[own.location];
    WeftBond bond = {own, list->endings[ending] % WEFT_N_BOND_KINDS,
                     list->endings[ending] / WEFT_N_BOND_KINDS};

    if (bond.kind == WEFT_BOND_PART) {
        bond.other = list->needs[bond.row].last;
        bond.is_of_all = list->needs[bond.row].is_of_all;
        return bond;
    }

    const WeftMessageEnds *ends = &turns->model->locations[own.location].ends[bond.kind];
    const WeftRank peer = ends->channels[weft_column_get(&ends->channel, bond.row)].peer;
    bond.other_row = weft_column_get(&ends->partner, bond.row) - 1;
    bond.other.location = turns->model->processes[peer].first_location +
                          (guint32)weft_column_get(&ends->partner_thread, bond.row);
    bond.other.turn = turns->lists[bond.other.location]
                          .postings[bond.kind == WEFT_BOND_SEND ? WEFT_BOND_RECEIVE
                                                                : WEFT_BOND_SEND][bond.other_row];
    return bond;
}

static inline const WeftCollective *
weft_turns_get_collective(const WeftTurns *turns, const WeftBond *bond)
{
    return &turns->model->collectives[weft_column_get(
        &turns->model->locations[bond->own.location].parts.collective, bond->row)];
}

/* The first turn of a location that is entered after @time, or their number. */
guint32 weft_turns_find_after(const WeftTurns *turns, WeftLocationId location, WeftTicks time);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeftTurns, weft_turns_clear)
