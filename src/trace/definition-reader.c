#include "config.h"

#include "trace/definition-reader.h"

#include "journal/event-file.h"
#include "trace/chunk-file.h"
#include "trace/error.h"

#include <glib/gi18n.h>
#include <stdlib.h>

enum {
    RECORD_GROUP = 18,
};

typedef struct {
    WeftDefinitionSink *sink;
    guint64 n_unknown;
} Reading;

static OTF2_CallbackCode
pass(Reading *reading, const WeftDefinition *definition)
{
    reading->sink->take(reading->sink, definition);
    return OTF2_CALLBACK_SUCCESS;
}

#define GET_BYTE(position) field_##position
#define GET_U32(position) field_##position
#define GET_U64(position) field_##position
#define GET_I64(position) (guint64) field_##position
#define GET_VALUE(position)                                                                        \
    weft_value_to_bits((OTF2_Type)definition.field[(position)-1], field_##position)
#define DECLARE_FIELD(position, TYPE) , WEFT_FIELD_##TYPE field_##position
#define STORE_FIELD(position, TYPE) definition.field[position] = GET_##TYPE(position);

#define WEFT_DEFINITION_KIND(Name, KIND, number, n_fields, fields)                                 \
    static OTF2_CallbackCode on_##Name(                                                            \
        void *reading WEFT_EACH_FIELD(n_fields, fields, DECLARE_FIELD))                            \
    {                                                                                              \
        WeftDefinition definition = {WEFT_DEFINITION_##KIND};                                      \
        WEFT_EACH_FIELD(n_fields, fields, STORE_FIELD)                                             \
        return pass(reading, &definition);                                                         \
    }
#include "pack/definitions.def"
#undef WEFT_DEFINITION_KIND

static OTF2_CallbackCode
on_unknown(void *reading)
{
    ((Reading *)reading)->n_unknown++;
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode
on_string(void *reading, OTF2_StringRef id, const char *text)
{
    return pass(reading, &(WeftDefinition){WEFT_DEFINITION_STRING, {id}, text});
}

static OTF2_CallbackCode
on_group(void *reading, OTF2_GroupRef id, OTF2_StringRef name, OTF2_GroupType type,
         OTF2_Paradigm paradigm, OTF2_GroupFlag flags, uint32_t count, const uint64_t *members)
{
    return pass(
        reading,
        &(WeftDefinition){
            WEFT_DEFINITION_GROUP, {id, name, type, paradigm, flags}, NULL, members, count});
}

static OTF2_CallbackCode
pass_with_ids(Reading *reading, WeftDefinition definition, const uint32_t *ids, uint8_t count)
{
    guint64 items[G_MAXUINT8];

    for (guint i = 0; i < count; i++)
        items[i] = ids[i];
    definition.items = items;
    definition.n_items = count;
    return pass(reading, &definition);
}

static OTF2_CallbackCode
on_metric_class(void *reading, OTF2_MetricRef id, uint8_t count,
                const OTF2_MetricMemberRef *members, OTF2_MetricOccurrence occurrence,
                OTF2_RecorderKind kind)
{
    return pass_with_ids(reading,
                         (WeftDefinition){WEFT_DEFINITION_METRIC_CLASS, {id, occurrence, kind}},
                         members, count);
}

static OTF2_CallbackCode
on_topology(void *reading, OTF2_CartTopologyRef id, OTF2_StringRef name, OTF2_CommRef communicator,
            uint8_t count, const OTF2_CartDimensionRef *dimensions)
{
    return pass_with_ids(reading,
                         (WeftDefinition){WEFT_DEFINITION_TOPOLOGY, {id, name, communicator}},
                         dimensions, count);
}

static OTF2_CallbackCode
on_coordinate(void *reading, OTF2_CartTopologyRef topology, uint32_t rank, uint8_t count,
              const uint32_t *coordinates)
{
    return pass_with_ids(reading, (WeftDefinition){WEFT_DEFINITION_COORDINATE, {topology, rank}},
                         coordinates, count);
}

static OTF2_CallbackCode
on_io_paradigm(void *reading, OTF2_IoParadigmRef id, OTF2_StringRef identification,
               OTF2_StringRef name, OTF2_IoParadigmClass class, OTF2_IoParadigmFlag flags,
               uint8_t count, const OTF2_IoParadigmProperty *properties, const OTF2_Type *types,
               const OTF2_AttributeValue *values)
{
    guint64 items[WEFT_ITEMS_PER_PROPERTY * G_MAXUINT8];
    gsize n_items = 0;

    for (guint i = 0; i < count; i++) {
        items[n_items++] = properties[i];
        items[n_items++] = types[i];
        items[n_items++] = weft_value_to_bits(types[i], values[i]);
    }
    return pass(reading, &(WeftDefinition){WEFT_DEFINITION_IO_PARADIGM,
                                           {id, identification, name, class, flags},
                                           .items = items,
                                           .n_items = n_items});
}

/* Frees the text. */
static void
pass_anchor_text(Reading *reading, WeftAnchorText which, char *text)
{
    if (text && *text)
        pass(reading, &(WeftDefinition){WEFT_DEFINITION_ANCHOR, {which}, text});
    free(text);
}

static void
read_anchor(Reading *reading, OTF2_Reader *reader)
{
    char *description = NULL;
    char *machine = NULL;
    char **names = NULL;
    guint32 n_names = 0;

    OTF2_Reader_GetDescription(reader, &description);
    OTF2_Reader_GetMachineName(reader, &machine);
    pass_anchor_text(reading, WEFT_ANCHOR_DESCRIPTION, description);
    pass_anchor_text(reading, WEFT_ANCHOR_MACHINE, machine);

    OTF2_Reader_GetPropertyNames(reader, &n_names, &names);
    for (guint32 i = 0; names && i < n_names; i++) {
        char *value = NULL;

        if (OTF2_Reader_GetProperty(reader, names[i], &value) == OTF2_SUCCESS)
            pass_anchor_text(reading, WEFT_ANCHOR_PROPERTY,
                             g_strconcat(names[i], "=", value, NULL));
        free(value);
    }
    free(names);
}

/* libotf2 allocates for as many members as a group declares. Each takes a byte at least. */
static gboolean
has_sane_groups(WeftChunkFile *file)
{
    WeftCursor cursor;
    WeftReadStatus status = weft_chunk_file_next(file, &cursor);

    while (status == WEFT_READ_WHOLE) {
        const guint8 type = weft_cursor_byte(&cursor);

        if (type == WEFT_MARK_END_OF_FILE)
            return TRUE;
        if (type == WEFT_MARK_END_OF_CHUNK) {
            status = weft_chunk_file_next(file, &cursor);
            continue;
        }

        const guint8 *end = weft_cursor_record_end(&cursor);
        if (!end)
            return FALSE;
        if (type == RECORD_GROUP) {
            weft_cursor_packed(&cursor, sizeof(OTF2_GroupRef));
            weft_cursor_packed(&cursor, sizeof(OTF2_StringRef));
            weft_cursor_byte(&cursor);

            const guint64 n_members = weft_cursor_packed(&cursor, sizeof(guint32));
            if (cursor.damaged || cursor.at > end || n_members > (guint64)(end - cursor.at))
                return FALSE;
        }
        cursor.at = end;
    }
    return status == WEFT_READ_FOREIGN;
}

static gboolean
is_safe_to_read(const WeftArchive *archive, const char *path)
{
    WeftChunkFile file = {0};

    if (!archive->is_decodable ||
        weft_chunk_file_open(&file, path, archive->definition_chunk_size) != WEFT_READ_WHOLE)
        return TRUE;

    const gboolean is_safe = has_sane_groups(&file);
    weft_chunk_file_close(&file);
    weft_chunk_file_clear(&file);
    return is_safe;
}

static gboolean
read_archive(Reading *reading, const WeftArchive *archive)
{
    g_autoptr(OTF2_Reader) reader = weft_archive_open_reader(archive);
    OTF2_GlobalDefReader *records = reader ? OTF2_Reader_GetGlobalDefReader(reader) : NULL;
    guint64 count;

    if (!records)
        return FALSE;
    read_anchor(reading, reader);

    OTF2_GlobalDefReaderCallbacks *callbacks = OTF2_GlobalDefReaderCallbacks_New();
#define WEFT_DEFINITION_KIND(Name, KIND, number, n_fields, fields)                                 \
    OTF2_GlobalDefReaderCallbacks_Set##Name##Callback(callbacks, on_##Name);
#include "pack/definitions.def"
#undef WEFT_DEFINITION_KIND
    OTF2_GlobalDefReaderCallbacks_SetUnknownCallback(callbacks, on_unknown);
    OTF2_GlobalDefReaderCallbacks_SetStringCallback(callbacks, on_string);
    OTF2_GlobalDefReaderCallbacks_SetGroupCallback(callbacks, on_group);
    OTF2_GlobalDefReaderCallbacks_SetMetricClassCallback(callbacks, on_metric_class);
    OTF2_GlobalDefReaderCallbacks_SetCartTopologyCallback(callbacks, on_topology);
    OTF2_GlobalDefReaderCallbacks_SetCartCoordinateCallback(callbacks, on_coordinate);
    OTF2_GlobalDefReaderCallbacks_SetIoParadigmCallback(callbacks, on_io_paradigm);
    OTF2_Reader_RegisterGlobalDefCallbacks(reader, records, callbacks, reading);
    OTF2_GlobalDefReaderCallbacks_Delete(callbacks);

    return OTF2_Reader_ReadAllGlobalDefinitions(reader, records, &count) == OTF2_SUCCESS;
}

gboolean
weft_definition_reader_run(const WeftArchive *archive, WeftDefinitionSink *sink, guint64 *n_unknown,
                           GError **error)
{
    g_autofree char *path = weft_archive_dup_definitions_path(archive);
    Reading reading = {sink};

    if (archive->is_plain && !g_file_test(path, G_FILE_TEST_EXISTS) &&
        !g_file_test(archive->stem, G_FILE_TEST_IS_DIR)) {
        g_set_error(
            error, WEFT_ERROR, WEFT_ERROR_UNREADABLE,
            _("“%s” is only the anchor of a trace; copy the whole folder, with “%s” and “%s/”."),
            archive->anchor_path, path, archive->stem);
        return FALSE;
    }
    if (archive->is_plain && !weft_archive_check_file(path, error))
        return FALSE;
    if (archive->pack ? !weft_definitions_unfold(archive->pack->definitions, sink)
                      : !is_safe_to_read(archive, path) || !read_archive(&reading, archive)) {
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_DAMAGED,
                    _("The definitions in “%s” are damaged."), path);
        return FALSE;
    }
    if (n_unknown)
        *n_unknown += reading.n_unknown;
    return TRUE;
}
