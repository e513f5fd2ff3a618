#include "config.h"

#include "render/export.h"

#include "layout/totals.h"
#include "render/film.h"
#include "render/painter.h"
#include "render/png.h"
#include "trace/error.h"
#include "trace/files.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <errno.h>
#include <glib/gi18n.h>
#include <math.h>

/* In logical pixels. A list gets the height that it needs. */
#define DEFAULT_WIDTH 1600.0
#define MIN_DEFAULT_HEIGHT 240.0
#define MAX_DEFAULT_HEIGHT 1000.0
#define MAX_LIST_HEIGHT 8000.0
#define POINTS_PER_INCH 72.0
#define PIXELS_PER_INCH 96.0
#define MAX_IMAGE_SIDE 32767.0
#define MAX_IMAGE_PIXELS (16384.0 * 16384.0)

gboolean
weft_export_check(const char *path, const WeftView *view, GError **error)
{
    WeftFormat format;

    return weft_format_find(path, view, &format, error) &&
           (weft_format_is_film(format) ? weft_film_check(path, format, error)
                                        : weft_files_check_target(path, error));
}

WeftRequest
weft_export_plan(const WeftFigure *figure, const WeftRequest *content)
{
    const double zoom = weft_figure_get_zoom(figure);
    const WeftView *view = figure->view;
    WeftRequest request = *content;

    request.width = figure->width / zoom;
    request.height = figure->height / zoom;
    request.scale = zoom * weft_figure_get_density(figure);
    request.measurer = weft_typesetter_get_measurer(weft_typesetter_get(WEFT_EXPORT_FONT));
    if (figure->width == 0) {
        request.width = view->natural_width > 0 ? view->natural_width : DEFAULT_WIDTH;
        request.height = ceil(weft_view_get_natural_height(view, &request));
        request.height =
            CLAMP(request.height, MIN_DEFAULT_HEIGHT,
                  view->scroll_offset && view->write_table ? MAX_LIST_HEIGHT : MAX_DEFAULT_HEIGHT);
    }
    return request;
}

static cairo_status_t
append_bytes(void *closure, const unsigned char *bytes, unsigned int length)
{
    g_byte_array_append(closure, bytes, length);
    return CAIRO_STATUS_SUCCESS;
}

static cairo_status_t
paint_image(const WeftPainter *painter, const WeftScene *scene, const WeftFigure *figure,
            double scale, GBytes **bytes)
{
    g_autoptr(cairo_surface_t) image = weft_painter_new_image(scene->width, scene->height, scale);

    if (cairo_surface_status(image) != CAIRO_STATUS_SUCCESS)
        return cairo_surface_status(image);
    weft_painter_paint_image(painter, scene, image);
    *bytes = weft_png_encode(image, weft_figure_get_density(figure) *
                                        (figure->is_physical ? POINTS_PER_INCH : PIXELS_PER_INCH));
    return *bytes ? CAIRO_STATUS_SUCCESS : CAIRO_STATUS_NO_MEMORY;
}

static cairo_status_t
paint_document(const WeftPainter *painter, const WeftScene *scene, const WeftFigure *figure,
               WeftFormat format, GBytes **bytes)
{
    const double zoom = weft_figure_get_zoom(figure);
    GByteArray *document = g_byte_array_new();
    g_autoptr(cairo_surface_t) surface =
        (format == WEFT_FORMAT_SVG ? cairo_svg_surface_create_for_stream
                                   : cairo_pdf_surface_create_for_stream)(
            append_bytes, document, scene->width * zoom, scene->height * zoom);
    g_autoptr(cairo_t) cairo = cairo_create(surface);

#if CAIRO_VERSION >= CAIRO_VERSION_ENCODE(1, 16, 0)
    if (format == WEFT_FORMAT_SVG)
        cairo_svg_surface_set_document_unit(surface, figure->is_physical ? CAIRO_SVG_UNIT_PT
                                                                         : CAIRO_SVG_UNIT_PX);
#endif
    cairo_scale(cairo, zoom, zoom);
    weft_painter_paint(painter, scene, cairo);
    cairo_surface_finish(surface);
    *bytes = g_byte_array_free_to_bytes(document);
    return cairo_status(cairo) != CAIRO_STATUS_SUCCESS ? cairo_status(cairo)
                                                       : cairo_surface_status(surface);
}

static gboolean
write_bytes(const WeftRequest *request, const char *path, const char *bytes, gsize length,
            GError **error)
{
    WeftDraft draft;

    if (!weft_draft_open(&draft, path, error))
        return FALSE;

    const int error_number = weft_draft_add(&draft, bytes, length);
    if (!request->progress || !weft_progress_is_cancelled(request->progress))
        return weft_draft_close(&draft, error_number, error);
    weft_draft_close(&draft, ECANCELED, NULL);
    g_set_error_literal(error, WEFT_ERROR, WEFT_ERROR_CANCELLED, g_strerror(ECANCELED));
    return FALSE;
}

gboolean
weft_export_write(const WeftFigure *figure, const WeftRequest *request, const char *path,
                  char **empty_reason, GError **error)
{
    const WeftPainter painter = {weft_typesetter_get(WEFT_EXPORT_FONT), figure->style};
    g_autoptr(GBytes) bytes = NULL;
    WeftFormat format;

    if (!weft_format_find(path, figure->view, &format, error))
        return FALSE;
    if (format == WEFT_FORMAT_CSV || format == WEFT_FORMAT_DOT) {
        g_autofree char *text = format == WEFT_FORMAT_CSV
                                    ? weft_view_dup_table(figure->view, request)
                                    : weft_view_dup_dot(figure->view, request);

        if (format == WEFT_FORMAT_DOT || weft_totals_explain_lack(figure->view, request)) {
            g_autoptr(WeftScene) scene = weft_view_lay_out(figure->view, request);

            *empty_reason = g_strdup(scene->empty_reason);
        }
        return write_bytes(request, path, text, strlen(text), error);
    }
    if (MAX(request->width, request->height) * request->scale > MAX_IMAGE_SIDE ||
        request->width * request->height * request->scale * request->scale > MAX_IMAGE_PIXELS)
        return weft_files_fail_to_write(
            path,
            _("it would have more pixels than the limit of 16384 × 16384, or 32767 on a side"),
            error);

    if (weft_format_is_film(format))
        return weft_film_write(figure, request, format, path, empty_reason, error);

    g_autoptr(WeftScene) scene = weft_view_lay_out(figure->view, request);
    weft_view_lay_out_overlay(figure->view, request, scene, scene);
    *empty_reason = g_strdup(scene->empty_reason);

    const cairo_status_t status = format == WEFT_FORMAT_PNG
                                      ? paint_image(&painter, scene, figure, request->scale, &bytes)
                                      : paint_document(&painter, scene, figure, format, &bytes);
    if (status != CAIRO_STATUS_SUCCESS)
        return weft_files_fail_to_write(path, cairo_status_to_string(status), error);
    return write_bytes(request, path, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes),
                       error);
}
