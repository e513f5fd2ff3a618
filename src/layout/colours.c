#include "config.h"

#include "layout/colours.h"

#include "analysis/communicators.h"
#include "layout/memo.h"

#include <glib/gi18n.h>

#define MAX_LEGEND_LABEL_WIDTH 190.0

enum {
    /* In ink_of_region: it takes its category's. */
    NO_INK = G_MAXUINT8,
};

/* Gives the series to those with the most weight. */
static void
hand_out_series(WeftColours *colours, double *weights, guint32 count, guint8 *inks)
{
    for (guint series = 0; series < WEFT_N_SERIES; series++) {
        guint32 best = 0;

        for (guint32 id = 1; id < count; id++)
            best = weights[id] > weights[best] ? id : best;
        if (count == 0 || weights[best] <= 0)
            return;
        weights[best] = 0;
        inks[best] = (guint8)(WEFT_INK_FIRST_SERIES + series);
        colours->series[series] = best;
    }
}

static void
colour_regions(WeftColours *colours)
{
    const WeftModel *model = colours->request->model;
    const gboolean is_by_region = colours->colouring == WEFT_COLOUR_BY_REGION;
    g_autofree double *weights = g_new0(double, model->n_regions + 1);

    for (const WeftLocation *location = model->locations;
         location < model->locations + model->n_locations; location++) {
        for (WeftPathId path = 0; path < location->calls.n_paths; path++) {
            if (location->calls.paths[path].depth > 0)
                weights[location->calls.paths[path].region] +=
                    1 + (double)location->calls.path_ticks[path];
        }
    }
    colours->ink_of_region = g_new(guint8, model->n_regions + 1);
    for (WeftRegionId region = 0; region < model->n_regions; region++) {
        const guint32 group =
            weights[region] > 0
                ? weft_settings_find_region_group(&colours->request->settings,
                                                  weft_model_get_region_name(model, region))
                : WEFT_NONE;

        colours->ink_of_region[region] =
            is_by_region && weights[region] > 0 ? WEFT_INK_REST : NO_INK;
        if (group < WEFT_N_OWN_INKS) {
            colours->ink_of_region[region] = (guint8)(WEFT_INK_FIRST_OWN + group);
            weights[region] = 0;
        }
    }
    if (is_by_region)
        hand_out_series(colours, weights, model->n_regions, colours->ink_of_region);
}

static void
colour_communicators(WeftColours *colours)
{
    const WeftModel *model = colours->request->model;
    g_autofree double *weights = g_new0(double, model->n_communicators + 1);

    colours->ink_of_communicator = g_new(guint8, model->n_communicators + 1);
    for (WeftCommunicatorId id = 0; id < model->n_communicators; id++) {
        colours->ink_of_communicator[id] = WEFT_INK_REST;
        if (weft_filter_has_communicator(&colours->request->settings.filter, id))
            weights[id] = (double)model->communicators[id].n_uses;
    }
    hand_out_series(colours, weights, model->n_communicators, colours->ink_of_communicator);
    for (WeftCommunicatorId id = 0; id < model->n_communicators; id++)
        colours->is_used[colours->ink_of_communicator[id]] |= model->communicators[id].n_uses > 0;
}

static void
find_used(WeftColours *colours)
{
    const WeftModel *model = colours->request->model;

    for (const WeftLocation *location = model->locations;
         location < model->locations + model->n_locations; location++) {
        for (WeftPathId id = 0; id < location->calls.n_paths && location->n_events > 0 &&
                                location->kind != WEFT_LOCATION_METRIC;
             id++) {
            const WeftPath *path = &location->calls.paths[id];

            colours->is_used[weft_colours_get_call_ink(colours, path->region, path->category)] =
                TRUE;
        }
    }
}

static void
free_tables(gpointer data)
{
    g_free(((WeftColours *)data)->ink_of_region);
    g_free(((WeftColours *)data)->ink_of_communicator);
}

