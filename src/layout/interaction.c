#include "config.h"

#include "layout/interaction.h"

#include "layout/geometry.h"

#include <math.h>

/* A step aside counts as this many ahead. */
#define SIDEWAYS_COST 4.0

/* In a strip of several rows, the pointer's height tells which. */
static WeftLocationId
find_location(const WeftScene *scene, WeftSubject subject, double y)
{
    for (guint i = 0; i < scene->shapes->len && subject.count > 1; i++) {
        const WeftShape *shape = weft_scene_get_shape(scene, i);

        if (weft_subject_equal(shape->subject, subject)) {
            const double position =
                (y - shape->strip.area.y) / shape->strip.area.height * subject.count;

            return g_array_index(scene->locations, WeftLocationId,
                                 subject.row + (guint32)CLAMP(position, 0, subject.count - 1));
        }
    }
    return subject.location;
}

WeftSubject
weft_interaction_resolve(const WeftModel *model, const WeftScene *scene, WeftSubject subject,
                         WeftPoint point)
{
    if (subject.kind != WEFT_SUBJECT_TRACK)
        return subject;

    const double ticks = weft_time_axis_to_seconds(&scene->axis, floor(point.x) + 0.5) *
                         (double)model->ticks_per_second;
    return weft_subject_for_time(model, find_location(scene, subject, point.y),
                                 (WeftTicks)floor(CLAMP(ticks, -1, (double)WEFT_MAX_TICKS)),
                                 subject.depth);
}

void
weft_interaction_go_to_bookmark(WeftSettings *settings, guint position)
{
    if (position >= weft_settings_count(settings->bookmarks))
        return;

    const WeftBookmark *bookmark = &g_array_index(settings->bookmarks, WeftBookmark, position);
    const double margin =
        bookmark->to_s > bookmark->from_s ? 0 : (settings->to_s - settings->from_s) / 2;
    settings->from_s = bookmark->from_s - margin;
    settings->to_s = bookmark->to_s + margin;
    settings->playhead_s = bookmark->from_s;
    settings->skips_start_up = FALSE;
}

static void
sort_by(WeftSettings *settings, WeftSortKey key)
{
    const WeftSortKey time =
        settings->profile_form == WEFT_PROFILE_TREE ? WEFT_SORT_INCLUSIVE : WEFT_SORT_EXCLUSIVE;
    const gboolean is_same = (key == WEFT_SORT_TIME ? time : key) ==
                             (settings->sort_key == WEFT_SORT_TIME ? time : settings->sort_key);

    settings->is_sort_reversed = is_same && !settings->is_sort_reversed;
    settings->sort_key = key;
    settings->profile_rows.first = 0;
}

static void
operate(WeftSettings *settings, WeftSubject subject)
{
    const WeftControl control = subject.control;
    const WeftRow row = subject.row;
    WeftIdSet **const sets[] = {
        [WEFT_CONTROL_FOLD_GROUP] = &settings->folded,
        [WEFT_CONTROL_PIN] = &settings->pinned,
        [WEFT_CONTROL_EXPAND] = &settings->expanded,
        [WEFT_CONTROL_FOLD_CALLS] = &settings->folded_calls,
        [WEFT_CONTROL_FOLD_COMMUNICATOR] = &settings->folded_communicators,
        [WEFT_CONTROL_LIST_ALIKE] = &settings->listed_alike,
        [WEFT_CONTROL_UNFOLD_NODE] = &settings->unfolded_nodes,
        [WEFT_CONTROL_UNFOLD_RANKS] = &settings->unfolded_ranks,
    };

    if (control == WEFT_CONTROL_BOOKMARK)
        weft_interaction_go_to_bookmark(settings, (guint)row);
    else if (control == WEFT_CONTROL_SORT)
        sort_by(settings, (WeftSortKey)row);
    else if (control == WEFT_CONTROL_FIRST_COLUMN)
        settings->graph_column = (guint)row + 1;
    else if (control == WEFT_CONTROL_SHOW_ROWS)
        settings->rows = (WeftScroll){(double)row, subject.count};
    else if (control == WEFT_CONTROL_SHOW_MEMBERS)
        settings->member_ranks = (WeftScroll){(double)row, subject.count};
    else
        weft_id_set_toggle(sets[control], row);
}

