#include "config.h"

#include "layout/summaries/chart.h"

#include "layout/geometry.h"
#include "layout/units.h"

#include <math.h>

#define TITLE_HEIGHT 30.0
#define AXIS_WIDTH 66.0
#define AXIS_HEIGHT 22.0
#define RIGHT_MARGIN 24.0
#define LABEL_GAP 5.0
#define MIN_LINE_DISTANCE 30.0
#define MIN_EDGE_DISTANCE 50.0
#define MARK_LENGTH 3.0
#define MAX_BIN_WIDTH 70.0
#define BAR_GAP_SHARE 0.08
#define MIN_BAR_HEIGHT 2.0
#define COUNT_RISE 8.0
#define SELECTED_OPACITY 0.2

WeftChart
weft_chart_begin(const WeftRequest *request, WeftBox box, const char *title, WeftRowRange bins,
                 const char *emptiness, WeftScene *scene)
{
    WeftChart chart = {request,
                       scene,
                       {floor(box.x + AXIS_WIDTH), floor(box.y + TITLE_HEIGHT),
                        MAX(floor(box.width - AXIS_WIDTH - RIGHT_MARGIN), 1),
                        MAX(floor(box.height - TITLE_HEIGHT - AXIS_HEIGHT), 1)},
                       (guint)bins.first,
                       (guint)bins.end};

    weft_request_add_label(request, scene, WEFT_INK_TEXT,
                           (WeftPoint){box.x + 2 * LABEL_GAP, box.y + 2 * LABEL_GAP},
                           WEFT_ALIGN_LEFT, box.width - 3 * LABEL_GAP, title);
    if (bins.first >= bins.end)
        weft_request_add_label(request, scene, WEFT_INK_DIM_TEXT, weft_box_get_centre(box),
                               WEFT_ALIGN_CENTRE, box.width, emptiness);
    else
        chart.area.width = MIN(chart.area.width, (double)(bins.end - bins.first) * MAX_BIN_WIDTH);
    return chart;
}

double
weft_chart_to_y(const WeftChart *chart, double figure)
{
    return chart->area.y +
           chart->area.height * (chart->top - figure) / (chart->top - chart->bottom);
}

static void
take_line(const WeftChart *chart, double figure, char *label)
{
    const double y = round(weft_chart_to_y(chart, figure));

    weft_scene_add_box(chart->scene, WEFT_INK_GRID,
                       (WeftBox){chart->area.x, y, chart->area.width, 1});
    weft_request_add_label(chart->request, chart->scene, WEFT_INK_DIM_TEXT,
                           (WeftPoint){chart->area.x - LABEL_GAP, y}, WEFT_ALIGN_RIGHT,
                           AXIS_WIDTH - LABEL_GAP, label);
    g_free(label);
}

static double
count_lines(const WeftChart *chart)
{
    return MAX(floor(chart->area.height / MIN_LINE_DISTANCE), 1);
}

