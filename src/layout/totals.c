#include "config.h"

#include "layout/totals.h"

#include <glib/gi18n.h>

static gboolean
sums(const WeftView *view)
{
    return view == &weft_profile_view || view == &weft_matrix_view ||
           view == &weft_communicators_view;
}

gboolean
weft_totals_suffice_for(const WeftView *view)
{
    return sums(view) || view == &weft_hang_view || view == &weft_comparison_view;
}

const char *
weft_totals_explain_lack(const WeftView *view, const WeftRequest *request)
{
    const WeftModel *model = request->model;
    const WeftSettings *settings = &request->settings;

    if (view->needs_no_trace || !model->has_only_totals)
        return NULL;
    if (!weft_totals_suffice_for(view))
        return _("This run kept only totals: see its profile, matrix and communicators.");
    if (!sums(view))
        return NULL;

    const WeftSpan span = weft_settings_get_summed_span(settings, model);
    if (span.start > 0 || span.end < model->duration)
        return _("This run kept only totals, which cannot be cut to a range of time.");
    if (view == &weft_profile_view)
        return settings->filter.communicator == WEFT_NONE
                   ? NULL
                   : _("This run kept only totals, whose times do not tell communicators apart.");
    if (weft_bounds_are_set(settings->filter.tag) || weft_bounds_are_set(settings->filter.bytes))
        return _("This run kept only totals, which do not tell tags or sizes apart.");
    if (view == &weft_matrix_view && settings->measure != WEFT_MEASURE_COUNT &&
        settings->measure != WEFT_MEASURE_BYTES)
        return _("This run kept only totals, which have no times of messages.");
    return NULL;
}
