/* The journal of this process. It begins at the first event, so that the shells and launchers that
 * the preload also lands in leave nothing. */
#pragma once

#include "instrument/stopwatch.h"
#include "journal/thread-format.h"
#include "journal/thread-packer.h"

#include <sys/types.h>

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
typedef struct WeftCounters WeftCounters;
typedef struct WeftAbsorbed WeftAbsorbed;

/* A thread's part in its innermost team. All zeros outside any. */
typedef struct {
    uint32_t number;
    bool is_muted; /* The team began while nothing was recorded. */
    uintptr_t
        code; /* Of the region or task that it runs; it names what has no address of its own. */
} WeftTeamPart;

/* What goes on from a worker that has ended to the next, which carries on its stream. */
typedef struct {
    uint32_t n_forks;
    uint32_t n_tasks;
    uint64_t counted[WEFT_N_OWN_COUNTERS];
    WeftSeatRecord *seat;  /* or NULL */
    uint64_t placement;    /* A hash of the CPUs that were last noted, */
    uint32_t n_placements; /* and how often that has changed. */
} WeftThreadTotals;

/* The functions of -finstrument-functions that are being recorded. */
typedef struct {
    struct WeftOpenFunction *items;
    uint32_t length;
    uint32_t capacity;
    uint32_t depth; /* Of all, also the others. */
} WeftFunctionStack;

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
    /* Under a slower network: what that goes on to, and whether no wrapper stands before it. */
    WeftFunction slowed_next;
    bool is_unrecorded;
    WeftStopwatch stopwatch;
    WeftLocalSite site;
    WeftSiteCache *sites;
    WeftPollRun polls;
    WeftAbsorbed *absorbed; /* From the first call that is left out on. */
    WeftRequestId last_request;
    /* Memory that the adapter keeps between calls. */
    void *scratch;
    size_t scratch_size;
    /* The recorder's own code runs. A signal handler, or a malloc of the program's, must not enter
     * it again. */
    bool is_busy;
    bool is_worker; /* It first appeared in a team. */
    WeftTeamPart team;
    uint64_t n_parts; /* in teams */
    WeftThreadTotals totals;
    WeftFunctionStack functions;
    WeftCounters *counters;   /* or NULL */
    WeftThreadPacker *packer; /* From its first turn on. */
    size_t patience;          /* of that */
} WeftThread;

WEFT_EXPORT extern _Thread_local WeftThread weft_thread __attribute__((tls_model("initial-exec")));

/* Whether `weft record` asked for a recording, and this process may still add to it. */
extern atomic_bool weft_recorder_is_wanted;

/* The folder of the journals. */
WEFT_EXPORT const char *weft_recorder_get_folder(void);

/* Reads the environment, unless that is done. Other libraries' constructors may run before ours. */
void weft_recorder_prepare(void);

/* Gives the calling thread its stream, and the process its journal. */
bool weft_recorder_attach_thread(void);

/* The number of a thread that has no stream. It keeps that if it gets one. */
uint32_t weft_recorder_number_task(pid_t task);

/* For what may have changed since the thread last came to a new site. */
void weft_recorder_look_around(WeftThread *thread);

void weft_recorder_take_turn(WeftThread *thread);

/* For a thread that is between calls. */
static inline void
weft_recorder_pack_if_due(WeftThread *thread)
{
    const WeftStreamWriter *stream = &thread->stream;

    if (__builtin_expect(stream->generation != 0, 0) &&
        (uintptr_t)stream->next - (uintptr_t)stream->segment > WEFT_TURN_BYTES + thread->patience)
        weft_recorder_take_turn(thread);
}

/* The calling thread, if it may write between calls. It must then call weft_recorder_leave. */
static inline WeftThread *
weft_recorder_enter(void)
{
    WeftThread *thread = &weft_thread;

    /* A callback that MPI runs lies inside a call, where nothing else has a place. */
    if (!atomic_load_explicit(&weft_recorder_is_wanted, memory_order_relaxed) || thread->is_busy ||
        (uintptr_t)__builtin_frame_address(0) < thread->frame ||
        (__builtin_expect(!thread->stream.journal, 0) && !weft_recorder_attach_thread()) ||
        atomic_load_explicit(&thread->stream.journal->is_stopped, memory_order_relaxed))
        return NULL;
    weft_recorder_pack_if_due(thread);
    thread->is_busy = true;
    atomic_signal_fence(memory_order_seq_cst);
    return thread;
}

static inline void
weft_recorder_leave(WeftThread *thread)
{
    atomic_signal_fence(memory_order_seq_cst);
    thread->is_busy = false;
}

/* Each marks the thread as busy meanwhile. The first returns what the second needs. */
bool weft_recorder_lock(pthread_mutex_t *lock);
void weft_recorder_unlock(pthread_mutex_t *lock, bool was_busy);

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

/* @detail may be NULL. */
void weft_recorder_note_omission(const char *word, const char *detail);
