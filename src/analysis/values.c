#include "config.h"

#include "analysis/values.h"

#include "trace/error.h"

#include <float.h>
#include <glib/gi18n.h>
#include <math.h>

/* About thirty years. */
#define MAX_SECONDS 1e9

enum {
    MAX_SIGNIFICANT_DIGITS = 17,
};

gboolean
weft_values_parse_time(const char *option, const char *text, double *seconds, GError **error)
{
    /* Both the micro sign and the Greek letter are in use. */
    static const struct {
        const char *symbol;
        double per_second;
    } units[] = {{"", 1},     {"s", 1},    {"ms", 1e3},       {"us", 1e6},      {"µs", 1e6},
                 {"μs", 1e6}, {"ns", 1e9}, {"min", 1.0 / 60}, {"h", 1.0 / 3600}};
    char *end = NULL;
    double number = g_ascii_strtod(text, &end);
    gboolean is_decimal = end > text && strspn(text, " +0123456789.eE-") >= (gsize)(end - text);

    end += strspn(end, " ");
    for (guint i = 0; i < G_N_ELEMENTS(units) && is_decimal; i++) {
        *seconds = number / units[i].per_second;
        if (g_str_equal(end, units[i].symbol) && *seconds >= 0 && *seconds <= MAX_SECONDS)
            return TRUE;
    }
    g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_VALUE,
                _("%s takes a time such as 0.5, 1.5ms or 20us, not “%s”."), option, text);
    return FALSE;
}

gboolean
weft_values_parse_delay(const char *option, const char *text, double *seconds, GError **error)
{
    if (!weft_values_parse_time(option, text, seconds, error))
        return FALSE;
    if (*seconds < 1 || strpbrk(text, "snh"))
        return TRUE;
    g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_VALUE,
                _("%s needs a unit after “%s”, such as us or ms."), option, text);
    return FALSE;
}

gboolean
weft_values_parse_bytes(const char *option, const char *text, guint64 *bytes, GError **error)
{
    static const char prefixes[] = "kmgt";
    g_auto(GStrv) parts =
        g_regex_split_simple("^ *([0-9]+(?:\\.[0-9]+)?) *(?:([kmgt])(ib|b|)|b|) *$", text,
                             G_REGEX_CASELESS | G_REGEX_RAW, 0);
    double number = parts[0] && parts[1] && !*parts[0] ? g_ascii_strtod(parts[1], NULL) : -1;

    if (number >= 0 && parts[2] && *parts[2])
        number *= pow(g_ascii_strcasecmp(parts[3], "b") == 0 ? 1000 : 1024,
                      (double)(strchr(prefixes, g_ascii_tolower(*parts[2])) - prefixes + 1));
    if (number < 0 || number >= (double)G_MAXINT64) {
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_VALUE,
                    _("%s takes a size such as 500MB or 2GiB, not “%s”."), option, text);
        return FALSE;
    }
    *bytes = (guint64)number;
    return TRUE;
}

gboolean
weft_values_parse_rate(const char *option, const char *text, double *rate, GError **error)
{
    /* A small b could be either. */
    g_auto(GStrv) parts =
        g_regex_split_simple("^ *([0-9.]+ *(?:[kKmMgGtT]i?)?)(?|(B) */s|(bit)s?(?: */s)?|(bps)) *$",
                             text, G_REGEX_RAW, 0);
    g_autofree char *size = parts[0] && parts[1] ? g_strconcat(parts[1], "B", NULL) : NULL;
    guint64 count = 0;

    if (size && weft_values_parse_bytes("", size, &count, NULL))
        *rate = (double)count / (g_str_equal(parts[2], "B") ? 1 : CHAR_BIT);
    if (count > 0 && *rate >= 1)
        return TRUE;
    g_set_error(
        error, WEFT_ERROR, WEFT_ERROR_BAD_VALUE,
        g_str_has_suffix(text, "b/s")
            ? _("%s cannot tell whether “%s” is in bits or bytes; write 10Gbit/s or 10GB/s.")
            : _("%s takes a rate such as 1GB/s, 500MiB/s or 10Gbit/s, not “%s”."),
        option, text);
    return FALSE;
}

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

gboolean
weft_values_parse_count(const char *option, const char *text, guint32 least, guint32 most,
                        guint32 *count, GError **error)
{
    guint64 number = 0;

    if (!g_ascii_string_to_unsigned(text, 10, least, most, &number, NULL)) {
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_VALUE,
                    _("%s takes a whole number from %u to %u, not “%s”."), option, least, most,
                    text);
        return FALSE;
    }
    *count = (guint32)number;
    return TRUE;
}
