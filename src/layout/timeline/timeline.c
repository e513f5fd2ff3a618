/* The timeline: a row per location, with time running to the right. */
#include "config.h"

#include "layout/timeline/timeline.h"

#include "layout/caption.h"
#include "layout/counters/curve.h"
#include "layout/crowd.h"
#include "layout/ruler.h"
#include "layout/sampled-inks.h"
#include "layout/timeline/frame.h"
#include "layout/units.h"

#include <glib/gi18n.h>
#include <math.h>

#define LEGEND_PADDING 5.0
#define UNSELECTED_OPACITY 0.14
/* A row that is gone to among many gets at least this height. */
#define REVEALED_PITCH 22.0
#define LEAST_SEEN_PITCH 4.0

typedef struct {
    WeftFrameCounts collectives;
    WeftFrameCounts transfers;
    WeftFrameCounts messages;
    WeftFrameCounts selected;
    WeftThreadTallies threads;
    guint n_outliers;
    guint32 block; /* as in the frame */
    gboolean is_draft;
} Tallies;

static void
add_link_entry(WeftLegend *legend, WeftKey key, WeftInk ink, const char *name,
               WeftFrameCounts tally)
{
    g_autofree char *drawn = weft_units_dup_count(tally.drawn);
    g_autofree char *present = weft_units_dup_count(tally.present);
    g_autofree char *label = NULL;

    if (tally.is_thinned && tally.present > tally.drawn)
        /* Translators: as in "Messages (300 of 12,000 drawn)". */
        label = g_strdup_printf(_("%s (%s of %s drawn)"), name, drawn, present);
    else if (tally.is_thinned && tally.present == 0)
        label = g_strdup_printf(_("%s (only %s drawn)"), name, drawn);
    weft_legend_add(legend, key, ink, label ? label : name);
}

static void
add_crowd_entries(WeftLegend *legend, const Tallies *tallies)
{
    g_autofree char *count = weft_units_dup_count(tallies->n_outliers);
    g_autofree char *outliers =
        g_strdup_printf(ngettext("%s outlier in its time outside MPI",
                                 "%s outliers in their time outside MPI", tallies->n_outliers),
                        count);

    if (tallies->n_outliers > 0)
        weft_legend_add(legend, WEFT_KEY_POINTER, WEFT_INK_OUTLIER, outliers);
    if (tallies->is_draft)
        weft_legend_add(legend, WEFT_KEY_NONE, WEFT_INK_DIM_TEXT,
                        _("Draft, from a sample of the rows"));
    else if (tallies->block > 0)
        weft_legend_add(legend, WEFT_KEY_NONE, WEFT_INK_DIM_TEXT,
                        _("A band shows its rows’ shares; a rare state is drawn thicker."));
}

