/* What a thread does in OpenMP, whichever runtime tells it. Each writes its record if it may.
 *
 * An address is a return address, or comes from weft_code_of_entry. */
#pragma once

#include "instrument/codes.h"

/* What a master tells its team. */
typedef struct {
    uintptr_t code;
    uint32_t master;
    uint32_t fork;
    bool is_recorded;
    WeftTeamPart outer; /* The master's own part before. */
} WeftFork;

/* Whether OpenMP is recorded in this process at all. */
bool weft_openmp_is_wanted(void);

WeftFork weft_openmp_fork(uintptr_t code, uint32_t n_requested);
void weft_openmp_take_part(const WeftFork *fork, uint32_t number);
void weft_openmp_join(const WeftFork *fork);

/* An end also ends all that began inside. One without its beginning does no harm. */
void weft_openmp_begin(WeftConstruct construct, uintptr_t address);
void weft_openmp_end(WeftConstruct construct);

/* The thread holds the lock. */
void weft_openmp_acquire(uintptr_t lock);
void weft_openmp_release(uintptr_t lock);

/* Its generation is 0 if it is not recorded. */
WeftTeamTask weft_openmp_create_task(void);
void weft_openmp_add_dependence(WeftDependenceKind kind, uintptr_t address);

/* The second only after the first has returned true. */
bool weft_openmp_run_task(WeftTeamTask task, uintptr_t code);
void weft_openmp_stop_task(bool is_complete);

#define WEFT_CALLER ((uintptr_t)__builtin_return_address(0))
