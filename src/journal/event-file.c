#include "config.h"

#include "journal/event-file.h"

#include "base/memory.h"

#include <stdlib.h>

static size_t
get_width(OTF2_Type type)
{
    switch (type) {
    case OTF2_TYPE_UINT8:
    case OTF2_TYPE_INT8:
        return sizeof(uint8_t);
    case OTF2_TYPE_UINT16:
    case OTF2_TYPE_INT16:
        return sizeof(uint16_t);
    case OTF2_TYPE_UINT64:
    case OTF2_TYPE_INT64:
    case OTF2_TYPE_DOUBLE:
    case OTF2_TYPE_LOCATION:
        return sizeof(uint64_t);
    default:
        return type > OTF2_TYPE_LOCATION_GROUP ? sizeof(uint64_t) : sizeof(uint32_t);
    }
}

uint64_t
weft_value_to_bits(OTF2_Type type, OTF2_AttributeValue value)
{
    switch (get_width(type)) {
    case sizeof(uint8_t):
        return value.uint8;
    case sizeof(uint16_t):
        return value.uint16;
    case sizeof(uint32_t):
        return value.uint32;
    default:
        return value.uint64;
    }
}

OTF2_AttributeValue
weft_value_from_bits(OTF2_Type type, uint64_t bits)
{
    switch (get_width(type)) {
    case sizeof(uint8_t):
        return (OTF2_AttributeValue){.uint8 = (uint8_t)bits};
    case sizeof(uint16_t):
        return (OTF2_AttributeValue){.uint16 = (uint16_t)bits};
    case sizeof(uint32_t):
        return (OTF2_AttributeValue){.uint32 = (uint32_t)bits};
    default:
        return (OTF2_AttributeValue){.uint64 = bits};
    }
}

static __attribute__((noinline)) void
write_metric(WeftEventFile *file, const WeftEvent *event, WeftEventValues values)
{
    OTF2_Type types[UINT8_MAX];
    OTF2_MetricValue readings[UINT8_MAX];
    uint8_t count = 0;

    for (const WeftEventValue *value = values.first; value < values.end; value++) {
        if (value->attribute == WEFT_EVENT_ITEM && count < UINT8_MAX) {
            types[count] = value->type;
            readings[count++].unsigned_int = value->bits;
        }
    }
    OTF2_EvtWriter_Metric(file->writer, file->attributes, event->time,
                          (OTF2_MetricRef)event->field[0], count, types, readings);
}

static void
write_program_begin(WeftEventFile *file, const WeftEvent *event, WeftEventValues values)
{
    OTF2_StringRef *arguments =
        weft_allocate((size_t)(values.end - values.first), sizeof *arguments);
    uint32_t count = 0;

    for (const WeftEventValue *value = values.first; value < values.end; value++) {
        if (value->attribute == WEFT_EVENT_ITEM)
            arguments[count++] = (OTF2_StringRef)value->bits;
    }
    OTF2_EvtWriter_ProgramBegin(file->writer, file->attributes, event->time,
                                (OTF2_StringRef)event->field[0], count, arguments);
    free(arguments);
}

/* The first records of OpenMP are deprecated, but an unpacked trace may have them. */
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
#define PASS_FIELD(position, TYPE) , (WEFT_FIELD_##TYPE)event->field[position]

static void
put(WeftEventOutput *output, const WeftEvent *event, WeftEventValues values)
{
    WeftEventFile *file = (WeftEventFile *)output;

    if (event->kind == WEFT_EVENT_UNKNOWN)
        return;
    for (const WeftEventValue *value = values.first; value < values.end; value++) {
        if (value->attribute != WEFT_EVENT_ITEM)
            OTF2_AttributeList_AddAttribute(file->attributes, value->attribute, value->type,
                                            weft_value_from_bits(value->type, value->bits));
    }
    switch (event->kind) {
#define WEFT_RECORD(Name, KIND, byte, framing, n_fields, fields)                                   \
    case WEFT_EVENT_##KIND:                                                                        \
        OTF2_EvtWriter_##Name(file->writer, file->attributes,                                      \
                              event->time WEFT_EACH_FIELD(n_fields, fields, PASS_FIELD));          \
        break;
#include "pack/records.def"
#undef WEFT_RECORD
    case WEFT_EVENT_METRIC:
        write_metric(file, event, values);
        break;
    default:
        write_program_begin(file, event, values);
        break;
    }
}

bool
weft_event_file_open(WeftEventFile *file, OTF2_Archive *archive, OTF2_LocationRef location)
{
    *file = (WeftEventFile){{put}, archive, OTF2_Archive_GetEvtWriter(archive, location)};
    file->attributes = file->writer ? OTF2_AttributeList_New() : NULL;
    return file->writer != NULL;
}

uint64_t
weft_event_file_close(WeftEventFile *file)
{
    uint64_t n_events = 0;

    OTF2_EvtWriter_GetNumberOfEvents(file->writer, &n_events);
    OTF2_Archive_CloseEvtWriter(file->archive, file->writer);
    OTF2_AttributeList_Delete(file->attributes);
    return n_events;
}
