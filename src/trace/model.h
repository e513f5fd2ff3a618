/* The model of a run: flat tables that refer to each other by integer ids.
 *
 * It never changes once loaded, so threads share it without locks. All bulk data lies in the
 * store. The tables of a location count time from its start, so each can be finished before the
 * start of the whole trace is known. */
#pragma once

#include "journal/facts.h"
#include "trace/call-table.h"
#include "trace/counter-types.h"
#include "trace/span-index.h"
#include "trace/stack-types.h"
#include "trace/tally-types.h"
#include "trace/thread-types.h"

#include <otf2/OTF2_Events.h>

/* A machine, node or other part of the system tree. */
typedef struct {
    WeftName name;
    WeftName kind;
    WeftNodeId parent;
    guint32 n_cores; /* That the job had there; 0 if it is not known. */
    WeftName cpus;   /* Those that it might use, as "0-3,8"; or WEFT_NO_FACT. */
} WeftNode;

#define WEFT_NO_FACT 0

/* Something that the recorder noted of the launch. */
typedef struct {
    WeftName text;
    WeftFactKind kind;
    WeftRank rank; /* The first with it. */
} WeftLaunchFact;

typedef struct {
    WeftName name;
    WeftNodeId node;
    WeftLocationId first_location;
    guint32 n_locations;
    guint32 n_threads; /* The most that are in its teams at once; 1 without any. */
} WeftProcess;

/* What a region means to a team of threads. */
typedef enum {
    WEFT_TEAM_ROLE_NONE,
    WEFT_TEAM_ROLE_PARALLEL,
    WEFT_TEAM_ROLE_BARRIER,
    WEFT_TEAM_ROLE_LOCK, /* Its own time is spent on getting one. */
    WEFT_TEAM_ROLE_TASK_WAIT,
    WEFT_TEAM_ROLE_TASK,
} WeftTeamRole;

typedef struct {
    WeftName name;
    WeftCategory category;
    WeftTeamRole team_role;
    gboolean is_sampled; /* Its producer knew it only from stacks. */
} WeftRegion;

typedef enum {
    WEFT_COMMUNICATOR_INTRA,
    WEFT_COMMUNICATOR_INTER,
    WEFT_COMMUNICATOR_SELF, /* Each rank has its own, and it lists no members. */
} WeftCommunicatorKind;

/* What the trace tells of a communicator's life. */
typedef enum {
    WEFT_LIFE_UNKNOWN,
    WEFT_LIFE_OF_USE, /* Only its first and last use. */
    WEFT_LIFE_RECORDED,
} WeftLifeKind;

typedef struct {
    WeftName name;
    WeftRow first_member; /* in the model's members */
    guint32 n_members;
    guint32 n_first_group; /* The rest of an inter-communicator's members are its second group. */
    OTF2_CommRef archive_id;
    WeftCommunicatorId parent;
    WeftCommunicatorKind kind;
    gboolean has_world_ranks; /* Its events give world ranks, not positions among the members. */
    gboolean is_named;        /* Otherwise its name is only its number. */
    WeftCommunicatorId first_alike; /* The first with the same members in the same order. */
    guint32 topology;               /* or WEFT_NONE */
    WeftLifeKind life_kind;
    WeftSpan life;
    WeftLocationId creator; /* The first to make it, or WEFT_NONE. */
    guint32 birth_order;    /* How many its members had derived from its parent before. */
    guint64 n_uses;         /* Messages, transfers and collectives. */
} WeftCommunicator;

typedef struct {
    guint32 size;
    gboolean is_periodic;
} WeftDimension;

typedef struct {
    WeftCommunicatorId communicator;
    WeftRank source;
    WeftRank destination;
} WeftEdge;

/* A graph, or a Cartesian grid, which members fill in row-major order as MPI prescribes. */
typedef struct {
    WeftCommunicatorId communicator;
    gboolean is_graph;
    WeftRowRange edges; /* by source */
    guint32 n_dimensions;
    WeftRow first_dimension;
} WeftTopology;

/* Where the program made a call. The file is empty if it is not known. */
typedef struct {
    WeftName function;
    WeftName file;
    guint32 line;
} WeftSite;

typedef struct {
    WeftName name;
    WeftCommunicatorId communicator;
} WeftOpenFile;

#define WEFT_NO_OFFSET G_MAXUINT64

/* The part of a file that a rank sees. docs/formats.md tells how its shape is spelt. */
typedef struct {
    WeftName shape;
    guint64 displacement; /* or WEFT_NO_OFFSET */
    guint32 element_size;
} WeftFileView;

