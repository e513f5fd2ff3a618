/* What the files that fold a strand share. */
#pragma once

#include "analysis/graph/strand.h"

typedef struct {
    WeftLoopItem item;
    guint32 body_length;
    gboolean is_innermost;
} WeftFoundLoop;

typedef struct {
    guint loop;
    guint visit;
} WeftFoldingCursor;

struct WeftStrandFinder {
    WeftLoopListener listener;
    WeftLoopFinder *loops;
    GArray *found;

    /* Of the strand in hand. */
    const WeftModel *model;
    WeftStrand *strand;
    WeftFoldingCursor next;
    guint n_entered;
    gboolean repeats;
};

/* The call that a visit stands for; NULL for the end. */
const WeftPath *weft_folding_get_action(const WeftStrandFinder *finder,
                                        const WeftStrandVisit *visit);
const WeftFoundLoop *weft_folding_peek(const WeftStrandFinder *finder);
void weft_folding_add_node(const WeftStrandFinder *finder, WeftStrandKind kind, guint32 parent,
                           guint64 symbol);
void weft_folding_walk(WeftStrandFinder *finder, guint32 node, guint32 parent);
gboolean weft_folding_take_as_rest(WeftStrandFinder *finder);

/* From the visits and the loops that were found, exactly or with a loose loop. */
void weft_folding_make_nodes(WeftStrandFinder *finder);
