/* Walks a call stack with libunwind. It is a module of its own, opened only for sampling: among the
 * program's libraries, libunwind would take over its C++ exceptions. */
#pragma once

#include "instrument/adapter.h"

#include <ucontext.h>

typedef struct {
    uintptr_t address; /* Where it goes on. */
    uintptr_t stack;
} WeftStackFrame;

typedef struct {
    /* From the innermost on; returns how many. A handler of a signal may call it, for one thread at
     * a time. */
    size_t (*unwind)(ucontext_t *context, WeftStackFrame *frames, size_t most);
    /* After a library has been unloaded. */
    void (*forget)(void);
} WeftUnwinder;

#define WEFT_UNWINDER_FILE "weft-unwinder.so"
#define WEFT_UNWINDER_ENTRY "weft_unwinder_open"
typedef const WeftUnwinder *(*WeftUnwinderEntry)(void);
WEFT_EXPORT const WeftUnwinder *weft_unwinder_open(void);
