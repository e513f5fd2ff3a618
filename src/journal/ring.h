/* A journal that keeps only its newest events, as a flight recorder does.
 *
 * Its segments are used again, and their generations give their order in each stream. The oldest is
 * first taken into the legacy, which is saved in a stream of its own; only then is it overwritten.
 * So whenever the process dies, the last whole legacy and the segments from its cuts on agree.
 *
 * Both the file and what its events are in full stay within this rank's share of the limit. All but
 * the first of these functions need the journal's lock. */
#pragma once

#include "journal/writer.h"

/* NULL if there is no memory. */
WeftRing *weft_ring_new(WeftJournalWriter *journal);

/* The next segment of @stream, of about @size bytes and at least @least; or NULL. */
WeftSegmentHeader *weft_ring_take(WeftRing *ring, WeftStreamWriter *stream, size_t least,
                                  size_t size, int *error);

/* @shortened is what its repeats have saved. */
void weft_ring_close(WeftRing *ring, WeftSegmentHeader *segment, uint64_t shortened);
