#include "config.h"

#include "layout/scene.h"

#include "layout/geometry.h"

#include <string.h>

/* How near the pointer must come to a line, in pixels. */
#define PICK_DISTANCE 2.5
#define CHEVRON_SIZE 3.5
#define CHEVRON_WIDTH 1.4
#define USUAL_MOST_ZOOM 256.0

enum {
    CURVE_PIECES = 16,
};

WeftScene *
weft_scene_new(double width, double height)
{
    WeftScene *scene = g_new0(WeftScene, 1);

    scene->width = width;
    scene->height = height;
    scene->most_zoom = USUAL_MOST_ZOOM;
    scene->shapes = g_array_new(FALSE, FALSE, sizeof(WeftShape));
    scene->bytes = g_byte_array_new();
    scene->sets = g_array_new(FALSE, FALSE, sizeof(WeftSet));
    scene->points = g_array_new(FALSE, FALSE, sizeof(WeftPoint));
    scene->stops = g_array_new(FALSE, FALSE, sizeof(WeftStop));
    return scene;
}

void
weft_scene_free(WeftScene *scene)
{
    g_array_unref(scene->shapes);
    g_byte_array_unref(scene->bytes);
    g_array_unref(scene->sets);
    g_array_unref(scene->points);
    g_array_unref(scene->stops);
    g_clear_pointer(&scene->locations, g_array_unref);
    g_free(scene->empty_reason);
    g_free(scene);
}

void
weft_scene_reserve(WeftScene *scene, guint n_shapes)
{
    const guint length = scene->shapes->len;

    g_array_set_size(g_array_set_size(scene->shapes, length + n_shapes), length);
}

void
weft_scene_append(WeftScene *scene, const WeftScene *other)
{
    const guint first = scene->shapes->len;

    g_array_append_vals(scene->shapes, other->shapes->data, other->shapes->len);
    for (guint i = first; i < scene->shapes->len; i++) {
        WeftShape *shape = &g_array_index(scene->shapes, WeftShape, i);

        if (shape->kind == WEFT_SHAPE_TEXT)
            shape->text.first_byte += scene->bytes->len;
        else if (shape->kind == WEFT_SHAPE_POLYGON)
            shape->polygon.first_point += scene->points->len;
    }
    g_byte_array_append(scene->bytes, other->bytes->data, other->bytes->len);
    g_array_append_vals(scene->points, other->points->data, other->points->len);
}

static WeftShape *
add_shape(WeftScene *scene, WeftShape shape)
{
    shape.opacity = 1;
    g_array_append_val(scene->shapes, shape);
    return &g_array_index(scene->shapes, WeftShape, scene->shapes->len - 1);
}

WeftShape *
weft_scene_add_box(WeftScene *scene, WeftInk ink, WeftBox area)
{
    return add_shape(scene, (WeftShape){.kind = WEFT_SHAPE_BOX, .ink = ink, .box.area = area});
}

WeftShape *
weft_scene_add_line(WeftScene *scene, WeftInk ink, WeftPoint from, WeftPoint to)
{
    return add_shape(scene, (WeftShape){.kind = WEFT_SHAPE_LINE,
                                        .ink = ink,
                                        .line = {.from = from, .to = to, .width = 1}});
}

WeftShape *
weft_scene_add_curve(WeftScene *scene, WeftInk ink, WeftPoint from, WeftPoint control, WeftPoint to)
{
    WeftShape *shape = weft_scene_add_line(scene, ink, from, to);

    shape->kind = WEFT_SHAPE_CURVE;
    shape->line.control = control;
    return shape;
}

WeftShape *
weft_scene_add_disc(WeftScene *scene, WeftInk ink, WeftPoint centre, double radius)
{
    return add_shape(scene,
                     (WeftShape){.kind = WEFT_SHAPE_DISC, .ink = ink, .disc = {centre, radius, 0}});
}

WeftShape *
weft_scene_add_text(WeftScene *scene, WeftInk ink, WeftPoint anchor, WeftAlign align,
                    WeftTextStyle style, const char *text)
{
    guint first_byte = scene->bytes->len;

    g_byte_array_append(scene->bytes, (const guint8 *)text, (guint)strlen(text) + 1);
    return add_shape(scene, (WeftShape){.kind = WEFT_SHAPE_TEXT,
                                        .ink = ink,
                                        .text = {anchor, first_byte, style, align, FALSE}});
}

WeftShape *
weft_scene_add_polygon(WeftScene *scene, WeftInk ink, const WeftPoint *points, guint n_points)
{
    const guint first_point = scene->points->len;

    g_array_append_vals(scene->points, points, n_points);
    return add_shape(
        scene,
        (WeftShape){.kind = WEFT_SHAPE_POLYGON, .ink = ink, .polygon = {first_point, n_points, 0}});
}

