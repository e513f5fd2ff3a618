#include "config.h"

#include "analysis/patterns/ways.h"

#include "analysis/exchange.h"
#include "analysis/topology.h"
#include "trace/collective-table.h"

#include <math.h>

typedef struct {
    const WeftModel *model;
    WeftWays result;
    WeftIdMap *positions; /* For each communicator, by source and destination. */
    WeftCommunicatorId *homes;
} Builder;

static WeftPosts *
find_posts(Builder *builder, WeftCommunicatorId communicator, WeftRank source, WeftRank destination)
{
    GArray *ways = builder->result.ways;

    if (communicator == WEFT_NONE || source == WEFT_NONE || destination == WEFT_NONE ||
        source == destination)
        return NULL;

    WeftIdMap *positions = &builder->positions[builder->homes[communicator]];
    const guint64 position = weft_id_map_lookup(positions, weft_id_pair(source, destination));
    if (position != WEFT_ID_ABSENT)
        return g_array_index(ways, WeftWay, position).posts;

    const WeftWay way = {builder->homes[communicator], source, destination, g_new0(WeftPosts, 1)};
    weft_id_map_insert(positions, weft_id_pair(source, destination), ways->len);
    g_array_append_val(ways, way);
    return way.posts;
}

/* All are gone through twice: the first time they are only counted. */
static void
add_post(Builder *builder, WeftPosts *posts, WeftPost post, double bytes)
{
    if (!posts)
        return;
    if (!posts->rows) {
        posts->len++;
        return;
    }
    posts->rows[posts->len++] = post;
    builder->result.count++;
    builder->result.bytes += bytes;
}

static void
add_messages(Builder *builder, const WeftLocation *location, WeftSide side)
{
    const WeftMessageEnds *ends = &location->ends[side];
    g_autofree WeftPosts **known = g_new0(WeftPosts *, 2 * (gsize)ends->n_channels + 1);

    for (guint32 row = 0; row < MIN(ends->posted.length, G_MAXUINT32); row++) {
        const guint64 number = weft_column_get(&ends->channel, row);
        const gboolean is_get =
            side == WEFT_TRANSFERS && weft_column_get(&ends->tag, row) == WEFT_GET;
        WeftPosts **posts = &known[2 * number + (guint)is_get];

        if (side == WEFT_SENDS && weft_column_get(&ends->partner, row) == 0)
            continue;
        if (!*posts) {
            const WeftChannel channel = ends->channels[number];

            *posts =
                find_posts(builder, channel.communicator, is_get ? channel.peer : location->process,
                           is_get ? location->process : channel.peer);
        }
        add_post(
            builder, *posts,
            (WeftPost){location->calls.span.start + (WeftTicks)weft_column_get(&ends->posted, row),
                       row, (guint16)location->thread,
                       side == WEFT_SENDS ? WEFT_POST_SEND
                       : is_get           ? WEFT_POST_GET
                                          : WEFT_POST_PUT},
            (double)weft_column_get(&ends->bytes, row));
    }
}

/* Those that @rank sends to, once for each message. */
static void
list_neighbours(const WeftLattice *lattice, WeftRank rank, GArray *ranks)
{
    const WeftModel *model = lattice->model;
    const guint32 place = lattice->place_of_process[rank];
    WeftRowRange edges = lattice->topology->edges;

    g_array_set_size(ranks, 0);
    for (guint i = 0; i < 2 * lattice->n_axes && place != WEFT_NONE; i++) {
        const guint32 next = weft_axis_step(&lattice->axes[i / 2], place, i % 2 ? 1 : -1);

        if (next != WEFT_NONE)
            g_array_append_val(
                ranks, weft_model_get_members(model, lattice->topology->communicator)[next]);
    }
    for (WeftRow end = edges.end; edges.first < end;) {
        const WeftRow middle = edges.first + (end - edges.first) / 2;

        if (model->edges[middle].source < rank)
            edges.first = middle + 1;
        else
            end = middle;
    }
    for (; edges.first < edges.end && model->edges[edges.first].source == rank; edges.first++)
        g_array_append_val(ranks, model->edges[edges.first].destination);
}

static void
add_collective(Builder *builder, const WeftCollective *collective, const WeftLattice *lattice)
{
    g_autoptr(GArray) ranks = g_array_new(FALSE, FALSE, sizeof(WeftRank));

    for (guint32 i = 0; i < collective->n_ranks; i++) {
        const WeftCollectivePart part =
            weft_collective_table_get_part(builder->model, collective, i);
        const WeftLocation *location = &builder->model->locations[part.location];

        list_neighbours(lattice, location->process, ranks);
        for (guint j = 0; j < ranks->len && location->thread <= G_MAXUINT16; j++)
            add_post(builder,
                     find_posts(builder, collective->communicator, location->process,
                                g_array_index(ranks, WeftRank, j)),
                     (WeftPost){part.span.start, (guint32)part.row, (guint16)location->thread,
                                WEFT_POST_PART,
                                .n_peers = (guint8)MIN(ranks->len, WEFT_MAX_POST_PEERS)},
                     floor((double)part.sent / MIN(ranks->len, WEFT_MAX_POST_PEERS)));
    }
}

