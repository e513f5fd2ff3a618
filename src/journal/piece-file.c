#include "config.h"

#include "journal/piece-file.h"

#include "journal/piece-maker.h"
#include "journal/thread-tally.h"

#include <errno.h>
#include <stdio.h>

/* The next of that type that is whole, or NULL. */
static const WeftPackedRecord *
find_next(WeftStream *stream, WeftRecordType type)
{
    for (const WeftRecord *record; (record = weft_stream_next(stream));) {
        const WeftPackedRecord *packed = WEFT_RECORD_AS(WeftPackedRecord, record);

        if (record->type == type && weft_record_holds(record, sizeof *packed, packed->length, 1))
            return packed;
    }
    return NULL;
}

static const WeftPackedRecord *
find_checkpoint(WeftJournal *journal, uint32_t id)
{
    WeftStream streams[] = {weft_journal_get_stream(journal, id + WEFT_EVEN_CHECKPOINT_STREAM),
                            weft_journal_get_stream(journal, id + WEFT_ODD_CHECKPOINT_STREAM)};
    const WeftPackedRecord *even = find_next(&streams[0], WEFT_RECORD_CHECKPOINT);
    const WeftPackedRecord *odd = find_next(&streams[1], WEFT_RECORD_CHECKPOINT);

    return !even || (odd && odd->generation > even->generation) ? odd : even;
}

/* False if some are missing. */
static bool
copy_pieces(WeftJournal *journal, uint32_t id, uint64_t count, FILE *file)
{
    WeftStream stream = weft_journal_get_stream(journal, id + WEFT_PIECES_STREAM);

    for (uint64_t number = 1; number <= count; number++) {
        const WeftPackedRecord *pieces = find_next(&stream, WEFT_RECORD_PIECES);

        if (!pieces || pieces->n_pieces != number)
            return false;
        fwrite(pieces->bytes, 1, pieces->length, file);
    }
    return true;
}

/* The segment counts only if it is what came after the checkpoint. */
static WeftStream
find_rest(WeftJournal *journal, uint32_t id, uint64_t generation)
{
    WeftStream stream = weft_journal_get_stream(journal, id);
    const WeftSegment *segment =
        stream.next_segment < journal->n_segments ? &journal->segments[stream.next_segment] : NULL;

    if (segment && segment->stream == id &&
        WEFT_RECORD_AS(WeftSegmentHeader, segment->start)->generation != generation)
        stream.next_segment = SIZE_MAX;
    return stream;
}

/* A later generation has a checkpoint before it, unless that is damaged. */
static bool
is_first_generation(WeftJournal *journal, uint32_t id)
{
    return find_rest(journal, id, 1).next_segment != SIZE_MAX;
}

static WeftStream
skip_pauses(WeftJournal *journal, size_t count)
{
    WeftStream stream = weft_journal_get_stream(journal, WEFT_DEFINITIONS_STREAM);

    for (const WeftRecord *record; count > 0 && (record = weft_stream_next(&stream));)
        count -= record->type == WEFT_RECORD_PAUSE;
    return stream;
}

static WeftNanoseconds
find_join(WeftJournal *journal, uint32_t id)
{
    WeftStream stream = weft_journal_get_stream(journal, id + WEFT_SEAT_STREAM);

    for (const WeftRecord *record; (record = weft_stream_next(&stream));) {
        if (record->type == WEFT_RECORD_SEAT)
            return WEFT_RECORD_AS(WeftSeatRecord, record)->join;
    }
    return 0;
}

static WeftNanoseconds
write_thread(WeftJournal *journal, uint32_t thread, WeftPulse pulse, FILE *file)
{
    const uint32_t id = WEFT_FIRST_THREAD_STREAM + thread;
    const WeftTeams no_teams = {0};
    const WeftPackedRecord *checkpoint = find_checkpoint(journal, id);
    WeftPieceMaker *maker = weft_piece_maker_new((WeftJournalPacking)journal->header.packing);
    WeftThreadTally *tally =
        journal->header.totals.are_kept ? weft_thread_tally_new(journal->header.totals) : NULL;
    WeftThreadWriter *writer = weft_thread_writer_new(&journal->header, &no_teams, thread,
                                                      tally ? &tally->output : &maker->output);
    WeftByteReader saved = weft_byte_reader_of(checkpoint ? checkpoint->bytes : NULL,
                                               checkpoint ? checkpoint->length : 0);
    WeftBytes rest = {0};
    const bool is_whole = !checkpoint
                              ? is_first_generation(journal, id)
                              : (weft_thread_writer_restore(writer, &saved) &&
                                 (tally ? weft_thread_tally_restore(tally, &saved)
                                        : copy_pieces(journal, id, checkpoint->n_pieces, file)));

    if (is_whole) {
        weft_bytes_put(&rest, saved.at, weft_byte_reader_get_left(&saved));
        weft_thread_writer_write(
            writer, find_rest(journal, id, checkpoint ? checkpoint->generation : 1),
            skip_pauses(journal, weft_thread_writer_count_pauses(writer)), true);
        weft_thread_writer_join(writer, tally ? find_join(journal, id) : 0);
        weft_thread_writer_end(writer, pulse);
    }
    if (tally && is_whole)
        weft_thread_tally_write(tally, &maker->output);
    if (tally)
        weft_thread_tally_free(tally);
    journal->is_damaged |= !is_whole;
    weft_packer_end_block(maker->packer);
    weft_piece_maker_take_ended(maker, &rest);
    if (rest.length > 0)
        fwrite(rest.data, 1, rest.length, file);

    const WeftNanoseconds last_time = weft_thread_writer_get_time(writer);
    weft_bytes_clear(&rest);
    weft_thread_writer_free(writer);
    weft_piece_maker_free(maker);
    return last_time;
}

bool
weft_piece_file_write(WeftJournal *journal, uint32_t thread, WeftPulse pulse, const char *path,
                      WeftNanoseconds *last_time, WeftFailure *failure)
{
    FILE *file = fopen(path, "wbe");

    if (!file)
        return weft_fail(failure, WEFT_FAILURE_UNWRITABLE, errno, path);
    fputs(WEFT_PIECES_MAGIC, file);
    *last_time = write_thread(journal, thread, pulse, file);

    const bool has_failed = ferror(file);
    return (fclose(file) == 0 && !has_failed) ||
           weft_fail(failure, WEFT_FAILURE_UNWRITABLE, errno, path);
}
