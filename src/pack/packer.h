/* Folds the events of one location into blocks. A regular run stays in one block however long it
 * is; in any other, a block ends when it has used its memory. */
#pragma once

#include "pack/block.h"
#include "pack/event.h"

typedef struct {
    bool is_exact;
    size_t block_memory;
    uint32_t timed_attribute; /* One whose values are ticks, or WEFT_NO_ATTRIBUTE. */
} WeftPackerOptions;

typedef struct WeftPacker WeftPacker;

/* It appends the blocks that end to @blocks, which the caller may empty at any time. */
WeftPacker *weft_packer_new(const WeftPackerOptions *options, WeftBlockList *blocks);
void weft_packer_free(WeftPacker *packer);

/* @known is the statistic that the time since the event before was rebuilt from, or NULL. An event
 * of a kind that is not known is left out. */
void weft_packer_add(WeftPacker *packer, const WeftEvent *event, WeftEventValues values,
                     const WeftStatistic *known);

/* Appends the open block, if there is one, to @copies as it stands. It stays open. */
void weft_packer_copy_block(WeftPacker *packer, WeftBlockList *copies);
void weft_packer_end_block(WeftPacker *packer);
