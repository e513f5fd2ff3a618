#include "config.h"

#include "layout/timeline/rows.h"

#include "analysis/communicators.h"
#include "analysis/likeness.h"
#include "layout/crowd.h"
#include "layout/memo.h"
#include "layout/units.h"

#include <glib/gi18n.h>

enum {
    MAX_LANES = 128,
    MAX_OUTLIER_ROWS = 4,
};

/* Outliers that follow one another, on the same side of the median. */
typedef struct {
    WeftRowRange outliers;
    WeftTicks distance; /* The furthest from the median. */
} OutlierRun;

typedef struct {
    guint32 order;
    guint32 id;
    WeftLocationId location;
} Member;

static WeftRowGroup *
get_group(const WeftRows *rows, guint32 group)
{
    return &g_array_index(rows->groups, WeftRowGroup, group);
}

static void
add_location(WeftRows *rows, WeftLocationId location, guint32 group)
{
    const WeftTimelineRow row = {rows->locations->len, 1, group};
    WeftRowGroup *owner = group == WEFT_NONE ? NULL : get_group(rows, group);

    g_array_append_val(rows->locations, location);
    if (owner && owner->is_folded && owner->end_row > owner->first_row)
        g_array_index(rows->rows, WeftTimelineRow, owner->first_row).count++;
    else
        g_array_append_val(rows->rows, row);
    if (owner)
        owner->end_row = rows->rows->len;
    if (rows->row_of_location[location] == WEFT_NONE)
        rows->row_of_location[location] = rows->rows->len - 1;
    if (owner && rows->grouping == WEFT_GROUP_BY_COMMUNICATOR)
        weft_id_map_insert(
            &rows->row_in_group,
            weft_id_pair(rows->request->model->communicators[owner->id].first_alike, location),
            rows->rows->len - 1);
}

static void
add_member(WeftRows *rows, guint32 id, WeftLocationId location)
{
    if (rows->groups->len == 0 || get_group(rows, rows->groups->len - 1)->id != id) {
        const WeftRowGroup group = {id, rows->rows->len, rows->rows->len,
                                    weft_id_set_contains(rows->request->settings.folded, id)};

        g_array_append_val(rows->groups, group);
    }
    add_location(rows, location, rows->groups->len - 1);
}

static gboolean
is_pinned(const WeftRows *rows, WeftLocationId location)
{
    return rows->row_of_location[location] < rows->n_pinned;
}

static int
compare_members(gconstpointer left, gconstpointer right)
{
    return WEFT_COMPARE(((const Member *)left)->order, ((const Member *)right)->order);
}

/* Groups follow one another in the order of their first ranks. */
static void
group_by_place(WeftRows *rows, const WeftScope *scope)
{
    const WeftModel *model = scope->model;
    g_autoptr(GArray) members = g_array_new(FALSE, FALSE, sizeof(Member));
    g_auto(WeftIdMap) orders = {0};
    g_autofree WeftProcessId *alike =
        rows->grouping == WEFT_GROUP_BY_LIKENESS ? weft_likeness_find(scope, rows->outliers) : NULL;

    for (guint i = 0; i < scope->locations->len; i++) {
        const WeftLocationId location = weft_scope_get_location(scope, i);
        const WeftProcessId process = model->locations[location].process;
        const guint32 id = rows->grouping == WEFT_GROUP_BY_NODE ? model->processes[process].node
                           : alike                              ? alike[process]
                                                                : process;

        if (weft_id_map_lookup(&orders, id) == WEFT_ID_ABSENT)
            weft_id_map_insert(&orders, id, i);
        if (!is_pinned(rows, location))
            g_array_append_vals(
                members, &(Member){(guint32)weft_id_map_lookup(&orders, id), id, location}, 1);
    }
    g_array_sort(members, compare_members);
    for (guint i = 0; i < members->len; i++)
        add_member(rows, g_array_index(members, Member, i).id,
                   g_array_index(members, Member, i).location);
}

static void
add_communicator(WeftRows *rows, const WeftScope *scope, WeftCommunicatorId id)
{
    const WeftModel *model = scope->model;

    for (guint32 i = 0; i < model->communicators[id].n_members; i++) {
        const WeftRank rank = weft_model_get_members(model, id)[i];

        for (guint32 thread = 0; rank != WEFT_NONE && thread < model->processes[rank].n_locations;
             thread++) {
            const WeftLocationId location = model->processes[rank].first_location + thread;

            if (scope->has_location[location] && !is_pinned(rows, location))
                add_member(rows, id, location);
        }
    }
}

/* Those that nothing was sent on, and those of one rank, would only be in the way. */
static void
group_by_communicator(WeftRows *rows, const WeftScope *scope)
{
    const WeftModel *model = scope->model;
    g_autofree guint8 *is_used = g_new0(guint8, model->n_communicators + 1);

    if (scope->filter->communicator != WEFT_NONE) {
        add_communicator(rows, scope, scope->filter->communicator);
        return;
    }
    for (WeftCommunicatorId id = 0; id < model->n_communicators; id++)
        is_used[model->communicators[id].first_alike] |= model->communicators[id].n_uses > 0;
    for (WeftCommunicatorId id = 0; id < model->n_communicators; id++) {
        if (is_used[id] && model->communicators[id].n_members > 1)
            add_communicator(rows, scope, id);
    }
}

