#include "config.h"

#include "layout/timeline/columns.h"

#include <math.h>

static void
plan_edges(WeftColumns *columns, const WeftTimeAxis *axis)
{
    const double rate = (double)columns->colours->request->model->ticks_per_second;
    const double limit = 2.0 * (double)WEFT_MAX_TICKS;
    const double from = CLAMP(axis->from_s * rate, -limit, limit);
    const double width = CLAMP(axis->to_s * rate, -limit, limit) - from;
    guint n_edges = 0;

    for (guint column = 0; column <= columns->n_columns; column++) {
        WeftTicks edge = (WeftTicks)floor(from + width * column / columns->n_columns);

        if (n_edges == 0 || edge > columns->edges[n_edges - 1])
            columns->edges[n_edges++] = edge;
        columns->mix_of_column[column] = n_edges - 1;
    }
    if (columns->mix_of_column[columns->n_columns - 1] == n_edges - 1) {
        columns->edges[n_edges] = columns->edges[n_edges - 1] + 1;
        n_edges++;
    }
    columns->n_mixes = n_edges - 1;
    for (guint mix = 0; mix < columns->n_mixes; mix++)
        columns->share_per_tick[mix] =
            WEFT_FULL_SHARE / (double)(columns->edges[mix + 1] - columns->edges[mix]);
}

WeftColumns
weft_columns_plan(const WeftTimeAxis *axis, const WeftColours *colours, WeftScene *scene)
{
    const guint count = (guint)MAX(round(axis->area.width * colours->request->scale), 1);
    WeftColumns columns = {colours,
                           count,
                           0,
                           g_new(WeftTicks, count + 2),
                           g_new(guint, count + 1),
                           g_new(double, count + 1)};

    for (WeftInk ink = 0; ink < WEFT_N_FILLS; ink++) {
        if (colours->is_used[ink]) {
            columns.share_of_ink[ink] = (guint8)columns.n_shares;
            scene->strip_inks[columns.n_shares++] = (guint8)ink;
        }
    }
    scene->n_strip_inks = columns.n_shares;
    plan_edges(&columns, axis);
    return columns;
}

void
weft_columns_clear(WeftColumns *columns)
{
    g_free(columns->edges);
    g_free(columns->mix_of_column);
    g_free(columns->share_per_tick);
}
