#include "config.h"

#include "layout/animation/bundles.h"

#include "layout/animation/show.h"

#include <math.h>

#define PATCH_SIZE 84.0
#define LEAST_PATCHES 8
/* Of a patch's size. */
#define RADIUS_SHARE 0.2
#define WIDTH_SHARE 0.035
#define SUM_WIDTH_SHARE 0.085
#define WRAP_SHARE 0.55
#define LEAST_WIDTH 0.8
#define DETOUR 0.12
#define OPACITY 0.75
/* Of all that are drawn, in pixels. */
#define MAX_LENGTH 120000.0

enum {
    /* Of one table in one frame. The others are taken to be like them. */
    MAX_ROWS = 16,
    /* The same for the senders in view, in a draft. */
    MAX_SENDERS = 8192,
};

static void
clear_patches(gpointer data)
{
    g_free(((WeftPatches *)data)->of_seat);
    g_free(((WeftPatches *)data)->seats);
}

static GArray *
make_patches(const WeftStage *stage)
{
    const WeftBox area = weft_box_intersect(stage->bounds, stage->area);
    const double size =
        CLAMP(MAX(area.width, area.height) / LEAST_PATCHES, PATCH_SIZE / 2, PATCH_SIZE);
    const guint32 columns = (guint32)MAX(round(area.width / size), 1);
    const guint32 rows = (guint32)MAX(round(area.height / size), 1);
    g_autofree guint32 *counts = g_new0(guint32, (gsize)columns * rows);
    const WeftPatches patches = {g_new(guint32, stage->n_seats), size,
                                 g_new0(WeftSeat, (gsize)columns * rows)};

    for (guint32 i = 0; i < stage->n_seats; i++) {
        const WeftPoint centre = stage->seats[i].centre;

        patches.of_seat[i] = WEFT_NONE;
        if (!weft_box_contains(area, centre))
            continue;

        const guint32 patch = patches.of_seat[i] =
            MIN((guint32)((centre.y - area.y) / area.height * rows), rows - 1) * columns +
            MIN((guint32)((centre.x - area.x) / area.width * columns), columns - 1);
        patches.seats[patch].centre = weft_point_move(patches.seats[patch].centre, centre, 1);
        counts[patch]++;
    }
    for (guint32 patch = 0; patch < columns * rows; patch++)
        patches.seats[patch] =
            (WeftSeat){.centre = weft_point_move((WeftPoint){0}, patches.seats[patch].centre,
                                                 1.0 / MAX(counts[patch], 1)),
                       .radius = size * RADIUS_SHARE};
    return weft_memo_wrap(&patches, sizeof patches, clear_patches);
}

WeftBundles
weft_bundles_begin(const WeftStage *stage)
{
    static const WeftMemoKind kind = {.follows = WEFT_CHANGE_STAGE};
    GArray *owner = weft_stage_look_up(stage, &kind);

    if (!owner) {
        owner = make_patches(stage);
        weft_stage_keep(stage, &kind, owner);
    }
    return (WeftBundles){stage, g_array_index(owner, WeftPatches, 0), owner, TRUE,
                         g_array_new(FALSE, FALSE, sizeof(WeftMessageBundle))};
}

void
weft_bundles_clear(WeftBundles *bundles)
{
    g_array_unref(bundles->owner);
    g_array_unref(bundles->bundles);
    weft_id_map_clear(&bundles->positions);
}

