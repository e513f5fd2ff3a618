/* The journal: what one process did, in a file that is valid at every instant.
 *
 * The file is a header, then segments. Each segment belongs to a stream: the definitions, or the
 * events of one thread. A segment holds records, and zeros after the last. The first word of a
 * record is written last, so a record is there whole or not at all, however the process dies.
 *
 * Numbers are in the recording machine's byte order, and times are nanoseconds of its monotonic
 * clock. A reader skips records of a type that it does not know, and bytes at the end of those it
 * does; any other change needs a new version. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define WEFT_JOURNAL_MAGIC "WEFTJRNL"

enum {
    WEFT_JOURNAL_VERSION = 1,
    WEFT_PACKED_JOURNAL_VERSION = 2, /* Only one that is packed as it goes needs this, */
    WEFT_TOTALS_JOURNAL_VERSION = 3, /* only one that keeps only totals this, */
    WEFT_TRAITS_JOURNAL_VERSION = 4, /* and only one with WeftJournalTraits this. */
    WEFT_JOURNAL_WORD = 8,
    WEFT_HOST_NAME_SIZE = 128,
    WEFT_DEFINITIONS_STREAM = 1, /* Thread T has the stream T + 2. */
    WEFT_FIRST_THREAD_STREAM = 2,
    /* These three are no thread's. */
    WEFT_SAMPLES_STREAM = INT32_MAX - 2,
    WEFT_LEGACY_STREAM = INT32_MAX - 1,
    WEFT_FREE_STREAM = INT32_MAX,
    /* Where the header of a spooled journal is followed by the path of its spool. */
    WEFT_SPOOL_PATH_OFFSET = 512,
    WEFT_SPOOL_PATH_SIZE = 3584,
};

typedef enum {
    WEFT_JOURNAL_IS_SPOOLED = 1 << 0,  /* See spool.h. */
    WEFT_JOURNAL_IS_RING = 1 << 1,     /* See ring.h. */
    WEFT_JOURNAL_HAS_STACKS = 1 << 2,  /* It may have samples. */
    WEFT_JOURNAL_HIDES_CALLS = 1 << 3, /* It may have WEFT_LEAVE_IS_HIDDEN. */
    /* A ring gets these two as it goes. */
    WEFT_JOURNAL_HAS_DROPPED = 1 << 4,
    WEFT_JOURNAL_HAS_FORGOTTEN = 1 << 5, /* some of what its legacy should have */
} WeftJournalTraits;

/* In a packed journal a thread's stream has one segment that counts: its last with a generation.
 * The thread has three more streams, whose ids are that one's plus these. thread-packer.h tells how
 * they work together. */
enum {
    WEFT_EVEN_CHECKPOINT_STREAM = 1 << 28,
    WEFT_ODD_CHECKPOINT_STREAM = 2 << 28,
    WEFT_PIECES_STREAM = 3 << 28,
    WEFT_SEAT_STREAM = WEFT_PIECES_STREAM, /* With only totals there are no pieces. */
};

typedef enum {
    WEFT_PACKING_NONE,
    WEFT_PACKING_EXACT,
    WEFT_PACKING_SUMMARY,
} WeftJournalPacking;

typedef uint64_t WeftNanoseconds;

/* These count from 0 within one process. */
typedef uint16_t WeftLocalRegion;
typedef uint32_t WeftLocalComm;
typedef uint32_t WeftLocalWindow;
typedef uint32_t WeftLocalFile;
typedef uint32_t WeftLocalGroup;

/* These count from 1, and 0 is none. */
typedef uint32_t WeftLocalSite;
typedef uint32_t WeftLocalText;

/* Unique in its process. 0 is none. Those of a thread are consecutive, from its number shifted. */
typedef uint64_t WeftRequestId;
#define WEFT_REQUEST_THREAD_SHIFT 44

/* Set in the id of a request that was started during a pause, and so has no start in the journal.
 */
