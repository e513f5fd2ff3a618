#include "config.h"

#include "journal/unrolling.h"

#include "journal/legacy.h"

#include <stdlib.h>

/* A thread's prologue, while it is written. */
typedef struct {
    WeftBytes *bytes;
    const WeftLegacyThread *own;
    size_t n_opened;
    const WeftRelicRecord *call; /* whose LEAVE is still to come, or NULL */
} Prologue;

/* Of each stream, only the newest that follow one another without a gap. */
static void
keep_unbroken(WeftJournal *journal)
{
    size_t n_kept = 0;
    size_t first = 0;

    for (size_t i = 0; i < journal->n_segments; i++) {
        const WeftSegment segment = journal->segments[i];
        const WeftSegment *before = n_kept > 0 ? &journal->segments[n_kept - 1] : NULL;

        if (segment.generation == 0 || segment.stream == WEFT_FREE_STREAM)
            continue;
        if (!before || before->stream != segment.stream)
            first = n_kept;
        else if (before->generation + 1 != segment.generation &&
                 segment.stream != WEFT_DEFINITIONS_STREAM)
            n_kept = first;
        journal->segments[n_kept++] = segment;
    }
    journal->n_segments = n_kept;
}

/* The last that is whole. */
static void
restore(WeftJournal *journal, WeftLegacy *legacy)
{
    WeftStream stream = weft_journal_get_stream(journal, WEFT_LEGACY_STREAM);
    WeftStream begun = {0};
    WeftStream whole = {0};
    const WeftRecord *record;

    while ((record = weft_stream_next(&stream))) {
        if (record->type == WEFT_RECORD_LEGACY_BEGIN)
            begun = stream;
        else if (record->type == WEFT_RECORD_LEGACY_END)
            whole = begun;
    }
    while (whole.journal && (record = weft_stream_next(&whole))) {
        /* A thread may have nothing left but its cut. */
        if (record->type == WEFT_RECORD_CUT && record->value == journal->n_threads)
            journal->n_threads++;
        weft_legacy_restore(legacy, record, journal->n_threads);
        if (record->type == WEFT_RECORD_LEGACY_END)
            break;
    }
}

/* Its segments from its cut on. If that one is missing, so are its counts. */
static WeftJournal
view_thread(WeftJournal *journal, WeftLegacy *legacy, uint32_t thread)
{
    const uint32_t stream = WEFT_FIRST_THREAD_STREAM + thread;
    WeftCutRecord *cut = &weft_legacy_get_thread(legacy, thread)->cut;
    size_t first = weft_journal_get_stream(journal, stream).next_segment;

    while (first < journal->n_segments && journal->segments[first].stream == stream &&
           journal->segments[first].generation < cut->generation)
        first++;

    WeftJournal view = {.segments = journal->segments + first};
    while (first + view.n_segments < journal->n_segments &&
           view.segments[view.n_segments].stream == stream)
        view.n_segments++;
    if (view.n_segments > 0 &&
        (view.segments->generation != cut->generation || cut->n_cut % WEFT_JOURNAL_WORD != 0 ||
         cut->n_cut > view.segments->size - sizeof(WeftSegmentHeader))) {
        journal->is_damaged = true;
        cut->generation = view.segments->generation;
        cut->n_cut = 0;
    }
    return view;
}

static void
put_record(Prologue *prologue, WeftRecord *record, size_t size)
{
    record->words = (uint8_t)(size / WEFT_JOURNAL_WORD);
    weft_bytes_put(prologue->bytes, record, size);
}

static void
put_item(Prologue *prologue, const WeftRelicRecord *relic)
{
    weft_bytes_put(prologue->bytes, relic->words, weft_record_get_size(&relic->item));
}

/* Ends the call in hand, and opens what had begun by @time. */
static void
go_on_to(Prologue *prologue, WeftNanoseconds time)
{
    const WeftRelicRecord *call = prologue->call;

    if (call)
        put_record(prologue,
                   &(WeftTimeRecord){{WEFT_RECORD_LEAVE, 0, call->head.small}, call->end}.head,
                   sizeof(WeftTimeRecord));
    prologue->call = NULL;
    for (; prologue->n_opened < prologue->own->n_open; prologue->n_opened++) {
        const WeftRelicRecord *open = &prologue->own->open[prologue->n_opened];

        if (WEFT_RECORD_AS(WeftTimeRecord, open->words)->time > time)
            break;
        put_item(prologue, open);
    }
}

