/* The results of `weft sense`, for people and for scripts. Each takes an array of WeftSensitivity.
 */
#pragma once

#include "analysis/sensitivity/sensitivity.h"

void weft_sense_print_text(const GPtrArray *programs);
void weft_sense_print_json(const GPtrArray *programs);

/* "with 10 µs more latency"; "it ended with status 3" */
char *weft_sense_dup_condition(WeftCondition condition);
char *weft_sense_dup_failure(const char *failure);
