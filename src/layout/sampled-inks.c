#include "config.h"

#include "layout/sampled-inks.h"

#include "analysis/stacks.h"
#include "layout/findings/phrases.h"
#include "layout/memo.h"

#include <glib/gi18n.h>

#define MAX_NAME_WIDTH 260.0

enum {
    MAX_INKS = 5,
};

static GArray *
make(const WeftRequest *request, const WeftScope *scope)
{
    g_autoptr(GArray) sums = weft_stacks_sum(scope);

    return weft_stacks_list_functions(request->model, sums);
}

WeftSampledInks
weft_sampled_inks_choose(const WeftRequest *request)
{
    static const WeftMemoKind kind = {FALSE, make};
    const WeftFilter filter = WEFT_NO_FILTER;
    g_auto(WeftScope) scope =
        weft_scope_begin(request->model, (WeftSpan){0, request->model->duration}, &filter, NULL);

    return (WeftSampledInks){weft_memo_recall(request, &scope, &kind)};
}

void
weft_sampled_inks_clear(WeftSampledInks *inks)
{
    g_array_unref(inks->functions);
}

/* From the end of the series: regions and communicators take theirs from its start. */
WeftInk
weft_sampled_inks_get(const WeftSampledInks *inks, WeftRegionId region)
{
    for (guint i = 0; i < MIN(inks->functions->len, MAX_INKS); i++) {
        if (g_array_index(inks->functions, WeftSampledFunction, i).region == region)
            return WEFT_INK_REST - 1 - i;
    }
    return WEFT_INK_REST;
}

void
weft_sampled_inks_add_to_legend(const WeftSampledInks *inks, WeftLegend *legend)
{
    if (inks->functions->len > 0) {
        weft_legend_break_line(legend);
        weft_legend_add(legend, WEFT_KEY_NONE, WEFT_INK_DIM_TEXT, _("Sampled, under each row:"));
    }
    for (guint i = 0; i < MIN(inks->functions->len, MAX_INKS); i++) {
        const WeftRegionId region = g_array_index(inks->functions, WeftSampledFunction, i).region;
        g_autofree char *name = weft_phrases_dup_function(legend->request->model, region);
        g_autofree char *fitted =
            weft_request_dup_fitted(legend->request, name, WEFT_TEXT_SMALL, MAX_NAME_WIDTH);

        weft_legend_add(legend, WEFT_KEY_SWATCH, weft_sampled_inks_get(inks, region), fitted);
    }
    if (inks->functions->len > MAX_INKS)
        weft_legend_add(legend, WEFT_KEY_SWATCH, WEFT_INK_REST, _("Other functions"));
}
