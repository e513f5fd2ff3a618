/* Samples of call stacks, in words. */
#pragma once

#include "analysis/diagnosis/sampled.h"
#include "layout/details/details.h"

/* The place of a location's last step; outside MPI, the function that its last stack has. */
char *weft_stacks_dup_whereabouts(const WeftDiagnosis *diagnosis, WeftInstance last);

/* The names on its stack, from the innermost outwards. */
GPtrArray *weft_stacks_list_names(const WeftModel *model, const WeftStackGroup *group);

/* An array of WeftSampledFunction, for the main phase. */
GArray *weft_stacks_list_sampled(const WeftDiagnosis *diagnosis);

/* Both leave @details empty if there is nothing to say. */
void weft_stacks_describe_last(WeftDetails *details, const WeftDiagnosis *diagnosis);
void weft_stacks_describe_sampled(WeftDetails *details, const WeftDiagnosis *diagnosis);
