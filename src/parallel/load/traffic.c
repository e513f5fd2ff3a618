#include "config.h"

#include "parallel/load/traffic.h"

#include "parallel/replay/pacer.h"
#include "parallel/replay/session.h"
#include "parallel/world-mpi.h"
#include "trace/error.h"

#include <glib/gi18n.h>
#include <string.h>

#define NS_PER_SECOND 1e9
#define LEAST_REPLAY_S 0.05

enum {
    N_DIMENSIONS = 3,
    MAX_NEIGHBOURS = 2 * N_DIMENSIONS,
    COMPUTING_ROUND_NS = 1000000,
};

struct WeftLoadTraffic {
    const WeftLoadOptions *options;
    WeftReplayPart *part;
    int rank;
    int n_ranks;
    int size;
    char *outgoing;
    char *incoming;
    MPI_Request *requests;
    /* Whom it sends to, and for each whom it receives from in that direction. */
    int targets[MAX_NEIGHBOURS];
    int sources[MAX_NEIGHBOURS];
    int n_neighbours;
    GRand *random; /* The same on all ranks. */
    int *order;
    gint64 start;
};

/* On a periodic grid of three dimensions, as even as the number of ranks allows. */
static void
find_neighbours(WeftLoadTraffic *traffic)
{
    int sizes[N_DIMENSIONS] = {0};
    int stride = 1;

    MPI_Dims_create(traffic->n_ranks, N_DIMENSIONS, sizes);
    for (int dimension = N_DIMENSIONS; dimension-- > 0; stride *= sizes[dimension]) {
        const int size = sizes[dimension];
        const int place = traffic->rank / stride % size;
        const int ends[] = {traffic->rank + ((place + size - 1) % size - place) * stride,
                            traffic->rank + ((place + 1) % size - place) * stride};

        for (int side = 0; side < 2 && size > 1; side++) {
            traffic->targets[traffic->n_neighbours] = ends[side];
            traffic->sources[traffic->n_neighbours++] = ends[1 - side];
        }
    }
}

static gsize
count_incoming(const WeftLoadTraffic *traffic)
{
    const WeftLoadPattern pattern = traffic->options->pattern;

    if (pattern == WEFT_LOAD_ALL_TO_ALL || (pattern == WEFT_LOAD_INCAST && traffic->rank == 0))
        return (gsize)traffic->n_ranks;
    return pattern >= WEFT_LOAD_COMPUTE ? 0 : (gsize)MAX(traffic->n_neighbours, 1);
}

WeftLoadTraffic *
weft_load_traffic_new(const WeftLoadOptions *options, WeftReplayPart *part, GError **error)
{
    g_autoptr(WeftLoadTraffic) traffic = g_new(WeftLoadTraffic, 1);

    *traffic = (WeftLoadTraffic){options,
                                 part,
                                 (int)weft_world_get_rank(),
                                 (int)weft_world_get_size(),
                                 (int)options->size,
                                 .random = g_rand_new_with_seed(options->seed)};
    if (options->pattern == WEFT_LOAD_HALO)
        find_neighbours(traffic);
    if (options->pattern == WEFT_LOAD_RING) {
        traffic->targets[0] = (traffic->rank + 1) % traffic->n_ranks;
        traffic->sources[0] = (traffic->rank + traffic->n_ranks - 1) % traffic->n_ranks;
        traffic->n_neighbours = 1;
    }

    const gsize in = count_incoming(traffic) * options->size + 1;
    const gsize out = options->pattern == WEFT_LOAD_ALL_TO_ALL ? in : MIN(in, options->size + 1);
    traffic->incoming = g_try_malloc0(in);
    traffic->outgoing = g_try_malloc(out);
    traffic->requests = g_new(MPI_Request, (gsize)MAX(traffic->n_ranks, 2 * MAX_NEIGHBOURS));
    traffic->order = g_new(int, (gsize)traffic->n_ranks);
    if (traffic->n_ranks < 2 && options->pattern < WEFT_LOAD_COMPUTE)
        g_set_error(
            error, WEFT_ERROR, WEFT_ERROR_BAD_VALUE,
            _("A load needs two ranks or more, as in “mpirun -n 4 weft load --pattern halo”."));
    else if (!traffic->incoming || !traffic->outgoing)
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_FAILED,
                    _("There is not enough memory for messages of that size."));
    else
        memset(traffic->outgoing, 1, out);
    traffic->start = weft_pacer_read_clock();
    return weft_world_agree(error) ? g_steal_pointer(&traffic) : NULL;
}

void
weft_load_traffic_free(WeftLoadTraffic *traffic)
{
    g_rand_free(traffic->random);
    g_free(traffic->outgoing);
    g_free(traffic->incoming);
    g_free(traffic->requests);
    g_free(traffic->order);
    g_free(traffic);
}

/* These return how many messages this rank has sent. */
static guint64
send_to(const WeftLoadTraffic *traffic, int peer)
{
    WEFT_CHECK(MPI_Send(traffic->outgoing, traffic->size, MPI_BYTE, peer, 0, MPI_COMM_WORLD));
    return 1;
}

static void
receive_from(const WeftLoadTraffic *traffic, int peer)
{
    WEFT_CHECK(MPI_Recv(traffic->incoming, traffic->size, MPI_BYTE, peer, 0, MPI_COMM_WORLD,
                        MPI_STATUS_IGNORE));
}

/* The two halves of the ranks pair up, since launchers fill one host before the next. */
static guint64
ping_pong(const WeftLoadTraffic *traffic)
{
    const int half = traffic->n_ranks / 2;

    if (traffic->rank >= 2 * half)
        return 0;
    if (traffic->rank >= half) {
        receive_from(traffic, traffic->rank - half);
        return send_to(traffic, traffic->rank - half);
    }
    send_to(traffic, traffic->rank + half);
    receive_from(traffic, traffic->rank + half);
    return 1;
}

