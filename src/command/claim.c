#include "config.h"

#include "command/claim.h"

#include "journal/launcher.h"
#include "trace/error.h"
#include "trace/files.h"
#include "trace/launches.h"
#include "trace/recording.h"
#include "trace/trace-folder.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

#define GATE_NAME "gate.lock"
#define PRESENCE_NAME "presence.lock"
#define COMPANY_NAME "company.lock"

enum {
    FOLDER_MODE = 0777,
    FILE_MODE = 0666,
    /* The last instance of another run may remove the folder while this one is on its way in. */
    MAX_TRIES = 20,
    NAP_US = 50000,
    PATIENCE_NAPS = 200,
    MIN_GATE_NAP_US = 500,
};

typedef enum {
    FOLDER_FREE,
    FOLDER_OF_THIS_LAUNCH,
    FOLDER_IN_USE,
    FOLDER_UNFINISHED,
    FOLDER_WITH_TRACE,
} FolderState;

static void
close_lock(int *descriptor)
{
    if (*descriptor >= 0)
        close(*descriptor);
    *descriptor = -1;
}

void
weft_claim_free(WeftClaim *claim)
{
    close_lock(&claim->company);
    close_lock(&claim->presence);
    close_lock(&claim->gate);
    g_free(claim->folder);
    g_free(claim->journals);
    g_free(claim);
}

static int
open_lock(const char *journals, const char *name)
{
    g_autofree char *path = g_build_filename(journals, name, NULL);

    return open(path, O_RDWR | O_CREAT | O_CLOEXEC, FILE_MODE);
}

static gboolean
lock(int descriptor, int operation)
{
    int result;

    do
        result = flock(descriptor, operation);
    while (result != 0 && errno == EINTR);
    return result == 0;
}

/* What the instances of this launch write into the presence file. */
static guint64
get_signature(const WeftClaim *claim)
{
    return claim->is_rank ? weft_launcher_get_launch() | 1 : 0;
}

/* Each instance that has settled in shares a lock on the byte of its launch. Unlike the presence,
 * that can be looked at without being taken. */
static struct flock
get_company_byte(const WeftClaim *claim, short type)
{
    return (struct flock){
        .l_type = type, .l_start = (off_t)(get_signature(claim) % G_MAXINT32), .l_len = 1};
}

static gboolean
has_company(const WeftClaim *claim)
{
    struct flock byte = get_company_byte(claim, F_WRLCK);

    return fcntl(claim->company, F_OFD_GETLK, &byte) == 0 && byte.l_type != F_UNLCK;
}

static void
pass_gate(WeftClaim *claim)
{
    for (gulong nap_us = MIN_GATE_NAP_US; claim->company >= 0; nap_us = MIN(2 * nap_us, NAP_US)) {
        claim->has_locks = claim->has_joined = has_company(claim);
        if (claim->has_joined || (claim->has_locks = lock(claim->gate, LOCK_EX | LOCK_NB)) ||
            errno != EWOULDBLOCK)
            return;
        g_usleep(nap_us);
    }
    claim->has_locks = lock(claim->gate, LOCK_EX);
}

/* Returns with the gate held or its launch joined, or sets errno. */
static gboolean
try_gate(WeftClaim *claim, const char *journals, gboolean may_join)
{
    struct stat status;

    if (g_mkdir_with_parents(journals, FOLDER_MODE) != 0 ||
        (claim->gate = open_lock(journals, GATE_NAME)) < 0)
        return FALSE;
    claim->company = may_join && claim->is_rank ? open_lock(journals, COMPANY_NAME) : -1;
    pass_gate(claim);
    if (fstat(claim->gate, &status) == 0 && status.st_nlink > 0 &&
        (claim->presence = open_lock(journals, PRESENCE_NAME)) >= 0)
        return TRUE;
    close_lock(&claim->company);
    close_lock(&claim->gate);
    claim->has_joined = FALSE;
    errno = ENOENT;
    return FALSE;
}

static WeftClaim *
enter_gate(const char *folder, gboolean may_join, GError **error)
{
    g_autoptr(WeftClaim) claim = g_new(WeftClaim, 1);
    g_autofree char *journals = g_build_filename(folder, WEFT_JOURNALS_FOLDER, NULL);

    *claim = (WeftClaim){
        .folder = g_strdup(folder), .gate = -1, .presence = -1, .company = -1, .world_size = 1};
    claim->is_rank =
        weft_launcher_get_rank(&claim->rank, &claim->world_size) && claim->world_size > 1;
    claim->is_new = claim->is_rank || !g_file_test(folder, G_FILE_TEST_EXISTS);
    for (guint tries = 1;
         !try_gate(claim, journals, may_join) && errno == ENOENT && tries < MAX_TRIES;)
        tries++;
    if (claim->presence >= 0)
        claim->journals = realpath(journals, NULL);
    if (!claim->journals) {
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_UNWRITABLE, _("Cannot write “%s”: %s."), folder,
                    g_strerror(errno));
        return NULL;
    }
    return g_steal_pointer(&claim);
}

