#include "config.h"

#include "analysis/values.h"

#include "trace/error.h"

#include <float.h>
#include <glib/gi18n.h>
#include <math.h>

enum {
    MAX_SIGNIFICANT_DIGITS = 17,
};

static gboolean
parse_quantity(char *text, WeftQuantity quantity, guint64 *value)
{
    double seconds;

    if (quantity != WEFT_QUANTITY_NANOSECONDS &&
        g_ascii_string_to_unsigned(g_strstrip(text), 10, 0, G_MAXUINT64, value, NULL))
        return TRUE;
    if (quantity == WEFT_QUANTITY_BYTES)
        return weft_values_parse_bytes("", text, value, NULL);
    if (quantity == WEFT_QUANTITY_COUNT ||
        !weft_values_parse_time("", g_strstrip(text), &seconds, NULL))
        return FALSE;
    *value = (guint64)llrint(seconds * 1e9);
    return TRUE;
}

static gboolean
parse_bounds(const char *text, WeftQuantity quantity, WeftBounds *bounds)
{
    g_auto(GStrv) ends = g_regex_split_simple("\\.\\.|(?<![eE])-|–", text, G_REGEX_RAW, 0);
    guint64 value;

    *bounds = WEFT_UNBOUNDED;
    if (!ends[0] || (!*g_strstrip(ends[0]) && !ends[1]))
        return TRUE;
    if (ends[1])
        return !ends[2] && parse_quantity(ends[0], quantity, &bounds->least) &&
               parse_quantity(ends[1], quantity, &bounds->most) && bounds->least <= bounds->most;

    const char sign = ends[0][0];
    const gboolean is_open = sign == '<' || sign == '>';
    const gboolean is_strict = is_open && ends[0][1] != '=';
    if (!parse_quantity(ends[0] + (is_open ? 2 - is_strict : 0), quantity, &value) ||
        (is_strict && value == (sign == '<' ? 0 : G_MAXUINT64)))
        return FALSE;
    if (sign != '<')
        bounds->least = value + (guint64)is_strict;
    if (sign != '>')
        bounds->most = value - (guint64)is_strict;
    return TRUE;
}

gboolean
weft_values_parse_bounds(const char *option, const char *text, WeftQuantity quantity,
                         WeftBounds *bounds, GError **error)
{
    static const char *const examples[] = {
        [WEFT_QUANTITY_COUNT] = "7, 3..5, >100",
        [WEFT_QUANTITY_BYTES] = "64, 1KiB..4KiB, >1MB",
        [WEFT_QUANTITY_NANOSECONDS] = "1ms..2ms, >20us",
    };
    WeftBounds read;

    if (!parse_bounds(text, quantity, &read)) {
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_VALUE,
                    _("%s takes a value or a rising range (%s), not “%s”."), option,
                    examples[quantity], text);
        return FALSE;
    }
    *bounds = read;
    return TRUE;
}

/* Exactly, in the largest unit that divides it. */
static char *
dup_quantity(guint64 value, WeftQuantity quantity)
{
    static const struct {
        guint64 step;
        const char *symbols[5];
    } units[] = {
        [WEFT_QUANTITY_COUNT] = {1, {""}},
        [WEFT_QUANTITY_BYTES] = {1024, {"", "KiB", "MiB", "GiB"}},
        [WEFT_QUANTITY_NANOSECONDS] = {1000, {"ns", "us", "ms", "s"}},
    };
    const char *const *symbol = units[quantity].symbols;

    for (; value > 0 && symbol[1] && value % units[quantity].step == 0; symbol++)
        value /= units[quantity].step;
    return g_strdup_printf("%" G_GUINT64_FORMAT "%s", value, *symbol);
}

char *
weft_values_dup_bounds(WeftBounds bounds, WeftQuantity quantity)
{
    g_autofree char *least = dup_quantity(bounds.least, quantity);
    g_autofree char *most = dup_quantity(bounds.most, quantity);

    if (!weft_bounds_are_set(bounds))
        return g_strdup("");
    if (bounds.least == bounds.most)
        return g_steal_pointer(&least);
    if (bounds.most == G_MAXUINT64)
        return g_strconcat(">=", least, NULL);
    return bounds.least == 0 ? g_strconcat("<=", most, NULL) : g_strconcat(least, "..", most, NULL);
}

gboolean
weft_values_parse_ids(const char *option, const char *text, WeftIdSet **set, GError **error)
{
    g_autoptr(GArray) ranges = g_array_new(FALSE, FALSE, sizeof(WeftBounds));
    g_auto(GStrv) parts = g_strsplit(text, ",", -1);
    WeftBounds range;

    while (parts[ranges->len] && parse_bounds(parts[ranges->len], WEFT_QUANTITY_COUNT, &range) &&
           range.most <= G_MAXUINT32)
        g_array_append_val(ranges, range);
    if (parts[ranges->len]) {
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_VALUE,
                    _("%s takes numbers and rising ranges, such as 0-7,12, not “%s”."), option,
                    text);
        return FALSE;
    }
    weft_id_set_take(set, weft_id_set_new((const WeftBounds *)(gpointer)ranges->data, ranges->len));
    return TRUE;
}

gboolean
weft_values_parse_number(const char *option, const char *text, const char *unit, double least,
                         double most, double *number, GError **error)
{
    char *end = NULL;
    const double read = g_ascii_strtod(text, &end);
    const char *rest = end + strspn(end, " ");

    if (end > text && read >= least && read <= most && (!*rest || g_strcmp0(rest, unit) == 0)) {
        *number = read;
        return TRUE;
    }

    g_autofree char *from = weft_values_dup_number(least);
    g_autofree char *to = weft_values_dup_number(most);
    g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_VALUE,
                _("%s takes a number from %s to %s, not “%s”."), option, from, to, text);
    return FALSE;
}

char *
weft_values_dup_number(double number)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];

    for (int digits = DBL_DIG; digits <= MAX_SIGNIFICANT_DIGITS; digits++) {
        g_autofree char *format = g_strdup_printf("%%.%dg", digits);

        if (g_ascii_strtod(g_ascii_formatd(text, sizeof text, format, number), NULL) == number)
            break;
    }
    return g_strdup(text);
}

gboolean
weft_values_parse_choice(const char *option, const char *text, const char *const *words,
                         guint *choice, GError **error)
{
    g_autoptr(GString) all = g_string_new(NULL);

    for (guint i = 0; words[i]; i++) {
        if (g_ascii_strcasecmp(words[i], text) == 0) {
            *choice = i;
            return TRUE;
        }
        g_string_append_printf(all, "%s%s", i ? ", " : "", words[i]);
    }
    g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_VALUE, _("%s takes one of %s, not “%s”."), option,
                all->str, text);
    return FALSE;
}
