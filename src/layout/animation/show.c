#include "config.h"

#include "layout/animation/show.h"

#include "layout/units.h"
#include "trace/workers.h"

#include <math.h>

/* How long a trail takes to fade, in seconds as people watch. */
#define FADE_SECONDS 0.6

enum {
    /* Shared among the locations, for each table. */
    MOST_ROWS = 16384,
    LEAST_ROWS = 32,
    /* Of more, only those in view are looked at. */
    MAX_ALL_WATCHED = 2048,
    /* The locations that one thread looks at in one go. */
    BATCH = 256,
    LOOK_AHEAD = 6,
};

typedef struct {
    const WeftShow *show;
    const guint8 *is_watched;
    WeftMoment *moments; /* by batch */
    guint64 *n_requests; /* Of the threads without a seat of their own, by position in the scope. */
} Looking;

WeftShow
weft_show_begin(const WeftRequest *request, const WeftTempo *tempo, double seconds)
{
    const WeftTicks now = weft_tempo_find_tick(request->model, seconds);
    const double playing_s = weft_tempo_to_playing(
        tempo, MAX(seconds * (double)request->model->ticks_per_second, (double)now));
    const double fade_s = FADE_SECONDS * request->settings.speed;
    const double faded = ceil(weft_tempo_to_ticks(tempo, playing_s - fade_s));

    return (WeftShow){
        request, request->model, .tempo = tempo, now,
        seconds, playing_s,      fade_s,         {(WeftTicks)CLAMP(faded, 0, (double)now), now}};
}

char *
weft_show_dup_time(const WeftShow *show)
{
    return weft_units_dup_time(
        show->now_s, MAX(show->tempo->to * weft_model_to_seconds(show->model, 1), show->now_s),
        weft_tempo_get_resolution(&show->request->settings));
}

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

static WeftSeatState
get_state(const WeftShow *show, const WeftPath *path)
{
    if (!path)
        return (WeftSeatState){WEFT_INK_BACKGROUND, WEFT_N_CATEGORIES};
    return (WeftSeatState){
        (guint8)weft_colours_get_call_ink(show->colours, path->region, path->category),
        path->category};
}

/* Each step of the way to a location's call waits for memory, so those of later ones are begun. */
static inline void
look_ahead(const WeftScope *scope, guint position, WeftRow step)
{
    if (position + 2 * LOOK_AHEAD >= scope->locations->len)
        return;

    const WeftLocation *far =
        &scope->model->locations[weft_scope_get_location(scope, position + 2 * LOOK_AHEAD)];
    const WeftCallTable *near =
        &scope->model->locations[weft_scope_get_location(scope, position + LOOK_AHEAD)].calls;
    __builtin_prefetch(&far->n_events);
    __builtin_prefetch(&far->calls.path);
    weft_column_prefetch(&near->time, MIN(step, near->time.length));
    weft_column_prefetch(&near->path, MIN(step, near->path.length));
    __builtin_prefetch(near->paths);
}

static void
look_at_batches(WeftTasks *tasks, gpointer shared)
{
    const Looking *looking = shared;
    const WeftShow *show = looking->show;
    const WeftScope *scope = show->stage->scope;

    for (gsize batch; weft_tasks_take(tasks, &batch);) {
        WeftMoment moment = weft_moment_begin(scope, show->recent,
                                              MAX(MOST_ROWS / scope->locations->len, LEAST_ROWS),
                                              looking->is_watched);

        for (guint i = (guint)batch * BATCH; i < MIN((batch + 1) * BATCH, scope->locations->len);
             i++) {
            const WeftLocationId id = weft_scope_get_location(scope, i);
            const guint32 seat = show->stage->seat_of_location[id];
            const gboolean is_watched = !looking->is_watched || looking->is_watched[id];
            const gboolean has_seat = show->stage->seats[seat].location == id;

            look_ahead(scope, i, moment.step);
            if (has_seat) {
                show->standings[seat] =
                    is_watched ? weft_moment_look_at(&moment, id)
                               : weft_standing_find(show->model, id, show->now, &moment.step);
                show->states[seat] = get_state(show, show->standings[seat].path);
            } else if (is_watched) {
                looking->n_requests[i] = weft_moment_look_at(&moment, id).n_requests;
            }
        }
        looking->moments[batch] = moment;
    }
}

/* NULL for all. */
static guint8 *
choose_watched(const WeftStage *stage)
{
    if (stage->n_seats <= MAX_ALL_WATCHED && !stage->is_dense)
        return NULL;

    guint8 *is_watched = g_new0(guint8, stage->scope->model->n_locations);
    for (guint i = 0; i < stage->scope->locations->len && !stage->is_dense; i++) {
        const WeftLocationId id = weft_scope_get_location(stage->scope, i);

        is_watched[id] =
            (guint8)weft_stage_shows(stage, stage->seats[stage->seat_of_location[id]].centre);
    }
    return is_watched;
}

GArray *
weft_show_look(WeftShow *show)
{
    const WeftStage *stage = show->stage;
    const guint n_locations = stage->scope->locations->len;
    const guint n_batches = (n_locations + BATCH - 1) / BATCH;
    g_autofree guint8 *is_watched = choose_watched(stage);
    g_autofree WeftMoment *moments = g_new0(WeftMoment, n_batches);
    g_autofree guint64 *n_requests =
        stage->n_seats < n_locations ? g_new0(guint64, n_locations) : NULL;
    guint n_exchanges = 0;

    weft_workers_run(n_batches, look_at_batches, &(Looking){show, is_watched, moments, n_requests});

    /* A rank shows the call of its first thread, and the requests of all. */
    for (guint i = 0; n_requests && i < n_locations; i++)
        show->standings[stage->seat_of_location[weft_scope_get_location(stage->scope, i)]]
            .n_requests += n_requests[i];
    for (guint i = 0; i < n_batches; i++)
        n_exchanges += moments[i].exchanges->len;

    GArray *exchanges = g_array_sized_new(FALSE, FALSE, sizeof(WeftExchange), n_exchanges);
    for (guint i = 0; i < n_batches; i++) {
        g_array_append_vals(exchanges, moments[i].exchanges->data, moments[i].exchanges->len);
        show->tally.is_sampled |= moments[i].is_sampled || (is_watched && !stage->is_dense);
        weft_moment_clear(&moments[i]);
    }
    return exchanges;
}
