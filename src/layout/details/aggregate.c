/* The details of what stands for many things: a set, a range of time, a pixel. And of controls. */
#include "config.h"

#include "layout/details/parts.h"

#include "layout/caption.h"
#include "layout/interaction.h"
#include "layout/units.h"
#include "trace/track.h"

#include <glib/gi18n.h>
#include <math.h>

enum {
    LEAST_CROWD = 16,
};

static void
add_bounds(WeftDetails *details, const char *label, WeftBounds bounds,
           char *(*dup_text)(WeftBounds))
{
    if (weft_bounds_are_set(bounds))
        weft_details_take_fact(details, label, dup_text(bounds));
}

/* A bundle of messages has no query that would find just those. */
static gboolean
is_of_messages(const WeftQuery *query, const WeftTraffic *total)
{
    return query->kind == WEFT_QUERY_MESSAGES ||
           (query->kind == WEFT_QUERY_NOTHING && total && total->bytes > 0);
}

static void
add_total(WeftDetails *details, const WeftQuery *query, const WeftTraffic *total)
{
    const gboolean is_messages = is_of_messages(query, total);
    const double seconds = weft_traffic_get_seconds(details->model, total);

    if (query->kind != WEFT_QUERY_NOTHING || total->count > 0)
        weft_details_take_fact(details, _("Count"), weft_units_dup_count(total->count));
    if (is_messages && total->count > 0)
        weft_details_take_fact(details, _("Bytes"), weft_units_dup_total_bytes(total->bytes));
    if (seconds > 0)
        weft_details_take_fact(details, _("Total time"), weft_units_dup_duration(seconds));
    if (seconds > 0 && total->count > 1)
        weft_details_take_fact(details, _("Mean time"),
                               weft_units_dup_duration(seconds / (double)total->count));
    if (seconds > 0 && is_messages)
        weft_details_take_fact(details, _("Rate"),
                               weft_units_dup_rate(weft_traffic_get_rate(details->model, total)));
}

void
weft_details_describe_set(WeftDetails *details, const WeftQuery *query, const WeftTraffic *total)
{
    const WeftModel *model = details->model;

    if (query->name && query->kind == WEFT_QUERY_MESSAGES)
        weft_details_take_title(details,
                                g_strdup_printf(_("Messages of calls with “%s”"), query->name));
    else if (query->name)
        weft_details_take_title(
            details,
            g_strdup_printf(query->is_whole_name ? "%s" : _("Calls with “%s”"), query->name));
    else
        weft_details_take_title(
            details, g_strdup(is_of_messages(query, total) ? _("Messages") : _("Calls")));
    add_bounds(details, _("Rank"), query->rank, weft_caption_dup_count_bounds);
    add_bounds(details, _("From rank"), query->source, weft_caption_dup_count_bounds);
    add_bounds(details, _("To rank"), query->destination, weft_caption_dup_count_bounds);
    add_bounds(details, _("Tag"), query->tag, weft_caption_dup_count_bounds);
    add_bounds(details, _("Size"), query->bytes, weft_caption_dup_size_bounds);
    add_bounds(details, _("Duration"), query->duration, weft_caption_dup_duration_bounds);
    if (weft_bounds_are_set(query->start))
        weft_details_take_fact(
            details, _("Time"),
            weft_units_dup_range(
                weft_model_to_seconds(model, (WeftTicks)query->start.least),
                weft_model_to_seconds(
                    model, (WeftTicks)MIN(query->start.most, (guint64)model->duration))));
    if (total)
        add_total(details, query, total);
}

/* The part of some locations' time that one category has. */
typedef struct {
    double share;
    guint32 n_locations;
    WeftLocationId last;
} Share;

/* Returns how many calls or gaps begin in @span. */
static WeftRow
measure(const WeftModel *model, const WeftLocationId *locations, guint32 count, guint32 depth,
        WeftSpan span, Share shares[WEFT_N_CATEGORIES])
{
    const WeftTicks edges[] = {span.start, MAX(span.end, span.start + 1)};
    WeftRow n_changes = 0;

    for (guint32 i = 0; i < count; i++) {
        const WeftCallTable *table = &model->locations[locations[i]].calls;
        const WeftTrack track = weft_track_get(table, depth);
        WeftMix mix;

        weft_track_measure(&track, edges, 1, &mix);
        for (guint slot = 0; slot < table->n_slots; slot++) {
            Share *share = &shares[table->slot_categories[slot]];

            if (mix.ticks[slot] > 0)
                *share = (Share){share->share + (double)mix.ticks[slot] /
                                                    (double)(edges[1] - edges[0]) / count,
                                 share->n_locations + 1, locations[i]};
        }
        n_changes += mix.rows.end - mix.rows.first;
    }
    return n_changes;
}

/* Among many, a location that is alone in a category is named. */
static void
add_shares(WeftDetails *details, const Share shares[WEFT_N_CATEGORIES], guint32 count)
{
    for (WeftCategory category = 0; category < WEFT_N_CATEGORIES; category++) {
        const Share *share = &shares[category];
        g_autofree char *only = share->n_locations == 1 && count >= LEAST_CROWD
                                    ? weft_model_dup_location_label(details->model, share->last)
                                    : NULL;

        if (only)
            weft_details_take_fact(details, weft_category_get_label(category),
                                   g_strdup_printf(_("only %s"), only));
        else if (share->share > 0)
            weft_details_take_fact(details, weft_category_get_label(category),
                                   g_strdup_printf("%.1f%%", 100 * share->share));
    }
}

