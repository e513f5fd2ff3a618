/* The profile: a table of the time and the calls of each region, and how ranks differ in it. */
#include "config.h"

#include "layout/caption.h"
#include "layout/colours.h"
#include "layout/counters/curve.h"
#include "layout/counters/readings.h"
#include "layout/list.h"
#include "layout/summaries/profile-rows.h"
#include "layout/units.h"

#include <glib/gi18n.h>
#include <math.h>

#define MIN_NAME_WIDTH 130.0
#define MAX_NAME_SHARE 0.4
#define MAX_INDENT_SHARE 0.6
#define MAX_GROWTH 170.0
#define BAR_HEIGHT 10.0
#define SWATCH_SIZE 9.0
#define MEAN_RADIUS 3.0
#define ARROW_WIDTH 12.0
#define MAX_HEADING_WIDTH 200.0

enum {
    MAX_GAUGES = 6,
};

/* From left to right. */
typedef enum {
    NAME,
    SHARE_BAR,
    SHARE,
    EXCLUSIVE,
    INCLUSIVE,
    CALLS,
    FIRST_GAUGE,
    LEAST = FIRST_GAUGE + MAX_GAUGES,
    SPREAD_BAR,
    MOST,
    MOST_RANK,
    N_COLUMNS,
} Column;

static const struct {
    const char *heading;
    const char *widest;
    WeftSortKey key;
    guint priority; /* In a narrow picture the highest go first. */
} columns[N_COLUMNS] = {
    [NAME] = {N_("Region"), "", WEFT_SORT_NAME, 0},
    [SHARE_BAR] = {NULL, "0000000000", WEFT_SORT_TIME, 4},
    [SHARE] = {N_("Share"), "100.0%", WEFT_SORT_TIME, 1},
    [EXCLUSIVE] = {N_("Exclusive"), "00.00 ms", WEFT_SORT_EXCLUSIVE, 0},
    [INCLUSIVE] = {N_("Inclusive"), "00.00 ms", WEFT_SORT_INCLUSIVE, 0},
    [CALLS] = {N_("Calls"), "00,000,000", WEFT_SORT_CALLS, 2},
    [LEAST] = {N_("Least"), "00.00 ms", WEFT_SORT_SPREAD, 3},
    [SPREAD_BAR] = {N_("Spread over ranks"), "", WEFT_SORT_SPREAD, 5},
    [MOST] = {N_("Most"), "00.00 ms", WEFT_SORT_SPREAD, 3},
    [MOST_RANK] = {N_("Most on"), "rank 00000", WEFT_SORT_SPREAD, 6},
};

typedef struct {
    WeftList list;
    const WeftProfileRows *rows;
    const WeftColours *colours;
    const WeftScope *scope;
    double left[N_COLUMNS];
    double width[N_COLUMNS]; /* 0 for one that is left out */
    double longest_total;
    double longest_most;
    GArray *gauges; /* The chosen one first. */
} Table;

static double
sum_widths(const Table *table)
{
    double sum = WEFT_MARGIN;

    for (Column column = 0; column < N_COLUMNS; column++)
        sum += table->width[column] > 0 ? table->width[column] + WEFT_LIST_GAP : 0;
    return sum;
}

/* By the one with the most characters, so that the cost is not one measure a row. */
static double
measure_names(const Table *table)
{
    const char *longest = "";
    guint32 depth = 0;

    for (guint i = 0; i < table->rows->entries->len; i++) {
        const WeftProfileEntry *entry = &g_array_index(table->rows->entries, WeftProfileEntry, i);

        longest = strlen(entry->name) > strlen(longest) ? entry->name : longest;
        depth = MAX(depth, entry->row->depth);
    }
    return ceil(weft_request_measure(table->list.request, longest, WEFT_TEXT_SMALL)) +
           (depth + 2) * WEFT_LIST_INDENT;
}

static const WeftGauge *
get_gauge(const Table *table, Column column)
{
    return column >= FIRST_GAUGE && column < LEAST && column - FIRST_GAUGE < table->gauges->len
               ? &g_array_index(table->gauges, WeftGauge, column - FIRST_GAUGE)
               : NULL;
}

static GArray *
list_gauges(const WeftRequest *request, const WeftProfile *profile)
{
    g_autoptr(GArray) all = weft_gauges_list(request->model);
    g_autoptr(GArray) counters = weft_profile_list_counters(request->model, profile->flat);
    GArray *gauges = g_array_new(FALSE, FALSE, sizeof(WeftGauge));
    const guint chosen = weft_curve_choose(request, all);

    for (guint i = 0; i < all->len; i++) {
        for (guint j = 0; j < counters->len; j++) {
            if (g_array_index(counters, WeftCounterId, j) ==
                g_array_index(all, WeftGauge, i).counter)
                g_array_insert_vals(gauges, i == chosen ? 0 : gauges->len,
                                    &g_array_index(all, WeftGauge, i), 1);
        }
    }
    return gauges;
}

