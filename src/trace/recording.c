#include "config.h"

#include "trace/recording.h"

#include "journal/converter.h"
#include "journal/folder.h"
#include "journal/merger.h"
#include "journal/reader.h"
#include "trace/error.h"
#include "trace/files.h"
#include "trace/launches.h"
#include "trace/omissions.h"
#include "trace/packed/packing.h"
#include "trace/symbols.h"
#include "trace/trace-folder.h"
#include "trace/workers.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#define PART_SUFFIX ".part"
#define MERGED_NAME "merged"
#define LAUNCH_PREFIX "launch-"

enum {
    FILE_MODE = 0666,
    NS_PER_SECOND = 1000000000,
};

typedef struct {
    char *const *journals; /* Some may be NULL. */
    const char *work_folder;
    WeftPulse pulse;
    atomic_bool has_failed;
    WeftFailure failure;
} Conversion;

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

    /* The path may also be the journals' folder, a journal, or the anchor that is still to come. */
    for (guint level = 0; level < 3; level++) {
        g_autofree char *journals_folder = dup_journals_folder(folder);
        g_autoptr(GPtrArray) journals = weft_files_list(journals_folder, "", WEFT_JOURNAL_SUFFIX);
        g_autofree char *name = g_path_get_basename(folder);

        if (journals->len > 0)
            return g_steal_pointer(&folder);
        if (!g_str_equal(name, WEFT_JOURNALS_FOLDER) &&
            !g_str_equal(name, WEFT_ARCHIVE_NAME ".otf2") &&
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
    g_autoptr(GPtrArray) journals = weft_files_list(journals_folder, owner, WEFT_JOURNAL_SUFFIX);

    for (guint i = 0; i < journals->len; i++) {
        if (weft_journal_is_live(journals->pdata[i]))
            return TRUE;
    }
    return FALSE;
}

void
weft_recording_discard_journals(const char *folder)
{
    static const char *const suffixes[] = {WEFT_JOURNAL_SUFFIX, PART_SUFFIX,     WEFT_NOTE_SUFFIX,
                                           WEFT_CLOCKS_SUFFIX,  WEFT_PULSE_NAME, MERGED_NAME,
                                           WEFT_SLOWED_SUFFIX,  WEFT_SPAN_SUFFIX};
    g_autofree char *journals = dup_journals_folder(folder);

    for (guint i = 0; i < G_N_ELEMENTS(suffixes); i++) {
        g_autoptr(GPtrArray) paths = weft_files_list(journals, "", suffixes[i]);

        for (guint j = 0; j < paths->len; j++)
            weft_files_remove_tree(paths->pdata[j]);
    }
}

static char *
dup_part(const char *work_folder, const char *journal)
{
    return journal ? g_strconcat(work_folder, strrchr(journal, '/'), PART_SUFFIX, NULL) : NULL;
}

/* An interrupted merge may have taken its event files. */
static gboolean
is_whole_part(const char *part)
{
    g_autofree WeftPartSummary *summary = weft_part_read_summary(part);
    char events[PATH_MAX];

    return summary && weft_part_get_events_path(part, 0, events) &&
           g_file_test(events, G_FILE_TEST_EXISTS);
}

static void
convert_journals(WeftTasks *tasks, gpointer shared)
{
    Conversion *conversion = shared;

    for (gsize i; weft_tasks_take(tasks, &i) && !conversion->has_failed;) {
        const char *journal = conversion->journals[i];
        g_autofree char *part = dup_part(conversion->work_folder, journal);
        WeftFailure failure;

        if (!journal || is_whole_part(part))
            continue;
        weft_files_remove_tree(part);
        if (weft_converter_run(journal, part, conversion->pulse, &failure) ||
            failure.kind == WEFT_FAILURE_NOT_A_JOURNAL)
            continue;
        weft_files_remove_tree(part);
        if (!atomic_exchange(&conversion->has_failed, TRUE))
            conversion->failure = failure;
    }
}

static gboolean
convert(char *const *journals, gsize count, const char *work_folder, WeftPulse pulse,
        GError **error)
{
    Conversion conversion = {.journals = journals, .work_folder = work_folder, .pulse = pulse};

    weft_workers_run(count, convert_journals, &conversion);
    return !conversion.has_failed || weft_failure_to_error(&conversion.failure, error);
}

gboolean
weft_recording_convert(const char *folder, const char *owner, WeftPulse pulse, GError **error)
{
    g_autofree char *journals_folder = dup_journals_folder(folder);
    g_autoptr(GPtrArray) journals = weft_files_list(journals_folder, owner, WEFT_JOURNAL_SUFFIX);

    return convert((char *const *)journals->pdata, journals->len, journals_folder, pulse, error);
}

static char *
explain_note(const char *word, const char *detail)
{
    if (g_str_equal(word, WEFT_NOTE_UNKNOWN_MPI))
        return g_strdup_printf(
            _("The program’s MPI, “%s”, is neither Open MPI nor of the MPICH family."), detail);
    if (g_str_equal(word, WEFT_NOTE_NO_ADAPTER))
        return g_strdup_printf(_("The program uses %s, but this Weft was built without it; install "
                                 "that MPI’s development files, and build Weft again."),
                               g_str_equal(detail, "openmpi") ? "Open MPI" : "MPICH");
    if (g_str_equal(word, WEFT_NOTE_BROKEN_ADAPTER))
        return g_strdup_printf(_("The recorder does not fit the program’s version of MPI (%s); "
                                 "build Weft against that one."),
                               detail);
    return g_strdup_printf(_("A process could not write its journal: %s."), detail);
}

static void
read_notes(const char *journals_folder, GPtrArray *notes)
{
    g_autoptr(GPtrArray) paths = weft_files_list(journals_folder, "", WEFT_NOTE_SUFFIX);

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

/* Only now do the pieces get the ids that all ranks share, and so fold across ranks too. */
static gboolean
pack_merged(const char *merged, WeftJournalPacking kind, const char *destination, GError **error)
{
    g_autoptr(WeftArchive) archive = weft_archive_open(merged, error);
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *path = weft_trace_folder_dup_pack_path(merged);
    WeftPacking packing = {kind == WEFT_PACKING_EXACT, .has_pieces = TRUE, .notes = notes};

    return archive && weft_packing_run(&packing, archive, path, error) &&
           weft_trace_folder_move_pack(merged, destination, error);
}

static gboolean
write_launch(const WeftLaunch *launch, const char *work_folder, const char *destination,
             WeftPulse pulse, WeftRegistry *omissions, GError **error)
{
    g_autofree WeftRankFiles *ranks = g_new0(WeftRankFiles, launch->world_size);
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(WeftSiteResolver) symbols = weft_symbols_new();
    g_autofree char *merged = g_build_filename(work_folder, MERGED_NAME, NULL);
    WeftFailure failure;

    if (!convert(launch->journals, launch->world_size, work_folder, pulse, error))
        return FALSE;
    for (guint32 rank = 0; rank < launch->world_size; rank++) {
        g_ptr_array_add(parts, dup_part(work_folder, launch->journals[rank]));
        ranks[rank] = (WeftRankFiles){launch->journals[rank], parts->pdata[rank]};
    }
    weft_files_remove_tree(merged);
    if (!weft_merger_run(ranks, launch->world_size, merged, symbols, omissions, &failure))
        return weft_failure_to_error(&failure, error);
    if (launch->packing)
        return pack_merged(merged, launch->packing, destination, error);
    if (!weft_trace_folder_move_archive(merged, destination, error))
        return FALSE;
    weft_trace_folder_remove_pack(destination);
    return TRUE;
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
    g_autoptr(GPtrArray) launches = weft_launches_find(journals_folder, outcome->notes, error);
    const WeftPulse now = {(guint64)g_get_real_time() * 1000, false};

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
    if (!write_launch(weft_launches_get_latest(launches), scratch, scratch,
                      weft_recording_is_live(folder) ? now : weft_recording_read_pulse(folder),
                      &outcome->omissions, error))
        return NULL;
    return g_steal_pointer(&outcome);
}

static char *
dup_launch_folder(const char *folder, guint position)
{
    return position ? g_strdup_printf("%s/" LAUNCH_PREFIX "%u", folder, position + 1)
                    : g_strdup(folder);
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

WeftOutcome *
weft_recording_finish(const char *folder, WeftPulse pulse, GError **error)
{
    g_autofree char *journals_folder = dup_journals_folder(folder);
    g_autoptr(WeftOutcome) outcome = begin_outcome(journals_folder);
    g_autoptr(GPtrArray) launches = weft_launches_find(journals_folder, outcome->notes, error);

    if (!launches)
        return NULL;
    for (guint i = 0; i < launches->len; i++) {
        g_ptr_array_add(outcome->folders, dup_launch_folder(folder, i));
        if (!write_launch(launches->pdata[i], journals_folder, outcome->folders->pdata[i], pulse,
                          &outcome->omissions, error))
            return NULL;
    }
    weft_omissions_explain(&outcome->omissions, outcome->notes);
    if (launches->len > 0) {
        outcome->n_ranks = ((const WeftLaunch *)launches->pdata[0])->has_mpi
                               ? ((const WeftLaunch *)launches->pdata[0])->world_size
                               : 0;
        remove_launches_from(folder, launches->len);
    }

    /* In one step, or an interruption would leave half the journals to be recovered over the
     * whole archive. */
    g_autofree char *spent = g_strconcat(journals_folder, ".spent", NULL);
    weft_files_remove_tree(spent);
    weft_files_remove_tree(g_rename(journals_folder, spent) == 0 ? spent : journals_folder);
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
