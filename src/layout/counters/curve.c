#include "config.h"

#include "layout/counters/curve.h"

#include "layout/counters/readings.h"

#include <glib/gi18n.h>
#include <math.h>

#define LEAST_BIN_WIDTH 2.0
/* So many readings take about a frame. */
#define MAX_READINGS 200000.0
#define LINE 14.0
#define GAP 6.0
#define FILL_OPACITY 0.55
#define TRACK_HEIGHT 42.0
#define MAX_TRACK_SHARE 0.3

enum {
    LEAST_BINS = 24,
    MAX_TRACKS = 3,
};

WeftBins
weft_bins_plan(const WeftTimeAxis *axis, const WeftMeter *meter, double least_width)
{
    const double affordable = MAX(MAX_READINGS / MAX(meter->rows->len, 1), LEAST_BINS);
    const double width = ceil(MAX(least_width, axis->area.width / affordable));

    return (WeftBins){*axis, (guint)ceil(axis->area.width / width), width};
}

WeftSpan
weft_bins_get_span(const WeftBins *bins, const WeftModel *model, guint bin)
{
    const WeftBox area = bins->axis.area;
    const WeftTicks start = weft_model_to_ticks(
        model, weft_time_axis_to_seconds(&bins->axis, area.x + bin * bins->width));
    const WeftTicks end = weft_model_to_ticks(
        model,
        weft_time_axis_to_seconds(&bins->axis, area.x + MIN((bin + 1) * bins->width, area.width)));

    return (WeftSpan){start, MAX(end, start + 1)};
}

static char *
dup_title(const WeftMeter *meter)
{
    const WeftModel *model = meter->model;
    g_autofree char *name = weft_readings_dup_name(model, &meter->gauge);
    g_autofree char *owner =
        meter->rows->len == 1
            ? weft_samples_dup_owner_label(model, weft_meter_get_row(meter, 0)->samples.series)
            : NULL;

    if (owner)
        return g_strdup_printf("%s, %s", name, owner);
    return g_strdup_printf(meter->gauge.kind == WEFT_GAUGE_PLAIN ? _("%s, mean of %u")
                                                                 : _("%s, of all %u together"),
                           name, meter->rows->len);
}

static void
add_scale(const WeftRequest *request, const WeftMeter *meter, WeftPoint anchor, double figure,
          WeftScene *scene)
{
    g_autofree char *text =
        weft_readings_dup_figure(meter->model, &meter->gauge, figure, !meter->shows_totals);
    g_autofree char *bare = weft_readings_dup_number(figure);

    weft_request_add_label(request, scene, WEFT_INK_DIM_TEXT, anchor, WEFT_ALIGN_RIGHT, anchor.x,
                           weft_request_measure(request, text, WEFT_TEXT_SMALL) <= anchor.x ? text
                                                                                            : bare);
}

void
weft_curve_lay_out(const WeftRequest *request, const WeftMeter *meter, const WeftTimeAxis *axis,
                   WeftScene *scene)
{
    const WeftBins bins = weft_bins_plan(axis, meter, LEAST_BIN_WIDTH);
    const WeftBox area = {axis->area.x, axis->area.y + LINE, axis->area.width,
                          MAX(axis->area.height - LINE, 1)};
    g_autofree double *figures = g_new0(double, bins.count + 1);
    g_autofree char *title = dup_title(meter);
    double least = 0;
    double most = 0;

    for (guint bin = 0; bin < bins.count; bin++) {
        figures[bin] = weft_meter_read(meter, weft_meter_get_all(meter),
                                       weft_bins_get_span(&bins, meter->model, bin));
        least = isfinite(figures[bin]) ? MIN(least, figures[bin]) : least;
        most = isfinite(figures[bin]) ? MAX(most, figures[bin]) : most;
    }

    const double scale = most > least ? (area.height - 1) / (most - least) : 0;
    const double zero = area.y + area.height - 1 + least * scale;
    weft_scene_add_box(scene, WEFT_INK_GRID, (WeftBox){area.x, round(zero), area.width, 1});
    for (guint bin = 0, end = 1; bin < bins.count; bin = end++) {
        const double y = round(zero - figures[bin] * scale);

        while (end < bins.count && round(zero - figures[end] * scale) == y)
            end++;
        if (!isfinite(y))
            continue;

        const double left = area.x + bin * bins.width;
        const double width = MIN(end * bins.width, area.width) - bin * bins.width;
        weft_scene_add_box(scene, WEFT_INK_BAR,
                           (WeftBox){left, MIN(y, round(zero)), width, fabs(y - round(zero))})
            ->opacity = FILL_OPACITY;
        weft_scene_add_box(scene, WEFT_INK_BAR, (WeftBox){left, y, width, 1});
    }
    weft_request_add_label(request, scene, WEFT_INK_TEXT,
                           (WeftPoint){area.x + 2, axis->area.y + LINE / 2}, WEFT_ALIGN_LEFT,
                           area.width - GAP, title);
    if (most > least)
        add_scale(request, meter, (WeftPoint){area.x - GAP, area.y}, most, scene);
    add_scale(request, meter, (WeftPoint){area.x - GAP, area.y + area.height - LINE / 3}, least,
              scene);
}

guint
weft_curve_choose(const WeftRequest *request, const GArray *gauges)
{
    const guint32 chosen = weft_gauges_find(request->model, gauges, request->settings.counter);

    return chosen == WEFT_NONE ? 0 : chosen;
}

double
weft_curves_measure(const WeftRequest *request)
{
    if (!request->settings.shows_counters || request->model->totals.samples == 0)
        return 0;

    g_autoptr(GArray) gauges = weft_gauges_list(request->model);
    const double room = request->height > 0 ? request->height * MAX_TRACK_SHARE : INFINITY;
    return TRACK_HEIGHT * MIN(MIN(gauges->len, MAX_TRACKS), floor(room / TRACK_HEIGHT));
}

/* The chosen one, and those after it. */
void
weft_curves_lay_out(const WeftRequest *request, const WeftScope *scope, const WeftTimeAxis *axis,
                    WeftScene *scene)
{
    g_autoptr(GArray) gauges = weft_gauges_list(request->model);
    const guint first = weft_curve_choose(request, gauges);

    for (guint i = 0; i < gauges->len && (i + 1) * TRACK_HEIGHT <= axis->area.height; i++) {
        g_auto(WeftMeter) meter =
            weft_meter_begin(scope, g_array_index(gauges, WeftGauge, (first + i) % gauges->len),
                             request->settings.counter_form == WEFT_COUNTER_FORM_VALUES);
        WeftTimeAxis track = *axis;

        track.area.y += i * TRACK_HEIGHT + 2;
        track.area.height = TRACK_HEIGHT - 2;
        weft_curve_lay_out(request, &meter, &track, scene);
    }
}
