#include "config.h"

#include "trace/copy/definition-writer.h"

#include "journal/attributes.h"
#include "journal/event-file.h"
#include "trace/definition-reader.h"
#include "trace/global-definitions.h"

#include <string.h>

enum {
    MAX_ITEM_BYTES = 10,
    MAX_FIXED_BYTES = 256,
};

enum {
    CLOCK_RESOLUTION,
    CLOCK_OFFSET,
    CLOCK_LENGTH,
    CLOCK_DATE,
};

typedef struct {
    WeftDefinitionSink sink;
    guint64 largest;
} Measure;

typedef struct {
    WeftDefinitionSink sink;
    const WeftCopyFacts *facts;
    OTF2_Archive *archive;
    OTF2_GlobalDefWriter *writer;
} Writing;

static void
measure(WeftDefinitionSink *sink, const WeftDefinition *definition)
{
    Measure *self = (Measure *)sink;

    self->largest = MAX(self->largest, definition->n_items * MAX_ITEM_BYTES +
                                           (definition->text ? strlen(definition->text) : 0));
}

guint64
weft_definition_writer_measure(const WeftArchive *source)
{
    Measure self = {{measure}};

    weft_definition_reader_run(source, &self.sink, NULL, NULL);
    return MIN(((self.largest + MAX_FIXED_BYTES) / OTF2_CHUNK_SIZE_MIN + 1) * OTF2_CHUNK_SIZE_MIN,
               OTF2_CHUNK_SIZE_MAX);
}

static void
write_anchor_text(OTF2_Archive *archive, WeftAnchorText which, const char *text)
{
    g_auto(GStrv) parts = g_strsplit(text, "=", 2);

    if (which == WEFT_ANCHOR_DESCRIPTION)
        OTF2_Archive_SetDescription(archive, text);
    else if (which == WEFT_ANCHOR_MACHINE)
        OTF2_Archive_SetMachineName(archive, text);
    else if (parts[0] && parts[1] && *parts[1])
        OTF2_Archive_SetProperty(archive, parts[0], parts[1], true);
}

static void
write_io_paradigm(OTF2_GlobalDefWriter *writer, const WeftDefinition *definition)
{
    const guint64 *field = definition->field;
    const guint8 count = (guint8)MIN(definition->n_items / WEFT_ITEMS_PER_PROPERTY, G_MAXUINT8);
    OTF2_IoParadigmProperty properties[G_MAXUINT8];
    OTF2_Type types[G_MAXUINT8];
    OTF2_AttributeValue values[G_MAXUINT8];

    for (gsize i = 0; i < count; i++) {
        const guint64 *items = definition->items + i * WEFT_ITEMS_PER_PROPERTY;

        properties[i] = (OTF2_IoParadigmProperty)items[0];
        types[i] = (OTF2_Type)items[1];
        values[i] = weft_value_from_bits(types[i], items[2]);
    }
    OTF2_GlobalDefWriter_WriteIoParadigm(writer, (guint8)field[0], (guint32)field[1],
                                         (guint32)field[2], (guint8)field[3], (guint32)field[4],
                                         count, properties, types, values);
}

static void
write_with_ids(OTF2_GlobalDefWriter *writer, const WeftDefinition *definition)
{
    const guint64 *field = definition->field;
    const guint8 count = (guint8)MIN(definition->n_items, G_MAXUINT8);
    guint32 ids[G_MAXUINT8];

    for (guint i = 0; i < count; i++)
        ids[i] = (guint32)definition->items[i];
    if (definition->kind == WEFT_DEFINITION_METRIC_CLASS)
        OTF2_GlobalDefWriter_WriteMetricClass(writer, (guint32)field[0], count, ids,
                                              (guint8)field[1], (guint8)field[2]);
    else if (definition->kind == WEFT_DEFINITION_TOPOLOGY)
        OTF2_GlobalDefWriter_WriteCartTopology(writer, (guint32)field[0], (guint32)field[1],
                                               (guint32)field[2], count, ids);
    else
        OTF2_GlobalDefWriter_WriteCartCoordinate(writer, (guint32)field[0], (guint32)field[1],
                                                 count, ids);
}

