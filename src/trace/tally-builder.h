/* Reads the rows of a run that kept only totals. One builder serves one location after another. */
#pragma once

#include "trace/catalog.h"
#include "trace/report.h"

typedef struct WeftTallyBuilder WeftTallyBuilder;

WeftTallyBuilder *weft_tally_builder_new(const WeftCatalog *catalog);
void weft_tally_builder_free(WeftTallyBuilder *builder);

/* For any parameter event. */
void weft_tally_builder_take(WeftTallyBuilder *builder, const WeftLocation *location,
                             const WeftEvent *event, WeftEventValues values);

/* If rows are missing or make no sense, @report then says that the events are damaged. */
void weft_tally_builder_finish(WeftTallyBuilder *builder, WeftLocation *location,
                               WeftReport *report);
