#include "config.h"

#include "layout/stage/route.h"

#include <math.h>

#define RIM_GAP 1.5
/* Of a seat's radius. */
#define LANE_SHARE 0.3
#define LOOP_SIZE 3.6
/* Of a way's length. It goes around the seats that lie on the straight line. */
#define DETOUR 0.17
#define RING_DETOUR 0.06
#define RING_PULL 0.4
/* In pitches: nothing lies between two seats that are nearer. */
#define NEAR 1.5

enum {
    /* On a larger ring, neighbours lie too close for a curve. */
    MAX_CURVED_NEIGHBOURS = 12,
};

static WeftPoint
turn_right(WeftPoint direction)
{
    return (WeftPoint){-direction.y, direction.x};
}

static inline WeftPoint
step_off(const WeftSeat *seat, WeftPoint ahead, double reach, double side)
{
    return weft_point_move(weft_point_move(seat->centre, ahead, reach), turn_right(ahead),
                           side * LANE_SHARE * seat->radius);
}

static WeftPoint
leave(const WeftSeat *seat, WeftPoint towards, double side)
{
    return step_off(seat, weft_point_get_direction(seat->centre, towards),
                    MIN(seat->radius + RIM_GAP, weft_point_distance(seat->centre, towards) * 0.9),
                    side);
}

static WeftRoute
curve_through(const WeftSeat *from, const WeftSeat *to, WeftPoint control)
{
    return (WeftRoute){leave(from, control, 0), control, leave(to, control, 0), TRUE};
}

static WeftPoint
find_detour(const WeftSeat *from, const WeftSeat *to, double bend)
{
    return weft_point_move(
        weft_point_between(from->centre, to->centre, 0.5),
        turn_right((WeftPoint){to->centre.x - from->centre.x, to->centre.y - from->centre.y}),
        bend);
}

WeftRoute
weft_route_between(const WeftSeat *from, const WeftSeat *to, double bend)
{
    if (bend != 0)
        return curve_through(from, to, find_detour(from, to, bend));

    const WeftPoint ahead = weft_point_get_direction(from->centre, to->centre);
    const double most = weft_point_distance(from->centre, to->centre) * 0.9;
    const WeftPoint start = step_off(from, ahead, MIN(from->radius + RIM_GAP, most), 1);
    const WeftPoint end = step_off(to, ahead, -MIN(to->radius + RIM_GAP, most), 1);
    return (WeftRoute){start, weft_point_between(start, end, 0.5), end};
}

WeftRoute
weft_route_wrap(const WeftSeat *from, const WeftSeat *to, WeftPoint reach)
{
    const WeftPoint beyond = weft_point_move(from->centre, reach, 1);
    const WeftPoint behind = weft_point_move(to->centre, reach, -1);
    const WeftPoint side = turn_right(weft_point_get_direction(from->centre, beyond));

    return (WeftRoute){leave(from, beyond, 1), .to = leave(to, behind, -1), .wraps = TRUE,
                       .exit = weft_point_move(beyond, side, LANE_SHARE * from->radius),
                       .entry = weft_point_move(behind, side, LANE_SHARE * to->radius)};
}

static WeftRoute
find_loop(const WeftStage *stage, const WeftSeat *seat)
{
    const WeftPoint out =
        stage->plan == WEFT_PLAN_RING
            ? weft_point_get_direction(seat->centre,
                                       weft_stage_see(stage, weft_box_get_centre(stage->area)))
            : (WeftPoint){-G_SQRT2 / 2, -G_SQRT2 / 2};
    const WeftPoint base = weft_point_move(seat->centre, out, seat->radius);

    return (WeftRoute){weft_point_move(base, turn_right(out), seat->radius / 2),
                       weft_point_move(seat->centre, out, seat->radius * LOOP_SIZE),
                       weft_point_move(base, turn_right(out), -seat->radius / 2), TRUE};
}

