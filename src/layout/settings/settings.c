#include "config.h"

#include "layout/settings/settings.h"

#include "analysis/main-phase.h"
#include "trace/text.h"

#include <math.h>

/* The range shown of a trace whose events all lie at one moment. */
#define INSTANT_RANGE_S 1e-6
/* A main phase that is a smaller share of the run is shown alone, with this margin of its length.
 */
#define SHORT_MAIN_PHASE 0.25
#define MAIN_PHASE_MARGIN 0.04
/* From here few ranks of a small grid hide others. */
#define USUAL_TURN 25.0
#define USUAL_TILT 18.0

#define PART(member, change)                                                                       \
    {                                                                                              \
        offsetof(WeftSettings, member), sizeof(((WeftSettings *)NULL)->member), change, FALSE      \
    }
#define LIST(member, change)                                                                       \
    {                                                                                              \
        offsetof(WeftSettings, member), sizeof(GArray *), change, TRUE                             \
    }

static const struct {
    gsize offset;
    gsize size;
    WeftChange change;
    gboolean is_list; /* Shared between copies. */
} parts[] = {
    PART(from_s, WEFT_CHANGE_RANGE),
    PART(to_s, WEFT_CHANGE_RANGE),
    PART(skips_start_up, WEFT_CHANGE_RANGE),
    PART(playhead_s, WEFT_CHANGE_PLAYHEAD),
    PART(selected_from_s, WEFT_CHANGE_SELECTED_RANGE),
    PART(selected_to_s, WEFT_CHANGE_SELECTED_RANGE),
    LIST(filter.ranks, WEFT_CHANGE_FILTER),
    PART(filter.row_name, WEFT_CHANGE_FILTER),
    PART(filter.communicator, WEFT_CHANGE_FILTER),
    PART(filter.tag, WEFT_CHANGE_FILTER),
    PART(filter.bytes, WEFT_CHANGE_FILTER),
    PART(selection, WEFT_CHANGE_SELECTION),
    PART(rows, WEFT_CHANGE_SCROLL),
    PART(grouping, WEFT_CHANGE_ROWS),
    LIST(folded, WEFT_CHANGE_ROWS),
    LIST(pinned, WEFT_CHANGE_ROWS),
    LIST(expanded, WEFT_CHANGE_ROWS),
    PART(colouring, WEFT_CHANGE_COLOURS),
    PART(shows_waits, WEFT_CHANGE_COLOURS),
    PART(shows_critical_path, WEFT_CHANGE_COLOURS),
    LIST(region_groups, WEFT_CHANGE_COLOURS),
    LIST(bookmarks, WEFT_CHANGE_BOOKMARKS),
    PART(measure, WEFT_CHANGE_PANELS),
    PART(matrix_camera, WEFT_CHANGE_PANELS),
    PART(charts, WEFT_CHANGE_PANELS),
    PART(profile_form, WEFT_CHANGE_PANELS),
    PART(sort_key, WEFT_CHANGE_PANELS),
    PART(is_sort_reversed, WEFT_CHANGE_PANELS),
    LIST(folded_calls, WEFT_CHANGE_PANELS),
    PART(profile_rows, WEFT_CHANGE_PANELS),
    LIST(folded_communicators, WEFT_CHANGE_PANELS),
    LIST(listed_alike, WEFT_CHANGE_PANELS),
    PART(communicator_rows, WEFT_CHANGE_PANELS),
    PART(member_ranks, WEFT_CHANGE_PANELS),
    PART(flame_rows, WEFT_CHANGE_PANELS),
    PART(flame_focus, WEFT_CHANGE_PANELS),
    PART(comparison_rows, WEFT_CHANGE_PANELS),
    LIST(unfolded_nodes, WEFT_CHANGE_GRAPH),
    LIST(unfolded_ranks, WEFT_CHANGE_GRAPH),
    PART(graph_rows, WEFT_CHANGE_PANELS),
    PART(graph_column, WEFT_CHANGE_GRAPH),
    PART(counter, WEFT_CHANGE_COUNTERS),
    PART(counter_form, WEFT_CHANGE_COUNTERS),
    PART(shows_counters, WEFT_CHANGE_COUNTERS),
    PART(pace, WEFT_CHANGE_PLAYER),
    PART(speed, WEFT_CHANGE_PLAYER),
    PART(is_looping, WEFT_CHANGE_PLAYER),
    PART(follows_selected_rank, WEFT_CHANGE_PLAYER),
    PART(animation_camera, WEFT_CHANGE_STAGE),
    PART(topology_camera, WEFT_CHANGE_STAGE),
    PART(pattern_camera, WEFT_CHANGE_STAGE),
    PART(pattern, WEFT_CHANGE_STAGE),
    PART(turn, WEFT_CHANGE_STAGE),
    PART(tilt, WEFT_CHANGE_STAGE),
    PART(layout, WEFT_CHANGE_STAGE),
    PART(shade, WEFT_CHANGE_STAGE),
    PART(shows_legend, WEFT_CHANGE_STAGE),
    PART(shows_history, WEFT_CHANGE_STAGE),
};

