/* One frame of a pattern in the making. Each kind of pattern has a file that plays it. */
#pragma once

#include "layout/animation/show.h"

#define WEFT_PLAY_LINE 14.0

typedef struct {
    WeftShow show;
    const WeftScope *scope;
    const WeftPattern *pattern;
    WeftBox area;    /* As the camera shows it, so it may be larger than */
    WeftBox frame;   /* what is seen. */
    WeftHeat heat;   /* If ranks are shaded by a sum. */
    GString *status; /* What goes on at the moment, for the heading. */
} WeftPlay;

typedef struct {
    void (*add_keys)(const WeftPlay *play, WeftLegend *legend);
    void (*lay_out)(WeftPlay *play, WeftScene *scene);
    /* One that tells much, for a picture without a playhead. */
    WeftTicks (*choose_moment)(const WeftPattern *pattern);
} WeftPlaywright;

extern const WeftPlaywright weft_grid_playwright;
extern const WeftPlaywright weft_mesh_playwright;
extern const WeftPlaywright weft_farm_playwright;
extern const WeftPlaywright weft_stream_playwright;
extern const WeftPlaywright weft_array_playwright;

/* Appends a piece to the status. */
void weft_play_tell(WeftPlay *play, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The wait state that the first thread of @rank is in, or NULL. */
const WeftWait *weft_play_find_wait(const WeftPlay *play, WeftRank rank);

/* How far something has come that takes @span; 0 before it. */
double weft_play_get_progress(const WeftPlay *play, WeftSpan span);

/* Makes @shape stand for @rank. It is faint if the filters leave that out. @note may be NULL. */
void weft_play_mark_rank(const WeftPlay *play, WeftShape *shape, WeftRank rank, const char *note,
                         WeftScene *scene);

/* Small text in the middle of @box, on @ink, if it fits. */
gboolean weft_play_add_label(const WeftPlay *play, WeftBox box, WeftInk ink, const char *text,
                             WeftScene *scene);

static inline gboolean
weft_play_sees(const WeftPlay *play, WeftBox box)
{
    const WeftBox common = weft_box_intersect(play->frame, box);

    return common.width >= 0 && common.height >= 0;
}

static inline WeftBox
weft_box_between(WeftBox from, WeftBox to, double fraction)
{
    return (WeftBox){from.x + (to.x - from.x) * fraction, from.y + (to.y - from.y) * fraction,
                     from.width + (to.width - from.width) * fraction,
                     from.height + (to.height - from.height) * fraction};
}
