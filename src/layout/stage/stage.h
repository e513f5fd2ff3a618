/* Where the ranks of an animation sit, and the ways between them.
 *
 * A stage has a seat for each rank of its scope, or for each thread if there is only one process.
 * The seats depend on the picture's size and the settings, never on the playhead. */
#pragma once

#include "analysis/topology.h"
#include "layout/geometry.h"
#include "layout/memo.h"

/* From this pitch on, a ring has room around it for the names of calls. */
#define WEFT_LABELLED_RING_PITCH 32.0

typedef struct {
    WeftLocationId location;
    WeftProcessId process;
    WeftPoint centre;
    double radius;
    double depth; /* From 0 in front to 1 at the back. */
} WeftSeat;

/* The frame around the ranks of a node. */
typedef struct {
    WeftNodeId node;
    WeftBox box;
} WeftHouse;

typedef enum {
    WEFT_PLAN_RING,
    WEFT_PLAN_ROWS,
    WEFT_PLAN_GRID,
    WEFT_PLAN_SPACE, /* A grid of three dimensions, seen from a side. */
    WEFT_PLAN_GRAPH,
    WEFT_PLAN_HARDWARE,
} WeftFloorPlan;

typedef struct {
    const WeftRequest *request;
    const WeftScope *scope;
    const WeftLattice *lattice;
    WeftBox area;
    WeftCamera camera;
    gboolean is_topology;

    WeftSeat *seats;
    guint32 n_seats;
    guint32 *seat_of_location; /* WEFT_NONE for those that are not shown. */

    WeftFloorPlan plan;
    double pitch; /* How far neighbours lie apart. */
    double radius;
    gboolean is_dense; /* Seats are too small for single messages. */
    gboolean is_tiled; /* They are even too small to be seen. */
    WeftBox bounds;    /* of all seats, with half a pitch around them */
    /* One step along each axis of a grid, or zeros for one that leads to another slice. */
    WeftPoint steps[WEFT_MAX_AXES];
    GArray *houses;         /* of WeftHouse, by node; or NULL */
    guint32 *house_of_seat; /* NULL without those */
} WeftStage;

/* With its seats, which one of the functions below must then place. Those that take a scene add the
 * backdrop to it. */
WeftStage weft_stage_begin(const WeftRequest *request, const WeftScope *scope,
                           const WeftLattice *lattice, WeftBox area, WeftCamera camera);
void weft_stage_clear(WeftStage *stage);

/* On a ring if there is room, else in rows. */
void weft_stage_place_in_order(WeftStage *stage, WeftScene *scene);
void weft_stage_place_on_grid(WeftStage *stage, WeftScene *scene);
void weft_stage_place_on_graph(WeftStage *stage, WeftScene *scene);
void weft_stage_place_by_traffic(WeftStage *stage, WeftScene *scene);
void weft_stage_place_in_nodes(WeftStage *stage, WeftScene *scene);

/* Through the memo, for what depends on where the seats are. Such a @kind must follow
 * WEFT_CHANGE_STAGE. The seats need not be placed yet. */
GArray *weft_stage_look_up(const WeftStage *stage, const WeftMemoKind *kind);
void weft_stage_keep(const WeftStage *stage, const WeftMemoKind *kind, GArray *result);

/* WEFT_NONE if it has none. */
guint32 weft_stage_find_seat_of_rank(const WeftStage *stage, WeftRank rank);

static inline gboolean
weft_stage_shows(const WeftStage *stage, WeftPoint point)
{
    return weft_box_contains(weft_box_grow(stage->area, stage->pitch), point);
}

/* Whether a topology is declared, and does not join the two seats. */
static inline gboolean
weft_stage_is_stray(const WeftStage *stage, guint32 from, guint32 to)
{
    return stage->lattice->topology &&
           !weft_lattice_joins(stage->lattice, stage->seats[from].process,
                               stage->seats[to].process);
}

/* The rest is for the files that place seats. They work in the area as if it were not zoomed. */

/* Where the camera shows such a point. */
WeftPoint weft_stage_see(const WeftStage *stage, WeftPoint point);

/* Shows the placed seats through the camera, and sizes them for that @pitch. */
void weft_stage_finish(WeftStage *stage, WeftFloorPlan plan, double pitch);

/* Each fills @points, and returns their pitch. With @is_winding, every other row runs backwards. */
double weft_stage_arrange_ring(WeftBox area, guint32 count, WeftPoint *points);
double weft_stage_arrange_rows(WeftBox area, guint32 count, gboolean is_winding, WeftPoint *points);

/* How many columns make @count cells of that shape largest in @area. */
guint32 weft_stage_count_columns(WeftBox area, guint32 count, WeftPoint cell);

/* Scales and moves @points into the middle of @area, with @margin of their own units around them.
 * Returns the scale. */
double weft_stage_fit(WeftBox area, WeftPoint *points, guint32 count, WeftPoint margin);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeftStage, weft_stage_clear)
