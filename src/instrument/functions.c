/* What code that was built with -finstrument-functions calls around each function. */
#include "config.h"

#include "instrument/codes.h"
#include "instrument/counters.h"
#include "instrument/options.h"
#include "instrument/pause.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>

enum {
    /* A function is muted once so many calls in a row have taken less than this on average. */
    MUTING_CALLS = 10000,
    MUTING_NS = 5000,
    FIRST_CAPACITY = 64,
};

struct WeftOpenFunction {
    WeftCode *code;
    uintptr_t address;
    WeftNanoseconds start;
    uint32_t depth;
};

typedef void (*Hook)(void *function, void *site);

/* Another tool's, or the C library's that do nothing. They are not called before these are known.
 */
static Hook next_hooks[2];

__attribute__((constructor)) static void
find_next_hooks(void)
{
    void *symbols[] = {dlsym(RTLD_NEXT, "__cyg_profile_func_enter"),
                       dlsym(RTLD_NEXT, "__cyg_profile_func_exit")};

    memcpy(next_hooks, symbols, sizeof symbols);
}

static bool
make_room(WeftFunctionStack *stack)
{
    if (__builtin_expect(stack->length < stack->capacity, 1))
        return true;

    const int program_errno = errno;
    const uint32_t capacity = stack->capacity ? 2 * stack->capacity : FIRST_CAPACITY;
    struct WeftOpenFunction *items = realloc(stack->items, capacity * sizeof *items);
    if (items)
        *stack = (WeftFunctionStack){items, stack->length, capacity, stack->depth};
    errno = program_errno;
    return items != NULL;
}

static WeftNanoseconds
write_edge(WeftThread *thread, WeftRecordType type, const WeftCode *code)
{
    weft_counters_write(thread);

    const WeftTimeRecord record = {
        {.type = (uint8_t)type, .small = WEFT_CONSTRUCT_FUNCTION, .value = code->id},
        weft_stopwatch_read(&thread->stopwatch)};
    weft_stream_writer_append(&thread->stream, &record.head, sizeof record);
    return record.time;
}

static void
weigh(WeftCode *code, WeftNanoseconds duration)
{
    const uint32_t n_calls = atomic_load_explicit(&code->n_calls, memory_order_relaxed) + 1;
    const uint64_t time = atomic_load_explicit(&code->time, memory_order_relaxed) + duration;
    const bool is_slow = time >= (uint64_t)MUTING_CALLS * MUTING_NS;

    atomic_store_explicit(&code->n_calls, is_slow ? 0 : n_calls, memory_order_relaxed);
    atomic_store_explicit(&code->time, is_slow ? 0 : (uint32_t)time, memory_order_relaxed);
    if (!is_slow && n_calls >= MUTING_CALLS && !atomic_exchange(&code->is_muted, true))
        weft_recorder_define_text(WEFT_RECORD_OMISSION, 0, code->id, WEFT_OMISSION_MUTED);
}

static bool
is_recorded(const WeftThread *thread, const WeftCode *code)
{
    return code->id != 0 && !atomic_load_explicit(&code->is_muted, memory_order_relaxed) &&
           !thread->team.is_muted && !weft_pause_is_on();
}

static void
begin_function(WeftThread *thread, uintptr_t address)
{
    WeftFunctionStack *stack = &thread->functions;
    WeftCode *code = weft_codes_find(thread, WEFT_CONSTRUCT_FUNCTION, weft_code_of_entry(address));

    stack->depth++;
    if (is_recorded(thread, code) && make_room(stack))
        stack->items[stack->length++] = (struct WeftOpenFunction){
            code, address, write_edge(thread, WEFT_RECORD_BEGIN, code), stack->depth};
}

/* A long jump leaves functions without a word. They end with the next that is known to be open. */
static void
end_function(WeftThread *thread, uintptr_t address)
{
    WeftFunctionStack *stack = &thread->functions;
    uint32_t length = stack->length;

    if (length > 0 && (stack->items[length - 1].depth != stack->depth ||
                       stack->items[length - 1].address != address)) {
        if (!is_recorded(thread, weft_codes_find(thread, WEFT_CONSTRUCT_FUNCTION,
                                                 weft_code_of_entry(address))))
            length = 0;
        while (length > 0 && stack->items[length - 1].address != address)
            length--;
    }
    if (length > 0) {
        const struct WeftOpenFunction *open = &stack->items[length - 1];
        const WeftNanoseconds end = write_edge(thread, WEFT_RECORD_END, open->code);

        if (weft_options.mutes)
            weigh(open->code, end - open->start);
        stack->length = length - 1;
        stack->depth = open->depth;
    }
    stack->depth--;
}

WEFT_EXPORT void weft_function_begins(void *function,
                                      void *site) __asm__("__cyg_profile_func_enter");
WEFT_EXPORT void weft_function_ends(void *function, void *site) __asm__("__cyg_profile_func_exit");

void
weft_function_begins(void *function, void *site)
{
    WeftThread *thread = weft_recorder_enter();

    if (thread) {
        begin_function(thread, (uintptr_t)function);
        weft_recorder_leave(thread);
    }
    if (next_hooks[0])
        next_hooks[0](function, site);
}

void
weft_function_ends(void *function, void *site)
{
    if (next_hooks[1])
        next_hooks[1](function, site);

    WeftThread *thread = weft_recorder_enter();
    if (thread) {
        end_function(thread, (uintptr_t)function);
        weft_recorder_leave(thread);
    }
}
