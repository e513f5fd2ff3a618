/* MPI orders sends, receives and collectives per process, but a trace holds them per thread. This
 * puts the rows of a process's threads back into one order of time. */
#pragma once

#include "trace/model.h"

typedef struct {
    WeftTicks time;
    WeftRow sequence; /* Decides between equal times. */
    WeftRow row;
    guint32 thread;
} WeftThreadRow;

typedef struct {
    WeftRow length;
    WeftThreadRow *rows; /* NULL if only one thread has any: they are in order as they stand. */
    guint32 only_thread;
    WeftBulk memory;
} WeftProcessOrder;

/* Gives the column of times of the table in question. */
typedef const WeftColumn *(*WeftTimeColumnGetter)(const WeftLocation *location);

/* Lists the rows thread by thread. Times may be corrected before they are sorted. */
WeftProcessOrder weft_process_order_collect(const WeftModel *model, WeftProcessId process,
                                            WeftTimeColumnGetter get_times);
void weft_process_order_sort(WeftProcessOrder *order);
void weft_process_order_clear(WeftProcessOrder *order);

/* Only the result's row and thread are set. */
static inline WeftThreadRow
weft_process_order_get(const WeftProcessOrder *order, WeftRow position)
{
    return order->rows ? order->rows[position]
                       : (WeftThreadRow){.row = position, .thread = order->only_thread};
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeftProcessOrder, weft_process_order_clear)
