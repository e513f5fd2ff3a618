#include "config.h"

#include "layout/settings/figure.h"

#include "analysis/values.h"
#include "trace/error.h"
#include "trace/text.h"

#include <glib/gi18n.h>
#include <math.h>

#define POINTS_PER_INCH 72.0
#define PIXELS_PER_INCH 96.0
#define POINTS_PER_MM (POINTS_PER_INCH / 25.4)
#define PRINT_FONT_POINTS 7.0
#define PRINT_DOTS_PER_INCH 300.0
#define MIN_FILM_SECONDS 0.1
#define MAX_FILM_SECONDS 3600.0
#define LENGTH "([0-9]+(?:\\.[0-9]+)?) *(px|mm|cm|in|pt|)"

enum {
    MIN_WIDTH = 160,
    MIN_HEIGHT = 120,
    MAX_SIDE = 16384,
    MIN_SIDE_MM = 20,
    MAX_SIDE_MM = 2000,
    MIN_FONT_POINTS = 3,
    MAX_FONT_POINTS = 72,
    MIN_DOTS_PER_INCH = 30,
    MAX_DOTS_PER_INCH = 2400,
    MAX_FRAMES_PER_SECOND = 120,
};

static const char *const keys[] = {"view",  "size", "font-size", "dpi",
                                   "style", "fps",  "duration",  NULL};
static const char *const styles[] = {"light", "dark", "grey", NULL};

const char *
weft_figure_get_key(guint position)
{
    return keys[position];
}

gboolean
weft_figure_have_key(const char *key)
{
    return g_strv_contains(keys, key);
}

static gboolean
set_view(WeftFigure *figure, const char *name, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);

    if (weft_view_find(name)) {
        figure->view = weft_view_find(name);
        return TRUE;
    }
    for (const WeftView *const *view = weft_views; *view; view++)
        g_string_append_printf(names, "%s%s", names->len ? ", " : "", (*view)->name);

    g_auto(GStrv) words = g_strsplit(names->str, ", ", -1);
    const char *nearest = weft_text_find_nearest(name, (const char *const *)words);
    g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_VALUE,
                nearest ? _("There is no view “%s”; did you mean “%s”?")
                        : _("There is no view “%s”; the views are: %s."),
                name, nearest ? nearest : names->str);
    return FALSE;
}

/* 0 for pixels. */
static double
get_points(const char *unit)
{
    static const struct {
        const char *symbol;
        double points;
    } units[] = {
        {"mm", POINTS_PER_MM}, {"cm", 10 * POINTS_PER_MM}, {"in", POINTS_PER_INCH}, {"pt", 1}};

    for (guint i = 0; i < G_N_ELEMENTS(units); i++) {
        if (g_ascii_strcasecmp(units[i].symbol, unit) == 0)
            return units[i].points;
    }
    return 0;
}

static gboolean
is_side(double length, gboolean is_physical, double least_pixels)
{
    return is_physical
               ? length >= MIN_SIDE_MM * POINTS_PER_MM && length <= MAX_SIDE_MM * POINTS_PER_MM
               : length >= least_pixels && length <= MAX_SIDE && length == floor(length);
}

static gboolean
set_size(WeftFigure *figure, const char *option, const char *text, GError **error)
{
    g_auto(GStrv) parts = g_regex_split_simple("^ *" LENGTH " *(?:x|×) *" LENGTH " *$", text,
                                               G_REGEX_CASELESS | G_REGEX_RAW, 0);

    if (!*text) {
        figure->width = figure->height = 0;
        figure->is_physical = FALSE;
        return TRUE;
    }
    if (g_strv_length(parts) > 4) {
        const double height_unit = get_points(parts[4]);
        const double width_unit = *parts[2] ? get_points(parts[2]) : height_unit;
        const double width = g_ascii_strtod(parts[1], NULL) * (width_unit > 0 ? width_unit : 1);
        const double height = g_ascii_strtod(parts[3], NULL) * (height_unit > 0 ? height_unit : 1);

        if ((width_unit > 0) == (height_unit > 0) && is_side(width, width_unit > 0, MIN_WIDTH) &&
            is_side(height, width_unit > 0, MIN_HEIGHT)) {
            figure->width = width;
            figure->height = height;
            figure->is_physical = width_unit > 0;
            return TRUE;
        }
    }
    g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_VALUE,
                _("%s takes a size from %dx%d to %dx%d pixels, or one such as 85x60mm, not “%s”."),
                option, MIN_WIDTH, MIN_HEIGHT, MAX_SIDE, MAX_SIDE, text);
    return FALSE;
}

