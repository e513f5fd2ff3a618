#include "config.h"

#include "instrument/options.h"

#include "journal/folder.h"

#include <stdlib.h>
#include <string.h>

enum {
    LEAST_SAMPLE_PERIOD_NS = 100000,
};

WeftOptions weft_options;

static char *
dup_text(const char *variable)
{
    const char *text = getenv(variable);

    return text && *text ? strdup(text) : NULL;
}

/* Small enough to add to any time. */
static uint64_t
read_number(const char *variable)
{
    const char *text = getenv(variable);
    const uint64_t number = text ? strtoull(text, NULL, 10) : 0;

    return number < INT64_MAX / 2 ? number : INT64_MAX / 2;
}

static bool
is_on(const char *variable)
{
    const char *text = getenv(variable);

    return !text || strcmp(text, "no") != 0;
}

static WeftCounterSet
read_counters(const char *list)
{
    WeftCounterSet set = 0;

    for (size_t length; list && *list; list += length + (list[length] == ',')) {
        length = strcspn(list, ",");
        for (WeftOwnCounter counter = 0; counter < WEFT_N_OWN_COUNTERS; counter++) {
            const char *name = weft_own_counter_get_name(counter);

            if ((strlen(name) == length && strncmp(list, name, length) == 0) ||
                (length == strlen("cache") && strncmp(list, "cache", length) == 0))
                set |= 1U << counter;
        }
    }
    return set;
}

static WeftJournalPacking
read_packing(const char *text)
{
    if (text && (strcmp(text, "exact") == 0 || strcmp(text, "totals") == 0))
        return WEFT_PACKING_EXACT;
    return text && strcmp(text, "summary") == 0 ? WEFT_PACKING_SUMMARY : WEFT_PACKING_NONE;
}

static WeftSlowNetwork
read_network(void)
{
    const char *latency = getenv(WEFT_VARIABLE_LATENCY);
    const char *bandwidth = getenv(WEFT_VARIABLE_BANDWIDTH);
    const char *timed = getenv(WEFT_VARIABLE_TIMED);
    WeftSlowNetwork network = {
        .is_slowed = (latency && *latency) || (bandwidth && *bandwidth),
        .is_timed = timed && strcmp(timed, "yes") == 0,
        .latency = latency ? strtoull(latency, NULL, 10) : 0,
        .bandwidth = bandwidth ? strtoull(bandwidth, NULL, 10) : 0,
    };

    network.latency = network.latency < WEFT_MAX_LATENCY_NS ? network.latency : WEFT_MAX_LATENCY_NS;
    network.is_watched = network.is_slowed || network.is_timed;
    return network;
}

void
weft_options_read(void)
{
    const char *packing = getenv(WEFT_VARIABLE_PACK);
    const bool keeps_totals = packing && strcmp(packing, "totals") == 0;

    /* What is packed as it goes can neither lose its start nor take samples in later. */
    const bool is_plain = !read_packing(packing);
    const WeftNanoseconds period = is_plain ? read_number(WEFT_VARIABLE_SAMPLE) : 0;

    weft_options = (WeftOptions){
        keeps_totals ? 0 : read_counters(getenv(WEFT_VARIABLE_COUNTERS)),
        dup_text(WEFT_VARIABLE_FUNCTIONS),
        is_on(WEFT_VARIABLE_MUTING),
        is_on(WEFT_VARIABLE_OPENMP),
        read_packing(packing),
        keeps_totals,
        keeps_totals || is_plain,
        read_network(),
        dup_text(WEFT_VARIABLE_EXCLUDE),
        dup_text(WEFT_VARIABLE_SCRATCH),
        dup_text(WEFT_VARIABLE_COMMAND),
        is_plain ? read_number(WEFT_VARIABLE_KEEP_LAST) : 0,
        read_number(WEFT_VARIABLE_START_AFTER),
        read_number(WEFT_VARIABLE_DURATION),
        read_number(WEFT_VARIABLE_HANG_AFTER),
        period > 0 && period < LEAST_SAMPLE_PERIOD_NS ? LEAST_SAMPLE_PERIOD_NS : period};
}
