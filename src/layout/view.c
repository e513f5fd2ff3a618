#include "config.h"

#include "layout/view.h"

#include "analysis/main-phase.h"

#include <glib/gi18n.h>
#include <math.h>

/* The range shown of a trace whose events all lie at one moment. */
#define INSTANT_RANGE_S 1e-6
/* A main phase that is a smaller share of the run is shown alone, with this margin of its length.
 */
#define SHORT_MAIN_PHASE 0.25
#define MAIN_PHASE_MARGIN 0.04

enum {
    /* No picture is wide enough for more. */
    MAX_FITTED_CHARACTERS = 200,
};

const WeftView *const weft_views[] = {&weft_timeline_view, &weft_animation_view, NULL};

const WeftView *
weft_view_find(const char *name)
{
    for (const WeftView *const *view = weft_views; *view; view++) {
        if (g_str_equal((*view)->name, name))
            return *view;
    }
    return NULL;
}

static const char *
explain_emptiness(const WeftRequest *request)
{
    const WeftModel *model = request->model;
    g_autoptr(GArray) locations = weft_request_list_locations(request);

    if (model->totals.events == 0)
        return _("The trace has no events.");
    if (locations->len == 0)
        return request->settings.n_rank_ranges ? _("The trace has none of the chosen ranks.")
                                               : _("The trace holds only counters.");
    return NULL;
}

WeftScene *
weft_view_lay_out(const WeftView *view, const WeftRequest *request)
{
    WeftScene *scene = weft_scene_new(request->width, request->height);
    const char *reason = explain_emptiness(request);

    weft_scene_add_box(scene, WEFT_INK_BACKGROUND,
                       (WeftBox){0, 0, request->width, request->height});
    if (reason)
        weft_scene_set_empty(scene, reason);
    else
        view->lay_out(request, scene);
    return scene;
}

void
weft_view_lay_out_playhead(const WeftView *view, const WeftRequest *request,
                           const WeftScene *picture, WeftScene *scene)
{
    if (view->lay_out_playhead && picture->axis.area.width > 0 &&
        !isnan(request->settings.playhead_s))
        view->lay_out_playhead(request, picture, scene);
}

WeftSettings
weft_settings_for_whole_run(const WeftModel *model)
{
    return (WeftSettings){
        .to_s =
            model->duration > 0 ? weft_model_to_seconds(model, model->duration) : INSTANT_RANGE_S,
        .playhead_s = NAN,
    };
}

WeftSettings
weft_settings_for_opening(const WeftModel *model)
{
    const WeftSpan phase = weft_main_phase_find(model);
    const double length = weft_model_to_seconds(model, phase.end - phase.start);
    WeftSettings settings = weft_settings_for_whole_run(model);

    if (length > 0 && length < settings.to_s * SHORT_MAIN_PHASE) {
        settings.from_s =
            MAX(weft_model_to_seconds(model, phase.start) - length * MAIN_PHASE_MARGIN, 0);
        settings.to_s = MIN(weft_model_to_seconds(model, phase.end) + length * MAIN_PHASE_MARGIN,
                            settings.to_s);
        settings.skips_start_up = TRUE;
    }
    return settings;
}

static gboolean
is_chosen(const WeftSettings *settings, WeftProcessId process)
{
    for (guint i = 0; i < settings->n_rank_ranges; i++) {
        if (process >= settings->ranks[i].first && process <= settings->ranks[i].last)
            return TRUE;
    }
    return settings->n_rank_ranges == 0;
}

GArray *
weft_request_list_locations(const WeftRequest *request)
{
    const WeftModel *model = request->model;
    GArray *locations = g_array_sized_new(FALSE, FALSE, sizeof(WeftLocationId), model->n_locations);

    for (WeftLocationId id = 0; id < model->n_locations; id++) {
        const WeftLocation *location = &model->locations[id];

        if (location->kind != WEFT_LOCATION_METRIC &&
            is_chosen(&request->settings, location->process))
            g_array_append_val(locations, id);
    }
    return locations;
}

char *
weft_request_dup_fitted(const WeftRequest *request, const char *text, WeftTextStyle style,
                        double width)
{
    glong length = g_utf8_strlen(text, -1);
    glong kept = MIN(length, MAX_FITTED_CHARACTERS);

    for (;;) {
        g_autofree char *head = g_utf8_substring(text, 0, kept);
        g_autofree char *fitted = g_strconcat(head, kept < length ? "…" : "", NULL);
        double needed = weft_request_measure(request, fitted, style);

        if (needed <= width || kept == 0)
            return g_steal_pointer(&fitted);
        kept = CLAMP((glong)((double)kept * width / needed), 0, kept - 1);
    }
}
