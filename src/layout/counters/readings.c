#include "config.h"

#include "layout/counters/readings.h"

#include "layout/findings/phrases.h"

#include <glib/gi18n.h>
#include <math.h>

#define THOUSAND 1000.0
/* From here on three digits round to a thousand. */
#define ALMOST_THOUSAND 999.5

char *
weft_readings_dup_name(const WeftModel *model, const WeftGauge *gauge)
{
    const char *name = weft_model_get_name(model, model->counters[gauge->counter].name);

    switch (gauge->kind) {
    case WEFT_GAUGE_MISS_RATIO:
        return g_strdup_printf(_("Miss ratio (%s)"), name);
    case WEFT_GAUGE_MISSES_PER_INSTRUCTIONS:
        return g_strdup_printf(_("%s per 1,000 instructions"), name);
    case WEFT_GAUGE_MISSES_PER_CYCLES:
        return g_strdup_printf(_("%s per 1,000 cycles"), name);
    case WEFT_GAUGE_INSTRUCTIONS_PER_CYCLE:
        return g_strdup(_("Instructions per cycle"));
    default:
        return g_strdup(name);
    }
}

char *
weft_readings_dup_number(double number)
{
    static const char *const prefixes[] = {"", " k", " M", " G", " T", " P"};
    double scaled = number;
    guint power = 0;

    if (!isfinite(number))
        return g_strdup("–");
    for (; fabs(scaled) >= ALMOST_THOUSAND && power < G_N_ELEMENTS(prefixes); power++)
        scaled /= THOUSAND;
    return power < G_N_ELEMENTS(prefixes) ? g_strdup_printf("%.3g%s", scaled, prefixes[power])
                                          : g_strdup_printf("%.3g", number);
}

char *
weft_readings_dup_figure(const WeftModel *model, const WeftGauge *gauge, double figure,
                         gboolean is_rate)
{
    const WeftCounter *counter = &model->counters[gauge->counter];
    const char *unit = weft_model_get_name(model, counter->unit);
    g_autofree char *number = weft_readings_dup_number(figure);

    if (gauge->kind == WEFT_GAUGE_MISS_RATIO)
        return weft_phrases_dup_share(figure);
    if (gauge->kind != WEFT_GAUGE_PLAIN || !isfinite(figure))
        return g_steal_pointer(&number);
    return g_strconcat(number, *unit ? " " : "", unit,
                       is_rate && !weft_counter_is_level(counter) ? "/s" : "", NULL);
}
