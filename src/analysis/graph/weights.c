#include "config.h"

#include "analysis/graph/weights.h"

#include "analysis/counters/samples.h"
#include "trace/team-table.h"

/* For spans that follow each other. */
typedef struct {
    const WeftWaitList *list;
    guint32 next;
} Cursor;

typedef struct {
    const WeftScales *scales;
    const WeftModel *model;
    const WeftStrand *strand;
    Cursor path;
    Cursor waits;
} Weighing;

WeftScales
weft_scales_begin(const WeftDiagnosis *diagnosis)
{
    const WeftModel *model = diagnosis->model;
    const GArray *stretches = diagnosis->path.stretches;
    WeftScales scales = {diagnosis, g_new0(WeftWaitList, model->n_processes + 1), weft_store_new()};
    g_autoptr(GPtrArray) lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);

    while (lists->len < model->n_processes)
        g_ptr_array_add(lists, g_array_new(FALSE, FALSE, sizeof(WeftWait)));
    for (guint i = 0; i < stretches->len; i++) {
        const WeftStretch *stretch = &g_array_index(stretches, WeftStretch, i);

        g_array_append_vals(lists->pdata[model->locations[stretch->location].process],
                            &(WeftWait){stretch->span}, 1);
    }
    for (WeftProcessId id = 0; id < model->n_processes; id++) {
        const GArray *own = lists->pdata[id];

        scales.path[id] = weft_wait_list_make((const WeftWait *)(gconstpointer)own->data, own->len,
                                              FALSE, scales.store);
    }
    scales.has_misses = weft_gauges_find_misses(model, &scales.misses);
    return scales;
}

void
weft_scales_clear(WeftScales *scales)
{
    weft_store_free(scales->store);
    g_free(scales->path);
}

void
weft_weight_add(WeftWeight *sum, const WeftWeight *weight)
{
    sum->ticks += weight->ticks;
    sum->on_path += weight->on_path;
    sum->misses += weight->misses;
    sum->divisor += weight->divisor;
    if (weight->longest_ticks > sum->longest_ticks) {
        sum->longest = weight->longest;
        sum->longest_ticks = weight->longest_ticks;
    }
}

/* How much of @span they cover. @last gets the last that reaches into it. */
static WeftTicks
advance(Cursor *cursor, WeftSpan span, const WeftWait **last)
{
    const WeftWaitList *list = cursor->list;
    WeftTicks ticks = 0;

    while (cursor->next < list->length && list->waits[cursor->next].span.end <= span.start)
        cursor->next++;
    for (guint32 i = cursor->next; i < list->length && list->waits[i].span.start < span.end; i++) {
        ticks +=
            MIN(list->waits[i].span.end, span.end) - MAX(list->waits[i].span.start, span.start);
        *last = &list->waits[i];
    }
    return ticks;
}

static void
add_misses(const Weighing *weighing, WeftLocationId id, WeftSpan span, WeftWeight *weight)
{
    const WeftGauge *gauge = &weighing->scales->misses;
    const WeftSamples misses = weft_samples_find(weighing->model, id, gauge->counter);
    const WeftSamples divisor = weft_samples_find(weighing->model, id, gauge->divisor);
    WeftTicks covered;

    weight->misses += weft_samples_count_within(&misses, span, &covered);
    weight->divisor += gauge->divisor == WEFT_NONE
                           ? weft_model_to_seconds(weighing->model, covered)
                           : weft_samples_count_within(&divisor, span, &covered);
}

static WeftWeight
weigh_span(Weighing *weighing, WeftSpan span, WeftRow step)
{
    const WeftWait *last;
    WeftWeight weight = {(double)(span.end - span.start),
                         (double)advance(&weighing->path, span, &last),
                         .longest = {weighing->strand->location, step}, span.end - span.start + 1};

    if (weighing->scales->has_misses)
        add_misses(weighing, weighing->strand->location, span, &weight);
    return weight;
}

/* The step in the middle of the time, which most likely is of the function that has most of it. */
static WeftRow
find_middle(const Weighing *weighing, WeftSpan span)
{
    WeftRow step = 0;

    weft_call_table_find_step(&weighing->model->locations[weighing->strand->location].calls,
                              span.start + (span.end - span.start) / 2, &step);
    return step;
}

