/* How a view becomes a file: which one, how large, and in which style. */
#pragma once

#include "layout/view.h"

typedef enum {
    WEFT_STYLE_LIGHT,
    WEFT_STYLE_DARK,
    WEFT_STYLE_GREY,
} WeftStyle;

/* All zeros but for the view is a light picture of a size that suits it. */
typedef struct {
    const WeftView *view;
    double width; /* In pixels, or in points if it is physical. */
    double height;
    gboolean is_physical;
    double font_points; /* of the small type */
    double dots_per_inch;
    WeftStyle style;
    double frames_per_second; /* These two are for films. */
    double seconds;
} WeftFigure;

/* Its keys are view, size, font-size, dpi, style, fps and duration. They work as the fields of the
 * settings do. */
const char *weft_figure_get_key(guint position);
gboolean weft_figure_have_key(const char *key);
gboolean weft_figure_set(WeftFigure *figure, const char *key, const char *option, const char *text,
                         GError **error);
char *weft_figure_dup_text(const WeftFigure *figure, const char *key);

/* The units of its size to one logical pixel of its scene. */
double weft_figure_get_zoom(const WeftFigure *figure);

/* The pixels of an image to one unit of its size. */
double weft_figure_get_density(const WeftFigure *figure);
