/* The matrix: what each rank sends to each. With more ranks than cells, a cell sums a block. */
#include "config.h"

#include "layout/caption.h"
#include "layout/heat.h"
#include "layout/units.h"

#include <glib/gi18n.h>
#include <math.h>

#define LINE_HEIGHT 15.0
#define LABEL_GAP 6.0
#define KEY_GAP 24.0
#define MIN_CELL 2.0
#define MAX_CELL_HEIGHT 72.0
#define MIN_CELL_FOR_GAP 8.0
/* A cell may be this much wider than high, or else just wide enough for its figure. */
#define MAX_CELL_ASPECT 3.0
#define FIGURE_WIDTH 76.0
#define NATURAL_CELL 44.0
#define MAX_NATURAL_SIDE 900.0
#define OUTLINE_WIDTH 2.0

enum {
    MAX_BINS = 256,
};

typedef struct {
    const WeftRequest *request;
    const WeftScope *scope;
    GArray *processes;
    guint per_bin;
    guint n_bins;
    WeftBox area;
    double cell_width;
    double cell_height;
} Grid;

static char *
dup_count(double count)
{
    return weft_units_dup_count((guint64)round(count));
}

static const struct {
    const char *title;
    char *(*dup_text)(double figure);
} measures[] = {
    [WEFT_MEASURE_COUNT] = {N_("Messages sent"), dup_count},
    [WEFT_MEASURE_BYTES] = {N_("Bytes sent"), weft_units_dup_total_bytes},
    [WEFT_MEASURE_TIME] = {N_("Time from send to receive, summed"), weft_units_dup_duration},
    [WEFT_MEASURE_RATE] = {N_("Bytes over time from send to receive"), weft_units_dup_rate},
};

static double
get_figure(const WeftRequest *request, const WeftTraffic *traffic)
{
    switch (request->settings.measure) {
    case WEFT_MEASURE_COUNT:
        return (double)traffic->count;
    case WEFT_MEASURE_BYTES:
        return traffic->bytes;
    case WEFT_MEASURE_TIME:
        return weft_traffic_get_seconds(request->model, traffic);
    default:
        return weft_traffic_get_rate(request->model, traffic);
    }
}

static WeftBounds
get_ranks(const Grid *grid, guint bin)
{
    const guint last = MIN((bin + 1) * grid->per_bin, grid->processes->len) - 1;

    return (WeftBounds){g_array_index(grid->processes, WeftProcessId, bin * grid->per_bin),
                        g_array_index(grid->processes, WeftProcessId, last)};
}

static double
measure_number(const Grid *grid)
{
    g_autofree char *longest = g_strdup_printf(
        "%u", g_array_index(grid->processes, WeftProcessId, grid->processes->len - 1));

    return weft_request_measure(grid->request, longest, WEFT_TEXT_SMALL) + LABEL_GAP;
}

static void
plan_grid(Grid *grid)
{
    const WeftRequest *request = grid->request;
    const double labels = weft_request_measure(request, _("Sender"), WEFT_TEXT_SMALL) + LABEL_GAP +
                          measure_number(grid);
    const double top = WEFT_CAPTION_HEIGHT + 2 * LINE_HEIGHT;
    const double width =
        MAX(request->width - 2 * WEFT_MARGIN - labels - KEY_GAP - WEFT_HEAT_KEY_WIDTH, MIN_CELL);
    const double height = MAX(request->height - top - WEFT_MARGIN, MIN_CELL);
    const guint most_bins = (guint)MIN(MIN(width, height) / MIN_CELL, MAX_BINS);

    for (grid->per_bin = 1; grid->per_bin * most_bins < grid->processes->len;)
        grid->per_bin *= 2;
    grid->n_bins = (grid->processes->len + grid->per_bin - 1) / grid->per_bin;
    grid->cell_height = floor(MIN(MIN(width, height) / grid->n_bins, MAX_CELL_HEIGHT));

    const gboolean has_figures =
        grid->cell_height >= LINE_HEIGHT - 2 && width / grid->n_bins > FIGURE_WIDTH * 2 / 3;
    grid->cell_width = floor(MIN(width / grid->n_bins,
                                 has_figures ? FIGURE_WIDTH : grid->cell_height * MAX_CELL_ASPECT));
    grid->area =
        (WeftBox){floor(WEFT_MARGIN + labels + (width - grid->cell_width * grid->n_bins) / 2), top,
                  grid->cell_width * grid->n_bins, grid->cell_height * grid->n_bins};
}