/* It takes a look at each call path of each location. */
static GArray *
recall_tables(const WeftRequest *request, WeftColouring colouring)
{
    static const WeftMemoKind kind = {.follows = WEFT_CHANGE_COLOURS};
    const WeftScope whole = {request->model};
    GArray *kept = weft_memo_look_up(request, &whole, &kind, &colouring, sizeof colouring);
    WeftColours colours = {request, colouring};

    if (kept)
        return kept;
    (colouring == WEFT_COLOUR_BY_COMMUNICATOR ? colour_communicators : colour_regions)(&colours);
    find_used(&colours);
    kept = weft_memo_wrap(&colours, sizeof colours, free_tables);
    weft_memo_keep(request, &whole, &kind, &colouring, sizeof colouring, kept);
    return kept;
}

WeftColours
weft_colours_choose(const WeftRequest *request, WeftColouring colouring)
{
    WeftColours colours = {request, colouring};

    if (colouring != WEFT_COLOUR_BY_CATEGORY ||
        weft_settings_count(request->settings.region_groups)) {
        GArray *owner = recall_tables(request, colouring);

        colours = g_array_index(owner, WeftColours, 0);
        colours.request = request;
        colours.owner = owner;
        return colours;
    }
    for (WeftCategory category = 0; category < WEFT_N_CATEGORIES; category++)
        colours.is_used[category] = (request->model->categories & 1U << category) != 0;
    return colours;
}

void
weft_colours_clear(WeftColours *colours)
{
    g_clear_pointer(&colours->owner, g_array_unref);
}

WeftInk
weft_colours_get_call_ink(const WeftColours *colours, WeftRegionId region, WeftCategory category)
{
    if (region == WEFT_NONE || category == WEFT_CATEGORY_UNRECORDED)
        return weft_ink_for_category(category);
    if (colours->ink_of_communicator)
        /* The category of waiting has OpenMP's barriers too. */
        return g_str_has_prefix(weft_model_get_region_name(colours->request->model, region), "MPI_")
                   ? WEFT_INK_REST
                   : weft_ink_for_category(WEFT_CATEGORY_COMPUTE);
    if (colours->ink_of_region && colours->ink_of_region[region] != NO_INK)
        return colours->ink_of_region[region];
    return weft_ink_for_category(category);
}

WeftInk
weft_colours_get_communicator_ink(const WeftColours *colours, WeftCommunicatorId id, WeftInk usual)
{
    return colours->ink_of_communicator ? colours->ink_of_communicator[id] : usual;
}

WeftInk
weft_colours_get_message_ink(const WeftColours *colours, const WeftMessage *message)
{
    return weft_colours_get_communicator_ink(
        colours, message->communicator,
        message->send.side == WEFT_TRANSFERS ? WEFT_INK_TRANSFER : WEFT_INK_MESSAGE);
}

char *
weft_colours_dup_label(const WeftColours *colours, WeftInk ink)
{
    const WeftModel *model = colours->request->model;

    if (ink >= WEFT_INK_FIRST_OWN)
        return g_strdup(g_array_index(colours->request->settings.region_groups, WeftRegionGroup,
                                      ink - WEFT_INK_FIRST_OWN)
                            .name);
    if (ink == WEFT_INK_REST)
        return g_strdup(colours->ink_of_communicator ? _("Other MPI") : _("Other regions"));
    if (ink >= WEFT_INK_FIRST_SERIES) {
        const guint32 id = colours->series[ink - WEFT_INK_FIRST_SERIES];

        return colours->ink_of_communicator ? weft_communicator_dup_label(model, id)
                                            : g_strdup(weft_model_get_region_name(model, id));
    }
    if (colours->ink_of_communicator && ink == weft_ink_for_category(WEFT_CATEGORY_COMPUTE))
        return g_strdup(_("Outside MPI"));
    return g_strdup(weft_category_get_label((WeftCategory)ink));
}

void
weft_colours_add_to_legend(const WeftColours *colours, WeftLegend *legend)
{
    for (WeftInk ink = 0; ink < WEFT_N_FILLS; ink++) {
        if (!colours->is_used[ink])
            continue;

        g_autofree char *label = weft_colours_dup_label(colours, ink);
        g_autofree char *fitted = weft_request_dup_fitted(colours->request, label, WEFT_TEXT_SMALL,
                                                          MAX_LEGEND_LABEL_WIDTH);
        weft_legend_add(legend, WEFT_KEY_SWATCH, ink, fitted);
    }
}
