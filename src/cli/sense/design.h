/* Makes an experiment of the options of `weft sense`. */
#pragma once

#include "analysis/sensitivity/experiment.h"

/* As they were given; any may be NULL. */
typedef struct {
    char *name;
    char *repeats;
    char *seed;
    char *latencies;
    char *bandwidths;
    char *loads;
    char *load_launcher;
    char *load_options;
} WeftDesign;

void weft_design_clear(WeftDesign *design);

/* Every error is one of usage. */
WeftExperiment *weft_design_make(const WeftDesign *design, GStrv command, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeftDesign, weft_design_clear)
