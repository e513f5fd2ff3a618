#include "config.h"

#include "support/scenes.h"

#include "layout/geometry.h"

#include "layout/details/details.h"
#include "layout/interaction.h"
#include "layout/settings/fields.h"

static double
get_width(WeftTextMeasurer *measurer, const char *text, WeftTextStyle style)
{
    return 6.0 * (double)g_utf8_strlen(text, -1);
}

WeftRequest
weft_test_make_request(const WeftModel *model)
{
    static WeftTextMeasurer measurer = {get_width};

    return (WeftRequest){model, weft_settings_for_whole_run(model), 1000, 400, 1, &measurer};
}

void
weft_test_set(WeftRequest *request, const char *key, ...)
{
    va_list arguments;

    va_start(arguments, key);
    for (; key; key = va_arg(arguments, const char *)) {
        g_autoptr(GError) error = NULL;

        weft_fields_set(&request->settings, request->model, key, key,
                        va_arg(arguments, const char *), &error);
        g_assert_no_error(error);
    }
    va_end(arguments);
}

WeftScene *
weft_test_lay_out(const WeftView *view, const WeftRequest *request)
{
    WeftScene *scene = weft_view_lay_out(view, request);

    weft_view_lay_out_overlay(view, request, scene, scene);
    return scene;
}

const WeftShape *
weft_test_find_shape(const WeftScene *scene, WeftShapeKind kind, WeftSubjectKind subject,
                     guint skipped)
{
    for (guint i = 0; i < scene->shapes->len; i++) {
        const WeftShape *shape = weft_scene_get_shape(scene, i);

        if (shape->kind == kind && shape->subject.kind == subject && shape->subject.depth == 0 &&
            skipped-- == 0)
            return shape;
    }
    return NULL;
}

guint
weft_test_count_shapes(const WeftScene *scene, WeftShapeKind kind, WeftInk ink)
{
    guint count = 0;

    for (guint i = 0; i < scene->shapes->len; i++) {
        const WeftShape *shape = weft_scene_get_shape(scene, i);

        count += shape->kind == kind && shape->ink == ink && shape->opacity > 0;
    }
    return count;
}

WeftPoint
weft_test_find_text(const WeftScene *scene, const char *text)
{
    for (guint i = 0; i < scene->shapes->len; i++) {
        const WeftShape *shape = weft_scene_get_shape(scene, i);

        if (shape->kind == WEFT_SHAPE_TEXT && g_str_equal(weft_scene_get_text(scene, shape), text))
            return (WeftPoint){shape->text.anchor.x + 2 - 2 * shape->text.align,
                               shape->text.anchor.y};
    }
    g_error("no “%s” among %s", text, weft_test_dup_texts(scene));
}

char *
weft_test_dup_texts(const WeftScene *scene)
{
    GString *texts = g_string_new("|");

    for (guint i = 0; i < scene->shapes->len; i++) {
        const WeftShape *shape = weft_scene_get_shape(scene, i);

        if (shape->kind == WEFT_SHAPE_TEXT) {
            const char *text = weft_scene_get_text(scene, shape);
            const double width = get_width(NULL, text, shape->text.style);
            const double left = shape->text.anchor.x - width * shape->text.align / 2;

            if (left < 0 || left + width > scene->width || shape->text.anchor.y >= scene->height)
                g_error("“%s” lies outside a picture of %g by %g", text, scene->width,
                        scene->height);
            g_string_append_printf(texts, "%s|", text);
        }
    }
    return g_string_free(texts, FALSE);
}

void
weft_test_assert_texts(const WeftScene *scene, const char *part)
{
    g_autofree char *texts = weft_test_dup_texts(scene);

    weft_assert_contains(texts, part);
}

guint
weft_test_get_share(const WeftScene *scene, const WeftShape *strip, guint column, guint ink)
{
    const guint8 *position = memchr(scene->strip_inks, (int)ink, scene->n_strip_inks);

    g_assert_nonnull(position);
    return weft_scene_get_columns(scene, strip)[(gsize)column * weft_scene_get_column_size(scene) +
                                                1 + (gsize)(position - scene->strip_inks)];
}

