/* The collectives of a frame, between the file that finds and places them and the one that draws.
 */
#pragma once

#include "analysis/meeting.h"
#include "layout/animation/show.h"

typedef struct {
    WeftMeeting meeting;
    WeftSubject subject;
    gboolean is_over; /* Only its trails are left. */
    guint32 *seats;   /* by attendee; WEFT_NONE for those not shown */
    WeftSeat hub;
    WeftInk ink;
} WeftGathering;

struct WeftGatherings {
    WeftShow *show;
    GArray *all; /* of WeftGathering: those under way first */
    guint n_under_way;
};
