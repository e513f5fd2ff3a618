#pragma once

#include "analysis/patterns/pattern.h"

/* One at which its picture tells much. */
WeftTicks weft_pattern_choose_moment(const WeftPattern *pattern);
