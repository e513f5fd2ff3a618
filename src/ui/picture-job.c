#include "config.h"

#include "ui/picture-job.h"

#include <math.h>

static gboolean
has_size(cairo_surface_t *image, const WeftRequest *request)
{
    return image && weft_pixels_for_surface(image).scale == request->scale &&
           cairo_image_surface_get_width(image) == lround(request->width * request->scale) &&
           cairo_image_surface_get_height(image) == lround(request->height * request->scale);
}

void
weft_picture_job_run(WeftJob *job)
{
    WeftPictureJob *picture = (WeftPictureJob *)job;
    const WeftPainter painter = {weft_typesetter_get(picture->font_family), picture->style};
    WeftRequest *request = &picture->request;

    request->settings = job->settings;
    request->measurer = weft_typesetter_get_measurer(painter.typesetter);
    request->progress = &job->progress;
    request->memo = job->memo;
    picture->scene = weft_view_lay_out(picture->view, request);
    if (weft_progress_is_cancelled(&job->progress))
        return;
    if (!has_size(picture->image, request)) {
        cairo_surface_destroy(picture->image);
        picture->image = weft_painter_new_image(request->width, request->height, request->scale);
    }
    if (cairo_surface_status(picture->image) == CAIRO_STATUS_SUCCESS)
        weft_painter_paint_image(&painter, picture->scene, picture->image);
}

void
weft_picture_job_clear(WeftJob *job)
{
    WeftPictureJob *picture = (WeftPictureJob *)job;

    g_clear_pointer(&picture->scene, weft_scene_free);
    cairo_surface_destroy(picture->image);
}
