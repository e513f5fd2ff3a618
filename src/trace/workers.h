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

/* The same for tasks that read scattered pages of a mapped file. If the first had to wait for the
 * disk, more threads than cores take the others, so that many reads are under way at once. */
void weft_workers_run_mapped(gsize n_tasks, WeftWorker worker, gpointer shared);

/* The same for tasks that only bring pages in. If the first found its own there, none follows. */
void weft_workers_fetch(gsize n_tasks, WeftWorker worker, gpointer shared);
