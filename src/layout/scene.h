/* A picture as plain data: shapes in the order of painting, in logical pixels.
 *
 * Its size is bounded by the picture's, never by the trace's. Shapes name roles, not colours, and
 * say what they stand for, so that one scene serves every theme, export and hit test. */
#pragma once

#include "trace/category.h"
#include "trace/types.h"

/* The first inks are the categories. */
typedef enum {
    WEFT_INK_BACKGROUND = WEFT_N_CATEGORIES,
    WEFT_INK_GRID,
    WEFT_INK_TEXT,
    WEFT_INK_DIM_TEXT,
    WEFT_INK_MESSAGE,
    WEFT_INK_COLLECTIVE_LINK,
    WEFT_INK_TRANSFER,
    WEFT_INK_MARKER,
    WEFT_INK_PLAYHEAD,
    WEFT_N_INKS,
} WeftInk;

static inline WeftInk
weft_ink_for_category(WeftCategory category)
{
    return (WeftInk)category;
}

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

typedef enum {
    WEFT_SUBJECT_NONE,
    WEFT_SUBJECT_TRACK, /* A stretch of time on `count` locations from `location`, at `depth`. */
    WEFT_SUBJECT_LOCATION,
    WEFT_SUBJECT_MESSAGE, /* The send in `row` of `location`. */
    WEFT_SUBJECT_TRANSFER,
    WEFT_SUBJECT_MARKER,
    WEFT_SUBJECT_COLLECTIVE,
} WeftSubjectKind;

/* What a shape stands for. */
typedef struct {
    WeftSubjectKind kind;
    WeftLocationId location;
    guint32 count;
    guint32 depth;
    WeftRow row;
} WeftSubject;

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
} WeftShapeKind;

typedef struct {
    WeftShapeKind kind;
    WeftInk ink;
    double opacity;
    WeftSubject subject;
    union {
        struct {
            WeftBox area;
            double corner_radius;
        } box;
        /* Each column is a WeftColumnStyle, then a share for each of the scene's strip categories.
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
    guint n_strip_categories;
    guint8 strip_categories[WEFT_N_CATEGORIES];
    WeftTimeAxis axis;
    guint32 n_rows;     /* In a view of rows: all of them, visible or not. */
    char *empty_reason; /* Why there is nothing to show, or NULL. */
} WeftScene;

WeftScene *weft_scene_new(double width, double height);
void weft_scene_free(WeftScene *scene);

/* Each returns the shape, opaque and without a subject. It stays valid until the next is added. */
WeftShape *weft_scene_add_box(WeftScene *scene, WeftInk ink, WeftBox area);
WeftShape *weft_scene_add_line(WeftScene *scene, WeftInk ink, WeftPoint from, WeftPoint to);
WeftShape *weft_scene_add_curve(WeftScene *scene, WeftInk ink, WeftPoint from, WeftPoint control,
                                WeftPoint to);
WeftShape *weft_scene_add_disc(WeftScene *scene, WeftInk ink, WeftPoint centre, double radius);
WeftShape *weft_scene_add_text(WeftScene *scene, WeftInk ink, WeftPoint anchor, WeftAlign align,
                               WeftTextStyle style, const char *text);
/* The columns are left for the caller to fill. */
WeftShape *weft_scene_add_strip(WeftScene *scene, WeftBox area, guint n_columns);

/* Says in the middle of the picture why it is empty. */
void weft_scene_set_empty(WeftScene *scene, const char *reason);

/* The subject of the topmost shape at or near @point. */
WeftSubject weft_scene_pick(const WeftScene *scene, WeftPoint point);

static inline const WeftShape *
weft_scene_get_shape(const WeftScene *scene, guint position)
{
    return &g_array_index(scene->shapes, WeftShape, position);
}

static inline const char *
weft_scene_get_text(const WeftScene *scene, const WeftShape *shape)
{
    return (const char *)scene->bytes->data + shape->text.first_byte;
}

static inline guint
weft_scene_get_column_size(const WeftScene *scene)
{
    return 1 + scene->n_strip_categories;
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
