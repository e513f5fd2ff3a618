#include "config.h"

#include "trace/chunk-file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    /* The mark, the byte order, and the numbers of the chunk's first and last event. */
    HEADER_BYTES = 18,
    LITTLE_ENDIAN_MARK = 0x42,
    BIG_ENDIAN_MARK = 0x23,
    RELEASED_BYTES = 16 << 20,
};

WeftReadStatus
weft_chunk_file_open(WeftChunkFile *file, const char *path, guint64 chunk_size)
{
    struct stat status;

    /* Without O_NONBLOCK a pipe in the file's place would block for ever. */
    file->descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file->descriptor < 0) {
        file->error_number = errno;
        return errno == ENOENT || errno == ENOTDIR ? WEFT_READ_NO_FILE : WEFT_READ_UNREADABLE;
    }
    if (fstat(file->descriptor, &status) != 0 || !S_ISREG(status.st_mode)) {
        weft_chunk_file_close(file);
        return WEFT_READ_DAMAGED;
    }

    file->size = (guint64)status.st_size;
    file->offset = 0;
    file->chunk_size = chunk_size;

    gsize needed = MIN(file->size, chunk_size) + WEFT_CHUNK_SLACK;
    if (needed > file->buffer_size) {
        g_free(file->buffer);
        file->buffer = g_malloc(needed);
        file->buffer_size = needed;
    }
    return WEFT_READ_WHOLE;
}

WeftReadStatus
weft_chunk_file_next(WeftChunkFile *file, WeftCursor *cursor)
{
    gboolean is_first = file->offset == 0;
    gsize wanted = MIN(file->size - file->offset, file->chunk_size);
    gsize length = 0;

    while (length < wanted) {
        gssize count = read(file->descriptor, file->buffer + length, wanted - length);

        if (count == 0)
            break;
        if (count < 0 && errno != EINTR) {
            file->error_number = errno;
            return WEFT_READ_UNREADABLE;
        }
        length += (gsize)MAX(count, 0);
    }
    if (file->spares_cache && (file->offset % RELEASED_BYTES + wanted >= RELEASED_BYTES ||
                               file->offset + wanted == file->size))
        posix_fadvise(file->descriptor, 0, (off_t)(file->offset + wanted), POSIX_FADV_DONTNEED);
    file->offset += wanted;
    memset(file->buffer + length, 0, WEFT_CHUNK_SLACK);

    if (length < HEADER_BYTES)
        return WEFT_READ_CUT;
    if (file->buffer[0] != WEFT_MARK_CHUNK_HEADER)
        return WEFT_READ_DAMAGED;
    if (file->buffer[1] != LITTLE_ENDIAN_MARK)
        return is_first && file->buffer[1] == BIG_ENDIAN_MARK ? WEFT_READ_FOREIGN
                                                              : WEFT_READ_DAMAGED;

    *cursor = (WeftCursor){file->buffer + HEADER_BYTES, file->buffer + length, FALSE};
    return WEFT_READ_WHOLE;
}

WeftReadStatus
weft_chunk_file_explain_overrun(const WeftChunkFile *file)
{
    return file->offset == file->size ? WEFT_READ_CUT : WEFT_READ_DAMAGED;
}

double
weft_chunk_file_get_progress(const WeftChunkFile *file, const WeftCursor *cursor)
{
    return ((double)file->offset - (double)(cursor->end - cursor->at)) / (double)file->size;
}

void
weft_chunk_file_close(WeftChunkFile *file)
{
    close(file->descriptor);
}

void
weft_chunk_file_clear(WeftChunkFile *file)
{
    g_free(file->buffer);
    *file = (WeftChunkFile){0};
}
