/* A channel is a sequence of operations that several ranks take part in, each in the same order:
 * the messages with one envelope, or the collectives on one communicator. Each rank counts its own
 * part. From those counts alone, all learn which operations have every partner in the trace. */
#pragma once

#include "parallel/replay/part.h"

typedef enum {
    /* Between two ranks, each with its own side. */
    WEFT_CHANNEL_MESSAGES,
    WEFT_CHANNEL_EPOCHS,
    /* Among the members of a communicator. */
    WEFT_CHANNEL_COLLECTIVES,
    WEFT_CHANNEL_CHILDREN, /* The calls that make others from it. */
    WEFT_CHANNEL_BIRTH,    /* The call that makes it. */
    WEFT_CHANNEL_WINDOW_LIFE,
    WEFT_CHANNEL_FENCES,
    WEFT_CHANNEL_FILE_LIFE,
    WEFT_CHANNEL_FILE_CALLS,
} WeftChannelKind;

typedef struct {
    guint32 kind;
    guint32 object;
    WeftRank source; /* These four are 0 unless it has two sides. */
    WeftRank destination;
    guint32 tag;
    guint32 is_destination;
} WeftChannelKey;

typedef struct {
    guint64 count;
    guint64 digest;  /* of the sizes, which should be the same on all ranks */
    guint64 largest; /* message */
} WeftChannelTally;

typedef struct {
    guint64 limit; /* From this position on, a partner is missing; */
    guint64 end;   /* and from this one, it is because that rank's trace ends. */
    guint64 largest;
    guint64 is_doubtful;
} WeftChannelVerdict;

typedef struct {
    WeftChannelKey key;
    WeftChannelTally own;
    WeftChannelVerdict verdict;
    GArray *gaps; /* Of WeftRowRange, rising, or NULL: this rank's, and once settled anyone's. */
    guint64 next; /* The position that a walk has got to, */
    guint next_gap;
} WeftSharedChannel;

typedef GHashTable WeftChannelTable;

WeftChannelTable *weft_channel_table_new(void);

/* One that is new has no operations. */
WeftSharedChannel *weft_channel_table_get(WeftChannelTable *table, const WeftChannelKey *key);

/* Collective. @end_early tells for each rank whether its trace does. Returns whether every
 * operation of this rank has its partners. */
gboolean weft_channel_table_settle(WeftChannelTable *table, WeftReplayPart *part,
                                   const guint8 *end_early);

void weft_channel_table_rewind(WeftChannelTable *table);

/* Counts operations that happened, but cannot be replayed. */
void weft_shared_channel_add_gap(WeftSharedChannel *channel, guint64 count);

/* Whether the operation at `next` has its partners. */
gboolean weft_shared_channel_is_live(WeftSharedChannel *channel);
