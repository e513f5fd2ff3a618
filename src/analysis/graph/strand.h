/* The first thread of a process as a program: its calls and parallel regions, folded into loops.
 * Each node also stands for the sequential code before it.
 * Where iterations differ too much to fold, one loop holds all that any of them does.
 *
 * It takes 12 bytes a call. */
#pragma once

#include "pack/loop-finder.h"
#include "trace/model.h"

typedef enum {
    WEFT_STRAND_CALL,
    WEFT_STRAND_TEAM,
    WEFT_STRAND_LOOP,
    WEFT_STRAND_REST, /* Brief things, where there are too many nodes. */
    WEFT_STRAND_END,
} WeftStrandKind;

/* A loop's body follows it. */
typedef struct {
    WeftStrandKind kind;
    guint32 end; /* The node after all that it holds. */
    guint32 parent;
    guint32 key; /* The same in any range. */
} WeftStrandNode;

/* One pass through a node that is no loop. */
typedef struct {
    guint32 first_step;
    guint32 end_step;
    guint node : 28;
    guint n_entered : 3; /* The loops around it that start here. */
    guint repeats : 1;   /* The next one out begins another iteration. */
} WeftStrandVisit;

typedef struct {
    WeftLocationId location;
    WeftSpan span;
    GArray *nodes;
    GArray *visits;
    guint64 form; /* Alike strands have the same, and the same nodes. Their counts may differ. */
} WeftStrand;

/* @finder is of weft_strand_finder_new(), and serves one thread at a time. */
typedef struct WeftStrandFinder WeftStrandFinder;
WeftStrandFinder *weft_strand_finder_new(void);
void weft_strand_finder_free(WeftStrandFinder *finder);

WeftStrand weft_strand_fold(WeftStrandFinder *finder, const WeftModel *model,
                            WeftLocationId location, WeftSpan span);
void weft_strand_clear(WeftStrand *strand);

static inline const WeftStrandNode *
weft_strand_get_node(const WeftStrand *strand, guint32 node)
{
    return &g_array_index(strand->nodes, WeftStrandNode, node);
}

static inline const WeftStrandVisit *
weft_strand_get_visit(const WeftStrand *strand, WeftRow visit)
{
    return &g_array_index(strand->visits, WeftStrandVisit, visit);
}

/* Cut to the strand's own. */
WeftSpan weft_strand_get_span(const WeftStrand *strand, const WeftModel *model, WeftRow visit);

/* The node that has the sequential code before a visit: the outermost that starts with it. */
guint32 weft_strand_get_entry(const WeftStrand *strand, const WeftStrandVisit *visit);

/* The first visit that has not ended by @time, which lies in the strand's span. */
WeftRow weft_strand_find_visit(const WeftStrand *strand, const WeftModel *model, WeftTicks time);

/* The first iteration of @loop that begins among @visits. It is empty if none does. */
WeftRowRange weft_strand_find_iteration(const WeftStrand *strand, guint32 loop,
                                        WeftRowRange visits);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftStrandFinder, weft_strand_finder_free)
