#include "config.h"

#include "instrument/counters.h"

#include "instrument/options.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#define USAGE_COUNTERS (1U << WEFT_COUNTER_PAGE_FAULTS | 1U << WEFT_COUNTER_CONTEXT_SWITCHES)

enum {
    /* Descriptors lie in the last quarter of those that the program may have, or from here. */
    MAX_FIRST_DESCRIPTOR = 3072,
    MAX_OMISSION = 64,
};

/* One group, which a single call reads. */
struct WeftCounters {
    WeftCounterSet in_group;
    WeftCounterSet by_usage; /* The kernel counts these for everyone, and getrusage tells them. */
    uint32_t n_open;
    int descriptors[WEFT_N_OWN_COUNTERS];
    uint64_t ids[WEFT_N_OWN_COUNTERS];
    uint64_t offsets[WEFT_N_OWN_COUNTERS]; /* From a reading to what the stream has counted. */
};

static void
note_missing(WeftCounterSet set, const char *cause)
{
    static atomic_uint noted;

    set &= ~atomic_fetch_or(&noted, set);
    for (WeftOwnCounter counter = 0; counter < WEFT_N_OWN_COUNTERS; counter++) {
        char text[MAX_OMISSION];

        snprintf(text, sizeof text, WEFT_OMISSION_COUNTER " %s %s", cause,
                 weft_own_counter_get_name(counter));
        if (set & 1U << counter)
            weft_recorder_define_text(WEFT_RECORD_OMISSION, 0, 0, text);
    }
}

static const char *
explain(int error, bool has_leader)
{
    if (error == EACCES || error == EPERM || error == ENOSYS)
        return WEFT_COUNTER_FORBIDDEN;
    if (error == EMFILE || error == ENFILE)
        return WEFT_COUNTER_NO_DESCRIPTOR;
    return error == EBUSY || error == ENOSPC || (error == EINVAL && has_leader)
               ? WEFT_COUNTER_BUSY
               : WEFT_COUNTER_UNSUPPORTED;
}

/* Returns 0 or an errno. Faults and switches happen in the kernel: without it they would read 0. */
static int
open_event(WeftCounters *counters, WeftOwnCounter counter)
{
#define DESCRIBE(id, name, type, event, description) {PERF_TYPE_##type, PERF_COUNT_##event},
    static const uint32_t events[][2] = {WEFT_COUNTERS(DESCRIBE)};
#undef DESCRIBE
    const bool is_hardware = events[counter][0] == PERF_TYPE_HARDWARE;
    struct perf_event_attr event = {.type = events[counter][0],
                                    .size = sizeof event,
                                    .config = events[counter][1],
                                    .read_format = PERF_FORMAT_GROUP,
                                    .pinned = counters->n_open == 0,
                                    .exclude_kernel = is_hardware,
                                    .exclude_hv = is_hardware};
    struct rlimit limit = {0};
    const int low =
        (int)syscall(SYS_perf_event_open, &event, 0, -1,
                     counters->n_open > 0 ? counters->descriptors[0] : -1, PERF_FLAG_FD_CLOEXEC);

    if (low < 0)
        return errno;
    getrlimit(RLIMIT_NOFILE, &limit);

    const rlim_t first = limit.rlim_cur - limit.rlim_cur / 4;
    const int high = fcntl(low, F_DUPFD_CLOEXEC,
                           first < MAX_FIRST_DESCRIPTOR ? (int)first : MAX_FIRST_DESCRIPTOR);
    const bool is_known = ioctl(low, PERF_EVENT_IOC_ID, &counters->ids[counters->n_open]) == 0;
    close(low);
    if (high >= 0 && !is_known)
        close(high);
    if (high < 0 || !is_known)
        return high < 0 ? EMFILE : ENOTSUP;
    counters->descriptors[counters->n_open++] = high;
    counters->in_group |= 1U << counter;
    return 0;
}

/* The program may have closed it, and have a file of its own under that number. */
static bool
is_own(const WeftCounters *counters, uint32_t position)
{
    uint64_t id = 0;

    return ioctl(counters->descriptors[position], PERF_EVENT_IOC_ID, &id) == 0 &&
           id == counters->ids[position];
}

static void
close_group(WeftCounters *counters)
{
    for (; counters->n_open > 0; counters->n_open--) {
        if (is_own(counters, counters->n_open - 1))
            close(counters->descriptors[counters->n_open - 1]);
    }
    counters->in_group = 0;
}

