/* An OTF2 archive on disk: where its files are, and what its anchor says. A packed run is an
 * archive too, whose one file stands for all of them. */
#pragma once

#include "pack/pack.h"

#include <glib.h>
#include <otf2/otf2.h>

typedef struct {
    char *anchor_path;
    char *stem; /* The anchor's path without ".otf2": the folder of the locations' files. */
    char *creator;
    char *title; /* The anchor's name if it tells anything, else its folder's. */
    guint64 event_chunk_size;
    guint64 definition_chunk_size;
    gboolean is_plain;     /* One uncompressed file per location. */
    gboolean is_decodable; /* Plain, and in an encoding that Weft's decoder knows. */
    WeftPack *pack;        /* NULL for OTF2. */
    GMappedFile *file;     /* of that */
} WeftArchive;

/* @path is the anchor, the folder that holds it, or another file or folder of the archive. */
WeftArchive *weft_archive_open(const char *path, GError **error);
void weft_archive_free(WeftArchive *archive);

/* A reader of libotf2 that prints nothing, or NULL. */
OTF2_Reader *weft_archive_open_reader(const WeftArchive *archive);

char *weft_archive_dup_definitions_path(const WeftArchive *archive);
char *weft_archive_dup_events_path(const WeftArchive *archive, OTF2_LocationRef location);
char *weft_archive_dup_local_definitions_path(const WeftArchive *archive,
                                              OTF2_LocationRef location);

/* Whether a plain file of the archive can be read and ends as OTF2 ends its files. libotf2 reads
 * on into stale memory when one does not. */
gboolean weft_archive_check_file(const char *path, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftArchive, weft_archive_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OTF2_Reader, OTF2_Reader_Close)
