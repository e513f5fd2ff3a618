/* One thing that can be pointed at, selected or found. */
#pragma once

#include "trace/message-table.h"

typedef enum {
    WEFT_SUBJECT_NONE,
    /* Of the model. These can be selected. */
    WEFT_SUBJECT_CALL, /* Entered by the step in `row`; or that step, if it is outside all calls. */
    WEFT_SUBJECT_MESSAGE, /* Its end in `row` on `side` of `location`. Also a one-sided transfer. */
    WEFT_SUBJECT_COLLECTIVE,
    WEFT_SUBJECT_MARKER,
    WEFT_SUBJECT_LOCATION,
    WEFT_SUBJECT_COMMUNICATOR,
    /* Of one scene. */
    WEFT_SUBJECT_TRACK,   /* At `depth`, on `count` of the scene's locations from `row`. */
    WEFT_SUBJECT_SET,     /* The scene's set in `row`. */
    WEFT_SUBJECT_CONTROL, /* Changes the setting `control`, to or for `row`. */
} WeftSubjectKind;

typedef struct {
    WeftSubjectKind kind;
    WeftLocationId location;
    WeftRow row;
    guint32 count;
    guint16 depth;
    guint8 side;    /* a WeftSide */
    guint8 control; /* a WeftControl */
} WeftSubject;

G_STATIC_ASSERT(sizeof(WeftSubject) == 24);

static inline gboolean
weft_subject_equal(WeftSubject a, WeftSubject b)
{
    return memcmp(&a, &b, sizeof a) == 0;
}

static inline WeftSubject
weft_subject_for_end(WeftMessageEnd end)
{
    return (WeftSubject){WEFT_SUBJECT_MESSAGE, end.location, end.row, .side = (guint8)end.side};
}

static inline WeftMessageEnd
weft_subject_get_end(WeftSubject subject)
{
    return (WeftMessageEnd){subject.location, subject.side, subject.row};
}

/* The call of that depth on the stack at @step; the innermost for depth 0. */
WeftSubject weft_subject_for_step(const WeftModel *model, WeftLocationId location, WeftRow step,
                                  guint32 depth);

/* The same at @time. Nothing if the location has no such call then. */
WeftSubject weft_subject_for_time(const WeftModel *model, WeftLocationId location, WeftTicks time,
                                  guint32 depth);

/* The call in which something was posted or, with @is_ending, completed. */
WeftSubject weft_subject_for_event(const WeftModel *model, WeftLocationId location, WeftTicks time,
                                   gboolean is_ending);

/* Outside all calls it has no region, and depth 0. */
WeftCall weft_subject_get_call(const WeftModel *model, WeftSubject subject);

/* The call of the same depth after or before it, or itself if there is none. */
WeftSubject weft_subject_get_neighbour(const WeftModel *model, WeftSubject subject,
                                       gboolean is_forward);

/* Whether it is of the model, and the model has it. */
gboolean weft_subject_exists(const WeftModel *model, WeftSubject subject);

/* When it happens; FALSE if that cannot be said. */
gboolean weft_subject_get_span(const WeftModel *model, WeftSubject subject, WeftSpan *span);

/* Where it happens, or WEFT_NONE. */
WeftLocationId weft_subject_get_location(const WeftModel *model, WeftSubject subject);

/* The one that it is or is on, or WEFT_NONE. */
WeftCommunicatorId weft_subject_get_communicator(const WeftModel *model, WeftSubject subject);
