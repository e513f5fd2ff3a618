/* Shows the progress of long work, on a terminal only. */
#pragma once

#include "trace/progress.h"

/* All zeros is one that has not started. */
typedef struct {
    WeftProgress progress;
    /* A signal then cancels the work, and ends the process only once that has been cleared away. A
     * second one ends it at once. */
    gboolean delays_signals;
    const char *text;
    GAsyncQueue *done;
    GThread *thread;
} WeftWatch;

/* Without a @text it shows nothing. */
void weft_watch_start(WeftWatch *watch, const char *text);
void weft_watch_stop(WeftWatch *watch);
