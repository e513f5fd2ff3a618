#include "config.h"

#include "instrument/time-window.h"

#include "instrument/attendant.h"
#include "instrument/options.h"
#include "instrument/pause.h"

#define HELD UINT64_MAX

enum {
    /* So often it looks at the origin: around MPI_Init, and at other times. */
    EAGER_NS = 2000000,
    IDLE_NS = 250000000,
};

static _Atomic WeftNanoseconds origin;

static WeftNanoseconds
follow(WeftNanoseconds now)
{
    const WeftNanoseconds from = origin;

    if (from == HELD || now < from + EAGER_NS)
        return now + EAGER_NS;

    const WeftNanoseconds start = from + weft_options.start_after;
    const WeftNanoseconds end = weft_options.duration ? start + weft_options.duration : UINT64_MAX;
    const bool is_early = weft_options.start_after > 0 && now < start;
    const WeftNanoseconds edge = is_early ? start : now < end ? end : UINT64_MAX;

    weft_pause_set(WEFT_GATE_OUTSIDE_WINDOW, is_early || now >= end, now);
    return edge < now + IDLE_NS ? edge : now + IDLE_NS;
}

void
weft_time_window_start(WeftNanoseconds process_start)
{
    if (weft_options.start_after == 0 && weft_options.duration == 0)
        return;
    origin = weft_now();
    weft_pause_set(WEFT_GATE_OUTSIDE_WINDOW, weft_options.start_after > 0, process_start);
    if (weft_attendant_start("weft-window", follow))
        weft_recorder_note_omission(WEFT_OMISSION_WINDOW, NULL);
    else
        weft_recorder_stop(WEFT_STOP_NO_MEMORY);
}

void
weft_time_window_hold(void)
{
    origin = HELD;
}

void
weft_time_window_restart(void)
{
    origin = weft_now();
}
