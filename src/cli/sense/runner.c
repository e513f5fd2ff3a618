#include "config.h"

#include "cli/sense/runner.h"

#include "analysis/sensitivity/estimate.h"
#include "cli/sense/report.h"
#include "command/command.h"
#include "trace/error.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <math.h>
#include <unistd.h>

enum {
    /* So many in a row are not chance. */
    MAX_FAILURES = 3,
};

/* A condition that has not been run yet is taken to last as long as the mean run so far. */
static double
find_time_left(const WeftExperiment *experiment, const GArray *plan)
{
    double usual = 0;
    double left = 0;

    for (guint i = 0; i < experiment->trials->len; i++)
        usual +=
            g_array_index(experiment->trials, WeftTrial, i).whole_seconds / experiment->trials->len;
    for (guint i = 0; i < plan->len; i++) {
        g_autoptr(GArray) times =
            weft_experiment_list(experiment, g_array_index(plan, WeftTrial, i).condition,
                                 offsetof(WeftTrial, whole_seconds));

        left += times->len > 0 ? weft_estimate_mean(times).value : usual;
    }
    return left;
}

/* It may take hours, so a batch job's log gets a line for each run too. */
static void
tell_progress(const WeftExperiment *experiment, const GArray *plan)
{
    const guint n_done = experiment->trials->len;
    const double seconds = find_time_left(experiment, plan);
    g_autofree char *what = weft_sense_dup_condition(g_array_index(plan, WeftTrial, 0).condition);
    g_autofree char *left = seconds < 90 ? g_strdup_printf("%.0f s", ceil(seconds))
                                         : g_strdup_printf("%.0f min", seconds / 60);

    if (seconds > 0)
        fprintf(stderr, _("Run %u of %u, about %s left: %s"), n_done + 1, n_done + plan->len, left,
                what);
    else
        fprintf(stderr, _("Run %u of %u: %s"), n_done + 1, n_done + plan->len, what);
    if (!isatty(STDERR_FILENO))
        fputc('\n', stderr);
}

static void
end_progress(void)
{
    if (isatty(STDERR_FILENO))
        fputs("\r\033[K", stderr);
}

/* Keeps its output under a name of its own. */
static char *
dup_complaint(const WeftTestbed *bench, const WeftTrial *trial, guint number)
{
    g_autofree char *log = weft_bench_dup_log_path(bench);
    g_autofree char *kept = g_strdup_printf("%s/failed-%u.log", bench->folder, number);
    g_autofree char *what = weft_sense_dup_condition(trial->condition);
    g_autofree char *why = weft_sense_dup_failure(trial->failure);

    return g_strdup_printf(_("Run %u (%s) failed: %s. Its output is in “%s”."), number, what, why,
                           g_rename(log, kept) == 0 ? kept : log);
}

/* What fails at its first try, or again and again, is wrong in a way that the user must mend. Such
 * runs are not kept, so that they are tried again afterwards. */
static gboolean
is_hopeless(const WeftExperiment *experiment, const WeftTrial *trial, guint n_failures)
{
    return experiment->trials->len == 0 || n_failures >= MAX_FAILURES ||
           (trial->round == 0 && g_str_equal(trial->failure, WEFT_FAILURE_LOAD));
}

gboolean
weft_runner_run(const WeftTestbed *bench, WeftExperiment *experiment, GError **error)
{
    for (guint n_failures = 0;;) {
        g_autoptr(GArray) plan = weft_experiment_plan(experiment);

        if (plan->len == 0)
            return TRUE;
        tell_progress(experiment, plan);

        WeftTrial trial = g_array_index(plan, WeftTrial, 0);
        const gboolean is_tried = weft_trial_run(bench, &trial, error);
        g_autofree char *complaint = is_tried && trial.failure
                                         ? dup_complaint(bench, &trial, experiment->trials->len + 1)
                                         : NULL;

        end_progress();
        n_failures = complaint ? n_failures + 1 : 0;
        if (!is_tried || (complaint && is_hopeless(experiment, &trial, n_failures))) {
            if (complaint)
                g_set_error_literal(error, WEFT_ERROR, WEFT_ERROR_FAILED, complaint);
            g_free(trial.failure);
            return FALSE;
        }
        if (complaint)
            weft_command_warn("%s", complaint);
        g_array_append_val(experiment->trials, trial);
        if (!weft_experiment_write(experiment, bench->folder, error))
            return FALSE;
    }
}
