#include "config.h"

#include "analysis/moment.h"

enum {
    /* Of the rows that completed lately, only so many are searched for each pair's latest. */
    MAX_RECENT_ROWS = 4096,
    /* How many receives after a probe may be that of its message. */
    MAX_PROBED_ROWS = 8,
};

typedef struct {
    WeftRow row_plus_one;
    WeftTicks time;
} Latest;

typedef struct {
    WeftMoment *moment;
    const WeftModel *model;
    WeftLocationId location;
    WeftTicks now;
    WeftStanding standing;
} Look;

typedef void (*Taker)(Look *look, WeftMessageEnd end);

WeftMoment
weft_moment_begin(const WeftScope *scope, WeftSpan recent, guint most_rows,
                  const guint8 *is_watched)
{
    return (WeftMoment){scope,
                        recent,
                        most_rows,
                        is_watched,
                        g_array_new(FALSE, FALSE, sizeof(WeftExchange)),
                        FALSE,
                        g_array_new(FALSE, FALSE, sizeof(WeftRowRange)),
                        g_array_new(FALSE, TRUE, sizeof(Latest))};
}

void
weft_moment_clear(WeftMoment *moment)
{
    g_array_unref(moment->exchanges);
    g_array_unref(moment->ranges);
    g_array_unref(moment->latest);
}

WeftStanding
weft_standing_find(const WeftModel *model, WeftLocationId location, WeftTicks time, WeftRow *step)
{
    const WeftCallTable *table = &model->locations[location].calls;

    if (model->locations[location].n_events == 0 || table->time.length == 0 ||
        !weft_span_overlaps(table->span, (WeftSpan){time, time}))
        return (WeftStanding){0};
    *step = weft_call_table_find_step_near(table, time, *step);
    return (WeftStanding){weft_call_table_get_step_path(table, *step),
                          weft_call_table_get_step_span(table, *step)};
}

gboolean
weft_standing_is_held(const WeftStanding *standing, const WeftModel *model,
                      const WeftAttendee *attendee, WeftTicks time)
{
    const WeftCollectivePart *part = &attendee->part;

    return part->span.start <= time && time < attendee->ready &&
           (!(part->traits & WEFT_PART_UNFINISHED) || part->traits & WEFT_PART_AWAITED) &&
           weft_standing_awaits(
               standing, MIN(part->span.end, model->locations[part->location].calls.span.end));
}

static void
add(Look *look, const WeftExchange *exchange)
{
    if (weft_exchange_is_in_scope(exchange, look->moment->scope))
        g_array_append_vals(look->moment->exchanges, exchange, 1);
}

/* The ranges hold @n_rows. */
static void
take_rows(Look *look, WeftSide side, WeftRow n_rows, Taker take)
{
    const GArray *ranges = look->moment->ranges;
    WeftRow stride = 1;

    while (n_rows > stride * look->moment->most_rows)
        stride *= 2;
    look->moment->is_sampled |= stride > 1;
    for (guint i = 0; i < ranges->len; i++) {
        const WeftRowRange rows = g_array_index(ranges, WeftRowRange, i);

        for (WeftRow row = (rows.first + stride - 1) / stride * stride; row < rows.end;
             row += stride)
            take(look, (WeftMessageEnd){look->location, side, row});
    }
}

static WeftRow
find_messages(Look *look, WeftSide side)
{
    g_array_set_size(look->moment->ranges, 0);
    return weft_message_table_find(look->model, look->location, side,
                                   (WeftSpan){look->now, look->now}, look->moment->ranges);
}

static WeftRow
find_requests(Look *look, WeftSide side, WeftSpan span)
{
    g_array_set_size(look->moment->ranges, 0);
    return weft_message_table_find_requests(look->model, look->location, side, span,
                                            look->moment->ranges);
}

static gboolean
is_on_its_way(const WeftExchange *exchange, WeftTicks now)
{
    return exchange->sent <= now && now < exchange->received && exchange->received != WEFT_NEVER;
}

