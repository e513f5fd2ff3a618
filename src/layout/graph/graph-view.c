/* The timing graph as a picture: columns of symbols down the page. */
#include "config.h"

#include "layout/caption.h"
#include "layout/counters/readings.h"
#include "layout/findings/phrases.h"
#include "layout/geometry.h"
#include "layout/graph/symbols.h"
#include "layout/graph/timing-graph.h"
#include "layout/heat.h"

#include <glib/gi18n.h>
#include <math.h>

#define LINE WEFT_GRAPH_LINE_HEIGHT
#define TOP (WEFT_CAPTION_HEIGHT + LINE)
#define LEAST_COLUMN_WIDTH 290.0
#define MAX_COLUMN_WIDTH 620.0
#define KEY_WIDTH 190.0
#define LEAST_WIDTH_WITH_KEY 520.0
#define GAP 8.0
#define NESTING 4.0
#define TIME_WIDTH 54.0
#define BAR_SHARE 0.14
#define BAR_HEIGHT 8.0
#define MARK_OPACITY 0.2
#define DASH 4.0F
#define HEAD 7.0
#define NATURAL_WIDTH 1200.0

enum {
    MAX_NESTING = 5,
    /* Of the ranks in a column, so many show where they are at the playhead. */
    MAX_FOLLOWED = 64,
};

typedef struct {
    const WeftRequest *request;
    const GArray *graph;
    WeftScene *scene;
    WeftRowRange columns; /* These two are those in view. */
    WeftRowRange lines;
    double width; /* of a column */
    gboolean has_misses;
    WeftGauge gauge;
    WeftHeat heat;
} Page;

static WeftBox
get_box(const Page *page, guint column, guint line)
{
    return (WeftBox){WEFT_MARGIN + (double)(column - page->columns.first) * page->width,
                     TOP + ((double)line - (double)page->lines.first) * LINE, page->width - 2 * GAP,
                     LINE};
}

static WeftPoint
get_centre(const Page *page, guint column, guint line)
{
    const WeftBox box = get_box(page, column, line);

    return (WeftPoint){box.x + MAX_NESTING * NESTING + WEFT_GRAPH_SYMBOL_WIDTH / 2,
                       box.y + LINE / 2};
}

static char *
dup_note(const Page *page, const WeftGraphColumn *column, const WeftLine *line)
{
    const WeftModel *model = page->request->model;
    g_autofree char *time = weft_phrases_dup_ticks(model, line->ticks);
    g_autofree char *on_path = weft_phrases_dup_share(line->on_path);
    GString *note = g_string_new(line->label);

    g_string_append_c(note, '\n');
    g_string_append_printf(note,
                           column->strands->len > 1 && line->visits.end == 0
                               ? _("%s in all, as the mean of the ranks; %s on the critical path")
                               : _("%s in all; %s on the critical path"),
                           time, on_path);
    if (line->remark)
        g_string_append_printf(note, "\n%s", line->remark);
    if (!isnan(line->misses)) {
        g_autofree char *name = weft_readings_dup_name(model, &page->gauge);
        g_autofree char *figure = weft_readings_dup_figure(model, &page->gauge, line->misses, TRUE);

        g_string_append_printf(note, "\n%s: %s", name, figure);
    }
    return g_string_free(note, FALSE);
}

/* A click unfolds what can be unfolded, and else goes to its longest instance. */
static void
add_target(const Page *page, const WeftGraphColumn *column, const WeftLine *line, WeftBox box)
{
    const WeftModel *model = page->request->model;

    if (line->key != WEFT_NONE) {
        weft_scene_add_target(page->scene, box,
                              weft_subject_for_control(WEFT_CONTROL_UNFOLD_NODE, line->key));
    } else if (line->longest.location != WEFT_NONE) {
        g_autofree char *note = dup_note(page, column, line);
        WeftSpan span = weft_instance_get_span(model, line->longest);

        span.end = line->cause == WEFT_NONE ? span.end : MAX(line->cause_time, span.start);

        const WeftStop stop = {
            weft_subject_for_step(model, line->longest.location, line->longest.step, 0),
            weft_model_to_seconds(model, span.start + (span.end - span.start) / 2)};

        weft_scene_add_target(page->scene, box, weft_scene_add_stop(page->scene, stop, note));
    }
}

