#include "config.h"

#include "trace/library-reader.h"

#include "journal/event-file.h"

struct WeftLibraryReader {
    const WeftArchive *archive;
    OTF2_EvtReaderCallbacks *callbacks;
    WeftEventBatch *batch;
    WeftEventSink *sink;
};

static WeftEvent *
begin_event(WeftLibraryReader *reader, WeftEventKind kind, OTF2_TimeStamp time,
            const OTF2_AttributeList *attributes)
{
    WeftEvent *event = &reader->batch->events[reader->batch->length];
    guint32 n_attributes = OTF2_AttributeList_GetNumberOfElements(attributes);

    event->kind = kind;
    event->time = time;
    for (guint32 i = 0; i < n_attributes; i++) {
        OTF2_AttributeRef attribute;
        OTF2_Type type;
        OTF2_AttributeValue value;

        if (OTF2_AttributeList_GetAttributeByIndex(attributes, i, &attribute, &type, &value) ==
            OTF2_SUCCESS)
            weft_event_batch_add_value(reader->batch, attribute, type,
                                       weft_value_to_bits(type, value));
    }
    return event;
}

static OTF2_CallbackCode
end_event(WeftLibraryReader *reader)
{
    if (++reader->batch->length < WEFT_EVENT_BATCH_SIZE ||
        weft_event_batch_flush(reader->batch, reader->sink))
        return OTF2_CALLBACK_SUCCESS;
    return OTF2_CALLBACK_INTERRUPT;
}

#define COMMON_PARAMETERS                                                                          \
    OTF2_LocationRef location, OTF2_TimeStamp time, uint64_t position, void *reader,               \
        OTF2_AttributeList *attributes
#define DECLARE_FIELD(position, TYPE) , WEFT_FIELD_##TYPE field_##position
#define STORE_FIELD(position, TYPE) event->field[position] = (guint64)field_##position;

