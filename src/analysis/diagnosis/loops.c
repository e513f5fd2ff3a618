#include "config.h"

#include "analysis/diagnosis/loops.h"

#include "pack/loop-finder.h"
#include "trace/team-table.h"

/* Of the run, for a loop to be listed. */
#define LEAST_SHARE 0.1
/* Of what the longest loop covers: an inner one that covers as much has the program's steps. */
#define INNER_SHARE 0.6
/* With the peers of sends, more is told apart. That counts unless it finds this much less. */
#define PEER_SHARE 0.7
/* An odd iteration differs by this share of the median, and by so many median deviations. */
#define ODD_SHARE 0.4
#define ODD_DEVIATIONS 6
/* Where more would be odd, there is no usual length, and so none is. */
#define MAX_ODD_SHARE 0.15
#define FEW_ODD 2

enum {
    MAX_SAMPLED = 6,
    MAX_LOOPS = 4,
    LEAST_ITERATIONS = 3,
    /* An inner loop that goes round fewer times is only a part of a step. */
    LEAST_INNER_PASSES = 8,
    MAX_BODIES = 4096,
    /* Of the calls of all sampled ranks. The first is always read whole. */
    MOST_STEPS = 4000000,
};

/* All loops that have one body. */
typedef struct {
    guint level;
    guint64 count;
    guint64 n_starts;
    WeftTicks ticks;
    WeftRowRange steps; /* From the first call of the first to the last call of the last. */
    GArray *symbols;    /* of its body */
} Body;

typedef struct {
    WeftLoopListener listener;
    const WeftTurns *turns;
    WeftLocationId location;
    gboolean tells_peers;
    GArray *bodies;
    WeftIdMap positions;
    WeftTicks most_ticks;
} Reading;

/* Where the items of one body occur, inside its loops or between them. */
typedef struct {
    WeftLoopListener listener;
    const Body *body;
    WeftIdMap counts;
    guint64 anchor;
    GArray *steps; /* Those of the anchor, once that is chosen; else NULL. */
} Tracing;

static const WeftCallTable *
get_table(const Reading *reading)
{
    return &reading->turns->model->locations[reading->location].calls;
}

static gboolean
is_outermost_region(const WeftModel *model, const WeftCallTable *table, const WeftPath *path)
{
    return weft_team_table_find_region(model, table, path) == path &&
           !weft_team_table_find_region(model, table, &table->paths[path->parent]);
}

/* A call is known by its whole stack. Polls come in any number, and are left out. In a trace
 * without messages the parallel regions count, or else every call. */
static void
feed(const Reading *reading, WeftLoopListener *listener)
{
    const WeftCallTable *table = get_table(reading);
    const WeftTurnList *list = &reading->turns->lists[reading->location];
    const WeftModel *model = reading->turns->model;
    const WeftMessageEnds *sends = &model->locations[reading->location].ends[WEFT_SENDS];
    const WeftRowRange teams = model->locations[reading->location].teams;
    WeftLoopFinder *finder = weft_loop_finder_new(listener);
    WeftRow send = 0;

    for (WeftRow step = 1; finder && step < table->time.length; step++) {
        const WeftPath *path = weft_call_table_get_step_path(table, step);
        const WeftRoles roles = path->region == WEFT_NONE ? 0 : reading->turns->roles[path->region];
        guint64 symbol = (guint64)(path - table->paths);

        if (!weft_call_table_is_entry(table, step) || roles & WEFT_ROLE_POLL ||
            (!roles && list->n_turns > 0) ||
            (list->n_turns == 0 && teams.first < teams.end &&
             !is_outermost_region(model, table, path)))
            continue;
        for (; send < sends->posted.length &&
               list->turns[list->postings[WEFT_BOND_SEND][send]].step <= step;
             send++)
            symbol = reading->tells_peers
                         ? weft_id_hash(symbol << 24 ^ weft_column_get(&sends->channel, send))
                         : symbol;
        weft_loop_finder_add(finder, symbol, step);
    }
    if (finder)
        weft_loop_finder_finish(finder);
    weft_loop_finder_free(finder);
}

/* A pass that ends with the call at @last lasts up to the next call, or as long as the others. */
static WeftTicks
find_end(const WeftCallTable *table, WeftRow last, WeftTicks start, WeftTicks usual)
{
    const WeftPath *path = weft_call_table_get_step_path(table, last);
    const WeftCall call = weft_call_table_get_call(
        table, weft_call_table_find_call_of_step(table, path->depth, last));
    WeftRow next = last;

    weft_call_table_find_step(table, call.span.end, &next);
    while (next + 1 < table->time.length && weft_call_table_get_step_path(table, next + 1)->depth <=
                                                weft_call_table_get_step_path(table, next)->depth)
        next++;
    return CLAMP(start + usual, call.span.end,
                 MAX(weft_call_table_get_step_span(table, next).end, call.span.end));
}

