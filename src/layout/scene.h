/* A picture as plain data: shapes in the order of painting, in logical pixels.
 *
 * Its size is bounded by the picture's, never by the trace's. Shapes name roles, not colours, and
 * say what they stand for, so that one scene serves every theme, export and hit test. */
#pragma once

#include "analysis/traffic.h"
#include "layout/settings/settings.h"

/* The height of WEFT_TEXT_SMALL, in which most of a picture is set. */
#define WEFT_SMALL_TEXT_PIXELS 11.0

typedef struct {
    double x;
    double y;
} WeftPoint;

typedef struct {
    double x;
    double y;
    double width;
    double height;
} WeftBox;

typedef enum {
    WEFT_TEXT_SMALL,
    WEFT_TEXT_NORMAL,
    WEFT_TEXT_BOLD,
    WEFT_N_TEXT_STYLES,
} WeftTextStyle;

/* The share of a text's width that lies left of its anchor, in halves. */
typedef enum {
    WEFT_ALIGN_LEFT,
    WEFT_ALIGN_CENTRE,
    WEFT_ALIGN_RIGHT,
} WeftAlign;

/* What a shape of the kind WEFT_SUBJECT_CONTROL does with the subject's row. */
typedef enum {
    WEFT_CONTROL_FOLD_GROUP,
    WEFT_CONTROL_PIN,
    WEFT_CONTROL_EXPAND,
    WEFT_CONTROL_BOOKMARK,
    WEFT_CONTROL_SORT,
    WEFT_CONTROL_FOLD_CALLS,
    WEFT_CONTROL_FOLD_COMMUNICATOR,
    WEFT_CONTROL_LIST_ALIKE,
    WEFT_CONTROL_UNFOLD_NODE,
    WEFT_CONTROL_UNFOLD_RANKS,
    WEFT_CONTROL_FIRST_COLUMN,
    WEFT_CONTROL_SHOW_ROWS, /* The subject's count of them from there on; all for a count of 0. */
    WEFT_CONTROL_SHOW_MEMBERS,   /* The same for the ranks of the communicators' cells. */
    WEFT_CONTROL_CHOOSE_COUNTER, /* That whose key is the note of one of the scene's stops. */
    WEFT_CONTROL_FOCUS_FRAME,    /* That in the row of a stop's subject. */
    WEFT_CONTROL_GO_TO,          /* One of the scene's stops. */
} WeftControl;

static inline WeftSubject
weft_subject_for_control(WeftControl control, WeftRow row)
{
    return (WeftSubject){WEFT_SUBJECT_CONTROL, .row = row, .control = (guint8)control};
}

/* What a cell, a bar or a row of a summary stands for. */
typedef struct {
    WeftQuery query;
    WeftTraffic total;
    guint note; /* 0, or 1 + the place among the scene's bytes of more lines about it. */
} WeftSet;

/* A moment to go to, such as a line of a history. */
typedef struct {
    WeftSubject subject;
    double seconds; /* NAN leaves the playhead where it is. */
    guint note;     /* As for a set. It is told in place of the subject. */
} WeftStop;

/* What a shape of an animation shows. */
typedef enum {
    WEFT_SIGN_NONE,
    WEFT_SIGN_RANK,
    WEFT_SIGN_BLOCKED,
    WEFT_SIGN_REQUESTS,
    WEFT_SIGN_POSTED,
    WEFT_SIGN_WILDCARD,
    WEFT_SIGN_SENDING,
    WEFT_SIGN_IN_FLIGHT,
    WEFT_SIGN_EARLY,
    WEFT_SIGN_COMPLETED,
    WEFT_SIGN_UNRECEIVED,
    WEFT_SIGN_PUT,
    WEFT_SIGN_GET,
    WEFT_SIGN_BUNDLE,
    WEFT_SIGN_STRAY, /* A way that the declared topology does not have. */
    WEFT_SIGN_ARRIVED,
    WEFT_SIGN_MISSING,
    WEFT_SIGN_ROOT,
    WEFT_SIGN_LAST,
    WEFT_SIGN_CARGO,
    WEFT_SIGN_DELIVERED,
    WEFT_SIGN_HUB,
    WEFT_SIGN_OUTLINE,
    WEFT_SIGN_EDGE,
    WEFT_SIGN_TRAFFIC,
    /* Of patterns. */
    WEFT_SIGN_HALO, /* The filled part of a face. */
    WEFT_SIGN_LATE,
    WEFT_SIGN_LOAD,
    WEFT_SIGN_TASK,
    WEFT_SIGN_STRAGGLER,
    WEFT_SIGN_PIECE, /* of a file */
    WEFT_SIGN_POINTER,
    WEFT_SIGN_OVERLAP,
    /* Of threads. */
    WEFT_SIGN_THREAD,
    WEFT_SIGN_FORK,
    WEFT_SIGN_JOIN,
    WEFT_SIGN_HAND_OVER,
    WEFT_SIGN_DEPENDENCE,
    /* Of many ranks. */
    WEFT_SIGN_TILE,
    WEFT_SIGN_OUTLIER,
    WEFT_N_SIGNS,
} WeftSign;

