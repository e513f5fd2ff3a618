#include "config.h"

#include "trace/global-definitions.h"

#include "journal/attributes.h"
#include "trace/definition-reader.h"
#include "trace/error.h"
#include "trace/limits.h"
#include "trace/types.h"

#include <glib/gi18n.h>
#include <math.h>
#include <string.h>

enum {
    TEXT_CHUNK_BYTES = 1 << 16,
    MAX_EXPONENT = 100,
};

typedef struct {
    WeftDefinitionSink sink;
    WeftGlobalDefinitions *definitions;
    const char *refusal; /* A format for the file's name and the limit that it has passed. */
    int limit;
} Reading;

/* No record has padding, so two are equal if their bytes are. */
static const guint record_sizes[WEFT_N_DEFINED] = {
    [WEFT_DEFINED_STRINGS] = sizeof(const char *),
    [WEFT_DEFINED_NODES] = sizeof(WeftNodeDefinition),
    [WEFT_DEFINED_LOCATION_GROUPS] = sizeof(WeftLocationGroupDefinition),
    [WEFT_DEFINED_LOCATIONS] = sizeof(WeftLocationDefinition),
    [WEFT_DEFINED_REGIONS] = sizeof(WeftRegionDefinition),
    [WEFT_DEFINED_GROUPS] = sizeof(WeftGroupDefinition),
    [WEFT_DEFINED_COMMS] = sizeof(WeftCommDefinition),
    [WEFT_DEFINED_DIMENSIONS] = sizeof(WeftDimensionDefinition),
    [WEFT_DEFINED_TOPOLOGIES] = sizeof(WeftTopologyDefinition),
    [WEFT_DEFINED_CONTEXTS] = sizeof(WeftContextDefinition),
    [WEFT_DEFINED_LINES] = sizeof(WeftLineDefinition),
    [WEFT_DEFINED_ATTRIBUTES] = sizeof(WeftNamedDefinition),
    [WEFT_DEFINED_PARAMETERS] = sizeof(WeftNamedDefinition),
    [WEFT_DEFINED_FILES] = sizeof(WeftNamedDefinition),
    [WEFT_DEFINED_IO_HANDLES] = sizeof(WeftIoHandleDefinition),
    [WEFT_DEFINED_WINDOWS] = sizeof(OTF2_CommRef),
    [WEFT_DEFINED_METRIC_MEMBERS] = sizeof(WeftMetricMemberDefinition),
    [WEFT_DEFINED_METRICS] = sizeof(WeftMetricDefinition),
    [WEFT_DEFINED_GENERATORS] = sizeof(WeftGeneratorDefinition),
};

guint32
weft_global_definitions_find(const WeftGlobalDefinitions *definitions, WeftDefined kind, guint64 id)
{
    return (guint32)weft_id_map_lookup(&definitions->lists[kind].positions, id);
}

const char *
weft_global_definitions_get_string(const WeftGlobalDefinitions *definitions, OTF2_StringRef id)
{
    guint32 position = weft_global_definitions_find(definitions, WEFT_DEFINED_STRINGS, id);

    return position == WEFT_NONE
               ? ""
               : *WEFT_DEFINITION(definitions, WEFT_DEFINED_STRINGS, const char *, position);
}

static void
define(WeftGlobalDefinitions *definitions, WeftDefined kind, guint64 id, gconstpointer record)
{
    WeftDefinitionList *list = &definitions->lists[kind];
    guint32 position = weft_global_definitions_find(definitions, kind, id);

    if (position == WEFT_NONE) {
        weft_id_map_insert(&list->positions, id, list->records->len);
        g_array_append_vals(list->records, record, 1);
    } else {
        char *old = list->records->data + (gsize)position * record_sizes[kind];

        definitions->n_conflicts += memcmp(old, record, record_sizes[kind]) != 0;
        memcpy(old, record, record_sizes[kind]);
    }
}

