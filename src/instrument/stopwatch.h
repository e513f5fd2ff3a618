/* The monotonic clock, read in half the time.
 *
 * Where the kernel itself keeps time by the processor's counter, that counter is steady and the
 * same on all cores. A thread then reads the real clock only now and then, and counts on from
 * there. Its times stay within tens of nanoseconds of the clock's. They always rise, since
 * what is kept apart from the thread's records, such as a pause, finds its place by its time. */
#pragma once

#include "instrument/adapter.h"

/* All zeros to begin with. */
typedef struct {
    uint64_t anchor_count;
    WeftNanoseconds anchor_time;
    uint64_t reach; /* For how many counts the anchor holds; 0 while the counter is not used. */
    uint64_t rate;  /* Nanoseconds a count, shifted up by WEFT_RATE_BITS. */
    WeftNanoseconds latest;
    uint64_t first_count;
    WeftNanoseconds first_time;
} WeftStopwatch;

enum {
    WEFT_RATE_BITS = 32,
};

static inline uint64_t
weft_read_counter(void)
{
#ifdef __x86_64__
    return __builtin_ia32_rdtsc();
#else
    return 0;
#endif
}

WEFT_EXPORT WeftNanoseconds weft_stopwatch_anchor(WeftStopwatch *stopwatch);

static inline WeftNanoseconds
weft_stopwatch_read(WeftStopwatch *stopwatch)
{
    const uint64_t elapsed = stopwatch->reach ? weft_read_counter() - stopwatch->anchor_count : 0;
    const WeftNanoseconds time =
        __builtin_expect(elapsed < stopwatch->reach, 1)
            ? stopwatch->anchor_time + (elapsed * stopwatch->rate >> WEFT_RATE_BITS)
            : weft_stopwatch_anchor(stopwatch);

    return stopwatch->latest = time > stopwatch->latest ? time : stopwatch->latest + 1;
}
