/* From an MPI handle to what the recorder knows of it. Handles are pointers in one MPI and integers
 * in another, and come back after they are freed. All zeros is an empty map. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef uintptr_t WeftHandle;

#define WEFT_HANDLE(handle) ((WeftHandle)(handle))

/* Embed it at the head of a struct. */
typedef struct WeftHandleEntry WeftHandleEntry;
struct WeftHandleEntry {
    WeftHandle handle;
    WeftHandleEntry *next; /* in its bucket */
};

typedef struct {
    WeftHandleEntry **buckets;
    size_t mask;
    size_t length;
} WeftHandleMap;

/* The link that points to the entry of @handle, or the NULL that ends its bucket. */
static inline WeftHandleEntry **
weft_handle_map_probe(const WeftHandleMap *map, WeftHandle handle)
{
    WeftHandleEntry **link =
        &map->buckets[(handle * UINT64_C(0x9E3779B97F4A7C15) >> 32) & map->mask];

    while (*link && (*link)->handle != handle)
        link = &(*link)->next;
    return link;
}

static inline WeftHandleEntry *
weft_handle_map_find(const WeftHandleMap *map, WeftHandle handle)
{
    return map->buckets ? *weft_handle_map_probe(map, handle) : NULL;
}

/* The map must not have the entry's handle. False if there is no memory for it. */
bool weft_handle_map_add(WeftHandleMap *map, WeftHandleEntry *entry);

/* Returns the entry that it had, or NULL. */
WeftHandleEntry *weft_handle_map_remove(WeftHandleMap *map, WeftHandle handle);
