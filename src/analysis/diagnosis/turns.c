#include "config.h"

#include "analysis/diagnosis/turns.h"

#include "analysis/diagnosis/needs.h"
#include "trace/workers.h"

/* An event outside MPI's calls. */
typedef struct {
    WeftRow step;
    WeftTicks time;
} Loose;

/* Each row has two points, its posting and its completion. A point is first a step, or a loose
 * event's place beyond the steps; then a turn. */
typedef struct {
    WeftTurns *turns;
    WeftLocationId id;
    const WeftLocation *location;
    WeftTurnList *list;
    guint32 *completions[WEFT_N_BOND_KINDS]; /* WEFT_NONE for what binds to nothing. */
    WeftRow lengths[WEFT_N_BOND_KINDS];
    guint32 *turn_of_point;
    WeftBulk points; /* of that */
    GArray *loose;
} Builder;

typedef struct {
    WeftTurns *turns;
    WeftProgress *progress;
} Work;

static inline guint32
place(Builder *builder, WeftTicks time, gboolean is_ending, WeftRow *near)
{
    const WeftCallTable *table = &builder->location->calls;
    const WeftRow step = *near = weft_call_table_find_step_of_event(table, time, is_ending, *near);

    if (G_UNLIKELY(!weft_category_is_mpi(weft_call_table_get_step_path(table, step)->category))) {
        g_array_append_vals(builder->loose, &(Loose){step, time}, 1);
        return (guint32)(table->time.length + builder->loose->len - 1);
    }
    builder->turn_of_point[step] = TRUE;
    return (guint32)step;
}

static void
place_ends(Builder *builder, WeftSide side)
{
    const WeftModel *model = builder->turns->model;
    WeftRow near[2] = {0};

    for (WeftMessageEnd end = {builder->id, side, 0}; end.row < builder->lengths[side]; end.row++) {
        const WeftSpan span = weft_message_table_get_request(model, end);
        const gboolean is_unfinished =
            (weft_message_table_get_traits(model, end) & WEFT_END_UNFINISHED) != 0;
        const guint32 posting =
            place(builder, span.start,
                  side == WEFT_RECEIVES && span.start == span.end && !is_unfinished, &near[0]);

        builder->list->postings[side][end.row] = posting;
        builder->completions[side][end.row] =
            is_unfinished || weft_column_get(&builder->location->ends[side].partner, end.row) == 0
                ? WEFT_NONE
            : span.start == span.end ? posting
                                     : place(builder, span.end, TRUE, &near[1]);
    }
}

static void
place_parts(Builder *builder)
{
    const WeftCollectiveParts *parts = &builder->location->parts;
    WeftRow near[2] = {0};

    for (WeftRow row = 0; row < parts->start.length; row++) {
        const WeftSpan span = weft_collective_table_get_span(builder->location, row);
        const guint32 posting = place(builder, span.start, FALSE, &near[0]);
        const gboolean binds = weft_column_get(&parts->communicator, row) > 0 &&
                               weft_column_get(&parts->skipped, row) == 0 &&
                               !(weft_column_get(&parts->operation, row) & WEFT_PART_UNFINISHED);

        builder->list->postings[WEFT_BOND_PART][row] = posting;
        builder->completions[WEFT_BOND_PART][row] = !binds ? WEFT_NONE
                                                    : span.start == span.end
                                                        ? posting
                                                        : place(builder, span.end, TRUE, &near[1]);
    }
}

static int
compare_loose(gconstpointer left, gconstpointer right, gpointer all)
{
    const Loose *a = &g_array_index((GArray *)all, Loose, *(const guint32 *)left);
    const Loose *b = &g_array_index((GArray *)all, Loose, *(const guint32 *)right);

    return a->step != b->step ? WEFT_COMPARE(a->step, b->step) : WEFT_COMPARE(a->time, b->time);
}

static void
number_turns(Builder *builder)
{
    const WeftCallTable *table = &builder->location->calls;
    const WeftRow n_steps = table->time.length;
    g_autoptr(GArray) order = g_array_new(FALSE, FALSE, sizeof(guint32));
    WeftTurnList *list = builder->list;
    WeftRow most = builder->loose->len;
    guint next = 0;

    weft_bulk_grow(&builder->points, (n_steps + builder->loose->len + 1) * sizeof(guint32));
    builder->turn_of_point = weft_bulk_get_rows(&builder->points, guint32);
    for (guint32 i = 0; i < builder->loose->len; i++)
        g_array_append_val(order, i);
    g_array_sort_with_data(order, compare_loose, builder->loose);
    for (WeftRow step = 0; step < n_steps; step++)
        most += builder->turn_of_point[step];

    list->turns = weft_store_new_rows(builder->turns->store, WeftTurn, most + 1);
    for (guint32 step = 0; step < n_steps; step++) {
        if (builder->turn_of_point[step]) {
            builder->turn_of_point[step] = list->n_turns;
            list->turns[list->n_turns++] =
                (WeftTurn){table->span.start + weft_call_table_get_step_offset(table, step), step};
        }
        for (; next < order->len; next++) {
            const guint32 position = g_array_index(order, guint32, next);
            const Loose *loose = &g_array_index(builder->loose, Loose, position);
            const WeftTurn *last = list->n_turns ? &list->turns[list->n_turns - 1] : NULL;

            if (loose->step != step)
                break;
            if (!last || last->step != step || last->enter != loose->time)
                list->turns[list->n_turns++] = (WeftTurn){loose->time, step};
            builder->turn_of_point[n_steps + position] = list->n_turns - 1;
        }
    }
    list->turns[list->n_turns] = (WeftTurn){table->span.end, n_steps ? (guint32)n_steps - 1 : 0};
}

