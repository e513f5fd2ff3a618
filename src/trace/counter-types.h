/* Counters and other metrics, and their samples. */
#pragma once

#include "trace/types.h"

typedef guint32 WeftCounterId;

/* What OTF2's modes come down to. */
typedef enum {
    WEFT_COUNTER_TOTAL,            /* It counts on from some start. */
    WEFT_COUNTER_SINCE_LAST,       /* It counts from the sample before, */
    WEFT_COUNTER_UNTIL_NEXT,       /* or to the one after. */
    WEFT_COUNTER_LEVEL,            /* It is the value at that moment, such as a temperature; */
    WEFT_COUNTER_LEVEL_SINCE_LAST, /* or it has held since the sample before, */
    WEFT_COUNTER_LEVEL_UNTIL_NEXT, /* or will to the one after. */
} WeftCounterMode;

/* Those of one name, unit and mode are one. */
typedef struct {
    WeftName name;
    WeftName unit; /* Empty for a plain number. */
    WeftName description;
    WeftCounterMode mode;
} WeftCounter;

static inline gboolean
weft_counter_is_level(const WeftCounter *counter)
{
    return counter->mode >= WEFT_COUNTER_LEVEL;
}

typedef enum {
    WEFT_SERIES_OF_LOCATION,
    WEFT_SERIES_OF_PROCESS,
    WEFT_SERIES_OF_NODE,
    WEFT_SERIES_OF_GROUP, /* Its `owner` is the location that samples it. */
} WeftSeriesScope;

/* The samples of one counter for one owner. They take 24 bytes each. */
typedef struct {
    WeftCounterId counter;
    WeftSeriesScope scope;
    guint32 owner;
    WeftRow length;
    WeftTicks *times; /* from the start of the location that samples it */
    double *values;   /* As recorded, with their exponent applied. */
    /* What is counted from the first sample to each. Of a level that holds, its integral over
     * ticks; of a momentary one, the sum of the values after the first. */
    double *sums;
} WeftSeries;
