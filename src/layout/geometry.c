#include "config.h"

#include "layout/geometry.h"

#include <math.h>

/* Of an arrowhead, as a share of its length. */
#define HEAD_HALF_WIDTH 0.4

double
weft_point_distance(WeftPoint a, WeftPoint b)
{
    return sqrt((b.x - a.x) * (b.x - a.x) + (b.y - a.y) * (b.y - a.y));
}

WeftPoint
weft_point_get_direction(WeftPoint from, WeftPoint to)
{
    const double length = weft_point_distance(from, to);

    return length > 0 ? (WeftPoint){(to.x - from.x) * (1 / length), (to.y - from.y) * (1 / length)}
                      : (WeftPoint){0, -1};
}

static int
compare_points(gconstpointer left, gconstpointer right)
{
    const WeftPoint *a = left;
    const WeftPoint *b = right;

    return a->x != b->x ? WEFT_COMPARE(a->x, b->x) : WEFT_COMPARE(a->y, b->y);
}

static gboolean
turns_left(WeftPoint a, WeftPoint b, WeftPoint c)
{
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x) > 1e-6;
}

/* Andrew's monotone chain: out along one side, and back along the other. */
void
weft_points_keep_hull(GArray *points)
{
    const guint n = points->len;
    g_autofree WeftPoint *hull = g_new(WeftPoint, 2 * (gsize)n + 1);
    guint count = 0;

    if (n < 3)
        return;
    g_array_sort(points, compare_points);
    for (guint i = 0, floor = 1; i < 2 * n - 1; i++) {
        const WeftPoint next = g_array_index(points, WeftPoint, i < n ? i : 2 * n - 2 - i);

        floor = i == n ? count : floor;
        while (count > floor && !turns_left(hull[count - 2], hull[count - 1], next))
            count--;
        hull[count++] = next;
    }
    g_array_append_vals(g_array_set_size(points, 0), hull, count - 1);
}

double
weft_point_distance_to_line(WeftPoint point, WeftPoint from, WeftPoint to)
{
    double dx = to.x - from.x;
    double dy = to.y - from.y;
    double square = dx * dx + dy * dy;
    double along = square > 0 ? ((point.x - from.x) * dx + (point.y - from.y) * dy) / square : 0;

    return weft_point_distance(point, weft_point_between(from, to, CLAMP(along, 0, 1)));
}

/* Narrows the fractions of a line to those at which one coordinate lies from @low to @high. */
static gboolean
narrow(double start, double end, double low, double high, double fractions[2])
{
    if (start == end)
        return start >= low && start <= high;

    double at_low = (low - start) / (end - start);
    double at_high = (high - start) / (end - start);
    fractions[0] = MAX(fractions[0], MIN(at_low, at_high));
    fractions[1] = MIN(fractions[1], MAX(at_low, at_high));
    return fractions[0] <= fractions[1];
}

gboolean
weft_box_clip_line(WeftBox box, WeftPoint *from, WeftPoint *to)
{
    const WeftPoint start = *from;
    const WeftPoint end = *to;
    double fractions[2] = {0, 1};

    if (!narrow(start.x, end.x, box.x, box.x + box.width, fractions) ||
        !narrow(start.y, end.y, box.y, box.y + box.height, fractions))
        return FALSE;
    if (fractions[0] > 0)
        *from = weft_point_between(start, end, fractions[0]);
    if (fractions[1] < 1)
        *to = weft_point_between(start, end, fractions[1]);
    return TRUE;
}

void
weft_shape_get_head(const WeftShape *shape, WeftPoint corners[3])
{
    WeftPoint tip = shape->line.to;
    WeftPoint behind = shape->kind == WEFT_SHAPE_CURVE ? shape->line.control : shape->line.from;
    double length = weft_point_distance(behind, tip);
    WeftPoint base = weft_point_between(tip, behind, length > 0 ? shape->line.head / length : 0);
    WeftPoint side = {(tip.y - base.y) * HEAD_HALF_WIDTH, (base.x - tip.x) * HEAD_HALF_WIDTH};

    corners[0] = tip;
    corners[1] = (WeftPoint){base.x + side.x, base.y + side.y};
    corners[2] = (WeftPoint){base.x - side.x, base.y - side.y};
}

WeftBox
weft_shape_get_bounds(const WeftShape *shape)
{
    if (shape->kind == WEFT_SHAPE_DISC)
        return (WeftBox){shape->disc.centre.x - shape->disc.radius,
                         shape->disc.centre.y - shape->disc.radius, 2 * shape->disc.radius,
                         2 * shape->disc.radius};
    return shape->kind == WEFT_SHAPE_STRIP ? shape->strip.area : shape->box.area;
}
