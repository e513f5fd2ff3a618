#include "config.h"

#include "analysis/diagnosis/wants.h"

#include "analysis/meeting.h"
#include "analysis/tallies.h"
#include "trace/tally-table.h"

enum {
    /* Of the open ends that one rank has, so many are compared with each other. */
    MAX_OPEN = 1024,
};

typedef struct {
    WeftHang *hang;
    const WeftModel *model;
    const guint8 *roles;
    GArray **
        open[WEFT_N_SIDES]; /* By receiving rank: the exchanges without their other end, or NULL. */
    GHashTable *absentees;  /* Of each collective, shared by its ranks. */
    gboolean is_met;        /* One of the present call's wants is. */
    gboolean is_in_doubt;   /* The totals do not tell whether one is. */
} Search;

static WeftRank
get_rank(const WeftModel *model, WeftLocationId location)
{
    return location == WEFT_NONE ? WEFT_NONE : model->locations[location].process;
}

static void
list_open(Search *search, WeftLocationId id, WeftSide side, GArray *ranges)
{
    const WeftModel *model = search->model;
    WeftExchange exchange;

    weft_message_table_find_requests(model, id, side, (WeftSpan){model->duration, model->duration},
                                     g_array_set_size(ranges, 0));
    for (guint i = 0; i < ranges->len; i++) {
        const WeftRowRange rows = g_array_index(ranges, WeftRowRange, i);

        for (WeftMessageEnd end = {id, side, rows.first}; end.row < rows.end; end.row++) {
            if (!weft_message_table_is_left_open(model, end) ||
                !weft_exchange_get(model, end, &exchange))
                continue;

            GArray **list = &search->open[side][get_rank(model, exchange.receiver)];
            *list = *list ? *list : g_array_new(FALSE, FALSE, sizeof exchange);
            g_array_append_val(*list, exchange);
        }
    }
}

/* Also notes the first near miss. With too many to compare, it may be met. */
static gboolean
has_partner(Search *search, const WeftExchange *own)
{
    const WeftModel *model = search->model;
    const gboolean is_send = own->end.side == WEFT_SENDS;
    const GArray *others =
        search->open[is_send ? WEFT_RECEIVES : WEFT_SENDS][get_rank(model, own->receiver)];

    for (guint i = 0; others && i < others->len; i++) {
        const WeftExchange *send = is_send ? own : &g_array_index(others, WeftExchange, i);
        const WeftExchange *receive = is_send ? &g_array_index(others, WeftExchange, i) : own;
        const gboolean has_tag = receive->tag == WEFT_NONE || receive->tag == send->tag;
        const gboolean has_communicator =
            receive->communicator == WEFT_NONE || receive->communicator == send->communicator;

        if (i >= MAX_OPEN * model->n_ranks)
            return TRUE;
        if (receive->sender != WEFT_NONE &&
            get_rank(model, receive->sender) != get_rank(model, send->sender))
            continue;
        if (has_tag && has_communicator)
            return TRUE;
        if ((has_tag || has_communicator) && !search->hang->has_near_miss) {
            search->hang->has_near_miss = TRUE;
            search->hang->near_miss = (WeftNearMiss){*send, *receive};
        }
    }
    return FALSE;
}

static void
want_message(Search *search, WeftMessageEnd end)
{
    const WeftModel *model = search->model;
    WeftExchange exchange;

    if (!weft_message_table_is_left_open(model, end) || !weft_exchange_get(model, end, &exchange) ||
        exchange.communicator == WEFT_NONE || has_partner(search, &exchange)) {
        search->is_met = TRUE;
        return;
    }
    if (model->has_only_totals && !weft_tallies_prove_waiting(model, &exchange)) {
        search->is_in_doubt = TRUE;
        return;
    }
    g_array_append_vals(
        search->hang->wants,
        &(WeftWant){get_rank(model, end.location),
                    get_rank(model, end.side == WEFT_SENDS ? exchange.receiver : exchange.sender),
                    (WeftBondKind)end.side, exchange.communicator, exchange.tag},
        1);
}

static void
want_messages(Search *search, WeftInstance call, WeftSide side)
{
    const WeftModel *model = search->model;
    const WeftMessageEnds *ends = &model->locations[call.location].ends[side];
    const WeftTicks entered = weft_instance_get_span(model, call).start;
    guint n_found = 0;

    for (WeftMessageEnd end = {call.location, side, ends->posted.length};
         end.row-- > 0 && n_found < MAX_OPEN;) {
        const WeftEndTraits traits = weft_message_table_get_traits(model, end);
        const gboolean is_own =
            side == WEFT_SENDS && !(traits & WEFT_END_UNFINISHED) &&
            end.row + 1 == ends->posted.length &&
            weft_message_table_get_request(model, end).start >= entered &&
            weft_instance_get_path(model, call)->category == WEFT_CATEGORY_POINT_TO_POINT;

        if (is_own || traits & WEFT_END_AWAITED) {
            want_message(search, end);
            n_found++;
        }
        if (ends->traits.width == 0)
            break;
    }
}