static gboolean
set_number(double *number, const char *unit, WeftBounds bounds, const char *option,
           const char *text, GError **error)
{
    *number = 0;
    return !*text || weft_values_parse_number(option, text, unit, (double)bounds.least,
                                              (double)bounds.most, number, error);
}

static gboolean
set_duration(WeftFigure *figure, const char *option, const char *text, GError **error)
{
    double seconds = 0;

    if (*text && !weft_values_parse_time(option, text, &seconds, error))
        return FALSE;
    if (*text && (seconds < MIN_FILM_SECONDS || seconds > MAX_FILM_SECONDS)) {
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_VALUE,
                    _("%s takes the length of the film, from 0.1s to an hour, not “%s”."), option,
                    text);
        return FALSE;
    }
    figure->seconds = seconds;
    return TRUE;
}

gboolean
weft_figure_set(WeftFigure *figure, const char *key, const char *option, const char *text,
                GError **error)
{
    if (g_str_equal(key, "view"))
        return set_view(figure, text, error);
    if (g_str_equal(key, "size"))
        return set_size(figure, option, text, error);
    if (g_str_equal(key, "font-size"))
        return set_number(&figure->font_points, "pt",
                          (WeftBounds){MIN_FONT_POINTS, MAX_FONT_POINTS}, option, text, error);
    if (g_str_equal(key, "dpi"))
        return set_number(&figure->dots_per_inch, "dpi",
                          (WeftBounds){MIN_DOTS_PER_INCH, MAX_DOTS_PER_INCH}, option, text, error);
    if (g_str_equal(key, "fps"))
        return set_number(&figure->frames_per_second, "fps", (WeftBounds){1, MAX_FRAMES_PER_SECOND},
                          option, text, error);
    if (g_str_equal(key, "duration"))
        return set_duration(figure, option, text, error);
    return weft_values_parse_choice(option, g_str_equal(text, "gray") ? "grey" : text, styles,
                                    &figure->style, error);
}

static char *
dup_number(double number)
{
    return number > 0 ? weft_values_dup_number(round(number * 1000) / 1000) : g_strdup("");
}

char *
weft_figure_dup_text(const WeftFigure *figure, const char *key)
{
    const double unit = figure->is_physical ? POINTS_PER_MM : 1;
    g_autofree char *width = dup_number(figure->width / unit);
    g_autofree char *height = dup_number(figure->height / unit);

    if (g_str_equal(key, "view"))
        return g_strdup(figure->view->name);
    if (g_str_equal(key, "size"))
        return *width ? g_strconcat(width, "x", height, figure->is_physical ? "mm" : "", NULL)
                      : g_strdup("");
    if (g_str_equal(key, "style"))
        return g_strdup(styles[figure->style]);
    if (g_str_equal(key, "fps") || g_str_equal(key, "duration"))
        return dup_number(g_str_equal(key, "fps") ? figure->frames_per_second : figure->seconds);
    return dup_number(g_str_equal(key, "dpi") ? figure->dots_per_inch : figure->font_points);
}

double
weft_figure_get_zoom(const WeftFigure *figure)
{
    if (figure->is_physical)
        return (figure->font_points > 0 ? figure->font_points : PRINT_FONT_POINTS) /
               WEFT_SMALL_TEXT_PIXELS;
    return figure->font_points > 0
               ? figure->font_points * PIXELS_PER_INCH / POINTS_PER_INCH / WEFT_SMALL_TEXT_PIXELS
               : 1;
}

double
weft_figure_get_density(const WeftFigure *figure)
{
    if (figure->is_physical)
        return (figure->dots_per_inch > 0 ? figure->dots_per_inch : PRINT_DOTS_PER_INCH) /
               POINTS_PER_INCH;
    return figure->dots_per_inch > 0 ? figure->dots_per_inch / PIXELS_PER_INCH : 1;
}
