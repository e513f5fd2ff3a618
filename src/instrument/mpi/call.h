/* One recorded MPI call, from its wrapper's first line to its last. */
#pragma once

#include "instrument/counters.h"
#include "instrument/mpi/handle-map.h"
#include "instrument/pause.h"
#include "instrument/polls.h"
#include "instrument/repeats.h"
#include "instrument/watchdog.h"

#include <mpi.h>

/* The loaded MPI's own functions, for the recorder's questions. */
typedef struct {
#define WEFT_HELPER(name, parameters) int(*name) parameters;
#define WEFT_FUNCTION(name, role, parameters, words, arguments) WEFT_HELPER(name, parameters)
#include "instrument/functions.inc"
#undef WEFT_FUNCTION
#undef WEFT_HELPER
} WeftMpi;

extern WeftMpi weft_mpi;

/* What a call asks MPI to do. Its type is WEFT_RECORD_NONE if nothing moves. */
typedef union {
    WeftRecord head;
    WeftPostRecord message;
    WeftModalSendRecord persistent_send;
    WeftCollectiveRecord collective;
    WeftTransferRecord transfer;
    WeftWindowRecord window;
    WeftAccessRecord access;
} WeftPosting;

typedef struct WeftMpiRequest WeftMpiRequest;

typedef struct {
    WeftThread *thread;
    WeftFunction next;
    char *first_record;  /* Its ENTER. */
    uint32_t n_segments; /* that the stream had then */
    WeftMpiFunction function;
    uintptr_t host_frame; /* 0 unless a callback inside another call made it. */
    WeftGate gate;        /* as it began */
    bool is_paused;       /* or excluded */
    bool is_preparing;    /* It makes a persistent collective, and so posts nothing yet. */
    WeftRecord *shares;   /* Of that, in the scratch memory; or NULL. */
    bool is_fruitless;    /* It is a poll that found nothing. */
    int result;
    int error_class; /* As recorded: 0 also where the call failed, but moved its data. */
    WeftNanoseconds end_time;
    WeftPosting posting; /* The latest. */
    int n_claimed;
    WeftMpiRequest **claimed; /* By position; NULL for a request that is not known. */
    WeftMpiRequest *only_claimed;
    bool has_status;
    MPI_Status status;
    WeftCountersRecord counted; /* At its start, if the thread has counters. */
} WeftMpiCall;

#define weft_mpi_call_write(call, record)                                                          \
    weft_stream_writer_append(&(call)->thread->stream, &(record)->head, sizeof *(record))

/* For a record that is only a head. */
void weft_mpi_call_write_head(WeftMpiCall *call, WeftRecordType type, uint16_t small,
                              uint32_t value);

/* For a call that runs the callbacks of attributes, in which libraries clean up with MPI. */
static inline void
weft_mpi_call_host_callbacks(WeftMpiCall *call)
{
    if (call->host_frame == 0) {
        call->thread->has_host = true;
        call->thread->host = call->function;
    }
}

/* Runs however the wrapper is left, also by an exception from an error handler. */
static inline void
weft_mpi_call_unwind(WeftMpiCall *call)
{
    call->thread->frame = call->host_frame;
    call->thread->has_host = call->host_frame != 0;
    call->thread->is_in_callback = false;
}

/* For a call that begins while the gate is not 0. */
void weft_mpi_call_pass_gate(WeftMpiCall *call, WeftNanoseconds time);

static inline void
weft_mpi_call_begin(WeftMpiCall *call, WeftMpiFunction function)
{
    WeftTimeRecord enter = {
        {.type = WEFT_RECORD_ENTER, .small = (uint16_t)function, .value = weft_thread.site},
        weft_stopwatch_read(&weft_thread.stopwatch)};

    call->thread = &weft_thread;
    call->next = weft_thread.next;
    call->function = function;
    call->host_frame = weft_thread.is_in_callback ? weft_thread.frame : 0;
    weft_thread.frame = (uintptr_t)call;
    weft_thread.has_host = false;
    if (__builtin_expect(call->host_frame != 0, 0))
        weft_mpi_call_write_head(call, WEFT_RECORD_INNER, 0, 0);
    call->posting.head.type = WEFT_RECORD_NONE;
    call->n_claimed = 0;
    call->gate = weft_gate_get();
    call->is_paused = call->is_preparing = call->is_fruitless = false;
    call->shares = NULL;
    if (__builtin_expect(call->gate != 0, 0))
        weft_mpi_call_pass_gate(call, enter.time);
    call->first_record = weft_stream_writer_reserve(
        &call->thread->stream, call->is_paused ? WEFT_PAUSE_ROOM : sizeof enter);
    call->n_segments = call->thread->stream.n_segments;
    weft_mpi_call_write(call, &enter);
    if (__builtin_expect(call->thread->counters != NULL, 0))
        weft_counters_read(call->thread, &call->counted);
}

int weft_mpi_classify_error(int code);

/* Returns whether the call succeeded. */
static inline bool
weft_mpi_call_return(WeftMpiCall *call, int result)
{
    call->end_time = weft_stopwatch_read(&call->thread->stopwatch);
    call->result = result;
    call->error_class = result == MPI_SUCCESS ? 0 : weft_mpi_classify_error(result);
    /* A child that was forked inside the call must not go on to define things. */
    return result == MPI_SUCCESS && !call->thread->stream.journal->is_stopped;
}

/* Returns what MPI did. */
int weft_mpi_call_end(WeftMpiCall *call);

/* For a send, receive or collective that is about to be written. */
static inline void
weft_mpi_call_note_posting(const WeftMpiCall *call)
{
    if (__builtin_expect(call->gate & WEFT_GATE_HAS_EXCLUSIONS, 0) && !call->is_paused)
        weft_pause_note_recorded(call->posting.head.type, call->posting.head.value);
}

/* Writes the call's posting, if it has one. */
void weft_mpi_call_post(WeftMpiCall *call);

uint64_t weft_mpi_get_status_bytes(const MPI_Status *status);

/* The thread's scratch memory, or NULL after stopping the recording. It does not keep its content
 * when it grows. */
void *weft_mpi_call_get_scratch(WeftMpiCall *call, size_t size);

/* 0 if there is no element, or no type to ask about. */
uint64_t weft_mpi_get_type_size(MPI_Count count, MPI_Datatype type);

/* Whether MPI may be asked: after its Init, and until its Finalize. */
extern bool weft_mpi_is_running;

/* Guards the tables of handles. It costs nothing unless threads may call MPI at once. */
extern bool weft_mpi_has_threads;
extern pthread_mutex_t weft_mpi_mutex;

static inline void
weft_mpi_lock(void)
{
    if (weft_mpi_has_threads)
        pthread_mutex_lock(&weft_mpi_mutex);
}

static inline void
weft_mpi_unlock(void)
{
    if (weft_mpi_has_threads)
        pthread_mutex_unlock(&weft_mpi_mutex);
}

/* Frees what @map has for @handle, and takes @entry, which may be NULL, in its place. It locks. */
void weft_mpi_replace_entry(WeftHandleMap *map, WeftHandle handle, WeftHandleEntry *entry);
