#include "config.h"

#include "instrument/stopwatch.h"

#include "journal/writer.h"

#include <errno.h>
#include <stdio.h>

#define MAX_RATE_CHANGE 1e-3

enum {
    /* The rate is taken over at least this long, and trusted for at most that long. */
    MIN_BASELINE_NS = 20000000,
    REACH_NS = 100000,
    /* A reading that took more counts was interrupted. */
    MAX_READING_COUNTS = 600,
};

static bool has_counter;

static void
look_for_counter(void)
{
    const int program_errno = errno;
    FILE *file = fopen("/sys/devices/system/clocksource/clocksource0/current_clocksource", "re");
    char source[sizeof "tsc\n"] = "";

    has_counter = file && fgets(source, sizeof source, file) && strcmp(source, "tsc\n") == 0 &&
                  weft_read_counter() != 0;
    if (file)
        fclose(file);
    errno = program_errno;
}

WeftNanoseconds
weft_stopwatch_anchor(WeftStopwatch *stopwatch)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, look_for_counter);
    if (!has_counter)
        return weft_now();

    const uint64_t before = weft_read_counter();
    const WeftNanoseconds time = weft_now();
    const uint64_t taken = weft_read_counter() - before;
    const uint64_t count = before + taken / 2;

    stopwatch->reach = 0;
    if (taken > MAX_READING_COUNTS)
        return time;

    /* Nothing here may divide by zero: the program may trap on that. */
    const bool has_baseline = stopwatch->first_time != 0 && count > stopwatch->first_count;
    const double rate = (double)(time - stopwatch->first_time) /
                        (double)(has_baseline ? count - stopwatch->first_count : 1);
    const double scaled = rate * (double)(UINT64_C(1) << WEFT_RATE_BITS);
    const double known = (double)stopwatch->rate;

    /* After the machine has slept or moved, the two no longer agree over the baseline. */
    if (!has_baseline || (stopwatch->rate && (scaled < known * (1 - MAX_RATE_CHANGE) ||
                                              scaled > known * (1 + MAX_RATE_CHANGE)))) {
        *stopwatch =
            (WeftStopwatch){.latest = stopwatch->latest, .first_count = count, .first_time = time};
    } else if (time - stopwatch->first_time >= MIN_BASELINE_NS) {
        stopwatch->anchor_count = count;
        stopwatch->anchor_time = time;
        stopwatch->rate = (uint64_t)scaled;
        stopwatch->reach = (uint64_t)(REACH_NS / rate);
    }
    return time;
}