static void
take_loop(WeftLoopListener *listener, unsigned level, const WeftLoop *loop)
{
    Reading *reading = (Reading *)listener;
    const WeftCallTable *table = get_table(reading);
    const WeftTicks start = weft_call_table_get_step_span(table, loop->item.first).start;
    const WeftTicks length = weft_call_table_get_step_span(table, loop->item.last).end - start;
    guint64 key = level;

    /* The same body may be entered at any of its items. */
    for (size_t i = 0; i < loop->body_length; i++)
        key +=
            weft_id_hash(loop->body[i].symbol * 3 + loop->body[(i + 1) % loop->body_length].symbol);

    guint64 position = weft_id_map_lookup(&reading->positions, key);

    if (position == WEFT_ID_ABSENT) {
        if (reading->bodies->len >= MAX_BODIES && length < reading->most_ticks)
            return;

        const Body body = {level, .steps.first = loop->item.first,
                           .symbols = g_array_new(FALSE, FALSE, sizeof(guint64))};
        for (size_t i = 0; i < loop->body_length; i++)
            g_array_append_val(body.symbols, loop->body[i].symbol);
        position = reading->bodies->len;
        weft_id_map_insert(&reading->positions, key, position);
        g_array_append_val(reading->bodies, body);
    }

    /* The gap after its last pass is taken to be like those between the others. */
    const WeftTicks first_pass =
        weft_call_table_get_step_span(table, loop->body[loop->body_length - 1].last).end - start;
    Body *body = &g_array_index(reading->bodies, Body, position);
    body->count += loop->count;
    body->n_starts++;
    body->ticks +=
        MAX(length, (length - first_pass) / (WeftTicks)(loop->count - 1) * (WeftTicks)loop->count);
    body->steps.end = loop->item.last + 1;
    reading->most_ticks = MAX(reading->most_ticks, body->ticks);
}

static void
clear_body(gpointer data)
{
    g_array_unref(((Body *)data)->symbols);
}

static Reading
read_location(const WeftTurns *turns, WeftLocationId location, gboolean tells_peers)
{
    Reading reading = {
        {NULL, take_loop}, turns, location, tells_peers, g_array_new(FALSE, FALSE, sizeof(Body))};

    g_array_set_clear_func(reading.bodies, clear_body);
    feed(&reading, &reading.listener);
    weft_id_map_clear(&reading.positions);
    return reading;
}

static void
trace_item(WeftLoopListener *listener, unsigned level, const WeftLoopItem *item)
{
    Tracing *tracing = (Tracing *)listener;
    const guint64 count = level == tracing->body->level
                              ? weft_id_map_lookup(&tracing->counts, item->symbol)
                              : WEFT_ID_ABSENT;

    if (count == WEFT_ID_ABSENT || item->first < tracing->body->steps.first ||
        item->first >= tracing->body->steps.end)
        return;
    if (!tracing->steps)
        weft_id_map_insert(&tracing->counts, item->symbol, count + 1);
    else if (item->symbol == tracing->anchor)
        g_array_append_val(tracing->steps, item->first);
}

/* A pass that differs from the rest, as when a program now and then writes its results, breaks the
 * loop. It still has most of the body's items. So the passes are counted by the item that is
 * missing least often, unless that also occurs for other ends. Returns how often a pass has it. */
static guint
choose_anchor(const Reading *reading, Tracing *tracing)
{
    const GArray *symbols = tracing->body->symbols;
    g_auto(WeftIdMap) shares = {0};
    guint64 most = 0;
    guint stride = 1;

    for (guint i = 0; i < symbols->len; i++) {
        const guint64 symbol = g_array_index(symbols, guint64, i);

        weft_id_map_insert(&shares, symbol, MAX(weft_id_map_lookup(&shares, symbol) + 1, 1));
        weft_id_map_insert(&tracing->counts, symbol, 0);
    }
    feed(reading, &tracing->listener);
    for (guint i = 0; i < symbols->len; i++) {
        const guint64 symbol = g_array_index(symbols, guint64, i);
        const guint64 share = weft_id_map_lookup(&shares, symbol);
        const guint64 count = weft_id_map_lookup(&tracing->counts, symbol) / share;

        if (i == 0 || (count > most && count < 3 * tracing->body->count / 2) ||
            (count < most && most >= 3 * tracing->body->count / 2)) {
            tracing->anchor = symbol;
            most = count;
            stride = (guint)share;
        }
    }
    return stride;
}

