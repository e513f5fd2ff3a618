#include "config.h"

#include "parallel/replay/pacer.h"

#include <sched.h>
#include <time.h>

enum {
    NANOSECONDS_PER_SECOND = 1000000000,
    /* A sleep may end late, and lets the core cool down; so the end of a delay is spun. */
    SPIN_NS = 20000000,
    CROWDED_SPIN_NS = 100000,
    /* More would let one slow stretch swallow the computation of a much later one. */
    MAX_DEBT_NS = 50000000,
};

#define MAX_DELAY_NS 1e18

gint64
weft_pacer_read_clock(void)
{
    struct timespec time;

    clock_gettime(CLOCK_MONOTONIC, &time);
    return (gint64)time.tv_sec * NANOSECONDS_PER_SECOND + time.tv_nsec;
}

void
weft_pacer_delay(WeftPacer *pacer, double delay)
{
    const gint64 due = pacer->mark + (gint64)MIN(delay + 0.5, MAX_DELAY_NS) - pacer->debt;
    const gint64 awake = due - (pacer->yields ? CROWDED_SPIN_NS : SPIN_NS);
    gint64 now = weft_pacer_read_clock();

    for (; now < due; now = weft_pacer_read_clock()) {
        if (now < awake)
            clock_nanosleep(
                CLOCK_MONOTONIC, TIMER_ABSTIME,
                &(struct timespec){awake / NANOSECONDS_PER_SECOND, awake % NANOSECONDS_PER_SECOND},
                NULL);
        else if (pacer->yields)
            sched_yield();
    }
    pacer->debt = MIN(now - due, MAX_DEBT_NS);
    pacer->mark = now;
}

gint64
weft_pacer_mark(WeftPacer *pacer)
{
    const gint64 last = pacer->mark;

    pacer->mark = weft_pacer_read_clock();
    return pacer->mark - last;
}
