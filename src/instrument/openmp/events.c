#include "config.h"

#include "instrument/openmp/events.h"

#include "instrument/counters.h"
#include "instrument/modules.h"
#include "instrument/options.h"
#include "instrument/pause.h"
#include "instrument/placement.h"
#include "instrument/seats.h"
#include "instrument/watchdog.h"

#include <errno.h>

enum {
    /* Locks share these, so an order may skip numbers. */
    N_LOCK_ORDERS = 1021,
    CACHE_LINE = 64,
};

static WeftModule own;

static void
find_own(void)
{
    const int program_errno = errno;

    weft_modules_find((uintptr_t)find_own, &own);
    errno = program_errno;
}

static void
note_omission(void)
{
    static atomic_bool is_noted;
    WeftThread *thread = is_noted ? NULL : weft_recorder_enter();

    if (thread) {
        is_noted = true;
        weft_recorder_define_text(WEFT_RECORD_OMISSION, 0, 0, WEFT_OMISSION_TEAMS);
        weft_recorder_leave(thread);
    }
}

bool
weft_openmp_is_wanted(void)
{
    if (!weft_options.has_teams && weft_options.has_openmp) {
        note_omission();
        return false;
    }
    return weft_options.has_openmp &&
           atomic_load_explicit(&weft_recorder_is_wanted, memory_order_relaxed);
}

/* A team is recorded whole or not at all, whenever a pause begins. */
static WeftThread *
enter(void)
{
    const WeftTeamPart *team = &weft_thread.team;

    return weft_options.has_openmp && weft_options.has_teams && !team->is_muted &&
                   (team->code || !weft_pause_is_on())
               ? weft_recorder_enter()
               : NULL;
}

/* Stamps it, writes it, and leaves. */
static inline void
finish(WeftThread *thread, WeftTimeRecord *record, size_t size)
{
    record->time = weft_stopwatch_read(&thread->stopwatch);
    weft_stream_writer_append(&thread->stream, &record->head, size);
    weft_recorder_leave(thread);
}

static void
finish_counted(WeftThread *thread, WeftRecordType type, uint16_t small, uint32_t value)
{
    weft_counters_write(thread);
    finish(thread, &(WeftTimeRecord){{.type = (uint8_t)type, .small = small, .value = value}},
           sizeof(WeftTimeRecord));
}

/* A call that ends a function returns straight to the recorder. */
static WeftLocalCode
find_code(WeftThread *thread, WeftConstruct construct, uintptr_t address)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, find_own);
    if (address == 0 || address - own.start < own.size)
        address = thread->team.code;
    return weft_codes_find(thread, construct, address)->id;
}

WeftFork
weft_openmp_fork(uintptr_t code, uint32_t n_requested)
{
    WeftThread *thread = enter();
    WeftFork fork = {code, .is_recorded = thread != NULL, .outer = weft_thread.team};

    weft_watchdog_note_progress();
    if (thread) {
        fork.master = thread->stream.id - WEFT_FIRST_THREAD_STREAM;
        fork.fork = thread->totals.n_forks++;
        finish(thread, &(WeftTimeRecord){{.type = WEFT_RECORD_FORK, .value = n_requested}},
               sizeof(WeftTimeRecord));
    }
    return fork;
}

void
weft_openmp_take_part(const WeftFork *fork, uint32_t number)
{
    weft_thread.team =
        (WeftTeamPart){number, !fork->is_recorded, fork->code ? fork->code : weft_code_of_entry(0)};
    weft_thread.is_worker |= number > 0 && !weft_thread.stream.journal;

    WeftThread *thread = enter();
    if (!thread)
        return;

    WeftTeamRecord record = {{{.type = WEFT_RECORD_TEAM,
                               .small = (uint16_t)number,
                               .value = find_code(thread, WEFT_CONSTRUCT_PARALLEL, fork->code)}},
                             fork->master,
                             fork->fork};
    /* A runtime may bind a thread only now. */
    thread->n_parts++;
    if ((thread->n_parts & (thread->n_parts - 1)) == 0)
        weft_placement_note_thread(thread);
    if (weft_options.keeps_totals)
        weft_seats_take(thread, &record);
    weft_counters_write(thread);
    finish(thread, &record.timed, sizeof record);
}