/* Of how far their lengths lie from @centre. */
static WeftTicks
find_median(const GArray *iterations, WeftTicks centre)
{
    g_autoptr(GArray) lengths = g_array_sized_new(FALSE, FALSE, sizeof(WeftTicks), iterations->len);

    for (guint i = 0; i < iterations->len; i++) {
        const WeftSpan span = g_array_index(iterations, WeftSpan, i);

        g_array_append_vals(lengths, &(WeftTicks){ABS(span.end - span.start - centre)}, 1);
    }
    g_array_sort(lengths, weft_compare_ticks);
    return lengths->len ? g_array_index(lengths, WeftTicks, (lengths->len - 1) / 2) : 0;
}

/* A pass begins with the work before its call, so where the call before ends. That is where ranks
 * are most in step. */
static WeftTicks
find_start(const Reading *reading, WeftRow step)
{
    const WeftCallTable *table = get_table(reading);

    while (
        reading->turns->lists[reading->location].n_turns > 0 && step > 0 &&
        !weft_roles_of_path(reading->turns->roles, weft_call_table_get_step_path(table, step - 1)))
        step--;
    return weft_call_table_get_step_span(table, step).start;
}

/* The first has no pass before it, and takes no more of the work before it than the others do. */
static void
cut_iterations(const Reading *reading, const Body *body, const GArray *steps, guint stride,
               GArray *iterations)
{
    const WeftCallTable *table = get_table(reading);
    const WeftRow first = steps->len > 0 ? g_array_index(steps, WeftRow, 0) : body->steps.first;
    WeftSpan span = {find_start(reading, first)};
    WeftTicks longest_lead = 0;

    for (guint i = stride; i < steps->len; i += stride) {
        span.end = find_start(reading, g_array_index(steps, WeftRow, i));
        longest_lead =
            MAX(longest_lead,
                weft_call_table_get_step_span(table, g_array_index(steps, WeftRow, i)).start -
                    span.end);
        g_array_append_val(iterations, span);
        span.start = span.end;
    }
    span.end = reading->turns->lists[reading->location].n_turns > 0
                   ? weft_call_table_get_step_span(table, body->steps.end - 1).end
                   : find_end(table, body->steps.end - 1, span.start, find_median(iterations, 0));
    g_array_append_val(iterations, span);
    g_array_index(iterations, WeftSpan, 0).start =
        MAX(g_array_index(iterations, WeftSpan, 0).start,
            weft_call_table_get_step_span(table, first).start - longest_lead);
}

static WeftProgramLoop
trace_loop(const Reading *reading, const Body *body, WeftSpan phase)
{
    Tracing tracing = {{trace_item}, body};
    const guint stride = choose_anchor(reading, &tracing);
    g_autoptr(GArray) steps = tracing.steps = g_array_new(FALSE, FALSE, sizeof(WeftRow));
    WeftProgramLoop loop = {{reading->location, body->steps.first},
                            g_array_new(FALSE, FALSE, sizeof(WeftSpan))};

    feed(reading, &tracing.listener);
    weft_id_map_clear(&tracing.counts);
    if (steps->len > 0)
        loop.first.step = g_array_index(steps, WeftRow, 0);
    cut_iterations(reading, body, steps, stride, loop.iterations);
    loop.share = MIN((double)(weft_loop_get_iteration(&loop, loop.iterations->len - 1).end -
                              weft_loop_get_iteration(&loop, 0).start) /
                         (double)MAX(phase.end - phase.start, 1),
                     1);
    loop.median = find_median(loop.iterations, 0);
    loop.tolerance = MAX((WeftTicks)(ODD_SHARE * (double)loop.median),
                         ODD_DEVIATIONS * find_median(loop.iterations, loop.median));

    for (guint i = 0; i < loop.iterations->len; i++)
        loop.n_odd += (guint)weft_loop_is_odd(&loop, i);
    if (loop.n_odd > MAX(FEW_ODD, MAX_ODD_SHARE * loop.iterations->len)) {
        loop.tolerance = WEFT_MAX_TICKS;
        loop.n_odd = 0;
    }
    return loop;
}

static void
keep_better(Reading *best, Reading other, double handicap)
{
    if (!best->bodies || (double)other.most_ticks * handicap > (double)best->most_ticks) {
        g_clear_pointer(&best->bodies, g_array_unref);
        *best = other;
    } else {
        g_array_unref(other.bodies);
    }
}

