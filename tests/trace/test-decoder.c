/* Weft's decoder against libotf2, on seeded random archives with every type of record. */
#include "config.h"

#include "journal/output.h"
#include "support/support.h"
#include "trace/decoder.h"
#include "trace/library-reader.h"

enum {
    N_SEEDS = 8,
    /* Enough for several chunks. */
    N_EVENTS = 40000,
    N_SPOILINGS = 60,
    N_MAPPED_IDS = 40,
    MAX_ITEMS = 200,
};

typedef struct {
    GRand *random;
    OTF2_EvtWriter *events;
    OTF2_AttributeList *attributes;
    OTF2_TimeStamp time;
} Generator;

/* Every width, the mapped ids, and all ones. */
static guint64
random_value(Generator *generator)
{
    guint64 bits = (guint64)g_rand_int(generator->random) << 32 | g_rand_int(generator->random);
    int width = g_rand_int_range(generator->random, -24, 70);

    if (width <= 0)
        return bits % (N_MAPPED_IDS + 2);
    return width > 64 ? G_MAXUINT64 : bits >> (64 - width);
}

#define RANDOM_FIELD(position, TYPE)                                                               \
    , (WEFT_FIELD_##TYPE)(g_str_equal(#TYPE, "TIME")                                               \
                              ? generator->time + random_value(generator) % 900                    \
                              : random_value(generator))
#define WEFT_RECORD(Name, KIND, byte, framing, n_fields, fields)                                   \
    static OTF2_ErrorCode write_##Name(Generator *generator)                                       \
    {                                                                                              \
        return OTF2_EvtWriter_##Name(                                                              \
            generator->events, generator->attributes,                                              \
            generator->time WEFT_EACH_FIELD(n_fields, fields, RANDOM_FIELD));                      \
    }
G_GNUC_BEGIN_IGNORE_DEPRECATIONS
#include "pack/records.def"
G_GNUC_END_IGNORE_DEPRECATIONS
#undef WEFT_RECORD

static OTF2_ErrorCode
write_lists(Generator *generator)
{
    const guint8 count = (guint8)g_rand_int_range(
        generator->random, 0, g_rand_boolean(generator->random) ? 3 : MAX_ITEMS);
    OTF2_Type types[MAX_ITEMS];
    OTF2_MetricValue values[MAX_ITEMS];
    OTF2_StringRef strings[MAX_ITEMS];

    for (guint i = 0; i < count; i++) {
        types[i] = i % 2 ? OTF2_TYPE_DOUBLE : OTF2_TYPE_INT64;
        values[i].unsigned_int = random_value(generator);
        strings[i] = (OTF2_StringRef)random_value(generator);
    }
    if (g_rand_boolean(generator->random))
        return OTF2_EvtWriter_ProgramBegin(generator->events, generator->attributes,
                                           generator->time, (OTF2_StringRef)random_value(generator),
                                           count, strings);
    return OTF2_EvtWriter_Metric(generator->events, generator->attributes, generator->time,
                                 (OTF2_MetricRef)random_value(generator), count, types, values);
}

