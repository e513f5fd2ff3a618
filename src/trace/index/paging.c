#include "config.h"

#include "trace/index/paging.h"

#include "trace/allowance.h"

#include <sys/resource.h>

static long
count_waits_for_disk(void)
{
    struct rusage usage;

    return getrusage(RUSAGE_THREAD, &usage) == 0 ? usage.ru_majflt : 0;
}

/* Whether it had to wait for the disk. */
static gboolean
run_first(WeftWorker worker, gpointer shared)
{
    const long n_waits = count_waits_for_disk();

    weft_workers_share_out(0, 1, 1, worker, shared);
    return count_waits_for_disk() > n_waits;
}

void
weft_paging_run(gsize n_tasks, WeftWorker worker, gpointer shared)
{
    if (n_tasks > 0)
        weft_workers_share_out(1, n_tasks,
                               run_first(worker, shared) ? weft_allowance_count_waiting_threads()
                                                         : weft_allowance_count_threads(),
                               worker, shared);
}

void
weft_paging_fetch(gsize n_tasks, WeftWorker worker, gpointer shared)
{
    if (n_tasks > 0 && run_first(worker, shared))
        weft_workers_share_out(1, n_tasks, weft_allowance_count_waiting_threads(), worker, shared);
}
