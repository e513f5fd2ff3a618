/* The journal of this process. It begins at the first event, so that the shells and launchers that
 * the preload also lands in leave nothing. */
#pragma once

#include "instrument/stopwatch.h"
#include "journal/writer.h"

/* The latest polls that found nothing, as they lie in the thread's current segment. */
typedef struct {
    char *first;
    char *end;      /* NULL if there is no such run. */
    char *expected; /* The one after that which was last repeated. */
    char *latest;
    WeftTimeRecord *leave; /* of the first */
    uint32_t n_segments;
} WeftPollRun;

typedef struct WeftSiteCache WeftSiteCache;

typedef struct {
    WeftStreamWriter stream;
    /* The stack frame of the call being recorded, or 0. Calls from deeper frames are MPI's own. An
     * address, unlike a flag, does not stay in the way after a long jump out of the call. */
    uintptr_t frame;
    /* That call, if it may run callbacks of the program's, whose own calls are recorded inside it.
     */
    bool has_host;
    WeftMpiFunction host;
    bool is_in_callback;
    WeftFunction next; /* What that call goes on to. */
    WeftStopwatch stopwatch;
    WeftLocalSite site;
    WeftSiteCache *sites;
    WeftPollRun polls;
    WeftRequestId last_request;
    /* Memory that the adapter keeps between calls. */
    void *scratch;
    size_t scratch_size;
} WeftThread;

WEFT_EXPORT extern _Thread_local WeftThread weft_thread __attribute__((tls_model("initial-exec")));

/* Whether `weft record` asked for a recording, and this process may still add to it. */
extern atomic_bool weft_recorder_is_wanted;

/* The folder of the journals. */
WEFT_EXPORT const char *weft_recorder_get_folder(void);

/* Gives the calling thread its stream, and the process its journal. */
bool weft_recorder_attach_thread(void);

/* Defines the region of a function, unless that is done. */
void weft_recorder_define_function(WeftMpiFunction function);

/* Tells `weft record` why this process records nothing, and makes sure that it does not. */
void weft_recorder_give_up(const char *word, const char *detail);

WEFT_EXPORT void weft_recorder_stop(WeftStopCause cause);
WEFT_EXPORT void weft_recorder_set_rank(int32_t rank, uint32_t world_size);

/* Any thread may define. Returns how many records of that type came before, which is the id of a
 * communicator, window, file or group; or UINT32_MAX if recording has stopped. */
WEFT_EXPORT uint32_t weft_recorder_define(const WeftRecord *record, size_t size, const void *array,
                                          size_t array_size);
WEFT_EXPORT uint32_t weft_recorder_define_text(WeftRecordType type, uint16_t small, uint32_t id,
                                               const char *text);

/* The id of a text for events to name, or 0. Only recent ones are remembered, so that memory stays
 * bounded; others are defined again. */
WEFT_EXPORT WeftLocalText weft_recorder_intern(const char *text, bool is_phase);

/* Makes the trace warn that the traffic of this function is missing. */
WEFT_EXPORT void weft_recorder_note_untraced(const char *function);
