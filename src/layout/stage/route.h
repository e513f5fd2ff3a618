/* The way from one seat to another. Each direction keeps to its right, so the two lie apart. */
#pragma once

#include "layout/stage/stage.h"

/* From rim to rim. One that wraps around a grid leaves it at `exit`, and comes back at `entry`. */
typedef struct {
    WeftPoint from;
    WeftPoint control;
    WeftPoint to;
    gboolean is_curved;
    gboolean wraps;
    WeftPoint exit;
    WeftPoint entry;
} WeftRoute;

typedef struct {
    WeftInk ink;
    double width;
    double opacity;
    double dash;
    double head;
    WeftSign sign;
    WeftSubject subject;
} WeftStroke;

/* How far a wrap-around reaches out of a grid, in steps. */
#define WEFT_WRAP_REACH 0.48

WeftRoute weft_route_find(const WeftStage *stage, guint32 from, guint32 to);

/* Between any two discs. @bend is a share of their distance. */
WeftRoute weft_route_between(const WeftSeat *from, const WeftSeat *to, double bend);

/* It leaves that far from the first, and comes back as far before the second. */
WeftRoute weft_route_wrap(const WeftSeat *from, const WeftSeat *to, WeftPoint reach);

WeftPoint weft_route_get_point(const WeftRoute *route, double fraction);
double weft_route_get_length(const WeftRoute *route);

/* Draws it from its start up to @fraction. */
void weft_route_add(const WeftRoute *route, double fraction, const WeftStroke *stroke,
                    WeftScene *scene);
