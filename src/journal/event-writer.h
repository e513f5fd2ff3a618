/* Writes the records of one thread as the OTF2 events that Score-P would have written. */
#pragma once

#include "journal/attributes.h"
#include "journal/call.h"
#include "journal/pulse.h"
#include "journal/sample-format.h"
#include "journal/teams.h"
#include "pack/bytes.h"
#include "pack/event.h"

/* The ids in a process's own events, besides those that its journal defines. */
#define WEFT_LOCAL_PROGRAM_NAME 0
#define WEFT_LOCAL_EMPTY_TEXT (UINT32_MAX - 1)
#define WEFT_LOCAL_STALL_REGION UINT16_MAX
#define WEFT_LOCAL_PHASE_REGION(text) (WEFT_LOCAL_STALL_REGION + 1 + (text))
#define WEFT_LOCAL_CODE_REGION(code) (UINT32_C(1) << 30 | (code))
#define WEFT_LOCAL_TEAM_COMM(team) (UINT32_C(1) << 30 | (team))
#define WEFT_LOCAL_FRAME_CONTEXT(frame) (UINT32_C(1) << 30 | (frame))
/* An archive has only one. */
#define WEFT_SAMPLER 0

typedef struct WeftThreadWriter WeftThreadWriter;

/* For an output that can take a call again without its events. */
typedef struct WeftRepeater WeftRepeater;
struct WeftRepeater {
    /* @original tells the calls of one segment apart. If it returns false, the events follow. */
    bool (*repeat)(WeftRepeater *repeater, const WeftRecord *original, WeftNanoseconds start,
                   WeftNanoseconds end);
};

WeftThreadWriter *weft_thread_writer_new(const WeftJournalHeader *header, const WeftTeams *teams,
                                         uint32_t thread, WeftEventOutput *output);
void weft_thread_writer_free(WeftThreadWriter *writer);
void weft_thread_writer_set_repeater(WeftThreadWriter *writer, WeftRepeater *repeater);

/* They are written among its records, by their times, and must last until its end. */
void weft_thread_writer_set_samples(WeftThreadWriter *writer, const WeftSampleRecord *samples,
                                    size_t count);

/* Writes @records, which end between calls unless they @are_last. @definitions have the process's
 * pauses from the first on that it has not counted yet. */
void weft_thread_writer_write(WeftThreadWriter *writer, WeftStream records, WeftStream definitions,
                              bool are_last);

/* Without teams: ends its part as a worker at the time of the join, unless that is 0. */
void weft_thread_writer_join(WeftThreadWriter *writer, WeftNanoseconds time);

/* After the last records. */
void weft_thread_writer_end(WeftThreadWriter *writer, WeftPulse pulse);

size_t weft_thread_writer_count_pauses(const WeftThreadWriter *writer);
WeftNanoseconds weft_thread_writer_get_time(const WeftThreadWriter *writer);

/* All that a new writer needs to go on, if it has no teams. False after damage. */
void weft_thread_writer_save(const WeftThreadWriter *writer, WeftBytes *bytes);
bool weft_thread_writer_restore(WeftThreadWriter *writer, WeftByteReader *bytes);

/* The rest is for the files that each write one family of records. */

/* Transfers to one peer that the next synchronisation completes. They share an id. */
typedef struct {
    WeftLocalWindow window;
    int32_t peer;
    uint64_t id;
} WeftOpenTransfers;

typedef struct {
    WeftEventOutput *output;
    WeftNanoseconds time;
    const WeftJournalCall *call;
    uint64_t last_id; /* of what has no request, in a range that no request has */
    WeftOpenTransfers *transfers;
    size_t n_transfers;
    /* For the next event. None has more attributes than there are, or more items than counters. */
    WeftEventValue values[WEFT_N_ATTRIBUTES + WEFT_N_OWN_COUNTERS];
    size_t n_values;
} WeftEventWriter;

static inline void
weft_event_writer_put(WeftEventWriter *writer, const WeftEvent *event)
{
    writer->output->put(writer->output, event,
                        (WeftEventValues){writer->values, writer->values + writer->n_values});
    writer->n_values = 0;
}

/* Writes an event at the writer's time. Its fields follow as in records.def, or a 0 for none. */
#define WEFT_EMIT(writer, KIND, ...)                                                               \
    weft_event_writer_put((writer),                                                                \
                          &(WeftEvent){(writer)->time, WEFT_EVENT_##KIND, .field = {__VA_ARGS__}})

/* A signed value goes through the unsigned type of its width. */
static inline void
weft_event_writer_add(WeftEventWriter *writer, WeftAttribute attribute, uint64_t bits)
{
#define WEFT_TYPE_OF_ATTRIBUTE(id, name, type, description) OTF2_TYPE_##type,
    static const OTF2_Type types[] = {WEFT_ATTRIBUTES(WEFT_TYPE_OF_ATTRIBUTE)};
#undef WEFT_TYPE_OF_ATTRIBUTE

    writer->values[writer->n_values++] = (WeftEventValue){bits, attribute, 0, types[attribute]};
}

/* A call that repeats the last from its site need not say it again. */
static inline void
weft_event_writer_add_type_size(WeftEventWriter *writer, uint64_t type_size)
{
    if (type_size > 0 && !writer->call->is_repeat)
        weft_event_writer_add(writer, WEFT_ATTRIBUTE_TYPE_SIZE, type_size);
}

/* Each family writes what an item adds to the start of its call, and to the end. */
void weft_message_events_start(WeftEventWriter *writer, WeftCallItem item);
void weft_message_events_end(WeftEventWriter *writer, WeftCallItem item);
void weft_window_events_start(WeftEventWriter *writer, WeftCallItem item);
void weft_window_events_end(WeftEventWriter *writer, WeftCallItem item);
void weft_file_events_start(WeftEventWriter *writer, WeftCallItem item);
void weft_file_events_end(WeftEventWriter *writer, WeftCallItem item);

/* Adds what a receive asked for, as far as @outcome, which may be NULL, does not tell it. */
void weft_message_events_add_posted(WeftEventWriter *writer, const WeftPostRecord *post,
                                    const WeftReceivedRecord *outcome);

/* For the requests that the call awaited and did not end. */
void weft_message_events_write_tests(WeftEventWriter *writer);
void weft_message_events_write_skipped(WeftEventWriter *writer, const WeftSkippedRecord *skipped);
