/* Seats by a declared graph, or by who talks to whom in the whole run. */
#include "config.h"

#include "layout/memo.h"
#include "layout/stage/embedding.h"
#include "layout/stage/route.h"

#define MARGIN 0.55
#define MAX_STRETCH 1.6
#define EDGE_WIDTH 1.5
#define EDGE_HEAD 12.0
/* A little traffic, such as reports to rank 0, would pull all together. So a pair counts only with
 * this share of what each of the two has with its best partner. */
#define LEAST_SHARE 0.02
/* What a message weighs besides its bytes. */
#define MESSAGE_BYTES 64.0

static WeftStage
begin_seats(const WeftRequest *request, const WeftScope *scope)
{
    return weft_stage_begin(request, scope, NULL, (WeftBox){0}, (WeftCamera){0});
}

static void
add_edge(const WeftStage *stage, WeftRank source, WeftRank destination, GArray *edges)
{
    const WeftGraphEdge edge = {weft_stage_find_seat_of_rank(stage, source),
                                weft_stage_find_seat_of_rank(stage, destination)};

    if (edge.from != WEFT_NONE && edge.to != WEFT_NONE && edge.from != edge.to)
        g_array_append_val(edges, edge);
}

static GArray *
list_declared(const WeftStage *stage)
{
    const WeftModel *model = stage->scope->model;
    const WeftCommunicatorId id = weft_lattice_choose(model, stage->scope->filter->communicator);
    const WeftRowRange rows = model->topologies[model->communicators[id].topology].edges;
    GArray *edges = g_array_new(FALSE, FALSE, sizeof(WeftGraphEdge));

    for (WeftRow row = rows.first; row < rows.end; row++)
        add_edge(stage, model->edges[row].source, model->edges[row].destination, edges);
    return edges;
}

static GArray *
embed_declared(const WeftRequest *request, const WeftScope *scope)
{
    g_auto(WeftStage) stage = begin_seats(request, scope);
    g_autoptr(GArray) edges = list_declared(&stage);

    return weft_embedding_make(edges->len ? stage.n_seats : 0, edges);
}

static double
weigh(const WeftFlow *flow)
{
    return flow->source == flow->destination
               ? 0
               : flow->traffic.bytes + MESSAGE_BYTES * (double)flow->traffic.count;
}

static GArray *
embed_traffic(const WeftRequest *request, const WeftScope *scope)
{
    g_auto(WeftStage) stage = begin_seats(request, scope);
    WeftScope whole = *scope;

    whole.span = (WeftSpan){0, scope->model->duration};

    g_autoptr(GArray) flows = weft_traffic_by_pair(&whole, NULL);
    g_autoptr(GArray) edges = g_array_new(FALSE, FALSE, sizeof(WeftGraphEdge));
    g_autofree double *most = g_new0(double, scope->model->n_processes);
    for (guint i = 0; i < flows->len; i++) {
        const WeftFlow *flow = &g_array_index(flows, WeftFlow, i);

        most[flow->source] = MAX(most[flow->source], weigh(flow));
        most[flow->destination] = MAX(most[flow->destination], weigh(flow));
    }
    for (guint i = 0; i < flows->len; i++) {
        const WeftFlow *flow = &g_array_index(flows, WeftFlow, i);

        if (weigh(flow) >= LEAST_SHARE * MIN(most[flow->source], most[flow->destination]))
            add_edge(&stage, flow->source, flow->destination, edges);
    }
    return weft_embedding_make(edges->len ? stage.n_seats : 0, edges);
}

/* Without any edge, they sit in order. */
static void
place(WeftStage *stage, const WeftMemoKind *kind, WeftScene *scene)
{
    g_autoptr(GArray) embedding = weft_memo_recall(stage->request, stage->scope, kind);
    g_autofree WeftPoint *points = g_new0(WeftPoint, stage->n_seats);
    const gboolean is_upright = stage->area.height > stage->area.width;
    double right = 0;

    if (embedding->len != stage->n_seats) {
        weft_stage_place_in_order(stage, scene);
        return;
    }
    for (guint32 i = 0; i < stage->n_seats; i++) {
        const WeftPoint point = g_array_index(embedding, WeftPoint, i);

        points[i] = is_upright ? (WeftPoint){point.y, point.x} : point;
    }

    const double pitch =
        weft_stage_fit(stage->area, points, stage->n_seats, (WeftPoint){MARGIN, MARGIN});
    const double middle = weft_box_get_centre(stage->area).x;
    for (guint32 i = 0; i < stage->n_seats; i++)
        right = MAX(right, points[i].x - middle);

    const double stretch = MIN(stage->area.width / 2 / (right + MARGIN * pitch), MAX_STRETCH);
    for (guint32 i = 0; i < stage->n_seats; i++)
        stage->seats[i].centre =
            (WeftPoint){middle + (points[i].x - middle) * stretch, points[i].y};
    weft_stage_finish(stage, WEFT_PLAN_GRAPH, pitch);
}

void
weft_stage_place_on_graph(WeftStage *stage, WeftScene *scene)
{
    static const WeftMemoKind kind = {FALSE, embed_declared};

    place(stage, &kind, scene);

    g_autoptr(GArray) edges = stage->is_dense ? NULL : list_declared(stage);
    for (guint i = 0; edges && i < edges->len; i++) {
        const WeftGraphEdge edge = g_array_index(edges, WeftGraphEdge, i);

        const gboolean is_one_way = weft_stage_is_stray(stage, edge.to, edge.from);
        const WeftRoute route =
            weft_route_between(&stage->seats[edge.from], &stage->seats[edge.to], 0);

        if (edge.from < edge.to || is_one_way)
            weft_route_add(&route, 1,
                           &(WeftStroke){is_one_way ? WEFT_INK_REST : WEFT_INK_GRID, EDGE_WIDTH, 1,
                                         0, is_one_way ? MIN(stage->radius, EDGE_HEAD) : 0,
                                         WEFT_SIGN_EDGE},
                           scene);
    }
}

void
weft_stage_place_by_traffic(WeftStage *stage, WeftScene *scene)
{
    static const WeftMemoKind kind = {FALSE, embed_traffic};

    place(stage, &kind, scene);
}
