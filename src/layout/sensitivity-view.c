#include "config.h"

#include "layout/sensitivity-view.h"

#include "layout/caption.h"
#include "layout/legend.h"
#include "layout/units.h"

#include <glib/gi18n.h>
#include <math.h>

#define AXIS_WIDTH 52.0
#define AXIS_HEIGHT 26.0
#define INSET 26.0
#define DOT_RADIUS 3.5
#define LINE_WIDTH 1.5
#define DASH 4.0
#define STAGGER 4.0
#define LEAST_LABEL_DISTANCE 56.0
#define LEAST_TICK_DISTANCE 22.0
#define PLOT_HEIGHT 270.0
#define HEADROOM 1.15
#define LEAST_TOP 1.3
#define LOWEST_BOTTOM 0.001
#define ARROW_HEAD 6.0

/* Logarithmic, from the left or bottom to the right or top. */
typedef struct {
    double from;
    double to;
} Range;

typedef struct {
    const WeftRequest *request;
    WeftScene *scene;
    WeftBox area;
    Range x;
    Range y;
} Plot;

static const WeftSensitivity *
get_program(const WeftRequest *request, guint position)
{
    return request->sensitivities->pdata[position];
}

static WeftInk
get_ink(guint program)
{
    return WEFT_INK_FIRST_SERIES + program % WEFT_N_SERIES;
}

char *
weft_sensitivity_dup_level(WeftFactor factor, double level)
{
    static const char *const rates[] = {"B/s", "kB/s", "MB/s", "GB/s", "TB/s"};
    guint unit = 0;

    if (factor == WEFT_FACTOR_LATENCY)
        return weft_units_dup_duration(level);
    if (factor == WEFT_FACTOR_LOAD)
        return g_strdup_printf("%.0f%%", 100 * level);
    /* Networks count in thousands. */
    for (; level >= 999.5 && unit + 1 < G_N_ELEMENTS(rates); unit++)
        level /= 1000;
    return g_strdup_printf("%.3g %s", level, rates[unit]);
}

static double
find_share(Range range, double value)
{
    return range.from == range.to
               ? 0.5
               : CLAMP(log(value / range.from) / log(range.to / range.from), 0, 1);
}

static WeftPoint
place(const Plot *plot, double x, double y)
{
    return (WeftPoint){plot->area.x + INSET +
                           (plot->area.width - 2 * INSET) * find_share(plot->x, x),
                       plot->area.y + plot->area.height * (1 - find_share(plot->y, y))};
}

/* An interval that is very wide runs off the plot, and does not flatten the rest. */
static void
make_room(Range *range, WeftEstimate slowdown)
{
    range->from = fmax(fmin(range->from, slowdown.value / HEADROOM), LOWEST_BOTTOM);
    range->to = fmax(range->to, slowdown.value * HEADROOM);
}

static Plot
begin_plot(const WeftRequest *request, WeftScene *scene, WeftBox box, const char *title)
{
    g_autofree char *fitted =
        weft_request_dup_fitted(request, title, WEFT_TEXT_BOLD, box.width - 2 * WEFT_MARGIN);
    const Range usual = {1 / HEADROOM, LEAST_TOP};

    weft_scene_add_text(scene, WEFT_INK_TEXT,
                        (WeftPoint){box.x + WEFT_MARGIN, box.y + WEFT_CAPTION_HEIGHT / 2},
                        WEFT_ALIGN_LEFT, WEFT_TEXT_BOLD, fitted);
    return (Plot){request,
                  scene,
                  {box.x + AXIS_WIDTH, box.y + WEFT_CAPTION_HEIGHT + WEFT_MARGIN / 2,
                   box.width - AXIS_WIDTH - 2 * WEFT_MARGIN,
                   box.height - WEFT_CAPTION_HEIGHT - WEFT_MARGIN - AXIS_HEIGHT},
                  usual,
                  usual};
}

static void
add_x_label(const Plot *plot, double x, const char *label)
{
    weft_scene_add_text(plot->scene, WEFT_INK_DIM_TEXT,
                        (WeftPoint){x, plot->area.y + plot->area.height + AXIS_HEIGHT / 2},
                        WEFT_ALIGN_CENTRE, WEFT_TEXT_SMALL, label);
}