/* NULL if the trace has none for that visit. */
static const WeftTeam *
find_team(const Weighing *weighing, WeftRow visit)
{
    const WeftModel *model = weighing->model;
    const WeftStrand *strand = weighing->strand;
    const WeftRow first = model->locations[strand->location].teams.first;

    if (weft_strand_get_node(strand, weft_strand_get_visit(strand, visit)->node)->kind !=
        WEFT_STRAND_TEAM)
        return NULL;

    const WeftTicks start = weft_strand_get_span(strand, model, visit).start;
    WeftRow row = weft_team_table_find_after(model, strand->location, start);
    while (row > first && model->teams[row - 1].depth > 0)
        row--;
    return row > first && model->teams[row - 1].span.end >= start ? &model->teams[row - 1] : NULL;
}

/* That of a team is from its fork to its join. */
static WeftSpan
get_span(const Weighing *weighing, WeftRow visit, const WeftTeam *team)
{
    const WeftSpan bounds = weighing->strand->span;

    return team ? (WeftSpan){MAX(team->span.start, bounds.start), MIN(team->span.end, bounds.end)}
                : weft_strand_get_span(weighing->strand, weighing->model, visit);
}

/* The innermost call on a stack that counts as a part, or NULL. */
static const WeftPath *
find_part(const Weighing *weighing, const WeftCallTable *table, const WeftPath *path,
          WeftTeamPartKind *kind)
{
    const WeftPath *region = NULL;

    for (; path->depth > 0; path = &table->paths[path->parent]) {
        const WeftTeamRole role = weft_model_get_team_role(weighing->model, path);

        *kind = role == WEFT_TEAM_ROLE_TASK ? WEFT_TEAM_PART_TASK : WEFT_TEAM_PART_CALL;
        if (!region &&
            (role == WEFT_TEAM_ROLE_TASK || weighing->scales->diagnosis->turns.roles[path->region]))
            return path;
        *kind = WEFT_TEAM_PART_NESTED;
        if (role == WEFT_TEAM_ROLE_PARALLEL && region)
            return region;
        region = role == WEFT_TEAM_ROLE_PARALLEL ? path : region;
    }
    return NULL;
}

static void
weigh_parts(const Weighing *weighing, WeftLocationId id, WeftSpan span, WeftNodeWeights *weights)
{
    const WeftCallTable *table = &weighing->model->locations[id].calls;
    const WeftRowRange steps = weft_call_table_find_steps(table, span);

    for (WeftRow step = MAX(steps.first, 1); step < steps.end; step++) {
        const WeftPath *path = weft_call_table_get_step_path(table, step);
        const WeftSpan own = weft_call_table_get_step_span(table, step);
        const WeftTicks ticks = weft_span_measure_within(own, span);
        WeftTeamPartKind kind;
        const WeftPath *outer = own.end > span.start && own.start < span.end
                                    ? find_part(weighing, table, path, &kind)
                                    : NULL;
        guint i = 0;

        while (outer && i < weights->n_parts &&
               weights->parts[i].place != weft_place_of_path(outer))
            i++;
        if (!outer || i == WEFT_GRAPH_PARTS)
            continue;
        weights->parts = weights->parts ? weights->parts : g_new0(WeftInnerPart, WEFT_GRAPH_PARTS);
        weights->n_parts = MAX(weights->n_parts, i + 1);
        weights->parts[i].kind = kind;
        weights->parts[i].place = weft_place_of_path(outer);
        weights->parts[i].count += outer == path && weft_call_table_is_entry(table, step);
        weft_weight_add(
            &weights->parts[i].weight,
            &(WeftWeight){(double)ticks, .longest = {id, step}, outer == path ? ticks + 1 : 0});
    }
}