/* A read or write. Its times count from its location's start. */
typedef struct {
    WeftTicks start;
    WeftTicks end; /* Negative if it never completed. */
    guint64 offset;
    guint64 requested;
    guint64 bytes;
    WeftOpenFileId file;
    guint32 view;      /* Among its location's, or WEFT_NONE. */
    guint32 type_size; /* 0 if it is not known. */
    guint8 is_write;
    guint8 is_collective;
    guint8 is_shared;        /* It is at the shared file pointer, */
    guint8 has_shared_start; /* and the first since that was set. */
} WeftAccess;

G_STATIC_ASSERT(sizeof(WeftAccess) == 56);

typedef struct {
    WeftTicks time; /* from its location's start */
    WeftName name;
} WeftMarker;

/* What a program says of its patterns through weft.h. */
typedef enum {
    WEFT_STATEMENT_DECLARATION,
    WEFT_STATEMENT_TASK_BEGIN,
    WEFT_STATEMENT_TASK_END,
} WeftStatementKind;

typedef struct {
    WeftTicks time; /* from its location's start */
    WeftStatementKind kind;
    union {
        WeftName text;
        gint64 task;
    };
} WeftStatement;

typedef struct {
    WeftRank peer;
    WeftCommunicatorId communicator;
} WeftChannel;

/* The channel of a send or receive that moved nothing: it was cancelled, or never completed. */
#define WEFT_NO_CHANNEL 0

/* In the tag of a one-sided transfer. */
typedef enum {
    WEFT_PUT,
    WEFT_GET,
    WEFT_ATOMIC,
} WeftTransferOperation;

/* What sets a send or receive apart. Only Weft's own archives tell of wildcards, of what is
 * awaited, and of a blocking receive that never returned. */
typedef enum {
    WEFT_END_ANY_SOURCE = 1 << 0,
    WEFT_END_ANY_TAG = 1 << 1,
    WEFT_END_UNFINISHED = 1 << 2, /* It was not seen to complete. */
    WEFT_END_AWAITED = 1 << 3,    /* Its location's events end in a call that waits for it. */
    WEFT_END_BLOCKING = 1 << 4,   /* That is the very call that posted it. */
} WeftEndTraits;

/* What an unfinished receive asked for. Any of the three may be WEFT_NONE: for a wildcard, or
 * because the trace does not say. */
typedef struct {
    WeftRow row;
    WeftRank peer;
    WeftCommunicatorId communicator;
    WeftTag tag;
} WeftWish;

/* The sends, the receives or the one-sided transfers of one location, in the order in which they
 * were posted. */
typedef struct {
    WeftChannel *channels;
    guint32 n_channels;
    WeftColumn posted;
    WeftColumn pending; /* The time from posting to completion; 0 for a blocking call. */
    WeftColumn channel;
    WeftColumn tag;
    WeftColumn bytes; /* Not for receives, whose lengths are often garbage. */
    /* Not 0 for a row that only holds the place of that many, which a pause left unrecorded. */
    WeftColumn skipped;
    WeftColumn partner; /* 0 if unmatched, else 1 + the row in the peer's opposite table. */
    WeftColumn partner_thread;
    WeftColumn traits;
    WeftWish *wishes; /* by row */
    WeftRow n_wishes;
    WeftSpanIndex index;    /* By the times of their messages. */
    WeftSpanIndex requests; /* From posting to completion, or to the end if one stays open. */
    WeftTicks longest_pending;
    WeftTicks longest_request; /* The longest span in each index; */
    WeftTicks longest_flight;  /* -1 if some start before their posting. */
} WeftMessageEnds;

typedef enum {
    WEFT_SENDS,
    WEFT_RECEIVES,
    WEFT_N_SIDES,
    WEFT_TRANSFERS = WEFT_N_SIDES, /* They have no other side. */
    WEFT_N_END_TABLES,
} WeftSide;

/* Added to the operation of a part. */
typedef enum {
    WEFT_PART_AMONG_NEIGHBOURS = 1 << 8,
    WEFT_PART_NON_BLOCKING = 1 << 9,
    WEFT_PART_UNFINISHED = 1 << 10, /* It lasts to its location's end. */
    WEFT_PART_AWAITED = 1 << 11,    /* As for a message. */
} WeftPartTraits;

/* The bits of a part's operation from here on tell the persistent request that it is a start of.
 * Members may start those in any order, so each has a sequence of its own. 0 is for all others. */
#define WEFT_PART_LANE_SHIFT 32

