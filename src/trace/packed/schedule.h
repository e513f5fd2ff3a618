/* Makes the times that are rebuilt from summary timing possible ones.
 *
 * By its mean intervals alone, a rank would now and then receive a message before it is sent. So
 * all locations are gone through together once: a receive waits for its send, a collective for the
 * ranks that it needs, and a team for its threads. A location that is behind then catches up,
 * mostly in later waits at the same place. So its work, the time in each of its calls and the
 * length of the run stay nearly as they were. */
#pragma once

#include "pack/unfolder.h"
#include "trace/catalog.h"
#include "trace/progress.h"

typedef struct WeftSchedule WeftSchedule;

/* NULL for a pack with exact times. */
WeftSchedule *weft_schedule_new(const WeftPack *pack, const WeftCatalog *catalog,
                                WeftProgress *progress);
void weft_schedule_free(WeftSchedule *schedule);

enum {
    WEFT_PACE_DEBTS = 61,
};

/* Follows one location's events. */
typedef struct {
    WeftByteReader delays; /* One for each event that may have to wait. */
    guint64 planned;       /* The time of the last event by the means alone. */
    guint64 lag;
    /* How much of that arose in each of the latest kinds of wait. */
    struct WeftPaceDebt {
        const WeftStatistic *wait;
        guint64 ticks;
    } debts[WEFT_PACE_DEBTS];
    guint last_debt; /* That of the latest wait. */
} WeftPace;

WeftPace weft_schedule_get_pace(const WeftSchedule *schedule, gsize location);

/* The time of the location's next event. */
guint64 weft_pace_next(WeftPace *pace, const WeftUnfolded *unfolded);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftSchedule, weft_schedule_free)
