#include "config.h"

#include "cli/sense/trial.h"

#include "analysis/sensitivity/estimate.h"
#include "analysis/values.h"
#include "cli/preload.h"
#include "cli/sense/energy.h"
#include "cli/sense/jobs.h"
#include "cli/sense/launcher-line.h"
#include "command/command.h"
#include "journal/folder.h"
#include "journal/reader.h"
#include "trace/files.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <math.h>
#include <unistd.h>

#define NS_PER_SECOND 1e9
#define TIMEOUT_FACTOR 100.0
#define LEAST_TIMEOUT_S 60.0
/* A load may have to wait for its nodes. */
#define LOAD_PATIENCE_S 600.0
/* How long the reference load runs alone, and at most beside its stand-in. */
#define REFERENCE_S 1.0
#define WARM_UP_S 0.2

enum {
    FILE_MODE = 0666,
    FOLDER_MODE = 0777,
    ENERGY_INTERVAL_US = 10000000,
};

enum {
    LOAD,
    PROGRAM, /* or its stand-in */
    N_JOBS,
};

typedef struct {
    const WeftTestbed *bench;
    WeftTrial *trial;
    WeftSenseJob jobs[N_JOBS];
    int log;
    char *journals;
    gint64 from; /* When the program, or its stand-in, was at work. */
    gint64 to;
} Run;

static gint64
to_microseconds(double seconds)
{
    return (gint64)(seconds * G_USEC_PER_SEC);
}

static gboolean
goes_on(const Run *run)
{
    return !run->trial->failure && !weft_sense_jobs_get_interruption();
}

static void
watch(Run *run)
{
    weft_sense_jobs_watch(run->jobs, N_JOBS);
    if (run->jobs[LOAD].has_ended && !run->trial->failure)
        run->trial->failure = g_strdup(WEFT_FAILURE_LOAD);
}

static void
pass_time(Run *run, double seconds)
{
    const gint64 end = g_get_monotonic_time() + to_microseconds(seconds);

    while (goes_on(run) && g_get_monotonic_time() < end)
        watch(run);
}

/* Until it has told of its progress once more, or failed. */
static void
await_mark(Run *run, const WeftSenseJob *load)
{
    const gint64 deadline = g_get_monotonic_time() + to_microseconds(LOAD_PATIENCE_S);

    for (const guint n_marks = load->marks->len; goes_on(run) && load->marks->len == n_marks;) {
        watch(run);
        if ((load->has_ended || g_get_monotonic_time() > deadline) && !run->trial->failure)
            run->trial->failure = g_strdup(WEFT_FAILURE_LOAD);
    }
}

static void
add_words(GPtrArray *command, const char *const *words)
{
    for (; *words; words++)
        g_ptr_array_add(command, (char *)*words);
}

static gboolean
start_load(Run *run, WeftSenseJob *job, GStrv launcher, const char *const *options,
           double intensity, GError **error)
{
    g_autofree char *level = weft_values_dup_number(intensity);
    g_autofree char *seed = g_strdup_printf("%u", run->bench->experiment->seed + run->trial->round);
    g_autoptr(GPtrArray) command = g_ptr_array_new();

    add_words(command, (const char *const *)launcher);
    add_words(command, (const char *[]){run->bench->weft, "load", "--progress", "--duration", "0",
                                        "--intensity", level, "--seed", seed, NULL});
    add_words(command, options);
    g_ptr_array_add(command, NULL);
    if (!weft_sense_job_start(job, (GStrv)command->pdata, NULL, run->log, TRUE, error))
        return FALSE;
    await_mark(run, job);
    return TRUE;
}

