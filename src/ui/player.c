#include "config.h"

#include "ui/player.h"

#include "analysis/happenings.h"
#include "layout/tempo.h"
#include "ui/job.h"

#include <glib/gi18n.h>
#include <math.h>

#define DATA_KEY "weft-player"
#define MAX_SPEED 64.0
/* A longer wait between frames is a stall, and should not be a jump. */
#define LONGEST_FRAME_S 0.25
/* Less than a frame of playing. */
#define NEAR_END_S 0.01

typedef struct {
    WeftSession *session;
    WeftTempo tempo; /* Event by event. Its seconds are 0 until a job has found it. */
    WeftJob *tempo_job;
    WeftJob *step_job;
    gint64 last_frame_us;
} Player;

typedef struct {
    WeftJob job;
    Player *player;
    WeftTempo tempo;
} TempoJob;

typedef struct {
    WeftJob job;
    WeftSession *session;
    int count; /* Below 0 for steps back. */
    WeftTicks time;
    gboolean is_found;
} StepJob;

static void
forget_tempo(Player *player)
{
    weft_job_cancel(&player->tempo_job);
    weft_tempo_clear(&player->tempo);
    player->tempo.seconds = 0;
}

static void
free_player(gpointer data)
{
    forget_tempo(data);
    weft_job_cancel(&((Player *)data)->step_job);
    g_free(data);
}

static void
on_changed(Player *player, WeftChange changes)
{
    if (changes &
        (WEFT_CHANGE_RANGE | WEFT_CHANGE_SELECTED_RANGE | WEFT_CHANGE_FILTER | WEFT_CHANGE_PLAYER))
        forget_tempo(player);
    if (changes & WEFT_CHANGE_PLAYHEAD)
        weft_job_cancel(&player->step_job);
}

static Player *
get_player(WeftSession *session)
{
    Player *player = g_object_get_data(G_OBJECT(session), DATA_KEY);

    if (!player) {
        player = g_new0(Player, 1);
        player->session = session;
        g_object_set_data_full(G_OBJECT(session), DATA_KEY, player, free_player);
        g_signal_connect_swapped(session, "changed", G_CALLBACK(on_changed), player);
    }
    return player;
}

static void
find_tempo(WeftJob *job)
{
    ((TempoJob *)job)->tempo = weft_tempo_begin(
        &(WeftRequest){job->model, job->settings, .progress = &job->progress, .memo = job->memo});
}

static void
keep_tempo(WeftJob *job)
{
    TempoJob *found = (TempoJob *)job;

    found->player->tempo = found->tempo;
    found->tempo.beats = NULL;
}

static void
clear_tempo(WeftJob *job)
{
    weft_tempo_clear(&((TempoJob *)job)->tempo);
}

/* NULL while it is still being found. */
static const WeftTempo *
get_tempo(Player *player)
{
    static const WeftJobKind kind = {sizeof(TempoJob), find_tempo, keep_tempo, clear_tempo};
    const WeftSettings *settings = weft_session_get_settings(player->session);

    if (player->tempo.seconds == 0 && settings->pace == WEFT_PACE_TIME)
        player->tempo =
            weft_tempo_begin(&(WeftRequest){weft_session_get_model(player->session), *settings});
    if (player->tempo.seconds == 0 && !player->tempo_job) {
        TempoJob *job = (TempoJob *)weft_job_new(&kind, player->session);

        job->player = player;
        weft_job_start(&job->job, &player->tempo_job);
    }
    return player->tempo.seconds > 0 ? &player->tempo : NULL;
}

void
weft_player_play(WeftSession *session, int direction)
{
    const WeftSettings *settings = weft_session_get_settings(session);
    double from_s;
    double to_s;

    weft_settings_get_summed_range(settings, &from_s, &to_s);

    const double near =
        settings->pace == WEFT_PACE_TIME ? (to_s - from_s) * NEAR_END_S / WEFT_PLAY_SECONDS : 0;
    if (direction > 0 ? settings->playhead_s >= to_s - near : settings->playhead_s <= from_s + near)
        weft_session_set_playhead(session, direction > 0 ? from_s : to_s);
    get_player(weft_session_get_leader(session))->last_frame_us = 0;
    weft_session_set_direction(session, direction);
}