#define WEFT_REQUEST_UNSEEN (UINT64_C(1) << 63)

#define WEFT_UNKNOWN_OFFSET UINT64_MAX

/* A communicator that cannot be described. What moves on it is not recorded. */
#define WEFT_NO_COMM UINT32_MAX

/* In place of a function's name: communicators that reach into another launch. */
#define WEFT_UNTRACED_OTHER_LAUNCH "other launch"

/* In place of a rank, a root or a tag, whatever the MPI's own values are. */
enum {
    WEFT_ANY = -1,
    WEFT_NOBODY = -2,
    WEFT_ROOT_SELF = -3,
    WEFT_ROOT_IN_OWN_GROUP = -4,
};

typedef enum {
    WEFT_STOP_NONE,
    WEFT_STOP_NO_SPACE,
    WEFT_STOP_SIZE_LIMIT,
    WEFT_STOP_NO_MEMORY,
    WEFT_STOP_FILE_ERROR,
} WeftStopCause;

/* A journal that keeps only totals is packed, with exact times. Its checkpoints hold tallies. */
typedef struct {
    uint16_t are_kept;
    WeftLocalRegion init; /* These calls are kept all the same. */
    WeftLocalRegion init_thread;
    WeftLocalRegion finalize;
} WeftJournalTotals;

typedef struct {
    char magic[sizeof WEFT_JOURNAL_MAGIC - 1];
    uint32_t version;
    uint32_t first_segment; /* its offset in the file */
    int32_t rank;           /* WEFT_NOBODY until it is known */
    uint32_t world_size;
    uint64_t launch; /* The same for all ranks of a launch; 0 if the launcher does not tell. */
    uint64_t clock;  /* The same for all processes that read the same clock. */
    int64_t realtime_offset; /* Added to a time, this gives the time since 1970. */
    WeftNanoseconds start_time;
    WeftNanoseconds end_time; /* 0 unless the process exited by itself. */
    WeftNanoseconds stop_time;
    uint32_t stop_cause; /* Why recording stopped early, if it did. */
    uint32_t process_id;
    char host[WEFT_HOST_NAME_SIZE];
    uint64_t is_without_mpi;  /* It has not called MPI. A header that ends sooner has zeros here. */
    uint64_t packing;         /* A WeftJournalPacking. It is there from version 2 on, */
    WeftJournalTotals totals; /* this from version 3, */
    uint64_t traits;          /* and these WeftJournalTraits from version 4. */
} WeftJournalHeader;

typedef struct {
    uint32_t stream;
    uint32_t generation; /* From 1 in a packed thread's stream, and in each of a ring; else 0. */
    uint64_t size;       /* with this header */
} WeftSegmentHeader;

/* What `small` and `value` mean is told for each type. */
typedef struct {
    uint8_t type;
    uint8_t words; /* The record's length; 0 if `value` holds it instead. */
    uint16_t small;
    uint32_t value;
} WeftRecord;

