/* What the examples of patterns, I/O and the network share. Each checks its own result, and fails
 * if that is wrong. */
#pragma once

#include <mpi.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <weft.h>

typedef struct {
    int rank;
    int n_ranks;
} World;

static inline World
start(int *argc, char ***argv)
{
    World world;

    MPI_Init(argc, argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &world.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &world.n_ranks);
    return world;
}

static inline bool
has_word(char **argv, const char *word)
{
    while (*++argv) {
        if (strcmp(*argv, word) == 0)
            return true;
    }
    return false;
}

static inline void
require(bool condition, const char *complaint)
{
    if (!condition) {
        fprintf(stderr, "%s\n", complaint);
        MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
        exit(EXIT_FAILURE);
    }
}

/* Filled with zeros. */
static inline void *
allocate(size_t count, size_t size)
{
    void *memory = calloc(count + 1, size);

    require(memory != NULL, "There is not enough memory.");
    return memory;
}

/* Where the share of @part begins, if @total things are dealt out evenly. */
static inline int
share_start(int total, int part, int n_parts)
{
    return (int)((long)total * part / n_parts);
}

/* Empty, for reading and writing. */
static inline MPI_File
create_file(const char *name)
{
    MPI_File file;

    require(MPI_File_open(MPI_COMM_WORLD, name, MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL,
                          &file) == MPI_SUCCESS,
            "The output cannot be written in this folder.");
    MPI_File_set_size(file, 0);
    return file;
}

/* Returns the exit status. */
static inline int
finish(World world, bool is_right, const char *result)
{
    int are_all_right = is_right;

    MPI_Allreduce(MPI_IN_PLACE, &are_all_right, 1, MPI_INT, MPI_LAND, MPI_COMM_WORLD);
    if (world.rank == 0)
        printf("%s: %s\n", result, are_all_right ? "right" : "WRONG");
    MPI_Finalize();
    return are_all_right ? EXIT_SUCCESS : EXIT_FAILURE;
}
