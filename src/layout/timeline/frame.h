/* Where the parts of a timeline lie. */
#pragma once

#include "layout/view.h"

typedef struct {
    const WeftRequest *request;
    WeftTimeAxis axis;        /* Its area holds the rows. */
    WeftSpan span;            /* The visible time. */
    GArray *locations;        /* One per row. */
    guint32 *row_of_location; /* WEFT_NONE for those without. */
    guint32 first_row;        /* The rows that are at least partly visible. */
    guint32 end_row;
    guint32 rows_per_band; /* More than 1 when rows are thinner than can be seen. */
    double top;            /* of row 0, which may be far above the picture */
    double pitch;          /* from one row to the next */

    /* A row shows its outer calls in lanes, and below them the innermost call in its band. */
    guint32 n_lanes;
    double lane_height;
    double band_height;
} WeftTimelineFrame;

/* How many of the things in view were drawn. */
typedef struct {
    guint64 drawn;
    guint64 present; /* 0 if it is not known */
    gboolean is_thinned;
} WeftTally;

WeftTimelineFrame weft_timeline_frame_plan(const WeftRequest *request, double legend_height);
void weft_timeline_frame_clear(WeftTimelineFrame *frame);
double weft_timeline_frame_get_natural_height(const WeftRequest *request, double legend_height);

static inline WeftLocationId
weft_timeline_frame_get_location(const WeftTimelineFrame *frame, guint32 row)
{
    return g_array_index(frame->locations, WeftLocationId, row);
}

/* How many lanes that row has: no more than its calls need. */
guint32 weft_timeline_frame_count_lanes(const WeftTimelineFrame *frame, guint32 row);

/* @depth is a lane's, or WEFT_TRACK_INNERMOST for the band. The box is on whole pixels, and not
 * cut to the area. */
WeftBox weft_timeline_frame_get_box(const WeftTimelineFrame *frame, guint32 row, guint32 depth);

/* A moment on the middle of a location's band. FALSE if it has no row. */
gboolean weft_timeline_frame_locate(const WeftTimelineFrame *frame, WeftLocationId location,
                                    WeftTicks time, WeftPoint *point);

/* The parts of the picture. */
void weft_timeline_lay_out_row_labels(const WeftTimelineFrame *frame, WeftScene *scene);
void weft_timeline_lay_out_calls(const WeftTimelineFrame *frame, WeftScene *scene);
WeftTally weft_timeline_lay_out_messages(const WeftTimelineFrame *frame, WeftScene *scene);
void weft_timeline_lay_out_markers(const WeftTimelineFrame *frame, WeftScene *scene);
WeftTally weft_timeline_lay_out_transfers(const WeftTimelineFrame *frame, WeftScene *scene);
WeftTally weft_timeline_lay_out_collectives(const WeftTimelineFrame *frame, WeftScene *scene);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeftTimelineFrame, weft_timeline_frame_clear)
