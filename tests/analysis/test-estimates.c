/* Confidence intervals hold what they claim to, as often as they claim to. */
#include "config.h"

#include "analysis/sensitivity/estimate.h"

#include <math.h>

enum {
    N_EXPERIMENTS = 4000,
};

/* Log-normal, by Box and Muller. */
static GArray *
draw(GRand *random, guint count, double median, double sigma)
{
    GArray *values = g_array_new(FALSE, FALSE, sizeof(double));

    for (guint i = 0; i < count; i++) {
        const double radius = sqrt(-2 * log(1 - g_rand_double(random)));
        const double value = median * exp(sigma * radius * cos(2 * G_PI * g_rand_double(random)));

        g_array_append_val(values, value);
    }
    return values;
}

static guint
holds(WeftEstimate estimate, double truth)
{
    return estimate.low <= truth && truth <= estimate.high;
}

static void
test_coverage(void)
{
    static const guint counts[] = {2, 3, 5, 9, 10, 40};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);

    for (guint i = 0; i < G_N_ELEMENTS(counts); i++) {
        guint n_held[3] = {0};

        for (guint experiment = 0; experiment < N_EXPERIMENTS; experiment++) {
            g_autoptr(GArray) slow = draw(random, counts[i], 3, 0.2);
            g_autoptr(GArray) quick = draw(random, counts[i] + 1, 2, 0.1);

            n_held[0] += holds(weft_estimate_mean(slow), 3);
            n_held[1] += holds(weft_estimate_spread(slow), sqrt(exp(0.04) - 1));
            n_held[2] += holds(weft_estimate_ratio(slow, quick), 1.5);
        }
        g_assert_cmpfloat(fabs((double)n_held[0] / N_EXPERIMENTS - 0.95), <, 0.012);
        g_assert_cmpfloat(fabs((double)n_held[1] / N_EXPERIMENTS - 0.95), <, 0.012);
        /* Welch's is only near, and wider for few runs. */
        g_assert_cmpfloat(fabs((double)n_held[2] / N_EXPERIMENTS - 0.96), <, 0.025);
    }
}

static void
test_too_few(void)
{
    g_autoptr(GArray) none = g_array_new(FALSE, FALSE, sizeof(double));
    g_autoptr(GArray) one = g_array_new(FALSE, FALSE, sizeof(double));

    g_array_append_vals(one, &(double){4}, 1);
    g_assert_true(isnan(weft_estimate_mean(none).value) &&
                  isnan(weft_estimate_ratio(one, none).value));
    g_assert_true(fabs(weft_estimate_mean(one).value - 4) < 1e-12 &&
                  isnan(weft_estimate_mean(one).low));
    g_assert_true(weft_estimate_ratio(one, one).value == 1 &&
                  isnan(weft_estimate_ratio(one, one).high));
    g_assert_true(isnan(weft_estimate_spread(one).value));
}

int
main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/estimates/coverage", test_coverage);
    g_test_add_func("/estimates/too-few", test_too_few);
    return g_test_run();
}
