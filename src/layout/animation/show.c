#include "config.h"

#include "layout/animation/show.h"

enum {
    /* Shared among the locations, for each table. */
    MOST_ROWS = 16384,
    LEAST_ROWS = 32,
    /* Of more, only those in view are looked at. */
    MAX_ALL_WATCHED = 2048,
};

static double
to_playing(const WeftShow *show, WeftTicks time)
{
    return weft_tempo_to_playing(show->tempo, (double)time);
}

double
weft_show_get_progress(const WeftShow *show, WeftSpan journey, WeftTicks taken, double stop)
{
    const double start = to_playing(show, journey.start);
    const double end = to_playing(show, journey.end);
    const double free = to_playing(show, CLAMP(taken, journey.start, journey.end));

    if (show->playing_s >= end || end <= start)
        return 1;

    const double waited = MAX(MIN(show->playing_s, free) - start, 0);
    const double share = MIN(waited / MIN(show->fade_s, end - start), 1);
    const double reached = stop * share * (2 - share);
    return show->playing_s <= free
               ? reached
               : reached + (1 - reached) * (show->playing_s - free) / (end - free);
}

double
weft_show_get_freshness(const WeftShow *show, WeftTicks end)
{
    return CLAMP(1 - (show->playing_s - to_playing(show, end)) / show->fade_s, 0, 1);
}

gboolean
weft_show_admit(WeftShow *show, const WeftRoute *route)
{
    const WeftBox area = show->stage->area;
    const WeftPoint via = route->wraps ? route->from : route->control;

    if (MAX(MAX(route->from.x, route->to.x), via.x) < area.x ||
        MIN(MIN(route->from.x, route->to.x), via.x) > area.x + area.width ||
        MAX(MAX(route->from.y, route->to.y), via.y) < area.y ||
        MIN(MIN(route->from.y, route->to.y), via.y) > area.y + area.height)
        return FALSE;

    const double length = MIN(weft_route_get_length(route), area.width);
    if (length > show->room && length > show->stage->pitch) {
        show->tally.is_sampled = TRUE;
        return FALSE;
    }
    show->room -= length;
    return TRUE;
}

GArray *
weft_show_look(WeftShow *show)
{
    const WeftStage *stage = show->stage;
    const WeftScope *scope = stage->scope;
    const gboolean watches_all = stage->n_seats <= MAX_ALL_WATCHED && !stage->is_dense;
    g_autofree guint8 *is_watched = watches_all ? NULL : g_new0(guint8, show->model->n_locations);
    g_auto(WeftMoment) moment = weft_moment_begin(
        scope, show->recent, MAX(MOST_ROWS / scope->locations->len, LEAST_ROWS), is_watched);

    for (guint i = 0; i < scope->locations->len && is_watched && !stage->is_dense; i++) {
        const WeftLocationId id = weft_scope_get_location(scope, i);

        is_watched[id] =
            (guint8)weft_stage_shows(stage, stage->seats[stage->seat_of_location[id]].centre);
    }
    for (guint i = 0; i < scope->locations->len; i++) {
        const WeftLocationId id = weft_scope_get_location(scope, i);
        const guint32 seat = stage->seat_of_location[id];

        /* A rank shows the call of its first thread, and the requests of all. */
        if (stage->seats[seat].location == id)
            show->standings[seat] = watches_all || is_watched[id]
                                        ? weft_moment_look_at(&moment, id)
                                        : weft_standing_find(show->model, id, show->now);
        else if (watches_all || is_watched[id])
            show->standings[seat].n_requests += weft_moment_look_at(&moment, id).n_requests;
    }
    show->tally.is_sampled |= moment.is_sampled || (!watches_all && !stage->is_dense);
    return g_array_ref(moment.exchanges);
}
