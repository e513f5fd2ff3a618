/* Statistics: histograms of message sizes and of call durations, and the rate for each size. */
#include "config.h"

#include "analysis/histograms.h"
#include "layout/caption.h"
#include "layout/legend.h"
#include "layout/summaries/chart.h"
#include "layout/units.h"

#include <glib/gi18n.h>
#include <math.h>

#define MIN_SIDE_BY_SIDE_ASPECT 1.5
#define MIN_WIDTH_FOR_ALL 600.0
#define MIN_HEIGHT_FOR_ALL 480.0
#define NATURAL_HEIGHT 420.0
#define DOT_RADIUS 3.5
#define WHISKER_OPACITY 0.4

enum {
    /* Fewer bars would not tell what the axis is. */
    MIN_BINS = 5,
};

typedef struct {
    const WeftRequest *request;
    const WeftScope *scope;
    const WeftHistograms *histograms;
    WeftQuery calls; /* Those whose durations are counted. */
    WeftScene *scene;
} Page;

static const guint size_strides[] = {1, 2, 5, 10, 20, 0};

static guint64
count_calls(const WeftDurationBin *bin)
{
    guint64 count = 0;

    for (WeftCategory category = 0; category < WEFT_N_CATEGORIES; category++)
        count += bin->counts[category];
    return count;
}

/* From the first with a count to the last. The axis names the end too, so that stays below @n. */
static WeftRowRange
find_bins(const guint64 *counts, guint n, guint64 *most)
{
    WeftRowRange bins = {n, 0};

    *most = 0;
    for (guint bin = 0; bin < n; bin++) {
        if (counts[bin] > 0)
            bins = (WeftRowRange){MIN(bins.first, bin), bin + 1};
        *most = MAX(*most, counts[bin]);
    }
    while (*most > 0 && bins.end - bins.first < MIN_BINS)
        bins = (WeftRowRange){bins.first - (bins.first > 0), MIN(bins.end + 1, n)};
    return bins;
}

static WeftRowRange
find_size_bins(const Page *page, guint64 *most)
{
    guint64 counts[WEFT_N_SIZE_BINS];

    for (guint bin = 0; bin < WEFT_N_SIZE_BINS; bin++)
        counts[bin] = page->histograms->sizes[bin].traffic.count;
    return find_bins(counts, WEFT_N_SIZE_BINS, most);
}

static char *
dup_size_edge(guint bin)
{
    return bin ? weft_units_dup_total_bytes(exp2(bin - 1)) : g_strdup("0");
}

static char *
dup_duration_edge(guint bin)
{
    const guint64 nanoseconds = weft_histograms_get_duration_bounds(bin).least;

    return bin ? weft_caption_dup_duration_bounds((WeftBounds){nanoseconds, nanoseconds})
               : g_strdup("0");
}

static void
add_size_bin(const Page *page, const WeftChart *chart, guint bin)
{
    const WeftSettings *settings = &page->request->settings;
    WeftQuery query = weft_query_for_span(WEFT_QUERY_MESSAGES, page->scope);
    WeftBounds selected = settings->query.bytes;
    WeftMessage message;

    query.bytes = weft_histograms_get_size_bounds(bin);
    if (settings->selection.kind == WEFT_SUBJECT_MESSAGE &&
        weft_message_table_get(page->request->model, weft_subject_get_end(settings->selection),
                               &message))
        selected = (WeftBounds){message.bytes, message.bytes};
    weft_chart_add_bin(
        chart, bin,
        weft_scene_add_set(page->scene, query, page->histograms->sizes[bin].traffic, NULL),
        weft_bounds_are_set(selected) && weft_bounds_overlap(selected, query.bytes));
}

static void
add_sizes(const Page *page, WeftBox box)
{
    guint64 most;
    const WeftRowRange bins = find_size_bins(page, &most);
    WeftChart chart = weft_chart_begin(page->request, box, _("Messages by size"), bins,
                                       weft_caption_explain_no_messages(page->scope), page->scene);

    if (most == 0)
        return;
    weft_chart_add_count_axis(&chart, most);
    weft_chart_add_bin_axis(&chart, size_strides, dup_size_edge);
    for (guint bin = chart.first_bin; bin < chart.end_bin; bin++) {
        const guint64 count = page->histograms->sizes[bin].traffic.count;

        if (count > 0) {
            add_size_bin(page, &chart, bin);
            weft_chart_add_bar(&chart, bin, WEFT_INK_BAR, 0, count);
            weft_chart_add_count(&chart, bin, count);
        }
    }
}