void
weft_player_advance(WeftSession *session, double wall_seconds)
{
    session = weft_session_get_leader(session);

    const WeftSettings *settings = weft_session_get_settings(session);
    const WeftModel *model = weft_session_get_model(session);
    const int direction = weft_session_get_direction(session);
    const WeftTempo *tempo = direction ? get_tempo(get_player(session)) : NULL;
    double from_s;
    double to_s;

    if (!tempo)
        return;
    weft_settings_get_summed_range(settings, &from_s, &to_s);

    /* A zoom may have left the playhead outside the range. */
    const gboolean is_inside = settings->playhead_s >= from_s && settings->playhead_s <= to_s;
    const double before =
        is_inside
            ? weft_tempo_to_playing(tempo, settings->playhead_s * (double)model->ticks_per_second)
        : direction > 0 ? 0
                        : tempo->seconds;
    double playing_s = before + direction * wall_seconds * settings->speed;
    const gboolean is_over =
        direction > 0 ? playing_s >= tempo->seconds : playing_s <= 0 && wall_seconds > 0;

    if (is_over && settings->is_looping)
        playing_s -= tempo->seconds * floor(playing_s / tempo->seconds);
    if ((is_over && !settings->is_looping) || model->duration == 0) {
        weft_session_set_playhead(session, direction > 0 ? to_s : from_s);
        weft_session_pause(session);
    } else {
        const double seconds =
            weft_tempo_to_ticks(tempo, playing_s) / (double)model->ticks_per_second;

        weft_session_set_playhead(session, CLAMP(seconds, from_s, to_s));
    }
}

void
weft_player_tick(WeftSession *session, gint64 frame_time_us)
{
    Player *player = get_player(weft_session_get_leader(session));
    const gint64 elapsed = player->last_frame_us ? frame_time_us - player->last_frame_us : 0;

    if (elapsed < 0)
        return;
    player->last_frame_us = frame_time_us;
    weft_player_advance(session, MIN((double)elapsed / G_USEC_PER_SEC, LONGEST_FRAME_S));
}

static void
find_step(WeftJob *job)
{
    StepJob *step = (StepJob *)job;
    const WeftProcessId followed = weft_settings_get_followed_process(&job->settings, job->model);
    g_auto(WeftScope) scope = weft_scope_begin(job->model, (WeftSpan){0, job->model->duration},
                                               &job->settings.filter, &job->progress);
    const WeftRowRange positions = followed == WEFT_NONE
                                       ? (WeftRowRange){0, scope.locations->len}
                                       : weft_happenings_find_process(&scope, followed);
    const gboolean is_back = step->count < 0;

    step->time = is_back ? weft_model_to_ticks(job->model, job->settings.playhead_s)
                         : weft_tempo_find_tick(job->model, job->settings.playhead_s);
    for (int i = 0; i < ABS(step->count); i++) {
        g_autoptr(GArray) found =
            weft_happenings_find(&scope, positions, step->time - is_back, is_back ? -1 : 1, 1);

        if (found->len == 0)
            break;
        step->time = g_array_index(found, WeftHappening, 0).time;
        step->is_found = TRUE;
    }
}

static void
take_step(WeftJob *job)
{
    const StepJob *step = (const StepJob *)job;

    if (step->is_found)
        weft_session_go_to(step->session, weft_model_to_seconds(job->model, step->time));
    else if (step->count != 0)
        weft_session_hint(step->session,
                          step->count > 0 ? _("No later event") : _("No earlier event"));
}

/* Steps that come while one is being found are added to it. */
void
weft_player_step(WeftSession *session, int direction)
{
    static const WeftJobKind kind = {sizeof(StepJob), find_step, take_step};
    Player *player = get_player(session);
    StepJob *step = (StepJob *)weft_job_new(&kind, session);

    step->session = session;
    step->count = direction + (player->step_job ? ((const StepJob *)player->step_job)->count : 0);
    weft_session_pause(session);
    weft_job_start(&step->job, &player->step_job);
}

void
weft_player_change_speed(WeftSession *session, int direction)
{
    g_auto(WeftSettings) settings = weft_session_copy_settings(session);

    settings.speed = CLAMP(exp2(round(log2(settings.speed)) + direction), 1 / MAX_SPEED, MAX_SPEED);
    weft_session_apply(session, &settings);
}
