#include "config.h"

#include "parallel/replay/scratch.h"

#include "parallel/guard.h"
#include "parallel/replay/payload.h"
#include "parallel/world.h"
#include "trace/error.h"
#include "trace/files.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <stdlib.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum {
    /* Ranks take turns to fill pieces of this size. */
    PIECE_SIZE = 1 << 26,
    BLOCK_SIZE = 1 << 20,
    /* A file of which less than this part is read is left as one hole. */
    SPARSE_RATIO = 64,
    FILE_MODE = 0666,
};

char *
weft_scratch_dup_path(const WeftScratch *scratch, guint32 file)
{
    return g_strdup_printf("%s/file-%u", scratch->folder, file);
}

static WeftRowRange
get_filled(const WeftFileNeeds *needs, guint32 file, gboolean is_unordered)
{
    const WeftRowRange content = weft_file_needs_get_content(needs, file, is_unordered);
    const guint64 size = content.end - content.first;

    return size > PIECE_SIZE && size / SPARSE_RATIO > needs->volumes[file].read
               ? (WeftRowRange){0, 0}
               : content;
}

static gboolean
check_room(const char *parent, const WeftFileNeeds *needs, gboolean is_unordered, GError **error)
{
    struct statvfs disk;
    guint64 total = 0;

    for (guint32 file = 0; file < needs->part->n_files; file++) {
        const WeftRowRange filled = get_filled(needs, file, is_unordered);
        const guint64 written = needs->volumes[file].written;
        const guint64 write_end = needs->reaches[file].write_end;

        total = weft_size_add(total, MAX(filled.end - filled.first,
                                         write_end > 0 ? MIN(written, write_end) : written));
    }
    /* Some file systems tell of no size at all. */
    if (statvfs(parent, &disk) != 0 || disk.f_blocks == 0 ||
        total <= weft_size_multiply(disk.f_bavail, disk.f_frsize))
        return TRUE;

    g_autofree char *needed = g_format_size(total);
    g_autofree char *available = g_format_size(weft_size_multiply(disk.f_bavail, disk.f_frsize));
    g_set_error(error, WEFT_ERROR, WEFT_ERROR_UNWRITABLE,
                _("The replay’s files need %s, but “%s” has only %s free. Name another folder with "
                  "--scratch."),
                needed, parent, available);
    return FALSE;
}

static char *
make_folder(const char *parent, GError **error)
{
    g_autofree char *absolute = realpath(parent, NULL);
    g_autofree char *folder =
        absolute ? g_build_filename(absolute, "weft-replay-XXXXXX", NULL) : NULL;

    /* MPI would take what stands before it for the name of a file system, and go elsewhere. */
    if (folder && strchr(folder, ':')) {
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_VALUE,
                    _("MPI cannot open files in “%s”, whose path has a colon. Name another folder "
                      "with --scratch."),
                    absolute);
        return NULL;
    }
    if (!folder || !g_mkdtemp(folder)) {
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_UNWRITABLE,
                    _("Cannot make a folder in “%s”: %s. Name another with --scratch."), parent,
                    g_strerror(errno));
        return NULL;
    }
    return g_steal_pointer(&folder);
}

static gboolean
write_range(int descriptor, WeftRowRange range, const char *block)
{
    for (guint64 at = range.first; at < range.end;) {
        const ssize_t length =
            pwrite(descriptor, block, MIN(range.end - at, BLOCK_SIZE), (off_t)at);

        if (length <= 0)
            return FALSE;
        at += (guint64)length;
    }
    return TRUE;
}

/* This rank's pieces. They leave the cache, so that the replay reads them from the disk. */
static gboolean
fill(const char *path, guint64 turn, WeftRowRange filled, guint64 size, const char *block)
{
    const guint64 first = weft_size_add(filled.first, turn * PIECE_SIZE);

    if (turn > 0 && first >= filled.end)
        return TRUE;

    const int descriptor = open(path, O_WRONLY | O_CREAT | O_CLOEXEC | O_NOFOLLOW, FILE_MODE);
    gboolean is_done =
        descriptor >= 0 && (turn > 0 || ftruncate(descriptor, (off_t)MIN(size, G_MAXINT64)) == 0);

    for (guint64 at = first; is_done && at < filled.end;
         at += (guint64)PIECE_SIZE * weft_world_get_size())
        is_done =
            write_range(descriptor, (WeftRowRange){at, MIN(at + PIECE_SIZE, filled.end)}, block);
    if (is_done && first < filled.end) {
        is_done = fdatasync(descriptor) == 0;
        posix_fadvise(descriptor, 0, 0, POSIX_FADV_DONTNEED);
    }

    const int cause = errno;
    if (descriptor >= 0)
        close(descriptor);
    errno = cause;
    return is_done;
}

static gboolean
make_files(const WeftScratch *scratch, const WeftFileNeeds *needs, gboolean is_unordered,
           GError **error)
{
    const guint32 n_ranks = weft_world_get_size();
    g_autofree char *block = g_malloc(BLOCK_SIZE);

    if (!g_file_test(scratch->folder, G_FILE_TEST_IS_DIR)) {
        g_set_error(
            error, WEFT_ERROR, WEFT_ERROR_UNWRITABLE,
            _("Rank %u cannot see “%s”. Name a folder that all ranks share with --scratch."),
            weft_world_get_rank(), scratch->folder);
        return FALSE;
    }
    weft_payload_fill(block, BLOCK_SIZE);
    for (guint32 file = 0; file < needs->part->n_files; file++) {
        const guint64 size = weft_file_needs_get_content(needs, file, is_unordered).end;
        g_autofree char *path = weft_scratch_dup_path(scratch, file);

        if ((size > 0 || needs->reaches[file].must_exist) &&
            !fill(path, ((guint64)weft_world_get_rank() + file) % n_ranks,
                  get_filled(needs, file, is_unordered), size, block))
            return weft_files_fail_to_write(path, g_strerror(errno), error);
    }
    return TRUE;
}

gboolean
weft_scratch_make(WeftScratch *scratch, const char *parent, const WeftFileNeeds *needs,
                  gboolean is_unordered, GError **error)
{
    g_autofree char *folder = NULL;
    gboolean has_files = FALSE;

    for (guint32 file = 0; file < needs->part->n_files; file++)
        has_files |= needs->reaches[file].is_used != 0;
    if (!has_files)
        return TRUE;

    if (weft_world_get_rank() == 0 && check_room(parent, needs, is_unordered, error))
        folder = make_folder(parent, error);
    if (!weft_world_agree(error))
        return FALSE;
    scratch->folder = weft_world_dup_shared_text(folder, 0);
    weft_guard_set_folder(scratch->is_kept ? NULL : scratch->folder);
    make_files(scratch, needs, is_unordered, error);
    return weft_world_agree(error);
}

void
weft_scratch_clear(WeftScratch *scratch)
{
    if (!scratch->folder)
        return;
    weft_world_meet();
    if (!scratch->is_kept && weft_world_get_rank() == 0)
        weft_files_remove_tree(scratch->folder);
    weft_guard_set_folder(NULL);
    g_clear_pointer(&scratch->folder, g_free);
}
