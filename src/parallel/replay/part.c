#include "config.h"

#include "parallel/replay/part.h"

#include "trace/error.h"
#include "trace/tally-table.h"
#include "trace/text.h"

#include <glib/gi18n.h>

static gboolean
is_whole_world(const WeftModel *model, WeftCommunicatorId id)
{
    const WeftCommunicator *communicator = &model->communicators[id];

    if (communicator->kind != WEFT_COMMUNICATOR_INTRA || communicator->parent != WEFT_NONE ||
        communicator->n_members != model->n_ranks)
        return FALSE;
    for (WeftRank rank = 0; rank < model->n_ranks; rank++) {
        if (weft_model_get_members(model, id)[rank] != rank)
            return FALSE;
    }
    return TRUE;
}

/* A program may have renamed it, and some producers name nothing. */
static WeftCommunicatorId
find_world(const WeftModel *model)
{
    WeftCommunicatorId world = WEFT_NONE;

    for (WeftCommunicatorId id = 0; id < model->n_communicators; id++) {
        if ((world == WEFT_NONE ||
             g_str_equal(weft_model_get_communicator_name(model, id), "MPI_COMM_WORLD")) &&
            is_whole_world(model, id))
            world = id;
    }
    return world;
}

/* Files are the same if their paths are. That is all that a replay does with a path. */
static void
number_files(WeftReplayPart *part)
{
    const WeftModel *model = part->model;

    part->files = g_hash_table_new(g_str_hash, g_str_equal);
    for (WeftOpenFileId id = 0; id < model->n_open_files; id++) {
        const char *path = weft_model_get_name(model, model->open_files[id].name);

        if (!g_hash_table_contains(part->files, path))
            g_hash_table_insert(part->files, (gpointer)path, GUINT_TO_POINTER(++part->n_files));
    }
}

WeftReplayPart *
weft_part_open(const char *path, GError **error)
{
    g_autoptr(WeftReplayPart) part = g_new0(WeftReplayPart, 1);

    part->archive = weft_archive_open(path, error);
    if (part->archive && !part->archive->pack) {
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_NOT_A_TRACE,
                    _("“%s” is not packed. Pack it with “weft pack”, and replay that file."), path);
        return NULL;
    }
    part->definitions = part->archive ? weft_global_definitions_read(part->archive, error) : NULL;
    if (!part->definitions)
        return NULL;

    WeftModel *model = part->model = weft_model_new();
    part->catalog = weft_catalog_new(part->archive, part->definitions, model);
    weft_catalog_finish(part->catalog);
    weft_catalog_warn_of_recording(part->catalog);
    if (!weft_tally_table_refuse(model, path, error))
        return NULL;
    if (model->n_ranks == 0) {
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_NOT_FOUND,
                    _("“%s” is not the trace of an MPI program, so there is nothing to replay."),
                    path);
        return NULL;
    }

    part->functions = g_new(WeftReplayFunction, model->n_regions);
    for (WeftRegionId region = 0; region < model->n_regions; region++)
        part->functions[region] = weft_functions_find(weft_model_get_region_name(model, region));
    weft_part_set_rank(part, 0);
    part->world = find_world(model);
    part->n_windows = weft_global_definitions_count(part->definitions, WEFT_DEFINED_WINDOWS);
    number_files(part);
    return g_steal_pointer(&part);
}

static void
forget_memberships(WeftReplayPart *part)
{
    for (gsize id = 0; part->memberships && id <= part->model->n_communicators; id++) {
        g_free((gpointer)part->memberships[id].sources.ranks);
        g_free((gpointer)part->memberships[id].destinations.ranks);
        weft_id_map_clear(&part->memberships[id].positions);
    }
    g_free(part->memberships);
}

void
weft_part_set_rank(WeftReplayPart *part, WeftRank rank)
{
    const WeftModel *model = part->model;

    forget_memberships(part);
    part->rank = rank;
    part->memberships = g_new0(WeftReplayMembership, (gsize)model->n_communicators + 1);
    for (guint32 i = 0; i < model->n_topologies; i++)
        part->memberships[model->topologies[i].communicator].topology = &model->topologies[i];
}

void
weft_part_free(WeftReplayPart *part)
{
    forget_memberships(part);
    g_free(part->functions);
    g_clear_pointer(&part->files, g_hash_table_unref);
    g_clear_pointer(&part->catalog, weft_catalog_free);
    g_clear_pointer(&part->model, weft_model_free);
    g_clear_pointer(&part->definitions, weft_global_definitions_free);
    g_clear_pointer(&part->archive, weft_archive_free);
    g_free(part);
}

