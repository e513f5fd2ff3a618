#include "config.h"

#include "instrument/mpi/handle-map.h"

#include <stdlib.h>

enum {
    FIRST_BUCKETS = 64,
};

static void
link_entry(const WeftHandleMap *map, WeftHandleEntry *entry)
{
    entry->next = NULL;
    *weft_handle_map_probe(map, entry->handle) = entry;
}

/* Without memory the buckets only get longer. */
static __attribute__((noinline)) void
grow(WeftHandleMap *map)
{
    const size_t n_old = map->buckets ? map->mask + 1 : 0;
    const size_t n_new = n_old ? 2 * n_old : FIRST_BUCKETS;
    WeftHandleMap grown = {calloc(n_new, sizeof(WeftHandleEntry *)), n_new - 1, map->length};

    if (!grown.buckets)
        return;
    for (size_t bucket = 0; bucket < n_old; bucket++) {
        for (WeftHandleEntry *entry = map->buckets[bucket], *next; entry; entry = next) {
            next = entry->next;
            link_entry(&grown, entry);
        }
    }
    free(map->buckets);
    *map = grown;
}

bool
weft_handle_map_add(WeftHandleMap *map, WeftHandleEntry *entry)
{
    if (map->length >= map->mask)
        grow(map);
    if (!map->buckets)
        return false;
    link_entry(map, entry);
    map->length++;
    return true;
}

WeftHandleEntry *
weft_handle_map_remove(WeftHandleMap *map, WeftHandle handle)
{
    WeftHandleEntry **link = map->buckets ? weft_handle_map_probe(map, handle) : NULL;
    WeftHandleEntry *entry = link ? *link : NULL;

    if (entry) {
        *link = entry->next;
        map->length--;
    }
    return entry;
}
