/* The definitions of a whole launch, with the ids that they have in its archive. */
#pragma once

#include "journal/entries.h"
#include "journal/facts.h"
#include "journal/site-resolver.h"
#include "journal/thread-format.h"

#include <otf2/otf2.h>

typedef struct {
    OTF2_StringRef name;
    WeftRole role;
    WeftConstruct construct; /* The rest is a code's. */
    OTF2_StringRef file;
    uint32_t line;
} WeftRegionKey;

typedef struct {
    OTF2_CommRef parent;
    OTF2_GroupRef groups[2]; /* The second is undefined except for an inter-communicator. */
    int32_t tag;
    uint32_t repetition;
    uint32_t team; /* From 1, for a team of threads, which has none of the rest. */
} WeftCommKey;

typedef struct {
    OTF2_StringRef name;
    uint32_t grid; /* in the grids, or UINT32_MAX */
    bool is_named; /* by the program */
} WeftCommFacts;

typedef struct {
    uint64_t n_events;
    uint32_t rank;
    uint32_t thread;
    OTF2_StringRef facts[WEFT_N_THREAD_FACTS]; /* or undefined */
} WeftMergedLocation;

/* A window, or an open file. */
typedef struct {
    OTF2_CommRef comm;
    OTF2_IoFileRef file; /* undefined for a window */
    int32_t owner;       /* The rank, if each has such a communicator of its own; else -1. */
    uint32_t repetition;
} WeftHandleKey;

/* The site of a call, or a frame of a sampled stack. */
typedef struct {
    OTF2_RegionRef function;
    OTF2_StringRef file; /* or undefined */
    uint32_t line;
    OTF2_CallingContextRef caller; /* of a frame; or undefined */
} WeftContextKey;

typedef struct {
    uint32_t host;
    WeftFactKind kind;
    OTF2_StringRef text;
} WeftHostFact;

typedef struct {
    uint32_t rank;
    OTF2_StringRef name;
    OTF2_StringRef value;
} WeftRankProperty;

typedef struct {
    WeftSiteResolver *resolver;
    uint32_t world_size;
    WeftRegistry strings;
    WeftRegistry regions;    /* of WeftRegionKey */
    WeftRegistry groups;     /* of arrays of WeftMemberRun; an empty one stands for MPI_COMM_SELF */
    WeftRegistry comms;      /* of WeftCommKey */
    WeftRegistry grids;      /* of arrays of WeftGridDimension */
    WeftRegistry hosts;      /* of OTF2_StringRef */
    WeftRegistry windows;    /* of WeftHandleKey */
    WeftRegistry open_files; /* of WeftHandleKey */
    WeftRegistry files;      /* of OTF2_StringRef */
    WeftRegistry teams;      /* of arrays of uint32_t: a rank, then its threads */
    WeftRegistry counter_sets; /* of WeftCounterSet */
    WeftRegistry omissions;    /* of texts */
    bool has_codes;
    bool has_mpi;
    WeftRegistry contexts;         /* of WeftContextKey */
    WeftNanoseconds sample_period; /* 0 without samples */
    WeftHostFact *host_facts;
    size_t n_host_facts;
    WeftRankProperty *properties;
    size_t n_properties;
    WeftCommFacts *comm_facts;
    uint32_t *host_of_rank; /* UINT32_MAX for a rank that left no journal */
    WeftMergedLocation *locations;
    size_t n_locations;
    OTF2_TimeStamp first_time;
    OTF2_TimeStamp last_time;
    int64_t realtime_offset;
} WeftDefinitions;

/* In the archive, group 0 is the list of the ranks' locations. */
#define WEFT_FIRST_GROUP 1

void weft_definitions_init(WeftDefinitions *definitions, uint32_t world_size,
                           WeftSiteResolver *resolver);
void weft_definitions_clear(WeftDefinitions *definitions);

/* Takes the entries of the whole launch's bundle, each once and in the order of their origins.
 * @references are the ids that this gave those that the entry refers to, or undefined. Returns the
 * entry's own, or 0 if it has none. */
uint32_t weft_definitions_add(WeftDefinitions *definitions, const WeftBundleEntry *entry,
                              const uint32_t references[WEFT_MAX_REFERENCES]);

/* Writes the global definitions. */
void weft_definitions_write(WeftDefinitions *definitions, OTF2_GlobalDefWriter *writer);
