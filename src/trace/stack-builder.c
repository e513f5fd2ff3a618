#include "config.h"

#include "trace/stack-builder.h"

/* No sampler is slower. It keeps sums of them in range. */
#define LONGEST_S 3600.0

/* One that is taken every so many cycles or misses stands for the time since the last. */
static WeftTicks
weigh(const WeftStackBuilder *builder, guint64 generator, WeftEventValues values, WeftTicks time)
{
    const WeftGlobalDefinitions *definitions = builder->catalog->definitions;
    const guint32 position =
        weft_global_definitions_find(definitions, WEFT_DEFINED_GENERATORS, generator);
    const double period_s = position == WEFT_NONE
                                ? 0
                                : WEFT_DEFINITION(definitions, WEFT_DEFINED_GENERATORS,
                                                  WeftGeneratorDefinition, position)
                                      ->period_s;
    const guint64 count =
        weft_catalog_get_attribute(builder->catalog, values, WEFT_ATTRIBUTE_REPEATS, 1);

    if (count == 0)
        return 0;
    return MAX(period_s > 0 ? weft_model_to_ticks(builder->catalog->model,
                                                  MIN(period_s * (double)count, LONGEST_S))
                            : time - builder->latest,
               1);
}

void
weft_stack_builder_take(WeftStackBuilder *builder, const WeftEvent *event, WeftEventValues values,
                        WeftTicks time)
{
    const guint32 context = weft_global_definitions_find(builder->catalog->definitions,
                                                         WEFT_DEFINED_CONTEXTS, event->context.id);

    if (context != WEFT_NONE)
        *weft_pile_add(&builder->samples, WeftStackSample) = (WeftStackSample){
            time, weigh(builder, event->field[2], values, time), builder->catalog->frames[context]};
    builder->latest = time;
}

void
weft_stack_builder_finish(WeftStackBuilder *builder, WeftLocation *location, WeftStore *store)
{
    location->n_stacks = weft_pile_count(&builder->samples, WeftStackSample);
    location->stacks = weft_store_copy(store, builder->samples.bulk.bytes, builder->samples.size);
    builder->samples.size = 0;
    builder->latest = 0;
}

void
weft_stack_builder_clear(WeftStackBuilder *builder)
{
    weft_pile_clear(&builder->samples);
}
