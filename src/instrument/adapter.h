/* What the core and an adapter know of each other. The core is preloaded into every process and
 * knows no MPI; it loads the adapter that was built for the MPI that the process really uses. */
#pragma once

#include "journal/format.h"

#include <stdbool.h>

#define WEFT_EXPORT __attribute__((visibility("default")))

/* Any function. It is cast back before it is called. */
typedef void (*WeftFunction)(void);

/* Every argument of an MPI function is an integer or a pointer, whatever the MPI, so the core can
 * pass it on without knowing which. */
typedef uintptr_t WeftWord;

typedef enum {
#define WEFT_FUNCTION(name, role, parameters, words, arguments) WEFT_MPI_##name,
#define WEFT_HELPER(name, parameters)
#include "instrument/functions.inc"
#undef WEFT_FUNCTION
#undef WEFT_HELPER
    WEFT_N_MPI_FUNCTIONS,
} WeftMpiFunction;

/* Finds a function of the loaded MPI itself. */
typedef WeftFunction (*WeftFunctionFinder)(const char *name);

typedef struct {
    WeftFunction wrappers[WEFT_N_MPI_FUNCTIONS];
    WeftFunction slowed[WEFT_N_MPI_FUNCTIONS]; /* NULL where a slower network changes nothing. */
} WeftAdapter;

/* An adapter's one export. It gives NULL if it cannot work. */
#define WEFT_ADAPTER_ENTRY "weft_adapter_open"
typedef const WeftAdapter *(*WeftAdapterEntry)(WeftFunctionFinder find);
WEFT_EXPORT const WeftAdapter *weft_adapter_open(WeftFunctionFinder find);
