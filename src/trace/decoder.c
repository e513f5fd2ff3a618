#include "config.h"

#include "trace/decoder.h"

#include "trace/local-definitions.h"

enum {
    MARK_TIMESTAMP = 5,
    MARK_ATTRIBUTES = 6,
};

struct WeftDecoder {
    const WeftArchive *archive;
    WeftChunkFile file;
    WeftLocalDefinitions local;
    WeftEventBatch *batch;
    OTF2_TimeStamp time; /* Of the last timestamp record, corrected. */
};

WeftDecoder *
weft_decoder_new(const WeftArchive *archive)
{
    WeftDecoder *decoder = g_new0(WeftDecoder, 1);

    decoder->archive = archive;
    decoder->batch = weft_event_batch_new();
    return decoder;
}

void
weft_decoder_free(WeftDecoder *decoder)
{
    weft_chunk_file_clear(&decoder->file);
    weft_local_definitions_clear(&decoder->local);
    weft_event_batch_free(decoder->batch);
    g_free(decoder);
}

static inline guint32
read_reference(const WeftDecoder *decoder, WeftCursor *cursor, OTF2_MappingType type)
{
    return (guint32)weft_local_definitions_map(&decoder->local, type,
                                               weft_cursor_packed(cursor, sizeof(guint32)));
}

static inline OTF2_TimeStamp
read_time(WeftDecoder *decoder, WeftCursor *cursor)
{
    return weft_local_definitions_correct(&decoder->local,
                                          weft_cursor_fixed(cursor, sizeof(guint64)));
}

static guint64
read_attribute_value(const WeftDecoder *decoder, WeftCursor *cursor, OTF2_Type type)
{
    switch (type) {
    case OTF2_TYPE_UINT8:
    case OTF2_TYPE_INT8:
        return weft_cursor_byte(cursor);
    case OTF2_TYPE_UINT16:
    case OTF2_TYPE_INT16:
        return weft_cursor_fixed(cursor, sizeof(guint16));
    case OTF2_TYPE_UINT32:
    case OTF2_TYPE_INT32:
        return weft_cursor_packed(cursor, sizeof(guint32));
    case OTF2_TYPE_FLOAT:
        return weft_cursor_fixed(cursor, sizeof(float));
    case OTF2_TYPE_DOUBLE:
        return weft_cursor_fixed(cursor, sizeof(double));
    case OTF2_TYPE_LOCATION:
        return weft_local_definitions_map(&decoder->local, OTF2_MAPPING_LOCATION,
                                          weft_cursor_packed(cursor, sizeof(guint64)));
    default:
        break;
    }

    /* The reference types stand in the order of their mapping tables. */
    G_STATIC_ASSERT(OTF2_TYPE_LOCATION_GROUP - OTF2_TYPE_STRING == OTF2_MAPPING_LOCATION_GROUP);
    if (type >= OTF2_TYPE_STRING && type <= OTF2_TYPE_LOCATION_GROUP)
        return read_reference(decoder, cursor, (OTF2_MappingType)(type - OTF2_TYPE_STRING));
    return weft_cursor_packed(cursor, sizeof(guint64));
}

/* The records with a list in them take the cursor by value and return it, so that the main loop
 * can keep its own in registers. */
static WeftCursor
read_attributes(WeftDecoder *decoder, WeftCursor cursor, const guint8 *record_end)
{
    guint64 count = weft_cursor_packed(&cursor, sizeof(guint32));

    for (guint64 i = 0; i < count && cursor.at <= record_end; i++) {
        OTF2_AttributeRef attribute = read_reference(decoder, &cursor, OTF2_MAPPING_ATTRIBUTE);
        OTF2_Type type = weft_cursor_byte(&cursor);

        weft_event_batch_add_value(decoder->batch, attribute, type,
                                   read_attribute_value(decoder, &cursor, type));
    }
    return cursor;
}

