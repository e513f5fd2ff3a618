/* The counters: a list of them, and the chosen one as a curve and as a heat map of its owners. */
#include "config.h"

#include "layout/caption.h"
#include "layout/counters/curve.h"
#include "layout/counters/readings.h"
#include "layout/findings/phrases.h"
#include "layout/heat.h"
#include "layout/ruler.h"
#include "layout/timeline/frame.h"

#include <glib/gi18n.h>
#include <math.h>

#define LABEL_WIDTH 104.0
#define KEY_WIDTH 76.0
#define LIST_SHARE 0.28
#define MAX_LIST_WIDTH 330.0
#define LEAST_WIDTH_WITH_LIST 620.0
#define LINE 18.0
#define GAP 8.0
#define CURVE_SHARE 0.36
#define MAX_ROW_HEIGHT 44.0
#define LEAST_ROW_HEIGHT 2.0
#define LEAST_LABELLED_HEIGHT 12.0
#define LEAST_CELL_WIDTH 3.0
#define CHOSEN_OPACITY 0.18
#define NATURAL_ASPECT 0.45

/* Each of its rows stands for `stride` owners. */
typedef struct {
    const WeftRequest *request;
    const WeftMeter *meter;
    WeftBins bins;
    guint stride;
    guint n_rows;
    double pitch;
    WeftHeat heat;
} Map;

static void
add_label(const Map *map, guint row, WeftScene *scene)
{
    const WeftModel *model = map->meter->model;
    const WeftSeries *series =
        weft_meter_get_row(map->meter, (WeftRow)row * map->stride)->samples.series;
    const WeftBox area = map->bins.axis.area;
    const WeftBox box = {area.x, area.y + row * map->pitch, area.width, map->pitch};
    g_autofree char *label = weft_samples_dup_owner_label(model, series);

    if (row % (guint)ceil(LEAST_LABELLED_HEIGHT / map->pitch) == 0)
        weft_request_add_label(map->request, scene, WEFT_INK_TEXT,
                               (WeftPoint){area.x - GAP, box.y + box.height / 2}, WEFT_ALIGN_RIGHT,
                               area.x - GAP, label);
    if (series->scope != WEFT_SERIES_OF_LOCATION ||
        model->locations[series->owner].kind == WEFT_LOCATION_METRIC)
        return;
    g_array_append_val(scene->locations, series->owner);
    weft_scene_add_target(
        scene, box, (WeftSubject){WEFT_SUBJECT_TRACK, series->owner, scene->locations->len - 1, 1});
}

/* A cell without samples stays empty. */
static void
add_cells(const Map *map, guint row, const double *figures, WeftScene *scene)
{
    const WeftBox area = map->bins.axis.area;
    const double top = round(area.y + row * map->pitch);
    const double height =
        round(area.y + (row + 1) * map->pitch) - top - (map->pitch >= LEAST_LABELLED_HEIGHT);

    for (guint bin = 0, end = 1; bin < map->bins.count; bin = end++) {
        const WeftInk ink = weft_heat_get_ink(&map->heat, figures[bin]);

        if (!isfinite(figures[bin]))
            continue;
        while (end < map->bins.count && isfinite(figures[end]) &&
               weft_heat_get_ink(&map->heat, figures[end]) == ink)
            end++;
        weft_scene_add_box(scene, ink,
                           (WeftBox){area.x + bin * map->bins.width, top,
                                     MIN(end * map->bins.width, area.width) - bin * map->bins.width,
                                     height});
    }
}

