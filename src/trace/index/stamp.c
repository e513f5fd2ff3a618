#include "config.h"

#include "trace/index/stamp.h"

#include "trace/id-map.h"

#include <sys/stat.h>

enum {
    /* To look at more files would hold up the first picture on a cluster's file system. */
    N_SAMPLED = 4096,
    /* What an event of a packed run would take in OTF2. */
    BYTES_PER_EVENT = 12,
};

/* Takes @path, and returns its size. */
static guint64
add_file(WeftStamp *stamp, char *path)
{
    struct stat status = {0};
    const gboolean is_file = stat(path, &status) == 0 && !S_ISDIR(status.st_mode);
    const guint64 facts[] = {is_file ? (guint64)status.st_size : 0, (guint64)status.st_mtim.tv_sec,
                             (guint64)status.st_mtim.tv_nsec};

    g_free(path);
    for (guint i = 0; i < G_N_ELEMENTS(facts); i++)
        stamp->hash = weft_id_hash(stamp->hash + 1) ^ facts[i];
    return facts[0];
}

static guint64
add_location(WeftStamp *stamp, const WeftArchive *archive, OTF2_LocationRef id)
{
    if (archive->pack) {
        const gsize position = weft_pack_find_location(archive->pack, id);

        return position == SIZE_MAX ? 0
                                    : archive->pack->locations[position].n_events * BYTES_PER_EVENT;
    }
    add_file(stamp, weft_archive_dup_local_definitions_path(archive, id));
    return add_file(stamp, weft_archive_dup_events_path(archive, id));
}

static WeftStamp
take(const WeftArchive *archive, const WeftModel *model, WeftLocationId count, guint64 *sizes)
{
    WeftStamp stamp = {0};

    add_file(&stamp, g_strdup(archive->anchor_path));
    if (!archive->pack) {
        add_file(&stamp, weft_archive_dup_definitions_path(archive));
        add_file(&stamp, g_strdup(archive->stem));
    }
    for (guint64 i = 0; i < count; i++) {
        const guint64 id = i * model->n_locations / count;
        const guint64 size = add_location(&stamp, archive, model->locations[id].archive_id);

        stamp.bytes += size;
        if (sizes)
            sizes[id] = size;
    }
    if (count < model->n_locations)
        stamp.bytes = stamp.bytes / MAX(count, 1) * model->n_locations;
    return stamp;
}

WeftStamp
weft_stamp_sample(const WeftArchive *archive, const WeftModel *model)
{
    return take(archive, model, MIN(model->n_locations, N_SAMPLED), NULL);
}

WeftStamp
weft_stamp_take(const WeftArchive *archive, const WeftModel *model, guint64 *sizes)
{
    return take(archive, model, model->n_locations, sizes);
}
