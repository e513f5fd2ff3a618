#include "config.h"

#include "trace/column.h"

enum {
    SLACK_BYTES = sizeof(guint64),
    FIRST_BYTES = 64,
};

const guint64 weft_column_masks[9] = {
    0,           0xFF, 0xFFFF, 0xFFFFFF, 0xFFFFFFFF, 0xFFFFFFFFFF, 0xFFFFFFFFFFFF, 0xFFFFFFFFFFFFFF,
    G_MAXUINT64,
};

/* What every column of width 0 points to. Nothing writes to it. */
static guint8 no_bytes[SLACK_BYTES];

static guint
width_for(guint64 value)
{
    guint width = 0;

    while (width < sizeof value && value > weft_column_masks[width])
        width++;
    return width;
}

WeftColumn
weft_column_new_blank(WeftStore *store, WeftRow length, guint64 largest)
{
    WeftColumn column = {no_bytes, length, length ? width_for(largest) : 0};

    if (column.width > 0)
        column.bytes = weft_store_allocate(store, length * column.width + SLACK_BYTES);
    return column;
}

WeftColumn
weft_column_copy(const WeftColumn *column, WeftStore *store)
{
    WeftColumn copy = *column;

    if (copy.width > 0)
        copy.bytes = weft_store_copy(store, column->bytes, weft_column_get_size(column));
    return copy;
}

WeftRow
weft_column_find_above(const WeftColumn *column, WeftRowRange rows, gint64 value)
{
    WeftRow low = rows.first;
    WeftRow high = value < 0 ? rows.first : rows.end;

    while (low < high) {
        WeftRow middle = low + (high - low) / 2;

        if (weft_column_get(column, middle) <= (guint64)value)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* From the last row down, so that no value is overwritten before it has moved. */
static void
widen_in_place(WeftColumn *column, guint width)
{
    const WeftColumn narrow = *column;

    column->width = width;
    if (narrow.width == 0) {
        memset(column->bytes, 0, column->length * width);
        return;
    }
    for (WeftRow row = column->length; row-- > 0;)
        weft_column_fill(column, row, weft_column_get(&narrow, row));
}

void
weft_column_builder_make_room(WeftColumnBuilder *builder, guint64 value)
{
    WeftColumn *column = &builder->column;
    guint width = MAX(column->width, width_for(value));
    gsize needed = (column->length + 1) * width + SLACK_BYTES;

    if (needed > builder->memory.size) {
        weft_bulk_grow(&builder->memory, MAX(needed * 2, FIRST_BYTES));
        column->bytes = builder->memory.bytes;
    }
    if (width > column->width)
        widen_in_place(column, width);
    builder->largest = weft_column_masks[width];
    builder->capacity = width ? (builder->memory.size - SLACK_BYTES) / width : G_MAXUINT64;
}

void
weft_column_builder_extend(WeftColumnBuilder *builder, WeftRow length)
{
    if (builder->column.width == 0 && builder->column.length < length) {
        weft_column_builder_make_room(builder, 0);
        builder->column.length = length;
    }
    while (builder->column.length < length)
        weft_column_builder_append(builder, 0);
}

/* Empties the builder. It keeps its memory for the next column. */
static void
reset(WeftColumnBuilder *builder)
{
    builder->column.length = 0;
    builder->column.width = 0;
    builder->capacity = 0;
    builder->largest = 0;
}

WeftColumn
weft_column_builder_commit(WeftColumnBuilder *builder, WeftStore *store)
{
    WeftColumn column = weft_column_new_blank(store, builder->column.length, builder->largest);

    if (column.width > 0)
        memcpy(column.bytes, builder->column.bytes, column.length * column.width);
    reset(builder);
    return column;
}

WeftColumn
weft_column_builder_take(WeftColumnBuilder *builder, WeftStore *store)
{
    const WeftColumn column = weft_column_builder_commit(builder, store);

    weft_column_builder_clear(builder);
    return column;
}

void
weft_column_builder_clear(WeftColumnBuilder *builder)
{
    weft_bulk_clear(&builder->memory);
    *builder = (WeftColumnBuilder){0};
}
