#include "config.h"

#include "layout/tempo.h"

#include "analysis/happenings.h"
#include "analysis/meeting.h"
#include "layout/memo.h"

#include <float.h>
#include <math.h>

/* With more ranks more goes on at once, so events pass faster: by the root of their number. */
#define BEATS_PER_SECOND 1.3
#define LEAST_BEATS_PER_SECOND 2.0
/* From a collective's last arrival to its first leaving, in which its data flows. */
#define FLOW_SECONDS 1.4
#define ROUNDING_TICKS 1e-3

#define RESOLUTION_SHARE 1e-4
#define COARSEST_RESOLUTION_S 1e-6

enum {
    /* Days of playing. Of more events, a sample sets the pace. */
    MAX_BEATS = 1 << 20,
    MAX_ATTENDEES = 64,
};

static double
get_rate(const WeftScope *scope)
{
    return MAX(BEATS_PER_SECOND * sqrt(MIN(scope->locations->len, scope->model->n_processes)),
               LEAST_BEATS_PER_SECOND);
}

static void
add_flow_beats(const WeftScope *scope, const WeftCollective *collective, GArray *beats)
{
    g_auto(WeftMeeting) meeting = weft_meeting_begin(scope->model, collective, MAX_ATTENDEES);
    const guint count = (guint)(FLOW_SECONDS * get_rate(scope) *
                                sqrt((double)meeting.n_members / scope->model->n_processes));

    for (guint i = 1; i < count && meeting.release != WEFT_NEVER && meeting.n_members > 1; i++) {
        const double time =
            (double)meeting.complete + (double)(meeting.release - meeting.complete) * i / count;

        if (time > (double)scope->span.start && time < (double)scope->span.end)
            g_array_append_val(beats, time);
    }
}

static int
compare_beats(gconstpointer a, gconstpointer b)
{
    return WEFT_COMPARE(*(const double *)a, *(const double *)b);
}

static GArray *
make_beats(const WeftRequest *request, const WeftScope *scope)
{
    const WeftModel *model = scope->model;
    g_autoptr(GArray) times = g_array_new(FALSE, FALSE, sizeof(WeftTicks));
    g_autoptr(GArray) ranges = g_array_new(FALSE, FALSE, sizeof(WeftRowRange));
    GArray *beats = g_array_new(FALSE, FALSE, sizeof(double));
    guint n_distinct = 1;

    if (weft_happenings_list_times(scope, MAX_BEATS, times))
        weft_collective_table_find(model, scope->span, ranges);
    g_array_append_val(times, scope->span.start);
    g_array_append_val(times, scope->span.end);
    for (guint i = 0; i < times->len; i++)
        g_array_append_vals(beats, &(double){(double)g_array_index(times, WeftTicks, i)}, 1);
    for (guint i = 0; i < ranges->len; i++) {
        const WeftRowRange rows = g_array_index(ranges, WeftRowRange, i);

        for (WeftRow row = rows.first; row < rows.end && !weft_scope_is_cancelled(scope); row++) {
            if (weft_filter_has_communicator(scope->filter, model->collectives[row].communicator))
                add_flow_beats(scope, &model->collectives[row], beats);
        }
    }

    g_array_sort(beats, compare_beats);
    for (guint i = 1; i < beats->len; i++) {
        if (g_array_index(beats, double, i) > g_array_index(beats, double, n_distinct - 1))
            g_array_index(beats, double, n_distinct++) = g_array_index(beats, double, i);
    }
    return g_array_set_size(beats, n_distinct);
}

static WeftTempo
begin_in_trace_time(const WeftRequest *request)
{
    const double rate = (double)request->model->ticks_per_second;
    double from_s;
    double to_s;

    weft_settings_get_summed_range(&request->settings, &from_s, &to_s);
    return (WeftTempo){from_s * rate, to_s > from_s ? to_s * rate : from_s * rate + 1,
                       WEFT_PLAY_SECONDS};
}

WeftTempo
weft_tempo_begin_in(const WeftRequest *request, const WeftScope *scope)
{
    static const WeftMemoKind kind = {TRUE, make_beats};

    if (request->settings.pace == WEFT_PACE_TIME || scope->span.start >= scope->span.end)
        return begin_in_trace_time(request);

    g_autoptr(GArray) beats = weft_memo_recall(request, scope, &kind);
    if (beats->len < 2)
        return begin_in_trace_time(request);
    return (WeftTempo){(double)scope->span.start, (double)scope->span.end,
                       (beats->len - 1) / get_rate(scope), g_array_ref(beats)};
}

WeftTempo
weft_tempo_begin(const WeftRequest *request)
{
    if (request->settings.pace == WEFT_PACE_TIME)
        return begin_in_trace_time(request);

    g_auto(WeftScope) scope = weft_scope_begin(
        request->model, weft_settings_get_summed_span(&request->settings, request->model),
        &request->settings.filter, request->progress);
    return weft_tempo_begin_in(request, &scope);
}

void
weft_tempo_clear(WeftTempo *tempo)
{
    g_clear_pointer(&tempo->beats, g_array_unref);
}

double
weft_tempo_to_playing(const WeftTempo *tempo, double ticks)
{
    if (!tempo->beats || ticks <= tempo->from || ticks >= tempo->to)
        return (ticks - tempo->from) / (tempo->to - tempo->from) * tempo->seconds;

    const double *beats = &g_array_index(tempo->beats, double, 0);
    guint low = 0;
    for (guint high = tempo->beats->len - 1; high - low > 1;) {
        const guint middle = low + (high - low) / 2;

        *(beats[middle] <= ticks ? &low : &high) = middle;
    }
    return (low + (ticks - beats[low]) / (beats[low + 1] - beats[low])) * tempo->seconds /
           (tempo->beats->len - 1);
}

double
weft_tempo_to_ticks(const WeftTempo *tempo, double playing_s)
{
    if (!tempo->beats || playing_s <= 0 || playing_s >= tempo->seconds)
        return tempo->from + playing_s / tempo->seconds * (tempo->to - tempo->from);

    const double *beats = &g_array_index(tempo->beats, double, 0);
    const double position = playing_s / tempo->seconds * (tempo->beats->len - 1);
    const guint beat = MIN((guint)position, tempo->beats->len - 2);
    return beats[beat] + (position - beat) * (beats[beat + 1] - beats[beat]);
}

WeftTicks
weft_tempo_find_tick(const WeftModel *model, double seconds)
{
    const double exact = seconds * (double)model->ticks_per_second;
    const WeftTicks nearest = weft_model_to_ticks(model, seconds);

    return nearest - ((double)nearest - exact > ROUNDING_TICKS + 4 * DBL_EPSILON * exact);
}

double
weft_tempo_get_resolution(const WeftSettings *settings)
{
    double from_s;
    double to_s;

    weft_settings_get_summed_range(settings, &from_s, &to_s);
    return MIN((to_s - from_s) * RESOLUTION_SHARE, COARSEST_RESOLUTION_S);
}