static void
add_map(const WeftRequest *request, const WeftMeter *meter, const WeftTimeAxis *axis,
        WeftScene *scene)
{
    const WeftBox area = axis->area;
    const guint stride = (guint)ceil(meter->rows->len * LEAST_ROW_HEIGHT / area.height);
    const guint n_rows = (meter->rows->len + stride - 1) / stride;
    Map map = {request,
               meter,
               weft_bins_plan(axis, meter, LEAST_CELL_WIDTH),
               stride,
               n_rows,
               MIN(area.height / n_rows, MAX_ROW_HEIGHT),
               {.dup_text = meter->gauge.kind == WEFT_GAUGE_MISS_RATIO ? weft_phrases_dup_share
                                                                       : weft_readings_dup_number}};
    g_autofree double *figures = g_new0(double, (gsize)n_rows *map.bins.count + 1);

    for (guint i = 0; i < n_rows * map.bins.count; i++) {
        const WeftRow first = (WeftRow)(i / map.bins.count) * stride;

        figures[i] =
            weft_meter_read(meter, (WeftRowRange){first, MIN(first + stride, meter->rows->len)},
                            weft_bins_get_span(&map.bins, meter->model, i % map.bins.count));
        weft_heat_include(&map.heat, isfinite(figures[i]) ? figures[i] : 0);
    }
    scene->locations = g_array_new(FALSE, FALSE, sizeof(WeftLocationId));
    for (guint row = 0; row < n_rows; row++) {
        add_cells(&map, row, &figures[(gsize)row * map.bins.count], scene);
        add_label(&map, row, scene);
    }
    if (map.heat.most > 0)
        weft_heat_lay_out_key(
            &map.heat, request,
            (WeftBox){area.x + area.width + GAP, area.y, KEY_WIDTH - GAP, area.height}, scene);
}

static void
add_entry(const WeftRequest *request, const WeftScope *scope, const WeftGauge *gauge, WeftBox box,
          WeftScene *scene)
{
    g_auto(WeftMeter) meter = weft_meter_begin(scope, *gauge, FALSE);
    g_autofree char *name = weft_readings_dup_name(scope->model, gauge);
    g_autofree char *key = weft_gauge_dup_key(scope->model, gauge);
    g_autofree char *figure = weft_readings_dup_figure(
        scope->model, gauge, weft_meter_sum_up(&meter, weft_meter_get_all(&meter), scope->span),
        FALSE);
    const double width = MIN(weft_request_measure(request, figure, WEFT_TEXT_SMALL), box.width / 2);
    WeftSubject subject = weft_scene_add_stop(scene, (WeftStop){0}, key);

    subject.control = WEFT_CONTROL_CHOOSE_COUNTER;
    weft_request_add_label(request, scene, WEFT_INK_TEXT,
                           (WeftPoint){box.x + GAP / 2, box.y + box.height / 2}, WEFT_ALIGN_LEFT,
                           box.width - width - 2 * GAP, name);
    weft_request_add_label(request, scene, WEFT_INK_TEXT,
                           (WeftPoint){box.x + box.width - GAP / 2, box.y + box.height / 2},
                           WEFT_ALIGN_RIGHT, width + 1, figure);
    weft_scene_add_target(scene, box, subject);
}

/* A long list moves to keep the chosen one in its middle. */
static void
add_list(const WeftRequest *request, const WeftScope *scope, const GArray *gauges, WeftBox area,
         WeftScene *scene)
{
    const guint chosen = weft_curve_choose(request, gauges);
    const guint count = (guint)CLAMP(area.height / LINE - 1, 1, gauges->len);
    const guint first = MIN(chosen - MIN(chosen, count / 2), gauges->len - count);
    const char *scope_name = weft_settings_have_selected_range(&request->settings)
                                 ? _("In the selected range")
                                 : _("In the range");
    g_autofree char *heading = count < gauges->len
                                   ? g_strdup_printf(_("%s (%u to %u of %u)"), scope_name,
                                                     first + 1, first + count, gauges->len)
                                   : g_strdup(scope_name);

    weft_request_add_label(request, scene, WEFT_INK_DIM_TEXT,
                           (WeftPoint){area.x + GAP / 2, area.y + LINE / 2}, WEFT_ALIGN_LEFT,
                           area.width - GAP, heading);
    for (guint i = first; i < first + count; i++) {
        const WeftBox box = {area.x, area.y + (i - first + 1) * LINE, area.width, LINE};

        if (i == chosen)
            weft_scene_add_box(scene, WEFT_INK_BAR, box)->opacity = CHOSEN_OPACITY;
        add_entry(request, scope, &g_array_index(gauges, WeftGauge, i), box, scene);
    }
}