static WeftIdRun
add_ids(WeftGlobalDefinitions *definitions, const WeftDefinition *definition)
{
    WeftIdRun run = {definitions->ids->len, (guint)definition->n_items};

    g_array_append_vals(definitions->ids, definition->items, run.length);
    return run;
}

static void
take_group(WeftGlobalDefinitions *definitions, const WeftDefinition *given)
{
    WeftGroupDefinition group = {.type = (guint32)given->field[2],
                                 .paradigm = (guint32)given->field[3],
                                 .flags = (OTF2_GroupFlag)given->field[4]};

    if (group.type == OTF2_GROUP_TYPE_COMM_LOCATIONS && group.paradigm == OTF2_PARADIGM_MPI &&
        !definitions->world.length)
        definitions->world = add_ids(definitions, given);
    if (group.type != OTF2_GROUP_TYPE_COMM_GROUP && group.type != OTF2_GROUP_TYPE_COMM_SELF)
        return;

    guint32 earlier =
        weft_global_definitions_find(definitions, WEFT_DEFINED_GROUPS, given->field[0]);
    if (earlier != WEFT_NONE)
        group.members =
            WEFT_DEFINITION(definitions, WEFT_DEFINED_GROUPS, WeftGroupDefinition, earlier)
                ->members;
    if (group.members.length != given->n_items ||
        (given->n_items && memcmp(&g_array_index(definitions->ids, guint64, group.members.first),
                                  given->items, given->n_items * sizeof *given->items) != 0))
        group.members = add_ids(definitions, given);
    define(definitions, WEFT_DEFINED_GROUPS, given->field[0], &group);
}

/* In these, @field has the fields that fit in 32 bits, in the order of OTF2. */
static void
take_resource(WeftGlobalDefinitions *definitions, const WeftDefinition *given, const guint32 *field)
{
    const guint32 id = field[0];

    switch (given->kind) {
    case WEFT_DEFINITION_COMM:
        define(definitions, WEFT_DEFINED_COMMS, id,
               &(WeftCommDefinition){id, field[1], field[2], OTF2_UNDEFINED_GROUP, field[3]});
        break;
    case WEFT_DEFINITION_INTER_COMM:
        define(definitions, WEFT_DEFINED_COMMS, id,
               &(WeftCommDefinition){id, field[1], field[2], field[3], field[4]});
        break;
    case WEFT_DEFINITION_DIMENSION:
        define(definitions, WEFT_DEFINED_DIMENSIONS, id,
               &(WeftDimensionDefinition){field[2], field[3]});
        break;
    case WEFT_DEFINITION_TOPOLOGY:
        define(definitions, WEFT_DEFINED_TOPOLOGIES, id,
               &(WeftTopologyDefinition){field[1], field[2], add_ids(definitions, given)});
        break;
    case WEFT_DEFINITION_FILE:
        define(definitions, WEFT_DEFINED_FILES, id, &(WeftNamedDefinition){id, field[1]});
        break;
    case WEFT_DEFINITION_IO_HANDLE:
        define(definitions, WEFT_DEFINED_IO_HANDLES, id,
               &(WeftIoHandleDefinition){field[1], field[2], .communicator = field[5]});
        break;
    case WEFT_DEFINITION_WINDOW:
        define(definitions, WEFT_DEFINED_WINDOWS, id, &field[2]);
        break;
    case WEFT_DEFINITION_METRIC_MEMBER:
        define(
            definitions, WEFT_DEFINED_METRIC_MEMBERS, id,
            &(WeftMetricMemberDefinition){
                field[1], field[2], .unit = field[8], .mode = field[4], .base = field[6],
                .exponent = (gint32)CLAMP((gint64)given->field[7], -MAX_EXPONENT, MAX_EXPONENT)});
        break;
    case WEFT_DEFINITION_METRIC_CLASS:
        define(definitions, WEFT_DEFINED_METRICS, id,
               &(WeftMetricDefinition){add_ids(definitions, given), OTF2_UNDEFINED_METRIC});
        break;
    case WEFT_DEFINITION_METRIC_INSTANCE:
        define(definitions, WEFT_DEFINED_METRICS, id,
               &(WeftMetricDefinition){{0}, field[1], field[3], given->field[4]});
        break;
    default:
        break;
    }
}

