#include "config.h"

#include "layout/animation/sums.h"

#include "layout/animation/bundles.h"
#include "layout/memo.h"
#include "layout/units.h"
#include "trace/track.h"

#include <glib/gi18n.h>
#include <math.h>
#include <stdlib.h>

#define PALEST_EDGE 0.25
#define EDGE_OPACITY 0.55
#define FAR_OPACITY 0.3
#define STRAY_OPACITY 0.9
#define LEAST_WIDTH 1.0
/* Of a seat's radius, for the most traffic. */
#define WIDTH_SHARE 0.17
/* How much paler an edge at the back is. */
#define HAZE 0.6
#define NODE_EDGE_WIDTH 9.0
#define NAME_DROP 9.0
#define MIN_LABELLED_WIDTH 170.0

enum {
    MAX_EDGES = 8192,
};

typedef struct {
    double figures[WEFT_SHADE_BYTES + 1];
} Figures;

typedef struct {
    WeftTraffic all;
    WeftTraffic stray;
    WeftTraffic between_nodes;
    WeftHeat heat;
} Totals;

static int
compare_flows(gconstpointer a, gconstpointer b)
{
    return WEFT_COMPARE(((const WeftFlow *)b)->traffic.bytes, ((const WeftFlow *)a)->traffic.bytes);
}

static GArray *
sum_by_bin(const WeftScope *scope, const guint32 *bins)
{
    GArray *flows = weft_traffic_by_pair(scope, bins);

    g_array_sort(flows, compare_flows);
    return flows;
}

static GArray *
sum_pairs(const WeftRequest *request, const WeftScope *scope)
{
    return sum_by_bin(scope, NULL);
}

static GArray *
sum_nodes(const WeftRequest *request, const WeftScope *scope)
{
    g_autofree guint32 *nodes = g_new(guint32, scope->model->n_processes);

    for (WeftProcessId process = 0; process < scope->model->n_processes; process++)
        nodes[process] = scope->model->processes[process].node;
    return sum_by_bin(scope, nodes);
}

static const WeftMemoKind pairs_kind = {TRUE, sum_pairs};

static GArray *
sum_totals(const WeftRequest *request, const WeftScope *scope)
{
    const WeftModel *model = scope->model;
    g_autoptr(GArray) flows = weft_memo_recall(request, scope, &pairs_kind);
    g_auto(WeftLattice) lattice =
        weft_lattice_begin(model, weft_lattice_choose(model, scope->filter->communicator));
    Totals totals = {.heat.dup_text = weft_units_dup_total_bytes};

    for (guint i = 0; i < flows->len; i++) {
        const WeftFlow *flow = &g_array_index(flows, WeftFlow, i);

        weft_traffic_merge(&totals.all, &flow->traffic);
        weft_heat_include(&totals.heat, flow->traffic.bytes);
        if (lattice.topology && !weft_lattice_joins(&lattice, flow->source, flow->destination))
            weft_traffic_merge(&totals.stray, &flow->traffic);
        if (model->processes[flow->source].node != model->processes[flow->destination].node)
            weft_traffic_merge(&totals.between_nodes, &flow->traffic);
    }
    return g_array_append_val(g_array_new(FALSE, FALSE, sizeof totals), totals);
}

/* By process. Times are of its first thread. */
static GArray *
sum_ranks(const WeftRequest *request, const WeftScope *scope)
{
    const WeftModel *model = scope->model;
    g_autoptr(GArray) flows = weft_memo_recall(request, scope, &pairs_kind);
    GArray *ranks = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(Figures)), model->n_processes);

    for (guint i = 0; i < flows->len; i++) {
        const WeftFlow *flow = &g_array_index(flows, WeftFlow, i);

        g_array_index(ranks, Figures, flow->source).figures[WEFT_SHADE_BYTES] +=
            flow->traffic.bytes;
    }
    for (guint i = 0; i < scope->locations->len; i++) {
        const WeftLocation *location = &model->locations[weft_scope_get_location(scope, i)];
        const WeftTrack track = weft_track_get(&location->calls, WEFT_TRACK_INNERMOST);
        double *figures = g_array_index(ranks, Figures, location->process).figures;
        WeftMix mix;

        if (location->thread > 0 || location->n_events == 0)
            continue;
        weft_track_measure(&track, (const WeftTicks[]){scope->span.start, scope->span.end}, 1,
                           &mix);
        for (guint slot = 0; slot < location->calls.n_slots; slot++) {
            const WeftCategory category = location->calls.slot_categories[slot];

            if (category == WEFT_CATEGORY_COMPUTE ||
                (weft_category_is_mpi(category) && category != WEFT_CATEGORY_MPI_OTHER))
                figures[category == WEFT_CATEGORY_COMPUTE ? WEFT_SHADE_TIME : WEFT_SHADE_WAIT] +=
                    weft_model_to_seconds(model, mix.ticks[slot]);
        }
    }
    return ranks;
}

