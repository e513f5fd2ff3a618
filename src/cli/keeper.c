#include "config.h"

#include "cli/keeper.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static gboolean
receive(int channel, gpointer bytes, gsize size)
{
    gssize length;

    do
        length = recv(channel, bytes, size, MSG_WAITALL);
    while (length < 0 && errno == EINTR);
    return length == (gssize)size;
}

static G_GNUC_NORETURN void
keep(int channel, WeftKeeperWork work, gpointer data)
{
    WeftEnding ending;

    /* The launcher may have stopped reading what it prints. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGTERM, SIG_IGN);

    int status = work(receive(channel, &ending, sizeof ending) ? &ending : NULL,
                      (WeftKeeper){getpid(), channel}, data);
    send(channel, &status, sizeof status, MSG_NOSIGNAL);
    _exit(EXIT_SUCCESS);
}

/* Forked twice, so that a timeout does not take it for one of the command's processes. */
WeftKeeper
weft_keeper_start(WeftKeeperWork work, gpointer data)
{
    int channel[2];
    char ready;

    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, channel) != 0)
        return (WeftKeeper){-1, -1};

    pid_t between = fork();
    if (between == 0) {
        close(channel[0]);
        if (setsid() < 0 || fork() != 0)
            _exit(EXIT_SUCCESS);
        send(channel[1], "", 1, MSG_NOSIGNAL);
        keep(channel[1], work, data);
    }
    close(channel[1]);
    if (between > 0)
        waitpid(between, NULL, 0);
    if (receive(channel[0], &ready, 1))
        return (WeftKeeper){between, channel[0]};
    close(channel[0]);
    return (WeftKeeper){-1, -1};
}

int
weft_keeper_finish(WeftKeeper keeper, const WeftEnding *ending)
{
    int status = EXIT_FAILURE;

    send(keeper.channel, ending, sizeof *ending, MSG_NOSIGNAL);
    receive(keeper.channel, &status, sizeof status);
    close(keeper.channel);
    return status;
}

/* MPICH's launcher learns that a rank has gone only when its socket closes. */
void
weft_keeper_release(WeftKeeper keeper)
{
    const char *socket = g_getenv("PMI_FD");
    const int status = EXIT_SUCCESS;
    guint64 descriptor;

    if (keeper.process < 0)
        return;
    if (socket &&
        g_ascii_string_to_unsigned(socket, 10, STDERR_FILENO + 1, G_MAXINT, &descriptor, NULL))
        close((int)descriptor);
    send(keeper.channel, &status, sizeof status, MSG_NOSIGNAL);
}
