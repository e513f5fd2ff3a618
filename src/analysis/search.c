#include "config.h"

#include "analysis/search.h"

typedef struct {
    WeftReduction reduction;
    const WeftMatch *match;
    WeftPlace place;
    WeftSearchResult result;
} Search;

static inline int
compare_places(const WeftPlace *a, const WeftPlace *b)
{
    if (G_LIKELY(a->time != b->time))
        return WEFT_COMPARE(a->time, b->time);
    if (a->subject.kind != b->subject.kind)
        return WEFT_COMPARE(a->subject.kind, b->subject.kind);
    if (a->subject.location != b->subject.location)
        return WEFT_COMPARE(a->subject.location, b->subject.location);
    if (a->subject.side != b->subject.side)
        return WEFT_COMPARE(a->subject.side, b->subject.side);
    return WEFT_COMPARE(a->subject.row, b->subject.row);
}

/* Keeps the earlier for an @order of -1, and the later for 1. */
static inline void
keep(WeftPlace *kept, const WeftPlace *other, int order)
{
    if (other->subject.kind != WEFT_SUBJECT_NONE &&
        (kept->subject.kind == WEFT_SUBJECT_NONE || compare_places(other, kept) == order))
        *kept = *other;
}

static inline void
add_member(const Search *search, WeftPlace member, WeftSearchResult *result)
{
    const int order = compare_places(&member, &search->place);

    keep(&result->first, &member, -1);
    keep(&result->last, &member, 1);
    result->n_before += order < 0;
    result->is_at_member |= order == 0;
    if (order != 0)
        keep(order < 0 ? &result->previous : &result->next, &member, -order);
}

static void
add_markers(const Search *search, WeftLocationId id, WeftSearchResult *result)
{
    const WeftScope *scope = search->reduction.scope;
    const WeftLocation *location = &scope->model->locations[id];
    const WeftQuery *query = &search->match->query;

    for (WeftRow row = 0; row < location->n_markers; row++) {
        const WeftTicks time = location->calls.span.start + location->markers[row].time;

        if (weft_span_overlaps(scope->span, (WeftSpan){time, time}) &&
            weft_bounds_contain(query->start, (guint64)time) &&
            weft_query_has_name(query,
                                weft_model_get_name(scope->model, location->markers[row].name))) {
            result->total.count++;
            add_member(search, (WeftPlace){time, {WEFT_SUBJECT_MARKER, id, row}}, result);
        }
    }
}

static void
add_calls(const WeftReduction *reduction, WeftLocationId location, gpointer part)
{
    const Search *search = (const Search *)reduction;
    const WeftQuery *query = &search->match->query;
    WeftSearchResult *result = part;
    g_auto(WeftCallWalk) walk = weft_call_walk_begin(reduction->scope, location);

    if (!weft_match_has_location(search->match, location))
        return;
    for (WeftCall call; weft_call_walk_next(&walk, &call);) {
        if (!weft_match_has_call(search->match, &call))
            continue;
        result->total.count++;
        result->total.ticks += (double)(call.span.end - call.span.start);
        if (walk.table->poll_step.length > 0)
            result->more_polls += weft_call_table_count_repeats(walk.table, &call) - 1;
        add_member(search, (WeftPlace){call.span.start, {WEFT_SUBJECT_CALL, location, call.step}},
                   result);
    }
    if (query->name && !query->is_whole_name && !weft_bounds_are_set(query->duration))
        add_markers(search, location, result);
}

static void
add_messages(const WeftReduction *reduction, WeftLocationId location, gpointer part)
{
    const Search *search = (const Search *)reduction;
    WeftSearchResult *result = part;
    WeftMessageWalk walk = weft_message_walk_begin(reduction->scope, location);

    for (WeftMessage message; weft_message_walk_next(&walk, &message);) {
        if (weft_match_has_message(search->match, &message)) {
            weft_traffic_add(&result->total, &message);
            add_member(search, (WeftPlace){message.sent, weft_subject_for_end(message.send)},
                       result);
        }
    }
}

static void
merge(WeftReduction *reduction, gconstpointer part)
{
    WeftSearchResult *all = &((Search *)reduction)->result;
    const WeftSearchResult *other = part;

    weft_traffic_merge(&all->total, &other->total);
    all->more_polls += other->more_polls;
    all->n_before += other->n_before;
    all->is_at_member |= other->is_at_member;
    keep(&all->first, &other->first, -1);
    keep(&all->previous, &other->previous, 1);
    keep(&all->next, &other->next, -1);
    keep(&all->last, &other->last, 1);
}

WeftPlace
weft_place_for(const WeftModel *model, WeftSubject subject, WeftTicks time)
{
    WeftMessage message;
    WeftSpan span;

    if (subject.kind == WEFT_SUBJECT_MESSAGE &&
        weft_message_table_get(model, weft_subject_get_end(subject), &message))
        return (WeftPlace){message.sent, weft_subject_for_end(message.send)};
    if (subject.kind != WEFT_SUBJECT_COMMUNICATOR && weft_subject_get_span(model, subject, &span))
        return (WeftPlace){span.start, subject};
    return (WeftPlace){time};
}

WeftSearchResult
weft_search_run(const WeftScope *scope, const WeftQuery *query, WeftPlace place)
{
    g_auto(WeftMatch) match = weft_match_begin(scope->model, query);
    Search search = {{scope, sizeof(WeftSearchResult),
                      query->kind == WEFT_QUERY_MESSAGES ? add_messages : add_calls, merge},
                     &match,
                     place};

    weft_reduction_run(&search.reduction);
    return search.result;
}
