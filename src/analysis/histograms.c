#include "config.h"

#include "analysis/histograms.h"

#include "analysis/stored-sums.h"

#include <math.h>

#define NANOSECONDS_PER_SECOND 1e9L

typedef struct {
    WeftReduction reduction;
    const guint8 *has_region;
    guint64 most_ticks[WEFT_N_DURATION_BINS];
    guint8 first_bin[WEFT_N_SIZE_BINS]; /* for durations with that many bits */
    WeftHistograms *histograms;
} Sum;

static inline guint
count_bits(guint64 value)
{
    return value ? 64 - (guint)__builtin_clzll(value) : 0;
}

WeftBounds
weft_histograms_get_size_bounds(guint bin)
{
    const guint64 least = bin ? G_GUINT64_CONSTANT(1) << (bin - 1) : 0;

    return (WeftBounds){least, bin ? 2 * (least - 1) + 1 : 0};
}

static guint64
get_least_nanoseconds(guint bin)
{
    static const guint64 steps[] = {1, 2, 5};
    guint64 least = bin ? steps[(bin - 1) % G_N_ELEMENTS(steps)] : 0;

    for (; bin > G_N_ELEMENTS(steps); bin -= (guint)G_N_ELEMENTS(steps))
        least *= 10;
    return least;
}

WeftBounds
weft_histograms_get_duration_bounds(guint bin)
{
    return (WeftBounds){get_least_nanoseconds(bin), bin + 1 < WEFT_N_DURATION_BINS
                                                        ? get_least_nanoseconds(bin + 1) - 1
                                                        : G_MAXUINT64};
}

/* The shortest length that reaches it. */
static guint64
to_ticks(const WeftModel *model, long double nanoseconds)
{
    const long double ticks = ceill(nanoseconds * model->ticks_per_second / NANOSECONDS_PER_SECOND);

    return (guint64)MIN(ticks, (long double)G_MAXINT64);
}

WeftBounds
weft_bounds_to_ticks(const WeftModel *model, WeftBounds nanoseconds)
{
    return (WeftBounds){to_ticks(model, nanoseconds.least),
                        nanoseconds.most == G_MAXUINT64
                            ? G_MAXUINT64
                            : to_ticks(model, (long double)nanoseconds.most + 1) - 1};
}

/* Before the traffic that they belong to is added. */
static inline void
add_rates(WeftSizeBin *bin, double least, double most)
{
    bin->least_rate = bin->traffic.ticks > 0 ? MIN(bin->least_rate, least) : least;
    bin->most_rate = MAX(bin->most_rate, most);
}

static void
add_location(const WeftReduction *reduction, WeftLocationId location, gpointer part)
{
    const Sum *sum = (const Sum *)reduction;
    const double ticks_per_second = (double)reduction->scope->model->ticks_per_second;
    WeftHistograms *histograms = part;
    WeftMessageWalk messages = weft_message_walk_begin(reduction->scope, location);
    g_auto(WeftCallWalk) calls = weft_call_walk_begin(reduction->scope, location);

    for (WeftMessage message; weft_message_walk_next(&messages, &message);) {
        WeftSizeBin *bin = &histograms->sizes[count_bits(message.bytes)];

        if (message.received > message.sent) {
            const double rate = (double)message.bytes * ticks_per_second /
                                (double)(message.received - message.sent);

            add_rates(bin, rate, rate);
        }
        weft_traffic_add(&bin->traffic, &message);
    }
    for (WeftCall call; weft_call_walk_next(&calls, &call);) {
        const guint64 ticks = (guint64)(call.span.end - call.span.start);
        guint bin = sum->first_bin[count_bits(ticks)];

        if (sum->has_region && !sum->has_region[call.region])
            continue;
        bin += ticks > sum->most_ticks[bin];
        while (G_UNLIKELY(ticks > sum->most_ticks[bin]))
            bin++;
        histograms->durations[bin].counts[call.category]++;
        histograms->durations[bin].ticks += (double)ticks;
    }
}

static void
merge(WeftReduction *reduction, gconstpointer part)
{
    WeftHistograms *all = ((Sum *)reduction)->histograms;
    const WeftHistograms *other = part;

    for (guint bin = 0; bin < WEFT_N_SIZE_BINS; bin++) {
        if (other->sizes[bin].traffic.ticks > 0)
            add_rates(&all->sizes[bin], other->sizes[bin].least_rate, other->sizes[bin].most_rate);
        weft_traffic_merge(&all->sizes[bin].traffic, &other->sizes[bin].traffic);
    }
    for (guint bin = 0; bin < WEFT_N_DURATION_BINS; bin++) {
        for (WeftCategory category = 0; category < WEFT_N_CATEGORIES; category++)
            all->durations[bin].counts[category] += other->durations[bin].counts[category];
        all->durations[bin].ticks += other->durations[bin].ticks;
    }
}

/* An array of one. */
static GArray *
sum_up(const WeftScope *scope, const guint8 *has_region)
{
    GArray *result = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(WeftHistograms)), 1);
    Sum sum = {{scope, sizeof(WeftHistograms), add_location, merge},
               has_region,
               .histograms = &g_array_index(result, WeftHistograms, 0)};

    for (guint bin = 0; bin < WEFT_N_DURATION_BINS; bin++)
        sum.most_ticks[bin] =
            weft_bounds_to_ticks(scope->model, weft_histograms_get_duration_bounds(bin)).most;
    for (guint bits = 0; bits < WEFT_N_SIZE_BINS; bits++) {
        while (weft_histograms_get_size_bounds(bits).least > sum.most_ticks[sum.first_bin[bits]])
            sum.first_bin[bits]++;
    }
    weft_reduction_run(&sum.reduction);
    return result;
}

static GArray *
sum_all_regions(const WeftScope *scope)
{
    return sum_up(scope, NULL);
}

static const WeftStoredSum stored = {"statistics", sizeof(WeftHistograms), sum_all_regions};

WeftHistograms *
weft_histograms_compute(const WeftScope *scope, const guint8 *has_region)
{
    return (gpointer)g_array_free(
        has_region ? sum_up(scope, has_region) : weft_stored_sum_get(&stored, scope), FALSE);
}

gboolean
weft_histograms_prepare(const WeftScope *scope, GError **error)
{
    return weft_stored_sum_prepare(&stored, scope, error);
}
