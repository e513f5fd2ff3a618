#include "config.h"

#include "layout/prediction/latency-plot.h"

#include "layout/caption.h"
#include "layout/findings/phrases.h"
#include "layout/legend.h"
#include "layout/prediction/forecast.h"
#include "layout/units.h"

#include <glib/gi18n.h>
#include <math.h>

#define PLOT_WIDTH 800.0
#define PLOT_HEIGHT 480.0
#define AXIS_WIDTH 72.0
#define RIGHT_MARGIN 40.0
#define LINE_HEIGHT 20.0
#define LINE_WIDTH 2.0
#define DOT_RADIUS 3.0
#define MARK_RADIUS 5.0

enum {
    N_GRID_LINES = 6,
};

typedef struct {
    const WeftRequest *request;
    const WeftPrediction *prediction;
    WeftScene *scene;
    WeftBox area;
    WeftCurvePoint least;
    WeftCurvePoint most;
    double time_step_s;
} Plot;

static WeftPoint
place(const Plot *plot, WeftCurvePoint point)
{
    return (WeftPoint){plot->area.x + plot->area.width * (point.added_s - plot->least.added_s) /
                                          (plot->most.added_s - plot->least.added_s),
                       plot->area.y + plot->area.height * (plot->most.time_s - point.time_s) /
                                          (plot->most.time_s - plot->least.time_s)};
}

static WeftCurvePoint
get_tolerated(const WeftPrediction *prediction, guint position)
{
    const WeftTolerance *tolerance = &prediction->tolerances[position];

    return (WeftCurvePoint){tolerance->added_s,
                            prediction->curve[0].time_s * (1 + tolerance->share)};
}

static int
compare_points(gconstpointer a, gconstpointer b)
{
    return WEFT_COMPARE(((const WeftCurvePoint *)a)->added_s, ((const WeftCurvePoint *)b)->added_s);
}

/* The marked points are on the curve too, so its line must go through them. */
static GArray *
list_points(const WeftPrediction *prediction)
{
    GArray *points = g_array_new(FALSE, FALSE, sizeof(WeftCurvePoint));

    g_array_append_vals(points, prediction->curve, prediction->n_points);
    g_array_append_val(points, prediction->predicted);
    for (guint i = 0; i < WEFT_N_TOLERANCES; i++) {
        const WeftCurvePoint point = get_tolerated(prediction, i);

        if (!isnan(point.added_s))
            g_array_append_val(points, point);
    }
    g_array_sort(points, compare_points);
    return points;
}

static void
choose_bounds(Plot *plot, const GArray *points)
{
    double least_s = plot->prediction->recorded_s;
    double most_s = least_s;

    for (guint i = 0; i < points->len; i++) {
        least_s = MIN(least_s, g_array_index(points, WeftCurvePoint, i).time_s);
        most_s = MAX(most_s, g_array_index(points, WeftCurvePoint, i).time_s);
    }

    const double step_s =
        weft_round_up_to_step((most_s > least_s ? most_s - least_s : most_s) / N_GRID_LINES);
    plot->time_step_s = step_s;
    plot->least = (WeftCurvePoint){g_array_index(points, WeftCurvePoint, 0).added_s,
                                   floor(least_s / step_s) * step_s};
    plot->most = (WeftCurvePoint){g_array_index(points, WeftCurvePoint, points->len - 1).added_s,
                                  (floor(most_s / step_s) + 1) * step_s};
}

static void
add_axes(const Plot *plot)
{
    const WeftBox area = plot->area;
    const double step_s =
        weft_round_up_to_step((plot->most.added_s - plot->least.added_s) / N_GRID_LINES);
    const long n_lines = lround((plot->most.time_s - plot->least.time_s) / plot->time_step_s);

    for (long i = 0; i <= n_lines; i++) {
        const double time_s = plot->least.time_s + (double)i * plot->time_step_s;
        const double y = round(place(plot, (WeftCurvePoint){0, time_s}).y);
        g_autofree char *label = weft_units_dup_time(time_s, plot->most.time_s, plot->time_step_s);

        weft_scene_add_box(plot->scene, WEFT_INK_GRID, (WeftBox){area.x, y, area.width, 1});
        weft_scene_add_text(plot->scene, WEFT_INK_DIM_TEXT, (WeftPoint){area.x - WEFT_MARGIN, y},
                            WEFT_ALIGN_RIGHT, WEFT_TEXT_SMALL, label);
    }
    for (long i = lround(ceil(plot->least.added_s / step_s));; i++) {
        const double added_s = (double)i * step_s;
        const double x = round(place(plot, (WeftCurvePoint){added_s}).x);
        g_autofree char *label = i == 0 ? g_strdup("0") : weft_forecast_dup_added_latency(added_s);

        if (x > area.x + area.width + 1)
            break;
        weft_scene_add_box(plot->scene, WEFT_INK_GRID, (WeftBox){x, area.y, 1, area.height});
        weft_scene_add_text(plot->scene, WEFT_INK_DIM_TEXT,
                            (WeftPoint){x, area.y + area.height + LINE_HEIGHT * 2 / 3},
                            WEFT_ALIGN_CENTRE, WEFT_TEXT_SMALL, label);
    }
    weft_scene_add_text(plot->scene, WEFT_INK_DIM_TEXT,
                        (WeftPoint){WEFT_MARGIN, area.y - LINE_HEIGHT}, WEFT_ALIGN_LEFT,
                        WEFT_TEXT_SMALL, _("Time of the run"));
    weft_scene_add_text(
        plot->scene, WEFT_INK_DIM_TEXT,
        (WeftPoint){area.x + area.width / 2, area.y + area.height + LINE_HEIGHT * 5 / 3},
        WEFT_ALIGN_CENTRE, WEFT_TEXT_SMALL, _("Added latency"));
}

