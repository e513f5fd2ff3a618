#include "config.h"

#include "render/export.h"

#include "render/painter.h"
#include "render/png.h"
#include "trace/error.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <unistd.h>

enum {
    FILE_MODE = 0666,
};

typedef struct {
    FILE *file;
    int error_number;
} Output;

gboolean
weft_export_find_format(const char *path, WeftFormat *format, GError **error)
{
    static const char *const endings[] = {
        [WEFT_FORMAT_PNG] = ".png", [WEFT_FORMAT_SVG] = ".svg", [WEFT_FORMAT_PDF] = ".pdf"};
    const char *ending = strrchr(path, '.');

    for (*format = 0; ending && *format < G_N_ELEMENTS(endings); ++*format) {
        if (g_ascii_strcasecmp(ending, endings[*format]) == 0)
            return TRUE;
    }
    g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_VALUE,
                _("The name “%s” must end in .png, .svg or .pdf."), path);
    return FALSE;
}

static gboolean
fail(const char *path, const char *cause, GError **error)
{
    g_set_error(error, WEFT_ERROR, WEFT_ERROR_UNWRITABLE, _("Cannot write “%s”: %s."), path, cause);
    return FALSE;
}

gboolean
weft_export_check_target(const char *path, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *inside = g_build_filename(folder, ".", NULL);

    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return fail(path, g_strerror(EISDIR), error);
    /* Renaming would replace a file that its owner has protected. */
    if (access(inside, W_OK) != 0 || (access(path, W_OK) != 0 && errno != ENOENT))
        return fail(path, g_strerror(errno), error);
    return TRUE;
}

static cairo_status_t
write_bytes(void *closure, const unsigned char *bytes, unsigned int length)
{
    Output *output = closure;

    if (fwrite(bytes, 1, length, output->file) == length)
        return CAIRO_STATUS_SUCCESS;
    output->error_number = errno;
    return CAIRO_STATUS_WRITE_ERROR;
}

static cairo_status_t
write_image(const WeftPainter *painter, const WeftScene *scene, Output *output)
{
    g_autoptr(cairo_surface_t) image = weft_painter_new_image(scene->width, scene->height, 1);

    if (cairo_surface_status(image) != CAIRO_STATUS_SUCCESS)
        return cairo_surface_status(image);
    weft_painter_paint_image(painter, scene, image);

    g_autoptr(GBytes) png = weft_png_encode(image);
    return png ? write_bytes(output, g_bytes_get_data(png, NULL), (guint)g_bytes_get_size(png))
               : CAIRO_STATUS_NO_MEMORY;
}

static cairo_status_t
write_document(const WeftPainter *painter, const WeftScene *scene, WeftFormat format,
               Output *output)
{
    g_autoptr(cairo_surface_t) surface =
        format == WEFT_FORMAT_SVG
            ? cairo_svg_surface_create_for_stream(write_bytes, output, scene->width, scene->height)
            : cairo_pdf_surface_create_for_stream(write_bytes, output, scene->width, scene->height);
    g_autoptr(cairo_t) cairo = cairo_create(surface);

#if CAIRO_VERSION >= CAIRO_VERSION_ENCODE(1, 16, 0)
    if (format == WEFT_FORMAT_SVG)
        cairo_svg_surface_set_document_unit(surface, CAIRO_SVG_UNIT_PX);
#endif
    weft_painter_paint(painter, scene, cairo);
    if (cairo_status(cairo) != CAIRO_STATUS_SUCCESS)
        return cairo_status(cairo);
    cairo_surface_finish(surface);
    return cairo_surface_status(surface);
}

static gboolean
write_scene(const WeftPainter *painter, const WeftScene *scene, WeftFormat format, const char *path,
            GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *temporary = g_build_filename(folder, ".weft-export-XXXXXX", NULL);
    int descriptor = g_mkstemp_full(temporary, O_WRONLY | O_CLOEXEC, FILE_MODE);
    Output output = {descriptor < 0 ? NULL : fdopen(descriptor, "wb"), 0};

    if (!output.file)
        return fail(path, g_strerror(errno), error);

    cairo_status_t status = format == WEFT_FORMAT_PNG
                                ? write_image(painter, scene, &output)
                                : write_document(painter, scene, format, &output);
    if (fclose(output.file) != 0)
        output.error_number = errno;
    if (status == CAIRO_STATUS_SUCCESS && output.error_number == 0) {
        if (g_rename(temporary, path) == 0)
            return TRUE;
        output.error_number = errno;
    }
    g_unlink(temporary);
    return fail(path,
                output.error_number ? g_strerror(output.error_number)
                                    : cairo_status_to_string(status),
                error);
}

gboolean
weft_export_write(const WeftView *view, WeftRequest request, WeftTypesetter *typesetter,
                  const char *path, char **empty_reason, GError **error)
{
    const WeftPainter painter = {typesetter, &weft_light_palette};
    WeftFormat format;

    if (!weft_export_find_format(path, &format, error) || !weft_export_check_target(path, error))
        return FALSE;

    request.measurer = weft_typesetter_get_measurer(typesetter);
    request.scale = 1;

    g_autoptr(WeftScene) scene = weft_view_lay_out(view, &request);
    weft_view_lay_out_playhead(view, &request, scene, scene);
    *empty_reason = g_strdup(scene->empty_reason);
    return write_scene(&painter, scene, format, path, error);
}
