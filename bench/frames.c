/* Lays out and paints 1920x1080 timelines as the window does, while zooming from the whole run to
 * nanoseconds about several points, and panning on the way. Prints the median, the 99th
 * percentile and the worst, in milliseconds.
 *
 *   frames TRACE [rows]
 *
 * With "rows", it also zooms from all rows to a few, and scrolls them. */
#include "config.h"

#include "layout/memo.h"
#include "render/export.h"
#include "render/painter.h"
#include "trace/model-reader.h"

#include <stdio.h>
#include <stdlib.h>

#define ZOOM_STEP 1.4
#define PAN_STEP 0.04
#define NARROWEST_S 1e-7

enum {
    WIDTH = 1920,
    HEIGHT = 1080,
    N_DIVES = 4,
    PANS_PER_ZOOM = 3,
    FEWEST_ROWS = 16,
};

typedef struct {
    WeftRequest request;
    WeftPainter painter;
    cairo_surface_t *image;
    GArray *milliseconds;
} Bench;

static void
draw_frame(Bench *bench, double from_s, double range_s)
{
    gint64 start = g_get_monotonic_time();

    bench->request.settings.from_s = from_s;
    bench->request.settings.to_s = from_s + range_s;

    WeftScene *scene = weft_view_lay_out(&weft_timeline_view, &bench->request);
    weft_painter_paint_image(&bench->painter, scene, bench->image);
    weft_scene_free(scene);

    double milliseconds = (double)(g_get_monotonic_time() - start) / 1000;
    g_array_append_val(bench->milliseconds, milliseconds);
    g_debug("%g s and %.0f rows in view: %.1f ms", range_s, bench->request.settings.rows.n_visible,
            milliseconds);
}

static void
dive(Bench *bench, double duration_s, double share)
{
    double range_s = duration_s;

    while (range_s > NARROWEST_S) {
        for (int pan = 0; pan <= PANS_PER_ZOOM; pan++)
            draw_frame(bench,
                       MIN((duration_s - range_s) * share + range_s * PAN_STEP * pan,
                           duration_s - range_s),
                       range_s);
        range_s /= ZOOM_STEP;
    }
}

static void
dive_into_rows(Bench *bench, double duration_s, double share)
{
    const double n_rows = bench->request.model->n_locations;
    double n_visible = n_rows;

    while (n_visible > FEWEST_ROWS) {
        for (int pan = 0; pan <= PANS_PER_ZOOM; pan++) {
            bench->request.settings.rows =
                (WeftScroll){(n_rows - n_visible) * share + n_visible * PAN_STEP * pan, n_visible};
            draw_frame(bench, 0, duration_s);
        }
        n_visible /= ZOOM_STEP;
    }
}

static int
compare_times(gconstpointer a, gconstpointer b)
{
    return WEFT_COMPARE(*(const double *)a, *(const double *)b);
}

int
main(int argc, char **argv)
{
    g_autoptr(WeftModel) model = argc == 2 || (argc == 3 && g_str_equal(argv[2], "rows"))
                                     ? weft_model_read(argv[1], NULL, NULL)
                                     : NULL;
    WeftTypesetter *typesetter = weft_typesetter_get(WEFT_EXPORT_FONT);
    g_autoptr(cairo_surface_t) image = weft_painter_new_image(WIDTH, HEIGHT, 1);
    g_autoptr(GArray) times = g_array_new(FALSE, FALSE, sizeof(double));

    if (!model) {
        fputs("usage: frames TRACE [rows]\n", stderr);
        return EXIT_FAILURE;
    }

    const WeftSettings whole = weft_settings_for_whole_run(model);
    g_autoptr(WeftDiagnosis) diagnosis = weft_diagnosis_new(model, WEFT_DIAGNOSE_WAITS, NULL);
    g_autoptr(WeftMemo) memo = weft_memo_new();
    Bench bench = {{model, whole, WIDTH, HEIGHT, 1, weft_typesetter_get_measurer(typesetter),
                    .memo = memo, .diagnosis = diagnosis, .allows_draft = TRUE},
                   {typesetter, WEFT_STYLE_LIGHT},
                   image,
                   times};
    for (int i = 0; i < N_DIVES; i++)
        (argc == 3 ? dive_into_rows : dive)(&bench, whole.to_s, (i + 0.37) / N_DIVES);

    g_array_sort(times, compare_times);
    printf("%.1f %.1f %.1f\n", g_array_index(times, double, times->len / 2),
           g_array_index(times, double, times->len * 99 / 100),
           g_array_index(times, double, times->len - 1));
    return EXIT_SUCCESS;
}
