/* What can be read off a trace's counters: each of them, and the ratios that people know. They are
 * recognised by the names that perf and PAPI give them. */
#pragma once

#include "trace/model.h"

typedef enum {
    WEFT_GAUGE_PLAIN,
    WEFT_GAUGE_MISS_RATIO,
    WEFT_GAUGE_MISSES_PER_INSTRUCTIONS, /* These two are per thousand. */
    WEFT_GAUGE_MISSES_PER_CYCLES,
    WEFT_GAUGE_INSTRUCTIONS_PER_CYCLE,
} WeftGaugeKind;

typedef struct {
    WeftGaugeKind kind;
    WeftCounterId counter;
    WeftCounterId divisor; /* WEFT_NONE for a plain one */
} WeftGauge;

/* An array of WeftGauge: the ratios, then the counters that have samples. */
GArray *weft_gauges_list(const WeftModel *model);

/* The position among @gauges of that with @key, or WEFT_NONE. Case does not matter, and
 * "miss-ratio" and "ipc" are known too. */
guint32 weft_gauges_find(const WeftModel *model, const GArray *gauges, const char *key);

/* The one that tells most about cache misses. A plain one is per second. */
gboolean weft_gauges_find_misses(const WeftModel *model, WeftGauge *gauge);

/* NAN if @divisor is not above 0. */
double weft_gauge_divide(const WeftGauge *gauge, double count, double divisor);

/* For options and CSV: never translated. */
char *weft_gauge_dup_key(const WeftModel *model, const WeftGauge *gauge);
