/* Making and freeing communicators. The trace tells the members of each, and those give the
 * arguments back. */
#include "config.h"

#include "parallel/replay/player.h"

/* It is derived from the parent's own group, which MPICH expects to have been asked for. */
static MPI_Group
make_group(const WeftPlayer *player, MPI_Comm parent, WeftRankList members)
{
    g_autofree int *ranks = g_new(int, members.length);
    MPI_Group whole;
    MPI_Group group;

    WEFT_CHECK(MPI_Comm_group(parent, &whole));
    WEFT_CHECK(MPI_Group_translate_ranks(player->world_group, (int)members.length,
                                         (const int *)members.ranks, whole, ranks));
    WEFT_CHECK(MPI_Group_incl(whole, (int)members.length, ranks, &group));
    MPI_Group_free(&whole);
    return group;
}

/* Open MPI sends these on the program's communicator, where a receive might take them. */
static int
get_private_tag(const WeftPlayer *player)
{
    return MAX(player->plan->unused_tag, 0);
}

static MPI_Comm
make_among(const WeftPlayer *player, MPI_Comm parent, WeftRankList members)
{
    MPI_Group group = make_group(player, parent, members);
    MPI_Comm made;

    WEFT_CHECK(MPI_Comm_create_group(parent, group, get_private_tag(player), &made));
    MPI_Group_free(&group);
    return made;
}

static MPI_Comm
join_groups(const WeftPlayer *player, MPI_Comm local, const WeftReplayMembership *membership)
{
    MPI_Comm made;

    WEFT_CHECK(MPI_Intercomm_create(local, 0, MPI_COMM_WORLD, (int)membership->peers.ranks[0],
                                    get_private_tag(player), &made));
    return made;
}

static void
set_name(const WeftPlayer *player, WeftCommunicatorId id)
{
    const WeftModel *model = player->part->model;
    char name[MPI_MAX_OBJECT_NAME];
    int length;

    if (!model->communicators[id].is_named)
        return;
    MPI_Comm_get_name(player->communicators[id], name, &length);
    if (!g_str_equal(name, weft_model_get_communicator_name(model, id))) {
        g_strlcpy(name, weft_model_get_communicator_name(model, id), sizeof name);
        MPI_Comm_set_name(player->communicators[id], name);
    }
}

static MPI_Comm
make_first(WeftPlayer *player, WeftCommunicatorId id)
{
    const WeftReplayMembership *membership = weft_part_get_membership(player->part, id);
    MPI_Comm made = make_among(player, MPI_COMM_WORLD, membership->group);

    if (membership->is_inter) {
        MPI_Comm local = made;

        made = join_groups(player, local, membership);
        WEFT_CHECK(MPI_Comm_free(&local));
    }
    return player->plan->options->is_only_io ? made : weft_topologies_impose(player, id, made);
}

/* Those that the replayed calls use and do not make, as in traces that tell of no making. All ranks
 * go through them in one order. */
void
weft_communicators_start(WeftPlayer *player)
{
    const WeftPlan *plan = player->plan;
    const WeftModel *model = player->part->model;
    /* By their members. Files need no more than those, and a library may duplicate for each. */
    g_auto(WeftIdMap) alike = {0};
    gboolean has_self = FALSE;

    MPI_Comm_group(MPI_COMM_WORLD, &player->world_group);
    player->communicators = g_new(MPI_Comm, (gsize)model->n_communicators + 1);
    player->communicators[weft_part_get_lone_communicator(player->part)] = MPI_COMM_SELF;
    for (WeftCommunicatorId id = 0; id < model->n_communicators; id++) {
        const WeftCommunicator *communicator = &model->communicators[id];
        const guint64 traits = plan->communicators[id];
        const gboolean is_self = communicator->kind == WEFT_COMMUNICATOR_SELF;
        const guint64 members =
            weft_id_pair((guint32)communicator->first_member, communicator->n_members);
        const guint64 twin = weft_id_map_lookup(&alike, members);

        player->communicators[id] = MPI_COMM_NULL;
        if (traits & WEFT_COMM_IS_MADE && !plan->makes_comms_first)
            continue;
        if (id == player->part->world) {
            player->communicators[id] = MPI_COMM_WORLD;
        } else if (!(traits & WEFT_COMM_IS_USED) ||
                   weft_part_get_membership(player->part, id)->rank == WEFT_NOBODY) {
            continue;
        } else if (is_self && !has_self) {
            player->communicators[id] = MPI_COMM_SELF;
            has_self = TRUE;
        } else if (plan->options->is_only_io && twin != WEFT_ID_ABSENT) {
            player->communicators[id] = player->communicators[twin];
            continue;
        } else {
            player->communicators[id] = make_first(player, id);
        }
        weft_id_map_insert(&alike, members, id);
        set_name(player, id);
    }
}

MPI_Comm
weft_communicators_split(WeftPlayer *player, MPI_Comm parent, WeftCommunicatorId made)
{
    MPI_Comm comm;

    if (made == WEFT_NONE)
        WEFT_CHECK(MPI_Comm_split(parent, MPI_UNDEFINED, 0, &comm));
    else
        WEFT_CHECK(MPI_Comm_split(parent, (int)(made & G_MAXINT),
                                  weft_part_get_membership(player->part, made)->rank, &comm));
    return comm;
}