static void
define_set(const WeftCounters *counters)
{
    static atomic_uint last;
    const WeftCounterSet set = counters->in_group | counters->by_usage;

    if (set != 0 && atomic_exchange(&last, set) != set)
        weft_recorder_define_text(WEFT_RECORD_DEFINE_COUNTERS, 0, set, "");
}

static void
read_raw(WeftCounters *counters, uint64_t values[WEFT_N_OWN_COUNTERS])
{
    uint64_t group[1 + WEFT_N_OWN_COUNTERS] = {0};
    struct rusage usage = {0};
    const bool is_open = counters->n_open > 0 && is_own(counters, 0);

    /* Without the library's read, which a thread can be cancelled in. A pinned group that has lost
     * its place on the processor gives nothing. */
    if (counters->n_open > 0 &&
        (!is_open || syscall(SYS_read, counters->descriptors[0], group, sizeof group) <= 0 ||
         group[0] != counters->n_open)) {
        note_missing(counters->in_group, is_open ? WEFT_COUNTER_BUSY : WEFT_COUNTER_NO_DESCRIPTOR);
        close_group(counters);
        define_set(counters);
    }
    if (counters->by_usage)
        getrusage(RUSAGE_THREAD, &usage);
    values[WEFT_COUNTER_PAGE_FAULTS] = (uint64_t)(usage.ru_minflt + usage.ru_majflt);
    values[WEFT_COUNTER_CONTEXT_SWITCHES] = (uint64_t)(usage.ru_nvcsw + usage.ru_nivcsw);
    for (WeftOwnCounter counter = 0, position = 1; counter < WEFT_N_OWN_COUNTERS; counter++) {
        if (counters->in_group & 1U << counter)
            values[counter] = group[position++];
    }
}

void
weft_counters_open(WeftThread *thread)
{
    WeftCounters *counters = weft_options.counters ? calloc(1, sizeof *counters) : NULL;

    if (!counters)
        return;
    for (WeftOwnCounter counter = 0; counter < WEFT_N_OWN_COUNTERS; counter++) {
        const int error = weft_options.counters & 1U << counter ? open_event(counters, counter) : 0;

        if (error && USAGE_COUNTERS & 1U << counter)
            counters->by_usage |= 1U << counter;
        else if (error)
            note_missing(1U << counter, explain(error, counters->n_open > 0));
    }
    define_set(counters);
    read_raw(counters, counters->offsets);
    for (WeftOwnCounter counter = 0; counter < WEFT_N_OWN_COUNTERS; counter++)
        counters->offsets[counter] = thread->totals.counted[counter] - counters->offsets[counter];
    thread->counters = counters;
}

void
weft_counters_close(WeftThread *thread)
{
    const int program_errno = errno;

    if (thread->counters)
        close_group(thread->counters);
    free(thread->counters);
    thread->counters = NULL;
    errno = program_errno;
}

void
weft_counters_read(WeftThread *thread, WeftCountersRecord *record)
{
    const int program_errno = errno;
    WeftCounters *counters = thread->counters;
    uint64_t values[WEFT_N_OWN_COUNTERS] = {0};

    read_raw(counters, values);
    record->head = (WeftRecord){.type = WEFT_RECORD_COUNTERS,
                                .value = counters->in_group | counters->by_usage};
    for (WeftOwnCounter counter = 0, position = 0; counter < WEFT_N_OWN_COUNTERS; counter++) {
        if (record->head.value & 1U << counter)
            record->values[position++] = thread->totals.counted[counter] =
                values[counter] + counters->offsets[counter];
    }
    errno = program_errno;
}

static void
append(WeftThread *thread, const WeftCountersRecord *record)
{
    if (record->head.value != 0)
        weft_stream_writer_append(&thread->stream, &record->head,
                                  sizeof record->head +
                                      (size_t)__builtin_popcount(record->head.value) *
                                          sizeof *record->values);
}

void
weft_counters_write_call(WeftThread *thread, const WeftCountersRecord *start)
{
    WeftCountersRecord end;

    weft_counters_read(thread, &end);
    end.head.small = 1;
    append(thread, start);
    append(thread, &end);
}

void
weft_counters_write_slowly(WeftThread *thread)
{
    WeftCountersRecord record;

    weft_counters_read(thread, &record);
    append(thread, &record);
}