void
weft_details_describe_range(WeftDetails *details, const WeftScope *scope)
{
    Share shares[WEFT_N_CATEGORIES] = {0};

    measure(scope->model, (const WeftLocationId *)(gconstpointer)scope->locations->data,
            scope->locations->len, WEFT_TRACK_INNERMOST, scope->span, shares);
    weft_details_take_title(details, g_strdup(_("Selected range")));
    weft_details_add_span(details, scope->span);
    add_shares(details, shares, scope->locations->len);
}

static void
describe_track(WeftDetails *details, const WeftScene *scene, WeftSubject subject, double x)
{
    const WeftModel *model = details->model;
    const WeftLocationId *locations = &g_array_index(scene->locations, WeftLocationId, subject.row);
    const WeftSpan span = {
        weft_model_to_ticks(model, weft_time_axis_to_seconds(&scene->axis, floor(x))),
        weft_model_to_ticks(model, weft_time_axis_to_seconds(&scene->axis, floor(x) + 1))};
    Share shares[WEFT_N_CATEGORIES] = {0};

    if (measure(model, locations, subject.count, subject.depth, span, shares) < 2 &&
        subject.count == 1) {
        weft_details_describe(
            details, weft_interaction_resolve(model, scene, subject, (WeftPoint){x, 0}), 0);
        return;
    }

    g_autofree char *first = weft_model_dup_location_label(model, locations[0]);
    g_autofree char *last = weft_model_dup_location_label(model, locations[subject.count - 1]);
    weft_details_take_title(details, subject.count == 1
                                         ? g_strdup_printf(_("Several calls on %s"), first)
                                         : g_strdup_printf(_("From %s to %s"), first, last));
    weft_details_take_fact(details, _("Time"),
                           weft_units_dup_range(weft_model_to_seconds(model, span.start),
                                                weft_model_to_seconds(model, span.end)));
    add_shares(details, shares, subject.count);
}

/* Its first line is the title. */
static void
tell_note(WeftDetails *details, const char *note)
{
    g_auto(GStrv) lines = g_strsplit(note, "\n", -1);

    weft_details_take_title(details, g_strdup(*lines ? *lines : ""));
    for (guint i = 1; i < g_strv_length(lines); i++)
        weft_details_add_sentence(details, lines[i]);
}

static const char *
name_control(const WeftSettings *settings, WeftSubject subject)
{
    switch ((WeftControl)subject.control) {
    case WEFT_CONTROL_FOLD_GROUP:
        return weft_id_set_contains(settings->folded, subject.row)
                   ? _("Unfold this group")
                   : _("Fold this group into one row");
    case WEFT_CONTROL_PIN:
        return weft_id_set_contains(settings->pinned, subject.row) ? _("Unpin this row")
                                                                   : _("Pin this row to the top");
    case WEFT_CONTROL_EXPAND:
        return weft_id_set_contains(settings->expanded, subject.row)
                   ? _("Collapse this row")
                   : _("Expand this row into its nested calls");
    case WEFT_CONTROL_BOOKMARK:
        return _("Go to this bookmark");
    case WEFT_CONTROL_SORT:
        return _("Sort by this column");
    case WEFT_CONTROL_UNFOLD_NODE:
        return weft_id_set_contains(settings->unfolded_nodes, subject.row) ? _("Fold")
                                                                           : _("Unfold");
    case WEFT_CONTROL_UNFOLD_RANKS:
        return weft_id_set_contains(settings->unfolded_ranks, subject.row)
                   ? _("Show alike ranks as one column")
                   : _("Give each rank a column");
    case WEFT_CONTROL_FIRST_COLUMN:
        return _("Show other columns");
    case WEFT_CONTROL_SHOW_ROWS:
        return subject.count > 0 ? _("Zoom in on these rows") : _("Show all rows");
    case WEFT_CONTROL_SHOW_MEMBERS:
        return subject.count > 0 ? _("Zoom in on these ranks") : _("Show all ranks");
    case WEFT_CONTROL_LIST_ALIKE:
        return weft_id_set_contains(settings->listed_alike, subject.row)
                   ? _("Show the alike communicators in one row")
                   : _("List each of these communicators");
    default:
        return _("Fold or unfold what lies under this row");
    }
}

void
weft_details_describe_shape(WeftDetails *details, const WeftRequest *request,
                            const WeftScene *scene, WeftSubject subject, double x)
{
    const double playhead_s = request->settings.playhead_s;

    details->communicator = request->settings.filter.communicator;

    details->diagnosis = request->diagnosis;
    if (subject.kind == WEFT_SUBJECT_CONTROL && subject.control >= WEFT_CONTROL_CHOOSE_COUNTER) {
        if (weft_scene_get_note(scene, subject)) {
            tell_note(details, weft_scene_get_note(scene, subject));
            return;
        }
        subject = g_array_index(scene->stops, WeftStop, subject.row).subject;
    }
    if (subject.kind == WEFT_SUBJECT_TRACK) {
        describe_track(details, scene, subject, x);
    } else if (subject.kind == WEFT_SUBJECT_SET) {
        const WeftSet *set = weft_scene_get_set(scene, subject);
        WeftQuery query = set->query;

        /* The caption tells the range. */
        query.start = WEFT_UNBOUNDED;
        weft_details_describe_set(details, &query, &set->total);
        if (set->note)
            weft_details_add_sentence(details, (const char *)scene->bytes->data + set->note - 1);
    } else if (subject.kind == WEFT_SUBJECT_CONTROL) {
        weft_details_take_title(details, g_strdup(name_control(&request->settings, subject)));
    } else {
        weft_details_describe(details, subject,
                              isnan(playhead_s) ? -1
                                                : weft_model_to_ticks(request->model, playhead_s));
    }
}
