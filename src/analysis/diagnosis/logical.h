/* Logical time: each turn gets the first step that follows all that happened before it. Turns that
 * play the same part on different ranks so line up, however their real times scatter. */
#pragma once

#include "analysis/diagnosis/turns.h"

typedef struct {
    WeftStore *store;
    guint32 **steps;     /* By location and turn; they rise from 1. */
    guint32 n_steps;     /* with step 0 */
    WeftTicks *earliest; /* By step: when the first of its turns is left. A turn's lateness counts
                            from there. */
    gboolean has_cycles;
} WeftLogicalTime;

WeftLogicalTime weft_logical_time_find(const WeftTurns *turns, WeftProgress *progress);
void weft_logical_time_clear(WeftLogicalTime *logical);

static inline WeftTicks
weft_logical_time_get_lateness(const WeftLogicalTime *logical, const WeftTurns *turns,
                               WeftTurnId id)
{
    return weft_turns_get_leave(turns, id) -
           logical->earliest[logical->steps[id.location][id.turn]];
}
