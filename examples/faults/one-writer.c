/* Rank 0 writes for all, into a file that is deleted at the end. The cost depends on the machine,
 * so it is timed. */
#include "plant.h"

enum {
    BYTES = 32 << 20,
};

static char data[BYTES];

int
main(void)
{
    const World world = start();
    MPI_File file = MPI_FILE_NULL;
    double spent_s = 0;

    if (world.rank == 0)
        MPI_File_open(MPI_COMM_SELF, "one-writer.data",
                      MPI_MODE_CREATE | MPI_MODE_EXCL | MPI_MODE_WRONLY | MPI_MODE_DELETE_ON_CLOSE,
                      MPI_INFO_NULL, &file);
    MPI_Barrier(MPI_COMM_WORLD);

    for (int i = 0; i < ITERATIONS; i++) {
        work(USUAL_S);
        spent_s -= MPI_Wtime();
        for (int owner = 0; owner < world.size && world.rank == 0; owner++)
            MPI_File_write_at(file, (MPI_Offset)owner * BYTES, data, BYTES, MPI_BYTE,
                              MPI_STATUS_IGNORE);
        spent_s += MPI_Wtime();
        MPI_Barrier(MPI_COMM_WORLD);
    }
    spent_s -= MPI_Wtime();
    if (world.rank == 0)
        MPI_File_close(&file);
    return finish(world, (spent_s + MPI_Wtime()) * (world.size - 1));
}
