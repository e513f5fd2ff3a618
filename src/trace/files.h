#pragma once

#include <glib.h>
#include <stdio.h>

/* The sorted paths of the files in @folder whose names begin and end so. Empty if it is none. */
GPtrArray *weft_files_list(const char *folder, const char *prefix, const char *suffix);

/* Removes what it can, and follows no link. */
void weft_files_remove_tree(const char *path);

/* The text of a small file, as UTF-8 without a byte order mark. The error gives only the cause. */
char *weft_files_read_text(const char *path, gsize most_bytes, GError **error);

/* What a write to @path goes to: itself, or where its symbolic links lead. */
char *weft_files_dup_target(const char *path);

/* A file in @folder that not even a kill leaves behind, or -1 where the system has none. The second
 * returns 0 or an errno. */
int weft_files_open_nameless(const char *folder);
int weft_files_give_name(int descriptor, const char *path);

/* Fails now with the error that writing to @path would end in, so that no long work is wasted. */
gboolean weft_files_check_target(const char *path, GError **error);

typedef struct {
    const guint8 *bytes;
    gsize length;
} WeftFilePart;

/* The file appears whole or not at all. */
gboolean weft_files_write_parts(const char *path, const WeftFilePart *parts, gsize n_parts,
                                GError **error);
gboolean weft_files_write(const char *path, const char *bytes, gsize length, GError **error);

/* Such a file, for what is too large to hold. */
typedef struct {
    FILE *file;
    const char *path;
    gboolean has_name;
    char *temporary;
    char *target;
} WeftDraft;

gboolean weft_draft_open(WeftDraft *draft, const char *path, GError **error);

/* Returns 0 or an errno. */
int weft_draft_add(WeftDraft *draft, gconstpointer bytes, gsize length);

/* With the @error_number of a write that has failed, it is discarded. */
gboolean weft_draft_close(WeftDraft *draft, int error_number, GError **error);

/* Sets the error for a file that cannot be written, and returns FALSE. */
gboolean weft_files_fail_to_write(const char *path, const char *cause, GError **error);