/* A counting sort by turn. Each first_ending starts at the end of its endings and moves down. */
static void
list_endings(const Builder *builder)
{
    WeftTurnList *list = builder->list;

    for (WeftBondKind kind = 0; kind < WEFT_N_BOND_KINDS; kind++) {
        for (WeftRow row = 0; row < builder->lengths[kind]; row++) {
            guint32 *completion = &builder->completions[kind][row];

            list->postings[kind][row] = builder->turn_of_point[list->postings[kind][row]];
            if (*completion != WEFT_NONE) {
                *completion = MAX(builder->turn_of_point[*completion], list->postings[kind][row]);
                list->turns[*completion].first_ending++;
            }
        }
    }
    for (guint32 turn = 1; turn <= list->n_turns; turn++)
        list->turns[turn].first_ending += list->turns[turn - 1].first_ending;
    list->endings = weft_store_new_rows(builder->turns->store, guint32,
                                        list->turns[list->n_turns].first_ending + 1);
    for (WeftBondKind kind = WEFT_N_BOND_KINDS; kind-- > 0;) {
        for (WeftRow row = builder->lengths[kind]; row-- > 0;) {
            if (builder->completions[kind][row] != WEFT_NONE)
                list->endings[--list->turns[builder->completions[kind][row]].first_ending] =
                    (guint32)(row * WEFT_N_BOND_KINDS + kind);
        }
    }
}

static void
build_list(WeftTurns *turns, WeftLocationId id)
{
    const WeftLocation *location = &turns->model->locations[id];
    g_autoptr(GArray) loose = g_array_new(FALSE, FALSE, sizeof(Loose));
    Builder builder = {turns,
                       id,
                       location,
                       &turns->lists[id],
                       .lengths = {location->ends[WEFT_SENDS].posted.length,
                                   location->ends[WEFT_RECEIVES].posted.length,
                                   location->parts.start.length},
                       .points = weft_bulk_new((location->calls.time.length + 1) * sizeof(guint32)),
                       .loose = loose};
    WeftBulk completions[WEFT_N_BOND_KINDS];

    builder.turn_of_point = weft_bulk_get_rows(&builder.points, guint32);
    for (WeftBondKind kind = 0; kind < WEFT_N_BOND_KINDS; kind++) {
        builder.list->postings[kind] =
            weft_store_new_rows(turns->store, guint32, builder.lengths[kind] + 1);
        completions[kind] = weft_bulk_new((builder.lengths[kind] + 1) * sizeof(guint32));
        builder.completions[kind] = weft_bulk_get_rows(&completions[kind], guint32);
    }
    builder.list->needs =
        weft_store_new_rows(turns->store, WeftNeed, builder.lengths[WEFT_BOND_PART] + 1);
    place_ends(&builder, WEFT_SENDS);
    place_ends(&builder, WEFT_RECEIVES);
    place_parts(&builder);
    number_turns(&builder);
    list_endings(&builder);
    for (WeftBondKind kind = 0; kind < WEFT_N_BOND_KINDS; kind++)
        weft_bulk_clear(&completions[kind]);
    weft_bulk_clear(&builder.points);
}

static void
build_lists(WeftTasks *tasks, gpointer shared)
{
    const Work *work = shared;

    for (gsize id; weft_tasks_take(tasks, &id) && !weft_progress_is_cancelled(work->progress);)
        build_list(work->turns, (WeftLocationId)id);
}

WeftTurns
weft_turns_build(const WeftModel *model, WeftProgress *progress)
{
    WeftTurns turns = {model,
                       weft_store_new(),
                       weft_roles_list(model),
                       g_new0(WeftTurnList, model->n_locations + 1),
                       0,
                       G_MAXUINT64};

    weft_workers_run(model->n_locations, build_lists, &(Work){&turns, progress});
    if (!weft_progress_is_cancelled(progress))
        weft_needs_find(&turns);
    return turns;
}

void
weft_turns_clear(WeftTurns *turns)
{
    g_clear_pointer(&turns->store, weft_store_free);
    g_clear_pointer(&turns->roles, g_free);
    g_clear_pointer(&turns->lists, g_free);
}

guint32
weft_turns_find_after(const WeftTurns *turns, WeftLocationId location, WeftTicks time)
{
    const WeftTurnList *list = &turns->lists[location];
    guint32 low = 0;

    for (guint32 high = list->n_turns; low < high;) {
        const guint32 middle = low + (high - low) / 2;

        if (list->turns[middle].enter <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
