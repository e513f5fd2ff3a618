/* The flame graph: each sampled function under its caller, as wide as its share of the computation.
 */
#include "config.h"

#include "analysis/stacks.h"
#include "layout/caption.h"
#include "layout/findings/phrases.h"
#include "layout/memo.h"
#include "layout/sampled-inks.h"
#include "layout/units.h"

#include <glib/gi18n.h>
#include <math.h>

#define ROW_HEIGHT 19.0
#define MIN_BOX_WIDTH 1.0
#define MIN_LABEL_WIDTH 28.0
#define LABEL_PADDING 4.0
#define CALLER_OPACITY 0.4

enum {
    DECIMALS = 9,
};

typedef struct {
    WeftFrameId frame;
    double start; /* in ticks, among all */
} Flame;

typedef struct {
    const WeftModel *model;
    GArray *sums;
    GArray *flames; /* Those with any time, by depth and then from left to right. */
    double whole;
    guint64 n_samples;
} Graph;

static const WeftFrameSum *
get_sum(const Graph *graph, WeftFrameId frame)
{
    return &g_array_index(graph->sums, WeftFrameSum, frame);
}

/* Siblings become neighbours, the widest first. */
static int
compare_flames(gconstpointer left, gconstpointer right, gpointer data)
{
    const Graph *graph = data;
    const WeftFrameId a = ((const Flame *)left)->frame;
    const WeftFrameId b = ((const Flame *)right)->frame;
    const WeftFrame *frames = graph->model->frames;

    if (frames[a].depth != frames[b].depth)
        return WEFT_COMPARE(frames[a].depth, frames[b].depth);
    return WEFT_COMPARE(get_sum(graph, b)->inclusive, get_sum(graph, a)->inclusive);
}

static GArray *
sum(const WeftRequest *request, const WeftScope *scope)
{
    return weft_stacks_sum(scope);
}

static Graph
begin_graph(const WeftRequest *request, const WeftScope *scope)
{
    static const WeftMemoKind kind = {TRUE, sum};
    const WeftModel *model = request->model;
    Graph graph = {model, weft_memo_recall(request, scope, &kind),
                   g_array_new(FALSE, FALSE, sizeof(Flame))};
    g_autofree double *next_start = g_new0(double, model->n_frames + 1);

    for (WeftFrameId frame = 0; frame < model->n_frames; frame++) {
        if (get_sum(&graph, frame)->inclusive > 0)
            g_array_append_vals(graph.flames, &(Flame){frame}, 1);
    }
    g_array_sort_with_data(graph.flames, compare_flames, &graph);
    for (guint i = 0; i < graph.flames->len; i++) {
        Flame *flame = &g_array_index(graph.flames, Flame, i);
        const WeftFrameId parent = model->frames[flame->frame].parent;
        double *start = parent == WEFT_NONE ? &graph.whole : &next_start[parent];

        flame->start = next_start[flame->frame] = *start;
        *start += get_sum(&graph, flame->frame)->inclusive;
        graph.n_samples += parent == WEFT_NONE ? get_sum(&graph, flame->frame)->n_samples : 0;
    }
    return graph;
}

static void
clear_graph(Graph *graph)
{
    g_array_unref(graph->sums);
    g_array_unref(graph->flames);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Graph, clear_graph)

static guint32
count_rows(const Graph *graph)
{
    return graph->flames->len
               ? graph->model
                     ->frames[g_array_index(graph->flames, Flame, graph->flames->len - 1).frame]
                     .depth
               : 0;
}

static WeftSubject
add_stop(const Graph *graph, WeftFrameId frame, gboolean is_focus, WeftScene *scene)
{
    const WeftFrameSum *own = get_sum(graph, frame);
    g_autofree char *time = weft_phrases_dup_ticks(graph->model, own->inclusive);
    g_autofree char *share = weft_phrases_dup_share(own->inclusive / graph->whole);
    g_autofree char *exclusive = weft_phrases_dup_ticks(graph->model, own->exclusive);
    g_autofree char *count = weft_units_dup_count(own->n_samples);
    g_autofree char *figures =
        g_strdup_printf(_("≈ %s (%s of the computation), of which %s is its own. Samples: %s."),
                        time, share, exclusive, count);
    g_autofree char *note = g_strjoin(
        "\n", weft_model_get_region_name(graph->model, graph->model->frames[frame].region), figures,
        is_focus ? _("Click to see all again.") : _("Click to widen it."), NULL);
    WeftSubject subject =
        weft_scene_add_stop(scene, (WeftStop){{.row = is_focus ? 0 : frame + 1}, NAN}, note);

    subject.control = WEFT_CONTROL_FOCUS_FRAME;
    return subject;
}

