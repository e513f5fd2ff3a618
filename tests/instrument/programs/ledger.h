/* A test program's own account of its traffic, in the file ledger.RANK of the current folder:
 *
 *   message SOURCE TAG BYTES      each receive, in the order posted, with the sender's world rank
 *   collective NAME ROOT BYTES    each one, in the order begun, with the bytes that this rank sent
 */
#pragma once

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

static FILE *ledger;
static int world_rank;
static int world_size;

static inline void
open_ledger(void)
{
    char name[32];

    MPI_Comm_rank(MPI_COMM_WORLD, &world_rank);
    MPI_Comm_size(MPI_COMM_WORLD, &world_size);
    snprintf(name, sizeof name, "ledger.%d", world_rank);
    ledger = fopen(name, "w");
    if (!ledger)
        abort();
    setvbuf(ledger, NULL, _IOLBF, 0);
}

/* Of a peer: on an inter-communicator, one of the remote group. */
static inline int
to_world_rank(MPI_Comm comm, int rank)
{
    MPI_Group group;
    MPI_Group world;
    int is_inter;
    int translated;

    MPI_Comm_test_inter(comm, &is_inter);
    if (is_inter)
        MPI_Comm_remote_group(comm, &group);
    else
        MPI_Comm_group(comm, &group);
    MPI_Comm_group(MPI_COMM_WORLD, &world);
    MPI_Group_translate_ranks(group, 1, &rank, world, &translated);
    MPI_Group_free(&group);
    MPI_Group_free(&world);
    return translated;
}

static inline void
note_message(int source, int tag, long long bytes)
{
    fprintf(ledger, "message %d %d %lld\n", source, tag, bytes);
}

static inline void
note_status(MPI_Comm comm, const MPI_Status *status)
{
    MPI_Count bytes;

    MPI_Get_elements_x(status, MPI_BYTE, &bytes);
    note_message(to_world_rank(comm, status->MPI_SOURCE), status->MPI_TAG, bytes);
}

/* @root is a world rank, or -1. */
static inline void
note_collective(const char *name, int root, long long bytes)
{
    fprintf(ledger, "collective %s %d %lld\n", name, root, bytes);
}

#define CHECK(condition)                                                                           \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, #condition);                        \
            MPI_Abort(MPI_COMM_WORLD, 99);                                                         \
        }                                                                                          \
    } while (0)
