#pragma once

#include "layout/view.h"

/* The time of the request's prediction against the latency that is added. */
extern const WeftView weft_latency_plot_view;