static void
add_collectives(Builder *builder)
{
    const WeftModel *model = builder->model;
    g_auto(WeftLattice) lattice = {model};

    for (WeftRow row = 0; row < model->n_collectives && model->n_topologies > 0; row++) {
        const WeftCollective *collective = &model->collectives[row];

        if (!collective->is_among_neighbours)
            continue;
        if (!lattice.topology || lattice.topology->communicator != collective->communicator) {
            weft_lattice_clear(&lattice);
            lattice = weft_lattice_begin(model, collective->communicator);
        }
        if (lattice.topology)
            add_collective(builder, collective, &lattice);
    }
}

static int
compare_ways(gconstpointer left, gconstpointer right)
{
    const WeftWay *a = left;
    const WeftWay *b = right;

    return a->communicator != b->communicator
               ? WEFT_COMPARE(a->communicator, b->communicator)
               : WEFT_COMPARE(weft_id_pair(a->source, a->destination),
                              weft_id_pair(b->source, b->destination));
}

static int
compare_posts(gconstpointer a, gconstpointer b, gpointer data)
{
    return WEFT_COMPARE(((const WeftPost *)a)->time, ((const WeftPost *)b)->time);
}

static void
put_in_order(const WeftWay *way)
{
    for (guint i = 1; i < way->posts->len; i++) {
        if (weft_way_get_post(way, i)->time < weft_way_get_post(way, i - 1)->time) {
            g_qsort_with_data(way->posts->rows, (int)way->posts->len, sizeof(WeftPost),
                              compare_posts, NULL);
            return;
        }
    }
}

static void
clear_way(gpointer way)
{
    g_free(((WeftWay *)way)->posts);
}

static void
add_all(Builder *builder, WeftProgress *progress)
{
    const WeftModel *model = builder->model;

    for (WeftLocationId id = 0; id < model->n_locations && !weft_progress_is_cancelled(progress);
         id++) {
        if (model->locations[id].thread > G_MAXUINT16)
            continue;
        add_messages(builder, &model->locations[id], WEFT_SENDS);
        add_messages(builder, &model->locations[id], WEFT_TRANSFERS);
    }
    add_collectives(builder);
}

WeftWays
weft_ways_build(const WeftModel *model, WeftStore *store, WeftProgress *progress)
{
    g_autofree WeftIdMap *positions = g_new0(WeftIdMap, model->n_communicators + 1);
    g_autofree WeftCommunicatorId *homes = g_new(WeftCommunicatorId, model->n_communicators + 1);
    Builder builder = {model, {g_array_new(FALSE, FALSE, sizeof(WeftWay))}, positions, homes};

    g_array_set_clear_func(builder.result.ways, clear_way);
    for (WeftCommunicatorId id = 0; id < model->n_communicators; id++)
        homes[id] = weft_communicator_is_sub_grid(model, id) ? model->communicators[id].parent : id;
    add_all(&builder, progress);
    for (guint i = 0; i < builder.result.ways->len; i++) {
        WeftPosts *posts = g_array_index(builder.result.ways, WeftWay, i).posts;

        *posts = (WeftPosts){weft_store_new_rows(store, WeftPost, posts->len)};
    }
    if (!weft_progress_is_cancelled(progress))
        add_all(&builder, progress);
    for (WeftCommunicatorId id = 0; id < model->n_communicators; id++)
        weft_id_map_clear(&positions[id]);
    g_array_sort(builder.result.ways, compare_ways);
    for (guint i = 0; i < builder.result.ways->len; i++)
        put_in_order(&g_array_index(builder.result.ways, WeftWay, i));
    return builder.result;
}

void
weft_ways_clear(WeftWays *ways)
{
    g_clear_pointer(&ways->ways, g_array_unref);
}

static WeftWay *
find_first(WeftWayList list, guint64 key)
{
    while (list.first < list.end) {
        WeftWay *middle = list.first + (list.end - list.first) / 2;

        if (weft_id_pair(middle->source, middle->destination) < key)
            list.first = middle + 1;
        else
            list.end = middle;
    }
    return list.first;
}

WeftWayList
weft_way_list_of_source(WeftWayList list, WeftRank source)
{
    return (WeftWayList){list.model, find_first(list, weft_id_pair(source, 0)),
                         find_first(list, weft_id_pair(source, WEFT_NONE))};
}

WeftWay *
weft_way_list_find(WeftWayList list, WeftRank source, WeftRank destination)
{
    WeftWay *way = find_first(list, weft_id_pair(source, destination));

    return way < list.end && way->source == source && way->destination == destination ? way : NULL;
}

