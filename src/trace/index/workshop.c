#include "config.h"

#include "trace/index/workshop.h"

#include "trace/files.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/file.h>
#include <time.h>
#include <unistd.h>

#define INFIX ".part-"
#define LOCK_NAME "lock"

enum {
    FOLDER_MODE = 0777,
    FILE_MODE = 0666,
    /* Where there are no locks, one that is untouched for so long counts as abandoned. */
    ABANDONED_S = 24 * 60 * 60,
    MAX_TRIES = 4,
};

static int
open_lock(const char *folder, int flags)
{
    g_autofree char *path = g_build_filename(folder, LOCK_NAME, NULL);

    return open(path, O_RDWR | O_CLOEXEC | flags, FILE_MODE);
}

static gboolean
is_abandoned(const char *folder)
{
    const int lock = open_lock(folder, 0);
    const int error_number = lock >= 0 && flock(lock, LOCK_EX | LOCK_NB) == 0 ? 0 : errno;
    struct stat status;

    if (lock >= 0)
        close(lock);
    return error_number == 0 || (error_number != EWOULDBLOCK && stat(folder, &status) == 0 &&
                                 time(NULL) - status.st_mtime > ABANDONED_S);
}

void
weft_workshops_sweep(const char *index)
{
    g_autofree char *parent = g_path_get_dirname(index);
    g_autofree char *name = g_path_get_basename(index);
    g_autofree char *prefix = g_strconcat(name, INFIX, NULL);
    g_autoptr(GPtrArray) folders = weft_files_list(parent, prefix, "");

    for (guint i = 0; i < folders->len; i++) {
        if (is_abandoned(folders->pdata[i]))
            weft_files_remove_tree(folders->pdata[i]);
    }
}

WeftWorkshop *
weft_workshop_new(const char *index, GError **error)
{
    g_autofree char *parent = g_path_get_dirname(index);
    g_autofree char *folder = g_strconcat(index, INFIX "XXXXXX", NULL);

    weft_workshops_sweep(index);
    if (g_mkdir_with_parents(parent, FOLDER_MODE) != 0 || !g_mkdtemp_full(folder, FOLDER_MODE)) {
        weft_files_fail_to_write(index, g_strerror(errno), error);
        return NULL;
    }

    WeftWorkshop *workshop = g_new(WeftWorkshop, 1);
    workshop->lock = open_lock(folder, O_CREAT);
    workshop->folder = g_steal_pointer(&folder);
    if (workshop->lock >= 0)
        flock(workshop->lock, LOCK_EX | LOCK_NB);
    return workshop;
}

void
weft_workshop_free(WeftWorkshop *workshop)
{
    if (workshop->lock >= 0)
        close(workshop->lock);
    weft_files_remove_tree(workshop->folder);
    g_free(workshop->folder);
    g_free(workshop);
}

/* A folder can only take the place of an empty one, so the old one first moves into a workshop of
 * its own. Whoever has it mapped goes on reading it. */
gboolean
weft_workshop_publish(WeftWorkshop *workshop, const char *index, GError **error)
{
    g_autofree char *lock = g_build_filename(index, LOCK_NAME, NULL);

    for (guint tries = 1; g_rename(workshop->folder, index) != 0; tries++) {
        if ((errno != ENOTEMPTY && errno != EEXIST) || tries == MAX_TRIES)
            return weft_files_fail_to_write(index, g_strerror(errno), error);

        g_autoptr(WeftWorkshop) bin = weft_workshop_new(index, error);
        if (!bin)
            return FALSE;

        g_autofree char *old = g_build_filename(bin->folder, "old", NULL);
        if (g_rename(index, old) != 0 && errno != ENOENT)
            return weft_files_fail_to_write(index, g_strerror(errno), error);
    }
    g_unlink(lock);
    return TRUE;
}
