/* What the analyses need to know of a run that kept only totals. */
#pragma once

#include "analysis/diagnosis/efficiency.h"
#include "analysis/exchange.h"

/* The exclusive ticks of a tallied path. Totals tell only two spans apart: the whole run, and the
 * time from MPI_Init to MPI_Finalize, which any shorter @span must be. */
WeftTicks weft_tallies_measure_path(const WeftModel *model, const guint8 *roles,
                                    WeftLocationId location, WeftPathId path, WeftSpan span);

/* The ticks in MPI, for such a span. */
WeftTicks weft_tallies_measure_mpi(const WeftModel *model, const guint8 *roles,
                                   WeftLocationId location, WeftSpan span);

/* The ticks outside it. */
WeftTicks weft_tallies_measure_useful(const WeftModel *model, const guint8 *roles,
                                      WeftLocationId location, WeftSpan span);

/* Serialisation and transfer need the order of events, and are NAN. So are the shares of MPI if
 * threads may have worked while another was in it. */
WeftEfficiency weft_tallies_compute_efficiency(const WeftModel *model, const guint8 *roles,
                                               WeftSpan span);

/* For an open send or receive without an open partner: whether the counts of its channel prove
 * that it has not met one that completed. */
gboolean weft_tallies_prove_waiting(const WeftModel *model, const WeftExchange *exchange);
