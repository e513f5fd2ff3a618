#include "config.h"

#include "analysis/prediction/simulation.h"

#include <math.h>

/* Times start at this, so that one number can tell all of a stop: when it was reached; 0 if it was
 * not; or, negated, 1 + the first of the lanes that sleep until it is. */
#define EPOCH 1.0

enum {
    CHECK_INTERVAL = 4096,
    /* The lanes take turns too often for the processor to see that each is read in order. */
    PREFETCHED_ROWS = 24,
};

typedef struct {
    guint32 stop;
    guint32 tether;
    double time;   /* When it reaches the stop; once it is there, the earliest that it can leave. */
    double saving; /* What a higher bandwidth spares that stop. */
    WeftRow next_send;
    WeftRow next_part;
    guint32 next_sleeper; /* 1 + a lane, or 0 */
    double *bed;          /* The stop that it waits for, or NULL. */
} Runner;

typedef struct {
    double latest;
    guint32 n_arrived;
} Meeting;

struct WeftSimulation {
    const WeftTimetable *timetable;
    const WeftPacing *pacing;
    const WeftScenario *scenario;
    WeftProgress *progress;
    WeftStore *store;

    double per_byte; /* Of a link; 0 if the bandwidth is as recorded. */
    double saving_per_byte;
    double added;
    double latency;
    gboolean is_plain; /* Only latency is added. */
    gboolean takes_turns_at_link;

    double **arrivals;   /* By lane and stop, and then by meeting. */
    double **departures; /* By lane and send: when its last byte has left. */
    double *links;       /* By process: when its link is free. */
    Meeting *meetings;
    Runner *runners;
    WeftLocationId *ready;
    guint32 n_ready;
    GSequence *queue; /* The runners that are about to send, the earliest first. */
    guint64 n_cycles;
};

WeftSimulation *
weft_simulation_new(const WeftPacing *pacing, const WeftScenario *scenario, WeftProgress *progress)
{
    const WeftTimetable *timetable = pacing->timetable;
    const WeftModel *model = timetable->model;
    WeftSimulation *self = g_new(WeftSimulation, 1);
    WeftStore *store = weft_store_new();

    *self = (WeftSimulation){timetable, pacing, scenario, progress, store};
    if (scenario->bandwidth > 0) {
        self->per_byte = (double)model->ticks_per_second / scenario->bandwidth;
        self->saving_per_byte = MAX(timetable->network.per_byte - self->per_byte, 0);
        self->takes_turns_at_link = scenario->is_link_shared || timetable->has_threaded_senders;
    }
    self->arrivals = weft_store_new_rows(store, double *, model->n_locations + 1);
    self->departures = weft_store_new_rows(store, double *, model->n_locations + 1);
    for (WeftLocationId id = 0; id < model->n_locations; id++) {
        self->arrivals[id] = weft_store_new_rows(store, double, timetable->lanes[id].n_stops + 1);
        if (self->per_byte > 0)
            self->departures[id] = weft_store_new_rows(
                store, double, model->locations[id].ends[WEFT_SENDS].posted.length + 1);
    }
    self->arrivals[model->n_locations] =
        weft_store_new_rows(store, double, model->n_collectives + 1);
    self->links = weft_store_new_rows(store, double, model->n_processes + 1);
    self->meetings = weft_store_new_rows(store, Meeting, model->n_collectives + 1);
    self->runners = weft_store_new_rows(store, Runner, model->n_locations + 1);
    self->ready = weft_store_new_rows(store, WeftLocationId, model->n_locations + 1);
    self->queue = g_sequence_new(NULL);
    return self;
}

void
weft_simulation_free(WeftSimulation *self)
{
    g_sequence_free(self->queue);
    weft_store_free(self->store);
    g_free(self);
}

double
weft_timetable_get_added_latency(const WeftTimetable *timetable, const WeftScenario *scenario)
{
    const double base = scenario->is_ideal ? 0 : timetable->network.latency;
    const double asked = scenario->latency_s * (double)timetable->model->ticks_per_second;

    return scenario->is_latency_absolute ? asked - base : MAX(asked, -base);
}

/* With a @time of 0 they only look again. */
static inline void
wake(WeftSimulation *self, double *bed, double time)
{
    for (guint32 sleeper = *bed < 0 ? (guint32)(-*bed) : 0; sleeper > 0;
         sleeper = self->runners[sleeper - 1].next_sleeper) {
        self->runners[sleeper - 1].bed = NULL;
        self->ready[self->n_ready++] = sleeper - 1;
    }
    *bed = time;
}

