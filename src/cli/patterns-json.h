#pragma once

#include "analysis/patterns/patterns.h"
#include "cli/json.h"

/* The member `patterns` of a report. */
void weft_json_add_patterns(JsonBuilder *json, const WeftModel *model,
                            const WeftPatterns *patterns);
