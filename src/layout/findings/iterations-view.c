/* How long each iteration of the main loop takes. */
#include "config.h"

#include "layout/findings/phrases.h"
#include "layout/legend.h"
#include "layout/summaries/chart.h"
#include "layout/units.h"

#include <glib/gi18n.h>
#include <math.h>

#define LEAST_BIN_WIDTH 3.0
#define NUMBER_PITCH 60.0
#define NUMBER_DROP 12.0
#define NATURAL_HEIGHT 360.0
#define LEGEND_INDENT 66.0

static const WeftProgramLoop *
get_loop(const WeftRequest *request)
{
    const GArray *loops = request->diagnosis->loops;

    return loops->len > 0 ? &g_array_index(loops, WeftProgramLoop, 0) : NULL;
}

static WeftTicks
get_length(const WeftProgramLoop *loop, guint number)
{
    return weft_loop_get_iteration(loop, number).end - weft_loop_get_iteration(loop, number).start;
}

/* A bar that stands for several shows the longest. */
static void
add_bin(const WeftChart *chart, const WeftProgramLoop *loop, guint bin, guint per_bin)
{
    const WeftModel *model = chart->request->model;
    const double playhead_s = chart->request->settings.playhead_s;
    const guint first = bin * per_bin;
    const guint end = MIN(first + per_bin, loop->iterations->len);
    guint longest = first;

    for (guint i = first; i < end; i++)
        longest = get_length(loop, i) > get_length(loop, longest) ? i : longest;

    const WeftTicks start = weft_loop_get_iteration(loop, longest).start;
    const WeftTicks now = isnan(playhead_s) ? -1 : weft_model_to_ticks(model, playhead_s);
    g_autofree char *length = weft_phrases_dup_ticks(model, (double)get_length(loop, longest));
    g_autofree char *note = g_strdup_printf(_("Iteration %u: %s"), longest + 1, length);
    const WeftStop stop = {{WEFT_SUBJECT_NONE}, weft_model_to_seconds(model, start)};
    weft_chart_add_bin(chart, bin, weft_scene_add_stop(chart->scene, stop, note),
                       now >= weft_loop_get_iteration(loop, first).start &&
                           now < weft_loop_get_iteration(loop, end - 1).end);
    weft_chart_add_bar(chart, bin,
                       weft_loop_is_odd(loop, longest)
                           ? weft_ink_for_category(WEFT_CATEGORY_WAITING)
                           : WEFT_INK_BAR,
                       0, (guint64)get_length(loop, longest));
}

static void
add_numbers(const WeftChart *chart, guint per_bin)
{
    const guint stride = (guint)ceil(NUMBER_PITCH * chart->end_bin / chart->area.width);

    for (guint bin = 0; bin < chart->end_bin; bin += stride) {
        const WeftBox box = weft_chart_get_bin_box(chart, bin);
        g_autofree char *number = weft_units_dup_count((guint64)bin * per_bin + 1);

        weft_scene_add_text(chart->scene, WEFT_INK_DIM_TEXT,
                            (WeftPoint){box.x + box.width / 2, box.y + box.height + NUMBER_DROP},
                            WEFT_ALIGN_CENTRE, WEFT_TEXT_SMALL, number);
    }
}

static void
lay_out(const WeftRequest *request, const WeftScope *scope, WeftScene *scene)
{
    const WeftProgramLoop *loop = get_loop(request);
    WeftTicks longest = 1;

    if (!loop) {
        weft_request_set_empty(request, scene, _("No loop was found: the calls do not repeat."));
        return;
    }

    const guint count = loop->iterations->len;
    const guint per_bin =
        (guint)ceil(count * LEAST_BIN_WIDTH / MAX(request->width - 2 * LEGEND_INDENT, 1));
    g_autofree char *who = weft_phrases_dup_rank_of(request->model, loop->first);
    g_autofree char *place = weft_phrases_dup_place(request->model, loop->first);
    g_autofree char *title = g_strdup_printf(
        _("The length of each iteration on %s, from one %s to the next"), who, place);
    g_autofree char *median = weft_phrases_dup_ticks(request->model, (double)loop->median);
    g_autofree char *usual = g_strdup_printf(_("Usual, about %s"), median);
    g_autofree char *merged = g_strdup_printf(_("Each bar is the longest of %u"), per_bin);
    WeftChart chart = weft_chart_begin(
        request, (WeftBox){0, 0, request->width, request->height - WEFT_LEGEND_LINE_HEIGHT}, title,
        (WeftRowRange){0, (count + per_bin - 1) / per_bin}, NULL, scene);
    WeftLegend legend = {request,
                         scene,
                         {LEGEND_INDENT, request->height - WEFT_LEGEND_LINE_HEIGHT,
                          request->width - LEGEND_INDENT, 0}};

    for (guint i = 0; i < count; i++)
        longest = MAX(longest, get_length(loop, i));
    weft_chart_add_duration_axis(&chart, (double)longest, weft_model_to_seconds(request->model, 1));
    for (guint bin = 0; bin < chart.end_bin; bin++)
        add_bin(&chart, loop, bin, per_bin);
    add_numbers(&chart, per_bin);
    weft_legend_add(&legend, WEFT_KEY_SWATCH, WEFT_INK_BAR, usual);
    weft_legend_add(&legend, WEFT_KEY_SWATCH, weft_ink_for_category(WEFT_CATEGORY_WAITING),
                    _("Odd"));
    if (per_bin > 1)
        weft_legend_add(&legend, WEFT_KEY_NONE, WEFT_INK_DIM_TEXT, merged);
}

static double
get_natural_height(const WeftRequest *request, const WeftScope *scope)
{
    return NATURAL_HEIGHT;
}

static void
write_table(const WeftRequest *request, const WeftScope *scope, WeftCsv *csv)
{
    const WeftProgramLoop *loop = get_loop(request);

    weft_csv_add_header(csv, "iteration,start_s,duration_s,odd");
    for (guint i = 0; loop && i < loop->iterations->len; i++) {
        weft_csv_add_count(csv, i + 1);
        weft_csv_add_number(
            csv, weft_model_to_seconds(request->model, weft_loop_get_iteration(loop, i).start));
        weft_csv_add_number(csv, weft_model_to_seconds(request->model, get_length(loop, i)));
        weft_csv_add_count(csv, (guint64)weft_loop_is_odd(loop, i));
        weft_csv_end_row(csv);
    }
}

const WeftView weft_iterations_view = {
    .name = "iterations",
    .title = N_("Iterations"),
    .follows = WEFT_CHANGE_PLAYHEAD | WEFT_CHANGE_DIAGNOSIS,
    .lay_out = lay_out,
    .get_natural_height = get_natural_height,
    .write_table = write_table,
    .needs = WEFT_DIAGNOSE_LOOPS,
};
