#include "config.h"

#include "layout/animation/bundles.h"

#include "layout/animation/show.h"

#include <math.h>

#define PATCH_SIZE 72.0
#define PATCH_RADIUS 11.0
#define MAX_WIDTH 5.0
#define LEAST_WIDTH 0.8
#define DETOUR 0.12
#define OPACITY 0.75
/* Of all that are drawn, in pixels. */
#define MAX_LENGTH 120000.0

enum {
    /* Of one table in one frame. The others are taken to be like them. */
    MAX_ROWS = 16,
};

WeftBundles
weft_bundles_begin(const WeftStage *stage)
{
    const WeftBox area = stage->area;
    const double size = stage->pitch * MAX(round(PATCH_SIZE / stage->pitch), 1);
    const guint32 columns = (guint32)(area.width / size) + 1;
    const guint32 n_patches = columns * ((guint32)(area.height / size) + 1);
    g_autofree guint32 *counts = g_new0(guint32, n_patches);
    WeftBundles bundles = {stage, g_new(guint32, stage->n_seats), g_new0(WeftSeat, n_patches),
                           g_array_new(FALSE, FALSE, sizeof(WeftBundle))};

    for (guint32 i = 0; i < stage->n_seats; i++) {
        const WeftPoint centre = stage->seats[i].centre;
        const guint32 patch = weft_box_contains(area, centre)
                                  ? (guint32)((centre.y - area.y) / size) * columns +
                                        (guint32)((centre.x - area.x) / size)
                                  : WEFT_NONE;

        bundles.patch_of_seat[i] = patch;
        if (patch != WEFT_NONE)
            bundles.patches[patch] =
                (WeftSeat){.centre = weft_point_between(bundles.patches[patch].centre, centre,
                                                        1.0 / ++counts[patch]),
                           .radius = PATCH_RADIUS};
    }
    return bundles;
}

void
weft_bundles_clear(WeftBundles *bundles)
{
    g_free(bundles->patch_of_seat);
    g_free(bundles->patches);
    g_array_unref(bundles->bundles);
    weft_id_map_clear(&bundles->positions);
}

void
weft_bundles_add(WeftBundles *bundles, guint32 from, guint32 to, const WeftTraffic *traffic,
                 double strength)
{
    const WeftBundle empty = {bundles->patch_of_seat[from], bundles->patch_of_seat[to],
                              .is_stray = weft_stage_is_stray(bundles->stage, from, to)};
    const guint64 key = weft_id_pair(empty.from, empty.to) * 2 + (guint)empty.is_stray;
    guint64 position = weft_id_map_lookup(&bundles->positions, key);

    if (empty.from == WEFT_NONE || empty.to == WEFT_NONE)
        return;
    if (position == WEFT_ID_ABSENT) {
        position = bundles->bundles->len;
        weft_id_map_insert(&bundles->positions, key, position);
        g_array_append_val(bundles->bundles, empty);
    }

    WeftBundle *bundle = &g_array_index(bundles->bundles, WeftBundle, position);
    weft_traffic_merge(&bundle->traffic, traffic);
    bundle->strength = MAX(bundle->strength, strength);
}

static double
weigh(const WeftBundle *bundle)
{
    return bundle->traffic.bytes + (double)bundle->traffic.count;
}

static int
compare_bundles(gconstpointer a, gconstpointer b)
{
    return WEFT_COMPARE(weigh(b), weigh(a));
}

void
weft_bundles_draw(WeftBundles *bundles, WeftSign sign, WeftScene *scene)
{
    double room = MAX_LENGTH;
    double most[2] = {0};

    g_array_sort(bundles->bundles, compare_bundles);
    for (guint i = 0; i < bundles->bundles->len && room > 0; i++) {
        const WeftBundle *bundle = &g_array_index(bundles->bundles, WeftBundle, i);
        const WeftSeat *from = &bundles->patches[bundle->from];
        const WeftSeat *to = &bundles->patches[bundle->to];
        const gboolean is_inside = from == to;
        const double share =
            sqrt(weigh(bundle) / (most[is_inside] = MAX(most[is_inside], weigh(bundle))));
        const WeftStroke stroke = {bundle->is_stray           ? WEFT_INK_STRAY
                                   : sign == WEFT_SIGN_BUNDLE ? WEFT_INK_MESSAGE
                                                              : WEFT_INK_BAR,
                                   MAX(MAX_WIDTH * share, LEAST_WIDTH),
                                   OPACITY * bundle->strength,
                                   0,
                                   4 + 2 * MAX_WIDTH * share,
                                   sign,
                                   weft_scene_add_set(scene, weft_query_for_all(WEFT_QUERY_NOTHING),
                                                      bundle->traffic, NULL)};

        if (is_inside) {
            WeftShape *ring = weft_scene_add_disc(scene, stroke.ink, from->centre,
                                                  (PATCH_RADIUS - 3) * MAX(share, 0.3));

            ring->disc.outline = 2;
            ring->opacity = stroke.opacity;
            ring->sign = sign;
            ring->subject = stroke.subject;
            continue;
        }

        const WeftRoute route = weft_route_between(from, to, DETOUR);
        weft_route_add(&route, 1, &stroke, scene);
        room -= weft_route_get_length(&route) * MAX(stroke.width / 2, 1);
    }
}

/* Only the sender's own columns are read: to look up each receive would take a frame's time. */
static void
add_recent(WeftShow *show, WeftBundles *bundles, WeftLocationId id, WeftSide side)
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
        const WeftRow n_alike = MIN(stride, rows.end - row);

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

    for (guint i = 0; i < scope->locations->len; i++) {
        add_recent(show, &bundles, weft_scope_get_location(scope, i), WEFT_SENDS);
        if (show->model->totals.transfers > 0)
            add_recent(show, &bundles, weft_scope_get_location(scope, i), WEFT_TRANSFERS);
    }
    weft_bundles_draw(&bundles, WEFT_SIGN_BUNDLE, scene);
}
