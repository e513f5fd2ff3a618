/* The communicators: a tree of them, each with its members, topology, life and traffic. */
#include "config.h"

#include "analysis/communicators.h"
#include "analysis/outliers.h"
#include "layout/caption.h"
#include "layout/communicators/members.h"
#include "layout/communicators/tree.h"
#include "layout/geometry.h"
#include "layout/legend.h"
#include "layout/units.h"

#include <glib/gi18n.h>
#include <math.h>

#define NAME_SHARE 0.26
#define MIN_NAME_WIDTH 150.0
#define MAX_NAME_WIDTH 300.0
#define MAX_INDENT_SHARE 0.5
#define TOPOLOGY_WIDTH 100.0
#define MIN_LIFE_WIDTH 70.0
#define MIN_MATRIX_WIDTH 80.0
#define LIFE_HEIGHT 8.0
#define USE_OPACITY 0.45
#define DOT_RADIUS 3.5
#define DOT_WIDTH 14.0

typedef enum {
    MESSAGES,
    BYTES,
    COLLECTIVES,
    N_FIGURES,
} Figure;

static const char *const headings[N_FIGURES] = {N_("Messages"), N_("Bytes"), N_("Collectives")};

typedef struct {
    WeftList list;
    const WeftCommunicatorTree *tree;
    WeftMembership membership;
    double name_width;
    double topology_left;           /* 0 for no such column */
    double figure_right[N_FIGURES]; /* the same */
} Table;

/* Returns its height. */
static double
add_legend(const WeftRequest *request, double top, WeftScene *scene)
{
    const WeftModel *model = request->model;
    WeftLegend legend = {request, scene, {WEFT_MARGIN, top, request->width - 2 * WEFT_MARGIN, 0}};
    gboolean has_inter = FALSE;
    gboolean has_use = FALSE;

    for (WeftCommunicatorId id = 0; id < model->n_communicators; id++) {
        has_inter |= model->communicators[id].kind == WEFT_COMMUNICATOR_INTER;
        has_use |= model->communicators[id].life_kind == WEFT_LIFE_OF_USE;
    }
    weft_legend_add(&legend, WEFT_KEY_SWATCH, WEFT_INK_BAR,
                    model->n_ranks > WEFT_FEW_RANKS
                        ? _("Members, under their world ranks; paler where only some are")
                        : _("Local rank, under its world rank"));
    if (has_inter)
        weft_legend_add(&legend, WEFT_KEY_SWATCH, WEFT_INK_OTHER_BAR,
                        _("Other side of an inter-communicator"));
    if (!model->has_only_totals &&
        (request->has_controls || !isnan(request->settings.playhead_s))) {
        weft_legend_add(&legend, WEFT_KEY_DOT, WEFT_INK_PLAYHEAD, _("Busy at the playhead"));
        weft_legend_add(&legend, WEFT_KEY_RING, WEFT_INK_PLAYHEAD, _("Exists then"));
    }
    if (has_use)
        weft_legend_add(&legend, WEFT_KEY_NONE, WEFT_INK_DIM_TEXT,
                        _("A pale life runs from first to last use."));
    return legend.area.height + WEFT_MARGIN / 2;
}

static void
plan_columns(Table *table, const WeftScope *scope)
{
    const WeftRequest *request = table->list.request;
    const double least =
        MIN_NAME_WIDTH + MIN_MATRIX_WIDTH + MIN_LIFE_WIDTH + DOT_WIDTH + 3 * WEFT_LIST_GAP;
    double right = request->width - WEFT_MARGIN;

    for (Figure figure = N_FIGURES; figure-- > 0;) {
        const double width =
            WEFT_LIST_GAP + MAX(weft_request_measure(request, _(headings[figure]), WEFT_TEXT_SMALL),
                                weft_request_measure(request, "0,000,000", WEFT_TEXT_SMALL));

        if (right - width >= least) {
            table->figure_right[figure] = right;
            right = floor(right - width);
        }
    }

    const double topology = request->model->n_topologies > 0 && right >= least + 2 * TOPOLOGY_WIDTH
                                ? TOPOLOGY_WIDTH + WEFT_LIST_GAP
                                : 0;
    table->name_width =
        floor(MIN(CLAMP(request->width * NAME_SHARE, MIN_NAME_WIDTH, MAX_NAME_WIDTH), right / 2.5));

    double x = WEFT_MARGIN + table->name_width + WEFT_LIST_GAP;
    table->membership = weft_membership_plan(
        &table->list, scope, right - x - topology - MIN_LIFE_WIDTH - DOT_WIDTH - WEFT_LIST_GAP);
    table->membership.left = x;
    x += table->membership.n_cells * table->membership.cell_width + WEFT_LIST_GAP;
    table->topology_left = topology > 0 ? x : 0;
    x += topology + DOT_WIDTH;

    WeftScene *scene = table->list.scene;
    scene->axis =
        (WeftTimeAxis){{x, scene->rows_area.y, MAX(right - x, 1), scene->rows_area.height},
                       0,
                       weft_settings_for_whole_run(request->model).to_s};
}