/* Names of places differ at their ends, so the middle goes. */
static char *
dup_shortened(const WeftRequest *request, const char *text, double width)
{
    const glong length = g_utf8_strlen(text, -1);
    const double needed = weft_request_measure(request, text, WEFT_TEXT_SMALL);
    const glong kept = (glong)((double)length * MAX(width, 0) / MAX(needed, 1)) - 2;

    if (needed <= width || kept < 2)
        return g_strdup(text);
    return g_strdup_printf("%.*s…%s", (int)(g_utf8_offset_to_pointer(text, kept / 2) - text), text,
                           g_utf8_offset_to_pointer(text, length - (kept - kept / 2)));
}

/* With the background behind it, since arrows pass there. */
static void
add_text(const Page *page, WeftInk ink, WeftPoint anchor, WeftAlign align, WeftTextStyle style,
         const char *text)
{
    const double width = weft_request_measure(page->request, text, style);

    weft_scene_add_box(
        page->scene, WEFT_INK_BACKGROUND,
        (WeftBox){anchor.x - width * align / 2 - 1, anchor.y - GAP, width + 2, 2 * GAP});
    weft_scene_add_text(page->scene, ink, anchor, align, style, text);
}

static void
add_line(const Page *page, guint position, guint row)
{
    const WeftRequest *request = page->request;
    const WeftGraphColumn *column = weft_timing_graph_get_column(page->graph, position);
    const WeftLine *line = weft_timing_graph_get_line(column, row);
    const WeftSpan whole = g_array_index(column->strands, WeftStrand, 0).span;
    const WeftBox box = get_box(page, position, row);
    const WeftPoint centre = get_centre(page, position, row);
    const double bar = floor(box.width * BAR_SHARE);
    const double right = box.x + box.width - MAX_NESTING * NESTING - bar - GAP;
    const gboolean is_group = line->kind == WEFT_LINE_GROUP;
    const WeftInk ink = !isnan(line->misses) ? weft_heat_get_ink(&page->heat, line->misses)
                        : page->has_misses   ? WEFT_INK_BACKGROUND
                                             : weft_ink_for_category(line->category);
    double x = centre.x + WEFT_GRAPH_SYMBOL_WIDTH / 2 + GAP / 2;

    weft_timing_graph_add_symbol(line, centre, ink, page->scene);
    if (line->key != WEFT_NONE && request->has_controls) {
        weft_scene_add_chevron(page->scene, (WeftPoint){x + GAP / 2, centre.y},
                               weft_id_set_contains(request->settings.unfolded_nodes, line->key));
        x += 2 * GAP;
    }

    const WeftTextStyle style = is_group ? WEFT_TEXT_BOLD : WEFT_TEXT_SMALL;
    g_autofree char *shortened = is_group || line->kind == WEFT_LINE_BRIEF
                                     ? g_strdup(line->label)
                                     : dup_shortened(request, line->label, right - TIME_WIDTH - x);
    g_autofree char *label =
        weft_request_dup_fitted(request, shortened, style, right - TIME_WIDTH - x);
    add_text(page, isnan(line->ticks) ? WEFT_INK_DIM_TEXT : WEFT_INK_TEXT, (WeftPoint){x, centre.y},
             WEFT_ALIGN_LEFT, style, label);
    if (!isnan(line->ticks)) {
        g_autofree char *time = weft_phrases_dup_ticks(request->model, line->ticks);
        const double share = MIN(line->ticks / (double)MAX(whole.end - whole.start, 1), 1);

        add_text(page, WEFT_INK_TEXT, (WeftPoint){right, centre.y}, WEFT_ALIGN_RIGHT,
                 WEFT_TEXT_SMALL, time);
        weft_scene_add_box(
            page->scene, is_group ? WEFT_INK_GRID : WEFT_INK_BAR,
            (WeftBox){right + GAP, centre.y - BAR_HEIGHT / 2, MAX(bar * share, 1), BAR_HEIGHT});
    }
    add_target(page, column, line, box);
}

