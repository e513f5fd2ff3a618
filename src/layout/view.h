/* A view is a pure function from a request to a scene. The window, the exports, the hit tests and
 * the tests all call the same one, on any thread. */
#pragma once

#include "analysis/csv.h"
#include "analysis/diagnosis/comparison.h"
#include "layout/scene.h"

#define WEFT_SUMMARY_FOLLOWS                                                                       \
    (WEFT_CHANGE_ALL & ~(WEFT_CHANGE_PLAYHEAD | WEFT_CHANGE_ROWS | WEFT_CHANGE_SCROLL |            \
                         WEFT_CHANGE_BOOKMARKS | WEFT_CHANGE_PLAYER | WEFT_CHANGE_STAGE |          \
                         WEFT_CHANGE_DIAGNOSIS | WEFT_CHANGE_COUNTERS | WEFT_CHANGE_GRAPH))

typedef struct WeftMemo WeftMemo;
typedef struct WeftPrediction WeftPrediction;

typedef struct WeftTextMeasurer WeftTextMeasurer;
struct WeftTextMeasurer {
    double (*get_width)(WeftTextMeasurer *measurer, const char *text, WeftTextStyle style);
};

typedef struct {
    const WeftModel *model;
    WeftSettings settings; /* Borrowed. */
    double width;
    double height;
    double scale; /* Device pixels to a logical one. */
    WeftTextMeasurer *measurer;
    gboolean has_controls;          /* It is for the window, and shows what can be clicked. */
    WeftProgress *progress;         /* May be NULL. Once it is cancelled, the scene is of no use. */
    WeftMemo *memo;                 /* May be NULL. It only saves time. */
    const WeftDiagnosis *diagnosis; /* Of the model; NULL until it is there, like the next. */
    const WeftComparison *comparison;
    const GPtrArray *sensitivities;   /* of WeftSensitivity */
    const WeftPrediction *prediction; /* Only for its own plot. */
    /* With very many ranks, a sample of them will do for now: the whole picture is asked for
     * afterwards if the scene says that it is a draft. */
    gboolean allows_draft;
} WeftRequest;

typedef struct {
    const char *name;  /* For --view. */
    const char *title; /* To be translated. */
    /* What lay_out depends on. If that is the selected range, the scope has its time. */
    WeftChange follows;
    void (*lay_out)(const WeftRequest *request, const WeftScope *scope, WeftScene *scene);
    /* May be NULL. Draws over the picture what moves often and costs little, such as the playhead.
     */
    void (*lay_out_overlay)(const WeftRequest *request, const WeftScene *picture, WeftScene *scene);
    /* The height that suits the request's content and width. */
    double (*get_natural_height)(const WeftRequest *request, const WeftScope *scope);
    /* May be NULL. Its figures, with a header. */
    void (*write_table)(const WeftRequest *request, const WeftScope *scope, WeftCsv *csv);
    double natural_width;     /* or 0 for the usual one */
    gsize scroll_offset;      /* Of its WeftScroll in the settings, or 0. */
    gsize camera_offset;      /* The same for its WeftCamera. */
    WeftDiagnosisParts needs; /* It shows nothing without them. */
    gboolean has_time_axis;   /* A panel that zooms and selects as the timeline does. */
    gboolean needs_no_rows;   /* It may have something to show in a trace without threads. */
    gboolean is_sketched;     /* It reads the tracks' sums, and not all that is in range. */
    gboolean needs_no_trace;  /* Its model is an empty one. */
    /* May be NULL. The parts that it adds to its picture once they are there. */
    WeftDiagnosisParts (*get_extras)(const WeftSettings *settings);
    /* May be NULL. The time that it is about, if there is one: what an export covers by default. */
    gboolean (*find_focus)(const WeftRequest *request, WeftSpan *span);
    /* May be NULL. Itself in the language of Graphviz. */
    void (*write_dot)(const WeftRequest *request, const WeftScope *scope, GString *dot);
} WeftView;

#define WEFT_VIEW(name) extern const WeftView weft_##name##_view;
#define WEFT_PANEL WEFT_VIEW
#include "layout/views.def"

/* Ends in NULL. */
extern const WeftView *const weft_views[];

const WeftView *weft_view_find(const char *name);

/* What a diagnosis must have for the whole picture. */
WeftDiagnosisParts weft_view_get_needs(const WeftView *view, const WeftSettings *settings);

/* The picture without its overlay. */
WeftScene *weft_view_lay_out(const WeftView *view, const WeftRequest *request);

/* Adds that to @scene, which may be the picture itself or one laid over it. */
void weft_view_lay_out_overlay(const WeftView *view, const WeftRequest *request,
                               const WeftScene *picture, WeftScene *scene);

double weft_view_get_natural_height(const WeftView *view, const WeftRequest *request);

/* As CSV and as DOT. The view must have a table, and for the second, a graph. */
char *weft_view_dup_table(const WeftView *view, const WeftRequest *request);
char *weft_view_dup_dot(const WeftView *view, const WeftRequest *request);

/* NULL if the view does not scroll. */
static inline WeftScroll *
weft_view_get_scroll(const WeftView *view, WeftSettings *settings)
{
    return view->scroll_offset ? G_STRUCT_MEMBER_P(settings, view->scroll_offset) : NULL;
}

/* NULL if the view does not pan and zoom. */
static inline WeftCamera *
weft_view_get_camera(const WeftView *view, WeftSettings *settings)
{
    return view->camera_offset ? G_STRUCT_MEMBER_P(settings, view->camera_offset) : NULL;
}

/* Whether it changes with the playhead. */
static inline gboolean
weft_view_moves(const WeftView *view)
{
    return view->follows & WEFT_CHANGE_PLAYHEAD || view->lay_out_overlay;
}

static inline double
weft_request_measure(const WeftRequest *request, const char *text, WeftTextStyle style)
{
    return request->measurer->get_width(request->measurer, text, style);
}

/* @text, cut with an ellipsis if it is wider than @width. */
char *weft_request_dup_fitted(const WeftRequest *request, const char *text, WeftTextStyle style,
                              double width);

/* Adds small text, cut to @width. */
WeftShape *weft_request_add_label(const WeftRequest *request, WeftScene *scene, WeftInk ink,
                                  WeftPoint anchor, WeftAlign align, double width,
                                  const char *text);

/* Says in the middle of the picture why it is empty. */
void weft_request_set_empty(const WeftRequest *request, WeftScene *scene, const char *reason);