/* The sum over the launches of their slowest rank's. Also finds when that was. */
static void
read_spans(Run *run)
{
    g_autoptr(GPtrArray) paths = weft_files_list(run->journals, "", WEFT_SPAN_SUFFIX);
    guint64 launch = 0;
    double earlier = 0;
    double longest = 0;

    run->from = G_MAXINT64;
    for (guint i = 0; i < paths->len; i++) {
        g_autofree char *text = g_file_read_link(paths->pdata[i], NULL);
        const guint64 own = g_ascii_strtoull(strrchr(paths->pdata[i], '/') + 1, NULL, 16);
        const double seconds = text ? g_ascii_strtod(text, NULL) / NS_PER_SECOND : 0;
        GStatBuf status;

        if (g_lstat(paths->pdata[i], &status) != 0)
            continue;
        earlier += own != launch ? longest : 0;
        longest = own != launch ? seconds : MAX(longest, seconds);
        launch = own;

        const gint64 end = status.st_mtim.tv_sec * G_USEC_PER_SEC + status.st_mtim.tv_nsec / 1000;
        run->from = MIN(run->from, end - to_microseconds(seconds));
        run->to = MAX(run->to, end);
    }
    if (earlier + longest > 0)
        run->trial->seconds = earlier + longest;
    else
        run->trial->failure = g_strdup(WEFT_FAILURE_UNTIMED);
}

/* The recorder cannot slow what it does not trace. */
static void
warn_of_untraced(const Run *run)
{
    g_autoptr(GPtrArray) paths = weft_files_list(run->journals, "", WEFT_JOURNAL_SUFFIX);
    WeftJournal journal;
    WeftFailure failure;

    if (paths->len == 0 || !weft_journal_open(&journal, paths->pdata[0], &failure))
        return;

    WeftStream stream = weft_journal_get_stream(&journal, WEFT_DEFINITIONS_STREAM);
    for (const WeftRecord *record; (record = weft_stream_next(&stream));) {
        if (record->type == WEFT_RECORD_UNTRACED)
            weft_command_warn(
                _("The slower network does not reach this part of the program’s traffic: %s."),
                weft_record_get_text(record, offsetof(WeftTextRecord, text)));
    }
    weft_journal_close(&journal);
}

static double
find_quiet(const WeftExperiment *experiment, gsize offset)
{
    g_autoptr(GArray) values =
        weft_experiment_list(experiment, (WeftCondition){WEFT_TRIAL_QUIET}, offset);

    return weft_estimate_mean(values).value;
}

static void
await_program(Run *run)
{
    const double quiet = find_quiet(run->bench->experiment, offsetof(WeftTrial, whole_seconds));
    const double timeout = run->bench->timeout_s > 0 ? run->bench->timeout_s
                                                     : LEAST_TIMEOUT_S + TIMEOUT_FACTOR * quiet;
    const gint64 start = g_get_monotonic_time();
    const WeftSenseJob *program = &run->jobs[PROGRAM];
    g_autoptr(WeftEnergyMeter) meter = weft_energy_meter_new();

    for (gint64 metered = start; goes_on(run) && !program->has_ended;) {
        watch(run);

        const gint64 now = g_get_monotonic_time();
        if ((double)(now - start) / G_USEC_PER_SEC > timeout && !run->trial->failure)
            run->trial->failure = g_strdup(WEFT_FAILURE_TIMEOUT);
        if (now - metered > ENERGY_INTERVAL_US) {
            weft_energy_meter_read(meter);
            metered = now;
        }
    }
    if (goes_on(run) && program->status != 0)
        run->trial->failure = g_strdup_printf("status %d", program->status);
    if (goes_on(run)) {
        run->trial->joules = weft_energy_meter_read(meter);
        read_spans(run);
    }
    if (run->trial->condition.kind == WEFT_TRIAL_EMULATED && run->trial->round == 0)
        warn_of_untraced(run);
}

/* It is packed only so that its journals stay small. Nobody reads them. */
static gboolean
run_program(Run *run, GError **error)
{
    const WeftCondition condition = run->trial->condition;
    g_auto(GStrv) command = g_strdupv(run->bench->experiment->command);
    const WeftPreload preload = {
        .library = run->bench->library,
        .journals = run->journals,
        .owner = "sense",
        .skips_openmp = TRUE,
        .packing = "summary",
        .is_slowed =
            condition.kind >= WEFT_TRIAL_EMULATED && condition.kind <= WEFT_TRIAL_BANDWIDTH,
        .latency_ns = condition.kind == WEFT_TRIAL_LATENCY
                          ? (guint64)llround(condition.level * NS_PER_SECOND)
                          : 0,
        .bandwidth = condition.kind == WEFT_TRIAL_BANDWIDTH ? (guint64)condition.level : 0,
        .is_timed = TRUE,
    };
    g_auto(GStrv) environment = weft_preload_dup_environment(&preload, command, error);

    if (!environment ||
        !weft_sense_job_start(&run->jobs[PROGRAM], command, environment, run->log, FALSE, error))
        return FALSE;
    await_program(run);
    return TRUE;
}