static void
weigh_team(const Weighing *weighing, const WeftTeam *team, WeftSpan span, WeftNodeWeights *weights)
{
    const WeftModel *model = weighing->model;

    weights->n_threads = MAX(weights->n_threads, team->n_members);
    for (guint32 i = 0; i < team->n_members; i++) {
        const WeftTeamMember *member = &weft_team_get_members(model, team)[i];
        const WeftLocationId id = member->location;
        const WeftSpan own = {MAX(member->span.start, weighing->strand->span.start),
                              MIN(member->span.end, weighing->strand->span.end)};
        const WeftSpan inside = weft_span_cut(own, span);
        const guint32 slot = i * MIN(team->n_members, WEFT_GRAPH_THREADS) / team->n_members;

        weights->present[slot] += (double)(span.end - span.start);
        weights->busy[slot] +=
            (double)MAX(inside.end - inside.start -
                            weft_wait_list_measure(
                                &weighing->scales->diagnosis->waits.thread_lists[id], inside),
                        0);
        weigh_parts(weighing, id, own, weights);
        if (i > 0 && weighing->scales->has_misses)
            add_misses(weighing, id, own, &weights->own);
        for (WeftRow link = weft_team_table_find_link_after(model, id, own.start);
             link < model->locations[id].links.end && model->links[link].span.end <= own.end;
             link++) {
            weights->n_dependences += model->links[link].kind == WEFT_THREAD_LINK_DEPENDENCE;
            weights->n_hand_overs += model->links[link].kind == WEFT_THREAD_LINK_LOCK &&
                                     model->links[link].span.start >= team->span.start;
        }
    }
}

static void
weigh_visit(Weighing *weighing, WeftRow row, WeftTicks *time, WeftNodeWeights *weights)
{
    const WeftStrand *strand = weighing->strand;
    const WeftStrandVisit *visit = weft_strand_get_visit(strand, row);
    const WeftTeam *team = find_team(weighing, row);
    const WeftSpan span = get_span(weighing, row, team);
    const WeftSpan gap = {*time, MAX(span.start, *time)};
    const WeftStrandKind kind = weft_strand_get_node(strand, visit->node)->kind;
    WeftWeight *entry = &weights[weft_strand_get_entry(strand, visit)].before;
    WeftNodeWeights *own = &weights[visit->node];
    const WeftWait *wait = NULL;
    WeftWeight weight = weigh_span(weighing, gap, 0);

    *time = span.end;
    if (weight.longest_ticks > entry->longest_ticks)
        weight.longest.step = find_middle(weighing, gap);
    weft_weight_add(entry, &weight);
    if (kind == WEFT_STRAND_END)
        return;
    weight = weigh_span(weighing, span, visit->first_step);
    weft_weight_add(&own->own, &weight);
    own->count++;

    const WeftTicks waited = advance(&weighing->waits, span, &wait);
    if (wait && waited > own->waiting.longest_ticks) {
        own->cause = wait->cause;
        own->cause_time = wait->span.end;
    }
    weft_weight_add(&own->waiting,
                    &(WeftWeight){(double)waited, .longest = weight.longest, waited});
    if (team)
        weigh_team(weighing, team, span, own);
    for (guint32 i = 0, node = visit->node; i < (guint)visit->n_entered + visit->repeats; i++) {
        node = weft_strand_get_node(strand, node)->parent;
        weights[node].count++;
        weights[node].n_entries += i < visit->n_entered;
    }
}

void
weft_scales_weigh(const WeftScales *scales, const WeftStrand *strand, WeftRowRange visits,
                  WeftNodeWeights *weights)
{
    const WeftModel *model = scales->diagnosis->model;
    const WeftWaitList *path = &scales->path[model->locations[strand->location].process];
    const WeftWaitList *waits = &scales->diagnosis->waits.lists[strand->location];
    WeftTicks time = visits.first > 0 ? weft_strand_get_span(strand, model, visits.first - 1).end
                                      : strand->span.start;
    Weighing weighing = {scales,
                         model,
                         strand,
                         {path, weft_wait_list_count_ended(path, time)},
                         {waits, weft_wait_list_count_ended(waits, time)}};

    if (visits.first > 0)
        time = get_span(&weighing, visits.first - 1, find_team(&weighing, visits.first - 1)).end;
    for (WeftRow row = visits.first; row < visits.end; row++)
        weigh_visit(&weighing, row, &time, weights);
}

void
weft_weights_clear(const WeftStrand *strand, WeftNodeWeights *weights)
{
    for (guint32 node = 0; node < strand->nodes->len; node++)
        g_free(weights[node].parts);
}

void
weft_weights_sum_up(const WeftStrand *strand, WeftNodeWeights *weights)
{
    for (guint32 node = strand->nodes->len; node-- > 0;) {
        const guint32 parent = weft_strand_get_node(strand, node)->parent;

        if (parent != WEFT_NONE) {
            weft_weight_add(&weights[parent].own, &weights[node].before);
            weft_weight_add(&weights[parent].own, &weights[node].own);
        }
    }
}
