#include "config.h"

#include "instrument/mpi/files.h"

#include "instrument/mpi/communicators.h"
#include "instrument/mpi/handle-map.h"
#include "instrument/mpi/requests.h"
#include "instrument/mpi/shape.h"

#include <errno.h>
#include <stdlib.h>

typedef struct {
    WeftHandleEntry entry;
    WeftLocalFile id;
    bool is_sequential; /* It has no positions to ask for. */
    /* The view. */
    uint64_t displacement; /* of its first byte */
    uint64_t element_size;
    bool is_contiguous;
    /* Where the shared pointer was last set, until an access has told. */
    bool is_shared_anew;
    uint64_t shared_start;
    WeftAccessRecord split; /* under way */
    WeftRequestId split_request;
} File;

static WeftHandleMap files;

static File *
find_file(MPI_File handle)
{
    weft_mpi_lock();
    File *file = (File *)weft_handle_map_find(&files, WEFT_HANDLE(handle));
    weft_mpi_unlock();
    return file;
}

/* In a view with gaps, bytes that follow each other in the view do not in the file. */
static void
set_shared_pointer(File *file, MPI_Offset offset)
{
    file->is_shared_anew = true;
    file->shared_start = offset >= 0 && file->is_contiguous
                             ? file->displacement + (uint64_t)offset * file->element_size
                             : WEFT_UNKNOWN_OFFSET;
}

static WeftFileFlags
translate_mode(int mode)
{
    return (mode & MPI_MODE_WRONLY ? 0 : WEFT_FILE_READS) |
           (mode & MPI_MODE_RDONLY ? 0 : WEFT_FILE_WRITES) |
           (mode & MPI_MODE_CREATE ? WEFT_FILE_CREATES : 0) |
           (mode & MPI_MODE_APPEND ? WEFT_FILE_APPENDS : 0) |
           (mode & MPI_MODE_DELETE_ON_CLOSE ? WEFT_FILE_DELETES_ON_CLOSE : 0);
}

void
weft_mpi_open_file(WeftMpiCall *call, MPI_Comm comm, const char *name, int mode, MPI_File handle)
{
    const int program_errno = errno;
    char *path = realpath(name, NULL);
    const WeftLocalFile id = weft_recorder_define_text(
        WEFT_RECORD_DEFINE_FILE, 0, weft_mpi_find_comm(comm).id, path ? path : name);
    File *file = id == UINT32_MAX ? NULL : malloc(sizeof *file);
    MPI_Offset position = mode & MPI_MODE_APPEND ? -1 : 0;

    free(path);
    if (file) {
        *file = (File){{WEFT_HANDLE(handle)},
                       id,
                       (mode & MPI_MODE_SEQUENTIAL) != 0,
                       .element_size = 1,
                       .is_contiguous = true};
        /* Appending puts both pointers at the end, and only the individual one stays there. */
        if (mode & MPI_MODE_APPEND && !file->is_sequential)
            weft_mpi.File_get_position(handle, &position);
        set_shared_pointer(file, position);
        weft_mpi_call_write_head(call, WEFT_RECORD_FILE_OPENED, (uint16_t)translate_mode(mode), id);
    }
    weft_mpi_replace_entry(&files, WEFT_HANDLE(handle), file ? &file->entry : NULL);
    errno = program_errno;
}

void
weft_mpi_close_file(WeftMpiCall *call, MPI_File handle)
{
    const File *file = find_file(handle);

    if (file)
        weft_mpi_call_write_head(call, WEFT_RECORD_FILE_CLOSED, 0, file->id);
    weft_mpi_replace_entry(&files, WEFT_HANDLE(handle), NULL);
}

/* The path is spelt as when the file is opened, which can be done only while it is there. */
void
weft_mpi_delete_file(WeftMpiCall *call, const char *name)
{
    const int program_errno = errno;
    char *path = name ? realpath(name, NULL) : NULL;
    const WeftLocalText text = name ? weft_recorder_intern(path ? path : name, false) : 0;

    if (text)
        weft_mpi_call_write_head(call, WEFT_RECORD_FILE_DELETED, 0, text);
    free(path);
    errno = program_errno;
}

static void
write_argument(WeftMpiCall *call, MPI_File handle, MPI_Offset argument, WeftWhence whence)
{
    const File *file = find_file(handle);

    if (file) {
        WeftFileArgumentRecord record = {
            {.type = WEFT_RECORD_FILE_ARGUMENT, .small = (uint16_t)whence, .value = file->id},
            argument};

        weft_mpi_call_write(call, &record);
    }
}

void
weft_mpi_write_file_argument(WeftMpiCall *call, MPI_File handle, MPI_Offset argument)
{
    write_argument(call, handle, argument, WEFT_SEEK_FROM_START);
}

void
weft_mpi_write_seek(WeftMpiCall *call, MPI_File handle, MPI_Offset offset, int whence)
{
    write_argument(call, handle, offset,
                   whence == MPI_SEEK_SET   ? WEFT_SEEK_FROM_START
                   : whence == MPI_SEEK_CUR ? WEFT_SEEK_FROM_CURRENT
                                            : WEFT_SEEK_FROM_END);
}