static void
add_heading(const Table *table, double x, double width, const char *text)
{
    weft_request_add_label(table->list.request, table->list.scene, WEFT_INK_DIM_TEXT,
                           (WeftPoint){x, table->list.heading_y}, WEFT_ALIGN_LEFT, width, text);
}

static void
add_headings(const Table *table)
{
    const WeftTimeAxis *axis = &table->list.scene->axis;
    g_autofree char *duration = weft_units_dup_duration(axis->to_s);
    g_autofree char *life = g_strdup_printf(_("Life in the run’s %s"), duration);

    add_heading(table, WEFT_MARGIN, table->name_width, _("Communicator"));
    weft_membership_add_heading(&table->membership);
    if (table->topology_left > 0)
        add_heading(table, table->topology_left, TOPOLOGY_WIDTH, _("Topology"));
    add_heading(table, axis->area.x, axis->area.width,
                weft_request_measure(table->list.request, life, WEFT_TEXT_SMALL) <= axis->area.width
                    ? life
                    : _("Life"));
    for (Figure figure = 0; figure < N_FIGURES; figure++) {
        if (table->figure_right[figure] > 0)
            weft_list_take_figure(&table->list, WEFT_INK_DIM_TEXT,
                                  (WeftPoint){table->figure_right[figure], table->list.heading_y},
                                  g_strdup(_(headings[figure])));
    }
}

static double
get_indent(const Table *table, const WeftTreeRow *row)
{
    return WEFT_MARGIN +
           MIN(row->depth * WEFT_LIST_INDENT, floor(table->name_width * MAX_INDENT_SHARE));
}

/* The lines from parents to children, also those that only pass through the view. */
static void
add_branches(const Table *table, WeftScene *scene)
{
    const GArray *rows = table->tree->rows;
    g_autofree guint8 *is_drawn = g_new0(guint8, rows->len);

    for (guint i = rows->len; i-- > table->list.first;) {
        const WeftTreeRow *row = &g_array_index(rows, WeftTreeRow, i);

        if (row->parent_row == WEFT_NONE || row->parent_row + 1 >= table->list.end)
            continue;

        const double x =
            floor(get_indent(table, &g_array_index(rows, WeftTreeRow, row->parent_row)) +
                  WEFT_LIST_INDENT / 3);
        const double top =
            weft_list_get_row_box(scene, MAX(row->parent_row + 1, table->list.first)).y;
        const double y = MIN(weft_box_get_centre(weft_list_get_row_box(scene, i)).y,
                             scene->rows_area.y + scene->rows_area.height);
        if (!is_drawn[row->parent_row])
            weft_scene_add_box(scene, WEFT_INK_GRID, (WeftBox){x, top, 1, y - top + 1});
        is_drawn[row->parent_row] = TRUE;
        if (i < table->list.end)
            weft_scene_add_box(
                scene, WEFT_INK_GRID,
                (WeftBox){x, y,
                          WEFT_LIST_INDENT *
                              (row->has_children || row->stands_for_alike ? 0.5 : 1.3),
                          1});
    }
}

static char *
dup_name(const WeftModel *model, const WeftTreeRow *row)
{
    if (!row->stands_for_alike)
        return weft_communicator_dup_label(model, row->id);

    const guint32 count = model->communicators[row->id].n_members;
    g_autofree char *members = weft_communicator_dup_members(model, row->id);
    if (!row->is_split)
        return g_strdup_printf("%u × %s", row->n_alike, members);
    /* Translators: the parts of a split, as in "250 of size 400, like ranks 0–399". */
    return g_strdup_printf(_("%u of size %u, like %s"), row->n_alike, count, members);
}

