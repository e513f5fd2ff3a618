/* The ranges that have been in view, to go back and forward through. */
#pragma once

#include <glib.h>

typedef struct {
    double from_s;
    double to_s;
} WeftRange;

enum {
    WEFT_HISTORY_LENGTH = 200,
};

/* All zeros is an empty one. */
typedef struct {
    WeftRange ranges[WEFT_HISTORY_LENGTH];
    int length;
    int position;
    gint64 glided_us; /* When the present range was reached by a gesture, or 0. */
} WeftHistory;

/* What lay ahead is forgotten. A gesture that goes on replaces the present range. */
void weft_history_add(WeftHistory *history, WeftRange range, gboolean is_gesture);

gboolean weft_history_can_go(const WeftHistory *history, int step);
WeftRange weft_history_go(WeftHistory *history, int step);
