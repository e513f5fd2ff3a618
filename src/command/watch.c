#include "config.h"

#include "command/watch.h"

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

enum {
    /* Work that ends sooner shows no progress at all. */
    PROGRESS_INTERVAL_US = 250000,
};

static const int endings[] = {SIGINT, SIGTERM, SIGHUP};
static _Atomic(WeftWatch *) delaying;
static volatile sig_atomic_t caught_signal;

static void
cancel(int number)
{
    WeftWatch *watch = delaying;

    caught_signal = number;
    if (watch)
        watch->progress.is_cancelled = TRUE;
}

/* One that is ignored, as under nohup, stays so. */
static void
handle_endings(void (*handler)(int))
{
    for (guint i = 0; i < G_N_ELEMENTS(endings); i++) {
        struct sigaction before;

        if (sigaction(endings[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(endings[i],
                      &(struct sigaction){.sa_handler = handler, .sa_flags = (int)SA_RESETHAND},
                      NULL);
    }
}

static gpointer
show_progress(gpointer data)
{
    WeftWatch *watch = data;
    gboolean is_shown = FALSE;

    while (!g_async_queue_timeout_pop(watch->done, PROGRESS_INTERVAL_US)) {
        fprintf(stderr, "\r%s %.0f%%", watch->text,
                100 * MIN(weft_progress_get(&watch->progress), 1));
        is_shown = TRUE;
    }
    if (is_shown)
        fputs("\r\033[K", stderr);
    return NULL;
}

void
weft_watch_start(WeftWatch *watch, const char *text)
{
    if (watch->delays_signals) {
        delaying = watch;
        handle_endings(cancel);
    }
    watch->text = text;
    watch->done = g_async_queue_new();
    watch->thread = text && isatty(STDERR_FILENO)
                        ? g_thread_try_new("progress", show_progress, watch, NULL)
                        : NULL;
}

void
weft_watch_stop(WeftWatch *watch)
{
    if (watch->thread) {
        g_async_queue_push(watch->done, watch);
        g_thread_join(watch->thread);
    }
    g_async_queue_unref(watch->done);
    if (watch->delays_signals) {
        handle_endings(SIG_DFL);
        delaying = NULL;
        if (caught_signal)
            raise(caught_signal);
    }
}
