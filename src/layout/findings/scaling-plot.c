#include "config.h"

#include "layout/findings/scaling-plot.h"

#include "layout/caption.h"
#include "layout/findings/differences.h"
#include "layout/findings/phrases.h"
#include "layout/legend.h"
#include "layout/units.h"

#include <glib/gi18n.h>
#include <math.h>

#define AXIS_WIDTH 48.0
#define AXIS_HEIGHT 24.0
#define LINE_HEIGHT 18.0
#define LINE_WIDTH 1.5
#define NESTING 1.2
#define DOT_RADIUS 3.0
#define LEAST_LABEL_DISTANCE 34.0

enum {
    N_GRID_LINES = 4,
    MAX_LIMITS = 3,
};

/* The first two share a plot, on logarithmic axes. */
typedef enum {
    IDEAL,
    SPEED_UP,
    SCALING,
    PARALLEL,
    LOAD_BALANCE,
    SERIALISATION,
    TRANSFER,
    N_CURVES,
} Curve;

typedef struct {
    const WeftRequest *request;
    WeftScene *scene;
    WeftBox area;
    gboolean is_logarithmic;
    double bottom;
    double top;
} Plot;

static double
get_figure(const WeftComparison *comparison, guint position, Curve curve)
{
    const WeftRun *run = weft_comparison_get_run(comparison, position);
    const double figures[N_CURVES] = {(double)run->n_ranks /
                                          weft_comparison_get_run(comparison, 0)->n_ranks,
                                      weft_comparison_get_speed_up(comparison, run),
                                      weft_comparison_get_scaling(comparison, run),
                                      run->efficiency.parallel,
                                      run->efficiency.load_balance,
                                      run->efficiency.serialisation,
                                      run->efficiency.transfer};

    return figures[curve];
}

static double
scale(const Plot *plot, double figure)
{
    return plot->is_logarithmic ? log2(figure) : figure;
}

static double
to_y(const Plot *plot, double scaled)
{
    return plot->area.y + plot->area.height * (plot->top - scaled) / (plot->top - plot->bottom);
}

static double
to_x(const Plot *plot, guint position)
{
    const WeftComparison *comparison = plot->request->comparison;
    const guint last = comparison->runs->len - 1;
    const double whole = log2(get_figure(comparison, last, IDEAL));

    return plot->area.x +
           plot->area.width * (whole > 0 ? log2(get_figure(comparison, position, IDEAL)) / whole
                                         : (double)position / last);
}

static void
add_axes(const Plot *plot)
{
    const WeftComparison *comparison = plot->request->comparison;
    const double step = plot->is_logarithmic ? ceil((plot->top - plot->bottom) / N_GRID_LINES)
                                             : ceil(plot->top) / N_GRID_LINES;
    double last_x = -INFINITY;

    for (guint i = 0; plot->bottom + i * step <= plot->top; i++) {
        const double figure = plot->bottom + i * step;
        const double y = round(to_y(plot, figure));
        g_autofree char *label = plot->is_logarithmic ? g_strdup_printf("%g", exp2(figure))
                                                      : weft_phrases_dup_share(figure);

        weft_scene_add_box(plot->scene, WEFT_INK_GRID,
                           (WeftBox){plot->area.x, y, plot->area.width, 1});
        weft_request_add_label(plot->request, plot->scene, WEFT_INK_DIM_TEXT,
                               (WeftPoint){plot->area.x - 2 * DOT_RADIUS, y}, WEFT_ALIGN_RIGHT,
                               AXIS_WIDTH - 2 * DOT_RADIUS, label);
    }
    for (guint i = 0; i < comparison->runs->len; i++) {
        g_autofree char *label =
            weft_units_dup_count(weft_comparison_get_run(comparison, i)->n_ranks);

        if (to_x(plot, i) < last_x + LEAST_LABEL_DISTANCE)
            continue;
        last_x = to_x(plot, i);
        weft_scene_add_text(plot->scene, WEFT_INK_DIM_TEXT,
                            (WeftPoint){last_x, plot->area.y + plot->area.height + AXIS_HEIGHT / 2},
                            WEFT_ALIGN_CENTRE, WEFT_TEXT_SMALL, label);
    }
}

