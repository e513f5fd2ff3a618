#include "config.h"

#include "journal/legacy.h"

#include "journal/relic-table.h"

#include <stdlib.h>
#include <string.h>

typedef WeftRelicRecord Relic;

void
weft_legacy_clear(WeftLegacy *legacy)
{
    for (uint32_t i = 0; i < legacy->n_threads; i++)
        free(legacy->threads[i].open);
    for (size_t i = 0; i < WEFT_N_LEGACY_CALLS; i++)
        free(legacy->calls[i].items);
    free(legacy->threads);
    free(legacy->relics);
    free(legacy->table);
}

WeftLegacyThread *
weft_legacy_get_thread(WeftLegacy *legacy, uint32_t thread)
{
    for (uint32_t next = legacy->n_threads; next <= thread; next++)
        *WEFT_APPEND(legacy->threads, legacy->n_threads) = (WeftLegacyThread){
            {{WEFT_RECORD_CUT, sizeof(WeftCutRecord) / WEFT_JOURNAL_WORD, 0, next}, 1}};
    return &legacy->threads[thread];
}

static inline void
make_relic(Relic *relic, uint32_t thread, const WeftJournalCall *call, WeftCallItem item)
{
    const size_t size = weft_record_get_size(item.record);

    *relic = (Relic){{WEFT_RECORD_RELIC, sizeof(Relic) / WEFT_JOURNAL_WORD, 0, thread},
                     .request = item.request};
    if (call) {
        relic->head.small = call->leave ? call->leave->head.small : 0;
        relic->enter = (WeftTimeRecord){call->enter->head, call->start};
        relic->end = call->end;
    }
    for (size_t i = 0; i < size / WEFT_JOURNAL_WORD && i < WEFT_RELIC_WORDS; i++)
        relic->words[i] = ((const uint64_t *)(const void *)item.record)[i];
}

/* What it moved counts at the place where it was posted. */
static inline void
resolve(Relic *pending, const WeftRecord *end, WeftNanoseconds time)
{
    const WeftSkippedRecord tally =
        weft_record_to_skipped(end->type == WEFT_RECORD_RECEIVED ? end : &pending->item);

    pending->request = 0;
    pending->end = time;
    pending->tally = tally;
    if (tally.count == 0 || end->type == WEFT_RECORD_CANCELLED)
        pending->item.type = WEFT_RECORD_NONE;
}

static inline void
begin_request(WeftLegacy *legacy, uint32_t thread, const WeftJournalCall *call, WeftCallItem item)
{
    const WeftRelicKey key = weft_relic_key_of_request(item.request);
    WeftLegacyEntry *entry = weft_relic_table_probe(legacy, key);
    Relic *early = entry->key.kind ? &legacy->relics[entry->position] : NULL;
    Relic *relic = weft_relic_table_append(legacy, entry, key);

    make_relic(relic, thread, call, item);
    legacy->barrier = legacy->n_relics;
    if (early && early->request == item.request && early->head.small == WEFT_RELIC_IS_EARLY_END) {
        resolve(relic, &early->item, early->end);
        early->item.type = WEFT_RECORD_NONE;
    }
}

static inline void
end_request(WeftLegacy *legacy, uint32_t thread, const WeftJournalCall *call, WeftCallItem item)
{
    Relic *pending = weft_relic_table_find(legacy, weft_relic_key_of_request(item.request));
    Relic early;

    if (pending && pending->request == item.request) {
        resolve(pending, item.record, call->end);
    } else if (item.request >> WEFT_REQUEST_THREAD_SHIFT != thread) {
        make_relic(&early, thread, call, item);
        early.head.small = WEFT_RELIC_IS_EARLY_END;
        weft_relic_table_add(legacy, &early);
    } else if (item.record->type == WEFT_RECORD_RECEIVED) {
        weft_relic_table_add_tally(legacy, weft_record_to_skipped(item.record), call->end);
    }
}