/* The counts from @first up to @end, and among them what was received by a request whose start is
 * forgotten. */
static void
put_counts(Prologue *prologue, const WeftRelicRecord *first, const WeftRelicRecord *end,
           WeftNanoseconds time)
{
    for (const WeftRelicRecord *relic = first; relic < end; relic++) {
        WeftTimedSkippedRecord record = {
            weft_relic_is_count(relic) ? relic->tally : weft_record_to_skipped(&relic->item), time};

        if (record.skipped.count > 0) {
            go_on_to(prologue, time);
            put_record(prologue, &record.skipped.head, sizeof record);
        }
    }
}

static void
put_relic(Prologue *prologue, const WeftRelicRecord *relic)
{
    const bool is_of_call = relic->enter.head.type == WEFT_RECORD_ENTER;
    WeftTimeRecord enter = relic->enter;

    if (!is_of_call || !prologue->call || prologue->call->enter.time != enter.time) {
        go_on_to(prologue, enter.time);
        if (is_of_call)
            put_record(prologue, &enter.head, sizeof enter);
    }
    prologue->call = is_of_call ? relic : NULL;
    put_item(prologue, relic);
    if (is_of_call && relic->request)
        put_record(prologue, &(WeftRequestRecord){{WEFT_RECORD_REQUEST}, relic->request}.head,
                   sizeof(WeftRequestRecord));
}

/* Counts go with the relic that follows them, so that they keep their order. */
static void
write_prologues(const WeftLegacy *legacy, WeftUnrolling *unrolling)
{
    Prologue *prologues = weft_allocate(unrolling->n_threads, sizeof *prologues);
    const WeftRelicRecord *const end = legacy->relics + legacy->n_relics;
    const WeftRelicRecord *counts = legacy->relics;

    for (uint32_t i = 0; i < unrolling->n_threads; i++) {
        prologues[i] = (Prologue){&unrolling->prologues[i], &legacy->threads[i]};
        weft_bytes_put(prologues[i].bytes, &(WeftSegmentHeader){0}, sizeof(WeftSegmentHeader));
    }
    for (const WeftRelicRecord *relic = counts; relic < end; relic++) {
        if (weft_relic_is_count(relic) || relic->head.small == WEFT_RELIC_IS_EARLY_END)
            continue;

        Prologue *own =
            &prologues[relic->head.value < unrolling->n_threads ? relic->head.value : 0];
        put_counts(own, counts, relic, relic->enter.time);
        put_relic(own, relic);
        counts = relic + 1;
    }
    put_counts(prologues, counts, end, legacy->until - 1);
    /* A call that was under way must come after all those counts. */
    for (uint32_t i = 0; i < unrolling->n_threads; i++) {
        WeftTimedSkippedRecord mark = {{{WEFT_RECORD_SKIPPED}}, legacy->until};

        go_on_to(&prologues[i], UINT64_MAX);
        put_record(&prologues[i], &mark.skipped.head, sizeof mark);
    }
    free(prologues);
}

static void
put_pause(WeftBytes *pauses, bool is_on, WeftNanoseconds time)
{
    const WeftTimeRecord record = {{WEFT_RECORD_PAUSE, sizeof record / WEFT_JOURNAL_WORD, is_on},
                                   time};

    weft_bytes_put(pauses, &record, sizeof record);
}

static void
list_pauses(WeftJournal *journal, WeftNanoseconds until, WeftBytes *pauses)
{
    WeftStream stream = weft_journal_get_stream(journal, WEFT_DEFINITIONS_STREAM);
    WeftStream later = stream;
    bool is_paused = false;

    for (const WeftRecord *record; (record = weft_stream_next(&stream));) {
        if (record->type == WEFT_RECORD_PAUSE &&
            WEFT_RECORD_AS(WeftTimeRecord, record)->time <= until) {
            is_paused = record->small;
            later = stream;
        }
    }
    put_pause(pauses, true, journal->header.start_time);
    if (!is_paused)
        put_pause(pauses, false, until);
    for (const WeftRecord *record; (record = weft_stream_next(&later));) {
        if (record->type == WEFT_RECORD_PAUSE)
            put_pause(pauses, record->small, WEFT_RECORD_AS(WeftTimeRecord, record)->time);
    }
}

