/* The integer ids and units of the model. Every id is dense: it indexes a table. */
#pragma once

#include <glib.h>

/* A time since the trace's first event, or a duration, in the trace's own clock ticks. */
typedef gint64 WeftTicks;

/* The position of a row in a table. */
typedef guint64 WeftRow;

/* The offset of a text in the trace's pool of names. */
typedef guint64 WeftName;

typedef guint32 WeftLocationId;
typedef guint32 WeftNodeId;
typedef guint32 WeftRegionId;
typedef guint32 WeftCommunicatorId;
typedef guint32 WeftPathId;
typedef guint32 WeftSiteId;
typedef guint32 WeftOpenFileId;
typedef guint32 WeftTag;

/* A world rank. The process of rank R has the id R; processes outside MPI follow the ranks. */
typedef guint32 WeftRank;
typedef guint32 WeftProcessId;

/* The absent value of every 32-bit id. */
#define WEFT_NONE G_MAXUINT32

/* From start to end, both included. */
typedef struct {
    WeftTicks start;
    WeftTicks end;
} WeftSpan;

/* From first up to, but without, end. */
typedef struct {
    WeftRow first;
    WeftRow end;
} WeftRowRange;

static inline gboolean
weft_span_overlaps(WeftSpan a, WeftSpan b)
{
    return a.start <= b.end && b.start <= a.end;
}

/* How much time they have in common. */
static inline WeftTicks
weft_span_measure_within(WeftSpan span, WeftSpan bounds)
{
    return MAX(MIN(span.end, bounds.end) - MAX(span.start, bounds.start), 0);
}

/* It has no length if it lies outside. */
static inline WeftSpan
weft_span_cut(WeftSpan span, WeftSpan bounds)
{
    return (WeftSpan){CLAMP(span.start, bounds.start, bounds.end),
                      CLAMP(span.end, bounds.start, bounds.end)};
}

/* No time lies further than this from another, so that sums of a few never overflow. */
#define WEFT_MAX_TICKS (G_GINT64_CONSTANT(1) << 60)

/* The time of what does not happen in the trace: later than any other. */
#define WEFT_NEVER (WEFT_MAX_TICKS * 2)

/* For sorting: -1, 0 or 1. */
#define WEFT_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static inline int
weft_compare_ticks(gconstpointer a, gconstpointer b)
{
    return WEFT_COMPARE(*(const WeftTicks *)a, *(const WeftTicks *)b);
}

/* Of spans, or of anything that begins with one. */
static inline int
weft_compare_starts(gconstpointer a, gconstpointer b)
{
    return WEFT_COMPARE(((const WeftSpan *)a)->start, ((const WeftSpan *)b)->start);
}
