#include "config.h"

#include "analysis/stacks.h"

static WeftRow
count_before(const WeftLocation *location, WeftTicks time)
{
    WeftRowRange rows = {0, location->n_stacks};

    while (rows.first < rows.end) {
        const WeftRow middle = rows.first + (rows.end - rows.first) / 2;

        if (location->calls.span.start + location->stacks[middle].time < time)
            rows.first = middle + 1;
        else
            rows.end = middle;
    }
    return rows.first;
}

WeftStackWalk
weft_stack_walk_begin(const WeftModel *model, WeftLocationId id, WeftSpan span)
{
    const WeftLocation *location = &model->locations[id];

    return (WeftStackWalk){
        model,
        location,
        {count_before(location, span.start),
         span.end >= model->duration ? location->n_stacks : count_before(location, span.end)},
        1};
}

const WeftStackSample *
weft_stack_walk_next(WeftStackWalk *walk)
{
    const WeftCallTable *table = &walk->location->calls;

    while (walk->rows.first < walk->rows.end && table->time.length > 0) {
        const WeftStackSample *sample = &walk->location->stacks[walk->rows.first];

        walk->rows.first += walk->stride;
        walk->step =
            weft_call_table_find_step_near(table, table->span.start + sample->time, walk->step);
        if (sample->ticks > 0 &&
            WEFT_COMPUTING_CATEGORIES &
                1U << weft_call_table_get_step_path(table, walk->step)->category)
            return sample;
    }
    return NULL;
}

void
weft_stacks_sum_up(const WeftModel *model, WeftFrameSum *sums)
{
    for (WeftFrameId id = model->n_frames; id-- > 0;) {
        const WeftFrameId parent = model->frames[id].parent;

        sums[id].inclusive += sums[id].exclusive;
        if (parent != WEFT_NONE) {
            sums[parent].inclusive += sums[id].inclusive;
            sums[parent].n_samples += sums[id].n_samples;
        }
    }
}

typedef struct {
    WeftReduction reduction;
    WeftFrameSum *sums;
} Summing;

static void
add_location(const WeftReduction *reduction, WeftLocationId id, gpointer part)
{
    WeftStackWalk walk = weft_stack_walk_begin(reduction->scope->model, id, reduction->scope->span);
    WeftFrameSum *sums = part;

    for (const WeftStackSample *sample; (sample = weft_stack_walk_next(&walk));) {
        sums[sample->frame].exclusive += (double)sample->ticks;
        sums[sample->frame].n_samples++;
    }
}

static void
merge(WeftReduction *reduction, gconstpointer part)
{
    const WeftFrameSum *from = part;
    WeftFrameSum *into = ((Summing *)reduction)->sums;

    for (WeftFrameId id = 0; id < reduction->scope->model->n_frames; id++) {
        into[id].exclusive += from[id].exclusive;
        into[id].n_samples += from[id].n_samples;
    }
}

GArray *
weft_stacks_sum(const WeftScope *scope)
{
    const WeftModel *model = scope->model;
    GArray *sums =
        g_array_set_size(g_array_new(FALSE, TRUE, sizeof(WeftFrameSum)), model->n_frames);
    Summing summing = {{scope, model->n_frames * sizeof(WeftFrameSum), add_location, merge},
                       (gpointer)sums->data};

    if (model->totals.stacks > 0) {
        weft_reduction_run(&summing.reduction);
        weft_stacks_sum_up(model, summing.sums);
    }
    return sums;
}

static int
compare_functions(gconstpointer left, gconstpointer right)
{
    const WeftSampledFunction *a = left;
    const WeftSampledFunction *b = right;

    return a->ticks != b->ticks ? WEFT_COMPARE(b->ticks, a->ticks)
                                : WEFT_COMPARE(a->region, b->region);
}

GArray *
weft_stacks_list_functions(const WeftModel *model, const GArray *sums)
{
    GArray *functions = g_array_new(FALSE, FALSE, sizeof(WeftSampledFunction));
    g_autofree double *ticks = g_new0(double, model->n_regions + 1);

    for (WeftFrameId id = 0; id < model->n_frames; id++)
        ticks[model->frames[id].region] += g_array_index(sums, WeftFrameSum, id).exclusive;
    for (WeftRegionId region = 0; region < model->n_regions; region++) {
        if (ticks[region] > 0)
            g_array_append_vals(functions, &(WeftSampledFunction){region, ticks[region]}, 1);
    }
    g_array_sort(functions, compare_functions);
    return functions;
}