static void
replace_segments(WeftJournal *journal, WeftLegacy *legacy, const WeftUnrolling *unrolling)
{
    WeftSegment *segments = NULL;
    size_t count = 0;

    for (size_t i = 0;
         i < journal->n_segments && journal->segments[i].stream < WEFT_FIRST_THREAD_STREAM; i++)
        *WEFT_APPEND(segments, count) = journal->segments[i];
    for (uint32_t thread = 0; thread < unrolling->n_threads; thread++) {
        const WeftBytes *prologue = &unrolling->prologues[thread];
        const WeftJournal view = view_thread(journal, legacy, thread);

        *WEFT_APPEND(segments, count) = (WeftSegment){WEFT_FIRST_THREAD_STREAM + thread, 0,
                                                      (char *)prologue->data, prologue->length};
        for (size_t i = 0; i < view.n_segments; i++) {
            view.segments[i].n_cut = i == 0 ? legacy->threads[thread].cut.n_cut : 0;
            *WEFT_APPEND(segments, count) = view.segments[i];
        }
    }
    for (size_t i = 0; i < journal->n_segments; i++) {
        if (journal->segments[i].stream == WEFT_SAMPLES_STREAM)
            *WEFT_APPEND(segments, count) = journal->segments[i];
    }
    free(journal->segments);
    journal->segments = segments;
    journal->n_segments = count;
}

/* All threads begin at one time, or their messages and teams would not fit together. */
static void
unroll(WeftJournal *journal, WeftLegacy *legacy, WeftUnrolling *unrolling)
{
    const WeftNanoseconds until = legacy->until;

    unrolling->n_threads = journal->n_threads;
    unrolling->prologues = weft_allocate(journal->n_threads, sizeof(WeftBytes));
    unrolling->n_forks = weft_allocate(journal->n_threads, sizeof(uint64_t));
    for (uint32_t thread = 0; thread < journal->n_threads; thread++) {
        WeftJournal view = view_thread(journal, legacy, thread);

        if (view.n_segments > 0)
            weft_legacy_take(legacy, thread, &view, view.n_segments, until);
        journal->is_damaged |= view.is_damaged;
        unrolling->n_forks[thread] = legacy->threads[thread].cut.n_forks;
    }
    weft_legacy_settle(legacy, SIZE_MAX);
    write_prologues(legacy, unrolling);
    list_pauses(journal, until, &unrolling->pauses);
    replace_segments(journal, legacy, unrolling);
}

WeftUnrolling
weft_unrolling_begin(WeftJournal *journal)
{
    WeftUnrolling unrolling = {0};

    if (!(journal->header.traits & WEFT_JOURNAL_IS_RING))
        return unrolling;

    WeftLegacy *legacy = weft_allocate(1, sizeof *legacy);
    keep_unbroken(journal);
    restore(journal, legacy);
    if (legacy->until > 0)
        unroll(journal, legacy, &unrolling);
    for (uint32_t thread = 0; thread < journal->n_threads && legacy->until == 0; thread++)
        view_thread(journal, legacy, thread);
    weft_legacy_clear(legacy);
    free(legacy);
    return unrolling;
}

WeftStream
weft_unrolling_get_pauses(const WeftUnrolling *unrolling, WeftJournal *journal)
{
    return unrolling->pauses.length > 0
               ? weft_stream_of_records(journal, unrolling->pauses.data, unrolling->pauses.length)
               : weft_journal_get_stream(journal, WEFT_DEFINITIONS_STREAM);
}

void
weft_unrolling_clear(WeftUnrolling *unrolling)
{
    for (uint32_t thread = 0; thread < unrolling->n_threads; thread++)
        weft_bytes_clear(&unrolling->prologues[thread]);
    free(unrolling->prologues);
    free(unrolling->n_forks);
    weft_bytes_clear(&unrolling->pauses);
}