/* Returns the height that it takes. */
static double
lay_out_legend(const WeftColours *colours, double top, const Tallies *tallies, WeftScene *scene)
{
    const WeftRequest *request = colours->request;
    const WeftModel *model = request->model;
    g_autofree char *filter = weft_caption_dup_filter(model, &request->settings.filter);
    WeftLegend legend = {
        request, scene, {WEFT_MARGIN, top + LEGEND_PADDING, request->width - 2 * WEFT_MARGIN, 0}};

    weft_colours_add_to_legend(colours, &legend);
    if (request->settings.shows_waits &&
        model->totals.messages + model->n_collectives + model->n_teams > 0)
        weft_legend_add(&legend, WEFT_KEY_UNDERLINE, WEFT_INK_TEXT, _("Waits for another"));
    if (request->settings.shows_critical_path)
        weft_legend_add(&legend, WEFT_KEY_UNDERLINE, WEFT_INK_STRAY, _("Critical path"));
    if (model->totals.messages > 0)
        add_link_entry(&legend, WEFT_KEY_ARROW, WEFT_INK_MESSAGE, _("Messages"), tallies->messages);
    if (model->totals.transfers > 0)
        add_link_entry(&legend, WEFT_KEY_ARROW, WEFT_INK_TRANSFER, _("One-sided"),
                       tallies->transfers);
    if (model->totals.markers > 0)
        weft_legend_add(&legend, WEFT_KEY_DOT, WEFT_INK_MARKER, _("Markers"));
    if (model->n_collectives > 0)
        add_link_entry(&legend, WEFT_KEY_LINK, WEFT_INK_COLLECTIVE_LINK, _("Ranks of a collective"),
                       tallies->collectives);
    if (model->n_teams > 0)
        add_link_entry(&legend, WEFT_KEY_LINK, WEFT_INK_FORK, _("Fork and join"),
                       tallies->threads.teams);
    if (model->link_kinds & 1U << WEFT_THREAD_LINK_LOCK)
        add_link_entry(&legend, WEFT_KEY_ARROW, WEFT_INK_HAND_OVER, _("Lock handed over"),
                       tallies->threads.locks);
    if (model->link_kinds & (1U << WEFT_THREAD_LINK_TASK | 1U << WEFT_THREAD_LINK_DEPENDENCE))
        add_link_entry(&legend, WEFT_KEY_ARROW, WEFT_INK_TASK,
                       _("Task created, or (dashed) needed"), tallies->threads.tasks);
    if (request->settings.query.kind == WEFT_QUERY_MESSAGES)
        add_link_entry(&legend, WEFT_KEY_ARROW, WEFT_INK_SELECTION, _("Selected"),
                       tallies->selected);
    if (request->settings.query.kind == WEFT_QUERY_CALLS)
        weft_legend_add(&legend, WEFT_KEY_UNDERLINE, WEFT_INK_SELECTION, _("Selected"));
    add_crowd_entries(&legend, tallies);
    if (filter)
        weft_legend_add(&legend, WEFT_KEY_NONE, WEFT_INK_DIM_TEXT, filter);
    if (request->settings.skips_start_up) {
        g_autofree char *duration =
            weft_units_dup_duration(weft_model_to_seconds(model, model->duration));
        g_autofree char *note = g_strdup_printf(
            model->is_windowed ? _("This is the recorded part of a run of %s.")
                               : _("Most of the run’s %s is MPI starting or ending, out of view."),
            duration);

        weft_legend_add(&legend, WEFT_KEY_NONE, WEFT_INK_DIM_TEXT, note);
    }
    if (model->totals.stacks > 0) {
        g_auto(WeftSampledInks) inks = weft_sampled_inks_choose(request);

        weft_sampled_inks_add_to_legend(&inks, &legend);
    }
    return legend.area.height + 2 * LEGEND_PADDING;
}

/* With the counters above it, and its longest labels, so that the rows do not move while zooming.
 */
static double
measure_legend(const WeftColours *colours, const WeftScope *scope)
{
    g_autoptr(GArray) outliers = weft_crowd_recall_outliers(colours->request, scope);
    const guint64 most_drawn = 8888;
    const guint64 n_messages = colours->request->model->totals.messages;
    const guint64 n_collectives = colours->request->model->n_collectives;
    const WeftFrameCounts messages = {MIN(n_messages, most_drawn), n_messages + 1, TRUE};
    const Tallies longest = {{MIN(n_collectives, most_drawn), n_collectives + 1, TRUE},
                             {most_drawn, 0, TRUE},
                             messages,
                             messages,
                             {{most_drawn, 0, TRUE}, {most_drawn, 0, TRUE}, {most_drawn, 0, TRUE}},
                             outliers->len,
                             scope->locations->len > WEFT_FEW_RANKS};

    return lay_out_legend(colours, 0, &longest, NULL) + weft_curves_measure(colours->request);
}