/* A send that completes before its receive is posted was buffered, and held nobody up. */
static void
take_sent(Look *look, WeftMessageEnd end)
{
    WeftExchange exchange;

    if (!weft_exchange_get(look->model, end, &exchange) || !is_on_its_way(&exchange, look->now))
        return;
    add(look, &exchange);
    look->standing.is_blocked |= look->now < exchange.posted &&
                                 exchange.posted <= exchange.send_completed &&
                                 weft_standing_awaits(&look->standing, exchange.send_completed);
}

static void
take_incoming(Look *look, WeftMessageEnd end)
{
    WeftExchange exchange;

    if (weft_exchange_get(look->model, end, &exchange) && is_on_its_way(&exchange, look->now) &&
        !look->moment->is_watched[exchange.sender])
        add(look, &exchange);
}

static gboolean
is_in_last_call(const Look *look)
{
    return weft_standing_awaits(&look->standing,
                                look->model->locations[look->location].calls.span.end);
}

static void
take_send_request(Look *look, WeftMessageEnd end)
{
    const WeftEndTraits traits = weft_message_table_get_traits(look->model, end);
    const gboolean is_unfinished = (traits & WEFT_END_UNFINISHED) != 0;
    WeftExchange exchange;

    if (weft_message_table_get_request(look->model, end).end > look->now ||
        (is_unfinished && weft_message_table_is_left_open(look->model, end)))
        look->standing.n_requests++;
    if (!weft_message_table_is_left_open(look->model, end) ||
        !weft_exchange_get(look->model, end, &exchange))
        return;
    add(look, &exchange);
    look->standing.is_blocked |= exchange.send_completed == WEFT_NEVER && is_in_last_call(look) &&
                                 (!is_unfinished || traits & WEFT_END_AWAITED);
}

static void
take_receive(Look *look, WeftMessageEnd end)
{
    WeftMessage message;
    WeftExchange exchange;

    if (weft_message_table_get(look->model, end, &message) && message.sent <= look->now)
        return;
    if (!weft_exchange_get(look->model, end, &exchange) ||
        weft_exchange_get_phase(&exchange, look->now) != WEFT_PHASE_AWAITED)
        return;
    add(look, &exchange);
    look->standing.is_blocked |=
        exchange.received != WEFT_NEVER
            ? weft_standing_awaits(&look->standing, exchange.received)
            : exchange.traits[WEFT_RECEIVES] & WEFT_END_AWAITED && is_in_last_call(look);
}

static void
take_receive_request(Look *look, WeftMessageEnd end)
{
    const gboolean is_open = weft_message_table_is_left_open(look->model, end);

    if (!is_open && weft_message_table_get_request(look->model, end).end <= look->now)
        return;
    look->standing.n_requests +=
        !(weft_message_table_get_traits(look->model, end) & WEFT_END_BLOCKING);
    take_receive(look, end);
}

/* A blocking receive has its row at the time when it completes. */
static void
take_blocking_receives(Look *look)
{
    const WeftLocation *location = &look->model->locations[look->location];
    const WeftMessageEnds *receives = &location->ends[WEFT_RECEIVES];

    if (!weft_standing_awaits(&look->standing, look->now))
        return;

    const WeftRowRange rows =
        weft_column_find_span(&receives->posted, location->calls.span.start,
                              (WeftSpan){look->now + 1, look->standing.step.end});
    for (WeftRow row = rows.first; row < MIN(rows.end, rows.first + look->moment->most_rows);
         row++) {
        if (weft_column_get(&receives->pending, row) == 0)
            take_receive(look, (WeftMessageEnd){look->location, WEFT_RECEIVES, row});
    }
}

static gboolean
is_probing(const Look *look)
{
    const WeftPath *path = look->standing.path;

    if (!path || path->region == WEFT_NONE || !weft_category_is_mpi(path->category))
        return FALSE;

    const char *name = weft_model_get_region_name(look->model, path->region);
    return g_str_equal(name, "MPI_Probe") || g_str_equal(name, "MPI_Mprobe");
}

