/* Folds the events of one thread, still with its process's own ids and clock, into pieces. The
 * recorder does so as the program runs, and the converter with what was left at its end. */
#pragma once

#include "journal/format.h"
#include "pack/packer.h"
#include "pack/sieve.h"

/* A file of pieces starts with this, and has each as a part. */
#define WEFT_PIECES_MAGIC "WEFTPIECES1"

typedef struct {
    WeftEventOutput output;
    bool is_exact;
    WeftPacker *packer;
    WeftBlockList ended;
    WeftSieve sieve;
} WeftPieceMaker;

WeftPieceMaker *weft_piece_maker_new(WeftJournalPacking packing);
void weft_piece_maker_free(WeftPieceMaker *maker);

/* Appends the blocks that have ended since the last time, each as a part. */
void weft_piece_maker_take_ended(WeftPieceMaker *maker, WeftBytes *pieces);

/* The same for the one that is open, if there is one. It stays open. */
void weft_piece_maker_copy_open(WeftPieceMaker *maker, WeftBytes *pieces);