static Tallies
lay_out_links(const WeftTimelineFrame *frame, WeftScene *scene)
{
    const WeftRequest *request = frame->request;
    const gboolean has_transfers = request->model->totals.transfers > 0;
    const guint first_shape = scene->shapes->len;
    Tallies tallies = {.threads = weft_timeline_lay_out_threads(frame, scene)};

    tallies.collectives = weft_timeline_lay_out_collectives(frame, scene);

    if (has_transfers)
        tallies.transfers = weft_timeline_lay_out_messages(frame, WEFT_TRANSFERS, NULL, scene);
    tallies.messages = weft_timeline_lay_out_messages(frame, WEFT_SENDS, NULL, scene);
    if (request->settings.query.kind != WEFT_QUERY_MESSAGES)
        return tallies;

    g_auto(WeftMatch) match = weft_match_begin(request->model, &request->settings.query);
    for (guint i = first_shape; i < scene->shapes->len; i++)
        g_array_index(scene->shapes, WeftShape, i).opacity = UNSELECTED_OPACITY;
    if (has_transfers)
        weft_timeline_lay_out_messages(frame, WEFT_TRANSFERS, &match, scene);
    tallies.selected = weft_timeline_lay_out_messages(frame, WEFT_SENDS, &match, scene);
    return tallies;
}

static void
lay_out(const WeftRequest *request, const WeftScope *scope, WeftScene *scene)
{
    g_auto(WeftColours) colours = weft_colours_choose(request, request->settings.colouring);
    g_auto(WeftTimelineFrame) frame =
        weft_timeline_frame_plan(request, scope, &colours, measure_legend(&colours, scope));
    const WeftBox area = frame.axis.area;
    const WeftTimeAxis tracks = {
        {area.x, area.y + area.height, area.width, weft_curves_measure(request)},
        frame.axis.from_s,
        frame.axis.to_s};

    scene->axis = frame.axis;
    scene->axis.area.height += tracks.area.height;
    scene->rows_area = frame.rows_area;
    scene->n_rows = frame.n_rows;
    scene->scroll = frame.scroll;
    weft_ruler_lay_out(request, &scene->axis, WEFT_RULER_HEIGHT, scene);
    weft_timeline_lay_out_gutter(&frame, scene);
    weft_timeline_lay_out_calls(&frame, scene);
    if (request->model->totals.stacks > 0)
        weft_timeline_lay_out_stacks(&frame, scene);
    if (request->diagnosis && request->settings.shows_waits)
        weft_timeline_lay_out_waits(&frame, scene);
    if (request->settings.query.kind == WEFT_QUERY_CALLS)
        weft_timeline_lay_out_hits(&frame, scene);

    Tallies tallies = lay_out_links(&frame, scene);
    if (request->diagnosis && request->settings.shows_critical_path)
        weft_timeline_lay_out_critical_path(&frame, scene);
    if (request->model->totals.markers > 0)
        weft_timeline_lay_out_markers(&frame, scene);
    weft_timeline_lay_out_bookmarks(&frame, scene);
    weft_timeline_lay_out_selection(&frame, scene);
    if (tracks.area.height > 0)
        weft_curves_lay_out(request, scope, &tracks, scene);
    tallies.n_outliers = frame.rows.outliers->len;
    tallies.block = frame.block;
    tallies.is_draft = scene->is_draft;
    lay_out_legend(&colours, tracks.area.y + tracks.area.height, &tallies, scene);
    if (!weft_span_overlaps(scope->span, (WeftSpan){0, request->model->duration}))
        weft_request_set_empty(request, scene, _("This range lies outside the run."));
}

static double
get_natural_height(const WeftRequest *request, const WeftScope *scope)
{
    g_auto(WeftColours) colours = weft_colours_choose(request, request->settings.colouring);

    return weft_timeline_frame_get_natural_height(request, scope, measure_legend(&colours, scope));
}

static WeftDiagnosisParts
get_extras(const WeftSettings *settings)
{
    return (settings->shows_waits ? WEFT_DIAGNOSE_WAITS : 0) |
           (settings->shows_critical_path ? WEFT_DIAGNOSE_PATH : 0);
}