static void
take_other(WeftGlobalDefinitions *definitions, const WeftDefinition *given, const guint32 *field)
{
    const guint32 id = field[0];

    switch (given->kind) {
    case WEFT_DEFINITION_NODE:
        define(definitions, WEFT_DEFINED_NODES, id,
               &(WeftNodeDefinition){id, field[1], field[2], field[3]});
        break;
    case WEFT_DEFINITION_LOCATION_GROUP:
        define(definitions, WEFT_DEFINED_LOCATION_GROUPS, id,
               &(WeftLocationGroupDefinition){id, field[1], .node = field[3], .creator = field[4],
                                              .type = field[2]});
        break;
    case WEFT_DEFINITION_LOCATION:
        define(definitions, WEFT_DEFINED_LOCATIONS, given->field[0],
               &(WeftLocationDefinition){given->field[0], field[1], .group = field[4],
                                         .type = field[2]});
        break;
    case WEFT_DEFINITION_GROUP_PROPERTY:
        if (field[2] == OTF2_TYPE_STRING)
            g_array_append_vals(definitions->properties,
                                &(WeftPropertyDefinition){id, field[1], field[3]}, 1);
        break;
    case WEFT_DEFINITION_NODE_PROPERTY:
    case WEFT_DEFINITION_LOCATION_PROPERTY:
        if (field[2] == OTF2_TYPE_STRING)
            g_array_append_vals(
                definitions->places,
                &(WeftPlaceDefinition){given->field[0], field[1], field[3],
                                       given->kind == WEFT_DEFINITION_NODE_PROPERTY},
                1);
        break;
    case WEFT_DEFINITION_GENERATOR:
        define(
            definitions, WEFT_DEFINED_GENERATORS, id,
            &(WeftGeneratorDefinition){field[2] != OTF2_INTERRUPT_GENERATOR_MODE_TIME
                                           ? 0
                                           : (double)given->field[5] *
                                                 pow(field[3] == OTF2_BASE_BINARY ? 2 : 10,
                                                     (double)CLAMP((gint64)given->field[4],
                                                                   -MAX_EXPONENT, MAX_EXPONENT))});
        break;
    case WEFT_DEFINITION_REGION:
        define(definitions, WEFT_DEFINED_REGIONS, id,
               &(WeftRegionDefinition){id, field[1], .role = field[4], .paradigm = field[5]});
        break;
    case WEFT_DEFINITION_CONTEXT:
        define(definitions, WEFT_DEFINED_CONTEXTS, id,
               &(WeftContextDefinition){field[1], .parent = field[3], .line = field[2]});
        break;
    case WEFT_DEFINITION_LINE:
        define(definitions, WEFT_DEFINED_LINES, id, &(WeftLineDefinition){field[1], field[2]});
        break;
    case WEFT_DEFINITION_ATTRIBUTE:
        define(definitions, WEFT_DEFINED_ATTRIBUTES, id, &(WeftNamedDefinition){id, field[1]});
        break;
    case WEFT_DEFINITION_PARAMETER:
        define(definitions, WEFT_DEFINED_PARAMETERS, id, &(WeftNamedDefinition){id, field[1]});
        break;
    default:
        take_resource(definitions, given, field);
        break;
    }
}

static gboolean
is_within_limits(Reading *reading, const WeftDefinition *given)
{
    if (given->kind == WEFT_DEFINITION_STRING && strlen(given->text) > WEFT_MAX_NAME_BYTES) {
        reading->refusal = _("“%s” has a name that is longer than the limit of %d bytes.");
        reading->limit = WEFT_MAX_NAME_BYTES;
    } else if (given->kind == WEFT_DEFINITION_LOCATION &&
               weft_global_definitions_count(reading->definitions, WEFT_DEFINED_LOCATIONS) ==
                   WEFT_MAX_LOCATIONS) {
        reading->refusal = _("“%s” has more locations than the limit of %d.");
        reading->limit = WEFT_MAX_LOCATIONS;
    }
    return !reading->refusal;
}

