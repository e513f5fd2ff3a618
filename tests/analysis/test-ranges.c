/* Every figure for a range equals a naive count over the lists that a seeded trace was made from.
 */
#include "config.h"

#include "analysis/histograms.h"
#include "analysis/message-order.h"
#include "analysis/profile.h"
#include "analysis/search.h"
#include "support/script.h"

#include <math.h>

enum {
    N_RANKS = 5,
    N_REGIONS = 4,
    MAX_DEPTH = 4,
    N_MESSAGES = 600,
    DURATION = 100000,
    N_SEEDS = 6,
    N_RANGES = 25,
};

typedef struct {
    guint rank;
    guint region;
    WeftSpan span;
    int parent;
} Call;

typedef struct {
    guint source;
    guint destination;
    guint communicator;
    guint tag;
    guint64 bytes;
    WeftSpan span;
} Message;

typedef struct {
    WeftTicks time;
    guint rank;
    char *text;
} Event;

typedef struct {
    GRand *random;
    GArray *calls;
    GArray *events;
    Message messages[N_MESSAGES];
    WeftModel *model;
} Run;

static const char *const regions[N_REGIONS] = {"solve", "pack", "MPI_Wait", "MPI_Barrier"};

static guint
roll(Run *run, guint count)
{
    return (guint)g_rand_int_range(run->random, 0, (gint32)count);
}

static void
add_event(Run *run, guint rank, WeftTicks time, char *text)
{
    g_array_append_vals(run->events, &(Event){time, rank, text}, 1);
}

static void
add_calls(Run *run, guint rank, WeftSpan span, int parent, guint depth)
{
    const guint longest = (guint)(span.end - span.start) / 3 + 1;

    for (WeftTicks start = span.start + roll(run, longest);
         start < span.end && depth < MAX_DEPTH;) {
        const WeftTicks end = start + roll(run, longest);
        const Call call = {rank, roll(run, N_REGIONS), {start, MIN(end, span.end)}, parent};

        g_array_append_val(run->calls, call);
        add_event(run, rank, start, g_strdup_printf("enter %s", regions[call.region]));
        add_calls(run, rank, call.span, (int)run->calls->len - 1, depth + 1);
        add_event(run, rank, call.span.end, g_strdup_printf("leave %s", regions[call.region]));
        start = call.span.end + roll(run, longest) + 1;
    }
}

/* Each has a tag of its own, so that they pair in only one way. */
static void
add_message(Run *run, guint tag)
{
    const WeftTicks sent = roll(run, DURATION - 5000);
    Message *message = &run->messages[tag];

    *message = (Message){roll(run, N_RANKS),
                         roll(run, N_RANKS),
                         roll(run, 2),
                         tag,
                         (guint64)roll(run, 1 << 20) >> roll(run, 22),
                         {sent, sent + roll(run, 5000)}};

    const gboolean is_reversed = message->communicator == WEFT_SCRIPT_REVERSED;
    add_event(
        run, message->source, sent,
        g_strdup_printf("send %u %u %u %" G_GUINT64_FORMAT,
                        is_reversed ? N_RANKS - 1 - message->destination : message->destination,
                        message->communicator, tag, message->bytes));
    add_event(run, message->destination, message->span.end,
              g_strdup_printf("recv %u %u %u 0",
                              is_reversed ? N_RANKS - 1 - message->source : message->source,
                              message->communicator, tag));
}

static int
compare_events(gconstpointer a, gconstpointer b)
{
    return WEFT_COMPARE(((const Event *)a)->time, ((const Event *)b)->time);
}

static void
make_run(Run *run, guint32 seed)
{
    g_autoptr(GString) script = g_string_new(NULL);

    *run = (Run){g_rand_new_with_seed(seed), g_array_new(FALSE, FALSE, sizeof(Call)),
                 g_array_new(FALSE, FALSE, sizeof(Event))};
    for (guint rank = 0; rank < N_RANKS; rank++) {
        add_event(run, rank, 0, g_strdup("fork"));
        add_calls(run, rank, (WeftSpan){0, DURATION}, -1, 0);
        add_event(run, rank, DURATION, g_strdup("fork"));
    }
    for (guint tag = 0; tag < N_MESSAGES; tag++)
        add_message(run, tag);
    g_array_sort(run->events, compare_events);
    for (guint i = 0; i < run->events->len; i++) {
        const Event *event = &g_array_index(run->events, Event, i);

        g_string_append_printf(script, "%u: %" G_GINT64_FORMAT " %s\n", event->rank, event->time,
                               event->text);
        g_free(event->text);
    }
    run->model = weft_script_load(N_RANKS, script->str);
}

