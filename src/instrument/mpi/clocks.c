#include "config.h"

#include "instrument/mpi/clocks.h"

#include "instrument/mpi/communicators.h"
#include "journal/folder.h"
#include "journal/number-link.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define HOST_PREFIX "host-"
#define VERDICT_PREFIX "verdict-"
/* A link to that of rank 0's host. */
#define FIRST_NAME "first"

enum {
    N_ROUND_TRIPS = 40,
    /* The best round trip so far is enough after this long. */
    MAX_MEASURING_NS = 200000000,
    N_CHILDREN = 4,
    /* How long a host waits for its parent to call on it, and how much more for each host that may
     * have its turn before. */
    PATIENCE_MS = 3000,
    PATIENCE_PER_HOST_MS = 100,
    MAX_HOSTS_BEFORE = 64,
    NAP_NS = 1000000,
    REFUSED = -1,
    UNDECIDED = -2,
    TAG = 0x3EF7,
    /* A time, whose clock that is, and the round trips that it has been through. */
    N_READINGS = 3,
};

static struct {
    const WeftJournalHeader *header;
    char folder[PATH_MAX - NAME_MAX - 1];
    bool is_leader;  /* of its host */
    int32_t rank;    /* as announced */
    bool has_parent; /* Then the first pair is with that. */
    MPI_Comm pairs[1 + N_CHILDREN];
    size_t n_pairs;
    WeftClockRecord known; /* What it last learnt of the reference's clock. */
} clocks;

static void
get_path(const char *prefix, uint64_t number, char path[PATH_MAX])
{
    snprintf(path, PATH_MAX, "%s/%s%" PRIx64, clocks.folder, prefix, number);
}

static int
read_link(const char *path)
{
    return (int)weft_number_link_read(path, UNDECIDED);
}

static const char *
get_named_path(const char *name, char path[PATH_MAX])
{
    snprintf(path, PATH_MAX, "%s/%s", clocks.folder, name);
    return path;
}

static bool
name_first(const char *host)
{
    char path[PATH_MAX];

    return symlink(host, get_named_path(FIRST_NAME, path)) == 0;
}

void
weft_clocks_announce(WeftMpiCall *call)
{
    const WeftJournalHeader *header = clocks.header = call->thread->stream.journal->header;
    const int program_errno = errno;
    char path[PATH_MAX];

    if (header->launch != 0 && header->rank >= 0 && header->world_size > 1 &&
        snprintf(clocks.folder, sizeof clocks.folder, "%s/%" PRIx64 WEFT_CLOCKS_SUFFIX,
                 weft_recorder_get_folder(), header->launch) < (int)sizeof clocks.folder) {
        mkdir(clocks.folder, ACCESSPERMS);
        get_path(HOST_PREFIX, header->clock, path);
        clocks.rank = header->rank;
        clocks.is_leader = weft_number_link_create(path, clocks.rank);
        if (header->rank == 0)
            name_first(strrchr(path, '/') + 1);
    }
    errno = program_errno;
}

/* With the time of the reference, as it has just learnt that itself. */
static void
answer(MPI_Comm pair)
{
    for (int wants_more = 1;
         weft_mpi.Recv(&wants_more, 1, MPI_INT, 1, TAG, pair, MPI_STATUS_IGNORE) == MPI_SUCCESS &&
         wants_more;) {
        uint64_t reading[N_READINGS] = {weft_now() + (uint64_t)clocks.known.offset,
                                        clocks.known.reference, clocks.known.round_trip};

        weft_mpi.Send(reading, N_READINGS, MPI_UINT64_T, 1, TAG, pair);
    }
}

/* The parent read its clock about the middle of the quickest round trip. */
static void
ask(MPI_Comm pair)
{
    WeftClockRecord best = {{.type = WEFT_RECORD_CLOCK}, .round_trip = UINT64_MAX};
    WeftNanoseconds deadline = 0;
    int wants_more = 1;

    for (int trip = 0; wants_more; trip++) {
        const WeftNanoseconds start = weft_now();
        uint64_t reading[N_READINGS] = {0};

        wants_more = trip < 2 || (trip < N_ROUND_TRIPS && start < deadline);
        if (weft_mpi.Send(&wants_more, 1, MPI_INT, 0, TAG, pair) != MPI_SUCCESS || !wants_more ||
            weft_mpi.Recv(reading, N_READINGS, MPI_UINT64_T, 0, TAG, pair, MPI_STATUS_IGNORE) !=
                MPI_SUCCESS)
            break;

        const WeftNanoseconds end = weft_now();
        const WeftNanoseconds middle = start + (end - start) / 2;
        deadline = trip == 0 ? end + MAX_MEASURING_NS : deadline;
        if (end - start + reading[2] < best.round_trip)
            best = (WeftClockRecord){best.head, middle, (int64_t)(reading[0] - middle), reading[1],
                                     end - start + reading[2]};
    }
    if (best.time) {
        clocks.known = best;
        weft_recorder_define(&best.head, sizeof best, NULL, 0);
    }
}

static void
measure(size_t position)
{
    if (position == 0 && clocks.has_parent)
        ask(clocks.pairs[position]);
    else
        answer(clocks.pairs[position]);
}

