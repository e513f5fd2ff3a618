/* Pausing the recording. Calls are still written, and then taken back; what they moved is counted
 * for each channel. A reader needs those counts to pair the messages and collectives that follow.
 */
#pragma once

#include "instrument/recorder.h"

/* A call can be taken back only if it fits in the rest of its segment. Most need far less. */
#define WEFT_PAUSE_ROOM 2048

WEFT_EXPORT extern atomic_bool weft_pause_is_on;

/* For the whole process. Resuming writes the counts to @stream. */
WEFT_EXPORT void weft_pause_set(WeftStreamWriter *stream, bool is_on, WeftNanoseconds time);

/* Counts and takes back the call whose records begin at @start, in the current segment. Returns
 * false for one that must stay, because the trace would not make sense without it. */
WEFT_EXPORT bool weft_pause_absorb(WeftStreamWriter *stream, char *start, bool has_failed);

/* For Weft's own MPI programs, which find it by this name, and call it outside any MPI call. Until
 * it is undone, the calling thread's calls leave no trace at all, unlike those of a pause. They
 * must therefore not touch a message or request that a recorded call does. */
WEFT_EXPORT void weft_recorder_hide(bool is_hidden);