typedef enum {
    WEFT_RECORD_NONE,

    /* A call is an ENTER, what was posted, what came of it, and a LEAVE. */
    WEFT_RECORD_ENTER = 1,      /* WeftTimeRecord; small: the region; value: the site */
    WEFT_RECORD_LEAVE = 2,      /* WeftTimeRecord; value: the error class; small: WeftLeaveFlags */
    WEFT_RECORD_SEND = 3,       /* WeftPostRecord */
    WEFT_RECORD_RECEIVE = 4,    /* WeftPostRecord; also for a probe */
    WEFT_RECORD_COLLECTIVE = 5, /* WeftCollectiveRecord */
    WEFT_RECORD_REQUEST = 6,    /* WeftRequestRecord: what was posted just before does not block */
    WEFT_RECORD_AWAIT = 7,      /* WeftRequestRecord; value: the number of consecutive ids */
    WEFT_RECORD_RECEIVED = 8,   /* WeftReceivedRecord */
    WEFT_RECORD_SENT = 9,       /* WeftRequestRecord */
    WEFT_RECORD_CANCELLED = 10, /* WeftRequestRecord */
    WEFT_RECORD_COLLECTED = 11, /* WeftCollectiveRecord of a request that completed */
    WEFT_RECORD_COMM_CREATED = 12, /* value: the communicator */
    WEFT_RECORD_COMM_DESTROYED = 13,
    WEFT_RECORD_SHARES = 14,   /* A long record: the bytes for each peer of the next collective */
    WEFT_RECORD_POLLS = 15,    /* WeftPollsRecord */
    WEFT_RECORD_TRANSFER = 16, /* WeftTransferRecord */
    WEFT_RECORD_TRANSFERRED = 17, /* WeftRequestRecord; value: the window */
    WEFT_RECORD_WINDOW = 18,      /* WeftWindowRecord */
    WEFT_RECORD_ACCESS = 19,      /* WeftAccessRecord */
    WEFT_RECORD_ACCESSED = 20,    /* WeftAccessedRecord */
    WEFT_RECORD_FILE_OPENED = 21, /* value: the file; small: its WeftFileFlags */
    WEFT_RECORD_FILE_CLOSED = 22,
    WEFT_RECORD_VIEW = 23,  /* WeftViewRecord */
    WEFT_RECORD_INNER = 24, /* A whole call follows, which a callback made inside this one. */
    WEFT_RECORD_FILE_ARGUMENT = 25, /* WeftFileArgumentRecord */
    WEFT_RECORD_FILE_DELETED = 26,  /* value: the text of its path */

    /* A whole call like that whose ENTER lies `small` words before, in the same segment. */
    WEFT_RECORD_REPEAT = 31, /* WeftTimeRecord; value: its duration */

    /* These stand between calls; SKIPPED and STALL also within. */
    WEFT_RECORD_PHASE_BEGIN = 32, /* WeftTimeRecord; value: the name */
    WEFT_RECORD_PHASE_END = 33,   /* WeftTimeRecord */
    WEFT_RECORD_MARKER = 34,      /* WeftTimeRecord; value: the name */
    WEFT_RECORD_SKIPPED = 35,     /* WeftSkippedRecord */
    WEFT_RECORD_STALL = 36,       /* WeftStallRecord */
    WEFT_RECORD_DECLARATION = 37, /* WeftTimeRecord; value: its text */
    WEFT_RECORD_TASK = 38,        /* WeftTaskRecord; small: 1 for its end */
    WEFT_RECORD_SAMPLE = 39,      /* WeftSampleRecord, in a stream of its own */

    /* Of threads and functions, between calls. thread-format.h has their structures. */
    WEFT_RECORD_BEGIN = 40, /* WeftTimeRecord; small: the WeftConstruct; value: the code */
    WEFT_RECORD_END = 41,   /* WeftTimeRecord; small: the WeftConstruct; value: a function's code */
    WEFT_RECORD_FORK = 42,  /* WeftTimeRecord; value: the threads that are asked for */
    WEFT_RECORD_JOIN = 43,  /* WeftTimeRecord */
    WEFT_RECORD_TEAM = 44,  /* WeftTeamRecord */
    WEFT_RECORD_ACQUIRE = 45,      /* WeftLockRecord */
    WEFT_RECORD_RELEASE = 46,      /* WeftTimeRecord; value: the lock */
    WEFT_RECORD_TASK_CREATED = 47, /* WeftTeamTaskRecord */
    WEFT_RECORD_TASK_RUNS = 48,    /* WeftTeamTaskRecord; value: the code */
    WEFT_RECORD_TASK_STOPS = 49,   /* WeftTimeRecord; small: 1 if it is complete */
    WEFT_RECORD_DEPENDENCE = 50,   /* WeftDependenceRecord */
    WEFT_RECORD_COUNTERS = 51,     /* WeftCountersRecord; also within calls */
    WEFT_RECORD_JOINED = 52,       /* WeftTimeRecord: its team as a worker did; only with totals */
    WEFT_RECORD_SEAT = 53,         /* WeftSeatRecord, in a stream of its own */

    /* Definitions. Each has its length in `value`. Communicators, windows, files and groups are
     * numbered in the order of their definitions. */
    WEFT_RECORD_DEFINE_PROGRAM = 64,    /* WeftTextRecord */
    WEFT_RECORD_DEFINE_REGION = 65,     /* WeftTextRecord; small: its WeftRole */
    WEFT_RECORD_DEFINE_COMM = 66,       /* WeftCommRecord; small: its WeftCommOrigin */
    WEFT_RECORD_NAME_COMM = 67,         /* WeftTextRecord */
    WEFT_RECORD_DEFINE_GRID = 68,       /* WeftGridRecord */
    WEFT_RECORD_DEFINE_NEIGHBOURS = 69, /* WeftNeighboursRecord */
    WEFT_RECORD_DEFINE_TEXT = 70,       /* WeftTextRecord; small: 1 if it names a phase */
    WEFT_RECORD_DEFINE_SITE = 71,       /* WeftSiteRecord */
    WEFT_RECORD_DEFINE_WINDOW = 72,     /* WeftTextRecord without a text; id: the communicator */
    WEFT_RECORD_DEFINE_FILE = 73,       /* WeftTextRecord; id: the communicator */
    WEFT_RECORD_DEFINE_GROUP = 74,      /* WeftCommRecord with one group */
    WEFT_RECORD_CLOCK = 75,             /* WeftClockRecord */
    WEFT_RECORD_PAUSE = 76,             /* WeftTimeRecord; small: 1 for a pause, 0 for its end */
    WEFT_RECORD_UNTRACED = 77,          /* WeftTextRecord: a function whose traffic is missing */
    WEFT_RECORD_DEFINE_CODE = 78,       /* WeftSiteRecord; small: its WeftConstruct, and flags */
    WEFT_RECORD_DEFINE_COUNTERS = 79,   /* WeftTextRecord without a text; id: a WeftCounterSet */
    WEFT_RECORD_OMISSION = 80,          /* WeftTextRecord; id: the code that it is about, or 0 */
    WEFT_RECORD_DEFINE_FRAME = 81,      /* WeftFrameRecord */
    WEFT_RECORD_DEFINE_SAMPLER = 82,    /* WeftTimeRecord: the period, in place of a time */
    WEFT_RECORD_FACT = 83, /* WeftTextRecord; small: its WeftFactKind; id: the thread */

    /* In the legacy of a ring, beside SKIPPED. legacy.h has their structures. */
    WEFT_RECORD_LEGACY_BEGIN = 88,
    WEFT_RECORD_RELIC = 89,      /* WeftRelicRecord */
    WEFT_RECORD_CUT = 90,        /* WeftCutRecord */
    WEFT_RECORD_LEGACY_END = 91, /* WeftTimeRecord: the latest time that was dropped */

    /* In the streams of a packed thread. Both are long. */
    WEFT_RECORD_PIECES = 96, /* WeftPackedRecord: pieces, each as a part */
    WEFT_RECORD_CHECKPOINT =
        97, /* WeftPackedRecord: the converter's state; the open piece, if any */
} WeftRecordType;

