/* A packed run, opened for reading. It stays folded: an unfolder gives its events. It never
 * changes, so threads may share it. docs/packed-format.md defines the format. */
#pragma once

#include "pack/shape.h"
#include "pack/statistic.h"

#define WEFT_PACK_MAGIC "WEFTPACK"
#define WEFT_PACK_SUFFIX ".weftpack"

enum {
    WEFT_PACK_VERSION = 1,
    WEFT_PACK_MAX_LOCATIONS = 1 << 22,
    /* Attributes and counter readings count against the limit on events at this rate. */
    WEFT_PACK_VALUES_PER_EVENT = 16,
};

typedef enum {
    WEFT_PACK_OPENED,
    WEFT_PACK_FOREIGN, /* It is no packed run. */
    WEFT_PACK_NEWER,
    WEFT_PACK_CUT,
    WEFT_PACK_DAMAGED,
    WEFT_PACK_TOO_LARGE, /* for the limits that are fixed */
    WEFT_PACK_NO_MEMORY,
} WeftPackStatus;

typedef struct {
    WeftByteReader bytes;
    WeftShapeSize size;
    /* With summary timing: its slots, where the last is there once for each shape before it. */
    size_t first_slot;
    size_t n_gaps;
} WeftPackShape;

typedef struct {
    WeftStatistic statistic;
    uint64_t previous; /* For a gap, the shape before. */
} WeftPackSlot;

typedef struct {
    uint64_t n_events;
    uint64_t n_values;
    WeftByteReader bytes; /* Its shapes, then its rows. */
    size_t n_blocks;
    size_t n_columns;
    struct WeftFirstValues {
        uint64_t common;
        uint64_t *by_block; /* NULL if all blocks have that one. */
    } * firsts;
} WeftPackPattern;

typedef struct {
    const WeftPackPattern *pattern;
    size_t member; /* How many earlier blocks have that pattern. */
    uint64_t gap;
    WeftByteReader times; /* With summary timing, its factors and own means. */
} WeftPackBlock;

typedef struct {
    uint64_t id;
    uint64_t n_events;
    uint32_t flaws;
    size_t first_block;
    size_t n_blocks;
} WeftPackLocation;

typedef struct {
    bool is_exact;
    bool are_times_compressed;
    const char *creator;
    uint64_t origin;
    uint64_t n_events; /* These two stop at UINT64_MAX. */
    uint64_t n_values;
    WeftByteReader definitions;
    WeftPackLocation *locations; /* by rising id */
    size_t n_locations;
    WeftPackBlock *blocks;
    size_t n_blocks;
    WeftPackPattern *patterns;
    size_t n_patterns;
    WeftPackShape *shapes;
    size_t n_shapes;
    WeftPackSlot *slots;
    size_t n_slots;
    WeftBytes body;
} WeftPack;

/* The bytes must last as long as the pack. It is to be cleared also after a failure. Nothing that
 * these do takes longer for a longer run, so the caller can still refuse it by its size. */
WeftPackStatus weft_pack_open(WeftPack *pack, const uint8_t *bytes, size_t length);
WeftPackStatus weft_pack_open_piece(WeftPack *pack, WeftByteReader piece);
void weft_pack_clear(WeftPack *pack);

/* The position of a location, or SIZE_MAX. */
size_t weft_pack_find_location(const WeftPack *pack, uint64_t id);

/* What a block's times say before its own means, if it has any. */
typedef struct {
    double work;
    double wait;
    size_t n_own_means;
} WeftBlockFactors;

WeftBlockFactors weft_block_factors_read(WeftByteReader *times);
