/* Fails if a child of it does not end well, or if it is woken by a signal that it did not cause. */
#define _GNU_SOURCE
#include "ledger.h"

#include <poll.h>
#include <signal.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static void
compute(void)
{
    for (const clock_t end = clock() + CLOCKS_PER_SEC / 20; clock() < end;)
        continue;
}

int
main(int argc, char **argv)
{
    const struct timespec nap = {0, 10000000};
    sigset_t all;
    sigset_t none;
    int status = -1;

    MPI_Init(&argc, &argv);

    const pid_t child = fork();
    if (child == 0)
        _exit(5);
    CHECK(waitpid(child, &status, 0) == child && WIFEXITED(status) && WEXITSTATUS(status) == 5);

    sigfillset(&all);
    sigemptyset(&none);
    sigdelset(&all, SIGCHLD);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
    compute();
    CHECK(sigtimedwait(&all, NULL, &nap) == -1);
    raise(SIGURG);
    CHECK(sigtimedwait(&all, NULL, &nap) == SIGURG);
    compute();
    CHECK(ppoll(NULL, 0, &nap, &none) == 0);
    pthread_sigmask(SIG_UNBLOCK, &all, NULL);
    MPI_Finalize();
    return 0;
}
