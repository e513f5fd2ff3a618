#include "config.h"

#include "analysis/happenings.h"

#include "analysis/exchange.h"
#include "trace/collective-table.h"

enum {
    /* The end of an access is missed if its rank begins more than so many meanwhile. */
    MAX_OPEN_ACCESSES = 64,
};

/* With a limit it keeps the nearest, and its span shrinks to the furthest of those. So each table
 * is read outwards from the moment, and only as far as it can matter. */
typedef struct {
    const WeftScope *scope;
    WeftSpan span;
    int direction;
    guint limit; /* With 0, `found` takes only the times, of all. */
    WeftRow stride;
    GArray *found;
    GArray *ranges;
} Search;

static int
compare(const WeftHappening *a, const WeftHappening *b)
{
    if (a->time != b->time)
        return WEFT_COMPARE(a->time, b->time);
    if (a->kind != b->kind)
        return WEFT_COMPARE(a->kind, b->kind);
    return a->location != b->location ? WEFT_COMPARE(a->location, b->location)
                                      : WEFT_COMPARE(a->subject.row, b->subject.row);
}

static gboolean
passes(const WeftScope *scope, const WeftHappening *happening)
{
    const WeftSubject subject = happening->subject;
    WeftExchange exchange;

    if (happening->access)
        return weft_filter_has_communicator(
            scope->filter, scope->model->open_files[happening->access->file].communicator);

    if (subject.kind == WEFT_SUBJECT_COLLECTIVE)
        return weft_filter_has_communicator(scope->filter,
                                            scope->model->collectives[subject.row].communicator);
    return weft_exchange_get(scope->model, weft_subject_get_end(subject), &exchange) &&
           weft_exchange_is_in_scope(&exchange, scope);
}

static void
offer(Search *search, WeftHappening happening)
{
    GArray *found = search->found;

    if (happening.time < search->span.start || happening.time > search->span.end ||
        !passes(search->scope, &happening))
        return;
    if (search->limit == 0) {
        g_array_append_val(found, happening.time);
        return;
    }

    guint position = found->len;
    while (position > 0 && compare(&g_array_index(found, WeftHappening, position - 1),
                                   &happening) == search->direction)
        position--;
    g_array_insert_val(found, position, happening);
    if (found->len >= search->limit) {
        g_array_set_size(found, search->limit);
        *(search->direction > 0 ? &search->span.end : &search->span.start) =
            g_array_index(found, WeftHappening, search->limit - 1).time;
    }
}

static WeftRow
get_row(const Search *search, WeftRowRange rows, WeftRow i)
{
    return search->direction > 0 ? rows.first + i : rows.end - 1 - i;
}

static gboolean
is_beyond(const Search *search, WeftTicks time)
{
    return search->direction > 0 ? time > search->span.end : time < search->span.start;
}

static void
offer_postings(Search *search, WeftLocationId id, WeftSide side)
{
    const WeftModel *model = search->scope->model;
    const WeftLocation *location = &model->locations[id];
    const WeftColumn *posted = &location->ends[side].posted;
    WeftRowRange rows = weft_column_find_span(posted, location->calls.span.start, search->span);

    /* A blocking receive is posted before the time of its row. */
    if (side == WEFT_RECEIVES)
        rows.end = MIN(rows.end + 1, posted->length);
    for (WeftRow i = 0; i < rows.end - rows.first; i += search->stride) {
        const WeftMessageEnd end = {id, side, get_row(search, rows, i)};
        const WeftTicks time = side == WEFT_RECEIVES
                                   ? weft_exchange_get_posting(model, end)
                                   : weft_message_table_get_request(model, end).start;

        if (is_beyond(search, time))
            break;
        offer(search, (WeftHappening){
                          time, side == WEFT_RECEIVES ? WEFT_HAPPENING_POST : WEFT_HAPPENING_SEND,
                          id, weft_subject_for_end(end)});
    }
}

static void
offer_completions(Search *search, WeftLocationId id, WeftSide side)
{
    const WeftModel *model = search->scope->model;

    g_array_set_size(search->ranges, 0);
    weft_message_table_find_requests(model, id, side, search->span, search->ranges);
    for (guint range = 0; range < search->ranges->len; range++) {
        const WeftRowRange rows =
            g_array_index(search->ranges, WeftRowRange,
                          get_row(search, (WeftRowRange){0, search->ranges->len}, range));

        for (WeftRow i = 0; i < rows.end - rows.first; i += search->stride) {
            const WeftMessageEnd end = {id, side, get_row(search, rows, i)};

            if (!weft_message_table_is_left_open(model, end))
                offer(search,
                      (WeftHappening){weft_message_table_get_request(model, end).end,
                                      WEFT_HAPPENING_RECEIVE, id, weft_subject_for_end(end)});
        }
    }
}

