/* Passes messages round a ring, and then ends in the way named.
 *
 *   ending abort|crash|hang|fail|well|vanish ROUNDS [alone]
 *
 * Alone, each rank is a ring of its own. That is for long runs, since on a busy machine each wait
 * for another rank takes milliseconds. */
#include "ledger.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

enum {
    SETTLING_US = 300000,
};

int
main(int argc, char **argv)
{
    int token = 0;

    MPI_Init(&argc, &argv);
    open_ledger();

    const int step = argc > 3 ? 0 : 1;
    const int left = (world_rank + world_size - step) % world_size;
    for (long round = strtol(argv[2], NULL, 10); round > 0; round--)
        MPI_Sendrecv_replace(&token, 1, MPI_INT, (world_rank + step) % world_size, 0, left, 0,
                             MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (step == 0)
        MPI_Barrier(MPI_COMM_WORLD);

    if (strcmp(argv[1], "vanish") == 0) {
        MPI_Finalize();
        if (world_rank == 1)
            _exit(0);
        return 0;
    }
    if (strcmp(argv[1], "well") == 0 || strcmp(argv[1], "fail") == 0) {
        MPI_Finalize();
        printf("done\n");
        return argv[1][0] == 'f' ? 3 : 0;
    }
    if (world_rank == 0) {
        usleep(SETTLING_US);
        fprintf(ledger, "%d\n", (int)getpid());
        if (strcmp(argv[1], "abort") == 0)
            MPI_Abort(MPI_COMM_WORLD, 3);
        if (strcmp(argv[1], "crash") == 0)
            raise(SIGKILL);
        MPI_Barrier(MPI_COMM_WORLD);
    }
    fprintf(ledger, "%d\n", (int)getpid());
    MPI_Recv(&token, 1, MPI_INT, MPI_ANY_SOURCE, 42, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return 0;
}