static gboolean
fills_grid(const WeftModel *model, const WeftTopology *grid, guint32 n_members)
{
    guint64 n_places = 1;

    for (guint32 i = 0; i < grid->n_dimensions; i++)
        n_places = weft_size_multiply(n_places, model->dimensions[grid->first_dimension + i].size);
    return n_places == n_members;
}

static WeftRankList
list_grid_neighbours(const WeftModel *model, const WeftReplayMembership *membership)
{
    const WeftTopology *grid = membership->topology;
    WeftRank *ranks = g_new(WeftRank, 2 * (gsize)grid->n_dimensions);
    guint32 stride = membership->group.length;

    for (guint32 i = 0; i < grid->n_dimensions; i++) {
        const WeftDimension *dimension = &model->dimensions[grid->first_dimension + i];
        const guint32 size = dimension->size;

        stride /= size;

        const guint32 place = (guint32)membership->rank / stride % size;
        const WeftRank *line = &membership->group.ranks[(guint32)membership->rank - place * stride];
        ranks[2 * i] = place > 0 || dimension->is_periodic
                           ? line[(place + size - 1) % size * stride]
                           : WEFT_NONE;
        ranks[2 * i + 1] = place + 1 < size || dimension->is_periodic
                               ? line[(place + 1) % size * stride]
                               : WEFT_NONE;
    }
    return (WeftRankList){ranks, 2 * grid->n_dimensions};
}

static WeftRankList
list_graph_neighbours(const WeftReplayPart *part, const WeftTopology *graph, gboolean are_sources)
{
    GArray *ranks = g_array_new(FALSE, FALSE, sizeof(WeftRank));

    for (WeftRow row = graph->edges.first; row < graph->edges.end; row++) {
        const WeftEdge *edge = &part->model->edges[row];

        if ((are_sources ? edge->destination : edge->source) == part->rank)
            g_array_append_vals(ranks, are_sources ? &edge->source : &edge->destination, 1);
    }

    const guint32 length = ranks->len;
    return (WeftRankList){(WeftRank *)(gpointer)g_array_free(ranks, FALSE), length};
}

static void
find_neighbours(const WeftReplayPart *part, WeftReplayMembership *membership)
{
    const WeftTopology *topology = membership->topology;

    if (membership->is_inter ||
        (!topology->is_graph && !fills_grid(part->model, topology, membership->group.length))) {
        membership->topology = NULL;
    } else if (membership->rank != WEFT_NOBODY && topology->is_graph) {
        membership->sources = list_graph_neighbours(part, topology, TRUE);
        membership->destinations = list_graph_neighbours(part, topology, FALSE);
    } else if (membership->rank != WEFT_NOBODY) {
        membership->sources = list_grid_neighbours(part->model, membership);
        membership->destinations = list_grid_neighbours(part->model, membership);
    }
}

/* Its place among the members, or WEFT_NONE; also if one of them is no rank, or is there twice. */
static guint32
find_own_place(const WeftReplayPart *part, WeftRankList members)
{
    g_autofree guint8 *is_seen = g_new0(guint8, part->model->n_ranks);
    guint32 place = WEFT_NONE;

    for (guint32 i = 0; i < members.length; i++) {
        if (members.ranks[i] == WEFT_NONE || is_seen[members.ranks[i]]++)
            return WEFT_NONE;
        place = members.ranks[i] == part->rank ? i : place;
    }
    return place;
}

static void
describe(WeftReplayPart *part, WeftCommunicatorId id, WeftReplayMembership *membership)
{
    const WeftModel *model = part->model;
    const WeftCommunicator *communicator =
        id < model->n_communicators ? &model->communicators[id] : NULL;

    if (!communicator || communicator->kind == WEFT_COMMUNICATOR_SELF) {
        membership->members = membership->group = membership->peers =
            (WeftRankList){&part->rank, 1};
        return;
    }

    const WeftRankList members = {weft_model_get_members(model, id), communicator->n_members};
    const WeftRankList first = {members.ranks, communicator->n_first_group};
    const WeftRankList second = {members.ranks + first.length, members.length - first.length};
    const guint32 place = find_own_place(part, members);
    const gboolean is_in_second = place != WEFT_NONE && place >= first.length;

    membership->is_inter = communicator->kind == WEFT_COMMUNICATOR_INTER;
    membership->members = members;
    membership->group = is_in_second ? second : first;
    membership->peers = membership->is_inter && !is_in_second ? second : first;
    membership->rank = place == WEFT_NONE || membership->peers.length == 0
                           ? WEFT_NOBODY
                           : (gint32)(is_in_second ? place - first.length : place);
}