WeftSettings
weft_settings_for_whole_run(const WeftModel *model)
{
    WeftSettings settings = {
        .to_s = 1,
        .playhead_s = NAN,
        .selected_from_s = NAN,
        .selected_to_s = NAN,
        .filter = WEFT_NO_FILTER,
        .query = weft_query_for_all(WEFT_QUERY_NOTHING),
        .measure = WEFT_MEASURE_BYTES,
        .speed = 1,
        .matrix_camera.zoom = 1,
        .animation_camera.zoom = 1,
        .topology_camera.zoom = 1,
        .pattern_camera.zoom = 1,
        .turn = USUAL_TURN,
        .tilt = USUAL_TILT,
        .shows_legend = TRUE,
        .shows_waits = TRUE,
        .shows_counters = TRUE,
        .shows_history = TRUE,
    };

    if (model) {
        const WeftSpan span = weft_model_get_span(model);

        settings.from_s = weft_model_to_seconds(model, span.start);
        settings.to_s = span.end > 0 ? weft_model_to_seconds(model, span.end) : INSTANT_RANGE_S;
    }
    return settings;
}

void
weft_settings_show_span(WeftSettings *settings, const WeftModel *model, WeftSpan span)
{
    const double margin = weft_model_to_seconds(model, span.end - span.start) * MAIN_PHASE_MARGIN;

    if (span.end <= span.start)
        return;
    settings->from_s = MAX(weft_model_to_seconds(model, span.start) - margin, 0);
    settings->to_s = MIN(weft_model_to_seconds(model, span.end) + margin,
                         weft_model_to_seconds(model, model->duration));
    settings->skips_start_up = FALSE;
}

void
weft_settings_skip_start_up(WeftSettings *settings, const WeftModel *model)
{
    const WeftSpan phase = weft_main_phase_find(model);

    if (!model->has_only_totals && phase.end > phase.start &&
        phase.end - phase.start < model->duration) {
        weft_settings_show_span(settings, model, phase);
        settings->skips_start_up = TRUE;
    }
}

WeftSettings
weft_settings_for_opening(const WeftModel *model)
{
    const WeftSpan phase = weft_main_phase_find(model);
    WeftSettings settings = weft_settings_for_whole_run(model);

    if (weft_model_to_seconds(model, phase.end - phase.start) <
        (settings.to_s - settings.from_s) * SHORT_MAIN_PHASE)
        weft_settings_skip_start_up(&settings, model);
    if (weft_model_has_threaded_ranks(model))
        settings.grouping = WEFT_GROUP_BY_PROCESS;
    return settings;
}

WeftSettings
weft_settings_copy(const WeftSettings *settings)
{
    for (guint i = 0; i < G_N_ELEMENTS(parts); i++) {
        if (parts[i].is_list && G_STRUCT_MEMBER(GArray *, settings, parts[i].offset))
            g_array_ref(G_STRUCT_MEMBER(GArray *, settings, parts[i].offset));
    }
    return *settings;
}

void
weft_settings_clear(WeftSettings *settings)
{
    for (guint i = 0; i < G_N_ELEMENTS(parts); i++) {
        if (parts[i].is_list)
            g_clear_pointer(&G_STRUCT_MEMBER(GArray *, settings, parts[i].offset), g_array_unref);
    }
}

