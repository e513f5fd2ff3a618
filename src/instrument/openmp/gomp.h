/* One call of a function of gcc's runtime, which has no interface for tools. */
#pragma once

#include "instrument/openmp/events.h"
#include "instrument/openmp/runtime.h"

typedef struct {
    WeftWord words[WEFT_MAX_RUNTIME_ARGUMENTS];
    WeftRuntimeEntry entry;
    WeftConstruct construct;
    uintptr_t caller;
    const WeftRuntime *runtime;
} WeftGompCall;

/* What the compiler makes of a region or a task. */
typedef void (*WeftOutlined)(void *data);

static inline WeftWord
weft_gomp_call_on(const WeftGompCall *call)
{
    const WeftWord *w = call->words;

    return call->runtime->entries[call->entry](w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8],
                                               w[9], w[10]);
}

WeftWord weft_gomp_task(WeftGompCall *call);
WeftWord weft_gomp_taskloop(WeftGompCall *call);

/* Where the program has called a runtime with tools through the recorder, or 0. */
extern _Thread_local uintptr_t weft_gomp_caller __attribute__((tls_model("initial-exec")));
