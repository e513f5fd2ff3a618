#include "config.h"

#include "ui/job.h"

#include "layout/memo.h"

#include <sys/resource.h>
#include <unistd.h>

enum {
    /* Each job uses all cores itself. These are so that a short one need not wait for a long one.
     */
    N_THREADS = 4,
    NICENESS = 10,
};

/* Only the main thread touches these. */
static GThreadPool *pool;
static guint n_jobs;

static gboolean
finish(gpointer data)
{
    WeftJob *job = data;

    if (job->slot) {
        *job->slot = NULL;
        job->kind->finish(job);
    }
    if (job->kind->clear)
        job->kind->clear(job);
    weft_settings_clear(&job->settings);
    g_clear_pointer(&job->diagnosis, weft_diagnosis_unref);
    g_clear_pointer(&job->comparison, weft_comparison_unref);
    g_object_unref(job->trace);
    weft_memo_unref(job->memo);
    g_free(job);
    n_jobs--;
    return G_SOURCE_REMOVE;
}

static void
run(gpointer data, gpointer unused)
{
    WeftJob *job = data;

    /* On Linux this holds for one thread and those that it starts, so the main loop comes first. */
    setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, (id_t)getpid()) + NICENESS);
    if (!weft_progress_is_cancelled(&job->progress))
        job->kind->run(job);
    g_idle_add_full(G_PRIORITY_DEFAULT, finish, job, NULL);
}

WeftJob *
weft_job_new(const WeftJobKind *kind, WeftSession *session)
{
    WeftJob *job = g_malloc0(kind->size);

    job->kind = kind;
    job->trace = g_object_ref(weft_session_get_trace(session));
    job->model = weft_trace_get_model(job->trace);
    job->settings = weft_session_copy_settings(session);
    job->memo = weft_memo_ref(weft_session_get_memo(session));
    if (weft_session_get_diagnosis(session))
        job->diagnosis = weft_diagnosis_ref(weft_session_get_diagnosis(session));
    if (weft_session_get_comparison(session))
        job->comparison = weft_comparison_ref(weft_session_get_comparison(session));
    return job;
}

void
weft_job_start(WeftJob *job, WeftJob **slot)
{
    if (!pool)
        pool = g_thread_pool_new(run, NULL, N_THREADS, TRUE, NULL);
    weft_job_cancel(slot);
    *slot = job;
    job->slot = slot;
    job->started_us = g_get_monotonic_time();
    n_jobs++;
    g_thread_pool_push(pool, job, NULL);
}

void
weft_job_detach(WeftJob **slot)
{
    if (*slot)
        (*slot)->slot = NULL;
    *slot = NULL;
}

void
weft_job_cancel(WeftJob **slot)
{
    if (*slot)
        weft_progress_cancel(&(*slot)->progress);
    weft_job_detach(slot);
}

guint
weft_job_count(void)
{
    return n_jobs;
}

void
weft_job_wait_for_all(void)
{
    while (n_jobs > 0)
        g_main_context_iteration(NULL, TRUE);
}
