/* Reads and writes: their offsets and bandwidth against time, and beside that their sizes and sums.
 */
#include "config.h"

#include "layout/caption.h"
#include "layout/findings/phrases.h"
#include "layout/io/offsets.h"
#include "layout/rank-colours.h"
#include "layout/ruler.h"
#include "layout/summaries/chart.h"
#include "layout/timeline/frame.h"
#include "layout/units.h"

#include <glib/gi18n.h>
#include <math.h>

#define AXIS_WIDTH 76.0
#define SIDE_SHARE 0.3
#define MAX_SIDE_WIDTH 340.0
#define LEAST_WIDTH_WITH_SIDE 560.0
#define BANDWIDTH_SHARE 0.24
#define BIN_WIDTH 3.0
#define LINE 15.0
#define GAP 5.0
#define NATURAL_ASPECT 0.5

#define INK_WRITTEN WEFT_INK_BAR
#define INK_READ WEFT_INK_OTHER_BAR
#define INK_COLLECTIVE WEFT_INK_COLLECTIVE_LINK
#define INK_INDEPENDENT WEFT_INK_REST

enum {
    N_SUM_LINES = 3,
};

static void
add_bandwidth(const WeftRequest *request, const WeftScope *scope, WeftBox box, WeftScene *scene)
{
    const guint n_bins = (guint)MAX(box.width / BIN_WIDTH, 1);
    const WeftModel *model = request->model;
    const WeftTimeAxis axis = {box, request->settings.from_s, request->settings.to_s};
    const double bin_s =
        weft_model_to_seconds(model, MAX(scope->span.end - scope->span.start, 1)) / n_bins;
    g_autofree double *bytes = g_new0(double, 2 * (gsize)n_bins);
    double most = 0;

    weft_file_sums_spread(scope, &request->diagnosis->files, n_bins, bytes);
    for (gsize bin = 0; bin < n_bins; bin++)
        most = MAX(most, bytes[2 * bin] + bytes[2 * bin + 1]);
    for (gsize bin = 0; bin < n_bins && most > 0; bin++) {
        const double start_s =
            weft_model_to_seconds(model, scope->span.start) + (double)bin * bin_s;
        const double left = round(weft_time_axis_to_x(&axis, start_s));
        WeftBox bar = {left, box.y + box.height,
                       round(weft_time_axis_to_x(&axis, start_s + bin_s)) - left};
        g_autofree char *rate =
            request->has_controls
                ? weft_units_dup_rate((bytes[2 * bin] + bytes[2 * bin + 1]) / bin_s)
                : NULL;

        for (gsize is_write = 0; is_write < 2; is_write++) {
            if (bytes[2 * bin + is_write] <= 0)
                continue;
            bar.height = MAX(box.height * bytes[2 * bin + is_write] / most, 1);
            bar.y -= bar.height;

            const WeftSubject stop = weft_scene_add_stop(
                scene, (WeftStop){{WEFT_SUBJECT_NONE}, start_s + bin_s / 2}, rate);
            WeftShape *shape = weft_scene_add_box(scene, is_write ? INK_WRITTEN : INK_READ, bar);
            shape->subject = stop;
            shape->sign = WEFT_SIGN_TRAFFIC;
        }
    }

    g_autofree char *top = weft_units_dup_rate(most / bin_s);
    weft_scene_add_box(scene, WEFT_INK_REST, (WeftBox){box.x, box.y + box.height, box.width, 1});
    weft_request_add_label(request, scene, WEFT_INK_DIM_TEXT,
                           (WeftPoint){box.x - GAP, box.y + LINE / 3}, WEFT_ALIGN_RIGHT,
                           box.x - GAP, top);
    if (box.height >= 1.7 * LINE)
        weft_request_add_label(request, scene, WEFT_INK_TEXT,
                               (WeftPoint){box.x - GAP, box.y + box.height - LINE / 3},
                               WEFT_ALIGN_RIGHT, box.x - GAP, _("Bandwidth"));
}

