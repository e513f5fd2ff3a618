#include "config.h"

#include "pack/statistic.h"

#include <math.h>

/* Steps in a doubling. */
#define MEAN_STEPS 512.0
#define FACTOR_STEPS 64.0
#define SPREAD_STEPS 8.0

/* No time is longer than 2 to this power, whatever a file says. */
#define MAX_OCTAVES 62.0
#define MAX_FACTOR_OCTAVES 24.0

/* Rounding must not widen a range that is packed again. */
#define SLACK 0.02

enum {
    IS_WAIT = 1 << 0,
    IS_SCALED = 1 << 1,
    FLAG_BITS = 2,
};

void
weft_tally_merge(WeftTally *tally, const WeftTally *other)
{
    if (other->count == 0)
        return;
    weft_tally_add_range(tally, other->least, other->most);
    tally->count += other->count;
    tally->sum += other->sum;
    tally->squares += other->squares;
}

WeftStatistic
weft_tally_summarise(const WeftTally *tally)
{
    if (tally->count == 0)
        return (WeftStatistic){0};

    const double mean = tally->sum / (double)tally->count;
    return (WeftStatistic){mean, tally->least, tally->most,
                           sqrt(fmax(tally->squares / (double)tally->count - mean * mean, 0))};
}

static double
raise_two(double power)
{
    return exp2(fmin(power, MAX_OCTAVES));
}

uint64_t
weft_mean_to_number(double mean)
{
    return (uint64_t)llround(log2(1 + mean) * MEAN_STEPS);
}

double
weft_mean_from_number(uint64_t number)
{
    return raise_two((double)number / MEAN_STEPS) - 1;
}

uint64_t
weft_factor_to_number(double factor)
{
    const double octaves = fmin(fmax(log2(factor), -MAX_FACTOR_OCTAVES), MAX_FACTOR_OCTAVES);

    return weft_zigzag((uint64_t)llround(octaves * FACTOR_STEPS));
}

double
weft_factor_from_number(uint64_t number)
{
    return exp2(fmin((double)(int64_t)weft_unzigzag(number) / FACTOR_STEPS, MAX_FACTOR_OCTAVES));
}

static uint64_t
count_steps(double from, double to)
{
    return (uint64_t)fmax(ceil(log2((1 + to) / (1 + from)) * SPREAD_STEPS - SLACK), 0);
}

void
weft_statistic_write(const WeftStatistic *statistic, WeftBytes *bytes)
{
    const uint64_t number = weft_mean_to_number(statistic->mean);
    const double mean = weft_mean_from_number(number);

    weft_bytes_put_number(bytes, number);
    if (number == 0)
        return;
    weft_bytes_put_number(bytes, count_steps(statistic->least, mean) << FLAG_BITS |
                                     (statistic->is_wait ? IS_WAIT : 0U) |
                                     (statistic->is_scaled ? IS_SCALED : 0U));
    weft_bytes_put_number(bytes, count_steps(mean, statistic->most));
    weft_bytes_put_number(bytes, (uint64_t)llround(log2(1 + statistic->deviation) * SPREAD_STEPS));
}

WeftStatistic
weft_statistic_read(WeftByteReader *reader)
{
    const uint64_t number = weft_read_number(reader);

    if (number == 0)
        return (WeftStatistic){0};

    const double mean = weft_mean_from_number(number);
    const uint64_t below = weft_read_number(reader);
    const double above = (double)weft_read_number(reader);
    const double deviation = (double)weft_read_number(reader);
    return (WeftStatistic){
        .mean = mean,
        .least = fmax((1 + mean) / raise_two((double)(below >> FLAG_BITS) / SPREAD_STEPS) - 1, 0),
        .most = (1 + mean) * raise_two(above / SPREAD_STEPS) - 1,
        .deviation = raise_two(deviation / SPREAD_STEPS) - 1,
        .is_wait = (below & IS_WAIT) != 0,
        .is_scaled = (below & IS_SCALED) != 0,
    };
}
