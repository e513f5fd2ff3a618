/* A task farm: the queue at the left, the results at the right, and between them a lane for each
 * worker that fills as the farm's time passes. Below is the throughput. */
#include "config.h"

#include "layout/findings/phrases.h"
#include "layout/patterns/play.h"
#include "layout/patterns/words.h"
#include "layout/units.h"

#include <glib/gi18n.h>
#include <math.h>

#define MARGIN 10.0
#define PILE_SHARE 0.13
#define MAX_PILE_WIDTH 150.0
#define LABEL_WIDTH 62.0
#define USE_WIDTH 40.0
#define MAX_LANE 46.0
#define MIN_LANE 2.0
#define CHART_SHARE 0.2
#define MAX_TOKEN 13.0
#define MIN_TOKEN 4.0
#define BIN_WIDTH 3.0
#define CHART_BIN_WIDTH 14.0
#define DONE_OPACITY 0.55
/* Of the farm's time. A tail that is shorter has no stragglers. */
#define LEAST_TAIL 0.05

#define INK_TASK WEFT_INK_BAR
#define INK_ORDER ((WeftInk)WEFT_CATEGORY_POINT_TO_POINT)
#define INK_RESULT WEFT_INK_TRANSFER
#define INK_LATE ((WeftInk)WEFT_CATEGORY_WAITING)

enum {
    MAX_FLIGHTS = 3, /* of one worker */
    TASKS_PER_BIN = 4,
};

typedef struct {
    WeftPlay *play;
    const WeftPattern *pattern;
    WeftBox queue;
    WeftBox results;
    WeftBox lanes;
    WeftBox chart;
    guint32 stride; /* Of more workers than fit, every such has a lane. */
    double lane;
    WeftTicks now;  /* within its time */
    WeftTicks tail; /* From when work is straggling. */
} Yard;

static double
to_x(const Yard *yard, WeftTicks time)
{
    const WeftSpan span = yard->pattern->span;

    return yard->lanes.x +
           yard->lanes.width * (double)(time - span.start) / (double)MAX(span.end - span.start, 1);
}

static WeftTicks
to_time(const Yard *yard, double share)
{
    return yard->pattern->span.start +
           (WeftTicks)(share * (double)(yard->pattern->span.end - yard->pattern->span.start));
}

static Yard
set_up(WeftPlay *play)
{
    const WeftPattern *pattern = play->pattern;
    const WeftBox area = weft_box_grow(play->area, -MARGIN / 2);
    const double pile = MIN(area.width * PILE_SHARE, MAX_PILE_WIDTH);
    const double chart = MAX(area.height * CHART_SHARE, 2 * WEFT_PLAY_LINE);
    const double room = MAX(area.height - chart - 2 * WEFT_PLAY_LINE, MIN_LANE);
    Yard yard = {play,
                 pattern,
                 {area.x + MARGIN / 2, area.y, pile, area.height},
                 {area.x + area.width - pile - MARGIN / 2, area.y, pile, area.height}};

    yard.stride = (guint32)ceil(pattern->parts->len * MIN_LANE / room);

    const guint32 n_lanes = (pattern->parts->len + yard.stride - 1) / yard.stride;
    yard.lane = MIN(room / n_lanes, MAX_LANE);
    yard.lanes = (WeftBox){
        yard.queue.x + pile + LABEL_WIDTH, area.y + (room - n_lanes * yard.lane) / 2,
        MAX(area.width - 2 * pile - LABEL_WIDTH - USE_WIDTH - MARGIN, 1), n_lanes * yard.lane};
    yard.chart = (WeftBox){yard.lanes.x, yard.lanes.y + yard.lanes.height + WEFT_PLAY_LINE,
                           yard.lanes.width, chart};
    yard.now = CLAMP(play->show.now, pattern->span.start, pattern->span.end);
    yard.tail = (double)(pattern->span.end - pattern->farm.half_done) >=
                        LEAST_TAIL * (double)(pattern->span.end - pattern->span.start)
                    ? pattern->farm.half_done
                    : WEFT_NEVER;
    return yard;
}

static guint
count_returned(const WeftPart *part, WeftTicks time)
{
    guint count = weft_part_count_begun(part, time);

    while (count > 0 && weft_part_get_task(part, count - 1)->returned > time)
        count--;
    return count;
}

