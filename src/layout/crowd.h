/* What the views share for more ranks than they have room for: blocks that keep to nodes, and the
 * outliers that must not vanish in them. */
#pragma once

#include "analysis/outliers.h"
#include "layout/legend.h"

#define WEFT_INK_OUTLIER WEFT_INK_HAND_OVER

enum {
    WEFT_MAX_RINGED_OUTLIERS = 256,
    WEFT_MAX_NAMED_OUTLIERS = 4,
};

/* The least size from @least up that is @unit doubled or halved a number of times. */
guint32 weft_crowd_choose_block(guint32 unit, double least);

/* How many of an array of WeftProcessId lie on each node, if they fill several one after the other.
 * Else 1. */
guint32 weft_crowd_find_node_size(const WeftModel *model, const GArray *processes);

/* The scope's, through the memo. */
GArray *weft_crowd_recall_outliers(const WeftRequest *request, const WeftScope *scope);

/* A pointer whose tip is at @tip, and which a click on goes to the rank. */
void weft_crowd_point_at(const WeftModel *model, const WeftOutlier *outlier, WeftPoint tip,
                         WeftPoint direction, WeftScene *scene);

/* A ring round one that is too small to be seen. With a @stage that has a width, its name is
 * written on the side that has more of that. */
void weft_crowd_ring(const WeftRequest *request, const WeftOutlier *outlier, WeftPoint centre,
                     double radius, WeftBox stage, WeftScene *scene);

/* What a click on a mark of it does, with what its tooltip says. */
WeftSubject weft_crowd_add_stop(const WeftModel *model, const WeftOutlier *outlier,
                                WeftScene *scene);

/* "2.1 times the median of 220 µs" */
char *weft_crowd_dup_comparison(const WeftModel *model, const WeftOutlier *outlier);

/* "n4" or "n4–n7", for the nodes of two processes; NULL if either has none. */
char *weft_crowd_dup_nodes(const WeftModel *model, WeftProcessId first, WeftProcessId last);