/* To 1, 2 or 5 times a power of ten. */
static double
round_up(double least)
{
    const double power = pow(10, floor(log10(least)));

    return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

void
weft_chart_add_duration_axis(WeftChart *chart, double most, double unit_s)
{
    const double step_s = round_up(most * unit_s / (count_lines(chart) + 1));

    chart->top = most;
    for (guint i = 0; i * step_s <= most * unit_s; i++)
        take_line(chart, i * step_s / unit_s, weft_units_dup_duration(i * step_s));
}

void
weft_chart_add_count_axis(WeftChart *chart, guint64 most)
{
    const guint64 round_step = (guint64)round_up(MAX((double)most / count_lines(chart), 1));
    const guint64 step = MIN(round_step, most);

    chart->top = (double)most;
    for (guint64 count = 0; count <= most; count += step)
        take_line(chart, (double)count, weft_units_dup_count(count));
}

void
weft_chart_add_rate_axis(WeftChart *chart, double least, double most)
{
    const int step = (int)MAX(ceil((most - least + 1) / count_lines(chart)), 1);

    chart->bottom = floor(least);
    chart->top = floor(most) + 1;
    for (int power = (int)chart->bottom; power <= chart->top; power += step)
        take_line(chart, power, weft_units_dup_rate(exp2(power)));
}

WeftBox
weft_chart_get_bin_box(const WeftChart *chart, guint bin)
{
    const double width = chart->area.width / (chart->end_bin - chart->first_bin);
    const double left = round(chart->area.x + (bin - chart->first_bin) * width);

    return (WeftBox){left, chart->area.y,
                     round(chart->area.x + (bin - chart->first_bin + 1) * width) - left,
                     chart->area.height};
}

void
weft_chart_add_bin_axis(const WeftChart *chart, const guint *strides, char *(*dup_edge)(guint bin))
{
    const double width = chart->area.width / (chart->end_bin - chart->first_bin);
    const double y = chart->area.y + chart->area.height;

    while (strides[1] && *strides * width < MIN_EDGE_DISTANCE)
        strides++;
    weft_scene_add_box(chart->scene, WEFT_INK_DIM_TEXT,
                       (WeftBox){chart->area.x, y, chart->area.width, 1});
    for (guint bin = chart->first_bin; bin <= chart->end_bin; bin++) {
        const double x = weft_chart_get_bin_box(chart, bin).x;

        weft_scene_add_box(chart->scene, WEFT_INK_DIM_TEXT, (WeftBox){x, y, 1, MARK_LENGTH});
        if (bin == 0 ? width < MIN_EDGE_DISTANCE / 3 : (bin - 1) % *strides != 0)
            continue;

        g_autofree char *label = dup_edge(bin);
        weft_request_add_label(chart->request, chart->scene, WEFT_INK_DIM_TEXT,
                               (WeftPoint){x, y + AXIS_HEIGHT / 2 + 1}, WEFT_ALIGN_CENTRE,
                               2 * (chart->request->width - x), label);
    }
}

void
weft_chart_add_bin(const WeftChart *chart, guint bin, WeftSubject subject, gboolean is_selected)
{
    WeftShape *shape =
        weft_scene_add_box(chart->scene, WEFT_INK_SELECTION, weft_chart_get_bin_box(chart, bin));

    shape->opacity = is_selected ? SELECTED_OPACITY : 0;
    shape->subject = subject;
    if (is_selected)
        weft_scene_add_box(chart->scene, WEFT_INK_SELECTION,
                           (WeftBox){shape->box.area.x, chart->area.y + chart->area.height + 1,
                                     shape->box.area.width, MARK_LENGTH + 1});
}

static double
get_bar_top(const WeftChart *chart, guint64 count)
{
    const double base = chart->area.y + chart->area.height;

    return count ? MIN(weft_chart_to_y(chart, (double)count), base - MIN_BAR_HEIGHT) : base;
}

void
weft_chart_add_bar(const WeftChart *chart, guint bin, WeftInk ink, guint64 below, guint64 count)
{
    const WeftBox box = weft_chart_get_bin_box(chart, bin);
    const double gap = MAX(floor(box.width * BAR_GAP_SHARE), box.width > 3);
    const double top = get_bar_top(chart, below + count);

    if (count > 0)
        weft_scene_add_box(chart->scene, ink,
                           (WeftBox){box.x + gap, top, box.width - MAX(2 * gap - 1, 0),
                                     get_bar_top(chart, below) - top});
}

void
weft_chart_add_count(const WeftChart *chart, guint bin, guint64 count)
{
    const WeftBox box = weft_chart_get_bin_box(chart, bin);
    g_autofree char *text = weft_units_dup_count(count);

    if (weft_request_measure(chart->request, text, WEFT_TEXT_SMALL) + 2 * LABEL_GAP < box.width)
        weft_scene_add_text(
            chart->scene, WEFT_INK_TEXT,
            (WeftPoint){box.x + box.width / 2, get_bar_top(chart, count) - COUNT_RISE},
            WEFT_ALIGN_CENTRE, WEFT_TEXT_SMALL, text);
}
