#include "config.h"

#include "base/registry.h"

#include "base/hash.h"
#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

enum {
    FEWEST_SLOTS = 16,
};

static uint32_t
hash_key(const void *bytes, size_t size)
{
    const uint64_t hash = weft_hash_bytes(WEFT_HASH_START, bytes, size);

    return (uint32_t)(hash ^ hash >> 32);
}

/* The one that has the key, or else the free one that it would get. */
static WeftRegistrySlot *
find_slot(const WeftRegistry *registry, uint32_t hash, const void *bytes, size_t size)
{
    for (size_t at = hash;; at++) {
        WeftRegistrySlot *slot = &registry->slots[at & (registry->n_slots - 1)];

        if (slot->number_plus_one == 0)
            return slot;
        if (slot->hash != hash)
            continue;

        const WeftRegistered *entry = registry->entries[slot->number_plus_one - 1];
        if (entry->size == size && (size == 0 || memcmp(entry->bytes, bytes, size) == 0))
            return slot;
    }
}

uint32_t
weft_registry_find(const WeftRegistry *registry, const void *bytes, size_t size)
{
    return registry->slots
               ? find_slot(registry, hash_key(bytes, size), bytes, size)->number_plus_one - 1
               : UINT32_MAX;
}

static void
double_slots(WeftRegistry *registry)
{
    const size_t count = registry->n_slots ? 2 * registry->n_slots : FEWEST_SLOTS;
    WeftRegistrySlot *slots = weft_allocate(count, sizeof *slots);

    for (size_t i = 0; i < registry->n_slots; i++) {
        size_t at = registry->slots[i].hash;

        if (registry->slots[i].number_plus_one == 0)
            continue;
        while (slots[at & (count - 1)].number_plus_one != 0)
            at++;
        slots[at & (count - 1)] = registry->slots[i];
    }
    free(registry->slots);
    registry->slots = slots;
    registry->n_slots = count;
}

uint32_t
weft_registry_add(WeftRegistry *registry, const void *bytes, size_t size)
{
    const uint32_t hash = hash_key(bytes, size);

    if (registry->length >= registry->n_slots / 2)
        double_slots(registry);

    WeftRegistrySlot *slot = find_slot(registry, hash, bytes, size);
    if (slot->number_plus_one != 0)
        return slot->number_plus_one - 1;

    WeftRegistered *entry = weft_allocate(1, sizeof *entry + size + 1);
    *entry = (WeftRegistered){registry->length, size, entry + 1};
    if (size > 0)
        memcpy(entry + 1, bytes, size);
    registry->entries = weft_grow(registry->entries, registry->length, sizeof(WeftRegistered *));
    registry->entries[registry->length++] = entry;
    *slot = (WeftRegistrySlot){hash, registry->length};
    return entry->number;
}

uint32_t
weft_registry_add_text(WeftRegistry *registry, const char *text)
{
    return weft_registry_add(registry, text, strlen(text));
}

void
weft_registry_clear(WeftRegistry *registry)
{
    for (uint32_t i = 0; i < registry->length; i++)
        free(registry->entries[i]);
    free(registry->slots);
    free(registry->entries);
    *registry = (WeftRegistry){0};
}