static void
want_ranks(Search *search, WeftRank rank, WeftCommunicatorId communicator, GArray *absent)
{
    search->is_met |= absent->len == 0;
    if (absent->len > 0)
        g_array_append_vals(search->hang->wants,
                            &(WeftWant){rank, WEFT_NONE, WEFT_BOND_PART, communicator, WEFT_NONE,
                                        g_array_ref(absent)},
                            1);
}

/* An empty one to fill if *@is_new. */
static GArray *
get_absentees(const Search *search, guint64 key, gboolean *is_new)
{
    GArray *absent = g_hash_table_lookup(search->absentees, GSIZE_TO_POINTER(key));

    *is_new = absent == NULL;
    if (!absent) {
        absent = g_array_new(FALSE, FALSE, sizeof(WeftRank));
        g_hash_table_insert(search->absentees, GSIZE_TO_POINTER(key), absent);
    }
    return absent;
}

static void
want_collective(Search *search, WeftLocationId location, WeftRow row)
{
    const WeftModel *model = search->model;
    const WeftCollectiveParts *parts = &model->locations[location].parts;
    const WeftRow number = weft_column_get(&parts->collective, row);
    const guint64 operation = weft_column_get(&parts->operation, row);
    const WeftCollectivePart own = {location, .operation = (OTF2_CollectiveOp)operation,
                                    .traits = (WeftPartTraits)operation, .row = row};
    gboolean is_new;
    GArray *absent = get_absentees(search,
                                   weft_id_hash(weft_id_hash((number << 8) + own.operation) +
                                                weft_column_get(&parts->root, row)) *
                                       2,
                                   &is_new);

    if (is_new) {
        g_auto(WeftMeeting) meeting =
            weft_meeting_begin(model, &model->collectives[number], G_MAXUINT32);
        const guint64 n_before = weft_tally_table_count_begun(model, get_rank(model, location),
                                                              meeting.collective->communicator);

        for (const WeftAttendee *other = meeting.attendees;
             other < meeting.attendees + meeting.n_attendees; other++) {
            /* With only totals, the parts that have completed are only counted. */
            if (model->has_only_totals && other->rank != WEFT_NONE &&
                weft_tally_table_count_begun(model, other->rank, meeting.collective->communicator) >
                    n_before)
                continue;
            if (other->rank != WEFT_NONE &&
                (other->part.location == WEFT_NONE ||
                 !weft_collective_parts_agree(model, meeting.collective, &own, &other->part)))
                g_array_append_val(absent, other->rank);
        }
    }
    want_ranks(search, get_rank(model, location), model->collectives[number].communicator, absent);
}

/* Making a handle and MPI_Finalize are collective too, though they have no instances. */
static void
want_fellows(Search *search, WeftInstance call, WeftCommunicatorId communicator)
{
    const WeftModel *model = search->model;
    const WeftRegionId region = weft_instance_get_path(model, call)->region;
    const guint32 count =
        communicator == WEFT_NONE ? model->n_ranks : model->communicators[communicator].n_members;
    gboolean is_new;
    GArray *absent = get_absentees(search, weft_id_pair(communicator + 1, region) * 2 + 1, &is_new);

    for (guint32 i = 0; i < count && is_new; i++) {
        const WeftRank rank =
            communicator == WEFT_NONE ? i : weft_model_get_members(model, communicator)[i];
        const WeftLastStand *other = rank == WEFT_NONE ? NULL : &search->hang->stands[rank];

        if (!other || other->call.location == WEFT_NONE ||
            (communicator == WEFT_NONE && other->state == WEFT_STAND_FINISHED))
            continue;
        if (weft_instance_get_path(model, other->call)->region != region ||
            model->locations[other->call.location].parts.stuck_on != communicator + 1)
            g_array_append_val(absent, rank);
    }
    want_ranks(search, get_rank(model, call.location), communicator, absent);
}

