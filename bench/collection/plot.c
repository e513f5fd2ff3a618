/* The study's figure: four panels with logarithmic axes. */
#include "config.h"

#include "study.h"

#include "render/export.h"

#include <cairo-svg.h>
#include <math.h>
#include <pango/pangocairo.h>

enum {
    PANEL_WIDTH = 320,
    PANEL_HEIGHT = 210,
    LEFT = 66,
    GAP = 78,
    TOP = 66,
    WIDTH = LEFT + 2 * PANEL_WIDTH + GAP + 22,
    HEIGHT = TOP + 2 * PANEL_HEIGHT + GAP + 48,
    TEXT_PIXELS = 12,
    PNG_SCALE = 2,
    INK = 0x241F31,
    GRID = 0xE3E2E0,
};

/* From Okabe and Ito's palette, which the colour-blind can tell apart. */
static const guint32 structure_colours[] = {0xD55E00, 0x0072B2, 0x009E73};
static const char *const structure_labels[] = {"Two-level", "Static tree", "Dynamic tree"};

typedef struct {
    cairo_t *cairo;
    double x;
    double y;
    /* The ends of the axes: exponents of 2, and of 10. */
    int left;
    int right;
    int bottom;
    int top;
    gboolean is_by_fan_out;
} Panel;

typedef enum {
    MARK_SIMULATED,
    MARK_MEASURED,
} Mark;

static void
set_colour(cairo_t *cairo, guint32 colour)
{
    cairo_set_source_rgb(cairo, (colour >> 16) / 255.0, (colour >> 8 & 0xFF) / 255.0,
                         (colour & 0xFF) / 255.0);
}

/* @align is the share of it that lies left of @x. Returns its width. */
static double
draw_text(cairo_t *cairo, double x, double y, double align, const char *markup)
{
    PangoLayout *layout = pango_cairo_create_layout(cairo);
    PangoFontDescription *font = pango_font_description_from_string(WEFT_EXPORT_FONT);
    int width;
    int height;

    pango_font_description_set_absolute_size(font, TEXT_PIXELS * PANGO_SCALE);
    pango_layout_set_font_description(layout, font);
    pango_layout_set_markup(layout, markup, -1);
    pango_layout_get_pixel_size(layout, &width, &height);
    set_colour(cairo, INK);
    cairo_move_to(cairo, x - align * width, y - height / 2.0);
    pango_cairo_show_layout(cairo, layout);
    cairo_new_path(cairo);
    pango_font_description_free(font);
    g_object_unref(layout);
    return width;
}

static void
draw_line(cairo_t *cairo, double x, double y, double to_x, double to_y, double width)
{
    cairo_set_line_width(cairo, width);
    cairo_move_to(cairo, x, y);
    cairo_line_to(cairo, to_x, to_y);
    cairo_stroke(cairo);
}

static void
draw_mark(cairo_t *cairo, double x, double y, Mark mark)
{
    cairo_set_line_width(cairo, 1.1);
    cairo_arc(cairo, x, y, mark == MARK_MEASURED ? 2.6 : 4.8, 0, 2 * G_PI);
    if (mark == MARK_MEASURED)
        cairo_fill(cairo);
    else
        cairo_stroke(cairo);
}

/* The axis has a little room at both ends. */
static double
to_x(const Panel *panel, double count)
{
    const double share = (log2(count) - panel->left) / (panel->right - panel->left);

    return panel->x + PANEL_WIDTH * (0.04 + 0.92 * share);
}

static double
to_y(const Panel *panel, double seconds)
{
    return panel->y + PANEL_HEIGHT * (panel->top - log10(seconds)) / (panel->top - panel->bottom);
}

static char *
dup_count(guint count)
{
    if (count >= 1 << 20)
        return g_strdup_printf("%u Mi", count >> 20);
    return count >= 1 << 10 ? g_strdup_printf("%u Ki", count >> 10) : g_strdup_printf("%u", count);
}

