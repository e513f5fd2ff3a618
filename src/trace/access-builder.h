/* Collects a location's reads and writes of files. */
#pragma once

#include "trace/catalog.h"
#include "trace/report.h"

typedef struct {
    const WeftCatalog *catalog;
    GArray *accesses;
    WeftIdMap pending; /* From an operation's id, mixed with its file's, to its row. */
    GArray *views;
    WeftIdMap view_of_file;
    WeftIdMap type_size_of_site;
    WeftReport *report; /* of the location that is being read */
} WeftAccessBuilder;

void weft_access_builder_init(WeftAccessBuilder *builder, const WeftCatalog *catalog);
void weft_access_builder_clear(WeftAccessBuilder *builder);

/* Takes the events that begin, complete and cancel I/O operations. */
void weft_access_builder_take(WeftAccessBuilder *builder, const WeftEvent *event,
                              WeftEventValues values, WeftTicks time, WeftSiteId site);

/* @shape is the archive's id of a string. */
void weft_access_builder_set_view(WeftAccessBuilder *builder, guint64 shape,
                                  WeftEventValues values);
void weft_access_builder_finish(WeftAccessBuilder *builder, WeftLocation *location,
                                WeftStore *store);

/* Once all locations are read: works out where the ordered accesses at a shared pointer lay. */
void weft_accesses_place_ordered(WeftModel *model);
