#include "config.h"

#include "analysis/prediction/network.h"

#include "trace/workers.h"

enum {
    /* One for each power of two. */
    N_SIZE_CLASSES = 65,
    /* More would only take longer. */
    MAX_SAMPLED_TURNS = 1 << 18,
    /* A class with fewer may hold only the messages that open a connection. */
    LEAST_SAMPLES = 5,
    /* The time of a message up to this size is mostly latency, and MPIs send it eagerly. */
    SMALL_BYTES = 4096,
    /* Two sizes must be this many times apart to tell a bandwidth. */
    LEAST_SIZE_RATIO = 4,
    /* How far a send's completion is looked for. */
    MAX_TURNS_AHEAD = 64,
};

typedef struct {
    double ticks;
    double bytes;
} Sample;

typedef struct {
    GArray *flights[N_SIZE_CLASSES];
    GArray *rounds; /* of small collectives */
    GArray *sends;  /* The lengths of calls that only hand over one small message. */
} Samples;

typedef struct {
    const WeftTurns *turns;
    guint64 *largest; /* by location */
} EagerSearch;

WeftCollectiveCost
weft_bond_get_cost(const WeftTurns *turns, const WeftBond *bond)
{
    const WeftLocation *location = &turns->model->locations[bond->own.location];
    const WeftCollective *collective = weft_turns_get_collective(turns, bond);

    return weft_collective_cost_of(
        (WeftCollectiveRole){collective->operation, collective->is_among_neighbours,
                             location->process == collective->root, collective->n_ranks,
                             weft_column_get(&location->parts.sent, bond->row),
                             weft_column_get(&location->parts.received, bond->row)});
}

static void
add(GArray **samples, double ticks, double bytes)
{
    if (!*samples)
        *samples = g_array_new(FALSE, FALSE, sizeof(Sample));
    g_array_append_vals(*samples, &(Sample){ticks, bytes}, 1);
}

static guint
count(const GArray *samples)
{
    return samples ? samples->len : 0;
}

static int
compare_samples(gconstpointer a, gconstpointer b)
{
    return WEFT_COMPARE(((const Sample *)a)->ticks, ((const Sample *)b)->ticks);
}

/* The lower quartile, since noise only ever adds time. */
static Sample
find_typical(GArray *samples)
{
    g_array_sort(samples, compare_samples);
    return g_array_index(samples, Sample, (samples->len - 1) / 4);
}

/* Whether the sender of a message was outside MPI for most of @flight, with its send still open.
 * Most MPIs move nothing then. */
static gboolean
is_stalled(const WeftTurns *turns, const WeftBond *receive, WeftSpan flight)
{
    const WeftMessageEnd send = {receive->other.location, WEFT_SENDS, receive->other_row};
    const WeftTicks end = MIN(weft_message_table_get_request(turns->model, send).end, flight.end);
    const WeftTurnList *list = &turns->lists[send.location];
    WeftTicks away = 0;

    for (WeftTurnId id = receive->other;
         id.turn + 1 < list->n_turns && id.turn - receive->other.turn < MAX_TURNS_AHEAD &&
         list->turns[id.turn + 1].enter <= end;
         id.turn++)
        away = MAX(away, list->turns[id.turn + 1].enter - weft_turns_get_leave(turns, id));
    return 2 * away > flight.end - flight.start;
}

/* Only a call that was waiting already shows how long the last thing took that it needed. */
static void
sample_turn(const WeftTurns *turns, WeftTurnId id, Samples *samples)
{
    const WeftTurn *turn = weft_turns_get(turns, id);
    WeftBond last = {.other = {WEFT_NONE}};
    WeftTicks posted = turn->enter;

    for (guint32 ending = turn->first_ending; ending < turn[1].first_ending; ending++) {
        const WeftBond bond = weft_turns_get_bond(turns, id, ending);

        if (bond.kind != WEFT_BOND_SEND && bond.other.location != WEFT_NONE &&
            weft_turns_get(turns, bond.other)->enter >= posted) {
            last = bond;
            posted = weft_turns_get(turns, bond.other)->enter;
        }
    }

    const double ticks = (double)(weft_turns_get_leave(turns, id) - posted);
    if (last.other.location == WEFT_NONE || ticks < 0 || weft_bond_is_local(turns->model, &last))
        return;
    if (last.kind == WEFT_BOND_RECEIVE) {
        const guint64 bytes = weft_bond_get_bytes(turns->model, &last);

        if (!is_stalled(turns, &last, (WeftSpan){posted, weft_turns_get_leave(turns, id)}))
            add(&samples->flights[g_bit_storage(bytes)], ticks, (double)bytes);
        return;
    }

    const WeftCollectiveCost cost = weft_bond_get_cost(turns, &last);
    if (cost.n_latencies > 0 && cost.bytes <= SMALL_BYTES)
        add(&samples->rounds, ticks / cost.n_latencies, 0);
}

static void
sample_send(const WeftTurns *turns, WeftLocationId location, WeftRow row, Samples *samples)
{
    const WeftTurnId id = {location, turns->lists[location].postings[WEFT_BOND_SEND][row]};
    const WeftTurn *turn = weft_turns_get(turns, id);

    if (turn[1].first_ending - turn->first_ending <= 1 &&
        weft_column_get(&turns->model->locations[location].ends[WEFT_SENDS].bytes, row) <=
            SMALL_BYTES)
        add(&samples->sends, (double)(weft_turns_get_leave(turns, id) - turn->enter), 0);
}

