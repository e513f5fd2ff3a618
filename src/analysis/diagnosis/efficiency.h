/* The efficiencies of the POP centre of excellence. */
#pragma once

#include "analysis/diagnosis/waits.h"

/* Each share is NAN if nothing useful is done. */
typedef struct {
    double parallel; /* The product of the next three, as far as they are not NAN. */
    double mpi;      /* The product of the load balance and the communication. */
    double openmp;   /* NAN without teams of threads. */
    double offload;  /* What a host does not spend on devices; NAN without any. */
    double load_balance;
    double communication;
    double serialisation;
    double transfer;
    double mean_useful; /* in ticks */
    double most_useful;
    WeftRank busiest;
    gboolean has_cycles; /* The trace contradicts itself, and the last two shares are rough. */
} WeftEfficiency;

WeftEfficiency weft_efficiency_compute(const WeftTurns *turns, WeftSpan span,
                                       WeftProgress *progress);

/* The ticks that a location spends outside MPI. */
WeftTicks weft_efficiency_measure_useful(const WeftTurns *turns, WeftLocationId location,
                                         WeftSpan span);

/* The steps that need only each rank's useful ticks: add all, then divide if any has some. */
void weft_efficiency_add_rank(WeftEfficiency *efficiency, const WeftModel *model, WeftRank rank,
                              WeftTicks useful);
void weft_efficiency_divide(WeftEfficiency *efficiency, WeftSpan span);