/* How a column of a strip shows its shares. */
typedef enum {
    WEFT_COLUMN_STACKED, /* One above the other: many calls. */
    WEFT_COLUMN_BLENDED, /* As one colour: the border between two wide calls. */
    WEFT_COLUMN_DIVIDER, /* The border between two wide calls of one category. */
} WeftColumnStyle;

enum {
    WEFT_FULL_SHARE = 255,
};

typedef enum {
    WEFT_SHAPE_BOX,
    WEFT_SHAPE_STRIP,
    WEFT_SHAPE_LINE,
    WEFT_SHAPE_CURVE,
    WEFT_SHAPE_DISC,
    WEFT_SHAPE_TEXT,
    WEFT_SHAPE_POLYGON,
} WeftShapeKind;

typedef struct {
    WeftShapeKind kind;
    WeftInk ink;
    WeftSign sign;
    float dash; /* The length of each dash and gap of a line or outline; or 0. */
    double opacity;
    WeftSubject subject;
    union {
        struct {
            WeftBox area;
            double corner_radius;
            double outline; /* 0 fills it. */
        } box;
        /* Each column is a WeftColumnStyle, then a share for each of the scene's strip inks.
         * What the shares leave of WEFT_FULL_SHARE is background. */
        struct {
            WeftBox area;
            guint n_columns;
            guint first_byte;
        } strip;
        struct {
            WeftPoint from;
            WeftPoint control; /* Of a curve, which is quadratic. */
            WeftPoint to;
            double width;
            double head; /* The length of an arrowhead at `to`, or 0. */
        } line;
        struct {
            WeftPoint centre;
            double radius;
            double outline; /* 0 fills it. */
        } disc;
        struct {
            WeftPoint anchor; /* At half the text's height. */
            guint first_byte;
            WeftTextStyle style;
            WeftAlign align;
            gboolean is_on_ink; /* The ink is what lies behind; the text takes a colour that shows
                                   on it. */
        } text;
        struct {
            guint first_point; /* among the scene's */
            guint n_points;
            double outline; /* 0 fills it. */
        } polygon;
    };
} WeftShape;

/* Where time runs in the picture, if it does. */
typedef struct {
    WeftBox area;
    double from_s;
    double to_s;
} WeftTimeAxis;

typedef struct {
    double width;
    double height;
    GArray *shapes;
    GByteArray *bytes; /* The strips' columns, and the texts. */
    guint n_strip_inks;
    guint8 strip_inks[WEFT_N_FILLS];
    WeftColour own_colours[WEFT_N_OWN_INKS];
    GArray *locations; /* of WeftLocationId, for tracks to refer to; or NULL */
    GArray *sets;      /* of WeftSet */
    GArray *points;    /* of WeftPoint */
    GArray *stops;     /* of WeftStop */
    WeftTimeAxis axis;

    /* In a view that scrolls: where, how many rows there are, and which are in view. */
    WeftBox rows_area;
    double n_rows;
    WeftScroll scroll;

    /* In a view that pans and zooms: where. Only controls can be picked beyond it. */
    WeftBox stage;
    gboolean can_turn;
    double most_zoom; /* Beyond this there is no more to see. */

    gboolean is_draft; /* It is from a sample, which the request allowed. */

    char *empty_reason; /* Why there is nothing to show, or NULL. */
} WeftScene;

