#include "config.h"

#include "analysis/amounts.h"

#include "trace/error.h"

#include <glib/gi18n.h>
#include <limits.h>
#include <math.h>
#include <string.h>

/* About thirty years. */
#define MAX_SECONDS 1e9
#define DIGITS "0123456789"
#define PREFIXES "kmgt"

enum {
    MINUTE = 60,
    HOUR = 60 * MINUTE,
    DAY = 24 * HOUR,
    LONGEST_UNIT = 16,
};

/* A number, and the rest of its text without the spaces around that. */
typedef struct {
    double number; /* Negative if there is none. */
    char unit[LONGEST_UNIT];
} Amount;

static Amount
read_amount(const char *text)
{
    char *end = NULL;
    Amount amount = {g_ascii_strtod(text, &end)};

    if (end == text || strspn(text, " +" DIGITS ".eE-") < (gsize)(end - text) ||
        g_strlcpy(amount.unit, end + strspn(end, " "), LONGEST_UNIT) >= LONGEST_UNIT)
        amount.number = -1;
    g_strchomp(amount.unit);
    return amount;
}

static gboolean
is_among(const char *word, const char *words)
{
    g_autofree char *spaced = g_strconcat(" ", word, " ", NULL);

    return !strchr(word, ' ') && strstr(words, spaced);
}

/* [DAYS-]HOURS:MINUTES:SECONDS; negative for anything else. With two parts, it could be either. */
static double
read_clock_time(const char *text)
{
    static const struct {
        char end;
        guint64 seconds;
        guint64 most;
    } parts[] = {{'-', DAY, G_MAXUINT32}, {':', HOUR, G_MAXUINT32}, {':', MINUTE, 59}, {0, 1, 59}};
    double seconds = 0;

    for (guint i = strchr(text, '-') ? 0 : 1; i < G_N_ELEMENTS(parts); i++) {
        const gsize length = strspn(text, DIGITS);
        const guint64 number = g_ascii_strtoull(text, NULL, 10);

        if (length == 0 || text[length] != parts[i].end || number > parts[i].most)
            return -1;
        seconds += (double)(number * parts[i].seconds);
        text += length + 1;
    }
    return seconds;
}

gboolean
weft_values_parse_time(const char *option, const char *text, double *seconds, GError **error)
{
    /* Both the micro sign and the Greek letter are in use. A bare m could be either. */
    static const struct {
        const char *symbols;
        double per_second;
    } units[] = {{"  s sec secs second seconds ", 1},
                 {" ms msec ", 1e3},
                 {" us µs μs usec ", 1e6},
                 {" ns nsec ", 1e9},
                 {" min mins minute minutes ", 1.0 / MINUTE},
                 {" h hr hrs hour hours ", 1.0 / HOUR},
                 {" d day days ", 1.0 / DAY}};
    const Amount amount = read_amount(text);

    *seconds = read_clock_time(text);
    for (guint i = 0; i < G_N_ELEMENTS(units); i++) {
        if (is_among(amount.unit, units[i].symbols))
            *seconds = amount.number / units[i].per_second;
    }
    if (*seconds >= 0 && *seconds <= MAX_SECONDS)
        return TRUE;
    g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_VALUE,
                _("%s takes a time such as 0.5, 20us, 1.5ms, 5min or 1:30:00, not “%s”."), option,
                text);
    return FALSE;
}

gboolean
weft_values_parse_delay(const char *option, const char *text, double *seconds, GError **error)
{
    if (!weft_values_parse_time(option, text, seconds, error))
        return FALSE;
    if (*seconds < 1 || *read_amount(text).unit)
        return TRUE;
    g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_VALUE,
                _("%s needs a unit after “%s”, such as us or ms."), option, text);
    return FALSE;
}

/* Returns how many bytes the start of @unit stands for, and moves on to its rest. */
static double
take_prefix(const char **unit, gboolean is_bare_binary)
{
    const char *prefix = **unit ? strchr(PREFIXES, g_ascii_tolower(**unit)) : NULL;

    if (!prefix)
        return 1;

    const gboolean is_marked = g_ascii_tolower((*unit)[1]) == 'i';
    *unit += 1 + is_marked;
    return pow(is_marked || (is_bare_binary && !**unit) ? 1024 : 1000,
               (double)(strlen(PREFIXES) - strlen(prefix) + 1));
}

gboolean
weft_values_parse_bytes(const char *option, const char *text, guint64 *bytes, GError **error)
{
    const Amount amount = read_amount(text);
    const char *rest = amount.unit;
    const double number = amount.number * take_prefix(&rest, TRUE);

    if (number < 0 || number >= (double)G_MAXINT64 || !is_among(rest, "  b B ")) {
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
    const Amount amount = read_amount(text);
    const char *rest = amount.unit;
    const double count = floor(amount.number * take_prefix(&rest, FALSE));
    g_auto(GStrv) words = g_strsplit(rest, " ", -1);
    g_autofree char *unit = g_strjoinv("", words);

    /* A small b could be either. */
    *rate = g_str_equal(unit, "B/s")                        ? count
            : is_among(unit, " bit bits bit/s bits/s bps ") ? count / CHAR_BIT
                                                            : 0;
    if (*rate >= 1 && count < (double)G_MAXINT64)
        return TRUE;
    g_set_error(
        error, WEFT_ERROR, WEFT_ERROR_BAD_VALUE,
        g_str_has_suffix(text, "b/s")
            ? _("%s cannot tell whether “%s” is in bits or bytes; write 10Gbit/s or 10GB/s.")
            : _("%s takes a rate such as 1GB/s, 500MiB/s or 10Gbit/s, not “%s”."),
        option, text);
    return FALSE;
}

gboolean
weft_values_parse_frequency(const char *option, const char *text, guint least, guint most,
                            double *hertz, GError **error)
{
    const Amount amount = read_amount(text);
    double period;

    if (is_among(amount.unit, "  Hz hz HZ /s "))
        *hertz = amount.number;
    else if (is_among(amount.unit, " kHz khz KHz KHZ "))
        *hertz = amount.number * 1000;
    else
        *hertz = weft_values_parse_time(option, text, &period, NULL) && period > 0 ? 1 / period : 0;
    if (*hertz >= least && *hertz <= most)
        return TRUE;
    g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_VALUE,
                _("%s takes a rate from %uHz to %uHz, not “%s”."), option, least, most, text);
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
