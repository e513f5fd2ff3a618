/* Joins calls to what they posted and completed. The trace does so only by time. */
#pragma once

#include "analysis/subject.h"

/* A send, receive, transfer or collective, as one location took part in it. */
typedef struct {
    WeftSubject subject;
    WeftCommunicatorId communicator; /* WEFT_NONE for one that moved nothing */
    WeftRow posting_step;
    WeftRow completing_step; /* The same, unless it is non-blocking and was seen to complete. */
} WeftCallOperation;

/* Steps through the operations of a location that are under way during a span, table by table. */
typedef struct {
    const WeftModel *model;
    WeftLocationId location;
    WeftSpan span;
    guint table; /* a WeftSide, or the collectives after those */
    WeftRowRange rows;
    WeftRow near;
} WeftOperationWalk;

WeftOperationWalk weft_operation_walk_begin(const WeftModel *model, WeftLocationId location,
                                            WeftSpan span);
WeftOperationWalk weft_operation_walk_begin_steps(const WeftModel *model, WeftLocationId location,
                                                  WeftRowRange steps);
gboolean weft_operation_walk_next(WeftOperationWalk *walk, WeftCallOperation *operation);

/* For each of @steps, whether it is in an MPI call that works on other communicators, and not on
 * @communicator. NULL if that is WEFT_NONE. */
guint8 *weft_operations_find_foreign_steps(const WeftModel *model, WeftLocationId location,
                                           WeftRowRange steps, WeftCommunicatorId communicator);

/* Of a send, a receive or a transfer. Its location must have steps. */
WeftCallOperation weft_operation_for_end(const WeftModel *model, WeftMessageEnd end);
