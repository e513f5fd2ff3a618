#include "config.h"

#include "layout/units.h"

#include <locale.h>
#include <math.h>
#include <string.h>

/* Keeps a power of ten that rounding left just below itself on the right side of a threshold. */
#define SLACK 1e-6

enum {
    MAX_DECIMALS = 12,
    DIGITS_PER_GROUP = 3,
};

char *
weft_units_dup_time(double seconds, double magnitude, double resolution)
{
    static const struct {
        double seconds;
        const char *symbol;
    } units[] = {{1, "s"}, {1e-3, "ms"}, {1e-6, "µs"}, {1e-9, "ns"}};
    guint unit = 0;

    while (magnitude != 0 && unit + 1 < G_N_ELEMENTS(units) &&
           fabs(magnitude) * (1 + SLACK) < units[unit].seconds)
        unit++;

    double decimals = resolution > 0 ? ceil(-log10(resolution / units[unit].seconds) - SLACK) : 0;
    return g_strdup_printf("%.*f %s", (int)CLAMP(decimals, 0, MAX_DECIMALS),
                           seconds / units[unit].seconds, units[unit].symbol);
}

char *
weft_units_dup_duration(double seconds)
{
    return weft_units_dup_time(seconds, seconds, fabs(seconds) / 100);
}

char *
weft_units_dup_bytes(guint64 bytes)
{
    g_autofree char *text = g_format_size_full(bytes, G_FORMAT_SIZE_IEC_UNITS);
    /* Some versions of GLib put a no-break space, which would defeat a search of the output. */
    g_auto(GStrv) parts = g_strsplit(text, "\u00A0", -1);

    return g_strjoinv(" ", parts);
}

char *
weft_units_dup_count(guint64 count)
{
    const char *separator = localeconv()->thousands_sep;
    GString *text = g_string_new(NULL);

    /* The C locale has none, but long numbers need one. */
    if (!*separator)
        separator = g_str_equal(localeconv()->decimal_point, ",") ? "." : ",";
    g_string_printf(text, "%" G_GUINT64_FORMAT, count);
    for (gssize at = (gssize)text->len - DIGITS_PER_GROUP; at > 0; at -= DIGITS_PER_GROUP)
        g_string_insert(text, at, separator);
    return g_string_free(text, FALSE);
}
