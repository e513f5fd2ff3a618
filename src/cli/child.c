#include "config.h"

#include "cli/child.h"

#include "cli/descendants.h"
#include "journal/folder.h"
#include "journal/hang-watch.h"
#include "trace/error.h"
#include "trace/recording.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    STATUS_NOT_EXECUTABLE = 126,
    STATUS_NOT_FOUND = 127,
    STATUS_SIGNALLED = 128,
    PULSE_US = 500000,
};

static const int passed_signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};

/* Returns the child, or -1 with errno set. Unlike GLib's spawning, this keeps the descriptors that
 * launchers pass down, and the dispositions of signals. */
static pid_t
start(char **command, char **environment, const sigset_t *original_mask,
      const struct sigaction *original_action)
{
    int report[2];
    int error_number = 0;

    if (pipe2(report, O_CLOEXEC) != 0)
        return -1;

    pid_t child = fork();
    if (child == 0) {
        sigaction(SIGCHLD, original_action, NULL);
        sigprocmask(SIG_SETMASK, original_mask, NULL);
        execvpe(command[0], command, environment);
        error_number = errno;
        _exit(write(report[1], &error_number, sizeof error_number) < 0 ? STATUS_NOT_EXECUTABLE
                                                                       : STATUS_NOT_FOUND);
    }

    error_number = child < 0 ? errno : 0;
    close(report[1]);
    if (child > 0 && read(report[0], &error_number, sizeof error_number) > 0)
        waitpid(child, NULL, 0);
    close(report[0]);
    errno = error_number;
    return error_number ? -1 : child;
}

static void
take_pulse(const WeftChild *child, WeftPulse *pulse, gboolean has_ended)
{
    *pulse = (WeftPulse){(guint64)g_get_real_time() * 1000, has_ended};
    if (child->pulse_folder)
        weft_recording_write_pulse(child->pulse_folder, *pulse);
}

/* Looks seldom: each rank may have a `weft record` of its own, and the file system is shared. */
static gboolean
has_hung(const WeftChild *child, gint64 *next_look)
{
    if (child->hang_after_ns == 0 || g_get_monotonic_time() < *next_look)
        return FALSE;
    *next_look = g_get_monotonic_time() +
                 (gint64)(weft_hang_watch_get_interval(child->hang_after_ns) / 1000);

    g_autofree char *marker = g_build_filename(child->journals, WEFT_HUNG_NAME, NULL);
    return g_file_test(marker, G_FILE_TEST_EXISTS);
}

/* A terminal signals the whole process group, and Slurm all processes of a step, unless it means
 * the batch script alone. A second SIGTERM would cut short what the program does on the first. */
static gboolean
has_reached_child(const siginfo_t *signal)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/comm", (int)signal->si_pid);
    g_autofree char *sender = NULL;

    return signal->si_code == SI_KERNEL ||
           (g_file_get_contents(path, &sender, NULL, NULL) &&
            g_str_has_prefix(sender, "slurmstepd") &&
            (g_getenv("SLURM_STEP_ID") || signal->si_pid != getppid()));
}

/* The pulse stops when the command is told to end: what follows is only its dying. */
static WeftEnding
wait_for(const WeftChild *child, pid_t process, const sigset_t *signals)
{
    const gint64 deadline =
        child->timeout_s > 0 ? g_get_monotonic_time() + (gint64)(child->timeout_s * G_USEC_PER_SEC)
                             : G_MAXINT64;
    WeftEnding ending = {.has_started = TRUE};
    gint64 next_look = 0;
    gboolean is_told = FALSE;
    int status = 0;

    for (pid_t ended; (ended = waitpid(-1, &status, WNOHANG)) != process && ended >= 0;) {
        const gint64 left = deadline - g_get_monotonic_time();
        siginfo_t signal = {0};

        if (ended > 0)
            continue;
        if (left > 0)
            sigtimedwait(signals, &signal,
                         &(struct timespec){.tv_nsec = MIN(left, PULSE_US) * 1000});
        if (!is_told)
            take_pulse(child, &ending.pulse, FALSE);
        ending.has_hung = has_hung(child, &next_look);
        if (ending.has_hung) {
            g_usleep(weft_hang_watch_get_grace(child->hang_after_ns) / 1000);
            take_pulse(child, &ending.pulse, FALSE);
            if (child->on_hang)
                child->on_hang(child);
        }
        if (left <= 0 || ending.has_hung) {
            weft_descendants_end();
            ending.has_timed_out = TRUE;
            ending.status = STATUS_SIGNALLED + SIGTERM;
            return ending;
        }

        if (signal.si_signo != 0 && signal.si_signo != SIGCHLD && signal.si_signo != SIGXFSZ &&
            !has_reached_child(&signal))
            kill(process, signal.si_signo);
        is_told |= signal.si_signo == SIGINT || signal.si_signo == SIGTERM;
    }
    if (!is_told)
        take_pulse(child, &ending.pulse, TRUE);
    ending.status = WIFSIGNALED(status) ? STATUS_SIGNALLED + WTERMSIG(status) : WEXITSTATUS(status);
    return ending;
}

/* The signals stay blocked afterwards: a launcher's SIGTERM must not cut the conversion short. */
WeftEnding
weft_child_run(const WeftChild *child, GError **error)
{
    const struct sigaction by_default = {.sa_handler = SIG_DFL};
    struct sigaction original_action;
    sigset_t original_mask;
    sigset_t signals;

    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    sigaddset(&signals, SIGXFSZ);
    for (guint i = 0; i < G_N_ELEMENTS(passed_signals); i++)
        sigaddset(&signals, passed_signals[i]);
    sigaction(SIGCHLD, &by_default, &original_action);
    sigprocmask(SIG_BLOCK, &signals, &original_mask);

    if (child->timeout_s > 0 || child->hang_after_ns > 0)
        prctl(PR_SET_CHILD_SUBREAPER, 1);

    pid_t process = start(child->command, child->environment, &original_mask, &original_action);
    if (process > 0)
        return wait_for(child, process, &signals);

    int error_number = errno;
    g_set_error(error, WEFT_ERROR, WEFT_ERROR_FAILED, _("Cannot run “%s”: %s."), child->command[0],
                g_strerror(error_number));
    return (WeftEnding){.status =
                            error_number == ENOENT ? STATUS_NOT_FOUND : STATUS_NOT_EXECUTABLE};
}