static char *
dup_edge(guint bin)
{
    return weft_units_dup_bytes(
        weft_histograms_get_size_bounds(MIN(bin, WEFT_N_SIZE_BINS - 1)).least);
}

static void
add_sizes(const WeftRequest *request, const WeftFileSums *sums, WeftBox box, WeftScene *scene)
{
    static const guint strides[] = {1, 2, 5, 10, 20, 0};
    WeftRowRange bins = {WEFT_N_SIZE_BINS, 0};
    guint64 most = 0;

    for (guint bin = 0; bin < WEFT_N_SIZE_BINS; bin++) {
        if (sums->sizes[bin][0] + sums->sizes[bin][1] > 0)
            bins = (WeftRowRange){MIN(bins.first, bin), bin + 1};
        most = MAX(most, sums->sizes[bin][0] + sums->sizes[bin][1]);
    }

    WeftChart chart = weft_chart_begin(request, box,
                                       weft_settings_have_selected_range(&request->settings)
                                           ? _("Requests in the selected range, by size")
                                           : _("Requests by size"),
                                       bins, NULL, scene);
    weft_chart_add_count_axis(&chart, most);
    weft_chart_add_bin_axis(&chart, strides, dup_edge);
    for (guint bin = chart.first_bin; bin < chart.end_bin; bin++) {
        g_autofree char *bounds =
            weft_caption_dup_size_bounds(weft_histograms_get_size_bounds(bin));
        g_autofree char *collective = weft_units_dup_count(sums->sizes[bin][1]);
        g_autofree char *independent = weft_units_dup_count(sums->sizes[bin][0]);
        g_autofree char *note = g_strdup_printf(_("%s: %s collective, %s independent"), bounds,
                                                collective, independent);

        weft_chart_add_bin(
            &chart, bin,
            weft_scene_add_stop(scene,
                                (WeftStop){request->settings.selection,
                                           weft_settings_get_moment(&request->settings)},
                                note),
            FALSE);
        weft_chart_add_bar(&chart, bin, INK_COLLECTIVE, 0, sums->sizes[bin][1]);
        weft_chart_add_bar(&chart, bin, INK_INDEPENDENT, sums->sizes[bin][1], sums->sizes[bin][0]);
    }
}

static void
add_sums(const WeftRequest *request, const WeftFileSum *sum, WeftBox box, WeftScene *scene)
{
    const guint64 n_overlapping = sum->n_overlapping[0] + sum->n_overlapping[1];
    g_autofree char *count = weft_units_dup_count(n_overlapping);
    g_autofree char *overlaps =
        n_overlapping > 0
            ? g_strdup_printf(_("Overlapping writes: %s"), count)
            : g_strdup(sum->n_unplaced > 0 ? _("Without offsets, overlaps cannot be told")
                                           : _("No writes overlap"));
    WeftLegend legend = {request, scene, {box.x, box.y, box.width, 0}};

    for (guint is_collective = 2; is_collective-- > 0;) {
        g_autofree char *number =
            weft_units_dup_count(sum->counts[0][is_collective] + sum->counts[1][is_collective]);
        g_autofree char *bytes =
            weft_units_dup_total_bytes(sum->bytes[0][is_collective] + sum->bytes[1][is_collective]);
        g_autofree char *time = weft_phrases_dup_ticks(
            request->model, sum->ticks[0][is_collective] + sum->ticks[1][is_collective]);
        g_autofree char *text = g_strdup_printf(is_collective ? _("Collective: %s, %s, %s")
                                                              : _("Independent: %s, %s, %s"),
                                                number, bytes, time);

        weft_legend_add(&legend, WEFT_KEY_SWATCH, is_collective ? INK_COLLECTIVE : INK_INDEPENDENT,
                        text);
        weft_legend_break_line(&legend);
    }
    weft_legend_add(&legend, n_overlapping > 0 ? WEFT_KEY_RING : WEFT_KEY_NONE,
                    n_overlapping > 0 ? WEFT_INK_OVERLAP : WEFT_INK_DIM_TEXT, overlaps);
}

