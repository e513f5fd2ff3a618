/* A column of the timing graph as lines from top to bottom, in words and figures. */
#pragma once

#include "analysis/graph/weights.h"
#include "layout/view.h"

typedef enum {
    WEFT_LINE_SEQUENTIAL,
    WEFT_LINE_COMMUNICATION,
    WEFT_LINE_DEPENDENCY,
    WEFT_LINE_FORK,
    WEFT_LINE_THREADS,
    WEFT_LINE_JOIN,
    WEFT_LINE_BRIEF, /* Several nodes that take little time. */
    WEFT_LINE_GROUP, /* A loop or an iteration; or brief nodes that are unfolded. */
    WEFT_LINE_NOTE,
} WeftLineKind;

typedef struct {
    WeftLineKind kind;
    guint depth;
    guint end; /* The line after all that it holds. */
    char *label;
    char *remark;   /* More about it, or NULL. */
    double ticks;   /* For one rank; NAN if it has none of its own. */
    double on_path; /* The share of that which is on the critical path. */
    double misses;  /* By the graph's gauge, or NAN. */
    WeftCategory category;
    WeftInstance longest; /* Without a location if there is none. */
    guint32 key;          /* What unfolds it, or WEFT_NONE. */

    /* What it stands for: of those nodes, during those visits of the column's first strand. */
    WeftRowRange nodes;
    WeftRowRange visits; /* Empty for all visits of all strands. */

    guint n_threads; /* of those in `busy` */
    double busy[WEFT_GRAPH_THREADS];
    WeftLocationId cause; /* Whom a dependency waits for, or WEFT_NONE; */
    WeftTicks cause_time; /* and when that wait ends. */
} WeftLine;

/* Of WeftLine. @strands are alike, and each line is their mean. */
GArray *weft_lines_make(const WeftRequest *request, const WeftScales *scales,
                        const WeftStrand *strands, guint n_strands);

/* The innermost line that @strand is in at @time, or WEFT_NONE. */
guint32 weft_lines_find(const GArray *lines, const WeftDiagnosis *diagnosis,
                        const WeftStrand *strand, gboolean is_first, WeftTicks time);
