#include "config.h"

#include "fuzz/targets.h"

#include <glib/gstdio.h>
#include <glob.h>
#include <stdio.h>

enum {
    /* The byte after it counts blocks of zeros; 0 stands for this byte itself. */
    ESCAPE = 0xA5,
    ZEROS_IN_BLOCK = 64,
    MAX_FILE_BYTES = 128 << 10,
};

static const guint8 zeros[ZEROS_IN_BLOCK];

static void
squeeze(GBytes *content, GByteArray *input)
{
    gsize length;
    const guint8 *bytes = g_bytes_get_data(content, &length);

    for (gsize at = 0; at < length;) {
        guint8 n_blocks = 0;

        for (; n_blocks < G_MAXUINT8 && length - at >= sizeof zeros &&
               memcmp(bytes + at, zeros, sizeof zeros) == 0;
             at += sizeof zeros)
            n_blocks++;
        if (n_blocks > 0 || bytes[at] == ESCAPE)
            g_byte_array_append(input, (guint8[]){ESCAPE, n_blocks}, 2);
        else
            g_byte_array_append(input, &bytes[at], 1);
        at += n_blocks == 0;
    }
}

static GBytes *
expand(const guint8 *bytes, const guint8 *end)
{
    GByteArray *content = g_byte_array_new();

    for (; bytes < end && content->len < MAX_FILE_BYTES; bytes++) {
        const gboolean is_escape = *bytes == ESCAPE && bytes + 1 < end;

        if (!is_escape || bytes[1] == 0)
            g_byte_array_append(content, bytes, 1);
        for (guint i = 0; is_escape && i < bytes[1]; i++)
            g_byte_array_append(content, zeros, sizeof zeros);
        bytes += is_escape;
    }
    return g_byte_array_free_to_bytes(content);
}

static GPtrArray *
list_files(const WeftFuzzTarget *target)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);

    for (const char *const *pattern = target->files; *pattern; pattern++) {
        glob_t found;

        g_assert_cmpint(glob(*pattern, 0, NULL, &found), ==, 0);
        for (gsize i = 0; i < found.gl_pathc; i++)
            g_ptr_array_add(paths, g_strdup(found.gl_pathv[i]));
        globfree(&found);
    }
    return paths;
}

GBytes *
weft_fuzz_read_file(const char *path)
{
    char *bytes;
    gsize length;

    g_assert_true(g_file_get_contents(path, &bytes, &length, NULL));
    return g_bytes_new_take(bytes, length);
}

void
weft_fuzz_write_file(const char *path, GBytes *content)
{
    const gsize length = g_bytes_get_size(content);
    FILE *file = fopen(path, "wbe");

    g_assert_nonnull(file);
    g_assert_true(length == 0 || fwrite(g_bytes_get_data(content, NULL), length, 1, file) == 1);
    g_assert_cmpint(fclose(file), ==, 0);
}

const WeftFuzzTarget *
weft_fuzz_find_target(const char *name)
{
    for (const WeftFuzzTarget *target = weft_fuzz_targets; target->name; target++) {
        if (g_strcmp0(target->name, name) == 0)
            return target;
    }
    return NULL;
}

GPtrArray *
weft_fuzz_list_seeds(const WeftFuzzTarget *target)
{
    g_autoptr(GPtrArray) paths = list_files(target);
    GPtrArray *seeds = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);

    for (guint i = 0; i < paths->len; i++) {
        g_autofree char *line = g_strconcat(paths->pdata[i], "\n", NULL);
        g_autoptr(GBytes) content =
            (target->unwrap ? target->unwrap : weft_fuzz_read_file)(paths->pdata[i]);
        GByteArray *input = g_byte_array_new_take((guint8 *)g_strdup(line), strlen(line));

        squeeze(content, input);
        g_ptr_array_add(seeds, g_byte_array_free_to_bytes(input));
    }
    return seeds;
}

gboolean
weft_fuzz_run(const WeftFuzzTarget *target, GBytes *input, guint choice)
{
    gsize length;
    const guint8 *bytes = g_bytes_get_data(input, &length);
    const guint8 *newline = length ? memchr(bytes, '\n', length) : NULL;
    g_autofree char *path = g_strndup((const char *)bytes, newline ? (gsize)(newline - bytes) : 0);
    g_autoptr(GPtrArray) paths = list_files(target);

    if (!newline || !g_ptr_array_find_with_equal_func(paths, path, g_str_equal, NULL))
        return FALSE;

    g_autoptr(GBytes) content = expand(newline + 1, bytes + length);
    g_assert_cmpint(g_rename(path, WEFT_FUZZ_ORIGINAL), ==, 0);
    (target->wrap ? target->wrap : weft_fuzz_write_file)(path, content);
    target->read(path, choice);
    g_assert_cmpint(g_rename(WEFT_FUZZ_ORIGINAL, path), ==, 0);
    return TRUE;
}
