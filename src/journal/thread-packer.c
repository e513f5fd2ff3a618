#include "config.h"

#include "journal/thread-packer.h"

#include "journal/piece-maker.h"
#include "journal/thread-tally.h"

#include <stdlib.h>

enum {
    /* An open block is written again at each turn, which is not worth it for a larger one. */
    MAX_OPEN_BYTES = 1 << 15,
    SEGMENT_PER_TALLY = 4,
    SPARE_BYTES = sizeof(WeftPackedRecord) + WEFT_JOURNAL_WORD,
};

struct WeftThreadPacker {
    WeftPieceMaker *maker; /* One of these two is NULL. */
    WeftThreadTally *tally;
    WeftTeams no_teams;
    WeftThreadWriter *writer;
    WeftStreamWriter checkpoints[2];
    WeftStreamWriter pieces;
    uint64_t n_pieces;
    WeftBytes ended;
    WeftBytes checkpoint;
};

WeftThreadPacker *
weft_thread_packer_new(const WeftStreamWriter *stream)
{
    WeftThreadPacker *packer = weft_allocate(1, sizeof *packer);
    WeftJournalWriter *journal = stream->journal;

    if (journal->header->totals.are_kept)
        packer->tally = weft_thread_tally_new(journal->header->totals);
    else
        packer->maker = weft_piece_maker_new((WeftJournalPacking)journal->header->packing);
    packer->writer = weft_thread_writer_new(
        journal->header, &packer->no_teams, stream->id - WEFT_FIRST_THREAD_STREAM,
        packer->tally ? &packer->tally->output : &packer->maker->output);
    if (packer->tally)
        weft_thread_writer_set_repeater(packer->writer, &packer->tally->repeats.repeater);
    packer->checkpoints[0] = (WeftStreamWriter){journal, stream->id + WEFT_EVEN_CHECKPOINT_STREAM};
    packer->checkpoints[1] = (WeftStreamWriter){journal, stream->id + WEFT_ODD_CHECKPOINT_STREAM};
    packer->pieces = (WeftStreamWriter){journal, stream->id + WEFT_PIECES_STREAM};
    return packer;
}

void
weft_thread_packer_free(WeftThreadPacker *packer)
{
    weft_stream_writer_close(&packer->checkpoints[0]);
    weft_stream_writer_close(&packer->checkpoints[1]);
    weft_stream_writer_close(&packer->pieces);
    weft_thread_writer_free(packer->writer);
    if (packer->tally)
        weft_thread_tally_free(packer->tally);
    else
        weft_piece_maker_free(packer->maker);
    weft_bytes_clear(&packer->ended);
    weft_bytes_clear(&packer->checkpoint);
    free(packer);
}

size_t
weft_thread_packer_count_pauses(const WeftThreadPacker *packer)
{
    return weft_thread_writer_count_pauses(packer->writer);
}

static void
convert(WeftThreadPacker *packer, const WeftStreamWriter *stream, const WeftTimeRecord *pauses,
        size_t n_pauses, WeftNanoseconds join)
{
    WeftSegment segment = {stream->id, stream->generation, (char *)stream->segment,
                           (size_t)(stream->next - (char *)stream->segment)};
    WeftJournal journal = {.segments = &segment, .n_segments = 1};
    const WeftStream pause_stream =
        weft_stream_of_records(&journal, pauses, n_pauses * sizeof *pauses);

    weft_thread_writer_write(packer->writer, weft_journal_get_stream(&journal, stream->id),
                             pause_stream, false);
    weft_thread_writer_join(packer->writer, join);
}

static void
append(WeftStreamWriter *stream, WeftRecordType type, uint32_t generation, uint64_t n_pieces,
       const WeftBytes *bytes)
{
    const WeftPackedRecord record = {{.type = (uint8_t)type}, generation, n_pieces, bytes->length};

    weft_stream_writer_append_long(stream, &record.head, sizeof record, bytes->data, bytes->length);
}

static void
save_pieces(WeftThreadPacker *packer, uint32_t generation)
{
    const size_t state_length = packer->checkpoint.length;

    if (!packer->maker->is_exact)
        weft_piece_maker_copy_open(packer->maker, &packer->checkpoint);
    if (packer->maker->is_exact || packer->checkpoint.length - state_length > MAX_OPEN_BYTES) {
        packer->checkpoint.length = state_length;
        weft_packer_end_block(packer->maker->packer);
    }
    weft_piece_maker_take_ended(packer->maker, &packer->ended);
    if (packer->ended.length > 0)
        append(&packer->pieces, WEFT_RECORD_PIECES, generation, ++packer->n_pieces, &packer->ended);
}

size_t
weft_thread_packer_get_patience(const WeftThreadPacker *packer)
{
    const size_t wanted = packer->tally ? SEGMENT_PER_TALLY * packer->checkpoint.length : 0;

    return wanted > WEFT_TURN_BYTES ? wanted - WEFT_TURN_BYTES : 0;
}

void
weft_thread_packer_turn(WeftThreadPacker *packer, WeftStreamWriter *stream,
                        const WeftTimeRecord *pauses, size_t n_pauses, WeftNanoseconds join)
{
    const uint32_t generation = stream->generation + 1;
    WeftStreamWriter *checkpoint = &packer->checkpoints[generation % 2];

    convert(packer, stream, pauses, n_pauses, join);
    packer->ended.length = packer->checkpoint.length = 0;
    weft_thread_writer_save(packer->writer, &packer->checkpoint);
    if (packer->tally)
        weft_thread_tally_save(packer->tally, &packer->checkpoint);
    else
        save_pieces(packer, generation);
    if (stream->journal->is_stopped)
        return;

    if (checkpoint->segment)
        weft_stream_writer_roll_back(checkpoint, (char *)(checkpoint->segment + 1));
    /* A tally grows by little at a time, and each segment that it outgrows stays in the file. */
    if (packer->tally &&
        (size_t)(checkpoint->end - checkpoint->next) < packer->checkpoint.length + SPARE_BYTES)
        weft_stream_writer_grow(checkpoint, 2 * packer->checkpoint.length + SPARE_BYTES);
    append(checkpoint, WEFT_RECORD_CHECKPOINT, generation, packer->n_pieces, &packer->checkpoint);
    if (checkpoint->segment)
        weft_stream_writer_renew(stream);
}
