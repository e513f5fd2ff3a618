/* Writes the trace of a made-up stencil code through libotf2: nested functions, a halo swap with
 * four neighbours, and an Allreduce every few steps, with uneven times.
 *
 *   generate FOLDER RANKS EVENTS */
#include "config.h"

#include "journal/output.h"

#include <glib.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    N_NEIGHBOURS = 4,
    STEPS_PER_REDUCTION = 5,
    EVENTS_PER_STEP = 8 + 6 * N_NEIGHBOURS + 2 * N_NEIGHBOURS,
    STEP_NS = 100000,
    CALL_NS = 400,
    /* Shares of a step, in hundredths, at which its parts end at the latest. */
    POSTED = 10,
    COMPUTED = 75,
    EXCHANGED = 85,
    REDUCED = 98,
    LARGEST_HALO_BYTES = 32768,
};

typedef enum {
    MAIN,
    STEP,
    EXCHANGE,
    SOLVE,
    IRECV,
    ISEND,
    WAITALL,
    ALLREDUCE,
    N_REGIONS,
} Region;

static const char *const region_names[N_REGIONS] = {
    "main", "step", "exchange", "solve", "MPI_Irecv", "MPI_Isend", "MPI_Waitall", "MPI_Allreduce"};

typedef struct {
    OTF2_EvtWriter *events;
    GRand *random;
    OTF2_TimeStamp time;
    guint64 last_request;
    guint32 neighbours[N_NEIGHBOURS];
} Rank;

static OTF2_TimeStamp
tick(Rank *rank)
{
    return rank->time += (guint64)g_rand_int_range(rank->random, CALL_NS / 8, CALL_NS);
}

static void
pass_until(Rank *rank, OTF2_TimeStamp step_start, int earliest, int latest)
{
    OTF2_TimeStamp time =
        step_start +
        (guint64)g_rand_int_range(rank->random, earliest * STEP_NS / 100, latest * STEP_NS / 100);

    rank->time = MAX(rank->time, time);
}

static void
enter(Rank *rank, Region region)
{
    OTF2_EvtWriter_Enter(rank->events, NULL, tick(rank), region);
}

static void
leave(Rank *rank, Region region)
{
    OTF2_EvtWriter_Leave(rank->events, NULL, tick(rank), region);
}

static guint64
get_halo_bytes(guint32 tag)
{
    return LARGEST_HALO_BYTES >> (tag / 2);
}

static void
write_step(Rank *rank, guint64 step, guint32 n_ranks)
{
    const OTF2_TimeStamp start = step * STEP_NS;
    const guint64 first_request = rank->last_request + 1;

    pass_until(rank, start, 1, 2);
    enter(rank, STEP);
    enter(rank, EXCHANGE);
    for (guint32 side = 0; side < N_NEIGHBOURS; side++) {
        enter(rank, IRECV);
        OTF2_EvtWriter_MpiIrecvRequest(rank->events, NULL, tick(rank), ++rank->last_request);
        leave(rank, IRECV);
        enter(rank, ISEND);
        OTF2_EvtWriter_MpiIsend(rank->events, NULL, tick(rank), rank->neighbours[side], 0, side,
                                get_halo_bytes(side), ++rank->last_request);
        leave(rank, ISEND);
    }
    leave(rank, EXCHANGE);
    enter(rank, SOLVE);
    pass_until(rank, start, POSTED + (int)(step / 256 + rank->neighbours[0]) % 48, COMPUTED);
    leave(rank, SOLVE);

    enter(rank, WAITALL);
    pass_until(rank, start, COMPUTED, EXCHANGED);
    for (guint32 side = 0; side < N_NEIGHBOURS; side++) {
        guint64 request = first_request + 2 * (guint64)side;

        OTF2_EvtWriter_MpiIrecv(rank->events, NULL, tick(rank), rank->neighbours[side], 0, side ^ 1,
                                get_halo_bytes(side), request);
        OTF2_EvtWriter_MpiIsendComplete(rank->events, NULL, tick(rank), request + 1);
    }
    leave(rank, WAITALL);

    if (step % STEPS_PER_REDUCTION == 0) {
        enter(rank, ALLREDUCE);
        OTF2_EvtWriter_MpiCollectiveBegin(rank->events, NULL, tick(rank));
        pass_until(rank, start, REDUCED - 2, REDUCED);
        OTF2_EvtWriter_MpiCollectiveEnd(rank->events, NULL, tick(rank),
                                        OTF2_COLLECTIVE_OP_ALLREDUCE, 0, OTF2_COLLECTIVE_ROOT_NONE,
                                        n_ranks * sizeof(double), n_ranks * sizeof(double));
        leave(rank, ALLREDUCE);
    }
    leave(rank, STEP);
}

