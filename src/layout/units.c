#include "config.h"

#include "layout/units.h"

#include <glib/gi18n.h>
#include <locale.h>
#include <math.h>
#include <string.h>

/* Keeps a power of ten that rounding left just below itself on the right side of a threshold. */
#define SLACK 1e-6

enum {
    MAX_DECIMALS = 12,
    DIGITS_PER_GROUP = 3,
    BYTES_PER_UNIT = 1024,
    MAX_WITH_DECIMAL = 100,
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
    static const char *const symbols[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    double value = (double)bytes;
    guint unit = 0;

    for (; value >= BYTES_PER_UNIT; unit++)
        value /= BYTES_PER_UNIT;
    return g_strdup_printf("%.*f %s", value != floor(value) && value < MAX_WITH_DECIMAL, value,
                           symbols[unit]);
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

char *
weft_units_dup_total_bytes(double bytes)
{
    return weft_units_dup_bytes(bytes < (double)G_MAXUINT64 ? (guint64)round(bytes) : G_MAXUINT64);
}

char *
weft_units_dup_rate(double bytes_per_second)
{
    g_autofree char *bytes = weft_units_dup_total_bytes(bytes_per_second);

    /* Translators: bytes a second. */
    return g_strdup_printf(_("%s/s"), bytes);
}

char *
weft_units_dup_range(double from_s, double to_s)
{
    const double resolution = MAX(fabs(to_s - from_s) / 100, 1e-9);
    g_autofree char *from = weft_units_dup_time(from_s, to_s, resolution);
    g_autofree char *to = weft_units_dup_time(to_s, to_s, resolution);

    /* Translators: a range of times or sizes. */
    return g_strdup_printf(_("%s to %s"), from, to);
}

char *
weft_units_dup_frequency(double figure)
{
    return figure >= 100 ? weft_units_dup_count((guint64)MIN(figure + 0.5, 1e18))
                         : g_strdup_printf("%.3g", figure);
}
