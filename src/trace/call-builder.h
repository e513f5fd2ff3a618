/* Follows the call stack of a location, and writes its steps. One builder serves one location
 * after another, and keeps its memory. */
#pragma once

#include "trace/catalog.h"
#include "trace/report.h"

/* A path, with what only the building needs to know about it. */
typedef struct {
    WeftPath path;
    guint64 archive_region; /* As last entered. Most returns name the same. */
    WeftPathId computing;   /* Its twin for polls that the program made in passing, or 0. */
    WeftPathId paused;      /* Its twin while nothing is recorded, or 0 if none was needed yet. */
} WeftGrowingPath;

typedef struct {
    const WeftCatalog *catalog;
    WeftReport *report;
    WeftColumnBuilder time;
    WeftColumnBuilder path;
    WeftColumnBuilder poll_step;
    WeftColumnBuilder poll_count;
    WeftGrowingPath *paths;
    WeftPathId n_paths;
    WeftPathId paths_capacity;
    WeftIdMap children; /* From a path and a region of the archive to the longer path. */
    WeftIdMap variants; /* From a path and a site of the archive to the path with that site. */
    WeftPathId current;
    WeftRow polls_step; /* The latest that entered a run of polls, and the time inside them. */
    guint64 polled_time;
    guint64 n_polls;
    gboolean is_paused;
    gboolean is_device;
    GArray *frames; /* Scratch for calling contexts. */
} WeftCallBuilder;

void weft_call_builder_init(WeftCallBuilder *builder, const WeftCatalog *catalog);
void weft_call_builder_clear(WeftCallBuilder *builder);

void weft_call_builder_begin(WeftCallBuilder *builder, WeftLocationKind kind, WeftReport *report);
void weft_call_builder_finish(WeftCallBuilder *builder, WeftCallTable *table, WeftStore *store);

/* What the location does between calls. */
void weft_call_builder_set_outside(WeftCallBuilder *builder, WeftCategory outside);
void weft_call_builder_set_paused(WeftCallBuilder *builder, WeftTicks time, gboolean is_paused);

/* The call that the events end in is known, even in a pause. */
void weft_call_builder_show_last(WeftCallBuilder *builder);

/* For an Enter with attributes. */
void weft_call_builder_enter_described(WeftCallBuilder *builder, WeftTicks time,
                                       guint64 archive_region, WeftEventValues values);

/* For producers that give whole stacks. See OTF2's CallingContextEnter for @unwind_distance. */
void weft_call_builder_enter_context(WeftCallBuilder *builder, WeftTicks time, guint64 context,
                                     guint64 unwind_distance);
void weft_call_builder_leave_context(WeftCallBuilder *builder, WeftTicks time, guint64 context);

/* The rare halves of the functions below. */
WeftPathId weft_call_builder_add_child(WeftCallBuilder *builder, guint64 archive_region);
WeftPathId weft_call_builder_get_paused_path(WeftCallBuilder *builder);
void weft_call_builder_leave_by_name(WeftCallBuilder *builder, WeftTicks time,
                                     guint64 archive_region);

static inline void
weft_call_builder_step(WeftCallBuilder *builder, WeftTicks time, WeftPathId path)
{
    builder->current = path;
    if (G_UNLIKELY(builder->is_paused))
        path = weft_call_builder_get_paused_path(builder);
    weft_column_builder_append(&builder->time, (guint64)time);
    weft_column_builder_append(&builder->path, path);
}

static inline WeftPathId
weft_call_builder_get_child(WeftCallBuilder *builder, guint64 archive_region)
{
    guint64 child = weft_id_map_lookup(&builder->children,
                                       weft_id_pair(builder->current, (guint32)archive_region));

    if (G_UNLIKELY(child == WEFT_ID_ABSENT))
        child = weft_call_builder_add_child(builder, archive_region);
    return (WeftPathId)child;
}

static inline void
weft_call_builder_enter(WeftCallBuilder *builder, WeftTicks time, guint64 archive_region)
{
    weft_call_builder_step(builder, time, weft_call_builder_get_child(builder, archive_region));
}

static inline void
weft_call_builder_leave(WeftCallBuilder *builder, WeftTicks time, guint64 archive_region)
{
    const WeftGrowingPath *top = &builder->paths[builder->current];

    if (G_LIKELY(top->archive_region == archive_region))
        weft_call_builder_step(builder, time, top->path.parent);
    else
        weft_call_builder_leave_by_name(builder, time, archive_region);
}

/* A GPU's stream copies, with no call for that, until the next step. */
void weft_call_builder_begin_copy(WeftCallBuilder *builder, WeftTicks time);