void
weft_bundles_add(WeftBundles *bundles, guint32 from, guint32 to, const WeftTraffic *traffic,
                 double strength)
{
    const WeftStage *stage = bundles->stage;

    if (bundles->patches.of_seat[from] == WEFT_NONE || bundles->patches.of_seat[to] == WEFT_NONE)
        return;

    WeftMessageBundle empty = {bundles->patches.of_seat[from], bundles->patches.of_seat[to],
                               .is_stray =
                                   bundles->may_stray && weft_stage_is_stray(stage, from, to)};
    const WeftRoute route = empty.from != empty.to && stage->lattice->n_axes > 1 && !empty.is_stray
                                ? weft_route_find(stage, from, to)
                                : (WeftRoute){0};
    const guint64 key =
        weft_id_pair(empty.from, empty.to) * 4 + (empty.is_stray ? 2 : 0) + (route.wraps ? 1 : 0);
    guint64 position = weft_id_map_lookup(&bundles->positions, key);

    if (position == WEFT_ID_ABSENT) {
        position = bundles->bundles->len;
        weft_id_map_insert(&bundles->positions, key, position);
        if (route.wraps)
            empty.wrap = weft_point_get_direction(route.from, route.exit);
        g_array_append_val(bundles->bundles, empty);
    }

    WeftMessageBundle *bundle = &g_array_index(bundles->bundles, WeftMessageBundle, position);
    weft_traffic_merge(&bundle->traffic, traffic);
    bundle->strength = MAX(bundle->strength, strength);
}

static double
weigh(const WeftMessageBundle *bundle)
{
    return bundle->traffic.bytes + (double)bundle->traffic.count;
}

static int
compare_bundles(gconstpointer a, gconstpointer b)
{
    return WEFT_COMPARE(weigh(b), weigh(a));
}

static WeftRoute
find_route(const WeftBundles *bundles, const WeftMessageBundle *bundle)
{
    const WeftSeat *from = &bundles->patches.seats[bundle->from];
    const WeftSeat *to = &bundles->patches.seats[bundle->to];

    if (bundle->wrap.x != 0 || bundle->wrap.y != 0)
        return weft_route_wrap(
            from, to,
            weft_point_move((WeftPoint){0}, bundle->wrap, bundles->patches.size * WRAP_SHARE));
    return weft_route_between(
        from, to,
        weft_point_distance(from->centre, to->centre) < 1.6 * bundles->patches.size ? 0 : DETOUR);
}

void
weft_bundles_draw(WeftBundles *bundles, WeftHeat *heat, WeftScene *scene)
{
    const double widest = bundles->patches.size * (heat ? SUM_WIDTH_SHARE : WIDTH_SHARE);
    double room = MAX_LENGTH;
    double most[2] = {0};

    g_array_sort(bundles->bundles, compare_bundles);
    for (guint i = 0; i < bundles->bundles->len && heat; i++)
        weft_heat_include(heat,
                          g_array_index(bundles->bundles, WeftMessageBundle, i).traffic.bytes);
    for (guint i = 0; i < bundles->bundles->len; i++) {
        const WeftMessageBundle *bundle = &g_array_index(bundles->bundles, WeftMessageBundle, i);
        const gboolean is_inside = bundle->from == bundle->to;
        const WeftRoute route = find_route(bundles, bundle);

        if (room < 0 && !is_inside && route.is_curved)
            continue;
        most[is_inside] = MAX(most[is_inside], weigh(bundle));

        const double share = sqrt(weigh(bundle) / most[is_inside]);
        const double width = MAX(widest * share, LEAST_WIDTH);
        const WeftStroke stroke = {bundle->is_stray ? WEFT_INK_STRAY
                                   : heat           ? weft_heat_get_ink(heat, bundle->traffic.bytes)
                                                    : WEFT_INK_MESSAGE,
                                   width,
                                   OPACITY * sqrt(bundle->strength),
                                   0,
                                   heat ? 0 : 4 + 2 * width,
                                   heat ? WEFT_SIGN_TRAFFIC : WEFT_SIGN_BUNDLE,
                                   weft_scene_add_set(scene, weft_query_for_all(WEFT_QUERY_NOTHING),
                                                      bundle->traffic, NULL)};
        if (is_inside) {
            WeftShape *ring = weft_scene_add_disc(
                scene, stroke.ink, bundles->patches.seats[bundle->from].centre,
                bundles->patches.size * RADIUS_SHARE * (heat ? 0.75 : 0.5) * MAX(share, 0.3));

            ring->disc.outline = MAX(width / 2, 1);
            ring->opacity = stroke.opacity;
            ring->sign = stroke.sign;
            ring->subject = stroke.subject;
        } else {
            weft_route_add(&route, 1, &stroke, scene);
            room -= weft_route_get_length(&route) * MAX(width / 2, 1);
        }
    }
}

