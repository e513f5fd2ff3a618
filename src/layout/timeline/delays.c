/* What a diagnosis adds to the timeline: the waiting parts of calls, and the critical path. */
#include "config.h"

#include "layout/timeline/frame.h"

#include "layout/geometry.h"
#include "trace/track.h"

#include <math.h>

#define LEAST_WAIT_WIDTH 2.0
#define LEAST_BAND_HEIGHT 5.0
#define STRIPE_SHARE 0.22
#define MAX_STRIPE_HEIGHT 5.0
#define STRIPE_OPACITY 0.7
#define PATH_WIDTH 3.0
#define JUMP_WIDTH 1.5
/* Where the path changes rank more often, only its rank at every so many pixels is drawn. */
#define LEAST_STRETCH_WIDTH 4.0

/* The first from @first on by whose end @amount more has been waited. Those before are too short.
 */
static guint32
skip(const WeftWaitList *list, guint32 first, WeftTicks amount)
{
    const WeftTicks wanted = list->waits[first].before + amount;

    for (guint32 high = list->length; first < high;) {
        const guint32 middle = first + (high - first) / 2;

        if (list->waits[middle + 1].before < wanted)
            first = middle + 1;
        else
            high = middle;
    }
    return first;
}

static void
add_stripes(const WeftTimelineFrame *frame, const WeftSlot *slot, const WeftWaitList *list,
            WeftScene *scene)
{
    const WeftSpan span = frame->scope->span;
    const WeftTicks least = weft_timeline_frame_to_ticks(frame, LEAST_WAIT_WIDTH);
    const WeftBox band = weft_timeline_frame_get_box(frame, slot, WEFT_TRACK_INNERMOST);
    const double height = round(CLAMP(band.height * STRIPE_SHARE, 1, MAX_STRIPE_HEIGHT));

    for (guint32 i = skip(list, weft_wait_list_count_ended(list, span.start), least);
         i < list->length && list->waits[i].span.start < span.end; i = skip(list, i + 1, least)) {
        const WeftSpan wait = list->waits[i].span;
        const double left =
            round(weft_timeline_frame_locate(frame, slot, MAX(wait.start, span.start)).x);
        const double right =
            round(weft_timeline_frame_locate(frame, slot, MIN(wait.end, span.end)).x);
        const WeftBox box =
            weft_box_intersect((WeftBox){left, band.y + band.height - height, right - left, height},
                               weft_timeline_frame_get_clip(frame, slot));

        if (wait.end - wait.start >= least && list->waits[i].kind != WEFT_WAIT_FORK &&
            box.width > 0 && box.height > 0)
            weft_scene_add_box(scene, WEFT_INK_TEXT, box)->opacity = STRIPE_OPACITY;
    }
}

void
weft_timeline_lay_out_waits(const WeftTimelineFrame *frame, WeftScene *scene)
{
    for (guint32 i = 0; i < frame->slots->len; i++) {
        const WeftSlot *slot = weft_timeline_frame_get_slot(frame, i);
        const WeftRowRange locations = weft_timeline_frame_get_locations(frame, slot);

        if (slot->band_height < LEAST_BAND_HEIGHT || locations.end - locations.first != 1 ||
            !weft_timeline_frame_shows(frame, slot))
            continue;

        const WeftLocationId id = weft_rows_get_location(&frame->rows, (guint32)locations.first);
        add_stripes(frame, slot, &frame->request->diagnosis->waits.lists[id], scene);
        add_stripes(frame, slot, &frame->request->diagnosis->waits.thread_lists[id], scene);
    }
}

/* The first that ends after @time. */
static guint
find_stretch(const GArray *stretches, WeftTicks time)
{
    guint low = 0;

    for (guint high = stretches->len; low < high;) {
        const guint middle = low + (high - low) / 2;

        if (g_array_index(stretches, WeftStretch, middle).span.end <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void
add_line(const WeftTimelineFrame *frame, WeftPoint from, WeftPoint to, double width,
         WeftScene *scene)
{
    if (weft_box_clip_line(frame->axis.area, &from, &to))
        weft_scene_add_line(scene, WEFT_INK_STRAY, from, to)->line.width = width;
}

void
weft_timeline_lay_out_critical_path(const WeftTimelineFrame *frame, WeftScene *scene)
{
    const GArray *stretches = frame->request->diagnosis->path.stretches;
    const WeftSpan span = frame->scope->span;
    WeftPoint last = {NAN, NAN};
    WeftTicks time = span.start;

    for (guint i; time < span.end && (i = find_stretch(stretches, time)) < stretches->len;) {
        const WeftStretch *stretch = &g_array_index(stretches, WeftStretch, i);
        const WeftSlot *slot = weft_timeline_frame_find_slot(frame, stretch->location, WEFT_NONE);
        const WeftTicks start = MAX(time, stretch->span.start);

        time = MAX(stretch->span.end,
                   start + weft_timeline_frame_to_ticks(frame, LEAST_STRETCH_WIDTH));
        if (!slot || start >= span.end) {
            last.x = NAN;
            continue;
        }

        const WeftPoint from = weft_timeline_frame_locate(frame, slot, start);
        if (!isnan(last.x) && last.y != from.y)
            add_line(frame, last, from, JUMP_WIDTH, scene);
        last = weft_timeline_frame_locate(frame, slot, MIN(time, span.end));
        if (weft_timeline_frame_shows(frame, slot))
            add_line(frame, from, last, PATH_WIDTH, scene);
    }
}
