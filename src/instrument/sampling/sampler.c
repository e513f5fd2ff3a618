#include "config.h"

#include "instrument/sampling/sampler.h"

#include "instrument/attendant.h"
#include "instrument/options.h"
#include "instrument/pause.h"
#include "instrument/sampling/capture.h"
#include "instrument/sampling/stacks.h"
#include "instrument/sampling/waits.h"

#include <dirent.h>
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#define SAMPLING_SIGNAL SIGURG

enum {
    NS_PER_SECOND = 1000000000,
    INTERVAL_NS = 100000000,
    /* For the threads to answer. */
    LAST_STACKS_NS = 200000000,
    /* How Linux names the clock of another thread. */
    CLOCK_BITS = 3,
    THREAD_CLOCK = 6,
};

typedef struct Task {
    struct Task *next;
    pid_t id;
    WeftThread *thread; /* NULL while it has no stream. */
    timer_t timer;
    bool has_timer;
    bool is_present;
    WeftNanoseconds used; /* Its processor time at the last look. */
    bool is_known_blocked;
} Task;

static struct {
    pthread_mutex_t lock;
    WeftJournalWriter *journal; /* NULL unless stacks can be taken. */
    Task *tasks;
    struct sigaction earlier;
    atomic_bool has_hung;
} sampler = {PTHREAD_MUTEX_INITIALIZER};

static pid_t
get_own_task(void)
{
    return (pid_t)syscall(SYS_gettid);
}

/* The program's other handlers still run meanwhile. */
static _Noreturn void
stay(const ucontext_t *context)
{
    for (;;)
        sigsuspend(&context->uc_sigmask);
}

static void
pass_on(int number, siginfo_t *signal, void *context)
{
    if (sampler.earlier.sa_handler == SIG_DFL || sampler.earlier.sa_handler == SIG_IGN)
        return;
    if (sampler.earlier.sa_flags & SA_SIGINFO)
        sampler.earlier.sa_sigaction(number, signal, context);
    else
        sampler.earlier.sa_handler(number);
}

static void
take_signal(int number, siginfo_t *signal, void *context)
{
    const int program_errno = errno;
    const bool is_sample = signal->si_code == SI_TIMER && signal->si_value.sival_ptr == &sampler;

    if (is_sample && !weft_pause_is_on() && !sampler.has_hung) {
        weft_capture_take(
            context, &weft_thread, get_own_task(),
            (uint16_t)(signal->si_overrun < UINT16_MAX ? signal->si_overrun + 1 : UINT16_MAX));
    } else if (sampler.has_hung && signal->si_code == SI_TKILL) {
        weft_capture_take(context, &weft_thread, get_own_task(), 0);
        if (!weft_thread.is_busy)
            stay(context);
    } else if (!is_sample) {
        pass_on(number, signal, context);
    }
    errno = program_errno;
}

/* One that is the program's is sent again. */
static void
discard_pending(void)
{
    const int program_errno = errno;
    siginfo_t signal;
    sigset_t set;

    sigemptyset(&set);
    sigaddset(&set, SAMPLING_SIGNAL);
    if (syscall(SYS_rt_sigtimedwait, &set, &signal, &(struct timespec){0}, NSIG / CHAR_BIT) > 0 &&
        !(signal.si_code == SI_TIMER && signal.si_value.sival_ptr == &sampler))
        syscall(SYS_rt_tgsigqueueinfo, getpid(), get_own_task(), SAMPLING_SIGNAL, &signal);
    errno = program_errno;
}

static bool
take_over_signal(void)
{
    struct sigaction action = {.sa_sigaction = take_signal, .sa_flags = SA_SIGINFO | SA_RESTART};

    sigfillset(&action.sa_mask);
    return sigaction(SAMPLING_SIGNAL, &action, &sampler.earlier) == 0;
}

static bool
has_signal(void)
{
    struct sigaction action;

    return sigaction(SAMPLING_SIGNAL, NULL, &action) == 0 && action.sa_sigaction == take_signal;
}

static clockid_t
get_clock(const Task *task)
{
    return (clockid_t)(~(unsigned)task->id << CLOCK_BITS | THREAD_CLOCK);
}

static void
start_timer(Task *task)
{
    const struct timespec period = {(time_t)(weft_options.sample_period / NS_PER_SECOND),
                                    (long)(weft_options.sample_period % NS_PER_SECOND)};
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID,
                             .sigev_signo = SAMPLING_SIGNAL,
                             .sigev_value.sival_ptr = &sampler};

    event._sigev_un._tid = task->id;
    task->has_timer = has_signal() && timer_create(get_clock(task), &event, &task->timer) == 0;
    if (task->has_timer)
        timer_settime(task->timer, 0, &(struct itimerspec){period, period}, NULL);
}

