/* What a location's own definition file says about its events: how its ids map to the archive's,
 * and how its clock differs from the common one. */
#pragma once

#include "trace/chunk-file.h"
#include "trace/id-map.h"

/* An id that neither part knows stands for itself. */
typedef struct {
    guint64 *dense;
    guint64 n_dense;
    WeftIdMap sparse;
} WeftMapping;

typedef struct {
    OTF2_TimeStamp time;
    gint64 offset;
    double slope; /* of the offset, up to the next point */
} WeftClockPoint;

/* All zeros means no mappings and a true clock. */
typedef struct {
    WeftMapping mappings[OTF2_MAPPING_MAX];
    gboolean has_mappings;
    WeftClockPoint *clock_points;
    gsize n_clock_points;
    gsize clock_point; /* The one in force. It only moves forward, as in libotf2. */
} WeftLocalDefinitions;

/* Replaces the content of @local. After a failure it holds what could be read. */
WeftReadStatus weft_local_definitions_read(WeftLocalDefinitions *local, WeftChunkFile *file,
                                           const char *path, guint64 chunk_size);
void weft_local_definitions_clear(WeftLocalDefinitions *local);

static inline guint64
weft_local_definitions_map(const WeftLocalDefinitions *local, OTF2_MappingType type, guint64 id)
{
    const WeftMapping *mapping = &local->mappings[type];

    if (id < mapping->n_dense)
        return mapping->dense[id];
    if (!mapping->sparse.length)
        return id;

    guint64 global = weft_id_map_lookup(&mapping->sparse, id);
    return global == WEFT_ID_ABSENT ? id : global;
}

OTF2_TimeStamp weft_local_definitions_interpolate(WeftLocalDefinitions *local, OTF2_TimeStamp time);

/* Like libotf2, this ignores a location's only clock offset. */
static inline OTF2_TimeStamp
weft_local_definitions_correct(WeftLocalDefinitions *local, OTF2_TimeStamp time)
{
    return local->n_clock_points < 2 ? time : weft_local_definitions_interpolate(local, time);
}