static guint32
get_row_length(guint32 n_ranks)
{
    guint32 row = 1;

    while (row * row < n_ranks)
        row++;
    return row;
}

/* On a torus if the ranks fill a square; else the rows run on into each other. */
static guint32
get_next_in_row(guint32 id, guint32 n_ranks, int direction)
{
    const guint32 row = get_row_length(n_ranks);

    if (row * row != n_ranks)
        return (id + (direction > 0 ? 1 : n_ranks - 1)) % n_ranks;
    return id / row * row + (id + (direction > 0 ? 1 : row - 1)) % row;
}

static guint64
write_rank(OTF2_Archive *archive, guint32 id, guint32 n_ranks, guint64 n_events)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(id);
    const guint32 row = get_row_length(n_ranks);
    guint64 n_written = 0;

    Rank rank = {OTF2_Archive_GetEvtWriter(archive, id),
                 random,
                 0,
                 0,
                 {get_next_in_row(id, n_ranks, 1), get_next_in_row(id, n_ranks, -1),
                  (id + row) % n_ranks, (id + n_ranks - row % n_ranks) % n_ranks}};
    enter(&rank, MAIN);
    for (guint64 step = 0; n_written < n_events; step++) {
        write_step(&rank, step, n_ranks);
        OTF2_EvtWriter_GetNumberOfEvents(rank.events, &n_written);
    }
    leave(&rank, MAIN);
    OTF2_Archive_CloseEvtWriter(archive, rank.events);
    OTF2_Archive_CloseDefWriter(archive, OTF2_Archive_GetDefWriter(archive, id));
    return n_written + 1;
}

static void
write_definitions(OTF2_GlobalDefWriter *writer, guint32 n_ranks, guint64 events_per_rank)
{
    g_autofree guint64 *members = g_new(guint64, n_ranks);
    const OTF2_StringRef world = N_REGIONS;
    const OTF2_StringRef thread = world + 1;

    OTF2_GlobalDefWriter_WriteClockProperties(writer, 1000000000, 0,
                                              (events_per_rank / EVENTS_PER_STEP + 1) * STEP_NS,
                                              OTF2_UNDEFINED_TIMESTAMP);
    for (Region region = 0; region < N_REGIONS; region++) {
        OTF2_GlobalDefWriter_WriteString(writer, region, region_names[region]);
        OTF2_GlobalDefWriter_WriteRegion(
            writer, region, region, region, region, OTF2_REGION_ROLE_FUNCTION,
            region >= IRECV ? OTF2_PARADIGM_MPI : OTF2_PARADIGM_COMPILER, OTF2_REGION_FLAG_NONE,
            region, 0, 0);
    }
    OTF2_GlobalDefWriter_WriteString(writer, world, "MPI_COMM_WORLD");
    OTF2_GlobalDefWriter_WriteString(writer, thread, "Master thread");
    OTF2_GlobalDefWriter_WriteSystemTreeNode(writer, 0, MAIN, MAIN,
                                             OTF2_UNDEFINED_SYSTEM_TREE_NODE);
    for (guint32 rank = 0; rank < n_ranks; rank++) {
        g_autofree char *name = g_strdup_printf("MPI Rank %u", rank);

        members[rank] = rank;
        OTF2_GlobalDefWriter_WriteString(writer, thread + 1 + rank, name);
        OTF2_GlobalDefWriter_WriteLocationGroup(writer, rank, thread + 1 + rank,
                                                OTF2_LOCATION_GROUP_TYPE_PROCESS, 0,
                                                OTF2_UNDEFINED_LOCATION_GROUP);
        OTF2_GlobalDefWriter_WriteLocation(writer, rank, thread, OTF2_LOCATION_TYPE_CPU_THREAD,
                                           events_per_rank, rank);
    }
    OTF2_GlobalDefWriter_WriteGroup(writer, 0, world, OTF2_GROUP_TYPE_COMM_LOCATIONS,
                                    OTF2_PARADIGM_MPI, OTF2_GROUP_FLAG_NONE, n_ranks, members);
    OTF2_GlobalDefWriter_WriteGroup(writer, 1, world, OTF2_GROUP_TYPE_COMM_GROUP, OTF2_PARADIGM_MPI,
                                    OTF2_GROUP_FLAG_NONE, n_ranks, members);
    OTF2_GlobalDefWriter_WriteComm(writer, 0, world, 1, OTF2_UNDEFINED_COMM, OTF2_COMM_FLAG_NONE);
}

