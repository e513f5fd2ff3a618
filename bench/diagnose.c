/* Loads a trace and works out all that `weft report` does: with the patterns, or without. */
#include "config.h"

#include "analysis/diagnosis/diagnosis.h"
#include "trace/model-reader.h"

#include <stdio.h>
#include <stdlib.h>

int
main(int argc, char **argv)
{
    g_autoptr(WeftModel) model = argc == 3 ? weft_model_read(argv[1], NULL, NULL) : NULL;

    if (!model) {
        fputs("usage: diagnose TRACE with|without\n", stderr);
        return EXIT_FAILURE;
    }

    const gboolean has_patterns = g_str_equal(argv[2], "with");
    g_autoptr(WeftDiagnosis) diagnosis = weft_diagnosis_new(
        model, has_patterns ? WEFT_DIAGNOSE_REPORT : WEFT_DIAGNOSE_REPORT & ~WEFT_DIAGNOSE_PATTERNS,
        NULL);
    /* Each trace of the benchmark has one. */
    return !has_patterns || diagnosis->patterns.list->len == 1 ? EXIT_SUCCESS : EXIT_FAILURE;
}
