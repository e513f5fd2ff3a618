#include "config.h"

#include "cli/values.h"

#include "trace/error.h"

#include <glib/gi18n.h>
#include <math.h>

/* About thirty years. */
#define MAX_SECONDS 1e9

enum {
    MIN_WIDTH = 160,
    MIN_HEIGHT = 120,
    MAX_SIDE = 16384,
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

static gboolean
parse_number(char *text, guint64 least, guint64 most, guint64 *number)
{
    return text && g_ascii_string_to_unsigned(g_strstrip(text), 10, least, most, number, NULL);
}

gboolean
weft_values_parse_size(const char *option, const char *text, double *width, double *height,
                       GError **error)
{
    g_auto(GStrv) parts = g_strsplit_set(text, "xX", 2);
    guint64 numbers[2];

    if (!parse_number(parts[0], MIN_WIDTH, MAX_SIDE, &numbers[0]) ||
        !parse_number(parts[1], MIN_HEIGHT, MAX_SIDE, &numbers[1])) {
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_VALUE,
                    _("%s takes a size from %dx%d to %dx%d, not “%s”."), option, MIN_WIDTH,
                    MIN_HEIGHT, MAX_SIDE, MAX_SIDE, text);
        return FALSE;
    }
    *width = (double)numbers[0];
    *height = (double)numbers[1];
    return TRUE;
}

static gboolean
parse_rank_range(const char *text, WeftRankRange *range)
{
    g_auto(GStrv) ends = g_strsplit(text, "-", 2);
    guint64 first;
    guint64 last;

    if (!parse_number(ends[0], 0, G_MAXINT32, &first) ||
        !parse_number(ends[1] ? ends[1] : ends[0], first, G_MAXINT32, &last))
        return FALSE;
    *range = (WeftRankRange){(WeftRank)first, (WeftRank)last};
    return TRUE;
}

GArray *
weft_values_parse_ranks(const char *option, const char *text, GError **error)
{
    g_autoptr(GArray) ranges = g_array_new(FALSE, FALSE, sizeof(WeftRankRange));
    g_auto(GStrv) parts = g_strsplit(text, ",", -1);
    WeftRankRange range;

    while (parts[ranges->len] && parse_rank_range(parts[ranges->len], &range))
        g_array_append_val(ranges, range);
    if (ranges->len > 0 && !parts[ranges->len])
        return g_steal_pointer(&ranges);
    g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_VALUE,
                _("%s takes ranks and rising ranges, such as 0-7,12, not “%s”."), option, text);
    return NULL;
}