static guint
find_stride(double pitch, double least)
{
    guint stride = 1;

    while (stride * pitch < least)
        stride *= 2;
    return stride;
}

static void
add_axes(const Grid *grid, WeftScene *scene)
{
    const WeftBox area = grid->area;
    const double number_width = measure_number(grid);
    g_autofree char *binned = g_strdup_printf(_("Receiver, %u ranks to a cell"), grid->per_bin);

    weft_scene_add_box(scene, WEFT_INK_SHADE, area);
    weft_request_add_label(grid->request, scene, WEFT_INK_DIM_TEXT,
                           (WeftPoint){area.x + area.width / 2, area.y - 1.6 * LINE_HEIGHT},
                           WEFT_ALIGN_CENTRE, 2 * area.x + area.width,
                           grid->per_bin > 1 ? binned : _("Receiver"));
    weft_scene_add_text(scene, WEFT_INK_DIM_TEXT,
                        (WeftPoint){area.x - number_width - LABEL_GAP, area.y + area.height / 2},
                        WEFT_ALIGN_RIGHT, WEFT_TEXT_SMALL, _("Sender"));
    for (guint bin = 0; bin < grid->n_bins; bin++) {
        g_autofree char *number = g_strdup_printf("%u", (guint)get_ranks(grid, bin).least);

        if (bin % find_stride(grid->cell_width, number_width + LABEL_GAP) == 0)
            weft_scene_add_text(
                scene, WEFT_INK_TEXT,
                (WeftPoint){area.x + (bin + 0.5) * grid->cell_width, area.y - 0.6 * LINE_HEIGHT},
                WEFT_ALIGN_CENTRE, WEFT_TEXT_SMALL, number);
        if (bin % find_stride(grid->cell_height, LINE_HEIGHT - 2) == 0)
            weft_scene_add_text(
                scene, WEFT_INK_TEXT,
                (WeftPoint){area.x - LABEL_GAP, area.y + (bin + 0.5) * grid->cell_height},
                WEFT_ALIGN_RIGHT, WEFT_TEXT_SMALL, number);
    }
}

static WeftBox
get_cell(const Grid *grid, const WeftFlow *flow)
{
    const double gap = grid->cell_height >= MIN_CELL_FOR_GAP;

    return (WeftBox){grid->area.x + flow->destination * grid->cell_width,
                     grid->area.y + flow->source * grid->cell_height, grid->cell_width - gap,
                     grid->cell_height - gap};
}

static void
add_cell(const Grid *grid, const WeftFlow *flow, const WeftHeat *heat, WeftScene *scene)
{
    const WeftBox cell = get_cell(grid, flow);
    const double figure = get_figure(grid->request, &flow->traffic);
    const WeftInk ink = isnan(figure) ? WEFT_INK_REST : weft_heat_get_ink(heat, figure);
    WeftQuery query = weft_query_for_span(WEFT_QUERY_MESSAGES, grid->scope);

    query.source = get_ranks(grid, flow->source);
    query.destination = get_ranks(grid, flow->destination);

    const WeftSubject subject = weft_scene_add_set(scene, query, flow->traffic, NULL);
    weft_scene_add_box(scene, ink, cell)->subject = subject;
    if (grid->cell_height < LINE_HEIGHT - 2)
        return;

    g_autofree char *text = isnan(figure) ? g_strdup("–") : heat->dup_text(figure);
    if (weft_request_measure(grid->request, text, WEFT_TEXT_SMALL) + 2 <= cell.width)
        weft_scene_add_text(scene, ink,
                            (WeftPoint){cell.x + cell.width / 2, cell.y + cell.height / 2},
                            WEFT_ALIGN_CENTRE, WEFT_TEXT_SMALL, text)
            ->text.is_on_ink = TRUE;
}

