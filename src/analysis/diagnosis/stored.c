#include "config.h"

#include "analysis/diagnosis/stored.h"

#include "analysis/patterns/stored.h"
#include "trace/index/index.h"
#include "trace/index/shelf.h"

#define REST (WEFT_DIAGNOSE_REPORT & ~WEFT_DIAGNOSE_WAITS)

enum {
    /* Their waits take about a second. */
    FEW_EVENTS = 50000000,
};

static void
pass_turns(WeftTape *tape, const WeftModel *model, WeftTurns *turns)
{
    if (weft_tape_is_read(tape))
        *turns = (WeftTurns){model, NULL, weft_roles_list(model),
                             g_new0(WeftTurnList, model->n_locations + 1)};
    weft_tape_pass(tape, &turns->n_impossible);
    weft_tape_pass(tape, &turns->first_mixed);
    for (WeftLocationId id = 0; id < model->n_locations && !tape->has_failed; id++) {
        const WeftLocation *location = &model->locations[id];
        WeftTurnList *list = &turns->lists[id];
        guint32 counts[] = {list->n_turns,
                            list->turns ? list->turns[list->n_turns].first_ending : 0};

        weft_tape_pass(tape, &counts);
        list->n_turns = counts[0];
        weft_tape_pass_rows(tape, &list->turns, (guint64)list->n_turns + 1);
        tape->has_failed |= list->turns && list->turns[list->n_turns].first_ending != counts[1];
        weft_tape_pass_rows(tape, &list->endings, counts[1]);
        for (WeftSide side = 0; side < WEFT_N_SIDES; side++)
            weft_tape_pass_rows(tape, &list->postings[side], location->ends[side].posted.length);
        weft_tape_pass_rows(tape, &list->postings[WEFT_BOND_PART], location->parts.start.length);
        weft_tape_pass_rows(tape, &list->needs, location->parts.start.length);
    }
}

static WeftWaitList *
pass_lists(WeftTape *tape, const WeftModel *model, WeftWaitList *lists)
{
    if (weft_tape_is_read(tape))
        lists = g_new0(WeftWaitList, model->n_locations + 1);
    for (WeftWaitList *list = lists; list < lists + model->n_locations; list++) {
        weft_tape_pass(tape, &list->length);
        weft_tape_pass_rows(tape, &list->waits, (guint64)list->length + 1);
    }
    return lists;
}

static void
pass_waits(WeftTape *tape, const WeftModel *model, gpointer result)
{
    WeftDiagnosis *diagnosis = result;
    WeftWaits *waits = &diagnosis->waits;

    pass_turns(tape, model, &diagnosis->turns);
    waits->model = model;
    weft_tape_pass(tape, &waits->phase);
    weft_tape_pass(tape, &waits->last);
    weft_tape_pass(tape, &waits->totals);
    weft_tape_pass(tape, &waits->wrong_order);
    waits->lists = pass_lists(tape, model, waits->lists);
    waits->thread_lists = pass_lists(tape, model, waits->thread_lists);
}

static void
pass_logical(WeftTape *tape, const WeftModel *model, gpointer result)
{
    WeftDiagnosis *diagnosis = result;
    WeftLogicalTime *logical = &diagnosis->logical;

    if (weft_tape_is_read(tape)) {
        logical->store = weft_store_new();
        logical->steps = weft_store_new_rows(logical->store, guint32 *, model->n_locations + 1);
    }
    weft_tape_pass(tape, &logical->has_cycles);
    weft_tape_pass(tape, &logical->n_steps);
    weft_tape_pass_rows(tape, &logical->earliest, logical->n_steps);
    for (WeftLocationId id = 0; id < model->n_locations; id++)
        weft_tape_pass_rows(tape, &logical->steps[id],
                            (guint64)diagnosis->turns.lists[id].n_turns + 1);
}

static void
pass_path(WeftTape *tape, const WeftModel *model, WeftCriticalPath *path)
{
    weft_tape_pass(tape, &path->length);
    path->stretches = weft_tape_pass_optional_array(tape, path->stretches, sizeof(WeftStretch));
    path->by_process =
        weft_tape_pass_block(tape, path->by_process, model->n_processes, sizeof(WeftTicks));
    weft_ledger_pass(tape, &path->by_region);
}

/* The map of files must be there. */
static void
pass_rest(WeftTape *tape, const WeftModel *model, gpointer result)
{
    WeftDiagnosis *diagnosis = result;

    pass_path(tape, model, &diagnosis->path);
    diagnosis->loops = weft_loops_pass(tape, diagnosis->loops);
    diagnosis->unsafe_cycle =
        weft_tape_pass_optional_array(tape, diagnosis->unsafe_cycle, sizeof(WeftBond));
    weft_tape_pass(tape, &diagnosis->efficiency);
    diagnosis->causes = weft_causes_pass(tape, diagnosis->causes);
    weft_habits_pass(tape, &diagnosis->habits);
    weft_teamwork_pass(tape, &diagnosis->teamwork);
    weft_tape_pass(tape, &diagnosis->misses);
    weft_patterns_pass(tape, &diagnosis->files, &diagnosis->patterns);
}

/* Each needs the first. */
static const struct {
    WeftShelfItem item;
    WeftDiagnosisParts parts;
} items[WEFT_N_STORED_ITEMS] = {
    {{"waits", sizeof(WeftTurn) + sizeof(WeftWait) + sizeof(WeftWaits), pass_waits},
     WEFT_DIAGNOSE_WAITS},
    {{"logical-time", sizeof(WeftLogicalTime), pass_logical}, WEFT_DIAGNOSE_LOGICAL},
    {{"report",
      sizeof(WeftDiagnosis) + sizeof(WeftCause) + sizeof(WeftProgramLoop) + sizeof(WeftPattern) +
          sizeof(WeftPart) + sizeof(WeftBorder) + sizeof(WeftTask) + sizeof(WeftVisit),
      pass_rest},
     REST},
};

WeftDiagnosisParts
weft_diagnosis_recall(WeftDiagnosis *diagnosis, WeftProgress *progress)
{
    const WeftModel *model = diagnosis->model;
    WeftDiagnosisParts recalled = 0;

    for (guint i = 0; i < G_N_ELEMENTS(items) && (i == 0 || recalled); i++) {
        if (!(diagnosis->parts & items[i].parts) || !weft_shelf_has(model, &items[i].item))
            continue;
        if (items[i].parts == REST)
            diagnosis->files = weft_file_map_build(model, progress);
        diagnosis->stored[i] = weft_shelf_recall(model, &items[i].item, diagnosis);
        if (diagnosis->stored[i])
            recalled |= items[i].parts;
        else
            weft_diagnosis_forget(diagnosis, items[i].parts);
    }
    return recalled;
}

gboolean
weft_diagnosis_store(WeftDiagnosis *diagnosis, GError **error)
{
    for (guint i = 0; i < G_N_ELEMENTS(items); i++) {
        if ((diagnosis->parts & items[i].parts) != items[i].parts || diagnosis->is_stored[i] ||
            diagnosis->stored[i])
            continue;
        if (!weft_shelf_store(diagnosis->model, &items[i].item, diagnosis, error))
            return FALSE;
        diagnosis->is_stored[i] = TRUE;
    }
    return TRUE;
}

gboolean
weft_diagnosis_is_far_off(const WeftModel *model)
{
    return model->index && model->totals.events > FEW_EVENTS &&
           !weft_shelf_has(model, &items[0].item);
}
