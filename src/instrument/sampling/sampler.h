/* --sample: each thread has a timer on its own processor time, which raises a signal in it. A
 * thread that sleeps or is blocked uses none, and so is never woken.
 *
 * The signal is SIGURG, since by default that does nothing: a program that resets all its handlers
 * does not die of it. */
#pragma once

#include "instrument/recorder.h"

/* For a new journal. It also prepares for the last stacks of --hang-after. */
void weft_sampler_start(WeftJournalWriter *journal);

/* For the calling thread, once it has a stream and before it ends. Others are found in time. */
void weft_sampler_add_thread(WeftThread *thread);
void weft_sampler_remove_thread(void);

/* Of each thread with a stream. That does wake it, so it is then held where it is until the job
 * ends. */
void weft_sampler_take_last_stacks(void);

/* Writes what is still queued, as the process exits. */
void weft_sampler_finish(void);

/* In a child that was forked, which has no timers. */
void weft_sampler_disown(void);