static guint64
exchange(const WeftLoadTraffic *traffic)
{
    const int count = traffic->n_neighbours;

    for (int i = 0; i < count; i++)
        WEFT_CHECK(MPI_Irecv(traffic->incoming + (gsize)i * (gsize)traffic->size, traffic->size,
                             MPI_BYTE, traffic->sources[i], i, MPI_COMM_WORLD,
                             &traffic->requests[i]));
    for (int i = 0; i < count; i++)
        WEFT_CHECK(MPI_Isend(traffic->outgoing, traffic->size, MPI_BYTE, traffic->targets[i], i,
                             MPI_COMM_WORLD, &traffic->requests[count + i]));
    for (int i = 0; i < 2 * count; i++)
        WEFT_CHECK(MPI_Wait(&traffic->requests[i], MPI_STATUS_IGNORE));
    return (guint64)count;
}

/* A sender waits until its message is taken, so that small ones do not pile up at rank 0. */
static guint64
incast(const WeftLoadTraffic *traffic)
{
    if (traffic->rank > 0) {
        WEFT_CHECK(MPI_Ssend(traffic->outgoing, traffic->size, MPI_BYTE, 0, 0, MPI_COMM_WORLD));
        return 1;
    }
    for (int peer = 1; peer < traffic->n_ranks; peer++)
        WEFT_CHECK(MPI_Irecv(traffic->incoming + (gsize)peer * (gsize)traffic->size, traffic->size,
                             MPI_BYTE, peer, 0, MPI_COMM_WORLD, &traffic->requests[peer]));
    for (int peer = 1; peer < traffic->n_ranks; peer++)
        WEFT_CHECK(MPI_Wait(&traffic->requests[peer], MPI_STATUS_IGNORE));
    return 0;
}

/* With an odd number of ranks, one sits the round out. */
static void
draw_partner(WeftLoadTraffic *traffic)
{
    int *order = traffic->order;

    for (int rank = 0; rank < traffic->n_ranks; rank++) {
        const int other = g_rand_int_range(traffic->random, 0, rank + 1);

        order[rank] = other == rank ? rank : order[other];
        order[other] = rank;
    }
    traffic->n_neighbours = 0;
    for (int place = 0; place < traffic->n_ranks / 2 * 2; place++) {
        if (order[place] == traffic->rank) {
            traffic->targets[0] = traffic->sources[0] = order[place ^ 1];
            traffic->n_neighbours = 1;
        }
    }
}

static guint64
communicate(const WeftLoadTraffic *traffic)
{
    switch (traffic->options->pattern) {
    case WEFT_LOAD_PING_PONG:
        return ping_pong(traffic);
    case WEFT_LOAD_ALL_TO_ALL:
        WEFT_CHECK(MPI_Alltoall(traffic->outgoing, traffic->size, MPI_BYTE, traffic->incoming,
                                traffic->size, MPI_BYTE, MPI_COMM_WORLD));
        return (guint64)traffic->n_ranks - 1;
    case WEFT_LOAD_ALLREDUCE:
        WEFT_CHECK(MPI_Allreduce(traffic->outgoing, traffic->incoming, traffic->size, MPI_BYTE,
                                 MPI_BOR, MPI_COMM_WORLD));
        return 1;
    case WEFT_LOAD_INCAST:
        return incast(traffic);
    default:
        return exchange(traffic);
    }
}

static gboolean
replay(const WeftLoadTraffic *traffic, WeftLoadRound *round, GError **error)
{
    const WeftReplayOptions options = {
        .scratch = traffic->options->scratch, .compute = 1, .timeout = -1};
    const double left = traffic->options->duration -
                        (double)(weft_pacer_read_clock() - traffic->start) / NS_PER_SECOND;
    WeftReplayOutcome outcome;

    /* A run that is longer than the time that is left is cut there. */
    if (traffic->options->duration > 0)
        traffic->part->horizon =
            (guint64)weft_model_to_ticks(traffic->part->model, MAX(left, LEAST_REPLAY_S)) + 1;
    if (!weft_replay_session_run(traffic->part, &options, FALSE, &outcome, error))
        return FALSE;
    if (traffic->rank == 0)
        *round = (WeftLoadRound){outcome.totals.messages,
                                 outcome.totals.message_bytes + outcome.totals.transfer_bytes +
                                     outcome.totals.read_bytes + outcome.totals.written_bytes,
                                 (gint64)outcome.times.replayed};
    return TRUE;
}

gboolean
weft_load_traffic_do_round(WeftLoadTraffic *traffic, WeftLoadRound *round, GError **error)
{
    const WeftLoadPattern pattern = traffic->options->pattern;

    *round = (WeftLoadRound){.latency = -1};
    if (pattern == WEFT_LOAD_REPLAY)
        return replay(traffic, round, error);
    if (pattern == WEFT_LOAD_RANDOM_PAIRS)
        draw_partner(traffic);

    const gint64 start = weft_pacer_read_clock();
    if (pattern == WEFT_LOAD_COMPUTE) {
        while (weft_pacer_read_clock() - start < COMPUTING_ROUND_NS)
            continue;
        return TRUE;
    }
    round->messages = communicate(traffic);
    round->bytes = round->messages * (guint64)traffic->size;

    /* Only the rank that begins a ping-pong sees the whole of it. */
    const gint64 time = weft_pacer_read_clock() - start;
    if (pattern == WEFT_LOAD_PING_PONG)
        round->latency = traffic->rank < traffic->n_ranks / 2 ? time / 2 : -1;
    else if (round->messages > 0)
        round->latency = time;
    return TRUE;
}
