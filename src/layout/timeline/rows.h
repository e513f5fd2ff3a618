/* The rows of a timeline, from top to bottom: the pinned ones, then each group's.
 *
 * Communicators with the same members are one group, so a location has a row in each different
 * set of ranks that it belongs to. Among many ranks, the furthest outliers have a second row above
 * the pinned ones. */
#pragma once

#include "layout/view.h"
#include "trace/id-map.h"

/* One location, or a folded group of them. */
typedef struct {
    guint32 first; /* among the locations; the next row's follow */
    guint32 count;
    guint32 group;   /* or WEFT_NONE */
    guint32 n_lanes; /* for the calls that enclose its innermost */
} WeftTimelineRow;

typedef struct {
    guint32 id; /* of its node, communicator or first process; WEFT_NONE for an unknown node */
    guint32 first_row;
    guint32 end_row;
    gboolean is_folded;
} WeftRowGroup;

typedef struct {
    const WeftRequest *request;
    WeftGrouping grouping;
    GArray *locations;
    GArray *rows;
    GArray *groups;
    guint32 n_pinned;       /* with the next */
    guint32 n_outlier_rows; /* They are never what a location's row is found as. */
    GArray *outliers;       /* of WeftOutlier */
    guint32 most_lanes;
    GArray *borders;       /* The rows with which another group or node begins, and their end. */
    gboolean runs_by_node; /* There are several nodes, and the rows of each follow one another. */
    guint32 *row_of_location; /* Its first; WEFT_NONE for those without. */
    WeftIdMap row_in_group;   /* By communicator and location. */
    GArray *owner;            /* of all that, in the memo */
} WeftRows;

WeftRows weft_rows_arrange(const WeftRequest *request, const WeftScope *scope);
void weft_rows_clear(WeftRows *rows);

static inline const WeftTimelineRow *
weft_rows_get(const WeftRows *rows, guint32 row)
{
    return &g_array_index(rows->rows, WeftTimelineRow, row);
}

static inline WeftLocationId
weft_rows_get_location(const WeftRows *rows, guint32 position)
{
    return g_array_index(rows->locations, WeftLocationId, position);
}

/* Positions among the locations. */
static inline WeftRowRange
weft_rows_get_positions(const WeftRows *rows, WeftRowRange range)
{
    const WeftTimelineRow *last = weft_rows_get(rows, (guint32)range.end - 1);

    return (WeftRowRange){weft_rows_get(rows, (guint32)range.first)->first,
                          last->first + last->count};
}

/* Whether it stands for a group, and not for a location. */
gboolean weft_rows_is_folded(const WeftRows *rows, guint32 row);

/* The row on which a location takes part in @communicator, which may be WEFT_NONE. */
guint32 weft_rows_find(const WeftRows *rows, WeftLocationId location,
                       WeftCommunicatorId communicator);

char *weft_rows_dup_label(const WeftRows *rows, guint32 row);
/* Of several rows together. */
char *weft_rows_dup_range_label(const WeftRows *rows, WeftRowRange range);
/* NULL unless they run by node. */
char *weft_rows_dup_node_label(const WeftRows *rows, WeftRowRange range);
char *weft_rows_dup_group_label(const WeftRows *rows, guint32 group);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeftRows, weft_rows_clear)
