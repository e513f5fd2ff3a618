#include "config.h"

#include "pack/container.h"

#include "base/memory.h"
#include "pack/vocabulary.h"

#include <string.h>
#include <zstd.h>
#include <zstd_errors.h>

enum {
    MAGIC_BYTES = sizeof WEFT_PACK_MAGIC - 1,
    /* A small body is worth the best effort; a large one has little structure left to find. */
    SMALL_BODY_BYTES = 1 << 19,
    SMALL_BODY_LEVEL = 19,
    LARGE_BODY_LEVEL = 6,
    TIMES_LEVEL = 1,
    /* A body may be this large, and so many times its file more. So a small file cannot ask for
     * much memory. The writer fills up one that compresses better. */
    FREE_BODY_BYTES = 1 << 24,
    MAX_BODY_RATIO = 256,
    MAX_TIMES_BYTES = 1 << 26,
};

/* With these parameters, and room for the worst case, zstd fails only for want of memory. */
static size_t
insist(size_t result)
{
    if (ZSTD_isError(result))
        weft_memory_run_out();
    return result;
}

/* The bytes from @seam on are of another kind, and start a block with its own entropy tables. */
static void
compress(const WeftBytes *plain, size_t seam, int level, const char *prefix, WeftBytes *frame)
{
    ZSTD_CCtx *context = ZSTD_createCCtx();
    const size_t room = ZSTD_compressBound(seam) + ZSTD_compressBound(plain->length - seam);
    ZSTD_outBuffer output = {weft_bytes_reserve(frame, room), room};
    ZSTD_inBuffer input = {plain->data, seam};

    if (!context)
        weft_memory_run_out();
    insist(ZSTD_CCtx_setParameter(context, ZSTD_c_compressionLevel, level));
    insist(ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, 1));
    insist(ZSTD_CCtx_setPledgedSrcSize(context, plain->length));
    insist(ZSTD_CCtx_refPrefix(context, prefix, strlen(prefix)));
    insist(ZSTD_compressStream2(context, &output, &input, ZSTD_e_flush));
    input.size = plain->length;
    insist(ZSTD_compressStream2(context, &output, &input, ZSTD_e_end));
    frame->length += output.pos;
    ZSTD_freeCCtx(context);
}

void
weft_container_compress_times(WeftBlock *block)
{
    WeftBytes frame = {0};

    compress(&block->times, block->noise_start, TIMES_LEVEL, "", &frame);
    weft_bytes_clear(&block->times);
    block->times =
        (WeftBytes){weft_reallocate(frame.data, frame.length, 1), frame.length, frame.length};
}

void
weft_container_write_head(const WeftFoldedRun *run, WeftBytes *head, size_t *n_zeros)
{
    WeftBytes body = {0};

    weft_body_write(run, &body);
    weft_bytes_put(head, WEFT_PACK_MAGIC, MAGIC_BYTES);
    weft_bytes_put_number(head, WEFT_PACK_VERSION);
    compress(&body, run->definitions.length,
             body.length <= SMALL_BODY_BYTES ? SMALL_BODY_LEVEL : LARGE_BODY_LEVEL, weft_vocabulary,
             head);

    const size_t least = body.length > FREE_BODY_BYTES ? body.length / MAX_BODY_RATIO : 0;
    *n_zeros = least > head->length ? least - head->length : 0;
    weft_bytes_clear(&body);
}

static WeftPackStatus
decompress(WeftByteReader frame, uint64_t most, const char *prefix, WeftBytes *plain)
{
    /* Bit 2 of the byte after zstd's own magic says that there is a checksum. */
    enum {
        DESCRIPTOR_BYTE = 4,
        HAS_CHECKSUM = 1 << 2
    };
    const size_t size = weft_byte_reader_get_left(&frame);
    const uint64_t length = ZSTD_getFrameContentSize(frame.at, size);

    if (length > most || size <= DESCRIPTOR_BYTE || !(frame.at[DESCRIPTOR_BYTE] & HAS_CHECKSUM))
        return WEFT_PACK_DAMAGED;
    if (plain->capacity <= length)
        *plain = (WeftBytes){weft_reallocate(plain->data, length + 1, 1), 0, length + 1};

    ZSTD_DCtx *context = ZSTD_createDCtx();
    if (!context)
        return WEFT_PACK_NO_MEMORY;
    ZSTD_DCtx_refPrefix(context, prefix, strlen(prefix));

    const size_t result = ZSTD_decompressDCtx(context, plain->data, length, frame.at, size);
    ZSTD_freeDCtx(context);
    plain->length = length;
    return result == length ? WEFT_PACK_OPENED : WEFT_PACK_DAMAGED;
}

WeftPackStatus
weft_container_read_body(WeftByteReader *file, WeftBytes *body)
{
    const size_t file_size = weft_byte_reader_get_left(file);
    const WeftByteReader magic = weft_read_bytes(file, MAGIC_BYTES);

    if (magic.is_damaged || memcmp(magic.at, WEFT_PACK_MAGIC, MAGIC_BYTES) != 0)
        return WEFT_PACK_FOREIGN;

    const uint64_t version = weft_read_number(file);
    if (file->is_damaged)
        return WEFT_PACK_CUT;
    if (version != WEFT_PACK_VERSION)
        return version > WEFT_PACK_VERSION ? WEFT_PACK_NEWER : WEFT_PACK_DAMAGED;

    const size_t size = ZSTD_findFrameCompressedSize(file->at, weft_byte_reader_get_left(file));
    if (ZSTD_isError(size))
        return ZSTD_getErrorCode(size) == ZSTD_error_srcSize_wrong ? WEFT_PACK_CUT
                                                                   : WEFT_PACK_DAMAGED;
    return decompress(weft_read_bytes(file, size),
                      FREE_BODY_BYTES + (uint64_t)file_size * MAX_BODY_RATIO, weft_vocabulary,
                      body);
}

bool
weft_container_read_times(WeftByteReader frame, WeftBytes *times)
{
    return decompress(frame, MAX_TIMES_BYTES, "", times) == WEFT_PACK_OPENED;
}