/* Only the sender's own columns are read: to look up each receive would take a frame's time. It
 * stands for @n_senders. */
static void
add_recent(WeftShow *show, WeftBundles *bundles, WeftLocationId id, WeftSide side,
           guint32 n_senders)
{
    const WeftStage *stage = show->stage;
    const WeftFilter *filter = stage->scope->filter;
    const WeftLocation *location = &show->model->locations[id];
    const WeftMessageEnds *ends = &location->ends[side];
    const WeftRowRange rows =
        weft_column_find_span(&ends->posted, location->calls.span.start, show->recent);
    const WeftRow count = rows.end - rows.first;
    const WeftRow stride = (count / MAX_ROWS + 1) | 1;
    const double freshness =
        count ? weft_show_get_freshness(show,
                                        location->calls.span.start +
                                            (WeftTicks)weft_column_get(&ends->posted, rows.end - 1))
              : 0;

    show->tally.is_sampled |= stride > 1;
    for (WeftRow row = rows.first; row < rows.end; row += stride) {
        const WeftChannel channel = ends->channels[weft_column_get(&ends->channel, row)];
        const guint32 own = stage->seat_of_location[id];
        const guint32 peer = weft_stage_find_seat_of_rank(stage, channel.peer);
        const WeftMessage message = {.send = {id, side, row},
                                     .tag = (WeftTag)weft_column_get(&ends->tag, row),
                                     .bytes = weft_column_get(&ends->bytes, row)};
        const gboolean is_fetched = side == WEFT_TRANSFERS && message.tag == WEFT_GET;
        const WeftRow n_alike = MIN(stride, rows.end - row) * n_senders;

        if (peer == WEFT_NONE || !weft_filter_has_communicator(filter, channel.communicator) ||
            !weft_message_is_within(&message, filter->tag, filter->bytes))
            continue;
        weft_bundles_add(bundles, is_fetched ? peer : own, is_fetched ? own : peer,
                         &(WeftTraffic){n_alike, (double)message.bytes * (double)n_alike},
                         freshness);
        show->tally.signs[WEFT_SIGN_BUNDLE] += n_alike;
    }
}

void
weft_show_add_bundles(WeftShow *show, WeftScene *scene)
{
    const WeftScope *scope = show->stage->scope;
    g_auto(WeftBundles) bundles = weft_bundles_begin(show->stage);
    g_autofree WeftLocationId *senders = g_new0(WeftLocationId, scope->locations->len);
    guint32 count = 0;

    /* A bundle has both its ends in view. */
    for (guint i = 0; i < scope->locations->len; i++) {
        senders[count] = weft_scope_get_location(scope, i);
        count +=
            bundles.patches.of_seat[show->stage->seat_of_location[senders[count]]] != WEFT_NONE;
    }

    const guint32 stride =
        show->request->allows_draft && count > 2 * MAX_SENDERS ? count / MAX_SENDERS : 1;
    scene->is_draft |= stride > 1;
    for (guint32 first = 0; first < count; first += stride) {
        /* One from anywhere among each few, since a fixed stride could pick columns of a grid. */
        const guint32 n_alike = MIN(stride, count - first);
        const WeftLocationId id = senders[first + weft_id_hash(first) % n_alike];

        add_recent(show, &bundles, id, WEFT_SENDS, n_alike);
        if (show->model->totals.transfers > 0)
            add_recent(show, &bundles, id, WEFT_TRANSFERS, n_alike);
    }
    weft_bundles_draw(&bundles, NULL, scene);
}
