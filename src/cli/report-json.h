#pragma once

#include "layout/findings/findings.h"

/* @efficiency may be that of a range. */
void weft_report_print_json(const WeftDiagnosis *diagnosis, const WeftEfficiency *efficiency,
                            const GPtrArray *warnings);
