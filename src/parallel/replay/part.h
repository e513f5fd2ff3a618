/* One rank's part in a packed run: the definitions, and where that rank stands in them. */
#pragma once

#include "parallel/replay/call.h"
#include "trace/catalog.h"

/* World ranks, in the order of their ranks in a communicator. */
typedef struct {
    const WeftRank *ranks;
    guint32 length;
} WeftRankList;

/* A communicator as this rank sees it. */
typedef struct {
    gboolean is_known;
    gboolean is_inter;
    gint32 rank;          /* or WEFT_NOBODY, if it is no member or MPI could make no such thing */
    WeftRankList members; /* of both groups */
    WeftRankList group;
    WeftRankList peers;           /* The other group of an inter-communicator; else its own. */
    const WeftTopology *topology; /* or NULL */
    /* Its neighbours in that, in MPI's order; WEFT_NONE beyond the edge of a grid. */
    WeftRankList sources;
    WeftRankList destinations;
    WeftIdMap positions; /* From a world rank to its place among the peers, once that is needed. */
} WeftReplayMembership;

typedef struct {
    WeftArchive *archive;
    WeftGlobalDefinitions *definitions;
    WeftModel *model;
    WeftCatalog *catalog;
    WeftRank rank;
    /* Unless it is 0, the run counts as killed this many ticks after its first call. */
    guint64 horizon;
    WeftReplayFunction *functions;     /* by region */
    WeftReplayMembership *memberships; /* by communicator, and one more for this rank alone */
    WeftCommunicatorId world;          /* The one that is MPI_COMM_WORLD, or WEFT_NONE. */
    guint32 n_windows;
    guint32 n_files;
    GHashTable *files; /* From a path to 1 + the file. */
} WeftReplayPart;

/* It is that of rank 0 until another is set. */
WeftReplayPart *weft_part_open(const char *path, GError **error);
void weft_part_set_rank(WeftReplayPart *part, WeftRank rank);
void weft_part_free(WeftReplayPart *part);

/* Stands for MPI_COMM_SELF where the trace names no communicator. */
static inline WeftCommunicatorId
weft_part_get_lone_communicator(const WeftReplayPart *part)
{
    return part->model->n_communicators;
}

WeftReplayMembership *weft_part_get_membership(WeftReplayPart *part,
                                               WeftCommunicatorId communicator);

/* The rank in the communicator of a world rank among the peers, or WEFT_NOBODY. */
gint32 weft_part_locate(WeftReplayPart *part, WeftCommunicatorId communicator, WeftRank rank);

/* From the ids of events. Each gives WEFT_NONE or WEFT_NOBODY for what this rank cannot use. */
WeftCommunicatorId weft_part_find_communicator(WeftReplayPart *part, guint64 id);
gint32 weft_part_find_peer(WeftReplayPart *part, WeftCommunicatorId communicator, guint64 peer);
guint32 weft_part_find_window(WeftReplayPart *part, guint64 id);
WeftOpenFileId weft_part_find_open_file(WeftReplayPart *part, guint64 id);
guint32 weft_part_find_file(const WeftReplayPart *part, OTF2_StringRef path);

WeftCommunicatorId weft_part_get_window_communicator(const WeftReplayPart *part, guint32 window);
WeftCommunicatorId weft_part_get_file_communicator(const WeftReplayPart *part,
                                                   WeftOpenFileId open_file);
guint32 weft_part_get_file(const WeftReplayPart *part, WeftOpenFileId open_file);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftReplayPart, weft_part_free)