static void
shade_ranks(const WeftStage *stage, WeftSums *sums)
{
    static const WeftMemoKind kind = {TRUE, sum_ranks};
    const WeftShade shade = stage->request->settings.shade;
    g_autoptr(GArray) ranks = weft_memo_recall(stage->request, stage->scope, &kind);

    sums->ranks.dup_text =
        shade == WEFT_SHADE_BYTES ? weft_units_dup_total_bytes : weft_units_dup_duration;
    sums->ranks.is_always_linear = TRUE;
    sums->inks = g_new(WeftInk, stage->n_seats);
    for (guint32 i = 0; i < stage->n_seats; i++)
        weft_heat_include(&sums->ranks,
                          g_array_index(ranks, Figures, stage->seats[i].process).figures[shade]);
    for (guint32 i = 0; i < stage->n_seats; i++)
        sums->inks[i] = weft_heat_get_ink(
            &sums->ranks, g_array_index(ranks, Figures, stage->seats[i].process).figures[shade]);
}

static double
get_strength(WeftInk heat)
{
    return (double)(heat - WEFT_INK_FIRST_HEAT) / (WEFT_N_HEAT_LEVELS - 1);
}

/* So far beyond the stage that no way between them bends into it. */
static inline gboolean
lies_aside(const WeftStage *stage, WeftPoint a, WeftPoint b)
{
    const WeftBox near =
        weft_box_grow(stage->area, stage->pitch + fabs(a.x - b.x) + fabs(a.y - b.y));

    return !weft_box_contains(near, a);
}

static gboolean
add_edge(WeftShow *show, const WeftSums *sums, const WeftFlow *flow, WeftScene *scene)
{
    const WeftStage *stage = show->stage;
    const guint32 from = weft_stage_find_seat_of_rank(stage, flow->source);
    const guint32 to = weft_stage_find_seat_of_rank(stage, flow->destination);

    if (lies_aside(stage, stage->seats[from].centre, stage->seats[to].centre))
        return TRUE;

    const WeftRoute route = weft_route_find(stage, from, to);
    const WeftInk ink = weft_heat_get_ink(&sums->edges, flow->traffic.bytes);
    const gboolean is_stray = weft_stage_is_stray(stage, from, to);
    WeftQuery query = weft_query_for_span(WEFT_QUERY_MESSAGES, stage->scope);

    if (stage->houses &&
        show->model->processes[flow->source].node != show->model->processes[flow->destination].node)
        return TRUE;
    if (!weft_show_admit(show, &route))
        return !weft_stage_shows(stage, route.from) && !weft_stage_shows(stage, route.to);
    query.source = (WeftBounds){flow->source, flow->source};
    query.destination = (WeftBounds){flow->destination, flow->destination};

    WeftStroke stroke = {
        ink, MAX(stage->radius * WIDTH_SHARE * get_strength(ink), LEAST_WIDTH),
        (route.is_curved && stage->plan == WEFT_PLAN_GRID ? FAR_OPACITY : EDGE_OPACITY) *
            (1 - HAZE * stage->seats[from].depth),
        .sign = WEFT_SIGN_TRAFFIC,
        .subject = weft_scene_add_set(
            scene, query, flow->traffic,
            is_stray ? _("The declared topology does not join these ranks.") : NULL)};
    if (is_stray)
        stroke = (WeftStroke){WEFT_INK_STRAY,
                              MAX(stroke.width * 0.7, LEAST_WIDTH),
                              STRAY_OPACITY,
                              2 * WEFT_DASH,
                              0,
                              WEFT_SIGN_STRAY,
                              stroke.subject};
    weft_route_add(&route, 1, &stroke, scene);
    return TRUE;
}

static void
add_bundled(const WeftStage *stage, WeftSums *sums, WeftScene *scene)
{
    static const WeftMemoKind kind = {.is_of_span = TRUE, .follows = WEFT_CHANGE_STAGE};
    g_auto(WeftBundles) bundles = weft_bundles_begin(stage);
    g_autoptr(GArray) kept = weft_stage_look_up(stage, &kind);

    bundles.may_stray = sums->stray.count > 0;
    for (guint i = 0; !kept && i < sums->flows->len; i++) {
        const WeftFlow *flow = &g_array_index(sums->flows, WeftFlow, i);

        weft_bundles_add(&bundles, weft_stage_find_seat_of_rank(stage, flow->source),
                         weft_stage_find_seat_of_rank(stage, flow->destination), &flow->traffic,
                         EDGE_OPACITY);
    }
    if (kept)
        g_array_append_vals(bundles.bundles, kept->data, kept->len);
    sums->edges.least = sums->edges.most = 0;
    weft_bundles_draw(&bundles, &sums->edges, scene);
    if (!kept)
        weft_stage_keep(stage, &kind, bundles.bundles);
}

static int
compare_house(const void *node, const void *house)
{
    return WEFT_COMPARE(*(const WeftNodeId *)node, ((const WeftHouse *)house)->node);
}

