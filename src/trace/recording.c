#include "config.h"

#include "trace/recording.h"

#include "journal/folder.h"
#include "journal/reader.h"
#include "journal/salvage.h"
#include "trace/collection/staging.h"
#include "trace/error.h"
#include "trace/files.h"
#include "trace/launches.h"
#include "trace/omissions.h"
#include "trace/trace-folder.h"

#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <unistd.h>

#define LAUNCH_PREFIX "launch-"
#define STOPPED_NAME "stopped-early"

enum {
    FILE_MODE = 0666,
    NS_PER_SECOND = 1000000000,
};

static char *
dup_journals_folder(const char *folder)
{
    return g_build_filename(folder, WEFT_JOURNALS_FOLDER, NULL);
}

gboolean
weft_recording_is_unfinished(const char *folder)
{
    g_autofree char *journals = dup_journals_folder(folder);

    return g_file_test(journals, G_FILE_TEST_IS_DIR);
}

char *
weft_recording_find_unfinished(const char *path)
{
    g_autofree char *folder = g_strdup(path);

    /* The path may also be the journals' folder, what lies in that, or the anchor that is still to
     * come. */
    for (guint level = 0; level < 4; level++) {
        g_autofree char *journals_folder = dup_journals_folder(folder);
        g_autoptr(GPtrArray) journals =
            weft_launches_list_files(journals_folder, "", WEFT_JOURNAL_SUFFIX);
        g_autofree char *name = g_path_get_basename(folder);

        if (journals->len > 0)
            return g_steal_pointer(&folder);
        if (!g_str_equal(name, WEFT_JOURNALS_FOLDER) &&
            !g_str_equal(name, WEFT_ARCHIVE_NAME ".otf2") &&
            !g_str_has_suffix(name, WEFT_HOST_SUFFIX) &&
            !g_str_has_suffix(name, WEFT_JOURNAL_SUFFIX))
            break;

        g_autofree char *inner = g_steal_pointer(&folder);
        g_autofree char *trimmed = g_strndup(inner, (gsize)(g_strrstr(inner, name) - inner));
        folder = g_strdup(*trimmed ? trimmed : ".");
    }
    return NULL;
}

void
weft_recording_write_pulse(const char *folder, WeftPulse pulse)
{
    g_autofree char *path = g_build_filename(folder, WEFT_JOURNALS_FOLDER, WEFT_PULSE_NAME, NULL);
    const struct timespec time = {(time_t)(pulse.realtime_ns / NS_PER_SECOND),
                                  (long)(pulse.realtime_ns % NS_PER_SECOND)};
    int descriptor = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, FILE_MODE);

    /* A length and a time need no room on a full disk. */
    if (descriptor >= 0 && ftruncate(descriptor, pulse.has_ended) == 0)
        futimens(descriptor, (struct timespec[]){time, time});
    if (descriptor >= 0)
        close(descriptor);
}

WeftPulse
weft_recording_read_pulse(const char *folder)
{
    g_autofree char *path = g_build_filename(folder, WEFT_JOURNALS_FOLDER, WEFT_PULSE_NAME, NULL);
    struct stat status;

    if (stat(path, &status) != 0)
        return (WeftPulse){0};
    return (WeftPulse){(guint64)status.st_mtim.tv_sec * NS_PER_SECOND +
                           (guint64)status.st_mtim.tv_nsec,
                       status.st_size > 0};
}

gboolean
weft_recording_is_live(const char *folder)
{
    return weft_recording_is_owner_live(folder, "");
}

gboolean
weft_recording_is_owner_live(const char *folder, const char *owner)
{
    g_autofree char *journals_folder = dup_journals_folder(folder);
    g_autoptr(GPtrArray) staged =
        strchr(owner, '/') ? NULL : weft_launches_find_staged(journals_folder);

    if (staged)
        return FALSE;

    g_autoptr(GPtrArray) journals =
        weft_launches_list_files(journals_folder, owner, WEFT_JOURNAL_SUFFIX);
    for (guint i = 0; i < journals->len; i++) {
        if (weft_journal_is_live(journals->pdata[i]))
            return TRUE;
    }
    return FALSE;
}

static GPtrArray *
list_journals(const char *folder, const char *owner)
{
    g_autofree char *journals_folder = dup_journals_folder(folder);

    return weft_launches_list_files(journals_folder, owner, WEFT_JOURNAL_SUFFIX);
}

gboolean
weft_recording_has_journals(const char *folder, const char *owner)
{
    g_autoptr(GPtrArray) journals = list_journals(folder, owner);

    return journals->len > 0;
}

void
weft_recording_salvage(const char *folder, const char *owner)
{
    g_autofree char *journals_folder = dup_journals_folder(folder);
    g_autoptr(GPtrArray) staged =
        strchr(owner, '/') ? NULL : weft_launches_find_staged(journals_folder);
    g_autoptr(GPtrArray) journals = staged ? NULL : list_journals(folder, owner);

    for (guint i = 0; journals && i < journals->len; i++)
        weft_salvage_spool(journals->pdata[i]);
}