static void
forget(WeftLegacy *legacy, WeftRecordType type, uint32_t value)
{
    Relic *relic = weft_relic_table_find(legacy, weft_relic_key_make(type, 0, value, 0));

    if (relic)
        relic->item.type = WEFT_RECORD_NONE;
}

static void
keep(WeftLegacy *legacy, uint32_t thread, const WeftJournalCall *call, const WeftRecord *record)
{
    Relic relic;

    forget(legacy, record->type, record->value);
    make_relic(&relic, thread, call, (WeftCallItem){record});
    weft_relic_table_add(legacy, &relic);
}

static __attribute__((noinline)) void
take_handle(WeftLegacy *legacy, uint32_t thread, const WeftJournalCall *call,
            const WeftRecord *record)
{
    const bool is_window = record->type == WEFT_RECORD_WINDOW;

    if (record->type == WEFT_RECORD_COMM_CREATED || record->type == WEFT_RECORD_FILE_OPENED ||
        record->type == WEFT_RECORD_VIEW || (is_window && record->small == WEFT_WINDOW_CREATE)) {
        keep(legacy, thread, call, record);
    } else if (record->type == WEFT_RECORD_COMM_DESTROYED) {
        forget(legacy, WEFT_RECORD_COMM_CREATED, record->value);
    } else if (record->type == WEFT_RECORD_FILE_CLOSED) {
        forget(legacy, WEFT_RECORD_FILE_OPENED, record->value);
        forget(legacy, WEFT_RECORD_VIEW, record->value);
    } else if (is_window && record->small == WEFT_WINDOW_DESTROY) {
        forget(legacy, WEFT_RECORD_WINDOW, record->value);
    }
}

static void
take_skipped(WeftLegacy *legacy, uint32_t thread, const WeftSkippedRecord *skipped)
{
    if (legacy->n_relics == legacy->capacity)
        weft_relic_table_make_room(legacy);
    if (skipped->request)
        begin_request(legacy, thread, NULL, (WeftCallItem){&skipped->head, skipped->request});
    else if (skipped->count > 0)
        weft_relic_table_add_tally(legacy, *skipped, legacy->until);
}

/* By the rules by which a call's events are written. */
static inline void
take_item(WeftLegacy *legacy, uint32_t thread, const WeftJournalCall *call, WeftCallItem item)
{
    const WeftRequestId ended = weft_record_get_ended_request(item.record);
    const bool has_posted = call->leave && !call->has_failed;

    if (__builtin_expect(legacy->n_relics == legacy->capacity, 0))
        weft_relic_table_make_room(legacy);
    if (ended && !(ended & WEFT_REQUEST_UNSEEN)) {
        end_request(legacy, thread, call, (WeftCallItem){item.record, ended});
    } else if (item.request && !(item.request & WEFT_REQUEST_UNSEEN)) {
        if (has_posted)
            begin_request(legacy, thread, call, item);
    } else if (item.record->type == WEFT_RECORD_SKIPPED) {
        take_skipped(legacy, thread, WEFT_RECORD_AS(WeftSkippedRecord, item.record));
    } else if (item.record->type < WEFT_RECORD_COMM_CREATED) {
        const WeftSkippedRecord tally = weft_record_to_skipped(item.record);

        if (tally.count > 0 && (has_posted || item.record->type == WEFT_RECORD_RECEIVED))
            weft_relic_table_add_tally(legacy, tally, call->end);
    } else {
        take_handle(legacy, thread, call, item.record);
    }
}

static inline void
take_call(WeftLegacy *legacy, uint32_t thread, const WeftJournalCall *call)
{
    for (size_t i = 0; i < call->n_items; i++)
        take_item(legacy, thread, call, call->items[i]);
}

