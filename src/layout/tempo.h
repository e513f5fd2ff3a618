/* How the time of a trace turns into the time of playing it, at the speed 1.
 *
 * All that moves or fades is placed by playing time, which depends only on the trace and the
 * settings. So a frame is the same however the playhead got there. */
#pragma once

#include "layout/view.h"

/* In trace time, the range plays this long. */
#define WEFT_PLAY_SECONDS 20.0

typedef struct {
    double from; /* in ticks, as all its times of the trace */
    double to;
    double seconds; /* How long that plays. */
    /* Event by event: rising doubles, from the range's start to its end, between which the same
     * playing time passes. Else NULL. */
    GArray *beats;
} WeftTempo;

/* For the selected range, or else the visible one. Event by event, this reads all of that. */
WeftTempo weft_tempo_begin(const WeftRequest *request);

/* The same where that range is the time of @scope. */
WeftTempo weft_tempo_begin_in(const WeftRequest *request, const WeftScope *scope);
void weft_tempo_clear(WeftTempo *tempo);

/* From the range's start. Both go on beyond the range at its mean rate. */
double weft_tempo_to_playing(const WeftTempo *tempo, double ticks);
double weft_tempo_to_ticks(const WeftTempo *tempo, double playing_s);

/* The tick that has begun at a time in seconds, which may miss it by rounding. */
WeftTicks weft_tempo_find_tick(const WeftModel *model, double seconds);

/* In seconds: how finely a clock must tell the playhead for a step to show. */
double weft_tempo_get_resolution(const WeftSettings *settings);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeftTempo, weft_tempo_clear)
