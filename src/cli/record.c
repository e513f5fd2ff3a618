/* `weft record` */
#include "config.h"

#include "cli/keeper.h"
#include "cli/record-options.h"
#include "cli/subcommands.h"
#include "command/aftermath.h"
#include "command/command.h"
#include "command/finishing.h"
#include "command/installation.h"
#include "journal/hang-watch.h"
#include "journal/launcher.h"
#include "trace/launches.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <unistd.h>

enum {
    /* As timeout(1) exits. */
    STATUS_TIMED_OUT = 124,
    NAP_US = 10000,
    PATIENCE_NAPS = 200,
    FOLDER_MODE = 0777,
};

typedef struct {
    WeftClaim *claim;
    const char *owner;
    guint32 fan_out;
    gboolean defers;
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

    weft_recording_salvage(claim->folder, job->owner);
    if (job->defers && weft_recording_has_journals(claim->folder, job->owner)) {
        if (claim->rank == 0)
            weft_finishing_defer(claim);
        return WEFT_EXIT_SUCCESS;
    }
    if (claim->is_rank && !job->defers && collect_as_rank(job, ending, pulse, keeper))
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

/* Where each rank has its own instance, the first to exit would end the job, and its output with
 * it. So the report comes first. */
static void
report_hang_alive(const WeftChild *child)
{
    const WeftClaim *claim = child->data;
    g_autofree char *marker = g_build_filename(claim->journals, WEFT_HUNG_NAME, NULL);
    const gulong nap_us = weft_hang_watch_get_interval(child->hang_after_ns) / 1000;
    const gint64 deadline = g_get_monotonic_time() + (gint64)(WEFT_HANG_REPORT_NS / 1000);

    if (claim->rank == 0) {
        weft_aftermath_tell_hang(claim->folder);
        g_file_set_contents(marker, "reported\n", -1, NULL);
    }
    for (gsize length = 0; length == 0 && g_get_monotonic_time() < deadline;) {
        g_autofree char *text = NULL;

        if (!g_file_get_contents(marker, &text, &length, NULL))
            return;
        g_usleep(length ? 0 : nap_us);
    }
}

static int
record(const WeftRecordOptions *options, WeftClaim *claim)
{
    const guint32 fan_out = options->fan_out;
    g_autofree char *owner = dup_owner(claim);
    g_autofree char *collector = claim->is_rank || options->defers ? NULL : dup_collector(fan_out);
    g_autoptr(GError) error = NULL;
    Job job = {claim, owner, fan_out, options->defers};
    WeftPreload preload = options->preload;
    WeftChild child = {options->command,
                       .timeout_s = options->timeout_s,
                       .hang_after_ns = preload.hang_after_ns,
                       .journals = claim->journals,
                       .on_hang = claim->is_rank || options->defers ? report_hang_alive : NULL,
                       .data = claim};

    job.is_enrolled = claim->is_rank && !job.defers &&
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
    if (ending.has_hung && claim->rank == 0)
        weft_command_tell(_("No rank made progress for %s, so the command was ended."),
                          options->texts[WEFT_GIVEN_HANG_AFTER]);
    else if (ending.has_timed_out && claim->rank == 0)
        weft_command_tell(_("The command was ended at its timeout."));

    const int status =
        keeper.process > 0 ? weft_keeper_finish(keeper, &ending) : finish(&ending, keeper, &job);
    if (ending.has_hung && !child.on_hang && status == WEFT_EXIT_SUCCESS) {
        g_autofree char *newest = weft_recording_dup_newest(claim->folder);

        weft_aftermath_tell_hang(newest);
    }
    if (ending.has_timed_out)
        return STATUS_TIMED_OUT;
    return ending.status != 0 ? ending.status : status;
}

static int
run(const WeftCommand *command, char **arguments)
{
    g_auto(WeftRecordOptions) options = {0};
    g_autofree char *library = weft_installation_dup_library(WEFT_RECORDER_LIBRARY);
    g_autoptr(GError) error = NULL;

    if (!weft_record_options_parse(&options, command, arguments))
        return WEFT_EXIT_USAGE;
    if (!library)
        return weft_command_fail(_("The recorder, %s, is missing from this installation."),
                                 WEFT_RECORDER_LIBRARY);

    g_autoptr(WeftClaim) claim =
        weft_claim_for_recording(options.texts[WEFT_GIVEN_FOLDER], options.force, &error);
    if (!claim)
        return weft_command_fail("%s", error->message);
    if (claim->rank == 0)
        weft_record_options_warn(&options);
    claim->size_to_fit = options.size_to_fit;
    options.preload.library = library;
    return record(&options, claim);
}

const WeftCommand weft_record_command = {
    .name = "record",
    .operands = N_("-- COMMAND [ARGUMENT…]"),
    .summary = N_("Run an MPI or OpenMP program, and trace it"),
    .example = "weft record -- mpirun -n 4 ./app",
    .run = run,
};
