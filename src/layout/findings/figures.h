/* The figures of a diagnosis, for the report and the panel. Each leaves @details without a title if
 * it has nothing to say. */
#pragma once

#include "layout/details/details.h"

/* @title says of what time. */
void weft_figures_describe_efficiency(WeftDetails *details, const char *title,
                                      const WeftEfficiency *efficiency);
void weft_figures_describe_waits(WeftDetails *details, const WeftDiagnosis *diagnosis);
void weft_figures_describe_path(WeftDetails *details, const WeftDiagnosis *diagnosis);
void weft_figures_describe_loops(WeftDetails *details, const WeftDiagnosis *diagnosis);