/* Of at least a byte a second. */
static double
to_power(double rate)
{
    return log2(MAX(rate, 1));
}

static void
add_rates(const Page *page, WeftBox box)
{
    const WeftSizeBin *sizes = page->histograms->sizes;
    guint64 most;
    const WeftRowRange bins = find_size_bins(page, &most);
    double lowest = INFINITY;
    double highest = 0;
    WeftPoint previous = {NAN, NAN};

    for (guint bin = 1; bin < WEFT_N_SIZE_BINS; bin++) {
        lowest = sizes[bin].traffic.ticks > 0 ? MIN(lowest, sizes[bin].least_rate) : lowest;
        highest = MAX(highest, sizes[bin].most_rate);
    }

    WeftChart chart = weft_chart_begin(
        page->request, box, _("Rate by size: mean, slowest and fastest"),
        highest > 0 ? bins : (WeftRowRange){0}, _("No message has a rate."), page->scene);
    if (highest == 0)
        return;
    weft_chart_add_rate_axis(&chart, to_power(lowest), to_power(highest));
    weft_chart_add_bin_axis(&chart, size_strides, dup_size_edge);
    for (guint bin = MAX(chart.first_bin, 1); bin < chart.end_bin; bin++) {
        if (sizes[bin].traffic.ticks == 0)
            continue;

        const WeftBox column = weft_chart_get_bin_box(&chart, bin);
        const double top = weft_chart_to_y(&chart, to_power(sizes[bin].most_rate));
        const WeftPoint mean = {
            floor(column.x + column.width / 2),
            weft_chart_to_y(&chart, to_power(weft_traffic_get_rate(page->request->model,
                                                                   &sizes[bin].traffic)))};

        add_size_bin(page, &chart, bin);
        weft_scene_add_box(
            page->scene, WEFT_INK_BAR,
            (WeftBox){mean.x - 2, top, 4,
                      weft_chart_to_y(&chart, to_power(sizes[bin].least_rate)) - top})
            ->opacity = WHISKER_OPACITY;
        if (!isnan(previous.x))
            weft_scene_add_line(page->scene, WEFT_INK_BAR, previous, mean);
        weft_scene_add_disc(page->scene, WEFT_INK_BAR, mean, DOT_RADIUS);
        previous = mean;
    }
}

static gboolean
has_selected_duration(const WeftRequest *request, WeftBounds nanoseconds)
{
    const WeftSettings *settings = &request->settings;

    if (settings->selection.kind == WEFT_SUBJECT_CALL) {
        const WeftCall call = weft_subject_get_call(request->model, settings->selection);

        return call.depth > 0 &&
               weft_bounds_contain(weft_bounds_to_ticks(request->model, nanoseconds),
                                   (guint64)(call.span.end - call.span.start));
    }
    return settings->query.kind == WEFT_QUERY_CALLS &&
           weft_bounds_are_set(settings->query.duration) &&
           weft_bounds_overlap(settings->query.duration, nanoseconds);
}

