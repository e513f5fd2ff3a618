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

#include <stddef.h>
#include <stdint.h>

#define WEFT_JOURNAL_MAGIC "WEFTJRNL"

enum {
    WEFT_JOURNAL_VERSION = 1,
    WEFT_JOURNAL_WORD = 8,
    WEFT_HOST_NAME_SIZE = 128,
    WEFT_DEFINITIONS_STREAM = 1, /* Thread T has the stream T + 2. */
    WEFT_FIRST_THREAD_STREAM = 2,
};

typedef uint64_t WeftNanoseconds;

/* These count from 0 within one process. */
typedef uint16_t WeftLocalRegion;
typedef uint32_t WeftLocalComm;

/* Unique in its process. 0 is none. */
typedef uint64_t WeftRequestId;

/* A communicator that cannot be described. What moves on it is not recorded. */
#define WEFT_NO_COMM UINT32_MAX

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
} WeftJournalHeader;

typedef struct {
    uint32_t stream;
    uint32_t reserved;
    uint64_t size; /* with this header */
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
    WEFT_RECORD_ENTER = 1,      /* WeftTimeRecord; small: the region */
    WEFT_RECORD_LEAVE = 2,      /* WeftTimeRecord; value: the error class, or 0 */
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

    /* Definitions. Each has its length in `value`. */
    WEFT_RECORD_DEFINE_PROGRAM = 64, /* WeftTextRecord */
    WEFT_RECORD_DEFINE_REGION = 65,  /* WeftTextRecord; small: its WeftRole */
    WEFT_RECORD_DEFINE_COMM = 66,    /* WeftCommRecord; small: its WeftCommOrigin */
    WEFT_RECORD_NAME_COMM = 67,      /* WeftTextRecord */
    WEFT_RECORD_DEFINE_GRID = 68,    /* WeftGridRecord */
} WeftRecordType;

typedef enum {
    WEFT_ROLE_FUNCTION,
    WEFT_ROLE_POINT_TO_POINT,
    WEFT_ROLE_BARRIER,
    WEFT_ROLE_ONE_TO_ALL,
    WEFT_ROLE_ALL_TO_ONE,
    WEFT_ROLE_ALL_TO_ALL,
    WEFT_ROLE_COLLECTIVE,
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
} WeftOperation;

typedef struct {
    WeftRecord head;
    WeftNanoseconds time;
} WeftTimeRecord;

/* value: the communicator; small: bits 32 to 47 of the type's size */
typedef struct {
    WeftRecord head;
    int32_t peer;
    int32_t tag;
    uint32_t count;
    uint32_t type_size;
} WeftPostRecord;

/* value: the communicator; small: the WeftOperation. Bytes count once for each rank that they go
 * to or come from, this one included. */
typedef struct {
    WeftRecord head;
    int32_t root;
    uint32_t type_size;
    uint64_t sent;
    uint64_t received;
    WeftRequestId request;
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

/* Communicators are defined in the order of their ids. */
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

_Static_assert(sizeof(WeftJournalHeader) == 208, "the journal's format");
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