WeftShape *
weft_scene_add_strip(WeftScene *scene, WeftBox area, guint n_columns)
{
    guint first_byte = scene->bytes->len;

    g_byte_array_set_size(scene->bytes, first_byte + n_columns * weft_scene_get_column_size(scene));
    return add_shape(scene,
                     (WeftShape){.kind = WEFT_SHAPE_STRIP, .strip = {area, n_columns, first_byte}});
}

WeftShape *
weft_scene_add_outline(WeftScene *scene, WeftInk ink, WeftBox area, double width)
{
    WeftShape *shape = weft_scene_add_box(scene, ink, area);

    shape->box.outline = width;
    return shape;
}

void
weft_scene_add_target(WeftScene *scene, WeftBox area, WeftSubject subject)
{
    WeftShape *shape = weft_scene_add_box(scene, WEFT_INK_BACKGROUND, area);

    shape->opacity = 0;
    shape->subject = subject;
}

void
weft_scene_add_chevron(WeftScene *scene, WeftPoint centre, gboolean is_open)
{
    const WeftPoint ahead = {is_open ? 0 : CHEVRON_SIZE / 2, is_open ? CHEVRON_SIZE / 2 : 0};
    const WeftPoint tip = {centre.x + ahead.x, centre.y + ahead.y};

    for (int side = -2; side <= 2; side += 4)
        weft_scene_add_line(
            scene, WEFT_INK_DIM_TEXT,
            (WeftPoint){centre.x - ahead.x + side * ahead.y, centre.y - ahead.y + side * ahead.x},
            tip)
            ->line.width = CHEVRON_WIDTH;
}

WeftSubject
weft_scene_add_stop(WeftScene *scene, WeftStop stop, const char *note)
{
    if (note) {
        stop.note = scene->bytes->len + 1;
        g_byte_array_append(scene->bytes, (const guint8 *)note, (guint)strlen(note) + 1);
    }
    g_array_append_val(scene->stops, stop);
    return weft_subject_for_control(WEFT_CONTROL_GO_TO, scene->stops->len - 1);
}

WeftSubject
weft_scene_add_set(WeftScene *scene, WeftQuery query, WeftTraffic total, const char *note)
{
    const WeftSet set = {query, total, note ? scene->bytes->len + 1 : 0};

    if (note)
        g_byte_array_append(scene->bytes, (const guint8 *)note, (guint)strlen(note) + 1);
    g_array_append_val(scene->sets, set);
    return (WeftSubject){WEFT_SUBJECT_SET, .row = scene->sets->len - 1};
}

static gboolean
is_near_curve(const WeftShape *shape, WeftPoint point)
{
    WeftPoint from = shape->line.from;

    for (guint piece = 1; piece <= CURVE_PIECES; piece++) {
        WeftPoint to = weft_point_on_curve(shape->line.from, shape->line.control, shape->line.to,
                                           (double)piece / CURVE_PIECES);

        if (weft_point_distance_to_line(point, from, to) <= PICK_DISTANCE)
            return TRUE;
        from = to;
    }
    return FALSE;
}

static gboolean
is_near_border(const WeftPoint *corners, guint count, WeftPoint point)
{
    for (guint i = 0; i < count; i++) {
        if (weft_point_distance_to_line(point, corners[i], corners[(i + 1) % count]) <=
            PICK_DISTANCE)
            return TRUE;
    }
    return FALSE;
}

static gboolean
is_hit(const WeftScene *scene, const WeftShape *shape, WeftPoint point)
{
    switch (shape->kind) {
    case WEFT_SHAPE_BOX:
        return weft_box_contains(shape->box.area, point);
    case WEFT_SHAPE_STRIP:
        return weft_box_contains(shape->strip.area, point);
    case WEFT_SHAPE_LINE:
        return weft_point_distance_to_line(point, shape->line.from, shape->line.to) <=
               PICK_DISTANCE;
    case WEFT_SHAPE_CURVE:
        return is_near_curve(shape, point);
    case WEFT_SHAPE_DISC:
        return weft_point_distance(point, shape->disc.centre) <= shape->disc.radius + PICK_DISTANCE;
    case WEFT_SHAPE_POLYGON:
        return is_near_border(weft_scene_get_points(scene, shape), shape->polygon.n_points, point);
    default:
        return FALSE;
    }
}

WeftSubject
weft_scene_pick(const WeftScene *scene, WeftPoint point)
{
    const gboolean is_beside = scene->stage.width > 0 && !weft_box_contains(scene->stage, point);

    for (guint position = scene->shapes->len; position-- > 0;) {
        const WeftShape *shape = weft_scene_get_shape(scene, position);

        if (shape->subject.kind != WEFT_SUBJECT_NONE &&
            (!is_beside || shape->subject.kind == WEFT_SUBJECT_CONTROL) &&
            is_hit(scene, shape, point))
            return shape->subject;
    }
    return (WeftSubject){WEFT_SUBJECT_NONE};
}
