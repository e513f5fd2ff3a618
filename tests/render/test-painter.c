/* The painting straight into pixels, against Cairo's painting of the same scene. */
#include "config.h"

#include "render/export.h"
#include "render/painter.h"
#include "support/support.h"

enum {
    SIZE = 200,
    /* The two smooth their edges differently, by no more than this of 255. */
    TOLERANCE = 100,
};

static WeftScene *
make_scene(guint scale)
{
    WeftScene *scene = weft_scene_new(SIZE, SIZE);

    scene->n_strip_inks = 2;
    scene->strip_inks[1] = WEFT_CATEGORY_WAITING;
    weft_scene_add_box(scene, WEFT_INK_BACKGROUND, (WeftBox){-5, -5, 2 * SIZE, 2 * SIZE});

    /* A quarter of waiting, then a half with a quarter of nothing. */
    guint8 *column = weft_scene_get_columns(
        scene, weft_scene_add_strip(scene, (WeftBox){10, 10, 100, 40}, 100 * scale));
    for (guint i = 0; i < 100 * scale; i++, column += 3)
        memcpy(column,
               i < 50 * scale ? (guint8[]){WEFT_COLUMN_STACKED, 191, 64}
                              : (guint8[]){WEFT_COLUMN_STACKED, 64, 127},
               3);

    weft_scene_add_line(scene, WEFT_INK_MESSAGE, (WeftPoint){-40, 60}, (WeftPoint){150, 100})
        ->line.head = 8;
    weft_scene_add_line(scene, WEFT_INK_MESSAGE, (WeftPoint){190, 500}, (WeftPoint){170, 20})
        ->line.head = 8;
    weft_scene_add_curve(scene, WEFT_INK_MESSAGE, (WeftPoint){10, 190}, (WeftPoint){60, 90},
                         (WeftPoint){150, 180})
        ->opacity = 0.5;
    return scene;
}

static void
test_against_cairo(gconstpointer data)
{
    const guint scale = GPOINTER_TO_UINT(data);
    const WeftPainter painter = {NULL, WEFT_STYLE_LIGHT};
    g_autoptr(WeftScene) scene = make_scene(scale);
    g_autoptr(cairo_surface_t) direct = weft_painter_new_image(SIZE, SIZE, scale);
    g_autoptr(cairo_surface_t) reference = weft_painter_new_image(SIZE, SIZE, scale);
    g_autoptr(cairo_t) cairo = cairo_create(reference);
    const WeftPixels a = weft_pixels_for_surface(direct);
    const WeftPixels b = weft_pixels_for_surface(reference);
    int total = 0;

    weft_painter_paint_image(&painter, scene, direct);
    weft_painter_paint(&painter, scene, cairo);
    for (int i = 0; i < a.width * a.height; i++) {
        int difference = ABS((int)(a.data[i] & 0xFF) - (int)(b.data[i] & 0xFF));

        g_assert_cmpint(difference, <=, TOLERANCE);
        total += difference;
    }
    g_assert_cmpint(total, <, a.width * a.height / 2);
    g_assert_cmphex(*weft_pixels_at(&a, 20 * (int)scale, 38 * (int)scale) & 0xFFFFFF, ==,
                    weft_palette_for_style(WEFT_STYLE_LIGHT, NULL).inks[WEFT_CATEGORY_COMPUTE]);
    g_assert_cmphex(*weft_pixels_at(&a, 20 * (int)scale, 41 * (int)scale) & 0xFFFFFF, ==,
                    weft_palette_for_style(WEFT_STYLE_LIGHT, NULL).inks[WEFT_CATEGORY_WAITING]);
    g_assert_cmphex(*weft_pixels_at(&a, 80 * (int)scale, 41 * (int)scale) & 0xFFFFFF, ==,
                    weft_palette_for_style(WEFT_STYLE_LIGHT, NULL).inks[WEFT_INK_BACKGROUND]);
}

static void
test_markup_stays_text(void)
{
    WeftTypesetter *typesetter = weft_typesetter_get(WEFT_EXPORT_FONT);
    WeftTextMeasurer *measurer = weft_typesetter_get_measurer(typesetter);

    g_assert_cmpfloat(measurer->get_width(measurer, "<b>x</b>", WEFT_TEXT_SMALL), >,
                      4 * measurer->get_width(measurer, "x", WEFT_TEXT_SMALL));
}

int
main(int argc, char **argv)
{
    weft_test_init(&argc, &argv);
    g_test_add_data_func("/painter/against-cairo", GUINT_TO_POINTER(1), test_against_cairo);
    g_test_add_data_func("/painter/against-cairo-at-double-scale", GUINT_TO_POINTER(2),
                         test_against_cairo);
    g_test_add_func("/painter/markup-stays-text", test_markup_stays_text);
    return weft_test_finish();
}
