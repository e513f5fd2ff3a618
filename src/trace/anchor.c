#include "config.h"

#include "trace/anchor.h"

#include "journal/folder.h"
#include "pack/pack.h"
#include "trace/error.h"
#include "trace/impostors.h"
#include "trace/trace-folder.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

gboolean
weft_packed_is_file(const char *path)
{
    char head[sizeof WEFT_PACK_MAGIC - 1];
    FILE *file = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? fopen(path, "rbe") : NULL;
    const gboolean matches = file && fread(head, sizeof head, 1, file) == 1 &&
                             memcmp(head, WEFT_PACK_MAGIC, sizeof head) == 0;

    if (file)
        fclose(file);
    return matches;
}

static void
set_unreadable(GError **error, const char *path)
{
    const char *cause = g_strerror(errno);

    g_set_error(error, WEFT_ERROR, WEFT_ERROR_UNREADABLE, _("Cannot open “%s”: %s."), path, cause);
}

static void
set_not_a_trace(GError **error, const char *path)
{
    if (weft_impostors_explain_file(path, error))
        return;
    if (g_str_has_suffix(path, WEFT_PACK_SUFFIX))
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_NOT_A_TRACE,
                    _("“%s” is not a packed run, or its start is damaged."), path);
    else
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_NOT_A_TRACE, _("“%s” is not an OTF2 trace."),
                    path);
}

/* The anchor that goes with STEM, if there is one. */
static char *
find_for_stem(const char *stem)
{
    g_autofree char *anchor = g_strconcat(stem, WEFT_ANCHOR_SUFFIX, NULL);

    return g_file_test(anchor, G_FILE_TEST_IS_REGULAR) ? g_steal_pointer(&anchor) : NULL;
}

static char *
find_for_event_folder(const char *folder)
{
    g_autofree char *absolute = realpath(folder, NULL);

    return absolute ? find_for_stem(absolute) : NULL;
}

static void
explain_missing_anchor(const char *folder, GError **error)
{
    g_autofree char *journals = g_build_filename(folder, WEFT_JOURNALS_FOLDER, NULL);

    if (g_file_test(journals, G_FILE_TEST_IS_DIR))
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_NOT_A_TRACE,
                    _("Nothing has been recorded in “%s” so far."), folder);
    else if (!weft_impostors_explain_folder(folder, error))
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_NOT_A_TRACE,
                    _("The folder “%s” holds no OTF2 trace: it has no file ending in .otf2."),
                    folder);
}

static char *
find_in_folder(const char *folder, GError **error)
{
    g_autofree char *usual_stem = g_build_filename(folder, WEFT_ARCHIVE_NAME, NULL);
    g_autofree char *anchor = find_for_stem(usual_stem);

    if (!anchor)
        anchor = find_for_event_folder(folder);
    if (anchor)
        return g_steal_pointer(&anchor);

    g_autofree char *pack = weft_trace_folder_dup_pack_path(folder);
    if (g_file_test(pack, G_FILE_TEST_IS_REGULAR))
        return g_steal_pointer(&pack);

    g_autofree char *inside = g_build_filename(folder, ".", NULL);
    g_autoptr(GDir) entries = access(inside, R_OK) == 0 ? g_dir_open(folder, 0, NULL) : NULL;
    if (!entries) {
        set_unreadable(error, folder);
        return NULL;
    }
    for (const char *name; (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);

        if (name[0] == '.' || !g_str_has_suffix(name, WEFT_ANCHOR_SUFFIX) ||
            !g_file_test(path, G_FILE_TEST_IS_REGULAR))
            continue;
        if (anchor) {
            g_set_error(error, WEFT_ERROR, WEFT_ERROR_NOT_A_TRACE,
                        _("The folder “%s” holds several traces; name one of them, such as “%s”."),
                        folder, anchor);
            return NULL;
        }
        anchor = g_steal_pointer(&path);
    }
    if (!anchor)
        explain_missing_anchor(folder, error);
    return g_steal_pointer(&anchor);
}

/* For a file that is no anchor: the anchor of the archive that it is part of, if any. */
static char *
find_for_member(const char *path)
{
    static const char *const suffixes[] = {".def", ".evt", ".snap", ".marker", ".thumb"};
    static const char *const companions[] = {"scorep.cfg", "MANIFEST.md", "profile.cubex"};
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *name = g_path_get_basename(path);

    for (guint i = 0; i < G_N_ELEMENTS(suffixes); i++) {
        if (g_str_has_suffix(name, suffixes[i])) {
            g_autofree char *stem = g_strndup(path, strlen(path) - strlen(suffixes[i]));
            char *anchor = find_for_stem(stem);

            return anchor ? anchor : find_for_event_folder(folder);
        }
    }
    for (guint i = 0; i < G_N_ELEMENTS(companions); i++) {
        if (g_str_equal(name, companions[i]))
            return find_in_folder(folder, NULL);
    }
    return NULL;
}

/* An anchor starts with a chunk mark, the byte order, and this text. */
static gboolean
check_magic(const char *path, GError **error)
{
    static const char magic[] = "OTF2";
    char head[2 + sizeof magic];
    FILE *file = fopen(path, "rbe");

    if (!file) {
        set_unreadable(error, path);
        return FALSE;
    }

    gboolean matches =
        fread(head, sizeof head, 1, file) == 1 && memcmp(head + 2, magic, sizeof magic) == 0;
    fclose(file);
    if (!matches)
        set_not_a_trace(error, path);
    return matches;
}

/* The other files lie beside the real anchor, unless they were linked along with it. */
static char *
follow_lone_link(char *anchor)
{
    const char *dot = strrchr(anchor, '.');
    g_autofree char *definitions =
        g_strdup_printf("%.*s.def", dot ? (int)(dot - anchor) : 0, anchor);

    if (!g_file_test(anchor, G_FILE_TEST_IS_SYMLINK) ||
        g_file_test(definitions, G_FILE_TEST_EXISTS))
        return anchor;

    char *target = realpath(anchor, NULL);
    if (!target)
        return anchor;
    g_free(anchor);
    return target;
}

char *
weft_anchor_find(const char *path, GError **error)
{
    g_autofree char *anchor = NULL;
    struct stat status;

    if (stat(path, &status) != 0) {
        set_unreadable(error, path);
        return NULL;
    }
    if (S_ISDIR(status.st_mode)) {
        anchor = find_in_folder(path, error);
    } else if (S_ISREG(status.st_mode)) {
        anchor = weft_packed_is_file(path) ? NULL : find_for_member(path);
        if (!anchor)
            anchor = g_strdup(path);
    } else {
        set_not_a_trace(error, path);
    }
    if (anchor && weft_packed_is_file(anchor))
        return g_steal_pointer(&anchor);
    if (!anchor || !check_magic(anchor, error))
        return NULL;

    anchor = follow_lone_link(anchor);
    if (!g_str_has_suffix(anchor, WEFT_ANCHOR_SUFFIX)) {
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_NOT_A_TRACE,
                    _("“%s” is an OTF2 anchor file, but its name must end in .otf2 for the rest of "
                      "the trace to be found."),
                    anchor);
        return NULL;
    }
    return g_steal_pointer(&anchor);
}