WeftReplayMembership *
weft_part_get_membership(WeftReplayPart *part, WeftCommunicatorId communicator)
{
    WeftReplayMembership *membership = &part->memberships[communicator];

    if (G_UNLIKELY(!membership->is_known)) {
        membership->is_known = TRUE;
        describe(part, communicator, membership);
        if (membership->topology)
            find_neighbours(part, membership);
    }
    return membership;
}

gint32
weft_part_locate(WeftReplayPart *part, WeftCommunicatorId communicator, WeftRank rank)
{
    WeftReplayMembership *membership = weft_part_get_membership(part, communicator);
    const WeftRankList peers = membership->peers;

    if (rank < peers.length && peers.ranks[rank] == rank)
        return (gint32)rank;
    for (guint32 i = 0; membership->positions.length == i && i < peers.length; i++)
        weft_id_map_insert(&membership->positions, peers.ranks[i], i);

    const guint64 position = weft_id_map_lookup(&membership->positions, rank);
    return position == WEFT_ID_ABSENT ? WEFT_NOBODY : (gint32)position;
}

static gboolean
is_member(WeftReplayPart *part, WeftCommunicatorId id)
{
    return id != WEFT_NONE && weft_part_get_membership(part, id)->rank != WEFT_NOBODY;
}

WeftCommunicatorId
weft_part_find_communicator(WeftReplayPart *part, guint64 id)
{
    const WeftCommunicatorId communicator = weft_catalog_find_communicator(part->catalog, id);

    return is_member(part, communicator) ? communicator : WEFT_NONE;
}

gint32
weft_part_find_peer(WeftReplayPart *part, WeftCommunicatorId communicator, guint64 peer)
{
    if (communicator == WEFT_NONE || peer > G_MAXINT32)
        return WEFT_NOBODY;
    if (part->model->communicators[communicator].kind == WEFT_COMMUNICATOR_SELF)
        return 0;
    if (part->model->communicators[communicator].has_world_ranks)
        return weft_part_locate(part, communicator, (WeftRank)peer);
    return peer < part->memberships[communicator].peers.length ? (gint32)peer : WEFT_NOBODY;
}

guint32
weft_part_find_window(WeftReplayPart *part, guint64 id)
{
    const guint32 window =
        weft_global_definitions_find(part->definitions, WEFT_DEFINED_WINDOWS, id);

    return window != WEFT_NONE && is_member(part, weft_part_get_window_communicator(part, window))
               ? window
               : WEFT_NONE;
}

WeftOpenFileId
weft_part_find_open_file(WeftReplayPart *part, guint64 id)
{
    const WeftOpenFileId file =
        weft_global_definitions_find(part->definitions, WEFT_DEFINED_IO_HANDLES, id);

    return file != WEFT_NONE && is_member(part, weft_part_get_file_communicator(part, file))
               ? file
               : WEFT_NONE;
}

guint32
weft_part_find_file(const WeftReplayPart *part, OTF2_StringRef path)
{
    g_autofree char *name =
        weft_text_dup_printable(weft_global_definitions_get_string(part->definitions, path));

    return GPOINTER_TO_UINT(g_hash_table_lookup(part->files, name)) - 1;
}

WeftCommunicatorId
weft_part_get_window_communicator(const WeftReplayPart *part, guint32 window)
{
    return weft_catalog_find_communicator(
        part->catalog,
        *WEFT_DEFINITION(part->definitions, WEFT_DEFINED_WINDOWS, OTF2_CommRef, window));
}

WeftCommunicatorId
weft_part_get_file_communicator(const WeftReplayPart *part, WeftOpenFileId open_file)
{
    const WeftCommunicatorId communicator = part->model->open_files[open_file].communicator;

    return communicator == WEFT_NONE ? weft_part_get_lone_communicator(part) : communicator;
}

guint32
weft_part_get_file(const WeftReplayPart *part, WeftOpenFileId open_file)
{
    const char *path = weft_model_get_name(part->model, part->model->open_files[open_file].name);

    return GPOINTER_TO_UINT(g_hash_table_lookup(part->files, path)) - 1;
}
