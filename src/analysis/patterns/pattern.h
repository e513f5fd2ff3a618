/* A pattern: one of the five things that a part of a program does, on some ranks for some time. */
#pragma once

#include "analysis/bounds.h"
#include "analysis/files/file-map.h"
#include "analysis/subject.h"

enum {
    WEFT_MAX_GRID_RANK = 4, /* in dimensions */
    WEFT_MAX_POST_PEERS = G_MAXUINT8,
};

typedef enum {
    WEFT_PATTERN_GRID,
    WEFT_PATTERN_FARM,
    WEFT_PATTERN_MESH,
    WEFT_PATTERN_GLOBAL_FILE,
    WEFT_PATTERN_PARALLEL_FILE,
    WEFT_N_PATTERN_KINDS,
} WeftPatternKind;

/* Where its shape is known from. */
typedef enum {
    WEFT_BASIS_TRAFFIC,
    WEFT_BASIS_MPI,     /* A topology, or the type of a file view. */
    WEFT_BASIS_PROGRAM, /* through weft.h */
} WeftBasis;

/* What told a grid from another with the same graph. */
typedef enum {
    WEFT_CLUE_TAGS = 1 << 0,
    WEFT_CLUE_ORDER = 1 << 1,
    WEFT_CLUE_NUMBERING = 1 << 2,
    WEFT_CLUE_COUNTS = 1 << 3,
    WEFT_CLUE_SIZES = 1 << 4,
} WeftClues;

typedef enum {
    WEFT_POST_SEND,
    WEFT_POST_PUT,
    WEFT_POST_GET,  /* Its row is in the destination's table. */
    WEFT_POST_PART, /* in a collective among neighbours */
} WeftPostKind;

/* The start of one message, or of what stands for one. */
typedef struct {
    WeftTicks time;
    guint32 row;
    guint16 thread;
    guint8 kind : 2;
    guint8 is_taken : 1; /* by a farm, until it is removed */
    guint8 n_peers;      /* that share the bytes of a part */
} WeftPost;

G_STATIC_ASSERT(sizeof(WeftPost) == 16);

/* By time. The rows belong to all patterns together. */
typedef struct {
    WeftPost *rows;
    guint len;
} WeftPosts;

/* All that one rank sends another on one communicator. */
typedef struct {
    WeftCommunicatorId communicator;
    WeftRank source;
    WeftRank destination;
    WeftPosts *posts;
} WeftWay;

/* What a part of a grid or mesh gets from one neighbour. */
typedef struct {
    WeftWay way;
    guint32 from; /* Both are parts. */
    guint32 to;
    gint8 side[WEFT_MAX_GRID_RANK]; /* Where in a grid the neighbour lies: -1, 0 or 1. */
    double bytes;
    WeftTicks waited; /* for that neighbour */
} WeftBorder;

typedef struct {
    gint64 id;      /* The program's own, or its number from 1. */
    WeftTicks sent; /* These four never fall. */
    WeftSpan work;
    WeftTicks returned;
    WeftTicks work_before; /* in its worker's earlier tasks */
    WeftSubject order;     /* Either may be nothing. */
    WeftSubject result;
} WeftTask;

/* One rank of a pattern. */
typedef struct {
    WeftRank rank;
    WeftTicks load; /* Its work; for a file, its time in accesses. */
    WeftTicks held; /* How long others waited for it. */
    GArray *tasks;  /* A worker's, in order. */
    GArray *visits; /* Its accesses in order, as pointers to WeftVisit. */
    /* The rest is what the program declared. */
    char *name;
    guint64 n_cells;
    gint64 starts[WEFT_MAX_GRID_RANK];
    gint64 counts[WEFT_MAX_GRID_RANK];
    double x;
    double y;
} WeftPart;

/* Its parts are in row-major order. */
typedef struct {
    guint n_dimensions;
    WeftDimension dimensions[WEFT_MAX_GRID_RANK];
    gboolean has_diagonals;
    WeftClues clues;
    gint64 extents[WEFT_MAX_GRID_RANK]; /* These two are 0 unless declared. */
    gint64 halo_width;
} WeftGrid;

/* Its parts are the workers. */
typedef struct {
    WeftRank source;
    WeftRank sink;
    guint64 n_tasks;
    gboolean is_in_turn;
    gboolean has_ids;
    gboolean comes_in_bursts; /* So the source does other work, and could hand out more. */
    double source_use;        /* The share of the time in which it works, or moves its messages. */
    WeftTicks drained;        /* When the last task leaves. */
    WeftTicks half_done;      /* When half the workers have finished their last. */
    double
        idle_between; /* Summed over workers: waiting for the source before their last tasks end, */
    double idle_after; /* and all from then until all have. */
    guint32 last_worker;
} WeftFarm;

typedef enum {
    WEFT_STREAM_SINGLE,
    WEFT_STREAM_ORDERED,
    WEFT_STREAM_SHARED,
    WEFT_STREAM_INDEPENDENT,
} WeftStreamMode;