typedef enum {
    WEFT_LEAVE_IN_PAUSE = 1 << 0,  /* What it moved is only counted. */
    WEFT_LEAVE_IS_HIDDEN = 1 << 1, /* Also the call itself is left out. */
} WeftLeaveFlags;

typedef enum {
    WEFT_ROLE_FUNCTION,
    WEFT_ROLE_POINT_TO_POINT,
    WEFT_ROLE_BARRIER,
    WEFT_ROLE_ONE_TO_ALL,
    WEFT_ROLE_ALL_TO_ONE,
    WEFT_ROLE_ALL_TO_ALL,
    WEFT_ROLE_COLLECTIVE,
    WEFT_ROLE_ONE_SIDED,
    WEFT_ROLE_FILE,
    WEFT_ROLE_FILE_METADATA,
    /* These are not MPI's. */
    WEFT_ROLE_PHASE,
    WEFT_ROLE_CALLER,
    WEFT_ROLE_RECORDER,
    WEFT_ROLE_CODE, /* A function of the program's, or a construct. */
    WEFT_ROLE_SAMPLED,
    WEFT_N_ROLES,
} WeftRole;

/* Up to DESTROY_HANDLE these have OTF2's values. */
typedef enum {
    WEFT_OPERATION_BARRIER,
    WEFT_OPERATION_BCAST,
    WEFT_OPERATION_GATHER,
    WEFT_OPERATION_GATHERV,
    WEFT_OPERATION_SCATTER,
    WEFT_OPERATION_SCATTERV,
    WEFT_OPERATION_ALLGATHER,
    WEFT_OPERATION_ALLGATHERV,
    WEFT_OPERATION_ALLTOALL,
    WEFT_OPERATION_ALLTOALLV,
    WEFT_OPERATION_ALLTOALLW,
    WEFT_OPERATION_ALLREDUCE,
    WEFT_OPERATION_REDUCE,
    WEFT_OPERATION_REDUCE_SCATTER,
    WEFT_OPERATION_SCAN,
    WEFT_OPERATION_EXSCAN,
    WEFT_OPERATION_REDUCE_SCATTER_BLOCK,
    WEFT_OPERATION_CREATE_HANDLE,
    WEFT_OPERATION_DESTROY_HANDLE,
    WEFT_OPERATION_AMONG_NEIGHBOURS = 0x100, /* a flag */
} WeftOperation;

