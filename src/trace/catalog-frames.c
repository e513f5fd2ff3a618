/* The stacks that samples refer to. Contexts that differ only in their lines become one. */
#include "config.h"

#include "trace/catalog.h"

static const WeftContextDefinition *
get_context(const WeftCatalog *catalog, guint32 position)
{
    return WEFT_DEFINITION(catalog->definitions, WEFT_DEFINED_CONTEXTS, WeftContextDefinition,
                           position);
}

/* Its code for reading clocks has no names, and counts for the function of libc that calls it. */
static gboolean
is_of_kernel(const WeftCatalog *catalog, WeftRegionId region)
{
    return g_str_has_prefix(catalog->names->str + catalog->model->regions[region].name,
                            "linux-vdso");
}

static WeftFrameId
get_frame(GArray *frames, WeftIdMap *known, WeftFrameId parent, WeftRegionId region)
{
    const guint64 key = weft_id_pair(parent, region);

    if (weft_id_map_lookup(known, key) == WEFT_ID_ABSENT) {
        const WeftFrame frame = {
            parent, region,
            parent == WEFT_NONE ? 1 : g_array_index(frames, WeftFrame, parent).depth + 1};

        weft_id_map_insert(known, key, frames->len);
        g_array_append_val(frames, frame);
    }
    return (WeftFrameId)weft_id_map_lookup(known, key);
}

void
weft_catalog_add_frames(WeftCatalog *catalog)
{
    const guint32 count =
        weft_global_definitions_count(catalog->definitions, WEFT_DEFINED_CONTEXTS);
    g_autoptr(GArray) frames = g_array_new(FALSE, FALSE, sizeof(WeftFrame));
    g_autofree guint32 *chain = g_new(guint32, count + 1);
    g_autofree guint8 *is_seen = g_new0(guint8, count + 1);
    g_auto(WeftIdMap) known = {0};

    catalog->frames = g_new(WeftFrameId, count + 1);
    for (guint32 position = 0; position < count; position++)
        catalog->frames[position] = WEFT_NONE;
    for (guint32 first = 0; first < count; first++) {
        guint32 length = 0;
        guint32 at = first;

        /* A cycle is cut where it closes, since that context has no frame yet. */
        for (; at != WEFT_NONE && !is_seen[at];
             at = weft_global_definitions_find(catalog->definitions, WEFT_DEFINED_CONTEXTS,
                                               get_context(catalog, at)->parent)) {
            is_seen[at] = TRUE;
            chain[length++] = at;
        }
        for (WeftFrameId frame = at == WEFT_NONE ? WEFT_NONE : catalog->frames[at]; length-- > 0;) {
            const OTF2_RegionRef region = get_context(catalog, chain[length])->region;

            if (frame == WEFT_NONE ||
                !is_of_kernel(catalog, weft_catalog_find_region(catalog, region)))
                frame = get_frame(frames, &known, frame, weft_catalog_find_region(catalog, region));
            catalog->frames[chain[length]] = frame;
        }
    }
    catalog->model->n_frames = frames->len;
    catalog->model->frames = weft_store_copy_array(catalog->model->store, WeftFrame, frames);
}
