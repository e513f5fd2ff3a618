/* The environment, the clocks and threads. */
#include "config.h"

#include "bare/glib.h"

#include <errno.h>
#include <pthread.h>
#include <sys/random.h>
#include <time.h>
#include <unistd.h>

enum {
    NS_PER_US = 1000,
};

struct GThread {
    pthread_t id;
};

struct GAsyncQueue {
    pthread_mutex_t lock;
    pthread_cond_t change;
    gpointer item;
};

GStrv
g_get_environ(void)
{
    return g_strdupv(environ);
}

/* Its place, or the end. */
static guint
find_variable(GStrv environment, const char *name)
{
    guint at = 0;

    while (environment[at] &&
           !(g_str_has_prefix(environment[at], name) && environment[at][strlen(name)] == '='))
        at++;
    return at;
}

const char *
g_environ_getenv(GStrv environment, const char *name)
{
    const char *assignment = environment[find_variable(environment, name)];

    return assignment ? assignment + strlen(name) + 1 : NULL;
}

GStrv
g_environ_setenv(GStrv environment, const char *name, const char *value, gboolean replaces)
{
    const guint at = find_variable(environment, name);

    if (environment[at] && !replaces)
        return environment;

    char *assignment = g_strconcat(name, "=", value, NULL);
    if (!environment[at]) {
        environment = weft_bare_check(realloc(environment, (at + 2) * sizeof *environment));
        environment[at + 1] = NULL;
    }
    free(environment[at]);
    environment[at] = assignment;
    return environment;
}

const char *
g_get_home_dir(void)
{
    const char *home = getenv("HOME");

    return home ? home : "/";
}

const char *
g_get_user_data_dir(void)
{
    static char *usual;
    const char *chosen = getenv("XDG_DATA_HOME");

    if (!usual)
        usual = g_build_filename(g_get_home_dir(), ".local", "share", NULL);
    return chosen && *chosen ? chosen : usual;
}

static gint64
read_clock(clockid_t clock)
{
    struct timespec now;

    clock_gettime(clock, &now);
    return (gint64)now.tv_sec * G_USEC_PER_SEC + now.tv_nsec / NS_PER_US;
}

gint64
g_get_real_time(void)
{
    return read_clock(CLOCK_REALTIME);
}

gint64
g_get_monotonic_time(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

static struct timespec
get_deadline(guint64 microseconds)
{
    const gint64 time = g_get_monotonic_time() + (gint64)microseconds;

    return (struct timespec){time / G_USEC_PER_SEC, time % G_USEC_PER_SEC * NS_PER_US};
}

void
g_usleep(gulong microseconds)
{
    const struct timespec deadline = get_deadline(microseconds);

    while (clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &deadline, NULL) == EINTR)
        continue;
}

guint32
g_random_int(void)
{
    guint32 number;

    return getrandom(&number, sizeof number, 0) == sizeof number
               ? number
               : (guint32)(g_get_real_time() * getpid());
}

GThread *
g_thread_try_new(const char *name, gpointer (*work)(gpointer data), gpointer data, GError **error)
{
    g_autofree GThread *thread = g_new(GThread, 1);

    return pthread_create(&thread->id, NULL, work, data) == 0 ? g_steal_pointer(&thread) : NULL;
}

void
g_thread_join(GThread *thread)
{
    pthread_join(thread->id, NULL);
    free(thread);
}

GAsyncQueue *
g_async_queue_new(void)
{
    GAsyncQueue *queue = g_new0(GAsyncQueue, 1);
    pthread_condattr_t attributes;

    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&queue->change, &attributes);
    pthread_mutex_init(&queue->lock, NULL);
    return queue;
}

void
g_async_queue_push(GAsyncQueue *queue, gpointer item)
{
    pthread_mutex_lock(&queue->lock);
    queue->item = item;
    pthread_cond_signal(&queue->change);
    pthread_mutex_unlock(&queue->lock);
}

gpointer
g_async_queue_timeout_pop(GAsyncQueue *queue, guint64 microseconds)
{
    const struct timespec deadline = get_deadline(microseconds);

    pthread_mutex_lock(&queue->lock);
    while (!queue->item && pthread_cond_timedwait(&queue->change, &queue->lock, &deadline) == 0)
        continue;

    gpointer item = g_steal_pointer(&queue->item);
    pthread_mutex_unlock(&queue->lock);
    return item;
}

void
g_async_queue_unref(GAsyncQueue *queue)
{
    free(queue);
}