static gboolean
has_rank(const WeftScope *scope, guint rank)
{
    return !scope->filter->ranks || (rank >= 1 && rank <= 3);
}

static gboolean
has_message(const WeftScope *scope, const Message *message)
{
    const WeftFilter *filter = scope->filter;

    return message->span.start >= scope->span.start && message->span.start <= scope->span.end &&
           has_rank(scope, message->source) && has_rank(scope, message->destination) &&
           (filter->communicator == WEFT_NONE || filter->communicator == message->communicator) &&
           message->tag >= filter->tag.least && message->tag <= filter->tag.most &&
           message->bytes >= filter->bytes.least && message->bytes <= filter->bytes.most;
}

static gboolean
is_under_way(const WeftScope *scope, const Call *call)
{
    return has_rank(scope, call->rank) && call->span.end >= scope->span.start &&
           call->span.start <= scope->span.end;
}

static void
check_traffic(const Run *run, const WeftScope *scope)
{
    g_autoptr(GArray) flows = weft_traffic_by_pair(scope, NULL);
    g_autofree WeftCommunicatorUse *uses = weft_traffic_by_communicator(scope);
    WeftTraffic pairs[N_RANKS][N_RANKS] = {{{0}}};
    guint64 counts[2] = {0};
    guint n_pairs = 0;

    for (const Message *message = run->messages; message < run->messages + N_MESSAGES; message++) {
        WeftTraffic *pair = &pairs[message->source][message->destination];

        if (has_message(scope, message)) {
            n_pairs += pair->count++ == 0;
            pair->bytes += (double)message->bytes;
            pair->ticks += (double)(message->span.end - message->span.start);
            counts[message->communicator]++;
        }
    }
    g_assert_cmpuint(flows->len, ==, n_pairs);
    for (guint i = 0; i < flows->len; i++) {
        const WeftFlow *flow = &g_array_index(flows, WeftFlow, i);

        g_assert_cmpuint(flow->traffic.count, ==, pairs[flow->source][flow->destination].count);
        g_assert_cmpfloat(flow->traffic.bytes, ==, pairs[flow->source][flow->destination].bytes);
        g_assert_cmpfloat(flow->traffic.ticks, ==, pairs[flow->source][flow->destination].ticks);
    }
    g_assert_cmpuint(uses[WEFT_SCRIPT_REVERSED].messages.count, ==, counts[WEFT_SCRIPT_REVERSED]);
    g_assert_cmpuint(uses[WEFT_SCRIPT_WORLD].messages.count, ==, counts[WEFT_SCRIPT_WORLD]);
}

static gboolean
is_region(const Run *run, const Call *call, WeftRegionId region)
{
    return region != WEFT_NONE &&
           g_str_equal(regions[call->region], weft_model_get_region_name(run->model, region));
}

/* In a flat profile by its name; in the tree by the names of all its callers. */
static gboolean
belongs_to(const Run *run, int position, const GArray *tree, const WeftProfileRow *row)
{
    if (position < 0)
        return row->region == WEFT_NONE;

    const Call *call = &g_array_index(run->calls, Call, position);
    if (!is_region(run, call, row->region) || !tree)
        return is_region(run, call, row->region);
    if (call->parent < 0 || row->parent == WEFT_NONE)
        return call->parent < 0 && row->parent == WEFT_NONE;
    return belongs_to(run, call->parent, tree, &g_array_index(tree, WeftProfileRow, row->parent));
}

static void
assert_seconds(double seconds, WeftTicks ticks)
{
    g_assert_cmpfloat(fabs(seconds * 1e9 - (double)ticks), <, 1e-3);
}

