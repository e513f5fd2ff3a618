#include "config.h"

#include "render/typesetter.h"

#include <math.h>
#include <pango/pangocairo.h>

enum {
    MAX_CACHED_TEXTS = 4096,
    /* Longer names are wider than any picture, and need not be shaped whole to know it. */
    MAX_SHAPED_CHARACTERS = 2000,
};

static const struct {
    double pixels;
    PangoWeight weight;
} styles[WEFT_N_TEXT_STYLES] = {
    [WEFT_TEXT_SMALL] = {WEFT_SMALL_TEXT_PIXELS, PANGO_WEIGHT_NORMAL},
    [WEFT_TEXT_NORMAL] = {14, PANGO_WEIGHT_NORMAL},
    [WEFT_TEXT_BOLD] = {12, PANGO_WEIGHT_BOLD},
};

typedef struct {
    double width;
    double height;
    cairo_surface_t *mask; /* Made when it is first painted. */
    double mask_scale;
} Text;

struct WeftTypesetter {
    WeftTextMeasurer measurer;
    const char *family; /* interned */
    PangoLayout *layouts[WEFT_N_TEXT_STYLES];
    GHashTable *texts[WEFT_N_TEXT_STYLES];
};

static void
free_text(gpointer data)
{
    Text *text = data;

    cairo_surface_destroy(text->mask);
    g_free(text);
}

static PangoLayout *
shape_text(WeftTypesetter *typesetter, const char *string, WeftTextStyle style)
{
    const char *end =
        g_utf8_offset_to_pointer(string, MIN(g_utf8_strlen(string, -1), MAX_SHAPED_CHARACTERS));

    pango_layout_set_text(typesetter->layouts[style], string, (int)(end - string));
    return typesetter->layouts[style];
}

static Text *
get_text(WeftTypesetter *typesetter, const char *string, WeftTextStyle style)
{
    GHashTable *texts = typesetter->texts[style];
    Text *text = g_hash_table_lookup(texts, string);
    int width;
    int height;

    if (text)
        return text;
    if (g_hash_table_size(texts) >= MAX_CACHED_TEXTS)
        g_hash_table_remove_all(texts);

    pango_layout_get_size(shape_text(typesetter, string, style), &width, &height);
    text = g_new(Text, 1);
    *text = (Text){pango_units_to_double(width), pango_units_to_double(height), NULL, 0};
    g_hash_table_insert(texts, g_strdup(string), text);
    return text;
}

static double
get_width(WeftTextMeasurer *measurer, const char *string, WeftTextStyle style)
{
    return get_text((WeftTypesetter *)measurer, string, style)->width;
}

static WeftTypesetter *
new_typesetter(const char *font_family)
{
    WeftTypesetter *typesetter = g_new0(WeftTypesetter, 1);
    PangoContext *context = pango_font_map_create_context(pango_cairo_font_map_get_default());
    cairo_font_options_t *options = cairo_font_options_create();

    /* Texts are shaped in logical pixels, so they are as wide at every scale and in every format.
     */
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_SLIGHT);
    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_ON);
    pango_cairo_context_set_font_options(context, options);
    cairo_font_options_destroy(options);

    typesetter->family = font_family;
    typesetter->measurer.get_width = get_width;
    for (WeftTextStyle style = 0; style < WEFT_N_TEXT_STYLES; style++) {
        PangoFontDescription *font = pango_font_description_new();

        pango_font_description_set_family(font, font_family);
        pango_font_description_set_absolute_size(font, styles[style].pixels * PANGO_SCALE);
        pango_font_description_set_weight(font, styles[style].weight);
        typesetter->layouts[style] = pango_layout_new(context);
        pango_layout_set_font_description(typesetter->layouts[style], font);
        pango_font_description_free(font);
        typesetter->texts[style] =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_text);
    }
    g_object_unref(context);
    return typesetter;
}

static void
free_typesetter(gpointer data)
{
    WeftTypesetter *typesetter = data;

    for (WeftTextStyle style = 0; style < WEFT_N_TEXT_STYLES; style++) {
        g_object_unref(typesetter->layouts[style]);
        g_hash_table_unref(typesetter->texts[style]);
    }
    g_free(typesetter);
}

WeftTypesetter *
weft_typesetter_get(const char *font_family)
{
    static GPrivate own = G_PRIVATE_INIT(free_typesetter);
    const WeftTypesetter *typesetter = g_private_get(&own);

    if (!typesetter || typesetter->family != g_intern_string(font_family))
        g_private_replace(&own, new_typesetter(g_intern_string(font_family)));
    return g_private_get(&own);
}

WeftTextMeasurer *
weft_typesetter_get_measurer(WeftTypesetter *typesetter)
{
    return &typesetter->measurer;
}

static WeftPoint
find_corner(const WeftShape *shape, const Text *text)
{
    return (WeftPoint){shape->text.anchor.x - text->width * shape->text.align / 2,
                       shape->text.anchor.y - text->height / 2};
}

static void
make_mask(Text *text, PangoLayout *layout, double scale)
{
    cairo_surface_destroy(text->mask);
    text->mask = cairo_image_surface_create(CAIRO_FORMAT_A8, (int)ceil(text->width * scale) + 1,
                                            (int)ceil(text->height * scale));
    text->mask_scale = scale;
    cairo_surface_set_device_scale(text->mask, scale, scale);

    cairo_t *cairo = cairo_create(text->mask);
    int baseline = pango_layout_get_baseline(layout);
    cairo_move_to(cairo, 0,
                  round(pango_units_to_double(baseline)) - pango_units_to_double(baseline));
    pango_cairo_show_layout(cairo, layout);
    cairo_destroy(cairo);
    cairo_surface_flush(text->mask);
}

void
weft_typesetter_paint_pixels(WeftTypesetter *typesetter, const WeftShape *shape, const char *string,
                             WeftColour colour, const WeftPixels *pixels)
{
    Text *text = get_text(typesetter, string, shape->text.style);
    WeftPoint corner = find_corner(shape, text);

    if (text->mask_scale != pixels->scale)
        make_mask(text, shape_text(typesetter, string, shape->text.style), pixels->scale);
    weft_pixels_paint_mask(pixels, text->mask, (int)lround(corner.x * pixels->scale),
                           (int)lround(corner.y * pixels->scale), colour);
}

void
weft_typesetter_paint_vector(WeftTypesetter *typesetter, const WeftShape *shape, const char *string,
                             cairo_t *cairo)
{
    WeftPoint corner = find_corner(shape, get_text(typesetter, string, shape->text.style));

    cairo_move_to(cairo, corner.x, corner.y);
    pango_cairo_show_layout(cairo, shape_text(typesetter, string, shape->text.style));
    cairo_new_path(cairo);
}
