#pragma once

#include "analysis/diagnosis/comparison.h"

void weft_compare_print_text(const WeftComparison *comparison);
void weft_compare_print_json(const WeftComparison *comparison);
