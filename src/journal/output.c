#include "config.h"

#include "journal/output.h"

#include "journal/folder.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>

/* libotf2 drops the results of its last flushes, but reports each failure to its error callback. */
static _Thread_local bool has_failed;
static _Thread_local int first_error_number;

static OTF2_ErrorCode
note_error(void *data, const char *file, uint64_t line, const char *function, OTF2_ErrorCode code,
           const char *format, va_list arguments)
{
    if (code > OTF2_SUCCESS && !has_failed) {
        has_failed = true;
        first_error_number = code < OTF2_ERROR_INVALID_CALL ? errno : 0;
    }
    return code;
}

static void
register_callback(void)
{
    OTF2_Error_RegisterCallback(note_error, NULL);
}

void
weft_output_silence_library(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, register_callback);
}

static OTF2_FlushType
always_flush(void *data, OTF2_FileType type, OTF2_LocationRef location, void *caller, bool is_final)
{
    return OTF2_FLUSH;
}

/* Each writer gets one chunk, which it writes out whenever it asks for a second. Left to itself,
 * libotf2 would fill over a hundred megabytes first. */
typedef struct {
    bool is_taken;
    _Alignas(max_align_t) char bytes[];
} Chunk;

static void *
take_chunk(void *data, OTF2_FileType type, OTF2_LocationRef location, void **own, uint64_t size)
{
    Chunk *chunk = *own;

    if (!chunk)
        chunk = *own = malloc(sizeof *chunk + size);
    else if (chunk->is_taken)
        return NULL;
    if (!chunk)
        return NULL;
    chunk->is_taken = true;
    return chunk->bytes;
}

static void
return_chunk(void *data, OTF2_FileType type, OTF2_LocationRef location, void **own, bool is_final)
{
    Chunk *chunk = *own;

    if (is_final) {
        free(chunk);
        *own = NULL;
    } else if (chunk) {
        chunk->is_taken = false;
    }
}

/* To libotf2, whoever joins is the second of two ranks, and so leaves the folder and the anchor to
 * the first. All that is ever broadcast to it is the size of chunks, which it has already, and as
 * a signed number whether the first could make the folder. */
static OTF2_CallbackCode
get_size(void *data, OTF2_CollectiveContext *context, uint32_t *size)
{
    *size = 2;
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode
get_rank(void *data, OTF2_CollectiveContext *context, uint32_t *rank)
{
    *rank = 1;
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode
meet(void *data, OTF2_CollectiveContext *context)
{
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode
broadcast(void *data, OTF2_CollectiveContext *context, void *items, uint32_t count, OTF2_Type type,
          uint32_t root)
{
    if (type == OTF2_TYPE_INT32 && count == 1)
        *(int32_t *)items = OTF2_SUCCESS;
    if (type == OTF2_TYPE_INT64 && count == 1)
        *(int64_t *)items = OTF2_SUCCESS;
    return OTF2_CALLBACK_SUCCESS;
}

/* Only SION files need these. */
static OTF2_CallbackCode
refuse(void *data, OTF2_CollectiveContext *context, const void *in, void *out, uint32_t count,
       OTF2_Type type, uint32_t root)
{
    return OTF2_CALLBACK_ERROR;
}

static OTF2_CallbackCode
refuse_gatherv(void *data, OTF2_CollectiveContext *context, const void *in, uint32_t count,
               void *out, const uint32_t *counts, OTF2_Type type, uint32_t root)
{
    return OTF2_CALLBACK_ERROR;
}

static OTF2_CallbackCode
refuse_scatterv(void *data, OTF2_CollectiveContext *context, const void *in, const uint32_t *counts,
                void *out, uint32_t count, OTF2_Type type, uint32_t root)
{
    return OTF2_CALLBACK_ERROR;
}

static OTF2_Archive *
open_archive(const char *folder, uint64_t definition_chunk_size,
             const OTF2_CollectiveCallbacks *collectives, WeftFailure *failure)
{
    static const OTF2_FlushCallbacks flushing = {always_flush, NULL};
    static const OTF2_MemoryCallbacks memory = {take_chunk, return_chunk};

    weft_output_silence_library();
    has_failed = false;
    first_error_number = 0;

    OTF2_Archive *archive =
        OTF2_Archive_Open(folder, WEFT_ARCHIVE_NAME, OTF2_FILEMODE_WRITE, OTF2_CHUNK_SIZE_MIN,
                          definition_chunk_size, OTF2_SUBSTRATE_POSIX, OTF2_COMPRESSION_NONE);
    if (archive && OTF2_Archive_SetFlushCallbacks(archive, &flushing, NULL) == OTF2_SUCCESS &&
        OTF2_Archive_SetMemoryCallbacks(archive, &memory, NULL) == OTF2_SUCCESS &&
        (collectives ? OTF2_Archive_SetCollectiveCallbacks(archive, collectives, NULL, NULL, NULL)
                     : OTF2_Archive_SetSerialCollectiveCallbacks(archive)) == OTF2_SUCCESS)
        return archive;
    weft_fail(failure, WEFT_FAILURE_UNWRITABLE, first_error_number, folder);
    return NULL;
}

OTF2_Archive *
weft_output_open(const char *folder, uint64_t definition_chunk_size, WeftFailure *failure)
{
    return open_archive(folder, definition_chunk_size, NULL, failure);
}

OTF2_Archive *
weft_output_join(const char *folder, uint64_t definition_chunk_size, WeftFailure *failure)
{
    static const OTF2_CollectiveCallbacks second = {
        .otf2_get_size = get_size,
        .otf2_get_rank = get_rank,
        .otf2_barrier = meet,
        .otf2_bcast = broadcast,
        .otf2_gather = refuse,
        .otf2_gatherv = refuse_gatherv,
        .otf2_scatter = refuse,
        .otf2_scatterv = refuse_scatterv,
    };

    return open_archive(folder, definition_chunk_size, &second, failure);
}

uint32_t
weft_output_fit_chunk(uint64_t size)
{
    const uint64_t rounded = (size / OTF2_CHUNK_SIZE_MIN + 1) * OTF2_CHUNK_SIZE_MIN;

    return (uint32_t)(rounded < OTF2_CHUNK_SIZE_MAX ? rounded : OTF2_CHUNK_SIZE_MAX);
}

bool
weft_output_close(OTF2_Archive *archive, const char *folder, WeftFailure *failure)
{
    if (OTF2_Archive_Close(archive) != OTF2_SUCCESS || has_failed)
        return weft_fail(failure, WEFT_FAILURE_UNWRITABLE, first_error_number, folder);
    return true;
}
