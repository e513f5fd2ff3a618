/* What the recorder noted of where and how a program ran, in words. */
#pragma once

#include "layout/details/details.h"

/* The command, the MPI, the job and OpenMP's variables. */
void weft_launch_describe(WeftDetails *details);

/* Each is NULL if it is not known. "16 cores, CPUs 0-31" */
char *weft_launch_dup_node(const WeftModel *model, WeftNodeId node);

/* "CPUs 0-3, NUMA node 0"; where its threads differ, "CPUs 0 | 1 | 2". */
char *weft_launch_dup_binding(const WeftModel *model, WeftProcessId process, gboolean is_brief);
