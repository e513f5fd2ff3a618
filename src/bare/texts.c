/* Texts and lists of them. */
#include "config.h"

#include "bare/glib.h"

#include "base/hash.h"

#include <errno.h>
#include <locale.h>
#include <stdio.h>

char
g_ascii_tolower(char letter)
{
    return (char)(letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter);
}

int
g_ascii_strncasecmp(const char *a, const char *b, gsize most)
{
    gsize at = 0;

    while (at < most && a[at] && g_ascii_tolower(a[at]) == g_ascii_tolower(b[at]))
        at++;
    return at == most ? 0 : g_ascii_tolower(a[at]) - g_ascii_tolower(b[at]);
}

double
g_ascii_strtod(const char *text, char **end)
{
    locale_t plain = weft_bare_check(newlocale(LC_ALL_MASK, "C", NULL));
    const double number = strtod_l(text, end, plain);

    freelocale(plain);
    return number;
}

gboolean
g_ascii_string_to_unsigned(const char *text, guint base, guint64 least, guint64 most,
                           guint64 *number, GError **error)
{
    char *end = NULL;

    errno = 0;

    const guint64 read = strtoull(text, &end, (int)base);
    if (!g_ascii_isdigit(*text) || *end || errno != 0 || read < least || read > most)
        return FALSE;
    if (number)
        *number = read;
    return TRUE;
}

gboolean
g_str_equal(gconstpointer a, gconstpointer b)
{
    return strcmp(a, b) == 0;
}

guint
g_str_hash(gconstpointer text)
{
    return (guint)weft_hash_text(WEFT_HASH_START, text);
}

gboolean
g_str_has_prefix(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

gboolean
g_str_has_suffix(const char *text, const char *suffix)
{
    return strlen(text) >= strlen(suffix) &&
           g_str_equal(text + strlen(text) - strlen(suffix), suffix);
}

int
g_strcmp0(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) : (a != NULL) - (b != NULL);
}

char *
g_strrstr(const char *text, const char *part)
{
    char *last = strstr(text, part);

    for (char *next = last; next && *next; next = strstr(next + 1, part))
        last = next;
    return last;
}

char *
g_strchomp(char *text)
{
    for (gsize length = strlen(text); length > 0 && strchr(" \t\n\r\f", text[length - 1]); length--)
        text[length - 1] = '\0';
    return text;
}

char *
g_strdelimit(char *text, const char *delimiters, char replacement)
{
    for (char *at = text; (at = strpbrk(at, delimiters)); at++)
        *at = replacement;
    return text;
}

gsize
g_strlcpy(char *destination, const char *text, gsize size)
{
    return (gsize)snprintf(destination, size, "%s", text);
}

char *
g_strdup(const char *text)
{
    return text ? weft_bare_check(strdup(text)) : NULL;
}

char *
g_strndup(const char *text, gsize most)
{
    return text ? weft_bare_check(strndup(text, most)) : NULL;
}

char *
g_strdup_vprintf(const char *format, va_list arguments)
{
    char *text = NULL;

    return weft_bare_check(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

char *
g_strdup_printf(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);

    char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return text;
}

char *
g_strjoin(const char *separator, ...)
{
    GString *joined = g_string_new(NULL);
    guint count = 0;
    va_list texts;

    va_start(texts, separator);
    for (const char *text; (text = va_arg(texts, const char *));)
        g_string_append(g_string_append(joined, count++ ? separator : ""), text);
    va_end(texts);
    return g_string_free(joined, FALSE);
}

char *
g_strjoinv(const char *separator, GStrv texts)
{
    GString *joined = g_string_new(NULL);

    for (GStrv text = texts; *text; text++)
        g_string_append(g_string_append(joined, text > texts ? separator : ""), *text);
    return g_string_free(joined, FALSE);
}

GStrv
g_strsplit(const char *text, const char *separator, int most)
{
    g_autofree GPtrArray *parts = g_ptr_array_new_with_free_func(NULL);

    for (const char *rest = *text ? text : NULL; rest;) {
        const char *end = (int)parts->len + 1 == most ? NULL : strstr(rest, separator);

        g_ptr_array_add(parts, end ? g_strndup(rest, (gsize)(end - rest)) : g_strdup(rest));
        rest = end ? end + strlen(separator) : NULL;
    }
    g_ptr_array_add(parts, NULL);
    return (GStrv)parts->pdata;
}

guint
g_strv_length(GStrv texts)
{
    guint count = 0;

    while (texts[count])
        count++;
    return count;
}

GStrv
g_strdupv(GStrv texts)
{
    GStrv copy = texts ? g_new0(char *, g_strv_length(texts) + 1) : NULL;

    for (guint i = 0; texts && texts[i]; i++)
        copy[i] = g_strdup(texts[i]);
    return copy;
}

void
g_strfreev(GStrv texts)
{
    for (GStrv text = texts; text && *text; text++)
        free(*text);
    free(texts);
}

char *
g_shell_quote(const char *text)
{
    g_auto(GStrv) parts = g_strsplit(text, "'", -1);
    g_autofree char *inner = g_strjoinv("'\\''", parts);

    return g_strconcat("'", inner, "'", NULL);
}

char *
g_format_size(guint64 bytes)
{
    static const char prefixes[] = "kMGTPE";
    double size = (double)bytes / 1000;
    guint power = 0;

    while (size >= 1000) {
        size /= 1000;
        power++;
    }
    return size < 1 ? g_strdup_printf("%" PRIu64 " bytes", bytes)
                    : g_strdup_printf("%.1f %cB", size, prefixes[power]);
}
