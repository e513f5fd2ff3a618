/* The animation: the ranks on a ring, as they are at the playhead. */
#include "config.h"

#include "layout/animation/ring.h"
#include "layout/legend.h"
#include "layout/units.h"

#include <glib/gi18n.h>
#include <math.h>

#define MARGIN 12.0
#define LEGEND_WIDTH 200.0
#define HEADING_HEIGHT 26.0
/* The time is given to this share of the visible range. */
#define TIME_RESOLUTION 1e-3
#define NATURAL_ASPECT 0.6

static void
add_counted(WeftLegend *legend, gboolean is_column, WeftKey key, WeftInk ink, const char *name,
            const char *count)
{
    g_autofree char *label = g_strdup_printf("%s: %s", name, count);

    if (is_column)
        weft_legend_break_line(legend);
    weft_legend_add(legend, key, ink, label);
}

static void
lay_out_legend(WeftLegend *legend, gboolean is_column, const WeftRingTally *tally)
{
    const WeftModel *model = legend->request->model;

    for (WeftCategory category = 0; category < WEFT_N_CATEGORIES; category++) {
        g_autofree char *count = weft_units_dup_count(tally->seats[category]);

        if (model->categories & 1U << category)
            add_counted(legend, is_column, WEFT_KEY_SWATCH, weft_ink_for_category(category),
                        weft_category_get_label(category), count);
    }
    if (model->totals.messages + model->totals.transfers > 0) {
        g_autofree char *drawn = weft_units_dup_count(tally->in_flight);
        g_autofree char *count =
            tally->is_thinned ? g_strdup_printf(_("over %s"), drawn) : g_strdup(drawn);

        add_counted(legend, is_column, WEFT_KEY_DOT, WEFT_INK_MESSAGE, _("Messages in flight"),
                    count);
        if (is_column)
            weft_legend_break_line(legend);
        weft_legend_add(legend, WEFT_KEY_ARROW, WEFT_INK_DIM_TEXT, _("Just received"));
    }
    if (tally->absent > 0) {
        g_autofree char *count = weft_units_dup_count(tally->absent);

        add_counted(legend, is_column, WEFT_KEY_NONE, WEFT_INK_DIM_TEXT, _("Not running"), count);
    }
}

/* With the longest labels, so that the ring stays where it is. */
static WeftLegend
measure_legend(WeftLegend legend, gboolean is_column)
{
    guint32 most = legend.request->model->n_locations;
    WeftRingTally tally = {.absent = most, .in_flight = most, .is_thinned = TRUE};

    for (WeftCategory category = 0; category < WEFT_N_CATEGORIES; category++)
        tally.seats[category] = most;
    legend.scene = NULL;
    lay_out_legend(&legend, is_column, &tally);
    return legend;
}

static void
lay_out(const WeftRequest *request, const WeftScope *scope, WeftScene *scene)
{
    const WeftSettings *settings = &request->settings;
    const double seconds = isnan(settings->playhead_s) ? (settings->from_s + settings->to_s) / 2
                                                       : settings->playhead_s;
    const WeftTicks now = weft_model_to_ticks(request->model, seconds);
    const gboolean is_column = request->width > request->height + LEGEND_WIDTH;
    WeftLegend legend = {request, scene, {MARGIN, MARGIN + HEADING_HEIGHT, LEGEND_WIDTH, 0}, 0};
    WeftBox area = {0, 0, request->width, request->height};

    if (now < 0 || now > request->model->duration) {
        weft_request_set_empty(request, scene, _("This moment lies outside the run."));
        return;
    }
    if (is_column) {
        legend.max_height = request->height - legend.area.y;

        /* In a wide picture the ring stays in the middle. */
        double taken = LEGEND_WIDTH * (1 + measure_legend(legend, TRUE).n_more_columns);
        area.x = CLAMP(request->height + 2 * (taken + LEGEND_WIDTH) - request->width, 0,
                       MIN(taken, request->width - request->height));
        area.width -= area.x;
    } else {
        legend.area.width = request->width - 2 * MARGIN;
        legend.area.y =
            floor(request->height - measure_legend(legend, FALSE).area.height - MARGIN / 2);
        area.y = HEADING_HEIGHT;
        area.height = legend.area.y - area.y;
    }

    g_auto(WeftColours) colours = weft_colours_choose(request, WEFT_COLOUR_BY_CATEGORY);
    g_auto(WeftRing) ring = weft_ring_plan(scope, &colours, area, now);
    WeftRingTally tally = {0};
    WeftShape *rim = weft_scene_add_disc(scene, WEFT_INK_GRID, ring.centre, ring.radius);
    rim->disc.outline = 1;
    weft_ring_lay_out_collectives(&ring, scene);
    weft_ring_lay_out_messages(&ring, &tally, scene);
    weft_ring_lay_out_seats(&ring, &tally, scene);

    g_autofree char *time = weft_units_dup_time(
        seconds, settings->to_s, (settings->to_s - settings->from_s) * TIME_RESOLUTION);
    g_autofree char *heading = g_strdup_printf(
        request->model->n_processes == 1 ? _("Threads at %s") : _("Ranks at %s"), time);
    weft_scene_add_text(scene, WEFT_INK_TEXT, (WeftPoint){MARGIN, MARGIN + HEADING_HEIGHT / 3},
                        WEFT_ALIGN_LEFT, WEFT_TEXT_BOLD, heading);
    lay_out_legend(&legend, is_column, &tally);
}

static double
get_natural_height(const WeftRequest *request, const WeftScope *scope)
{
    return request->width * NATURAL_ASPECT;
}

const WeftView weft_animation_view = {
    .name = "animation",
    .title = N_("Animation"),
    .follows =
        WEFT_CHANGE_RANGE | WEFT_CHANGE_PLAYHEAD | WEFT_CHANGE_FILTER | WEFT_CHANGE_SELECTION,
    .lay_out = lay_out,
    .get_natural_height = get_natural_height,
};