void
weft_recording_discard_journals(const char *folder)
{
    static const char *const suffixes[] = {
        WEFT_JOURNAL_SUFFIX, WEFT_PART_SUFFIX,  WEFT_NOTE_SUFFIX,   WEFT_CLOCKS_SUFFIX,
        WEFT_PULSE_NAME,     WEFT_STAGING_NAME, WEFT_HOST_SUFFIX,   WEFT_TREE_SUFFIX,
        WEFT_SLOWED_SUFFIX,  WEFT_SPAN_SUFFIX,  WEFT_PROGRESS_NAME, WEFT_HUNG_NAME};
    g_autofree char *journals = dup_journals_folder(folder);

    for (guint i = 0; i < G_N_ELEMENTS(suffixes); i++) {
        g_autoptr(GPtrArray) paths = weft_files_list(journals, "", suffixes[i]);

        for (guint j = 0; j < paths->len; j++)
            weft_files_remove_tree(paths->pdata[j]);
    }
}

static char *
explain_note(const char *word, const char *detail)
{
    if (g_str_equal(word, WEFT_NOTE_UNKNOWN_MPI))
        return g_strdup_printf(_("The program’s MPI, “%s”, is neither Open MPI nor of the MPICH "
                                 "family; add a recorder for it with: weft add-mpi mpicc"),
                               detail);
    if (g_str_equal(word, WEFT_NOTE_NO_ADAPTER))
        return g_strdup_printf(_("The program uses %s, but this Weft was built without it; add a "
                                 "recorder for it with: weft add-mpi mpicc"),
                               g_str_equal(detail, "openmpi") ? "Open MPI" : "MPICH");
    if (g_str_equal(word, WEFT_NOTE_BROKEN_ADAPTER))
        return g_strdup_printf(_("The recorder does not fit the program’s version of MPI (%s); "
                                 "add one that does with: weft add-mpi mpicc"),
                               detail);
    if (g_str_equal(word, WEFT_NOTE_NO_SCRATCH))
        return g_strdup_printf(
            _("A process found no folder on its node to keep its journal in (%s); "
              "name one with --scratch."),
            detail);
    return g_strdup_printf(_("A process could not write its journal: %s."), detail);
}

static void
read_notes(const char *journals_folder, GPtrArray *notes)
{
    g_autoptr(GPtrArray) paths = weft_launches_list_files(journals_folder, "", WEFT_NOTE_SUFFIX);

    for (guint i = 0; i < paths->len; i++) {
        g_autofree char *text = NULL;
        g_auto(GStrv) parts = g_file_get_contents(paths->pdata[i], &text, NULL, NULL)
                                  ? g_strsplit(g_strchomp(text), " ", 2)
                                  : NULL;
        g_autofree char *note = parts && parts[0] && parts[1] ? explain_note(parts[0], parts[1])
                                                              : explain_note("", _("no space"));

        if (!g_ptr_array_find_with_equal_func(notes, note, g_str_equal, NULL))
            g_ptr_array_add(notes, g_steal_pointer(&note));
    }
}

/* From its journals, whatever its own ranks have done. Returns where the trace is staged. */
static char *
stage_launch(const WeftLaunch *launch, const WeftFinishing *finishing, const char *work_folder,
             GError **error)
{
    g_autofree char *staging = g_build_filename(work_folder, WEFT_STAGING_NAME, NULL);
    g_autofree const char **journals = g_new(const char *, launch->world_size);
    g_autofree guint64 *hosts = g_new(guint64, launch->world_size);
    guint n_journals = 0;

    for (guint32 rank = 0; rank < launch->world_size; rank++) {
        journals[n_journals] = launch->journals[rank];
        hosts[n_journals] = launch->hosts[rank];
        n_journals += launch->journals[rank] != NULL;
    }

    const WeftCollection collection = {launch->key,          launch->world_size,
                                       n_journals,           finishing->pulse,
                                       work_folder,          staging,
                                       .journals = journals, .n_members = n_journals};
    return weft_squad_collect(&finishing->squad, &collection, hosts, finishing->fan_out, error)
               ? g_steal_pointer(&staging)
               : NULL;
}

static WeftOutcome *
begin_outcome(const char *journals_folder)
{
    WeftOutcome *outcome = g_new0(WeftOutcome, 1);

    outcome->folders = g_ptr_array_new_with_free_func(g_free);
    outcome->notes = g_ptr_array_new_with_free_func(g_free);
    read_notes(journals_folder, outcome->notes);
    return outcome;
}

