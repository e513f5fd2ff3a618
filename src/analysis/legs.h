/* What flows where in a collective.
 *
 * This is what the operation means. How the MPI carries it out is not in a trace, so the times only
 * keep to what is known: nothing leaves a rank before it arrives, or reaches one after it has left.
 */
#pragma once

#include "analysis/meeting.h"

/* In place of an attendee: where data is combined or collected. */
#define WEFT_HUB WEFT_NONE

typedef enum {
    WEFT_CARGO_PIECE,    /* The data of, or for, one attendee. */
    WEFT_CARGO_COMBINED, /* A reduction of several. */
    WEFT_CARGO_ALL,      /* The pieces of all. */
    WEFT_CARGO_SIGNAL,   /* No data. */
} WeftCargo;

typedef struct {
    guint32 from;
    guint32 to;
    WeftCargo cargo;
    guint32 owner; /* of a piece */
    guint64 bytes;
    WeftTicks start;
    WeftTicks taken; /* From when the other end is there for it. */
    WeftTicks end;
} WeftLeg;

/* An array of WeftLeg. Of the pairs of a large all-to-all it has a few for each sender. */
GArray *weft_legs_list(const WeftMeeting *meeting);
