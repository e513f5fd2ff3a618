/* The matrix: what each rank sends to each. With more ranks than cells, a cell sums a block,
 * and its camera zooms in on some senders and receivers. */
#include "config.h"

#include "layout/caption.h"
#include "layout/crowd.h"
#include "layout/geometry.h"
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
#define POINTER_DISTANCE 5.0

enum {
    MAX_BINS = 256,
    FEWEST_IN_VIEW = 4,
};

typedef struct {
    const WeftRequest *request;
    const WeftScope *scope;
    GArray *processes;
    guint node_size;
    guint per_bin;
    guint n_bins; /* in view, each way */
    guint first_source_bin;
    guint first_destination_bin;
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

static WeftBounds
get_sources(const Grid *grid, guint row)
{
    return get_ranks(grid, grid->first_source_bin + row);
}

static WeftBounds
get_destinations(const Grid *grid, guint column)
{
    return get_ranks(grid, grid->first_destination_bin + column);
}

static double
measure_number(const Grid *grid)
{
    g_autofree char *longest = g_strdup_printf(
        "%u", g_array_index(grid->processes, WeftProcessId, grid->processes->len - 1));

    return weft_request_measure(grid->request, longest, WEFT_TEXT_SMALL) + LABEL_GAP;
}

/* @middle runs from -1 to 1 across all ranks. */
static guint
find_first_bin(const Grid *grid, double middle)
{
    const guint n_all = (grid->processes->len + grid->per_bin - 1) / grid->per_bin;
    const double first =
        (middle + 1) / 2 * grid->processes->len / grid->per_bin - grid->n_bins / 2.0;

    return (guint)CLAMP(round(first), 0, n_all - grid->n_bins);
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
    const guint count = grid->processes->len;
    const WeftCamera camera = request->settings.matrix_camera;
    const double n_in_view = MAX(count / camera.zoom, MIN(count, FEWEST_IN_VIEW));

    grid->per_bin = weft_crowd_choose_block(grid->node_size, n_in_view / most_bins);
    grid->n_bins = (guint)ceil(n_in_view / grid->per_bin);
    grid->first_source_bin = find_first_bin(grid, camera.y);
    grid->first_destination_bin = find_first_bin(grid, camera.x);
    grid->cell_height = floor(MIN(MIN(width, height) / grid->n_bins, MAX_CELL_HEIGHT));

    const gboolean has_figures =
        grid->cell_height >= LINE_HEIGHT - 2 && width / grid->n_bins > FIGURE_WIDTH * 2 / 3;
    grid->cell_width = floor(MIN(width / grid->n_bins,
                                 has_figures ? FIGURE_WIDTH : grid->cell_height * MAX_CELL_ASPECT));
    grid->area =
        (WeftBox){floor(WEFT_MARGIN + labels + (width - grid->cell_width * grid->n_bins) / 2), top,
                  grid->cell_width * grid->n_bins, grid->cell_height * grid->n_bins};
}

static char *
dup_receiver_title(const Grid *grid)
{
    const guint n_nodes = grid->per_bin / grid->node_size;

    if (grid->per_bin == 1)
        return g_strdup(_("Receiver"));
    if (grid->node_size == 1 || grid->per_bin % grid->node_size != 0)
        return g_strdup_printf(_("Receiver, %u ranks to a cell"), grid->per_bin);
    return g_strdup_printf(ngettext("Receiver, %u node (%u ranks) to a cell",
                                    "Receiver, %u nodes (%u ranks) to a cell", n_nodes),
                           n_nodes, grid->per_bin);
}

static void
add_axes(const Grid *grid, WeftScene *scene)
{
    const WeftBox area = grid->area;
    const double number_width = measure_number(grid);
    g_autofree char *binned = dup_receiver_title(grid);
    const guint across = weft_crowd_choose_block(1, (number_width + LABEL_GAP) / grid->cell_width);
    const guint down = weft_crowd_choose_block(1, (LINE_HEIGHT - 2) / grid->cell_height);

    weft_scene_add_box(scene, WEFT_INK_SHADE, area);
    weft_request_add_label(grid->request, scene, WEFT_INK_DIM_TEXT,
                           (WeftPoint){area.x + area.width / 2, area.y - 1.6 * LINE_HEIGHT},
                           WEFT_ALIGN_CENTRE, 2 * area.x + area.width, binned);
    weft_scene_add_text(scene, WEFT_INK_DIM_TEXT,
                        (WeftPoint){area.x - number_width - LABEL_GAP, area.y + area.height / 2},
                        WEFT_ALIGN_RIGHT, WEFT_TEXT_SMALL, _("Sender"));
    for (guint bin = 0; bin < grid->n_bins; bin++) {
        g_autofree char *source = g_strdup_printf("%u", (guint)get_sources(grid, bin).least);
        g_autofree char *destination =
            g_strdup_printf("%u", (guint)get_destinations(grid, bin).least);

        if ((grid->first_destination_bin + bin) % across == 0)
            weft_scene_add_text(
                scene, WEFT_INK_TEXT,
                (WeftPoint){area.x + (bin + 0.5) * grid->cell_width, area.y - 0.6 * LINE_HEIGHT},
                WEFT_ALIGN_CENTRE, WEFT_TEXT_SMALL, destination);
        if ((grid->first_source_bin + bin) % down == 0)
            weft_scene_add_text(
                scene, WEFT_INK_TEXT,
                (WeftPoint){area.x - LABEL_GAP, area.y + (bin + 0.5) * grid->cell_height},
                WEFT_ALIGN_RIGHT, WEFT_TEXT_SMALL, source);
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

    query.source = get_sources(grid, flow->source);
    query.destination = get_destinations(grid, flow->destination);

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

        if (weft_bounds_overlap(get_sources(grid, flow->source), sources) &&
            weft_bounds_overlap(get_destinations(grid, flow->destination), destinations)) {
            weft_scene_add_outline(scene, WEFT_INK_BACKGROUND, get_cell(grid, flow),
                                   2 * OUTLINE_WIDTH);
            weft_scene_add_outline(scene, WEFT_INK_SELECTION, get_cell(grid, flow), OUTLINE_WIDTH);
        }
    }
}

/* The flows between the bins in view, which count from the first of those. Only their senders are
 * read, so a close view is a quick one. */
static GArray *
sum_in_view(const Grid *grid, const guint32 *bin_of_process)
{
    const WeftModel *model = grid->scope->model;
    g_autoptr(GArray) senders = g_array_new(FALSE, FALSE, sizeof(WeftLocationId));
    WeftScope scope = *grid->scope;
    guint n_kept = 0;

    for (guint i = 0; i < scope.locations->len; i++) {
        const WeftLocationId id = weft_scope_get_location(&scope, i);

        /* A get is known only to the rank that receives its data. */
        if (model->totals.transfers > 0 ||
            bin_of_process[model->locations[id].process] - grid->first_source_bin < grid->n_bins)
            g_array_append_val(senders, id);
    }
    scope.locations = senders;

    GArray *flows = weft_traffic_by_pair(&scope, bin_of_process);
    for (guint i = 0; i < flows->len; i++) {
        WeftFlow flow = g_array_index(flows, WeftFlow, i);

        flow.source -= grid->first_source_bin;
        flow.destination -= grid->first_destination_bin;
        if (flow.source < grid->n_bins && flow.destination < grid->n_bins)
            g_array_index(flows, WeftFlow, n_kept++) = flow;
    }
    return g_array_set_size(flows, n_kept);
}

/* At the end of their rows. Returns whether there are any. */
static gboolean
point_at_outliers(const Grid *grid, const guint32 *bin_of_process, WeftScene *scene)
{
    g_autoptr(GArray) outliers = weft_crowd_recall_outliers(grid->request, grid->scope);
    double taken = -INFINITY;

    for (guint i = 0; i < outliers->len; i++) {
        const WeftOutlier *outlier = &g_array_index(outliers, WeftOutlier, i);
        const guint32 row = bin_of_process[outlier->process] - grid->first_source_bin;
        const double y = grid->area.y + (row + 0.5) * grid->cell_height;

        if (row < grid->n_bins && y >= taken + POINTER_DISTANCE) {
            weft_crowd_point_at(grid->request->model, outlier,
                                (WeftPoint){grid->area.x + grid->area.width + 1, y},
                                (WeftPoint){-1, 0}, scene);
            taken = y;
        }
    }
    return taken > -INFINITY;
}

/* Above the key. */
static void
name_pointers(const Grid *grid, WeftScene *scene)
{
    WeftLegend legend = {grid->request,
                         scene,
                         {grid->area.x + grid->area.width + KEY_GAP,
                          grid->area.y - WEFT_LEGEND_LINE_HEIGHT - LABEL_GAP, WEFT_HEAT_KEY_WIDTH}};

    weft_legend_add(&legend, WEFT_KEY_POINTER, WEFT_INK_OUTLIER, _("Outlier rank"));
}

static void
lay_out(const WeftRequest *request, const WeftScope *scope, WeftScene *scene)
{
    g_autoptr(GArray) processes = weft_scope_list_processes(scope);
    g_autofree guint32 *bin_of_process = g_new0(guint32, request->model->n_processes);
    Grid grid = {request, scope, processes, weft_crowd_find_node_size(request->model, processes)};
    WeftHeat heat = {.dup_text = measures[request->settings.measure].dup_text};

    plan_grid(&grid);
    for (guint i = 0; i < processes->len; i++)
        bin_of_process[g_array_index(processes, WeftProcessId, i)] = i / grid.per_bin;
    scene->stage = grid.area;
    scene->most_zoom = MAX((double)processes->len / FEWEST_IN_VIEW, 1);

    g_autoptr(GArray) flows = sum_in_view(&grid, bin_of_process);
    g_autofree char *title =
        g_strdup_printf(request->model->totals.transfers ? _("%s, with one-sided transfers") : "%s",
                        _(measures[request->settings.measure].title));
    weft_caption_lay_out(request, scope, title, scene);
    if (flows->len == 0 && request->settings.matrix_camera.zoom == 1) {
        weft_request_set_empty(request, scene, weft_caption_explain_no_messages(scope));
        return;
    }

    for (guint i = 0; i < flows->len; i++)
        weft_heat_include(&heat, get_figure(request, &g_array_index(flows, WeftFlow, i).traffic));
    add_axes(&grid, scene);
    for (guint i = 0; i < flows->len; i++)
        add_cell(&grid, &g_array_index(flows, WeftFlow, i), &heat, scene);
    outline_selected(&grid, flows, scene);
    if (point_at_outliers(&grid, bin_of_process, scene))
        name_pointers(&grid, scene);
    if (flows->len == 0) {
        weft_request_add_label(request, scene, WEFT_INK_DIM_TEXT, weft_box_get_centre(grid.area),
                               WEFT_ALIGN_CENTRE, grid.area.width, _("No messages here"));
        return;
    }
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
    .camera_offset = offsetof(WeftSettings, matrix_camera),
};
