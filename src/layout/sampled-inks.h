/* The functions that samples find most in the whole run get an ink each, in every view the same. */
#pragma once

#include "layout/legend.h"

typedef struct {
    GArray *functions; /* of WeftSampledFunction */
} WeftSampledInks;

WeftSampledInks weft_sampled_inks_choose(const WeftRequest *request);
void weft_sampled_inks_clear(WeftSampledInks *inks);

WeftInk weft_sampled_inks_get(const WeftSampledInks *inks, WeftRegionId region);
void weft_sampled_inks_add_to_legend(const WeftSampledInks *inks, WeftLegend *legend);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeftSampledInks, weft_sampled_inks_clear)
