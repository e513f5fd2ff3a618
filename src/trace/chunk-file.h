/* The bytes of an OTF2 event or local definition file: its chunks and its integer encodings.
 *
 * A chunk is read into a buffer rather than mapped: mapped pages would count as the process's
 * memory, and a file that shrinks meanwhile would raise SIGBUS.
 *
 * Invariant: WEFT_CHUNK_SLACK readable bytes follow a chunk's end. A reader may so take the fixed
 * fields of a record unchecked, and compare its position with the end afterwards. */
#pragma once

#include "trace/column.h"
#include "trace/event.h"

enum {
    WEFT_CHUNK_SLACK = 128,
};

/* The type bytes that structure a file. */
enum {
    WEFT_MARK_END_OF_CHUNK = 0,
    WEFT_MARK_END_OF_BUFFER = 1,
    WEFT_MARK_END_OF_FILE = 2,
    WEFT_MARK_CHUNK_HEADER = 3,
};

typedef struct {
    const guint8 *at;
    const guint8 *end;
    gboolean damaged;
} WeftCursor;

/* All zeros is a closed file. The buffer is kept from one file to the next. */
typedef struct {
    int descriptor;
    guint64 size;
    guint64 offset; /* of the next chunk */
    guint64 chunk_size;
    guint8 *buffer;
    gsize buffer_size;
    int error_number;
    gboolean spares_cache; /* What has been read leaves the system's cache. */
} WeftChunkFile;

/* Both return WEFT_READ_WHOLE when they succeed. Close a file only if it opened. */
WeftReadStatus weft_chunk_file_open(WeftChunkFile *file, const char *path, guint64 chunk_size);
WeftReadStatus weft_chunk_file_next(WeftChunkFile *file, WeftCursor *cursor);
void weft_chunk_file_close(WeftChunkFile *file);
void weft_chunk_file_clear(WeftChunkFile *file);

/* What it means that a record runs past the end of the current chunk. */
WeftReadStatus weft_chunk_file_explain_overrun(const WeftChunkFile *file);

/* The share of the file that lies before @cursor. */
double weft_chunk_file_get_progress(const WeftChunkFile *file, const WeftCursor *cursor);

static inline guint8
weft_cursor_byte(WeftCursor *cursor)
{
    return *cursor->at++;
}

static inline guint64
weft_cursor_fixed(WeftCursor *cursor, guint width)
{
    guint64 word;

    memcpy(&word, cursor->at, sizeof word);
    cursor->at += width;
    return GUINT64_FROM_LE(word) & weft_column_masks[width];
}

/* A byte that counts the significant bytes, then those. A count of 255 stands for all ones. */
static inline guint64
weft_cursor_packed(WeftCursor *cursor, guint max_width)
{
    guint width = weft_cursor_byte(cursor);

    if (G_LIKELY(width <= max_width))
        return weft_cursor_fixed(cursor, width);
    cursor->damaged |= width != G_MAXUINT8;
    return weft_column_masks[max_width];
}

/* Reads the length of a sized record and returns its end, or NULL if that is past the chunk's. */
static inline const guint8 *
weft_cursor_record_end(WeftCursor *cursor)
{
    guint64 length = weft_cursor_byte(cursor);

    if (G_UNLIKELY(length == G_MAXUINT8))
        length = weft_cursor_fixed(cursor, sizeof(guint64));
    if (G_UNLIKELY(cursor->at > cursor->end || length > (guint64)(cursor->end - cursor->at)))
        return NULL;
    return cursor->at + length;
}

/* Skips what a newer OTF2 appended to the record. */
static inline void
weft_cursor_leave_record(WeftCursor *cursor, const guint8 *record_end)
{
    cursor->damaged |= cursor->at > record_end;
    cursor->at = record_end;
}
