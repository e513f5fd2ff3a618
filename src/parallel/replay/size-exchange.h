/* Before a replay, ranks tell each other the sizes of their collectives, and put what they hear on
 * a tape. The replay itself then needs no message that the program did not send. */
#pragma once

#include "parallel/replay/part.h"
#include "parallel/replay/size-tape.h"

/* It starts with only the first two set. */
typedef struct {
    WeftReplayPart *part;
    WeftSizeTape *tape;
    GQueue under_way;
    guint64 largest_buffer; /* that any of the collectives needs */
} WeftSizeExchange;

/* For each live collective in turn. */
void weft_size_exchange_add(WeftSizeExchange *exchange, const WeftReplayCall *call,
                            const WeftAction *action);
void weft_size_exchange_finish(WeftSizeExchange *exchange);
