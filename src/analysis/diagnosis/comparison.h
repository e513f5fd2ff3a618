/* Runs side by side. It keeps only their figures, so their models may go.
 *
 * All is of the time between MPI_Init and MPI_Finalize. Regions and waits are means over the ranks,
 * so that runs of different sizes can be compared. */
#pragma once

#include "analysis/diagnosis/diagnosis.h"

#define WEFT_DIAGNOSE_COMPARISON (WEFT_DIAGNOSE_WAITS | WEFT_DIAGNOSE_EFFICIENCY)

typedef enum {
    WEFT_SCALING_NONE, /* Two runs, before and after. */
    WEFT_SCALING_STRONG,
    WEFT_SCALING_WEAK,
} WeftScaling;

typedef enum {
    WEFT_TOPIC_REGION,    /* exclusive time */
    WEFT_TOPIC_WAIT,      /* The id is a WeftWaitKind. */
    WEFT_TOPIC_COMPUTING, /* The id is a rank, as for the next. */
    WEFT_TOPIC_WAITING,
    WEFT_N_TOPICS,
} WeftTopic;

typedef struct {
    char *title;
    guint32 n_ranks;
    double seconds;
    WeftEfficiency efficiency;
    GHashTable *regions;            /* From a name, or "" outside all calls, to a double. */
    GArray *figures[WEFT_N_TOPICS]; /* For the other topics: a double by id. */
} WeftRun;

/* One thing in the first run and the last. */
typedef struct {
    WeftTopic topic;
    const char *name; /* of a region */
    guint32 id;
    double first_s; /* NAN for a rank that this run does not have, like the next. */
    double last_s;
} WeftDifference;

/* A region whose time in the largest run is well above what scaling would make of it. */
typedef struct {
    const char *name;
    double seconds;
    double ideal_s;
    guint32 from_ranks; /* The smallest run in which it is. */
} WeftLaggard;

typedef struct {
    atomic_uint n_references;
    WeftScaling scaling;
    GArray *runs;        /* For scaling, by their number of ranks. */
    GArray *differences; /* By topic, and the largest first. */
    GArray *laggards;    /* The dearest first. */
} WeftComparison;

WeftComparison *weft_comparison_new(WeftScaling scaling);
WeftComparison *weft_comparison_ref(WeftComparison *comparison);
void weft_comparison_unref(WeftComparison *comparison);

/* Add at least two, and then finish. It never changes after that. */
void weft_comparison_add(WeftComparison *comparison, const char *title,
                         const WeftDiagnosis *diagnosis);
void weft_comparison_finish(WeftComparison *comparison);

static inline const WeftRun *
weft_comparison_get_run(const WeftComparison *comparison, guint position)
{
    return &g_array_index(comparison->runs, WeftRun, position);
}

/* Over the first run. With weak scaling it counts the greater work. */
double weft_comparison_get_speed_up(const WeftComparison *comparison, const WeftRun *run);

/* That, over the growth in ranks. */
double weft_comparison_get_scaling(const WeftComparison *comparison, const WeftRun *run);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftComparison, weft_comparison_unref)
