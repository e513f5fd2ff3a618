/* Lays out and paints 1920x1080 frames of a view as the window does, with the whole run in view.
 * It jumps about the run, so that each frame is a seek.
 * Prints the median and the 99th percentile in milliseconds, and then the median of the dearest
 * tenth of the run over that of the cheapest.
 *
 *   animation TRACE VIEW */
#include "config.h"

#include "layout/memo.h"
#include "render/export.h"
#include "render/painter.h"
#include "trace/model-reader.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define GOLDEN_SHARE 0.6180339887498949

enum {
    WIDTH = 1920,
    HEIGHT = 1080,
    N_PARTS = 10,
    FRAMES_PER_PART = 60,
    N_FRAMES = N_PARTS * FRAMES_PER_PART,
};

static double
time_frame(const WeftView *view, const WeftRequest *request, cairo_surface_t *image)
{
    const WeftPainter painter = {weft_typesetter_get(WEFT_EXPORT_FONT), WEFT_STYLE_LIGHT};
    const gint64 start = g_get_monotonic_time();
    WeftScene *scene = weft_view_lay_out(view, request);

    weft_painter_paint_image(&painter, scene, image);
    weft_scene_free(scene);
    return (double)(g_get_monotonic_time() - start) / 1000;
}

static int
compare_times(const void *a, const void *b)
{
    return WEFT_COMPARE(*(const double *)a, *(const double *)b);
}

static void
report(double *times)
{
    double cheapest = INFINITY;
    double dearest = 0;

    for (double *part = times; part < times + N_FRAMES; part += FRAMES_PER_PART) {
        qsort(part, FRAMES_PER_PART, sizeof *part, compare_times);
        cheapest = MIN(cheapest, part[FRAMES_PER_PART / 2]);
        dearest = MAX(dearest, part[FRAMES_PER_PART / 2]);
    }
    qsort(times, N_FRAMES, sizeof *times, compare_times);
    printf("%.1f %.1f %.2f\n", times[N_FRAMES / 2], times[N_FRAMES * 99 / 100], dearest / cheapest);
}

int
main(int argc, char **argv)
{
    g_autoptr(WeftModel) model = argc == 3 ? weft_model_read(argv[1], NULL, NULL) : NULL;
    const WeftView *view = model ? weft_view_find(argv[2]) : NULL;
    g_autoptr(cairo_surface_t) image = weft_painter_new_image(WIDTH, HEIGHT, 1);
    g_autoptr(WeftMemo) memo = weft_memo_new();
    double times[N_FRAMES];

    if (!view) {
        fputs("usage: animation TRACE VIEW\n", stderr);
        return EXIT_FAILURE;
    }

    g_autoptr(WeftDiagnosis) diagnosis =
        view->needs ? weft_diagnosis_new(model, view->needs, NULL) : NULL;
    WeftRequest request = {model,
                           weft_settings_for_whole_run(model),
                           WIDTH,
                           HEIGHT,
                           1,
                           weft_typesetter_get_measurer(weft_typesetter_get(WEFT_EXPORT_FONT)),
                           .memo = memo,
                           .diagnosis = diagnosis,
                           .allows_draft = TRUE};
    time_frame(view, &request, image);
    for (guint frame = 0; frame < N_FRAMES; frame++) {
        const guint part = frame * 7 % N_PARTS;

        request.settings.playhead_s =
            request.settings.to_s * (part + fmod(frame * GOLDEN_SHARE, 1)) / N_PARTS;
        times[part * FRAMES_PER_PART + frame / N_PARTS] = time_frame(view, &request, image);
    }
    report(times);
    return EXIT_SUCCESS;
}
