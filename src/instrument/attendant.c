#include "config.h"

#include "instrument/attendant.h"

#include "instrument/recorder.h"
#include "instrument/small-file.h"

#include <signal.h>
#include <stdlib.h>

enum {
    NS_PER_SECOND = 1000000000,
    MAX_STATUS = 1024,
    /* In /proc/self/stat, after the state. */
    FIELDS_BEFORE_THREADS = 17,
};

static atomic_uint n_attendants;

/* A program whose first thread has called pthread_exit ends with its last. */
static bool
are_alone(void)
{
    char status[MAX_STATUS];
    const char *field = weft_small_file_read("/proc/self/stat", status, sizeof status)
                            ? strrchr(status, ')')
                            : NULL;

    if (!field || strncmp(field, ") Z", strlen(") Z")) != 0)
        return false;
    for (int i = 0; field && i <= FIELDS_BEFORE_THREADS; i++)
        field = strchr(field + 1, ' ');
    return field && strtoul(field, NULL, 10) <= n_attendants + 1;
}

static void *
attend(void *data)
{
    WeftNanoseconds next_look = 0;
    WeftChore chore;

    memcpy(&chore, &data, sizeof chore);
    weft_thread.is_busy = true;
    for (WeftNanoseconds due = 0; due != WEFT_CHORE_DONE;) {
        const WeftNanoseconds now = weft_now();
        const WeftNanoseconds until = due < next_look ? due : next_look;

        if (now >= next_look && are_alone())
            break;
        if (now >= next_look)
            next_look = now + NS_PER_SECOND;
        else if (now >= due)
            due = chore(now);
        else
            clock_nanosleep(
                CLOCK_MONOTONIC, TIMER_ABSTIME,
                &(struct timespec){(time_t)(until / NS_PER_SECOND), (long)(until % NS_PER_SECOND)},
                NULL);
    }
    n_attendants--;
    return NULL;
}

bool
weft_attendant_start(const char *name, WeftChore chore)
{
    sigset_t all;
    sigset_t mask;
    pthread_t thread;
    void *data;

    memcpy(&data, &chore, sizeof data);
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &mask);

    const bool has_started = pthread_create(&thread, NULL, attend, data) == 0;
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
    if (has_started) {
        n_attendants++;
        pthread_setname_np(thread, name);
        pthread_detach(thread);
    }
    return has_started;
}
