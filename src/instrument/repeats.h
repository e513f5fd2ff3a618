/* Shortens a call that is the same as the last one from its site but for its times, as most
 * blocking calls in a loop are. Fresh pages of the journal cost more than all else that the
 * recorder does, and this needs a quarter of them. */
#pragma once

#include "instrument/sites.h"

/* Ends the call whose records begin at @start, in the current segment. */
static inline void
weft_repeats_end(WeftThread *thread, char *start, const WeftTimeRecord *leave)
{
    WeftStreamWriter *stream = &thread->stream;
    WeftEarlierCall *earlier = &thread->sites->calls[thread->site % WEFT_N_EARLIER_CALLS];
    uint64_t *words = (void *)start;
    const size_t n_words = (size_t)(stream->next - start) / WEFT_JOURNAL_WORD;
    const WeftNanoseconds duration = leave->time - WEFT_RECORD_AS(WeftTimeRecord, start)->time;
    bool is_same = earlier->n_segments == stream->n_segments && earlier->n_words == n_words &&
                   n_words <= (WEFT_MAX_SHORTENING - 1) * sizeof *leave / WEFT_JOURNAL_WORD &&
                   words - earlier->words <= UINT16_MAX && duration <= UINT32_MAX &&
                   earlier->words[0] == words[0];

    for (size_t i = sizeof(WeftTimeRecord) / WEFT_JOURNAL_WORD; is_same && i < n_words; i++)
        is_same = earlier->words[i] == words[i];
    if (!is_same) {
        *earlier = (WeftEarlierCall){words, (uint32_t)n_words, stream->n_segments};
        weft_stream_writer_append(stream, &leave->head, sizeof *leave);
        return;
    }

    /* One store turns the open call into the whole one. Until its other records are gone, they
     * stand between calls, where a reader ignores them. */
    char *const end = stream->next;
    stream->shortened += (uint64_t)(end - start);
    stream->next = start;
    weft_stream_writer_commit(
        stream, (WeftRecord){WEFT_RECORD_REPEAT, sizeof(WeftTimeRecord) / WEFT_JOURNAL_WORD,
                             (uint16_t)(words - earlier->words), (uint32_t)duration});
    for (uint64_t *word = (void *)stream->next; (char *)word < end; word++)
        __atomic_store_n(word, 0, __ATOMIC_RELEASE);
}