/* These need the lock. NULL if there is no memory. */
static Task *
find_task(pid_t id)
{
    Task *task = sampler.tasks;

    while (task && task->id != id)
        task = task->next;
    if (!task && (task = malloc(sizeof *task))) {
        *task = (Task){sampler.tasks, id};
        sampler.tasks = task;
        if (weft_options.sample_period > 0)
            start_timer(task);
    }
    if (task)
        task->is_present = true;
    return task;
}

static void
remove_absent(void)
{
    for (Task **link = &sampler.tasks; *link;) {
        Task *task = *link;

        if (task->is_present) {
            link = &task->next;
            continue;
        }
        if (task->has_timer)
            timer_delete(task->timer);
        *link = task->next;
        free(task);
    }
}

static void
find_tasks(void)
{
    DIR *tasks = opendir("/proc/self/task");

    if (!tasks)
        return;
    for (Task *task = sampler.tasks; task; task = task->next)
        task->is_present = task->thread != NULL;
    for (const struct dirent *entry; (entry = readdir(tasks));) {
        if (*entry->d_name != '.')
            find_task((pid_t)strtol(entry->d_name, NULL, 10));
    }
    closedir(tasks);
    remove_absent();
}

/* Otherwise its last sample would pass for where it is. */
static void
look_whether_blocked(Task *task)
{
    const WeftNanoseconds used = weft_read_clock(get_clock(task));

    if (used == task->used && !task->is_known_blocked && !weft_pause_is_on())
        weft_capture_take_blocked(task->thread, task->id);
    task->is_known_blocked = used == task->used;
    task->used = used;
}

/* A program that takes the signal for itself must not get it all the time. */
static void
give_up(void)
{
    for (Task *task = sampler.tasks; task; task = task->next) {
        if (task->has_timer)
            timer_delete(task->timer);
        task->has_timer = false;
    }
}

static WeftNanoseconds
attend(WeftNanoseconds now)
{
    const bool goes_on = has_signal() && !sampler.journal->is_stopped;
    bool has_timers = false;

    pthread_mutex_lock(&sampler.lock);
    (goes_on ? find_tasks : give_up)();
    for (Task *task = sampler.tasks; task && goes_on && !sampler.has_hung; task = task->next) {
        if (task->thread && task->thread->stream.id == WEFT_FIRST_THREAD_STREAM)
            look_whether_blocked(task);
    }
    for (const Task *task = sampler.tasks; task; task = task->next)
        has_timers |= task->has_timer;
    pthread_mutex_unlock(&sampler.lock);
    weft_stacks_write(sampler.journal);
    if (!has_timers)
        weft_recorder_note_omission(WEFT_OMISSION_SAMPLES, NULL);
    return has_timers ? now + INTERVAL_NS : WEFT_CHORE_DONE;
}

void
weft_sampler_start(WeftJournalWriter *journal)
{
    /* The last stacks stand for no time, but their archive needs a sampler all the same. */
    const WeftTimeRecord record = {{.type = WEFT_RECORD_DEFINE_SAMPLER},
                                   weft_options.sample_period ? weft_options.sample_period
                                                              : weft_options.hang_after};

    if (!(journal->header->traits & WEFT_JOURNAL_HAS_STACKS) || !weft_capture_prepare())
        return;
    sampler.journal = journal;
    weft_recorder_define(&record.head, sizeof record, NULL, 0);
    if (weft_options.sample_period > 0 &&
        !(take_over_signal() && weft_attendant_start("weft-sampler", attend))) {
        sampler.journal = NULL;
        weft_recorder_note_omission(WEFT_OMISSION_SAMPLES, NULL);
    } else if (weft_options.sample_period > 0) {
        weft_waits_divert(discard_pending);
    }
}

static void
set_thread(WeftThread *thread)
{
    if (!sampler.journal)
        return;
    pthread_mutex_lock(&sampler.lock);

    Task *task = find_task(get_own_task());
    if (task) {
        task->thread = thread;
        task->is_present = thread != NULL;
    }
    remove_absent();
    pthread_mutex_unlock(&sampler.lock);
}

void
weft_sampler_add_thread(WeftThread *thread)
{
    set_thread(thread);
}

void
weft_sampler_remove_thread(void)
{
    set_thread(NULL);
}

void
weft_sampler_take_last_stacks(void)
{
    if (!sampler.journal || (!has_signal() && !take_over_signal()))
        return;
    sampler.has_hung = true;
    pthread_mutex_lock(&sampler.lock);
    for (const Task *task = sampler.tasks; task; task = task->next) {
        if (task->thread)
            syscall(SYS_tgkill, getpid(), task->id, SAMPLING_SIGNAL);
    }
    pthread_mutex_unlock(&sampler.lock);
    nanosleep(&(struct timespec){.tv_nsec = LAST_STACKS_NS}, NULL);
    weft_stacks_write(sampler.journal);
}

void
weft_sampler_finish(void)
{
    if (sampler.journal && !weft_thread.is_busy)
        weft_stacks_write(sampler.journal);
}

void
weft_sampler_disown(void)
{
    sampler.journal = NULL;
}