static void
add_flames(const WeftRequest *request, const Graph *graph, WeftScene *scene)
{
    g_auto(WeftSampledInks) inks = weft_sampled_inks_choose(request);
    const WeftFrameId focus = request->settings.flame_focus - 1;
    const double width = request->width - 2 * WEFT_MARGIN;
    double from = 0;
    double length = graph->whole;

    for (guint i = 0; i < graph->flames->len; i++) {
        if (g_array_index(graph->flames, Flame, i).frame == focus) {
            from = g_array_index(graph->flames, Flame, i).start;
            length = get_sum(graph, focus)->inclusive;
        }
    }
    for (guint i = 0; i < graph->flames->len; i++) {
        const Flame *flame = &g_array_index(graph->flames, Flame, i);
        const WeftFrame *frame = &graph->model->frames[flame->frame];
        const double row = frame->depth - 1 - scene->scroll.first;
        const double left = round(MAX((flame->start - from) / length, 0) * width);
        const double right =
            round(MIN((flame->start + get_sum(graph, flame->frame)->inclusive - from) / length, 1) *
                  width);

        if (row < 0 || row >= scene->scroll.n_visible || right - left < MIN_BOX_WIDTH)
            continue;

        const WeftBox box = {WEFT_MARGIN + left, WEFT_CAPTION_HEIGHT + row * ROW_HEIGHT,
                             MAX(right - left - 1, 1), ROW_HEIGHT - 1};
        const WeftInk ink = weft_sampled_inks_get(&inks, frame->region);
        const WeftSubject subject = add_stop(graph, flame->frame, flame->frame == focus, scene);
        WeftShape *shape = weft_scene_add_box(scene, ink, box);
        shape->subject = subject;
        shape->opacity = ink == WEFT_INK_REST ? CALLER_OPACITY : 1;
        if (flame->frame == focus)
            weft_scene_add_outline(scene, WEFT_INK_SELECTION, box, 2)->subject = subject;
        if (box.width >= MIN_LABEL_WIDTH) {
            g_autofree char *name = weft_phrases_dup_function(graph->model, frame->region);
            g_autofree char *share =
                weft_phrases_dup_share(get_sum(graph, flame->frame)->inclusive / graph->whole);
            g_autofree char *label = g_strdup_printf("%s  ≈ %s", name, share);
            const double room = box.width - 2 * LABEL_PADDING;

            weft_request_add_label(
                request, scene, ink == WEFT_INK_REST ? WEFT_INK_TEXT : ink,
                (WeftPoint){box.x + LABEL_PADDING, box.y + box.height / 2}, WEFT_ALIGN_LEFT, room,
                weft_request_measure(request, label, WEFT_TEXT_SMALL) <= room ? label : name)
                ->text.is_on_ink = ink != WEFT_INK_REST;
        }
    }
}

static void
lay_out(const WeftRequest *request, const WeftScope *scope, WeftScene *scene)
{
    g_auto(Graph) graph = begin_graph(request, scope);
    g_autofree char *count = weft_units_dup_count(graph.n_samples);
    g_autofree char *title =
        g_strdup_printf(ngettext("Computation, estimated from %s sample",
                                 "Computation, estimated from %s samples", graph.n_samples),
                        count);
    const double n_fitting = MAX(floor((request->height - WEFT_CAPTION_HEIGHT) / ROW_HEIGHT), 1);

    if (graph.flames->len == 0) {
        weft_request_set_empty(request, scene,
                               request->model->totals.stacks > 0
                                   ? _("No sample of the computation lies in this range.")
                                   : _("The trace has no samples; record it with --sample 100Hz."));
        return;
    }
    weft_caption_lay_out(request, scope, title, scene);
    scene->n_rows = count_rows(&graph);
    scene->scroll.n_visible = MIN(n_fitting, scene->n_rows);
    scene->scroll.first = CLAMP(round(request->settings.flame_rows.first), 0,
                                scene->n_rows - scene->scroll.n_visible);
    scene->rows_area =
        (WeftBox){0, WEFT_CAPTION_HEIGHT, request->width, scene->scroll.n_visible * ROW_HEIGHT};
    add_flames(request, &graph, scene);
}

static double
get_natural_height(const WeftRequest *request, const WeftScope *scope)
{
    g_auto(Graph) graph = begin_graph(request, scope);

    return WEFT_CAPTION_HEIGHT + MAX(count_rows(&graph), 3) * ROW_HEIGHT + WEFT_MARGIN;
}

/* A stack is spelt as other tools for flame graphs take it. */
static void
write_table(const WeftRequest *request, const WeftScope *scope, WeftCsv *csv)
{
    const WeftModel *model = request->model;
    g_auto(Graph) graph = begin_graph(request, scope);

    weft_csv_begin_header(csv, "stack,depth,samples,inclusive_s,exclusive_s");
    weft_csv_end_row(csv);
    for (guint i = 0; i < graph.flames->len; i++) {
        const WeftFrameId frame = g_array_index(graph.flames, Flame, i).frame;
        g_autoptr(GString) stack = g_string_new(NULL);

        for (WeftFrameId at = frame; at != WEFT_NONE; at = model->frames[at].parent)
            g_string_prepend(g_string_prepend(stack, at == frame ? "" : ";"),
                             weft_model_get_region_name(model, model->frames[at].region));
        weft_csv_add_text(csv, stack->str);
        weft_csv_add_count(csv, model->frames[frame].depth - 1);
        weft_csv_add_count(csv, get_sum(&graph, frame)->n_samples);
        weft_csv_add_seconds(
            csv, get_sum(&graph, frame)->inclusive / (double)model->ticks_per_second, DECIMALS);
        weft_csv_add_seconds(
            csv, get_sum(&graph, frame)->exclusive / (double)model->ticks_per_second, DECIMALS);
        weft_csv_end_row(csv);
    }
}

const WeftView weft_flame_view = {
    .name = "flame",
    .title = N_("Flame Graph"),
    .follows = WEFT_SUMMARY_FOLLOWS,
    .lay_out = lay_out,
    .get_natural_height = get_natural_height,
    .write_table = write_table,
    .natural_width = 1200,
    .scroll_offset = offsetof(WeftSettings, flame_rows),
};