/* A frame round what a group holds, cut to the lines in view. */
static void
add_frame(const Page *page, guint position, guint row)
{
    const WeftLine *line =
        weft_timing_graph_get_line(weft_timing_graph_get_column(page->graph, position), row);
    const double inset = MIN(line->depth, MAX_NESTING - 1) * NESTING;
    const WeftBox first = get_box(page, position, (guint)MAX(row, page->lines.first));
    const WeftBox last = get_box(page, position, (guint)MIN(line->end, page->lines.end));

    if (line->kind != WEFT_LINE_GROUP || last.y <= first.y)
        return;
    weft_scene_add_outline(page->scene, WEFT_INK_DIM_TEXT,
                           (WeftBox){first.x + inset, first.y + 2, first.width - 2 * inset,
                                     last.y - first.y - 2 - MIN(line->depth, 1)},
                           1)
        ->box.corner_radius = NESTING;
}

static void
add_heading(const Page *page, guint position)
{
    const WeftRequest *request = page->request;
    const WeftGraphColumn *column = weft_timing_graph_get_column(page->graph, position);
    const WeftBox box = {get_box(page, position, 0).x, TOP - LINE, page->width - 2 * GAP, LINE - 2};
    const gboolean folds = column->leader != WEFT_NONE && request->has_controls;
    g_autofree char *title =
        weft_request_dup_fitted(request, column->title, WEFT_TEXT_BOLD, box.width - 4 * GAP);

    weft_scene_add_box(page->scene, WEFT_INK_SHADE, box);
    weft_scene_add_text(page->scene, WEFT_INK_TEXT,
                        (WeftPoint){box.x + 3 * GAP, box.y + box.height / 2}, WEFT_ALIGN_LEFT,
                        WEFT_TEXT_BOLD, title);
    if (!folds)
        return;
    weft_scene_add_chevron(page->scene, (WeftPoint){box.x + 1.5 * GAP, box.y + box.height / 2},
                           column->strands->len == 1);
    weft_scene_add_target(page->scene, box,
                          weft_subject_for_control(WEFT_CONTROL_UNFOLD_RANKS, column->leader));
}

static gboolean
is_in_view(const Page *page, guint column, guint32 line)
{
    return column >= page->columns.first && column < page->columns.end &&
           line >= page->lines.first && line < page->lines.end;
}

static void
add_playhead(const Page *page, guint position)
{
    const WeftModel *model = page->request->model;
    const WeftGraphColumn *column = weft_timing_graph_get_column(page->graph, position);
    const double playhead_s = page->request->settings.playhead_s;
    const guint count = isnan(playhead_s) ? 0 : MIN(column->strands->len, MAX_FOLLOWED);

    for (guint i = 0; i < count; i++) {
        const guint32 row = weft_lines_find(
            column->lines, page->request->diagnosis,
            &g_array_index(column->strands, WeftStrand, (gsize)i * column->strands->len / count),
            i == 0, weft_model_to_ticks(model, playhead_s));
        const WeftPoint centre = get_centre(page, position, row);
        const double tip = centre.x - WEFT_GRAPH_SYMBOL_WIDTH / 2;

        if (!is_in_view(page, position, row))
            continue;
        weft_scene_add_box(page->scene, WEFT_INK_PLAYHEAD, get_box(page, position, row))->opacity =
            MARK_OPACITY / count;
        weft_scene_add_polygon(
            page->scene, WEFT_INK_PLAYHEAD,
            (WeftPoint[]){{tip, centre.y}, {tip - GAP, centre.y - 5}, {tip - GAP, centre.y + 5}}, 3)
            ->sign = WEFT_SIGN_POINTER;
    }
}

static void
add_column(const Page *page, guint position)
{
    const WeftGraphColumn *column = weft_timing_graph_get_column(page->graph, position);
    const guint end = (guint)MIN(column->lines->len, page->lines.end);

    add_heading(page, position);
    for (guint row = 0; row < end; row++)
        add_frame(page, position, row);
    for (guint row = (guint)page->lines.first; row < end; row++) {
        const WeftPoint centre = get_centre(page, position, row);
        const gboolean is_critical =
            weft_timing_graph_get_line(column, row)->on_path >= WEFT_GRAPH_CRITICAL;
        const double width = is_critical ? WEFT_GRAPH_PATH_WIDTH : 2;

        weft_scene_add_box(page->scene, is_critical ? WEFT_INK_STRAY : WEFT_INK_REST,
                           (WeftBox){centre.x - width / 2, centre.y - LINE / 2, width, LINE});
    }
    for (guint row = (guint)page->lines.first; row < end; row++)
        add_line(page, position, row);
    add_playhead(page, position);
}

