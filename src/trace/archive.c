#include "config.h"

#include "trace/archive.h"

#include "journal/output.h"
#include "trace/anchor.h"
#include "trace/chunk-file.h"
#include "trace/error.h"
#include "trace/impostors.h"
#include "trace/packed/opening.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <stdlib.h>
#include <unistd.h>

/* The newest OTF2 whose encoding the decoder was checked against. */
enum {
    KNOWN_MAJOR = 3,
    KNOWN_MINOR = 1,
};

enum {
    ANCHOR_VERSION_BYTE = 7,
    ANCHOR_FIXED_BYTES = 46,
};

OTF2_Reader *
weft_archive_open_reader(const WeftArchive *archive)
{
    weft_output_silence_library();

    g_autoptr(OTF2_Reader) reader = OTF2_Reader_Open(archive->anchor_path);
    if (!reader || OTF2_Reader_SetSerialCollectiveCallbacks(reader) != OTF2_SUCCESS)
        return NULL;
    return g_steal_pointer(&reader);
}

static gboolean
is_chunk_size(guint64 size)
{
    return size >= OTF2_CHUNK_SIZE_MIN && size <= OTF2_CHUNK_SIZE_MAX;
}

/* libotf2 trusts the number of properties, and would spend minutes on a damaged one. It follows the
 * fixed fields and three texts. */
static gboolean
has_sane_properties(const char *path)
{
    g_autofree char *bytes = NULL;
    gsize size = 0;
    gsize at = ANCHOR_FIXED_BYTES;
    guint32 count = 0;

    if (!g_file_get_contents(path, &bytes, &size, NULL) || size < at)
        return FALSE;
    for (guint text = 0; text < 3 && at < size; text++)
        at += strlen(bytes + at) + 1;
    if (at + sizeof count <= size && (guint8)bytes[ANCHOR_VERSION_BYTE] > 1)
        memcpy(&count, bytes + at, sizeof count);
    return (bytes[1] == 'B' ? GUINT32_FROM_LE(count) : GUINT32_FROM_BE(count)) <= size;
}

static gboolean
read_anchor(WeftArchive *archive)
{
    g_autoptr(OTF2_Reader) reader =
        has_sane_properties(archive->anchor_path) ? weft_archive_open_reader(archive) : NULL;
    OTF2_FileSubstrate substrate = OTF2_SUBSTRATE_UNDEFINED;
    OTF2_Compression compression = OTF2_COMPRESSION_UNDEFINED;
    guint8 major = 0;
    guint8 minor = 0;
    guint8 bugfix = 0;
    char *creator = NULL;

    if (!reader)
        return FALSE;
    OTF2_Reader_GetChunkSize(reader, &archive->event_chunk_size, &archive->definition_chunk_size);
    OTF2_Reader_GetFileSubstrate(reader, &substrate);
    OTF2_Reader_GetCompression(reader, &compression);
    OTF2_Reader_GetVersion(reader, &major, &minor, &bugfix);
    OTF2_Reader_GetCreator(reader, &creator);
    archive->creator = g_strdup(creator ? creator : "");
    free(creator);

    archive->is_plain = substrate == OTF2_SUBSTRATE_POSIX && compression == OTF2_COMPRESSION_NONE;
    archive->is_decodable = archive->is_plain &&
                            (major < KNOWN_MAJOR || (major == KNOWN_MAJOR && minor <= KNOWN_MINOR));
    return is_chunk_size(archive->event_chunk_size) &&
           is_chunk_size(archive->definition_chunk_size);
}

static char *
dup_title(const WeftArchive *archive)
{
    g_autofree char *name = g_path_get_basename(archive->stem);

    if (!g_str_equal(name, "traces") && !g_str_equal(name, "eztrace_log"))
        return g_steal_pointer(&name);

    g_autofree char *folder = g_path_get_dirname(archive->stem);
    g_autofree char *absolute = realpath(folder, NULL);
    return g_path_get_basename(absolute ? absolute : folder);
}

WeftArchive *
weft_archive_open(const char *path, GError **error)
{
    g_autoptr(WeftArchive) archive = g_new0(WeftArchive, 1);

    archive->anchor_path = weft_anchor_find(path, error);
    if (!archive->anchor_path)
        return NULL;

    const gboolean is_packed = weft_packed_is_file(archive->anchor_path);
    const char *suffix = is_packed ? WEFT_PACK_SUFFIX : WEFT_ANCHOR_SUFFIX;

    archive->stem = g_strdup(archive->anchor_path);
    if (g_str_has_suffix(archive->stem, suffix))
        archive->stem[strlen(archive->stem) - strlen(suffix)] = '\0';
    archive->title = dup_title(archive);
    if (is_packed)
        return weft_packed_open(archive, error) ? g_steal_pointer(&archive) : NULL;

    if (!weft_archive_check_file(archive->anchor_path, error))
        return NULL;
    if (!read_anchor(archive)) {
        g_set_error(
            error, WEFT_ERROR, WEFT_ERROR_DAMAGED,
            _("The anchor file “%s” is damaged, or needs a feature that this OTF2 library lacks."),
            archive->anchor_path);
        return NULL;
    }
    return g_steal_pointer(&archive);
}

void
weft_archive_free(WeftArchive *archive)
{
    if (archive->pack)
        weft_pack_clear(archive->pack);
    g_free(archive->pack);
    g_clear_pointer(&archive->file, g_mapped_file_unref);
    g_free(archive->anchor_path);
    g_free(archive->stem);
    g_free(archive->creator);
    g_free(archive->title);
    g_free(archive);
}

char *
weft_archive_dup_definitions_path(const WeftArchive *archive)
{
    return archive->pack ? g_strdup(archive->anchor_path)
                         : g_strconcat(archive->stem, ".def", NULL);
}

char *
weft_archive_dup_events_path(const WeftArchive *archive, OTF2_LocationRef location)
{
    return g_strdup_printf("%s/%" G_GUINT64_FORMAT ".evt", archive->stem, location);
}

char *
weft_archive_dup_local_definitions_path(const WeftArchive *archive, OTF2_LocationRef location)
{
    return g_strdup_printf("%s/%" G_GUINT64_FORMAT ".def", archive->stem, location);
}

gboolean
weft_archive_check_file(const char *path, GError **error)
{
    /* Anchors have a zero after the marks, and files that were copied as text a newline. */
    static const guint8 ending[] = {WEFT_MARK_END_OF_FILE, WEFT_MARK_END_OF_BUFFER};
    guint8 tail[sizeof ending + 3];
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);

    if (descriptor < 0) {
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_UNREADABLE, _("Cannot read “%s”: %s."), path,
                    g_strerror(errno));
        return FALSE;
    }

    gboolean is_whole = lseek(descriptor, -(off_t)sizeof tail, SEEK_END) >= 0 &&
                        read(descriptor, tail, sizeof tail) == sizeof tail &&
                        memmem(tail, sizeof tail, ending, sizeof ending);
    close(descriptor);
    if (!is_whole && !weft_impostors_explain_file(path, error))
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_DAMAGED, _("“%s” is cut short or damaged."),
                    path);
    return is_whole;
}