static void
add_text(const Yard *yard, WeftInk ink, WeftPoint anchor, WeftAlign align, double width, char *text,
         WeftScene *scene)
{
    if (weft_box_contains(yard->play->frame, anchor))
        weft_request_add_label(yard->play->show.request, scene, ink, anchor, align, width, text);
    g_free(text);
}

/* Each token is one task, or as many as it takes for all to fit. */
static void
add_tokens(const Yard *yard, WeftBox box, guint64 count, WeftInk ink, WeftScene *scene)
{
    const double n_tasks = (double)yard->pattern->farm.n_tasks;

    if (box.width < MIN_TOKEN || box.height < MIN_TOKEN)
        return;

    double size = CLAMP(floor(sqrt(box.width * box.height / n_tasks)), MIN_TOKEN,
                        MIN(MAX_TOKEN, MIN(box.width, box.height)));
    while (size - 1 >= MIN_TOKEN && floor(box.width / size) * floor(box.height / size) < n_tasks)
        size--;

    const guint columns = (guint)(box.width / size);
    const guint n_tokens =
        (guint)ceil((double)count / ceil(n_tasks / columns / floor(box.height / size)));
    for (guint i = 0; i < n_tokens; i++) {
        const guint row = i / columns + 1;
        const WeftBox token = {box.x + i % columns * size, box.y + box.height - row * size,
                               size - 1, size - 1};

        if (weft_play_sees(yard->play, token))
            weft_scene_add_box(scene, ink, token)->sign = WEFT_SIGN_CARGO;
    }
}

static void
add_pile(const Yard *yard, gboolean is_queue, guint64 count, WeftScene *scene)
{
    const WeftFarm *farm = &yard->pattern->farm;
    const WeftBox box = is_queue ? yard->queue : yard->results;
    const WeftRank rank = is_queue ? farm->source : farm->sink;
    const gboolean is_saturated = is_queue && weft_farm_is_saturated(yard->pattern);
    const WeftInk ink = is_saturated ? INK_LATE : weft_ink_for_category(WEFT_CATEGORY_COMPUTE);
    const WeftBox head = {box.x, box.y, box.width, 1.5 * WEFT_PLAY_LINE};
    g_autofree char *who = weft_model_dup_process_label(yard->play->show.model, rank);
    g_autofree char *title = g_strdup_printf(is_queue ? _("Source: %s") : _("Sink: %s"), who);
    g_autofree char *number = weft_units_dup_count(count);
    g_autofree char *use = weft_phrases_dup_share(farm->source_use);
    WeftPoint line = {box.x + box.width / 2, head.y + head.height + WEFT_PLAY_LINE * 0.7};

    weft_scene_add_box(scene, WEFT_INK_SHADE, box);
    weft_play_mark_rank(yard->play, weft_scene_add_box(scene, ink, head), rank, NULL, scene);
    if (!weft_play_add_label(yard->play, head, ink, title, scene))
        weft_play_add_label(yard->play, head, ink, who, scene);
    add_text(yard, WEFT_INK_TEXT, line, WEFT_ALIGN_CENTRE, box.width,
             g_strdup_printf(is_queue ? _("%s queued") : _("%s returned"), number), scene);
    line.y += WEFT_PLAY_LINE;
    if (is_queue)
        add_text(
            yard, is_saturated ? INK_LATE : WEFT_INK_DIM_TEXT, line, WEFT_ALIGN_CENTRE, box.width,
            g_strdup_printf(is_saturated ? _("%s busy: saturated") : _("%s busy"), use), scene);
    line.y += WEFT_PLAY_LINE / 2;
    add_tokens(yard,
               weft_box_grow((WeftBox){box.x, line.y, box.width, box.y + box.height - line.y},
                             -MARGIN / 2),
               count, is_queue ? INK_ORDER : INK_RESULT, scene);
}

