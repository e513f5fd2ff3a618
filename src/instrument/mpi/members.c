#include "config.h"

#include "instrument/mpi/members.h"

#include <stdlib.h>

static bool
add_runs(WeftMembers *members, const int *ranks, int count)
{
    for (int first = 0, end; first < count; first = end) {
        int stride = first + 1 < count ? ranks[first + 1] - ranks[first] : 0;

        for (end = first;
             end < count && ranks[end] == ranks[first] + (int64_t)(end - first) * stride; end++) {
            if (ranks[end] == MPI_UNDEFINED)
                return false;
        }
        members->runs[members->n_runs++] =
            (WeftMemberRun){ranks[first], stride, (uint32_t)(end - first)};
    }
    return true;
}

bool
weft_members_add_group(WeftMembers *members, MPI_Group group)
{
    MPI_Group world = MPI_GROUP_NULL;
    int count = 0;

    weft_mpi.Group_size(group, &count);

    int *ranks = calloc(2 * (size_t)count + 1, sizeof *ranks);
    WeftMemberRun *runs =
        realloc(members->runs, (members->n_runs + (size_t)count / 2 + 1) * sizeof *runs);
    bool is_added = false;

    members->runs = runs ? runs : members->runs;
    if (!ranks || !runs) {
        weft_recorder_stop(WEFT_STOP_NO_MEMORY);
    } else if (weft_mpi.Comm_group(MPI_COMM_WORLD, &world) == MPI_SUCCESS) {
        for (int i = 0; i < count; i++)
            ranks[i] = i;
        is_added = weft_mpi.Group_translate_ranks(group, count, ranks, world, ranks + count) ==
                       MPI_SUCCESS &&
                   add_runs(members, ranks + count, count);
        weft_mpi.Group_free(&world);
    }
    free(ranks);
    return is_added;
}

bool
weft_members_add_comm(WeftMembers *members, MPI_Comm comm, int (*get_group)(MPI_Comm, MPI_Group *))
{
    MPI_Group group = MPI_GROUP_NULL;

    if (get_group(comm, &group) != MPI_SUCCESS)
        return false;

    bool is_added = weft_members_add_group(members, group);
    weft_mpi.Group_free(&group);
    return is_added;
}
