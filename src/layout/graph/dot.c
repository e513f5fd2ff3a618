/* The timing graph in the language of Graphviz, folded as in the picture. */
#include "config.h"

#include "layout/counters/readings.h"
#include "layout/findings/phrases.h"
#include "layout/graph/timing-graph.h"

#include <math.h>

#define CRITICAL "color=\"#a2309a\", penwidth=3"
/* The shades of Graphviz's scheme "ylgnbu9" on which black type can be read. */
#define N_SHADES 6

typedef struct {
    const WeftRequest *request;
    const GArray *graph;
    GString *dot;
    WeftGauge gauge;
    double most_misses;
} Writer;

/* Graphviz also reads entities in plain labels. */
static void
add_text(GString *dot, const char *text)
{
    for (; *text; text++) {
        if (*text == '&')
            g_string_append(dot, "&amp;");
        else
            g_string_append_printf(dot, "%s%c", *text == '"' || *text == '\\' ? "\\" : "", *text);
    }
}

static void
add_label(const Writer *writer, const WeftLine *line)
{
    const WeftModel *model = writer->request->model;
    g_autofree char *time = isnan(line->ticks) ? NULL : weft_phrases_dup_ticks(model, line->ticks);
    g_autofree char *misses =
        isnan(line->misses) ? NULL
                            : weft_readings_dup_figure(model, &writer->gauge, line->misses, TRUE);
    g_autofree char *name = misses ? weft_readings_dup_name(model, &writer->gauge) : NULL;
    g_autofree char *reading = misses ? g_strdup_printf("%s: %s", name, misses) : NULL;
    const char *const parts[] = {line->label, time, reading};

    g_string_append(writer->dot, "label=\"");
    for (guint i = 0; i < G_N_ELEMENTS(parts); i++) {
        g_string_append(writer->dot, parts[i] && i > 0 ? "\\n" : "");
        add_text(writer->dot, parts[i] ? parts[i] : "");
    }
    g_string_append_c(writer->dot, '"');
}

static void
add_lines(const Writer *writer, guint position, WeftRowRange lines)
{
    static const char *const shapes[] = {
        [WEFT_LINE_SEQUENTIAL] = "box",     [WEFT_LINE_COMMUNICATION] = "ellipse",
        [WEFT_LINE_DEPENDENCY] = "diamond", [WEFT_LINE_FORK] = "trapezium",
        [WEFT_LINE_THREADS] = "box3d",      [WEFT_LINE_JOIN] = "invtrapezium",
        [WEFT_LINE_BRIEF] = "octagon",      [WEFT_LINE_NOTE] = "plaintext"};
    const WeftGraphColumn *column = weft_timing_graph_get_column(writer->graph, position);
    GString *dot = writer->dot;

    for (guint i = (guint)lines.first; i < lines.end;
         i = weft_timing_graph_get_line(column, i)->end) {
        const WeftLine *line = weft_timing_graph_get_line(column, i);
        const gboolean is_critical = line->on_path >= WEFT_GRAPH_CRITICAL;
        const int indent = 4 + 2 * (int)line->depth;

        if (line->kind == WEFT_LINE_GROUP) {
            g_string_append_printf(dot, "%*ssubgraph cluster_%u_%u { style=rounded; ", indent, "",
                                   position, i);
            add_label(writer, line);
            g_string_append(dot, ";\n");
            add_lines(writer, position, (WeftRowRange){i + 1, line->end});
            g_string_append_printf(dot, "%*s}\n", indent, "");
            continue;
        }
        g_string_append_printf(dot, "%*sn%u_%u [shape=%s, ", indent, "", position, i,
                               shapes[line->kind]);
        add_label(writer, line);
        if (!isnan(line->misses) && writer->most_misses > 0)
            g_string_append_printf(dot, ", style=filled, fillcolor=\"/ylgnbu9/%d\"",
                                   1 + (int)((N_SHADES - 1) * line->misses / writer->most_misses));
        g_string_append_printf(dot, "%s];\n", is_critical ? ", " CRITICAL : "");
    }
}

/* They stand outside the clusters, which would else claim both their ends. */
static void
add_edges(const Writer *writer, guint position)
{
    const WeftGraphColumn *column = weft_timing_graph_get_column(writer->graph, position);

    for (guint32 i = 0, previous = WEFT_NONE; i < column->lines->len; i++) {
        const WeftLine *line = weft_timing_graph_get_line(column, i);
        guint other;
        guint32 source;

        if (line->kind == WEFT_LINE_GROUP)
            continue;
        if (previous != WEFT_NONE)
            g_string_append_printf(writer->dot, "  n%u_%u -> n%u_%u%s;\n", position, previous,
                                   position, i,
                                   line->on_path >= WEFT_GRAPH_CRITICAL ? " [" CRITICAL "]" : "");
        if (line->cause != WEFT_NONE &&
            weft_timing_graph_find(writer->request, writer->graph, line->cause, line->cause_time,
                                   &other, &source) &&
            other != position &&
            weft_timing_graph_get_line(weft_timing_graph_get_column(writer->graph, other), source)
                    ->kind != WEFT_LINE_GROUP)
            g_string_append_printf(writer->dot,
                                   "  n%u_%u -> n%u_%u [style=dashed, constraint=false];\n", other,
                                   source, position, i);
        previous = i;
    }
}

void
weft_timing_graph_write_dot(const WeftRequest *request, const WeftScope *scope, GString *dot)
{
    g_autoptr(GArray) graph = weft_timing_graph_recall(request, scope);
    const WeftRowRange shown = weft_timing_graph_get_shown(request, graph);
    Writer writer = {request, graph, dot};

    weft_gauges_find_misses(request->model, &writer.gauge);
    for (guint i = (guint)shown.first; i < shown.end; i++) {
        for (guint j = 0; j < weft_timing_graph_get_column(graph, i)->lines->len; j++)
            writer.most_misses =
                fmax(writer.most_misses,
                     weft_timing_graph_get_line(weft_timing_graph_get_column(graph, i), j)->misses);
    }
    g_string_append(dot, "  graph [fontname=sans, labeljust=l];\n  node [fontname=sans];\n");
    if (shown.end - shown.first < graph->len)
        g_string_append_printf(dot, "  label=\"%u-%u/%u\";\n", (guint)shown.first + 1,
                               (guint)shown.end, graph->len);
    for (guint i = (guint)shown.first; i < shown.end; i++) {
        const WeftGraphColumn *column = weft_timing_graph_get_column(graph, i);

        g_string_append_printf(dot, "  subgraph cluster_%u { label=\"", i);
        add_text(dot, column->title);
        g_string_append(dot, "\";\n");
        add_lines(&writer, i, (WeftRowRange){0, column->lines->len});
        g_string_append(dot, "  }\n");
    }
    for (guint i = (guint)shown.first; i < shown.end; i++)
        add_edges(&writer, i);
}
