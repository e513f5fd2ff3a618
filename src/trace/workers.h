/* Shares numbered tasks among the cores that this process may use.
 *
 * It is built on pthreads and C11 atomics, because ThreadSanitizer cannot see GLib's locks. */
#pragma once

#include <glib.h>

typedef struct WeftTasks WeftTasks;

/* Runs once on each thread: sets up what it needs, then takes tasks until none is left. */
typedef void (*WeftWorker)(WeftTasks *tasks, gpointer shared);

gboolean weft_tasks_take(WeftTasks *tasks, gsize *task);

/* Returns when all tasks are done. The calling thread is one of the workers. */
void weft_workers_run(gsize n_tasks, WeftWorker worker, gpointer shared);

/* The same for the tasks from @first up to @end, on at most that many threads. */
void weft_workers_share_out(gsize first, gsize end, guint most_threads, WeftWorker worker,
                            gpointer shared);