static void
add_name(const Table *table, guint position, double y, gboolean is_used)
{
    const WeftList *list = &table->list;
    const WeftTreeRow *row = &g_array_index(table->tree->rows, WeftTreeRow, position);
    const double x = get_indent(table, row) + WEFT_LIST_INDENT;
    g_autofree char *label = dup_name(list->request->model, row);
    double room = WEFT_MARGIN + table->name_width - x;

    if (row->has_children || row->stands_for_alike)
        weft_list_add_fold(
            list, position, x - WEFT_LIST_INDENT, !row->is_folded && !row->stands_for_alike,
            weft_subject_for_control(row->stands_for_alike ? WEFT_CONTROL_LIST_ALIKE
                                                           : WEFT_CONTROL_FOLD_COMMUNICATOR,
                                     row->id));
    if (row->n_shown > (row->stands_for_alike ? row->n_alike : 1) ||
        (row->n_alike > 1 && !row->stands_for_alike)) {
        const gboolean is_listed = row->n_alike > 1 && !row->stands_for_alike;
        g_autofree char *more = is_listed ? g_strdup_printf(_("1 of %u"), row->n_alike)
                                          : g_strdup_printf("+%u", row->n_shown - row->n_alike);
        const double width =
            weft_request_measure(list->request, more, WEFT_TEXT_SMALL) + WEFT_MARGIN;

        if (is_listed)
            weft_scene_add_target(list->scene,
                                  (WeftBox){x + room - width, y - WEFT_LIST_ROW_HEIGHT / 2, width,
                                            WEFT_LIST_ROW_HEIGHT},
                                  weft_subject_for_control(WEFT_CONTROL_LIST_ALIKE, row->id));
        weft_list_take_figure(list, WEFT_INK_DIM_TEXT, (WeftPoint){x + room, y},
                              g_steal_pointer(&more));
        room -= width;
    }
    weft_request_add_label(list->request, list->scene, is_used ? WEFT_INK_TEXT : WEFT_INK_DIM_TEXT,
                           (WeftPoint){x, y}, WEFT_ALIGN_LEFT, room, label);
}

static gboolean
is_selected(const Table *table, guint position)
{
    const WeftRequest *request = table->list.request;
    WeftCommunicatorId id = request->settings.filter.communicator;

    if (id == WEFT_NONE)
        id = weft_subject_get_communicator(request->model, request->settings.selection);
    return id != WEFT_NONE && table->tree->row_of_communicator[id] == position;
}

static void
add_row(const Table *table, guint position, const WeftCommunicatorUse *use)
{
    const WeftList *list = &table->list;
    const WeftTreeRow *row = &g_array_index(table->tree->rows, WeftTreeRow, position);
    const WeftSubject subject = row->stands_for_alike
                                    ? weft_subject_for_control(WEFT_CONTROL_LIST_ALIKE, row->id)
                                    : (WeftSubject){WEFT_SUBJECT_COMMUNICATOR, .row = row->id};
    const double y = weft_list_add_row(list, position, subject, is_selected(table, position));
    const double bytes = use->messages.bytes + use->collective_bytes;
    const gboolean is_used = use->messages.count + use->n_collectives > 0;
    g_autofree char *topology =
        weft_communicator_dup_topology(list->request->model, row->id, FALSE);
    char *figures[N_FIGURES] = {weft_units_dup_count(use->messages.count),
                                weft_units_dup_total_bytes(bytes),
                                weft_units_dup_count(use->n_collectives)};

    add_name(table, position, y, is_used);
    if (row->stands_for_alike && row->is_split)
        weft_membership_add_split(&table->membership, table->tree, position, y);
    else
        weft_membership_add_row(&table->membership, row->id, y);
    if (topology && table->topology_left > 0)
        weft_request_add_label(list->request, list->scene, WEFT_INK_TEXT,
                               (WeftPoint){table->topology_left, y}, WEFT_ALIGN_LEFT,
                               TOPOLOGY_WIDTH, topology);
    weft_scene_add_box(list->scene, WEFT_INK_GRID,
                       (WeftBox){list->scene->axis.area.x, y, list->scene->axis.area.width, 1});
    for (Figure figure = 0; figure < N_FIGURES; figure++) {
        if (table->figure_right[figure] > 0 && is_used)
            weft_list_take_figure(list, WEFT_INK_TEXT, (WeftPoint){table->figure_right[figure], y},
                                  figures[figure]);
        else
            g_free(figures[figure]);
    }
}

