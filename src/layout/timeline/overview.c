/* The overview: what share of the ranks does what, over the whole run. */
#include "config.h"

#include "layout/caption.h"
#include "layout/ruler.h"
#include "layout/timeline/mixer.h"

#include <glib/gi18n.h>
#include <math.h>

#define PADDING 5.0
#define AXIS_WIDTH 44.0
#define NATURAL_HEIGHT 260.0
#define VEIL_OPACITY 0.62
#define GRIP_WIDTH 5.0
#define GRIP_SHARE 0.5
#define MIN_HANDLE_WIDTH 2.0
#define RANGE_HEIGHT 3.0

/* As a picture of its own, it needs what the timeline beside it would tell. */
static WeftBox
lay_out_frame(const WeftRequest *request, const WeftColours *colours, WeftScene *scene)
{
    g_autofree char *filter = weft_caption_dup_filter(request->model, &request->settings.filter);
    WeftLegend legend = {request, NULL, {WEFT_MARGIN, 0, request->width - 2 * WEFT_MARGIN, 0}};

    for (int pass = 0; pass < 2; pass++) {
        if (pass > 0)
            legend =
                (WeftLegend){request,
                             scene,
                             {WEFT_MARGIN, floor(request->height - legend.area.height - PADDING),
                              legend.area.width, 0}};
        weft_legend_add(&legend, WEFT_KEY_NONE, WEFT_INK_DIM_TEXT, _("Share of all ranks:"));
        weft_colours_add_to_legend(colours, &legend);
        if (filter)
            weft_legend_add(&legend, WEFT_KEY_NONE, WEFT_INK_DIM_TEXT, filter);
    }

    const WeftBox area = {AXIS_WIDTH, WEFT_RULER_HEIGHT,
                          MAX(floor(request->width - AXIS_WIDTH - WEFT_MARGIN), 1),
                          MAX(legend.area.y - PADDING - WEFT_RULER_HEIGHT, 1)};
    for (int percent = 0; percent <= 100; percent += 50) {
        g_autofree char *label = g_strdup_printf("%d%%", percent);

        weft_scene_add_text(
            scene, WEFT_INK_DIM_TEXT,
            (WeftPoint){area.x - PADDING, area.y + area.height * (100 - percent) / 100},
            WEFT_ALIGN_RIGHT, WEFT_TEXT_SMALL, label);
    }
    return area;
}

static void
lay_out(const WeftRequest *request, const WeftScope *scope, WeftScene *scene)
{
    g_auto(WeftColours) colours = weft_colours_choose(request, request->settings.colouring);
    const WeftBox bare = {WEFT_MARGIN, PADDING, MAX(floor(request->width - 2 * WEFT_MARGIN), 1),
                          MAX(floor(request->height - 2 * PADDING), 1)};

    scene->axis =
        (WeftTimeAxis){request->has_controls ? bare : lay_out_frame(request, &colours, scene), 0,
                       weft_settings_for_whole_run(request->model).to_s};
    if (!request->has_controls)
        weft_ruler_lay_out(request, &scene->axis, WEFT_RULER_HEIGHT, scene);

    g_auto(WeftColumns) columns = weft_columns_plan(&scene->axis, &colours, scene);
    g_auto(WeftMixer) mixer = weft_mixer_begin(&columns);
    WeftShape *strip = weft_scene_add_strip(scene, scene->axis.area, columns.n_columns);
    guint8 *bytes = weft_scene_get_columns(scene, strip);

    scene->is_draft =
        !weft_mixer_add_crowd(&mixer, scope, &g_array_index(scope->locations, WeftLocationId, 0),
                              scope->locations->len, weft_mixer_get_budget(request, scope));
    weft_mixer_write(&mixer, scene->axis.area.height, bytes);
    scene->locations = g_array_ref(scope->locations);
    strip->subject = (WeftSubject){WEFT_SUBJECT_TRACK, weft_scope_get_location(scope, 0),
                                   .count = scope->locations->len};
    if (scene->is_draft)
        weft_scene_add_text(scene, WEFT_INK_DIM_TEXT,
                            (WeftPoint){scene->axis.area.x + 2 * PADDING,
                                        scene->axis.area.y + WEFT_LEGEND_LINE_HEIGHT / 2},
                            WEFT_ALIGN_LEFT, WEFT_TEXT_SMALL,
                            _("Draft, from a sample of the rows"));
}