static void
add_task(const Yard *yard, WeftBox lane, const WeftTask *task, WeftScene *scene)
{
    const WeftModel *model = yard->play->show.model;
    const gboolean is_at_work = task->work.end > yard->now;
    const gboolean straggles = MIN(task->work.end, yard->now) > yard->tail;
    const WeftInk ink = straggles ? INK_LATE : INK_TASK;
    const double left = to_x(yard, task->work.start);
    const WeftBox box = {left, lane.y,
                         MAX(to_x(yard, MIN(task->work.end, yard->now)) - left - !is_at_work, 1),
                         lane.height};

    if (!weft_play_sees(yard->play, box))
        return;

    g_autofree char *id = g_strdup_printf("%" G_GINT64_FORMAT, task->id);
    WeftSubject subject = task->order;
    if (yard->play->show.request->has_controls) {
        g_autofree char *length =
            weft_phrases_dup_ticks(model, (double)(task->work.end - task->work.start));
        g_autofree char *note = g_strdup_printf(_("Task %s: %s"), id, length);

        subject = weft_scene_add_stop(
            scene, (WeftStop){task->order, weft_model_to_seconds(model, task->work.start)}, note);
    }

    WeftShape *shape = weft_scene_add_box(scene, ink, box);
    shape->opacity = is_at_work || straggles ? 1 : DONE_OPACITY;
    shape->sign = straggles ? WEFT_SIGN_STRAGGLER : WEFT_SIGN_TASK;
    shape->subject = subject;
    weft_play_add_label(yard->play, box, is_at_work || straggles ? ink : WEFT_INK_BACKGROUND, id,
                        scene);
}

/* Where tasks are too many to draw, each column is as high as the worker is busy. */
static void
add_use(const Yard *yard, WeftBox lane, const WeftPart *part, WeftScene *scene)
{
    const guint n_bins = (guint)MAX(lane.width / BIN_WIDTH, 1);

    for (guint bin = 0; bin < n_bins && to_time(yard, (double)bin / n_bins) < yard->now; bin++) {
        const WeftSpan span = {to_time(yard, (double)bin / n_bins),
                               MIN(to_time(yard, (bin + 1.0) / n_bins), yard->now)};
        WeftBox box = {to_x(yard, span.start), lane.y,
                       to_x(yard, span.end) - to_x(yard, span.start), lane.height};

        if (!weft_play_sees(yard->play, box) || span.end <= span.start)
            continue;
        box.height *= (double)(weft_part_measure_work(part, span.end) -
                               weft_part_measure_work(part, span.start)) /
                      (double)(span.end - span.start);
        box.y += lane.height - box.height;
        if (box.height > 0)
            weft_scene_add_box(scene, span.start > yard->tail ? INK_LATE : INK_TASK, box)->opacity =
                span.start > yard->tail ? 1 : DONE_OPACITY;
    }
}

static void
add_flight(const Yard *yard, WeftSpan span, WeftPoint from, WeftPoint to, WeftMark mark,
           WeftScene *scene)
{
    const double progress = weft_play_get_progress(yard->play, span);

    mark.opacity = weft_show_get_freshness(&yard->play->show, span.end);
    if (span.start > yard->play->show.now || mark.opacity <= 0 ||
        mark.subject.kind == WEFT_SUBJECT_NONE)
        return;
    mark.centre = weft_point_between(from, to, progress);
    weft_scene_add_line(scene, mark.ink, from, mark.centre)->opacity = mark.opacity * DONE_OPACITY;
    weft_sign_add(mark, scene);
}

static void
add_flights(const Yard *yard, WeftBox lane, const WeftPart *part, WeftScene *scene)
{
    const guint n_sent = weft_part_count_sent(part, yard->play->show.now);
    const guint n_begun = weft_part_count_begun(part, yard->play->show.now);
    const double y = lane.y + lane.height / 2;
    const double size = CLAMP(lane.height / 3, 1.5, 5);
    const double door = weft_box_get_centre(yard->lanes).y;

    for (guint i = n_begun - MIN(n_begun, MAX_FLIGHTS - 1); i < MIN(n_sent, n_begun + 1); i++) {
        const WeftTask *task = weft_part_get_task(part, i);

        add_flight(yard, (WeftSpan){task->sent, task->work.start},
                   (WeftPoint){yard->queue.x + yard->queue.width, door},
                   (WeftPoint){to_x(yard, MIN(task->work.start, yard->now)), y},
                   (WeftMark){WEFT_SIGN_IN_FLIGHT, INK_ORDER, .size = size, .subject = task->order},
                   scene);
        add_flight(
            yard, (WeftSpan){task->work.end, task->returned},
            (WeftPoint){to_x(yard, task->work.end), y}, (WeftPoint){yard->results.x, door},
            (WeftMark){WEFT_SIGN_DELIVERED, INK_RESULT, .size = size, .subject = task->result},
            scene);
    }
}

