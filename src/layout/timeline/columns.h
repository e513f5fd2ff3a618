/* Divides a time axis into device pixels. */
#pragma once

#include "layout/colours.h"
#include "trace/track.h"

typedef struct {
    const WeftColours *colours;
    guint n_columns;
    /* Far into a zoom several columns lie within one tick, and share its mix. */
    guint n_mixes;
    WeftTicks *edges;
    guint *mix_of_column;
    double *share_per_tick;
    guint n_shares;
    guint8 share_of_ink[WEFT_N_FILLS];
} WeftColumns;

/* Also gives @scene its strip inks. */
WeftColumns weft_columns_plan(const WeftTimeAxis *axis, const WeftColours *colours,
                              WeftScene *scene);
void weft_columns_clear(WeftColumns *columns);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeftColumns, weft_columns_clear)