WeftOutcome *
weft_recording_take_snapshot(const char *folder, const char *scratch, GError **error)
{
    g_autofree char *journals_folder = dup_journals_folder(folder);
    g_autoptr(WeftOutcome) outcome = begin_outcome(journals_folder);
    const WeftPulse now = {(guint64)g_get_real_time() * 1000, false};
    const WeftFinishing finishing = {
        weft_recording_is_live(folder) ? now : weft_recording_read_pulse(folder),
        WEFT_DEFAULT_FAN_OUT};
    g_autoptr(GPtrArray) launches =
        weft_launches_find(journals_folder, &finishing.squad, outcome->notes, error);

    if (!launches)
        return NULL;
    if (launches->len == 0) {
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_DAMAGED, _("The journals in “%s” are damaged."),
                    journals_folder);
        return NULL;
    }
    if (launches->len > 1)
        g_ptr_array_add(outcome->notes,
                        g_strdup_printf(_("This is the latest of %u launches in the folder; “weft "
                                          "recover” makes a trace of each."),
                                        launches->len));

    g_autofree char *staging =
        stage_launch(weft_launches_get_latest(launches), &finishing, scratch, error);
    if (!staging || !weft_staging_install(staging, scratch, &outcome->omissions, error))
        return NULL;
    return g_steal_pointer(&outcome);
}

static char *
dup_launch_folder(const char *folder, guint position)
{
    return position ? g_strdup_printf("%s/" LAUNCH_PREFIX "%u", folder, position + 1)
                    : g_strdup(folder);
}

/* A recording that stopped early does not take the place of another trace. */
static gboolean
install(const char *staging, const char *wanted, WeftOutcome *outcome, GError **error)
{
    const gboolean steps_aside =
        weft_trace_folder_has_trace(wanted) && weft_staging_has_stopped(staging);
    char *destination = g_build_filename(wanted, steps_aside ? STOPPED_NAME : NULL, NULL);

    if (steps_aside)
        g_ptr_array_add(outcome->notes,
                        g_strdup_printf(_("The earlier trace stays in “%s”, since the new one "
                                          "is not whole."),
                                        wanted));
    outcome->has_stepped_aside |= steps_aside;
    g_ptr_array_add(outcome->folders, destination);
    return weft_staging_install(staging, destination, &outcome->omissions, error);
}

char *
weft_recording_dup_newest(const char *folder)
{
    g_autofree char *aside = g_build_filename(folder, STOPPED_NAME, NULL);

    return g_strdup(
        weft_trace_folder_get_time(aside) > weft_trace_folder_get_time(folder) ? aside : folder);
}

/* Those of a run that this one replaces. */
static void
remove_launches_from(const char *folder, guint position)
{
    for (;; position++) {
        g_autofree char *launch = dup_launch_folder(folder, position);

        if (!weft_trace_folder_has_trace(launch))
            return;
        weft_trace_folder_remove_trace(launch);
        g_rmdir(launch);
    }
}

void
weft_recording_remove_spent(const char *folder)
{
    g_autofree char *spent = g_build_filename(folder, WEFT_JOURNALS_FOLDER WEFT_SPENT_SUFFIX, NULL);

    weft_files_remove_tree(spent);
}

/* First in one step, or an interruption would leave half the journals to be recovered over the
 * whole archive. */
static void
remove_journals(const char *journals_folder, const WeftFinishing *finishing)
{
    g_autofree char *spent = g_strconcat(journals_folder, WEFT_SPENT_SUFFIX, NULL);

    weft_files_remove_tree(spent);
    if (g_rename(journals_folder, spent) != 0) {
        weft_files_remove_tree(journals_folder);
        return;
    }
    if (finishing->participant)
        weft_participant_clean_up(finishing->participant);

    g_autoptr(GPtrArray) journals = weft_launches_list_files(spent, "", WEFT_JOURNAL_SUFFIX);
    weft_squad_remove(&finishing->squad, journals);
    weft_files_remove_tree(spent);
}

WeftOutcome *
weft_recording_finish(const char *folder, const WeftFinishing *finishing, GError **error)
{
    g_autofree char *journals_folder = dup_journals_folder(folder);
    g_autoptr(WeftOutcome) outcome = begin_outcome(journals_folder);

    if (!finishing->participant)
        weft_folder_post_disband(journals_folder);

    g_autoptr(GPtrArray) launches = weft_launches_find_staged(journals_folder);
    if (!launches)
        launches = weft_launches_find(journals_folder, &finishing->squad, outcome->notes, error);
    if (!launches)
        return NULL;
    for (guint i = 0; i < launches->len; i++) {
        const WeftLaunch *launch = launches->pdata[i];
        g_autofree char *wanted = dup_launch_folder(folder, i);
        g_autofree char *staging = launch->staging
                                       ? g_strdup(launch->staging)
                                       : stage_launch(launch, finishing, journals_folder, error);

        if (!staging || !install(staging, wanted, outcome, error))
            return NULL;
    }
    weft_omissions_explain(&outcome->omissions, outcome->notes);
    if (launches->len > 0) {
        outcome->n_ranks = ((const WeftLaunch *)launches->pdata[0])->has_mpi
                               ? ((const WeftLaunch *)launches->pdata[0])->world_size
                               : 0;
        if (!outcome->has_stepped_aside)
            remove_launches_from(folder, launches->len);
    }
    remove_journals(journals_folder, finishing);
    return g_steal_pointer(&outcome);
}

void
weft_outcome_free(WeftOutcome *outcome)
{
    g_ptr_array_unref(outcome->folders);
    g_ptr_array_unref(outcome->notes);
    weft_registry_clear(&outcome->omissions);
    g_free(outcome);
}
