/* The world ranks of a group, as runs with a stride: most communicators need one or two. */
#pragma once

#include "instrument/mpi/call.h"

/* All zeros is empty. Free the runs. */
typedef struct {
    WeftMemberRun *runs;
    uint32_t n_runs;
} WeftMembers;

/* Both append, and return false if a member is not of this world, as a spawned process is. */
bool weft_members_add_group(WeftMembers *members, MPI_Group group);
bool weft_members_add_comm(WeftMembers *members, MPI_Comm comm,
                           int (*get_group)(MPI_Comm, MPI_Group *));
