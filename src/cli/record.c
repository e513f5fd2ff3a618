/* `weft record` */
#include "config.h"

#include "analysis/values.h"
#include "cli/command.h"
#include "cli/finishing.h"
#include "cli/installation.h"
#include "cli/keeper.h"
#include "cli/preload.h"
#include "journal/launcher.h"
#include "journal/thread-format.h"
#include "trace/launches.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

enum {
    /* As timeout(1) exits. */
    STATUS_TIMED_OUT = 124,
    MIN_MAX_SIZE = 1 << 16,
    NAP_US = 10000,
    PATIENCE_NAPS = 200,
    FOLDER_MODE = 0777,
};

typedef struct {
    WeftClaim *claim;
    const char *owner;
    guint32 fan_out;
    WeftRoster roster; /* of a rank */
    gboolean is_enrolled;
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

static void
release(gpointer keeper)
{
    weft_keeper_release(*(const WeftKeeper *)keeper);
}

/* Returns whether the recording is finished. If not, the last instance tries again, and reports
 * what fails. */
static gboolean
collect_as_rank(const Job *job, const WeftEnding *ending, WeftPulse pulse, WeftKeeper keeper)
{
    const WeftClaim *claim = job->claim;
    g_autoptr(GPtrArray) journals =
        weft_launches_list_files(claim->journals, job->owner, WEFT_JOURNAL_SUFFIX);
    /* The others may run on until the launcher hears of this one's failure. */
    const gboolean is_urgent = ending && ending->status != 0 && !ending->has_timed_out;
    const WeftPatience patience = {WEFT_PATIENCE_US, is_urgent ? release : NULL, &keeper,
                                   PATIENCE_NAPS * NAP_US};
    g_autoptr(WeftParticipant) participant =
        job->is_enrolled && journals->len == 1
            ? weft_participant_collect(&job->roster, journals->pdata[0], pulse, patience)
            : NULL;

    if (!participant) {
        weft_roster_abandon(&job->roster);
        for (guint i = 0; i < journals->len; i++)
            weft_collector_convert(journals->pdata[i], claim->journals, pulse, NULL);
        return FALSE;
    }
    if (!weft_participant_is_root(participant))
        return weft_participant_clean_up(participant);

    g_autoptr(WeftOutcome) outcome = weft_recording_finish(
        claim->folder, &(WeftFinishing){pulse, job->fan_out, .participant = participant}, NULL);
    if (outcome)
        weft_finishing_tell(claim, outcome);
    else
        weft_roster_abandon(&job->roster);
    return outcome != NULL;
}

/* The work after the command. Its status is a failure only if a recording could not be finished. */
static int
finish(const WeftEnding *ending, WeftKeeper keeper, gpointer data)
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
        if (job->is_enrolled)
            weft_roster_abandon(&job->roster);
        weft_command_warn(_("The command has ended, but processes that it started still record "
                            "into “%s”; when they have ended, “weft recover” finishes the trace."),
                          claim->folder);
        return WEFT_EXIT_SUCCESS;
    }

    if (claim->is_rank && collect_as_rank(job, ending, pulse, keeper))
        return WEFT_EXIT_SUCCESS;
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

    WeftFinished finished = weft_finishing_run(claim, &(WeftFinishing){pulse, job->fan_out});
    if (finished == WEFT_FINISHED_NOTHING && ending && ending->has_started &&
        (claim->rank == 0 || claim->has_joined))
        explain_emptiness(ending);
    /* This removes only an empty folder. */
    if (finished != WEFT_FINISHED_TRACE && claim->is_new)
        g_rmdir(claim->folder);
    return finished == WEFT_FINISHED_FAILED ? WEFT_EXIT_FAILURE : WEFT_EXIT_SUCCESS;
}

/* How the names of its journals begin. A rank's lie in the folder of its host. */
static char *
dup_owner(const WeftClaim *claim)
{
    g_autofree char *host =
        g_strdup_printf("%" G_GINT64_MODIFIER "x" WEFT_HOST_SUFFIX "/", weft_roster_get_host());
    g_autofree char *folder = g_build_filename(claim->journals, host, NULL);

    if (claim->is_rank)
        g_mkdir(folder, FOLDER_MODE);
    return g_strdup_printf("%s%08x%08x", claim->is_rank ? host : "", g_random_int(),
                           g_random_int());
}

/* What tells ranks on other hosts to collect their trace themselves. */
static char *
dup_collector(guint32 fan_out)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);

    return program ? g_strdup_printf("%u %" G_GUINT64_FORMAT " %s", fan_out, weft_roster_get_host(),
                                     program)
                   : NULL;
}

static int
record(WeftChild child, WeftPreload preload, WeftClaim *claim, guint32 fan_out)
{
    g_autofree char *owner = dup_owner(claim);
    g_autofree char *collector = claim->is_rank ? NULL : dup_collector(fan_out);
    g_autoptr(GError) error = NULL;
    Job job = {claim, owner, fan_out};

    job.is_enrolled = claim->is_rank &&
                      weft_roster_init(&job.roster, claim->journals, weft_launcher_get_launch(),
                                       (guint32)claim->rank, claim->world_size, fan_out) &&
                      weft_roster_enrol(&job.roster, job.roster.host);

    const WeftKeeper keeper =
        claim->is_rank ? weft_keeper_start(finish, &job) : (WeftKeeper){-1, -1};

    preload.journals = claim->journals;
    preload.owner = owner;
    preload.collector = collector;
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
        keeper.process > 0 ? weft_keeper_finish(keeper, &ending) : finish(&ending, keeper, &job);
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
    g_autofree char *fan_out_text = NULL;
    guint32 fan_out;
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
        weft_finishing_get_fan_out_option(&fan_out_text),
        {0},
    };
    g_auto(GStrv) program = weft_command_parse(command, arguments, options, TRUE);
    g_autofree char *library = weft_installation_dup_library(WEFT_RECORDER_LIBRARY);
    g_autoptr(GError) error = NULL;
    WeftChild child = {.command = program};
    g_autofree char *unknown = counters ? dup_unknown_counter(counters) : NULL;

    if (!program || !weft_command_parse_timing(timing, &is_exact) ||
        !weft_finishing_parse_fan_out(fan_out_text, &fan_out))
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
    return record(child, preload, claim, fan_out);
}

const WeftCommand weft_record_command = {
    .name = "record",
    .operands = N_("-- COMMAND [ARGUMENT…]"),
    .summary = N_("Run an MPI or OpenMP program, and trace it"),
    .example = "weft record -- mpirun -n 4 ./app",
    .run = run,
};
