/* The exported MPI functions. Fortran bindings call the PMPI_ names, so both are taken; whichever
 * is reached first records the call, and the other passes it on. */
#include "config.h"

#include "instrument/library.h"
#include "instrument/newer.h"
#include "instrument/options.h"
#include "instrument/pause.h"
#include "instrument/recorder.h"
#include "instrument/sites.h"

#include <errno.h>

typedef _Atomic(WeftFunction) NextFunction;

static const WeftAdapter *adapter;

static void
open_adapter(void)
{
    adapter = weft_library_open_adapter();
}

static __attribute__((noinline)) WeftFunction
find_next(NextFunction *next, const char *name)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    const int program_errno = errno;

    if (weft_recorder_is_wanted)
        pthread_once(&once, open_adapter);
    *next = weft_library_find_next(name);
    errno = program_errno;
    return *next;
}

/* The other ranks go on with the slower network when this one's recording has stopped, so it must
 * too, and must still know MPI's own calls from the program's. */
#define WEFT_FUNCTION(name, role, parameters, words, arguments)                                    \
    static int guard_##name words                                                                  \
    {                                                                                              \
        weft_thread.frame = (uintptr_t)__builtin_frame_address(0);                                 \
        const int returned = ((int(*) words)weft_thread.next)arguments;                            \
        weft_thread.frame = 0;                                                                     \
        return returned;                                                                           \
    }
#define WEFT_HELPER(name, parameters)
#include "instrument/functions.inc"
#undef WEFT_FUNCTION

static const WeftFunction guards[WEFT_N_MPI_FUNCTIONS] = {
#define WEFT_FUNCTION(name, role, parameters, words, arguments) (WeftFunction) guard_##name,
#include "instrument/functions.inc"
#undef WEFT_FUNCTION
#undef WEFT_HELPER
};

/* For a call of the program's own. Returns what route does. */
static __attribute__((noinline)) WeftFunction
route_slowed(WeftThread *thread, WeftMpiFunction function, WeftFunction next)
{
    thread->slowed_next = next;
    thread->next = adapter->slowed[function] ? adapter->slowed[function] : next;
    thread->is_unrecorded = thread->stream.journal->is_stopped;
    thread->is_in_callback = thread->has_host = false;
    return thread->is_unrecorded ? guards[function] : adapter->wrappers[function];
}

/* The function to call with the same arguments: a wrapper, or what comes next without one. */
static WeftFunction
route(WeftMpiFunction function, NextFunction *known_next, const char *name, uintptr_t frame,
      uintptr_t caller)
{
    WeftFunction next = atomic_load_explicit(known_next, memory_order_acquire);
    WeftThread *thread = &weft_thread;

    if (__builtin_expect(!next, 0))
        next = find_next(known_next, name);
    if (!atomic_load_explicit(&weft_recorder_is_wanted, memory_order_relaxed))
        return next;

    /* A PMPI tool calls the host's own function, and MPI calls others from its own code. */
    const bool is_inside = frame < thread->frame;
    if (is_inside &&
        !(thread->has_host && function != thread->host && weft_sites_is_in_program(thread, caller)))
        return next;
    if (__builtin_expect(!thread->stream.journal, 0) && !weft_recorder_attach_thread())
        return next;

    if (!is_inside)
        weft_recorder_pack_if_due(thread);
    weft_recorder_define_function(function);
    thread->site = weft_sites_find(thread, caller, frame);
    if (__builtin_expect(weft_options.network.is_watched, 0) && !is_inside)
        return route_slowed(thread, function, next);
    if (atomic_load_explicit(&thread->stream.journal->is_stopped, memory_order_relaxed))
        return next;
    thread->is_in_callback = is_inside;
    thread->next = next;
    return adapter->wrappers[function];
}

/* No frame lies above this one, so every call counts as MPI's own, at no cost to the others. */
void
weft_recorder_hide(bool is_hidden)
{
    weft_thread.frame = is_hidden ? UINTPTR_MAX : 0;
}

#define ROUTE(function, next, name, words, arguments)                                              \
    ((int(*) words)route(function, next, name, (uintptr_t)__builtin_frame_address(0),              \
                         (uintptr_t)__builtin_return_address(0))) arguments

#define DEFINE_ENTRY(symbol, function, words, arguments)                                           \
    WEFT_EXPORT int symbol words;                                                                  \
    int symbol words                                                                               \
    {                                                                                              \
        static NextFunction next;                                                                  \
        return ROUTE(function, &next, #symbol, words, arguments);                                  \
    }

#define DEFINE_HIDDEN_ENTRY(symbol, function, words, arguments)                                    \
    static NextFunction next_##symbol;                                                             \
    static int enter_##symbol words                                                                \
    {                                                                                              \
        return ROUTE(function, &next_##symbol, #symbol, words, arguments);                         \
    }

#define WEFT_FUNCTION(name, role, parameters, words, arguments)                                    \
    DEFINE_ENTRY(MPI_##name, WEFT_MPI_##name, words, arguments)                                    \
    DEFINE_ENTRY(PMPI_##name, WEFT_MPI_##name, words, arguments)
#define WEFT_NEWER_FUNCTION(name, role, parameters, words, arguments)                              \
    DEFINE_HIDDEN_ENTRY(MPI_##name, WEFT_MPI_##name, words, arguments)                             \
    DEFINE_HIDDEN_ENTRY(PMPI_##name, WEFT_MPI_##name, words, arguments)
#define WEFT_HELPER(name, parameters)
#include "instrument/functions.inc"
#undef WEFT_FUNCTION

WeftDiversion
weft_entries_find_newer(const char *name, bool is_profiling)
{
    static const struct {
        const char *name;
        WeftDiversion diversions[2];
    } newer[] = {
#define WEFT_FUNCTION(name, role, parameters, words, arguments)
#define WEFT_NEWER_FUNCTION(name, role, parameters, words, arguments)                              \
    {#name,                                                                                        \
     {{(WeftFunction)enter_MPI_##name, &next_MPI_##name},                                          \
      {(WeftFunction)enter_PMPI_##name, &next_PMPI_##name}}},
#include "instrument/functions.inc"
    };

    for (size_t i = 0; i < sizeof newer / sizeof *newer; i++) {
        if (strcmp(newer[i].name, name) == 0)
            return newer[i].diversions[is_profiling];
    }
    return (WeftDiversion){0};
}
