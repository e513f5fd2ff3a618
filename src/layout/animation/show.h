/* One frame of an animation in the making, and the files that each add a part of it. */
#pragma once

#include "analysis/moment.h"
#include "layout/animation/signs.h"
#include "layout/colours.h"
#include "layout/heat.h"
#include "layout/tempo.h"

/* How far along its way something stops that has to wait for the other end. */
#define WEFT_DOORSTEP 0.78

/* What a frame holds, for its legend. */
typedef struct {
    guint32 seats[WEFT_N_CATEGORIES];
    guint32 absent; /* Not started yet, or finished. */
    guint64 signs[WEFT_N_SIGNS];
    gboolean is_sampled;
    guint32 per_tile; /* The most ranks in one; 0 without tiles. */
    gboolean are_tiles_nodes;
} WeftShowTally;

/* Of a seat. It is read with its standing, so that nothing goes back to the model for each. */
typedef struct {
    guint8 ink;
    guint8 category; /* WEFT_N_CATEGORIES if it is not running. */
} WeftSeatState;

typedef struct {
    const WeftRequest *request;
    const WeftModel *model;
    const WeftStage *stage;
    const WeftColours *colours;
    const WeftTempo *tempo;
    WeftTicks now;
    double now_s;
    double playing_s; /* The same moment in playing time, like the next. */
    double fade_s;
    WeftSpan recent; /* What has ended in this still shows. */

    WeftStanding *standings; /* by seat, like the next */
    WeftSeatState *states;
    WeftShowTally tally;
    double room; /* How long all ways that are still to be drawn may be, in pixels. */
} WeftShow;

/* Ways lie under the ranks, and what travels on them lies above. */
typedef enum {
    WEFT_LAYER_WAYS,
    WEFT_LAYER_LOADS,
} WeftLayer;

/* With only its times. */
WeftShow weft_show_begin(const WeftRequest *request, const WeftTempo *tempo, double seconds);

/* Its moment, for a heading. */
char *weft_show_dup_time(const WeftShow *show);

/* How far something has come that starts, can be taken, and arrives at those times. Until it can be
 * taken, it hurries to @stop and waits. */
double weft_show_get_progress(const WeftShow *show, WeftSpan journey, WeftTicks taken, double stop);

/* From 1 for what ends now, down to 0. */
double weft_show_get_freshness(const WeftShow *show, WeftTicks end);

/* Whether to draw it: it may be seen, and the frame has room. */
gboolean weft_show_admit(WeftShow *show, const WeftRoute *route);

/* Fills in the standings and the states. Returns an array of WeftExchange, which is empty on a
 * dense stage. */
GArray *weft_show_look(WeftShow *show);

/* The first returns what the second needs. */
GArray *weft_show_add_ways(WeftShow *show, const GArray *exchanges, WeftScene *scene);
void weft_show_add_loads(const WeftShow *show, const GArray *parcels, WeftScene *scene);
void weft_show_add_bundles(WeftShow *show, WeftScene *scene);

/* The collectives of a frame. Finding them adds to the standings. */
typedef struct WeftGatherings WeftGatherings;
WeftGatherings *weft_gatherings_find(WeftShow *show);
void weft_gatherings_free(WeftGatherings *gatherings);
void weft_gatherings_add(const WeftGatherings *gatherings, WeftLayer layer, WeftScene *scene);

/* Says which are under way, as far as @line has room. */
void weft_gatherings_list(const WeftGatherings *gatherings, WeftBox line, WeftScene *scene);

/* @inks has one for each seat, or is NULL for their states. */
void weft_show_add_seats(WeftShow *show, const WeftInk *inks, WeftScene *scene);
void weft_show_add_tiles(WeftShow *show, const WeftInk *inks, WeftScene *scene);

/* Rings and names them, over all else. */
void weft_show_add_outliers(WeftShow *show, WeftScene *scene);

void weft_show_add_history(const WeftShow *show, WeftBox area, WeftScene *scene);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftGatherings, weft_gatherings_free)
