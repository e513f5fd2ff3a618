/* The global definitions of an archive that the model needs, with the archive's own ids.
 *
 * Ids are sparse and come in any order, so nothing is resolved until all are read. Of two
 * definitions of one id the later counts. */
#pragma once

#include "trace/archive.h"
#include "trace/clock.h"
#include "trace/id-map.h"

/* In the anchor of an archive that was cut from a larger one. */
#define WEFT_PROPERTY_PART "WEFT::PART"

/* Records of one kind, in the order of their first definition. */
typedef struct {
    GArray *records;
    WeftIdMap positions;
} WeftDefinitionList;

/* A run of ids in the shared array. */
typedef struct {
    guint first;
    guint length;
} WeftIdRun;

typedef struct {
    OTF2_SystemTreeNodeRef id;
    OTF2_StringRef name;
    OTF2_StringRef kind;
    OTF2_SystemTreeNodeRef parent;
} WeftNodeDefinition;

typedef struct {
    OTF2_LocationGroupRef id;
    OTF2_StringRef name;
    OTF2_SystemTreeNodeRef node;
    OTF2_LocationGroupRef creator;
    guint32 type;
} WeftLocationGroupDefinition;

typedef struct {
    OTF2_LocationRef id;
    OTF2_StringRef name;
    OTF2_LocationGroupRef group;
    guint64 type;
} WeftLocationDefinition;

typedef struct {
    OTF2_RegionRef id;
    OTF2_StringRef name;
    guint32 role;
    guint32 paradigm;
} WeftRegionDefinition;

typedef struct {
    WeftIdRun members;
    guint32 type;
    guint32 paradigm;
    OTF2_GroupFlag flags;
} WeftGroupDefinition;

typedef struct {
    OTF2_CommRef id;
    OTF2_StringRef name;
    OTF2_GroupRef group;
    OTF2_GroupRef second_group; /* Undefined unless it is an inter-communicator. */
    OTF2_CommRef parent;
} WeftCommDefinition;

typedef struct {
    guint32 size;
    guint32 periodicity;
} WeftDimensionDefinition;

typedef struct {
    OTF2_StringRef name;
    OTF2_CommRef communicator;
    WeftIdRun dimensions;
} WeftTopologyDefinition;

typedef struct {
    OTF2_RegionRef region;
    OTF2_CallingContextRef parent;
    OTF2_SourceCodeLocationRef line;
} WeftContextDefinition;

typedef struct {
    OTF2_StringRef file;
    guint32 number;
} WeftLineDefinition;

/* An attribute, a parameter or a file. */
typedef struct {
    guint32 id;
    OTF2_StringRef name;
} WeftNamedDefinition;

typedef struct {
    OTF2_StringRef name;
    OTF2_IoFileRef file;
    OTF2_CommRef communicator;
} WeftIoHandleDefinition;

typedef struct {
    OTF2_StringRef name;
    OTF2_StringRef description;
    OTF2_StringRef unit;
    guint32 mode;
    guint32 base;
    gint32 exponent;
} WeftMetricMemberDefinition;

/* A class has members. An instance has the rest. */
typedef struct {
    WeftIdRun members;
    OTF2_MetricRef class;
    guint32 scope_kind;
    guint64 scope;
} WeftMetricDefinition;

/* Of what takes samples. */
typedef struct {
    double period_s; /* 0 if it counts something else than time. */
} WeftGeneratorDefinition;

/* Of a node or a location; only those whose value is a string, as for the next. */
typedef struct {
    guint64 owner;
    OTF2_StringRef name;
    OTF2_StringRef value;
    gboolean is_of_node;
} WeftPlaceDefinition;

/* Of a location group. */
typedef struct {
    OTF2_LocationGroupRef group;
    OTF2_StringRef name;
    OTF2_StringRef value;
} WeftPropertyDefinition;

typedef enum {
    WEFT_DEFINED_STRINGS, /* const char * */
    WEFT_DEFINED_NODES,
    WEFT_DEFINED_LOCATION_GROUPS,
    WEFT_DEFINED_LOCATIONS,
    WEFT_DEFINED_REGIONS,
    WEFT_DEFINED_GROUPS,
    WEFT_DEFINED_COMMS,
    WEFT_DEFINED_DIMENSIONS,
    WEFT_DEFINED_TOPOLOGIES,
    WEFT_DEFINED_CONTEXTS,
    WEFT_DEFINED_LINES,
    WEFT_DEFINED_ATTRIBUTES,
    WEFT_DEFINED_PARAMETERS,
    WEFT_DEFINED_FILES,
    WEFT_DEFINED_IO_HANDLES,
    WEFT_DEFINED_WINDOWS, /* OTF2_CommRef */
    WEFT_DEFINED_METRIC_MEMBERS,
    WEFT_DEFINED_METRICS,
    WEFT_DEFINED_GENERATORS,
    WEFT_N_DEFINED,
} WeftDefined;

typedef struct {
    WeftClock clock;
    gboolean are_times_reconstructed; /* from the summary in a packed run */
    gboolean is_part;
    WeftDefinitionList lists[WEFT_N_DEFINED];
    GArray *ids; /* of guint64: what each WeftIdRun points into */
    GArray *properties;
    GArray *places;
    GStringChunk *texts;
    /* The location of each world rank. It is kept apart from the groups, because EZTrace gives
     * this list and the world's group the same id. */
    WeftIdRun world;
    guint64 n_conflicts; /* Ids that were defined again, and differently. */
} WeftGlobalDefinitions;

WeftGlobalDefinitions *weft_global_definitions_read(const WeftArchive *archive, GError **error);
void weft_global_definitions_free(WeftGlobalDefinitions *definitions);

/* The position of @id in its list, or WEFT_NONE. */
guint32 weft_global_definitions_find(const WeftGlobalDefinitions *definitions, WeftDefined kind,
                                     guint64 id);

/* The bytes as the producer wrote them; empty for an undefined id. */
const char *weft_global_definitions_get_string(const WeftGlobalDefinitions *definitions,
                                               OTF2_StringRef id);

/* Whether a property with the name @id is one of those that are called @name. */
gboolean weft_global_definitions_is_named(const WeftGlobalDefinitions *definitions,
                                          OTF2_StringRef id, const char *name);

static inline guint32
weft_global_definitions_count(const WeftGlobalDefinitions *definitions, WeftDefined kind)
{
    return definitions->lists[kind].records->len;
}

static inline guint64
weft_global_definitions_get_id(const WeftGlobalDefinitions *definitions, WeftIdRun run,
                               guint position)
{
    return g_array_index(definitions->ids, guint64, run.first + position);
}

#define WEFT_DEFINITION(definitions, kind, Type, position)                                         \
    (&g_array_index((definitions)->lists[kind].records, Type, position))

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftGlobalDefinitions, weft_global_definitions_free)
