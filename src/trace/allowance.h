/* How much of the machine this process may use. On a shared one that is less than there is: its
 * affinity, its control groups, its resource limits and the user each have a say. */
#pragma once

#include <glib.h>

typedef struct {
    double cores;   /* INFINITY without a limit */
    guint64 memory; /* in bytes; G_MAXUINT64 without a limit */
} WeftAllowance;

/* The tightest limits on the way from each group in @membership, which is spelt as
 * /proc/self/cgroup is, up to its root below the folder @mounts. */
WeftAllowance weft_allowance_of_groups(const char *membership, const char *mounts);

/* The user's own limits, for the whole process. 0 lifts each. */
void weft_allowance_limit_threads(guint most);
void weft_allowance_limit_memory(guint64 bytes);

guint weft_allowance_count_threads(void);

/* Of those that mostly wait for the disk. They may be more than the cores. */
guint weft_allowance_count_waiting_threads(void);

guint64 weft_allowance_get_memory(void);