void
weft_mpi_set_view(WeftMpiCall *call, MPI_File handle, MPI_Offset displacement, MPI_Datatype element,
                  MPI_Datatype layout)
{
    File *file = find_file(handle);
    MPI_Count start = 0;
    MPI_Count extent = 0;
    MPI_Count true_extent = 0;

    if (!file)
        return;
    weft_mpi.Type_get_extent_x(layout, &start, &extent);
    weft_mpi.Type_get_true_extent_x(layout, &start, &true_extent);
    file->displacement = (uint64_t)displacement + (uint64_t)start;
    file->element_size = weft_mpi_get_type_size(1, element);
    file->is_contiguous = displacement >= 0 && extent > 0 && extent == true_extent &&
                          (uint64_t)extent == weft_mpi_get_type_size(1, layout);
    set_shared_pointer(file, 0);

    char *shape = weft_shape_dup(layout);
    WeftViewRecord view = {{.type = WEFT_RECORD_VIEW, .value = file->id},
                           displacement < 0 ? WEFT_UNKNOWN_OFFSET : (uint64_t)displacement,
                           (uint32_t)file->element_size,
                           shape ? weft_recorder_intern(shape, false) : 0};
    weft_mpi_call_write(call, &view);
    free(shape);
}

void
weft_mpi_seek_shared(MPI_File handle, MPI_Offset offset)
{
    File *file = find_file(handle);

    if (file)
        set_shared_pointer(file, offset);
}

/* MPI is not asked about an empty access: the view may be empty too, and some then divide by zero.
 */
static uint64_t
find_offset(const File *file, MPI_File handle, const MPI_Offset *given, uint64_t bytes)
{
    MPI_Offset offset = given ? *given : -1;
    MPI_Offset byte = -1;

    if (file->is_sequential || (bytes == 0 && !file->is_contiguous))
        return WEFT_UNKNOWN_OFFSET;
    if (!given)
        weft_mpi.File_get_position(handle, &offset);
    if (offset >= 0 && file->is_contiguous)
        return file->displacement + (uint64_t)offset * file->element_size;
    if (offset >= 0)
        weft_mpi.File_get_byte_offset(handle, offset, &byte);
    return byte >= 0 ? (uint64_t)byte : WEFT_UNKNOWN_OFFSET;
}

/* Asking for the shared pointer would be a race with the other ranks. */
void
weft_mpi_post_access(WeftMpiCall *call, WeftFileFlags flags, MPI_File handle,
                     const MPI_Offset *offset, MPI_Count count, MPI_Datatype type)
{
    File *file = find_file(handle);

    if (!file)
        return;

    WeftAccessRecord *access = &call->posting.access;
    const uint64_t type_size = weft_mpi_get_type_size(count, type);
    *access = (WeftAccessRecord){
        {.type = WEFT_RECORD_ACCESS, .small = (uint16_t)flags, .value = file->id},
        WEFT_UNKNOWN_OFFSET,
        type_size * (uint64_t)count,
        type_size};
    if (!(flags & WEFT_FILE_SHARED)) {
        access->offset = find_offset(file, handle, offset, access->bytes);
    } else if (file->is_shared_anew) {
        access->head.small |= WEFT_FILE_SHARED_ANEW;
        access->offset = file->shared_start;
        file->is_shared_anew = false;
    }
    weft_mpi_call_post(call);
}

/* Only a read can fall short without an error, and not every MPI fills in a write's status. */
void
weft_mpi_write_accessed(WeftMpiCall *call, const WeftAccessRecord *access, const MPI_Status *status,
                        WeftRequestId request)
{
    WeftAccessedRecord record = {
        {.type = WEFT_RECORD_ACCESSED, .value = access->head.value}, access->bytes, request};

    if (access->head.small & WEFT_FILE_READS && access->bytes > 0 &&
        weft_mpi_get_status_bytes(status) < access->bytes)
        record.bytes = weft_mpi_get_status_bytes(status);
    weft_mpi_call_write(call, &record);
}

void
weft_mpi_end_access(WeftMpiCall *call, const MPI_Status *status)
{
    if (call->result == MPI_SUCCESS && call->posting.head.type == WEFT_RECORD_ACCESS)
        weft_mpi_write_accessed(call, &call->posting.access, status, 0);
}

void
weft_mpi_begin_split_access(WeftMpiCall *call, MPI_File handle)
{
    File *file = find_file(handle);

    if (file) {
        file->split = call->posting.access;
        file->split_request = weft_mpi_start_request(call);
    }
}

void
weft_mpi_end_split_access(WeftMpiCall *call, MPI_File handle, const MPI_Status *status)
{
    File *file = call->result == MPI_SUCCESS ? find_file(handle) : NULL;

    if (file && file->split_request) {
        weft_mpi_write_accessed(call, &file->split, status, file->split_request);
        file->split_request = 0;
    }
}
