/* What the locations do at one moment, and the messages between them. It is read from indexes, so
 * it costs the same at any time of a run, and does not depend on any moment before. */
#pragma once

#include "analysis/exchange.h"
#include "analysis/meeting.h"

/* Of one location. */
typedef struct {
    const WeftPath *path; /* NULL before its start and after its end. */
    WeftSpan step;        /* How long its stack stays as it is. */
    gboolean is_blocked;  /* Its call cannot end before another rank has begun something. */
    guint64 n_requests;   /* Non-blocking ones, posted and not completed. */
} WeftStanding;

typedef struct {
    const WeftScope *scope;
    WeftSpan recent;          /* Its end is the moment. */
    guint most_rows;          /* of one table: more are sampled */
    const guint8 *is_watched; /* Which locations will be looked at; NULL for all. */

    /* Of WeftExchange: all that are under way, and for each pair the latest that completed during
     * `recent`. */
    GArray *exchanges;
    gboolean is_sampled;
    GArray *ranges; /* Scratch, like the next. */
    GArray *latest;
    WeftRow step; /* of the location that was looked at last */
} WeftMoment;

WeftMoment weft_moment_begin(const WeftScope *scope, WeftSpan recent, guint most_rows,
                             const guint8 *is_watched);
void weft_moment_clear(WeftMoment *moment);

/* Only its path and step. *@step is where to start the search, and is set to where it ends: alike
 * ranks are at about the same. */
WeftStanding weft_standing_find(const WeftModel *model, WeftLocationId location, WeftTicks time,
                                WeftRow *step);

/* Whether it is in the MPI call in which something completes. */
static inline gboolean
weft_standing_awaits(const WeftStanding *standing, WeftTicks completion)
{
    return standing->path && weft_category_is_mpi(standing->path->category) &&
           completion <= standing->step.end;
}

/* Whether its part in a collective blocks it at @time. */
gboolean weft_standing_is_held(const WeftStanding *standing, const WeftModel *model,
                               const WeftAttendee *attendee, WeftTicks time);

/* Adds the exchanges of @location, so that each comes once. Collectives are not considered. */
WeftStanding weft_moment_look_at(WeftMoment *moment, WeftLocationId location);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeftMoment, weft_moment_clear)
