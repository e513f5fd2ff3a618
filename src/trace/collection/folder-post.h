/* The transport at the end of a run: letters are files in the roster's folder. That folder is all
 * that the ranks are known to share once MPI has ended, and this needs no locks in it.
 *
 * A member that is at work touches a file now and then. Whoever waits for one that has given no
 * such sign for a while gives up for all: it may be dead, hung, or still in its program. */
#pragma once

#include "journal/roster.h"
#include "trace/collection/transport.h"

typedef struct {
    gint64 patience_us;
    /* If set, it is called once when all waiting together has lasted that long. */
    void (*notify)(gpointer data);
    gpointer data;
    gint64 notice_us;
} WeftPatience;

/* For the roster's rank alone. It goes on working when the folder is renamed. NULL if that is gone,
 * or the tree abandoned. */
WeftTransport *weft_folder_post_new(const WeftRoster *roster, WeftPatience patience);

/* Makes all ranks that are still collecting there give up, and waits until they have. Ranks can
 * outlive their launcher, and would work on the same files as whoever finishes in their place. */
void weft_folder_post_disband(const char *journals_folder);
