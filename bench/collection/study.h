/* How long it takes from asking all ranks to having their merged data, found in three ways.
 * docs/collection.md has the results. Times are seconds. */
#pragma once

#include "trace/collection/plan.h"

typedef enum {
    STRUCTURE_TWO_LEVEL,
    STRUCTURE_STATIC,
    STRUCTURE_DYNAMIC, /* Before each request, busy ranks change places with idle leaves. */
    N_STRUCTURES,
} Structure;

enum {
    /* Under uneven load, one rank in so many takes that many times as long over each letter. */
    BUSY_PERIOD = 15,
    BUSY_SLOWNESS = 10,
    /* Of a rank's entries, these many are the same on all, and the others its own. */
    N_SHARED_ENTRIES = 200,
    N_OWN_ENTRIES = 2,
};

typedef struct {
    Structure structure;
    guint n_ranks;
    guint fan_out; /* of the trees */
    gboolean is_uneven;
    guint n_cores; /* 0 for one for each rank */
} Setting;

/* What grows with the number of ranks in a bundle. */
typedef struct {
    double shared;
    double per_rank;
} Growth;

typedef struct {
    /* The link, which holds up a rank but no core. These two are given. */
    double latency;   /* to send or to receive a letter */
    double data_rate; /* of receiving, in bytes a second */
    /* The rest is calibrated. */
    double waking; /* how much longer than asked a rank sleeps */
    Growth bytes;
    /* These take a core. */
    double handling; /* to send or to receive a letter */
    double crowding; /* That grows by this when twice as many ranks share the cores' caches. */
    double preparing;
    Growth writing;
    Growth merging;
} Costs;

static inline double
grow(Growth growth, double n_ranks)
{
    return growth.shared + growth.per_rank * n_ranks;
}

static inline guint
get_slowness(const Setting *setting, guint rank)
{
    return setting->is_uneven && rank % BUSY_PERIOD == 1 ? BUSY_SLOWNESS : 1;
}

static inline guint
get_fan_out(const Setting *setting)
{
    return setting->structure == STRUCTURE_TWO_LEVEL ? setting->n_ranks : setting->fan_out;
}

/* Addresses are positions in the tree, and 0 is the root. */
WeftTreePlan *shape_new_plan(const Setting *setting);

/* The rank at each position, given the slowness of each rank. Free the result. */
guint *shape_dup_ranks(const Setting *setting, const WeftTreePlan *plan, const guint *slowness);

double model_predict(const Setting *setting, const Costs *costs);

/* The time of all cores together. */
double model_sum_work(const Setting *setting, const Costs *costs);

double simulator_run(const Setting *setting, const Costs *costs);

typedef struct {
    double elapsed;
    double work;
} Timing;

/* The median of some requests through the real code, on the cores that there are. */
Timing virtual_ranks_measure(const Setting *setting, const Costs *costs, guint n_requests);

/* Sets the bytes, and the costs of preparing, writing and merging. */
void virtual_ranks_time_steps(Costs *costs);

typedef struct {
    Setting setting;
    double modelled;
    double simulated;
    double measured; /* or 0 */
} Result;

/* Each is a GArray of Result. */
typedef struct {
    GArray *machine;
    GArray *cluster;
    GArray *fan_outs;
} Results;

/* As SVG, or as PNG if the path ends so. */
gboolean plot_write(const Results *results, const char *path);
