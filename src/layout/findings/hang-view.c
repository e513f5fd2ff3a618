/* Who waits for whom where the trace ends; or who would, if sends were not buffered. */
#include "config.h"

#include "layout/animation/signs.h"
#include "layout/caption.h"
#include "layout/findings/stacks.h"
#include "layout/legend.h"

#include <glib/gi18n.h>
#include <math.h>

#define MAX_RADIUS 18.0
#define RADIUS_SHARE 0.3
#define MIN_NUMBERED_RADIUS 7.0
#define MIN_LABELLED_PITCH 30.0
#define LABEL_WIDTH 240.0
#define MAX_STRETCH 2.2
#define BEND 0.12
#define CYCLE_WIDTH 2.5
#define ARROW_HEAD 10.0
#define NATURAL_ASPECT 0.5

enum {
    MAX_NODES = 96,
    MAX_ARROWS = 1000,
};

typedef struct {
    WeftInstance call;
    WeftStandState state;
    WeftRank next; /* in the cycle, or WEFT_NONE */
    guint32 seat;  /* 1 + its place in the picture, or 0 */
} Node;

typedef struct {
    const WeftRequest *request;
    Node *nodes; /* by rank */
    WeftSeat seats[MAX_NODES];
    guint32 n_seats;
    WeftBox area;
    double pitch;
} Graph;

static WeftInk
get_ink(WeftStandState state)
{
    static const WeftCategory categories[] = {
        [WEFT_STAND_RUNNING] = WEFT_CATEGORY_COMPUTE,
        [WEFT_STAND_UNKNOWN] = WEFT_CATEGORY_UNRECORDED,
        [WEFT_STAND_WAITING] = WEFT_CATEGORY_POINT_TO_POINT,
        [WEFT_STAND_DEADLOCKED] = WEFT_CATEGORY_WAITING,
    };

    return state == WEFT_STAND_FINISHED ? WEFT_INK_GRID : weft_ink_for_category(categories[state]);
}

static void
seat(Graph *graph, WeftRank rank)
{
    if (rank != WEFT_NONE && graph->nodes[rank].seat == 0 && graph->n_seats < MAX_NODES) {
        graph->seats[graph->n_seats++].process = rank;
        graph->nodes[rank].seat = graph->n_seats;
    }
}

static void
take_unsafe_cycle(Graph *graph, const WeftDiagnosis *diagnosis)
{
    for (guint i = 0; i < diagnosis->unsafe_cycle->len; i++) {
        const WeftBond *bond = &g_array_index(diagnosis->unsafe_cycle, WeftBond, i);
        const WeftRank rank = diagnosis->model->locations[bond->own.location].process;
        Node *node = &graph->nodes[rank];

        *node = (Node){{bond->own.location, weft_turns_get(&diagnosis->turns, bond->own)->step},
                       WEFT_STAND_DEADLOCKED,
                       diagnosis->model->locations[bond->other.location].process,
                       node->seat};
        seat(graph, rank);
    }
}

/* Where there is not room for all: the cycle, then those that run, then the rest. */
static void
take_hang(Graph *graph, const WeftHang *hang)
{
    const WeftRank n_ranks = hang->model->n_ranks;
    const GArray *cycle = hang->cycle;

    for (WeftRank rank = 0; rank < n_ranks; rank++)
        graph->nodes[rank] = (Node){hang->stands[rank].call, hang->stands[rank].state, WEFT_NONE};
    for (guint i = 0; cycle && i < cycle->len; i++) {
        graph->nodes[g_array_index(cycle, WeftRank, i)].next =
            g_array_index(cycle, WeftRank, (i + 1) % cycle->len);
        if (n_ranks > MAX_NODES)
            seat(graph, g_array_index(cycle, WeftRank, i));
    }
    for (WeftRank rank = 0; rank < n_ranks && n_ranks > MAX_NODES && graph->n_seats < MAX_NODES / 2;
         rank++) {
        if (hang->stands[rank].state == WEFT_STAND_RUNNING)
            seat(graph, rank);
    }
    for (WeftRank rank = 0; rank < n_ranks; rank++)
        seat(graph, rank);
}

