/* The callbacks of LLVM's and Intel's runtimes. */
#include "config.h"

#include "instrument/openmp/ompt.h"

#include "instrument/modules.h"
#include "instrument/openmp/gomp.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <unwind.h>

typedef struct Task {
    WeftTeamTask id;
    uintptr_t code;
    const void *runner; /* The thread on whose stack it is, or NULL. */
    struct Task *outer; /* there */
    uintptr_t outer_code;
    bool is_recorded;
} Task;

static _Thread_local Task *running __attribute__((tls_model("initial-exec")));
static _Thread_local Task *newest __attribute__((tls_model("initial-exec")));

static _Thread_local uintptr_t taskloop __attribute__((tls_model("initial-exec")));
static WeftModule runtime_code;

static bool
is_in_runtime(uintptr_t address)
{
    return address - runtime_code.start < runtime_code.size;
}

/* 0 for an address in the runtime, as a call that ends a function has. */
static uintptr_t
locate(const void *return_address)
{
    const uintptr_t caller = weft_gomp_caller;

    weft_gomp_caller = 0;
    return caller                                     ? caller
           : is_in_runtime((uintptr_t)return_address) ? 0
                                                      : (uintptr_t)return_address;
}

/* It stops at the first frame after the runtime's. */
static _Unwind_Reason_Code
pass_runtime(struct _Unwind_Context *context, void *data)
{
    uintptr_t *address = data;
    const bool was_inside = is_in_runtime(*address);

    *address = _Unwind_GetIP(context);
    return was_inside && !is_in_runtime(*address) ? _URC_END_OF_STACK : _URC_NO_REASON;
}

/* Neither a task loop nor its tasks come with the program's address. */
static void
begin_taskloop(const void *address)
{
    taskloop = locate(address);
    if (!taskloop)
        _Unwind_Backtrace(pass_runtime, &taskloop);
    weft_openmp_begin(WEFT_CONSTRUCT_TASKLOOP, taskloop);
}

/* NULL leaves the region or task out. */
static void *
allocate(size_t size)
{
    const int program_errno = errno;
    const bool was_busy = weft_thread.is_busy;

    weft_thread.is_busy = true;

    void *memory = weft_openmp_is_wanted() ? calloc(1, size) : NULL;
    weft_thread.is_busy = was_busy;
    errno = program_errno;
    return memory;
}

static void
on_parallel_begin(OmptData *task, const void *frame, OmptData *region, unsigned n_requested,
                  int flags, const void *address)
{
    WeftFork *fork = flags & OMPT_PARALLEL_LEAGUE ? NULL : allocate(sizeof *fork);

    const uintptr_t code = locate(address);

    if (fork)
        *fork = weft_openmp_fork(code ? code : weft_thread.team.code, n_requested);
    region->pointer = fork;
}

static void
on_parallel_end(OmptData *region, OmptData *task, int flags, const void *address)
{
    if (region->pointer)
        weft_openmp_join(region->pointer);
    free(region->pointer);
    region->pointer = NULL;
}

/* A worker is told of its end only when it is next woken. */
static void
on_implicit_task(OmptEndpoint endpoint, OmptData *region, OmptData *task, unsigned n_threads,
                 unsigned number, int flags)
{
    if (endpoint != OMPT_SCOPE_BEGIN)
        return;
    task->pointer = NULL;
    if (!(flags & OMPT_TASK_INITIAL) && region && region->pointer)
        weft_openmp_take_part(region->pointer, number);
}

static void
mark(OmptEndpoint endpoint, WeftConstruct construct, const void *address)
{
    if (endpoint == OMPT_SCOPE_BEGIN)
        weft_openmp_begin(construct, locate(address));
    else if (endpoint == OMPT_SCOPE_END)
        weft_openmp_end(construct);
}

