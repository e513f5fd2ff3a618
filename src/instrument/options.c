#include "config.h"

#include "instrument/options.h"

#include "journal/folder.h"

#include <stdlib.h>
#include <string.h>

WeftOptions weft_options;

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
    const char *functions = getenv(WEFT_VARIABLE_FUNCTIONS);
    const char *packing = getenv(WEFT_VARIABLE_PACK);
    const bool keeps_totals = packing && strcmp(packing, "totals") == 0;

    weft_options = (WeftOptions){keeps_totals ? 0 : read_counters(getenv(WEFT_VARIABLE_COUNTERS)),
                                 functions && *functions ? strdup(functions) : NULL,
                                 is_on(WEFT_VARIABLE_MUTING),
                                 is_on(WEFT_VARIABLE_OPENMP),
                                 read_packing(packing),
                                 keeps_totals,
                                 keeps_totals || !read_packing(packing),
                                 read_network()};
}
