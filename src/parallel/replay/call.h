/* A recorded MPI call as a replay needs it: its function, its times, and what it did. */
#pragma once

#include "parallel/replay/functions.h"
#include "trace/model.h"

/* What `object`, `peer` and the rest mean is told for each kind. A peer is a rank in the
 * communicator, as MPI takes it. */
typedef enum {
    /* object: the communicator */
    WEFT_ACTION_SEND,       /* peer, tag, bytes, mode */
    WEFT_ACTION_RECEIVE,    /* peer, tag, received; bytes: the room for it */
    WEFT_ACTION_PROBE,      /* peer, tag, which may be WEFT_ANY; end_call: its receive, if known */
    WEFT_ACTION_COLLECTIVE, /* operation, peer: the root; bytes: sent; received */
    WEFT_ACTION_MAKE_COMM,  /* from the object: made, or WEFT_NONE */
    WEFT_ACTION_FREE_COMM,
    /* object: the window */
    WEFT_ACTION_MAKE_WINDOW,
    WEFT_ACTION_FREE_WINDOW,
    WEFT_ACTION_FENCE,
    WEFT_ACTION_EXPOSE,   /* One for each member of the group: peer, a world rank */
    WEFT_ACTION_APPROACH, /* The same, for the origin */
    WEFT_ACTION_END_EPOCH,
    WEFT_ACTION_LOCK, /* peer, or WEFT_ANY; is_exclusive */
    WEFT_ACTION_UNLOCK,
    WEFT_ACTION_FLUSH,
    WEFT_ACTION_TRANSFER, /* peer, transfer; bytes: sent; received */
    /* object: the open file */
    WEFT_ACTION_OPEN, /* flags */
    WEFT_ACTION_CLOSE,
    WEFT_ACTION_VIEW,     /* shape, type_size; offset: the displacement */
    WEFT_ACTION_ACCESS,   /* flags, offset; bytes: asked for; received: moved */
    WEFT_ACTION_ARGUMENT, /* argument, whence */
    WEFT_ACTION_DELETE,   /* object: the file */
    /* Only `request` counts, once the reader has passed them on. */
    WEFT_ACTION_COMPLETE,
    WEFT_ACTION_AWAIT,
    WEFT_ACTION_PAUSE, /* Recording paused here. */
} WeftActionKind;

typedef enum {
    WEFT_FATE_DONE,
    WEFT_FATE_CANCELLED, /* or failed */
    WEFT_FATE_OPEN,      /* It was not seen to end. */
} WeftFate;

/* Other producers number each of these apart. */
typedef enum {
    WEFT_REQUEST_OF_MESSAGE, /* or of a collective */
    WEFT_REQUEST_OF_TRANSFER,
    WEFT_REQUEST_OF_ACCESS,
    WEFT_REQUEST_OF_THREAD, /* made up for a blocking call that others overlap */
    WEFT_N_REQUEST_SORTS,
    WEFT_REQUEST_OF_ANY = WEFT_N_REQUEST_SORTS,
} WeftRequestSort;

/* A call's position among those of its rank, from 1. */
typedef guint64 WeftCallNumber;

#define WEFT_NO_CALL G_MAXUINT64

typedef struct {
    WeftActionKind kind;
    guint32 object; /* WEFT_NONE where the trace does not tell. */
    gint32 peer;
    gint32 tag;
    union {
        WeftSendMode mode;
        WeftOperation operation;
        WeftCommunicatorId made;
        WeftTransferKind transfer;
        WeftFileFlags flags;
        WeftWhence whence;
        OTF2_StringRef shape;
        gboolean is_exclusive;
    };
    guint32 type_size; /* 0 if it is not known. */
    guint64 bytes;
    guint64 received;
    union {
        guint64 offset; /* in bytes, or WEFT_NO_OFFSET */
        gint64 argument;
    };
    guint64 n_paused; /* If not 0, it only holds the place of that many, which a pause left out. */

    gboolean has_request;
    WeftRequestSort sort;
    WeftActionKind ends; /* Of a completion: the kind whose outcome its other fields hold. */
    guint64 request;     /* The reader makes it unique in its rank; or 0, if nothing started it. */
    WeftFate fate;
    WeftReplayFunction end_function; /* That of the call which ends it, */
    WeftCallNumber end_call;         /* and its number, or WEFT_NO_CALL. */

    /* The ledger's verdict. */
    gboolean is_live;     /* Its partners are replayed too. */
    gboolean is_doubtful; /* They may have recorded other sizes. */
} WeftAction;

/* Peers in a row that a collective sends the same to. */
typedef struct {
    guint64 bytes;
    guint32 n_peers;
} WeftShareRun;

/* Its arrays keep their memory from one call to the next. All zeros to begin with. */
typedef struct {
    WeftReplayFunction function;
    WeftCallNumber number;
    OTF2_TimeStamp start;
    OTF2_TimeStamp end;
    guint64 n_polls;     /* How many fruitless polls it stands for; else 1. */
    guint64 polled_time; /* The ticks inside those, */
    guint64 idle_time;   /* and between them. */
    WeftAction *actions;
    guint n_actions;
    guint capacity;
    GArray *shares; /* of WeftShareRun, or NULL */
} WeftReplayCall;

#define WEFT_EACH_ACTION(action, call)                                                             \
    for (WeftAction *action = (call)->actions; action < (call)->actions + (call)->n_actions;       \
         action++)

void weft_replay_call_reset(WeftReplayCall *call, WeftReplayFunction function, OTF2_TimeStamp time);
void weft_replay_call_clear(WeftReplayCall *call);
void weft_replay_call_swap(WeftReplayCall *a, WeftReplayCall *b);

/* Valid until the next is added. */
WeftAction *weft_replay_call_add(WeftReplayCall *call, WeftActionKind kind, guint32 object);

/* The first of that kind, or NULL. */
WeftAction *weft_replay_call_find(const WeftReplayCall *call, WeftActionKind kind);

/* Whether it is a poll that ended and matched nothing. A probe that only looks counts as such. */
gboolean weft_replay_call_is_fruitless(const WeftReplayCall *call);

static inline WeftFamily
weft_replay_call_get_family(const WeftReplayCall *call)
{
    return weft_functions[call->function].family;
}

static inline WeftAction *
weft_action_set_request(WeftAction *action, WeftRequestSort sort, guint64 request)
{
    action->has_request = TRUE;
    action->sort = sort;
    action->request = request;
    return action;
}

static inline gboolean
weft_action_starts_request(const WeftAction *action)
{
    return action->has_request && action->kind < WEFT_ACTION_COMPLETE;
}

/* Sums and products of a trace's sizes stop at the largest value, which no check lets pass. */
static inline guint64
weft_size_add(guint64 a, guint64 b)
{
    return a > G_MAXUINT64 - b ? G_MAXUINT64 : a + b;
}

static inline guint64
weft_size_multiply(guint64 a, guint64 b)
{
    guint64 product;

    return g_uint64_checked_mul(&product, a, b) ? product : G_MAXUINT64;
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeftReplayCall, weft_replay_call_clear)