static void
take(WeftDefinitionSink *sink, const WeftDefinition *given)
{
    WeftGlobalDefinitions *definitions = ((Reading *)sink)->definitions;
    guint32 field[WEFT_DEFINITION_MAX_FIELDS];

    if (!is_within_limits((Reading *)sink, given))
        return;
    for (guint i = 0; i < WEFT_DEFINITION_MAX_FIELDS; i++)
        field[i] = (guint32)given->field[i];
    if (given->kind == WEFT_DEFINITION_CLOCK)
        definitions->clock = (WeftClock){given->field[0], given->field[1], given->field[2]};
    else if (given->kind == WEFT_DEFINITION_ANCHOR &&
             g_str_has_prefix(given->text, WEFT_PROPERTY_PART "="))
        definitions->is_part = TRUE;
    else if (given->kind == WEFT_DEFINITION_ANCHOR)
        definitions->are_times_reconstructed |=
            g_str_equal(given->text, WEFT_PROPERTY_TIMES "=" WEFT_TIMES_RECONSTRUCTED);
    else if (given->kind == WEFT_DEFINITION_STRING)
        define(definitions, WEFT_DEFINED_STRINGS, field[0],
               &(const char *){g_string_chunk_insert_const(definitions->texts, given->text)});
    else if (given->kind == WEFT_DEFINITION_GROUP)
        take_group(definitions, given);
    else
        take_other(definitions, given, field);
}

WeftGlobalDefinitions *
weft_global_definitions_read(const WeftArchive *archive, GError **error)
{
    g_autoptr(WeftGlobalDefinitions) definitions = g_new0(WeftGlobalDefinitions, 1);
    Reading reading = {{take}, definitions};

    for (WeftDefined kind = 0; kind < WEFT_N_DEFINED; kind++)
        definitions->lists[kind].records = g_array_new(FALSE, FALSE, record_sizes[kind]);
    definitions->ids = g_array_new(FALSE, FALSE, sizeof(guint64));
    definitions->properties = g_array_new(FALSE, FALSE, sizeof(WeftPropertyDefinition));
    definitions->places = g_array_new(FALSE, FALSE, sizeof(WeftPlaceDefinition));
    definitions->texts = g_string_chunk_new(TEXT_CHUNK_BYTES);
    definitions->are_times_reconstructed = archive->pack && !archive->pack->is_exact;

    if (!weft_definition_reader_run(archive, &reading.sink, NULL, error))
        return NULL;
    if (reading.refusal) {
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_UNREADABLE, reading.refusal, archive->anchor_path,
                    reading.limit);
        return NULL;
    }
    return g_steal_pointer(&definitions);
}

gboolean
weft_global_definitions_is_named(const WeftGlobalDefinitions *definitions, OTF2_StringRef id,
                                 const char *name)
{
    const char *text = weft_global_definitions_get_string(definitions, id);
    const gsize length = strlen(name);

    return strncmp(text, name, length) == 0 &&
           (!text[length] || g_str_has_prefix(text + length, WEFT_PROPERTY_REPEAT));
}

void
weft_global_definitions_free(WeftGlobalDefinitions *definitions)
{
    for (WeftDefined kind = 0; kind < WEFT_N_DEFINED; kind++) {
        g_array_unref(definitions->lists[kind].records);
        weft_id_map_clear(&definitions->lists[kind].positions);
    }
    g_array_unref(definitions->ids);
    g_array_unref(definitions->properties);
    g_array_unref(definitions->places);
    g_string_chunk_free(definitions->texts);
    g_free(definitions);
}
