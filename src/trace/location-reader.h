/* Reads the events of one location after another into their tables. Use one reader per thread. */
#pragma once

#include "trace/event-source.h"
#include "trace/report.h"

typedef struct WeftLocationReader WeftLocationReader;

WeftLocationReader *weft_location_reader_new(WeftEventSource *source, const WeftCatalog *catalog,
                                             WeftProgress *progress);
void weft_location_reader_free(WeftLocationReader *reader);

/* Its calls go to @call_store, and all other tables to @store. */
void weft_location_reader_read(WeftLocationReader *reader, WeftLocation *location,
                               WeftReport *report, WeftStore *store, WeftStore *call_store);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftLocationReader, weft_location_reader_free)
