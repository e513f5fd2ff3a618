/* Lays out each summary of a whole run, and prints the seconds that each took.
 *
 *   summaries TRACE */
#include "config.h"

#include "render/export.h"
#include "trace/model-reader.h"

#include <stdio.h>
#include <stdlib.h>

int
main(int argc, char **argv)
{
    static const WeftView *const views[] = {&weft_matrix_view, &weft_profile_view,
                                            &weft_statistics_view, &weft_communicators_view};
    g_autoptr(WeftModel) model = argc == 2 ? weft_model_read(argv[1], NULL, NULL) : NULL;

    if (!model) {
        fputs("usage: summaries TRACE\n", stderr);
        return EXIT_FAILURE;
    }

    const WeftSettings whole = weft_settings_for_whole_run(model);
    for (guint i = 0; i < G_N_ELEMENTS(views); i++) {
        const WeftRequest request =
            weft_export_plan(&(WeftFigure){views[i], 1920, 1080}, &(WeftRequest){model, whole});
        const gint64 start = g_get_monotonic_time();

        weft_scene_free(weft_view_lay_out(views[i], &request));
        printf("%.4f ", (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC);
    }
    putchar('\n');
    return EXIT_SUCCESS;
}