const WeftView weft_timeline_view = {
    .name = "timeline",
    .title = N_("Timeline"),
    .follows = WEFT_CHANGE_RANGE | WEFT_CHANGE_ROWS | WEFT_CHANGE_SCROLL | WEFT_CHANGE_FILTER |
               WEFT_CHANGE_SELECTION | WEFT_CHANGE_QUERY | WEFT_CHANGE_COLOURS |
               WEFT_CHANGE_BOOKMARKS | WEFT_CHANGE_DIAGNOSIS | WEFT_CHANGE_COUNTERS,
    .is_sketched = TRUE,
    .lay_out = lay_out,
    .lay_out_overlay = weft_timeline_lay_out_overlay,
    .get_natural_height = get_natural_height,
    .scroll_offset = offsetof(WeftSettings, rows),
    .get_extras = get_extras,
};

static WeftScope
begin_scope(const WeftRequest *request)
{
    return weft_scope_begin(request->model, (WeftSpan){0}, &request->settings.filter, NULL);
}

WeftScroll
weft_timeline_find_scroll(const WeftRequest *request, WeftLocationId location)
{
    g_auto(WeftScope) scope = begin_scope(request);
    g_auto(WeftColours) colours = weft_colours_choose(request, request->settings.colouring);
    g_auto(WeftTimelineFrame) frame =
        weft_timeline_frame_plan(request, &scope, &colours, measure_legend(&colours, &scope));
    const WeftSlot *slot = weft_timeline_frame_find_slot(&frame, location, WEFT_NONE);
    const WeftBox area = frame.rows_area;
    const double n_visible = request->settings.rows.n_visible;

    if (!slot || slot->first_row < frame.rows.n_pinned)
        return (WeftScroll){frame.scroll.first, n_visible};
    if (frame.pitch < LEAST_SEEN_PITCH && frame.rows.rows->len > WEFT_FEW_RANKS) {
        const double around = floor(area.height / REVEALED_PITCH / 2);

        return (WeftScroll){
            MAX(frame.rows.row_of_location[location] - frame.rows.n_pinned - around, 0),
            2 * around + 1};
    }

    const double below = MAX(slot->top + slot->height - area.y - area.height, 0);
    return (WeftScroll){frame.scroll.first + MIN(below, slot->top - area.y) / frame.pitch,
                        n_visible};
}

WeftLocationId
weft_timeline_find_neighbour(const WeftRequest *request, WeftLocationId location, int distance)
{
    g_auto(WeftScope) scope = begin_scope(request);
    g_auto(WeftRows) rows = weft_rows_arrange(request, &scope);
    const gboolean has_row = location != WEFT_NONE && rows.row_of_location[location] != WEFT_NONE;
    gint64 row = has_row ? (gint64)rows.row_of_location[location] + distance
                         : rows.n_outlier_rows + (gint64)(rows.n_pinned > rows.n_outlier_rows
                                                              ? 0
                                                              : ceil(request->settings.rows.first));

    if (rows.rows->len == 0)
        return WEFT_NONE;
    row = CLAMP(row, rows.n_outlier_rows, rows.rows->len - 1);
    return weft_rows_get_location(&rows, weft_rows_get(&rows, (guint32)row)->first);
}

gboolean
weft_timeline_find_group(const WeftRequest *request, WeftLocationId location, guint32 *id)
{
    g_auto(WeftScope) scope = begin_scope(request);
    g_auto(WeftRows) rows = weft_rows_arrange(request, &scope);
    const guint32 row = rows.row_of_location[location];

    if (row == WEFT_NONE || weft_rows_get(&rows, row)->group == WEFT_NONE)
        return FALSE;
    *id = g_array_index(rows.groups, WeftRowGroup, weft_rows_get(&rows, row)->group).id;
    return TRUE;
}