/* The ranks at the ends may have parts of their own to play, so several are read. */
static Reading
read_best(const WeftTurns *turns, WeftProgress *progress)
{
    const WeftModel *model = turns->model;
    const WeftProcessId count = MIN(model->n_processes, MAX_SAMPLED);
    Reading best = {0};
    WeftRow n_steps = 0;

    for (WeftProcessId i = 0;
         i < count && n_steps < MOST_STEPS && !weft_progress_is_cancelled(progress); i++) {
        const WeftProcess *process =
            &model->processes[(guint64)i * (model->n_processes - 1) / MAX(count - 1, 1)];

        if (process->n_locations == 0)
            continue;

        Reading own = read_location(turns, process->first_location, TRUE);
        if (model->locations[process->first_location].ends[WEFT_SENDS].n_channels > 2)
            keep_better(&own, read_location(turns, process->first_location, FALSE), PEER_SHARE);
        keep_better(&best, own, PEER_SHARE);
        n_steps += model->locations[process->first_location].calls.time.length;
    }
    return best;
}

static gboolean
may_have_steps(const Reading *reading, const Body *body)
{
    return (double)body->ticks >= INNER_SHARE * (double)reading->most_ticks &&
           (body->n_starts == 1 || body->count >= LEAST_INNER_PASSES * body->n_starts);
}

/* Among those that cover most of what the longest does, the one with the most passes is first. */
static int
compare_bodies(gconstpointer left, gconstpointer right, gpointer reading)
{
    const guint64 left_passes = may_have_steps(reading, left) ? ((const Body *)left)->count : 0;
    const guint64 right_passes = may_have_steps(reading, right) ? ((const Body *)right)->count : 0;

    return left_passes != right_passes
               ? WEFT_COMPARE(right_passes, left_passes)
               : WEFT_COMPARE(((const Body *)right)->ticks, ((const Body *)left)->ticks);
}

static void
clear_loop(gpointer data)
{
    g_array_unref(((WeftProgramLoop *)data)->iterations);
}

/* One that lies in the time of a listed loop is a part or a variant of it, unless it is the very
 * loop that starts it. */
static gboolean
is_new(const GArray *bodies, guint position, const guint *listed, guint n_listed)
{
    const Body *body = &g_array_index(bodies, Body, position);

    for (guint i = 0; i < n_listed; i++) {
        const Body *other = &g_array_index(bodies, Body, listed[i]);

        if (body->steps.first < other->steps.end && other->steps.first < body->steps.end &&
            (body->level <= other->level || body->count != other->n_starts))
            return FALSE;
    }
    return TRUE;
}

GArray *
weft_loops_find(const WeftTurns *turns, WeftSpan phase, WeftProgress *progress)
{
    Reading best = read_best(turns, progress);
    g_autoptr(GArray) bodies = best.bodies;
    GArray *loops = g_array_new(FALSE, FALSE, sizeof(WeftProgramLoop));
    guint listed[MAX_LOOPS] = {0};

    g_array_set_clear_func(loops, clear_loop);
    if (bodies)
        g_array_sort_with_data(bodies, compare_bodies, &best);
    for (guint i = 0; bodies && i < bodies->len && loops->len < MAX_LOOPS &&
                      !weft_progress_is_cancelled(progress);
         i++) {
        const Body *body = &g_array_index(bodies, Body, i);

        if (body->count < LEAST_ITERATIONS ||
            (double)body->ticks < LEAST_SHARE * (double)(phase.end - phase.start) ||
            !is_new(bodies, i, listed, loops->len))
            continue;

        const WeftProgramLoop loop = trace_loop(&best, body, phase);
        listed[loops->len] = i;
        g_array_append_val(loops, loop);
    }
    return loops;
}

GArray *
weft_loops_pass(WeftTape *tape, GArray *loops)
{
    loops = weft_tape_pass_array(tape, loops, sizeof(WeftProgramLoop));
    g_array_set_clear_func(loops, clear_loop);
    for (guint i = 0; i < loops->len; i++) {
        WeftProgramLoop *loop = &g_array_index(loops, WeftProgramLoop, i);

        loop->iterations = weft_tape_pass_array(tape, loop->iterations, sizeof(WeftSpan));
    }
    return loops;
}

guint
weft_loop_count_begun(const WeftProgramLoop *loop, WeftTicks time)
{
    guint low = 0;

    for (guint high = loop->iterations->len; low < high;) {
        const guint middle = low + (high - low) / 2;

        if (weft_loop_get_iteration(loop, middle).start <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
