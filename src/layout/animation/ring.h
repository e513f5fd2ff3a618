/* The seats on the ring: one per rank, or one per thread if there is only one process. */
#pragma once

#include "layout/colours.h"

typedef struct {
    const WeftRequest *request;
    const WeftScope *scope;
    const WeftColours *colours;
    WeftTicks now;
    GArray *seats;             /* The location that stands for each. */
    guint32 *seat_of_location; /* WEFT_NONE for those that are not shown. */
    WeftPoint centre;
    double radius;
    double seat_radius;
    gboolean has_call_labels;
} WeftRing;

/* What the ring shows, for its legend. */
typedef struct {
    guint32 seats[WEFT_N_CATEGORIES];
    guint32 absent; /* Not started yet, or finished. */
    guint64 in_flight;
    gboolean is_thinned;
} WeftRingTally;

WeftRing weft_ring_plan(const WeftScope *scope, const WeftColours *colours, WeftBox area,
                        WeftTicks now);
void weft_ring_clear(WeftRing *ring);

/* On the ray through @seat, @distance from the centre. Seat 0 is at the top; the rest follow
 * clockwise. */
WeftPoint weft_ring_locate(const WeftRing *ring, guint32 seat, double distance);

void weft_ring_lay_out_seats(const WeftRing *ring, WeftRingTally *tally, WeftScene *scene);
void weft_ring_lay_out_collectives(const WeftRing *ring, WeftScene *scene);
void weft_ring_lay_out_messages(const WeftRing *ring, WeftRingTally *tally, WeftScene *scene);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeftRing, weft_ring_clear)
