#include "config.h"

#include "trace/recording.h"

#include "journal/converter.h"
#include "journal/folder.h"
#include "journal/merger.h"
#include "journal/reader.h"
#include "trace/error.h"
#include "trace/files.h"
#include "trace/launches.h"
#include "trace/workers.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <stdatomic.h>
#include <stdlib.h>

#define PART_SUFFIX ".part"
#define MERGED_NAME "merged"
#define LAUNCH_PREFIX "launch-"

enum {
    FOLDER_MODE = 0777,
};

/* The anchor comes last, so that an archive is whole once it can be found. */
static const char *const archive_files[] = {WEFT_ARCHIVE_NAME, WEFT_ARCHIVE_NAME ".def",
                                            WEFT_ARCHIVE_NAME ".otf2"};

typedef struct {
    const GPtrArray *journals;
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

gboolean
weft_recording_has_archive(const char *folder)
{
    g_autofree char *anchor = g_build_filename(folder, WEFT_ARCHIVE_NAME ".otf2", NULL);

    return g_file_test(anchor, G_FILE_TEST_EXISTS);
}

gboolean
weft_recording_is_live(const char *folder)
{
    g_autofree char *journals_folder = dup_journals_folder(folder);
    g_autoptr(GPtrArray) journals = weft_files_list(journals_folder, "", WEFT_JOURNAL_SUFFIX);

    for (guint i = 0; i < journals->len; i++) {
        if (weft_journal_is_live(journals->pdata[i]))
            return TRUE;
    }
    return FALSE;
}

void
weft_recording_discard_journals(const char *folder)
{
    static const char *const suffixes[] = {WEFT_JOURNAL_SUFFIX, PART_SUFFIX, WEFT_NOTE_SUFFIX,
                                           MERGED_NAME};
    g_autofree char *journals = dup_journals_folder(folder);

    for (guint i = 0; i < G_N_ELEMENTS(suffixes); i++) {
        g_autoptr(GPtrArray) paths = weft_files_list(journals, "", suffixes[i]);

        for (guint j = 0; j < paths->len; j++)
            weft_files_remove_tree(paths->pdata[j]);
    }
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
        const char *journal = conversion->journals->pdata[i];
        g_autofree char *part = g_strconcat(journal, PART_SUFFIX, NULL);
        WeftFailure failure;

        if (is_whole_part(part))
            continue;
        weft_files_remove_tree(part);
        if (weft_converter_run(journal, part, &failure) ||
            failure.kind == WEFT_FAILURE_NOT_A_JOURNAL)
            continue;
        weft_files_remove_tree(part);
        if (!atomic_exchange(&conversion->has_failed, TRUE))
            conversion->failure = failure;
    }
}

gboolean
weft_recording_convert(const char *folder, const char *owner, GError **error)
{
    g_autofree char *journals_folder = dup_journals_folder(folder);
    g_autoptr(GPtrArray) journals = weft_files_list(journals_folder, owner, WEFT_JOURNAL_SUFFIX);
    Conversion conversion = {.journals = journals};

    weft_workers_run(journals->len, convert_journals, &conversion);
    return !conversion.has_failed || weft_failure_to_error(&conversion.failure, error);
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

static void
remove_archive(const char *folder)
{
    for (guint i = G_N_ELEMENTS(archive_files); i-- > 0;) {
        g_autofree char *path = g_build_filename(folder, archive_files[i], NULL);

        if (i > 0) {
            g_unlink(path);
            continue;
        }

        /* Only what an archive has: the folder may hold files of the user's too. */
        g_autoptr(GPtrArray) members = weft_files_list(path, "", "");
        for (guint j = 0; j < members->len; j++) {
            if (g_str_has_suffix(members->pdata[j], ".evt") ||
                g_str_has_suffix(members->pdata[j], ".def"))
                g_unlink(members->pdata[j]);
        }
        g_rmdir(path);
    }
}

static gboolean
move_archive(const char *from_folder, const char *to_folder, GError **error)
{
    g_mkdir(to_folder, FOLDER_MODE);
    remove_archive(to_folder);
    for (guint i = 0; i < G_N_ELEMENTS(archive_files); i++) {
        g_autofree char *from = g_build_filename(from_folder, archive_files[i], NULL);
        g_autofree char *to = g_build_filename(to_folder, archive_files[i], NULL);

        if (g_rename(from, to) != 0) {
            g_set_error(error, WEFT_ERROR, WEFT_ERROR_UNWRITABLE, _("Cannot write “%s”: %s."), to,
                        g_strerror(errno));
            return FALSE;
        }
    }
    return TRUE;
}

static gboolean
write_launch(const WeftLaunch *launch, const char *journals_folder, const char *destination,
             GError **error)
{
    g_autofree WeftRankFiles *ranks = g_new0(WeftRankFiles, launch->world_size);
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *merged = g_build_filename(journals_folder, MERGED_NAME, NULL);
    WeftFailure failure;

    for (guint32 rank = 0; rank < launch->world_size; rank++) {
        const char *journal = launch->journals[rank];

        g_ptr_array_add(parts, journal ? g_strconcat(journal, PART_SUFFIX, NULL) : NULL);
        ranks[rank] = (WeftRankFiles){journal, parts->pdata[rank]};
    }
    weft_files_remove_tree(merged);
    if (!weft_merger_run(ranks, launch->world_size, merged, &failure))
        return weft_failure_to_error(&failure, error);
    return move_archive(merged, destination, error);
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

        if (!weft_recording_has_archive(launch))
            return;
        remove_archive(launch);
        g_rmdir(launch);
    }
}

WeftOutcome *
weft_recording_finish(const char *folder, GError **error)
{
    g_autofree char *journals_folder = dup_journals_folder(folder);
    g_autoptr(WeftOutcome) outcome = g_new0(WeftOutcome, 1);

    outcome->folders = g_ptr_array_new_with_free_func(g_free);
    outcome->notes = g_ptr_array_new_with_free_func(g_free);
    read_notes(journals_folder, outcome->notes);

    g_autoptr(GPtrArray) launches = weft_launches_find(journals_folder, outcome->notes, error);
    if (!launches || !weft_recording_convert(folder, "", error))
        return NULL;
    for (guint i = 0; i < launches->len; i++) {
        g_ptr_array_add(outcome->folders, dup_launch_folder(folder, i));
        if (!write_launch(launches->pdata[i], journals_folder, outcome->folders->pdata[i], error))
            return NULL;
    }
    if (launches->len > 0) {
        outcome->n_ranks = ((const WeftLaunch *)launches->pdata[0])->world_size;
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
    g_free(outcome);
}
