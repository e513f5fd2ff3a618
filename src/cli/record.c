/* `weft record` */
#include "config.h"

#include "analysis/values.h"
#include "cli/command.h"
#include "cli/finishing.h"
#include "cli/installation.h"
#include "cli/keeper.h"
#include "cli/preload.h"
#include "journal/thread-format.h"
#include "trace/recording.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

enum {
    /* As timeout(1) exits. */
    STATUS_TIMED_OUT = 124,
    MIN_MAX_SIZE = 1 << 16,
    NAP_US = 10000,
    PATIENCE_NAPS = 200,
};

typedef struct {
    WeftClaim *claim;
    const char *owner;
} Job;

static void
explain_emptiness(const WeftEnding *ending)
{
    if (ending->has_timed_out)
        weft_command_fail(
            _("Nothing was recorded: no process had called MPI or OpenMP by the timeout."));
    else if (ending->status != 0)
        weft_command_fail(_("Nothing was recorded: the command failed with status %d before any "
                            "process called MPI or OpenMP."),
                          ending->status);
    else
        weft_command_fail(
            _("Nothing was recorded: no process called a shared MPI or OpenMP library. Most "
              "likely the program uses neither, has them linked statically, or is "
              "started in a way that drops LD_PRELOAD."));
}

/* The work after the command. Its status is a failure only if a recording could not be finished. */
static int
finish(const WeftEnding *ending, gpointer data)
{
    const Job *job = data;
    WeftClaim *claim = job->claim;
    const WeftPulse pulse =
        ending ? ending->pulse : (WeftPulse){(guint64)g_get_real_time() * 1000, FALSE};

    /* A killed process takes a moment to die. */
    for (guint naps = 0; (!ending || ending->status != 0) && naps < PATIENCE_NAPS &&
                         weft_recording_is_owner_live(claim->folder, job->owner);
         naps++)
        g_usleep(NAP_US);
    if (weft_recording_is_owner_live(claim->folder, job->owner)) {
        weft_command_warn(_("The command has ended, but processes that it started still record "
                            "into “%s”; when they have ended, “weft recover” finishes the trace."),
                          claim->folder);
        return WEFT_EXIT_SUCCESS;
    }

    /* If this fails, the last instance tries again, and reports it. */
    if (claim->is_rank)
        weft_recording_convert(claim->folder, job->owner, pulse, NULL);
    if (!weft_claim_leave(claim)) {
        if (!claim->has_locks && claim->rank == 0)
            weft_command_warn(_("The file system of “%s” has no locks; when the run has ended, "
                                "“weft recover” finishes its trace."),
                              claim->folder);
        /* A failed rank makes the launcher end all, and return. Better that the trace is there
         * first. */
        for (guint naps = 0; ending && ending->status != 0 && naps < PATIENCE_NAPS &&
                             weft_recording_is_unfinished(claim->folder);
             naps++)
            g_usleep(NAP_US);
        return WEFT_EXIT_SUCCESS;
    }

    WeftFinished finished = weft_finishing_run(claim, pulse);
    if (finished == WEFT_FINISHED_NOTHING && ending && ending->has_started &&
        (claim->rank == 0 || claim->has_joined))
        explain_emptiness(ending);
    /* This removes only an empty folder. */
    if (finished != WEFT_FINISHED_TRACE && claim->is_new)
        g_rmdir(claim->folder);
    return finished == WEFT_FINISHED_FAILED ? WEFT_EXIT_FAILURE : WEFT_EXIT_SUCCESS;
}

static int
record(WeftChild child, WeftPreload preload, WeftClaim *claim)
{
    g_autofree char *owner = g_strdup_printf("%08x%08x", g_random_int(), g_random_int());
    g_autoptr(GError) error = NULL;
    Job job = {claim, owner};
    const WeftKeeper keeper =
        claim->is_rank ? weft_keeper_start(finish, &job) : (WeftKeeper){-1, -1};

    preload.journals = claim->journals;
    preload.owner = owner;
    preload.is_rank = claim->is_rank;

    g_auto(GStrv) environment = weft_preload_dup_environment(&preload, child.command, &error);
    child.environment = environment;
    child.pulse_folder = claim->rank == 0 ? claim->folder : NULL;

    const WeftEnding ending =
        environment ? weft_child_run(&child, &error) : (WeftEnding){.status = WEFT_EXIT_FAILURE};
    if (error)
        weft_command_fail("%s", error->message);
    if (ending.has_timed_out && claim->rank == 0)
        weft_command_tell(_("The command was ended at its timeout."));

    const int status =
        keeper.process > 0 ? weft_keeper_finish(keeper, &ending) : finish(&ending, &job);
    if (ending.has_timed_out)
        return STATUS_TIMED_OUT;
    return ending.status != 0 ? ending.status : status;
}

/* NULL if all are known. It also brings @list into the recorder's spelling. */
static char *
dup_unknown_counter(char *list)
{
    g_auto(GStrv) names = g_strsplit(g_strdelimit(g_strdelimit(list, "_", '-'), " ", ','), ",", -1);
    gboolean has_any = FALSE;

    for (char *letter = list; *letter; letter++)
        *letter = g_ascii_tolower(*letter);
    for (char **name = names; *name; name++) {
        gboolean is_known = !**name || g_ascii_strcasecmp(*name, "cache") == 0;

        for (WeftOwnCounter counter = 0; counter < WEFT_N_OWN_COUNTERS; counter++)
            is_known |= g_ascii_strcasecmp(*name, weft_own_counter_get_name(counter)) == 0;
        if (!is_known)
            return g_strdup(*name);
        has_any |= **name != '\0';
    }
    return has_any ? NULL : g_strdup("");
}