static void
add_durations(const Page *page, WeftBox box)
{
    static const guint strides[] = {1, 3, 6, 9, 0};
    const WeftDurationBin *durations = page->histograms->durations;
    g_autofree char *title = page->calls.name
                                 ? g_strdup_printf(_("Calls of “%s” by duration"), page->calls.name)
                                 : g_strdup(_("Calls by duration"));
    guint64 counts[WEFT_N_DURATION_BINS];
    guint64 most;

    for (guint bin = 0; bin < WEFT_N_DURATION_BINS; bin++)
        counts[bin] = count_calls(&durations[bin]);

    WeftChart chart =
        weft_chart_begin(page->request, box, title, find_bins(counts, WEFT_N_DURATION_BINS, &most),
                         _("No call is under way in this range."), page->scene);
    if (most == 0)
        return;
    weft_chart_add_count_axis(&chart, most);
    weft_chart_add_bin_axis(&chart, strides, dup_duration_edge);
    for (guint bin = chart.first_bin; bin < chart.end_bin; bin++) {
        WeftQuery query = page->calls;
        guint64 below = 0;

        if (counts[bin] == 0)
            continue;
        query.duration = weft_histograms_get_duration_bounds(bin);
        weft_chart_add_bin(
            &chart, bin,
            weft_scene_add_set(page->scene, query,
                               (WeftTraffic){counts[bin], .ticks = durations[bin].ticks}, NULL),
            has_selected_duration(page->request, query.duration));
        for (WeftCategory category = 0; category < WEFT_N_CATEGORIES;
             below += durations[bin].counts[category++])
            weft_chart_add_bar(&chart, bin, weft_ink_for_category(category), below,
                               durations[bin].counts[category]);
        weft_chart_add_count(&chart, bin, counts[bin]);
    }
}

static gboolean
has_polls(const WeftModel *model)
{
    for (WeftLocationId id = 0; id < model->n_locations; id++) {
        if (model->locations[id].calls.poll_step.length > 0)
            return TRUE;
    }
    return FALSE;
}

/* For those charts. Returns its height. */
static double
add_legend(const WeftRequest *request, WeftBounds charts, double top, WeftScene *scene)
{
    const gboolean has_calls = weft_bounds_contain(charts, WEFT_CHARTS_DURATIONS);
    WeftLegend legend = {request, scene, {WEFT_MARGIN, top, request->width - 2 * WEFT_MARGIN, 0}};

    for (WeftCategory category = 0; category < WEFT_CATEGORY_IDLE && has_calls; category++) {
        if (request->model->categories & 1U << category)
            weft_legend_add(&legend, WEFT_KEY_SWATCH, weft_ink_for_category(category),
                            weft_category_get_label(category));
    }
    if (weft_bounds_contain(charts, WEFT_CHARTS_RATES))
        weft_legend_add(&legend, WEFT_KEY_NONE, WEFT_INK_DIM_TEXT,
                        _("A rate counts from send to receive, with any waiting."));
    if (has_calls && has_polls(request->model))
        weft_legend_add(&legend, WEFT_KEY_NONE, WEFT_INK_DIM_TEXT,
                        _("A run of polls is one call here."));
    if (!has_calls && request->settings.charts == WEFT_CHARTS_ALL)
        weft_legend_add(&legend, WEFT_KEY_NONE, WEFT_INK_DIM_TEXT,
                        _("Only one of the three charts fits."));
    return legend.area.height + WEFT_MARGIN / 2;
}

static WeftBounds
choose_charts(const WeftRequest *request)
{
    if (request->settings.charts != WEFT_CHARTS_ALL)
        return (WeftBounds){request->settings.charts, request->settings.charts};
    if (request->model->totals.messages + request->model->totals.transfers == 0)
        return (WeftBounds){WEFT_CHARTS_DURATIONS, WEFT_CHARTS_DURATIONS};
    if (request->width < MIN_WIDTH_FOR_ALL && request->height < MIN_HEIGHT_FOR_ALL)
        return (WeftBounds){WEFT_CHARTS_SIZES, WEFT_CHARTS_SIZES};
    return (WeftBounds){WEFT_CHARTS_SIZES, WEFT_CHARTS_DURATIONS};
}

/* Selected calls of one name are counted alone. */
static WeftHistograms *
compute(const WeftRequest *request, const WeftScope *scope, WeftQuery *calls)
{
    const WeftQuery *selected = &request->settings.query;

    *calls = weft_query_for_span(WEFT_QUERY_CALLS, scope);
    if (selected->kind == WEFT_QUERY_CALLS) {
        calls->name = selected->name;
        calls->is_whole_name = selected->is_whole_name;
    }

    g_auto(WeftMatch) match = weft_match_begin(request->model, calls);
    return weft_histograms_compute(scope, match.has_region);
}

