/* Where in their files accesses lie, against time: a band for each file. Accesses whose offsets are
 * not known have a band of their own, by rank. */
#pragma once

#include "analysis/files/file-sums.h"
#include "layout/view.h"

#define WEFT_INK_OVERLAP WEFT_INK_TEXT

/* Into @axis, with labels left of it. */
void weft_offsets_lay_out(const WeftRequest *request, const WeftScope *scope,
                          const WeftFileSums *sums, const WeftTimeAxis *axis, WeftScene *scene);