static const WeftHouse *
find_house(const WeftStage *stage, WeftNodeId node)
{
    return bsearch(&node, stage->houses->data, stage->houses->len, sizeof(WeftHouse),
                   compare_house);
}

/* As a disc that reaches its wall in the direction of the other. */
static WeftSeat
face(const WeftHouse *house, const WeftHouse *other)
{
    const WeftPoint centre = weft_box_get_centre(house->box);
    const WeftPoint ahead = weft_point_get_direction(centre, weft_box_get_centre(other->box));
    const double reach =
        MIN(house->box.width / 2 / fabs(ahead.x), house->box.height / 2 / fabs(ahead.y));

    return (WeftSeat){.centre = weft_point_move(centre, ahead, reach - 2 * NODE_EDGE_WIDTH),
                      .radius = 2 * NODE_EDGE_WIDTH};
}

static void
add_node_flow(WeftShow *show, const WeftSums *sums, const WeftFlow *flow, WeftScene *scene)
{
    const WeftHouse *from = find_house(show->stage, flow->source);
    const WeftHouse *to = find_house(show->stage, flow->destination);
    g_autofree char *bytes = weft_units_dup_total_bytes(flow->traffic.bytes);

    if (from == to) {
        g_autofree char *text = g_strdup_printf(_("%s inside"), bytes);

        if (from->box.width >= MIN_LABELLED_WIDTH)
            weft_scene_add_text(
                scene, WEFT_INK_DIM_TEXT,
                (WeftPoint){from->box.x + from->box.width - 4, from->box.y - NAME_DROP},
                WEFT_ALIGN_RIGHT, WEFT_TEXT_SMALL, text);
        return;
    }

    const WeftSeat ends[] = {face(from, to), face(to, from)};
    const WeftRoute route =
        weft_route_between(&ends[0], &ends[1],
                           weft_point_distance(ends[0].centre, ends[1].centre) >
                                   MAX(from->box.width, from->box.height) + 4 * NODE_EDGE_WIDTH
                               ? 0.15
                               : 0);
    const WeftInk ink = weft_heat_get_ink(&sums->edges, flow->traffic.bytes);
    const double width =
        MIN(NODE_EDGE_WIDTH, from->box.width / 8) * (0.25 + 0.75 * get_strength(ink));
    if (weft_show_admit(show, &route))
        weft_route_add(
            &route, 1,
            &(WeftStroke){ink, width, EDGE_OPACITY, 0, 3 + 1.6 * width, WEFT_SIGN_TRAFFIC,
                          weft_scene_add_set(scene, weft_query_for_all(WEFT_QUERY_NOTHING),
                                             flow->traffic, _("Between two nodes."))},
            scene);
}

static void
add_node_flows(WeftShow *show, WeftSums *sums, WeftScene *scene)
{
    static const WeftMemoKind kind = {TRUE, sum_nodes};
    g_autoptr(GArray) flows = weft_memo_recall(show->request, show->stage->scope, &kind);

    for (guint i = 0; i < MIN(flows->len, MAX_EDGES); i++) {
        const WeftFlow *flow = &g_array_index(flows, WeftFlow, i);

        weft_heat_include(&sums->edges,
                          flow->source == flow->destination ? 0 : flow->traffic.bytes);
    }
    for (guint i = 0; i < MIN(flows->len, MAX_EDGES); i++)
        add_node_flow(show, sums, &g_array_index(flows, WeftFlow, i), scene);
}

WeftSums
weft_sums_begin(const WeftStage *stage)
{
    static const WeftMemoKind totals_kind = {TRUE, sum_totals};
    g_autoptr(GArray) kept = weft_memo_recall(stage->request, stage->scope, &totals_kind);
    const Totals *totals = &g_array_index(kept, Totals, 0);
    WeftSums sums = {totals->heat, .all = totals->all, .stray = totals->stray,
                     .between_nodes = totals->between_nodes,
                     .flows = weft_memo_recall(stage->request, stage->scope, &pairs_kind)};

    if (stage->request->settings.shade != WEFT_SHADE_STATE)
        shade_ranks(stage, &sums);
    return sums;
}

void
weft_sums_add_edges(WeftSums *sums, WeftShow show, WeftScene *scene)
{
    const WeftStage *stage = show.stage;
    const guint count = sums->flows->len;
    guint n_drawn = stage->is_dense ? count : 0;

    sums->edges.palest = PALEST_EDGE;
    if (stage->houses)
        add_node_flows(&show, sums, scene);
    else if (stage->is_dense)
        add_bundled(stage, sums, scene);
    for (guint i = 0, first = scene->sets->len;
         i < count && scene->sets->len - first < MAX_EDGES && !stage->is_dense; i++)
        n_drawn += (guint)add_edge(&show, sums, &g_array_index(sums->flows, WeftFlow, i), scene);
    sums->is_thinned = n_drawn < sums->flows->len;
}

void
weft_sums_clear(WeftSums *sums)
{
    g_free(sums->inks);
    g_clear_pointer(&sums->flows, g_array_unref);
}
