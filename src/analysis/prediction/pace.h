/* How fast the work between stops goes when some regions are sped up. A region's speed holds for
 * all that it calls, but for MPI and for regions with a speed of their own. */
#pragma once

#include "analysis/prediction/scenario.h"
#include "analysis/prediction/timetable.h"

typedef struct {
    const WeftTimetable *timetable;
    WeftStore *store;
    double **stretches; /* By location and path: 0 as recorded, -0.5 for half the time. */
    double **gains;     /* By location and stop: the ticks added to the work before it. */
} WeftPacing;

/* Both lists are NULL if @scenario speeds nothing up. */
WeftPacing weft_pacing_find(const WeftTimetable *timetable, const WeftScenario *scenario);
void weft_pacing_clear(WeftPacing *pacing);

/* The @most regions outside MPI in which the ranks' first threads work longest, as WeftRegionId. */
GArray *weft_pacing_list_regions(const WeftTurns *turns, guint most);

/* Goes through the work of one location in order. It starts as zeros but for the first two. */
typedef struct {
    const WeftCallTable *table;
    const double *stretches;
    WeftRow step;
} WeftWalker;

/* Takes the first step off @work, which must have a length, and returns its stretch. */
static inline double
weft_walker_take(WeftWalker *walker, WeftSpan *work)
{
    const WeftCallTable *table = walker->table;
    WeftTicks end;

    while ((end = table->span.start + weft_call_table_get_step_offset(table, walker->step + 1)) <=
               work->start &&
           walker->step + 1 < table->time.length)
        walker->step++;
    work->start = end > work->start ? MIN(end, work->end) : work->end;
    return walker->stretches[weft_column_get(&table->path, walker->step)];
}

/* What lies before a stop. */
static inline WeftSpan
weft_timetable_get_work(const WeftTimetable *timetable, WeftStopId id)
{
    const WeftLaneStop *stop = &timetable->lanes[id.lane].stops[id.stop];

    return (WeftSpan){id.stop > 0 ? stop[-1].span.end
                                  : timetable->model->locations[id.lane].calls.span.start,
                      stop->span.start};
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeftPacing, weft_pacing_clear)
