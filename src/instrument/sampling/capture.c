#include "config.h"

#include "instrument/sampling/capture.h"

#include "instrument/library.h"
#include "instrument/modules.h"
#include "instrument/sampling/unwinder.h"
#include "instrument/small-file.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <link.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>

#if defined(__x86_64__)
#define PROGRAM_COUNTER(context) (context)->uc_mcontext.gregs[REG_RIP]
#define STACK_POINTER(context) (context)->uc_mcontext.gregs[REG_RSP]
#elif defined(__aarch64__)
#define PROGRAM_COUNTER(context) (context)->uc_mcontext.pc
#define STACK_POINTER(context) (context)->uc_mcontext.sp
#endif

enum {
    QUEUE_BYTES = 1 << 22,
    /* The thread that unwinds may be waiting for a lock that this one holds. */
    PATIENCE_NS = 5000000,
    MAX_LINE = 256,
};

typedef struct {
    uintptr_t start;
    uintptr_t end;
} Range;

static struct {
    const WeftUnwinder *unwinder; /* or NULL */
    Range unsafe[2];
    atomic_flag is_taken;
    WeftStackFrame frames[WEFT_MAX_STACK_DEPTH];
    WeftCapture capture;
    char *queue;
    atomic_size_t n_written;
    atomic_size_t n_read;
} shared = {.is_taken = ATOMIC_FLAG_INIT};

static Range
find_function(const char *name)
{
    const ElfW(Sym) *symbol = NULL;
    Dl_info place;

    return dladdr1(dlsym(RTLD_DEFAULT, name), &place, (void **)&symbol, RTLD_DL_SYMENT) && symbol
               ? (Range){(uintptr_t)place.dli_saddr, (uintptr_t)place.dli_saddr + symbol->st_size}
               : (Range){0};
}

/* Unwinding takes a lock of the dynamic linker's. That would never be had by a thread that is
 * interrupted in the middle of taking or releasing it; and the linker's lists may be half made. */
static void
find_unsafe(void)
{
    const Range lock = find_function("pthread_mutex_lock");
    const Range unlock = find_function("pthread_mutex_unlock");
    WeftModule *linker = calloc(1, sizeof *linker);

    shared.unsafe[0] = (Range){lock.start < unlock.start ? lock.start : unlock.start,
                               lock.end > unlock.end ? lock.end : unlock.end};
    if (linker && weft_modules_find(_r_debug.r_brk, linker))
        shared.unsafe[1] = (Range){linker->start, linker->start + linker->size};
    free(linker);
}

bool
weft_capture_prepare(void)
{
    const WeftUnwinderEntry entry =
        (WeftUnwinderEntry)weft_library_open_module(WEFT_UNWINDER_FILE, WEFT_UNWINDER_ENTRY);
    ucontext_t context;

    shared.unwinder = entry ? entry() : NULL;
    /* The first time, it sets itself up in ways that a handler must not. */
    if (shared.unwinder && getcontext(&context) == 0)
        shared.unwinder->unwind(&context, shared.frames, WEFT_MAX_STACK_DEPTH);
    if (!shared.unwinder)
        weft_recorder_note_omission(WEFT_OMISSION_CALLERS, NULL);
    find_unsafe();
    shared.queue = malloc(QUEUE_BYTES);
    return shared.queue != NULL;
}

static bool
take_turn(void)
{
    const WeftNanoseconds deadline = weft_now() + PATIENCE_NS;

    while (atomic_flag_test_and_set_explicit(&shared.is_taken, memory_order_acquire)) {
        if (weft_now() > deadline)
            return false;
        sched_yield();
    }
    return true;
}

static void
end_turn(void)
{
    atomic_flag_clear_explicit(&shared.is_taken, memory_order_release);
}

static size_t
unwind(ucontext_t *context)
{
    bool is_safe = shared.unwinder != NULL;

#ifdef PROGRAM_COUNTER
    const uintptr_t address = (uintptr_t)PROGRAM_COUNTER(context);

    for (size_t i = 0; i < sizeof shared.unsafe / sizeof *shared.unsafe; i++)
        is_safe &= address < shared.unsafe[i].start || address >= shared.unsafe[i].end;
    if (!is_safe) {
        shared.frames[0] = (WeftStackFrame){address, (uintptr_t)STACK_POINTER(context)};
        return 1;
    }
#endif
    return is_safe ? shared.unwinder->unwind(context, shared.frames, WEFT_MAX_STACK_DEPTH) : 0;
}

static size_t
get_size(const WeftCapture *capture)
{
    return offsetof(WeftCapture, addresses) + capture->depth * sizeof *capture->addresses;
}

static void
enqueue(const WeftCapture *capture)
{
    const size_t size = get_size(capture);
    const size_t at = shared.n_written % QUEUE_BYTES;
    const size_t first = size < QUEUE_BYTES - at ? size : QUEUE_BYTES - at;

    if (shared.n_written - shared.n_read + size > QUEUE_BYTES)
        return;
    memcpy(shared.queue + at, capture, first);
    memcpy(shared.queue, (const char *)capture + first, size - first);
    shared.n_written += size;
}

static void
peek(WeftCapture *capture, size_t size)
{
    const size_t at = shared.n_read % QUEUE_BYTES;
    const size_t first = size < QUEUE_BYTES - at ? size : QUEUE_BYTES - at;

    memcpy(capture, shared.queue + at, first);
    memcpy((char *)capture + first, shared.queue, size - first);
}

bool
weft_capture_receive(WeftCapture *capture)
{
    if (shared.n_read == shared.n_written)
        return false;
    peek(capture, offsetof(WeftCapture, addresses));
    peek(capture, get_size(capture));
    shared.n_read += get_size(capture);
    return true;
}

void
weft_capture_take(ucontext_t *context, const WeftThread *thread, pid_t task, uint16_t weight)
{
    WeftCapture *capture = &shared.capture;
    const uintptr_t call = thread->frame;

    if (!take_turn())
        return;
    capture->time = weft_now();
    capture->task = task;
    capture->stream = thread->stream.id;
    capture->weight = weight;
    capture->depth = 0;

    const size_t count = unwind(context);
    capture->is_in_call = count > 0 && shared.frames[0].stack < call;
    for (size_t i = 0; i < count; i++) {
        if (!capture->is_in_call || shared.frames[i].stack > call)
            capture->addresses[capture->depth++] = shared.frames[i].address + (i == 0);
    }
    if (capture->depth > 0)
        enqueue(capture);
    end_turn();
}

/* The kernel tells only these two registers, so the walk ends at a frame that needs another. */
void
weft_capture_take_blocked(const WeftThread *thread, pid_t task)
{
#ifdef PROGRAM_COUNTER
    char path[sizeof "/proc/self/task/2147483647/syscall"];
    char line[MAX_LINE];
    ucontext_t context = {0};

    snprintf(path, sizeof path, "/proc/self/task/%d/syscall", task);
    weft_small_file_read(path, line, sizeof line);

    char *counter = strrchr(line, ' ');
    const char *stack = counter ? memrchr(line, ' ', (size_t)(counter - line)) : NULL;
    if (!stack)
        return;
    PROGRAM_COUNTER(&context) = (__typeof__(PROGRAM_COUNTER(&context)))strtoumax(counter, NULL, 0);
    STACK_POINTER(&context) = (__typeof__(STACK_POINTER(&context)))strtoumax(stack, NULL, 0);
    weft_capture_take(&context, thread, task, 0);
#endif
}

void
weft_capture_forget(void)
{
    if (shared.unwinder && take_turn()) {
        shared.unwinder->forget();
        end_turn();
    }
}
