#include "config.h"

#include "trace/trace-folder.h"

#include "journal/folder.h"
#include "pack/pack.h"
#include "trace/files.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <sys/stat.h>

#define PACK_NAME WEFT_ARCHIVE_NAME WEFT_PACK_SUFFIX

enum {
    FOLDER_MODE = 0777,
};

/* The anchor comes last, so that an archive is whole once it can be found. */
static const char *const archive_files[] = {WEFT_ARCHIVE_NAME, WEFT_ARCHIVE_NAME ".def",
                                            WEFT_ARCHIVE_NAME ".otf2"};

char *
weft_trace_folder_dup_pack_path(const char *folder)
{
    return g_build_filename(folder, PACK_NAME, NULL);
}

gboolean
weft_trace_folder_has_trace(const char *folder)
{
    g_autofree char *anchor = g_build_filename(folder, WEFT_ARCHIVE_NAME ".otf2", NULL);
    g_autofree char *pack = weft_trace_folder_dup_pack_path(folder);

    return g_file_test(anchor, G_FILE_TEST_EXISTS) || g_file_test(pack, G_FILE_TEST_EXISTS);
}

time_t
weft_trace_folder_get_time(const char *folder)
{
    g_autofree char *anchor = g_build_filename(folder, WEFT_ARCHIVE_NAME ".otf2", NULL);
    g_autofree char *pack = weft_trace_folder_dup_pack_path(folder);
    struct stat status;

    return stat(anchor, &status) == 0 || stat(pack, &status) == 0 ? status.st_mtime : 0;
}

gboolean
weft_trace_folder_has_archive_files(const char *folder)
{
    for (guint i = 0; i < G_N_ELEMENTS(archive_files); i++) {
        g_autofree char *path = g_build_filename(folder, archive_files[i], NULL);

        if (g_file_test(path, G_FILE_TEST_EXISTS))
            return TRUE;
    }
    return FALSE;
}

static void
remove_archive(const char *folder)
{
    g_autofree char *events = g_build_filename(folder, archive_files[0], NULL);
    g_autoptr(GPtrArray) members = weft_files_list(events, "", "");

    for (guint i = G_N_ELEMENTS(archive_files); i-- > 1;) {
        g_autofree char *path = g_build_filename(folder, archive_files[i], NULL);

        g_unlink(path);
    }
    for (guint i = 0; i < members->len; i++) {
        if (g_str_has_suffix(members->pdata[i], ".evt") ||
            g_str_has_suffix(members->pdata[i], ".def"))
            g_unlink(members->pdata[i]);
    }
    g_rmdir(events);
}

void
weft_trace_folder_remove_pack(const char *folder)
{
    g_autofree char *pack = weft_trace_folder_dup_pack_path(folder);

    g_unlink(pack);
}

void
weft_trace_folder_remove_trace(const char *folder)
{
    remove_archive(folder);
    weft_trace_folder_remove_pack(folder);
}

static gboolean
move(const char *from_folder, const char *to_folder, const char *name, GError **error)
{
    g_autofree char *from = g_build_filename(from_folder, name, NULL);
    g_autofree char *to = g_build_filename(to_folder, name, NULL);

    return g_rename(from, to) == 0 || weft_files_fail_to_write(to, g_strerror(errno), error);
}

gboolean
weft_trace_folder_move_archive(const char *from_folder, const char *to_folder, GError **error)
{
    g_mkdir(to_folder, FOLDER_MODE);
    remove_archive(to_folder);
    for (guint i = 0; i < G_N_ELEMENTS(archive_files); i++) {
        if (!move(from_folder, to_folder, archive_files[i], error))
            return FALSE;
    }
    return TRUE;
}

gboolean
weft_trace_folder_move_pack(const char *from_folder, const char *to_folder, GError **error)
{
    g_mkdir(to_folder, FOLDER_MODE);
    if (!move(from_folder, to_folder, PACK_NAME, error))
        return FALSE;
    remove_archive(to_folder);
    return TRUE;
}
