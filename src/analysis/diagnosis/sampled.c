#include "config.h"

#include "analysis/diagnosis/sampled.h"

#include "analysis/diagnosis/causes.h"
#include "analysis/stacks.h"

#define MOST 0.5
#define BETWEEN_POLLS_S 0.02

enum {
    MAX_PEERS = 32,
    LEAST_SAMPLES = 3,
};

/* Work is known by its region, or outside any by the call that follows. */
static guint64
get_place(const WeftTurns *turns, WeftInstance work)
{
    const WeftInstance landmark = weft_causes_find_landmark(turns->model, turns->roles, work);

    return landmark.location != WEFT_NONE
               ? weft_place_of_path(weft_instance_get_path(turns->model, landmark))
               : weft_id_pair(weft_instance_get_path(turns->model, work)->region, WEFT_NONE);
}

/* Only the samples that add count as such. */
static void
add_samples(const WeftTurns *turns, WeftLocationId id, guint64 place, double factor,
            WeftFrameSum *sums)
{
    const gboolean is_anywhere = turns->model->locations[id].has_sampled_calls;
    WeftStackWalk walk =
        weft_stack_walk_begin(turns->model, id, (WeftSpan){0, turns->model->duration});

    for (const WeftStackSample *sample; (sample = weft_stack_walk_next(&walk));) {
        if (is_anywhere || get_place(turns, (WeftInstance){id, walk.step}) == place) {
            sums[sample->frame].exclusive += factor * (double)sample->ticks;
            sums[sample->frame].n_samples += factor > 0;
        }
    }
}

static GArray *
list_peers(const WeftModel *model, WeftLocationId own, const GArray *ranks)
{
    const WeftLocation *location = &model->locations[own];
    g_autofree guint8 *is_late = g_new0(guint8, model->n_processes + 1);
    GArray *peers = g_array_new(FALSE, FALSE, sizeof(WeftLocationId));

    for (guint i = 0; ranks && i < ranks->len; i++)
        is_late[g_array_index(ranks, WeftRank, i)] = TRUE;
    for (WeftLocationId id = 0; id < model->n_locations && peers->len < MAX_PEERS; id++) {
        const WeftLocation *other = &model->locations[id];

        if (id != own && other->calls.n_paths > 1 &&
            (ranks ? other->thread == location->thread && !is_late[other->process]
                   : other->process == location->process))
            g_array_append_val(peers, id);
    }
    return peers;
}

WeftRegionId
weft_sampled_find_excess(const WeftTurns *turns, WeftInstance work, const GArray *ranks)
{
    const WeftModel *model = turns->model;

    if (work.location == WEFT_NONE || model->locations[work.location].n_stacks == 0)
        return WEFT_NONE;

    const guint64 place = get_place(turns, work);
    g_autoptr(GArray) peers = list_peers(model, work.location, ranks);
    g_autofree WeftFrameSum *sums = g_new0(WeftFrameSum, model->n_frames + 1);
    WeftFrameId found = WEFT_NONE;
    double excess = 0;

    add_samples(turns, work.location, place, 1, sums);
    for (guint i = 0; i < peers->len; i++)
        add_samples(turns, g_array_index(peers, WeftLocationId, i), place, -1.0 / peers->len, sums);
    for (WeftFrameId id = 0; id < model->n_frames; id++)
        excess += sums[id].exclusive;
    weft_stacks_sum_up(model, sums);
    for (WeftFrameId id = 0; id < model->n_frames && excess > 0; id++) {
        if (sums[id].inclusive > MOST * excess && sums[id].n_samples >= LEAST_SAMPLES &&
            (found == WEFT_NONE || model->frames[id].parent == found ||
             sums[id].inclusive > sums[found].inclusive))
            found = id;
    }
    return found != WEFT_NONE &&
                   (weft_region_has_telling_name(model, model->frames[found].region) ||
                    sums[found].exclusive > MOST * excess)
               ? model->frames[found].region
               : WEFT_NONE;
}

static gboolean
is_in_mpi(const WeftTurns *turns, WeftInstance step)
{
    return weft_roles_of_path(turns->roles, weft_instance_get_path(turns->model, step)) != 0;
}

static gboolean
is_of_mpi(const WeftModel *model, WeftFrameId frame)
{
    const char *name = weft_model_get_region_name(model, model->frames[frame].region);

    return g_str_has_prefix(name, "MPI_") || g_str_has_prefix(name, "PMPI_");
}