static WeftCursor
read_metric(WeftDecoder *decoder, WeftCursor cursor, const guint8 *record_end, WeftEvent *event)
{
    event->field[0] = read_reference(decoder, &cursor, OTF2_MAPPING_METRIC);
    event->field[1] = weft_cursor_byte(&cursor);
    for (guint64 i = 0; i < event->field[1] && cursor.at <= record_end; i++) {
        OTF2_Type type = weft_cursor_byte(&cursor);

        weft_event_batch_add_value(decoder->batch, OTF2_UNDEFINED_ATTRIBUTE, type,
                                   weft_cursor_packed(&cursor, sizeof(guint64)));
    }
    return cursor;
}

static WeftCursor
read_program_begin(WeftDecoder *decoder, WeftCursor cursor, const guint8 *record_end,
                   WeftEvent *event)
{
    event->field[0] = read_reference(decoder, &cursor, OTF2_MAPPING_STRING);
    event->field[1] = weft_cursor_packed(&cursor, sizeof(guint32));
    for (guint64 i = 0; i < event->field[1] && cursor.at <= record_end; i++)
        weft_event_batch_add_value(decoder->batch, OTF2_UNDEFINED_ATTRIBUTE, OTF2_TYPE_STRING,
                                   read_reference(decoder, &cursor, OTF2_MAPPING_STRING));
    return cursor;
}

#define READ_BYTE weft_cursor_byte(cursor)
#define READ_U32 weft_cursor_packed(cursor, sizeof(guint32))
#define READ_U64 weft_cursor_packed(cursor, sizeof(guint64))
#define READ_I64 READ_U64
#define READ_TIME read_time(decoder, cursor)
#define READ_REGION read_reference(decoder, cursor, OTF2_MAPPING_REGION)
#define READ_COMM read_reference(decoder, cursor, OTF2_MAPPING_COMM)
#define READ_GROUP read_reference(decoder, cursor, OTF2_MAPPING_GROUP)
#define READ_STRING read_reference(decoder, cursor, OTF2_MAPPING_STRING)
#define READ_PARAMETER read_reference(decoder, cursor, OTF2_MAPPING_PARAMETER)
#define READ_WINDOW read_reference(decoder, cursor, OTF2_MAPPING_RMA_WIN)
#define READ_CONTEXT read_reference(decoder, cursor, OTF2_MAPPING_CALLING_CONTEXT)
#define READ_GENERATOR read_reference(decoder, cursor, OTF2_MAPPING_INTERRUPT_GENERATOR)
#define READ_HANDLE read_reference(decoder, cursor, OTF2_MAPPING_IO_HANDLE)
#define READ_FILE read_reference(decoder, cursor, OTF2_MAPPING_IO_FILE)
#define READ_FIELD(position, TYPE) event->field[position] = READ_##TYPE;

#define READ_BARE(fields) fields return cursor->at <= cursor->end
#define READ_SIZED(fields)                                                                         \
    record_end = weft_cursor_record_end(cursor);                                                   \
    if (G_UNLIKELY(!record_end))                                                                   \
        return FALSE;                                                                              \
    fields weft_cursor_leave_record(cursor, record_end);                                           \
    return TRUE

/* Reads what follows the type byte. Returns FALSE if that runs past the chunk's end. */
static inline __attribute__((always_inline)) gboolean
read_record(WeftDecoder *decoder, WeftCursor *cursor, guint8 type, WeftEvent *event)
{
    const guint8 *record_end;

    event->kind = type;
    switch (type) {
#define WEFT_RECORD(Name, KIND, byte, framing, n_fields, fields)                                   \
    case WEFT_EVENT_##KIND:                                                                        \
        READ_##framing(WEFT_EACH_FIELD(n_fields, fields, READ_FIELD));
#include "pack/records.def"
#undef WEFT_RECORD
    case MARK_ATTRIBUTES:
        READ_SIZED(*cursor = read_attributes(decoder, *cursor, record_end););
    case WEFT_EVENT_METRIC:
        READ_SIZED(*cursor = read_metric(decoder, *cursor, record_end, event););
    case WEFT_EVENT_PROGRAM_BEGIN:
        READ_SIZED(*cursor = read_program_begin(decoder, *cursor, record_end, event););
    default:
        READ_SIZED(event->kind = WEFT_EVENT_UNKNOWN;);
    }
}

