/* What summary timing keeps of the intervals at one place in a shape. All are in ticks. */
#pragma once

#include "pack/bytes.h"

/* While they are counted. All zeros is none. */
typedef struct {
    uint64_t count;
    double sum;
    double squares;
    double least;
    double most;
} WeftTally;

typedef struct {
    double mean;
    double least;
    double most;
    double deviation;
    bool is_wait;   /* It depends on other ranks or threads, and is not the location's own work. */
    bool is_scaled; /* A block's factor for work, or for waits, applies to it. */
} WeftStatistic;

static inline void
weft_tally_add_range(WeftTally *tally, double least, double most)
{
    tally->least = tally->count == 0 || least < tally->least ? least : tally->least;
    tally->most = most > tally->most ? most : tally->most;
}

/* An interval that was itself rebuilt from a statistic brings that one's spread along. */
static inline void
weft_tally_add(WeftTally *tally, double interval, const WeftStatistic *known)
{
    weft_tally_add_range(tally, known ? known->least : interval, known ? known->most : interval);
    tally->count++;
    tally->sum += interval;
    tally->squares += known ? known->mean * known->mean + known->deviation * known->deviation
                            : interval * interval;
}

void weft_tally_merge(WeftTally *tally, const WeftTally *other);
WeftStatistic weft_tally_summarise(const WeftTally *tally);

/* A mean is kept to 0.07%, the others to 9%, and so that the range still holds all. */
void weft_statistic_write(const WeftStatistic *statistic, WeftBytes *bytes);
WeftStatistic weft_statistic_read(WeftByteReader *reader);

/* Between a mean or a factor and the number that stands for it. */
uint64_t weft_mean_to_number(double mean);
double weft_mean_from_number(uint64_t number);
uint64_t weft_factor_to_number(double factor);
double weft_factor_from_number(uint64_t number);
