/* A prediction in words, for the terminal, the plot and the window. */
#pragma once

#include "analysis/prediction/prediction.h"

/* "+20 µs" */
char *weft_forecast_dup_added_latency(double seconds);

/* "1.25 GB/s": in powers of ten, as networks are rated. */
char *weft_forecast_dup_bandwidth(double bytes_per_second);

/* "+12.5%" */
char *weft_forecast_dup_change(double from_s, double to_s);

/* The sentence that answers the question. */
char *weft_forecast_dup_verdict(const WeftPrediction *prediction);

/* For JSON: never translated. */
const char *weft_caveat_get_key(WeftCaveat caveat);
const char *weft_caveat_get_text(WeftCaveat caveat);