static void
add_side(const WeftRequest *request, const WeftScope *scope, WeftBox box, WeftScene *scene)
{
    g_auto(WeftFileSums) sums = weft_file_sums_compute(scope, &request->diagnosis->files);
    const double top = N_SUM_LINES * WEFT_LEGEND_LINE_HEIGHT + GAP;

    weft_scene_add_box(scene, WEFT_INK_BACKGROUND, box);
    add_sums(request, &sums.all, (WeftBox){box.x + WEFT_MARGIN, GAP, box.width - 2 * WEFT_MARGIN},
             scene);
    if (box.height - top >= 5 * LINE && sums.files->len > 0)
        add_sizes(request, &sums,
                  (WeftBox){box.x, top, box.width, MIN(box.height - top, box.width)}, scene);
}

static void
add_keys(const WeftScope *scope, const WeftFileSums *sums, WeftLegend *legend)
{
    const WeftFileSum *all = &sums->all;
    const double read = all->bytes[0][0] + all->bytes[0][1];
    const double written = all->bytes[1][0] + all->bytes[1][1];
    g_autofree char *filter = weft_caption_dup_filter(scope->model, scope->filter);

    weft_rank_colours_add_keys(scope->model, legend);
    for (guint is_write = 2; is_write-- > 0;) {
        g_autofree char *bytes = weft_units_dup_total_bytes(is_write ? written : read);
        g_autofree char *text =
            g_strdup_printf(is_write ? _("%s written") : _("%s read (pale above)"), bytes);

        if ((is_write ? written : read) > 0)
            weft_legend_add(legend, WEFT_KEY_UNDERLINE, is_write ? INK_WRITTEN : INK_READ, text);
    }
    if (all->n_overlapping[0] + all->n_overlapping[1] > 0)
        weft_legend_add(legend, WEFT_KEY_NONE, WEFT_INK_TEXT, _("Dashed: overlapping writes"));
    if (sums->n_rough > 0)
        weft_legend_add(legend, WEFT_KEY_NONE, WEFT_INK_TEXT,
                        _("Of accesses through an intricate view, only the start is known"));
    if (filter)
        weft_legend_add(legend, WEFT_KEY_NONE, WEFT_INK_TEXT, filter);
}

static const char *
explain_absence(const WeftRequest *request, const WeftScope *scope)
{
    if (request->model->totals.accesses > 0)
        return weft_filter_is_set(scope->filter)
                   ? _("No read or write in this range passes the filters.")
                   : _("No file is read or written in this range.");
    return request->model->categories & 1U << WEFT_CATEGORY_IO
               ? _("The trace has calls for I/O, which the timeline shows, but no record of their "
                   "files, sizes or offsets.")
               : _("The trace has no file I/O.");
}

