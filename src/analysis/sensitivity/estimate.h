/* Figures from repeated measurements, each with the interval that holds its true value at 95%. */
#pragma once

#include <glib.h>

/* NAN is what the measurements do not tell. One of each gives a value, and two an interval. */
typedef struct {
    double value;
    double low;
    double high;
} WeftEstimate;

/* All take arrays of positive doubles. Run times are skewed, so all go by logarithms. */
WeftEstimate weft_estimate_mean(const GArray *values);

/* Of the two geometric means, by Welch's t. */
WeftEstimate weft_estimate_ratio(const GArray *values, const GArray *base);

/* The coefficient of variation. It takes two for a value. */
WeftEstimate weft_estimate_spread(const GArray *values);
