/* Gives a rank's calls with what only later ones tell: which message a receive got, how large a
 * non-blocking collective was, and whether a request was cancelled.
 *
 * It reads ahead for that, but only so far. A survey of the whole rank first notes the outcomes
 * that lie further off, so memory grows with the requests that are open at once, and with those
 * that stay open for thousands of calls, but not with the length of the run. */
#pragma once

#include "parallel/replay/part.h"

typedef struct {
    WeftReplayPart *part;
    GArray *locations;      /* of WeftLocationId: those that call MPI */
    WeftIdMap far_requests; /* to their positions in the next */
    GArray *far_outcomes;   /* of WeftAction */
    gboolean ends_early;    /* It did not get as far as MPI_Finalize. */
    gboolean splits_collectives;
    guint64 duration;
} WeftSurvey;

WeftSurvey *weft_survey_new(WeftReplayPart *part, GError **error);
void weft_survey_free(WeftSurvey *survey);

typedef struct WeftCallReader WeftCallReader;

WeftCallReader *weft_call_reader_new(const WeftSurvey *survey);
void weft_call_reader_free(WeftCallReader *reader);

/* NULL at the end. The call may be changed, and is valid until the next is asked for. */
WeftReplayCall *weft_call_reader_next(WeftCallReader *reader);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftSurvey, weft_survey_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftCallReader, weft_call_reader_free)