static void
take_inner_calls(WeftLegacy *legacy, uint32_t thread, const WeftJournalCall *host)
{
    WeftStream stream = host->inner;
    WeftJournalCall inner = {0};
    const WeftRecord *record = weft_stream_next(&stream);

    for (size_t i = 0; i < host->n_inner && weft_journal_call_read_next(&inner, &record, &stream);
         i++)
        take_call(legacy, thread, &inner);
    free(inner.items);
}

static void
open_item(WeftLegacyThread *own, const WeftRecord *record)
{
    if (own->n_open == own->capacity)
        own->open = weft_grow(own->open, own->capacity++, sizeof(Relic));
    make_relic(&own->open[own->n_open++], own->cut.head.value, NULL, (WeftCallItem){record});
}

static void
end_item(WeftLegacyThread *own, WeftRecordType type, uint32_t code)
{
    for (size_t i = own->n_open; i-- > 0;) {
        if (own->open[i].item.type == type &&
            (type == WEFT_RECORD_PHASE_BEGIN || own->open[i].item.value == code)) {
            memmove(&own->open[i], &own->open[i + 1], (--own->n_open - i) * sizeof(Relic));
            return;
        }
    }
}

/* OpenMP's constructs are not kept, since they would lack their teams. */
static void
take_between_calls(WeftLegacy *legacy, uint32_t thread, const WeftRecord *record)
{
    WeftLegacyThread *own = &legacy->threads[thread];
    const bool is_function = record->small == WEFT_CONSTRUCT_FUNCTION;

    own->cut.n_forks += record->type == WEFT_RECORD_FORK;
    if (record->type == WEFT_RECORD_PHASE_BEGIN ||
        (record->type == WEFT_RECORD_BEGIN && is_function)) {
        open_item(own, record);
    } else if (record->type == WEFT_RECORD_PHASE_END) {
        end_item(own, WEFT_RECORD_PHASE_BEGIN, 0);
    } else if (record->type == WEFT_RECORD_END && is_function) {
        end_item(own, WEFT_RECORD_BEGIN, record->value);
    } else if (record->type == WEFT_RECORD_SKIPPED) {
        take_skipped(legacy, thread, WEFT_RECORD_AS(WeftSkippedRecord, record));
    } else if (record->type == WEFT_RECORD_DECLARATION) {
        if (legacy->n_relics == legacy->capacity)
            weft_relic_table_make_room(legacy);
        keep(legacy, thread, NULL, record);
    }
}

static inline WeftNanoseconds
get_time(const WeftRecord *record)
{
    if (weft_record_as_timed_skipped(record))
        return weft_record_as_timed_skipped(record)->time;
    return weft_record_is_annotation(record) || weft_record_is_of_thread(record)
               ? WEFT_RECORD_AS(WeftTimeRecord, record)->time
               : 0;
}

/* Moves @record past what begins with it, unless that has not ended by @until. */
static inline bool
take_next(WeftLegacy *legacy, uint32_t thread, const WeftRecord **record, WeftStream *stream,
          WeftNanoseconds until)
{
    const WeftRecord *first = *record;
    const bool is_repeat = first->type == WEFT_RECORD_REPEAT;
    WeftJournalCall *call =
        &legacy->calls[(uintptr_t)(is_repeat ? weft_record_get_original(first) : first) %
                       WEFT_N_LEGACY_CALLS];
    WeftNanoseconds time;

    if (first->type == WEFT_RECORD_ENTER) {
        *record = weft_journal_call_read(call, first, stream);
        time = call->leave ? call->end : *record ? call->start : UINT64_MAX;
    } else {
        if (!is_repeat || !weft_journal_call_repeat(call, first, stream))
            call = NULL;
        time = call ? call->end : get_time(first);
        *record = weft_stream_next(stream);
    }
    if (time > until)
        return false;
    legacy->until = time > legacy->until ? time : legacy->until;
    if (call)
        take_call(legacy, thread, call);
    else
        take_between_calls(legacy, thread, first);
    if (call && call->n_inner > 0)
        take_inner_calls(legacy, thread, call);
    return true;
}