static WeftRow
count_up_to(const WeftWay *way, WeftTicks time)
{
    WeftRow low = 0;

    for (WeftRow high = way->posts->len; low < high;) {
        const WeftRow middle = low + (high - low) / 2;

        if (weft_way_get_post(way, middle)->time <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

WeftRowRange
weft_way_find(const WeftWay *way, WeftSpan span)
{
    const WeftRow first = count_up_to(way, span.start - 1);
    const WeftRow end = count_up_to(way, span.end);

    return (WeftRowRange){first, MAX(first, end)};
}

static WeftMessageEnd
get_end(const WeftModel *model, const WeftWay *way, const WeftPost *post)
{
    return (WeftMessageEnd){
        model->processes[post->kind == WEFT_POST_GET ? way->destination : way->source]
                .first_location +
            post->thread,
        post->kind == WEFT_POST_SEND ? WEFT_SENDS : WEFT_TRANSFERS, post->row};
}

guint64
weft_way_get_bytes(const WeftModel *model, const WeftWay *way, WeftRow position)
{
    const WeftPost *post = weft_way_get_post(way, position);
    const WeftMessageEnd end = get_end(model, way, post);
    const WeftLocation *location = &model->locations[end.location];

    return post->kind == WEFT_POST_PART
               ? weft_column_get(&location->parts.sent, post->row) / post->n_peers
               : weft_column_get(&location->ends[end.side].bytes, post->row);
}

static WeftRow
get_collective(const WeftModel *model, const WeftWay *way, const WeftPost *post)
{
    return weft_column_get(&model->locations[get_end(model, way, post).location].parts.collective,
                           post->row);
}

/* The destination's part in the collective of @post. It never begins if there is none. */
static WeftSpan
find_partner_span(const WeftModel *model, const WeftWay *way, const WeftPost *post)
{
    const WeftCollective *collective = &model->collectives[get_collective(model, way, post)];

    for (guint32 low = 0, high = collective->n_ranks; low < high;) {
        const guint32 middle = low + (high - low) / 2;
        const WeftCollectivePart part = weft_collective_table_get_part(model, collective, middle);
        const WeftRank rank = model->locations[part.location].process;

        if (rank == way->destination)
            return part.span;
        if (rank < way->destination)
            low = middle + 1;
        else
            high = middle;
    }
    return (WeftSpan){post->time, post->time};
}

WeftCrossing
weft_way_get_crossing(const WeftModel *model, const WeftWay *way, WeftRow position)
{
    const WeftPost *post = weft_way_get_post(way, position);
    WeftMessage message = {.received = post->time};

    if (post->kind == WEFT_POST_PART)
        return (WeftCrossing){post->time,
                              find_partner_span(model, way, post).end,
                              0,
                              weft_way_get_bytes(model, way, position),
                              {WEFT_SUBJECT_COLLECTIVE, .row = get_collective(model, way, post)}};
    weft_message_table_get(model, get_end(model, way, post), &message);
    return (WeftCrossing){post->time, message.received, message.tag, message.bytes,
                          weft_subject_for_end(get_end(model, way, post))};
}

WeftTicks
weft_way_get_posting(const WeftModel *model, const WeftWay *way, WeftRow position)
{
    const WeftPost *post = weft_way_get_post(way, position);
    WeftMessage message;

    if (post->kind == WEFT_POST_PART)
        return find_partner_span(model, way, post).start;
    return post->kind == WEFT_POST_SEND &&
                   weft_message_table_get(model, get_end(model, way, post), &message)
               ? weft_exchange_get_posting(model, message.receive)
               : post->time;
}

gboolean
weft_way_crosses(const WeftModel *model, const WeftWay *way, WeftRow position, const WeftWay *back)
{
    const WeftCrossing own = weft_way_get_crossing(model, way, position);
    const WeftRow n_before = count_up_to(back, own.received - 1);

    return n_before > 0 && weft_way_get_crossing(model, back, n_before - 1).received > own.sent;
}

static void
reverse(WeftPost *first, WeftPost *end)
{
    for (; end - first > 1; first++) {
        const WeftPost post = *--end;

        *end = *first;
        *first = post;
    }
}

/* They change places with those before them, so that no more memory is needed. */
WeftWay
weft_way_take(WeftWay *way, WeftRowRange posts)
{
    const guint count = (guint)(posts.end - posts.first);
    WeftPost *rows = way->posts->rows;
    WeftWay taken = *way;

    if (posts.first > 0) {
        reverse(rows, rows + posts.first);
        reverse(rows + posts.first, rows + posts.end);
        reverse(rows, rows + posts.end);
    }
    taken.posts = g_new(WeftPosts, 1);
    *taken.posts = (WeftPosts){rows, count};
    *way->posts = (WeftPosts){rows + count, way->posts->len - count};
    return taken;
}
