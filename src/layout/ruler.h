#pragma once

#include "layout/view.h"

#define WEFT_RULER_HEIGHT 30.0

/* Marks and labels above @bottom, and faint lines down through the axis's area. Far into a zoom the
 * labels count from a round time, which is named at the left. */
void weft_ruler_lay_out(const WeftRequest *request, const WeftTimeAxis *axis, double bottom,
                        WeftScene *scene);