static void
draw_axes(const Panel *panel, int step, const char *title)
{
    cairo_t *cairo = panel->cairo;
    const double floor_y = panel->y + PANEL_HEIGHT;

    for (int power = panel->left; power <= panel->right; power += step) {
        g_autofree char *label = dup_count(1U << power);
        const double x = to_x(panel, 1U << power);

        set_colour(cairo, GRID);
        draw_line(cairo, x, panel->y, x, floor_y, 0.7);
        draw_text(cairo, x, floor_y + 12, 0.5, label);
    }
    for (int power = panel->bottom; power <= panel->top; power++) {
        g_autofree char *label = g_strdup_printf("%g", pow(10, power));
        const double y = to_y(panel, pow(10, power));

        set_colour(cairo, GRID);
        draw_line(cairo, panel->x, y, panel->x + PANEL_WIDTH, y, 0.7);
        draw_text(cairo, panel->x - 6, y, 1, label);
    }
    cairo_rectangle(cairo, panel->x, panel->y, PANEL_WIDTH, PANEL_HEIGHT);
    cairo_stroke(cairo);
    draw_text(cairo, panel->x, panel->y - 14, 0, title);
    draw_text(cairo, panel->x + PANEL_WIDTH / 2.0, floor_y + 30, 0.5,
              panel->is_by_fan_out ? "Fan-out" : "Ranks");
    cairo_save(cairo);
    cairo_translate(cairo, panel->x - 50, panel->y + PANEL_HEIGHT / 2.0);
    cairo_rotate(cairo, -G_PI / 2);
    draw_text(cairo, 0, 0, 0.5, "From asking to merged data (s)");
    cairo_restore(cairo);
}

/* Those results that are like @like in all but what the axis shows. The dynamic tree is dashed,
 * since it often lies on the static one. */
static void
draw_series(const Panel *panel, const GArray *results, Setting like)
{
    cairo_t *cairo = panel->cairo;
    const Result *last = NULL;
    double last_x = 0;

    for (guint i = 0; i < results->len; i++) {
        const Result *result = &g_array_index(results, Result, i);
        const Setting *setting = &result->setting;
        const double x = to_x(panel, panel->is_by_fan_out ? setting->fan_out : setting->n_ranks);

        if (setting->structure != like.structure || setting->is_uneven != like.is_uneven ||
            (panel->is_by_fan_out && setting->n_ranks != like.n_ranks))
            continue;
        if (!last && panel->is_by_fan_out) {
            g_autofree char *count = dup_count(setting->n_ranks);
            g_autofree char *label = g_strconcat(count, " ranks", NULL);

            draw_text(cairo, x - 4, to_y(panel, result->modelled) - 15, 0, label);
        }
        set_colour(cairo, structure_colours[setting->structure]);
        cairo_set_dash(cairo, &(double){5}, setting->structure == STRUCTURE_DYNAMIC, 0);
        if (last)
            draw_line(cairo, last_x, to_y(panel, last->modelled), x, to_y(panel, result->modelled),
                      1.5);
        cairo_set_dash(cairo, NULL, 0, 0);
        draw_mark(cairo, x, to_y(panel, result->simulated), MARK_SIMULATED);
        if (result->measured > 0)
            draw_mark(cairo, x, to_y(panel, result->measured), MARK_MEASURED);
        last = result;
        last_x = x;
    }
}

static Panel
fit_panel(cairo_t *cairo, guint number, const GArray *results, gboolean is_by_fan_out)
{
    const guint column = number % 2;
    const guint row = number / 2;
    Panel panel = {cairo,
                   LEFT + column * (PANEL_WIDTH + GAP),
                   TOP + row * (PANEL_HEIGHT + GAP),
                   G_MAXINT,
                   G_MININT,
                   G_MAXINT,
                   G_MININT,
                   is_by_fan_out};

    for (guint i = 0; i < results->len; i++) {
        const Result *result = &g_array_index(results, Result, i);
        const int power =
            g_bit_nth_msf(is_by_fan_out ? result->setting.fan_out : result->setting.n_ranks, -1);

        panel.left = MIN(panel.left, power);
        panel.right = MAX(panel.right, power);
        panel.bottom = MIN(panel.bottom, (int)floor(log10(result->simulated / 1.1)));
        panel.top = MAX(panel.top, (int)ceil(log10(result->simulated * 1.1)));
    }
    return panel;
}