/* NULL if it has none. */
static char *
dup_heading(const Table *table, Column column)
{
    if (get_gauge(table, column))
        return weft_readings_dup_name(table->scope->model, get_gauge(table, column));
    return columns[column].heading ? g_strdup(_(columns[column].heading)) : NULL;
}

/* The first counters outlast the spread over ranks, and the rest go before it. */
static guint
get_priority(Column column)
{
    if (column < FIRST_GAUGE || column >= LEAST)
        return columns[column].priority;
    return column == FIRST_GAUGE ? 1 : column == FIRST_GAUGE + 1 ? 3 : column - 2;
}

static void
plan_columns(Table *table)
{
    const WeftRequest *request = table->list.request;
    const Column last = table->rows->profile.n_processes > 1 ? MOST_RANK : LEAST - 1;
    double x = WEFT_MARGIN;

    for (Column column = 0; column <= last; column++) {
        g_autofree char *heading = dup_heading(table, column);
        const char *plain = get_gauge(table, column) ? "00.0 M" : columns[column].widest;
        g_autofree char *widest =
            plain ? g_strconcat(request->model->totals.stacks > 0 ? "≈ " : "", plain, NULL) : NULL;

        if (widest)
            table->width[column] =
                ceil(MAX(heading ? MIN(weft_request_measure(request, heading, WEFT_TEXT_SMALL),
                                       MAX_HEADING_WIDTH) +
                                       ARROW_WIDTH
                                 : 0,
                         weft_request_measure(request, widest, WEFT_TEXT_SMALL)));
    }
    table->width[NAME] = CLAMP(measure_names(table), MIN_NAME_WIDTH,
                               MAX(request->width * MAX_NAME_SHARE, MIN_NAME_WIDTH));
    for (guint priority = N_COLUMNS; priority > 0 && sum_widths(table) > request->width;
         priority--) {
        for (Column column = 0; column < N_COLUMNS; column++)
            table->width[column] *= get_priority(column) != priority;
    }

    const double growth = floor(CLAMP((request->width - sum_widths(table)) / 4, 0, MAX_GROWTH));
    table->width[SHARE_BAR] += table->width[SHARE_BAR] > 0 ? growth : 0;
    table->width[SPREAD_BAR] += table->width[SPREAD_BAR] > 0 ? growth : 0;
    table->width[NAME] =
        MAX(floor(table->width[NAME] + request->width - sum_widths(table)), WEFT_LIST_INDENT);
    for (Column column = 0; column < N_COLUMNS; column++) {
        table->left[column] = x;
        x += table->width[column] > 0 ? table->width[column] + WEFT_LIST_GAP : 0;
    }
}

static void
add_headings(const Table *table, WeftScene *scene)
{
    const WeftRequest *request = table->list.request;
    const double y = table->list.heading_y;

    for (Column column = 0; column < N_COLUMNS; column++) {
        g_autofree char *name = dup_heading(table, column);

        if (!name || table->width[column] == 0 ||
            table->left[column] + table->width[column] > request->width)
            continue;

        const gboolean is_left = column == NAME || column == SPREAD_BAR;
        const gboolean is_sorted = columns[column].key == table->rows->sort_key &&
                                   (column <= CALLS || column == SPREAD_BAR);
        const gboolean is_falling = (column == NAME) == request->settings.is_sort_reversed;
        g_autofree char *heading = g_strconcat(name,
                                               !is_sorted   ? ""
                                               : is_falling ? " ↓"
                                                            : " ↑",
                                               NULL);

        weft_request_add_label(
            request, scene, is_sorted ? WEFT_INK_TEXT : WEFT_INK_DIM_TEXT,
            (WeftPoint){table->left[column] + (is_left ? 0 : table->width[column]), y},
            is_left ? WEFT_ALIGN_LEFT : WEFT_ALIGN_RIGHT, table->width[column] + WEFT_LIST_GAP,
            heading);
        if (!get_gauge(table, column))
            weft_scene_add_target(scene,
                                  (WeftBox){table->left[column], y - WEFT_LIST_ROW_HEIGHT / 2,
                                            table->width[column], WEFT_LIST_ROW_HEIGHT},
                                  weft_subject_for_control(WEFT_CONTROL_SORT, columns[column].key));
    }
}

static void
take_figure(const Table *table, Column column, double y, char *text)
{
    const double right = table->left[column] + table->width[column];

    if (table->width[column] > 0 && right <= table->list.request->width)
        weft_list_take_figure(&table->list, column >= LEAST ? WEFT_INK_DIM_TEXT : WEFT_INK_TEXT,
                              (WeftPoint){right, y}, text);
    else
        g_free(text);
}

