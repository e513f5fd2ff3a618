/* What the name of an MPI function tells a replay, beyond what its events do. */
#pragma once

#include "journal/format.h"

#include <glib.h>

typedef enum {
    WEFT_FAMILY_NONE,
    WEFT_FAMILY_INIT,
    WEFT_FAMILY_FINALIZE,
    WEFT_FAMILY_SEND,
    WEFT_FAMILY_RECEIVE,
    WEFT_FAMILY_EXCHANGE,
    WEFT_FAMILY_BUFFER,
    WEFT_FAMILY_PROBE,
    WEFT_FAMILY_MATCHED_RECEIVE,
    WEFT_FAMILY_START,
    WEFT_FAMILY_CANCEL,
    WEFT_FAMILY_WAIT,
    WEFT_FAMILY_COLLECTIVE,
    WEFT_FAMILY_MAKE_COMM,
    WEFT_FAMILY_FREE_COMM,
    WEFT_FAMILY_WINDOW,
    WEFT_FAMILY_FILE,
} WeftFamily;

typedef enum {
    WEFT_GIVES_REQUEST = 1 << 0,
    WEFT_IS_BUFFERED = 1 << 1,
    WEFT_IS_SYNCHRONOUS = 1 << 2,
    WEFT_IS_READY = 1 << 3,
    WEFT_POLLS = 1 << 4,
    WEFT_MATCHES = 1 << 5,       /* It is a probe that takes its message out of the queue. */
    WEFT_HOSTS_CALLS = 1 << 6,   /* It runs the program's callbacks, which may call MPI. */
    WEFT_MAKES_FOR_ALL = 1 << 7, /* Each rank that calls it gets a communicator. */
    WEFT_IS_AMONG_NEIGHBOURS = 1 << 8,
    WEFT_REACHES_ALL = 1 << 9, /* It is about a whole window, and takes no rank. */
    /* Of files. */
    WEFT_IS_COLLECTIVE = 1 << 10,
    WEFT_IS_SPLIT = 1 << 11,
    WEFT_IS_SHARED = 1 << 12,
    WEFT_TAKES_OFFSET = 1 << 13,
} WeftFunctionTraits;

typedef enum {
    WEFT_CALL_UNNAMED, /* For events outside any function that is known. */
#define WEFT_REPLAYED(name, family, traits) WEFT_CALL_##name,
#include "parallel/replay/functions.def"
#undef WEFT_REPLAYED
    WEFT_N_REPLAYED,
} WeftReplayFunction;

typedef struct {
    const char *name;
    WeftFamily family;
    WeftFunctionTraits traits;
} WeftFunctionFacts;

extern const WeftFunctionFacts weft_functions[WEFT_N_REPLAYED];

/* By the name of a region as the catalog spells it. */
WeftReplayFunction weft_functions_find(const char *name);

WeftSendMode weft_functions_get_send_mode(WeftReplayFunction function);

static inline gboolean
weft_functions_has(WeftReplayFunction function, WeftFunctionTraits traits)
{
    return (weft_functions[function].traits & traits) != 0;
}
