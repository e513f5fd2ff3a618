#include "config.h"

#include "instrument/mpi/windows.h"

#include "base/hash.h"
#include "instrument/mpi/communicators.h"
#include "instrument/mpi/handle-map.h"
#include "instrument/mpi/members.h"

#include <stdlib.h>

enum {
    REMEMBERED_GROUPS = 64,
};

#define NO_GROUP UINT32_MAX

typedef struct {
    WeftHandleEntry entry;
    WeftLocalWindow id;
    int size;
    WeftLocalGroup exposed; /* The groups of the open epochs. */
    WeftLocalGroup accessed;
} Window;

static WeftHandleMap windows;

/* An epoch's group is mostly the same in each iteration. */
static struct {
    uint64_t hash;
    WeftLocalGroup id;
} groups[REMEMBERED_GROUPS];

static Window *
find_window(MPI_Win handle)
{
    weft_mpi_lock();
    Window *window = (Window *)weft_handle_map_find(&windows, WEFT_HANDLE(handle));
    weft_mpi_unlock();
    return window;
}

void
weft_mpi_make_window(WeftMpiCall *call, MPI_Comm handle_of_comm, MPI_Win handle)
{
    const WeftComm comm = weft_mpi_find_comm(handle_of_comm);
    Window *window = comm.id == WEFT_NO_COMM ? NULL : malloc(sizeof *window);

    if (window)
        *window = (Window){{WEFT_HANDLE(handle)},
                           weft_recorder_define_text(WEFT_RECORD_DEFINE_WINDOW, 0, comm.id, ""),
                           comm.size,
                           NO_GROUP,
                           NO_GROUP};
    if (!window || window->id != UINT32_MAX) {
        weft_mpi_replace_entry(&windows, WEFT_HANDLE(handle), window ? &window->entry : NULL);
        weft_mpi_post_window_action(call, WEFT_WINDOW_CREATE, WEFT_ANY, handle);
    } else {
        free(window);
    }
}

void
weft_mpi_post_transfer(WeftMpiCall *call, WeftTransferKind kind, MPI_Count count, MPI_Datatype type,
                       bool only_fetches, int peer, MPI_Win handle)
{
    const Window *window = find_window(handle);

    if (!window || peer < 0 || peer >= window->size)
        return;

    const uint64_t type_size = weft_mpi_get_type_size(count, type);
    const uint64_t bytes = type_size * (uint64_t)count;
    call->posting.transfer = (WeftTransferRecord){
        .head = {.type = WEFT_RECORD_TRANSFER, .small = (uint16_t)kind, .value = window->id},
        .peer = peer,
        .type_size = type_size <= UINT32_MAX ? (uint32_t)type_size : 0,
        .sent = only_fetches ? 0 : bytes,
        .received = kind == WEFT_TRANSFER_PUT || kind == WEFT_TRANSFER_ACCUMULATE ? 0 : bytes,
    };
    weft_mpi_call_post(call);
}

void
weft_mpi_post_window_action(WeftMpiCall *call, WeftWindowAction action, int peer, MPI_Win handle)
{
    const Window *window = find_window(handle);

    if (!window || peer == WEFT_NOBODY || peer >= window->size)
        return;

    const bool exposes = action == WEFT_WINDOW_POST || action == WEFT_WINDOW_WAIT;
    call->posting.window = (WeftWindowRecord){
        {.type = WEFT_RECORD_WINDOW, .small = (uint16_t)action, .value = window->id},
        peer,
        exposes ? window->exposed : window->accessed};
    weft_mpi_call_post(call);
    if (action == WEFT_WINDOW_DESTROY)
        weft_mpi_replace_entry(&windows, WEFT_HANDLE(handle), NULL);
}

static WeftLocalGroup
define_group(MPI_Group group)
{
    WeftMembers members = {0};
    WeftLocalGroup id = NO_GROUP;

    if (group != MPI_GROUP_NULL && group != (MPI_Group)0 &&
        weft_members_add_group(&members, group) && members.n_runs > 0) {
        const WeftCommRecord record = {
            {.type = WEFT_RECORD_DEFINE_GROUP}, WEFT_NO_COMM, 0, {members.n_runs, 0}};
        const size_t size = members.n_runs * sizeof *members.runs;
        const uint64_t hash = weft_hash_bytes(WEFT_HASH_START, members.runs, size);

        weft_mpi_lock();
        if (groups[hash % REMEMBERED_GROUPS].hash != hash)
            groups[hash % REMEMBERED_GROUPS].id =
                weft_recorder_define(&record.head, sizeof record, members.runs, size);
        groups[hash % REMEMBERED_GROUPS].hash = hash;
        id = groups[hash % REMEMBERED_GROUPS].id;
        weft_mpi_unlock();
    }
    free(members.runs);
    return id;
}

void
weft_mpi_post_epoch(WeftMpiCall *call, WeftWindowAction action, MPI_Group group, MPI_Win handle)
{
    Window *window = find_window(handle);

    if (!window)
        return;
    *(action == WEFT_WINDOW_POST ? &window->exposed : &window->accessed) = define_group(group);
    weft_mpi_post_window_action(call, action, WEFT_ANY, handle);
}