/* Call sites are deprecated, but an unpacked trace may have them. */
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
#define PASS_BYTE(position) (guint8) field[position]
#define PASS_U32(position) (guint32) field[position]
#define PASS_U64(position) field[position]
#define PASS_I64(position) (gint64) field[position]
#define PASS_VALUE(position) weft_value_from_bits((OTF2_Type)field[(position)-1], field[position])
#define PASS_FIELD(position, TYPE) , PASS_##TYPE(position)

static void
write_definition(WeftDefinitionSink *sink, const WeftDefinition *given)
{
    const Writing *writing = (const Writing *)sink;
    OTF2_GlobalDefWriter *writer = writing->writer;
    WeftDefinition definition = *given;
    guint64 *field = definition.field;

    if (definition.kind == WEFT_DEFINITION_LOCATION) {
        const guint64 count = weft_id_map_lookup(&writing->facts->n_events, field[0]);

        field[WEFT_LOCATION_EVENTS_FIELD] = count == WEFT_ID_ABSENT ? 0 : count;
    } else if (definition.kind == WEFT_DEFINITION_CLOCK && writing->facts->is_shorter) {
        const guint64 first = MAX(writing->facts->first_time, field[CLOCK_OFFSET]);

        if (field[CLOCK_DATE] != OTF2_UNDEFINED_TIMESTAMP && field[CLOCK_RESOLUTION] > 0)
            field[CLOCK_DATE] += (guint64)MIN((double)(first - field[CLOCK_OFFSET]) * 1e9 /
                                                  (double)field[CLOCK_RESOLUTION],
                                              (double)G_MAXINT64);
        field[CLOCK_OFFSET] = writing->facts->first_time;
        field[CLOCK_LENGTH] = writing->facts->last_time - writing->facts->first_time;
    }
    switch (definition.kind) {
#define WEFT_DEFINITION_KIND(Name, KIND, number, n_fields, fields)                                 \
    case WEFT_DEFINITION_##KIND:                                                                   \
        OTF2_GlobalDefWriter_Write##Name(writer WEFT_EACH_FIELD(n_fields, fields, PASS_FIELD));    \
        break;
#include "pack/definitions.def"
#undef WEFT_DEFINITION_KIND
    case WEFT_DEFINITION_STRING:
        OTF2_GlobalDefWriter_WriteString(writer, (guint32)field[0], definition.text);
        break;
    case WEFT_DEFINITION_ANCHOR:
        write_anchor_text(writing->archive, (WeftAnchorText)field[0], definition.text);
        break;
    case WEFT_DEFINITION_GROUP:
        OTF2_GlobalDefWriter_WriteGroup(writer, (guint32)field[0], (guint32)field[1],
                                        (guint8)field[2], (guint8)field[3], (guint32)field[4],
                                        (guint32)definition.n_items, definition.items);
        break;
    case WEFT_DEFINITION_IO_PARADIGM:
        write_io_paradigm(writer, &definition);
        break;
    default:
        write_with_ids(writer, &definition);
        break;
    }
}

void
weft_definition_writer_run(const WeftArchive *source, const WeftCopyFacts *facts,
                           OTF2_Archive *archive)
{
    Writing writing = {
        {write_definition}, facts, archive, OTF2_Archive_GetGlobalDefWriter(archive)};

    OTF2_Archive_SetCreator(archive, source->creator);
    if (source->pack && !source->pack->is_exact)
        OTF2_Archive_SetProperty(archive, WEFT_PROPERTY_TIMES, WEFT_TIMES_RECONSTRUCTED, true);
    if (facts->is_part)
        OTF2_Archive_SetProperty(archive, WEFT_PROPERTY_PART, "true", true);
    if (writing.writer)
        weft_definition_reader_run(source, &writing.sink, NULL, NULL);
}