/* Sets *is_last if the chunk ends the file. */
static __attribute__((flatten)) WeftReadStatus
read_chunk(WeftDecoder *decoder, WeftCursor cursor, WeftEventSink *sink, gboolean *is_last)
{
    WeftEventBatch *batch = decoder->batch;

    for (;;) {
        guint8 type = weft_cursor_byte(&cursor);

        if (type == MARK_TIMESTAMP) {
            decoder->time = read_time(decoder, &cursor);
            type = weft_cursor_byte(&cursor);
        }
        if (G_UNLIKELY(type <= MARK_TIMESTAMP)) {
            *is_last = type == WEFT_MARK_END_OF_FILE;
            if (cursor.at > cursor.end)
                return weft_chunk_file_explain_overrun(&decoder->file);
            if (*is_last)
                return *cursor.at == WEFT_MARK_END_OF_BUFFER || cursor.at == cursor.end
                           ? WEFT_READ_WHOLE
                           : WEFT_READ_DAMAGED;
            /* Zeros fill the rest of a chunk. */
            return type == WEFT_MARK_END_OF_CHUNK && *cursor.at == 0 ? WEFT_READ_WHOLE
                                                                     : WEFT_READ_DAMAGED;
        }

        WeftEvent *event = &batch->events[batch->length];
        event->time = decoder->time;
        if (G_UNLIKELY(!read_record(decoder, &cursor, type, event)))
            return weft_chunk_file_explain_overrun(&decoder->file);
        if (G_UNLIKELY(cursor.damaged))
            return WEFT_READ_DAMAGED;

        if (type != MARK_ATTRIBUTES && ++batch->length == WEFT_EVENT_BATCH_SIZE) {
            WeftCursor position = cursor;

            batch->progress = weft_chunk_file_get_progress(&decoder->file, &position);
            if (!weft_event_batch_flush(batch, sink))
                return WEFT_READ_STOPPED;
        }
    }
}

static WeftReadStatus
read_events(WeftDecoder *decoder, const char *path, WeftEventSink *sink)
{
    WeftReadStatus status =
        weft_chunk_file_open(&decoder->file, path, decoder->archive->event_chunk_size);
    gboolean is_last = FALSE;

    if (status != WEFT_READ_WHOLE)
        return status;

    decoder->time = 0;
    while (status == WEFT_READ_WHOLE && !is_last) {
        WeftCursor cursor;

        status = weft_chunk_file_next(&decoder->file, &cursor);
        if (status == WEFT_READ_WHOLE)
            status = read_chunk(decoder, cursor, sink, &is_last);
    }
    weft_chunk_file_close(&decoder->file);
    return weft_event_batch_flush(decoder->batch, sink) ? status : WEFT_READ_STOPPED;
}

void
weft_decoder_spare_cache(WeftDecoder *decoder)
{
    decoder->file.spares_cache = TRUE;
}

WeftReadResult
weft_decoder_read(WeftDecoder *decoder, OTF2_LocationRef location, WeftEventSink *sink)
{
    const WeftArchive *archive = decoder->archive;
    g_autofree char *definitions_path = weft_archive_dup_local_definitions_path(archive, location);
    g_autofree char *events_path = weft_archive_dup_events_path(archive, location);
    WeftReadResult result = {.events = WEFT_READ_FOREIGN};

    result.definitions = weft_local_definitions_read(
        &decoder->local, &decoder->file, definitions_path, archive->definition_chunk_size);
    result.has_mappings = decoder->local.has_mappings;
    if (result.definitions != WEFT_READ_FOREIGN)
        result.events = read_events(decoder, events_path, sink);
    result.error_number = decoder->file.error_number;
    return result;
}