/* The barrier that ends a region has no region any more at its own end. */
static void
on_wait(OmptSync kind, OmptEndpoint endpoint, OmptData *region, OmptData *task, const void *address)
{
    if (kind == OMPT_SYNC_TASKWAIT || kind == OMPT_SYNC_TASKGROUP)
        mark(endpoint,
             kind == OMPT_SYNC_TASKWAIT ? WEFT_CONSTRUCT_TASKWAIT : WEFT_CONSTRUCT_TASKGROUP,
             address);
    else if (kind == OMPT_SYNC_BARRIER || kind == OMPT_SYNC_BARRIER_EXPLICIT)
        mark(endpoint, WEFT_CONSTRUCT_BARRIER, address);
    else if (kind != OMPT_SYNC_REDUCTION && kind != OMPT_SYNC_BARRIER_TEAMS && region &&
             (endpoint == OMPT_SCOPE_BEGIN || kind != OMPT_SYNC_BARRIER_IMPLICIT_PARALLEL))
        mark(endpoint, WEFT_CONSTRUCT_IMPLICIT_BARRIER, address);
}

static void
on_work(OmptWork kind, OmptEndpoint endpoint, OmptData *region, OmptData *task, uint64_t count,
        const void *address)
{
    if (kind == OMPT_WORK_LOOP || kind >= OMPT_WORK_LOOP_STATIC)
        mark(endpoint, WEFT_CONSTRUCT_LOOP, address);
    else if (kind == OMPT_WORK_SECTIONS)
        mark(endpoint, WEFT_CONSTRUCT_SECTIONS, address);
    else if (kind == OMPT_WORK_SINGLE_EXECUTOR)
        mark(endpoint, WEFT_CONSTRUCT_SINGLE, address);
    else if (kind == OMPT_WORK_TASKLOOP && endpoint == OMPT_SCOPE_BEGIN)
        begin_taskloop(address);
    else if (kind == OMPT_WORK_TASKLOOP)
        mark(endpoint, WEFT_CONSTRUCT_TASKLOOP, address);
    if (kind == OMPT_WORK_TASKLOOP && endpoint == OMPT_SCOPE_END)
        taskloop = 0;
}

static void
on_masked(OmptEndpoint endpoint, OmptData *region, OmptData *task, const void *address)
{
    mark(endpoint, WEFT_CONSTRUCT_MASTER, address);
}

static WeftConstruct
get_block(OmptMutex kind)
{
    return kind == OMPT_MUTEX_CRITICAL ? WEFT_CONSTRUCT_CRITICAL
           : kind == OMPT_MUTEX_ATOMIC ? WEFT_CONSTRUCT_ATOMIC
                                       : WEFT_CONSTRUCT_ORDERED;
}

static void
on_acquire(OmptMutex kind, unsigned hint, unsigned implementation, uint64_t lock,
           const void *address)
{
    if (kind >= OMPT_MUTEX_CRITICAL)
        weft_openmp_begin(get_block(kind), weft_gomp_caller ? weft_gomp_caller : locate(address));
}

static void
on_acquired(OmptMutex kind, uint64_t lock, const void *address)
{
    if (kind >= OMPT_MUTEX_CRITICAL) {
        weft_openmp_acquire((uintptr_t)lock);
        weft_openmp_begin(get_block(kind) + 1, locate(address));
    }
}

static void
on_released(OmptMutex kind, uint64_t lock, const void *address)
{
    if (kind >= OMPT_MUTEX_CRITICAL) {
        weft_openmp_end(get_block(kind) + 1);
        weft_openmp_release((uintptr_t)lock);
        weft_openmp_end(get_block(kind));
    }
}

/* A wait for dependences comes as a task too. */
static void
on_task_create(OmptData *parent, const void *frame, OmptData *data, int flags, int has_dependences,
               const void *address)
{
    Task *task = flags & OMPT_TASK_EXPLICIT ? allocate(sizeof *task) : NULL;

    const uintptr_t code = locate(address);

    if (task)
        *task = (Task){weft_openmp_create_task(), code       ? code
                                                  : taskloop ? taskloop
                                                             : weft_thread.team.code};
    else if (flags & OMPT_TASK_TASKWAIT)
        weft_openmp_begin(WEFT_CONSTRUCT_TASKWAIT, code);
    data->pointer = newest = task;
}

static void
on_dependences(OmptData *task, const OmptDependence *dependences, int count)
{
    for (int i = 0; i < count && newest && task->pointer == newest; i++) {
        const OmptDependenceType type = dependences[i].type;

        if (type <= OMPT_DEPENDENCE_MUTEXINOUTSET || type == OMPT_DEPENDENCE_INOUTSET)
            weft_openmp_add_dependence(type == OMPT_DEPENDENCE_IN             ? WEFT_DEPENDENCE_IN
                                       : type < OMPT_DEPENDENCE_MUTEXINOUTSET ? WEFT_DEPENDENCE_OUT
                                                                              : WEFT_DEPENDENCE_SET,
                                       (uintptr_t)dependences[i].variable.pointer);
    }
}

