/* The entries of a recording's bundles. Each process makes its own alone, so that no rank has to
 * ask another. A change here needs a new WEFT_BUNDLE_VERSION. */
#pragma once

#include "journal/bundle.h"

/* For each: its references; its bytes; its note. */
typedef enum {
    /* Definitions. The root answers each with its id in the archive, unless it says otherwise. */
    WEFT_ENTRY_TEXT,        /* none; the text */
    WEFT_ENTRY_REGION,      /* its name; its WeftRole */
    WEFT_ENTRY_SITE,        /* its module's name; a WeftAddressKey; the module's stamp */
    WEFT_ENTRY_CODE,        /* The same. The answer is a region. */
    WEFT_ENTRY_GROUP,       /* none; WeftMemberRuns */
    WEFT_ENTRY_COMM,        /* its parent and groups; a WeftRepeatedKey; its WeftCommOrigin */
    WEFT_ENTRY_COMM_NAME,   /* the communicator and its name */
    WEFT_ENTRY_GRID,        /* the communicator; WeftGridDimensions */
    WEFT_ENTRY_NEIGHBOURS,  /* the communicator; the rank, then its neighbours */
    WEFT_ENTRY_WINDOW,      /* the communicator; a WeftRepeatedKey */
    WEFT_ENTRY_OPEN_FILE,   /* the communicator and the path; a WeftRepeatedKey */
    WEFT_ENTRY_COUNTER_SET, /* none; a WeftCounterSet */
    WEFT_ENTRY_TEAM,        /* none; the rank, then its threads */
    WEFT_ENTRY_UNTRACED,    /* the function's name */
    WEFT_ENTRY_OMISSION,    /* the code that it is about, if any; the text */
    WEFT_ENTRY_PROPERTY,    /* its name and value; the rank */
    WEFT_ENTRY_HOST,        /* its name */
    WEFT_ENTRY_CLOCK, /* none; its id; its realtime offset. The answer is a WeftClockCorrection. */
    WEFT_ENTRY_MEASUREMENT, /* the clock; a WeftClockRecord */
    WEFT_ENTRY_NEEDS,       /* none; WeftArchiveNeeds. The answer is the packing of the launch. */
    WEFT_ENTRY_FRAME,       /* its caller and its code. The answer is a calling context. */
    WEFT_ENTRY_SAMPLER,     /* none; the period in nanoseconds */
    WEFT_ENTRY_FACT,        /* its text, and the host if it is one's; its WeftFactKind */

    /* What a process reports once it has written its files, in the archive's ids. */
    WEFT_ENTRY_PROCESS,  /* none; its rank, host, first time and length, then each thread's events
                            and facts; its start */
    WEFT_ENTRY_PATTERN,  /* none; what alike blocks of a packed run have in common */
    WEFT_ENTRY_BLOCK,    /* its pattern; the rest */
    WEFT_ENTRY_LOCATION, /* none; the id and flaws of the packed location whose blocks follow */
} WeftEntryKind;

typedef struct {
    uint64_t address;
    uint64_t flags; /* A code's construct, with WEFT_CODE_IS_ENTRY and WEFT_CODE_IS_SAMPLED. */
} WeftAddressKey;

/* Of a handle that is known by how many such its process had made before. */
typedef struct {
    int32_t detail; /* A communicator's tag, or the owner as in WeftHandleKey. */
    uint32_t repetition;
} WeftRepeatedKey;

typedef struct {
    uint32_t chunk_size; /* for its local definitions */
    uint32_t n_threads;
    uint32_t packing; /* a WeftJournalPacking */
    uint32_t has_mpi;
} WeftArchiveNeeds;