/* From what another column is at as it ends a wait. */
static void
add_arrows(const Page *page, guint position)
{
    const WeftGraphColumn *column = weft_timing_graph_get_column(page->graph, position);

    for (guint row = (guint)page->lines.first; row < MIN(column->lines->len, page->lines.end);
         row++) {
        const WeftLine *line = weft_timing_graph_get_line(column, row);
        guint other;
        guint32 source;

        if (line->cause == WEFT_NONE ||
            !weft_timing_graph_find(page->request, page->graph, line->cause, line->cause_time,
                                    &other, &source) ||
            other == position || !is_in_view(page, other, source))
            continue;

        const WeftPoint from = get_centre(page, other, source);
        const WeftPoint to = get_centre(page, position, row);
        const WeftPoint bend = {(from.x + to.x) / 2, MAX(MIN(from.y, to.y) - LINE, TOP)};
        WeftShape *shape = weft_scene_add_curve(
            page->scene, weft_ink_for_category(WEFT_CATEGORY_WAITING),
            weft_point_move(from, weft_point_get_direction(from, bend), GAP), bend,
            weft_point_move(to, weft_point_get_direction(to, bend), GAP));
        shape->dash = DASH;
        shape->line.head = HEAD;
        shape->sign = WEFT_SIGN_DEPENDENCE;
    }
}

static void
add_selection(const Page *page)
{
    const WeftModel *model = page->request->model;
    const WeftSubject selection = page->request->settings.selection;
    const WeftLocationId location = weft_subject_get_location(model, selection);
    WeftSpan span;
    guint column;
    guint32 line;

    if (location == WEFT_NONE || selection.kind == WEFT_SUBJECT_LOCATION ||
        !weft_subject_get_span(model, selection, &span))
        return;

    const double playhead_s = page->request->settings.playhead_s;
    const WeftTicks playhead = isnan(playhead_s) ? -1 : weft_model_to_ticks(model, playhead_s);
    const WeftTicks time = selection.kind != WEFT_SUBJECT_CALL ? span.start
                           : playhead >= span.start && playhead < span.end
                               ? playhead
                               : span.start + (span.end - span.start) / 2;
    if (weft_timing_graph_find(page->request, page->graph, location, time, &column, &line) &&
        is_in_view(page, column, line))
        weft_scene_add_outline(page->scene, WEFT_INK_SELECTION, get_box(page, column, line), 2);
}

/* What is out of view, and in the window the way to it. */
static void
add_footer(const Page *page, guint n_lines, double width)
{
    const WeftRequest *request = page->request;
    const guint n_columns = (guint)(page->columns.end - page->columns.first);
    const double y = request->height - LINE / 2;
    g_autoptr(GString) text = g_string_new(NULL);

    if (n_columns < page->graph->len)
        weft_phrases_append(text, _("Columns %u to %u of %u."), (guint)page->columns.first + 1,
                            (guint)page->columns.end, page->graph->len);
    if (page->lines.end < n_lines && !request->has_controls)
        weft_phrases_append(text, "%s", _("More lines follow."));
    weft_request_add_label(request, page->scene, WEFT_INK_DIM_TEXT, (WeftPoint){width / 2, y},
                           WEFT_ALIGN_CENTRE, width - 4 * LINE, text->str);
    for (guint i = 0; i < 2 && request->has_controls; i++) {
        const WeftBox box = {i ? width - 2 * LINE : WEFT_MARGIN, y - LINE / 2, 1.5 * LINE,
                             LINE - 2};

        if (i ? page->columns.end == page->graph->len : page->columns.first == 0)
            continue;
        weft_scene_add_box(page->scene, WEFT_INK_GRID, box)->subject = weft_subject_for_control(
            WEFT_CONTROL_FIRST_COLUMN,
            i ? page->columns.end : page->columns.first - MIN(page->columns.first, n_columns));
        weft_scene_add_text(page->scene, WEFT_INK_TEXT, weft_box_get_centre(box), WEFT_ALIGN_CENTRE,
                            WEFT_TEXT_BOLD, i ? "›" : "‹");
    }
}

static double
get_key_width(const WeftRequest *request)
{
    return request->width >= LEAST_WIDTH_WITH_KEY ? KEY_WIDTH : 0;
}

