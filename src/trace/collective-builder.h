/* Collects the parts that a location takes in collectives. Making and freeing handles is left out.
 */
#pragma once

#include "trace/asked.h"
#include "trace/report.h"

typedef struct WeftCollectiveBuilder WeftCollectiveBuilder;

WeftCollectiveBuilder *weft_collective_builder_new(const WeftCatalog *catalog);
void weft_collective_builder_free(WeftCollectiveBuilder *builder);

void weft_collective_builder_begin(WeftCollectiveBuilder *builder, WeftRank rank,
                                   WeftReport *report);
void weft_collective_builder_finish(WeftCollectiveBuilder *builder, WeftCollectiveParts *parts,
                                    WeftStore *store);

/* Takes the events that begin and end blocking and non-blocking collectives. */
void weft_collective_builder_take(WeftCollectiveBuilder *builder, const WeftEvent *event,
                                  WeftEventValues values, WeftTicks time);

/* What the next collective sends to each of its next peers. */
void weft_collective_builder_add_share(WeftCollectiveBuilder *builder, guint64 bytes,
                                       guint32 n_peers);

/* For the call that the events end in: a blocking collective, or a Wait for the @awaited. */
void weft_collective_builder_mark_stuck(WeftCollectiveBuilder *builder, gboolean is_in_collective,
                                        const GArray *awaited);

/* For those that a pause left unrecorded on one communicator. */
void weft_collective_builder_skip(WeftCollectiveBuilder *builder, WeftEventValues values,
                                  guint64 count, WeftTicks time);
