#include "config.h"

#include "cli/child.h"

#include "trace/error.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    STATUS_NOT_EXECUTABLE = 126,
    STATUS_NOT_FOUND = 127,
    STATUS_SIGNALLED = 128,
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

static WeftEnding
wait_for(pid_t child, const sigset_t *signals)
{
    int status = 0;

    while (waitpid(child, &status, WNOHANG) == 0) {
        siginfo_t signal;

        /* What the terminal sends has reached the whole process group, the child included. */
        if (sigwaitinfo(signals, &signal) > 0 && signal.si_signo != SIGCHLD &&
            signal.si_code != SI_KERNEL)
            kill(child, signal.si_signo);
    }
    if (WIFSIGNALED(status))
        return (WeftEnding){STATUS_SIGNALLED + WTERMSIG(status), WTERMSIG(status)};
    return (WeftEnding){WEXITSTATUS(status), 0};
}

/* The signals stay blocked afterwards: a launcher's SIGTERM must not cut the conversion short. */
WeftEnding
weft_child_run(char **command, char **environment, GError **error)
{
    const struct sigaction by_default = {.sa_handler = SIG_DFL};
    struct sigaction original_action;
    sigset_t original_mask;
    sigset_t signals;

    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    for (guint i = 0; i < G_N_ELEMENTS(passed_signals); i++)
        sigaddset(&signals, passed_signals[i]);
    sigaction(SIGCHLD, &by_default, &original_action);
    sigprocmask(SIG_BLOCK, &signals, &original_mask);

    pid_t child = start(command, environment, &original_mask, &original_action);
    if (child > 0)
        return wait_for(child, &signals);

    int error_number = errno;
    g_set_error(error, WEFT_ERROR, WEFT_ERROR_FAILED, _("Cannot run “%s”: %s."), command[0],
                g_strerror(error_number));
    return (WeftEnding){error_number == ENOENT ? STATUS_NOT_FOUND : STATUS_NOT_EXECUTABLE, 0};
}
