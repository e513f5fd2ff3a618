/* A view is a pure function from a request to a scene. The window, the exports, the hit tests and
 * the tests all call the same one. */
#pragma once

#include "layout/scene.h"
#include "trace/model.h"

/* Playing runs through the visible range in this time. */
#define WEFT_PLAY_SECONDS 20.0

typedef struct {
    WeftRank first;
    WeftRank last;
} WeftRankRange;

typedef struct {
    double from_s;
    double to_s;
    double playhead_s; /* NAN for none */
    double first_row;
    double n_visible_rows;      /* 0 shows all. */
    const WeftRankRange *ranks; /* Without any, all are shown. */
    guint n_rank_ranges;
    gboolean skips_start_up; /* Weft, not the user, chose a range that is not the whole run. */
} WeftSettings;

typedef struct WeftTextMeasurer WeftTextMeasurer;
struct WeftTextMeasurer {
    double (*get_width)(WeftTextMeasurer *measurer, const char *text, WeftTextStyle style);
};

typedef struct {
    const WeftModel *model;
    WeftSettings settings;
    double width;
    double height;
    guint scale; /* Device pixels to a logical one. */
    WeftTextMeasurer *measurer;
} WeftRequest;

typedef struct {
    const char *name;  /* For --view. */
    const char *title; /* To be translated. */
    void (*lay_out)(const WeftRequest *request, WeftScene *scene);
    /* If set, lay_out ignores the playhead, and this draws it over the result. A moving playhead
     * then costs no new layout. */
    void (*lay_out_playhead)(const WeftRequest *request, const WeftScene *picture,
                             WeftScene *scene);
    /* The height that suits the request's content and width. */
    double (*get_natural_height)(const WeftRequest *request);
} WeftView;

extern const WeftView weft_timeline_view;
extern const WeftView weft_animation_view;

/* Ends in NULL. */
extern const WeftView *const weft_views[];

const WeftView *weft_view_find(const char *name);

/* The picture without the playhead's own layer. */
WeftScene *weft_view_lay_out(const WeftView *view, const WeftRequest *request);

/* Adds that layer to @scene, which may be the picture itself or one laid over it. */
void weft_view_lay_out_playhead(const WeftView *view, const WeftRequest *request,
                                const WeftScene *picture, WeftScene *scene);

/* The whole run, with no playhead. */
WeftSettings weft_settings_for_whole_run(const WeftModel *model);

/* What to show first: the whole run, unless MPI_Init and MPI_Finalize would fill the picture. */
WeftSettings weft_settings_for_opening(const WeftModel *model);

/* The locations that views show, as an array of WeftLocationId: the chosen ranks' threads and
 * devices. */
GArray *weft_request_list_locations(const WeftRequest *request);

static inline double
weft_request_measure(const WeftRequest *request, const char *text, WeftTextStyle style)
{
    return request->measurer->get_width(request->measurer, text, style);
}

/* @text, cut with an ellipsis if it is wider than @width. */
char *weft_request_dup_fitted(const WeftRequest *request, const char *text, WeftTextStyle style,
                              double width);
