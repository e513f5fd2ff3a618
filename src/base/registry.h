/* Numbers distinct keys, which are any bytes, in the order in which they are first seen. All zeros
 * is an empty registry. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint32_t number;
    size_t size;
    const void *bytes; /* A copy, followed by a zero. */
} WeftRegistered;

typedef struct {
    uint32_t hash;
    uint32_t number_plus_one; /* 0 if it is free */
} WeftRegistrySlot;

typedef struct {
    WeftRegistrySlot *slots;
    size_t n_slots;           /* a power of two */
    WeftRegistered **entries; /* by number */
    uint32_t length;
} WeftRegistry;

/* A key is new if its number is the length that the registry had before. */
uint32_t weft_registry_add(WeftRegistry *registry, const void *bytes, size_t size);
uint32_t weft_registry_add_text(WeftRegistry *registry, const char *text);

/* UINT32_MAX if it is not there. */
uint32_t weft_registry_find(const WeftRegistry *registry, const void *bytes, size_t size);
void weft_registry_clear(WeftRegistry *registry);
