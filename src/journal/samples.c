#include "config.h"

#include "journal/samples.h"

#include <stdlib.h>

static const WeftSampleRecord *
find_next(WeftStream *stream)
{
    for (const WeftRecord *record; (record = weft_stream_next(stream));) {
        if (record->type == WEFT_RECORD_SAMPLE)
            return WEFT_RECORD_AS(WeftSampleRecord, record);
    }
    return NULL;
}

WeftThreadSamples *
weft_journal_list_samples(WeftJournal *journal)
{
    const uint64_t most = weft_journal_get_most_threads(journal);
    WeftStream stream = weft_journal_get_stream(journal, WEFT_SAMPLES_STREAM);
    WeftStream again = stream;

    for (const WeftSampleRecord *sample; (sample = find_next(&stream));) {
        if (sample->thread >= journal->n_threads && sample->thread < most)
            journal->n_threads = (uint32_t)sample->thread + 1;
    }

    WeftThreadSamples *samples = weft_allocate(journal->n_threads, sizeof *samples);
    for (const WeftSampleRecord *sample; (sample = find_next(&again));) {
        if (sample->thread < journal->n_threads)
            *WEFT_APPEND(samples[sample->thread].items, samples[sample->thread].length) = *sample;
    }
    return samples;
}

void
weft_thread_samples_free(WeftThreadSamples *samples, uint32_t n_threads)
{
    for (uint32_t thread = 0; thread < n_threads; thread++)
        free(samples[thread].items);
    free(samples);
}
