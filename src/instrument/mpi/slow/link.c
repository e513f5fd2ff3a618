#include "config.h"

#include "instrument/mpi/slow/link.h"

#include "instrument/options.h"

#include <stdlib.h>

#define NS_PER_SECOND 1e9
/* Nobody waits for longer, so this keeps sums from overflowing. */
#define LONGEST_NS 1e15

enum {
    /* A stamp leaves before its message, so it is here or nearly. */
    PATIENCE_NS = 2000000,
    N_CLOCK_ROUNDS = 4,
    /* The end of a hold is not left to MPI, which may give the core away. */
    LAST_STRETCH_NS = 2000,
};

enum {
    STAMP_SENT,
    STAMP_DUE,
    STAMP_TAG,
    STAMP_WORDS,
};

typedef struct Stamp {
    struct Stamp *next;
    int64_t words[STAMP_WORDS];
    MPI_Request request; /* while it is sent */
} Stamp;

typedef struct {
    Stamp *first;
    Stamp *last;
} Queue;

bool weft_link_is_open;

static struct {
    pthread_mutex_t lock;
    bool has_threads;
    MPI_Comm comm;
    int size;
    _Atomic(WeftLinkTime) offset;
    WeftLinkTime free_at;
    Queue outbox;
    Queue *inboxes; /* by source; NULL if there was no memory */
    int64_t arriving[STAMP_WORDS];
    MPI_Request receive;
} net = {PTHREAD_MUTEX_INITIALIZER};

void
weft_link_lock(void)
{
    if (net.has_threads)
        pthread_mutex_lock(&net.lock);
}

void
weft_link_unlock(void)
{
    if (net.has_threads)
        pthread_mutex_unlock(&net.lock);
}

WeftLinkTime
weft_link_now(void)
{
    return (WeftLinkTime)weft_now() + atomic_load_explicit(&net.offset, memory_order_relaxed);
}

void
weft_link_observe(WeftLinkTime past)
{
    const WeftLinkTime needed = past - (WeftLinkTime)weft_now();
    WeftLinkTime offset = net.offset;

    while (offset < needed && !atomic_compare_exchange_weak(&net.offset, &offset, needed))
        continue;
}

WeftLinkTime
weft_link_get_latency(void)
{
    return (WeftLinkTime)weft_options.network.latency;
}

WeftLinkTime
weft_link_measure(double bytes)
{
    if (weft_options.network.bandwidth == 0)
        return 0;

    const double time = bytes * NS_PER_SECOND / (double)weft_options.network.bandwidth;
    return (WeftLinkTime)(time < LONGEST_NS ? time : LONGEST_NS);
}

static void
append(Queue *queue, Stamp *stamp)
{
    stamp->next = NULL;
    *(queue->first ? &queue->last->next : &queue->first) = stamp;
    queue->last = stamp;
}

static void
listen_for_stamp(void)
{
    weft_mpi.Irecv(net.arriving, STAMP_WORDS, MPI_INT64_T, MPI_ANY_SOURCE, 0, net.comm,
                   &net.receive);
}

/* These two need the lock. False if none has come. */
static bool
take_in_stamp(void)
{
    MPI_Status status;
    int has_come = 0;

    if (weft_mpi.Test(&net.receive, &has_come, &status) != MPI_SUCCESS || !has_come)
        return false;

    Stamp *stamp = net.inboxes ? malloc(sizeof *stamp) : NULL;
    weft_link_observe(net.arriving[STAMP_SENT]);
    if (stamp) {
        memcpy(stamp->words, net.arriving, sizeof stamp->words);
        append(&net.inboxes[status.MPI_SOURCE], stamp);
    }
    listen_for_stamp();
    return true;
}

static void
forget_sent_stamps(void)
{
    for (int is_sent = 1; net.outbox.first && is_sent;) {
        Stamp *stamp = net.outbox.first;

        is_sent = 0;
        weft_mpi.Test(&stamp->request, &is_sent, MPI_STATUS_IGNORE);
        if (is_sent) {
            net.outbox.first = stamp->next;
            free(stamp);
        }
    }
}

WeftLinkTime
weft_link_send(int destination, int tag, uint64_t bytes)
{
    const WeftLinkTime now = weft_link_now();
    Stamp *stamp = malloc(sizeof *stamp);

    weft_link_lock();

    const WeftLinkTime left = net.free_at =
        (net.free_at > now ? net.free_at : now) + weft_link_measure((double)bytes);
    forget_sent_stamps();
    if (stamp) {
        *stamp = (Stamp){.words = {now, left + weft_link_get_latency(), tag}};
        weft_mpi.Isend(stamp->words, STAMP_WORDS, MPI_INT64_T, destination, 0, net.comm,
                       &stamp->request);
        append(&net.outbox, stamp);
    }
    weft_link_unlock();
    return left;
}

static bool
look_up(Queue *inbox, int tag, bool is_taken, WeftLinkTime *due)
{
    Stamp *before = NULL;
    Stamp *stamp = inbox->first;

    for (; stamp && stamp->words[STAMP_TAG] != tag; stamp = stamp->next)
        before = stamp;
    if (!stamp)
        return false;
    *due = stamp->words[STAMP_DUE];
    if (is_taken) {
        *(before ? &before->next : &inbox->first) = stamp->next;
        inbox->last = inbox->last == stamp ? before : inbox->last;
        free(stamp);
    }
    return true;
}

WeftLinkTime
weft_link_find_due(int source, int tag, bool is_taken)
{
    WeftNanoseconds deadline = 0;
    WeftLinkTime due = 0;

    weft_link_lock();
    while (net.inboxes && !look_up(&net.inboxes[source], tag, is_taken, &due)) {
        const bool is_late = deadline > 0 && weft_now() > deadline;

        if (take_in_stamp())
            continue;
        if (is_late)
            break;
        deadline = deadline ? deadline : weft_now() + PATIENCE_NS;
    }
    weft_link_unlock();
    return due;
}

void
weft_link_hold(WeftLinkTime due)
{
    for (WeftLinkTime now; (now = weft_link_now()) < due;) {
        if (due - now < LAST_STRETCH_NS)
            continue;
        weft_link_lock();
        take_in_stamp();
        weft_link_unlock();
    }
}

bool
weft_link_open(void)
{
    int level = MPI_THREAD_SINGLE;

    if (weft_mpi.Comm_dup(MPI_COMM_WORLD, &net.comm) != MPI_SUCCESS)
        return false;
    weft_mpi.Query_thread(&level);
    weft_mpi.Comm_size(net.comm, &net.size);
    net.has_threads = level == MPI_THREAD_MULTIPLE;
    net.inboxes = calloc((size_t)net.size, sizeof *net.inboxes);
    for (int round = 0; round < N_CLOCK_ROUNDS; round++) {
        WeftLinkTime latest = weft_link_now();

        weft_mpi.Allreduce(MPI_IN_PLACE, &latest, 1, MPI_INT64_T, MPI_MAX, net.comm);
        weft_link_observe(latest);
    }
    listen_for_stamp();
    weft_link_is_open = true;
    return true;
}

/* A stamp that is still under way must stay where it is. */
void
weft_link_close(void)
{
    weft_link_is_open = false;
    while (take_in_stamp())
        continue;
    forget_sent_stamps();
    for (Stamp *stamp = net.outbox.first; stamp; stamp = stamp->next)
        weft_mpi.Request_free(&stamp->request);
    weft_mpi.Cancel(&net.receive);
    weft_mpi.Wait(&net.receive, MPI_STATUS_IGNORE);
    weft_mpi.Comm_free(&net.comm);
}