#define WEFT_RECORD(Name, KIND, byte, framing, n_fields, fields)                                   \
    static OTF2_CallbackCode on_##Name(                                                            \
        COMMON_PARAMETERS WEFT_EACH_FIELD(n_fields, fields, DECLARE_FIELD))                        \
    {                                                                                              \
        G_GNUC_UNUSED WeftEvent *event = begin_event(reader, WEFT_EVENT_##KIND, time, attributes); \
        WEFT_EACH_FIELD(n_fields, fields, STORE_FIELD)                                             \
        return end_event(reader);                                                                  \
    }
#include "pack/records.def"
#undef WEFT_RECORD

static OTF2_CallbackCode
on_unknown(COMMON_PARAMETERS)
{
    begin_event(reader, WEFT_EVENT_UNKNOWN, time, attributes);
    return end_event(reader);
}

static OTF2_CallbackCode
on_metric(COMMON_PARAMETERS, OTF2_MetricRef metric, uint8_t count, const OTF2_Type *types,
          const OTF2_MetricValue *values)
{
    WeftLibraryReader *self = reader;
    WeftEvent *event = begin_event(self, WEFT_EVENT_METRIC, time, attributes);

    event->field[0] = metric;
    event->field[1] = count;
    for (guint i = 0; i < count; i++)
        weft_event_batch_add_value(self->batch, OTF2_UNDEFINED_ATTRIBUTE, types[i],
                                   values[i].unsigned_int);
    return end_event(self);
}

static OTF2_CallbackCode
on_program_begin(COMMON_PARAMETERS, OTF2_StringRef name, uint32_t count,
                 const OTF2_StringRef *arguments)
{
    WeftLibraryReader *self = reader;
    WeftEvent *event = begin_event(self, WEFT_EVENT_PROGRAM_BEGIN, time, attributes);

    event->field[0] = name;
    event->field[1] = count;
    for (guint32 i = 0; i < count; i++)
        weft_event_batch_add_value(self->batch, OTF2_UNDEFINED_ATTRIBUTE, OTF2_TYPE_STRING,
                                   arguments[i]);
    return end_event(self);
}

WeftLibraryReader *
weft_library_reader_new(const WeftArchive *archive)
{
    WeftLibraryReader *reader = g_new0(WeftLibraryReader, 1);
    OTF2_EvtReaderCallbacks *callbacks = OTF2_EvtReaderCallbacks_New();

#define WEFT_RECORD(Name, KIND, byte, framing, n_fields, fields)                                   \
    OTF2_EvtReaderCallbacks_Set##Name##Callback(callbacks, on_##Name);
#include "pack/records.def"
#undef WEFT_RECORD
    OTF2_EvtReaderCallbacks_SetUnknownCallback(callbacks, on_unknown);
    OTF2_EvtReaderCallbacks_SetMetricCallback(callbacks, on_metric);
    OTF2_EvtReaderCallbacks_SetProgramBeginCallback(callbacks, on_program_begin);

    reader->archive = archive;
    reader->callbacks = callbacks;
    reader->batch = weft_event_batch_new();
    return reader;
}

void
weft_library_reader_free(WeftLibraryReader *reader)
{
    OTF2_EvtReaderCallbacks_Delete(reader->callbacks);
    weft_event_batch_free(reader->batch);
    g_free(reader);
}

/* libotf2 must not be given a cut file, so in this fallback such a file is lost whole. */
static WeftReadStatus
check_file(const WeftArchive *archive, const char *path)
{
    if (!archive->is_plain || weft_archive_check_file(path, NULL))
        return WEFT_READ_WHOLE;
    return g_file_test(path, G_FILE_TEST_EXISTS) ? WEFT_READ_DAMAGED : WEFT_READ_NO_FILE;
}

static WeftReadStatus
read_definitions(const WeftArchive *archive, OTF2_Reader *files, OTF2_LocationRef location)
{
    g_autofree char *path = weft_archive_dup_local_definitions_path(archive, location);
    WeftReadStatus status = check_file(archive, path);
    guint64 count;

    if (status != WEFT_READ_WHOLE)
        return status;
    if (OTF2_Reader_OpenDefFiles(files) != OTF2_SUCCESS)
        return WEFT_READ_NO_FILE;

    OTF2_DefReader *definitions = OTF2_Reader_GetDefReader(files, location);
    if (!definitions)
        return WEFT_READ_NO_FILE;
    if (OTF2_Reader_ReadAllLocalDefinitions(files, definitions, &count) != OTF2_SUCCESS)
        return WEFT_READ_DAMAGED;
    return WEFT_READ_WHOLE;
}

static WeftReadStatus
read_events(WeftLibraryReader *reader, OTF2_Reader *files, OTF2_LocationRef location)
{
    g_autofree char *path = weft_archive_dup_events_path(reader->archive, location);
    WeftReadStatus status = check_file(reader->archive, path);
    guint64 count;

    if (status != WEFT_READ_WHOLE)
        return status;
    if (OTF2_Reader_OpenEvtFiles(files) != OTF2_SUCCESS)
        return WEFT_READ_NO_FILE;

    OTF2_EvtReader *events = OTF2_Reader_GetEvtReader(files, location);
    if (!events)
        return WEFT_READ_DAMAGED;
    OTF2_Reader_RegisterEvtCallbacks(files, events, reader->callbacks, reader);

    OTF2_ErrorCode code = OTF2_Reader_ReadAllLocalEvents(files, events, &count);
    if (code == OTF2_ERROR_INTERRUPTED_BY_CALLBACK ||
        !weft_event_batch_flush(reader->batch, reader->sink))
        return WEFT_READ_STOPPED;
    return code == OTF2_SUCCESS ? WEFT_READ_WHOLE : WEFT_READ_DAMAGED;
}

WeftReadResult
weft_library_reader_read(WeftLibraryReader *reader, OTF2_LocationRef location, WeftEventSink *sink)
{
    /* A reader of its own for each location: libotf2 wants its locations chosen before it opens
     * their files, and searches them linearly afterwards. */
    g_autoptr(OTF2_Reader) files = weft_archive_open_reader(reader->archive);
    WeftReadResult result = {.events = WEFT_READ_DAMAGED};

    if (!files || OTF2_Reader_SelectLocation(files, location) != OTF2_SUCCESS)
        return result;
    reader->sink = sink;
    result.definitions = read_definitions(reader->archive, files, location);
    result.events = read_events(reader, files, location);
    return result;
}
