#include "config.h"

#include "ui/diagnoser.h"

#include "analysis/diagnosis/clocks.h"
#include "ui/job.h"

#include <glib/gi18n.h>

#define DATA_KEY "weft-diagnoser"

typedef struct {
    WeftJob *diagnosing;
    WeftJob *mending;
} Diagnoser;

typedef struct {
    WeftJob job;
    WeftSession *session;
    WeftModel *mended;
} Work;

static void
cancel(Diagnoser *diagnoser)
{
    weft_job_cancel(&diagnoser->diagnosing);
    weft_job_cancel(&diagnoser->mending);
}

static void
free_diagnoser(gpointer data)
{
    cancel(data);
    g_free(data);
}

static Diagnoser *
get_diagnoser(WeftSession *session)
{
    Diagnoser *diagnoser = g_object_get_data(G_OBJECT(session), DATA_KEY);

    if (!diagnoser) {
        diagnoser = g_new0(Diagnoser, 1);
        g_object_set_data_full(G_OBJECT(session), DATA_KEY, diagnoser, free_diagnoser);
        g_signal_connect_swapped(session, "trace-changed", G_CALLBACK(cancel), diagnoser);
    }
    return diagnoser;
}

static void
start(const WeftJobKind *kind, WeftSession *session, WeftJob **slot)
{
    Work *work = (Work *)weft_job_new(kind, session);

    work->session = session;
    weft_job_start(&work->job, slot);
}

static void
diagnose(WeftJob *job)
{
    job->diagnosis = weft_diagnosis_new(job->model, WEFT_DIAGNOSE_ALL, &job->progress);
}

static void
hand_over_diagnosis(WeftJob *job)
{
    weft_session_set_diagnosis(((Work *)job)->session, job->diagnosis);
}

static void
on_painted(WeftCanvas *timeline)
{
    static const WeftJobKind kind = {sizeof(Work), diagnose, hand_over_diagnosis};
    WeftSession *session = weft_canvas_get_session(timeline);
    Diagnoser *diagnoser = get_diagnoser(session);

    if (!weft_session_get_diagnosis(session) && !diagnoser->diagnosing)
        start(&kind, session, &diagnoser->diagnosing);
}

static void
on_destroy(WeftCanvas *timeline)
{
    cancel(get_diagnoser(weft_canvas_get_session(timeline)));
}

void
weft_diagnoser_attach(WeftCanvas *timeline)
{
    g_signal_connect(timeline, "painted", G_CALLBACK(on_painted), NULL);
    g_signal_connect(timeline, "destroy", G_CALLBACK(on_destroy), NULL);
}

static void
replace_trace(WeftSession *session, WeftTrace *trace)
{
    g_autofree char *path = g_strdup(weft_session_get_path(session));
    g_autoptr(WeftTrace) kept = g_object_ref(trace);

    weft_session_set_trace(session, kept, path);
}

static void
mend(WeftJob *job)
{
    ((Work *)job)->mended = weft_clocks_fix(job->model, &job->progress);
}

static void
hand_over_trace(WeftJob *job)
{
    Work *work = (Work *)job;
    g_autoptr(WeftTrace) trace = weft_trace_new_derived(g_steal_pointer(&work->mended), job->trace);

    replace_trace(work->session, trace);
    weft_session_hint(work->session, _("The clocks are mended; the file is unchanged"));
}

static void
clear_mended(WeftJob *job)
{
    g_clear_pointer(&((Work *)job)->mended, weft_model_free);
}

static void
switch_clocks(GSimpleAction *action, GVariant *state, WeftSession *session)
{
    static const WeftJobKind kind = {sizeof(Work), mend, hand_over_trace, clear_mended};
    WeftTrace *base = weft_trace_get_base(weft_session_get_trace(session));

    g_simple_action_set_state(action, state);
    weft_job_cancel(&get_diagnoser(session)->mending);
    if (g_variant_get_boolean(state) && !base)
        start(&kind, session, &get_diagnoser(session)->mending);
    else if (!g_variant_get_boolean(state) && base)
        replace_trace(session, base);
}

static void
show_clocks(GSimpleAction *action, WeftSession *session)
{
    g_simple_action_set_state(action,
                              g_variant_new_boolean(weft_session_get_model(session)->is_retimed));
}

GAction *
weft_diagnoser_new_clock_switch(WeftSession *session)
{
    GSimpleAction *action =
        g_simple_action_new_stateful("fix-clocks", NULL, g_variant_new_boolean(FALSE));

    g_signal_connect_object(action, "change-state", G_CALLBACK(switch_clocks), session, 0);
    g_signal_connect_object(session, "trace-changed", G_CALLBACK(show_clocks), action,
                            G_CONNECT_SWAPPED);
    return G_ACTION(action);
}