/* FALSE unless they are neighbours along an axis that is drawn. */
static gboolean
follow_grid(const WeftStage *stage, const WeftSeat *from, const WeftSeat *to, WeftRoute *route)
{
    const WeftLattice *lattice = stage->lattice;
    const guint32 source = lattice->place_of_process[from->process];
    const guint32 target = lattice->place_of_process[to->process];

    for (guint i = 0; i < lattice->n_axes && source != WEFT_NONE && target != WEFT_NONE; i++) {
        const WeftAxis *axis = &lattice->axes[i];
        const guint32 distance = MAX(source, target) - MIN(source, target);
        const int direction = (target > source) == (distance == axis->stride) ? 1 : -1;

        if ((distance != axis->stride && distance != (axis->size - 1) * axis->stride) ||
            (stage->steps[i].x == 0 && stage->steps[i].y == 0) ||
            weft_axis_step(axis, source, direction) != target)
            continue;
        if (distance == axis->stride) {
            *route = weft_route_between(from, to, 0);
            return TRUE;
        }

        *route = weft_route_wrap(
            from, to,
            weft_point_move((WeftPoint){0}, stage->steps[i], direction * WEFT_WRAP_REACH));
        return TRUE;
    }
    return FALSE;
}

WeftRoute
weft_route_find(const WeftStage *stage, guint32 from, guint32 to)
{
    const WeftSeat *a = &stage->seats[from];
    const WeftSeat *b = &stage->seats[to];
    const double distance = weft_point_distance(a->centre, b->centre);
    WeftRoute route;

    if (from == to)
        return find_loop(stage, a);
    if (stage->plan == WEFT_PLAN_RING && stage->n_seats > MAX_CURVED_NEIGHBOURS &&
        distance < NEAR * stage->pitch)
        return weft_route_between(a, b, 0);
    if (stage->plan == WEFT_PLAN_RING)
        return curve_through(
            a, b,
            weft_point_between(find_detour(a, b, RING_DETOUR),
                               weft_stage_see(stage, weft_box_get_centre(stage->area)),
                               RING_PULL *
                                   MIN(0.3 + 2 * distance / stage->pitch / stage->n_seats, 1)));
    if ((stage->plan == WEFT_PLAN_GRID || stage->plan == WEFT_PLAN_SPACE) &&
        follow_grid(stage, a, b, &route))
        return route;
    if (stage->plan == WEFT_PLAN_GRAPH)
        return weft_route_between(a, b, weft_stage_is_stray(stage, from, to) ? DETOUR : 0);
    return weft_route_between(
        a, b, distance < NEAR * stage->pitch && stage->plan != WEFT_PLAN_SPACE ? 0 : DETOUR);
}

WeftPoint
weft_route_get_point(const WeftRoute *route, double fraction)
{
    if (!route->wraps)
        return weft_point_on_curve(route->from, route->control, route->to, fraction);
    return fraction <= 0.5 ? weft_point_between(route->from, route->exit, 2 * fraction)
                           : weft_point_between(route->entry, route->to, 2 * fraction - 1);
}

double
weft_route_get_length(const WeftRoute *route)
{
    return route->wraps ? 2 * weft_point_distance(route->from, route->exit)
                        : weft_point_distance(route->from, route->to);
}

static WeftShape *
style(WeftShape *shape, const WeftStroke *stroke)
{
    shape->line.width = stroke->width;
    shape->opacity = stroke->opacity;
    shape->dash = (float)stroke->dash;
    shape->sign = stroke->sign;
    shape->subject = stroke->subject;
    return shape;
}

void
weft_route_add(const WeftRoute *route, double fraction, const WeftStroke *stroke, WeftScene *scene)
{
    const WeftPoint end = weft_route_get_point(route, fraction);
    const gboolean has_wrapped = route->wraps && fraction > 0.5;

    if (has_wrapped)
        style(weft_scene_add_line(scene, stroke->ink, route->from, route->exit), stroke);
    style(route->is_curved
              ? weft_scene_add_curve(scene, stroke->ink, route->from,
                                     weft_point_between(route->from, route->control, fraction), end)
              : weft_scene_add_line(scene, stroke->ink, has_wrapped ? route->entry : route->from,
                                    end),
          stroke)
        ->line.head = stroke->head;
}