/* One location's parts in collectives, in the order in which they began. */
typedef struct {
    WeftColumn start;
    WeftColumn duration;
    WeftColumn communicator; /* 0 for a part that moves no data or is unknown, else 1 + the id. */
    WeftColumn operation;
    WeftColumn root; /* 0 for none, else 1 + the world rank. */
    WeftColumn sent;
    WeftColumn received;
    WeftColumn skipped;    /* As for messages. Such a row has no instance. */
    WeftColumn collective; /* The instance. */
    WeftTicks longest;

    /* If its events end in making or freeing a handle: 1 + the communicator of that. Else 0. */
    guint32 stuck_on;

    /* Where counts are listed and the trace has them: runs of peers that get the same bytes. */
    WeftColumn share_part;
    WeftColumn share_end; /* The peer after the run. */
    WeftColumn share_bytes;
} WeftCollectiveParts;

/* One collective operation, across all its ranks. */
typedef struct {
    WeftSpan span;
    WeftTicks last_arrival;
    guint64 bytes;      /* sent, by all ranks together */
    WeftRow first_part; /* in the model's part_location and part_row */
    guint32 n_ranks;
    WeftLocationId last_to_arrive;
    WeftCommunicatorId communicator;
    WeftRank root;
    OTF2_CollectiveOp operation;
    guint8 is_among_neighbours;
    guint8 is_non_blocking;
    guint8 is_unfinished; /* No rank was seen to complete it. */
} WeftCollective;

G_STATIC_ASSERT(sizeof(WeftCollective) == 64);

typedef enum {
    WEFT_LOCATION_THREAD,
    WEFT_LOCATION_DEVICE,
    WEFT_LOCATION_METRIC, /* It only samples counters. */
} WeftLocationKind;

typedef struct {
    OTF2_LocationRef archive_id;
    WeftName name;
    WeftProcessId process;
    guint32 thread; /* Its position in its process. */
    WeftLocationKind kind;
    guint64 n_events;
    WeftCallTable calls; /* Its span is the location's. */
    WeftMessageEnds ends[WEFT_N_END_TABLES];
    WeftCollectiveParts parts;
    WeftAccess *accesses;
    WeftRow n_accesses;
    WeftMarker *markers;
    WeftRow n_markers;
    WeftFileView *views;
    guint32 n_views;
    WeftStatement *statements;
    WeftRow n_statements;
    WeftThreadEvent *thread_events;
    WeftRow n_thread_events;
    WeftRowRange teams; /* Those that it forks. */
    WeftRowRange links; /* Those that lead to it. */
    WeftSeries *series; /* Those that it samples. */
    guint32 n_series;
    WeftStackSample *stacks;
    WeftRow n_stacks;
    gboolean has_sampled_calls; /* Its calls are made from those. */
    WeftName cpus;              /* Where it might run, as for a node. */
    WeftName numa;
    WeftTallies tallies; /* Empty unless the run kept only totals. */
} WeftLocation;

typedef struct {
    guint64 events;
    guint64 messages;
    guint64 message_bytes;
    guint64 unmatched[WEFT_N_SIDES];
    guint64 collectives;       /* without the unfinished ones */
    guint64 backward_messages; /* Received before they were sent: the clocks disagree. */
    guint64 parallel_regions;
    guint64 transfers;
    guint64 accesses;
    guint64 markers;
    guint64 tasks;
    guint64 samples;     /* of counters */
    guint64 stacks;      /* Samples of them that stand for some time. */
    guint64 trace_bytes; /* With only totals: what the events, which it counts too, would take. */
} WeftTotals;

typedef struct WeftIndex WeftIndex;

/* A table that is added here or to a location is also listed in model-arrays.c. */
typedef struct WeftModel WeftModel;
struct WeftModel {
    WeftStore *store;
    WeftModel *source; /* One that it shares tables with and owns, or NULL. */
    WeftIndex *index;  /* The one that it is mapped from and owns, or NULL. */
    gboolean is_retimed;
    gboolean is_excerpt; /* It has only some ranks, or some time. */
    WeftSpan excerpt;
    guint32 n_absent_ranks;
    gboolean are_times_reconstructed; /* from the summary in a packed run */
    gboolean has_only_totals;         /* trace/tally-types.h tells what it then has. */
    gboolean is_windowed;             /* The recorder has left out its start or its end. */
    const char *names;
    gsize names_size;
    WeftName title;
    WeftName creator;
    guint64 ticks_per_second;
    WeftTicks duration;
    double added_latency_s; /* By the recorder, on purpose. */
    WeftTotals totals;
    WeftCategorySet categories;
    WeftEndTraits traits; /* that any send or receive has */
    GPtrArray *warnings;  /* Sentences for the user about data that was lost or altered. */

    WeftNode *nodes;
    WeftNodeId n_nodes;
    WeftProcess *processes;
    WeftProcessId n_processes;
    WeftRank n_ranks;        /* 0 without MPI */
    WeftLocation *locations; /* by process, then by thread */
    WeftLocationId n_locations;
    WeftRegion *regions;
    WeftRegionId n_regions;

