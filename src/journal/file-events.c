/* MPI-IO. */
#include "config.h"

#include "journal/event-writer.h"

void
weft_file_events_start(WeftEventWriter *writer, WeftCallItem item)
{
    const WeftAccessRecord *access = WEFT_RECORD_AS(WeftAccessRecord, item.record);
    const WeftFileFlags flags = item.record->small;

    if (item.record->type != WEFT_RECORD_ACCESS)
        return;

    if (flags & WEFT_FILE_SHARED)
        weft_event_writer_add(writer, WEFT_ATTRIBUTE_SHARED_POINTER, 1);
    if (flags & WEFT_FILE_SHARED_ANEW)
        weft_event_writer_add(writer, WEFT_ATTRIBUTE_SHARED_START, access->offset);
    else if (access->offset != WEFT_UNKNOWN_OFFSET)
        weft_event_writer_add(writer, WEFT_ATTRIBUTE_OFFSET, access->offset);
    weft_event_writer_add_type_size(writer, access->type_size);

    const OTF2_IoOperationFlag kind =
        (flags & WEFT_FILE_COLLECTIVE ? OTF2_IO_OPERATION_FLAG_COLLECTIVE : 0U) |
        (item.request ? OTF2_IO_OPERATION_FLAG_NON_BLOCKING : 0U);
    WEFT_EMIT(writer, IO_OPERATION_BEGIN, access->head.value,
              flags & WEFT_FILE_WRITES ? OTF2_IO_OPERATION_MODE_WRITE : OTF2_IO_OPERATION_MODE_READ,
              kind, access->bytes, item.request ? item.request : ++writer->last_id);
}

static void
write_opened(WeftEventWriter *writer, WeftLocalFile file, WeftFileFlags flags)
{
    OTF2_IoAccessMode mode =
        flags & WEFT_FILE_READS ? OTF2_IO_ACCESS_MODE_READ_WRITE : OTF2_IO_ACCESS_MODE_WRITE_ONLY;

    WEFT_EMIT(writer, IO_CREATE_HANDLE, file,
              flags & WEFT_FILE_WRITES ? mode : OTF2_IO_ACCESS_MODE_READ_ONLY,
              flags & WEFT_FILE_CREATES ? OTF2_IO_CREATION_FLAG_CREATE : OTF2_IO_CREATION_FLAG_NONE,
              (flags & WEFT_FILE_APPENDS ? OTF2_IO_STATUS_FLAG_APPEND : 0U) |
                  (flags & WEFT_FILE_DELETES_ON_CLOSE ? OTF2_IO_STATUS_FLAG_DELETE_ON_CLOSE : 0U));
}

static void
write_view(WeftEventWriter *writer, const WeftViewRecord *view)
{
    weft_event_writer_add(writer, WEFT_ATTRIBUTE_FILE, view->head.value);
    if (view->displacement != WEFT_UNKNOWN_OFFSET)
        weft_event_writer_add(writer, WEFT_ATTRIBUTE_OFFSET, view->displacement);
    weft_event_writer_add_type_size(writer, view->element_size);
    WEFT_EMIT(writer, PARAMETER_STRING, WEFT_PARAMETER_VIEW,
              view->shape ? view->shape : WEFT_LOCAL_EMPTY_TEXT);
}

static void
write_argument(WeftEventWriter *writer, const WeftFileArgumentRecord *record)
{
    weft_event_writer_add(writer, WEFT_ATTRIBUTE_FILE, record->head.value);
    if (record->head.small != WEFT_SEEK_FROM_START)
        weft_event_writer_add(writer, WEFT_ATTRIBUTE_WHENCE, (uint8_t)record->head.small);
    WEFT_EMIT(writer, PARAMETER_INT, WEFT_PARAMETER_FILE_ARGUMENT, (uint64_t)record->argument);
}

void
weft_file_events_end(WeftEventWriter *writer, WeftCallItem item)
{
    const WeftRecord *record = item.record;
    const WeftAccessedRecord *accessed = WEFT_RECORD_AS(WeftAccessedRecord, record);

    if (record->type == WEFT_RECORD_ACCESS && item.request)
        WEFT_EMIT(writer, IO_OPERATION_ISSUED, record->value, item.request);
    else if (record->type == WEFT_RECORD_ACCESSED)
        WEFT_EMIT(writer, IO_OPERATION_COMPLETE, record->value, accessed->bytes,
                  accessed->request ? accessed->request : writer->last_id);
    else if (record->type == WEFT_RECORD_FILE_OPENED)
        write_opened(writer, record->value, record->small);
    else if (record->type == WEFT_RECORD_FILE_CLOSED)
        WEFT_EMIT(writer, IO_DESTROY_HANDLE, record->value);
    else if (record->type == WEFT_RECORD_VIEW)
        write_view(writer, WEFT_RECORD_AS(WeftViewRecord, record));
    else if (record->type == WEFT_RECORD_FILE_ARGUMENT)
        write_argument(writer, WEFT_RECORD_AS(WeftFileArgumentRecord, record));
    else if (record->type == WEFT_RECORD_FILE_DELETED && writer->call->leave &&
             !writer->call->has_failed)
        WEFT_EMIT(writer, PARAMETER_STRING, WEFT_PARAMETER_DELETED_FILE, record->value);
}