/* At random, since a fixed stride could fall in step with the program's loop. */
static void
take_samples(const WeftTurns *turns, Samples *samples)
{
    const WeftModel *model = turns->model;
    g_autoptr(GRand) random = g_rand_new_with_seed(0);
    guint64 n_turns = 0;

    for (WeftLocationId id = 0; id < model->n_locations; id++)
        n_turns += turns->lists[id].n_turns;

    const gint32 longest_stride = (gint32)(2 * (n_turns / MAX_SAMPLED_TURNS) + 1);
    for (WeftLocationId id = 0; id < model->n_locations; id++) {
        for (guint64 turn = 0; turn < turns->lists[id].n_turns;
             turn += (guint64)g_rand_int_range(random, 1, longest_stride + 1))
            sample_turn(turns, (WeftTurnId){id, (guint32)turn}, samples);
        for (WeftRow row = 0; row < model->locations[id].ends[WEFT_SENDS].posted.length;
             row += (WeftRow)g_rand_int_range(random, 1, longest_stride + 1))
            sample_send(turns, id, row, samples);
    }
}

/* Through the smallest and the largest size of which there are enough. */
static void
fit_line(WeftNetwork *network, const Samples *samples)
{
    GArray *smallest = NULL;
    GArray *largest = NULL;
    guint enough = 0;

    for (guint i = 0; i < N_SIZE_CLASSES; i++) {
        enough = MAX(enough, MIN(count(samples->flights[i]), LEAST_SAMPLES));
        network->n_samples += count(samples->flights[i]);
    }
    for (guint i = 0; i < N_SIZE_CLASSES && enough > 0; i++) {
        if (count(samples->flights[i]) >= enough) {
            largest = samples->flights[i];
            smallest = smallest ? smallest : largest;
        }
    }

    Sample low = smallest ? find_typical(smallest) : (Sample){0};
    const Sample high = largest ? find_typical(largest) : low;
    network->has_latency =
        smallest && (low.bytes <= SMALL_BYTES ||
                     (high.bytes >= LEAST_SIZE_RATIO * low.bytes && high.ticks > low.ticks &&
                      high.ticks / high.bytes < low.ticks / low.bytes));
    if (!network->has_latency) {
        network->has_latency = samples->rounds != NULL;
        network->n_samples += count(samples->rounds);
        low = samples->rounds ? find_typical(samples->rounds) : (Sample){0};
    }
    if (high.bytes > SMALL_BYTES && high.bytes >= LEAST_SIZE_RATIO * low.bytes)
        network->per_byte = MAX(high.ticks - low.ticks, 0) / (high.bytes - low.bytes);
    network->latency = MAX(low.ticks - low.bytes * network->per_byte, 0);
}

static guint64
find_largest_eager(const WeftTurns *turns, WeftLocationId location)
{
    const WeftTurnList *list = &turns->lists[location];
    const WeftColumn *sizes = &turns->model->locations[location].ends[WEFT_SENDS].bytes;
    guint64 largest = 0;

    for (WeftTurnId id = {location, 0}; id.turn < list->n_turns; id.turn++) {
        for (guint32 ending = list->turns[id.turn].first_ending;
             ending < list->turns[id.turn + 1].first_ending; ending++) {
            if (list->endings[ending] % WEFT_N_BOND_KINDS != WEFT_BOND_SEND ||
                weft_column_get(sizes, list->endings[ending] / WEFT_N_BOND_KINDS) <= largest)
                continue;

            const WeftBond bond = weft_turns_get_bond(turns, id, ending);
            const WeftTurnId posting = {location, list->postings[WEFT_BOND_SEND][bond.row]};
            if (weft_turns_get(turns, bond.other)->enter > weft_turns_get_leave(turns, id) &&
                weft_turns_get_leave(turns, id) > list->turns[id.turn].enter &&
                !(weft_roles_of_path(turns->roles, weft_turns_get_path(turns, posting)) &
                  WEFT_ROLE_BUFFERED))
                largest = weft_column_get(sizes, bond.row);
        }
    }
    return largest;
}

static void
search_locations(WeftTasks *tasks, gpointer shared)
{
    const EagerSearch *search = shared;

    for (gsize id; weft_tasks_take(tasks, &id);)
        search->largest[id] = find_largest_eager(search->turns, (WeftLocationId)id);
}

WeftNetwork
weft_network_fit(const WeftTurns *turns)
{
    const WeftLocationId n_locations = turns->model->n_locations;
    g_autofree guint64 *largest = g_new0(guint64, n_locations + 1);
    WeftNetwork network = {0};
    Samples samples = {0};

    take_samples(turns, &samples);
    fit_line(&network, &samples);
    /* The recorder's own delay is latency, whatever the sizes; it hides the real bandwidth. */
    if (!network.has_latency && turns->model->added_latency_s > 0) {
        network.latency = (double)weft_model_to_ticks(turns->model, turns->model->added_latency_s);
        network.has_latency = TRUE;
        network.per_byte = 0;
    }
    network.has_one_size = !network.has_latency && network.per_byte > 0;
    network.has_overhead = samples.sends != NULL;
    network.overhead = samples.sends ? find_typical(samples.sends).ticks : 0;
    if (network.has_latency)
        network.overhead = MIN(network.overhead, network.latency);
    /* Reconstructed times only keep a receive from ending before its send begins. */
    if (turns->model->are_times_reconstructed && network.latency == 0)
        network.has_latency = network.has_overhead = FALSE;

    weft_workers_run(n_locations, search_locations, &(EagerSearch){turns, largest});
    for (WeftLocationId id = 0; id < n_locations; id++)
        network.largest_eager = MAX(network.largest_eager, largest[id]);
    network.eager_limit = MAX(network.largest_eager, SMALL_BYTES);

    for (guint i = 0; i < N_SIZE_CLASSES; i++)
        g_clear_pointer(&samples.flights[i], g_array_unref);
    g_clear_pointer(&samples.rounds, g_array_unref);
    g_clear_pointer(&samples.sends, g_array_unref);
    return network;
}