static void
add_slowdown_axis(const Plot *plot, gboolean is_across)
{
    static const double ticks[] = {1,   1.1,  1.2,   1.5, 2,   3,   5,   10,  20,   50,   100,
                                   300, 1000, 10000, 1,   0.8, 0.5, 0.2, 0.1, 0.03, 0.01, 0.003};
    const Range range = is_across ? plot->x : plot->y;
    const WeftBox area = plot->area;
    const WeftPoint limit = place(plot, WEFT_NOTABLE_SLOWDOWN, WEFT_NOTABLE_SLOWDOWN);
    double last = NAN;

    for (guint i = 0; i < G_N_ELEMENTS(ticks); i++) {
        const WeftPoint point = place(plot, ticks[i], ticks[i]);
        const double at = round(is_across ? point.x : point.y);
        g_autofree char *label = g_strdup_printf("×%g", ticks[i]);

        /* They go up from 1, and then down from there. */
        last = ticks[i] == 1 && i > 0 ? at : last;
        if (ticks[i] > range.to || ticks[i] < range.from ||
            fabs(at - last) < (is_across ? LEAST_LABEL_DISTANCE : LEAST_TICK_DISTANCE))
            continue;
        last = at;
        weft_scene_add_box(plot->scene, WEFT_INK_GRID,
                           is_across ? (WeftBox){at, area.y, 1, area.height}
                                     : (WeftBox){area.x, at, area.width, 1});
        if (is_across)
            add_x_label(plot, at, label);
        else
            weft_scene_add_text(plot->scene, WEFT_INK_DIM_TEXT, (WeftPoint){area.x - STAGGER, at},
                                WEFT_ALIGN_RIGHT, WEFT_TEXT_SMALL, label);
    }
    weft_scene_add_line(plot->scene, WEFT_INK_DIM_TEXT,
                        is_across ? (WeftPoint){limit.x, area.y} : (WeftPoint){area.x, limit.y},
                        is_across ? (WeftPoint){limit.x, area.y + area.height}
                                  : (WeftPoint){area.x + area.width, limit.y})
        ->dash = DASH;
}

/* An end that lies beyond the plot is an arrow. */
static void
add_whiskers(const Plot *plot, WeftInk ink, WeftPoint middle, WeftEstimate slowdown,
             gboolean is_across)
{
    const Range range = is_across ? plot->x : plot->y;
    const double ends[] = {slowdown.low, slowdown.high};

    for (guint i = 0; i < G_N_ELEMENTS(ends) && !isnan(ends[i]); i++) {
        const WeftPoint end = place(plot, ends[i], ends[i]);

        weft_scene_add_line(plot->scene, ink, middle,
                            is_across ? (WeftPoint){end.x, middle.y} : (WeftPoint){middle.x, end.y})
            ->line.head = ends[i] < range.from || ends[i] > range.to ? ARROW_HEAD : 0;
    }
}

static void
add_curve(const Plot *plot, WeftFactor factor, guint program, GArray *labelled)
{
    const GArray *points = get_program(plot->request, program)->responses[factor].points;
    const double shift = STAGGER * (program - (plot->request->sensitivities->len - 1) / 2.0);
    WeftPoint last = {NAN, NAN};

    for (guint i = 0; i < points->len; i++) {
        const WeftResponsePoint *point = &g_array_index(points, WeftResponsePoint, i);
        WeftPoint at = place(plot, point->level, point->slowdown.value);
        g_autofree char *label = weft_sensitivity_dup_level(factor, point->level);
        gboolean has_room = TRUE;

        for (guint other = 0; other < labelled->len; other++)
            has_room &= fabs(g_array_index(labelled, double, other) - at.x) >= LEAST_LABEL_DISTANCE;
        if (has_room) {
            g_array_append_val(labelled, at.x);
            add_x_label(plot, at.x, label);
        }
        if (isnan(point->slowdown.value))
            continue;
        at.x += CLAMP(shift, -INSET, INSET);
        add_whiskers(plot, get_ink(program), at, point->slowdown, FALSE);
        if (!isnan(last.x))
            weft_scene_add_line(plot->scene, get_ink(program), last, at)->line.width = LINE_WIDTH;
        weft_scene_add_disc(plot->scene, get_ink(program), at, DOT_RADIUS);
        last = at;
    }
}

static void
add_unmeasured(const Plot *plot)
{
    weft_scene_add_text(
        plot->scene, WEFT_INK_DIM_TEXT,
        (WeftPoint){plot->area.x + plot->area.width / 2, plot->area.y + plot->area.height / 2},
        WEFT_ALIGN_CENTRE, WEFT_TEXT_SMALL, _("Not measured"));
}

static void
add_response(const WeftRequest *request, WeftScene *scene, WeftBox box, WeftFactor factor)
{
    static const char *const titles[] = {N_("Slowdown by added latency"),
                                         N_("Slowdown by a limit on bandwidth"),
                                         N_("Slowdown by a load, beyond its control")};
    g_autoptr(GArray) labelled = g_array_new(FALSE, FALSE, sizeof(double));
    Plot plot = begin_plot(request, scene, box, _(titles[factor]));
    Range levels = {INFINITY, 0};

    for (guint program = 0; program < request->sensitivities->len; program++) {
        const GArray *points = get_program(request, program)->responses[factor].points;

        for (guint i = 0; i < points->len; i++) {
            const WeftResponsePoint *point = &g_array_index(points, WeftResponsePoint, i);

            levels = (Range){fmin(levels.from, point->level), fmax(levels.to, point->level)};
            make_room(&plot.y, point->slowdown);
        }
    }
    if (levels.to == 0) {
        add_unmeasured(&plot);
        return;
    }
    plot.x = factor == WEFT_FACTOR_BANDWIDTH ? (Range){levels.to, levels.from} : levels;
    add_slowdown_axis(&plot, FALSE);
    for (guint program = 0; program < request->sensitivities->len; program++)
        add_curve(&plot, factor, program, labelled);
}