static void
join(WeftSimulation *self, WeftRow row, guint32 n_ranks, double time)
{
    Meeting *meeting = &self->meetings[row];

    meeting->latest = MAX(meeting->latest, time);
    if (++meeting->n_arrived == n_ranks)
        wake(self, &self->arrivals[self->timetable->model->n_locations][row], meeting->latest);
}

static inline gboolean
is_posted(const WeftSimulation *self, WeftLocationId id, WeftBondKind kind, WeftRow row,
          guint32 turn)
{
    const WeftLocation *location = &self->timetable->model->locations[id];
    const WeftRow length = kind == WEFT_BOND_PART ? location->parts.start.length
                                                  : location->ends[WEFT_SENDS].posted.length;

    return row < length && turn != WEFT_NONE &&
           self->timetable->turns->lists[id].postings[kind][row] <= turn;
}

static void
post_sends(WeftSimulation *self, WeftLocationId id, guint32 turn)
{
    const WeftModel *model = self->timetable->model;
    const WeftLocation *location = &model->locations[id];
    double *link = &self->links[self->scenario->is_link_shared ? 0 : location->process];
    Runner *runner = &self->runners[id];

    for (; is_posted(self, id, WEFT_BOND_SEND, runner->next_send, turn); runner->next_send++) {
        const WeftMessageEnd send = {id, WEFT_SENDS, runner->next_send};
        const WeftRank peer = weft_message_table_get_channel(model, send).peer;
        const guint64 bytes = weft_column_get(&location->ends[WEFT_SENDS].bytes, send.row);

        if (peer == WEFT_NONE || peer == location->process)
            continue;
        *link = MAX(*link, runner->time) + (double)bytes * self->per_byte;
        self->departures[id][send.row] = *link;
    }
}

static void
join_meetings(WeftSimulation *self, WeftLocationId id, guint32 turn)
{
    const WeftModel *model = self->timetable->model;
    const WeftCollectiveParts *parts = &model->locations[id].parts;
    Runner *runner = &self->runners[id];

    for (; is_posted(self, id, WEFT_BOND_PART, runner->next_part, turn); runner->next_part++) {
        if (weft_column_get(&parts->communicator, runner->next_part) == 0 ||
            weft_column_get(&parts->skipped, runner->next_part) > 0)
            continue;

        const WeftRow row = weft_column_get(&parts->collective, runner->next_part);
        join(self, row, model->collectives[row].n_ranks, runner->time);
    }
    if (runner->stop == self->timetable->lanes[id].finalization)
        join(self, model->n_collectives, self->timetable->n_finalizing, runner->time);
}

/* Bytes are also copied within calls that do not wait, so a higher bandwidth shortens those too. */
static double
find_own_time(const WeftSimulation *self, const WeftLane *lane, Runner *runner)
{
    const WeftLaneStop *stop = &lane->stops[runner->stop];

    runner->saving = 0;
    if (self->scenario->is_ideal && stop->is_communication)
        return 0;
    for (guint32 i = stop->first_tether; i < stop[1].first_tether && self->saving_per_byte > 0; i++)
        runner->saving += lane->tethers[i].bytes * self->saving_per_byte;
    return MAX(stop->own - runner->saving, MIN(stop->own, self->timetable->network.overhead));
}

/* The recorded lag, less what a faster network spares, and with the latencies that are added. */
static double
find_lag(const WeftSimulation *self, const WeftTether *tether, guint n_latencies, double saving)
{
    const double flight =
        weft_network_get_flight(&self->timetable->network, tether->n_latencies, 0) +
        tether->bytes * self->per_byte;
    const double least = MIN(tether->lag, 0);
    const double lag = self->scenario->is_ideal && tether->kind != WEFT_TETHER_FINALIZATION
                           ? least
                           : MAX(tether->lag - saving, MIN(tether->lag, flight));

    return MAX(lag + n_latencies * self->added, least);
}

