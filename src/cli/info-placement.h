/* The part of `weft info` that tells where and how the program ran. */
#pragma once

#include "cli/json.h"

void weft_info_print_placement(const WeftModel *model);
void weft_info_add_placement(JsonBuilder *json, const WeftModel *model);
