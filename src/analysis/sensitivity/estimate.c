#include "config.h"

#include "analysis/sensitivity/estimate.h"

#include <math.h>

#define NORMAL_QUANTILE 1.959964

/* By degrees of freedom, from 1. Beyond these, the usual series are good to a percent. */
static const struct {
    double t;
    double chi_low;
    double chi_high;
} quantiles[] = {
    {12.706, 0.000982, 5.024}, {4.303, 0.0506, 7.378},  {3.182, 0.2158, 9.348},
    {2.776, 0.4844, 11.143},   {2.571, 0.8312, 12.833}, {2.447, 1.2373, 14.449},
    {2.365, 1.6899, 16.013},   {2.306, 2.1797, 17.535},
};

typedef struct {
    double count;
    double mean;
    double variance;
} Logarithms;

static Logarithms
sum_up(const GArray *values)
{
    Logarithms logs = {values->len, values->len > 0 ? 0 : NAN, values->len > 1 ? 0 : NAN};

    for (guint i = 0; i < values->len; i++)
        logs.mean += log(g_array_index(values, double, i)) / logs.count;
    for (guint i = 0; i < values->len && values->len > 1; i++)
        logs.variance +=
            pow(log(g_array_index(values, double, i)) - logs.mean, 2) / (logs.count - 1);
    return logs;
}

/* Part of a degree does not count, which errs on the wide side. */
static double
find_t(double freedom)
{
    const double z = NORMAL_QUANTILE;

    freedom = floor(freedom + 1e-9);
    if (!(freedom >= 1))
        return NAN;
    if (freedom <= (guint)G_N_ELEMENTS(quantiles))
        return quantiles[(guint)freedom - 1].t;
    return z + (pow(z, 3) + z) / (4 * freedom) +
           (5 * pow(z, 5) + 16 * pow(z, 3) + 3 * z) / (96 * freedom * freedom);
}

/* After Wilson and Hilferty. @side is -1 or 1. */
static double
find_chi(guint freedom, int side)
{
    const double ninth = 2.0 / (9 * freedom);

    if (freedom <= G_N_ELEMENTS(quantiles))
        return side < 0 ? quantiles[freedom - 1].chi_low : quantiles[freedom - 1].chi_high;
    return freedom * pow(1 - ninth + side * NORMAL_QUANTILE * sqrt(ninth), 3);
}

static WeftEstimate
raise_around(double logarithm, double margin)
{
    return (WeftEstimate){exp(logarithm), exp(logarithm - margin), exp(logarithm + margin)};
}

WeftEstimate
weft_estimate_mean(const GArray *values)
{
    const Logarithms logs = sum_up(values);

    return raise_around(logs.mean, find_t(logs.count - 1) * sqrt(logs.variance / logs.count));
}

WeftEstimate
weft_estimate_ratio(const GArray *values, const GArray *base)
{
    const Logarithms above = sum_up(values);
    const Logarithms below = sum_up(base);
    const double first = above.variance / above.count;
    const double second = below.variance / below.count;
    const double freedom = pow(first + second, 2) / (first * first / (above.count - 1) +
                                                     second * second / (below.count - 1));

    return raise_around(above.mean - below.mean,
                        first + second == 0 ? 0 : find_t(freedom) * sqrt(first + second));
}

WeftEstimate
weft_estimate_spread(const GArray *values)
{
    const double variance = sum_up(values).variance;
    const guint freedom = values->len - 1;

    if (values->len < 2)
        return (WeftEstimate){NAN, NAN, NAN};
    return (WeftEstimate){sqrt(expm1(variance)),
                          sqrt(expm1(variance * freedom / find_chi(freedom, 1))),
                          sqrt(expm1(variance * freedom / find_chi(freedom, -1)))};
}