static int
compare_runs(gconstpointer a, gconstpointer b)
{
    return WEFT_COMPARE(((const OutlierRun *)b)->distance, ((const OutlierRun *)a)->distance);
}

static void
add_outliers(WeftRows *rows)
{
    const WeftOutlier *outliers = (const WeftOutlier *)(gconstpointer)rows->outliers->data;
    g_autoptr(GArray) runs = g_array_new(FALSE, FALSE, sizeof(OutlierRun));

    for (guint i = 0; i < rows->outliers->len; i++) {
        if (i == 0 || outliers[i].process != outliers[i - 1].process + 1 ||
            weft_outlier_is_slow(&outliers[i]) != weft_outlier_is_slow(&outliers[i - 1]))
            g_array_append_vals(runs, &(OutlierRun){{i, i}}, 1);

        OutlierRun *run = &g_array_index(runs, OutlierRun, runs->len - 1);
        run->outliers.end++;
        run->distance = MAX(run->distance, ABS(outliers[i].work - outliers[i].median));
    }
    g_array_sort(runs, compare_runs);
    for (guint i = 0; i < MIN(runs->len, MAX_OUTLIER_ROWS); i++) {
        const WeftRowRange run = g_array_index(runs, OutlierRun, i).outliers;
        const WeftTimelineRow row = {rows->locations->len, (guint32)(run.end - run.first),
                                     WEFT_NONE};

        g_array_append_val(rows->rows, row);
        for (WeftRow outlier = run.first; outlier < run.end; outlier++)
            g_array_append_val(rows->locations, outliers[outlier].location);
    }
    rows->n_outlier_rows = rows->rows->len;
}

static const WeftLocation *
get_location(const WeftRows *rows, WeftRow position)
{
    return &rows->request->model->locations[weft_rows_get_location(rows, (guint32)position)];
}

/* Notes what a frame would otherwise have to ask each location for. */
static void
survey(WeftRows *rows)
{
    const WeftModel *model = rows->request->model;
    const gboolean is_by_node =
        rows->grouping == WEFT_GROUP_BY_NOTHING || rows->grouping == WEFT_GROUP_BY_PROCESS;
    g_autofree guint8 *is_seen = g_new0(guint8, model->n_nodes + 1);
    WeftNodeId last_node = WEFT_NONE;
    guint32 n_runs = 0;

    rows->runs_by_node = TRUE;
    for (guint32 i = 0; i < rows->rows->len; i++) {
        WeftTimelineRow *row = &g_array_index(rows->rows, WeftTimelineRow, i);
        const WeftLocation *location = get_location(rows, row->first);
        const WeftNodeId node = MIN(model->processes[location->process].node, model->n_nodes);

        if (!weft_rows_is_folded(rows, i))
            row->n_lanes =
                CLAMP(weft_call_table_get_max_depth(&location->calls), 1, MAX_LANES + 1) - 1;
        rows->most_lanes = MAX(rows->most_lanes, row->n_lanes);
        if (i < rows->n_pinned)
            continue;
        if (i > rows->n_pinned && (is_by_node ? node != last_node : row->group != row[-1].group))
            g_array_append_val(rows->borders, i);
        if (node != last_node) {
            rows->runs_by_node &= !is_seen[node];
            is_seen[node] = TRUE;
            n_runs++;
        }
        last_node = node;
    }
    rows->runs_by_node &= n_runs > 1 && (is_by_node || rows->grouping == WEFT_GROUP_BY_NODE);
    if (is_by_node && !rows->runs_by_node)
        g_array_set_size(rows->borders, 0);
    g_array_append_val(rows->borders, rows->rows->len);
}

static void
free_parts(gpointer data)
{
    WeftRows *rows = data;

    g_array_unref(rows->locations);
    g_array_unref(rows->rows);
    g_array_unref(rows->groups);
    g_array_unref(rows->outliers);
    g_array_unref(rows->borders);
    g_free(rows->row_of_location);
    weft_id_map_clear(&rows->row_in_group);
}

static GArray *
arrange(const WeftRequest *request, const WeftScope *scope)
{
    const guint32 n_locations = request->model->n_locations;
    WeftRows rows = {request,
                     request->settings.grouping,
                     g_array_new(FALSE, FALSE, sizeof(WeftLocationId)),
                     g_array_new(FALSE, FALSE, sizeof(WeftTimelineRow)),
                     g_array_new(FALSE, FALSE, sizeof(WeftRowGroup)),
                     .outliers = weft_crowd_recall_outliers(request, scope),
                     .borders = g_array_new(FALSE, FALSE, sizeof(guint32)),
                     .row_of_location = g_new(guint32, n_locations + 1)};

    add_outliers(&rows);
    for (WeftLocationId id = 0; id < n_locations; id++) {
        rows.row_of_location[id] = WEFT_NONE;
        if (scope->has_location[id] && weft_id_set_contains(request->settings.pinned, id))
            add_location(&rows, id, WEFT_NONE);
    }
    rows.n_pinned = rows.rows->len;

    if (rows.grouping == WEFT_GROUP_BY_COMMUNICATOR)
        group_by_communicator(&rows, scope);
    else if (rows.grouping != WEFT_GROUP_BY_NOTHING)
        group_by_place(&rows, scope);
    for (guint i = 0; i < scope->locations->len; i++) {
        if (rows.row_of_location[weft_scope_get_location(scope, i)] == WEFT_NONE)
            add_location(&rows, weft_scope_get_location(scope, i), WEFT_NONE);
    }
    survey(&rows);
    return weft_memo_wrap(&rows, sizeof rows, free_parts);
}

