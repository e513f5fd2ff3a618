#include "config.h"

#include "layout/view.h"

#include "layout/totals.h"
#include "trace/index/index.h"

#include <glib/gi18n.h>

enum {
    MIN_JUMPED_EVENTS = 1000000, /* of a location */
    /* No picture is wide enough for more. */
    MAX_FITTED_CHARACTERS = 200,
};

const WeftView *const weft_views[] = {
#define WEFT_VIEW(name) &weft_##name##_view,
#define WEFT_PANEL WEFT_VIEW
#include "layout/views.def"
    NULL,
};

const WeftView *
weft_view_find(const char *name)
{
    for (const WeftView *const *view = weft_views; *view; view++) {
        if (g_str_equal((*view)->name, name))
            return *view;
    }
    return NULL;
}

WeftDiagnosisParts
weft_view_get_needs(const WeftView *view, const WeftSettings *settings)
{
    return view->needs | (view->get_extras ? view->get_extras(settings) : 0);
}

static WeftScope
begin_scope(const WeftView *view, const WeftRequest *request)
{
    const WeftSettings *settings = &request->settings;
    const WeftSpan span = view->follows & WEFT_CHANGE_SELECTED_RANGE
                              ? weft_settings_get_summed_span(settings, request->model)
                              : weft_settings_get_visible_span(settings, request->model);

    return weft_scope_begin(request->model, span, &settings->filter, request->progress);
}

static const char *
explain_emptiness(const WeftView *view, const WeftRequest *request, const WeftScope *scope)
{
    const WeftFilter *filter = scope->filter;

    if (view->needs_no_trace)
        return NULL;
    if (scope->model->totals.events == 0)
        return _("The trace has no events.");
    if (weft_totals_explain_lack(view, request))
        return weft_totals_explain_lack(view, request);
    if (view->needs && !request->diagnosis)
        return _("The run is being analysed…");
    if (scope->locations->len > 0 || (view->needs_no_rows && !weft_filter_is_set(filter)))
        return NULL;
    if (filter->row_name || filter->communicator != WEFT_NONE)
        return _("No rank passes the filters.");
    return filter->ranks ? _("The trace has none of the chosen ranks.")
                         : _("The trace holds only counters.");
}

/* Whether it touches so little of an index that to read ahead would read most of that in vain. */
static gboolean
only_jumps(const WeftView *view, const WeftRequest *request)
{
    const WeftModel *model = request->model;
    const WeftSettings *settings = &request->settings;

    return view->is_sketched && model->index &&
           model->totals.events / MAX(model->n_locations, 1) >= MIN_JUMPED_EVENTS &&
           settings->colouring == WEFT_COLOUR_BY_CATEGORY &&
           weft_settings_count(settings->region_groups) == 0 &&
           settings->query.kind == WEFT_QUERY_NOTHING && !weft_filter_is_set(&settings->filter);
}

WeftScene *
weft_view_lay_out(const WeftView *view, const WeftRequest *request)
{
    g_auto(WeftScope) scope = begin_scope(view, request);
    WeftScene *scene = weft_scene_new(request->width, request->height);
    const GArray *groups = request->settings.region_groups;
    const char *reason = explain_emptiness(view, request, &scope);
    const gboolean jumps = only_jumps(view, request);

    for (guint i = 0; i < MIN(weft_settings_count(groups), WEFT_N_OWN_INKS); i++)
        scene->own_colours[i] = g_array_index(groups, WeftRegionGroup, i).colour;
    weft_scene_add_box(scene, WEFT_INK_BACKGROUND,
                       (WeftBox){0, 0, request->width + 1, request->height + 1});
    if (jumps)
        weft_vault_expect_jumps(request->model->index->vault, TRUE);
    if (reason)
        weft_request_set_empty(request, scene, reason);
    else
        view->lay_out(request, &scope, scene);
    if (jumps)
        weft_vault_expect_jumps(request->model->index->vault, FALSE);
    return scene;
}

void
weft_view_lay_out_overlay(const WeftView *view, const WeftRequest *request,
                          const WeftScene *picture, WeftScene *scene)
{
    if (view->lay_out_overlay && !picture->empty_reason && !request->model->has_only_totals)
        view->lay_out_overlay(request, picture, scene);
}

double
weft_view_get_natural_height(const WeftView *view, const WeftRequest *request)
{
    g_auto(WeftScope) scope = begin_scope(view, request);

    return explain_emptiness(view, request, &scope) ? 0 : view->get_natural_height(request, &scope);
}

char *
weft_view_dup_table(const WeftView *view, const WeftRequest *request)
{
    g_auto(WeftScope) scope = begin_scope(view, request);
    g_auto(WeftCsv) csv = weft_csv_begin(NULL);

    if ((!view->needs || request->diagnosis) && !weft_totals_explain_lack(view, request))
        view->write_table(request, &scope, &csv);
    return g_strdup(csv.buffer->str);
}

char *
weft_view_dup_dot(const WeftView *view, const WeftRequest *request)
{
    g_auto(WeftScope) scope = begin_scope(view, request);
    GString *dot = g_string_new("digraph weft {\n");

    if (!explain_emptiness(view, request, &scope))
        view->write_dot(request, &scope, dot);
    return g_string_free(g_string_append(dot, "}\n"), FALSE);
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

WeftShape *
weft_request_add_label(const WeftRequest *request, WeftScene *scene, WeftInk ink, WeftPoint anchor,
                       WeftAlign align, double width, const char *text)
{
    g_autofree char *fitted = weft_request_dup_fitted(request, text, WEFT_TEXT_SMALL, width);

    return weft_scene_add_text(scene, ink, anchor, align, WEFT_TEXT_SMALL, fitted);
}

void
weft_request_set_empty(const WeftRequest *request, WeftScene *scene, const char *reason)
{
    const WeftPoint middle = {scene->width / 2, scene->height / 2};

    g_free(scene->empty_reason);
    scene->empty_reason = g_strdup(reason);
    if (weft_request_measure(request, reason, WEFT_TEXT_NORMAL) <= scene->width)
        weft_scene_add_text(scene, WEFT_INK_DIM_TEXT, middle, WEFT_ALIGN_CENTRE, WEFT_TEXT_NORMAL,
                            reason);
    else
        weft_request_add_label(request, scene, WEFT_INK_DIM_TEXT, middle, WEFT_ALIGN_CENTRE,
                               scene->width, reason);
}