static void
add_curve(const Plot *plot, Curve curve, WeftInk ink)
{
    /* Each is thinner than the one before, so that none hides another. */
    const double extra = curve < SCALING ? 0 : (TRANSFER - curve) * NESTING;
    WeftPoint last = {NAN, NAN};

    for (guint i = 0; i < plot->request->comparison->runs->len; i++) {
        const WeftPoint point = {
            to_x(plot, i),
            to_y(plot, scale(plot, get_figure(plot->request->comparison, i, curve)))};

        if (!isfinite(point.y))
            continue;
        if (!isnan(last.y))
            weft_scene_add_line(plot->scene, ink, last, point)->line.width =
                curve == IDEAL ? 1 : LINE_WIDTH + extra;
        if (curve != IDEAL)
            weft_scene_add_disc(plot->scene, ink, point, DOT_RADIUS + extra);
        last = point;
    }
}

static void
add_plot(const WeftRequest *request, WeftBox box, Curve first, Curve end, WeftScene *scene)
{
    static const char *const names[N_CURVES] = {
        N_("Ideal"),        N_("Speed-up"),      N_("Scaling"), N_("Parallel"),
        N_("Load balance"), N_("Serialisation"), N_("Transfer")};
    const gboolean is_speed_up = first == IDEAL;
    const double legend_height = 2 * WEFT_LEGEND_LINE_HEIGHT;
    Plot plot = {request,
                 scene,
                 {box.x + AXIS_WIDTH, box.y + WEFT_CAPTION_HEIGHT + WEFT_MARGIN,
                  box.width - AXIS_WIDTH - 3 * WEFT_MARGIN,
                  box.height - WEFT_CAPTION_HEIGHT - WEFT_MARGIN - AXIS_HEIGHT - legend_height},
                 is_speed_up,
                 0,
                 1};
    WeftLegend legend = {
        request, scene, {plot.area.x, box.y + box.height - legend_height, plot.area.width, 0}};

    for (Curve curve = first; curve < end; curve++) {
        for (guint i = 0; i < request->comparison->runs->len; i++) {
            const double figure = scale(&plot, get_figure(request->comparison, i, curve));

            plot.bottom = isfinite(figure) ? MIN(plot.bottom, floor(figure)) : plot.bottom;
            plot.top = isfinite(figure) ? MAX(plot.top, figure) : plot.top;
        }
    }
    weft_scene_add_text(
        scene, WEFT_INK_TEXT, (WeftPoint){box.x + WEFT_MARGIN, box.y + WEFT_CAPTION_HEIGHT / 2},
        WEFT_ALIGN_LEFT, WEFT_TEXT_BOLD,
        !is_speed_up                                        ? _("Efficiencies, by ranks")
        : request->comparison->scaling == WEFT_SCALING_WEAK ? _("Weak scaling, by ranks")
                                                            : _("Strong scaling, by ranks"));
    add_axes(&plot);
    for (Curve curve = first; curve < end; curve++) {
        const WeftInk ink = curve == IDEAL
                                ? WEFT_INK_REST
                                : WEFT_INK_FIRST_SERIES + (is_speed_up ? 0 : curve - SCALING);

        add_curve(&plot, curve, ink);
        weft_legend_add(&legend, WEFT_KEY_UNDERLINE, ink, _(names[curve]));
    }
}

void
weft_scaling_plot_lay_out(const WeftRequest *request, WeftScene *scene)
{
    g_autoptr(GPtrArray) limits = weft_differences_list_limits(request->comparison);
    const guint n_lines = MIN(limits->len, MAX_LIMITS);
    const WeftBox half = {0, 0, request->width / 2, request->height - n_lines * LINE_HEIGHT};

    add_plot(request, half, IDEAL, SCALING, scene);
    add_plot(request, (WeftBox){half.width, 0, half.width, half.height}, SCALING, N_CURVES, scene);
    for (guint i = 0; i < n_lines; i++) {

        weft_request_add_label(request, scene, WEFT_INK_TEXT,
                               (WeftPoint){WEFT_MARGIN, half.height + i * LINE_HEIGHT + DOT_RADIUS},
                               WEFT_ALIGN_LEFT, request->width - 2 * WEFT_MARGIN, limits->pdata[i]);
    }
}

void
weft_scaling_plot_write_table(const WeftComparison *comparison, WeftCsv *csv)
{
    weft_csv_add_header(csv, "trace,ranks,time_s,speed_up,scaling_efficiency,parallel,load_balance,"
                             "serialisation,transfer");
    for (guint i = 0; i < comparison->runs->len; i++) {
        const WeftRun *run = weft_comparison_get_run(comparison, i);

        weft_csv_add_text(csv, run->title);
        weft_csv_add_count(csv, run->n_ranks);
        weft_csv_add_number(csv, run->seconds);
        for (Curve curve = SPEED_UP; curve < N_CURVES; curve++)
            weft_csv_add_number(csv, get_figure(comparison, i, curve));
        weft_csv_end_row(csv);
    }
}
