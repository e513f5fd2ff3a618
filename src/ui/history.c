#include "config.h"

#include "ui/history.h"

#include <string.h>

enum {
    GESTURE_PAUSE_US = 700000,
};

void
weft_history_add(WeftHistory *history, WeftRange range, gboolean is_gesture)
{
    const gint64 now = g_get_monotonic_time();
    const gboolean goes_on =
        is_gesture && history->glided_us > 0 && now - history->glided_us < GESTURE_PAUSE_US;

    if (history->length > 0 && !goes_on)
        history->position++;
    if (history->position == WEFT_HISTORY_LENGTH)
        memmove(history->ranges, history->ranges + 1, sizeof range * (gsize)--history->position);
    history->ranges[history->position] = range;
    history->length = history->position + 1;
    history->glided_us = is_gesture ? now : 0;
}

gboolean
weft_history_can_go(const WeftHistory *history, int step)
{
    return history->position + step >= 0 && history->position + step < history->length;
}

WeftRange
weft_history_go(WeftHistory *history, int step)
{
    if (weft_history_can_go(history, step))
        history->position += step;
    history->glided_us = 0;
    return history->ranges[history->position];
}