/* Of the selected message, or else of a set that is chosen by its ranks. */
static void
outline_selected(const Grid *grid, const GArray *flows, WeftScene *scene)
{
    const WeftRequest *request = grid->request;
    WeftBounds sources = request->settings.query.source;
    WeftBounds destinations = request->settings.query.destination;
    WeftMessage message;

    if (request->settings.selection.kind == WEFT_SUBJECT_MESSAGE &&
        weft_message_table_get(request->model, weft_subject_get_end(request->settings.selection),
                               &message)) {
        sources.least = sources.most = request->model->locations[message.sender].process;
        destinations.least = destinations.most =
            request->model->locations[message.receiver].process;
    }
    for (guint i = 0;
         i < flows->len && (weft_bounds_are_set(sources) || weft_bounds_are_set(destinations));
         i++) {
        const WeftFlow *flow = &g_array_index(flows, WeftFlow, i);

        if (weft_bounds_overlap(get_ranks(grid, flow->source), sources) &&
            weft_bounds_overlap(get_ranks(grid, flow->destination), destinations)) {
            weft_scene_add_outline(scene, WEFT_INK_BACKGROUND, get_cell(grid, flow),
                                   2 * OUTLINE_WIDTH);
            weft_scene_add_outline(scene, WEFT_INK_SELECTION, get_cell(grid, flow), OUTLINE_WIDTH);
        }
    }
}

static void
lay_out(const WeftRequest *request, const WeftScope *scope, WeftScene *scene)
{
    g_autoptr(GArray) processes = weft_scope_list_processes(scope);
    g_autofree guint32 *bin_of_process = g_new0(guint32, request->model->n_processes);
    Grid grid = {request, scope, processes};
    WeftHeat heat = {.dup_text = measures[request->settings.measure].dup_text};

    plan_grid(&grid);
    for (guint i = 0; i < processes->len; i++)
        bin_of_process[g_array_index(processes, WeftProcessId, i)] = i / grid.per_bin;

    g_autoptr(GArray) flows = weft_traffic_by_pair(scope, bin_of_process);
    g_autofree char *title =
        g_strdup_printf(request->model->totals.transfers ? _("%s, with one-sided transfers") : "%s",
                        _(measures[request->settings.measure].title));
    weft_caption_lay_out(request, scope, title, scene);
    if (flows->len == 0) {
        weft_request_set_empty(request, scene, weft_caption_explain_no_messages(scope));
        return;
    }

    for (guint i = 0; i < flows->len; i++)
        weft_heat_include(&heat, get_figure(request, &g_array_index(flows, WeftFlow, i).traffic));
    add_axes(&grid, scene);
    for (guint i = 0; i < flows->len; i++)
        add_cell(&grid, &g_array_index(flows, WeftFlow, i), &heat, scene);
    outline_selected(&grid, flows, scene);
    weft_heat_lay_out_key(&heat, request,
                          (WeftBox){grid.area.x + grid.area.width + KEY_GAP, grid.area.y,
                                    WEFT_HEAT_KEY_WIDTH, request->height - grid.area.y},
                          scene);
}

static double
get_natural_height(const WeftRequest *request, const WeftScope *scope)
{
    g_autoptr(GArray) processes = weft_scope_list_processes(scope);

    return WEFT_CAPTION_HEIGHT + 2 * LINE_HEIGHT + WEFT_MARGIN +
           MIN(MAX(processes->len, 4) * NATURAL_CELL, MIN(MAX_NATURAL_SIDE, request->width));
}

static void
write_table(const WeftRequest *request, const WeftScope *scope, WeftCsv *csv)
{
    g_autoptr(GArray) flows = weft_traffic_by_pair(scope, NULL);

    weft_csv_add_header(csv, "source,destination,messages,bytes,time_s,bytes_per_s");
    for (guint i = 0; i < flows->len; i++) {
        const WeftFlow *flow = &g_array_index(flows, WeftFlow, i);

        weft_csv_add_count(csv, flow->source);
        weft_csv_add_count(csv, flow->destination);
        weft_csv_add_count(csv, flow->traffic.count);
        weft_csv_add_number(csv, flow->traffic.bytes);
        weft_csv_add_number(csv, weft_traffic_get_seconds(request->model, &flow->traffic));
        weft_csv_add_number(csv, weft_traffic_get_rate(request->model, &flow->traffic));
        weft_csv_end_row(csv);
    }
}

const WeftView weft_matrix_view = {
    .name = "matrix",
    .title = N_("Matrix"),
    .follows = WEFT_SUMMARY_FOLLOWS,
    .lay_out = lay_out,
    .get_natural_height = get_natural_height,
    .natural_width = 1100,
    .write_table = write_table,
};