static void
lay_out(const WeftRequest *request, const WeftScope *summed, WeftScene *scene)
{
    WeftScope visible = *summed;
    const WeftScope *scope = &visible;

    visible.span = weft_settings_get_visible_span(&request->settings, request->model);
    g_auto(WeftFileSums) sums = weft_file_sums_compute(scope, &request->diagnosis->files);

    if (sums.files->len == 0) {
        weft_request_set_empty(request, scene, explain_absence(request, scope));
        return;
    }

    const double side = request->width >= LEAST_WIDTH_WITH_SIDE
                            ? floor(MIN(request->width * SIDE_SHARE, MAX_SIDE_WIDTH))
                            : 0;
    WeftLegend legend = {request, NULL, {WEFT_MARGIN, 0, request->width - 2 * WEFT_MARGIN, 0}};
    add_keys(scope, &sums, &legend);

    const double bottom =
        request->height - (legend.area.height > request->height / 3 ? 0 : legend.area.height);
    const WeftBox area = {AXIS_WIDTH, WEFT_RULER_HEIGHT,
                          MAX(request->width - side - AXIS_WIDTH - WEFT_MARGIN, 1),
                          MAX(bottom - WEFT_RULER_HEIGHT - GAP, 2 * LINE)};
    const double lower = floor(area.height * BANDWIDTH_SHARE);

    scene->axis = (WeftTimeAxis){area, request->settings.from_s, request->settings.to_s};
    weft_ruler_lay_out(request, &scene->axis, area.y, scene);
    weft_offsets_lay_out(
        request, scope, &sums,
        &(WeftTimeAxis){{area.x, area.y, area.width, area.height - lower - 2 * GAP},
                        scene->axis.from_s,
                        scene->axis.to_s},
        scene);
    add_bandwidth(request, scope,
                  (WeftBox){area.x, area.y + area.height - lower, area.width, lower}, scene);
    if (bottom < request->height)
        add_keys(scope, &sums,
                 &(WeftLegend){request, scene, {WEFT_MARGIN, bottom, legend.area.width, 0}});
    if (side > 0)
        add_side(request, summed, (WeftBox){request->width - side, 0, side, bottom}, scene);
}

static double
get_natural_height(const WeftRequest *request, const WeftScope *scope)
{
    return request->width * NATURAL_ASPECT;
}

static void
write_table(const WeftRequest *request, const WeftScope *scope, WeftCsv *csv)
{
    g_auto(WeftFileSums) sums = weft_file_sums_compute(scope, &request->diagnosis->files);

    weft_csv_add_header(csv, "file,operation,collective,requests,bytes,time_s,overlapping");
    for (guint i = 0; i < 4 * sums.files->len; i++) {
        const WeftFileSum *sum = &g_array_index(sums.files, WeftFileSum, i / 4);
        const guint is_write = i / 2 % 2;
        const guint is_collective = i % 2;

        if (sum->counts[is_write][is_collective] == 0)
            continue;
        weft_csv_add_text(csv, sum->file->name);
        weft_csv_add_text(csv, is_write ? "write" : "read");
        weft_csv_add_count(csv, is_collective);
        weft_csv_add_count(csv, sum->counts[is_write][is_collective]);
        weft_csv_add_number(csv, sum->bytes[is_write][is_collective]);
        weft_csv_add_number(csv, sum->ticks[is_write][is_collective] /
                                     (double)request->model->ticks_per_second);
        weft_csv_add_number(csv, !is_write            ? 0
                                 : sum->n_placed == 0 ? NAN
                                                      : (double)sum->n_overlapping[is_collective]);
        weft_csv_end_row(csv);
    }
}

static gboolean
find_focus(const WeftRequest *request, WeftSpan *span)
{
    const WeftFileMap *map = &request->diagnosis->files;

    *span = (WeftSpan){WEFT_NEVER, 0};
    for (guint i = 0; i < map->files->len; i++) {
        const WeftFile *file = weft_file_map_get_file(map, i);

        for (guint j = 0; j < file->visits->len; j++)
            *span = (WeftSpan){MIN(span->start, weft_file_get_visit(file, j)->span.start),
                               MAX(span->end, weft_file_get_visit(file, j)->span.end)};
    }
    return span->start < span->end;
}

const WeftView weft_io_view = {
    .name = "io",
    .title = N_("I/O"),
    .follows = WEFT_CHANGE_RANGE | WEFT_CHANGE_SELECTED_RANGE | WEFT_CHANGE_FILTER |
               WEFT_CHANGE_SELECTION | WEFT_CHANGE_DIAGNOSIS,
    .lay_out = lay_out,
    .lay_out_overlay = weft_timeline_lay_out_overlay,
    .get_natural_height = get_natural_height,
    .write_table = write_table,
    .needs = WEFT_DIAGNOSE_PATTERNS,
    .has_time_axis = TRUE,
    .find_focus = find_focus,
};
