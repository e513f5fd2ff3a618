/* The runtime copies a task's data, and later calls its function with the copy. So the recorder
 * puts its own words in front of that data. */
#include "config.h"

#include "instrument/openmp/gomp.h"

#include <errno.h>
#include <stdlib.h>

/* The arguments that GOMP_task and GOMP_taskloop share, and then those of each. */
enum {
    FUNCTION,
    DATA,
    COPIER,
    SIZE,
    ALIGNMENT,
    LOOP_FLAGS = 5,
    TASK_MAY_DEFER = 5,
    TASK_FLAGS = 6,
    TASK_DEPENDENCES = 7,
};

enum {
    FLAG_DEPENDS = 1 << 3,
    FLAG_REDUCES = 1 << 12,
    FLAG_DETACHES = 1 << 13,
    /* Of a dependence object. */
    KIND_IN = 1,
    KIND_MUTUAL = 4,
    N_SHARED_WORDS = 3,
    STACK_BYTES = 256,
};

typedef void (*Copier)(void *to, void *from);

typedef struct {
    /* The runtime writes a loop's bounds or a task's event into the first words of the data, and
     * reads a loop's reductions from the third. */
    WeftWord shared[N_SHARED_WORDS];
    uint32_t n_written;
    uint32_t offset; /* of the data */
    WeftOutlined run;
    Copier copy;
    void *original;    /* What the copier is given. */
    WeftTeamTask task; /* A loop's tasks are known only once they run. */
} Header;

static void
run_task(void *data)
{
    const Header *header = data;
    const uintptr_t outer = weft_thread.team.code;
    const uintptr_t code = weft_code_of_entry((uintptr_t)header->run);
    const bool is_recorded = weft_openmp_run_task(
        header->task.generation ? header->task : weft_openmp_create_task(), code);

    memcpy((char *)data + header->offset, header->shared, header->n_written * sizeof(WeftWord));
    weft_thread.team.code = code;
    header->run((char *)data + header->offset);
    weft_thread.team.code = outer;
    if (is_recorded)
        weft_openmp_stop_task(true);
}

static void
copy_task(void *to, void *from)
{
    Header *header = memcpy(to, from, sizeof *header);

    if (header->task.generation && header->n_written > 0) {
        memcpy(header->original, header->shared, sizeof(WeftWord));
        header->n_written = 0;
    }
    header->copy((char *)to + header->offset, header->original);
}

/* Data without a copier gets none, since the runtime treats the two kinds differently. */
static WeftWord
call_with(WeftGompCall *call, Header header)
{
    const size_t alignment =
        call->words[ALIGNMENT] > sizeof(WeftWord) ? call->words[ALIGNMENT] : sizeof(WeftWord);
    const size_t copied = call->words[COPIER] || !call->words[DATA] ? 0 : call->words[SIZE];
    char near[STACK_BYTES];

    header.offset = (uint32_t)((sizeof header + alignment - 1) / alignment * alignment);
    header.run = (WeftOutlined)call->words[FUNCTION];
    header.copy = (Copier)call->words[COPIER];
    header.original = (void *)call->words[DATA];
    header.n_written = header.original ? header.n_written : 0;

    const int program_errno = errno;
    const size_t needed = alignment + header.offset + copied;
    char *room = needed <= sizeof near ? near : malloc(needed);
    errno = program_errno;
    if (!room)
        return weft_gomp_call_on(call);

    char *block = room + (alignment - (uintptr_t)room % alignment) % alignment;
    memcpy(block, &header, sizeof header);
    if (copied > 0 && header.original)
        memcpy(block + header.offset, header.original, copied);
    call->words[FUNCTION] = (WeftWord)run_task;
    call->words[DATA] = (WeftWord)block;
    call->words[COPIER] = header.copy ? (WeftWord)copy_task : 0;
    call->words[SIZE] += header.offset;
    call->words[ALIGNMENT] = alignment;
    weft_gomp_call_on(call);
    if (room != near)
        free(room);
    return 0;
}

/* A count, the number that write, and the addresses. Or a zero, a count, the numbers of three
 * kinds, the addresses, and then objects that each hold an address and its kind. */
static void
add_dependences(const WeftWord *list)
{
    const bool is_long = list[0] == 0;
    const WeftWord count = list[is_long];
    const WeftWord n_writing = list[is_long + 1];
    const WeftWord n_mutual = is_long ? list[3] : 0;
    const WeftWord n_plain = is_long ? n_writing + n_mutual + list[4] : count;
    const WeftWord *items = list + (is_long ? 5 : 2);

    for (WeftWord i = 0; i < n_plain; i++)
        weft_openmp_add_dependence(i < n_writing              ? WEFT_DEPENDENCE_OUT
                                   : i < n_writing + n_mutual ? WEFT_DEPENDENCE_SET
                                                              : WEFT_DEPENDENCE_IN,
                                   items[i]);
    for (WeftWord i = n_plain; i < count; i++) {
        const WeftWord *object = (const WeftWord *)items[i];

        weft_openmp_add_dependence(object[1] == KIND_IN      ? WEFT_DEPENDENCE_IN
                                   : object[1] < KIND_MUTUAL ? WEFT_DEPENDENCE_OUT
                                                             : WEFT_DEPENDENCE_SET,
                                   object[0]);
    }
}

WeftWord
weft_gomp_task(WeftGompCall *call)
{
    const WeftWord flags = call->words[TASK_FLAGS];
    const WeftTeamTask task = weft_openmp_create_task();

    if (task.generation == 0)
        return weft_gomp_call_on(call);
    /* An empty iterator leaves a long list with only its first two words. */
    if (flags & FLAG_DEPENDS && (((const WeftWord *)call->words[TASK_DEPENDENCES])[0] ||
                                 ((const WeftWord *)call->words[TASK_DEPENDENCES])[1]))
        add_dependences((const WeftWord *)call->words[TASK_DEPENDENCES]);

    /* One that may not be deferred waits here for those that it depends on. */
    const bool waits = flags & FLAG_DEPENDS && !(uint8_t)call->words[TASK_MAY_DEFER];
    if (waits)
        weft_openmp_begin(WEFT_CONSTRUCT_TASKWAIT, call->caller);
    call_with(call, (Header){.n_written = (flags & FLAG_DETACHES) != 0, .task = task});
    if (waits)
        weft_openmp_end(WEFT_CONSTRUCT_TASKWAIT);
    return 0;
}

WeftWord
weft_gomp_taskloop(WeftGompCall *call)
{
    Header header = {.n_written = 2};

    if (call->words[LOOP_FLAGS] & FLAG_REDUCES)
        header.shared[2] = ((const WeftWord *)call->words[DATA])[2];
    weft_openmp_begin(WEFT_CONSTRUCT_TASKLOOP, call->caller);
    call_with(call, header);
    weft_openmp_end(WEFT_CONSTRUCT_TASKLOOP);
    return 0;
}