void
weft_legacy_take(WeftLegacy *legacy, uint32_t thread, WeftJournal *view, size_t n_segments,
                 WeftNanoseconds until)
{
    WeftCutRecord *cut = &weft_legacy_get_thread(legacy, thread)->cut;
    WeftStream stream = {view, view->segments[0].stream};

    /* Other records may now lie where theirs were. */
    for (size_t i = 0; i < WEFT_N_LEGACY_CALLS; i++)
        legacy->calls[i].enter = NULL;
    view->segments[0].n_cut = cut->n_cut;

    const WeftRecord *next = weft_stream_next(&stream);
    const WeftRecord *record;
    size_t position;
    do {
        record = next;
        position = stream.next_segment - 1;
    } while (record && position < n_segments && take_next(legacy, thread, &next, &stream, until));

    const WeftSegment *segment = &view->segments[position];
    cut->generation = segment->generation + !record;
    cut->n_cut = record ? (uint32_t)((size_t)((const char *)record - segment->start) -
                                     sizeof(WeftSegmentHeader))
                        : 0;
}

void
weft_legacy_save(const WeftLegacy *legacy, WeftBytes *records)
{
    const WeftRecord begin = {WEFT_RECORD_LEGACY_BEGIN, 1};
    const WeftTimeRecord end = {{WEFT_RECORD_LEGACY_END, sizeof end / WEFT_JOURNAL_WORD},
                                legacy->until};

    weft_bytes_put(records, &begin, sizeof begin);
    for (uint32_t i = 0; i < legacy->n_threads; i++) {
        const WeftLegacyThread *own = &legacy->threads[i];

        weft_bytes_put(records, &own->cut, sizeof own->cut);
        if (own->n_open > 0)
            weft_bytes_put(records, own->open, own->n_open * sizeof(Relic));
    }
    for (const Relic *relic = legacy->relics; relic < legacy->relics + legacy->n_relics; relic++) {
        WeftSkippedRecord tally = relic->tally;

        tally.head.words = sizeof tally / WEFT_JOURNAL_WORD;
        if (weft_relic_is_count(relic))
            weft_bytes_put(records, &tally, sizeof tally);
        else
            weft_bytes_put(records, relic, sizeof *relic);
    }
    weft_bytes_put(records, &end, sizeof end);
}

static bool
is_whole(const WeftRecord *item)
{
    const size_t size = weft_record_get_size(item);

    return item->words > 0 && item->words <= WEFT_RELIC_WORDS &&
           size >= weft_record_sizes[item->type];
}

void
weft_legacy_restore(WeftLegacy *legacy, const WeftRecord *record, uint32_t n_threads)
{
    const Relic *relic = WEFT_RECORD_AS(Relic, record);

    if (legacy->n_relics == legacy->capacity)
        weft_relic_table_make_room(legacy);
    if (record->type == WEFT_RECORD_LEGACY_END) {
        legacy->until = WEFT_RECORD_AS(WeftTimeRecord, record)->time;
    } else if (record->type == WEFT_RECORD_SKIPPED) {
        weft_relic_table_add_tally(legacy, *WEFT_RECORD_AS(WeftSkippedRecord, record), 0);
    } else if (record->type == WEFT_RECORD_CUT && record->value < n_threads) {
        weft_legacy_get_thread(legacy, record->value)->cut = *WEFT_RECORD_AS(WeftCutRecord, record);
    } else if (record->type == WEFT_RECORD_RELIC && record->value < n_threads &&
               is_whole(&relic->item)) {
        WeftLegacyThread *own = weft_legacy_get_thread(legacy, record->value);

        if (relic->item.type == WEFT_RECORD_PHASE_BEGIN || relic->item.type == WEFT_RECORD_BEGIN)
            open_item(own, &relic->item);
        else
            weft_relic_table_add(legacy, relic);
    }
}