static void
write_topology(OTF2_GlobalDefWriter *writer, guint32 n_ranks)
{
    const guint32 row = get_row_length(n_ranks);

    for (OTF2_CartDimensionRef dimension = 0; dimension < 2 && row * row == n_ranks; dimension++)
        OTF2_GlobalDefWriter_WriteCartDimension(writer, dimension, OTF2_UNDEFINED_STRING, row,
                                                OTF2_CART_PERIODIC_TRUE);
    if (row * row == n_ranks)
        OTF2_GlobalDefWriter_WriteCartTopology(writer, 0, OTF2_UNDEFINED_STRING, 0, 2,
                                               (const OTF2_CartDimensionRef[]){0, 1});
}

int
main(int argc, char **argv)
{
    guint64 n_ranks = 0;
    guint64 n_events = 0;
    guint64 events_per_rank = 0;
    WeftFailure failure;

    if (argc < 4 || argc > 5 || (argc == 5 && !g_str_equal(argv[4], "undeclared")) ||
        !g_ascii_string_to_unsigned(argv[2], 10, 1, G_MAXINT32, &n_ranks, NULL) ||
        !g_ascii_string_to_unsigned(argv[3], 10, 1, G_MAXINT64, &n_events, NULL)) {
        fputs("usage: generate FOLDER RANKS EVENTS [undeclared]\n", stderr);
        return 2;
    }

    OTF2_Archive *archive = weft_output_open(
        argv[1], OTF2_CHUNK_SIZE_MIN * (1 + n_ranks * 10 / OTF2_CHUNK_SIZE_MIN), &failure);
    if (archive) {
        OTF2_Archive_OpenEvtFiles(archive);
        OTF2_Archive_OpenDefFiles(archive);
        for (guint32 rank = 0; rank < n_ranks; rank++)
            events_per_rank = write_rank(archive, rank, (guint32)n_ranks, n_events / n_ranks);
        OTF2_Archive_CloseDefFiles(archive);
        OTF2_Archive_CloseEvtFiles(archive);
        write_definitions(OTF2_Archive_GetGlobalDefWriter(archive), (guint32)n_ranks,
                          events_per_rank);
        if (argc == 4)
            write_topology(OTF2_Archive_GetGlobalDefWriter(archive), (guint32)n_ranks);
    }
    if (archive && weft_output_close(archive, argv[1], &failure))
        return EXIT_SUCCESS;
    fprintf(stderr, "generate: cannot write %s\n", argv[1]);
    return EXIT_FAILURE;
}