static FolderState
examine(const WeftClaim *claim)
{
    g_autofree char *events = g_build_filename(claim->folder, WEFT_ARCHIVE_NAME, NULL);
    guint64 signature = 0;
    gboolean is_signed =
        pread(claim->presence, &signature, sizeof signature, 0) == sizeof signature &&
        claim->is_rank && signature == get_signature(claim);

    if (claim->has_locks ? !lock(claim->presence, LOCK_EX | LOCK_NB) : is_signed)
        return is_signed ? FOLDER_OF_THIS_LAUNCH : FOLDER_IN_USE;

    g_autoptr(GPtrArray) journals =
        weft_launches_list_files(claim->journals, "", WEFT_JOURNAL_SUFFIX);
    if (journals->len > 0)
        return weft_recording_is_live(claim->folder) ? FOLDER_IN_USE : FOLDER_UNFINISHED;
    return weft_trace_folder_has_trace(claim->folder) || g_file_test(events, G_FILE_TEST_EXISTS)
               ? FOLDER_WITH_TRACE
               : FOLDER_FREE;
}

static WeftClaim *
settle_in(WeftClaim *claim, FolderState state)
{
    if (state != FOLDER_OF_THIS_LAUNCH) {
        guint64 signature = get_signature(claim);

        /* On a disk too full for this, the other ranks find the folder in use, and say so. */
        if (pwrite(claim->presence, &signature, sizeof signature, 0) == sizeof signature &&
            claim->has_locks)
            weft_recording_discard_journals(claim->folder);
    }
    claim->has_joined = state == FOLDER_OF_THIS_LAUNCH;
    lock(claim->presence, LOCK_SH);

    struct flock byte = get_company_byte(claim, F_RDLCK);
    if (claim->has_locks && claim->company >= 0)
        fcntl(claim->company, F_OFD_SETLK, &byte);
    lock(claim->gate, LOCK_UN);
    return claim;
}

/* Removes the locks that looking at a finished trace has made. */
static void
withdraw(const WeftClaim *claim, FolderState state)
{
    if (state == FOLDER_WITH_TRACE)
        weft_files_remove_tree(claim->journals);
}

static void
refuse(const char *folder, FolderState state, GError **error)
{
    if (state == FOLDER_IN_USE)
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_UNWRITABLE,
                    _("A run is still being recorded into “%s”."), folder);
    else if (state == FOLDER_UNFINISHED)
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_UNWRITABLE,
                    _("“%s” holds an unfinished recording; “weft recover” finishes it, and --force "
                      "replaces it."),
                    folder);
    else
        g_set_error(
            error, WEFT_ERROR, WEFT_ERROR_UNWRITABLE,
            _("“%s” already holds a trace; choose another folder, or replace it with --force."),
            folder);
}

WeftClaim *
weft_claim_for_recording(const char *wanted, gboolean force, GError **error)
{
    for (guint number = 1;; number++) {
        g_autofree char *numbered = number == 1
                                        ? g_strdup(WEFT_DEFAULT_FOLDER)
                                        : g_strdup_printf(WEFT_DEFAULT_FOLDER "-%u", number);
        const char *folder = wanted ? wanted : numbered;

        /* A finished trace is not touched at all: its folder may be read-only. */
        if (!force && weft_trace_folder_has_trace(folder) &&
            !weft_recording_is_unfinished(folder)) {
            if (!wanted)
                continue;
            refuse(folder, FOLDER_WITH_TRACE, error);
            return NULL;
        }

        g_autoptr(WeftClaim) claim = enter_gate(folder, TRUE, error);
        if (!claim)
            return NULL;

        FolderState state = claim->has_joined ? FOLDER_OF_THIS_LAUNCH : examine(claim);
        if (state == FOLDER_FREE || state == FOLDER_OF_THIS_LAUNCH ||
            (force && state != FOLDER_IN_USE))
            return settle_in(g_steal_pointer(&claim), state);
        withdraw(claim, state);
        if (wanted) {
            refuse(folder, state, error);
            return NULL;
        }
    }
}

/* The keepers of a run that was just killed may still be at work. */
WeftClaim *
weft_claim_for_recovery(const char *folder, GError **error)
{
    for (guint naps = 0; naps < PATIENCE_NAPS; naps++, g_usleep(NAP_US)) {
        g_autoptr(WeftClaim) claim = enter_gate(folder, FALSE, error);
        const gboolean is_live = weft_recording_is_live(folder);

        if (!claim || !claim->has_locks || (!is_live && lock(claim->presence, LOCK_EX | LOCK_NB)))
            return g_steal_pointer(&claim);
        if (is_live && naps > PATIENCE_NAPS / 10)
            break;
    }
    refuse(folder, FOLDER_IN_USE, error);
    return NULL;
}

gboolean
weft_claim_leave(WeftClaim *claim)
{
    struct flock byte = get_company_byte(claim, F_UNLCK);

    if (!claim->has_locks)
        return !claim->is_rank;

    lock(claim->gate, LOCK_EX);
    /* Closing would not do, since the keeper shares it with its parent. */
    fcntl(claim->company, F_OFD_SETLK, &byte);
    lock(claim->presence, LOCK_UN);
    if (lock(claim->presence, LOCK_EX | LOCK_NB))
        return TRUE;
    lock(claim->gate, LOCK_UN);
    return FALSE;
}
