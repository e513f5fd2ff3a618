/* Collectives across their ranks. MPI calls them in the same order on every member of a
 * communicator, so the n-th of each rank there is one and the same. */
#pragma once

#include "trace/model.h"

/* What one location did in a collective. */
typedef struct {
    WeftLocationId location;
    WeftSpan span;
    guint64 sent;
    guint64 received;
} WeftCollectivePart;

/* Joins the parts of all locations. */
void weft_collective_table_build(WeftModel *model);

/* Parts are numbered from 0 up to the collective's n_ranks, in the order of their ranks. */
WeftCollectivePart weft_collective_table_get_part(const WeftModel *model,
                                                  const WeftCollective *collective, guint32 part);

/* Appends to @ranges the collectives under way during @span, and returns their number. */
WeftRow weft_collective_table_find(const WeftModel *model, WeftSpan span, GArray *ranges);

/* MPI's name without its prefix, such as "Allreduce". Not translated. */
const char *weft_collective_get_operation_name(const WeftCollective *collective);
