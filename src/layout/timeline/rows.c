#include "config.h"

#include "layout/timeline/rows.h"

#include "analysis/communicators.h"

#include <glib/gi18n.h>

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

    for (guint i = 0; i < scope->locations->len; i++) {
        const WeftLocationId location = weft_scope_get_location(scope, i);
        const WeftProcessId process = model->locations[location].process;
        const guint32 id =
            rows->grouping == WEFT_GROUP_BY_NODE ? model->processes[process].node : process;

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

WeftRows
weft_rows_arrange(const WeftRequest *request, const WeftScope *scope)
{
    const guint32 n_locations = request->model->n_locations;
    WeftRows rows = {request,
                     request->settings.grouping,
                     g_array_new(FALSE, FALSE, sizeof(WeftLocationId)),
                     g_array_new(FALSE, FALSE, sizeof(WeftTimelineRow)),
                     g_array_new(FALSE, FALSE, sizeof(WeftRowGroup)),
                     0,
                     g_new(guint32, n_locations + 1)};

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
    return rows;
}

void
weft_rows_clear(WeftRows *rows)
{
    g_array_unref(rows->locations);
    g_array_unref(rows->rows);
    g_array_unref(rows->groups);
    g_free(rows->row_of_location);
    weft_id_map_clear(&rows->row_in_group);
}

gboolean
weft_rows_is_folded(const WeftRows *rows, guint32 row)
{
    const guint32 group = weft_rows_get(rows, row)->group;

    return group != WEFT_NONE && get_group(rows, group)->is_folded;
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

char *
weft_rows_dup_label(const WeftRows *rows, guint32 position)
{
    const WeftTimelineRow *row = weft_rows_get(rows, position);
    const WeftLocationId location = weft_rows_get_location(rows, row->first);

    if (row->count > 1)
        return g_strdup_printf(ngettext("%u row", "%u rows", row->count), row->count);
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
    if (rows->grouping == WEFT_GROUP_BY_COMMUNICATOR)
        return weft_communicator_dup_label(model, id);
    return g_strdup(id == WEFT_NONE ? _("unknown node")
                                    : weft_model_get_name(model, model->nodes[id].name));
}
