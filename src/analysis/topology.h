/* A topology that the program declared, ready for questions about world ranks. */
#pragma once

#include "analysis/scope.h"
#include "trace/id-map.h"

enum {
    /* Dimensions of size 1 do not count, so no more can have 32-bit many places. */
    WEFT_MAX_AXES = 32,
};

/* A dimension of a grid along which it has several places. */
typedef struct {
    guint32 dimension;
    guint32 size;
    guint32 stride; /* in local ranks */
    gboolean is_periodic;
} WeftAxis;

typedef struct {
    const WeftModel *model;
    const WeftTopology *topology; /* NULL if there is none, and then the rest is empty. */
    guint32 n_places;
    guint32 *place_of_process; /* Its local rank, or WEFT_NONE. */
    guint n_axes;
    WeftAxis axes[WEFT_MAX_AXES];
    WeftIdMap edges; /* Of a graph, by the world ranks at their ends. */
} WeftLattice;

/* Whether it is a grid that was cut from a larger one, its parent. */
gboolean weft_communicator_is_sub_grid(const WeftModel *model, WeftCommunicatorId id);

/* The communicator whose topology shows @chosen best: itself, or the grid that it was cut from.
 * With WEFT_NONE, the largest and then the most used. WEFT_NONE if there is none. */
WeftCommunicatorId weft_lattice_choose(const WeftModel *model, WeftCommunicatorId chosen);

/* @communicator may be WEFT_NONE. A grid whose sizes do not give its members counts as none. */
WeftLattice weft_lattice_begin(const WeftModel *model, WeftCommunicatorId communicator);
void weft_lattice_clear(WeftLattice *lattice);

static inline gboolean
weft_lattice_is_grid(const WeftLattice *lattice)
{
    return lattice->topology && !lattice->topology->is_graph;
}

static inline guint32
weft_axis_get_coordinate(const WeftAxis *axis, guint32 place)
{
    return place / axis->stride % axis->size;
}

/* The place one step along @axis, in the @direction 1 or -1; or WEFT_NONE beyond an edge. */
guint32 weft_axis_step(const WeftAxis *axis, guint32 place, int direction);

/* Whether the topology joins them. A rank is joined to itself. */
gboolean weft_lattice_joins(const WeftLattice *lattice, WeftRank source, WeftRank destination);

/* "(1, 0, 2)"; NULL for a rank that has no place in a grid. */
char *weft_lattice_dup_coordinates(const WeftLattice *lattice, WeftRank rank);

/* Whether @communicator is a smaller grid that was cut from this one. */
gboolean weft_lattice_has_sub_grid(const WeftLattice *lattice, WeftCommunicatorId communicator);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeftLattice, weft_lattice_clear)