/* A row that stands for many has many lives, but no more shapes than pixels. */
static void
add_lives(const Table *table, WeftScene *scene)
{
    const WeftModel *model = table->list.request->model;
    const WeftTimeAxis axis = scene->axis;
    g_autofree WeftBox *last = g_new0(WeftBox, table->tree->rows->len);

    for (WeftCommunicatorId id = 0; id < model->n_communicators; id++) {
        const WeftCommunicator *communicator = &model->communicators[id];
        const guint32 row = table->tree->row_of_communicator[id];
        WeftBox box = {floor(weft_time_axis_to_x(
                           &axis, weft_model_to_seconds(model, communicator->life.start))),
                       weft_box_get_centre(weft_list_get_row_box(scene, row)).y - LIFE_HEIGHT / 2,
                       0, LIFE_HEIGHT};

        box.width = MAX(round(weft_time_axis_to_x(
                            &axis, weft_model_to_seconds(model, communicator->life.end))) -
                            box.x,
                        1);
        if (row < table->list.first || row >= table->list.end ||
            communicator->life_kind == WEFT_LIFE_UNKNOWN ||
            (box.x >= last[row].x && box.x + box.width <= last[row].x + last[row].width))
            continue;
        last[row] = box;
        weft_scene_add_box(scene, WEFT_INK_DIM_TEXT, box)->opacity =
            communicator->life_kind == WEFT_LIFE_OF_USE ? USE_OPACITY : 1;
    }
}

/* The one view that a chosen communicator does not narrow, since the next is chosen in it. */
static void
lay_out(const WeftRequest *request, const WeftScope *narrow, WeftScene *scene)
{
    const WeftModel *model = request->model;
    WeftFilter filter = *narrow->filter;

    if (model->n_communicators == 0) {
        weft_request_set_empty(request, scene, _("The trace has no MPI communicators."));
        return;
    }
    filter.communicator = WEFT_NONE;

    g_auto(WeftScope) scope = weft_scope_begin(model, narrow->span, &filter, narrow->progress);
    g_auto(WeftCommunicatorTree) tree = weft_communicator_tree_arrange(request);
    g_autofree WeftCommunicatorUse *uses = weft_traffic_by_communicator(&scope);
    g_autofree WeftCommunicatorUse *totals = g_new0(WeftCommunicatorUse, tree.rows->len);
    g_autofree char *title =
        g_strdup_printf(ngettext("%u communicator and its traffic",
                                 "%u communicators and their traffic", model->n_communicators),
                        model->n_communicators);
    const double legend_height = add_legend(request, 0, NULL);

    for (WeftCommunicatorId id = 0; id < model->n_communicators; id++) {
        WeftCommunicatorUse *total = &totals[tree.row_of_communicator[id]];

        weft_traffic_merge(&total->messages, &uses[id].messages);
        total->n_collectives += uses[id].n_collectives;
        total->collective_bytes += uses[id].collective_bytes;
    }
    weft_caption_lay_out(request, &scope, title, scene);

    Table table = {weft_list_begin(request, tree.rows->len,
                                   request->settings.communicator_rows.first, legend_height, scene),
                   &tree};
    plan_columns(&table, &scope);
    add_headings(&table);
    for (guint i = table.list.first; i < table.list.end; i++)
        add_row(&table, i, &totals[i]);
    add_branches(&table, scene);
    add_lives(&table, scene);
    add_legend(request, floor(request->height - legend_height), scene);
    weft_membership_clear(&table.membership);
}

static void
lay_out_overlay(const WeftRequest *request, const WeftScene *picture, WeftScene *scene)
{
    const WeftModel *model = request->model;
    const WeftTimeAxis axis = picture->axis;

    if (!(request->settings.playhead_s <= axis.to_s))
        return;

    const WeftTicks now = weft_model_to_ticks(model, request->settings.playhead_s);
    g_auto(WeftCommunicatorTree) tree = weft_communicator_tree_arrange(request);
    g_autofree guint8 *is_busy = weft_traffic_find_busy(model, now);
    g_autofree guint8 *states = g_new0(guint8, tree.rows->len); /* 1 exists, 2 is busy */

    for (WeftCommunicatorId id = 0; id < model->n_communicators; id++) {
        const WeftCommunicator *communicator = &model->communicators[id];
        const gboolean exists = communicator->life_kind != WEFT_LIFE_UNKNOWN &&
                                weft_span_overlaps(communicator->life, (WeftSpan){now, now});
        guint8 *state = &states[tree.row_of_communicator[id]];

        *state = (guint8)MAX(*state, is_busy[id] ? 2 : exists);
    }
    weft_scene_add_box(scene, WEFT_INK_PLAYHEAD,
                       (WeftBox){round(weft_time_axis_to_x(&axis, request->settings.playhead_s)),
                                 axis.area.y, 1, axis.area.height});
    for (guint row = (guint)picture->scroll.first;
         row < MIN(picture->scroll.first + picture->scroll.n_visible, tree.rows->len); row++) {
        const WeftPoint centre = {axis.area.x - DOT_WIDTH * 2 / 3,
                                  weft_box_get_centre(weft_list_get_row_box(picture, row)).y};

        if (states[row] > 0)
            weft_scene_add_disc(scene, WEFT_INK_PLAYHEAD, centre, DOT_RADIUS + (states[row] > 1))
                ->disc.outline = states[row] == 1;
    }
}

