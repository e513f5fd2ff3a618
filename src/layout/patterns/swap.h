/* What grids and meshes share: the phase that each part is in, and the state of each halo. */
#pragma once

#include "layout/patterns/play.h"

#define WEFT_INK_HALO WEFT_INK_TRANSFER
#define WEFT_INK_LATE ((WeftInk)WEFT_CATEGORY_WAITING)

typedef enum {
    WEFT_SWAP_COMPUTING,
    WEFT_SWAP_SWAPPING,
    WEFT_SWAP_WAITING, /* for a neighbour */
    WEFT_SWAP_ELSEWHERE,
    WEFT_N_SWAP_PHASES,
} WeftSwapPhase;

typedef struct {
    WeftSwapPhase phase;
    WeftInk ink;
    const WeftBorder *awaited; /* or NULL */
} WeftSwapper;

typedef struct {
    double filled;    /* From 0 to 1. */
    double freshness; /* 1 while it fills, then falling to 0. */
    WeftSubject subject;
} WeftHalo;

/* One for each part. It also tells the status, and sets the heat. */
WeftSwapper *weft_swap_look(WeftPlay *play);

/* Of the faces across which @border lies, the one that gets every such message from that one on. It
 * is empty from when its next receive is posted. */
WeftHalo weft_swap_look_at_halo(const WeftPlay *play, const WeftBorder *border, guint face);

/* For its tooltip; NULL outside the window. */
char *weft_swap_dup_note(const WeftPlay *play, guint32 part, double mean_load);

void weft_swap_add_keys(const WeftPlay *play, WeftLegend *legend);
WeftTicks weft_swap_choose_moment(const WeftPattern *pattern);
