/* Sums of the reads and writes in a scope. */
#pragma once

#include "analysis/files/file-map.h"
#include "analysis/histograms.h"

/* Each figure is by whether the accesses write, then by whether they are collective. */
typedef struct {
    const WeftFile *file;
    guint64 counts[2][2];
    double bytes[2][2];
    double ticks[2][2];
    guint64 n_overlapping[2]; /* by whether they are collective */
    guint64 n_unplaced;       /* Their offsets are not known. */
    guint64 n_placed;
    WeftRowRange reach; /* of those */
} WeftFileSum;

typedef struct {
    GArray *files; /* of WeftFileSum, for those that have any */
    WeftFileSum all;
    guint64 sizes[WEFT_N_SIZE_BINS][2]; /* by whether they are collective */
    guint64 n_rough;
} WeftFileSums;

/* Whether it is under way in the scope's time, and passes the filters of ranks and communicators.
 */
gboolean weft_scope_has_visit(const WeftScope *scope, const WeftVisit *visit);

WeftFileSums weft_file_sums_compute(const WeftScope *scope, const WeftFileMap *map);
void weft_file_sums_clear(WeftFileSums *sums);

/* Adds the bytes that move in each of @n_bins equal parts of the scope's time to @bytes, which has
 * two for each: read, and written. An access counts as moving its bytes evenly. */
void weft_file_sums_spread(const WeftScope *scope, const WeftFileMap *map, guint n_bins,
                           double *bytes);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeftFileSums, weft_file_sums_clear)
