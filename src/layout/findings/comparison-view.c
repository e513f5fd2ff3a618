/* What grew and what shrank between two runs; or how several scale. */
#include "config.h"

#include "layout/caption.h"
#include "layout/findings/differences.h"
#include "layout/findings/scaling-plot.h"
#include "layout/list.h"
#include "layout/units.h"

#include <glib/gi18n.h>
#include <math.h>

#define NAME_SHARE 0.24
#define FIGURE_WIDTH 80.0
#define CHANGE_WIDTH 140.0
#define BAR_HEIGHT 11.0
#define PLOT_HEIGHT 440.0

enum {
    MAX_OF_TOPIC = 12,
};

/* Each topic has a row before its own, without figures. */
static GArray *
list_rows(const WeftComparison *comparison)
{
    GArray *rows = weft_differences_choose(comparison, MAX_OF_TOPIC);

    for (guint i = rows->len; i-- > 0;) {
        const WeftTopic topic = g_array_index(rows, WeftDifference, i).topic;

        if (i == 0 || g_array_index(rows, WeftDifference, i - 1).topic != topic)
            g_array_insert_vals(rows, i, &(WeftDifference){topic, .first_s = NAN}, 1);
    }
    return rows;
}

static double
get_column(const WeftRequest *request, guint column)
{
    return request->width * NAME_SHARE +
           (column < 2 ? (column + 1) * FIGURE_WIDTH : 2 * FIGURE_WIDTH + CHANGE_WIDTH);
}

static void
add_row(const WeftList *list, guint row, const WeftDifference *difference, double most)
{
    const WeftRequest *request = list->request;
    const double y = weft_list_add_row(list, row, (WeftSubject){WEFT_SUBJECT_NONE}, FALSE);
    const double reach = (request->width - get_column(request, 2)) / 2 - WEFT_MARGIN;
    const double middle = round(request->width - reach - WEFT_MARGIN);

    if (isnan(difference->first_s)) {
        weft_scene_add_text(list->scene, WEFT_INK_TEXT, (WeftPoint){WEFT_MARGIN, y},
                            WEFT_ALIGN_LEFT, WEFT_TEXT_BOLD,
                            weft_topic_get_title(difference->topic));
        return;
    }

    const double length = reach * (difference->last_s - difference->first_s) / most;
    g_autofree char *label = weft_difference_dup_label(difference);
    weft_request_add_label(request, list->scene, WEFT_INK_TEXT,
                           (WeftPoint){WEFT_MARGIN + WEFT_LIST_INDENT, y}, WEFT_ALIGN_LEFT,
                           request->width * NAME_SHARE - WEFT_MARGIN, label);
    weft_list_take_figure(list, WEFT_INK_TEXT, (WeftPoint){get_column(request, 0), y},
                          weft_units_dup_duration(difference->first_s));
    weft_list_take_figure(list, WEFT_INK_TEXT, (WeftPoint){get_column(request, 1), y},
                          weft_units_dup_duration(difference->last_s));
    weft_list_take_figure(list, WEFT_INK_TEXT, (WeftPoint){get_column(request, 2), y},
                          weft_differences_dup_change(difference->first_s, difference->last_s));
    if (reach > 0)
        weft_scene_add_box(list->scene,
                           length > 0 ? weft_ink_for_category(WEFT_CATEGORY_WAITING) : WEFT_INK_BAR,
                           (WeftBox){middle + MIN(length, 0), y - BAR_HEIGHT / 2,
                                     MAX(fabs(length), 1), BAR_HEIGHT});
}

static void
lay_out_differences(const WeftRequest *request, WeftScene *scene)
{
    const char *const headings[] = {_("First"), _("Second"), _("Change")};
    g_autoptr(GArray) rows = list_rows(request->comparison);
    g_autofree char *verdict = weft_differences_dup_verdict(request->comparison);
    double most = 0;

    weft_request_add_label(request, scene, WEFT_INK_TEXT,
                           (WeftPoint){WEFT_MARGIN, WEFT_CAPTION_HEIGHT / 2 + 1}, WEFT_ALIGN_LEFT,
                           request->width - 2 * WEFT_MARGIN, verdict);
    if (rows->len == 0) {
        weft_request_set_empty(request, scene, _("No region, wait or rank differs noticeably."));
        return;
    }

    const WeftList list =
        weft_list_begin(request, rows->len, request->settings.comparison_rows.first, 0, scene);
    for (guint i = 0; i < G_N_ELEMENTS(headings); i++)
        weft_list_take_figure(&list, WEFT_INK_DIM_TEXT,
                              (WeftPoint){get_column(request, i), list.heading_y},
                              g_strdup(headings[i]));
    for (guint i = 0; i < rows->len; i++)
        most = fmax(most, fabs(g_array_index(rows, WeftDifference, i).last_s -
                               g_array_index(rows, WeftDifference, i).first_s));
    for (guint row = list.first; row < list.end; row++)
        add_row(&list, row, &g_array_index(rows, WeftDifference, row), most);
}

static void
lay_out(const WeftRequest *request, const WeftScope *scope, WeftScene *scene)
{
    if (!request->comparison)
        weft_request_set_empty(request, scene,
                               request->has_controls
                                   ? _("The runs are being analysed…")
                                   : _("There is no second run; “weft compare” takes one."));
    else if (request->comparison->scaling == WEFT_SCALING_NONE)
        lay_out_differences(request, scene);
    else
        weft_scaling_plot_lay_out(request, scene);
}

static double
get_natural_height(const WeftRequest *request, const WeftScope *scope)
{
    if (!request->comparison || request->comparison->scaling != WEFT_SCALING_NONE)
        return PLOT_HEIGHT;

    g_autoptr(GArray) rows = list_rows(request->comparison);
    return weft_list_get_natural_height(rows->len, 0);
}

static void
write_table(const WeftRequest *request, const WeftScope *scope, WeftCsv *csv)
{
    const WeftComparison *comparison = request->comparison;

    if (comparison && comparison->scaling != WEFT_SCALING_NONE) {
        weft_scaling_plot_write_table(comparison, csv);
        return;
    }
    weft_csv_add_header(csv, "topic,name,first_s,last_s");
    for (guint i = 0; comparison && i < comparison->differences->len; i++) {
        const WeftDifference *difference =
            &g_array_index(comparison->differences, WeftDifference, i);

        weft_csv_add_text(csv, weft_topic_get_key(difference->topic));
        if (difference->topic >= WEFT_TOPIC_COMPUTING)
            weft_csv_add_count(csv, difference->id);
        else
            weft_csv_add_text(csv, difference->name ? difference->name
                                                    : weft_wait_kind_get_key(difference->id));
        weft_csv_add_number(csv, difference->first_s);
        weft_csv_add_number(csv, difference->last_s);
        weft_csv_end_row(csv);
    }
}

const WeftView weft_comparison_view = {
    .name = "comparison",
    .title = N_("Comparison"),
    .follows = WEFT_CHANGE_DIAGNOSIS | WEFT_CHANGE_PANELS,
    .lay_out = lay_out,
    .get_natural_height = get_natural_height,
    .write_table = write_table,
    .natural_width = 1000,
    .scroll_offset = offsetof(WeftSettings, comparison_rows),
};
