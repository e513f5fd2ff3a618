/* The network on which a run was recorded, as far as its messages tell. docs/prediction.md defines
 * each figure. */
#pragma once

#include "analysis/diagnosis/turns.h"
#include "base/collective-cost.h"

/* Times are in ticks. One that the trace does not tell is 0. */
typedef struct {
    double latency; /* From the call that sends an empty message until its receive returns. */
    double overhead;
    double per_byte;
    gboolean has_latency;
    gboolean has_overhead;
    gboolean has_one_size; /* Its time may as well be latency as bytes. */
    guint64 n_samples;
    guint64 largest_eager; /* The largest send that ended before its receive was posted, or 0. */
    guint64 eager_limit;   /* Larger messages wait for their receives. */
} WeftNetwork;

WeftNetwork weft_network_fit(const WeftTurns *turns);

static inline double
weft_network_get_flight(const WeftNetwork *network, guint n_latencies, double bytes)
{
    return n_latencies * network->latency + bytes * network->per_byte;
}

/* Of a bond that is a message. */
static inline guint64
weft_bond_get_bytes(const WeftModel *model, const WeftBond *bond)
{
    const gboolean is_send = bond->kind == WEFT_BOND_SEND;
    const WeftLocation *sender =
        &model->locations[is_send ? bond->own.location : bond->other.location];

    return weft_column_get(&sender->ends[WEFT_SENDS].bytes, is_send ? bond->row : bond->other_row);
}

/* The same: whether it stays within its rank. */
static inline gboolean
weft_bond_is_local(const WeftModel *model, const WeftBond *bond)
{
    return model->locations[bond->own.location].process ==
           model->locations[bond->other.location].process;
}

/* Of a bond that is a part in a collective. */
WeftCollectiveCost weft_bond_get_cost(const WeftTurns *turns, const WeftBond *bond);