/* Returns its calls. */
static guint64
check_row(const Run *run, const WeftScope *scope, const GArray *tree, const WeftProfileRow *row)
{
    WeftTicks exclusive[N_RANKS] = {0};
    WeftTicks inclusive = 0;
    WeftSpan spread = {G_MAXINT64, 0};
    WeftTicks total = 0;
    guint64 count = 0;

    for (guint i = 0; i < run->calls->len; i++) {
        const Call *call = &g_array_index(run->calls, Call, i);
        const WeftTicks inside =
            MIN(call->span.end, scope->span.end) - MAX(call->span.start, scope->span.start);

        if (inside < 0 || !has_rank(scope, call->rank))
            continue;
        if (belongs_to(run, (int)i, tree, row)) {
            count++;
            inclusive += inside;
            exclusive[call->rank] += inside;
        }
        if (belongs_to(run, call->parent, tree, row))
            exclusive[call->rank] -= inside;
    }
    for (guint rank = 0; rank < N_RANKS; rank++) {
        if (has_rank(scope, rank)) {
            exclusive[rank] += row->region == WEFT_NONE ? scope->span.end - scope->span.start : 0;
            total += exclusive[rank];
            spread =
                (WeftSpan){MIN(spread.start, exclusive[rank]), MAX(spread.end, exclusive[rank])};
        }
    }
    g_assert_cmpuint(row->calls, ==, count);
    assert_seconds(row->inclusive.total, row->region == WEFT_NONE ? total : inclusive);
    assert_seconds(row->exclusive.total, total);
    assert_seconds(row->exclusive.least, spread.start);
    assert_seconds(row->exclusive.most, spread.end);
    assert_seconds(row->exclusive.most, exclusive[row->exclusive.most_process]);
    return count;
}

static void
check_profile(const Run *run, const WeftScope *scope)
{
    g_auto(WeftProfile) profile = weft_profile_compute(scope, NULL);
    guint64 counts[3] = {0};

    for (guint i = 0; i < profile.flat->len; i++)
        counts[0] += check_row(run, scope, NULL, &g_array_index(profile.flat, WeftProfileRow, i));
    for (guint i = 0; i < profile.tree->len; i++)
        counts[1] +=
            check_row(run, scope, profile.tree, &g_array_index(profile.tree, WeftProfileRow, i));
    for (guint i = 0; i < run->calls->len; i++)
        counts[2] += has_rank(scope, g_array_index(run->calls, Call, i).rank) &&
                     weft_span_overlaps(g_array_index(run->calls, Call, i).span, scope->span);
    g_assert_cmpuint(counts[0], ==, counts[2]);
    g_assert_cmpuint(counts[1], ==, counts[2]);
}

/* And each bar selects as many as it shows. */
static void
check_histograms(const Run *run, const WeftScope *scope)
{
    static const WeftTicks edges[] = {0,   1,   2,    5,    10,   20,    50,    100,
                                      200, 500, 1000, 2000, 5000, 10000, 20000, 50000};
    g_autofree WeftHistograms *histograms = weft_histograms_compute(scope, NULL);

    for (guint bin = 0; bin < 22; bin++) {
        WeftQuery query = weft_query_for_span(WEFT_QUERY_MESSAGES, scope);
        guint64 count = 0;

        for (const Message *message = run->messages; message < run->messages + N_MESSAGES;
             message++)
            count += has_message(scope, message) && message->bytes >= (1U << bin) / 2 &&
                     message->bytes < 1U << bin;
        query.bytes = weft_histograms_get_size_bounds(bin);
        g_assert_cmpuint(histograms->sizes[bin].traffic.count, ==, count);
        g_assert_cmpuint(weft_search_run(scope, &query, (WeftPlace){0}).total.count, ==, count);
    }
    for (guint bin = 0; bin + 1 < G_N_ELEMENTS(edges); bin++) {
        WeftQuery query = weft_query_for_span(WEFT_QUERY_CALLS, scope);
        guint64 counts[2] = {0};

        for (guint i = 0; i < run->calls->len; i++) {
            const Call *call = &g_array_index(run->calls, Call, i);
            const WeftTicks length = call->span.end - call->span.start;

            counts[call->region == 2] +=
                is_under_way(scope, call) && length >= edges[bin] && length < edges[bin + 1];
        }
        query.duration = weft_histograms_get_duration_bounds(bin);
        g_assert_cmpuint(histograms->durations[bin].counts[WEFT_CATEGORY_WAITING], ==, counts[1]);
        g_assert_cmpuint(weft_search_run(scope, &query, (WeftPlace){0}).total.count, ==,
                         counts[0] + counts[1]);
    }
}

