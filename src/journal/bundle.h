/* What some of a launch's processes have to say together, as it travels up the tree.
 *
 * A bundle is a set of entries. Each is known by its kind, its bytes and the entries that it refers
 * to, and remembers its origin: the lowest rank that has it, and its position there. Merging is the
 * union that keeps the lesser origin. That is associative and commutative, so the whole set, in the
 * order of its origins, is the same for any tree. Merging costs what is merged in, not what is
 * there already. */
#pragma once

#include "base/registry.h"
#include "pack/bytes.h"

/* An entry's position in one bundle. It refers only to earlier ones. */
typedef uint32_t WeftEntryId;

#define WEFT_NO_ENTRY UINT32_MAX

enum {
    WEFT_BUNDLE_VERSION = 2,
    WEFT_MAX_REFERENCES = 3,
};

typedef struct {
    uint32_t kind;
    uint32_t n_references;
    WeftEntryId references[WEFT_MAX_REFERENCES]; /* Some may be WEFT_NO_ENTRY. */
    const void *bytes; /* From a bundle they are aligned, and followed by a zero. */
    size_t size;
    uint32_t rank;
    uint64_t note; /* It does not tell entries apart; that of the origin is kept. */
} WeftBundleEntry;

typedef struct {
    uint32_t rank;
    uint32_t position;
    uint64_t note;
} WeftEntryOrigin;

/* All zeros is empty. */
typedef struct {
    WeftRegistry keys;
    WeftEntryOrigin *origins;
    uint32_t n_processes;
    WeftBytes scratch;
} WeftBundle;

/* For each entry of a bundle that was merged in, its id in the result. Free the ids. */
typedef struct {
    WeftEntryId *ids;
    uint32_t length;
} WeftEntryMap;

void weft_bundle_clear(WeftBundle *bundle);

static inline uint32_t
weft_bundle_get_length(const WeftBundle *bundle)
{
    return bundle->keys.length;
}

/* A process adds its own entries to an empty bundle, before any other is merged into that. */
WeftEntryId weft_bundle_add(WeftBundle *bundle, const WeftBundleEntry *entry);
WeftBundleEntry weft_bundle_get(const WeftBundle *bundle, WeftEntryId id);

void weft_bundle_write(const WeftBundle *bundle, WeftBytes *bytes);

/* Merges in one that was written. False if that is damaged, or of another version. */
bool weft_bundle_merge(WeftBundle *bundle, WeftByteReader *written, WeftEntryMap *map);

/* All ids in the order of their origins, which also has each after those that it refers to. Free
 * the result. */
WeftEntryId *weft_bundle_sort(const WeftBundle *bundle);