static WeftBox
get_box(const WeftTimeAxis *axis, double from_s, double to_s)
{
    WeftBox box = axis->area;

    box.x = round(weft_time_axis_to_x(axis, MIN(from_s, axis->to_s)));
    box.width =
        MAX(round(weft_time_axis_to_x(axis, MIN(to_s, axis->to_s))) - box.x, MIN_HANDLE_WIDTH);
    return box;
}

static void
add_handle(const WeftRequest *request, const WeftTimeAxis *axis, WeftScene *scene)
{
    const WeftBox area = axis->area;
    const WeftBox handle = get_box(axis, request->settings.from_s, request->settings.to_s);
    const double sides[] = {handle.x, handle.x + handle.width};

    if (request->has_controls) {
        weft_scene_add_box(scene, WEFT_INK_BACKGROUND,
                           (WeftBox){area.x, area.y, sides[0] - area.x, area.height})
            ->opacity = VEIL_OPACITY;
        weft_scene_add_box(
            scene, WEFT_INK_BACKGROUND,
            (WeftBox){sides[1], area.y, MAX(area.x + area.width - sides[1], 0), area.height})
            ->opacity = VEIL_OPACITY;
    } else if (handle.width >= area.width || request->settings.skips_start_up) {
        return;
    }
    weft_scene_add_outline(
        scene, WEFT_INK_TEXT,
        (WeftBox){handle.x - 0.5, area.y - 0.5, handle.width + 1, area.height + 1}, 1);
    for (guint i = 0; i < G_N_ELEMENTS(sides) && request->has_controls; i++)
        weft_scene_add_box(scene, WEFT_INK_TEXT,
                           (WeftBox){sides[i] - (i ? 0 : GRIP_WIDTH),
                                     round(area.y + area.height * (1 - GRIP_SHARE) / 2), GRIP_WIDTH,
                                     round(area.height * GRIP_SHARE)})
            ->box.corner_radius = GRIP_WIDTH / 2;
}

static void
lay_out_overlay(const WeftRequest *request, const WeftScene *picture, WeftScene *scene)
{
    const WeftSettings *settings = &request->settings;
    const WeftTimeAxis axis = picture->axis;

    add_handle(request, &axis, scene);
    if (weft_settings_have_selected_range(settings)) {
        WeftBox box = get_box(&axis, settings->selected_from_s, settings->selected_to_s);

        box.y += box.height + 1;
        box.height = RANGE_HEIGHT;
        weft_scene_add_box(scene, WEFT_INK_SELECTION, box);
    }
    for (guint i = 0; i < weft_settings_count(settings->bookmarks); i++) {
        const WeftBookmark *bookmark = &g_array_index(settings->bookmarks, WeftBookmark, i);
        WeftBox box = get_box(&axis, bookmark->from_s, bookmark->to_s);

        box.y -= RANGE_HEIGHT + 1;
        box.height = RANGE_HEIGHT;
        weft_scene_add_box(scene, WEFT_INK_MARKER, box);
    }
    if (!isnan(settings->playhead_s))
        weft_scene_add_box(scene, WEFT_INK_PLAYHEAD,
                           get_box(&axis, settings->playhead_s, settings->playhead_s));
}

static double
get_natural_height(const WeftRequest *request, const WeftScope *scope)
{
    return NATURAL_HEIGHT;
}

const WeftView weft_overview_view = {
    .name = "overview",
    .title = N_("Overview"),
    .follows = WEFT_CHANGE_FILTER | WEFT_CHANGE_COLOURS,
    .is_sketched = TRUE,
    .lay_out = lay_out,
    .lay_out_overlay = lay_out_overlay,
    .get_natural_height = get_natural_height,
};