WeftChange
weft_settings_compare(const WeftSettings *a, const WeftSettings *b)
{
    WeftChange changes = weft_query_equal(&a->query, &b->query) ? 0 : WEFT_CHANGE_QUERY;

    for (guint i = 0; i < G_N_ELEMENTS(parts); i++) {
        if (memcmp(G_STRUCT_MEMBER_P(a, parts[i].offset), G_STRUCT_MEMBER_P(b, parts[i].offset),
                   parts[i].size) != 0)
            changes |= parts[i].change;
    }
    return changes;
}

void
weft_settings_take_over(WeftSettings *settings, const WeftSettings *other, WeftChange wanted)
{
    WeftSettings merged = *settings;

    for (guint i = 0; i < G_N_ELEMENTS(parts); i++) {
        if (parts[i].change & wanted)
            memcpy(G_STRUCT_MEMBER_P(&merged, parts[i].offset),
                   G_STRUCT_MEMBER_P(other, parts[i].offset), parts[i].size);
    }
    if (wanted & WEFT_CHANGE_QUERY)
        merged.query = other->query;
    merged = weft_settings_copy(&merged);
    weft_settings_clear(settings);
    *settings = merged;
}

static void
set_item(GArray **list, guint item_size, guint position, gconstpointer item)
{
    GArray *copy = g_array_new(FALSE, FALSE, item_size);

    if (*list)
        g_array_append_vals(copy, (*list)->data, (*list)->len);
    if (position < copy->len)
        g_array_remove_index(copy, position);
    if (item)
        g_array_insert_vals(copy, MIN(position, copy->len), item, 1);
    g_clear_pointer(list, g_array_unref);
    *list = copy;
}

void
weft_settings_set_region_group(WeftSettings *settings, guint position, const WeftRegionGroup *item)
{
    set_item(&settings->region_groups, sizeof *item, position, item);
}

void
weft_settings_set_bookmark(WeftSettings *settings, guint position, const WeftBookmark *item)
{
    set_item(&settings->bookmarks, sizeof *item, position, item);
}

guint32
weft_settings_find_region_group(const WeftSettings *settings, const char *name)
{
    for (guint i = 0; i < weft_settings_count(settings->region_groups); i++) {
        g_auto(GStrv) patterns = g_strsplit(
            g_array_index(settings->region_groups, WeftRegionGroup, i).patterns, ";", -1);

        for (char **pattern = patterns; *pattern; pattern++) {
            if (*g_strstrip(*pattern) && weft_text_matches(name, *pattern))
                return i;
        }
    }
    return WEFT_NONE;
}

WeftProcessId
weft_settings_get_followed_process(const WeftSettings *settings, const WeftModel *model)
{
    const WeftLocationId location = settings->follows_selected_rank
                                        ? weft_subject_get_location(model, settings->selection)
                                        : WEFT_NONE;

    return location == WEFT_NONE ? WEFT_NONE : model->locations[location].process;
}

WeftSpan
weft_settings_get_visible_span(const WeftSettings *settings, const WeftModel *model)
{
    return (WeftSpan){weft_model_to_ticks(model, settings->from_s),
                      weft_model_to_ticks(model, settings->to_s)};
}

void
weft_settings_get_summed_range(const WeftSettings *settings, double *from_s, double *to_s)
{
    const gboolean is_selected = weft_settings_have_selected_range(settings);

    *from_s = is_selected ? settings->selected_from_s : settings->from_s;
    *to_s = is_selected ? settings->selected_to_s : settings->to_s;
}

WeftSpan
weft_settings_get_summed_span(const WeftSettings *settings, const WeftModel *model)
{
    double from_s;
    double to_s;

    weft_settings_get_summed_range(settings, &from_s, &to_s);
    return (WeftSpan){weft_model_to_ticks(model, from_s), weft_model_to_ticks(model, to_s)};
}

double
weft_settings_get_moment(const WeftSettings *settings)
{
    double from_s;
    double to_s;

    weft_settings_get_summed_range(settings, &from_s, &to_s);
    return isnan(settings->playhead_s) ? (from_s + to_s) / 2 : settings->playhead_s;
}