WeftRows
weft_rows_arrange(const WeftRequest *request, const WeftScope *scope)
{
    static const WeftMemoKind kind = {FALSE, arrange, WEFT_CHANGE_ROWS};
    GArray *owner = weft_memo_recall(request, scope, &kind);
    WeftRows rows = g_array_index(owner, WeftRows, 0);

    rows.request = request;
    rows.owner = owner;
    return rows;
}

void
weft_rows_clear(WeftRows *rows)
{
    g_array_unref(rows->owner);
}

gboolean
weft_rows_is_folded(const WeftRows *rows, guint32 position)
{
    const WeftTimelineRow *row = weft_rows_get(rows, position);

    return row->count > 1 || (row->group != WEFT_NONE && get_group(rows, row->group)->is_folded);
}

guint32
weft_rows_find(const WeftRows *rows, WeftLocationId location, WeftCommunicatorId communicator)
{
    if (rows->grouping == WEFT_GROUP_BY_COMMUNICATOR && communicator != WEFT_NONE) {
        const guint64 row = weft_id_map_lookup(
            &rows->row_in_group,
            weft_id_pair(rows->request->model->communicators[communicator].first_alike, location));

        if (row != WEFT_ID_ABSENT)
            return (guint32)row;
    }
    return rows->row_of_location[location];
}

static char *
dup_count(WeftRow count)
{
    g_autofree char *number = weft_units_dup_count(count);

    return g_strdup_printf(ngettext("%s row", "%s rows", count), number);
}

char *
weft_rows_dup_range_label(const WeftRows *rows, WeftRowRange range)
{
    const WeftRowRange positions = weft_rows_get_positions(rows, range);
    const WeftLocation *first = get_location(rows, positions.first);
    const WeftLocation *last = get_location(rows, positions.end - 1);
    const gboolean is_in_order = range.first < rows->n_outlier_rows ||
                                 rows->grouping == WEFT_GROUP_BY_NOTHING ||
                                 rows->grouping == WEFT_GROUP_BY_PROCESS ||
                                 last - first + 1 == (gssize)(positions.end - positions.first);

    if (positions.end - positions.first == 1)
        return weft_rows_dup_label(rows, (guint32)range.first);
    if (is_in_order && first->process < last->process &&
        last->process < rows->request->model->n_ranks)
        return g_strdup_printf(_("ranks %u–%u"), first->process, last->process);
    return dup_count(positions.end - positions.first);
}

char *
weft_rows_dup_node_label(const WeftRows *rows, WeftRowRange range)
{
    const WeftRowRange positions = weft_rows_get_positions(rows, range);

    return rows->runs_by_node ? weft_crowd_dup_nodes(rows->request->model,
                                                     get_location(rows, positions.first)->process,
                                                     get_location(rows, positions.end - 1)->process)
                              : NULL;
}

char *
weft_rows_dup_label(const WeftRows *rows, guint32 position)
{
    const WeftTimelineRow *row = weft_rows_get(rows, position);
    const WeftLocationId location = weft_rows_get_location(rows, row->first);

    if (row->count > 1 && position < rows->n_outlier_rows)
        return weft_rows_dup_range_label(rows, (WeftRowRange){position, position + 1});
    if (row->count > 1)
        return dup_count(row->count);
    if (rows->grouping == WEFT_GROUP_BY_PROCESS && row->group != WEFT_NONE)
        return weft_model_dup_thread_label(rows->request->model, location);
    return weft_model_dup_location_label(rows->request->model, location);
}

char *
weft_rows_dup_group_label(const WeftRows *rows, guint32 group)
{
    const WeftModel *model = rows->request->model;
    const guint32 id = get_group(rows, group)->id;

    if (rows->grouping == WEFT_GROUP_BY_PROCESS)
        return weft_model_dup_process_label(model, id);
    if (rows->grouping == WEFT_GROUP_BY_LIKENESS) {
        g_autofree char *first = weft_model_dup_process_label(model, id);

        /* Translators: a group of alike ranks, as in "like rank 3". */
        return g_strdup_printf(_("like %s"), first);
    }
    if (rows->grouping == WEFT_GROUP_BY_COMMUNICATOR)
        return weft_communicator_dup_label(model, id);
    return g_strdup(id == WEFT_NONE ? _("unknown node")
                                    : weft_model_get_name(model, model->nodes[id].name));
}