/* Stepping forward meets each once, in order, and stepping back retraces it. */
static void
check_stepping(const Run *run, const WeftScope *scope)
{
    WeftPlace place = {-1};
    WeftQuery query;
    guint64 count = 0;

    g_assert_true(weft_query_parse(run->model, "WAIT rank 2", &query, NULL));
    for (guint i = 0; i < run->calls->len; i++) {
        const Call *call = &g_array_index(run->calls, Call, i);

        count += is_under_way(scope, call) && call->rank == 2 && call->region == 2;
    }
    for (guint64 i = 0; i < count; i++) {
        const WeftPlace next = weft_search_run(scope, &query, place).next;
        const WeftSearchResult there = weft_search_run(scope, &query, next);

        g_assert_cmpint(next.time, >=, place.time);
        g_assert_true(there.is_at_member &&
                      weft_subject_equal(there.previous.subject, place.subject));
        g_assert_cmpuint(there.n_before, ==, i);
        place = next;
    }
    g_assert_cmpint(weft_search_run(scope, &query, place).next.subject.kind, ==, WEFT_SUBJECT_NONE);
}

static int
compare_messages(gconstpointer left, gconstpointer right)
{
    const Message *a = left;
    const Message *b = right;

    if (a->span.start != b->span.start)
        return WEFT_COMPARE(a->span.start, b->span.start);
    return a->source != b->source ? WEFT_COMPARE(a->source, b->source)
                                  : WEFT_COMPARE(a->tag, b->tag);
}

static void
check_order(const Run *run)
{
    Message sorted[N_MESSAGES];
    g_autoptr(WeftMessageOrder) order = weft_message_order_new(run->model);
    WeftMessage message;

    memcpy(sorted, run->messages, sizeof sorted);
    qsort(sorted, N_MESSAGES, sizeof *sorted, compare_messages);
    for (guint i = 0; i < N_MESSAGES; i++) {
        g_assert_true(weft_message_order_next(order, &message));
        g_assert_cmpuint(message.tag, ==, sorted[i].tag);
        g_assert_cmpint(message.received, ==, sorted[i].span.end);
    }
    g_assert_false(weft_message_order_next(order, &message));
}

static void
test_seeded(gconstpointer data)
{
    g_autoptr(WeftIdSet) ranks = weft_id_set_new(&(WeftBounds){1, 3}, 1);
    Run run;

    make_run(&run, GPOINTER_TO_UINT(data));
    check_order(&run);
    for (guint i = 0; i < N_RANGES; i++) {
        /* Many ranges end on the very tick of an event. */
        const WeftTicks a = g_array_index(run.events, Event, roll(&run, run.events->len)).time;
        const WeftTicks b =
            i % 2 ? roll(&run, DURATION)
                  : g_array_index(run.events, Event, roll(&run, run.events->len)).time;
        const WeftFilter filter = {i % 3 == 1 ? ranks : NULL, NULL,
                                   i % 4 == 1 ? WEFT_SCRIPT_WORLD : WEFT_NONE,
                                   i % 5 == 2 ? (WeftBounds){100, 400} : WEFT_UNBOUNDED,
                                   i % 7 == 3 ? (WeftBounds){64, 65536} : WEFT_UNBOUNDED};
        g_auto(WeftScope) scope = weft_scope_begin(
            run.model, i ? (WeftSpan){MIN(a, b), MAX(a, b)} : (WeftSpan){0, DURATION}, &filter,
            NULL);

        check_traffic(&run, &scope);
        /* Which calls belong to a communicator is tested on a constructed trace. */
        if (filter.communicator != WEFT_NONE)
            continue;
        check_profile(&run, &scope);
        check_histograms(&run, &scope);
        check_stepping(&run, &scope);
    }
    weft_model_free(run.model);
    g_array_unref(run.events);
    g_array_unref(run.calls);
    g_rand_free(run.random);
}

int
main(int argc, char **argv)
{
    weft_test_init(&argc, &argv);
    for (guint seed = 1; seed <= N_SEEDS; seed++) {
        g_autofree char *name = g_strdup_printf("/ranges/seed-%u", seed);

        g_test_add_data_func(name, GUINT_TO_POINTER(seed), test_seeded);
    }
    return weft_test_finish();
}