static void
find_wants(Search *search, WeftLastStand *stand)
{
    const WeftInstance call = stand->call;
    const WeftCollectiveParts *parts = &search->model->locations[call.location].parts;
    const WeftRoles roles =
        weft_roles_of_path(search->roles, weft_instance_get_path(search->model, call));

    search->is_met = search->is_in_doubt = FALSE;
    stand->wants_any = (roles & WEFT_ROLE_ANY) != 0;
    /* Totals know only some of the requests that could free it. */
    if (stand->wants_any && search->model->has_only_totals) {
        stand->state = WEFT_STAND_UNKNOWN;
        return;
    }
    if (roles & WEFT_ROLE_FINALIZE || parts->stuck_on > 0)
        want_fellows(search, call, parts->stuck_on - 1);
    want_messages(search, call, WEFT_SENDS);
    want_messages(search, call, WEFT_RECEIVES);
    for (WeftRow row = 0; parts->operation.width > 1 && row < parts->operation.length; row++) {
        if (weft_column_get(&parts->operation, row) & WEFT_PART_AWAITED &&
            weft_column_get(&parts->communicator, row) > 0)
            want_collective(search, call.location, row);
    }
    stand->end_want = search->hang->wants->len;
    if (stand->first_want == stand->end_want || (stand->wants_any && search->is_met))
        stand->state =
            search->is_met && !search->is_in_doubt ? WEFT_STAND_RUNNING : WEFT_STAND_UNKNOWN;
}

static WeftRoles
get_all_roles(const guint8 *roles, const WeftCallTable *table)
{
    WeftRoles all = 0;

    for (WeftPathId path = 0; path < table->n_paths; path++)
        all |= weft_roles_of_path(roles, &table->paths[path]);
    return all;
}

/* With several threads in MPI, it is not said which of them could free the rank. */
static WeftLastStand
find_stand(const WeftModel *model, const guint8 *roles, WeftRank rank)
{
    const WeftProcess *process = &model->processes[rank];
    WeftLastStand stand = {WEFT_STAND_RUNNING, {WEFT_NONE}};
    WeftRoles all = 0;
    guint n_users = 0;

    for (WeftLocationId id = process->first_location;
         id < process->first_location + process->n_locations; id++) {
        const WeftCallTable *table = &model->locations[id].calls;
        const WeftRoles own = get_all_roles(roles, table);

        if (model->locations[id].n_events == 0 || (!own && stand.call.location != WEFT_NONE))
            continue;

        const WeftRoles last =
            weft_roles_of_path(roles, weft_call_table_get_step_path(table, table->time.length - 1));
        if (stand.state == WEFT_STAND_RUNNING && (last || n_users == 0)) {
            stand.call = (WeftInstance){id, table->time.length - 1};
            stand.state = last && !(last & (WEFT_ROLE_POLL | WEFT_ROLE_INIT)) ? WEFT_STAND_WAITING
                                                                              : WEFT_STAND_RUNNING;
        }
        n_users += own != 0;
        all |= own;
    }
    if (stand.state == WEFT_STAND_WAITING && n_users > 1)
        stand.state = WEFT_STAND_UNKNOWN;
    if (stand.state == WEFT_STAND_RUNNING && all & WEFT_ROLE_FINALIZE)
        stand.state = WEFT_STAND_FINISHED;
    return stand;
}

void
weft_wants_find(WeftHang *hang, const guint8 *roles)
{
    const WeftModel *model = hang->model;
    g_autoptr(GHashTable) absentees =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    g_autoptr(GArray) ranges = g_array_new(FALSE, FALSE, sizeof(WeftRowRange));
    g_autofree GArray **open = g_new0(GArray *, 2 * (gsize)model->n_processes + 1);
    Search search = {hang, model, roles, {open, open + model->n_processes}, absentees};

    /* A trace that records no MPI_Init may well end without MPI_Finalize. */
    hang->is_finished = TRUE;
    for (WeftRank rank = 0; rank < model->n_ranks; rank++) {
        const WeftLastStand stand = hang->stands[rank] = find_stand(model, roles, rank);

        hang->is_finished &= stand.state == WEFT_STAND_FINISHED ||
                             stand.call.location == WEFT_NONE ||
                             (stand.state == WEFT_STAND_RUNNING &&
                              !(get_all_roles(roles, &model->locations[stand.call.location].calls) &
                                WEFT_ROLE_INIT));
    }
    /* An excerpt may lack just what a rank waits for, so nothing is claimed of it. */
    hang->is_finished |= model->is_excerpt;
    if (hang->is_finished)
        return;
    for (WeftLocationId id = 0; id < model->n_locations; id++) {
        list_open(&search, id, WEFT_SENDS, ranges);
        list_open(&search, id, WEFT_RECEIVES, ranges);
    }
    for (WeftLastStand *stand = hang->stands; stand < hang->stands + model->n_ranks; stand++) {
        stand->first_want = stand->end_want = hang->wants->len;
        if (stand->state == WEFT_STAND_WAITING)
            find_wants(&search, stand);
    }
    for (gsize i = 0; i < 2 * (gsize)model->n_processes; i++)
        g_clear_pointer(&open[i], g_array_unref);
}
