/* What `weft recover` shares with the MPI program that it becomes under a launcher. */
#pragma once

#include "command/command.h"
#include "trace/collection/squad.h"

typedef struct {
    char *folder;
    guint32 fan_out;
    gboolean is_rank; /* The recorder has started it, and the folder is that rank's journal. */
} WeftRecovery;

/* Complains and returns FALSE if they are wrong. */
gboolean weft_recovery_parse(WeftRecovery *recovery, const WeftCommand *command, char **arguments);
void weft_recovery_clear(WeftRecovery *recovery);

WeftExit weft_recovery_run(const WeftRecovery *recovery, WeftSquad squad);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeftRecovery, weft_recovery_clear)
