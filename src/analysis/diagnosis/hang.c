#include "config.h"

#include "analysis/diagnosis/hang.h"

#include "analysis/diagnosis/wants.h"

/* Many ranks want the same list of peers, and each would go through it. Ranks only ever leave the
 * state of a deadlock, so what is known of a list, by its address, stays true. */
typedef struct {
    WeftHang *hang;
    WeftIdMap n_free; /* How many at its head can go on. */
    WeftIdMap
        tried; /* 1 + how many ranks were freed when none of it could go on, or 0 if one can. */
    WeftIdMap n_spent; /* How many at its head lead to no cycle. */
    guint64 n_freed;
} Search;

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

static guint32
recall_head(const WeftIdMap *heads, const WeftRank *peers)
{
    const guint64 length = weft_id_map_lookup(heads, (guintptr)peers);

    return length == WEFT_ID_ABSENT ? 0 : (guint32)length;
}

static gboolean
can_all_go_on(Search *search, const WeftRank *peers, guint32 count)
{
    guint32 n_free = recall_head(&search->n_free, peers);

    while (n_free < count && can_go_on(search->hang, peers[n_free]))
        n_free++;
    weft_id_map_insert(&search->n_free, (guintptr)peers, n_free);
    return n_free == count;
}

static gboolean
can_any_go_on(Search *search, const WeftRank *peers, guint32 count)
{
    const guint64 tried = weft_id_map_lookup(&search->tried, (guintptr)peers);
    gboolean is_found = tried == 0;

    for (guint32 i = 0; i < count && !is_found && tried != search->n_freed + 1; i++)
        is_found = can_go_on(search->hang, peers[i]);
    weft_id_map_insert(&search->tried, (guintptr)peers, is_found ? 0 : search->n_freed + 1);
    return is_found;
}

static gboolean
can_be_met(Search *search, const WeftWant *want)
{
    guint32 count;
    const WeftRank *peers = weft_want_list_peers(search->hang->model, want, &count);

    if (want->absent)
        return can_all_go_on(search, peers, count);
    return count > 1 ? can_any_go_on(search, peers, count)
                     : count == 1 && can_go_on(search->hang, *peers);
}

static gboolean
can_be_freed(Search *search, const WeftLastStand *stand)
{
    for (guint i = stand->first_want; i < stand->end_want; i++) {
        if (can_be_met(search, &g_array_index(search->hang->wants, WeftWant, i)) ==
            stand->wants_any)
            return stand->wants_any;
    }
    return !stand->wants_any;
}

/* All count as deadlocked, until they are shown not to be. The sweeps go both ways, since chains of
 * ranks mostly run up or down. */
static void
find_deadlocked(Search *search)
{
    WeftHang *hang = search->hang;
    const WeftRank n_ranks = hang->model->n_ranks;

    for (WeftRank rank = 0; rank < n_ranks; rank++) {
        if (hang->stands[rank].state == WEFT_STAND_WAITING)
            hang->stands[rank].state = WEFT_STAND_DEADLOCKED;
    }
    for (gboolean has_changed = TRUE; has_changed;) {
        has_changed = FALSE;
        for (guint64 i = 0; i < 2 * (guint64)n_ranks; i++) {
            WeftLastStand *stand = &hang->stands[i < n_ranks ? i : 2 * (guint64)n_ranks - 1 - i];

            if (stand->state == WEFT_STAND_DEADLOCKED && can_be_freed(search, stand)) {
                stand->state = WEFT_STAND_WAITING;
                has_changed = TRUE;
                search->n_freed++;
            }
        }
    }
}

/* A deadlocked rank that it waits for in vain, and that may still lead to a cycle; or WEFT_NONE. */
static WeftRank
find_next(Search *search, WeftRank rank, const guint8 *is_dead_end)
{
    const WeftHang *hang = search->hang;

    for (guint i = hang->stands[rank].first_want; i < hang->stands[rank].end_want; i++) {
        const WeftWant *want = &g_array_index(hang->wants, WeftWant, i);
        guint32 count;
        const WeftRank *peers = weft_want_list_peers(hang->model, want, &count);

        for (guint32 j = recall_head(&search->n_spent, peers),
                     n = can_be_met(search, want) ? 0 : count, head = j;
             j < n; j++) {
            const gboolean is_spent =
                hang->stands[peers[j]].state != WEFT_STAND_DEADLOCKED || is_dead_end[peers[j]];

            if (!is_spent && (peers[j] != rank || count == 1))
                return peers[j];
            if (is_spent && j == head)
                weft_id_map_insert(&search->n_spent, (guintptr)peers, ++head);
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
find_cycle(Search *search)
{
    const WeftHang *hang = search->hang;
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
            next = path->len > 0 ? find_next(search, g_array_index(path, WeftRank, path->len - 1),
                                             is_dead_end)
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
        Search search = {&hang};

        find_deadlocked(&search);
        hang.cycle = find_cycle(&search);
        weft_id_map_clear(&search.n_free);
        weft_id_map_clear(&search.tried);
        weft_id_map_clear(&search.n_spent);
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
