#include "config.h"

#include "instrument/sampling/stacks.h"

#include "base/hash.h"
#include "base/memory.h"
#include "instrument/modules.h"
#include "instrument/sampling/capture.h"
#include "journal/sample-format.h"

#include <fnmatch.h>
#include <link.h>
#include <sys/auxv.h>
#include <unwind.h>

enum {
    /* Recursion makes new stacks for ever. Beyond these, a sample counts for its known callers. */
    MAX_FRAMES = 1 << 17,
    MAX_FUNCTIONS = 1 << 16,
    /* Of a ring's share for each. */
    RING_BYTES_PER_FRAME = 128,
};

typedef enum {
    FUNCTION_PLAIN,
    FUNCTION_OF_MPI,
    FUNCTION_OF_RECORDER,
    FUNCTION_OF_LIBC, /* Or the program's entry. These start each thread. */
} FunctionKind;

typedef struct {
    uintptr_t address;
    FunctionKind kind;
    WeftLocalCode code; /* 0 until a frame needs it */
} Function;

static struct {
    pthread_mutex_t lock;
    WeftStreamWriter stream;
    WeftRegistry addresses; /* of the functions */
    Function *functions;
    WeftRegistry frames; /* of WeftFrameRecord */
    unsigned long long n_unloaded;
    WeftModule module;
    WeftCapture capture;
    bool lacks_frames;
    bool has_failed;
} stacks = {PTHREAD_MUTEX_INITIALIZER};

static FunctionKind
classify(uintptr_t address, const WeftModule *module)
{
    if (weft_modules_is_recorder(module->path))
        return FUNCTION_OF_RECORDER;
    if (module->is_mpi)
        return FUNCTION_OF_MPI;
    return address == getauxval(AT_ENTRY) || fnmatch("*/libc[.-]*", module->path, 0) == 0 ||
                   fnmatch("*/libpthread[.-]*", module->path, 0) == 0
               ? FUNCTION_OF_LIBC
               : FUNCTION_PLAIN;
}

/* Code that was made at run time has no module, and is all one. */
static uint32_t
find_function(uintptr_t inside)
{
    const uintptr_t start = (uintptr_t)_Unwind_FindEnclosingFunction((void *)inside);
    uintptr_t address = start ? start : inside - 1;
    uint32_t position = weft_registry_find(&stacks.addresses, &address, sizeof address);

    if (position != UINT32_MAX)
        return position;
    if (stacks.addresses.length >= MAX_FUNCTIONS || !weft_modules_find(address, &stacks.module))
        address = 0;

    uint32_t n_known = stacks.addresses.length;
    position = weft_registry_add(&stacks.addresses, &address, sizeof address);
    if (position == n_known)
        *WEFT_APPEND(stacks.functions, n_known) =
            (Function){address, address ? classify(address, &stacks.module) : FUNCTION_PLAIN};
    return position;
}

static WeftLocalCode
get_code(Function *function)
{
    WeftModule *module = &stacks.module;

    if (function->code == 0) {
        if (!weft_modules_find(function->address, module))
            *module = (WeftModule){.bias = function->address};

        const WeftSiteRecord record = {
            {.type = WEFT_RECORD_DEFINE_CODE, .small = WEFT_CODE_IS_ENTRY | WEFT_CODE_IS_SAMPLED},
            function->address - module->bias,
            weft_hash_file_stamp(module->path)};
        function->code = weft_recorder_define(&record.head, sizeof record, module->path,
                                              strlen(module->path) + 1) +
                         1;
    }
    return function->code;
}

static bool
has_room_for_frame(void)
{
    const WeftJournalWriter *journal = stacks.stream.journal;
    const uint32_t world_size = journal->header->world_size ? journal->header->world_size : 1;

    if (stacks.frames.length < MAX_FRAMES &&
        (!journal->ring_limit ||
         stacks.frames.length < journal->ring_limit / world_size / RING_BYTES_PER_FRAME))
        return true;
    if (!stacks.lacks_frames)
        weft_recorder_note_omission(WEFT_OMISSION_STACKS, NULL);
    stacks.lacks_frames = true;
    return false;
}

