/* All messages of a run, in the order in which they were sent; those of one time by location. */
#pragma once

#include "trace/message-table.h"

typedef struct WeftMessageOrder WeftMessageOrder;

WeftMessageOrder *weft_message_order_new(const WeftModel *model);
void weft_message_order_free(WeftMessageOrder *order);

/* FALSE after the last. */
gboolean weft_message_order_next(WeftMessageOrder *order, WeftMessage *message);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftMessageOrder, weft_message_order_free)
