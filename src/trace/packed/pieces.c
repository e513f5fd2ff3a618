#include "config.h"

#include "trace/packed/pieces.h"

#include "journal/piece-maker.h"
#include "trace/local-definitions.h"

#include <string.h>

/* The mapping table of each type of field, plus 1. */
#define MAP_BYTE 0
#define MAP_U32 0
#define MAP_U64 0
#define MAP_I64 0
#define MAP_TIME 0
#define MAP_REGION (OTF2_MAPPING_REGION + 1)
#define MAP_COMM (OTF2_MAPPING_COMM + 1)
#define MAP_GROUP (OTF2_MAPPING_GROUP + 1)
#define MAP_STRING (OTF2_MAPPING_STRING + 1)
#define MAP_PARAMETER (OTF2_MAPPING_PARAMETER + 1)
#define MAP_WINDOW (OTF2_MAPPING_RMA_WIN + 1)
#define MAP_CONTEXT (OTF2_MAPPING_CALLING_CONTEXT + 1)
#define MAP_GENERATOR (OTF2_MAPPING_INTERRUPT_GENERATOR + 1)
#define MAP_HANDLE (OTF2_MAPPING_IO_HANDLE + 1)
#define MAP_FILE (OTF2_MAPPING_IO_FILE + 1)
#define LIST_FIELD(position, TYPE) .mappings[position] = MAP_##TYPE,

static const struct {
    guint8 n_fields;
    guint8 mappings[WEFT_EVENT_MAX_FIELDS];
} kinds[G_MAXUINT8 + 1] = {
    [WEFT_EVENT_METRIC] = {1, {OTF2_MAPPING_METRIC + 1}},
    [WEFT_EVENT_PROGRAM_BEGIN] = {1, {MAP_STRING}},
#define WEFT_RECORD(Name, KIND, byte, framing, n_fields, fields)                                   \
    [byte] = {n_fields, WEFT_EACH_FIELD(n_fields, fields, LIST_FIELD)},
#include "pack/records.def"
#undef WEFT_RECORD
};

typedef struct {
    WeftUnfoldedOutput input;
    WeftUnfoldedOutput *output;
    WeftLocalDefinitions local;
    GArray *values;
} Translation;

static void
translate(WeftUnfoldedOutput *input, const WeftUnfolded *own)
{
    Translation *translation = (Translation *)input;
    WeftLocalDefinitions *local = &translation->local;
    const guint n_values = (guint)(own->values.end - own->values.first);
    WeftUnfolded global = *own;

    global.event.time = weft_local_definitions_correct(local, own->event.time);
    for (guint i = 0; i < kinds[own->event.kind].n_fields; i++) {
        const guint8 mapping = kinds[own->event.kind].mappings[i];

        if (mapping > 0)
            global.event.field[i] = weft_local_definitions_map(
                local, (OTF2_MappingType)(mapping - 1), own->event.field[i]);
    }

    if (n_values > translation->values->len)
        g_array_set_size(translation->values, n_values);

    WeftEventValue *values = &g_array_index(translation->values, WeftEventValue, 0);
    for (guint i = 0; i < n_values; i++) {
        values[i] = own->values.first[i];
        /* The reference types stand in the order of their mapping tables. */
        if (values[i].type >= OTF2_TYPE_STRING && values[i].type <= OTF2_TYPE_LOCATION_GROUP)
            values[i].bits = weft_local_definitions_map(
                local, (OTF2_MappingType)(values[i].type - OTF2_TYPE_STRING), values[i].bits);
    }
    global.values = (WeftEventValues){values, values + n_values};
    translation->output->put(translation->output, &global);
}

static WeftReadStatus
read_pieces(GMappedFile *file, Translation *translation)
{
    WeftByteReader bytes = weft_byte_reader_of((const guint8 *)g_mapped_file_get_contents(file),
                                               g_mapped_file_get_length(file));
    const WeftByteReader magic = weft_read_bytes(&bytes, strlen(WEFT_PIECES_MAGIC));
    gboolean is_whole = TRUE;

    if (magic.is_damaged || memcmp(magic.at, WEFT_PIECES_MAGIC, strlen(WEFT_PIECES_MAGIC)) != 0)
        return WEFT_READ_FOREIGN;
    while (is_whole && bytes.at < bytes.end) {
        WeftPack piece;

        is_whole = weft_pack_open_piece(&piece, weft_read_part(&bytes)) == WEFT_PACK_OPENED &&
                   piece.n_locations == 1 && weft_unfolder_pour(&piece, 0, &translation->input);
        weft_pack_clear(&piece);
    }
    return is_whole ? WEFT_READ_WHOLE : WEFT_READ_DAMAGED;
}

WeftReadResult
weft_pieces_read(const WeftArchive *archive, OTF2_LocationRef location, WeftUnfoldedOutput *output)
{
    g_autofree char *definitions_path = weft_archive_dup_local_definitions_path(archive, location);
    g_autofree char *events_path = weft_archive_dup_events_path(archive, location);
    g_autoptr(GMappedFile) events = g_mapped_file_new(events_path, FALSE, NULL);
    g_autoptr(GArray) values = g_array_sized_new(FALSE, FALSE, sizeof(WeftEventValue), 1);
    Translation translation = {{translate}, output, .values = values};
    WeftChunkFile file = {0};
    WeftReadResult result = {.events = WEFT_READ_NO_FILE};

    result.definitions = weft_local_definitions_read(&translation.local, &file, definitions_path,
                                                     archive->definition_chunk_size);
    if (events)
        result.events = read_pieces(events, &translation);
    weft_chunk_file_clear(&file);
    weft_local_definitions_clear(&translation.local);
    return result;
}