/* The earliest that the links let it end. Copying goes on meanwhile, so the two do not add up. */
static double
find_end_of_transfer(const WeftSimulation *self, WeftLocationId id, const WeftTether *tether,
                     double source)
{
    const double transfer = tether->bytes * self->per_byte;

    switch (tether->kind) {
    case WEFT_TETHER_RECEIVE:
        return self->departures[tether->source.lane][tether->send] + self->latency;
    case WEFT_TETHER_SEND:
        return self->departures[id][tether->send];
    case WEFT_TETHER_COLLECTIVE:
        return MAX(source + tether->n_latencies * self->latency,
                   self->arrivals[id][tether->posting]) +
               transfer * (self->scenario->is_link_shared && tether->n_latencies > 0
                               ? tether->n_flows
                               : 1);
    default:
        return 0;
    }
}

/* The request travels to the receiver, the answer goes back once the receive is posted, and only
 * then do the data leave. The recorded times have those trips at the recorded latency. */
static double
find_end_of_rendezvous(const WeftSimulation *self, WeftLocationId id, const WeftTether *tether,
                       double source)
{
    const Runner *runner = &self->runners[id];
    const gboolean is_send = tether->kind == WEFT_TETHER_SEND;
    const double posting = self->arrivals[id][tether->posting];
    const double own =
        self->scenario->is_ideal
            ? 0
            : MAX(self->timetable->lanes[id].stops[runner->stop].own - runner->saving, 0);
    const double end = MAX(source + find_lag(self, tether, is_send ? 1 : 3, runner->saving),
                           posting + own + 2 * self->added);

    if (self->per_byte == 0)
        return end;

    const double answered = (is_send ? source : posting) + self->latency;
    return MAX(end, MAX(find_end_of_transfer(self, id, tether, source) + 2 * self->latency,
                        answered + tether->bytes * self->per_byte + (is_send ? 0 : self->latency)));
}

static double
find_end(const WeftSimulation *self, WeftLocationId id, const WeftTether *tether, double source)
{
    if (tether->is_rendezvous && self->scenario->has_handshake)
        return find_end_of_rendezvous(self, id, tether, source);

    const double end =
        source + find_lag(self, tether, tether->n_latencies, self->runners[id].saving);
    return self->per_byte > 0 ? MAX(end, find_end_of_transfer(self, id, tether, source)) : end;
}

static int
compare_runners(gconstpointer left, gconstpointer right, gpointer unused)
{
    const Runner *a = left;
    const Runner *b = right;

    return a->time != b->time ? WEFT_COMPARE(a->time, b->time) : WEFT_COMPARE(a, b);
}

static inline double
measure_work(const WeftSimulation *self, WeftStopId id)
{
    const WeftSpan work = weft_timetable_get_work(self->timetable, id);

    return (double)(work.end - work.start) +
           (self->pacing->gains ? self->pacing->gains[id.lane][id.stop] : 0);
}

/* FALSE if it must sleep until the source of one is reached. */
static inline gboolean
follow_tethers(WeftSimulation *self, WeftLocationId id, Runner *runner, guint32 end)
{
    const WeftTether *tethers = self->timetable->lanes[id].tethers;
    double time = runner->time;
    guint32 next = runner->tether;

    for (; next < end; next++) {
        const WeftTether *tether = &tethers[next];
        double *source = &self->arrivals[tether->source.lane][tether->source.stop];

        __builtin_prefetch(tether + PREFETCHED_ROWS);
        if (*source <= 0) {
            runner->bed = source;
            runner->next_sleeper = (guint32)(-*source);
            *source = -(double)(id + 1);
            break;
        }

        const double earliest = self->is_plain
                                    ? *source + tether->lag + tether->n_latencies * self->added
                                    : find_end(self, id, tether, *source);
        time = MAX(time, earliest);
    }
    runner->time = time;
    runner->tether = next;
    return next == end;
}

/* Until it must wait for another lane, or for its turn at a link unless it @has_link. */
static void
advance(WeftSimulation *self, WeftLocationId id, gboolean has_link)
{
    const WeftLane *lane = &self->timetable->lanes[id];
    Runner *runner = &self->runners[id];
    double *arrivals = self->arrivals[id];

    for (guint32 number = runner->stop;; runner->stop = ++number) {
        const WeftLaneStop *stop = &lane->stops[number];

        __builtin_prefetch(stop + PREFETCHED_ROWS);
        __builtin_prefetch(arrivals + number + PREFETCHED_ROWS);
        if (arrivals[number] <= 0) {
            if (self->per_byte > 0 &&
                is_posted(self, id, WEFT_BOND_SEND, runner->next_send, stop->turn)) {
                if (self->takes_turns_at_link && !has_link) {
                    g_sequence_insert_sorted(self->queue, runner, compare_runners, NULL);
                    return;
                }
                post_sends(self, id, stop->turn);
                has_link = FALSE;
            }
            if (stop->joins_meeting)
                join_meetings(self, id, stop->turn);
            wake(self, &arrivals[number], runner->time);
            if (number == lane->n_stops)
                return;
            runner->time += self->is_plain ? stop->own : find_own_time(self, lane, runner);
        }
        if (runner->tether < stop[1].first_tether &&
            !follow_tethers(self, id, runner, stop[1].first_tether))
            return;
        runner->time += measure_work(self, (WeftStopId){id, number + 1});
    }
}

