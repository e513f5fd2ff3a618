#include "config.h"

#include "layout/details/source.h"

#include "trace/text.h"

#include <glib/gstdio.h>

enum {
    CONTEXT_LINES = 5,
    N_FOLDERS = 3,
    MAX_FILE_BYTES = 16 << 20,
    MAX_LINE_BYTES = 240,
};

/* A trace may name any path, so only plain files are opened. */
static char *
read_if_text(const char *path)
{
    g_autofree char *text = NULL;
    GStatBuf status;
    gsize length;

    if (g_stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size == 0 ||
        status.st_size > MAX_FILE_BYTES || !g_file_get_contents(path, &text, &length, NULL) ||
        strlen(text) != length)
        return NULL;
    return g_steal_pointer(&text);
}

static char *
find_text(const char *file, const char *folder, char **path)
{
    g_autofree char *base = g_strdup(folder);
    char *text = read_if_text(*path = g_strdup(file));

    for (guint up = 0; !text && base && up < N_FOLDERS; up++) {
        for (const char *tail = file; !text && tail; tail = strchr(tail + 1, '/')) {
            g_free(*path);
            text = read_if_text(*path = g_build_filename(base, tail, NULL));
        }

        char *above = g_build_filename(base, "..", NULL);
        g_free(base);
        base = above;
    }
    return text;
}

static char *
dup_line(const char *start)
{
    g_autofree char *raw = g_strndup(start, MIN(strcspn(start, "\r\n"), MAX_LINE_BYTES));
    g_auto(GStrv) parts = g_strsplit(g_strchomp(raw), "\t", -1);
    g_autofree char *spaced = g_strjoinv("    ", parts);

    return weft_text_dup_printable(spaced);
}

static void
remove_indent(GPtrArray *lines)
{
    gsize indent = G_MAXSIZE;

    for (guint i = 0; i < lines->len; i++) {
        if (*(char *)lines->pdata[i])
            indent = MIN(indent, strspn(lines->pdata[i], " "));
    }
    for (guint i = 0; i < lines->len; i++) {
        char *line = lines->pdata[i];

        if (*line)
            memmove(line, line + indent, strlen(line + indent) + 1);
    }
}

WeftSourceExcerpt *
weft_excerpt_read(const char *file, guint line, const char *folder)
{
    if (!*file || line == 0)
        return NULL;

    g_autoptr(WeftSourceExcerpt) excerpt = g_new0(WeftSourceExcerpt, 1);
    g_autofree char *text = find_text(file, folder, &excerpt->path);
    guint number = 1;

    excerpt->first_line = MAX(line, CONTEXT_LINES + 1) - CONTEXT_LINES;
    excerpt->lines = g_ptr_array_new_with_free_func(g_free);
    for (const char *at = text; at && *at && number <= (guint64)line + CONTEXT_LINES; number++) {
        if (number >= excerpt->first_line)
            g_ptr_array_add(excerpt->lines, dup_line(at));
        at = strchr(at, '\n');
        at = at ? at + 1 : NULL;
    }
    remove_indent(excerpt->lines);
    return number > line ? g_steal_pointer(&excerpt) : NULL;
}

void
weft_excerpt_free(WeftSourceExcerpt *excerpt)
{
    g_ptr_array_unref(excerpt->lines);
    g_free(excerpt->path);
    g_free(excerpt);
}