typedef struct {
    WeftRecord head;
    WeftNanoseconds time;
} WeftTimeRecord;

typedef struct {
    WeftTimeRecord timed;
    int64_t id;
} WeftTaskRecord;

/* Whether weft.h wrote it. It then starts as a WeftTimeRecord. */
static inline bool
weft_record_is_annotation(const WeftRecord *record)
{
    return (record->type >= WEFT_RECORD_PHASE_BEGIN && record->type <= WEFT_RECORD_MARKER) ||
           record->type == WEFT_RECORD_DECLARATION || record->type == WEFT_RECORD_TASK;
}

/* value: the communicator; small: bits 32 to 47 of the type's size */
typedef struct {
    WeftRecord head;
    int32_t peer;
    int32_t tag;
    uint32_t count;
    uint32_t type_size;
} WeftPostRecord;

typedef enum {
    WEFT_SEND_STANDARD,
    WEFT_SEND_BUFFERED,
    WEFT_SEND_SYNCHRONOUS,
    WEFT_SEND_READY,
} WeftSendMode;

/* A SEND that is longer, where the function's name does not tell its mode. */
typedef struct {
    WeftPostRecord post;
    uint64_t mode; /* a WeftSendMode */
} WeftModalSendRecord;

/* value: the communicator; small: the WeftOperation. Bytes count once for each rank that they go
 * to or come from, this one included. */
typedef struct {
    WeftRecord head;
    int32_t root;
    uint32_t type_size;
    uint64_t sent;
    uint64_t received;
    union {
        WeftRequestId request; /* once it is collected */
        uint64_t lane; /* Before: from 1, which of the communicator's persistent ones it is. */
    };
} WeftCollectiveRecord;

typedef struct {
    WeftRecord head;
    WeftRequestId request;
} WeftRequestRecord;

/* value: the communicator. A blocking receive's record ends before the request. */
typedef struct {
    WeftRecord head;
    int32_t peer;
    int32_t tag;
    uint64_t bytes;
    WeftRequestId request;
} WeftReceivedRecord;

