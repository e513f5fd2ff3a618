#pragma once

#include "layout/view.h"

/* The speed-up and the efficiencies of the request's comparison, over the number of ranks. */
void weft_scaling_plot_lay_out(const WeftRequest *request, WeftScene *scene);
void weft_scaling_plot_write_table(const WeftComparison *comparison, WeftCsv *csv);
