#include "config.h"

#include "trace/id-map.h"

enum {
    FIRST_SLOTS = 64,
};

static void
grow(WeftIdMap *map)
{
    g_autofree WeftIdSlot *old = map->slots;
    gsize n_old = old ? map->mask + 1 : 0;
    gsize n_new = MAX(n_old * 2, FIRST_SLOTS);

    map->slots = g_new0(WeftIdSlot, n_new);
    map->mask = n_new - 1;
    for (gsize i = 0; i < n_old; i++) {
        if (old[i].value_plus_one)
            *weft_id_map_probe(map, old[i].key) = old[i];
    }
}

guint64
weft_id_map_insert(WeftIdMap *map, guint64 key, guint64 value)
{
    if (!map->slots || map->length * 2 >= map->mask)
        grow(map);

    WeftIdSlot *slot = weft_id_map_probe(map, key);
    guint64 before = slot->value_plus_one - 1;

    map->length += before == WEFT_ID_ABSENT;
    *slot = (WeftIdSlot){key, value + 1};
    return before;
}

guint64
weft_id_map_remove(WeftIdMap *map, guint64 key)
{
    if (!map->slots)
        return WEFT_ID_ABSENT;

    WeftIdSlot *slots = map->slots;
    gsize mask = map->mask;
    gsize hole = (gsize)(weft_id_map_probe(map, key) - slots);
    guint64 before = slots[hole].value_plus_one - 1;

    if (before == WEFT_ID_ABSENT)
        return before;

    /* Pull back each later entry whose probe passes the hole, so that no tombstone is needed. */
    for (gsize at = (hole + 1) & mask; slots[at].value_plus_one; at = (at + 1) & mask) {
        gsize home = weft_id_hash(slots[at].key) & mask;

        if (((at - home) & mask) >= ((at - hole) & mask)) {
            slots[hole] = slots[at];
            hole = at;
        }
    }
    slots[hole].value_plus_one = 0;
    map->length--;
    return before;
}

gboolean
weft_id_map_next(const WeftIdMap *map, gsize *position, guint64 *key, guint64 *value)
{
    while (map->length > 0 && *position <= map->mask) {
        const WeftIdSlot *slot = &map->slots[(*position)++];

        if (slot->value_plus_one) {
            *key = slot->key;
            *value = slot->value_plus_one - 1;
            return TRUE;
        }
    }
    return FALSE;
}

void
weft_id_map_clear(WeftIdMap *map)
{
    g_free(map->slots);
    *map = (WeftIdMap){0};
}