void
weft_openmp_join(const WeftFork *fork)
{
    WeftThread *thread = fork->is_recorded ? weft_recorder_enter() : NULL;
    WeftTimeRecord record = {{.type = WEFT_RECORD_JOIN}};

    if (thread) {
        weft_counters_write(thread);
        finish(thread, &record, sizeof record);
        weft_seats_tell_join(fork->master, fork->fork, record.time);
    }
    weft_thread.team = fork->outer;
}

void
weft_openmp_begin(WeftConstruct construct, uintptr_t address)
{
    WeftThread *thread = enter();

    if (thread)
        finish_counted(thread, WEFT_RECORD_BEGIN, (uint16_t)construct,
                       find_code(thread, construct, address));
}

void
weft_openmp_end(WeftConstruct construct)
{
    WeftThread *thread = enter();

    if (thread)
        finish_counted(thread, WEFT_RECORD_END, (uint16_t)construct, 0);
}

static uint32_t
name_lock(uint64_t address)
{
    return (uint32_t)(address >> 2 ^ address >> 34);
}

void
weft_openmp_acquire(uintptr_t lock)
{
    static struct {
        _Alignas(CACHE_LINE) atomic_uint next;
    } orders[N_LOCK_ORDERS];
    WeftThread *thread = enter();

    if (!thread)
        return;

    WeftLockRecord record = {
        {{.type = WEFT_RECORD_ACQUIRE, .value = name_lock(lock)}},
        atomic_fetch_add_explicit(&orders[name_lock(lock) % N_LOCK_ORDERS].next, 1,
                                  memory_order_relaxed)};
    finish(thread, &record.timed, sizeof record);
}

void
weft_openmp_release(uintptr_t lock)
{
    WeftThread *thread = enter();

    if (thread)
        finish(thread, &(WeftTimeRecord){{.type = WEFT_RECORD_RELEASE, .value = name_lock(lock)}},
               sizeof(WeftTimeRecord));
}

WeftTeamTask
weft_openmp_create_task(void)
{
    WeftThread *thread = enter();

    if (!thread)
        return (WeftTeamTask){0};
    thread->totals.n_tasks += 1U + (thread->totals.n_tasks == UINT32_MAX);

    WeftTeamTaskRecord record = {{{.type = WEFT_RECORD_TASK_CREATED}},
                                 {thread->team.number, thread->totals.n_tasks}};
    finish(thread, &record.timed, sizeof record);
    return record.task;
}

void
weft_openmp_add_dependence(WeftDependenceKind kind, uintptr_t address)
{
    WeftThread *thread = enter();
    const WeftDependenceRecord record = {{.type = WEFT_RECORD_DEPENDENCE, .small = (uint16_t)kind},
                                         address};

    if (thread) {
        weft_stream_writer_append(&thread->stream, &record.head, sizeof record);
        weft_recorder_leave(thread);
    }
}

bool
weft_openmp_run_task(WeftTeamTask task, uintptr_t code)
{
    WeftThread *thread = task.generation > 0 ? enter() : NULL;

    if (!thread)
        return false;

    WeftTeamTaskRecord record = {
        {{.type = WEFT_RECORD_TASK_RUNS, .value = find_code(thread, WEFT_CONSTRUCT_TASK, code)}},
        task};
    weft_counters_write(thread);
    finish(thread, &record.timed, sizeof record);
    return true;
}

void
weft_openmp_stop_task(bool is_complete)
{
    WeftThread *thread = weft_recorder_enter();

    if (thread)
        finish_counted(thread, WEFT_RECORD_TASK_STOPS, is_complete, 0);
}