/* With the columns that fit, and all their lines. */
static Page
plan(const WeftRequest *request, const GArray *graph, WeftScene *scene)
{
    const double room = request->width - get_key_width(request) - WEFT_MARGIN;
    Page page = {request, graph, scene, weft_timing_graph_get_shown(request, graph)};

    page.columns.end =
        MIN(page.columns.end, page.columns.first + (WeftRow)MAX(room / LEAST_COLUMN_WIDTH, 1));
    page.width =
        floor(MIN(room / (double)MAX(page.columns.end - page.columns.first, 1), MAX_COLUMN_WIDTH));
    for (guint i = (guint)page.columns.first; i < page.columns.end; i++) {
        const WeftGraphColumn *column = weft_timing_graph_get_column(graph, i);

        page.lines.end = MAX(page.lines.end, column->lines->len);
        for (guint row = 0; row < column->lines->len; row++)
            weft_heat_include(&page.heat, weft_timing_graph_get_line(column, row)->misses);
    }
    page.has_misses = page.heat.most > 0 && weft_gauges_find_misses(request->model, &page.gauge);
    page.heat.dup_text = page.gauge.kind == WEFT_GAUGE_MISS_RATIO ? weft_phrases_dup_share
                                                                  : weft_readings_dup_number;
    return page;
}

static void
lay_out(const WeftRequest *request, const WeftScope *scope, WeftScene *scene)
{
    g_autoptr(GArray) graph = weft_timing_graph_recall(request, scope);
    Page page = plan(request, graph, scene);
    const guint n_lines = (guint)page.lines.end;
    const double key = get_key_width(request);
    const gboolean has_footer = page.columns.end - page.columns.first < graph->len ||
                                (!request->has_controls && TOP + n_lines * LINE > request->height);
    const guint n_fitting =
        MIN((guint)MAX((request->height - TOP) / LINE - has_footer, 1), n_lines);

    weft_caption_lay_out(request, scope,
                         request->model->n_ranks > 0
                             ? _("Timing graph, without MPI’s start and end")
                             : _("Timing graph"),
                         scene);
    if (n_lines == 0) {
        weft_request_set_empty(request, scene,
                               _("No rank is between MPI_Init and MPI_Finalize in this range."));
        return;
    }
    page.lines.first =
        (WeftRow)CLAMP(round(request->settings.graph_rows.first), 0, n_lines - n_fitting);
    page.lines.end = page.lines.first + n_fitting;
    scene->n_rows = n_lines;
    scene->scroll = (WeftScroll){(double)page.lines.first, n_fitting};
    scene->rows_area = (WeftBox){0, TOP, request->width, n_fitting * LINE};
    for (guint i = (guint)page.columns.first; i < page.columns.end; i++)
        add_arrows(&page, i);
    for (guint i = (guint)page.columns.first; i < page.columns.end; i++)
        add_column(&page, i);
    add_selection(&page);
    if (key > 0)
        weft_timing_graph_add_key(request, page.has_misses ? &page.gauge : NULL, &page.heat, scene,
                                  (WeftBox){get_box(&page, (guint)page.columns.end, 0).x,
                                            TOP - LINE, key - 2, request->height - TOP + LINE});
    if (has_footer)
        add_footer(&page, n_lines, request->width - key);
}

static double
get_natural_height(const WeftRequest *request, const WeftScope *scope)
{
    g_autoptr(GArray) graph = weft_timing_graph_recall(request, scope);
    const Page page = plan(request, graph, NULL);

    return TOP + (double)(MAX(page.lines.end, WEFT_GRAPH_KEY_LINES +
                                                  (page.has_misses ? WEFT_GRAPH_SCALE_LINES : 0U)) +
                          1) *
                     LINE;
}

const WeftView weft_graph_view = {
    .name = "graph",
    .title = N_("Graph"),
    .follows = WEFT_CHANGE_RANGE | WEFT_CHANGE_SELECTED_RANGE | WEFT_CHANGE_PLAYHEAD |
               WEFT_CHANGE_FILTER | WEFT_CHANGE_SELECTION | WEFT_CHANGE_PANELS | WEFT_CHANGE_GRAPH |
               WEFT_CHANGE_DIAGNOSIS,
    .lay_out = lay_out,
    .get_natural_height = get_natural_height,
    .natural_width = NATURAL_WIDTH,
    .scroll_offset = offsetof(WeftSettings, graph_rows),
    .needs = WEFT_DIAGNOSE_PATH,
    .write_dot = weft_timing_graph_write_dot,
};
