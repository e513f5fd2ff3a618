/* A chart of bins side by side, with a title and two labelled axes. */
#pragma once

#include "layout/view.h"

typedef struct {
    const WeftRequest *request;
    WeftScene *scene;
    WeftBox area; /* inside the axes */
    guint first_bin;
    guint end_bin;
    double bottom; /* The figures at the area's two edges. */
    double top;
} WeftChart;

/* With no bins, it says @emptiness in their place. */
WeftChart weft_chart_begin(const WeftRequest *request, WeftBox box, const char *title,
                           WeftRowRange bins, const char *emptiness, WeftScene *scene);

/* From 0 up to a round count. */
void weft_chart_add_count_axis(WeftChart *chart, guint64 most);

/* From 0, for figures in units of that many seconds. */
void weft_chart_add_duration_axis(WeftChart *chart, double most, double unit_s);

/* For figures that are the binary logarithms of rates. */
void weft_chart_add_rate_axis(WeftChart *chart, double least, double most);

/* Names the left edges of bins, at every @strides[i]-th from bin 1 for the first i that leaves
 * room. The strides end in 0. */
void weft_chart_add_bin_axis(const WeftChart *chart, const guint *strides,
                             char *(*dup_edge)(guint bin));

/* The whole height of a bin. */
WeftBox weft_chart_get_bin_box(const WeftChart *chart, guint bin);
double weft_chart_to_y(const WeftChart *chart, double figure);

/* Makes a bin stand for @subject. It comes before the bin's own shapes. */
void weft_chart_add_bin(const WeftChart *chart, guint bin, WeftSubject subject,
                        gboolean is_selected);

/* One part of a bar, from the count @below up. Even one thing is seen. */
void weft_chart_add_bar(const WeftChart *chart, guint bin, WeftInk ink, guint64 below,
                        guint64 count);

/* Above the bar, if there is room. */
void weft_chart_add_count(const WeftChart *chart, guint bin, guint64 count);
