#include "config.h"

#include "instrument/mpi/communicators.h"

#include "instrument/mpi/collectives.h"
#include "instrument/mpi/handle-map.h"
#include "instrument/mpi/members.h"
#include "instrument/mpi/topology.h"
#include "instrument/placement.h"

#include <stdlib.h>

enum {
    LONGEST_VERSION = 8192,
};

typedef struct {
    WeftHandleEntry entry;
    WeftComm comm;
    bool is_watched;
    bool
        is_freed; /* It stays until its handle comes back: callbacks that run later still use it. */
} Entry;

static const WeftComm unknown = {.id = WEFT_NO_COMM};

static struct {
    WeftComm world;
    WeftComm self;
    WeftHandleMap others;
    atomic_bool has_foreign;
    uint32_t *n_lanes; /* by id */
    size_t n_with_lanes;
    int key; /* of an attribute whose deletion tells that a handle is free */
} table;

int
weft_mpi_refuse_copy(MPI_Comm handle, int key, void *state, void *value, void *copy, int *is_copied)
{
    *is_copied = 0;
    return MPI_SUCCESS;
}

static int
forget(MPI_Comm handle, int key, void *value, void *state)
{
    weft_mpi_lock();
    Entry *entry = (Entry *)weft_handle_map_find(&table.others, WEFT_HANDLE(handle));
    if (entry)
        entry->is_freed = true;
    weft_mpi_unlock();
    return MPI_SUCCESS;
}

static void
remember(MPI_Comm handle, WeftComm comm)
{
    Entry *entry = malloc(sizeof *entry);

    if (entry)
        *entry = (Entry){.entry.handle = WEFT_HANDLE(handle), .comm = comm};
    else
        weft_recorder_stop(WEFT_STOP_NO_MEMORY);
    weft_mpi_replace_entry(&table.others, WEFT_HANDLE(handle), entry ? &entry->entry : NULL);
}

static WeftLocalComm
define_without_members(WeftCommOrigin origin, WeftLocalComm parent)
{
    WeftCommRecord record = {
        {.type = WEFT_RECORD_DEFINE_COMM, .small = (uint16_t)origin}, parent, 0, {0, 0}};

    return weft_recorder_define(&record.head, sizeof record, NULL, 0);
}

static __attribute__((noinline)) WeftComm
define(MPI_Comm handle, WeftLocalComm parent, int tag)
{
    WeftCommRecord record = {
        {.type = WEFT_RECORD_DEFINE_COMM, .small = WEFT_COMM_MADE}, parent, tag, {0, 0}};
    WeftMembers members = {0};
    WeftComm comm = unknown;
    int is_inter = 0;

    if (weft_mpi.Comm_test_inter(handle, &is_inter) != MPI_SUCCESS)
        return unknown;
    weft_mpi.Comm_rank(handle, &comm.rank);
    weft_mpi.Comm_size(handle, &comm.size);
    comm.is_inter = is_inter;
    comm.n_peers = comm.size;
    if (is_inter)
        weft_mpi.Comm_remote_size(handle, &comm.n_peers);

    bool is_in_world = weft_members_add_comm(&members, handle, weft_mpi.Comm_group);
    record.n_runs[0] = members.n_runs;
    if (is_in_world &&
        (!is_inter || weft_members_add_comm(&members, handle, weft_mpi.Comm_remote_group))) {
        record.n_runs[1] = members.n_runs - record.n_runs[0];
        comm.id = weft_recorder_define(&record.head, sizeof record, members.runs,
                                       members.n_runs * sizeof *members.runs);
    } else if (!atomic_exchange(&table.has_foreign, true)) {
        weft_recorder_note_untraced(WEFT_UNTRACED_OTHER_LAUNCH);
    }
    free(members.runs);

    if (comm.id != WEFT_NO_COMM && !is_inter)
        weft_topology_define(handle, comm.id);
    remember(handle, comm);
    return comm;
}

static bool
look_up(MPI_Comm handle, WeftComm *comm)
{
    weft_mpi_lock();
    Entry *entry = (Entry *)weft_handle_map_find(&table.others, WEFT_HANDLE(handle));
    entry = entry && entry->is_freed && !weft_thread.is_in_callback ? NULL : entry;

    bool needs_watch = entry && !entry->is_watched;

    if (entry) {
        *comm = entry->comm;
        entry->is_watched = true;
    }
    weft_mpi_unlock();
    if (needs_watch)
        weft_mpi.Comm_set_attr(handle, table.key, NULL);
    return entry != NULL;
}

WeftComm
weft_mpi_find_comm(MPI_Comm handle)
{
    WeftComm comm = unknown;

    if (!weft_mpi_is_running || handle == MPI_COMM_NULL || handle == (MPI_Comm)0)
        return unknown;
    if (handle == MPI_COMM_WORLD)
        return table.world;
    if (handle == MPI_COMM_SELF)
        return table.self;
    if (!look_up(handle, &comm)) {
        define(handle, WEFT_NO_COMM, WEFT_NOBODY);
        look_up(handle, &comm);
    }
    return comm;
}

