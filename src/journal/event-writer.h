/* Writes the records of one thread as the OTF2 events that Score-P would have written. */
#pragma once

#include "journal/attributes.h"
#include "journal/call.h"
#include "journal/pulse.h"
#include "journal/teams.h"

/* The ids in a process's own events, besides those that its journal defines. */
#define WEFT_LOCAL_PROGRAM_NAME 0
#define WEFT_LOCAL_EMPTY_TEXT (UINT32_MAX - 1)
#define WEFT_LOCAL_STALL_REGION UINT16_MAX
#define WEFT_LOCAL_PHASE_REGION(text) (WEFT_LOCAL_STALL_REGION + 1 + (text))
#define WEFT_LOCAL_CODE_REGION(code) (UINT32_C(1) << 30 | (code))
#define WEFT_LOCAL_TEAM_COMM(team) (UINT32_C(1) << 30 | (team))

/* Returns the time of the last event. */
WeftNanoseconds weft_event_writer_write_thread(WeftJournal *journal, const WeftTeams *teams,
                                               uint32_t thread, WeftPulse pulse,
                                               OTF2_EvtWriter *events);

/* The rest is for the files that each write one family of records. */

/* Transfers to one peer that the next synchronisation completes. They share an id. */
typedef struct {
    WeftLocalWindow window;
    int32_t peer;
    uint64_t id;
} WeftOpenTransfers;

typedef struct {
    OTF2_EvtWriter *events;
    OTF2_AttributeList *attributes; /* for the next event */
    WeftNanoseconds time;
    const WeftJournalCall *call;
    uint64_t last_id; /* of what has no request, in a range that no request has */
    WeftOpenTransfers *transfers;
    size_t n_transfers;
} WeftEventWriter;

/* What every event begins with. */
#define WEFT_EVENT(writer) (writer)->events, (writer)->attributes, (writer)->time

/* A call that repeats the last from its site need not say it again. */
static inline void
weft_event_writer_add_type_size(WeftEventWriter *writer, uint64_t type_size)
{
    if (type_size > 0 && !writer->call->is_repeat)
        OTF2_AttributeList_AddUint64(writer->attributes, WEFT_ATTRIBUTE_TYPE_SIZE, type_size);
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
