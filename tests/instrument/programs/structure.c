/* Phases, markers, pauses and polls, on two ranks. */
#include "ledger.h"

#include <weft.h>

enum {
    N_POLLS = 10000,
    N_PAUSED = 50000,
};

static int data[64];

static void
poll_in_vain(void)
{
    int flag;

    for (int i = 0; i < N_POLLS; i++) {
        MPI_Iprobe(MPI_ANY_SOURCE, 7777, MPI_COMM_WORLD, &flag, MPI_STATUS_IGNORE);
        MPI_Iprobe(MPI_ANY_SOURCE, 7778, MPI_COMM_WORLD, &flag, MPI_STATUS_IGNORE);
    }
}

static void
send_ints(int count, int tag)
{
    MPI_Send(data, count, MPI_INT, 1, tag, MPI_COMM_WORLD); /* the site */
}

static void
receive(int tag)
{
    MPI_Recv(data, 32, MPI_INT, 0, tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

/* The ranks pause at different points of one stream of messages and of collectives. */
static void
pause_unevenly(void)
{
    MPI_Request before = MPI_REQUEST_NULL;
    MPI_Request during = MPI_REQUEST_NULL;

    if (world_rank == 1) {
        MPI_Irecv(data + 32, 16, MPI_INT, 0, 1, MPI_COMM_WORLD, &before);
        note_message(0, 1, 4);
    } else {
        send_ints(1, 1);
        send_ints(2, 1);
    }
    MPI_Pcontrol(0);
    for (int i = 0; i < N_PAUSED; i++)
        world_rank == 0 ? send_ints(3, i % 3000) : receive(i % 3000);
    MPI_Barrier(MPI_COMM_WORLD);

    if (world_rank == 0) {
        MPI_Pcontrol(1);
        MPI_Bcast(data, 1, MPI_INT, 0, MPI_COMM_WORLD);
        send_ints(4, 1);
        send_ints(5, 1);
    } else {
        MPI_Bcast(data, 1, MPI_INT, 0, MPI_COMM_WORLD);
        MPI_Wait(&before, MPI_STATUS_IGNORE);
        receive(1);
        MPI_Irecv(data + 48, 16, MPI_INT, MPI_ANY_SOURCE, 1, MPI_COMM_WORLD, &during);
        MPI_Pcontrol(1);
        receive(1);
        note_message(0, 1, 20);
        MPI_Wait(&during, MPI_STATUS_IGNORE);
    }
    MPI_Allreduce(MPI_IN_PLACE, data, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
}

int
main(int argc, char **argv)
{
    weft_phase_begin("whole");
    MPI_Init(&argc, &argv);
    open_ledger();
    pause_unevenly();
    weft_phase_begin("polling");
    poll_in_vain();
    weft_phase_end();
    weft_marker("=polled");
    MPI_Finalize();
    weft_phase_end();
    weft_phase_end();
    return 0;
}