/* On an ellipse, with room at its sides for the names of calls. */
static void
place(Graph *graph)
{
    const WeftPoint middle = weft_box_get_centre(graph->area);
    const double up = MAX(graph->area.height / 2 - MAX_RADIUS - 2, 1);
    const double across = MAX(
        MIN(graph->area.width / 2 - MIN(LABEL_WIDTH, graph->area.width / 4), up * MAX_STRETCH), 1);

    graph->pitch = 2 * G_PI * MIN(up, across) / MAX(graph->n_seats, 2);
    for (guint32 i = 0; i < graph->n_seats; i++) {
        const double angle = 2 * G_PI * (i + 0.5) / graph->n_seats;

        graph->seats[i].centre =
            (WeftPoint){middle.x + across * sin(angle), middle.y - up * cos(angle)};
        graph->seats[i].radius = MIN(MAX(graph->pitch * RADIUS_SHARE, 2), MAX_RADIUS);
    }
}

static void
add_arrow(const Graph *graph, WeftRank from, WeftRank to, gboolean is_one_of_several,
          WeftScene *scene)
{
    if (to == WEFT_NONE || from == to || graph->nodes[to].seat == 0)
        return;

    const gboolean is_in_cycle = graph->nodes[from].next == to;
    const WeftRoute route = weft_route_between(&graph->seats[graph->nodes[from].seat - 1],
                                               &graph->seats[graph->nodes[to].seat - 1], BEND);
    weft_route_add(&route, 1,
                   &(WeftStroke){is_in_cycle ? get_ink(WEFT_STAND_DEADLOCKED) : WEFT_INK_DIM_TEXT,
                                 is_in_cycle ? CYCLE_WIDTH : 1, 1,
                                 is_one_of_several ? WEFT_DASH : 0,
                                 MIN(ARROW_HEAD, graph->pitch / 2), WEFT_SIGN_EDGE},
                   scene);
}

static void
add_arrows(const Graph *graph, const WeftHang *hang, WeftScene *scene)
{
    const guint limit = scene->shapes->len + MAX_ARROWS;

    for (const WeftSeat *own = graph->seats; own < graph->seats + graph->n_seats; own++) {
        const WeftLastStand *stand = &hang->stands[own->process];

        if (hang->is_finished)
            add_arrow(graph, own->process, graph->nodes[own->process].next, FALSE, scene);
        for (guint i = stand->first_want; i < stand->end_want; i++) {
            const WeftWant *want = &g_array_index(hang->wants, WeftWant, i);
            guint32 count;
            const WeftRank *peers = weft_want_list_peers(hang->model, want, &count);
            const gboolean is_any = (stand->wants_any && stand->end_want - stand->first_want > 1) ||
                                    (!want->absent && count > 2);

            for (guint32 j = 0; j < count; j++) {
                if (scene->shapes->len < limit || peers[j] == graph->nodes[own->process].next)
                    add_arrow(graph, own->process, peers[j], is_any, scene);
            }
        }
    }
}

static void
add_node(const Graph *graph, const WeftSeat *own, WeftScene *scene)
{
    const WeftModel *model = graph->request->model;
    const Node *node = &graph->nodes[own->process];
    const gboolean has_call =
        node->call.location != WEFT_NONE && node->state != WEFT_STAND_FINISHED;
    const WeftSubject subject =
        has_call ? weft_subject_for_step(model, node->call.location, node->call.step, 0)
                 : (WeftSubject){WEFT_SUBJECT_NONE};
    const double side = own->centre.x >= weft_box_get_centre(graph->area).x - 1 ? 1 : -1;
    const WeftPoint anchor = {own->centre.x + side * (own->radius + 6), own->centre.y};
    g_autofree char *number = g_strdup_printf("%u", own->process);
    g_autofree char *place =
        has_call ? weft_stacks_dup_whereabouts(graph->request->diagnosis, node->call) : NULL;
    WeftShape *disc = weft_scene_add_disc(scene, get_ink(node->state), own->centre, own->radius);

    disc->sign = WEFT_SIGN_RANK;
    disc->subject = subject;
    if (own->radius >= MIN_NUMBERED_RADIUS)
        weft_scene_add_text(scene, get_ink(node->state), own->centre, WEFT_ALIGN_CENTRE,
                            WEFT_TEXT_SMALL, number)
            ->text.is_on_ink = TRUE;
    if (place && graph->pitch >= MIN_LABELLED_PITCH)
        weft_request_add_label(graph->request, scene, WEFT_INK_TEXT, anchor,
                               side > 0 ? WEFT_ALIGN_LEFT : WEFT_ALIGN_RIGHT,
                               side > 0 ? graph->area.width - anchor.x : anchor.x, place);
}

