/* The legend of an animation. It lists what the trace can show, not what one frame does, and keeps
 * room for the largest counts. So neither it nor the stage moves while playing. */
#pragma once

#include "layout/animation/sums.h"

typedef struct {
    const WeftRequest *request;
    const WeftColours *colours;
    const WeftLattice *lattice;
    gboolean is_topology;
    guint n_outliers;
    /* Without these it is only measured. */
    const WeftShow *show;
    const WeftSums *sums;
} WeftKeyContent;

/* Takes its room from the left or the bottom of *@area. It is drawn if there is a @scene. */
void weft_key_lay_out(const WeftKeyContent *content, WeftBox *area, WeftScene *scene);
