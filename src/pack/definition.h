/* A global definition of OTF2 as plain data, and all those of a run in folded form. They fold as
 * events do, so the names, locations and coordinates of any number of ranks take a few bytes. */
#pragma once

#include "pack/rows.h"

typedef enum {
    WEFT_DEFINITION_STRING = 0,       /* id; a text */
    WEFT_DEFINITION_ANCHOR = 1,       /* a WeftAnchorText; a text */
    WEFT_DEFINITION_GROUP = 2,        /* id, name, type, paradigm, flags; its members */
    WEFT_DEFINITION_METRIC_CLASS = 3, /* id, occurrence, recorder kind; its members */
    WEFT_DEFINITION_TOPOLOGY = 4,     /* id, name, communicator; its dimensions */
    WEFT_DEFINITION_COORDINATE = 5,   /* topology, rank; its coordinates */
    /* id, identification, name, class, flags; for each property, that, its type and its value */
    WEFT_DEFINITION_IO_PARADIGM = 6,
#define WEFT_DEFINITION_KIND(Name, KIND, number, n_fields, fields)                                 \
    WEFT_DEFINITION_##KIND = (number),
#include "pack/definitions.def"
#undef WEFT_DEFINITION_KIND
    WEFT_N_DEFINITION_KINDS,
} WeftDefinitionKind;

/* What an archive's anchor file holds besides its creator. */
typedef enum {
    WEFT_ANCHOR_DESCRIPTION,
    WEFT_ANCHOR_MACHINE,
    WEFT_ANCHOR_PROPERTY, /* NAME=VALUE */
} WeftAnchorText;

enum {
    WEFT_DEFINITION_MAX_FIELDS = 10,
    WEFT_LOCATION_EVENTS_FIELD = 3,
    WEFT_ITEMS_PER_PROPERTY = 3,
};

/* How many definitions and items of their arrays a packed run may unfold into, and bytes of text.
 */
#define WEFT_PACK_MAX_DEFINITIONS (UINT64_C(1) << 26)
#define WEFT_PACK_MAX_TEXT_BYTES (UINT64_C(1) << 30)

typedef struct {
    WeftDefinitionKind kind;
    uint64_t field[WEFT_DEFINITION_MAX_FIELDS];
    const char *text;
    const uint64_t *items;
    size_t n_items;
} WeftDefinition;

typedef struct WeftDefinitionSink WeftDefinitionSink;
struct WeftDefinitionSink {
    void (*take)(WeftDefinitionSink *sink, const WeftDefinition *definition);
};

typedef struct WeftDefinitionPacker WeftDefinitionPacker;

WeftDefinitionPacker *weft_definition_packer_new(void);
void weft_definition_packer_add(WeftDefinitionPacker *packer, const WeftDefinition *definition);

/* Also frees it. False if they are more than a reader would unfold. */
bool weft_definition_packer_finish(WeftDefinitionPacker *packer, WeftBytes *bytes);

/* False if they are damaged or too many; @sink may have got some by then. */
bool weft_definitions_unfold(WeftByteReader bytes, WeftDefinitionSink *sink);
