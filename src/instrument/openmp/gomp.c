#include "config.h"

#include "instrument/openmp/gomp.h"

#include "instrument/library.h"

_Thread_local uintptr_t weft_gomp_caller;

typedef struct {
    WeftWord reductions; /* The runtime looks for these in the first word of a region's data. */
    WeftOutlined run;
    void *data;
    const WeftGompCall *call;
    WeftFork fork;
} Region;

/* The thread goes on into the runtime's last barrier, where it may still run tasks. */
static void
run_region(void *data)
{
    const Region *region = data;

    weft_openmp_take_part(&region->fork, (uint32_t)region->call->runtime->get_thread_number());
    if (region->call->construct != WEFT_CONSTRUCT_FUNCTION)
        weft_openmp_begin(region->call->construct, 0);
    region->run(region->data);
    weft_openmp_begin(WEFT_CONSTRUCT_IMPLICIT_BARRIER, 0);
}

static WeftWord
weft_gomp_team(WeftGompCall *call)
{
    const uint32_t n_threads = (uint32_t)call->words[2];
    Region region = {
        call->entry == WEFT_RUNTIME_GOMP_parallel_reductions ? *(const WeftWord *)call->words[1]
                                                             : 0,
        (WeftOutlined)call->words[0], (void *)call->words[1], call,
        weft_openmp_fork(weft_code_of_entry(call->words[0]),
                         n_threads ? n_threads : (uint32_t)call->runtime->get_max_threads())};

    call->words[0] = (WeftWord)run_region;
    call->words[1] = (WeftWord)&region;

    const WeftWord result = weft_gomp_call_on(call);
    weft_openmp_join(&region.fork);
    return result;
}

static WeftWord
weft_gomp_begin(WeftGompCall *call)
{
    weft_openmp_begin(call->construct, call->caller);
    return weft_gomp_call_on(call);
}

static WeftWord
weft_gomp_end(WeftGompCall *call)
{
    const WeftWord result = weft_gomp_call_on(call);

    weft_openmp_end(call->construct);
    return result;
}

static WeftWord
weft_gomp_end_together(WeftGompCall *call)
{
    weft_openmp_begin(WEFT_CONSTRUCT_IMPLICIT_BARRIER, call->caller);

    const WeftWord result = weft_gomp_call_on(call);
    weft_openmp_end(WEFT_CONSTRUCT_IMPLICIT_BARRIER);
    weft_openmp_end(call->construct);
    return result;
}

static WeftWord
weft_gomp_wait(WeftGompCall *call)
{
    weft_openmp_begin(call->construct, call->caller);
    return weft_gomp_end(call);
}

/* Each of the runtime's own locks is known by an address here. */
static uintptr_t
get_block_lock(const WeftGompCall *call)
{
    static const uint32_t own[WEFT_N_CONSTRUCTS];

    return call->entry == WEFT_RUNTIME_GOMP_critical_name_start ||
                   call->entry == WEFT_RUNTIME_GOMP_critical_name_end
               ? call->words[0]
               : (uintptr_t)&own[call->construct];
}

static WeftWord
weft_gomp_enter_block(WeftGompCall *call)
{
    weft_gomp_begin(call);
    weft_openmp_acquire(get_block_lock(call));
    weft_openmp_begin(call->construct + 1, call->caller);
    return 0;
}

static WeftWord
weft_gomp_leave_block(WeftGompCall *call)
{
    weft_openmp_end(call->construct + 1);
    weft_openmp_release(get_block_lock(call));
    return weft_gomp_end(call);
}

static WeftWord
weft_gomp_set_lock(WeftGompCall *call)
{
    weft_gomp_begin(call);
    weft_openmp_acquire(call->words[0]);
    weft_openmp_end(call->construct);
    return 0;
}

static WeftWord
weft_gomp_test_lock(WeftGompCall *call)
{
    const WeftWord result = weft_gomp_call_on(call);

    if ((uint32_t)result != 0)
        weft_openmp_acquire(call->words[0]);
    return result;
}

static WeftWord
weft_gomp_unset_lock(WeftGompCall *call)
{
    weft_openmp_release(call->words[0]);
    return weft_gomp_call_on(call);
}

/* Locks are recorded here for every runtime: OMPT does not tell a failed test from a wait. Nor
 * does it tell when the wait for another iteration begins. */
static inline WeftWord
route(WeftGompCall *call, WeftWord (*handle)(WeftGompCall *call), const char *name)
{
    const bool has_outlined =
        handle == weft_gomp_team || handle == weft_gomp_task || handle == weft_gomp_taskloop;

    call->runtime = weft_runtime_find(has_outlined ? call->words[0] : call->caller,
                                      weft_thread.team.code & ~weft_code_of_entry(0));
    if (!call->runtime || !call->runtime->entries[call->entry])
        weft_library_fail_to_find(name);
    if (!weft_openmp_is_wanted())
        return weft_gomp_call_on(call);
    if (!call->runtime->has_tools || call->construct == WEFT_CONSTRUCT_SET_LOCK ||
        call->entry == WEFT_RUNTIME___kmpc_doacross_wait)
        return handle(call);
    weft_gomp_caller = has_outlined ? weft_code_of_entry(call->words[0]) : call->caller;

    const WeftWord result = weft_gomp_call_on(call);
    weft_gomp_caller = 0;
    return result;
}

/* An argument of 64 bits must be one word. */
#if UINTPTR_MAX == UINT64_MAX
#define WORDS                                                                                      \
    WeftWord a, WeftWord b, WeftWord c, WeftWord d, WeftWord e, WeftWord f, WeftWord g,            \
        WeftWord h, WeftWord i, WeftWord j, WeftWord k
#define WEFT_ENTRY(handler, name, construct)                                                       \
    WEFT_EXPORT WeftWord name(WORDS);                                                              \
    WeftWord name(WORDS)                                                                           \
    {                                                                                              \
        WeftGompCall call = {{a, b, c, d, e, f, g, h, i, j, k},                                    \
                             WEFT_RUNTIME_##name,                                                  \
                             WEFT_CONSTRUCT_##construct,                                           \
                             WEFT_CALLER};                                                         \
        return route(&call, weft_gomp_##handler, #name);                                           \
    }
#include "instrument/openmp/entries.def"
#endif
