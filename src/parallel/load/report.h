#pragma once

#include "parallel/load/load.h"

void weft_load_report_print(const WeftLoadOptions *options, const WeftLoadOutcome *outcome);