static void
lay_out(const WeftRequest *request, const WeftScope *scope, WeftScene *scene)
{
    static void (*const charts[])(const Page *,
                                  WeftBox) = {[WEFT_CHARTS_SIZES] = add_sizes,
                                              [WEFT_CHARTS_RATES] = add_rates,
                                              [WEFT_CHARTS_DURATIONS] = add_durations};
    Page page = {request, scope, .scene = scene};
    g_autofree WeftHistograms *histograms = compute(request, scope, &page.calls);
    const WeftBounds shown = choose_charts(request);
    const gboolean is_row =
        request->height < MAX(MIN_HEIGHT_FOR_ALL, request->width / MIN_SIDE_BY_SIDE_ASPECT) &&
        request->width >= MIN_WIDTH_FOR_ALL;
    const double bottom = floor(request->height - add_legend(request, shown, 0, NULL));
    WeftBox box = {0, WEFT_CAPTION_HEIGHT, request->width, bottom - WEFT_CAPTION_HEIGHT};

    page.histograms = histograms;
    *(is_row ? &box.width : &box.height) /= (double)(shown.most - shown.least + 1);
    weft_caption_lay_out(request, scope, _("Statistics"), scene);

    const guint n_shapes = scene->shapes->len;
    for (guint64 i = shown.least; i <= shown.most; i++) {
        charts[i](&page, box);
        *(is_row ? &box.x : &box.y) += is_row ? box.width : box.height;
    }
    if (scene->sets->len > 0) {
        add_legend(request, shown, bottom, scene);
        return;
    }
    g_array_set_size(scene->shapes, n_shapes);
    weft_request_set_empty(request, scene,
                           shown.most == WEFT_CHARTS_DURATIONS
                               ? _("No call is under way in this range.")
                               : weft_caption_explain_no_messages(scope));
}

static double
get_natural_height(const WeftRequest *request, const WeftScope *scope)
{
    return NATURAL_HEIGHT;
}

static void
add_bounds(WeftCsv *csv, const char *kind, WeftBounds bounds, double unit)
{
    weft_csv_add_text(csv, kind);
    weft_csv_add_number(csv, (double)bounds.least / unit);
    weft_csv_add_number(csv, bounds.most == G_MAXUINT64 ? NAN : ((double)bounds.most + 1) / unit);
}

static void
write_table(const WeftRequest *request, const WeftScope *scope, WeftCsv *csv)
{
    WeftQuery calls;
    g_autofree WeftHistograms *histograms = compute(request, scope, &calls);

    weft_csv_add_header(csv, "histogram,from,below,count,time_s,bytes,bytes_per_s");
    for (guint bin = 0; bin < WEFT_N_SIZE_BINS; bin++) {
        const WeftTraffic *traffic = &histograms->sizes[bin].traffic;

        if (traffic->count == 0)
            continue;
        add_bounds(csv, "message_bytes", weft_histograms_get_size_bounds(bin), 1);
        weft_csv_add_count(csv, traffic->count);
        weft_csv_add_number(csv, weft_traffic_get_seconds(request->model, traffic));
        weft_csv_add_number(csv, traffic->bytes);
        weft_csv_add_number(csv, weft_traffic_get_rate(request->model, traffic));
        weft_csv_end_row(csv);
    }
    for (guint bin = 0; bin < WEFT_N_DURATION_BINS; bin++) {
        if (count_calls(&histograms->durations[bin]) == 0)
            continue;
        add_bounds(csv, "call_s", weft_histograms_get_duration_bounds(bin), 1e9);
        weft_csv_add_count(csv, count_calls(&histograms->durations[bin]));
        weft_csv_add_number(csv, histograms->durations[bin].ticks /
                                     (double)request->model->ticks_per_second);
        weft_csv_add_empty(csv);
        weft_csv_add_empty(csv);
        weft_csv_end_row(csv);
    }
}

const WeftView weft_statistics_view = {
    .name = "statistics",
    .title = N_("Statistics"),
    .follows = WEFT_SUMMARY_FOLLOWS,
    .lay_out = lay_out,
    .get_natural_height = get_natural_height,
    .write_table = write_table,
};
