/* Collects a location's samples of its call stack. */
#pragma once

#include "trace/bulk.h"
#include "trace/catalog.h"

typedef struct {
    const WeftCatalog *catalog;
    WeftPile samples;
    WeftTicks latest;
} WeftStackBuilder;

void weft_stack_builder_take(WeftStackBuilder *builder, const WeftEvent *event,
                             WeftEventValues values, WeftTicks time);

/* The builder is then ready for the next location. */
void weft_stack_builder_finish(WeftStackBuilder *builder, WeftLocation *location, WeftStore *store);
void weft_stack_builder_clear(WeftStackBuilder *builder);
