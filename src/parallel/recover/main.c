/* The MPI program that `weft recover` becomes under a launcher. It is built once for each MPI. */
#include "config.h"

#include "command/installation.h"
#include "command/recovery.h"
#include "parallel/recover/post.h"
#include "parallel/world.h"

static WeftExit
recover(const WeftRecovery *recovery)
{
    g_autoptr(WeftTransport) post = weft_post_new();
    const WeftSquad squad = {post, weft_world_get_size() - 1};

    if (weft_world_get_rank() > 0) {
        weft_squad_serve(&squad, (guint32)weft_world_get_rank());
        return WEFT_EXIT_SUCCESS;
    }

    const WeftExit status = weft_recovery_run(recovery, squad);
    weft_squad_dismiss(&squad);
    return status;
}

int
main(int argc, char **argv)
{
    static const WeftCommand command = {"recover", "DIR", "weft recover",
                                        "mpirun -n 4 weft recover DIR"};
    g_auto(WeftRecovery) recovery = {0};

    weft_installation_set_up_locale();
    if (!weft_recovery_parse(&recovery, &command, argv))
        return WEFT_EXIT_USAGE;
    weft_world_start(FALSE);

    const int status = recover(&recovery);
    const int conclusion = weft_world_conclude(NULL);
    return status != WEFT_EXIT_SUCCESS ? status : conclusion;
}