/* The call takes as long as it did, and no longer waits for that tether. */
static void
break_cycle(WeftSimulation *self, WeftLocationId id)
{
    Runner *runner = &self->runners[id];
    const WeftSpan span = self->timetable->lanes[id].stops[runner->stop].span;

    runner->time =
        MAX(runner->time, self->arrivals[id][runner->stop] + (double)(span.end - span.start));
    runner->tether++;
    self->n_cycles++;
    wake(self, runner->bed, 0);
}

/* FALSE if it is cancelled. */
static gboolean
run_until_stuck(WeftSimulation *self)
{
    for (guint count = 1; self->n_ready > 0 || !g_sequence_is_empty(self->queue); count++) {
        if (count % CHECK_INTERVAL == 0 && weft_progress_is_cancelled(self->progress))
            return FALSE;
        if (self->n_ready > 0) {
            advance(self, self->ready[--self->n_ready], FALSE);
            continue;
        }

        GSequenceIter *first = g_sequence_get_begin_iter(self->queue);
        const WeftLocationId id = (WeftLocationId)((Runner *)g_sequence_get(first) - self->runners);
        g_sequence_remove(first);
        advance(self, id, TRUE);
    }
    return TRUE;
}

static void
start(WeftSimulation *self, double added_latency)
{
    const WeftTimetable *timetable = self->timetable;
    const WeftModel *model = timetable->model;
    const WeftScenario *scenario = self->scenario;

    self->added = added_latency;
    self->latency = (scenario->is_ideal ? 0 : timetable->network.latency) + added_latency;
    self->is_plain = added_latency >= 0 && self->per_byte == 0 && !scenario->is_ideal &&
                     !scenario->has_handshake;
    self->n_cycles = self->n_ready = 0;
    g_sequence_remove_range(g_sequence_get_begin_iter(self->queue),
                            g_sequence_get_end_iter(self->queue));
    memset(self->links, 0, sizeof(double) * model->n_processes);
    memset(self->meetings, 0, sizeof(Meeting) * (model->n_collectives + 1));
    memset(self->arrivals[model->n_locations], 0, sizeof(double) * (model->n_collectives + 1));
    for (WeftLocationId id = model->n_locations; id-- > 0;) {
        memset(self->arrivals[id], 0, sizeof(double) * (timetable->lanes[id].n_stops + 1));
        self->runners[id] = (Runner){.time = EPOCH + (double)model->locations[id].calls.span.start};
        self->runners[id].time += measure_work(self, (WeftStopId){id, 0});
        self->ready[self->n_ready++] = id;
    }
}

double
weft_simulation_run(WeftSimulation *self, double added_latency)
{
    const WeftModel *model = self->timetable->model;
    double length = 0;

    start(self, added_latency);
    for (WeftLocationId next = 0, n_awake = 0; n_awake < model->n_locations;
         next = (next + 1) % model->n_locations) {
        if (!run_until_stuck(self))
            return NAN;
        n_awake = self->runners[next].bed ? 0 : n_awake + 1;
        if (n_awake == 0)
            break_cycle(self, next);
    }
    for (WeftLocationId id = 0; id < model->n_locations; id++) {
        const WeftLane *lane = &self->timetable->lanes[id];

        if (!lane->follows && model->locations[id].n_events > 0)
            length = MAX(length, self->runners[id].time - EPOCH + (double)lane->overhang);
    }
    return length;
}

double
weft_simulation_get_arrival(const WeftSimulation *self, WeftStopId stop)
{
    return self->arrivals[stop.lane][stop.stop] - EPOCH;
}

guint64
weft_simulation_count_cycles(const WeftSimulation *self)
{
    return self->n_cycles;
}