WeftFrameId
weft_sampled_find_last(const WeftTurns *turns, WeftInstance last)
{
    const WeftModel *model = turns->model;
    const WeftLocation *location = &model->locations[last.location];
    const WeftStackSample *sample =
        location->n_stacks > 0 ? &location->stacks[location->n_stacks - 1] : NULL;

    if (!sample || (sample->ticks > 0 && location->calls.span.start + sample->time <
                                             weft_instance_get_span(model, last).start))
        return WEFT_NONE;

    /* What the library does inside differs from one moment to the next. */
    WeftFrameId frame = (WeftFrameId)sample->frame;
    for (WeftFrameId at = frame; at != WEFT_NONE && is_in_mpi(turns, last);
         at = model->frames[at].parent)
        frame = is_of_mpi(model, at) ? model->frames[at].parent : frame;

    /* A run of polls also covers what the program does between them. */
    const WeftPath *path = weft_instance_get_path(model, last);
    while (weft_roles_of_path(turns->roles, path) & WEFT_ROLE_POLL && frame != WEFT_NONE &&
           (path->site >= model->n_sites ||
            model->regions[model->frames[frame].region].name != model->sites[path->site].function))
        frame = model->frames[frame].parent;
    return frame;
}

WeftInstance
weft_sampled_prefer_poll(const WeftTurns *turns, WeftInstance last)
{
    const WeftModel *model = turns->model;
    const WeftLocation *location = &model->locations[last.location];
    const WeftInstance before = {last.location, last.step - 1};

    return last.step > 0 && location->n_stacks > 0 && !is_in_mpi(turns, last) &&
                   weft_roles_of_path(turns->roles, weft_instance_get_path(model, before)) &
                       WEFT_ROLE_POLL &&
                   location->calls.span.start + location->stacks[location->n_stacks - 1].time -
                           weft_instance_get_span(model, last).start <
                       weft_model_to_ticks(model, BETWEEN_POLLS_S)
               ? before
               : last;
}

static void
clear_group(gpointer group)
{
    g_array_unref(((WeftStackGroup *)group)->ranks);
}

static void
join(GArray *groups, WeftIdMap *positions, const WeftTurns *turns, WeftInstance last,
     gboolean is_worker)
{
    const WeftRank rank = turns->model->locations[last.location].process;
    WeftStackGroup group = {NULL, last, weft_sampled_find_last(turns, last), is_in_mpi(turns, last),
                            is_worker};
    const guint64 key =
        weft_id_hash(weft_place_of_path(weft_instance_get_path(turns->model, last))) +
        weft_id_pair(group.frame, (guint32)is_worker);

    if (is_worker && group.frame == WEFT_NONE)
        return;
    if (weft_id_map_lookup(positions, key) == WEFT_ID_ABSENT) {
        group.ranks = g_array_new(FALSE, FALSE, sizeof(WeftRank));
        weft_id_map_insert(positions, key, groups->len);
        g_array_append_val(groups, group);
    }

    GArray *ranks = g_array_index(groups, WeftStackGroup, weft_id_map_lookup(positions, key)).ranks;
    if (ranks->len == 0 || g_array_index(ranks, WeftRank, ranks->len - 1) != rank)
        g_array_append_val(ranks, rank);
}

static int
compare_groups(gconstpointer left, gconstpointer right)
{
    const WeftStackGroup *a = left;
    const WeftStackGroup *b = right;

    return a->is_in_mpi != b->is_in_mpi ? a->is_in_mpi - b->is_in_mpi
                                        : WEFT_COMPARE(a->ranks->len, b->ranks->len);
}

GArray *
weft_sampled_group_last(const WeftTurns *turns, const WeftHang *hang)
{
    const WeftModel *model = turns->model;
    GArray *groups = g_array_new(FALSE, FALSE, sizeof(WeftStackGroup));
    g_auto(WeftIdMap) positions = {0};
    gboolean has_stacks = FALSE;

    g_array_set_clear_func(groups, clear_group);
    for (WeftLocationId id = 0; id < model->n_locations; id++)
        has_stacks |= model->locations[id].n_stacks > 0;
    for (WeftLocationId id = 0; id < model->n_locations && has_stacks && !hang->is_finished; id++) {
        const WeftLocation *location = &model->locations[id];
        const WeftLastStand *stand =
            location->process < model->n_ranks ? &hang->stands[location->process] : NULL;
        const WeftInstance last = {id, location->calls.time.length - 1};

        if (!stand || stand->state == WEFT_STAND_FINISHED || location->calls.time.length == 0)
            continue;
        if (stand->call.location == id)
            join(groups, &positions, turns, weft_sampled_prefer_poll(turns, stand->call), FALSE);
        else if (weft_instance_get_path(model, last)->depth > 0)
            join(groups, &positions, turns, last, location->thread > 0);
    }
    g_array_sort(groups, compare_groups);
    return groups;
}
