/* Two threads a rank, with a reduction between regions. Region 2 lies in a pause. With an argument,
 * the threads then take two locks in opposite orders, and hang. */
#include <mpi.h>
#include <omp.h>

int
main(int argc, char **argv)
{
    omp_lock_t locks[2];
    int provided;
    int sum = 0;

    omp_init_lock(&locks[0]);
    omp_init_lock(&locks[1]);
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    for (int round = 0; round < 5; round++) {
        MPI_Pcontrol(round != 2);
#pragma omp parallel num_threads(2)
        {
#pragma omp master
            MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
#pragma omp barrier
        }
    }
    if (argc > 1) {
#pragma omp parallel num_threads(2)
        {
            omp_set_lock(&locks[omp_get_thread_num()]);
#pragma omp barrier
            omp_set_lock(&locks[1 - omp_get_thread_num()]);
        }
    }
    MPI_Finalize();
    return sum;
}
