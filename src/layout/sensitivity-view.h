/* The results of `weft sense`: for each factor the slowdown of every program, and a map of which
 * suffer and which disturb. */
#pragma once

#include "analysis/sensitivity/sensitivity.h"
#include "layout/view.h"

/* It is not among weft_views, since it shows no trace. */
extern const WeftView weft_sensitivity_view;

/* "10 µs", "1 GB/s", "50%" */
char *weft_sensitivity_dup_level(WeftFactor factor, double level);
