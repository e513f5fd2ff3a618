#pragma once

#include "layout/scene.h"

static inline WeftPoint
weft_point_between(WeftPoint from, WeftPoint to, double fraction)
{
    return (WeftPoint){from.x + (to.x - from.x) * fraction, from.y + (to.y - from.y) * fraction};
}

static inline WeftPoint
weft_point_on_curve(WeftPoint from, WeftPoint control, WeftPoint to, double fraction)
{
    return weft_point_between(weft_point_between(from, control, fraction),
                              weft_point_between(control, to, fraction), fraction);
}

static inline gboolean
weft_box_contains(WeftBox box, WeftPoint point)
{
    return point.x >= box.x && point.x < box.x + box.width && point.y >= box.y &&
           point.y < box.y + box.height;
}

/* Its width or height is not above 0 if they do not meet. */
static inline WeftBox
weft_box_intersect(WeftBox a, WeftBox b)
{
    const WeftPoint corner = {MAX(a.x, b.x), MAX(a.y, b.y)};

    return (WeftBox){corner.x, corner.y, MIN(a.x + a.width, b.x + b.width) - corner.x,
                     MIN(a.y + a.height, b.y + b.height) - corner.y};
}

static inline WeftPoint
weft_box_get_centre(WeftBox box)
{
    return (WeftPoint){box.x + box.width / 2, box.y + box.height / 2};
}

static inline WeftBox
weft_box_grow(WeftBox box, double margin)
{
    return (WeftBox){box.x - margin, box.y - margin, box.width + 2 * margin,
                     box.height + 2 * margin};
}

static inline WeftBox
weft_box_around(WeftPoint centre, double radius)
{
    return weft_box_grow((WeftBox){centre.x, centre.y, 0, 0}, radius);
}

static inline WeftPoint
weft_point_move(WeftPoint point, WeftPoint direction, double distance)
{
    return (WeftPoint){point.x + direction.x * distance, point.y + direction.y * distance};
}

/* Of length 1; upwards if the points are one. */
WeftPoint weft_point_get_direction(WeftPoint from, WeftPoint to);

/* Replaces an array of WeftPoint by the corners of their convex hull, in order. */
void weft_points_keep_hull(GArray *points);

double weft_point_distance(WeftPoint a, WeftPoint b);
double weft_point_distance_to_line(WeftPoint point, WeftPoint from, WeftPoint to);

/* Cuts a line to the part inside @box. FALSE if there is none. */
gboolean weft_box_clip_line(WeftBox box, WeftPoint *from, WeftPoint *to);

/* The tip and the two rear corners of the arrowhead of a line or curve. */
void weft_shape_get_head(const WeftShape *shape, WeftPoint corners[3]);

/* Of a box, a strip or a disc. */
WeftBox weft_shape_get_bounds(const WeftShape *shape);
