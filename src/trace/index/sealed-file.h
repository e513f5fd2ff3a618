/* One file of an index: written once from start to end, then only mapped.
 *
 * Its header has a version, the index that it belongs to, and a checksum. Reading all of a large
 * file to check that would undo the point of mapping it. So the file is also given a time of
 * modification that its header names: any later write breaks that seal, and only then, or on
 * demand, or for a small file, is the checksum worked out. */
#pragma once

#include <glib.h>

typedef enum {
    WEFT_INDEX_FRESH,
    WEFT_INDEX_ABSENT,
    WEFT_INDEX_STALE,
    WEFT_INDEX_OF_OTHER_VERSION,
    WEFT_INDEX_DAMAGED,
} WeftIndexState;

/* A random number that the files of one index share. Never 0. */
typedef guint64 WeftIndexId;

enum {
    /* Each piece starts at a multiple of this. */
    WEFT_SEALED_ALIGNMENT = 8,
    WEFT_SEALED_HEADER_BYTES = 64,
};

static inline guint64
weft_sealed_pad(guint64 size)
{
    return (size + WEFT_SEALED_ALIGNMENT - 1) / WEFT_SEALED_ALIGNMENT * WEFT_SEALED_ALIGNMENT;
}

typedef struct WeftSealedWriter WeftSealedWriter;

/* Where the system allows it, the file has no name until it is sealed, so that not even a kill
 * leaves it behind. Any failure is kept for the sealing to report. */
WeftSealedWriter *weft_sealed_writer_new(const char *path, WeftIndexId id);
void weft_sealed_writer_free(WeftSealedWriter *writer);

/* Where the next piece will start. */
guint64 weft_sealed_writer_get_offset(const WeftSealedWriter *writer);
void weft_sealed_writer_add(WeftSealedWriter *writer, gconstpointer bytes, gsize size);

/* Makes all that was added readable through the descriptor. Returns 0 or an errno. */
int weft_sealed_writer_flush(WeftSealedWriter *writer);
int weft_sealed_writer_get_descriptor(const WeftSealedWriter *writer);

/* Returns 0 or an errno. */
int weft_sealed_writer_seal(WeftSealedWriter *writer);

/* *@id is what the file must belong to; if it is 0, it gets that. *@file is set if it is fresh. */
WeftIndexState weft_sealed_file_open(const char *path, WeftIndexId *id, gboolean checks_all,
                                     GMappedFile **file);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftSealedWriter, weft_sealed_writer_free)
