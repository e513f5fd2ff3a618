#include "config.h"

#include "instrument/watchdog.h"

#include "instrument/attendant.h"
#include "instrument/options.h"
#include "instrument/recorder.h"
#include "instrument/sampling/sampler.h"
#include "instrument/scratch.h"
#include "journal/folder.h"
#include "journal/hang-watch.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    FILE_MODE = 0666,
    /* Another's progress shows up to this many looks late. */
    LATE_LOOKS = 2,
};

atomic_bool weft_watchdog_awaits_progress;

static struct {
    const WeftJournalWriter *journal;
    atomic_bool is_resting;
    struct timespec seen;  /* The time of the ranks' file. */
    uint64_t n_idle_looks; /* Not a time: a job may be suspended, and then goes on. */
    bool has_hung;
} watchdog;

static int
open_file(const char *name, int flags)
{
    char path[PATH_MAX];

    return snprintf(path, sizeof path, "%s/%s", weft_recorder_get_folder(), name) < PATH_MAX
               ? open(path, O_WRONLY | O_CLOEXEC | flags, FILE_MODE)
               : -1;
}

/* Returns whether any rank has got on since the last look, or may have. One touch is enough for
 * all. It is opened each time, which makes NFS ask its server. */
static bool
exchange_news(bool has_progressed)
{
    const int descriptor = open_file(WEFT_PROGRESS_NAME, O_CREAT);
    struct stat status;

    if (descriptor < 0)
        return true;

    const bool is_known = fstat(descriptor, &status) == 0;
    const bool is_new =
        !is_known || memcmp(&status.st_mtim, &watchdog.seen, sizeof watchdog.seen) != 0;
    if (is_known && !is_new && has_progressed && futimens(descriptor, NULL) == 0)
        fstat(descriptor, &status);
    if (is_known)
        watchdog.seen = status.st_mtim;
    close(descriptor);
    return is_new || has_progressed;
}

static WeftNanoseconds
watch(WeftNanoseconds now)
{
    const WeftNanoseconds interval = weft_hang_watch_get_interval(weft_options.hang_after);

    /* No `weft record` has ended it. */
    if (watchdog.has_hung)
        kill(getpid(), SIGKILL);
    if (watchdog.is_resting)
        return WEFT_CHORE_DONE;

    /* Once recording has stopped, no call is seen. */
    const bool has_progressed =
        !atomic_exchange(&weft_watchdog_awaits_progress, true) || watchdog.journal->is_stopped;
    watchdog.n_idle_looks = exchange_news(has_progressed) ? 0 : watchdog.n_idle_looks + 1;
    if (watchdog.n_idle_looks < weft_options.hang_after / interval + LATE_LOOKS)
        return now + interval;

    const int marker = open_file(WEFT_HUNG_NAME, O_CREAT);
    if (marker < 0)
        return WEFT_CHORE_DONE;
    close(marker);
    watchdog.has_hung = true;
    weft_sampler_take_last_stacks();
    weft_scratch_drain();
    return now + 2 * WEFT_HANG_REPORT_NS;
}

void
weft_watchdog_start(void)
{
    watchdog.journal = weft_thread.stream.journal;
    if (weft_options.hang_after > 0)
        weft_attendant_start("weft-watchdog", watch);
}

void
weft_watchdog_rest(void)
{
    watchdog.is_resting = true;
}
