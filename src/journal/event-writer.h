/* Writes the records of one thread as the OTF2 events that Score-P would have written. */
#pragma once

#include "journal/reader.h"

#include <otf2/otf2.h>

/* In a process's own events, this string is the name of its program. */
#define WEFT_LOCAL_PROGRAM_NAME 0

/* Returns the time of the last event. */
WeftNanoseconds weft_event_writer_write_thread(WeftJournal *journal, uint32_t thread,
                                               OTF2_EvtWriter *events);
