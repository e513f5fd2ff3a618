#include "config.h"

#include "layout/stage/outline.h"

#include <math.h>

#define SAME_DIRECTION 1e-6

enum {
    CORNER_POINTS = 24,
};

/* Members mostly follow each other along rows, and only the ends of those matter. */
static void
append(GArray *points, WeftPoint point)
{
    WeftPoint *last = points->len > 1 ? &g_array_index(points, WeftPoint, points->len - 1) : NULL;

    if (last) {
        const WeftPoint before = {last->x - last[-1].x, last->y - last[-1].y};
        const WeftPoint next = {point.x - last->x, point.y - last->y};

        if (fabs(before.x * next.y - before.y * next.x) < SAME_DIRECTION &&
            before.x * next.x + before.y * next.y > 0) {
            *last = point;
            return;
        }
    }
    g_array_append_val(points, point);
}

GArray *
weft_outline_find(const WeftStage *stage, WeftCommunicatorId communicator, double margin)
{
    const WeftModel *model = stage->scope->model;

    return weft_outline_find_ranks(stage, weft_model_get_members(model, communicator),
                                   model->communicators[communicator].n_members, margin);
}

GArray *
weft_outline_find_ranks(const WeftStage *stage, const WeftRank *ranks, guint32 count, double margin)
{
    g_autoptr(GArray) centres = g_array_new(FALSE, FALSE, sizeof(WeftPoint));
    GArray *outline = g_array_new(FALSE, FALSE, sizeof(WeftPoint));

    for (guint32 i = 0; i < count; i++) {
        const guint32 seat = weft_stage_find_seat_of_rank(stage, ranks[i]);

        if (seat != WEFT_NONE)
            append(centres, stage->seats[seat].centre);
    }
    weft_points_keep_hull(centres);
    for (guint corner = 0; corner < CORNER_POINTS; corner++) {
        const double angle = 2 * G_PI * corner / CORNER_POINTS;
        const WeftPoint out = {cos(angle), sin(angle)};

        for (guint i = 0; i < centres->len; i++) {
            const WeftPoint point =
                weft_point_move(g_array_index(centres, WeftPoint, i), out, margin);

            g_array_append_val(outline, point);
        }
    }
    weft_points_keep_hull(outline);
    return outline;
}

/* The first of the series is too near the colour of collectives. */
WeftInk
weft_outline_get_ink(const WeftStage *stage, WeftCommunicatorId communicator)
{
    if (stage->scope->model->communicators[communicator].n_members >= stage->n_seats)
        return weft_ink_for_category(WEFT_CATEGORY_COLLECTIVE);
    return WEFT_INK_FIRST_SERIES + 1 + communicator % (WEFT_N_SERIES - 1);
}