    WeftCommunicator *communicators;
    WeftCommunicatorId n_communicators;
    WeftRank *members;
    WeftRow n_members;
    WeftTopology *topologies;
    guint32 n_topologies;
    WeftDimension *dimensions;
    WeftRow n_dimensions;
    WeftEdge *edges;
    WeftRow n_edges;

    WeftSite *sites;
    WeftSiteId n_sites;
    WeftFrame *frames;
    WeftFrameId n_frames;
    WeftLaunchFact *facts;
    guint32 n_facts;
    WeftOpenFile *open_files;
    WeftOpenFileId n_open_files;

    WeftCollective *collectives; /* by communicator, then in their order on it */
    WeftRow n_collectives;
    WeftColumn part_location;
    WeftColumn part_row;
    WeftSpanIndex collective_index;

    WeftTeam *teams; /* by master, then by fork */
    WeftRow n_teams;
    WeftTeamMember *team_members;
    WeftRow n_team_members;
    WeftThreadLink *links; /* by where they lead, then by their ends */
    WeftRow n_links;
    guint link_kinds; /* A bit for each that there is. */

    WeftCounter *counters;
    WeftCounterId n_counters;

    WeftBacklog *backlogs; /* With only totals; sorted. */
    WeftRow n_backlogs;
};

WeftModel *weft_model_new(void);
void weft_model_free(WeftModel *model);

/* Gives @model the fields of @other, but for its own store, source, index and warnings. */
void weft_model_assign(WeftModel *model, const WeftModel *other);

/* One that points to the tables of @source, and has a copy of its warnings. */
WeftModel *weft_model_new_like(const WeftModel *source);

void weft_model_set_title(WeftModel *model, const char *title);

/* Sets its categories, its traits and the totals that are plain sums over its locations. */
void weft_model_sum_up(WeftModel *model);

/* Of those processes. */
WeftRowRange weft_model_find_locations(const WeftModel *model, WeftRowRange processes);

/* Valid UTF-8 without control characters. */
static inline const char *
weft_model_get_name(const WeftModel *model, WeftName name)
{
    return model->names + name;
}

/* Empty for WEFT_NO_FACT. */
static inline const char *
weft_model_get_fact(const WeftModel *model, WeftName fact)
{
    return fact == WEFT_NO_FACT ? "" : model->names + fact;
}

static inline const char *
weft_model_get_region_name(const WeftModel *model, WeftRegionId region)
{
    return weft_model_get_name(model, model->regions[region].name);
}

static inline WeftTeamRole
weft_model_get_team_role(const WeftModel *model, const WeftPath *path)
{
    return path->region == WEFT_NONE ? WEFT_TEAM_ROLE_NONE : model->regions[path->region].team_role;
}

static inline const char *
weft_model_get_communicator_name(const WeftModel *model, WeftCommunicatorId communicator)
{
    return weft_model_get_name(model, model->communicators[communicator].name);
}

static inline const WeftRank *
weft_model_get_members(const WeftModel *model, WeftCommunicatorId communicator)
{
    return &model->members[model->communicators[communicator].first_member];
}

/* Without MPI, its processes count as ranks. */
static inline guint32
weft_model_count_ranks(const WeftModel *model)
{
    return model->n_ranks ? model->n_ranks : model->n_processes;
}

/* Those that an excerpt has. */
static inline guint32
weft_model_count_present_ranks(const WeftModel *model)
{
    return weft_model_count_ranks(model) - model->n_absent_ranks;
}

/* The time that is loaded. */
static inline WeftSpan
weft_model_get_span(const WeftModel *model)
{
    return model->is_excerpt ? model->excerpt : (WeftSpan){0, model->duration};
}

/* Events are counted by location, so those of a part of the time are not known. */
static inline gboolean
weft_model_knows_events(const WeftModel *model)
{
    const WeftSpan span = weft_model_get_span(model);

    return span.end - span.start == model->duration;
}

static inline double
weft_model_to_seconds(const WeftModel *model, WeftTicks ticks)
{
    return (double)ticks / (double)model->ticks_per_second;
}

/* Whether there are several processes, and one has more than one thread or stream. */
gboolean weft_model_has_threaded_ranks(const WeftModel *model);

/* The nearest tick, kept far enough from the type's limits to add and subtract. */
WeftTicks weft_model_to_ticks(const WeftModel *model, double seconds);

/* "rank 3", "rank 3, thread 1", or what the producer called it. */
char *weft_model_dup_location_label(const WeftModel *model, WeftLocationId location);
char *weft_model_dup_thread_label(const WeftModel *model, WeftLocationId location);
char *weft_model_dup_process_label(const WeftModel *model, WeftProcessId process);

void weft_model_warn(WeftModel *model, const char *format, ...) G_GNUC_PRINTF(2, 3);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftModel, weft_model_free)
