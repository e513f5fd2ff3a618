#include "config.h"

#include "parallel/guard.h"

#include "trace/files.h"
#include "trace/text.h"

#include <glib/gi18n.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum {
    TURN_US = 1500000,
};

static const int ending_signals[] = {SIGHUP, SIGINT, SIGTERM};

/* A signal handler can reach nothing else. */
static struct {
    WeftRank rank;
    GThread *thread;
    sem_t alarm;
    atomic_int signal;
    atomic_bool is_stopped;
    _Atomic(const char *) activity;
    atomic_uint n_activities;
    GMutex mutex; /* for the rest */
    char *folder;
    double timeout;
} guard;

void
weft_guard_print(const char *prefix, const char *text)
{
    g_autofree char *printable = weft_text_dup_printable(text);

    fprintf(stderr, "weft: %s%s\n", prefix, printable);
}

static void
remove_folder(void)
{
    g_mutex_lock(&guard.mutex);
    if (guard.folder)
        weft_files_remove_tree(guard.folder);
    g_mutex_unlock(&guard.mutex);
}

void
weft_guard_announce(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    g_usleep((gulong)TURN_US * (guard.rank == 0 ? 0 : g_bit_storage(guard.rank)));
    weft_guard_print("", text);
    remove_folder();
}

static void
take_signal(int number)
{
    guard.signal = number;
    sem_post(&guard.alarm);
}

static void
check_progress(guint *n_seen, gint64 *since)
{
    const guint n_activities = guard.n_activities;
    const char *activity = guard.activity;
    const gint64 now = g_get_monotonic_time();

    g_mutex_lock(&guard.mutex);
    const double timeout = guard.timeout;
    g_mutex_unlock(&guard.mutex);

    if (n_activities != *n_seen || !activity || timeout == 0) {
        *n_seen = n_activities;
        *since = now;
    } else if ((double)(now - *since) / G_USEC_PER_SEC >= timeout) {
        weft_guard_announce(_("Rank %u has waited in %s for %.0f s, so the replay gives up. If the "
                              "program relied on MPI to buffer its sends, try --buffered; if this "
                              "system is only slow, raise --timeout."),
                            guard.rank, activity, timeout);
        _exit(EXIT_FAILURE);
    }
}

static gpointer
watch(gpointer unused)
{
    gint64 since = g_get_monotonic_time();
    guint n_seen = 0;

    while (!guard.is_stopped && !guard.signal) {
        struct timespec time;

        clock_gettime(CLOCK_REALTIME, &time);
        time.tv_sec++;
        sem_timedwait(&guard.alarm, &time);
        check_progress(&n_seen, &since);
    }
    if (guard.signal) {
        remove_folder();
        signal(guard.signal, SIG_DFL);
        kill(getpid(), guard.signal);
    }
    return NULL;
}

/* A signal that is ignored, as under nohup, stays so. */
static void
replace_handlers(void (*old)(int), void (*new)(int))
{
    for (guint i = 0; i < G_N_ELEMENTS(ending_signals); i++) {
        struct sigaction action;

        if (sigaction(ending_signals[i], NULL, &action) == 0 && action.sa_handler == old)
            sigaction(ending_signals[i],
                      &(struct sigaction){.sa_handler = new, .sa_flags = SA_RESTART}, NULL);
    }
}

void
weft_guard_start(WeftRank rank)
{
    guard.rank = rank;
    sem_init(&guard.alarm, 0, 0);
    guard.thread = g_thread_try_new("guard", watch, NULL, NULL);
    if (guard.thread)
        replace_handlers(SIG_DFL, take_signal);
}

void
weft_guard_stop(void)
{
    replace_handlers(take_signal, SIG_DFL);
    guard.is_stopped = TRUE;
    sem_post(&guard.alarm);
    if (guard.thread)
        g_thread_join(g_steal_pointer(&guard.thread));
}

void
weft_guard_set_folder(const char *path)
{
    g_mutex_lock(&guard.mutex);
    g_free(guard.folder);
    guard.folder = g_strdup(path);
    g_mutex_unlock(&guard.mutex);
}

void
weft_guard_set_timeout(double seconds)
{
    g_mutex_lock(&guard.mutex);
    guard.timeout = seconds;
    g_mutex_unlock(&guard.mutex);
}

void
weft_guard_note(const char *activity)
{
    /* Only the main thread writes these, and it does so for each call. */
    atomic_store_explicit(&guard.activity, activity, memory_order_relaxed);
    atomic_store_explicit(&guard.n_activities,
                          atomic_load_explicit(&guard.n_activities, memory_order_relaxed) + 1,
                          memory_order_relaxed);
}
