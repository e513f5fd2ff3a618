/* Collects the sends and receives of a location, and follows its requests. A non-blocking receive
 * takes its row when it is posted, because MPI matches receives in that order. */
#pragma once

#include "trace/catalog.h"
#include "trace/report.h"

typedef struct WeftMessageBuilder WeftMessageBuilder;

WeftMessageBuilder *weft_message_builder_new(const WeftCatalog *catalog);
void weft_message_builder_free(WeftMessageBuilder *builder);

void weft_message_builder_begin(WeftMessageBuilder *builder, WeftRank rank, WeftReport *report);
void weft_message_builder_finish(WeftMessageBuilder *builder, WeftMessageEnds ends[WEFT_N_SIDES],
                                 WeftStore *store);

/* Takes the point-to-point events, from WEFT_EVENT_MPI_SEND to WEFT_EVENT_MPI_REQUEST_CANCELLED. */
void weft_message_builder_take(WeftMessageBuilder *builder, const WeftEvent *event, WeftTicks time);
