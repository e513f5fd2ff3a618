#include "config.h"

#include "trace/handover.h"

typedef struct {
    WeftLooseEnd end; /* with its time in the trace */
    guint32 thread;
    WeftRow first_receive; /* of its thread, in the order of receives */
} Half;

static int
compare_halves(const void *left, const void *right)
{
    const WeftLooseEnd *a = &((const Half *)left)->end;
    const WeftLooseEnd *b = &((const Half *)right)->end;

    if (a->request != b->request)
        return WEFT_COMPARE(a->request, b->request);
    return a->time != b->time ? WEFT_COMPARE(a->time, b->time) : WEFT_COMPARE(a->kind, b->kind);
}

/* They may lie in an index already. */
static void
thaw(WeftMessageEnds *ends, WeftStore *store)
{
    ends[WEFT_SENDS].channel = weft_column_copy(&ends[WEFT_SENDS].channel, store);
    ends[WEFT_SENDS].traits = weft_column_copy(&ends[WEFT_SENDS].traits, store);
    ends[WEFT_RECEIVES].traits = weft_column_copy(&ends[WEFT_RECEIVES].traits, store);
}

void
weft_handovers_resolve(WeftModel *model, WeftProcessId id, const WeftReport *reports,
                       WeftProcessOrder *receives)
{
    const WeftProcess *process = &model->processes[id];
    WeftLocation *threads = &model->locations[process->first_location];
    WeftRow first_receive = 0;

    if (process->n_locations < 2)
        return;

    g_autoptr(GArray) halves = g_array_new(FALSE, FALSE, sizeof(Half));
    for (guint32 thread = 0; thread < process->n_locations; thread++) {
        const GArray *ends = reports[process->first_location + thread].loose_ends;

        if (ends && ends->len > 0)
            thaw(threads[thread].ends, model->store);
        for (guint i = 0; ends && i < ends->len; i++) {
            Half half = {g_array_index(ends, WeftLooseEnd, i), thread, first_receive};

            half.end.time += threads[thread].calls.span.start;
            g_array_append_val(halves, half);
        }
        first_receive += threads[thread].ends[WEFT_RECEIVES].posted.length;
    }
    g_array_sort(halves, compare_halves);

    /* Request ids may be used again, so an ending belongs to the posting just before it. */
    for (guint i = 1; i < halves->len; i++) {
        const Half *posting = &g_array_index(halves, Half, i - 1);
        const Half *ending = &g_array_index(halves, Half, i);

        if (posting->end.request != ending->end.request)
            continue;
        if (posting->end.kind <= WEFT_LOOSE_RECEIVE && ending->end.kind > WEFT_LOOSE_RECEIVE)
            weft_column_fill(
                &threads[posting->thread]
                     .ends[posting->end.kind == WEFT_LOOSE_SEND ? WEFT_SENDS : WEFT_RECEIVES]
                     .traits,
                posting->end.row, 0);
        if (posting->end.kind == WEFT_LOOSE_SEND && ending->end.kind == WEFT_LOOSE_CANCELLATION)
            weft_column_fill(&threads[posting->thread].ends[WEFT_SENDS].channel, posting->end.row,
                             WEFT_NO_CHANNEL);
        if (posting->end.kind == WEFT_LOOSE_RECEIVE && ending->end.kind == WEFT_LOOSE_COMPLETION &&
            receives->rows) {
            const WeftThreadRow *early = &receives->rows[posting->first_receive + posting->end.row];
            WeftThreadRow *late = &receives->rows[ending->first_receive + ending->end.row];

            late->time = early->time;
            late->sequence = early->sequence;
        }
    }
}
