/* Collects the sends and receives of a location, and follows its requests. A non-blocking receive
 * takes its row when it is posted, because MPI matches receives in that order. */
#pragma once

#include "trace/asked.h"
#include "trace/report.h"

typedef struct WeftMessageBuilder WeftMessageBuilder;

WeftMessageBuilder *weft_message_builder_new(const WeftCatalog *catalog);
void weft_message_builder_free(WeftMessageBuilder *builder);

void weft_message_builder_begin(WeftMessageBuilder *builder, WeftRank rank, WeftReport *report);
void weft_message_builder_finish(WeftMessageBuilder *builder,
                                 WeftMessageEnds ends[WEFT_N_END_TABLES], WeftStore *store);

/* Takes the point-to-point events, from WEFT_EVENT_MPI_SEND to WEFT_EVENT_MPI_REQUEST_CANCELLED. */
void weft_message_builder_take(WeftMessageBuilder *builder, const WeftEvent *event, WeftTicks time);

/* Of the receive that was just posted or, if it blocks, just completed. */
void weft_message_builder_tell_asked(WeftMessageBuilder *builder, WeftAsked asked);

/* For the call that the events end in: a blocking receive or probe, and a Wait. */
void weft_message_builder_add_stuck_receive(WeftMessageBuilder *builder, WeftAsked asked,
                                            WeftTicks time);
void weft_message_builder_mark_awaited(WeftMessageBuilder *builder, const GArray *awaited);

/* The receive that was just posted was so during a pause, and only holds a place. */
void weft_message_builder_mark_skipped(WeftMessageBuilder *builder);

/* For the sends or receives that a pause left unrecorded on one channel. */
void weft_message_builder_skip(WeftMessageBuilder *builder, WeftSide side, WeftEventValues values,
                               guint64 count, WeftTicks time);

/* Takes the events that start and complete one-sided transfers. Those of GPUs are left out. */
void weft_message_builder_take_transfer(WeftMessageBuilder *builder, const WeftEvent *event,
                                        WeftTicks time);
