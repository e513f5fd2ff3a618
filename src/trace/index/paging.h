/* Runs tasks that read scattered pages of a mapped index. If the first had to wait for the disk,
 * more threads than cores take the others, so that many reads are under way at once. */
#pragma once

#include "trace/workers.h"

void weft_paging_run(gsize n_tasks, WeftWorker worker, gpointer shared);

/* For tasks that only bring pages in. If the first found its own there, none follows. */
void weft_paging_fetch(gsize n_tasks, WeftWorker worker, gpointer shared);
