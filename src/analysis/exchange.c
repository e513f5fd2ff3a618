#include "config.h"

#include "analysis/exchange.h"

/* Only the moment itself, if it lies outside MPI's calls. */
static WeftSpan
find_call(const WeftModel *model, WeftLocationId location, WeftTicks time, gboolean is_ending)
{
    const WeftCallTable *table = &model->locations[location].calls;
    const WeftRow step =
        table->time.length ? weft_call_table_find_step_of_event(table, time, is_ending, 0) : 0;

    if (table->time.length == 0 ||
        !weft_category_is_mpi(weft_call_table_get_step_path(table, step)->category))
        return (WeftSpan){time, time};
    return weft_call_table_get_step_span(table, step);
}

WeftTicks
weft_exchange_get_posting(const WeftModel *model, WeftMessageEnd receive)
{
    const WeftSpan request = weft_message_table_get_request(model, receive);

    if (request.end > request.start ||
        weft_message_table_get_traits(model, receive) & WEFT_END_UNFINISHED)
        return request.start;
    return find_call(model, receive.location, request.start, TRUE).start;
}

static WeftTicks
get_send_completion(const WeftModel *model, WeftMessageEnd send)
{
    const WeftSpan request = weft_message_table_get_request(model, send);

    if (request.end > request.start)
        return request.end;
    if (weft_message_table_get_traits(model, send) & WEFT_END_UNFINISHED)
        return WEFT_NEVER;

    const WeftCallTable *table = &model->locations[send.location].calls;
    const WeftTicks left = find_call(model, send.location, request.start, FALSE).end;
    const gboolean never_returns =
        left == table->span.end && left > request.start &&
        weft_call_table_get_step_span(table, table->time.length - 1).start <= request.start;
    return never_returns ? WEFT_NEVER : left;
}

static WeftLocationId
get_first_location(const WeftModel *model, WeftRank rank)
{
    return rank != WEFT_NONE && model->processes[rank].n_locations > 0
               ? model->processes[rank].first_location
               : WEFT_NONE;
}

static WeftExchange
get_lone_send(const WeftModel *model, WeftMessageEnd end)
{
    const WeftMessageEnds *sends = &model->locations[end.location].ends[WEFT_SENDS];
    const WeftChannel channel = weft_message_table_get_channel(model, end);

    return (WeftExchange){end,
                          end.location,
                          get_first_location(model, channel.peer),
                          weft_message_table_get_request(model, end).start,
                          get_send_completion(model, end),
                          WEFT_NEVER,
                          WEFT_NEVER,
                          channel.communicator,
                          (WeftTag)weft_column_get(&sends->tag, end.row),
                          weft_column_get(&sends->bytes, end.row),
                          {weft_message_table_get_traits(model, end)}};
}

static WeftExchange
get_lone_receive(const WeftModel *model, WeftMessageEnd end)
{
    const WeftWish *found = weft_message_table_find_wish(model, end);
    const WeftWish wish = found ? *found : (WeftWish){end.row, WEFT_NONE, WEFT_NONE, WEFT_NONE};

    return (WeftExchange){end,
                          get_first_location(model, wish.peer),
                          end.location,
                          WEFT_NEVER,
                          WEFT_NEVER,
                          weft_exchange_get_posting(model, end),
                          WEFT_NEVER,
                          wish.communicator,
                          wish.tag,
                          0,
                          {[WEFT_RECEIVES] = weft_message_table_get_traits(model, end)}};
}

gboolean
weft_exchange_get(const WeftModel *model, WeftMessageEnd end, WeftExchange *exchange)
{
    WeftMessage message;

    if (!weft_message_table_get(model, end, &message)) {
        if (!weft_message_table_is_left_open(model, end))
            return FALSE;
        *exchange =
            end.side == WEFT_SENDS ? get_lone_send(model, end) : get_lone_receive(model, end);
        return TRUE;
    }

    const gboolean is_transfer = end.side == WEFT_TRANSFERS;
    *exchange = (WeftExchange){
        message.send,
        message.sender,
        message.receiver,
        message.sent,
        is_transfer ? message.sent : get_send_completion(model, message.send),
        is_transfer ? message.sent : weft_exchange_get_posting(model, message.receive),
        message.received,
        message.communicator,
        message.tag,
        message.bytes,
        {weft_message_table_get_traits(model, message.send),
         weft_message_table_get_traits(model, message.receive)}};
    return TRUE;
}

WeftPhase
weft_exchange_get_phase(const WeftExchange *exchange, WeftTicks time)
{
    if (time >= exchange->received)
        return WEFT_PHASE_COMPLETED;
    if (time < exchange->sent)
        return time < exchange->posted ? WEFT_PHASE_NOT_BEGUN : WEFT_PHASE_AWAITED;
    if (exchange->received == WEFT_NEVER)
        return WEFT_PHASE_UNRECEIVED;
    if (time < exchange->posted)
        return WEFT_PHASE_EARLY;
    return time < exchange->send_completed ? WEFT_PHASE_SENDING : WEFT_PHASE_IN_FLIGHT;
}

gboolean
weft_exchange_is_in_scope(const WeftExchange *exchange, const WeftScope *scope)
{
    const WeftFilter *filter = scope->filter;
    const gboolean has_tag = exchange->end.side != WEFT_TRANSFERS && exchange->tag != WEFT_NONE;

    return (exchange->sender == WEFT_NONE || scope->has_location[exchange->sender]) &&
           scope->has_location[exchange->receiver] &&
           weft_filter_has_communicator(filter, exchange->communicator) &&
           (has_tag ? weft_bounds_contain(filter->tag, exchange->tag)
                    : !weft_bounds_are_set(filter->tag)) &&
           (exchange->sent != WEFT_NEVER ? weft_bounds_contain(filter->bytes, exchange->bytes)
                                         : !weft_bounds_are_set(filter->bytes));
}
