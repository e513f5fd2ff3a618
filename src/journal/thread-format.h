/* The journal's records of OpenMP, functions and counters.
 *
 * A thread's part in a team has no record for its end. A worker is in the runtime by then, so the
 * master's JOIN ends the parts of all. */
#pragma once

#include "base/registry.h"
#include "journal/format.h"

/* A construct or a function at one address. They count from 1 in the order of their definitions. */
typedef uint32_t WeftLocalCode;

/* X(id, name, OTF2's role). The numbers are in journals, so the list only grows. */
#define WEFT_CONSTRUCTS(X)                                                                         \
    X(FUNCTION, "", FUNCTION)                                                                      \
    X(PARALLEL, "!$omp parallel", PARALLEL)                                                        \
    X(LOOP, "!$omp for", LOOP)                                                                     \
    X(SECTIONS, "!$omp sections", SECTIONS)                                                        \
    X(SINGLE, "!$omp single", SINGLE)                                                              \
    X(MASTER, "!$omp master", MASTER)                                                              \
    X(BARRIER, "!$omp barrier", BARRIER)                                                           \
    X(IMPLICIT_BARRIER, "!$omp implicit barrier", IMPLICIT_BARRIER)                                \
    X(CRITICAL, "!$omp critical", CRITICAL)                                                        \
    X(CRITICAL_BLOCK, "!$omp critical sblock", CRITICAL_SBLOCK)                                    \
    X(ATOMIC, "!$omp atomic", CRITICAL)                                                            \
    X(ATOMIC_BLOCK, "!$omp atomic sblock", CRITICAL_SBLOCK)                                        \
    X(ORDERED, "!$omp ordered", ORDERED)                                                           \
    X(ORDERED_BLOCK, "!$omp ordered sblock", ORDERED_SBLOCK)                                       \
    X(SET_LOCK, "omp_set_lock", WRAPPER)                                                           \
    X(TASK, "!$omp task", TASK)                                                                    \
    X(TASKWAIT, "!$omp taskwait", TASK_WAIT)                                                       \
    X(TASKGROUP, "!$omp taskgroup", TASK_WAIT)                                                     \
    X(TASKLOOP, "!$omp taskloop", TASK_WAIT)                                                       \
    X(DOACROSS, "!$omp ordered depend", ORDERED)

#define WEFT_DECLARE_CONSTRUCT(id, name, role) WEFT_CONSTRUCT_##id,

/* Each that locks is followed by its block. */
typedef enum {
    WEFT_CONSTRUCTS(WEFT_DECLARE_CONSTRUCT) WEFT_N_CONSTRUCTS,
} WeftConstruct;

/* In a code's definition: its address is where a function starts, and no return address. */
#define WEFT_CODE_IS_ENTRY 0x100
/* It is a function that samples were taken in, and that has no calls. */
#define WEFT_CODE_IS_SAMPLED 0x200

/* small: the thread's number in the team; value: the code */
typedef struct {
    WeftTimeRecord timed;
    uint32_t master; /* That thread, */
    uint32_t fork;   /* and how many FORKs it had before. */
} WeftTeamRecord;

/* It is changed in place. instrument/seats.h tells what for. */
typedef struct {
    WeftRecord head;
    uint64_t team;        /* The one that it was last a worker in, or 0. */
    WeftNanoseconds join; /* of that, or 0 */
} WeftSeatRecord;

/* value: the lock */
typedef struct {
    WeftTimeRecord timed;
    uint64_t order; /* It rises from one holder to the next. */
} WeftLockRecord;

typedef struct {
    uint32_t creator;    /* Its number in the team. */
    uint32_t generation; /* From 1. */
} WeftTeamTask;

typedef struct {
    WeftTimeRecord timed;
    WeftTeamTask task;
} WeftTeamTaskRecord;

typedef enum {
    WEFT_DEPENDENCE_IN,
    WEFT_DEPENDENCE_OUT,
    WEFT_DEPENDENCE_SET, /* It writes, in any order with others of this kind. */
    WEFT_N_DEPENDENCE_KINDS,
} WeftDependenceKind;

/* Of the task that was last created. small: the WeftDependenceKind */
typedef struct {
    WeftRecord head;
    uint64_t address;
} WeftDependenceRecord;

/* X(id, name, perf's type, perf's event, description). The list only grows. */
#define WEFT_COUNTERS(X)                                                                           \
    X(CYCLES, "cycles", HARDWARE, HW_CPU_CYCLES, "Processor cycles in user mode")                  \
    X(INSTRUCTIONS, "instructions", HARDWARE, HW_INSTRUCTIONS, "Instructions in user mode")        \
    X(CACHE_REFERENCES, "cache-references", HARDWARE, HW_CACHE_REFERENCES,                         \
      "Accesses to the last level of cache")                                                       \
    X(CACHE_MISSES, "cache-misses", HARDWARE, HW_CACHE_MISSES,                                     \
      "Misses in the last level of cache")                                                         \
    X(PAGE_FAULTS, "page-faults", SOFTWARE, SW_PAGE_FAULTS, "Page faults")                         \
    X(CONTEXT_SWITCHES, "context-switches", SOFTWARE, SW_CONTEXT_SWITCHES, "Context switches")