typedef struct {
    WeftRecord head;
    uint32_t id;
    char text[]; /* ends in a zero */
} WeftTextRecord;

/* World ranks: first, first + stride, and so on. */
typedef struct {
    int32_t first;
    int32_t stride;
    uint32_t count;
} WeftMemberRun;

typedef enum {
    WEFT_COMM_WORLD,
    WEFT_COMM_SELF,
    WEFT_COMM_MADE,      /* It lists its members. */
    WEFT_COMM_DUPLICATE, /* It has its parent's. */
} WeftCommOrigin;

typedef struct {
    WeftRecord head;
    WeftLocalComm parent; /* WEFT_NO_COMM unless all its members made it from the same one */
    int32_t tag;          /* of the call that made it, if that has one */
    uint32_t n_runs[2];   /* The second group is an inter-communicator's remote one. */
    WeftMemberRun runs[];
} WeftCommRecord;

typedef struct {
    uint32_t size;
    uint32_t is_periodic;
} WeftGridDimension;

typedef struct {
    WeftRecord head;
    WeftLocalComm comm;
    uint32_t n_dimensions;
    WeftGridDimension dimensions[];
} WeftGridRecord;

/* Stands last in a poll that found nothing. Later polls of the same kind only raise its numbers,
 * and move the LEAVE of the first poll in their run. */
typedef struct {
    WeftRecord head;
    uint64_t count;
    WeftNanoseconds inside;
} WeftPollsRecord;

typedef enum {
    WEFT_TRANSFER_PUT,
    WEFT_TRANSFER_GET,
    WEFT_TRANSFER_ACCUMULATE,
    WEFT_TRANSFER_FETCH_AND_ACCUMULATE,
    WEFT_TRANSFER_COMPARE_AND_SWAP,
} WeftTransferKind;

/* value: the window; small: the WeftTransferKind */
typedef struct {
    WeftRecord head;
    int32_t peer;
    uint32_t type_size;
    uint64_t sent;
    uint64_t received;
} WeftTransferRecord;

typedef enum {
    WEFT_WINDOW_CREATE,
    WEFT_WINDOW_DESTROY,
    WEFT_WINDOW_FENCE,
    WEFT_WINDOW_POST,
    WEFT_WINDOW_START,
    WEFT_WINDOW_COMPLETE,
    WEFT_WINDOW_WAIT,
    WEFT_WINDOW_LOCK_EXCLUSIVE,
    WEFT_WINDOW_LOCK_SHARED,
    WEFT_WINDOW_UNLOCK,
    WEFT_WINDOW_FLUSH,
    WEFT_WINDOW_SYNC,
} WeftWindowAction;

/* value: the window; small: the WeftWindowAction */
typedef struct {
    WeftRecord head;
    int32_t peer;         /* WEFT_ANY for all */
    WeftLocalGroup group; /* from POST to WAIT */
} WeftWindowRecord;

typedef enum {
    WEFT_FILE_READS = 1 << 0,
    WEFT_FILE_WRITES = 1 << 1,
    WEFT_FILE_CREATES = 1 << 2,
    WEFT_FILE_COLLECTIVE = 1 << 3,
    WEFT_FILE_SHARED = 1 << 4, /* at the shared pointer; in the order of ranks if also collective */
    WEFT_FILE_SHARED_ANEW = 1 << 5, /* The offset is where that pointer was last set. */
    WEFT_FILE_APPENDS = 1 << 6,
    WEFT_FILE_DELETES_ON_CLOSE = 1 << 7,
} WeftFileFlags;

/* value: the file; small: its WeftFileFlags */
typedef struct {
    WeftRecord head;
    uint64_t offset;
    uint64_t bytes;
    uint64_t type_size;
} WeftAccessRecord;

/* value: the file */
typedef struct {
    WeftRecord head;
    uint64_t bytes;
    WeftRequestId request; /* 0 for the access of this same call */
} WeftAccessedRecord;

