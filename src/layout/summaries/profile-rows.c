#include "config.h"

#include "layout/summaries/profile-rows.h"

#include "trace/id-map.h"

#include <glib/gi18n.h>
#include <math.h>

enum {
    TOTAL_DECIMALS = 12,
};

/* The first region of each group stands for all of it. */
static WeftRegionId *
choose_stand_ins(const WeftRequest *request)
{
    const WeftModel *model = request->model;
    WeftRegionId *stand_ins = g_new(WeftRegionId, model->n_regions + 1);
    g_auto(WeftIdMap) firsts = {0};

    for (WeftRegionId region = 0; region < model->n_regions; region++) {
        const guint32 group = weft_settings_find_region_group(
            &request->settings, weft_model_get_region_name(model, region));

        if (weft_id_map_lookup(&firsts, group) == WEFT_ID_ABSENT)
            weft_id_map_insert(&firsts, group, region);
        stand_ins[region] =
            group == WEFT_NONE ? region : (WeftRegionId)weft_id_map_lookup(&firsts, group);
    }
    return stand_ins;
}

static WeftProfileEntry
make_entry(const WeftRequest *request, const WeftProfileRow *row)
{
    const WeftSettings *settings = &request->settings;
    WeftProfileEntry entry = {row, row->region == WEFT_NONE
                                       ? _("(outside recorded calls)")
                                       : weft_model_get_region_name(request->model, row->region)};
    const guint32 group = settings->profile_form == WEFT_PROFILE_GROUPS && row->region != WEFT_NONE
                              ? weft_settings_find_region_group(settings, entry.name)
                              : WEFT_NONE;

    entry.is_group = group != WEFT_NONE;
    if (entry.is_group)
        entry.name = g_array_index(settings->region_groups, WeftRegionGroup, group).name;
    return entry;
}

static double
get_sorted_figure(const WeftProfileRows *rows, const WeftProfileRow *row)
{
    const WeftSpread *spread = weft_profile_rows_get_spread(rows, row);

    switch (rows->sort_key) {
    case WEFT_SORT_INCLUSIVE:
        return row->inclusive.total;
    case WEFT_SORT_CALLS:
        return (double)(row->calls + row->more_polls);
    case WEFT_SORT_SPREAD:
        return spread->most - spread->least;
    default:
        return row->exclusive.total;
    }
}

/* Siblings become neighbours. */
static int
compare_entries(gconstpointer left, gconstpointer right, gpointer data)
{
    const WeftProfileRows *rows = data;
    const WeftProfileEntry *a = left;
    const WeftProfileEntry *b = right;
    int order = 0;

    if (a->row->parent != b->row->parent)
        return WEFT_COMPARE(a->row->parent, b->row->parent);
    if (rows->sort_key != WEFT_SORT_NAME)
        order = WEFT_COMPARE(get_sorted_figure(rows, b->row), get_sorted_figure(rows, a->row));
    if (order == 0)
        order = g_ascii_strcasecmp(a->name, b->name);
    return rows->request->settings.is_sort_reversed ? -order : order;
}

/* Puts each entry after its parent. It keeps a stack of its own, since calls may nest deeply. */
static void
add_in_tree_order(WeftProfileRows *rows, const GArray *table, GArray *sorted, gboolean is_whole)
{
    WeftProfileEntry *all = &g_array_index(sorted, WeftProfileEntry, 0);
    g_autofree guint *end_of_children = g_new0(guint, table->len + 1);
    g_autoptr(GArray) stack = g_array_new(FALSE, FALSE, sizeof(guint));

    for (guint i = sorted->len; i-- > 0;) {
        if (all[i].row->parent == WEFT_NONE)
            g_array_append_val(stack, i);
        else if (end_of_children[all[i].row->parent] == 0)
            end_of_children[all[i].row->parent] = i + 1;
    }
    while (stack->len > 0) {
        WeftProfileEntry *entry = &all[g_array_index(stack, guint, stack->len - 1)];
        const guint32 position = (guint32)(entry->row - &g_array_index(table, WeftProfileRow, 0));

        g_array_set_size(stack, stack->len - 1);
        entry->key = (guint32)weft_id_hash(
            weft_id_pair(entry->key, g_str_hash(entry->name) + (guint)entry->row->is_sampled));
        entry->has_children = end_of_children[position] > 0;
        entry->is_folded =
            !is_whole && weft_id_set_contains(rows->request->settings.folded_calls, entry->key);
        g_array_append_val(rows->entries, *entry);
        for (guint i = end_of_children[position];
             !entry->is_folded && i-- > 0 && all[i].row->parent == position;) {
            all[i].key = entry->key;
            g_array_append_val(stack, i);
        }
    }
}

