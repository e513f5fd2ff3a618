#include "config.h"

#include "instrument/sites.h"

#include "base/hash.h"
#include "instrument/modules.h"

#include <errno.h>
#include <search.h>
#include <stdlib.h>
#include <unwind.h>

enum {
    MAX_FRAMES = 12,
    /* Beyond this a remembered depth might reach past the top of a thread's stack. */
    MAX_DEPTH_BYTES = 1024,
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *known; /* a tree of WeftCachedSite */
static atomic_uint n_known;

static int
compare(const void *left, const void *right)
{
    uintptr_t a = ((const WeftCachedSite *)left)->address;
    uintptr_t b = ((const WeftCachedSite *)right)->address;

    return (a > b) - (a < b);
}

static WeftLocalSite
define(uintptr_t address)
{
    WeftModule *module = calloc(1, sizeof *module);
    WeftLocalSite site = 0;

    /* Code that was made at run time has no module. */
    if (module && !(weft_modules_find(address, module) && module->is_mpi)) {
        WeftSiteRecord record = {{.type = WEFT_RECORD_DEFINE_SITE},
                                 address - module->bias,
                                 weft_hash_file_stamp(module->path)};

        site = weft_recorder_define(&record.head, sizeof record, module->path,
                                    strlen(module->path) + 1) +
               1;
    }
    free(module);
    return site;
}

static WeftCachedSite *
look_up(WeftThread *thread, uintptr_t address)
{
    WeftCachedSite *cached = weft_site_cache_probe(thread->sites, address);

    if (cached->address == address)
        return cached;

    *cached = (WeftCachedSite){address, 0, 0};
    const bool was_busy = weft_recorder_lock(&lock);
    WeftCachedSite *const *found = tfind(cached, &known, compare);
    WeftCachedSite *added = found ? NULL : malloc(sizeof *added);

    cached->site = found ? (*found)->site : define(address);
    n_known += !found;
    if (added)
        *added = *cached;
    if (added && !tsearch(added, &known, compare))
        free(added);
    weft_recorder_unlock(&lock, was_busy);
    return cached;
}

typedef struct {
    uintptr_t addresses[MAX_FRAMES];
    uintptr_t frames[MAX_FRAMES]; /* The stack pointer at each call. */
    size_t count;
} Stack;

static _Unwind_Reason_Code
add_frame(struct _Unwind_Context *context, void *data)
{
    Stack *stack = data;

    stack->frames[stack->count] = _Unwind_GetCFA(context);
    stack->addresses[stack->count++] = _Unwind_GetIP(context);
    return stack->count < MAX_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

static uintptr_t
read_stack(uintptr_t frame, uint32_t depth)
{
    return *(const uintptr_t *)(frame + depth);
}

/* Unwinding takes microseconds. A binding's frame is of the same size each time, so it is done once
 * for each of its functions and each site. */
static WeftLocalSite
unwind(WeftThread *thread, uintptr_t caller, uintptr_t frame)
{
    Stack stack = {.count = 0};

    _Unwind_Backtrace(add_frame, &stack);
    for (size_t i = 0; i < stack.count && stack.addresses[i]; i++) {
        WeftLocalSite site = look_up(thread, stack.addresses[i])->site;

        /* The frame may hold stale copies of the address. The true one is the highest. */
        for (uint32_t depth = 0; site && depth < MAX_DEPTH_BYTES && frame + depth < stack.frames[i];
             depth += sizeof frame) {
            if (read_stack(frame, depth) == stack.addresses[i] &&
                stack.frames[i] - frame <= MAX_DEPTH_BYTES)
                look_up(thread, caller)->depth = depth;
        }
        if (site)
            return site;
    }
    return 0;
}

WeftLocalSite
weft_sites_find_slowly(WeftThread *thread, uintptr_t caller, uintptr_t frame)
{
    const WeftCachedSite *binding =
        thread->sites ? weft_site_cache_probe(thread->sites, caller) : NULL;

    if (binding && binding->address == caller && binding->depth) {
        const uintptr_t address = read_stack(frame, binding->depth);
        const WeftCachedSite *cached = weft_site_cache_probe(thread->sites, address);

        if (cached->address == address && cached->site)
            return cached->site;
    }
    if (thread->stream.journal->is_stopped)
        return 0;

    const int program_errno = errno;
    const WeftNanoseconds start = weft_now();
    WeftLocalSite site = 0;

    if (thread->sites || (thread->sites = calloc(1, sizeof *thread->sites))) {
        const unsigned n_before = n_known;

        site = look_up(thread, caller)->site;
        site = site ? site : unwind(thread, caller, frame);
        if (n_known != n_before)
            weft_recorder_look_around(thread);
    }
    weft_stream_writer_note_stall(&thread->stream, start);
    errno = program_errno;
    return site;
}

bool
weft_sites_is_in_program(WeftThread *thread, uintptr_t caller)
{
    return thread->sites && !thread->stream.journal->is_stopped &&
           look_up(thread, caller)->site != 0;
}