static void
add_pair(int parent, int child)
{
    const int ranks[] = {parent, child};
    MPI_Comm *pair = &clocks.pairs[clocks.n_pairs];
    MPI_Group world;
    MPI_Group group;

    weft_mpi.Comm_group(MPI_COMM_WORLD, &world);
    weft_mpi.Group_incl(world, 2, ranks, &group);
    if (weft_mpi.Comm_create_group(MPI_COMM_WORLD, group, TAG, pair) == MPI_SUCCESS)
        measure(clocks.n_pairs++);
    weft_mpi.Group_free(&group);
    weft_mpi.Group_free(&world);
}

/* MPI_Finalize calls this after the program's own callbacks, which may still communicate. */
static int
measure_again(MPI_Comm self, int key, void *value, void *state)
{
    for (size_t i = 0; i < clocks.n_pairs; i++) {
        measure(i);
        weft_mpi.Comm_free(&clocks.pairs[i]);
    }
    return MPI_SUCCESS;
}

static int
is_host(const struct dirent *entry)
{
    return strncmp(entry->d_name, HOST_PREFIX, strlen(HOST_PREFIX)) == 0;
}

static int
read_leader(const struct dirent *host)
{
    char path[PATH_MAX];

    return read_link(get_named_path(host->d_name, path));
}

/* The parent that has called on this rank in time, or REFUSED. */
static int
await_verdict(int patience_ms)
{
    char path[PATH_MAX];

    get_path(VERDICT_PREFIX, (uint64_t)clocks.rank, path);
    for (int waited = 0; waited < patience_ms && read_link(path) == UNDECIDED; waited++)
        nanosleep(&(struct timespec){.tv_nsec = NAP_NS}, NULL);
    return weft_number_link_create(path, REFUSED) || read_link(path) < 0 ? REFUSED
                                                                         : read_link(path);
}

static int
compare_hosts(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

/* Puts rank 0's host first, as the reference. Returns the position of this one. */
static int
arrange(struct dirent **hosts, int n_hosts)
{
    char first[NAME_MAX + 1] = "";
    char path[PATH_MAX];
    int own = n_hosts;
    const bool has_first = readlink(get_named_path(FIRST_NAME, path), first, sizeof first - 1) > 0;

    for (int i = 0; i < n_hosts && has_first; i++) {
        struct dirent *host = hosts[i];

        if (strcmp(host->d_name, first) == 0) {
            hosts[i] = hosts[0];
            hosts[0] = host;
        }
    }
    get_path(HOST_PREFIX, clocks.header->clock, path);
    for (int i = 0; i < n_hosts; i++)
        own = strcmp(hosts[i]->d_name, strrchr(path, '/') + 1) == 0 ? i : own;
    return own;
}

/* One that has not learnt the reference's time tells its children not to wait. */
static void
meet(struct dirent **hosts, int n_hosts)
{
    const int own = arrange(hosts, n_hosts);
    const int n_before = n_hosts < MAX_HOSTS_BEFORE ? n_hosts : MAX_HOSTS_BEFORE;
    const int parent = await_verdict(own == 0 ? 0 : PATIENCE_MS + PATIENCE_PER_HOST_MS * n_before);
    char path[PATH_MAX];

    clocks.known.reference = clocks.header->clock;
    if (parent != REFUSED) {
        clocks.has_parent = true;
        add_pair(parent, clocks.rank);
    }

    const bool knows_time = clocks.has_parent ? clocks.known.time != 0 : own == 0;
    for (int i = N_CHILDREN * own + 1; i <= N_CHILDREN * (own + 1) && i < n_hosts; i++) {
        const int leader = read_leader(hosts[i]);

        get_path(VERDICT_PREFIX, (uint64_t)leader, path);
        if (leader >= 0 && (uint32_t)leader < clocks.header->world_size &&
            weft_number_link_create(path, knows_time ? clocks.rank : REFUSED) && knows_time)
            add_pair(clocks.rank, leader);
    }
}

void
weft_clocks_compare(WeftMpiCall *call)
{
    const int program_errno = errno;
    struct dirent **hosts = NULL;
    int rank = -1;
    int key;

    if (!clocks.is_leader)
        return;
    clocks.is_leader = false;
    if (call->result == MPI_SUCCESS)
        weft_mpi.Comm_rank(MPI_COMM_WORLD, &rank);

    const int n_hosts = scandir(clocks.folder, &hosts, is_host, compare_hosts);
    if (rank == clocks.rank && n_hosts > 0)
        meet(hosts, n_hosts);
    else
        await_verdict(0);
    for (int i = 0; i < n_hosts; i++)
        free(hosts[i]);
    free(hosts);

    if (clocks.n_pairs > 0 &&
        weft_mpi.Comm_create_keyval(weft_mpi_refuse_copy, measure_again, &key, NULL) == MPI_SUCCESS)
        weft_mpi.Comm_set_attr(MPI_COMM_SELF, key, NULL);
    weft_stream_writer_note_stall(&call->thread->stream, call->end_time);
    errno = program_errno;
}
