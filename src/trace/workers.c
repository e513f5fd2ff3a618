#include "config.h"

#include "trace/workers.h"

#include "trace/allowance.h"

#include <pthread.h>
#include <stdatomic.h>

struct WeftTasks {
    atomic_size_t next;
    gsize count;
    WeftWorker worker;
    gpointer shared;
};

gboolean
weft_tasks_take(WeftTasks *tasks, gsize *task)
{
    *task = atomic_fetch_add_explicit(&tasks->next, 1, memory_order_relaxed);
    return *task < tasks->count;
}

static gpointer
work(gpointer data)
{
    WeftTasks *tasks = data;

    tasks->worker(tasks, tasks->shared);
    return NULL;
}

void
weft_workers_share_out(gsize first, gsize end, guint most_threads, WeftWorker worker,
                       gpointer shared)
{
    WeftTasks tasks = {first, end, worker, shared};
    gsize n_wanted = MIN(end - first, most_threads);
    g_autofree pthread_t *threads = g_new(pthread_t, n_wanted);
    gsize n_started = 0;

    /* Where the system refuses a thread, the others take its share. */
    while (n_started + 1 < n_wanted && pthread_create(&threads[n_started], NULL, work, &tasks) == 0)
        n_started++;
    work(&tasks);
    for (gsize i = 0; i < n_started; i++)
        pthread_join(threads[i], NULL);
}

void
weft_workers_run(gsize n_tasks, WeftWorker worker, gpointer shared)
{
    weft_workers_share_out(0, n_tasks, weft_allowance_count_threads(), worker, shared);
}
