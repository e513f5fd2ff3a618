/* Tells workers when their teams joined, for a recording that keeps only totals. A trace learns
 * that from the master's events once the run is over, but here those are soon gone.
 *
 * Each member has a seat: a record in the journal that names its team, and into which its master
 * writes the time of the join. So it is there too if the worker never wakes again. */
#pragma once

#include "instrument/recorder.h"

/* Before the record of its @part. */
void weft_seats_take(WeftThread *thread, const WeftTeamRecord *part);

void weft_seats_tell_join(uint32_t master, uint32_t fork, WeftNanoseconds time);

/* 0 unless its last team has joined. */
static inline WeftNanoseconds
weft_seats_get_join(const WeftThread *thread)
{
    return thread->totals.seat ? __atomic_load_n(&thread->totals.seat->join, __ATOMIC_ACQUIRE) : 0;
}
