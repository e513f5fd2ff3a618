/* What the model has in place of events, for a run that kept only totals. Each location also has a
 * few true events: its MPI_Init and MPI_Finalize, and the calls and receives that it left open. */
#pragma once

#include "trace/call-table.h"

typedef struct {
    guint64 calls;
    guint64 more_polls;
    WeftTicks ticks;  /* exclusive */
    WeftTicks margin; /* The part of that before MPI_Init returned, or from MPI_Finalize on. */
    /* Of the trace that was not written. */
    guint64 events;
    guint64 trace_bytes;
} WeftPathTally;

typedef enum {
    WEFT_TALLY_SENDS,
    WEFT_TALLY_RECEIVES,
    WEFT_TALLY_PUTS, /* With the atomic operations. */
    WEFT_TALLY_GETS,
    WEFT_TALLY_COLLECTIVES, /* Its bytes are those that this rank sent. */
    WEFT_N_TALLY_KINDS,
} WeftTallyKind;

typedef struct {
    guint64 count;
    guint64 bytes;
    guint64 begun; /* With those that a pause left out, and collectives that did not complete. */
    WeftTallyKind kind;
    WeftCommunicatorId communicator;
    WeftRank peer; /* WEFT_NONE for collectives */
} WeftTrafficTally;

/* Messages were sent on it that were not received. */
typedef struct {
    WeftRank receiver;
    WeftCommunicatorId communicator;
    WeftRank sender;
} WeftBacklog;

/* Of one location. */
typedef struct {
    WeftPath *paths; /* A parent comes before its children. */
    WeftPathTally *path_tallies;
    WeftPathId n_paths;
    WeftPathId last_path;
    WeftTrafficTally *channels;
    WeftRow n_channels;
    WeftTicks forking; /* In the runtime, from its forks to its own parts. */
    guint64 n_forks;
    guint64 n_parts; /* as a worker */
    guint64 n_tasks;
    guint64 n_accesses;
    guint64 n_hidden;    /* Calls that count for their callers, since it had too many paths. */
    guint64 n_forgotten; /* Receives that may be open, and are not among its events. */
} WeftTallies;
