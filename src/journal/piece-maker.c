#include "config.h"

#include "journal/piece-maker.h"

#include "journal/event-writer.h"
#include "pack/body-writer.h"

#include <stdlib.h>

enum {
    /* It is the program's memory. The pieces are folded again, with more, once the run has ended.
     */
    BLOCK_MEMORY = 1 << 20,
};

static void
put(WeftEventOutput *output, const WeftEvent *event, WeftEventValues values)
{
    WeftPieceMaker *maker = (WeftPieceMaker *)output;

    if (maker->is_exact || weft_sieve_pass(&maker->sieve, event, &values))
        weft_packer_add(maker->packer, event, values, NULL);
}

WeftPieceMaker *
weft_piece_maker_new(WeftJournalPacking packing)
{
    WeftPieceMaker *maker = weft_allocate(1, sizeof *maker);

    maker->output.put = put;
    maker->is_exact = packing == WEFT_PACKING_EXACT;
    maker->packer = weft_packer_new(
        &(WeftPackerOptions){maker->is_exact, BLOCK_MEMORY, WEFT_ATTRIBUTE_POLLED_TIME},
        &maker->ended);
    maker->sieve.stall_region = WEFT_LOCAL_STALL_REGION;
    maker->sieve.site_attribute = WEFT_ATTRIBUTE_SITE;
    maker->sieve.type_size_attribute = WEFT_ATTRIBUTE_TYPE_SIZE;
    return maker;
}

void
weft_piece_maker_free(WeftPieceMaker *maker)
{
    weft_packer_free(maker->packer);
    weft_block_list_clear(&maker->ended);
    free(maker);
}

static void
write_and_clear(WeftBlockList *list, bool is_exact, WeftBytes *pieces)
{
    WeftBytes piece = {0};

    for (size_t i = 0; i < list->n_blocks; i++) {
        piece.length = 0;
        weft_piece_write(&list->blocks[i], is_exact, &piece);
        weft_bytes_put_part(pieces, piece.data, piece.length);
    }
    weft_bytes_clear(&piece);
    weft_block_list_clear(list);
}

void
weft_piece_maker_take_ended(WeftPieceMaker *maker, WeftBytes *pieces)
{
    write_and_clear(&maker->ended, maker->is_exact, pieces);
}

void
weft_piece_maker_copy_open(WeftPieceMaker *maker, WeftBytes *pieces)
{
    WeftBlockList copies = {0};

    weft_packer_copy_block(maker->packer, &copies);
    write_and_clear(&copies, maker->is_exact, pieces);
}
