#include "config.h"

#include "trace/collection/staging.h"

#include "journal/thread-format.h"
#include "trace/collection/transport.h"
#include "trace/files.h"
#include "trace/trace-folder.h"

#include <errno.h>
#include <glib/gstdio.h>

/* The name has the version. */
#define SEAL_NAME "seal-1"

gboolean
weft_staging_seal(const char *staging, const WeftSeal *seal, GError **error)
{
    g_autofree char *path = g_build_filename(staging, SEAL_NAME, NULL);
    g_auto(WeftBytes) bytes = {0};

    weft_bytes_put_number(&bytes, seal->key);
    weft_bytes_put_number(&bytes, seal->world_size);
    weft_bytes_put_number(&bytes, seal->start);
    weft_bytes_put_number(&bytes, (guint64)seal->is_packed);
    weft_bytes_put_number(&bytes, seal->omissions.length);
    for (guint32 i = 0; i < seal->omissions.length; i++)
        weft_bytes_put_text(&bytes, seal->omissions.entries[i]->bytes);
    return weft_files_write(path, (const char *)bytes.data, bytes.length, error);
}

gboolean
weft_staging_read_seal(const char *staging, WeftSeal *seal)
{
    g_autofree char *path = g_build_filename(staging, SEAL_NAME, NULL);
    g_autofree char *bytes = NULL;
    gsize size = 0;

    *seal = (WeftSeal){0};
    if (!g_file_get_contents(path, &bytes, &size, NULL))
        return FALSE;

    WeftByteReader reader = weft_byte_reader_of((const guint8 *)bytes, size);
    seal->key = weft_read_number(&reader);
    seal->world_size = (guint32)weft_read_bounded(&reader, G_MAXUINT32);
    seal->start = weft_read_number(&reader);
    seal->is_packed = (gboolean)weft_read_bounded(&reader, TRUE);
    for (gsize left = weft_read_count(&reader); left > 0; left--)
        weft_registry_add_text(&seal->omissions, weft_read_text(&reader));
    return !reader.is_damaged;
}

gboolean
weft_staging_has_stopped(const char *staging)
{
    WeftSeal seal;
    const gboolean has_stopped =
        weft_staging_read_seal(staging, &seal) && weft_omissions_have_stopped(&seal.omissions);

    weft_registry_clear(&seal.omissions);
    return has_stopped;
}

gboolean
weft_staging_install(const char *staging, const char *destination, WeftRegistry *omissions,
                     GError **error)
{
    g_autofree char *path = g_build_filename(staging, SEAL_NAME, NULL);
    WeftSeal seal;
    const gboolean is_sealed = weft_staging_read_seal(staging, &seal);

    for (guint32 i = 0; i < seal.omissions.length; i++)
        weft_registry_add_text(omissions, seal.omissions.entries[i]->bytes);
    weft_registry_clear(&seal.omissions);

    /* The seal goes first, so that what an interruption leaves is made anew from the journals. */
    if (!is_sealed || g_unlink(path) != 0)
        return weft_files_fail_to_write(path, g_strerror(is_sealed ? errno : ENOENT), error);
    if (seal.is_packed)
        return weft_trace_folder_move_pack(staging, destination, error);
    if (!weft_trace_folder_move_archive(staging, destination, error))
        return FALSE;
    weft_trace_folder_remove_pack(destination);
    return TRUE;
}