/* value: the file */
typedef struct {
    WeftRecord head;
    uint64_t displacement;
    uint32_t element_size;
    WeftLocalText shape;
} WeftViewRecord;

/* These have OTF2's values. */
typedef enum {
    WEFT_SEEK_FROM_START,
    WEFT_SEEK_FROM_CURRENT,
    WEFT_SEEK_FROM_END,
} WeftWhence;

/* Of a call that sets something: a size, an offset or a flag. value: the file; small: a seek's
 * WeftWhence */
typedef struct {
    WeftRecord head;
    int64_t argument;
} WeftFileArgumentRecord;

/* What happened on one channel during a pause. value: the communicator; small: the type of the
 * records that it stands for: SEND, RECEIVE or COLLECTIVE. The tag of a collective is its lane. */
typedef struct {
    WeftRecord head;
    int32_t peer;
    int32_t tag;
    uint64_t count;
    WeftRequestId request; /* Instead of the count: a receive that is still pending. */
} WeftSkippedRecord;

/* Only in this longer form does one with a request say what that asked for. */
typedef struct {
    WeftSkippedRecord skipped;
    WeftNanoseconds time;
} WeftTimedSkippedRecord;

/* The recorder itself took this time. */
typedef struct {
    WeftRecord head;
    WeftNanoseconds start;
    WeftNanoseconds end;
} WeftStallRecord;

/* The ranks that this one sends to in a graph topology. */
typedef struct {
    WeftRecord head;
    WeftLocalComm comm;
    uint32_t count;
    int32_t ranks[];
} WeftNeighboursRecord;

/* Sites are defined in the order of their ids. */
typedef struct {
    WeftRecord head;
    uint64_t address; /* The return address, as in the module's file. */
    uint64_t stamp;   /* Of that file's size and age, to tell whether it has changed since. */
    char module[];
} WeftSiteRecord;

/* At that time of this process's clock, the reference clock was ahead by the offset. */
typedef struct {
    WeftRecord head;
    WeftNanoseconds time;
    int64_t offset;
    uint64_t reference;
    WeftNanoseconds round_trip;
} WeftClockRecord;

typedef struct {
    WeftRecord head;
    uint64_t generation; /* The segment's that follows. */
    uint64_t n_pieces;   /* The PIECES records so far. */
    uint64_t length;
    uint8_t bytes[];
} WeftPackedRecord;

_Static_assert(sizeof(WeftPackedRecord) == 32, "the journal's format");
_Static_assert(sizeof(WeftPollsRecord) == 24, "the journal's format");
_Static_assert(sizeof(WeftTransferRecord) == 32, "the journal's format");
_Static_assert(sizeof(WeftWindowRecord) == 16, "the journal's format");
_Static_assert(sizeof(WeftAccessRecord) == 32, "the journal's format");
_Static_assert(sizeof(WeftAccessedRecord) == 24, "the journal's format");
_Static_assert(sizeof(WeftViewRecord) == 24, "the journal's format");
_Static_assert(sizeof(WeftFileArgumentRecord) == 16, "the journal's format");
_Static_assert(sizeof(WeftModalSendRecord) == 32, "the journal's format");
_Static_assert(sizeof(WeftSkippedRecord) == 32, "the journal's format");
_Static_assert(sizeof(WeftStallRecord) == 24, "the journal's format");
_Static_assert(sizeof(WeftNeighboursRecord) == 16, "the journal's format");
_Static_assert(sizeof(WeftSiteRecord) == 24, "the journal's format");
_Static_assert(sizeof(WeftClockRecord) == 40, "the journal's format");
_Static_assert(sizeof(WeftJournalHeader) == 240, "the journal's format");
_Static_assert(sizeof(WeftSegmentHeader) == 16, "the journal's format");
_Static_assert(sizeof(WeftRecord) == WEFT_JOURNAL_WORD, "the journal's format");
_Static_assert(sizeof(WeftTimeRecord) == 16, "the journal's format");
_Static_assert(sizeof(WeftPostRecord) == 24, "the journal's format");
_Static_assert(sizeof(WeftCollectiveRecord) == 40, "the journal's format");
_Static_assert(sizeof(WeftRequestRecord) == 16, "the journal's format");
_Static_assert(sizeof(WeftReceivedRecord) == 32, "the journal's format");
_Static_assert(sizeof(WeftCommRecord) == 24, "the journal's format");
_Static_assert(sizeof(WeftGridRecord) == 16, "the journal's format");

