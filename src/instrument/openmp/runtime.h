/* The OpenMP runtime that a call would have reached without the recorder. A process may have
 * several: Python's packages each bring their own, and a program breaks if one gets another's
 * calls. */
#pragma once

#include "instrument/adapter.h"

enum {
    WEFT_MAX_RUNTIME_ARGUMENTS = 11,
};

typedef enum {
#define WEFT_ENTRY(handler, name, construct) WEFT_RUNTIME_##name,
#include "instrument/openmp/entries.def"
#undef WEFT_ENTRY
    WEFT_N_RUNTIME_ENTRIES,
} WeftRuntimeEntry;

/* All arguments and results of these functions are integers or pointers, and one may be given more
 * than it takes. */
typedef WeftWord (*WeftRuntimeFunction)(WeftWord, WeftWord, WeftWord, WeftWord, WeftWord, WeftWord,
                                        WeftWord, WeftWord, WeftWord, WeftWord, WeftWord);

typedef struct {
    WeftRuntimeFunction entries[WEFT_N_RUNTIME_ENTRIES]; /* NULL for one that it lacks. */
    int (*get_thread_number)(void);
    int (*get_max_threads)(void);
    bool has_tools; /* It is LLVM's or Intel's, and tells what it does through OMPT. */
} WeftRuntime;

/* That of the code at @address; for code that has none, that at @other. NULL if there is none. */
const WeftRuntime *weft_runtime_find(uintptr_t address, uintptr_t other);
