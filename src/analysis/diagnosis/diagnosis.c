#include "config.h"

#include "analysis/diagnosis/diagnosis.h"

#include "analysis/diagnosis/stored.h"
#include "trace/workers.h"

#define WAITS_SHARE 0.3

/* They only read the turns and the waits, so they run side by side. The longest come first. */
typedef enum {
    CAUSES,
    EFFICIENCY,
    UNSAFE_CYCLE,
    LOGICAL,
    HABITS,
    PATTERNS,
    LOOPS,
    PATH,
    HANG,
    N_TASKS,
} Task;

typedef struct {
    WeftDiagnosis *diagnosis;
    WeftProgress *progress;
    WeftDiagnosisParts recalled;
} Work;

static void
run_task(WeftDiagnosis *diagnosis, Task task, WeftProgress *progress)
{
    const WeftTurns *turns = &diagnosis->turns;
    const WeftWaits *waits = &diagnosis->waits;

    switch (task) {
    case CAUSES:
        diagnosis->causes = weft_causes_find(waits, turns->roles, progress);
        break;
    case EFFICIENCY:
        diagnosis->efficiency = weft_efficiency_compute(turns, waits->phase, progress);
        break;
    case UNSAFE_CYCLE:
        diagnosis->unsafe_cycle = weft_habits_find_unsafe_cycle(turns, progress);
        break;
    case LOGICAL:
        diagnosis->logical = weft_logical_time_find(turns, progress);
        break;
    case HABITS:
        diagnosis->habits = weft_habits_find(turns, waits, progress);
        diagnosis->teamwork = weft_teamwork_find(waits, turns->roles);
        diagnosis->misses = weft_misses_find(diagnosis->model, waits->phase);
        break;
    case PATTERNS:
        diagnosis->files = weft_file_map_build(diagnosis->model, progress);
        diagnosis->patterns = weft_patterns_find(turns, waits, &diagnosis->files, progress);
        break;
    case LOOPS:
        diagnosis->loops = weft_loops_find(turns, waits->phase, progress);
        break;
    case PATH:
        diagnosis->path = weft_critical_path_find(waits);
        break;
    default:
        diagnosis->hang = weft_hang_find(diagnosis->model, turns->roles);
        diagnosis->halt = weft_halt_find(diagnosis->model);
    }
}

static void
run_tasks(WeftTasks *tasks, gpointer shared)
{
    static const WeftDiagnosisParts parts[N_TASKS] = {
        WEFT_DIAGNOSE_CAUSES,  WEFT_DIAGNOSE_EFFICIENCY, WEFT_DIAGNOSE_HANG,
        WEFT_DIAGNOSE_LOGICAL, WEFT_DIAGNOSE_CAUSES,     WEFT_DIAGNOSE_PATTERNS,
        WEFT_DIAGNOSE_LOOPS,   WEFT_DIAGNOSE_PATH,       WEFT_DIAGNOSE_HANG};
    const Work *work = shared;

    for (gsize task;
         weft_tasks_take(tasks, &task) && !weft_progress_is_cancelled(work->progress);) {
        if (work->diagnosis->parts & parts[task] &&
            (task == HANG || !(work->recalled & parts[task])))
            run_task(work->diagnosis, (Task)task, work->progress);
        weft_progress_add(work->progress, (1 - WAITS_SHARE) / N_TASKS);
    }
}

WeftDiagnosis *
weft_diagnosis_new(const WeftModel *model, WeftDiagnosisParts parts, WeftProgress *progress)
{
    g_autoptr(WeftDiagnosis) diagnosis = weft_diagnosis_ref(g_new0(WeftDiagnosis, 1));
    WeftProgress unwatched = {0};

    progress = progress ? progress : &unwatched;
    diagnosis->model = model;
    diagnosis->parts = parts | WEFT_DIAGNOSE_WAITS;

    const WeftDiagnosisParts recalled = weft_diagnosis_recall(diagnosis, progress);
    if (!recalled) {
        diagnosis->turns = weft_turns_build(model, progress);
        if (weft_progress_is_cancelled(progress))
            return NULL;
        diagnosis->waits = weft_waits_find(&diagnosis->turns, progress);
    }
    weft_progress_add(progress, WAITS_SHARE);
    weft_workers_run(N_TASKS, run_tasks, &(Work){diagnosis, progress, recalled});
    if (weft_progress_is_cancelled(progress))
        return NULL;
    /* If the index cannot take it, it is only worked out again next time. */
    weft_diagnosis_store(diagnosis, NULL);
    return g_steal_pointer(&diagnosis);
}

WeftDiagnosis *
weft_diagnosis_ref(WeftDiagnosis *diagnosis)
{
    diagnosis->n_references++;
    return diagnosis;
}

void
weft_diagnosis_forget(WeftDiagnosis *diagnosis, WeftDiagnosisParts parts)
{
    if (parts & WEFT_DIAGNOSE_CAUSES) {
        weft_patterns_clear(&diagnosis->patterns);
        weft_file_map_clear(&diagnosis->files);
        weft_habits_clear(&diagnosis->habits);
        weft_teamwork_clear(&diagnosis->teamwork);
        g_clear_pointer(&diagnosis->causes, g_array_unref);
        g_clear_pointer(&diagnosis->unsafe_cycle, g_array_unref);
        g_clear_pointer(&diagnosis->loops, g_array_unref);
        weft_critical_path_clear(&diagnosis->path);
    }
    if (parts & WEFT_DIAGNOSE_LOGICAL)
        weft_logical_time_clear(&diagnosis->logical);
    if (parts & WEFT_DIAGNOSE_WAITS) {
        weft_waits_clear(&diagnosis->waits);
        weft_turns_clear(&diagnosis->turns);
    }
}

void
weft_diagnosis_unref(WeftDiagnosis *diagnosis)
{
    if (--diagnosis->n_references > 0)
        return;
    weft_hang_clear(&diagnosis->hang);
    weft_halt_clear(&diagnosis->halt);
    weft_diagnosis_forget(diagnosis, WEFT_DIAGNOSE_ALL);
    for (guint i = 0; i < WEFT_N_STORED_ITEMS; i++)
        g_clear_pointer(&diagnosis->stored[i], g_mapped_file_unref);
    g_free(diagnosis);
}
