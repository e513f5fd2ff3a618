#pragma once

#include <glib.h>
#include <otf2/otf2.h>

/* What an archive declares of its times. */
typedef struct {
    guint64 ticks_per_second;
    OTF2_TimeStamp first;
    guint64 length;
} WeftClock;
