/* As much of the OpenMP 5 tools interface as the recorder uses. Its numbers are the standard's, so
 * no runtime's header is needed to build. */
#pragma once

#include "instrument/adapter.h"

typedef union {
    uint64_t value;
    void *pointer;
} OmptData;

typedef WeftFunction (*OmptLookup)(const char *name);

typedef struct {
    int (*initialize)(OmptLookup look_up, int device, OmptData *data);
    void (*finalize)(OmptData *data);
    OmptData data;
} OmptTool;

typedef enum {
    OMPT_PARALLEL_BEGIN = 3,
    OMPT_PARALLEL_END = 4,
    OMPT_TASK_CREATE = 5,
    OMPT_TASK_SCHEDULE = 6,
    OMPT_IMPLICIT_TASK = 7,
    OMPT_SYNC_REGION_WAIT = 16,
    OMPT_MUTEX_RELEASED = 17,
    OMPT_DEPENDENCES = 18,
    OMPT_WORK = 20,
    OMPT_MASKED = 21,
    OMPT_MUTEX_ACQUIRE = 26,
    OMPT_MUTEX_ACQUIRED = 27,
} OmptCallback;

typedef enum {
    OMPT_SCOPE_BEGIN = 1,
    OMPT_SCOPE_END = 2,
} OmptEndpoint;

typedef enum {
    OMPT_SYNC_BARRIER = 1,
    OMPT_SYNC_BARRIER_EXPLICIT = 3,
    OMPT_SYNC_TASKWAIT = 5,
    OMPT_SYNC_TASKGROUP = 6,
    OMPT_SYNC_REDUCTION = 7,
    OMPT_SYNC_BARRIER_IMPLICIT_PARALLEL = 9,
    OMPT_SYNC_BARRIER_TEAMS = 10,
} OmptSync;

typedef enum {
    OMPT_WORK_LOOP = 1,
    OMPT_WORK_SECTIONS = 2,
    OMPT_WORK_SINGLE_EXECUTOR = 3,
    OMPT_WORK_TASKLOOP = 7,
    OMPT_WORK_LOOP_STATIC = 10, /* and the other schedules */
} OmptWork;

typedef enum {
    OMPT_MUTEX_CRITICAL = 5,
    OMPT_MUTEX_ATOMIC = 6,
    OMPT_MUTEX_ORDERED = 7,
} OmptMutex;

typedef enum {
    OMPT_TASK_COMPLETE = 1,
    OMPT_TASK_CANCEL = 3,
    OMPT_TASK_DETACH = 4,
    OMPT_TASK_EARLY_FULFILL = 5,
    OMPT_TASK_LATE_FULFILL = 6,
    OMPT_TASKWAIT_COMPLETE = 8,
} OmptStatus;

typedef enum {
    OMPT_DEPENDENCE_IN = 1,
    OMPT_DEPENDENCE_MUTEXINOUTSET = 4,
    OMPT_DEPENDENCE_INOUTSET = 7,
} OmptDependenceType;

typedef struct {
    OmptData variable;
    OmptDependenceType type;
} OmptDependence;

/* Flags of a task, and of a region. */
enum {
    OMPT_TASK_INITIAL = 0x1,
    OMPT_TASK_EXPLICIT = 0x4,
    OMPT_TASK_TASKWAIT = 0x10,
    OMPT_PARALLEL_LEAGUE = 0x40000000,
};

WEFT_EXPORT OmptTool *ompt_start_tool(unsigned version, const char *runtime);
