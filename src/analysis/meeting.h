/* One collective as its members see it: who comes when, and who needs whom. */
#pragma once

#include "trace/collective-table.h"

typedef enum {
    WEFT_FLOW_BARRIER,
    WEFT_FLOW_BROADCAST,
    WEFT_FLOW_SCATTER,
    WEFT_FLOW_GATHER,
    WEFT_FLOW_REDUCE,
    WEFT_FLOW_ALLREDUCE,
    WEFT_FLOW_ALLGATHER,
    WEFT_FLOW_ALLTOALL,
    WEFT_FLOW_REDUCE_SCATTER,
    WEFT_FLOW_SCAN,
    WEFT_FLOW_NEIGHBOURS,
} WeftFlowKind;

typedef struct {
    WeftRank rank;
    guint32 local_rank;
    gboolean is_second;      /* In an inter-communicator's second group. */
    WeftCollectivePart part; /* If it has none, without a location and at WEFT_NEVER. */
    WeftTicks ready;         /* When the last one that it needs has arrived, or itself. */
} WeftAttendee;

/* Two attendees. */
typedef struct {
    guint32 from;
    guint32 to;
    guint32 slot; /* The place of the second in the counts that the first lists. */
} WeftNeighbours;

typedef struct {
    const WeftModel *model;
    const WeftCollective *collective;
    WeftFlowKind kind;
    WeftAttendee *attendees; /* in the communicator's order */
    guint32 n_attendees;
    guint32 n_members; /* More, if the attendees are a sample. */
    guint32 root;      /* These two are among the attendees, or WEFT_NONE. */
    guint32 last;
    WeftTicks complete; /* When all have arrived; WEFT_NEVER if some never do. */
    WeftTicks release;  /* When the first leaves after that. */
    GArray *neighbours; /* The edges that a neighbourhood collective uses, unless it is sampled. */
} WeftMeeting;

WeftFlowKind weft_collective_get_flow_kind(const WeftCollective *collective);

/* Whether no rank can leave it before all that it needs have come, whatever the MPI. */
gboolean weft_collective_is_binding(const WeftCollective *collective);

/* With more than @most members, the attendees are a sample that has the root and the last. */
WeftMeeting weft_meeting_begin(const WeftModel *model, const WeftCollective *collective,
                               guint32 most);
void weft_meeting_clear(WeftMeeting *meeting);

/* Whether the operation makes @own depend on @other. */
gboolean weft_meeting_needs(const WeftMeeting *meeting, const WeftAttendee *own,
                            const WeftAttendee *other);

/* "Iallreduce" for the non-blocking form. Not translated. */
char *weft_collective_dup_call_name(const WeftCollective *collective);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeftMeeting, weft_meeting_clear)
