/* A track is a line of intervals that never overlap: the calls of one depth, or the steps of the
 * innermost call. It answers what a view asks at a cost that depends on pixels, not on events. */
#pragma once

#include "trace/call-table.h"

/* As a depth: the innermost call at each moment, and the time outside all calls. */
#define WEFT_TRACK_INNERMOST 0

typedef struct {
    const WeftCallTable *table;
    WeftRowRange rows;
    gboolean is_lane;
} WeftTrack;

typedef struct {
    WeftSpan span;
    const WeftPath *path;
} WeftInterval;

/* What lies between two neighbouring edges. */
typedef struct {
    WeftTicks ticks[WEFT_N_CATEGORIES]; /* By the table's slots; only n_slots are set. */
    WeftRowRange rows;                  /* The intervals that start there. */
} WeftMix;

WeftTrack weft_track_get(const WeftCallTable *table, guint32 depth);
WeftInterval weft_track_get_interval(const WeftTrack *track, WeftRow row);

/* Fills mixes[i] for the time from edges[i] up to edges[i + 1]. Edges must not fall. */
void weft_track_measure(const WeftTrack *track, const WeftTicks *edges, guint n_mixes,
                        WeftMix *mixes);

/* The same for drawing. Where hundreds of intervals share a mix, each edge may be blurred by up to
 * half the way to the next, which saves reading them. */
void weft_track_sketch(const WeftTrack *track, const WeftTicks *edges, guint n_mixes,
                       WeftMix *mixes);