static void
offer_parts(Search *search, WeftLocationId id)
{
    const WeftLocation *location = &search->scope->model->locations[id];
    const WeftCollectiveParts *parts = &location->parts;
    const WeftRowRange rows =
        weft_column_find_span(&parts->start, location->calls.span.start,
                              (WeftSpan){search->span.start - parts->longest, search->span.end});

    for (WeftRow i = 0; i < rows.end - rows.first; i += search->stride) {
        const WeftRow row = get_row(search, rows, i);
        const WeftSpan span = weft_collective_table_get_span(location, row);
        const WeftSubject subject = {WEFT_SUBJECT_COLLECTIVE,
                                     .row = weft_column_get(&parts->collective, row)};

        if (is_beyond(search, span.start + (search->direction > 0 ? 0 : parts->longest)))
            break;
        if (weft_column_get(&parts->communicator, row) == 0 ||
            weft_column_get(&parts->skipped, row) > 0)
            continue;
        offer(search, (WeftHappening){span.start, WEFT_HAPPENING_ARRIVE, id, subject});
        if (!(weft_column_get(&parts->operation, row) & WEFT_PART_UNFINISHED))
            offer(search, (WeftHappening){span.end, WEFT_HAPPENING_LEAVE, id, subject});
    }
}

static WeftRow
count_begun(const WeftLocation *location, WeftTicks time)
{
    WeftRow low = 0;

    for (WeftRow high = location->n_accesses; low < high;) {
        const WeftRow middle = low + (high - low) / 2;

        if (location->calls.span.start + location->accesses[middle].start <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void
offer_accesses(Search *search, WeftLocationId id)
{
    const WeftModel *model = search->scope->model;
    const WeftLocation *location = &model->locations[id];
    const WeftTicks origin = location->calls.span.start;
    const WeftRow n_before = count_begun(location, search->span.start - 1);
    const WeftRowRange rows = {n_before - MIN(n_before, MAX_OPEN_ACCESSES),
                               count_begun(location, search->span.end)};
    guint n_beyond = 0;

    for (WeftRow i = 0; i < rows.end - rows.first && n_beyond <= MAX_OPEN_ACCESSES;
         i += search->stride) {
        const WeftAccess *access = &location->accesses[get_row(search, rows, i)];
        const WeftSpan span = {origin + access->start, origin + MAX(access->end, access->start)};

        n_beyond += (guint)is_beyond(search, span.start);
        if (!weft_span_overlaps(span, search->span))
            continue;

        const WeftSubject call = weft_subject_for_time(model, id, span.start, 0);
        offer(search, (WeftHappening){span.start, WEFT_HAPPENING_ACCESS, id, call, access});
        if (access->end >= 0)
            offer(search, (WeftHappening){span.end, WEFT_HAPPENING_ACCESSED, id, call, access});
    }
}

/* Completions are in no order, so they come once the span is small. */
static void
run(Search *search, WeftRowRange positions)
{
    g_autoptr(GArray) ranges = g_array_new(FALSE, FALSE, sizeof(WeftRowRange));

    search->ranges = ranges;
    for (WeftRow i = positions.first; i < positions.end && !weft_scope_is_cancelled(search->scope);
         i++) {
        const WeftLocationId id = weft_scope_get_location(search->scope, (guint)i);

        for (WeftSide side = 0; side < WEFT_N_END_TABLES; side++)
            offer_postings(search, id, side);
        offer_parts(search, id);
        offer_accesses(search, id);
    }
    for (WeftRow i = positions.first; i < positions.end && !weft_scope_is_cancelled(search->scope);
         i++) {
        offer_completions(search, weft_scope_get_location(search->scope, (guint)i), WEFT_RECEIVES);
        offer_completions(search, weft_scope_get_location(search->scope, (guint)i), WEFT_TRANSFERS);
    }
}

GArray *
weft_happenings_find(const WeftScope *scope, WeftRowRange positions, WeftTicks time, int direction,
                     guint count)
{
    Search search = {
        scope,
        direction > 0 ? (WeftSpan){time + 1, scope->model->duration} : (WeftSpan){0, time},
        direction,
        count,
        1,
        g_array_new(FALSE, FALSE, sizeof(WeftHappening))};

    if (count > 0 && search.span.start <= search.span.end)
        run(&search, positions);
    return search.found;
}

WeftRowRange
weft_happenings_find_process(const WeftScope *scope, WeftProcessId process)
{
    WeftRowRange positions = {0};

    for (guint i = 0; i < scope->locations->len; i++) {
        const WeftProcessId own =
            scope->model->locations[weft_scope_get_location(scope, i)].process;

        positions.first += own < process;
        positions.end += own <= process;
    }
    return positions;
}

static WeftRow
count_rows(const WeftLocation *location, const WeftColumn *times, WeftSpan span)
{
    const WeftRowRange rows = weft_column_find_span(times, location->calls.span.start, span);

    return rows.end - rows.first;
}

gboolean
weft_happenings_list_times(const WeftScope *scope, WeftRow most, GArray *times)
{
    WeftRow count = 0;

    for (guint i = 0; i < scope->locations->len; i++) {
        const WeftLocation *location = &scope->model->locations[weft_scope_get_location(scope, i)];

        for (WeftSide side = 0; side < WEFT_N_END_TABLES; side++)
            count += (side == WEFT_SENDS ? 1 : 2) *
                     count_rows(location, &location->ends[side].posted, scope->span);
        count += 2 * count_rows(location, &location->parts.start, scope->span);
        count += 2 * (count_begun(location, scope->span.end) -
                      count_begun(location, scope->span.start - 1));
    }

    Search search = {scope, scope->span, 1, 0, (count / most + 1) | 1, times};
    run(&search, (WeftRowRange){0, scope->locations->len});
    return search.stride == 1;
}
