/* Each location's sends are in order already, so a heap of the locations merges them. */
#include "config.h"

#include "analysis/message-order.h"

enum {
    /* Among many locations, one has left the processor's cache by its next turn. */
    READ_AHEAD = 8,
};

typedef struct {
    WeftRow row; /* The first that is not read yet. */
    guint length;
    WeftMessage messages[READ_AHEAD];
} Outbox;

typedef struct {
    WeftTicks sent;
    WeftLocationId location;
    guint position; /* in its outbox */
} Head;

struct WeftMessageOrder {
    const WeftModel *model;
    WeftBulk outboxes; /* by location */
    Head *heap;
    gsize length;
};

static inline gboolean
is_before(const Head *a, const Head *b)
{
    return (a->sent < b->sent) | ((a->sent == b->sent) & (a->location < b->location));
}

static void
sift_down(const WeftMessageOrder *order, gsize at)
{
    Head *heap = order->heap;
    const Head moved = heap[at];

    for (gsize child; (child = 2 * at + 1) < order->length; at = child) {
        child += child + 1 < order->length && is_before(&heap[child + 1], &heap[child]);
        if (is_before(&moved, &heap[child]))
            break;
        heap[at] = heap[child];
    }
    heap[at] = moved;
}

static Outbox *
get_outbox(const WeftMessageOrder *order, WeftLocationId location)
{
    return &weft_bulk_get_rows(&order->outboxes, Outbox)[location];
}

/* Gives @head the time of the message at its position. FALSE if its location has no more. */
static gboolean
look_up(const WeftMessageOrder *order, Head *head)
{
    Outbox *outbox = get_outbox(order, head->location);

    if (head->position == outbox->length) {
        const WeftRow end = order->model->locations[head->location].ends[WEFT_SENDS].posted.length;

        head->position = outbox->length = 0;
        for (; outbox->row < end && outbox->length < READ_AHEAD; outbox->row++)
            outbox->length += (guint)weft_message_table_get(
                order->model, (WeftMessageEnd){head->location, WEFT_SENDS, outbox->row},
                &outbox->messages[outbox->length]);
    }
    head->sent = outbox->messages[head->position].sent;
    return outbox->length > 0;
}

WeftMessageOrder *
weft_message_order_new(const WeftModel *model)
{
    WeftMessageOrder *order = g_new(WeftMessageOrder, 1);

    *order = (WeftMessageOrder){model, weft_bulk_new(model->n_locations * sizeof(Outbox)),
                                g_new0(Head, model->n_locations + 1)};
    for (WeftLocationId id = 0; id < model->n_locations; id++) {
        order->heap[order->length] = (Head){.location = id};
        order->length += (gsize)look_up(order, &order->heap[order->length]);
    }
    for (gsize at = order->length / 2; at-- > 0;)
        sift_down(order, at);
    return order;
}

void
weft_message_order_free(WeftMessageOrder *order)
{
    weft_bulk_clear(&order->outboxes);
    g_free(order->heap);
    g_free(order);
}

gboolean
weft_message_order_next(WeftMessageOrder *order, WeftMessage *message)
{
    Head *first = order->heap;

    if (order->length == 0)
        return FALSE;
    *message = get_outbox(order, first->location)->messages[first->position++];
    if (!look_up(order, first))
        *first = order->heap[--order->length];
    sift_down(order, 0);
    __builtin_prefetch(get_outbox(order, first->location));
    __builtin_prefetch(&get_outbox(order, first->location)->messages[first->position]);
    __builtin_prefetch(&get_outbox(order, first->location)->messages[first->position + 1]);
    return TRUE;
}
