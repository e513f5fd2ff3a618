/* Lets each thread of a recording with --pack or --summary take its turns at packing, without harm
 * to the program. */
#pragma once

#include "instrument/recorder.h"

/* Keeps a pause's start or end for the threads that have yet to pack that time. */
void weft_packing_note_pause(const WeftTimeRecord *pause);

void weft_packing_close(WeftThread *thread);
