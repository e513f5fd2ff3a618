/* The sentences that a hang shares with a run that only might have hung. */
#pragma once

#include "layout/findings/writer.h"

/* Each call waits for the rank of the next, and the last for the first. */
void weft_faults_tell_cycle(GString *text, const WeftModel *model, const WeftInstance *calls,
                            guint count);

/* Of the first collective in which ranks call different operations. Returns one of its calls, which
 * has no location if there is none. */
WeftInstance weft_faults_tell_mixed(GString *text, const WeftTurns *turns);
