/* MPI-IO, on the files of the scratch folder. */
#include "config.h"

#include "parallel/replay/player.h"
#include "parallel/replay/view-type.h"

#define UNKNOWN_POINTER G_MAXUINT64

struct WeftReplayFile {
    MPI_File handle;
    WeftReplayView view;
    gboolean has_lost_gaps;
    guint64 pointer;          /* Where MPI's individual one is, as a position in the view. */
    WeftReplayFunction split; /* The call that began a split access which is under way. */
    gboolean is_split_write;
};

static int
translate_mode(WeftFileFlags flags)
{
    return (!(flags & WEFT_FILE_WRITES) ? MPI_MODE_RDONLY
            : flags & WEFT_FILE_READS   ? MPI_MODE_RDWR
                                        : MPI_MODE_WRONLY) |
           (flags & WEFT_FILE_CREATES && flags & WEFT_FILE_WRITES ? MPI_MODE_CREATE : 0) |
           (flags & WEFT_FILE_APPENDS ? MPI_MODE_APPEND : 0) |
           (flags & WEFT_FILE_DELETES_ON_CLOSE ? MPI_MODE_DELETE_ON_CLOSE : 0);
}

static void
open_file(WeftPlayer *player, const WeftAction *action)
{
    g_autofree char *path =
        weft_scratch_dup_path(player->scratch, weft_part_get_file(player->part, action->object));
    WeftReplayFile *file = player->files[action->object] = g_new0(WeftReplayFile, 1);
    const WeftFileFlags anew =
        action->flags | WEFT_FILE_READS | WEFT_FILE_WRITES | WEFT_FILE_CREATES;

    file->pointer = action->flags & WEFT_FILE_APPENDS ? UNKNOWN_POINTER : 0;

    /* It may have been deleted, and then made again by other means than MPI's. */
    MPI_Comm comm =
        player->communicators[weft_part_get_file_communicator(player->part, action->object)];
    if (MPI_File_open(comm, path, translate_mode(action->flags), MPI_INFO_NULL, &file->handle) !=
        MPI_SUCCESS)
        WEFT_CHECK(MPI_File_open(comm, path, translate_mode(anew), MPI_INFO_NULL, &file->handle));
}

