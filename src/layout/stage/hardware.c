/* Seats within their nodes. */
#include "config.h"

#include "layout/stage/stage.h"

#include "layout/caption.h"
#include "layout/launch.h"

#include <glib/gi18n.h>
#include <math.h>

/* In pitches. */
#define PADDING 0.6
#define GAP 0.9
#define NAME_DROP 9.0
#define MIN_NAMED_WIDTH 44.0
#define CORNER_RADIUS 8.0
#define MIN_BINDING_PITCH 70.0
/* In pitches, below a seat's middle. */
#define BINDING_DROP 0.47
#define MAX_BINDING_GAP 42.0
#define LINE_HEIGHT 15.0

/* Fills in the houses, and for each seat its house and its place there. Returns the most in one. */
static guint32
move_in(WeftStage *stage, guint32 *houses, guint32 *places)
{
    const WeftModel *model = stage->scope->model;
    g_autofree guint32 *counts = g_new0(guint32, model->n_nodes + 1);
    guint32 most = 1;

    for (guint32 i = 0; i < stage->n_seats; i++) {
        houses[i] = MIN(model->processes[stage->seats[i].process].node, model->n_nodes);
        places[i] = counts[houses[i]]++;
        most = MAX(most, counts[houses[i]]);
    }
    stage->houses = g_array_new(FALSE, FALSE, sizeof(WeftHouse));
    for (WeftNodeId node = 0; node <= model->n_nodes; node++) {
        if (counts[node] > 0)
            g_array_append_vals(stage->houses,
                                &(WeftHouse){node < model->n_nodes ? node : WEFT_NONE}, 1);
        counts[node] = stage->houses->len - 1;
    }
    for (guint32 i = 0; i < stage->n_seats; i++)
        houses[i] = counts[houses[i]];
    return most;
}

static void
add_house(const WeftStage *stage, const WeftHouse *house, WeftScene *scene)
{
    const WeftModel *model = stage->scope->model;
    const WeftBox box = house->box;

    weft_scene_add_box(scene, WEFT_INK_SHADE, box)->box.corner_radius =
        box.width < MIN_NAMED_WIDTH ? 0 : CORNER_RADIUS;
    if (box.width < MIN_NAMED_WIDTH ||
        weft_box_intersect(weft_box_grow(box, 2 * NAME_DROP), stage->area).width <= 0 ||
        weft_box_intersect(weft_box_grow(box, 2 * NAME_DROP), stage->area).height <= 0)
        return;
    weft_scene_add_outline(scene, WEFT_INK_GRID, box, 1)->box.corner_radius = CORNER_RADIUS;

    const char *name = house->node == WEFT_NONE
                           ? _("Unknown host")
                           : weft_model_get_name(model, model->nodes[house->node].name);
    g_autofree char *cores = weft_launch_dup_node(model, house->node);
    g_autofree char *both = cores ? g_strdup_printf("%s: %s", name, cores) : NULL;
    weft_request_add_label(
        stage->request, scene, WEFT_INK_TEXT,
        (WeftPoint){box.x + CORNER_RADIUS / 2, box.y - NAME_DROP}, WEFT_ALIGN_LEFT, box.width,
        both && weft_request_measure(stage->request, both, WEFT_TEXT_SMALL) <= box.width ? both
                                                                                         : name);
}

static void
add_bindings(const WeftStage *stage, WeftScene *scene)
{
    const WeftModel *model = stage->scope->model;

    for (const WeftSeat *seat = stage->seats; seat < stage->seats + stage->n_seats; seat++) {
        const WeftPoint anchor = {
            seat->centre.x,
            seat->centre.y + MIN(BINDING_DROP * stage->pitch, seat->radius + MAX_BINDING_GAP)};

        if (!weft_box_contains(stage->area, anchor))
            continue;

        g_autofree char *whole = weft_launch_dup_binding(model, seat->process, FALSE);
        g_autofree char *brief = weft_launch_dup_binding(model, seat->process, TRUE);
        if (whole)
            weft_request_add_label(stage->request, scene, WEFT_INK_DIM_TEXT, anchor,
                                   WEFT_ALIGN_CENTRE, stage->pitch,
                                   weft_request_measure(stage->request, whole, WEFT_TEXT_SMALL) <
                                           stage->pitch - NAME_DROP
                                       ? whole
                                       : brief);
    }
}

