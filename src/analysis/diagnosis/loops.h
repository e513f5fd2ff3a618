/* The program's main loops, found from the repeating calls of one rank. */
#pragma once

#include "analysis/diagnosis/waits.h"

typedef struct {
    WeftInstance first; /* The call with which its first iteration begins. */
    GArray *iterations; /* of WeftSpan, in order */
    double share;       /* of the run */
    WeftTicks median;
    WeftTicks tolerance; /* An iteration that differs more from that is odd. */
    guint n_odd;
} WeftProgramLoop;

/* An array of WeftProgramLoop. The first is the one whose passes are the program's steps. */
GArray *weft_loops_find(const WeftTurns *turns, WeftSpan phase, WeftProgress *progress);
GArray *weft_loops_pass(WeftTape *tape, GArray *loops);

static inline WeftSpan
weft_loop_get_iteration(const WeftProgramLoop *loop, guint number)
{
    return g_array_index(loop->iterations, WeftSpan, number);
}

static inline gboolean
weft_loop_is_odd(const WeftProgramLoop *loop, guint number)
{
    const WeftSpan span = weft_loop_get_iteration(loop, number);

    const WeftTicks excess = span.end - span.start - loop->median;

    /* The last has no next to end at, so it may only seem short. */
    return excess > loop->tolerance ||
           (-excess > loop->tolerance && number + 1 < loop->iterations->len);
}

/* How many iterations have begun by @time. */
guint weft_loop_count_begun(const WeftProgramLoop *loop, WeftTicks time);