WeftProfileRows
weft_profile_rows_arrange(const WeftRequest *request, const WeftScope *scope, gboolean is_whole)
{
    const WeftSettings *settings = &request->settings;
    g_autofree WeftRegionId *stand_ins =
        settings->profile_form == WEFT_PROFILE_GROUPS ? choose_stand_ins(request) : NULL;
    g_autoptr(GArray) sorted = g_array_new(FALSE, FALSE, sizeof(WeftProfileEntry));
    WeftProfileRows rows = {request, weft_profile_estimate(scope, stand_ins),
                            settings->profile_form == WEFT_PROFILE_TREE, settings->sort_key,
                            g_array_new(FALSE, FALSE, sizeof(WeftProfileEntry))};
    const GArray *table = rows.is_tree ? rows.profile.tree : rows.profile.flat;

    if (rows.sort_key == WEFT_SORT_TIME)
        rows.sort_key = rows.is_tree ? WEFT_SORT_INCLUSIVE : WEFT_SORT_EXCLUSIVE;
    for (guint i = 0; i < table->len; i++) {
        const WeftProfileEntry entry =
            make_entry(request, &g_array_index(table, WeftProfileRow, i));

        if (entry.row->region != WEFT_NONE || entry.row->exclusive.total > 0)
            g_array_append_val(sorted, entry);
    }
    g_array_sort_with_data(sorted, compare_entries, &rows);
    if (sorted->len > 0)
        add_in_tree_order(&rows, table, sorted, is_whole);
    return rows;
}

void
weft_profile_rows_clear(WeftProfileRows *rows)
{
    weft_profile_clear(&rows->profile);
    g_array_unref(rows->entries);
}

void
weft_profile_rows_write_table(const WeftRequest *request, const WeftScope *scope, WeftCsv *csv)
{
    g_auto(WeftProfileRows) rows = weft_profile_rows_arrange(request, scope, TRUE);
    g_autoptr(GArray) counters = weft_profile_list_counters(scope->model, rows.profile.flat);

    weft_csv_begin_header(
        csv, "region,depth,calls,inclusive_s,exclusive_s,least_s,mean_s,most_s,most_rank");
    weft_profile_write_counts(scope->model, counters, NULL, csv);
    if (scope->model->totals.stacks > 0)
        weft_csv_add_text(csv, "sampled");
    weft_csv_end_row(csv);
    for (guint i = 0; i < rows.entries->len; i++) {
        const WeftProfileEntry *entry = &g_array_index(rows.entries, WeftProfileEntry, i);
        const WeftProfileRow *row = entry->row;
        const WeftSpread *spread = weft_profile_rows_get_spread(&rows, row);
        const double seconds[] = {row->inclusive.total, row->exclusive.total, spread->least,
                                  spread->total / rows.profile.n_processes, spread->most};

        /* Not translated, like all CSV. */
        weft_csv_add_text(csv, row->region == WEFT_NONE ? "(outside recorded calls)" : entry->name);
        weft_csv_add_count(csv, row->depth);
        weft_csv_add_number(csv, row->region == WEFT_NONE || (row->is_sampled && row->calls == 0)
                                     ? NAN
                                     : (double)(row->calls + row->more_polls));
        for (guint column = 0; column < G_N_ELEMENTS(seconds); column++)
            weft_csv_add_seconds(csv, seconds[column], TOTAL_DECIMALS);
        weft_csv_add_count(csv, spread->most_process);
        weft_profile_write_counts(scope->model, counters, row, csv);
        if (scope->model->totals.stacks > 0)
            weft_csv_add_count(csv, (guint64)row->is_sampled);
        weft_csv_end_row(csv);
    }
}