static void
draw_structures(cairo_t *cairo, guint number, const GArray *results, gboolean is_uneven)
{
    const guint n_cores = g_array_index(results, Result, 0).setting.n_cores;
    const Panel panel = fit_panel(cairo, number, results, FALSE);
    g_autofree char *cores = n_cores ? g_strdup_printf("Virtual ranks on %u cores", n_cores)
                                     : g_strdup("A core for each rank");
    g_autofree char *title = g_strdup_printf("<b>%c</b>  %s, %s load", 'a' + number, cores,
                                             is_uneven ? "uneven" : "even");

    draw_axes(&panel, n_cores ? 2 : 4, title);
    for (Structure structure = 0; structure < N_STRUCTURES; structure++)
        draw_series(&panel, results, (Setting){structure, .is_uneven = is_uneven});
}

static void
draw_fan_outs(cairo_t *cairo, const GArray *results)
{
    const Panel panel = fit_panel(cairo, 3, results, TRUE);

    draw_axes(&panel, 1, "<b>d</b>  A core for each rank, even load");
    for (guint i = 0; i < results->len; i++) {
        if (g_array_index(results, Result, i).setting.fan_out == WEFT_MIN_FAN_OUT)
            draw_series(&panel, results, g_array_index(results, Result, i).setting);
    }
}

static void
draw_legend(cairo_t *cairo)
{
    const double y = 18;
    double x = LEFT;

    for (Structure structure = 0; structure < N_STRUCTURES; structure++) {
        set_colour(cairo, structure_colours[structure]);
        draw_line(cairo, x, y, x + 12, y, 12);
        x += draw_text(cairo, x + 18, y, 0, structure_labels[structure]) + 38;
    }
    x = LEFT + PANEL_WIDTH + GAP;
    draw_line(cairo, x, y, x + 20, y, 1.5);
    x += draw_text(cairo, x + 26, y, 0, "Model") + 52;
    draw_mark(cairo, x, y, MARK_SIMULATED);
    x += draw_text(cairo, x + 11, y, 0, "Simulator") + 36;
    draw_mark(cairo, x, y, MARK_MEASURED);
    draw_text(cairo, x + 9, y, 0, "Real code");
}

gboolean
plot_write(const Results *results, const char *path)
{
    const gboolean is_png = g_str_has_suffix(path, ".png");
    cairo_surface_t *surface =
        is_png
            ? cairo_image_surface_create(CAIRO_FORMAT_RGB24, PNG_SCALE * WIDTH, PNG_SCALE * HEIGHT)
            : cairo_svg_surface_create(path, WIDTH, HEIGHT);
    cairo_t *cairo = cairo_create(surface);

    if (is_png)
        cairo_scale(cairo, PNG_SCALE, PNG_SCALE);
    cairo_set_source_rgb(cairo, 1, 1, 1);
    cairo_paint(cairo);
    draw_legend(cairo);
    draw_structures(cairo, 0, results->machine, FALSE);
    draw_structures(cairo, 1, results->machine, TRUE);
    draw_structures(cairo, 2, results->cluster, TRUE);
    draw_fan_outs(cairo, results->fan_outs);
    cairo_destroy(cairo);

    gboolean is_written =
        !is_png || cairo_surface_write_to_png(surface, path) == CAIRO_STATUS_SUCCESS;
    cairo_surface_finish(surface);
    is_written &= cairo_surface_status(surface) == CAIRO_STATUS_SUCCESS;
    cairo_surface_destroy(surface);
    return is_written;
}