static int
run(const WeftCommand *command, char **arguments)
{
    g_autofree char *folder = NULL;
    g_autofree char *timeout = NULL;
    g_autofree char *max_size = NULL;
    g_autofree char *counters = NULL;
    g_autofree char *functions = NULL;
    g_autofree char *timing = NULL;
    g_autofree char *latency = NULL;
    g_autofree char *bandwidth = NULL;
    WeftPreload preload = {0};
    gboolean packs = FALSE;
    gboolean summarises = FALSE;
    gboolean is_exact = FALSE;
    gboolean force = FALSE;
    const GOptionEntry options[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &folder,
         N_("The trace’s folder; weft-trace, or the next free one, without it"), N_("DIR")},
        {"force", 'f', 0, G_OPTION_ARG_NONE, &force, N_("Replace a trace that is there"), NULL},
        {"timeout", 0, 0, G_OPTION_ARG_STRING, &timeout,
         N_("End the command after this long, such as 60s, and keep its trace"), N_("TIME")},
        {"max-size", 0, 0, G_OPTION_ARG_STRING, &max_size,
         N_("Stop recording at this size for all ranks together, such as 2GB"), N_("SIZE")},
        {"counters", 0, 0, G_OPTION_ARG_STRING, &counters,
         N_("cache for all, or some of cycles, instructions, cache-references, cache-misses, "
            "page-faults and context-switches"),
         N_("LIST")},
        {"functions", 0, 0, G_OPTION_ARG_STRING, &functions,
         N_("Of code built with -finstrument-functions, only these, such as 'solve*,!solve_row'"),
         N_("LIST")},
        {"no-muting", 0, 0, G_OPTION_ARG_NONE, &preload.keeps_tiny,
         N_("Go on recording functions that are tiny and frequent"), NULL},
        {"no-openmp", 0, 0, G_OPTION_ARG_NONE, &preload.skips_openmp, N_("Leave OpenMP out"), NULL},
        {"summary", 0, 0, G_OPTION_ARG_NONE, &summarises,
         N_("Keep only the profile and the traffic matrix, for a run too long to trace"), NULL},
        {"pack", 0, 0, G_OPTION_ARG_NONE, &packs,
         N_("Pack the run as it goes, without OpenMP, into DIR/traces.weftpack"), NULL},
        weft_command_get_timing_option(&timing),
        {"add-latency", 0, 0, G_OPTION_ARG_STRING, &latency,
         N_("Delay every message and collective by this much, such as 20us"), N_("TIME")},
        {"limit-bandwidth", 0, 0, G_OPTION_ARG_STRING, &bandwidth,
         N_("Let no rank send faster than this, such as 1GB/s"), N_("RATE")},
        {0},
    };
    g_auto(GStrv) program = weft_command_parse(command, arguments, options, TRUE);
    g_autofree char *library = weft_installation_dup_library(WEFT_RECORDER_LIBRARY);
    g_autoptr(GError) error = NULL;
    WeftChild child = {.command = program};
    g_autofree char *unknown = counters ? dup_unknown_counter(counters) : NULL;

    if (!program || !weft_command_parse_timing(timing, &is_exact))
        return WEFT_EXIT_USAGE;
    if (summarises && (packs || timing || counters))
        return weft_command_fail_usage(_(
            "--summary keeps only totals, so it does not go with --pack, --timing or --counters."));
    if (timing && !packs)
        return weft_command_fail_usage(
            _("--timing needs --pack; a full trace always has its exact times."));
    if ((timeout && !weft_values_parse_time("--timeout", timeout, &child.timeout_s, &error)) ||
        (max_size && !weft_values_parse_bytes("--max-size", max_size, &preload.max_size, &error)) ||
        !weft_preload_parse_network(&preload, latency, bandwidth, &error))
        return weft_command_fail_usage("%s", error->message);
    if (unknown)
        return weft_command_fail_usage(
            _("--counters takes cache, cycles, instructions, cache-references, cache-misses, "
              "page-faults and context-switches, not “%s”."),
            unknown);
    if (max_size && preload.max_size < MIN_MAX_SIZE)
        return weft_command_fail_usage(_("--max-size must be at least 64KiB."));
    if (!program[0])
        return weft_command_fail_usage(_("Name the command to record, as in “%s”."),
                                       command->example);
    if (folder && !*folder)
        return weft_command_fail_usage(_("-o needs the name of a folder."));
    if (!library)
        return weft_command_fail(_("The recorder, %s, is missing from this installation."),
                                 WEFT_RECORDER_LIBRARY);

    g_autoptr(WeftClaim) claim = weft_claim_for_recording(folder, force, &error);
    if (!claim)
        return weft_command_fail("%s", error->message);
    preload.library = library;
    preload.counters = counters;
    preload.functions = functions;
    if (packs)
        preload.packing = is_exact ? "exact" : "summary";
    if (summarises)
        preload.packing = "totals";
    return record(child, preload, claim);
}

const WeftCommand weft_record_command = {
    .name = "record",
    .operands = N_("-- COMMAND [ARGUMENT…]"),
    .summary = N_("Run an MPI or OpenMP program, and trace it"),
    .example = "weft record -- mpirun -n 4 ./app",
    .run = run,
};