/* Takes @text. */
static void
take_estimate(const Table *table, Column column, double y, const WeftProfileRow *row, char *text)
{
    take_figure(table, column, y, g_strconcat(row->is_sampled ? "≈ " : "", text, NULL));
    g_free(text);
}

static void
add_bars(const Table *table, const WeftSpread *spread, WeftInk ink, double y, WeftScene *scene)
{
    const double scale = table->width[SPREAD_BAR] / MAX(table->longest_most, G_MINDOUBLE);
    const double left = table->left[SPREAD_BAR];

    if (table->width[SHARE_BAR] > 0 && spread->total > 0)
        weft_scene_add_box(
            scene, ink,
            (WeftBox){table->left[SHARE_BAR], y - BAR_HEIGHT / 2,
                      MAX(table->width[SHARE_BAR] * spread->total / table->longest_total, 1),
                      BAR_HEIGHT});
    if (table->width[SPREAD_BAR] == 0 || spread->total == 0)
        return;
    weft_scene_add_box(scene, WEFT_INK_GRID, (WeftBox){left, y, table->width[SPREAD_BAR], 1});
    weft_scene_add_box(scene, ink,
                       (WeftBox){left + spread->least * scale, y - MEAN_RADIUS,
                                 MAX((spread->most - spread->least) * scale, 1),
                                 2 * MEAN_RADIUS + 1});
    weft_scene_add_box(
        scene, WEFT_INK_TEXT,
        (WeftBox){left + spread->total / table->rows->profile.n_processes * scale - 1,
                  y - BAR_HEIGHT / 2, 2, BAR_HEIGHT + 1});
}

static gboolean
is_selected(const WeftRequest *request, const WeftProfileEntry *entry)
{
    const WeftSettings *settings = &request->settings;

    if (settings->selection.kind == WEFT_SUBJECT_CALL)
        return weft_subject_get_call(request->model, settings->selection).region ==
               entry->row->region;
    return settings->query.kind == WEFT_QUERY_CALLS && settings->query.name &&
           entry->row->region != WEFT_NONE && weft_query_has_name(&settings->query, entry->name);
}

static WeftSubject
add_set(const Table *table, const WeftProfileEntry *entry, WeftScene *scene)
{
    const WeftModel *model = table->list.request->model;
    const WeftProfileRow *row = entry->row;
    const WeftSpread *spread = weft_profile_rows_get_spread(table->rows, row);
    g_autofree char *mean =
        weft_units_dup_duration(spread->total / table->rows->profile.n_processes);
    g_autofree char *note = g_strdup_printf(_("Mean for a rank: %s"), mean);
    WeftQuery query = weft_query_for_span(
        entry->is_group || row->region == WEFT_NONE ? WEFT_QUERY_NOTHING : WEFT_QUERY_CALLS,
        table->scope);

    if (row->is_sampled) {
        g_autofree char *lines =
            g_strjoin("\n", entry->name, _("Estimated from samples."), note, NULL);

        return weft_scene_add_stop(scene, (WeftStop){.seconds = NAN}, lines);
    }
    query.name = g_intern_string(entry->name);
    query.is_whole_name = TRUE;
    return weft_scene_add_set(
        scene, query,
        (WeftTraffic){row->calls + row->more_polls,
                      .ticks = row->inclusive.total * (double)model->ticks_per_second},
        note);
}

/* Inclusive in the tree, as the times are. */
static void
add_counts(const Table *table, const WeftProfileRow *row, double y)
{
    for (Column column = FIRST_GAUGE; get_gauge(table, column); column++) {
        const WeftGauge *gauge = get_gauge(table, column);
        const WeftCount count = weft_profile_row_get_count(row, gauge->counter);
        double figure = table->rows->is_tree ? count.inclusive : count.exclusive;

        if (gauge->kind != WEFT_GAUGE_PLAIN) {
            const WeftCount divisor = weft_profile_row_get_count(row, gauge->divisor);

            figure = weft_gauge_divide(
                gauge, figure, table->rows->is_tree ? divisor.inclusive : divisor.exclusive);
        }
        take_figure(table, column, y,
                    weft_readings_dup_figure(table->scope->model, gauge, figure, FALSE));
    }
}

