/* Turns an archive's definitions into the model's tables, and translates the archive's ids for the
 * readers of its events. */
#pragma once

#include "journal/attributes.h"
#include "trace/event.h"
#include "trace/global-definitions.h"
#include "trace/model.h"

/* For an attribute or parameter that the archive lacks. WEFT_NONE marks the items of arrays. */
#define WEFT_UNUSED_ID (WEFT_NONE - 1)

typedef struct {
    const WeftGlobalDefinitions *definitions;
    WeftModel *model;
    WeftClock clock; /* with the model's ticks */
    GString *names;  /* The model's pool, while it grows. */
    WeftIdMap regions;
    WeftIdMap communicators;
    WeftIdMap first_groups; /* The members of those of inter-communicators, by list and rank. */
    WeftRegionId undefined_region; /* Stands in for every region without a definition. */
    OTF2_AttributeRef attributes[WEFT_N_ATTRIBUTES];
    OTF2_ParameterRef parameters[WEFT_N_PARAMETERS];
    WeftIdMap counters;  /* by the positions of the archive's members */
    WeftFrameId *frames; /* by the positions of the archive's contexts */
} WeftCatalog;

/* Fills in all of @model but what its events tell. */
WeftCatalog *weft_catalog_new(const WeftArchive *archive, const WeftGlobalDefinitions *definitions,
                              WeftModel *model);
void weft_catalog_free(WeftCatalog *catalog);

/* Once the events are read: names their markers, views and statements, and gives the model its pool
 * of names. */
void weft_catalog_finish(WeftCatalog *catalog);

/* The warning for times that come from summary timing. */
const char *weft_catalog_explain_reconstruction(void);

/* Adds the warnings that the recorder left in the archive. */
void weft_catalog_warn_of_recording(const WeftCatalog *catalog);

static inline const WeftEventValue *
weft_catalog_find_attribute(const WeftCatalog *catalog, WeftEventValues values,
                            WeftAttribute attribute)
{
    for (const WeftEventValue *value = values.first; value < values.end; value++) {
        if (value->attribute == catalog->attributes[attribute])
            return value;
    }
    return NULL;
}

static inline guint64
weft_catalog_get_attribute(const WeftCatalog *catalog, WeftEventValues values,
                           WeftAttribute attribute, guint64 otherwise)
{
    const WeftEventValue *value = weft_catalog_find_attribute(catalog, values, attribute);

    return value ? value->bits : otherwise;
}

WeftRegionId weft_catalog_find_region(const WeftCatalog *catalog, guint64 archive_id);

/* Both give WEFT_NONE for what the definitions do not know. */
WeftCommunicatorId weft_catalog_find_communicator(const WeftCatalog *catalog, guint64 archive_id);

/* The world rank that the events of @self mean by @rank on that communicator. */
WeftRank weft_catalog_find_peer(const WeftCatalog *catalog, WeftCommunicatorId communicator,
                                WeftRank self, guint64 rank);

/* For the files that each fill one part of the model. */
WeftName weft_catalog_add_text(WeftCatalog *catalog, const char *bytes);
WeftName weft_catalog_add_string(WeftCatalog *catalog, OTF2_StringRef string);
void weft_catalog_add_system(WeftCatalog *catalog);
void weft_catalog_add_regions(WeftCatalog *catalog);
void weft_catalog_add_communicators(WeftCatalog *catalog);
void weft_catalog_add_extras(WeftCatalog *catalog);
void weft_catalog_add_counters(WeftCatalog *catalog);
void weft_catalog_add_frames(WeftCatalog *catalog);
void weft_catalog_add_facts(WeftCatalog *catalog);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftCatalog, weft_catalog_free)
