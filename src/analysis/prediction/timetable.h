/* A run, made ready to be simulated many times: each location is a lane of stops, and tethers say
 * what a stop cannot be left without.
 *
 * A stop is a turn, or the wait that stands in for one: a probe, a spin of polls, MPI_Finalize. It
 * is left no sooner than its own time after it is reached, and no sooner than a lag after the
 * source of each tether was reached.
 *
 * Invariant: with the recorded times, the latest of these is just when the stop was left. So a
 * simulation that changes nothing gives the run back, with all its noise.
 *
 * It takes 36 bytes a stop and 32 a tether, and never changes once built. */
#pragma once

#include "analysis/prediction/network.h"

/* For the eager limit: that which the trace shows. */
#define WEFT_FITTED_LIMIT G_MAXUINT64

/* Of one lane. They would take 32 GiB. */
#define WEFT_MAX_TETHERS ((1U << 30) - 1)

typedef enum {
    WEFT_TETHER_RECEIVE,      /* To the posting of the send, like the next. */
    WEFT_TETHER_PROBE,        /* Only the envelope must have come. */
    WEFT_TETHER_SEND,         /* To the posting of the receive, or of itself if it is eager. */
    WEFT_TETHER_COLLECTIVE,   /* To those that it awaits, or else to its own posting. */
    WEFT_TETHER_NO_TRANSFER,  /* To a peer's return to MPI, or a message within a rank. */
    WEFT_TETHER_FINALIZATION, /* To the last rank that calls MPI_Finalize. */
} WeftTetherKind;

/* With the number of locations as its lane, it is a meeting: a collective, by its row, or after
 * those MPI_Finalize. That is reached when all its ranks have come. */
typedef struct {
    WeftLocationId lane;
    guint32 stop;
} WeftStopId;

typedef struct {
    double lag; /* in ticks; negative only where clocks disagree */
    WeftStopId source;
    guint32 posting; /* The stop of its own lane that began it. */
    union {
        guint32 send;    /* The row in the sender's table. */
        guint32 n_flows; /* How many ranks of a collective move its bytes at once. */
    };
    float bytes;
    guint8 kind;
    guint8 n_latencies;
    guint8 is_rendezvous;
} WeftTether;

G_STATIC_ASSERT(sizeof(WeftTether) == 32);

typedef struct {
    WeftSpan span; /* as recorded */
    double own;
    guint32 turn;              /* or WEFT_NONE */
    guint32 first_tether : 30; /* The next stop's follow. */
    guint32 joins_meeting : 1;
    guint32 is_communication : 1; /* On an ideal network it has no time of its own. */
} WeftLaneStop;

G_STATIC_ASSERT(sizeof(WeftLaneStop) == 32);

typedef struct {
    WeftLaneStop *stops; /* One more than their number, at the location's end. */
    guint32 n_stops;
    guint32 *stop_of_turn;
    WeftTether *tethers;
    guint32 finalization; /* The stop, or WEFT_NONE. */
    gboolean follows;     /* A thread without messages, which keeps to its rank's first. */
    WeftTicks overhang;   /* How long those that follow it last beyond its end. */
    guint64 n_polling;    /* Its turns that are polls. */
    guint64 n_backward;   /* Its tethers to what came after they ended. */
    gboolean has_rendezvous;
    gboolean runs_ahead; /* It hands much to a collective in which it awaits nobody. */
} WeftLane;

typedef struct {
    const WeftTurns *turns; /* Borrowed. */
    const WeftModel *model;
    WeftStore *store;
    WeftNetwork network;
    WeftLane *lanes; /* by location */
    guint32 n_finalizing;
    WeftTicks last_finalization;
    gboolean has_synchronous_sends;
    gboolean has_threaded_senders; /* Several threads of one rank communicate. */
} WeftTimetable;

/* NULL if it is cancelled. */
WeftTimetable *weft_timetable_new(const WeftTurns *turns, guint64 eager_limit,
                                  WeftProgress *progress);
void weft_timetable_free(WeftTimetable *timetable);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftTimetable, weft_timetable_free)