/* A probe that returned leaves no record. It waited for a message that is sent while it lasts and
 * received after it. */
static void
take_probe(Look *look)
{
    const WeftLocation *location = &look->model->locations[look->location];
    const WeftRowRange rows =
        weft_column_find_span(&location->ends[WEFT_RECEIVES].posted, location->calls.span.start,
                              (WeftSpan){look->standing.step.end, location->calls.span.end});

    for (WeftRow row = rows.first; row < MIN(rows.end, rows.first + MAX_PROBED_ROWS); row++) {
        WeftExchange exchange;

        if (weft_exchange_get(look->model, (WeftMessageEnd){look->location, WEFT_RECEIVES, row},
                              &exchange) &&
            exchange.sent > look->now && exchange.sent <= look->standing.step.end) {
            exchange.posted = look->standing.step.start;
            add(look, &exchange);
            look->standing.is_blocked = TRUE;
            return;
        }
    }
}

static void
add_completed(Look *look, WeftSide side)
{
    WeftMoment *moment = look->moment;
    const WeftMessageEnds *ends = &look->model->locations[look->location].ends[side];
    WeftRow n_searched = 0;
    guint32 n_missing = ends->n_channels - 1;

    if (find_requests(look, side, moment->recent) == 0)
        return;
    g_array_set_size(moment->latest, 0);
    g_array_set_size(moment->latest, ends->n_channels);
    for (guint i = moment->ranges->len; i-- > 0;) {
        const WeftRowRange rows = g_array_index(moment->ranges, WeftRowRange, i);

        for (WeftRow row = rows.end;
             row-- > rows.first && n_missing > 0 && n_searched++ < MAX_RECENT_ROWS;) {
            const WeftTicks time = weft_message_table_get_request(
                                       look->model, (WeftMessageEnd){look->location, side, row})
                                       .end;
            Latest *latest =
                &g_array_index(moment->latest, Latest, weft_column_get(&ends->channel, row));

            n_missing -= time <= look->now && latest->row_plus_one == 0 &&
                         weft_column_get(&ends->channel, row) != WEFT_NO_CHANNEL;
            if (time <= look->now && (latest->row_plus_one == 0 || time > latest->time))
                *latest = (Latest){row + 1, time};
        }
    }
    for (guint channel = WEFT_NO_CHANNEL + 1; channel < moment->latest->len; channel++) {
        const WeftRow number = g_array_index(moment->latest, Latest, channel).row_plus_one;
        WeftExchange exchange;

        if (number > 0 &&
            weft_exchange_get(look->model, (WeftMessageEnd){look->location, side, number - 1},
                              &exchange))
            add(look, &exchange);
    }
}

WeftStanding
weft_moment_look_at(WeftMoment *moment, WeftLocationId location)
{
    const WeftModel *model = moment->scope->model;
    const WeftSpan now = {moment->recent.end, moment->recent.end};
    Look look = {moment, model, location, now.end,
                 weft_standing_find(model, location, now.end, &moment->step)};

    add_completed(&look, WEFT_RECEIVES);
    take_rows(&look, WEFT_RECEIVES, find_requests(&look, WEFT_RECEIVES, now), take_receive_request);
    take_blocking_receives(&look);
    if (is_probing(&look))
        take_probe(&look);
    take_rows(&look, WEFT_SENDS, find_messages(&look, WEFT_SENDS), take_sent);
    take_rows(&look, WEFT_SENDS, find_requests(&look, WEFT_SENDS, now), take_send_request);
    if (moment->is_watched)
        take_rows(&look, WEFT_RECEIVES, find_messages(&look, WEFT_RECEIVES), take_incoming);
    if (model->totals.transfers > 0) {
        add_completed(&look, WEFT_TRANSFERS);
        take_rows(&look, WEFT_TRANSFERS, find_messages(&look, WEFT_TRANSFERS), take_sent);
    }
    return look.standing;
}