static WeftEstimate
find_worst(const WeftSensitivity *program)
{
    WeftEstimate worst = {NAN, NAN, NAN};

    for (WeftFactor factor = 0; factor < WEFT_N_FACTORS; factor++) {
        const WeftResponsePoint *last = weft_response_get_last(&program->responses[factor]);

        if (last && (isnan(worst.value) || last->slowdown.value > worst.value))
            worst = last->slowdown;
    }
    return worst;
}

static void
add_map(const WeftRequest *request, WeftScene *scene, WeftBox box)
{
    Plot plot =
        begin_plot(request, scene, box, _("Its worst slowdown (up), and a neighbour’s (across)"));
    gboolean has_any = FALSE;

    for (guint i = 0; i < request->sensitivities->len; i++) {
        make_room(&plot.x, get_program(request, i)->disruption);
        make_room(&plot.y, find_worst(get_program(request, i)));
        has_any |= isfinite(get_program(request, i)->disruption.value);
    }
    if (!has_any) {
        add_unmeasured(&plot);
        return;
    }
    add_slowdown_axis(&plot, FALSE);
    add_slowdown_axis(&plot, TRUE);
    for (guint i = 0; i < request->sensitivities->len; i++) {
        const WeftEstimate x = get_program(request, i)->disruption;
        const WeftEstimate y = find_worst(get_program(request, i));

        if (isnan(x.value + y.value))
            continue;
        add_whiskers(&plot, get_ink(i), place(&plot, x.value, y.value), x, TRUE);
        add_whiskers(&plot, get_ink(i), place(&plot, x.value, y.value), y, FALSE);
        weft_scene_add_disc(scene, get_ink(i), place(&plot, x.value, y.value), DOT_RADIUS + 1);
    }
}

static double
add_legend(const WeftRequest *request, WeftScene *scene, double top)
{
    WeftLegend legend = {request, scene, {WEFT_MARGIN, top, request->width - 2 * WEFT_MARGIN, 0}};

    for (guint i = 0; i < request->sensitivities->len; i++)
        weft_legend_add(&legend, WEFT_KEY_DOT, get_ink(i),
                        get_program(request, i)->experiment->name);
    weft_legend_add(&legend, WEFT_KEY_NONE, WEFT_INK_DIM_TEXT,
                    /* xgettext:no-c-format */
                    _("Bars are 95% intervals; the dashed line is 10% slower."));
    return legend.area.height + WEFT_MARGIN / 2;
}

static void
lay_out(const WeftRequest *request, const WeftScope *scope, WeftScene *scene)
{
    const double width = request->width / 2;
    const double height = (request->height - add_legend(request, NULL, 0)) / 2;

    add_response(request, scene, (WeftBox){0, 0, width, height}, WEFT_FACTOR_LATENCY);
    add_response(request, scene, (WeftBox){width, 0, width, height}, WEFT_FACTOR_BANDWIDTH);
    add_response(request, scene, (WeftBox){0, height, width, height}, WEFT_FACTOR_LOAD);
    add_map(request, scene, (WeftBox){width, height, width, height});
    add_legend(request, scene, 2 * height);
}

static double
get_natural_height(const WeftRequest *request, const WeftScope *scope)
{
    return 2 * PLOT_HEIGHT + add_legend(request, NULL, 0);
}

static void
write_table(const WeftRequest *request, const WeftScope *scope, WeftCsv *csv)
{
    weft_csv_add_header(csv, "program,run,round,condition,level,time_s,whole_s,energy_j,"
                             "reference_slowdown,failure");
    for (guint program = 0; program < request->sensitivities->len; program++) {
        const WeftExperiment *experiment = get_program(request, program)->experiment;

        for (guint i = 0; i < experiment->trials->len; i++) {
            const WeftTrial *trial = &g_array_index(experiment->trials, WeftTrial, i);

            weft_csv_add_text(csv, experiment->name);
            weft_csv_add_count(csv, i + 1);
            weft_csv_add_count(csv, trial->round + 1);
            weft_csv_add_text(csv, weft_trial_kind_get_key(trial->condition.kind));
            weft_csv_add_number(csv, trial->condition.level > 0 ? trial->condition.level : NAN);
            weft_csv_add_number(csv, trial->seconds);
            weft_csv_add_number(csv, trial->whole_seconds);
            weft_csv_add_number(csv, trial->joules);
            weft_csv_add_number(csv, trial->reference_slowdown);
            weft_csv_add_text(csv, trial->failure ? trial->failure : "");
            weft_csv_end_row(csv);
        }
    }
}

const WeftView weft_sensitivity_view = {
    .name = "sensitivity",
    .title = N_("Sensitivity"),
    .lay_out = lay_out,
    .get_natural_height = get_natural_height,
    .write_table = write_table,
    .natural_width = 900,
    .needs_no_trace = TRUE,
};