/* An untied task may stop early, and go on in another thread. */
static void
on_task_schedule(OmptData *prior_data, OmptStatus status, OmptData *next_data)
{
    Task *prior = prior_data ? prior_data->pointer : NULL;
    Task *next = next_data ? next_data->pointer : NULL;
    const bool is_over =
        status == OMPT_TASK_COMPLETE || status == OMPT_TASK_CANCEL || status == OMPT_TASK_DETACH;

    if (status == OMPT_TASKWAIT_COMPLETE)
        weft_openmp_end(WEFT_CONSTRUCT_TASKWAIT);
    if (status == OMPT_TASK_EARLY_FULFILL || status == OMPT_TASK_LATE_FULFILL ||
        status == OMPT_TASKWAIT_COMPLETE)
        return;
    if (!is_over && next && next->runner != &running) {
        *next = (Task){next->id,
                       next->code,
                       &running,
                       running,
                       weft_thread.team.code,
                       weft_openmp_run_task(next->id, next->code)};
        weft_thread.team.code = next->code ? next->code : weft_thread.team.code;
        running = next;
        return;
    }
    if (prior && prior == running) {
        if (prior->is_recorded)
            weft_openmp_stop_task(is_over);
        running = prior->outer;
        prior->runner = NULL;
        weft_thread.team.code = prior->outer_code;
    }
    if (is_over && prior && !prior->runner) {
        prior_data->pointer = NULL;
        free(prior);
    }
}

static int
initialize(OmptLookup look_up, int device, OmptData *data)
{
    static const struct {
        OmptCallback event;
        WeftFunction callback;
    } callbacks[] = {
        {OMPT_PARALLEL_BEGIN, (WeftFunction)on_parallel_begin},
        {OMPT_PARALLEL_END, (WeftFunction)on_parallel_end},
        {OMPT_IMPLICIT_TASK, (WeftFunction)on_implicit_task},
        {OMPT_SYNC_REGION_WAIT, (WeftFunction)on_wait},
        {OMPT_WORK, (WeftFunction)on_work},
        {OMPT_MASKED, (WeftFunction)on_masked},
        {OMPT_MUTEX_ACQUIRE, (WeftFunction)on_acquire},
        {OMPT_MUTEX_ACQUIRED, (WeftFunction)on_acquired},
        {OMPT_MUTEX_RELEASED, (WeftFunction)on_released},
        {OMPT_TASK_CREATE, (WeftFunction)on_task_create},
        {OMPT_DEPENDENCES, (WeftFunction)on_dependences},
        {OMPT_TASK_SCHEDULE, (WeftFunction)on_task_schedule},
    };
    int (*set)(OmptCallback, WeftFunction) =
        (int (*)(OmptCallback, WeftFunction))look_up("ompt_set_callback");

    weft_modules_find((uintptr_t)look_up, &runtime_code);
    for (size_t i = 0; set && i < sizeof callbacks / sizeof *callbacks; i++)
        set(callbacks[i].event, callbacks[i].callback);
    return set != NULL;
}

static void
finalize(OmptData *data)
{
}

/* A runtime has room for one tool, and the user's own comes first. */
OmptTool *
ompt_start_tool(unsigned version, const char *runtime)
{
    static OmptTool own = {initialize, finalize};
    void *symbol = dlsym(RTLD_NEXT, "ompt_start_tool");
    const char *libraries = getenv("OMP_TOOL_LIBRARIES");
    OmptTool *(*start_next)(unsigned, const char *);

    memcpy(&start_next, &symbol, sizeof symbol);

    OmptTool *other = start_next ? start_next(version, runtime) : NULL;
    weft_recorder_prepare();
    if (!other && !(libraries && *libraries))
        return weft_openmp_is_wanted() ? &own : NULL;

    WeftThread *thread = weft_openmp_is_wanted() ? weft_recorder_enter() : NULL;
    if (thread) {
        weft_recorder_define_text(WEFT_RECORD_OMISSION, 0, 0, WEFT_OMISSION_OPENMP);
        weft_recorder_leave(thread);
    }
    return other;
}
