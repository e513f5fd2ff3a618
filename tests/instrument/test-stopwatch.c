/* The recorder's stopwatch, on a scripted clock. */
#include "config.h"

#include "instrument/stopwatch.h"
#include "support/support.h"

static WeftNanoseconds clock_time;

WeftNanoseconds
weft_stopwatch_anchor(WeftStopwatch *stopwatch)
{
    return clock_time;
}

/* A coarse clock stands still, and a new anchor may lie before the last reading. */
static void
test_always_rises(void)
{
    static const struct {
        WeftNanoseconds clock;
        WeftNanoseconds reading;
    } steps[] = {{100, 100}, {100, 101}, {90, 102}, {102, 103}, {500, 500}};
    WeftStopwatch stopwatch = {0};

    for (guint i = 0; i < G_N_ELEMENTS(steps); i++) {
        clock_time = steps[i].clock;
        g_assert_cmpuint(weft_stopwatch_read(&stopwatch), ==, steps[i].reading);
    }
}

int
main(int argc, char **argv)
{
    weft_test_init(&argc, &argv);
    g_test_add_func("/stopwatch/always-rises", test_always_rises);
    return weft_test_finish();
}
