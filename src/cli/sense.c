/* `weft sense` */
#include "config.h"

#include "analysis/values.h"
#include "cli/plot.h"
#include "cli/preload.h"
#include "cli/sense/design.h"
#include "cli/sense/jobs.h"
#include "cli/sense/report.h"
#include "cli/sense/runner.h"
#include "cli/subcommands.h"
#include "command/installation.h"
#include "command/loading.h"
#include "layout/sensitivity-view.h"
#include "render/export.h"
#include "trace/error.h"
#include "trace/files.h"
#include "trace/text.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

#define FOLDER_PREFIX "weft-sense-"

enum {
    FOLDER_MODE = 0777,
    STATUS_SIGNALLED = 128,
};

typedef struct {
    gboolean wants_json;
    GStrv exports; /* or NULL */
} Output;

static int
show(const GPtrArray *experiments, const Output *output)
{
    g_autoptr(GPtrArray) programs =
        g_ptr_array_new_with_free_func((GDestroyNotify)weft_sensitivity_free);
    g_autoptr(WeftModel) no_trace = weft_model_new();

    for (guint i = 0; i < experiments->len; i++)
        g_ptr_array_add(programs, weft_sensitivity_new(experiments->pdata[i]));
    (output->wants_json ? weft_sense_print_json : weft_sense_print_text)(programs);
    for (char **path = output->exports; path && *path; path++) {
        g_autoptr(GError) error = NULL;

        if (!weft_command_plot(&weft_sensitivity_view,
                               (WeftRequest){no_trace, .sensitivities = programs}, *path, &error))
            return weft_command_fail("%s", error->message);
    }
    return WEFT_EXIT_SUCCESS;
}

/* Those of one name go by their folders. */
static void
tell_apart(const GPtrArray *experiments, GStrv folders)
{
    g_autofree gboolean *has_namesake = g_new0(gboolean, experiments->len);
    WeftExperiment *const *all = (WeftExperiment *const *)experiments->pdata;

    for (guint i = 0; i < experiments->len; i++) {
        for (guint j = 0; j < experiments->len; j++)
            has_namesake[i] |= g_strcmp0(all[i]->name, all[j]->name) == 0 &&
                               g_strcmp0(folders[i], folders[j]) != 0;
    }
    for (guint i = 0; i < experiments->len; i++) {
        if (has_namesake[i]) {
            g_free(all[i]->name);
            all[i]->name = weft_text_dup_printable(folders[i]);
        }
    }
}

static int
show_folders(GStrv folders, const Output *output)
{
    g_autoptr(GPtrArray) experiments =
        g_ptr_array_new_with_free_func((GDestroyNotify)weft_experiment_free);

    for (char **folder = folders; *folder; folder++) {
        g_autoptr(GError) error = NULL;
        WeftExperiment *experiment = weft_experiment_read(*folder, &error);

        if (!experiment)
            return weft_command_fail("%s", error->message);
        g_ptr_array_add(experiments, experiment);
    }
    tell_apart(experiments, folders);
    return show(experiments, output);
}

/* Takes over the runs that the folder has of the same experiment. */
static gboolean
resume(WeftExperiment *experiment, const char *folder, GError **error)
{
    g_autofree char *path = g_build_filename(folder, WEFT_EXPERIMENT_FILE, NULL);

    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return TRUE;

    g_autoptr(WeftExperiment) earlier = weft_experiment_read(folder, error);
    if (!earlier)
        return FALSE;
    if (!weft_experiment_is_same(experiment, earlier)) {
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_UNWRITABLE,
                    _("“%s” holds an experiment with another command or other options; choose "
                      "another folder with -o, or replace it with --force."),
                    folder);
        return FALSE;
    }

    GArray *none = experiment->trials;
    experiment->trials = earlier->trials;
    earlier->trials = none;
    weft_command_tell(_("Going on from the runs in “%s”: %u."), folder, experiment->trials->len);
    return TRUE;
}

/* The lock lasts as long as this process. */
static gboolean
claim(const char *folder, GError **error)
{
    const int descriptor = g_mkdir_with_parents(folder, FOLDER_MODE) == 0
                               ? open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC)
                               : -1;

    if (descriptor < 0)
        return weft_files_fail_to_write(folder, g_strerror(errno), error);
    if (flock(descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK)
        return TRUE;
    close(descriptor);
    g_set_error(error, WEFT_ERROR, WEFT_ERROR_UNWRITABLE,
                _("An experiment is still running in “%s”."), folder);
    return FALSE;
}

static int
conduct(WeftExperiment *experiment, const char *folder, double timeout_s, gboolean force,
        const Output *output)
{
    g_autofree char *library = weft_installation_dup_library(WEFT_RECORDER_LIBRARY);
    g_autofree char *weft = weft_installation_dup_program("weft");
    g_autoptr(GError) error = NULL;

    if (!library || !weft)
        return weft_command_fail(_("The recorder, %s, is missing from this installation."),
                                 WEFT_RECORDER_LIBRARY);
    if (!claim(folder, &error) || (!force && !resume(experiment, folder, &error)))
        return weft_command_fail("%s", error->message);

    g_autofree char *absolute = realpath(folder, NULL);
    const WeftTestbed bench = {experiment, absolute ? absolute : folder, library, weft, timeout_s};
    g_autoptr(GPtrArray) experiments = g_ptr_array_new();

    weft_sense_jobs_prepare();
    if (weft_runner_run(&bench, experiment, &error) &&
        weft_experiment_write(experiment, folder, &error)) {
        g_ptr_array_add(experiments, experiment);
        weft_command_tell(_("The runs are kept in “%s”."), folder);
        return show(experiments, output);
    }
    if (error)
        weft_command_fail("%s", error->message);
    if (experiment->trials->len > 0)
        weft_command_tell(
            _("The finished runs are kept in “%s”; the same command goes on from there."), folder);
    return error ? WEFT_EXIT_FAILURE : STATUS_SIGNALLED + weft_sense_jobs_get_interruption();
}