static void
add_row(const Table *table, guint position, WeftScene *scene)
{
    const WeftRequest *request = table->list.request;
    const WeftProfileEntry *entry =
        &g_array_index(table->rows->entries, WeftProfileEntry, position);
    const WeftProfileRow *row = entry->row;
    const WeftSpread *spread = weft_profile_rows_get_spread(table->rows, row);
    const WeftInk ink = weft_colours_get_call_ink(
        table->colours, row->region,
        row->region == WEFT_NONE ? WEFT_CATEGORY_COMPUTE
                                 : request->model->regions[row->region].category);
    const double y = weft_list_add_row(&table->list, position, add_set(table, entry, scene),
                                       is_selected(request, entry));
    double x = table->left[NAME] +
               MIN(row->depth * WEFT_LIST_INDENT, table->width[NAME] * MAX_INDENT_SHARE);

    if (entry->has_children)
        weft_list_add_fold(&table->list, position, x, !entry->is_folded,
                           weft_subject_for_control(WEFT_CONTROL_FOLD_CALLS, entry->key));
    x += table->rows->is_tree ? WEFT_LIST_INDENT : 0;
    weft_scene_add_box(scene, ink,
                       (WeftBox){x, round(y - SWATCH_SIZE / 2), SWATCH_SIZE, SWATCH_SIZE});
    x += WEFT_LIST_INDENT;
    weft_request_add_label(request, scene, WEFT_INK_TEXT, (WeftPoint){x, y}, WEFT_ALIGN_LEFT,
                           table->left[NAME] + table->width[NAME] - x, entry->name);

    add_bars(table, spread, ink, y, scene);
    take_estimate(table, SHARE, y, row,
                  g_strdup_printf("%.1f%%", 100 * spread->total /
                                                MAX(table->rows->profile.total_s, G_MINDOUBLE)));
    take_estimate(table, EXCLUSIVE, y, row, weft_units_dup_duration(row->exclusive.total));
    take_estimate(table, INCLUSIVE, y, row, weft_units_dup_duration(row->inclusive.total));
    if (row->region != WEFT_NONE)
        take_figure(table, CALLS, y,
                    row->is_sampled ? g_strdup(_("sampled"))
                                    : weft_units_dup_count(row->calls + row->more_polls));
    add_counts(table, row, y);
    take_estimate(table, LEAST, y, row, weft_units_dup_duration(spread->least));
    take_estimate(table, MOST, y, row, weft_units_dup_duration(spread->most));
    take_figure(table, MOST_RANK, y,
                weft_model_dup_process_label(request->model, spread->most_process));
}

static void
lay_out(const WeftRequest *request, const WeftScope *scope, WeftScene *scene)
{
    g_auto(WeftProfileRows) rows = weft_profile_rows_arrange(request, scope, FALSE);
    g_auto(WeftColours) colours = weft_colours_choose(
        request, request->settings.colouring == WEFT_COLOUR_BY_REGION ? WEFT_COLOUR_BY_REGION
                                                                      : WEFT_COLOUR_BY_CATEGORY);
    const guint32 n_ranks = rows.profile.n_processes;
    g_autofree char *title =
        n_ranks > 1 ? g_strdup_printf(ngettext("Time per region, summed over %u rank",
                                               "Time per region, summed over %u ranks", n_ranks),
                                      n_ranks)
                    : g_strdup(_("Time per region"));

    WeftFilter filter = *scope->filter;
    WeftScope told = *scope;

    /* These two are only for messages. */
    filter.tag = filter.bytes = WEFT_UNBOUNDED;
    told.filter = &filter;
    weft_caption_lay_out(request, &told, title, scene);
    if (rows.entries->len == 0) {
        weft_request_set_empty(request, scene, _("No call is under way in this range."));
        return;
    }

    g_autoptr(GArray) gauges = list_gauges(request, &rows.profile);
    Table table = {
        weft_list_begin(request, rows.entries->len, request->settings.profile_rows.first, 0, scene),
        &rows, &colours, scope, .gauges = gauges};
    for (guint i = 0; i < rows.entries->len; i++) {
        const WeftSpread *spread = weft_profile_rows_get_spread(
            &rows, g_array_index(rows.entries, WeftProfileEntry, i).row);

        table.longest_total = MAX(table.longest_total, spread->total);
        table.longest_most = MAX(table.longest_most, spread->most);
    }
    plan_columns(&table);
    add_headings(&table, scene);
    for (guint i = table.list.first; i < table.list.end; i++)
        add_row(&table, i, scene);
}

static double
get_natural_height(const WeftRequest *request, const WeftScope *scope)
{
    g_auto(WeftProfileRows) rows = weft_profile_rows_arrange(request, scope, FALSE);

    return weft_list_get_natural_height(rows.entries->len, 0);
}

const WeftView weft_profile_view = {
    .name = "profile",
    .title = N_("Profile"),
    .follows = WEFT_SUMMARY_FOLLOWS | WEFT_CHANGE_COUNTERS,
    .lay_out = lay_out,
    .get_natural_height = get_natural_height,
    .write_table = weft_profile_rows_write_table,
    .natural_width = 1200,
    .scroll_offset = offsetof(WeftSettings, profile_rows),
};