WeftScene *weft_scene_new(double width, double height);
void weft_scene_free(WeftScene *scene);

/* Only saves time, before many shapes are added. */
void weft_scene_reserve(WeftScene *scene, guint n_shapes);

/* Adds the shapes of @other, which must have no strips, sets or stops. */
void weft_scene_append(WeftScene *scene, const WeftScene *other);

/* Each returns the shape, opaque and without a subject. It stays valid until the next is added. */
WeftShape *weft_scene_add_box(WeftScene *scene, WeftInk ink, WeftBox area);
WeftShape *weft_scene_add_line(WeftScene *scene, WeftInk ink, WeftPoint from, WeftPoint to);
WeftShape *weft_scene_add_curve(WeftScene *scene, WeftInk ink, WeftPoint from, WeftPoint control,
                                WeftPoint to);
WeftShape *weft_scene_add_disc(WeftScene *scene, WeftInk ink, WeftPoint centre, double radius);
WeftShape *weft_scene_add_text(WeftScene *scene, WeftInk ink, WeftPoint anchor, WeftAlign align,
                               WeftTextStyle style, const char *text);
WeftShape *weft_scene_add_polygon(WeftScene *scene, WeftInk ink, const WeftPoint *points,
                                  guint n_points);
/* The columns are left for the caller to fill. */
WeftShape *weft_scene_add_strip(WeftScene *scene, WeftBox area, guint n_columns);

WeftShape *weft_scene_add_outline(WeftScene *scene, WeftInk ink, WeftBox area, double width);
/* Unseen, for the pointer to find. */
void weft_scene_add_target(WeftScene *scene, WeftBox area, WeftSubject subject);
/* The mark of something that opens: it points down if it is open, else right. */
void weft_scene_add_chevron(WeftScene *scene, WeftPoint centre, gboolean is_open);
/* @note may be NULL. */
WeftSubject weft_scene_add_set(WeftScene *scene, WeftQuery query, WeftTraffic total,
                               const char *note);

WeftSubject weft_scene_add_stop(WeftScene *scene, WeftStop stop, const char *note);

/* The subject of the topmost shape at or near @point. */
WeftSubject weft_scene_pick(const WeftScene *scene, WeftPoint point);

static inline const WeftShape *
weft_scene_get_shape(const WeftScene *scene, guint position)
{
    return &g_array_index(scene->shapes, WeftShape, position);
}

static inline const WeftSet *
weft_scene_get_set(const WeftScene *scene, WeftSubject subject)
{
    return &g_array_index(scene->sets, WeftSet, subject.row);
}

/* Of the stop that @subject refers to; or NULL. */
static inline const char *
weft_scene_get_note(const WeftScene *scene, WeftSubject subject)
{
    const guint note = g_array_index(scene->stops, WeftStop, subject.row).note;

    return note ? (const char *)scene->bytes->data + note - 1 : NULL;
}

static inline const WeftPoint *
weft_scene_get_points(const WeftScene *scene, const WeftShape *shape)
{
    return &g_array_index(scene->points, WeftPoint, shape->polygon.first_point);
}

static inline const char *
weft_scene_get_text(const WeftScene *scene, const WeftShape *shape)
{
    return (const char *)scene->bytes->data + shape->text.first_byte;
}

static inline guint
weft_scene_get_column_size(const WeftScene *scene)
{
    return 1 + scene->n_strip_inks;
}

static inline guint8 *
weft_scene_get_columns(const WeftScene *scene, const WeftShape *shape)
{
    return scene->bytes->data + shape->strip.first_byte;
}

static inline double
weft_time_axis_to_x(const WeftTimeAxis *axis, double seconds)
{
    return axis->area.x + (seconds - axis->from_s) / (axis->to_s - axis->from_s) * axis->area.width;
}

static inline double
weft_time_axis_to_seconds(const WeftTimeAxis *axis, double x)
{
    return axis->from_s + (x - axis->area.x) / axis->area.width * (axis->to_s - axis->from_s);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftScene, weft_scene_free)
