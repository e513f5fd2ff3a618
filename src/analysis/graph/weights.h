/* What the nodes of strands take, summed over their visits. */
#pragma once

#include "analysis/counters/gauges.h"
#include "analysis/diagnosis/diagnosis.h"
#include "analysis/graph/strand.h"

enum {
    WEFT_GRAPH_THREADS = 8,
    WEFT_GRAPH_PARTS = 8,
};

typedef struct {
    double ticks;
    double on_path; /* The part of that which is on the critical path. */
    double misses;
    double divisor; /* What the gauge of misses divides them by; 0 if they are not measured. */
    WeftInstance longest;
    WeftTicks longest_ticks; /* 0 without any. */
} WeftWeight;

typedef enum {
    WEFT_TEAM_PART_CALL, /* of MPI */
    WEFT_TEAM_PART_TASK,
    WEFT_TEAM_PART_NESTED,
} WeftTeamPartKind;

/* All that a team's members do at one place. */
typedef struct {
    WeftTeamPartKind kind;
    guint64 place;
    double count;
    WeftWeight weight; /* over all threads */
} WeftInnerPart;

typedef struct {
    double count;         /* Of visits; for a loop, of iterations, */
    double n_entries;     /* and how often it starts. */
    WeftWeight before;    /* The sequential code that leads to it. */
    WeftWeight own;       /* Of a loop, all that it holds. */
    WeftWeight waiting;   /* The part of that in which it waits for another rank. */
    WeftLocationId cause; /* of the longest wait, */
    WeftTicks cause_time; /* which ends then */

    /* Of a team. With more threads, neighbours share an entry. */
    guint32 n_threads;
    double busy[WEFT_GRAPH_THREADS];
    double present[WEFT_GRAPH_THREADS];
    double n_dependences;
    double n_hand_overs;
    WeftInnerPart *parts; /* The first that are met; or NULL. */
    guint n_parts;
} WeftNodeWeights;

typedef struct {
    const WeftDiagnosis *diagnosis;
    WeftWaitList *path; /* By process: its stretches of the critical path. */
    WeftStore *store;
    gboolean has_misses;
    WeftGauge misses;
} WeftScales;

WeftScales weft_scales_begin(const WeftDiagnosis *diagnosis);
void weft_scales_clear(WeftScales *scales);

/* Adds @visits to @weights, which has an entry for each node. */
void weft_scales_weigh(const WeftScales *scales, const WeftStrand *strand, WeftRowRange visits,
                       WeftNodeWeights *weights);

/* Once all is added, gives the loops their sums. */
void weft_weights_sum_up(const WeftStrand *strand, WeftNodeWeights *weights);
void weft_weight_add(WeftWeight *sum, const WeftWeight *weight);

/* Frees what they hold. */
void weft_weights_clear(const WeftStrand *strand, WeftNodeWeights *weights);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeftScales, weft_scales_clear)
