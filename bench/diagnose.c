/* Prints the seconds that `weft report` takes without patterns, and those of their recognition
 * alone. In the real command the two overlap, so their ratio is an upper bound. */
#include "config.h"

#include "analysis/diagnosis/diagnosis.h"
#include "trace/model-reader.h"

#include <stdio.h>
#include <stdlib.h>

int
main(int argc, char **argv)
{
    const gint64 start = g_get_monotonic_time();
    g_autoptr(WeftModel) model = argc == 2 ? weft_model_read(argv[1], NULL, NULL) : NULL;
    WeftProgress progress = {0};

    if (!model) {
        fputs("usage: diagnose TRACE\n", stderr);
        return EXIT_FAILURE;
    }

    g_autoptr(WeftDiagnosis) diagnosis =
        weft_diagnosis_new(model, WEFT_DIAGNOSE_REPORT & ~WEFT_DIAGNOSE_PATTERNS, NULL);
    const gint64 middle = g_get_monotonic_time();
    diagnosis->files = weft_file_map_build(model, &progress);
    diagnosis->patterns =
        weft_patterns_find(&diagnosis->turns, &diagnosis->waits, &diagnosis->files, &progress);
    printf("%.3f %.3f\n", (double)(middle - start) / G_USEC_PER_SEC,
           (double)(g_get_monotonic_time() - middle) / G_USEC_PER_SEC);
    /* Each trace of the benchmark has one. */
    return diagnosis->patterns.list->len == 1 ? EXIT_SUCCESS : EXIT_FAILURE;
}
