/* A diagnosis in words: the few things that are worth a user's attention. */
#pragma once

#include "analysis/diagnosis/diagnosis.h"

typedef enum {
    WEFT_FINDING_DEADLOCK,
    WEFT_FINDING_UNFINISHED_RUN,
    WEFT_FINDING_IMBALANCE,
    WEFT_FINDING_WRONG_ORDER,
    WEFT_FINDING_CHAIN,
    WEFT_FINDING_SCATTERED_WAITS,
    WEFT_FINDING_SERIAL_IO,
    WEFT_FINDING_TINY_MESSAGES,
    WEFT_FINDING_POLLING,
    WEFT_FINDING_TRANSFER,
    WEFT_FINDING_IO,
    WEFT_FINDING_NEEDS_BUFFERS,
    WEFT_FINDING_MIXED_COLLECTIVES,
    WEFT_FINDING_OPEN_REQUESTS,
    WEFT_FINDING_UNRECEIVED,
    WEFT_FINDING_SATURATED_SOURCE,
    WEFT_FINDING_STRAGGLERS,
    WEFT_FINDING_FILE_TURNS,
    WEFT_FINDING_SMALL_PIECES,
    WEFT_FINDING_OVERLAPPING_WRITES,
    WEFT_FINDING_THREAD_IMBALANCE,
    WEFT_FINDING_SERIAL_SECTION,
    WEFT_FINDING_LOCK_CONTENTION,
    WEFT_FINDING_IDLE_THREADS,
    WEFT_FINDING_CACHE_MISSES,
    WEFT_FINDING_THREAD_OVERHEAD,
    WEFT_FINDING_SMALL_TEAMS,
    WEFT_FINDING_OUTLIERS,
    WEFT_FINDING_PINNED_THREADS,
    WEFT_FINDING_UNUSED_CORES,
    WEFT_FINDING_SLOW_NODE,
    WEFT_N_FINDING_KINDS,
} WeftFindingKind;

typedef struct {
    WeftFindingKind kind;
    double cost;           /* In ticks, summed over ranks; 0 for a fault that cost nothing here. */
    WeftInstance instance; /* The worst. */
    WeftInstance cause;    /* Without a location if there is none. */
    char *text;
    const char *advice;
    guint pattern;         /* The number, from 1, of the pattern that it is a fault of; or 0. */
    gboolean is_of_totals; /* Its instance names only a location. */
    char *function;        /* That samples blame, or NULL. */
} WeftFinding;

/* An array of WeftFinding, the dearest first. The diagnosis must have all parts of a report. */
GArray *weft_findings_list(const WeftDiagnosis *diagnosis);

/* Sentences on what makes its figures doubtful. */
GPtrArray *weft_findings_list_doubts(const WeftDiagnosis *diagnosis);

/* For JSON: never translated. */
const char *weft_finding_kind_get_key(WeftFindingKind kind);
const char *weft_finding_kind_get_title(WeftFindingKind kind);
