#include "config.h"

#include "cli/sense/jobs.h"

#include "cli/descendants.h"
#include "command/command.h"
#include "parallel/load/options.h"
#include "trace/error.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    STATUS_SIGNALLED = 128,
    MOMENT_MS = 20,
    MAX_JOBS = 4,
    MAX_LINE = 4096,
    /* How long a load gets to stop by itself. */
    COURTESY_US = 1500000,
};

static volatile sig_atomic_t interruption;

static void
interrupt(int signal)
{
    interruption = signal;
}

void
weft_sense_jobs_prepare(void)
{
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    signal(SIGCHLD, SIG_DFL);
    weft_command_catch_endings(interrupt);
}

int
weft_sense_jobs_get_interruption(void)
{
    return interruption;
}

typedef struct {
    int log;
    gboolean is_load;
} Setup;

/* Ctrl-C is for this process to hear, and if that is killed outright, the launcher is told. */
static void
set_up_child(gpointer data)
{
    const Setup *setup = data;

    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    dup2(setup->log, STDERR_FILENO);
    if (!setup->is_load)
        dup2(setup->log, STDOUT_FILENO);
}

gboolean
weft_sense_job_start(WeftSenseJob *job, GStrv command, GStrv environment, int log, gboolean is_load,
                     GError **error)
{
    g_autoptr(GError) cause = NULL;

    *job = (WeftSenseJob){.output = -1};
    if (!g_spawn_async_with_pipes(NULL, command, environment,
                                  G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, set_up_child,
                                  &(Setup){log, is_load}, &job->process, NULL,
                                  is_load ? &job->output : NULL, NULL, &cause)) {
        *job = (WeftSenseJob){0};
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_FAILED, _("Cannot run “%s”: %s."), command[0],
                    cause->code == G_SPAWN_ERROR_NOENT   ? g_strerror(ENOENT)
                    : cause->code == G_SPAWN_ERROR_ACCES ? g_strerror(EACCES)
                                                         : cause->message);
        return FALSE;
    }
    job->line = g_string_new(NULL);
    job->marks = g_array_new(FALSE, FALSE, sizeof(WeftLoadMark));
    return TRUE;
}

/* A launcher may put a label in front. */
static void
take_line(WeftSenseJob *job)
{
    const char *word = strstr(job->line->str, WEFT_LOAD_PROGRESS_WORD " ");
    WeftLoadMark mark = {g_get_real_time()};
    char *rest = NULL;

    if (word) {
        mark.seconds = g_ascii_strtod(word + strlen(WEFT_LOAD_PROGRESS_WORD), &rest);
        mark.rounds = g_ascii_strtod(rest, NULL);
        g_array_append_val(job->marks, mark);
    }
    g_string_truncate(job->line, 0);
}

static void
read_output(WeftSenseJob *job)
{
    char bytes[MAX_LINE];
    const ssize_t length = read(job->output, bytes, sizeof bytes);

    for (ssize_t i = 0; i < length; i++) {
        if (bytes[i] == '\n')
            take_line(job);
        else if (job->line->len < MAX_LINE)
            g_string_append_c(job->line, bytes[i]);
    }
    if (length <= 0) {
        close(job->output);
        job->output = -1;
    }
}

void
weft_sense_jobs_watch(WeftSenseJob *jobs, guint n_jobs)
{
    struct pollfd outputs[MAX_JOBS] = {{0}};
    int status = 0;

    g_assert(n_jobs <= MAX_JOBS);
    for (guint i = 0; i < n_jobs; i++)
        outputs[i] = (struct pollfd){jobs[i].process ? jobs[i].output : -1, POLLIN};
    poll(outputs, n_jobs, MOMENT_MS);
    for (guint i = 0; i < n_jobs; i++) {
        if (outputs[i].revents)
            read_output(&jobs[i]);
    }
    for (pid_t ended; (ended = waitpid(-1, &status, WNOHANG)) > 0;) {
        for (WeftSenseJob *job = jobs; job < jobs + n_jobs; job++) {
            if (job->process != ended)
                continue;
            job->has_ended = TRUE;
            job->status =
                WIFSIGNALED(status) ? STATUS_SIGNALLED + WTERMSIG(status) : WEXITSTATUS(status);
        }
    }
}

static gboolean
has_running_load(const WeftSenseJob *jobs, guint n_jobs)
{
    for (const WeftSenseJob *job = jobs; job < jobs + n_jobs; job++) {
        if (job->process && !job->has_ended && job->marks->len > 0)
            return TRUE;
    }
    return FALSE;
}

/* Launchers pass SIGUSR1 on, so a load can end in order, which is also the quickest. */
void
weft_sense_jobs_end(WeftSenseJob *jobs, guint n_jobs)
{
    const gint64 deadline = g_get_monotonic_time() + COURTESY_US;

    for (guint i = 0; i < n_jobs; i++) {
        if (has_running_load(&jobs[i], 1))
            kill(jobs[i].process, SIGUSR1);
    }
    while (has_running_load(jobs, n_jobs) && g_get_monotonic_time() < deadline)
        weft_sense_jobs_watch(jobs, n_jobs);
    weft_descendants_end();
    while (waitpid(-1, NULL, WNOHANG) > 0)
        continue;
    for (WeftSenseJob *job = jobs; job < jobs + n_jobs; job++) {
        if (!job->process)
            continue;
        if (job->output >= 0)
            close(job->output);
        g_string_free(job->line, TRUE);
        g_array_unref(job->marks);
        *job = (WeftSenseJob){0};
    }
}

/* Between the marks around @time, by the load's own clock. The mark that came soonest after it was
 * made tells how the two clocks stand. */
static double
find_rounds(const GArray *marks, gint64 time)
{
    const WeftLoadMark *all = &g_array_index(marks, WeftLoadMark, 0);
    double start = INFINITY;

    for (guint i = 0; i < marks->len; i++)
        start = MIN(start, (double)(all[i].heard - all[0].heard) / G_USEC_PER_SEC - all[i].seconds);
    for (guint i = 1; i < marks->len; i++) {
        const double seconds = (double)(time - all[0].heard) / G_USEC_PER_SEC - start;

        if (all[i].seconds >= seconds && all[i].seconds > all[i - 1].seconds)
            return all[i - 1].rounds + (all[i].rounds - all[i - 1].rounds) *
                                           (seconds - all[i - 1].seconds) /
                                           (all[i].seconds - all[i - 1].seconds);
    }
    return NAN;
}

double
weft_sense_job_find_rate(const WeftSenseJob *load, gint64 from, gint64 to)
{
    if (load->marks->len < 2 || to <= from)
        return NAN;
    return (find_rounds(load->marks, to) - find_rounds(load->marks, from)) * G_USEC_PER_SEC /
           (double)(to - from);
}