static MPI_Comm
split_by_host(MPI_Comm parent, const WeftReplayMembership *wanted)
{
    MPI_Comm made;

    WEFT_CHECK(MPI_Comm_split_type(parent, wanted ? MPI_COMM_TYPE_SHARED : MPI_UNDEFINED,
                                   wanted ? wanted->rank : 0, MPI_INFO_NULL, &made));
    return made;
}

/* Whether the hosts divide the ranks as they did in the recorded run. */
static gboolean
has_same_hosts(const WeftPlayer *player, MPI_Comm parent, const WeftReplayMembership *wanted)
{
    int likeness = MPI_IDENT;

    weft_world_hide();

    MPI_Comm trial = split_by_host(parent, wanted);
    if (wanted) {
        MPI_Group groups[] = {make_group(player, parent, wanted->group), MPI_GROUP_NULL};

        MPI_Comm_group(trial, &groups[1]);
        MPI_Group_compare(groups[0], groups[1], &likeness);
        MPI_Group_free(&groups[0]);
        MPI_Group_free(&groups[1]);
        MPI_Comm_free(&trial);
    }

    int is_same = likeness == MPI_IDENT;
    WEFT_CHECK(MPI_Allreduce(MPI_IN_PLACE, &is_same, 1, MPI_INT, MPI_LAND, parent));
    weft_world_reveal();
    return is_same;
}

static MPI_Comm
make_from_group(const WeftPlayer *player, MPI_Comm parent, const WeftReplayMembership *wanted)
{
    MPI_Group group = wanted ? make_group(player, parent, wanted->group) : MPI_GROUP_EMPTY;
    MPI_Comm made;

    WEFT_CHECK(MPI_Comm_create(parent, group, &made));
    if (wanted)
        MPI_Group_free(&group);
    return made;
}

static MPI_Comm
get_parent_or_world(const WeftPlayer *player, WeftCommunicatorId id)
{
    const WeftCommunicatorId parent = player->part->model->communicators[id].parent;

    return parent != WEFT_NONE && player->communicators[parent] != MPI_COMM_NULL
               ? player->communicators[parent]
               : MPI_COMM_WORLD;
}

/* Those that give each rank a communicator. */
static void
make_for_all(WeftPlayer *player, WeftReplayFunction function, const WeftAction *action)
{
    const WeftReplayMembership *wanted = weft_part_get_membership(player->part, action->made);
    const WeftReplayMembership *source = weft_part_get_membership(player->part, action->object);
    MPI_Comm parent = player->communicators[action->object];
    MPI_Comm *made = &player->communicators[action->made];

    if (action->has_request)
        WEFT_CHECK(MPI_Comm_idup(parent, made, &weft_requests_add(player, action)->handle));
    else if (function == WEFT_CALL_Comm_dup_with_info)
        WEFT_CHECK(MPI_Comm_dup_with_info(parent, MPI_INFO_NULL, made));
    else if (function == WEFT_CALL_Comm_create_group)
        *made = make_among(player, get_parent_or_world(player, action->made), wanted->group);
    else if (function == WEFT_CALL_Intercomm_create)
        *made = join_groups(player, parent, wanted);
    else if (function == WEFT_CALL_Intercomm_merge)
        WEFT_CHECK(
            MPI_Intercomm_merge(parent, wanted->group.ranks[0] != source->group.ranks[0], made));
    else
        WEFT_CHECK(MPI_Comm_dup(parent, made));
}

/* Those that may leave a rank out. */
static MPI_Comm
make_for_some(WeftPlayer *player, WeftReplayFunction function, const WeftAction *action)
{
    const WeftReplayMembership *wanted =
        action->made == WEFT_NONE ? NULL : weft_part_get_membership(player->part, action->made);
    MPI_Comm parent = player->communicators[action->object];

    if (function == WEFT_CALL_Comm_create)
        return make_from_group(player, parent, wanted);
    if (function != WEFT_CALL_Comm_split && function != WEFT_CALL_Comm_split_type)
        return weft_topologies_make(player, function, action);
    if (function == WEFT_CALL_Comm_split_type &&
        !weft_part_get_membership(player->part, action->object)->is_inter &&
        has_same_hosts(player, parent, wanted))
        return split_by_host(parent, wanted);
    return weft_communicators_split(player, parent, action->made);
}

void
weft_communicators_make(WeftPlayer *player, const WeftReplayCall *call, const WeftAction *action)
{
    if (player->plan->makes_comms_first)
        return;
    if (weft_functions_has(call->function, WEFT_MAKES_FOR_ALL)) {
        make_for_all(player, call->function, action);
    } else {
        MPI_Comm made = make_for_some(player, call->function, action);

        if (action->made != WEFT_NONE)
            player->communicators[action->made] = made;
    }
    /* One that is not ready yet must not be touched. */
    if (action->made != WEFT_NONE && !action->has_request)
        set_name(player, action->made);
}

void
weft_communicators_free(WeftPlayer *player, const WeftReplayCall *call, const WeftAction *action)
{
    MPI_Comm *comm = &player->communicators[action->object];

    if (player->plan->makes_comms_first || *comm == MPI_COMM_NULL || *comm == MPI_COMM_WORLD ||
        *comm == MPI_COMM_SELF)
        return;
    g_hash_table_remove(player->orders, GUINT_TO_POINTER(action->object));
    if (call->function == WEFT_CALL_Comm_disconnect &&
        player->plan->communicators[action->object] & WEFT_COMM_IS_MADE)
        WEFT_CHECK(MPI_Comm_disconnect(comm));
    else
        WEFT_CHECK(MPI_Comm_free(comm));
}
