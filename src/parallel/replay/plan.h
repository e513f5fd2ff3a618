/* All that a rank must know before it replays its first call. */
#pragma once

#include "parallel/replay/file-needs.h"
#include "parallel/replay/ledger.h"
#include "parallel/replay/options.h"
#include "parallel/replay/size-tape.h"

typedef enum {
    WEFT_COMM_IS_USED = 1 << 0,
    WEFT_COMM_IS_MADE = 1 << 1, /* by a call that is replayed */
} WeftCommTraits;

typedef struct {
    WeftReplayPart *part;
    const WeftReplayOptions *options;
    WeftSurvey *survey;
    WeftReplayLedger *ledger;
    WeftSizeTape *tape; /* What peers send in each collective whose sizes this rank had to hear. */
    WeftFileNeeds *files;

    /* This rank's own, in bytes. */
    guint64 largest_sent;
    guint64 largest_received;
    guint64 largest_room; /* of a receive */
    guint64 buffered;     /* in all buffered sends together */

    /* The same on all ranks. */
    guint64 *communicators; /* WeftCommTraits */
    guint64 *window_sizes;
    guint64
        *torn_windows; /* Flags: a pause has taken some of its fences or epochs from the rest. */
    gboolean makes_comms_first; /* No call that makes or frees one is replayed. */
    gboolean splits_collectives;
    gboolean folds_tags; /* Some are larger than this MPI allows. */
    gint32 unused_tag;
} WeftPlan;

/* Collective; so is the error. */
WeftPlan *weft_plan_new(WeftReplayPart *part, const WeftReplayOptions *options, GError **error);
void weft_plan_free(WeftPlan *plan);

WeftSendMode weft_plan_get_send_mode(const WeftPlan *plan, const WeftAction *send);

/* The tag that this MPI is given for one in the trace. */
gint32 weft_plan_fold_tag(gint32 tag);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftPlan, weft_plan_free)