static const struct {
    OTF2_ErrorCode (*write)(Generator *generator);
    guint n_fields;
    WeftEventKind kind;
} kinds[] = {
    {write_lists, 2, WEFT_EVENT_METRIC},
    {write_lists, 2, WEFT_EVENT_PROGRAM_BEGIN},
#define WEFT_RECORD(Name, KIND, byte, framing, n_fields, fields)                                   \
    {write_##Name, n_fields, WEFT_EVENT_##KIND},
#include "pack/records.def"
#undef WEFT_RECORD
};

static void
write_local_definitions(Generator *generator, OTF2_DefWriter *writer, guint32 seed)
{
    for (OTF2_MappingType type = 0; type < (OTF2_MappingType)OTF2_MAPPING_MAX && seed % 4 != 0;
         type++) {
        gboolean is_dense = g_rand_boolean(generator->random);
        OTF2_IdMap *map =
            OTF2_IdMap_Create(is_dense ? OTF2_ID_MAP_DENSE : OTF2_ID_MAP_SPARSE, N_MAPPED_IDS);

        /* Distinct, because libotf2 refuses an attribute that an event has twice. */
        for (guint64 id = 0; id < N_MAPPED_IDS; id += is_dense ? 1 : 3)
            OTF2_IdMap_AddIdPair(map, id, 1000 + id * 1000 + type);
        OTF2_DefWriter_WriteMappingTable(writer, type, map);
        OTF2_IdMap_Free(map);
    }
    for (guint64 point = 0; point < seed % 5; point++)
        OTF2_DefWriter_WriteClockOffset(writer, 2000000000 + point * 3000000,
                                        g_rand_int_range(generator->random, -50000, 50000), 0);
}

static WeftArchive *
write_archive(guint32 seed)
{
    g_autofree char *folder = weft_test_dup_fresh_name();
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    WeftFailure failure;
    OTF2_Archive *archive = weft_output_open(folder, OTF2_CHUNK_SIZE_MIN, &failure);

    OTF2_Archive_OpenEvtFiles(archive);
    OTF2_Archive_OpenDefFiles(archive);

    Generator generator = {random, OTF2_Archive_GetEvtWriter(archive, 0), OTF2_AttributeList_New(),
                           1999000000};
    for (guint i = 0; i < N_EVENTS; i++) {
        generator.time += g_rand_int(random) % 4 ? g_rand_int(random) % 1000 : 0;
        for (int n = g_rand_int_range(random, -8, 4); n > 0; n--)
            OTF2_AttributeList_AddAttribute(
                generator.attributes, (OTF2_AttributeRef)n,
                (OTF2_Type)g_rand_int_range(random, OTF2_TYPE_UINT8, OTF2_TYPE_LOCATION_GROUP + 1),
                (OTF2_AttributeValue){.uint64 = random_value(&generator)});

        guint kind =
            i < G_N_ELEMENTS(kinds) ? i : (guint)g_rand_int_range(random, 0, G_N_ELEMENTS(kinds));
        g_assert_cmpint(kinds[kind].write(&generator), ==, OTF2_SUCCESS);
    }
    OTF2_AttributeList_Delete(generator.attributes);
    OTF2_Archive_CloseEvtWriter(archive, generator.events);

    OTF2_DefWriter *definitions = OTF2_Archive_GetDefWriter(archive, 0);
    write_local_definitions(&generator, definitions, seed);
    OTF2_Archive_CloseDefWriter(archive, definitions);
    g_assert_true(weft_output_close(archive, folder, &failure));
    return weft_archive_open(folder, NULL);
}

/* A line of text for each event. */
typedef struct {
    WeftEventSink sink;
    GPtrArray *lines;
    gboolean has_kind[G_MAXUINT8 + 1];
} Listing;

static gboolean
list_batch(WeftEventSink *sink, const WeftEventBatch *batch)
{
    Listing *listing = (Listing *)sink;
    guint next_value = 0;

    for (guint i = 0; i < batch->length; i++) {
        const WeftEvent *event = &batch->events[i];
        GString *line = g_string_new(NULL);

        listing->has_kind[event->kind] = TRUE;
        g_string_printf(line, "%u at %" G_GUINT64_FORMAT, event->kind, event->time);
        for (guint kind = 0; kind < G_N_ELEMENTS(kinds); kind++) {
            for (guint field = 0; kinds[kind].kind == event->kind && field < kinds[kind].n_fields;
                 field++)
                g_string_append_printf(line, " %" G_GUINT64_FORMAT, event->field[field]);
        }
        for (; next_value < batch->values->len &&
               g_array_index(batch->values, WeftEventValue, next_value).event == i;
             next_value++) {
            const WeftEventValue *value = &g_array_index(batch->values, WeftEventValue, next_value);

            g_string_append_printf(line, " (%u %u %" G_GUINT64_FORMAT ")", value->attribute,
                                   value->type, value->bits);
        }
        g_ptr_array_add(listing->lines, g_string_free(line, FALSE));
    }
    return TRUE;
}

static GPtrArray *
list_with_library(const WeftArchive *archive)
{
    g_autoptr(WeftLibraryReader) reader = weft_library_reader_new(archive);
    Listing listing = {{list_batch}, g_ptr_array_new_with_free_func(g_free)};

    g_assert_cmpint(weft_library_reader_read(reader, 0, &listing.sink).events, ==, WEFT_READ_WHOLE);
    g_assert_cmpuint(listing.lines->len, ==, N_EVENTS);
    for (guint kind = 0; kind < G_N_ELEMENTS(kinds); kind++)
        g_assert_true(listing.has_kind[kinds[kind].kind]);
    return listing.lines;
}

static GPtrArray *
list_with_decoder(const WeftArchive *archive, WeftReadStatus *status)
{
    g_autoptr(WeftDecoder) decoder = weft_decoder_new(archive);
    Listing listing = {{list_batch}, g_ptr_array_new_with_free_func(g_free)};

    *status = weft_decoder_read(decoder, 0, &listing.sink).events;
    return listing.lines;
}

static void
assert_begins_alike(const GPtrArray *lines, const GPtrArray *expected, guint count)
{
    g_assert_cmpuint(MIN(lines->len, expected->len), >=, count);
    for (guint i = 0; i < count; i++)
        g_assert_cmpstr(lines->pdata[i], ==, expected->pdata[i]);
}

static void
test_random_archives(void)
{
    /* OTF2 3.0 has 79 types of event. */
    g_assert_cmpuint(G_N_ELEMENTS(kinds), ==, 79);
    for (guint32 seed = 0; seed < N_SEEDS; seed++) {
        WeftReadStatus status;
        g_autoptr(WeftArchive) archive = write_archive(seed);
        g_autoptr(GPtrArray) expected = list_with_library(archive);
        g_autoptr(GPtrArray) lines = list_with_decoder(archive, &status);

        g_assert_cmpint(status, ==, WEFT_READ_WHOLE);
        g_assert_cmpuint(lines->len, ==, N_EVENTS);
        assert_begins_alike(lines, expected, N_EVENTS);
    }
}

/* Whatever happens to a byte, the events well before it are kept. */
static void
test_spoilt_files(void)
{
    g_autoptr(WeftArchive) archive = write_archive(3);
    g_autoptr(GPtrArray) expected = list_with_library(archive);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autofree char *path = weft_archive_dup_events_path(archive, 0);
    g_autofree char *bytes = NULL;
    gsize size = 0;

    g_assert_true(g_file_get_contents(path, &bytes, &size, NULL));
    for (guint i = 0; i < N_SPOILINGS; i++) {
        const gsize at = i < 2 ? 0 : (gsize)g_rand_int_range(random, 0, (gint32)size - 2);
        const gboolean is_cut = i % 2 == 1;
        WeftReadStatus status;

        bytes[at] = (char)~bytes[at];
        g_assert_true(g_file_set_contents(path, bytes, (gssize)(is_cut ? at : size), NULL));
        bytes[at] = (char)~bytes[at];

        g_autoptr(GPtrArray) lines = list_with_decoder(archive, &status);
        assert_begins_alike(lines, expected,
                            (guint)MAX(0.9 * N_EVENTS * (double)at / (double)size - 400, 0));
        if (is_cut) {
            g_assert_cmpint(status, ==, WEFT_READ_CUT);
            assert_begins_alike(lines, expected, lines->len);
        }
    }
}

int
main(int argc, char **argv)
{
    weft_test_init(&argc, &argv);
    g_test_add_func("/decoder/random-archives", test_random_archives);
    g_test_add_func("/decoder/spoilt-files", test_spoilt_files);
    return weft_test_finish();
}
