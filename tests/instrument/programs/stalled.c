/* After 100 messages around a ring, the last rank stays outside MPI, and all others wait for it.
 * Each then makes the file stalled.RANK; on SIGTERM it makes handled.RANK, and stays, except with
 * sleep.
 *
 *   stalled spin|sleep|poll|late|slow     with poll the others do; with late or slow the run ends
 */
#include "ledger.h"

#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

static char handled[32];
static volatile int turns;

static void
on_signal(int number)
{
    close(creat(handled, 0666));
}

static __attribute__((noinline)) void
spin_for_ever(void)
{
    while (turns >= 0)
        turns = (turns + 1) % 1000;
}

static __attribute__((noinline)) void
sleep_for_ever(void)
{
    while (turns >= 0)
        sleep(1000);
}

static void
pass_on(int tag)
{
    MPI_Sendrecv_replace(&(int){0}, 1, MPI_INT, (world_rank + 1) % world_size, tag,
                         (world_rank + world_size - 1) % world_size, tag, MPI_COMM_WORLD,
                         MPI_STATUS_IGNORE);
}

int
main(int argc, char **argv)
{
    char stalled[32];
    int value = 0;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &world_rank);
    MPI_Comm_size(MPI_COMM_WORLD, &world_size);
    snprintf(handled, sizeof handled, "handled.%d", world_rank);
    snprintf(stalled, sizeof stalled, "stalled.%d", world_rank);
    if (strcmp(argv[1], "sleep") != 0)
        sigaction(SIGTERM, &(struct sigaction){.sa_handler = on_signal}, NULL);
    for (int round = 0; round < 100; round++)
        pass_on(0);
    close(creat(stalled, 0666));

    if (strcmp(argv[1], "slow") == 0) {
        for (int round = 0; round < 10; round++) {
            usleep(300000);
            pass_on(1);
        }
    } else if (world_rank == world_size - 1 && strcmp(argv[1], "late") == 0) {
        sleep(2);
        for (int rank = 0; rank < world_rank; rank++)
            MPI_Send(&value, 1, MPI_INT, rank, 7, MPI_COMM_WORLD);
    } else if (world_rank == world_size - 1) {
        (strcmp(argv[1], "sleep") == 0 ? sleep_for_ever : spin_for_ever)();
    } else if (strcmp(argv[1], "poll") == 0) {
        while (!value)
            MPI_Iprobe(world_size - 1, 7, MPI_COMM_WORLD, &value, MPI_STATUS_IGNORE);
    } else {
        MPI_Recv(&value, 1, MPI_INT, world_size - 1, 7, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    MPI_Finalize();
    return 0;
}
