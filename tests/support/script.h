/* Writes a trace, through libotf2, from a few lines of text. A tick is a nanosecond.
 *
 * Each line is "RANK[.THREAD]: EVENT; EVENT; ...", and an event is a time and one of
 *
 *   enter NAME, leave NAME       "undefined" is a region without a definition
 *   send, recv  PEER COMM TAG BYTES
 *   isend, irecv  PEER COMM TAG BYTES REQUEST
 *   post, sent, cancel, test  REQUEST
 *   put, get  PEER BYTES ID, done ID                 on a window of the world
 *   begin, end OPERATION COMM ROOT SENT [RECEIVED]   a collective
 *   share BYTES                                      for the next peer of the next one
 *   ibegin REQUEST, iend OPERATION COMM ROOT BYTES REQUEST
 *   access WRITES BYTES OFFSET COLLECTIVE, accessed BYTES     an offset of -1 is none
 *   fork, team TEAM, part TEAM, join                 "part" leaves the team
 *   acquire, release  LOCK ORDER
 *   spawn, switch, complete  TEAM TASK               task 0 is a thread's own
 *   depend ADDRESS                                   the newest task writes it
 *   metric METRIC VALUE...
 *   on, off, create COMM, destroy COMM
 *   sample, push  CONTEXT DISTANCE, pop CONTEXT      context N is regions c0 to cN, nested
 *
 * An event may end in Weft's attributes, as in "@source=-1 @tag=7". A line "grid COMM: 3p 2"
 * declares a grid, here periodic in its first dimension, and "graph RANK: COMM PEER PEER ..." a
 * rank's edges. A line "comm PARENT: RANK RANK ..." defines the next communicator, from
 * WEFT_SCRIPT_DEFINED on. Ranks 2N and 2N + 1 are on the host "hostN".
 *
 * A line "counter MODE EXPONENT NAME" defines the next member of a metric, and "class MEMBER..." or
 * "instance CLASS SCOPE OWNER" the next metric. Modes and scopes are OTF2's numbers.
 *
 * Like the archives of real producers, it has sparse ids, late definitions, wrong declared counts,
 * a region id per rank, and no paradigms on its regions of MPI. */
#pragma once

#include "support/support.h"

/* The one that all accesses are to. */
#define WEFT_SCRIPT_FILE "=dir/<b>&.dat"

enum {
    WEFT_SCRIPT_REVERSED, /* The world backwards, without a name. */
    WEFT_SCRIPT_WORLD,
    WEFT_SCRIPT_SELF,
    WEFT_SCRIPT_INTER, /* between the even and the odd ranks */
    WEFT_SCRIPT_DEFINED,
};

/* Returns the trace's folder. */
char *weft_script_write(guint32 n_ranks, const char *script);
WeftModel *weft_script_load(guint32 n_ranks, const char *script);
