/* A hash table from one 64-bit id to another.
 *
 * The loader looks something up for nearly every event. GHashTable would need an allocation for
 * each 64-bit key and an indirect call for each probe; this is open addressing, inlined.
 *
 * All zeros is an empty map. Invariant: it is at most half full, so every probe ends. */
#pragma once

#include <glib.h>

/* What a lookup gives for a missing key. It cannot be stored as a value. */
#define WEFT_ID_ABSENT G_MAXUINT64

typedef struct {
    guint64 key;
    guint64 value_plus_one; /* 0 marks a free slot. */
} WeftIdSlot;

typedef struct {
    WeftIdSlot *slots;
    gsize mask;
    gsize length;
} WeftIdMap;

static inline guint64
weft_id_pair(guint32 high, guint32 low)
{
    return (guint64)high << 32 | low;
}

static inline guint64
weft_id_hash(guint64 key)
{
    key = (key ^ key >> 29) * G_GUINT64_CONSTANT(0x9E3779B97F4A7C15);
    return key ^ key >> 32;
}

/* The slot that holds @key, or the free one where it belongs. The map must have slots. */
static inline WeftIdSlot *
weft_id_map_probe(const WeftIdMap *map, guint64 key)
{
    gsize at = weft_id_hash(key) & map->mask;

    while (map->slots[at].value_plus_one && map->slots[at].key != key)
        at = (at + 1) & map->mask;
    return &map->slots[at];
}

static inline guint64
weft_id_map_lookup(const WeftIdMap *map, guint64 key)
{
    return map->slots ? weft_id_map_probe(map, key)->value_plus_one - 1 : WEFT_ID_ABSENT;
}

/* Both return the value that the key had before, or WEFT_ID_ABSENT. */
guint64 weft_id_map_insert(WeftIdMap *map, guint64 key, guint64 value);
guint64 weft_id_map_remove(WeftIdMap *map, guint64 key);

/* Steps through the entries in no particular order. Start with *position at 0. */
gboolean weft_id_map_next(const WeftIdMap *map, gsize *position, guint64 *key, guint64 *value);

void weft_id_map_clear(WeftIdMap *map);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeftIdMap, weft_id_map_clear)
