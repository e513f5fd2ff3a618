/* All that Weft works out about why a run is slow or stuck. It never changes once made, so threads
 * share it. */
#pragma once

#include "analysis/counters/misses.h"
#include "analysis/diagnosis/causes.h"
#include "analysis/diagnosis/critical-path.h"
#include "analysis/diagnosis/efficiency.h"
#include "analysis/diagnosis/habits.h"
#include "analysis/diagnosis/hang.h"
#include "analysis/diagnosis/logical.h"
#include "analysis/diagnosis/loops.h"
#include "analysis/patterns/patterns.h"
#include "analysis/threads/halt.h"
#include "analysis/threads/teamwork.h"

/* The turns and the waits are always there, if any part is. */
typedef enum {
    WEFT_DIAGNOSE_WAITS = 1 << 0,
    WEFT_DIAGNOSE_PATH = 1 << 1,
    WEFT_DIAGNOSE_LOOPS = 1 << 2,
    WEFT_DIAGNOSE_LOGICAL = 1 << 3,
    WEFT_DIAGNOSE_HANG = 1 << 4, /* with the halt and the unsafe cycle */
    WEFT_DIAGNOSE_EFFICIENCY = 1 << 5,
    WEFT_DIAGNOSE_CAUSES = 1 << 6,   /* with the habits, the teamwork and the misses */
    WEFT_DIAGNOSE_PATTERNS = 1 << 7, /* with the map of files */
    WEFT_DIAGNOSE_ALL = (1 << 8) - 1,
    WEFT_DIAGNOSE_REPORT = WEFT_DIAGNOSE_ALL & ~WEFT_DIAGNOSE_LOGICAL,
} WeftDiagnosisParts;

enum {
    WEFT_N_STORED_ITEMS = 3,
};

typedef struct {
    atomic_uint n_references;
    const WeftModel *model; /* Borrowed. */
    WeftDiagnosisParts parts;
    WeftTurns turns;
    WeftWaits waits;
    WeftCriticalPath path;
    GArray *loops;
    WeftLogicalTime logical;
    WeftHang hang;
    WeftHalt halt;
    GArray *unsafe_cycle; /* or NULL */
    WeftEfficiency efficiency;
    GArray *causes;
    WeftHabits habits;
    WeftTeamwork teamwork;
    WeftMisses misses;
    WeftFileMap files;
    WeftPatterns patterns;
    /* On the shelf of an index: what it is mapped from, and what it has put there. */
    GMappedFile *stored[WEFT_N_STORED_ITEMS];
    gboolean is_stored[WEFT_N_STORED_ITEMS];
} WeftDiagnosis;

/* NULL if it is cancelled. @progress may be NULL. With an index, it is worked out only once. */
WeftDiagnosis *weft_diagnosis_new(const WeftModel *model, WeftDiagnosisParts parts,
                                  WeftProgress *progress);
WeftDiagnosis *weft_diagnosis_ref(WeftDiagnosis *diagnosis);
void weft_diagnosis_unref(WeftDiagnosis *diagnosis);

/* While it is being made: clears the waits, the logical time, or all else. */
void weft_diagnosis_forget(WeftDiagnosis *diagnosis, WeftDiagnosisParts parts);

/* How many messages and collectives end before they can have begun. */
static inline guint64
weft_diagnosis_count_impossible(const WeftDiagnosis *diagnosis)
{
    return diagnosis->model->totals.backward_messages + diagnosis->turns.n_impossible;
}

/* Whether it ends with ranks that wait for others. Figures of the whole run then say little. */
static inline gboolean
weft_diagnosis_is_stuck(const WeftDiagnosis *diagnosis)
{
    return diagnosis->hang.wants->len > 0 || diagnosis->halt.is_deadlock;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftDiagnosis, weft_diagnosis_unref)
