#include "config.h"

#include "analysis/diagnosis/hang.h"

#include "analysis/diagnosis/wants.h"

const WeftRank *
weft_want_list_peers(const WeftModel *model, const WeftWant *want, guint32 *count)
{
    if (want->absent || want->peer != WEFT_NONE) {
        *count = want->absent ? want->absent->len : 1;
        return want->absent ? &g_array_index(want->absent, WeftRank, 0) : &want->peer;
    }

    const WeftCommunicator *communicator = &model->communicators[want->communicator];
    const WeftRank *members = weft_model_get_members(model, want->communicator);
    *count = communicator->n_first_group;
    for (guint32 i = 0;
         i < communicator->n_first_group && communicator->kind == WEFT_COMMUNICATOR_INTER; i++) {
        if (members[i] == want->rank) {
            *count = communicator->n_members - communicator->n_first_group;
            return members + communicator->n_first_group;
        }
    }
    return members;
}

static gboolean
can_go_on(const WeftHang *hang, WeftRank rank)
{
    return rank == WEFT_NONE || hang->stands[rank].state < WEFT_STAND_DEADLOCKED;
}

static gboolean
can_be_met(const WeftHang *hang, const WeftWant *want)
{
    guint32 count;
    const WeftRank *peers = weft_want_list_peers(hang->model, want, &count);

    for (guint32 i = 0; i < count; i++) {
        if (can_go_on(hang, peers[i]) != (want->absent != NULL))
            return want->absent == NULL;
    }
    return want->absent != NULL;
}

static gboolean
can_be_freed(const WeftHang *hang, const WeftLastStand *stand)
{
    for (guint i = stand->first_want; i < stand->end_want; i++) {
        if (can_be_met(hang, &g_array_index(hang->wants, WeftWant, i)) == stand->wants_any)
            return stand->wants_any;
    }
    return !stand->wants_any;
}

/* All count as deadlocked, until they are shown not to be. The sweeps go both ways, since chains of
 * ranks mostly run up or down. */
static void
find_deadlocked(WeftHang *hang)
{
    const WeftRank n_ranks = hang->model->n_ranks;

    for (WeftRank rank = 0; rank < n_ranks; rank++) {
        if (hang->stands[rank].state == WEFT_STAND_WAITING)
            hang->stands[rank].state = WEFT_STAND_DEADLOCKED;
    }
    for (gboolean has_changed = TRUE; has_changed;) {
        has_changed = FALSE;
        for (guint64 i = 0; i < 2 * (guint64)n_ranks; i++) {
            WeftLastStand *stand = &hang->stands[i < n_ranks ? i : 2 * (guint64)n_ranks - 1 - i];

            if (stand->state == WEFT_STAND_DEADLOCKED && can_be_freed(hang, stand)) {
                stand->state = WEFT_STAND_WAITING;
                has_changed = TRUE;
            }
        }
    }
}

/* A deadlocked rank that it waits for in vain, and that may still lead to a cycle; or WEFT_NONE. */
static WeftRank
find_next(const WeftHang *hang, WeftRank rank, const guint8 *is_dead_end)
{
    for (guint i = hang->stands[rank].first_want; i < hang->stands[rank].end_want; i++) {
        const WeftWant *want = &g_array_index(hang->wants, WeftWant, i);
        guint32 count;
        const WeftRank *peers = weft_want_list_peers(hang->model, want, &count);

        for (guint32 j = 0, n = can_be_met(hang, want) ? 0 : count; j < n; j++) {
            if (hang->stands[peers[j]].state == WEFT_STAND_DEADLOCKED && !is_dead_end[peers[j]] &&
                (peers[j] != rank || count == 1))
                return peers[j];
        }
    }
    return WEFT_NONE;
}

/* It starts with its lowest rank. */
static GArray *
cut_cycle(const GArray *path, guint first)
{
    const WeftRank *ranks = &g_array_index(path, WeftRank, 0);
    GArray *cycle = g_array_new(FALSE, FALSE, sizeof(WeftRank));
    guint lowest = first;

    for (guint i = first; i < path->len; i++)
        lowest = ranks[i] < ranks[lowest] ? i : lowest;
    g_array_append_vals(cycle, ranks + lowest, path->len - lowest);
    return g_array_append_vals(cycle, ranks + first, lowest - first);
}

static GArray *
find_cycle(const WeftHang *hang)
{
    const WeftRank n_ranks = hang->model->n_ranks;
    g_autofree guint8 *is_dead_end = g_new0(guint8, n_ranks + 1);
    g_autofree guint32 *positions = g_new0(guint32, n_ranks + 1);
    g_autoptr(GArray) path = g_array_new(FALSE, FALSE, sizeof(WeftRank));

    for (WeftRank start = 0; start < n_ranks; start++) {
        WeftRank next = hang->stands[start].state == WEFT_STAND_DEADLOCKED && !is_dead_end[start]
                            ? start
                            : WEFT_NONE;

        while (next != WEFT_NONE || path->len > 0) {
            if (next != WEFT_NONE && positions[next] > 0)
                return cut_cycle(path, positions[next] - 1);
            if (next != WEFT_NONE) {
                g_array_append_val(path, next);
                positions[next] = path->len;
            } else {
                is_dead_end[g_array_index(path, WeftRank, path->len - 1)] = TRUE;
                g_array_set_size(path, path->len - 1);
            }
            next = path->len > 0
                       ? find_next(hang, g_array_index(path, WeftRank, path->len - 1), is_dead_end)
                       : WEFT_NONE;
        }
    }
    return NULL;
}

static void
clear_want(gpointer data)
{
    g_clear_pointer(&((WeftWant *)data)->absent, g_array_unref);
}

WeftHang
weft_hang_find(const WeftModel *model, const guint8 *roles)
{
    WeftHang hang = {model, FALSE, g_new0(WeftLastStand, model->n_ranks + 1),
                     g_array_new(FALSE, FALSE, sizeof(WeftWant))};

    g_array_set_clear_func(hang.wants, clear_want);
    weft_wants_find(&hang, roles);
    if (!hang.is_finished) {
        find_deadlocked(&hang);
        hang.cycle = find_cycle(&hang);
    }
    return hang;
}

void
weft_hang_clear(WeftHang *hang)
{
    g_free(hang->stands);
    g_clear_pointer(&hang->wants, g_array_unref);
    g_clear_pointer(&hang->cycle, g_array_unref);
}
