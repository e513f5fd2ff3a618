#include "config.h"

#include "ui/finder.h"

#include "ui/job.h"

typedef struct {
    WeftJob job;
    WeftFinder *finder;
    WeftSearchResult result;
} Search;

struct _WeftFinder {
    GObject parent;
    WeftSession *session;
    WeftJob *job;
    WeftSearchResult result;
    gboolean has_result;
    int n_steps; /* still to be taken; below 0 for backwards */
};

G_DEFINE_TYPE(WeftFinder, weft_finder, G_TYPE_OBJECT)

static guint changed_signal;

static void
run(WeftJob *job)
{
    const WeftSettings *settings = &job->settings;
    g_auto(WeftScope) scope = weft_scope_begin(job->model, (WeftSpan){0, job->model->duration},
                                               &settings->filter, &job->progress);

    ((Search *)job)->result =
        weft_search_run(&scope, &settings->query,
                        weft_place_for(job->model, settings->selection,
                                       weft_model_to_ticks(job->model, settings->playhead_s)));
}

static void
take_step(WeftFinder *finder)
{
    const WeftSearchResult *result = &finder->result;
    const gboolean is_forward = finder->n_steps > 0;
    WeftSubject subject = (is_forward ? result->next : result->previous).subject;

    if (subject.kind == WEFT_SUBJECT_NONE)
        subject = (is_forward ? result->first : result->last).subject;
    finder->n_steps = result->total.count > 1 ? finder->n_steps + (is_forward ? -1 : 1) : 0;
    if (subject.kind != WEFT_SUBJECT_NONE)
        weft_session_show(finder->session, subject);
}

static void
finish(WeftJob *job)
{
    WeftFinder *finder = ((Search *)job)->finder;

    finder->result = ((Search *)job)->result;
    finder->has_result = TRUE;
    g_signal_emit(finder, changed_signal, 0);
    if (finder->n_steps != 0)
        take_step(finder);
}

static void
start(WeftFinder *finder)
{
    static const WeftJobKind kind = {sizeof(Search), run, finish};

    if (weft_session_get_settings(finder->session)->query.kind == WEFT_QUERY_NOTHING) {
        finder->n_steps = 0;
        weft_job_cancel(&finder->job);
        return;
    }

    Search *search = (Search *)weft_job_new(&kind, finder->session);
    search->finder = finder;
    weft_job_start(&search->job, &finder->job);
}

static void
on_changed(WeftFinder *finder, WeftChange changes)
{
    if (changes & (WEFT_CHANGE_QUERY | WEFT_CHANGE_FILTER | WEFT_CHANGE_SELECTION))
        start(finder);
    if (changes & (WEFT_CHANGE_QUERY | WEFT_CHANGE_FILTER)) {
        finder->has_result = FALSE;
        finder->n_steps = 0;
        g_signal_emit(finder, changed_signal, 0);
    }
}

const WeftSearchResult *
weft_finder_get_result(WeftFinder *finder)
{
    return finder->has_result ? &finder->result : NULL;
}

void
weft_finder_step(WeftFinder *finder, gboolean is_forward)
{
    finder->n_steps += is_forward ? 1 : -1;
    if (finder->job)
        return;
    /* The playhead may have moved since. */
    if (finder->has_result && finder->result.is_at_member)
        take_step(finder);
    else
        start(finder);
}

static void
finalize(GObject *object)
{
    weft_job_cancel(&WEFT_FINDER(object)->job);
    g_object_unref(WEFT_FINDER(object)->session);
    G_OBJECT_CLASS(weft_finder_parent_class)->finalize(object);
}

static void
weft_finder_class_init(WeftFinderClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    changed_signal = g_signal_new("changed", WEFT_TYPE_FINDER, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                  NULL, G_TYPE_NONE, 0);
}

static void
weft_finder_init(WeftFinder *finder)
{
}

WeftFinder *
weft_finder_new(WeftSession *session)
{
    WeftFinder *finder = g_object_new(WEFT_TYPE_FINDER, NULL);

    finder->session = g_object_ref(session);
    g_signal_connect_object(session, "changed", G_CALLBACK(on_changed), finder, G_CONNECT_SWAPPED);
    return finder;
}