static void
lay_out(const WeftRequest *request, const WeftScope *scope, WeftScene *scene)
{
    g_autoptr(GArray) gauges = weft_gauges_list(request->model);

    if (gauges->len == 0) {
        weft_request_set_empty(request, scene,
                               _("The trace has no counters. “weft record --counters cache” "
                                 "records some."));
        return;
    }

    g_auto(WeftMeter) meter = weft_meter_begin(
        scope, g_array_index(gauges, WeftGauge, weft_curve_choose(request, gauges)),
        request->settings.counter_form == WEFT_COUNTER_FORM_VALUES);
    const double side = request->width >= LEAST_WIDTH_WITH_LIST
                            ? floor(MIN(request->width * LIST_SHARE, MAX_LIST_WIDTH))
                            : 0;
    const WeftBox area = {LABEL_WIDTH, WEFT_RULER_HEIGHT,
                          MAX(floor(request->width - side - LABEL_WIDTH - KEY_WIDTH), 1),
                          MAX(floor(request->height - WEFT_RULER_HEIGHT - GAP), 3 * LINE)};
    WeftTimeAxis upper = {area, request->settings.from_s, request->settings.to_s};
    WeftTimeAxis lower = upper;

    scene->axis = upper;
    weft_ruler_lay_out(request, &scene->axis, area.y, scene);
    if (side > 0)
        add_list(request, scope, gauges,
                 (WeftBox){request->width - side, GAP, side - GAP, request->height - GAP}, scene);
    if (meter.rows->len == 0) {
        weft_request_set_empty(request, scene, _("None of the chosen ranks has this counter."));
        return;
    }
    upper.area.height = floor(MAX(area.height * CURVE_SHARE,
                                  area.height - GAP - MAX(meter.rows->len, 2) * MAX_ROW_HEIGHT));
    lower.area.y += upper.area.height + GAP;
    lower.area.height -= upper.area.height + GAP;
    weft_curve_lay_out(request, &meter, &upper, scene);
    add_map(request, &meter, &lower, scene);
}

static double
get_natural_height(const WeftRequest *request, const WeftScope *scope)
{
    return request->width * NATURAL_ASPECT;
}

static void
write_table(const WeftRequest *request, const WeftScope *scope, WeftCsv *csv)
{
    g_autoptr(GArray) gauges = weft_gauges_list(request->model);

    weft_csv_add_header(csv, "counter,scope,rank,thread,node,value,per_s");
    for (guint i = 0; i < gauges->len; i++) {
        g_auto(WeftMeter) meter =
            weft_meter_begin(scope, g_array_index(gauges, WeftGauge, i), FALSE);
        g_autofree char *key = weft_gauge_dup_key(scope->model, &meter.gauge);
        const gboolean has_rate =
            meter.gauge.kind == WEFT_GAUGE_PLAIN &&
            !weft_counter_is_level(&scope->model->counters[meter.gauge.counter]);

        for (WeftRowRange row = {0, 1}; row.first < meter.rows->len; row.first = row.end++) {
            weft_csv_add_text(csv, key);
            weft_samples_write_owner(scope->model,
                                     weft_meter_get_row(&meter, row.first)->samples.series, csv);
            weft_csv_add_number(csv, weft_meter_sum_up(&meter, row, scope->span));
            weft_csv_add_number(csv, has_rate ? weft_meter_read(&meter, row, scope->span) : NAN);
            weft_csv_end_row(csv);
        }
    }
}

const WeftView weft_counters_view = {
    .name = "counters",
    .title = N_("Counters"),
    .follows =
        WEFT_CHANGE_RANGE | WEFT_CHANGE_SELECTED_RANGE | WEFT_CHANGE_FILTER | WEFT_CHANGE_COUNTERS,
    .lay_out = lay_out,
    .lay_out_overlay = weft_timeline_lay_out_overlay,
    .get_natural_height = get_natural_height,
    .write_table = write_table,
    .has_time_axis = TRUE,
    .needs_no_rows = TRUE,
};