/* Returns its height. */
static double
add_legend(const Graph *graph, double top, WeftScene *scene)
{
    static const char *const states[] = {N_("Running"), N_("Not known for whom it waits"),
                                         N_("Waits, and may go on"), N_("Can never go on"),
                                         N_("Finished")};
    const WeftRequest *request = graph->request;
    WeftLegend legend = {request, scene, {WEFT_MARGIN, top, request->width - 2 * WEFT_MARGIN, 0}};
    g_autofree char *part =
        g_strdup_printf(_("%u of %u ranks are shown"), graph->n_seats, request->model->n_ranks);
    guint present = 0;

    for (guint32 i = 0; i < graph->n_seats; i++)
        present |= 1U << graph->nodes[graph->seats[i].process].state;
    for (WeftStandState state = 0; state < G_N_ELEMENTS(states); state++) {
        if (present & 1U << state)
            weft_legend_add(&legend, WEFT_KEY_SWATCH, get_ink(state), _(states[state]));
    }
    if (request->diagnosis->hang.cycle || request->diagnosis->hang.is_finished)
        weft_legend_add(&legend, WEFT_KEY_ARROW, get_ink(WEFT_STAND_DEADLOCKED), _("The cycle"));
    weft_legend_add(&legend, WEFT_KEY_ARROW, WEFT_INK_DIM_TEXT,
                    _("Waits for; dashed, for any one of several"));
    if (graph->n_seats < request->model->n_ranks)
        weft_legend_add(&legend, WEFT_KEY_NONE, WEFT_INK_DIM_TEXT, part);
    return legend.area.height;
}

static void
lay_out(const WeftRequest *request, const WeftScope *scope, WeftScene *scene)
{
    const WeftDiagnosis *diagnosis = request->diagnosis;
    g_autofree Node *nodes = g_new0(Node, request->model->n_processes);
    Graph graph = {request, nodes};

    if (!diagnosis->hang.is_finished) {
        take_hang(&graph, &diagnosis->hang);
    } else if (diagnosis->unsafe_cycle) {
        take_unsafe_cycle(&graph, diagnosis);
    } else {
        weft_request_set_empty(
            request, scene,
            diagnosis->halt.stands
                ? _("No rank waits for another. The findings say where the threads are.")
                : _("The run finished, so nobody waits at its end."));
        return;
    }
    graph.area = (WeftBox){0, WEFT_CAPTION_HEIGHT, request->width,
                           request->height - WEFT_CAPTION_HEIGHT - add_legend(&graph, 0, NULL)};
    place(&graph);
    add_arrows(&graph, &diagnosis->hang, scene);
    for (guint32 i = 0; i < graph.n_seats; i++)
        add_node(&graph, &graph.seats[i], scene);
    add_legend(&graph, graph.area.y + graph.area.height, scene);

    g_autofree char *title = weft_request_dup_fitted(
        request,
        diagnosis->hang.is_finished ? _("Where the run would hang if no send were buffered")
                                    : _("Who waits for whom where the trace ends"),
        WEFT_TEXT_BOLD, request->width - 2 * WEFT_MARGIN);
    weft_scene_add_text(scene, WEFT_INK_TEXT, (WeftPoint){WEFT_MARGIN, WEFT_CAPTION_HEIGHT / 2 + 1},
                        WEFT_ALIGN_LEFT, WEFT_TEXT_BOLD, title);
}

static double
get_natural_height(const WeftRequest *request, const WeftScope *scope)
{
    return request->width * NATURAL_ASPECT;
}

const WeftView weft_hang_view = {
    .name = "hang",
    .title = N_("Hang"),
    .follows = WEFT_CHANGE_DIAGNOSIS,
    .lay_out = lay_out,
    .get_natural_height = get_natural_height,
    .natural_width = 1000,
    .needs = WEFT_DIAGNOSE_HANG,
};