static WeftBox
place_lane(const Yard *yard, guint32 worker)
{
    const double gap = yard->lane >= 3 * MIN_LANE ? MAX(yard->lane / 8, 1) : 0;
    const guint32 row = worker / yard->stride;

    return (WeftBox){yard->lanes.x, yard->lanes.y + row * yard->lane + gap, yard->lanes.width,
                     yard->lane - 2 * gap};
}

static void
add_lane(const Yard *yard, guint32 worker, WeftScene *scene)
{
    const WeftPart *part = weft_pattern_get_part(yard->pattern, worker);
    const WeftBox lane = place_lane(yard, worker);
    const double y = lane.y + lane.height / 2;
    const guint n_begun = weft_part_count_begun(part, yard->play->show.now);

    if (!weft_play_sees(yard->play, lane))
        return;
    weft_play_mark_rank(yard->play, weft_scene_add_box(scene, WEFT_INK_SHADE, lane), part->rank,
                        NULL, scene);
    if (part->tasks->len * BIN_WIDTH > lane.width)
        add_use(yard, lane, part, scene);
    for (guint i = 0; i < n_begun && part->tasks->len * BIN_WIDTH <= lane.width; i++)
        add_task(yard, lane, weft_part_get_task(part, i), scene);
    if (worker / yard->stride % (guint)ceil(WEFT_SMALL_TEXT_PIXELS / yard->lane) != 0)
        return;
    add_text(yard, WEFT_INK_TEXT, (WeftPoint){lane.x - MARGIN / 2, y}, WEFT_ALIGN_RIGHT,
             LABEL_WIDTH - MARGIN / 2,
             weft_model_dup_process_label(yard->play->show.model, part->rank), scene);
    if (yard->now > yard->pattern->span.start)
        add_text(yard, WEFT_INK_DIM_TEXT,
                 (WeftPoint){lane.x + lane.width + USE_WIDTH - MARGIN / 2, y}, WEFT_ALIGN_RIGHT,
                 USE_WIDTH,
                 weft_phrases_dup_share((double)weft_part_measure_work(part, yard->now) /
                                        (double)(yard->now - yard->pattern->span.start)),
                 scene);
}

static guint64
count_all_returned(const Yard *yard, WeftTicks time)
{
    guint64 count = 0;

    for (guint32 i = 0; i < yard->pattern->parts->len; i++)
        count += count_returned(weft_pattern_get_part(yard->pattern, i), time);
    return count;
}

/* Its scale is that of the whole farm, so it stays as the bars come. */
static void
add_throughput(const Yard *yard, WeftScene *scene)
{
    const WeftModel *model = yard->play->show.model;
    const WeftSpan span = yard->pattern->span;
    const WeftBox box = yard->chart;
    const guint n_bins = (guint)MAX(MIN(yard->play->frame.width / 2 / CHART_BIN_WIDTH,
                                        (double)yard->pattern->farm.n_tasks / TASKS_PER_BIN),
                                    1);
    g_autofree guint64 *counts = g_new0(guint64, n_bins + 1);
    const guint64 n_now = count_all_returned(yard, yard->play->show.now);
    guint64 most = 1;

    for (guint bin = 1; bin <= n_bins; bin++) {
        counts[bin] = count_all_returned(yard, bin == n_bins ? span.end
                                                             : to_time(yard, (double)bin / n_bins));
        most = MAX(most, counts[bin] - counts[bin - 1]);
    }
    for (guint bin = 0; bin < n_bins && counts[bin] < n_now; bin++) {
        const double height =
            box.height * (double)(MIN(counts[bin + 1], n_now) - counts[bin]) / (double)most;

        weft_scene_add_box(scene, INK_RESULT,
                           (WeftBox){box.x + box.width * bin / n_bins, box.y + box.height - height,
                                     box.width / n_bins - 1, height})
            ->opacity = DONE_OPACITY;
    }
    weft_scene_add_box(scene, WEFT_INK_GRID, (WeftBox){box.x, box.y, box.width, 1});
    weft_scene_add_box(scene, WEFT_INK_DIM_TEXT,
                       (WeftBox){box.x, box.y + box.height, box.width, 1});
    add_text(yard, WEFT_INK_DIM_TEXT, (WeftPoint){box.x - MARGIN / 2, box.y}, WEFT_ALIGN_RIGHT,
             LABEL_WIDTH,
             weft_units_dup_frequency((double)most * n_bins /
                                      weft_model_to_seconds(model, MAX(span.end - span.start, 1))),
             scene);
    add_text(yard, WEFT_INK_DIM_TEXT,
             (WeftPoint){box.x - MARGIN / 2, box.y + box.height - WEFT_PLAY_LINE / 2},
             WEFT_ALIGN_RIGHT, LABEL_WIDTH, g_strdup(_("tasks/s")), scene);
    for (guint end = 0; end < 2; end++)
        add_text(
            yard, WEFT_INK_DIM_TEXT,
            (WeftPoint){box.x + end * box.width, box.y + box.height + WEFT_PLAY_LINE * 0.6},
            end ? WEFT_ALIGN_RIGHT : WEFT_ALIGN_LEFT, box.width / 2,
            weft_units_dup_time(weft_model_to_seconds(model, end ? span.end : span.start),
                                weft_model_to_seconds(model, span.end),
                                weft_model_to_seconds(model, MAX(span.end - span.start, 1)) / 100),
            scene);
}

