/* A scale of colours for figures, and its key. It is logarithmic where they span a wide range. */
#pragma once

#include "layout/view.h"

#define WEFT_HEAT_KEY_WIDTH 104.0

/* All zeros is a scale that has seen no figure. */
typedef struct {
    double least; /* of those above 0 */
    double most;
    char *(*dup_text)(double figure);
    gboolean is_always_linear;
    double palest; /* The share of the colours that is left out, where they would be too faint. */
} WeftHeat;

void weft_heat_include(WeftHeat *heat, double figure);
WeftInk weft_heat_get_ink(const WeftHeat *heat, double figure);

/* The figure at the weak end of the scale. */
double weft_heat_get_least(const WeftHeat *heat);

/* An upright bar with its labels. */
void weft_heat_lay_out_key(const WeftHeat *heat, const WeftRequest *request, WeftBox area,
                           WeftScene *scene);