static void
add_curve(const Plot *plot, const GArray *points, WeftLegend *legend)
{
    const WeftPrediction *prediction = plot->prediction;
    const double y = place(plot, (WeftCurvePoint){0, prediction->recorded_s}).y;

    weft_scene_add_line(plot->scene, WEFT_INK_DIM_TEXT, (WeftPoint){plot->area.x, y},
                        (WeftPoint){plot->area.x + plot->area.width, y});
    for (guint i = 1; i < points->len; i++)
        weft_scene_add_line(plot->scene, WEFT_INK_BAR,
                            place(plot, g_array_index(points, WeftCurvePoint, i - 1)),
                            place(plot, g_array_index(points, WeftCurvePoint, i)))
            ->line.width = LINE_WIDTH;
    for (guint i = 0; i < prediction->n_points; i++)
        weft_scene_add_disc(plot->scene, WEFT_INK_BAR, place(plot, prediction->curve[i]),
                            DOT_RADIUS);
    weft_legend_add(legend, WEFT_KEY_UNDERLINE, WEFT_INK_BAR, _("Predicted"));
    weft_legend_add(legend, WEFT_KEY_UNDERLINE, WEFT_INK_DIM_TEXT, _("Recorded"));
}

static void
add_marks(const Plot *plot, WeftLegend *legend)
{
    const WeftPrediction *prediction = plot->prediction;

    for (guint i = 0; i < WEFT_N_TOLERANCES; i++) {
        const WeftCurvePoint point = get_tolerated(prediction, i);
        const WeftInk ink = weft_ink_for_heat((i + 1.0) / WEFT_N_TOLERANCES);

        if (isnan(point.added_s))
            continue;

        g_autofree char *latency = weft_forecast_dup_added_latency(point.added_s);
        g_autofree char *share = weft_phrases_dup_share(prediction->tolerances[i].share);
        /* Translators: such as "+20 µs costs 5%". */
        g_autofree char *label = g_strdup_printf(_("%s costs %s"), latency, share);
        weft_scene_add_disc(plot->scene, ink, place(plot, point), MARK_RADIUS);
        weft_legend_add(legend, WEFT_KEY_DOT, ink, label);
    }
    if (weft_scenario_changes_anything(&prediction->scenario)) {
        weft_scene_add_disc(plot->scene, WEFT_INK_TEXT, place(plot, prediction->predicted),
                            MARK_RADIUS + LINE_WIDTH)
            ->disc.outline = LINE_WIDTH;
        weft_legend_add(legend, WEFT_KEY_RING, WEFT_INK_TEXT, _("As asked"));
    }
}

static void
lay_out(const WeftRequest *request, const WeftScope *scope, WeftScene *scene)
{
    const WeftPrediction *prediction = request->prediction;
    const double top = WEFT_CAPTION_HEIGHT + 2 * LINE_HEIGHT;
    const double legend_y = request->height - 2 * WEFT_LEGEND_LINE_HEIGHT;
    Plot plot = {request,
                 prediction,
                 scene,
                 {AXIS_WIDTH, top, request->width - AXIS_WIDTH - RIGHT_MARGIN,
                  legend_y - top - 2.5 * LINE_HEIGHT}};
    WeftLegend legend = {request, scene, {plot.area.x, legend_y, plot.area.width, 0}};

    if (prediction->n_points < 2 || prediction->recorded_s == 0) {
        weft_request_set_empty(request, scene, _("No latency changes the time of this run."));
        return;
    }

    g_autoptr(GArray) points = list_points(prediction);
    g_autofree char *verdict = weft_forecast_dup_verdict(prediction);
    g_autofree char *title =
        weft_request_dup_fitted(request, verdict, WEFT_TEXT_BOLD, request->width - 2 * WEFT_MARGIN);
    weft_scene_add_text(scene, WEFT_INK_TEXT, (WeftPoint){WEFT_MARGIN, WEFT_CAPTION_HEIGHT / 2 + 2},
                        WEFT_ALIGN_LEFT, WEFT_TEXT_BOLD, title);
    choose_bounds(&plot, points);
    add_axes(&plot);
    add_curve(&plot, points, &legend);
    add_marks(&plot, &legend);
}

static double
get_natural_height(const WeftRequest *request, const WeftScope *scope)
{
    return PLOT_HEIGHT;
}

static void
write_table(const WeftRequest *request, const WeftScope *scope, WeftCsv *csv)
{
    const WeftPrediction *prediction = request->prediction;

    weft_csv_add_header(csv, "added_latency_s,predicted_s");
    for (guint i = 0; i < prediction->n_points; i++) {
        weft_csv_add_number(csv, prediction->curve[i].added_s);
        weft_csv_add_number(csv, prediction->curve[i].time_s);
        weft_csv_end_row(csv);
    }
}

const WeftView weft_latency_plot_view = {
    .name = "prediction",
    .title = N_("Prediction"),
    .lay_out = lay_out,
    .get_natural_height = get_natural_height,
    .write_table = write_table,
    .natural_width = PLOT_WIDTH,
};
