/* What the subcommands share that run as ranks. `weft` links no MPI, so each checks its arguments
 * and then becomes a program that was built for the right one. */
#pragma once

#include "command/command.h"

/* Complains and returns FALSE if they are wrong. It may set *@mpi to the one that was asked for. */
typedef gboolean (*WeftArgumentCheck)(const WeftCommand *command, char **arguments, char **mpi);

/* Whether this Weft has the program for the MPI that has started it. */
gboolean weft_parallel_is_built(const WeftCommand *command);

/* Returns only if it fails. */
int weft_parallel_run(const WeftCommand *command, char **arguments, WeftArgumentCheck check);
