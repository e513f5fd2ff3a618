#pragma once

#include "layout/view.h"

#define WEFT_RULER_HEIGHT 30.0

/* Marks and labels above the axis's area, and faint lines through it. Far into a zoom the labels
 * count from a round time, which is named at the left. */
void weft_ruler_lay_out(const WeftRequest *request, const WeftTimeAxis *axis, WeftScene *scene);
