/* Writes a file for each argument, in the way that it names, by hand where that can be done. */
#include <mpi.h>
#include <string.h>
#include <time.h>

enum {
    ROWS = 12,
    COLUMNS = 16,
    CELLS = ROWS * COLUMNS,
    BLOCK = 6,
    RECORDS = 5,
};

static double cells[CELLS];
static int rank;
static int size;

static void
put(MPI_File file, int cell, int count)
{
    MPI_File_write_at(file, (MPI_Offset)cell * (MPI_Offset)sizeof(double), cells, count, MPI_DOUBLE,
                      MPI_STATUS_IGNORE);
}

static void
put_through(MPI_File file, int first, MPI_Datatype type)
{
    MPI_Type_commit(&type);
    MPI_File_set_view(file, (MPI_Offset)first * (MPI_Offset)sizeof(double), MPI_DOUBLE, type,
                      "native", MPI_INFO_NULL);
    MPI_File_write_all(file, cells, CELLS / size, MPI_DOUBLE, MPI_STATUS_IGNORE);
    MPI_Type_free(&type);
}

static void
write_array(MPI_File file, const char *way)
{
    /* For rectangles, the ranks are in two columns. */
    const int height = ROWS / (size / 2);
    const int corner = rank / 2 * height * COLUMNS + rank % 2 * COLUMNS / 2;
    const int block = strstr(way, "block-cyclic") ? BLOCK
                      : strstr(way, "cyclic")     ? 1
                                                  : CELLS / size;
    MPI_Datatype type;

    if (strcmp(way, "rows") == 0) {
        for (int row = 0; row < height; row++)
            put(file, corner + row * COLUMNS, COLUMNS / 2);
    } else if (strcmp(way, "vector-rows") == 0) {
        MPI_Type_vector(height, COLUMNS / 2, COLUMNS, MPI_DOUBLE, &type);
        put_through(file, corner, type);
    } else if (strncmp(way, "vector", strlen("vector")) == 0) {
        MPI_Type_vector(CELLS / size / block, block, block * size, MPI_DOUBLE, &type);
        put_through(file, rank * block, type);
    } else {
        for (int cell = rank * block; cell < CELLS; cell += size * block)
            put(file, cell, block);
    }
}

static void
write_records(MPI_File file, const char *way)
{
    double gathered[CELLS];

    for (int i = 0; i < RECORDS; i++) {
        nanosleep(&(struct timespec){.tv_nsec = 2000000}, NULL);
        if (strcmp(way, "records-independent") == 0)
            put(file, rank * CELLS + i * BLOCK, 1 + (rank + i) % BLOCK);
        else if (strcmp(way, "records-overlapping") == 0)
            put(file, rank < 2 && i == 0 ? 0 : (i * size + rank) * BLOCK, 1 + i);
        else
            MPI_Gather(cells, 1, MPI_DOUBLE, gathered, 1, MPI_DOUBLE, 0, MPI_COMM_WORLD);
        if (rank == 0 && strstr(way, "single"))
            MPI_File_write(file, gathered, size, MPI_DOUBLE, MPI_STATUS_IGNORE);
    }
}

int
main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    for (char **way = argv + 1; *way; way++) {
        const int is_alone = strstr(*way, "alone") != NULL;
        MPI_File file = MPI_FILE_NULL;

        if (rank == 0 || !is_alone)
            MPI_File_open(is_alone ? MPI_COMM_SELF : MPI_COMM_WORLD, *way,
                          MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &file);
        (strstr(*way, "records") ? write_records : write_array)(file, *way);
        if (file != MPI_FILE_NULL)
            MPI_File_close(&file);
    }
    MPI_Finalize();
    return 0;
}
