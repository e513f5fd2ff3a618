#include "config.h"

#include "analysis/counters/gauges.h"

#include <math.h>

#define THOUSAND 1000.0

/* From the last level of cache to the first. */
static const struct {
    const char *misses;
    const char *references;
} caches[] = {
    {"cache-misses", "cache-references"},
    {"LLC-load-misses", "LLC-loads"},
    {"PAPI_L3_TCM", "PAPI_L3_TCA"},
    {"PAPI_L3_DCM", "PAPI_L3_DCA"},
    {"PAPI_L2_TCM", "PAPI_L2_TCA"},
    {"PAPI_L2_DCM", "PAPI_L2_DCA"},
    {"PAPI_L1_TCM", "PAPI_L1_TCA"},
    {"PAPI_L1_DCM", "PAPI_L1_DCA"},
    {"L1-dcache-load-misses", "L1-dcache-loads"},
};

/* The ratios of misses come first, the most telling of them before the others. */
typedef struct {
    const WeftModel *model;
    guint8 *is_sampled;
    GArray *gauges;
} Lister;

static WeftCounterId
find(const Lister *lister, const char *name)
{
    const WeftModel *model = lister->model;

    for (WeftCounterId id = 0; id < model->n_counters; id++) {
        if (lister->is_sampled[id] && !weft_counter_is_level(&model->counters[id]) &&
            g_ascii_strcasecmp(weft_model_get_name(model, model->counters[id].name), name) == 0)
            return id;
    }
    return WEFT_NONE;
}

static void
add_ratio(const Lister *lister, WeftGaugeKind kind, WeftCounterId counter, WeftCounterId divisor)
{
    if (counter != WEFT_NONE && divisor != WEFT_NONE)
        g_array_append_vals(lister->gauges, &(WeftGauge){kind, counter, divisor}, 1);
}

GArray *
weft_gauges_list(const WeftModel *model)
{
    g_autofree guint8 *is_sampled = g_new0(guint8, model->n_counters + 1);
    const Lister lister = {model, is_sampled, g_array_new(FALSE, FALSE, sizeof(WeftGauge))};
    WeftCounterId misses = WEFT_NONE;

    for (WeftLocationId id = 0; id < model->n_locations; id++) {
        for (guint32 i = 0; i < model->locations[id].n_series; i++)
            is_sampled[model->locations[id].series[i].counter] = TRUE;
    }

    const WeftCounterId instructions =
        MIN(find(&lister, "instructions"), find(&lister, "PAPI_TOT_INS"));
    const WeftCounterId cycles = MIN(MIN(find(&lister, "cycles"), find(&lister, "cpu-cycles")),
                                     find(&lister, "PAPI_TOT_CYC"));
    for (guint i = 0; i < G_N_ELEMENTS(caches); i++) {
        misses = misses == WEFT_NONE ? find(&lister, caches[i].misses) : misses;
        add_ratio(&lister, WEFT_GAUGE_MISS_RATIO, find(&lister, caches[i].misses),
                  find(&lister, caches[i].references));
    }
    add_ratio(&lister,
              instructions == WEFT_NONE ? WEFT_GAUGE_MISSES_PER_CYCLES
                                        : WEFT_GAUGE_MISSES_PER_INSTRUCTIONS,
              misses, instructions == WEFT_NONE ? cycles : instructions);
    add_ratio(&lister, WEFT_GAUGE_INSTRUCTIONS_PER_CYCLE, instructions, cycles);
    for (WeftCounterId id = 0; id < model->n_counters; id++) {
        if (is_sampled[id])
            g_array_append_vals(lister.gauges, &(WeftGauge){WEFT_GAUGE_PLAIN, id, WEFT_NONE}, 1);
    }
    return lister.gauges;
}

gboolean
weft_gauges_find_misses(const WeftModel *model, WeftGauge *gauge)
{
    g_autoptr(GArray) gauges = weft_gauges_list(model);

    for (guint i = 0; i < gauges->len; i++) {
        *gauge = g_array_index(gauges, WeftGauge, i);

        const WeftCounter *counter = &model->counters[gauge->counter];
        for (guint j = 0; j < G_N_ELEMENTS(caches) && !weft_counter_is_level(counter); j++) {
            if (g_ascii_strcasecmp(weft_model_get_name(model, counter->name), caches[j].misses) ==
                0)
                return TRUE;
        }
    }
    return FALSE;
}

static gboolean
is_per_thousand(const WeftGauge *gauge)
{
    return gauge->kind == WEFT_GAUGE_MISSES_PER_INSTRUCTIONS ||
           gauge->kind == WEFT_GAUGE_MISSES_PER_CYCLES;
}

double
weft_gauge_divide(const WeftGauge *gauge, double count, double divisor)
{
    return divisor > 0 ? count / divisor * (is_per_thousand(gauge) ? THOUSAND : 1) : NAN;
}

char *
weft_gauge_dup_key(const WeftModel *model, const WeftGauge *gauge)
{
    const char *name = weft_model_get_name(model, model->counters[gauge->counter].name);

    return gauge->divisor == WEFT_NONE
               ? g_strdup(name)
               : g_strconcat(name, is_per_thousand(gauge) ? "/1000_" : "/",
                             weft_model_get_name(model, model->counters[gauge->divisor].name),
                             NULL);
}

guint32
weft_gauges_find(const WeftModel *model, const GArray *gauges, const char *key)
{
    for (guint i = 0; key && i < gauges->len; i++) {
        const WeftGauge *gauge = &g_array_index(gauges, WeftGauge, i);
        g_autofree char *own = weft_gauge_dup_key(model, gauge);

        if (g_ascii_strcasecmp(own, key) == 0 ||
            (gauge->kind == WEFT_GAUGE_MISS_RATIO && g_ascii_strcasecmp(key, "miss-ratio") == 0) ||
            (gauge->kind == WEFT_GAUGE_INSTRUCTIONS_PER_CYCLE &&
             g_ascii_strcasecmp(key, "ipc") == 0))
            return i;
    }
    return WEFT_NONE;
}
