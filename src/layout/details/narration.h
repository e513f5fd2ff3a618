#pragma once

#include "analysis/happenings.h"

/* "rank 3 sends 8 KiB to rank 4, tag 7" */
char *weft_narration_dup(const WeftModel *model, const WeftHappening *happening);
