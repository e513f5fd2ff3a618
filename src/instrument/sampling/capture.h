/* Takes the stack of an interrupted thread, and queues it. That is all that a handler of a signal
 * may do; another thread takes it from there. */
#pragma once

#include "instrument/recorder.h"

#include <ucontext.h>

enum {
    WEFT_MAX_STACK_DEPTH = 256,
};

typedef struct {
    WeftNanoseconds time;
    pid_t task;
    uint32_t stream; /* 0 if its thread has none. */
    uint16_t weight;
    uint16_t depth;
    bool is_in_call; /* The frames inside that are left out. */
    /* From the innermost on. Each lies inside its function, and one past the byte that matters. */
    uintptr_t addresses[WEFT_MAX_STACK_DEPTH];
} WeftCapture;

/* False if there is no memory. Without libunwind a stack has only its innermost function. */
bool weft_capture_prepare(void);

void weft_capture_take(ucontext_t *context, const WeftThread *thread, pid_t task, uint16_t weight);

/* For a thread that is blocked in the kernel, without waking it. */
void weft_capture_take_blocked(const WeftThread *thread, pid_t task);

/* The oldest, for one thread at a time. False if there is none. */
bool weft_capture_receive(WeftCapture *capture);

/* After a library has been unloaded. */
void weft_capture_forget(void);
