/* Keeps a journal's mappings off a network file system.
 *
 * The threads write into a file on the node, the spool. Draining copies what has changed to the
 * same places in the journal, with plain writes, so that is a journal like any other. A segment
 * that is full and drained is used again: the spool stays small, and its pages are not fresh.
 *
 * A handler of a signal may drain. So no thread takes a signal while it holds what that needs. */
#pragma once

#include "journal/writer.h"

#include <signal.h>

/* Creates the journal's own file, once its header is mapped from the spool. 0 or an errno. */
int weft_spool_open(WeftJournalWriter *journal);

/* These three need the journal's lock. The first returns 0 or an errno, ENOSPC if it is to be
 * relieved. A segment that is sealed does not change until it is opened again. */
int weft_spool_take(WeftSpool *spool, uint64_t place, size_t size, void **bytes);
void weft_spool_set_sealed(WeftSpool *spool, WeftSegmentHeader *segment, bool is_sealed);
uint64_t weft_spool_get_free_bytes(const WeftSpool *spool); /* on the journal's disk */

/* The segment is not touched again. */
void weft_spool_release(WeftSpool *spool, WeftSegmentHeader *segment);

typedef struct {
    WeftSpool *spool;
    bool has_turn;
    sigset_t mask;
} WeftSpoolHold;

/* Around all that takes the journal's lock. With @takes_turn, no drain sees a part of what changes
 * in between. Without a @spool they do nothing. */
void weft_spool_hold(WeftSpool *spool, WeftSpoolHold *hold, bool takes_turn);
void weft_spool_let_go(const WeftSpoolHold *hold);

/* Until @deadline, or until many released segments wait. Returns whether they do. */
bool weft_spool_await_backlog(WeftSpool *spool, WeftNanoseconds deadline);

/* Copies the released segments; all that has changed; all for the last time, and removes the spool.
 * Signals must be blocked. After a failure the journal has stopped. */
void weft_spool_relieve(WeftSpool *spool);
void weft_spool_drain(WeftSpool *spool);
void weft_spool_finish(WeftSpool *spool);

/* For a child that was forked: it must not keep the journal's lock alive. */
void weft_spool_disown(const WeftSpool *spool);
