/* The journal of this process. It begins at the first event, so that the shells and launchers that
 * the preload also lands in leave nothing. */
#pragma once

#include "instrument/adapter.h"
#include "journal/writer.h"

typedef struct {
    WeftStreamWriter stream;
    /* The stack frame of the call being recorded, or 0. Calls from deeper frames are MPI's own. An
     * address, unlike a flag, is not left set by an exception that passes through the call. */
    uintptr_t frame;
    WeftFunction next; /* What that call goes on to. */
    WeftRequestId last_request;
    /* Memory that the adapter keeps between calls. */
    void *scratch;
    size_t scratch_size;
} WeftThread;

WEFT_EXPORT extern _Thread_local WeftThread weft_thread __attribute__((tls_model("initial-exec")));

/* Whether `weft record` asked for a recording, and this process may still add to it. */
extern atomic_bool weft_recorder_is_wanted;

/* Gives the calling thread its stream, and the process its journal. */
bool weft_recorder_attach_thread(void);

/* Defines the region of a function, unless that is done. */
void weft_recorder_define_function(WeftMpiFunction function);

/* Tells `weft record` why this process records nothing, and makes sure that it does not. */
void weft_recorder_give_up(const char *word, const char *detail);

WEFT_EXPORT void weft_recorder_stop(WeftStopCause cause);
WEFT_EXPORT void weft_recorder_set_rank(int32_t rank, uint32_t world_size);

/* Any thread may define. A communicator gets the next id. */
WEFT_EXPORT void weft_recorder_define(const WeftRecord *record, size_t size, const void *array,
                                      size_t array_size);
WEFT_EXPORT void weft_recorder_define_text(WeftRecordType type, uint16_t small, uint32_t id,
                                           const char *text);
WEFT_EXPORT WeftLocalComm weft_recorder_define_comm(const WeftCommRecord *record,
                                                    const WeftMemberRun *runs);