#define EITHER(write, read, ...)                                                                   \
    (is_write ? MPI_File_##write(__VA_ARGS__) : MPI_File_##read(__VA_ARGS__))

static void
end_split(const WeftPlayer *player, WeftReplayFile *file)
{
    const WeftReplayFunction function = file->split;
    const gboolean is_write = file->is_split_write;
    void *buffer = is_write ? player->sent.bytes : player->received.bytes;
    MPI_Status status;
    int code;

    if (function == WEFT_CALL_UNNAMED)
        return;
    file->split = WEFT_CALL_UNNAMED;
    if (weft_functions_has(function, WEFT_IS_SHARED))
        code = EITHER(write_ordered_end, read_ordered_end, file->handle, buffer, &status);
    else if (weft_functions_has(function, WEFT_TAKES_OFFSET))
        code = EITHER(write_at_all_end, read_at_all_end, file->handle, buffer, &status);
    else
        code = EITHER(write_all_end, read_all_end, file->handle, buffer, &status);
    if (code != MPI_SUCCESS)
        weft_world_fail(weft_functions[function].name, code);
}

static void
close_file(WeftPlayer *player, WeftOpenFileId id)
{
    WeftReplayFile *file = g_steal_pointer(&player->files[id]);

    end_split(player, file);

    const int code = MPI_File_close(&file->handle);
    int error_class = MPI_SUCCESS;
    MPI_Error_class(code, &error_class);
    /* With the ranks' order left out, another may have deleted it first. */
    if (code != MPI_SUCCESS && error_class != MPI_ERR_NO_SUCH_FILE)
        weft_world_fail("MPI_File_close", code);
    weft_replay_view_clear(&file->view);
    g_free(file);
}

static void
set_view(WeftPlayer *player, WeftReplayFile *file, const WeftAction *action)
{
    weft_replay_view_set(&file->view, player->part, action);

    MPI_Datatype element = weft_view_type_new_basic(weft_replay_view_get_element_size(&file->view));
    MPI_Datatype layout = weft_view_type_new(&file->view);
    WEFT_CHECK(MPI_File_set_view(file->handle, (MPI_Offset)file->view.displacement, element,
                                 layout == MPI_DATATYPE_NULL ? element : layout, "native",
                                 MPI_INFO_NULL));
    file->has_lost_gaps = layout == MPI_DATATYPE_NULL;
    weft_view_type_free(layout);
    weft_view_type_free(element);
    file->pointer = 0;
}

/* An access as MPI is given it. */
typedef struct {
    MPI_File handle;
    gboolean is_write;
    gboolean is_collective;
    gboolean is_split;
    MPI_Offset offset;
    void *buffer;
    WeftElements elements;
    MPI_Request *request; /* NULL if it blocks. */
} Access;

#define HERE access->handle, access->buffer, access->elements.count, access->elements.type
#define AT                                                                                         \
    access->handle, access->offset, access->buffer, access->elements.count, access->elements.type

static int
access_at_offset(const Access *access, MPI_Status *status)
{
    const gboolean is_write = access->is_write;

    if (access->is_split)
        return EITHER(write_at_all_begin, read_at_all_begin, AT);
    if (access->request)
        return access->is_collective ? EITHER(iwrite_at_all, iread_at_all, AT, access->request)
                                     : EITHER(iwrite_at, iread_at, AT, access->request);
    return access->is_collective ? EITHER(write_at_all, read_at_all, AT, status)
                                 : EITHER(write_at, read_at, AT, status);
}

static int
access_at_pointer(const Access *access, MPI_Status *status)
{
    const gboolean is_write = access->is_write;

    if (access->is_split)
        return EITHER(write_all_begin, read_all_begin, HERE);
    if (access->request)
        return access->is_collective ? EITHER(iwrite_all, iread_all, HERE, access->request)
                                     : EITHER(iwrite, iread, HERE, access->request);
    return access->is_collective ? EITHER(write_all, read_all, HERE, status)
                                 : EITHER(write, read, HERE, status);
}

static int
access_at_shared_pointer(const Access *access, MPI_Status *status)
{
    const gboolean is_write = access->is_write;

    if (access->is_split)
        return EITHER(write_ordered_begin, read_ordered_begin, HERE);
    if (access->request)
        return EITHER(iwrite_shared, iread_shared, HERE, access->request);
    return access->is_collective ? EITHER(write_ordered, read_ordered, HERE, status)
                                 : EITHER(write_shared, read_shared, HERE, status);
}

/* The recorded offset counts, also where the pointer got there by a way that cannot be repeated. */
static void
move_pointer(WeftReplayFile *file, const WeftAction *action, guint64 position, MPI_Offset offset)
{
    if (action->offset != WEFT_NO_OFFSET && file->pointer != position)
        WEFT_HIDDEN(MPI_File_seek(file->handle, offset, MPI_SEEK_SET));
    file->pointer = action->offset == WEFT_NO_OFFSET || action->received < action->bytes
                        ? UNKNOWN_POINTER
                        : position + action->bytes;
}

/* A collective access that some ranks lack is made by the others alone. */
static void
issue_access(WeftPlayer *player, WeftReplayFile *file, WeftReplayFunction function,
             const WeftAction *action)
{
    const gboolean is_write = (action->flags & WEFT_FILE_WRITES) != 0;
    const gboolean is_shared = (action->flags & WEFT_FILE_SHARED) != 0;
    const gboolean is_collective = action->flags & WEFT_FILE_COLLECTIVE && action->is_live;
    const guint64 position = is_shared ? 0 : weft_replay_view_place(&file->view, action);
    const Access access = {
        file->handle,
        is_write,
        is_collective,
        is_collective && weft_functions_has(function, WEFT_IS_SPLIT),
        (MPI_Offset)MIN(position / weft_replay_view_get_element_size(&file->view), G_MAXINT64),
        is_write ? player->sent.bytes : player->received.bytes,
        weft_datatypes_describe(&player->datatypes, action->bytes, action->type_size),
        weft_functions_has(function, WEFT_GIVES_REQUEST)
            ? &weft_requests_add(player, action)->handle
            : NULL,
    };
    MPI_Status status;
    int code;

    if (is_shared) {
        code = access_at_shared_pointer(&access, &status);
    } else if (weft_functions_has(function, WEFT_TAKES_OFFSET)) {
        code = access_at_offset(&access, &status);
    } else {
        move_pointer(file, action, position, access.offset);
        code = access_at_pointer(&access, &status);
    }
    if (code != MPI_SUCCESS)
        weft_world_fail(weft_functions[function].name, code);
    if (access.is_split) {
        file->split = function;
        file->is_split_write = is_write;
        weft_id_map_insert(&player->split_accesses, action->request, action->object);
    }
    player->totals.flattened += file->has_lost_gaps && action->bytes > 0;
    *(is_write ? &player->totals.writes : &player->totals.reads) += 1;
    *(is_write ? &player->totals.written_bytes : &player->totals.read_bytes) += action->received;
}

static int
translate_whence(WeftWhence whence)
{
    if (whence == WEFT_SEEK_FROM_START)
        return MPI_SEEK_SET;
    return whence == WEFT_SEEK_FROM_CURRENT ? MPI_SEEK_CUR : MPI_SEEK_END;
}

/* The file may be shorter than the program's was. A seek to before its start fails, and in ROMIO on
 * one rank only, while the others wait. */
static void
seek_shared(const WeftReplayFile *file, const WeftAction *action)
{
    const int whence = translate_whence(action->whence);
    MPI_Offset origin = 0;

    if (action->argument < 0) {
        WEFT_HIDDEN(MPI_File_seek_shared(file->handle, 0, whence));
        WEFT_HIDDEN(MPI_File_get_position_shared(file->handle, &origin));
        /* Nobody moves the pointer before all have read it. */
        WEFT_HIDDEN(MPI_File_seek_shared(file->handle, 0, MPI_SEEK_CUR));
    }
    WEFT_CHECK(MPI_File_seek_shared(file->handle, MAX(action->argument, -origin), whence));
}

static void
issue_setting(WeftReplayFile *file, WeftReplayFunction function, const WeftAction *action)
{
    if (function == WEFT_CALL_File_seek) {
        /* If it fails, the next access puts the pointer right. */
        const int code =
            MPI_File_seek(file->handle, action->argument, translate_whence(action->whence));

        weft_replay_view_seek(&file->view, action);
        file->pointer = code == MPI_SUCCESS && action->whence == WEFT_SEEK_FROM_START
                            ? file->view.position
                            : UNKNOWN_POINTER;
    } else if (function == WEFT_CALL_File_seek_shared) {
        seek_shared(file, action);
    } else if (function == WEFT_CALL_File_set_size) {
        WEFT_CHECK(MPI_File_set_size(file->handle, action->argument));
    } else if (function == WEFT_CALL_File_preallocate) {
        WEFT_CHECK(MPI_File_preallocate(file->handle, action->argument));
    } else if (function == WEFT_CALL_File_set_atomicity) {
        WEFT_CHECK(MPI_File_set_atomicity(file->handle, action->argument != 0));
    } else if (function == WEFT_CALL_File_sync) {
        WEFT_CHECK(MPI_File_sync(file->handle));
    }
}

void
weft_file_calls_issue(WeftPlayer *player, const WeftReplayCall *call, const WeftAction *action)
{
    if (action->kind == WEFT_ACTION_DELETE) {
        g_autofree char *path = weft_scratch_dup_path(player->scratch, action->object);

        /* It may be gone already, if other means than MPI's had made it again. */
        MPI_File_delete(path, MPI_INFO_NULL);
        return;
    }

    WeftReplayFile *file = player->files[action->object];
    if (!file && action->kind == WEFT_ACTION_OPEN && action->is_live)
        open_file(player, action);
    else if (file && action->kind == WEFT_ACTION_ACCESS && action->fate != WEFT_FATE_CANCELLED)
        issue_access(player, file, call->function, action);
    else if (!file || !action->is_live)
        return;
    else if (action->kind == WEFT_ACTION_CLOSE)
        close_file(player, action->object);
    else if (action->kind == WEFT_ACTION_VIEW)
        set_view(player, file, action);
    else if (action->kind == WEFT_ACTION_ARGUMENT)
        issue_setting(file, call->function, action);
}

void
weft_file_calls_end_split(WeftPlayer *player, const WeftAction *completion)
{
    const guint64 id = weft_id_map_remove(&player->split_accesses, completion->request);

    if (id != WEFT_ID_ABSENT && player->files[id])
        end_split(player, player->files[id]);
}

void
weft_file_calls_finish(WeftPlayer *player)
{
    for (WeftOpenFileId id = 0; id < player->part->model->n_open_files; id++) {
        if (player->files[id])
            close_file(player, id);
    }
    weft_id_map_clear(&player->split_accesses);
}