static inline size_t
weft_record_get_size(const WeftRecord *record)
{
    return (size_t)(record->words ? record->words : record->value) * WEFT_JOURNAL_WORD;
}

static inline uint64_t
weft_post_record_get_type_size(const WeftPostRecord *post)
{
    return (uint64_t)post->head.small << 32 | post->type_size;
}

/* The whole of a record whose type has been looked at. */
#define WEFT_RECORD_AS(Type, record) ((const Type *)(const void *)(record))

/* The request that a record ends, or 0. */
static inline WeftRequestId
weft_record_get_ended_request(const WeftRecord *record)
{
    switch (record->type) {
    case WEFT_RECORD_RECEIVED:
        return weft_record_get_size(record) < sizeof(WeftReceivedRecord)
                   ? 0
                   : WEFT_RECORD_AS(WeftReceivedRecord, record)->request;
    case WEFT_RECORD_SENT:
    case WEFT_RECORD_CANCELLED:
    case WEFT_RECORD_TRANSFERRED:
        return WEFT_RECORD_AS(WeftRequestRecord, record)->request;
    case WEFT_RECORD_COLLECTED:
        return WEFT_RECORD_AS(WeftCollectiveRecord, record)->request;
    case WEFT_RECORD_ACCESSED:
        return WEFT_RECORD_AS(WeftAccessedRecord, record)->request;
    default:
        return 0;
    }
}

/* What a record counts for during a pause. The count is 0 if nothing. */
static inline WeftSkippedRecord
weft_record_to_skipped(const WeftRecord *record)
{
    WeftSkippedRecord tally = {
        {.type = WEFT_RECORD_SKIPPED, .small = record->type, .value = record->value}};

    if (record->type == WEFT_RECORD_SEND) {
        tally.peer = WEFT_RECORD_AS(WeftPostRecord, record)->peer;
        tally.tag = WEFT_RECORD_AS(WeftPostRecord, record)->tag;
    } else if (record->type == WEFT_RECORD_RECEIVED) {
        tally.head.small = WEFT_RECORD_RECEIVE;
        tally.peer = WEFT_RECORD_AS(WeftReceivedRecord, record)->peer;
        tally.tag = WEFT_RECORD_AS(WeftReceivedRecord, record)->tag;
    } else if (record->type != WEFT_RECORD_COLLECTIVE ||
               record->small == WEFT_OPERATION_CREATE_HANDLE ||
               record->small == WEFT_OPERATION_DESTROY_HANDLE) {
        return tally;
    } else {
        tally.tag = (int32_t)WEFT_RECORD_AS(WeftCollectiveRecord, record)->lane;
    }
    tally.count = 1;
    return tally;
}

/* NULL for any other record. */
static inline const WeftTimedSkippedRecord *
weft_record_as_timed_skipped(const WeftRecord *record)
{
    return record->type == WEFT_RECORD_SKIPPED &&
                   weft_record_get_size(record) >= sizeof(WeftTimedSkippedRecord)
               ? WEFT_RECORD_AS(WeftTimedSkippedRecord, record)
               : NULL;
}

/* The ENTER of the call that a REPEAT repeats. */
static inline const WeftRecord *
weft_record_get_original(const WeftRecord *repeat)
{
    return repeat - repeat->small;
}
