/* What the plays of files share: the ranks in rows, each with the access that it is in. */
#pragma once

#include "layout/patterns/play.h"

typedef struct {
    WeftSeat seat;
    guint n_begun;
    const WeftVisit *visit; /* The latest that has begun, or NULL. */
    gboolean is_inside;     /* It has not ended. */
    guint32 awaited;        /* The part that it waits for, or WEFT_NONE. */
} WeftBench;

/* One for each part, placed in @area. */
WeftBench *weft_benches_place(const WeftPlay *play, WeftBox area);

/* With the arrows from those that wait, and for how long each is waited for in all. */
void weft_benches_add(WeftPlay *play, const WeftBench *benches, WeftScene *scene);
void weft_benches_add_keys(const WeftPlay *play, WeftLegend *legend);
