#include "config.h"

#include "trace/impostors.h"

#include "trace/error.h"
#include "trace/files.h"

#include <glib/gi18n.h>

#define MAGIC(offset, bytes, sentence)                                                             \
    {                                                                                              \
        offset, bytes, sizeof(bytes) - 1, sentence                                                 \
    }
#define PACKED_UP N_("“%s” is a tar, zip or compressed file; unpack it, and open the folder in it.")
#define ONLY_PROFILE                                                                               \
    N_("“%s” is a profile of Score-P, with no trace; run again with SCOREP_ENABLE_TRACING=true.")
#define LFS_POINTER N_("“%s” is only a pointer of Git LFS; fetch the file with “git lfs pull”.")
#define OLD_FORMAT N_("“%s” is a trace in the older format OTF 1, and Weft reads only OTF2.")

enum {
    HEAD_BYTES = 512,
};

static const char *
identify(const char *path)
{
    static const struct {
        gsize offset;
        const char *bytes;
        gsize length;
        const char *sentence;
    } magics[] = {
        MAGIC(0, "version https://git-lfs", LFS_POINTER),
        MAGIC(257, "ustar", PACKED_UP),
        MAGIC(0, "PK\3\4", PACKED_UP),
        MAGIC(0, "\x1F\x8B", PACKED_UP),
        MAGIC(0, "BZh", PACKED_UP),
        MAGIC(0,
              "\xFD"
              "7zXZ",
              PACKED_UP),
        MAGIC(0, "\x28\xB5\x2F\xFD", PACKED_UP),
    };
    FILE *file = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? fopen(path, "rbe") : NULL;
    char head[HEAD_BYTES];

    if (!file)
        return NULL;

    const gsize length = fread(head, 1, sizeof head, file);
    fclose(file);
    if (g_str_has_suffix(path, ".cubex"))
        return ONLY_PROFILE;
    if (g_str_has_suffix(path, ".otf"))
        return OLD_FORMAT;
    for (guint i = 0; i < G_N_ELEMENTS(magics); i++) {
        if (magics[i].offset + magics[i].length <= length &&
            memcmp(head + magics[i].offset, magics[i].bytes, magics[i].length) == 0)
            return magics[i].sentence;
    }
    return NULL;
}

gboolean
weft_impostors_is_lfs_pointer(const char *path)
{
    return g_strcmp0(identify(path), LFS_POINTER) == 0;
}

gboolean
weft_impostors_explain_file(const char *path, GError **error)
{
    const char *sentence = identify(path);

    if (sentence)
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_NOT_A_TRACE, _(sentence), path);
    return sentence != NULL;
}

gboolean
weft_impostors_explain_folder(const char *folder, GError **error)
{
    static const char *const endings[] = {".cubex", ".otf"};

    for (guint i = 0; i < G_N_ELEMENTS(endings); i++) {
        g_autoptr(GPtrArray) paths = weft_files_list(folder, "", endings[i]);

        if (paths->len > 0)
            return weft_impostors_explain_file(paths->pdata[0], error);
    }
    return FALSE;
}
