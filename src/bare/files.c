/* Paths, files and folders. */
#include "config.h"

#include "bare/glib.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    FILE_MODE = 0666,
    MAX_TRIES = 100,
};

/* Without the slashes at its end, but for a first one. */
static gsize
trim(const char *path, gsize length)
{
    while (length > 1 && path[length - 1] == '/')
        length--;
    return length;
}

char *
g_build_filename(const char *first, ...)
{
    GString *path = g_string_new(NULL);
    va_list parts;

    va_start(parts, first);
    for (const char *part = first; part; part = va_arg(parts, const char *)) {
        if (path->len > 0 && *part) {
            g_string_truncate(path, trim(path->str, path->len));
            g_string_append(path, g_str_equal(path->str, "/") ? "" : "/");
            part += strspn(part, "/");
        }
        g_string_append(path, part);
    }
    va_end(parts);
    return g_string_free(path, FALSE);
}

char *
g_path_get_basename(const char *path)
{
    g_autofree char *trimmed = g_strndup(path, trim(path, strlen(path)));
    const char *slash = strrchr(trimmed, '/');

    return g_strdup(!*path ? "." : slash && slash[1] ? slash + 1 : trimmed);
}

char *
g_path_get_dirname(const char *path)
{
    const char *slash = strrchr(path, '/');

    return slash ? g_strndup(path, trim(path, (gsize)(slash - path) + 1)) : g_strdup(".");
}

char *
g_get_current_dir(void)
{
    char *path = get_current_dir_name();

    return path ? path : g_strdup("/");
}

char *
g_find_program_in_path(const char *name)
{
    const char *list = getenv("PATH");
    g_auto(GStrv) folders = g_strsplit(list ? list : "", ":", -1);

    for (GStrv folder = folders; *folder; folder++) {
        g_autofree char *path = g_build_filename(*folder, name, NULL);

        if (access(path, X_OK) == 0 && g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return g_steal_pointer(&path);
    }
    return NULL;
}

gboolean
g_file_test(const char *path, GFileTest test)
{
    static const mode_t kinds[] = {0, S_IFREG, S_IFDIR, S_IFLNK};
    struct stat status;

    return (test == G_FILE_TEST_IS_SYMLINK ? lstat : stat)(path, &status) == 0 &&
           (test == G_FILE_TEST_EXISTS || (status.st_mode & S_IFMT) == kinds[test]);
}

gboolean
g_file_get_contents(const char *path, char **contents, gsize *length, GError **error)
{
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    char block[BUFSIZ];
    gssize count;

    *contents = NULL;
    if (descriptor < 0)
        return FALSE;

    GString *all = g_string_new(NULL);
    while ((count = TEMP_FAILURE_RETRY(read(descriptor, block, sizeof block))) > 0)
        g_string_append_len(all, block, count);
    close(descriptor);
    if (length)
        *length = count < 0 ? 0 : all->len;
    *contents = g_string_free(all, count < 0);
    return count == 0;
}

gboolean
g_file_set_contents(const char *path, const char *contents, gssize length, GError **error)
{
    g_autofree char *temporary = g_strconcat(path, ".XXXXXX", NULL);
    const int descriptor = g_mkstemp_full(temporary, O_WRONLY | O_CLOEXEC, FILE_MODE);
    const gsize size = length < 0 ? strlen(contents) : (gsize)length;

    if (descriptor < 0)
        return FALSE;

    const gboolean is_whole = write(descriptor, contents, size) == (gssize)size;
    if (close(descriptor) == 0 && is_whole && rename(temporary, path) == 0)
        return TRUE;
    unlink(temporary);
    return FALSE;
}

char *
g_file_read_link(const char *path, GError **error)
{
    char target[PATH_MAX];
    const gssize length = readlink(path, target, sizeof target);

    return length < 0 ? NULL : g_strndup(target, (gsize)length);
}

int
g_mkdir_with_parents(const char *path, int mode)
{
    g_autofree char *parent = g_path_get_dirname(path);

    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return 0;
    if (!g_str_equal(parent, path) && g_mkdir_with_parents(parent, mode) != 0)
        return -1;
    if (mkdir(path, (mode_t)mode) == 0)
        return 0;
    if (errno != EEXIST)
        return -1;
    errno = ENOTDIR;
    return g_file_test(path, G_FILE_TEST_IS_DIR) ? 0 : -1;
}

int
g_mkstemp_full(char *pattern, int flags, int mode)
{
    static const char letters[] = G_CSET_A_2_Z G_CSET_DIGITS;
    char *blank = g_strrstr(pattern, "XXXXXX");
    int descriptor = -1;

    for (guint tries = 0;
         blank && descriptor < 0 && tries < MAX_TRIES && (tries == 0 || errno == EEXIST); tries++) {
        for (gsize i = 0; i < strlen("XXXXXX"); i++)
            blank[i] = letters[g_random_int() % strlen(letters)];
        descriptor = open(pattern, flags | O_CREAT | O_EXCL, mode);
    }
    return descriptor;
}

GDir *
g_dir_open(const char *path, guint flags, GError **error)
{
    return (GDir *)opendir(path);
}

const char *
g_dir_read_name(GDir *folder)
{
    for (const struct dirent *entry; (entry = readdir((DIR *)folder));) {
        if (!g_str_equal(entry->d_name, ".") && !g_str_equal(entry->d_name, ".."))
            return entry->d_name;
    }
    return NULL;
}

void
g_dir_close(GDir *folder)
{
    closedir((DIR *)folder);
}
