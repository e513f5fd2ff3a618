#include "config.h"

#include "trace/local-definitions.h"

#include <math.h>

enum {
    RECORD_MAPPING_TABLE = 5,
    RECORD_CLOCK_OFFSET = 6,
};

static void
clear_mapping(WeftMapping *mapping)
{
    g_free(mapping->dense);
    weft_id_map_clear(&mapping->sparse);
    *mapping = (WeftMapping){0};
}

void
weft_local_definitions_clear(WeftLocalDefinitions *local)
{
    for (guint type = 0; type < OTF2_MAPPING_MAX; type++)
        clear_mapping(&local->mappings[type]);
    g_free(local->clock_points);
    *local = (WeftLocalDefinitions){0};
}

static void
read_mapping_table(WeftLocalDefinitions *local, WeftCursor *cursor, const guint8 *record_end)
{
    OTF2_MappingType type = weft_cursor_byte(cursor);
    guint64 count = weft_cursor_packed(cursor, sizeof(guint64));
    OTF2_IdMapMode mode = weft_cursor_byte(cursor);

    /* Each id takes at least a byte, so the record's length bounds the allocation. */
    if (cursor->at > record_end || count > (guint64)(record_end - cursor->at)) {
        cursor->damaged = TRUE;
        return;
    }
    if (type >= OTF2_MAPPING_MAX)
        return;

    WeftMapping *mapping = &local->mappings[type];
    clear_mapping(mapping);
    if (mode == OTF2_ID_MAP_DENSE)
        mapping->dense = g_new(guint64, count);

    for (guint64 i = 0; i < count && cursor->at <= record_end; i++) {
        guint64 id = mapping->dense ? i : weft_cursor_packed(cursor, sizeof(guint64));
        guint64 global = weft_cursor_packed(cursor, sizeof(guint64));

        local->has_mappings |= id != global;
        if (mapping->dense)
            mapping->dense[mapping->n_dense++] = global;
        else if (global != WEFT_ID_ABSENT)
            weft_id_map_insert(&mapping->sparse, id, global);
    }
}

static void
read_clock_offset(GArray *points, WeftCursor *cursor)
{
    WeftClockPoint point = {0};

    point.time = weft_cursor_fixed(cursor, sizeof(guint64));
    point.offset = (gint64)weft_cursor_packed(cursor, sizeof(guint64));

    if (points->len > 0) {
        WeftClockPoint *last = &g_array_index(points, WeftClockPoint, points->len - 1);
        gint64 change = (gint64)((guint64)point.offset - (guint64)last->offset);

        if (point.time <= last->time) {
            cursor->damaged = TRUE;
            return;
        }
        last->slope = (double)change / (double)(point.time - last->time);
    }
    g_array_append_val(points, point);
}

static WeftReadStatus
read_records(WeftLocalDefinitions *local, WeftChunkFile *file, GArray *clock_points)
{
    WeftCursor cursor;
    WeftReadStatus status = weft_chunk_file_next(file, &cursor);

    while (status == WEFT_READ_WHOLE) {
        guint8 type = weft_cursor_byte(&cursor);

        if (type == WEFT_MARK_END_OF_FILE)
            break;
        if (type == WEFT_MARK_END_OF_CHUNK) {
            status = weft_chunk_file_next(file, &cursor);
            continue;
        }

        const guint8 *record_end = weft_cursor_record_end(&cursor);
        if (!record_end)
            return weft_chunk_file_explain_overrun(file);
        if (type == RECORD_MAPPING_TABLE)
            read_mapping_table(local, &cursor, record_end);
        else if (type == RECORD_CLOCK_OFFSET)
            read_clock_offset(clock_points, &cursor);
        weft_cursor_leave_record(&cursor, record_end);
        if (cursor.damaged)
            return WEFT_READ_DAMAGED;
    }
    return status;
}

WeftReadStatus
weft_local_definitions_read(WeftLocalDefinitions *local, WeftChunkFile *file, const char *path,
                            guint64 chunk_size)
{
    weft_local_definitions_clear(local);

    WeftReadStatus status = weft_chunk_file_open(file, path, chunk_size);
    if (status != WEFT_READ_WHOLE)
        return status;

    GArray *points = g_array_new(FALSE, FALSE, sizeof(WeftClockPoint));
    status = read_records(local, file, points);
    local->n_clock_points = points->len;
    local->clock_points = (WeftClockPoint *)(gpointer)g_array_free(points, FALSE);
    weft_chunk_file_close(file);
    return status;
}

OTF2_TimeStamp
weft_local_definitions_interpolate(WeftLocalDefinitions *local, OTF2_TimeStamp time)
{
    while (local->clock_point + 2 < local->n_clock_points &&
           time > local->clock_points[local->clock_point + 1].time)
        local->clock_point++;

    const WeftClockPoint *point = &local->clock_points[local->clock_point];
    double elapsed = (double)(gint64)(time - point->time);

    return time + (guint64)point->offset + (guint64)llrint(point->slope * elapsed);
}