static double
get_natural_height(const WeftRequest *request, const WeftScope *scope)
{
    g_auto(WeftCommunicatorTree) tree = weft_communicator_tree_arrange(request);

    return weft_list_get_natural_height(tree.rows->len, add_legend(request, 0, NULL));
}

/* World ranks in the order of the local ones, and "4x2" or "graph". */
static void
add_shape_columns(const WeftModel *model, WeftCommunicatorId id, WeftCsv *csv)
{
    const WeftCommunicator *communicator = &model->communicators[id];
    const WeftTopology *topology =
        communicator->topology == WEFT_NONE ? NULL : &model->topologies[communicator->topology];
    g_autoptr(GString) members = g_string_new(NULL);
    g_autoptr(GString) shape = g_string_new(topology && topology->is_graph ? "graph" : "");

    for (guint32 i = 0; i < communicator->n_members; i++)
        g_string_append_printf(members, "%s%u",
                               i == 0                             ? ""
                               : i == communicator->n_first_group ? " / "
                                                                  : " ",
                               weft_model_get_members(model, id)[i]);
    for (guint32 i = 0; topology && i < topology->n_dimensions; i++)
        g_string_append_printf(shape, "%s%u", i ? "x" : "",
                               model->dimensions[topology->first_dimension + i].size);
    weft_csv_add_text(csv, members->str);
    weft_csv_add_text(csv, shape->str);
}

static void
write_table(const WeftRequest *request, const WeftScope *scope, WeftCsv *csv)
{
    const WeftModel *model = request->model;
    g_autofree WeftCommunicatorUse *uses = weft_traffic_by_communicator(scope);

    weft_csv_add_header(csv,
                        "communicator_id,communicator,parent_id,ranks,created_s,freed_s,"
                        "messages,message_bytes,collectives,collective_bytes,members,topology");
    for (WeftCommunicatorId id = 0; id < model->n_communicators; id++) {
        const WeftCommunicator *communicator = &model->communicators[id];
        const gboolean is_made = communicator->creator != WEFT_NONE;

        if (!weft_filter_has_communicator(scope->filter, id))
            continue;
        weft_csv_add_count(csv, communicator->archive_id);
        weft_csv_add_text(csv, weft_model_get_communicator_name(model, id));
        weft_csv_add_number(csv,
                            communicator->parent == WEFT_NONE
                                ? NAN
                                : (double)model->communicators[communicator->parent].archive_id);
        weft_csv_add_count(
            csv, communicator->kind == WEFT_COMMUNICATOR_SELF ? 1 : communicator->n_members);
        weft_csv_add_number(csv,
                            is_made ? weft_model_to_seconds(model, communicator->life.start) : NAN);
        weft_csv_add_number(csv, is_made && communicator->life.end < model->duration
                                     ? weft_model_to_seconds(model, communicator->life.end)
                                     : NAN);
        weft_csv_add_count(csv, uses[id].messages.count);
        weft_csv_add_number(csv, uses[id].messages.bytes);
        weft_csv_add_count(csv, uses[id].n_collectives);
        weft_csv_add_number(csv, uses[id].collective_bytes);
        add_shape_columns(model, id, csv);
        weft_csv_end_row(csv);
    }
}

const WeftView weft_communicators_view = {
    .name = "communicators",
    .title = N_("Communicators"),
    .follows = WEFT_SUMMARY_FOLLOWS,
    .lay_out = lay_out,
    .lay_out_overlay = lay_out_overlay,
    .get_natural_height = get_natural_height,
    .write_table = write_table,
    .natural_width = 1200,
    .scroll_offset = offsetof(WeftSettings, communicator_rows),
};