/* Choosing a set or a communicator again lets go of it. */
void
weft_interaction_activate(WeftSettings *settings, const WeftScene *scene, WeftSubject subject)
{
    const WeftSubject nothing = {WEFT_SUBJECT_NONE};

    if (subject.kind == WEFT_SUBJECT_CONTROL && subject.control == WEFT_CONTROL_GO_TO) {
        const WeftStop *stop = &g_array_index(scene->stops, WeftStop, subject.row);

        settings->selection = stop->subject;
        settings->playhead_s = isnan(stop->seconds) ? settings->playhead_s : stop->seconds;
    } else if (subject.kind == WEFT_SUBJECT_CONTROL &&
               subject.control == WEFT_CONTROL_CHOOSE_COUNTER) {
        settings->counter = g_intern_string(weft_scene_get_note(scene, subject));
    } else if (subject.kind == WEFT_SUBJECT_CONTROL &&
               subject.control == WEFT_CONTROL_FOCUS_FRAME) {
        settings->flame_focus =
            (guint)g_array_index(scene->stops, WeftStop, subject.row).subject.row;
    } else if (subject.kind == WEFT_SUBJECT_CONTROL) {
        operate(settings, subject);
    } else if (subject.kind == WEFT_SUBJECT_SET) {
        const WeftQuery *query = &weft_scene_get_set(scene, subject)->query;

        settings->selection = nothing;
        settings->query =
            query->kind == WEFT_QUERY_NOTHING || weft_query_equal(query, &settings->query)
                ? weft_query_for_all(WEFT_QUERY_NOTHING)
                : *query;
    } else if (subject.kind == WEFT_SUBJECT_COMMUNICATOR) {
        const gboolean is_chosen = settings->filter.communicator == subject.row;

        settings->filter.communicator = is_chosen ? WEFT_NONE : (WeftCommunicatorId)subject.row;
        settings->selection = is_chosen ? nothing : subject;
    } else {
        settings->selection = subject;
    }
}

/* How far two stretches lie apart, or 0 if they meet. */
static double
get_gap(double start, double length, double other_start, double other_length)
{
    return MAX(MAX(start - other_start - other_length, other_start - start - length) + 1, 0);
}

const WeftShape *
weft_interaction_find_neighbour(const WeftScene *scene, const WeftBox *from, WeftPoint direction)
{
    const WeftShape *best = NULL;
    double best_cost = INFINITY;

    for (guint i = 0; i < scene->shapes->len; i++) {
        const WeftShape *shape = weft_scene_get_shape(scene, i);
        const WeftBox box = weft_shape_get_bounds(shape);

        if (shape->subject.kind == WEFT_SUBJECT_NONE ||
            (shape->kind != WEFT_SHAPE_BOX && shape->kind != WEFT_SHAPE_DISC))
            continue;
        if (!from)
            return shape;

        const WeftPoint step = {box.x + box.width / 2 - from->x - from->width / 2,
                                box.y + box.height / 2 - from->y - from->height / 2};
        const double ahead = step.x * direction.x + step.y * direction.y;
        const double aside = direction.x != 0 ? get_gap(box.y, box.height, from->y, from->height)
                                              : get_gap(box.x, box.width, from->x, from->width);
        const double cost = ahead + SIDEWAYS_COST * aside + hypot(step.x, step.y) / scene->width;
        if (ahead > 0.5 && cost < best_cost &&
            (aside == 0 || scene->n_rows == 0 || direction.x == 0)) {
            best = shape;
            best_cost = cost;
        }
    }
    return best;
}