static void
write_comm_event(WeftMpiCall *call, WeftRecordType type, WeftLocalComm comm)
{
    if (comm != WEFT_NO_COMM)
        weft_mpi_call_write_head(call, type, 0, comm);
}

/* Its first line names it. The rest tells how it was built. */
static void
note_version(void)
{
    /* Libraries that share an ABI do not all have the same limit. */
    char *version = calloc(MPI_MAX_LIBRARY_VERSION_STRING + LONGEST_VERSION, 1);
    int length = 0;

    if (version && weft_mpi.Get_library_version(version, &length) == MPI_SUCCESS) {
        version[strcspn(version, ",\n")] = '\0';
        weft_placement_note_mpi(version);
    }
    free(version);
}

void
weft_mpi_start(WeftMpiCall *call)
{
    int level = MPI_THREAD_SINGLE;
    MPI_Comm parent = MPI_COMM_NULL;

    weft_mpi.Query_thread(&level);
    weft_mpi_has_threads = level == MPI_THREAD_MULTIPLE;
    weft_mpi.Comm_rank(MPI_COMM_WORLD, &table.world.rank);
    weft_mpi.Comm_size(MPI_COMM_WORLD, &table.world.size);
    table.world.n_peers = table.world.size;
    weft_recorder_set_rank(table.world.rank, (uint32_t)table.world.size);

    table.world.id = define_without_members(WEFT_COMM_WORLD, WEFT_NO_COMM);
    table.self = (WeftComm){
        .id = define_without_members(WEFT_COMM_SELF, WEFT_NO_COMM), .size = 1, .n_peers = 1};
    weft_mpi_is_running =
        weft_mpi.Comm_create_keyval(weft_mpi_refuse_copy, forget, &table.key, NULL) == MPI_SUCCESS;

    weft_mpi_post_operation(call, WEFT_OPERATION_CREATE_HANDLE, MPI_COMM_WORLD);
    write_comm_event(call, WEFT_RECORD_COMM_CREATED, table.world.id);
    write_comm_event(call, WEFT_RECORD_COMM_CREATED, table.self.id);
    weft_mpi.Comm_get_parent(&parent);
    weft_mpi_find_comm(parent);
    note_version();
}

void
weft_mpi_finish(WeftMpiCall *call)
{
    if (!weft_mpi_is_running)
        return;
    weft_mpi_post_operation(call, WEFT_OPERATION_DESTROY_HANDLE, MPI_COMM_WORLD);
    write_comm_event(call, WEFT_RECORD_COMM_DESTROYED, table.self.id);
    write_comm_event(call, WEFT_RECORD_COMM_DESTROYED, table.world.id);
}

void
weft_mpi_make_comm(WeftMpiCall *call, MPI_Comm parent, int tag, MPI_Comm made)
{
    if (made == MPI_COMM_NULL || !weft_mpi_is_running)
        return;
    define(made, weft_mpi_find_comm(parent).id, tag);
    write_comm_event(call, WEFT_RECORD_COMM_CREATED, weft_mpi_find_comm(made).id);
}

void
weft_mpi_duplicate_comm(WeftMpiCall *call, MPI_Comm parent, MPI_Comm made)
{
    WeftComm comm = weft_mpi_find_comm(parent);

    if (comm.id != WEFT_NO_COMM)
        comm.id = define_without_members(WEFT_COMM_DUPLICATE, comm.id);
    if (comm.id != WEFT_NO_COMM && !comm.is_inter)
        weft_topology_define(parent, comm.id);
    remember(made, comm);
    write_comm_event(call, WEFT_RECORD_COMM_CREATED, comm.id);
}

void
weft_mpi_destroy_comm(WeftMpiCall *call)
{
    if (call->posting.head.type != WEFT_RECORD_NONE)
        write_comm_event(call, WEFT_RECORD_COMM_DESTROYED, call->posting.head.value);
}

void
weft_mpi_name_comm(WeftMpiCall *call, MPI_Comm handle, const char *name)
{
    WeftLocalComm comm = weft_mpi_find_comm(handle).id;
    char kept[MPI_MAX_OBJECT_NAME] = "";

    /* MPI cuts a long name, and so must not be trusted to have read to its end. */
    memcpy(kept, name, strnlen(name, sizeof kept - 1));
    if (comm != WEFT_NO_COMM)
        weft_recorder_define_text(WEFT_RECORD_NAME_COMM, 0, comm, kept);
}

uint32_t
weft_mpi_add_lane(WeftLocalComm comm)
{
    weft_mpi_lock();

    uint32_t *n_lanes = comm < table.n_with_lanes
                            ? table.n_lanes
                            : realloc(table.n_lanes, ((size_t)comm + 1) * sizeof *n_lanes);
    for (; n_lanes && table.n_with_lanes <= comm; table.n_with_lanes++)
        n_lanes[table.n_with_lanes] = 0;
    table.n_lanes = n_lanes ? n_lanes : table.n_lanes;

    const uint32_t lane = n_lanes ? ++n_lanes[comm] : 0;
    weft_mpi_unlock();
    if (!n_lanes)
        weft_recorder_stop(WEFT_STOP_NO_MEMORY);
    return lane;
}
