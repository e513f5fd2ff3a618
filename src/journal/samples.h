/* The samples of one process, by thread. They lie in one stream, as they were taken. */
#pragma once

#include "journal/reader.h"
#include "journal/sample-format.h"

typedef struct {
    WeftSampleRecord *items;
    size_t length;
} WeftThreadSamples;

/* One for each of its threads. It raises their number to include those that were only sampled. */
WeftThreadSamples *weft_journal_list_samples(WeftJournal *journal);
void weft_thread_samples_free(WeftThreadSamples *samples, uint32_t n_threads);
