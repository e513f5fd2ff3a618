#include "config.h"

#include "trace/files.h"

#include "trace/error.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <glib/gi18n.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MAX_OPEN_FOLDERS = 8,
    MAX_LINKS = 40,
    FILE_MODE = 0666,
    BYTE_ORDER_MARK = 0xFEFF,
};

static int
compare_paths(gconstpointer left, gconstpointer right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

GPtrArray *
weft_files_list(const char *folder, const char *prefix, const char *suffix)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);

    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        if (g_str_has_prefix(name, prefix) && g_str_has_suffix(name, suffix))
            g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
    }
    g_ptr_array_sort(paths, compare_paths);
    return paths;
}

static int
remove_entry(const char *path, const struct stat *status, int type, struct FTW *position)
{
    remove(path);
    return 0;
}

void
weft_files_remove_tree(const char *path)
{
    nftw(path, remove_entry, MAX_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

char *
weft_files_read_text(const char *path, gsize most_bytes, GError **error)
{
    g_autofree char *bytes = g_malloc(most_bytes + 1);
    FILE *file = fopen(path, "rbe");
    const gsize length = file ? fread(bytes, 1, most_bytes + 1, file) : 0;
    const int error_number = !file || ferror(file) ? errno : 0;

    if (file)
        fclose(file);
    if (error_number) {
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_UNREADABLE, "%s.", g_strerror(error_number));
        return NULL;
    }
    if (length > most_bytes) {
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_UNREADABLE,
                    _("It is larger than the limit of %lu bytes."), (gulong)most_bytes);
        return NULL;
    }
    if (!g_utf8_validate(bytes, (gssize)length, NULL)) {
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_UNREADABLE, _("It is not text in UTF-8."));
        return NULL;
    }
    bytes[length] = '\0';
    return g_strdup(g_utf8_get_char(bytes) == BYTE_ORDER_MARK ? g_utf8_next_char(bytes) : bytes);
}

gboolean
weft_files_fail_to_write(const char *path, const char *cause, GError **error)
{
    g_set_error(error, WEFT_ERROR, WEFT_ERROR_UNWRITABLE, _("Cannot write “%s”: %s."), path, cause);
    return FALSE;
}

gboolean
weft_files_check_target(const char *path, GError **error)
{
    g_autofree char *target = weft_files_dup_target(path);
    g_autofree char *folder = g_path_get_dirname(target);
    g_autofree char *inside = g_build_filename(folder, ".", NULL);

    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return weft_files_fail_to_write(path, g_strerror(EISDIR), error);
    /* Renaming would replace a device or a pipe. */
    if (g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return weft_files_fail_to_write(path, _("It is not a regular file"), error);
    /* Renaming would replace a file that its owner has protected. */
    if (access(inside, W_OK) != 0 || (access(path, W_OK) != 0 && errno != ENOENT))
        return weft_files_fail_to_write(path, g_strerror(errno), error);
    return TRUE;
}

gboolean
weft_files_write(const char *path, const char *bytes, gsize length, GError **error)
{
    return weft_files_write_parts(path, &(WeftFilePart){(const guint8 *)bytes, length}, 1, error);
}

static char *
dup_link(int descriptor)
{
    return g_strdup_printf("/proc/self/fd/%d", descriptor);
}

int
weft_files_open_nameless(const char *folder)
{
    return access("/proc/self/fd", X_OK) == 0
               ? open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, FILE_MODE)
               : -1;
}

int
weft_files_give_name(int descriptor, const char *path)
{
    g_autofree char *link = dup_link(descriptor);

    return linkat(AT_FDCWD, link, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0 ? 0 : errno;
}

char *
weft_files_dup_target(const char *path)
{
    g_autofree char *target = g_strdup(path);

    for (guint i = 0; i < MAX_LINKS; i++) {
        g_autofree char *next = g_file_read_link(target, NULL);
        g_autofree char *folder = g_path_get_dirname(target);

        if (!next)
            break;
        g_free(target);
        target = g_build_filename(*next == '/' ? "" : folder, next, NULL);
    }
    return g_steal_pointer(&target);
}

gboolean
weft_draft_open(WeftDraft *draft, const char *path, GError **error)
{
    g_autofree char *target = weft_files_dup_target(path);
    g_autofree char *folder = g_path_get_dirname(target);
    g_autofree char *name = g_strdup_printf(".weft-%08x%08x", g_random_int(), g_random_int());
    g_autofree char *temporary = g_build_filename(folder, name, NULL);
    struct stat earlier;

    if (!weft_files_check_target(path, error))
        return FALSE;

    int descriptor = weft_files_open_nameless(folder);
    const gboolean has_name = descriptor < 0;
    if (has_name)
        descriptor = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, FILE_MODE);
    *draft = (WeftDraft){descriptor < 0 ? NULL : fdopen(descriptor, "wb"), path, has_name};
    if (!draft->file)
        return weft_files_fail_to_write(path, g_strerror(errno), error);
    if (stat(target, &earlier) == 0)
        fchmod(descriptor, earlier.st_mode & ACCESSPERMS);
    draft->temporary = g_steal_pointer(&temporary);
    draft->target = g_steal_pointer(&target);
    return TRUE;
}

int
weft_draft_add(WeftDraft *draft, gconstpointer bytes, gsize length)
{
    return length == 0 || fwrite(bytes, length, 1, draft->file) == 1 ? 0 : errno;
}

gboolean
weft_draft_close(WeftDraft *draft, int error_number, GError **error)
{
    g_autofree char *temporary = draft->temporary;
    g_autofree char *target = draft->target;

    if (fflush(draft->file) != 0 && error_number == 0)
        error_number = errno;
    if (error_number == 0 && !draft->has_name)
        error_number = weft_files_give_name(fileno(draft->file), temporary);
    if (fclose(draft->file) != 0 && error_number == 0)
        error_number = errno;
    if (error_number == 0 && rename(temporary, target) != 0)
        error_number = errno;
    if (error_number == 0)
        return TRUE;
    unlink(temporary);
    return weft_files_fail_to_write(draft->path, g_strerror(error_number), error);
}

gboolean
weft_files_write_parts(const char *path, const WeftFilePart *parts, gsize n_parts, GError **error)
{
    WeftDraft draft;
    int error_number = 0;

    if (!weft_draft_open(&draft, path, error))
        return FALSE;
    for (const WeftFilePart *part = parts; part < parts + n_parts && error_number == 0; part++)
        error_number = weft_draft_add(&draft, part->bytes, part->length);
    return weft_draft_close(&draft, error_number, error);
}
