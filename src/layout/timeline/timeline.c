/* The timeline: a row per location, with time running to the right. */
#include "config.h"

#include "layout/legend.h"
#include "layout/ruler.h"
#include "layout/timeline/frame.h"
#include "layout/units.h"

#include <glib/gi18n.h>
#include <math.h>

#define LEGEND_MARGIN 10.0
#define LEGEND_PADDING 5.0
#define FLAG_HEIGHT 18.0
#define FLAG_PADDING 6.0
#define FLAG_RADIUS 4.0
#define FLAG_TOP 4.0
#define PLAYHEAD_WIDTH 2.0

typedef struct {
    WeftTally collectives;
    WeftTally transfers;
    WeftTally messages;
} Tallies;

static void
add_link_entry(WeftLegend *legend, WeftKey key, WeftInk ink, const char *name, WeftTally tally)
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

/* Returns the height that it takes. */
static double
lay_out_legend(const WeftRequest *request, double top, const Tallies *tallies, WeftScene *scene)
{
    const WeftModel *model = request->model;
    WeftLegend legend = {
        request,
        scene,
        {LEGEND_MARGIN, top + LEGEND_PADDING, request->width - 2 * LEGEND_MARGIN, 0},
        0};

    for (WeftCategory category = 0; category < WEFT_N_CATEGORIES; category++) {
        if (model->categories & 1U << category)
            weft_legend_add(&legend, WEFT_KEY_SWATCH, weft_ink_for_category(category),
                            weft_category_get_label(category));
    }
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
    if (request->settings.skips_start_up) {
        g_autofree char *duration =
            weft_units_dup_duration(weft_model_to_seconds(model, model->duration));
        g_autofree char *note = g_strdup_printf(
            _("Most of the run’s %s is MPI starting or ending, out of view."), duration);

        weft_legend_add(&legend, WEFT_KEY_NONE, WEFT_INK_DIM_TEXT, note);
    }
    return legend.area.height + 2 * LEGEND_PADDING;
}

/* With its longest labels, so that the rows do not move while zooming. */
static double
measure_legend(const WeftRequest *request)
{
    const guint64 most_drawn = 8888;
    guint64 n_messages = request->model->totals.messages;
    guint64 n_collectives = request->model->n_collectives;
    const Tallies longest = {{MIN(n_collectives, most_drawn), n_collectives + 1, TRUE},
                             {most_drawn, 0, TRUE},
                             {MIN(n_messages, most_drawn), n_messages + 1, TRUE}};

    return lay_out_legend(request, 0, &longest, NULL);
}

static void
lay_out(const WeftRequest *request, WeftScene *scene)
{
    g_auto(WeftTimelineFrame) frame = weft_timeline_frame_plan(request, measure_legend(request));
    const WeftBox area = frame.axis.area;

    scene->axis = frame.axis;
    scene->n_rows = frame.locations->len;
    weft_ruler_lay_out(request, &frame.axis, scene);
    weft_timeline_lay_out_row_labels(&frame, scene);
    weft_timeline_lay_out_calls(&frame, scene);

    Tallies tallies = {.collectives = weft_timeline_lay_out_collectives(&frame, scene)};
    if (request->model->totals.transfers > 0)
        tallies.transfers = weft_timeline_lay_out_transfers(&frame, scene);
    tallies.messages = weft_timeline_lay_out_messages(&frame, scene);
    if (request->model->totals.markers > 0)
        weft_timeline_lay_out_markers(&frame, scene);
    lay_out_legend(request, area.y + area.height, &tallies, scene);

    if (!weft_span_overlaps(frame.span, (WeftSpan){0, request->model->duration}))
        weft_scene_set_empty(scene, _("This range lies outside the run."));
}

/* Half a label would read as another time. The ruler's shapes come before the first strip. */
static void
hide_labels_under(const WeftRequest *request, const WeftScene *picture, WeftBox flag,
                  WeftScene *scene)
{
    const guint n_shapes = picture->shapes->len;

    for (guint i = 0; i < n_shapes && weft_scene_get_shape(picture, i)->kind != WEFT_SHAPE_STRIP;
         i++) {
        const WeftShape *shape = weft_scene_get_shape(picture, i);

        if (shape->kind != WEFT_SHAPE_TEXT || shape->text.anchor.y > flag.y + flag.height)
            continue;

        WeftBox label = {
            shape->text.anchor.x - 1, flag.y,
            weft_request_measure(request, weft_scene_get_text(picture, shape), shape->text.style) +
                2,
            flag.height};
        if (label.x < flag.x + flag.width && label.x + label.width > flag.x)
            weft_scene_add_box(scene, WEFT_INK_BACKGROUND, label);
    }
}

static void
lay_out_playhead(const WeftRequest *request, const WeftScene *picture, WeftScene *scene)
{
    const WeftTimeAxis *axis = &picture->axis;
    const WeftBox area = axis->area;
    const double seconds = request->settings.playhead_s;

    if (seconds < axis->from_s || seconds > axis->to_s)
        return;

    double x = round(weft_time_axis_to_x(axis, seconds));
    g_autofree char *text =
        weft_units_dup_time(seconds, axis->to_s, (axis->to_s - axis->from_s) / area.width);
    double width = ceil(weft_request_measure(request, text, WEFT_TEXT_SMALL)) + 2 * FLAG_PADDING;
    WeftBox flag = {round(CLAMP(x - width / 2, 0, scene->width - width)), FLAG_TOP, width,
                    FLAG_HEIGHT};

    hide_labels_under(request, picture, flag, scene);
    weft_scene_add_box(scene, WEFT_INK_PLAYHEAD,
                       (WeftBox){x - PLAYHEAD_WIDTH / 2, FLAG_TOP, PLAYHEAD_WIDTH,
                                 area.y + area.height - FLAG_TOP});
    weft_scene_add_box(scene, WEFT_INK_PLAYHEAD, flag)->box.corner_radius = FLAG_RADIUS;
    weft_scene_add_text(scene, WEFT_INK_PLAYHEAD,
                        (WeftPoint){flag.x + FLAG_PADDING, flag.y + FLAG_HEIGHT / 2},
                        WEFT_ALIGN_LEFT, WEFT_TEXT_SMALL, text)
        ->text.is_on_ink = TRUE;
}

static double
get_natural_height(const WeftRequest *request)
{
    return weft_timeline_frame_get_natural_height(request, measure_legend(request));
}

const WeftView weft_timeline_view = {
    .name = "timeline",
    .title = N_("Timeline"),
    .lay_out = lay_out,
    .lay_out_playhead = lay_out_playhead,
    .get_natural_height = get_natural_height,
};
