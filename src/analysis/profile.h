/* The time and the calls per region in a scope, flat and as a call tree.
 *
 * A call that reaches beyond the scope's time counts once, with the part that lies inside. With
 * a chosen communicator, calls that work only on others count only in their callers. With
 * only totals, the scope has no communicator, and a time as analysis/tallies.h says.
 *
 * Samples divide the exclusive time of the calls that compute among the functions that they found.
 */
#pragma once

#include "analysis/counters/counts.h"
#include "analysis/scope.h"

#include <math.h>

/* Seconds, and how they are spread over the scope's processes. */
typedef struct {
    double total;
    double least;
    double most;
    WeftProcessId most_process;
} WeftSpread;

typedef struct {
    WeftRegionId region;  /* WEFT_NONE for computing outside all calls */
    guint32 parent;       /* In the tree: an earlier row, or WEFT_NONE. */
    guint32 depth;        /* In the tree, from 0. */
    guint64 calls;        /* A folded run of polls is one, */
    guint64 more_polls;   /* and these are the rest of it. */
    WeftSpread inclusive; /* A recursive call counts again inside its caller. */
    WeftSpread exclusive;
    gboolean is_sampled; /* Its times are estimates, and its calls are not known. */
    WeftCount *counts;   /* By counter; NULL if nothing is counted in it. */
    /* With only totals: what its own part of the trace would have taken. */
    guint64 events;
    guint64 trace_bytes;
} WeftProfileRow;

typedef struct {
    GArray *flat; /* of WeftProfileRow, most exclusive time first */
    GArray *tree; /* of WeftProfileRow */
    guint32 n_processes;
    double total_s; /* All exclusive time. */
} WeftProfile;

/* A region counts as @stand_ins of it, or as itself without those. */
WeftProfile weft_profile_compute(const WeftScope *scope, const WeftRegionId *stand_ins);
/* The same, with rows for what samples have found between the calls. */
WeftProfile weft_profile_estimate(const WeftScope *scope, const WeftRegionId *stand_ins);
void weft_profile_clear(WeftProfile *profile);

/* Stores its sums with the index, for a scope as in analysis/stored-sums.h. */
gboolean weft_profile_prepare(const WeftScope *scope, GError **error);

static inline WeftCount
weft_profile_row_get_count(const WeftProfileRow *row, WeftCounterId counter)
{
    return row->counts ? row->counts[counter] : (WeftCount){NAN, NAN};
}

/* An array of the WeftCounterId that any of @rows has. */
GArray *weft_profile_list_counters(const WeftModel *model, const GArray *rows);

/* Two columns for each of those. Without a @row, their headings. */
void weft_profile_write_counts(const WeftModel *model, const GArray *counters,
                               const WeftProfileRow *row, WeftCsv *csv);

/* The flat rows of the whole run, for the regions alone. */
GArray *weft_profile_list_regions(const WeftModel *model);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeftProfile, weft_profile_clear)
