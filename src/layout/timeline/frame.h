/* Where the parts of a timeline lie. */
#pragma once

#include "layout/colours.h"
#include "layout/timeline/rows.h"
#include "trace/track.h"

#define WEFT_BOOKMARK_HEIGHT 17.0

/* The place of one row; or of several, when they are thinner than can be seen. It shows its outer
 * calls in lanes, and below them the innermost call in its band. */
typedef struct {
    guint32 first_row;
    guint32 end_row;
    double top; /* It may be far outside the picture. */
    double height;
    guint32 n_lanes;
    double lane_height;
    double band_height;
    gboolean is_expanded;
    double stack_height; /* Of the lane for samples, which takes the bottom of the band; or 0. */
} WeftSlot;

typedef struct {
    const WeftRequest *request;
    const WeftScope *scope;
    const WeftColours *colours;
    WeftRows rows;
    WeftTimeAxis axis;   /* Its area holds all rows, */
    WeftBox rows_area;   /* and this those that are not pinned. */
    double group_width;  /* of the labels left of the rows' own */
    double pitch;        /* of a plain row */
    gboolean is_crowded; /* When all rows are in view, they are in blocks. */
    guint32 block;       /* How many rows share a slot that has room for their name; or 0. */
    GArray *slots;
    guint32 *slot_of_row;
    WeftRowRange visible_slots; /* among those that are not pinned */
    WeftBounds visible_ids;     /* Their locations lie within these. */
    double n_rows;              /* All that scrolls, in pitches. */
    WeftScroll scroll;
} WeftTimelineFrame;

/* How many of the things in view were drawn. */
typedef struct {
    guint64 drawn;
    guint64 present; /* 0 if it is not known */
    gboolean is_thinned;
} WeftFrameCounts;

typedef struct {
    WeftFrameCounts teams;
    WeftFrameCounts locks;
    WeftFrameCounts tasks;
} WeftThreadTallies;

WeftTimelineFrame weft_timeline_frame_plan(const WeftRequest *request, const WeftScope *scope,
                                           const WeftColours *colours, double legend_height);
void weft_timeline_frame_clear(WeftTimelineFrame *frame);
double weft_timeline_frame_get_natural_height(const WeftRequest *request, const WeftScope *scope,
                                              double legend_height);

static inline const WeftSlot *
weft_timeline_frame_get_slot(const WeftTimelineFrame *frame, guint32 position)
{
    return &g_array_index(frame->slots, WeftSlot, position);
}

/* Where a location takes part in @communicator, which may be WEFT_NONE; NULL if it has no row. */
const WeftSlot *weft_timeline_frame_find_slot(const WeftTimelineFrame *frame,
                                              WeftLocationId location,
                                              WeftCommunicatorId communicator);

/* Positions among the rows' locations. */
WeftRowRange weft_timeline_frame_get_locations(const WeftTimelineFrame *frame,
                                               const WeftSlot *slot);

/* The part of the picture that the slot may paint in. */
WeftBox weft_timeline_frame_get_clip(const WeftTimelineFrame *frame, const WeftSlot *slot);
gboolean weft_timeline_frame_shows(const WeftTimelineFrame *frame, const WeftSlot *slot);

/* @depth is a lane's, or WEFT_TRACK_INNERMOST for the band. The box is on whole pixels, and not
 * cut to the area. */
WeftBox weft_timeline_frame_get_box(const WeftTimelineFrame *frame, const WeftSlot *slot,
                                    guint32 depth);

/* A moment on the middle of a slot's band. */
WeftPoint weft_timeline_frame_locate(const WeftTimelineFrame *frame, const WeftSlot *slot,
                                     WeftTicks time);

/* How long a stretch of that width is; at least a tick. */
static inline WeftTicks
weft_timeline_frame_to_ticks(const WeftTimelineFrame *frame, double pixels)
{
    const WeftSpan span = frame->scope->span;

    return MAX((WeftTicks)((double)(span.end - span.start) * pixels / frame->axis.area.width), 1);
}

/* Of so many locations, a draft looks only at every so many. It then marks @scene as one. */
guint32 weft_timeline_frame_get_stride(const WeftTimelineFrame *frame, guint32 n_locations,
                                       WeftScene *scene);

/* How many locations the rows in view have. */
guint32 weft_timeline_frame_count_visible(const WeftTimelineFrame *frame);

/* The parts of the picture. */
double weft_timeline_measure_gutter(const WeftRows *rows, gboolean is_crowded, double *group_width);
void weft_timeline_lay_out_gutter(const WeftTimelineFrame *frame, WeftScene *scene);
void weft_timeline_lay_out_calls(const WeftTimelineFrame *frame, WeftScene *scene);
void weft_timeline_lay_out_stacks(const WeftTimelineFrame *frame, WeftScene *scene);
void weft_timeline_lay_out_hits(const WeftTimelineFrame *frame, WeftScene *scene);
/* These two need a diagnosis. */
void weft_timeline_lay_out_waits(const WeftTimelineFrame *frame, WeftScene *scene);
void weft_timeline_lay_out_critical_path(const WeftTimelineFrame *frame, WeftScene *scene);
void weft_timeline_lay_out_markers(const WeftTimelineFrame *frame, WeftScene *scene);
void weft_timeline_lay_out_bookmarks(const WeftTimelineFrame *frame, WeftScene *scene);
WeftFrameCounts weft_timeline_lay_out_collectives(const WeftTimelineFrame *frame, WeftScene *scene);
WeftThreadTallies weft_timeline_lay_out_threads(const WeftTimelineFrame *frame, WeftScene *scene);
/* Of one table: the sends or the transfers. With @match, only those of it, as selected. */
WeftFrameCounts weft_timeline_lay_out_messages(const WeftTimelineFrame *frame, WeftSide side,
                                               const WeftMatch *match, WeftScene *scene);
/* One message or collective. */
void weft_timeline_lay_out_selected_link(const WeftTimelineFrame *frame, WeftSubject subject,
                                         WeftScene *scene);
void weft_timeline_lay_out_selection(const WeftTimelineFrame *frame, WeftScene *scene);
void weft_timeline_lay_out_overlay(const WeftRequest *request, const WeftScene *picture,
                                   WeftScene *scene);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeftTimelineFrame, weft_timeline_frame_clear)