/* 0 if there is no room for it. */
static WeftLocalFrame
find_frame(WeftLocalFrame caller, Function *function)
{
    WeftFrameRecord record = {{.type = WEFT_RECORD_DEFINE_FRAME}, caller, function->code};
    const uint32_t position = weft_registry_find(&stacks.frames, &record, sizeof record);

    if (position != UINT32_MAX || !has_room_for_frame())
        return position + 1;
    record.code = get_code(function);
    weft_recorder_define(&record.head, sizeof record, NULL, 0);
    return weft_registry_add(&stacks.frames, &record, sizeof record) + 1;
}

/* Without what starts the thread, the recorder's own, and MPI's bindings inside a call. */
static WeftLocalFrame
find_stack(const WeftCapture *capture)
{
    uint32_t found[WEFT_MAX_STACK_DEPTH];
    size_t inner = 0;
    size_t outer = 0;
    WeftLocalFrame frame = 0;

    for (; outer < capture->depth; outer++)
        found[outer] = find_function(capture->addresses[outer]);
    while (capture->is_in_call && inner < outer &&
           (stacks.functions[found[inner]].kind == FUNCTION_OF_MPI ||
            stacks.functions[found[inner]].kind == FUNCTION_OF_RECORDER))
        inner++;
    while (outer > inner + 1 && stacks.functions[found[outer - 1]].kind == FUNCTION_OF_LIBC)
        outer--;
    while (outer-- > inner) {
        Function *function = &stacks.functions[found[outer]];

        if (function->kind == FUNCTION_OF_RECORDER)
            continue;

        const WeftLocalFrame callee = find_frame(frame, function);
        if (callee == 0)
            break;
        frame = callee;
    }
    return frame;
}

static void
write_sample(const WeftCapture *capture)
{
    const WeftLocalFrame frame = find_stack(capture);

    if (frame == 0)
        return;

    const WeftSampleRecord record = {
        {{.type = WEFT_RECORD_SAMPLE, .small = capture->weight, .value = frame}, capture->time},
        capture->stream ? capture->stream - WEFT_FIRST_THREAD_STREAM
                        : weft_recorder_number_task(capture->task)};
    weft_stream_writer_append(&stacks.stream, &record.timed.head, sizeof record);
}

static int
count_unloaded(struct dl_phdr_info *object, size_t size, void *count)
{
    *(unsigned long long *)count = object->dlpi_subs;
    return 1;
}

/* Another library may now lie at the same addresses. */
static void
forget_unloaded(void)
{
    const unsigned long long n_before = stacks.n_unloaded;

    dl_iterate_phdr(count_unloaded, &stacks.n_unloaded);
    if (stacks.n_unloaded != n_before) {
        weft_capture_forget();
        weft_registry_clear(&stacks.addresses);
        stacks.addresses = (WeftRegistry){0};
    }
}

static void
write_all(void)
{
    forget_unloaded();
    while (weft_capture_receive(&stacks.capture))
        write_sample(&stacks.capture);
}

void
weft_stacks_write(WeftJournalWriter *journal)
{
    jmp_buf way_out;

    pthread_mutex_lock(&stacks.lock);
    stacks.stream.journal = journal;
    stacks.stream.id = WEFT_SAMPLES_STREAM;
    if (setjmp(way_out) != 0) {
        stacks.has_failed = true;
        weft_recorder_stop(WEFT_STOP_NO_MEMORY);
    }
    weft_memory_set_way_out(&way_out);
    if (!stacks.has_failed && !stacks.stream.journal->is_stopped)
        write_all();
    weft_memory_set_way_out(NULL);
    pthread_mutex_unlock(&stacks.lock);
}