/* One array going to or coming from a file, once. */
typedef struct {
    GArray *visits; /* of pointers to WeftVisit, by rank */
    WeftSpan span;
    WeftRowRange reach; /* in bytes */
    double bytes;
    guint64 piece_bytes;  /* A usual piece's. */
    WeftArrayShape array; /* Only its layout is sure to be known. */
} WeftRound;

void weft_round_clear(gpointer round);

/* One access to a stream. */
typedef struct {
    const WeftVisit *visit;
    guint64 offset; /* Where that is not recorded, the bytes of those that ended before it. */
    guint32 part;
} WeftStreamRecord;

typedef struct {
    const WeftFile *file;
    gboolean is_write;
    WeftStreamMode mode;    /* of a global file */
    WeftRank actor;         /* The one that acts for all, or WEFT_NONE. */
    WeftArrayLayout layout; /* These two are of a parallel one. */
    GArray *rounds;
    GArray *records; /* Of a global one, by their ends. */
    gboolean has_offsets;
    guint64 n_collective;
} WeftFileUse;

typedef struct {
    WeftPatternKind kind;
    WeftBasis basis;
    char *name;                      /* The program's own, or NULL. */
    WeftCommunicatorId communicator; /* may be WEFT_NONE */
    WeftSpan span;
    GArray
        *pauses; /* Of WeftSpan, rising: times inside that in which its ranks do something else. */
    GArray *parts;

    guint64 count; /* The messages or accesses that it explains, */
    double bytes;
    double share; /* and their shares of the run's. */
    double byte_share;

    GArray *borders; /* Of a grid or mesh, by the part that receives, then the one that sends. */
    guint64 n_exchanges; /* The messages to a usual neighbour. */
    WeftGrid grid;
    WeftFarm farm;
    WeftFileUse use;
} WeftPattern;

WeftPattern *weft_pattern_new(WeftPatternKind kind, WeftCommunicatorId communicator);
void weft_pattern_free(WeftPattern *pattern);

/* Lets its arrays free what their elements hold. */
void weft_pattern_own_arrays(const WeftPattern *pattern);

/* The pointer holds until the next is added. */
WeftPart *weft_pattern_add_part(WeftPattern *pattern, WeftRank rank);

static inline WeftPart *
weft_pattern_get_part(const WeftPattern *pattern, guint32 part)
{
    return &g_array_index(pattern->parts, WeftPart, part);
}

static inline WeftBorder *
weft_pattern_get_border(const WeftPattern *pattern, guint position)
{
    return &g_array_index(pattern->borders, WeftBorder, position);
}

static inline WeftTask *
weft_part_get_task(const WeftPart *part, guint position)
{
    return &g_array_index(part->tasks, WeftTask, position);
}

static inline const WeftVisit *
weft_part_get_visit(const WeftPart *part, guint position)
{
    return g_array_index(part->visits, const WeftVisit *, position);
}

/* How many of its tasks have left the source by @time, and how many of its tasks or accesses have
 * begun. */
guint weft_part_count_sent(const WeftPart *part, WeftTicks time);
guint weft_part_count_begun(const WeftPart *part, WeftTicks time);

/* A worker's time on tasks up to @time. */
WeftTicks weft_part_measure_work(const WeftPart *part, WeftTicks time);

static inline const WeftRound *
weft_pattern_get_round(const WeftPattern *pattern, guint position)
{
    return &g_array_index(pattern->use.rounds, WeftRound, position);
}

static inline gboolean
weft_pattern_is_of_file(const WeftPattern *pattern)
{
    return pattern->kind >= WEFT_PATTERN_GLOBAL_FILE;
}

static inline gboolean
weft_pattern_is_of_neighbours(const WeftPattern *pattern)
{
    return pattern->kind == WEFT_PATTERN_GRID || pattern->kind == WEFT_PATTERN_MESH;
}

/* How much of @span is not in its pauses. */
WeftTicks weft_pattern_measure_time(const WeftPattern *pattern, WeftSpan span);

/* The work of @rank in that time. */
WeftTicks weft_pattern_measure_work(const WeftPattern *pattern, const WeftModel *model,
                                    WeftRank rank, WeftSpan span);

/* The one that the others waited for longest, or NULL. */
const WeftBorder *weft_pattern_find_latest_border(const WeftPattern *pattern);

/* The part with the greatest load. @mean gets that of all. */
guint32 weft_pattern_find_heaviest(const WeftPattern *pattern, double *mean);

/* Across a periodic side of 2, one neighbour lies at two faces. 1 for a mesh. */
guint weft_border_count_faces(const WeftBorder *border, const WeftGrid *grid);

void weft_grid_get_coordinates(const WeftGrid *grid, guint32 part,
                               guint32 coordinates[WEFT_MAX_GRID_RANK]);

/* The time in @span that the first thread of @rank spends on the program's own work. */
WeftTicks weft_rank_measure_work(const WeftModel *model, WeftRank rank, WeftSpan span);

/* For JSON: never translated. */
const char *weft_pattern_kind_get_key(WeftPatternKind kind);
const char *weft_stream_mode_get_key(WeftStreamMode mode);
const char *weft_array_layout_get_key(WeftArrayLayout layout);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftPattern, weft_pattern_free)