/* In a line at the bottom. Returns its height. */
static double
add_launch(const WeftStage *stage, WeftScene *scene)
{
    g_autoptr(WeftDetails) details = weft_details_new(stage->scope->model);
    g_autoptr(GString) line = g_string_new(NULL);
    const WeftBox area = stage->area;

    weft_launch_describe(details);
    for (guint i = details->facts->len; i-- > 0;) {
        const WeftFact *fact = &g_array_index(details->facts, WeftFact, i);

        g_string_append_printf(line, "%s%s%s%s", line->len ? " · " : "",
                               g_ascii_isdigit(*fact->value) ? fact->label : "",
                               g_ascii_isdigit(*fact->value) ? " " : "", fact->value);
    }
    if (line->len == 0)
        return 0;
    weft_request_add_label(
        stage->request, scene, WEFT_INK_DIM_TEXT,
        (WeftPoint){area.x + WEFT_MARGIN, area.y + area.height - LINE_HEIGHT / 2}, WEFT_ALIGN_LEFT,
        area.width - 2 * WEFT_MARGIN, line->str);
    return LINE_HEIGHT;
}

void
weft_stage_place_in_nodes(WeftStage *stage, WeftScene *scene)
{
    guint32 *houses = stage->house_of_seat = g_new0(guint32, stage->n_seats);
    g_autofree guint32 *places = g_new0(guint32, stage->n_seats);
    const guint32 most = move_in(stage, houses, places);
    const guint n_houses = stage->houses->len;
    const WeftBox area = {stage->area.x, stage->area.y + 2 * NAME_DROP, stage->area.width,
                          stage->area.height - 2 * NAME_DROP - add_launch(stage, scene)};
    const guint32 across = weft_stage_count_columns(n_houses == 1 ? area : (WeftBox){0, 0, 4, 3},
                                                    most, (WeftPoint){1, 1});
    const WeftPoint size = {across - 1 + 2 * PADDING,
                            ceil((double)most / across) - 1 + 2 * PADDING};
    const double gap = n_houses > 1 ? GAP + size.y / 8 : 0;
    const guint32 columns =
        weft_stage_count_columns(area, n_houses, (WeftPoint){size.x + gap, size.y + gap});
    g_autofree WeftPoint *middles = g_new0(WeftPoint, n_houses);

    for (guint i = 0; i < n_houses; i++)
        middles[i] =
            (WeftPoint){i % columns * (size.x + gap), floor((double)i / columns) * (size.y + gap)};

    const double pitch = weft_stage_fit(weft_box_grow(area, -NAME_DROP), middles, n_houses,
                                        (WeftPoint){size.x / 2, size.y / 2});
    for (guint32 i = 0; i < stage->n_seats; i++)
        stage->seats[i].centre =
            weft_point_move(middles[houses[i]],
                            (WeftPoint){places[i] % across + PADDING - size.x / 2,
                                        floor((double)places[i] / across) + PADDING - size.y / 2},
                            pitch);
    weft_stage_finish(stage, WEFT_PLAN_HARDWARE, pitch);
    for (guint i = 0; i < n_houses; i++) {
        WeftHouse *house = &g_array_index(stage->houses, WeftHouse, i);
        const WeftPoint corner =
            weft_stage_see(stage, weft_point_move(middles[i], size, -pitch / 2));

        house->box = (WeftBox){corner.x, corner.y, size.x * stage->pitch, size.y * stage->pitch};
        add_house(stage, house, scene);
    }
    if (stage->pitch >= MIN_BINDING_PITCH)
        add_bindings(stage, scene);
}