static WeftExit
check_exports(GStrv paths)
{
    g_autoptr(GError) error = NULL;
    WeftFormat format;

    for (char **path = paths; path && *path; path++) {
        if (!weft_format_find(*path, &weft_sensitivity_view, &format, &error))
            return weft_command_fail_usage("%s", error->message);
        if (!weft_export_check(*path, &weft_sensitivity_view, &error))
            return weft_command_fail("%s", error->message);
    }
    return WEFT_EXIT_SUCCESS;
}

static int
run(const WeftCommand *command, char **arguments)
{
    g_auto(WeftDesign) design = {0};
    g_auto(GStrv) exports = NULL;
    g_autofree char *folder = NULL;
    g_autofree char *timeout = NULL;
    gboolean shows = FALSE;
    gboolean force = FALSE;
    Output output = {0};
    const GOptionEntry options[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &folder,
         N_("The folder for the runs; weft-sense-NAME without it"), N_("DIR")},
        {"force", 'f', 0, G_OPTION_ARG_NONE, &force,
         N_("Start anew, and do not go on from the runs that are there"), NULL},
        {"name", 0, 0, G_OPTION_ARG_STRING, &design.name, N_("What to call the program"),
         N_("NAME")},
        {"repeats", 0, 0, G_OPTION_ARG_STRING, &design.repeats,
         N_("How often to run each condition; 5 by default"), N_("N")},
        {"latencies", 0, 0, G_OPTION_ARG_STRING, &design.latencies,
         N_("Those to add, or none; 2us,10us,50us by default"), N_("LIST")},
        {"bandwidths", 0, 0, G_OPTION_ARG_STRING, &design.bandwidths,
         N_("The limits to set, or none; 5GB/s,1GB/s,200MB/s by default"), N_("LIST")},
        {"loads", 0, 0, G_OPTION_ARG_STRING, &design.loads,
         N_("The intensities of the load, or none; 0.3,1 by default"), N_("LIST")},
        {"load-launcher", 0, 0, G_OPTION_ARG_FILENAME, &design.load_launcher,
         N_("What starts the load, such as 'mpirun --host c,d'; else as the program"), N_("LINE")},
        {"load-options", 0, 0, G_OPTION_ARG_FILENAME, &design.load_options,
         N_("For “weft load”; '--pattern all-to-all --size 256KiB' by default"), N_("LINE")},
        {"seed", 0, 0, G_OPTION_ARG_STRING, &design.seed, N_("For the order of the runs"), N_("N")},
        {"timeout", 0, 0, G_OPTION_ARG_STRING, &timeout,
         N_("Count a run as failed after this long"), N_("TIME")},
        {"show", 0, 0, G_OPTION_ARG_NONE, &shows,
         N_("Run nothing, and show the experiments in the folders that follow"), NULL},
        {"json", 0, 0, G_OPTION_ARG_NONE, &output.wants_json, N_("Print JSON, for scripts"), NULL},
        {"export", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &exports,
         N_("Also write a plot: .png, .svg or .pdf; .csv for every run"), N_("FILE")},
        {0},
    };
    gboolean has_command = TRUE;

    /* Options may follow the folders, but not a command. */
    for (char **word = arguments; *word && !g_str_equal(*word, "--"); word++)
        has_command &= !g_str_equal(*word, "--show");

    g_auto(GStrv) operands = weft_command_parse(command, arguments, options, has_command);
    const WeftExit status = operands ? check_exports(exports) : WEFT_EXIT_USAGE;
    g_autoptr(GError) error = NULL;
    double timeout_s = 0;

    if (status != WEFT_EXIT_SUCCESS)
        return status;
    if (!operands[0])
        return weft_command_fail_usage(shows ? _("Name the folders of experiments after --show.")
                                             : _("Name the command to measure, as in “%s”."),
                                       command->example);
    output.exports = exports;
    if (shows)
        return show_folders(operands, &output);

    g_autoptr(WeftExperiment) experiment = weft_design_make(&design, operands, &error);
    if (!experiment ||
        (timeout && !weft_values_parse_time("--timeout", timeout, &timeout_s, &error)))
        return weft_command_fail_usage("%s", error->message);
    if (!folder)
        folder = g_strdelimit(g_strconcat(FOLDER_PREFIX, experiment->name, NULL), "/", '-');
    return conduct(experiment, folder, timeout_s, force, &output);
}

const WeftCommand weft_sense_command = {
    .name = "sense",
    .operands = N_("-- COMMAND [ARGUMENT…]"),
    .summary = N_("Measure how a program depends on the network, and disturbs it"),
    .example = "weft sense -- mpirun -n 4 ./app",
    .run = run,
};
