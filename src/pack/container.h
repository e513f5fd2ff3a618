/* The file around a packed run: a head, the body as one frame of zstd, and with exact timing a
 * frame for each block. Every frame has a checksum. */
#pragma once

#include "pack/body-writer.h"
#include "pack/pack.h"

/* Makes a block's exact times into their frame. Each must have been through this once. */
void weft_container_compress_times(WeftBlock *block);

/* All of the file but the blocks' times, which follow it in their order, and then @n_zeros zeros.
 */
void weft_container_write_head(const WeftFoldedRun *run, WeftBytes *head, size_t *n_zeros);

/* Leaves @file at the times. */
WeftPackStatus weft_container_read_body(WeftByteReader *file, WeftBytes *body);

/* Replaces the content of @times. False after damage. */
bool weft_container_read_times(WeftByteReader frame, WeftBytes *times);
