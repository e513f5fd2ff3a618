/* How long threads wait for others of their process. docs/threads.md defines each kind. */
#pragma once

#include "analysis/diagnosis/waits.h"

/* A list for each location. Threads count as idle only during @phase. */
WeftWaitList *weft_thread_waits_find(const WeftModel *model, WeftSpan phase, WeftStore *store);