static const char *const computing[] = {"--pattern", "compute", NULL};

/* It takes the program's place, so it is started as that would be. */
static gboolean
run_stand_in(Run *run, GError **error)
{
    const WeftExperiment *experiment = run->bench->experiment;
    g_auto(GStrv) launcher = weft_launcher_line_dup_launcher(experiment->command);

    if (!start_load(run, &run->jobs[PROGRAM], *launcher ? launcher : experiment->load_launcher,
                    computing, 1, error))
        return FALSE;
    run->from = g_get_real_time();
    pass_time(run, REFERENCE_S);
    run->to = g_get_real_time();
    return TRUE;
}

static gboolean
run_beside_reference(Run *run, GError **error)
{
    static const char *const reference[] = {"--pattern", "ping-pong", "--size", "16KiB", NULL};
    const WeftSenseJob *load = &run->jobs[LOAD];

    if (!start_load(run, &run->jobs[LOAD], run->bench->experiment->load_launcher, reference, 1,
                    error))
        return FALSE;
    pass_time(run, WARM_UP_S);

    const gint64 start = g_get_real_time();
    pass_time(run, REFERENCE_S);

    const gint64 end = g_get_real_time();
    if (goes_on(run) &&
        !(run->trial->condition.kind == WEFT_TRIAL_REFERENCE ? run_program : run_stand_in)(run,
                                                                                           error))
        return FALSE;
    await_mark(run, load);
    await_mark(run, load);
    if (goes_on(run))
        run->trial->reference_slowdown = weft_sense_job_find_rate(load, start, end) /
                                         weft_sense_job_find_rate(load, run->from, run->to);
    return TRUE;
}

static gboolean
run_jobs(Run *run, GError **error)
{
    const WeftExperiment *experiment = run->bench->experiment;
    const WeftCondition condition = run->trial->condition;

    if (condition.kind >= WEFT_TRIAL_REFERENCE)
        return run_beside_reference(run, error);
    if (condition.kind >= WEFT_TRIAL_LOAD &&
        !start_load(run, &run->jobs[LOAD], experiment->load_launcher,
                    condition.kind == WEFT_TRIAL_LOAD
                        ? (const char *const *)experiment->load_options
                        : computing,
                    condition.level, error))
        return FALSE;
    return !goes_on(run) || run_program(run, error);
}

char *
weft_bench_dup_log_path(const WeftTestbed *bench)
{
    return g_build_filename(bench->folder, "latest.log", NULL);
}

gboolean
weft_trial_run(const WeftTestbed *bench, WeftTrial *trial, GError **error)
{
    g_autofree char *log_path = weft_bench_dup_log_path(bench);
    g_autofree char *journals = g_build_filename(bench->folder, ".journals", NULL);
    const gint64 start = g_get_monotonic_time();
    Run run = {bench, trial, .journals = journals};

    weft_files_remove_tree(journals);
    if (g_mkdir(journals, FOLDER_MODE) != 0)
        return weft_files_fail_to_write(journals, g_strerror(errno), error);
    run.log = open(log_path, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, FILE_MODE);

    const gboolean is_tried = run.log >= 0
                                  ? run_jobs(&run, error)
                                  : weft_files_fail_to_write(log_path, g_strerror(errno), error);
    weft_sense_jobs_end(run.jobs, N_JOBS);
    weft_files_remove_tree(journals);
    if (run.log >= 0)
        close(run.log);
    trial->whole_seconds = (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
    if (trial->failure)
        trial->seconds = trial->joules = NAN;
    return is_tried && !weft_sense_jobs_get_interruption();
}
