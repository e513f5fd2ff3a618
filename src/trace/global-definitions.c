#include "config.h"

#include "trace/global-definitions.h"

#include "trace/error.h"
#include "trace/types.h"

#include <glib/gi18n.h>
#include <string.h>

enum {
    TEXT_CHUNK_BYTES = 1 << 16,
    MAX_EXPONENT = 100,
};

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

static OTF2_CallbackCode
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
    return OTF2_CALLBACK_SUCCESS;
}

static WeftIdRun
add_ids(WeftGlobalDefinitions *definitions, const guint64 *ids, guint length)
{
    WeftIdRun run = {definitions->ids->len, length};

    g_array_append_vals(definitions->ids, ids, length);
    return run;
}

static OTF2_CallbackCode
on_clock(void *data, uint64_t resolution, uint64_t offset, uint64_t length, uint64_t realtime)
{
    WeftGlobalDefinitions *definitions = data;

    definitions->ticks_per_second = resolution;
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode
on_string(void *data, OTF2_StringRef id, const char *string)
{
    WeftGlobalDefinitions *definitions = data;
    const char *text = g_string_chunk_insert_const(definitions->texts, string);

    return define(definitions, WEFT_DEFINED_STRINGS, id, &text);
}

static OTF2_CallbackCode
on_node(void *data, OTF2_SystemTreeNodeRef id, OTF2_StringRef name, OTF2_StringRef kind,
        OTF2_SystemTreeNodeRef parent)
{
    return define(data, WEFT_DEFINED_NODES, id, &(WeftNodeDefinition){id, name, kind, parent});
}

static OTF2_CallbackCode
on_location_group(void *data, OTF2_LocationGroupRef id, OTF2_StringRef name,
                  OTF2_LocationGroupType type, OTF2_SystemTreeNodeRef node,
                  OTF2_LocationGroupRef creator)
{
    return define(data, WEFT_DEFINED_LOCATION_GROUPS, id,
                  &(WeftLocationGroupDefinition){id, name, node, creator, type});
}

static OTF2_CallbackCode
on_location(void *data, OTF2_LocationRef id, OTF2_StringRef name, OTF2_LocationType type,
            uint64_t n_events, OTF2_LocationGroupRef group)
{
    return define(data, WEFT_DEFINED_LOCATIONS, id,
                  &(WeftLocationDefinition){id, name, group, type});
}

static OTF2_CallbackCode
on_metric_member(void *data, OTF2_MetricMemberRef id, OTF2_StringRef name,
                 OTF2_StringRef description, OTF2_MetricType type, OTF2_MetricMode mode,
                 OTF2_Type value_type, OTF2_Base base, int64_t exponent, OTF2_StringRef unit)
{
    return define(
        data, WEFT_DEFINED_METRIC_MEMBERS, id,
        &(WeftMetricMemberDefinition){name, description, unit, mode, base,
                                      (gint32)CLAMP(exponent, -MAX_EXPONENT, MAX_EXPONENT)});
}

static OTF2_CallbackCode
on_metric_class(void *data, OTF2_MetricRef id, uint8_t count, const OTF2_MetricMemberRef *members,
                OTF2_MetricOccurrence occurrence, OTF2_RecorderKind kind)
{
    WeftGlobalDefinitions *definitions = data;
    const WeftMetricDefinition metric = {{definitions->ids->len, count}, OTF2_UNDEFINED_METRIC};

    for (guint i = 0; i < count; i++)
        g_array_append_vals(definitions->ids, &(guint64){members[i]}, 1);
    return define(data, WEFT_DEFINED_METRICS, id, &metric);
}

static OTF2_CallbackCode
on_metric_instance(void *data, OTF2_MetricRef id, OTF2_MetricRef class, OTF2_LocationRef recorder,
                   OTF2_MetricScope scope_kind, uint64_t scope)
{
    return define(data, WEFT_DEFINED_METRICS, id,
                  &(WeftMetricDefinition){{0}, class, scope_kind, scope});
}

static OTF2_CallbackCode
on_region(void *data, OTF2_RegionRef id, OTF2_StringRef name, OTF2_StringRef canonical_name,
          OTF2_StringRef description, OTF2_RegionRole role, OTF2_Paradigm paradigm,
          OTF2_RegionFlag flags, OTF2_StringRef file, uint32_t first_line, uint32_t last_line)
{
    return define(data, WEFT_DEFINED_REGIONS, id,
                  &(WeftRegionDefinition){id, name, role, paradigm});
}

static OTF2_CallbackCode
on_group(void *data, OTF2_GroupRef id, OTF2_StringRef name, OTF2_GroupType type,
         OTF2_Paradigm paradigm, OTF2_GroupFlag flags, uint32_t n_members, const uint64_t *members)
{
    WeftGlobalDefinitions *definitions = data;

    if (type == OTF2_GROUP_TYPE_COMM_LOCATIONS && paradigm == OTF2_PARADIGM_MPI &&
        !definitions->world.length)
        definitions->world = add_ids(definitions, members, n_members);
    if (type != OTF2_GROUP_TYPE_COMM_GROUP && type != OTF2_GROUP_TYPE_COMM_SELF)
        return OTF2_CALLBACK_SUCCESS;

    WeftGroupDefinition group = {.type = type, .paradigm = paradigm, .flags = flags};
    guint32 earlier = weft_global_definitions_find(definitions, WEFT_DEFINED_GROUPS, id);

    if (earlier != WEFT_NONE)
        group.members =
            WEFT_DEFINITION(definitions, WEFT_DEFINED_GROUPS, WeftGroupDefinition, earlier)
                ->members;
    if (group.members.length != n_members ||
        (n_members && memcmp(&g_array_index(definitions->ids, guint64, group.members.first),
                             members, n_members * sizeof *members) != 0))
        group.members = add_ids(definitions, members, n_members);
    return define(definitions, WEFT_DEFINED_GROUPS, id, &group);
}

static OTF2_CallbackCode
on_comm(void *data, OTF2_CommRef id, OTF2_StringRef name, OTF2_GroupRef group, OTF2_CommRef parent,
        OTF2_CommFlag flags)
{
    return define(data, WEFT_DEFINED_COMMS, id,
                  &(WeftCommDefinition){id, name, group, OTF2_UNDEFINED_GROUP, parent});
}

static OTF2_CallbackCode
on_inter_comm(void *data, OTF2_CommRef id, OTF2_StringRef name, OTF2_GroupRef first,
              OTF2_GroupRef second, OTF2_CommRef common, OTF2_CommFlag flags)
{
    return define(data, WEFT_DEFINED_COMMS, id,
                  &(WeftCommDefinition){id, name, first, second, common});
}

static OTF2_CallbackCode
on_dimension(void *data, OTF2_CartDimensionRef id, OTF2_StringRef name, uint32_t size,
             OTF2_CartPeriodicity periodicity)
{
    return define(data, WEFT_DEFINED_DIMENSIONS, id, &(WeftDimensionDefinition){size, periodicity});
}

static OTF2_CallbackCode
on_topology(void *data, OTF2_CartTopologyRef id, OTF2_StringRef name, OTF2_CommRef communicator,
            uint8_t n_dimensions, const OTF2_CartDimensionRef *dimensions)
{
    guint64 ids[G_MAXUINT8];

    for (guint i = 0; i < n_dimensions; i++)
        ids[i] = dimensions[i];
    return define(data, WEFT_DEFINED_TOPOLOGIES, id,
                  &(WeftTopologyDefinition){name, communicator, add_ids(data, ids, n_dimensions)});
}

static OTF2_CallbackCode
on_context(void *data, OTF2_CallingContextRef id, OTF2_RegionRef region,
           OTF2_SourceCodeLocationRef source, OTF2_CallingContextRef parent)
{
    return define(data, WEFT_DEFINED_CONTEXTS, id,
                  &(WeftContextDefinition){region, parent, source});
}

static OTF2_CallbackCode
on_line(void *data, OTF2_SourceCodeLocationRef id, OTF2_StringRef file, uint32_t number)
{
    return define(data, WEFT_DEFINED_LINES, id, &(WeftLineDefinition){file, number});
}

static OTF2_CallbackCode
on_attribute(void *data, OTF2_AttributeRef id, OTF2_StringRef name, OTF2_StringRef description,
             OTF2_Type type)
{
    return define(data, WEFT_DEFINED_ATTRIBUTES, id, &(WeftNamedDefinition){id, name});
}

static OTF2_CallbackCode
on_parameter(void *data, OTF2_ParameterRef id, OTF2_StringRef name, OTF2_ParameterType type)
{
    return define(data, WEFT_DEFINED_PARAMETERS, id, &(WeftNamedDefinition){id, name});
}

static OTF2_CallbackCode
on_file(void *data, OTF2_IoFileRef id, OTF2_StringRef name, OTF2_SystemTreeNodeRef scope)
{
    return define(data, WEFT_DEFINED_FILES, id, &(WeftNamedDefinition){id, name});
}

static OTF2_CallbackCode
on_io_handle(void *data, OTF2_IoHandleRef id, OTF2_StringRef name, OTF2_IoFileRef file,
             OTF2_IoParadigmRef paradigm, OTF2_IoHandleFlag flags, OTF2_CommRef communicator,
             OTF2_IoHandleRef parent)
{
    return define(data, WEFT_DEFINED_IO_HANDLES, id,
                  &(WeftIoHandleDefinition){name, file, communicator});
}

static OTF2_CallbackCode
on_window(void *data, OTF2_RmaWinRef id, OTF2_StringRef name, OTF2_CommRef communicator,
          OTF2_RmaWinFlag flags)
{
    return define(data, WEFT_DEFINED_WINDOWS, id, &communicator);
}

static OTF2_CallbackCode
on_property(void *data, OTF2_LocationGroupRef group, OTF2_StringRef name, OTF2_Type type,
            OTF2_AttributeValue value)
{
    WeftGlobalDefinitions *definitions = data;
    WeftPropertyDefinition property = {group, name, value.stringRef};

    if (type == OTF2_TYPE_STRING)
        g_array_append_val(definitions->properties, property);
    return OTF2_CALLBACK_SUCCESS;
}

static gboolean
read_all(WeftGlobalDefinitions *definitions, const WeftArchive *archive)
{
    g_autoptr(OTF2_Reader) reader = weft_archive_open_reader(archive);
    OTF2_GlobalDefReader *records = reader ? OTF2_Reader_GetGlobalDefReader(reader) : NULL;
    guint64 count;

    if (!records)
        return FALSE;

    OTF2_GlobalDefReaderCallbacks *callbacks = OTF2_GlobalDefReaderCallbacks_New();
    OTF2_GlobalDefReaderCallbacks_SetClockPropertiesCallback(callbacks, on_clock);
    OTF2_GlobalDefReaderCallbacks_SetStringCallback(callbacks, on_string);
    OTF2_GlobalDefReaderCallbacks_SetSystemTreeNodeCallback(callbacks, on_node);
    OTF2_GlobalDefReaderCallbacks_SetLocationGroupCallback(callbacks, on_location_group);
    OTF2_GlobalDefReaderCallbacks_SetLocationCallback(callbacks, on_location);
    OTF2_GlobalDefReaderCallbacks_SetRegionCallback(callbacks, on_region);
    OTF2_GlobalDefReaderCallbacks_SetMetricMemberCallback(callbacks, on_metric_member);
    OTF2_GlobalDefReaderCallbacks_SetMetricClassCallback(callbacks, on_metric_class);
    OTF2_GlobalDefReaderCallbacks_SetMetricInstanceCallback(callbacks, on_metric_instance);
    OTF2_GlobalDefReaderCallbacks_SetGroupCallback(callbacks, on_group);
    OTF2_GlobalDefReaderCallbacks_SetCommCallback(callbacks, on_comm);
    OTF2_GlobalDefReaderCallbacks_SetInterCommCallback(callbacks, on_inter_comm);
    OTF2_GlobalDefReaderCallbacks_SetCartDimensionCallback(callbacks, on_dimension);
    OTF2_GlobalDefReaderCallbacks_SetCartTopologyCallback(callbacks, on_topology);
    OTF2_GlobalDefReaderCallbacks_SetCallingContextCallback(callbacks, on_context);
    OTF2_GlobalDefReaderCallbacks_SetSourceCodeLocationCallback(callbacks, on_line);
    OTF2_GlobalDefReaderCallbacks_SetAttributeCallback(callbacks, on_attribute);
    OTF2_GlobalDefReaderCallbacks_SetParameterCallback(callbacks, on_parameter);
    OTF2_GlobalDefReaderCallbacks_SetIoRegularFileCallback(callbacks, on_file);
    OTF2_GlobalDefReaderCallbacks_SetIoHandleCallback(callbacks, on_io_handle);
    OTF2_GlobalDefReaderCallbacks_SetRmaWinCallback(callbacks, on_window);
    OTF2_GlobalDefReaderCallbacks_SetLocationGroupPropertyCallback(callbacks, on_property);
    OTF2_Reader_RegisterGlobalDefCallbacks(reader, records, callbacks, definitions);
    OTF2_GlobalDefReaderCallbacks_Delete(callbacks);

    return OTF2_Reader_ReadAllGlobalDefinitions(reader, records, &count) == OTF2_SUCCESS;
}

WeftGlobalDefinitions *
weft_global_definitions_read(const WeftArchive *archive, GError **error)
{
    g_autofree char *path = weft_archive_dup_definitions_path(archive);
    g_autoptr(WeftGlobalDefinitions) definitions = g_new0(WeftGlobalDefinitions, 1);

    for (WeftDefined kind = 0; kind < WEFT_N_DEFINED; kind++)
        definitions->lists[kind].records = g_array_new(FALSE, FALSE, record_sizes[kind]);
    definitions->ids = g_array_new(FALSE, FALSE, sizeof(guint64));
    definitions->properties = g_array_new(FALSE, FALSE, sizeof(WeftPropertyDefinition));
    definitions->texts = g_string_chunk_new(TEXT_CHUNK_BYTES);

    if (archive->is_plain && !weft_archive_check_file(path, error))
        return NULL;
    if (!read_all(definitions, archive)) {
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_DAMAGED,
                    _("The definitions in “%s” are damaged."), path);
        return NULL;
    }
    return g_steal_pointer(&definitions);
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
    g_string_chunk_free(definitions->texts);
    g_free(definitions);
}