static void
lay_out(WeftPlay *play, WeftScene *scene)
{
    const WeftPattern *pattern = play->pattern;
    const Yard yard = set_up(play);
    guint64 n_sent = 0;
    guint n_at_work = 0;

    for (guint32 i = 0; i < pattern->parts->len; i++) {
        const WeftPart *part = weft_pattern_get_part(pattern, i);
        const guint n_begun = weft_part_count_begun(part, play->show.now);

        n_sent += weft_part_count_sent(part, play->show.now);
        n_at_work +=
            n_begun > 0 && weft_part_get_task(part, n_begun - 1)->work.end > play->show.now;
    }
    add_pile(&yard, TRUE, pattern->farm.n_tasks - n_sent, scene);
    add_pile(&yard, FALSE, count_all_returned(&yard, play->show.now), scene);
    for (guint32 i = 0; i < pattern->parts->len; i += yard.stride)
        add_lane(&yard, i, scene);
    add_throughput(&yard, scene);
    weft_scene_add_box(scene, WEFT_INK_PLAYHEAD,
                       (WeftBox){to_x(&yard, yard.now), yard.lanes.y, 1,
                                 yard.chart.y + yard.chart.height - yard.lanes.y});
    for (guint32 i = 0; i < pattern->parts->len;
         i += yard.stride * (guint32)ceil(3 * MIN_LANE / yard.lane))
        add_flights(&yard, place_lane(&yard, i), weft_pattern_get_part(pattern, i), scene);
    weft_play_tell(play, _("%u of %u at work"), n_at_work, pattern->parts->len);
    if (yard.stride > 1)
        weft_play_tell(play, _("One worker in %u is drawn"), yard.stride);
}

static void
add_keys(const WeftPlay *play, WeftLegend *legend)
{
    weft_legend_add(legend, WEFT_KEY_DOT, INK_ORDER, _("Task"));
    weft_legend_add(legend, WEFT_KEY_SWATCH, INK_TASK, _("At work"));
    weft_legend_add(legend, WEFT_KEY_DOT, INK_RESULT, _("Result"));
    weft_legend_add(legend, WEFT_KEY_SWATCH, INK_LATE, _("Straggler: half the workers are done"));
    weft_legend_add(legend, WEFT_KEY_NONE, WEFT_INK_DIM_TEXT,
                    _("At the right: each worker’s use so far"));
}

static WeftTicks
choose_moment(const WeftPattern *pattern)
{
    const WeftTicks half_done = pattern->farm.half_done;
    const WeftTicks start =
        pattern->pauses->len > 0
            ? g_array_index(pattern->pauses, WeftSpan, pattern->pauses->len - 1).end
            : pattern->span.start;

    return weft_farm_has_stragglers(pattern) ? half_done + (pattern->span.end - half_done) / 2
                                             : start + (half_done - start) / 4 * 3;
}

const WeftPlaywright weft_farm_playwright = {add_keys, lay_out, choose_moment};
