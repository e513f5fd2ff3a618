#include "config.h"

#include "trace/files.h"

#include <ftw.h>
#include <stdio.h>
#include <string.h>

enum {
    MAX_OPEN_FOLDERS = 8,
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