#define WEFT_DECLARE_COUNTER(id, name, type, event, description) WEFT_COUNTER_##id,

typedef enum {
    WEFT_COUNTERS(WEFT_DECLARE_COUNTER) WEFT_N_OWN_COUNTERS,
} WeftOwnCounter;

/* A bit for each. */
typedef uint32_t WeftCounterSet;

static inline const char *
weft_own_counter_get_name(WeftOwnCounter counter)
{
#define WEFT_NAME_COUNTER(id, name, type, event, description) name,
    static const char *const names[] = {WEFT_COUNTERS(WEFT_NAME_COUNTER)};
#undef WEFT_NAME_COUNTER

    return names[counter];
}

/* They belong to the next record with a time; within a call, to its start, or with `small` 1 to its
 * end. value: the WeftCounterSet, which has as many values as bits. */
typedef struct {
    WeftRecord head;
    uint64_t values[WEFT_N_OWN_COUNTERS];
} WeftCountersRecord;

/* What an omission's text begins with. docs/formats.md has the rest. */
#define WEFT_OMISSION_MUTED "muted"
#define WEFT_OMISSION_COUNTER "counter"
#define WEFT_OMISSION_FUNCTIONS "functions"
#define WEFT_OMISSION_OPENMP "openmp"
#define WEFT_OMISSION_TEAMS "teams"
#define WEFT_OMISSION_SLOWED "slowed" /* With the latency and the bandwidth. */
#define WEFT_OMISSION_NOT_SLOWED "not-slowed"
#define WEFT_OMISSION_EVENTS "events" /* Only totals are kept. Their format's version follows. */
#define WEFT_OMISSION_ALL_BUT_TOTALS WEFT_OMISSION_EVENTS " 1"
#define WEFT_OMISSION_COMMUNICATORS "communicators"
#define WEFT_OMISSION_PHASES "phases"
#define WEFT_OMISSION_WINDOW "window"
#define WEFT_OMISSION_OLDEST "oldest"
#define WEFT_OMISSION_CHANNELS "channels"
#define WEFT_OMISSION_EXCLUDED "excluded" /* A name follows. */
#define WEFT_OMISSION_CALLERS "callers"
#define WEFT_OMISSION_SAMPLES "samples"
#define WEFT_OMISSION_STACKS "stacks"
#define WEFT_OMISSION_SCRATCH "scratch" /* The folder that could not be used follows. */
/* These two are only for the end of a recording to tell of; its archive has them in other ways. */
#define WEFT_OMISSION_END "end"
#define WEFT_OMISSION_RANKS "ranks"

/* With only totals: how many alike communicators, and how many names of phases, are told apart. */
enum {
    WEFT_MAX_TOTALLED_REPETITIONS = 100,
    WEFT_MAX_TOTALLED_PHASES = 1024,
};

static inline bool
weft_omissions_have_totals(const WeftRegistry *omissions)
{
    return weft_registry_find(omissions, WEFT_OMISSION_ALL_BUT_TOTALS,
                              sizeof WEFT_OMISSION_ALL_BUT_TOTALS - 1) != UINT32_MAX;
}

static inline bool
weft_omissions_have_stopped(const WeftRegistry *omissions)
{
    return weft_registry_find(omissions, WEFT_OMISSION_END, sizeof WEFT_OMISSION_END - 1) !=
           UINT32_MAX;
}

/* Why a counter is missing. */
#define WEFT_COUNTER_UNSUPPORTED "unsupported"
#define WEFT_COUNTER_FORBIDDEN "forbidden"
#define WEFT_COUNTER_BUSY "busy"
#define WEFT_COUNTER_NO_DESCRIPTOR "descriptors"

_Static_assert(sizeof(WeftTeamRecord) == 24, "the journal's format");
_Static_assert(sizeof(WeftSeatRecord) == 24, "the journal's format");
_Static_assert(sizeof(WeftLockRecord) == 24, "the journal's format");
_Static_assert(sizeof(WeftTeamTaskRecord) == 24, "the journal's format");
_Static_assert(sizeof(WeftDependenceRecord) == 16, "the journal's format");

/* It then starts as a WeftTimeRecord. */
static inline bool
weft_record_is_of_thread(const WeftRecord *record)
{
    return record->type >= WEFT_RECORD_BEGIN && record->type <= WEFT_RECORD_TASK_STOPS;
}