void
weft_test_assert_tooltip(const WeftRequest *request, const WeftScene *scene, WeftPoint point,
                         const char *expected)
{
    g_autoptr(WeftDetails) details = weft_details_new(request->model);

    weft_details_describe_shape(details, request, scene, weft_scene_pick(scene, point), point.x);

    g_autofree char *text = weft_details_dup_text(details);
    g_assert_cmpstr(text, ==, expected);
}

void
weft_test_click(WeftRequest *request, const WeftScene *scene, WeftPoint point)
{
    weft_interaction_activate(
        &request->settings, scene,
        weft_interaction_resolve(request->model, scene, weft_scene_pick(scene, point), point));
}

WeftScene *
weft_test_lay_out_at(const WeftView *view, WeftRequest *request, double nanoseconds)
{
    request->settings.playhead_s = nanoseconds * 1e-9;
    return weft_view_lay_out(view, request);
}

const WeftShape *
weft_test_find_sign(const WeftScene *scene, WeftSign sign, guint skipped)
{
    for (guint i = 0; i < scene->shapes->len; i++) {
        const WeftShape *shape = weft_scene_get_shape(scene, i);

        if (shape->sign == sign &&
            (shape->subject.kind != WEFT_SUBJECT_NONE || sign == WEFT_SIGN_EDGE) && skipped-- == 0)
            return shape;
    }
    return NULL;
}

guint
weft_test_count_signs(const WeftScene *scene, WeftSign sign)
{
    guint count = 0;

    while (weft_test_find_sign(scene, sign, count))
        count++;
    return count;
}

WeftPoint
weft_test_get_place(const WeftShape *shape)
{
    g_assert_nonnull(shape);
    if (shape->kind == WEFT_SHAPE_LINE || shape->kind == WEFT_SHAPE_CURVE)
        return shape->line.to;
    return weft_box_get_centre(weft_shape_get_bounds(shape));
}

const WeftShape *
weft_test_find_seat(const WeftScene *scene, WeftLocationId location)
{
    for (guint i = 0; i < scene->shapes->len; i++) {
        const WeftShape *shape = weft_scene_get_shape(scene, i);

        if (shape->sign == WEFT_SIGN_RANK && shape->subject.location == location)
            return shape;
    }
    g_error("location %u has no seat", location);
}

WeftPoint
weft_test_locate_seat(const WeftScene *scene, WeftLocationId location)
{
    return weft_test_get_place(weft_test_find_seat(scene, location));
}

WeftLocationId
weft_test_find_nearest(const WeftScene *scene, WeftPoint point)
{
    const WeftShape *nearest = weft_test_find_sign(scene, WEFT_SIGN_RANK, 0);
    const WeftShape *seat;

    for (guint i = 1; (seat = weft_test_find_sign(scene, WEFT_SIGN_RANK, i)); i++) {
        if (weft_point_distance(weft_test_get_place(seat), point) <
            weft_point_distance(weft_test_get_place(nearest), point))
            nearest = seat;
    }
    return nearest->subject.location;
}

void
weft_test_assert_signs_at(const WeftScene *scene, WeftSign sign, const char *expected)
{
    g_autoptr(GString) found = g_string_new(NULL);
    const WeftShape *seat;
    const WeftShape *shape;

    for (WeftLocationId location = 0; weft_test_find_sign(scene, WEFT_SIGN_RANK, location);
         location++) {
        seat = weft_test_find_sign(scene, WEFT_SIGN_RANK, location);
        for (guint i = 0; (shape = weft_test_find_sign(scene, sign, i)); i++) {
            if (weft_test_find_nearest(scene, weft_test_get_place(shape)) == seat->subject.location)
                g_string_append_printf(found, "%s%u", found->len ? " " : "",
                                       seat->subject.location);
        }
    }
    g_assert_cmpstr(found->str, ==, expected);
}
