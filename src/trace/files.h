#pragma once

#include <glib.h>

/* The sorted paths of the files in @folder whose names begin and end so. Empty if it is none. */
GPtrArray *weft_files_list(const char *folder, const char *prefix, const char *suffix);

/* Removes what it can, and follows no link. */
void weft_files_remove_tree(const char *path);
