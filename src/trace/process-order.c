#include "config.h"

#include "trace/process-order.h"

#include <stdlib.h>

WeftProcessOrder
weft_process_order_collect(const WeftModel *model, WeftProcessId id, WeftTimeColumnGetter get_times)
{
    const WeftProcess *process = &model->processes[id];
    const WeftLocation *threads = &model->locations[process->first_location];
    WeftProcessOrder order = {0};
    guint32 n_busy = 0;

    for (guint32 thread = 0; thread < process->n_locations; thread++) {
        WeftRow length = get_times(&threads[thread])->length;

        order.length += length;
        order.only_thread = length ? thread : order.only_thread;
        n_busy += length > 0;
    }
    if (n_busy < 2)
        return order;

    WeftRow next = 0;
    order.memory = weft_bulk_new(order.length * sizeof(WeftThreadRow));
    order.rows = weft_bulk_get_rows(&order.memory, WeftThreadRow);
    for (guint32 thread = 0; thread < process->n_locations; thread++) {
        const WeftColumn *times = get_times(&threads[thread]);

        for (WeftRow row = 0; row < times->length; row++, next++)
            order.rows[next] = (WeftThreadRow){threads[thread].calls.span.start +
                                                   (WeftTicks)weft_column_get(times, row),
                                               next, row, thread};
    }
    return order;
}

static int
compare_rows(const void *left, const void *right)
{
    const WeftThreadRow *a = left;
    const WeftThreadRow *b = right;

    return a->time != b->time ? WEFT_COMPARE(a->time, b->time)
                              : WEFT_COMPARE(a->sequence, b->sequence);
}

void
weft_process_order_sort(WeftProcessOrder *order)
{
    if (order->rows)
        qsort(order->rows, order->length, sizeof(WeftThreadRow), compare_rows);
}

void
weft_process_order_clear(WeftProcessOrder *order)
{
    weft_bulk_clear(&order->memory);
    order->rows = NULL;
}
