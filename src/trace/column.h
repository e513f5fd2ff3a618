/* A column of unsigned integers, each only as many bytes wide (0 to 8) as the largest needs.
 *
 * Most columns hold small ids, and times need five or six bytes, so this halves a model without
 * setting any limit on a value or a count. A read is one unaligned load and a mask.
 *
 * Invariant: values are little-endian, and eight readable bytes follow the start of each. */
#pragma once

#include "trace/bulk.h"
#include "trace/store.h"
#include "trace/types.h"

#include <string.h>

typedef struct {
    guint8 *bytes;
    WeftRow length;
    guint width;
} WeftColumn;

/* A column that grows, and widens when a value asks for it. All zeros is an empty builder. */
typedef struct {
    WeftColumn column;
    WeftRow capacity;
    guint64 largest; /* The largest value that the width can hold. */
    WeftBulk memory;
} WeftColumnBuilder;

/* The largest value of each width. */
extern const guint64 weft_column_masks[9];

static inline guint64
weft_column_get(const WeftColumn *column, WeftRow row)
{
    guint64 word;

    memcpy(&word, column->bytes + row * column->width, sizeof word);
    return GUINT64_FROM_LE(word) & weft_column_masks[column->width];
}

/* Touches only the bytes of its own row, so threads may fill different rows of a blank column. */
static inline void
weft_column_fill(const WeftColumn *column, WeftRow row, guint64 value)
{
    guint8 *bytes = column->bytes + row * column->width;
    guint width = column->width;
    guint64 word = GUINT64_TO_LE(value);
    const guint8 *source = (const guint8 *)&word;

    /* Two stores that may overlap cover every width without a loop. */
    if (width >= 4) {
        guint32 high = GUINT32_TO_LE((guint32)(value >> (8 * (width - 4))));

        memcpy(bytes, source, 4);
        memcpy(bytes + width - 4, &high, 4);
    } else if (width >= 2) {
        memcpy(bytes, source, 2);
        bytes[width - 1] = (guint8)(value >> (8 * (width - 1)));
    } else if (width == 1) {
        bytes[0] = (guint8)value;
    }
}

/* Faster, but spoils the rows that follow: for filling a column in order. */
static inline void
weft_column_fill_forward(const WeftColumn *column, WeftRow row, guint64 value)
{
    guint64 word = GUINT64_TO_LE(value);

    if (column->width > 0)
        memcpy(column->bytes + row * column->width, &word, sizeof word);
}

static inline void
weft_column_prefetch(const WeftColumn *column, WeftRow row)
{
    __builtin_prefetch(column->bytes + row * column->width);
}

/* Of its bytes, with the slack behind them. */
static inline gsize
weft_column_get_size(const WeftColumn *column)
{
    return column->width > 0 ? column->length * column->width + sizeof(guint64) : 0;
}

/* For one that is to be changed, where the original may be mapped from an index. */
WeftColumn weft_column_copy(const WeftColumn *column, WeftStore *store);

/* Zeros, wide enough for values up to @largest. */
WeftColumn weft_column_new_blank(WeftStore *store, WeftRow length, guint64 largest);

/* Among @rows, whose values never fall: the first that is above @value, or their end. */
WeftRow weft_column_find_above(const WeftColumn *column, WeftRowRange rows, gint64 value);

/* In a column that never falls: how many values are at most @value. */
static inline WeftRow
weft_column_count_up_to(const WeftColumn *column, gint64 value)
{
    return weft_column_find_above(column, (WeftRowRange){0, column->length}, value);
}

/* In a column that never falls and counts from @origin: the rows whose values lie in @span. */
static inline WeftRowRange
weft_column_find_span(const WeftColumn *column, WeftTicks origin, WeftSpan span)
{
    const WeftRow first = weft_column_count_up_to(column, span.start - origin - 1);

    return (WeftRowRange){
        first,
        weft_column_find_above(column, (WeftRowRange){first, column->length}, span.end - origin)};
}

void weft_column_builder_make_room(WeftColumnBuilder *builder, guint64 value);

static inline void
weft_column_builder_append(WeftColumnBuilder *builder, guint64 value)
{
    WeftColumn *column = &builder->column;

    if (G_UNLIKELY(value > builder->largest || column->length == builder->capacity))
        weft_column_builder_make_room(builder, value);

    guint64 word = GUINT64_TO_LE(value);
    guint8 *bytes = column->bytes + column->length++ * column->width;
    memcpy(bytes, &word, sizeof word);
}

static inline void
weft_column_builder_set(WeftColumnBuilder *builder, WeftRow row, guint64 value)
{
    if (G_UNLIKELY(value > builder->largest))
        weft_column_builder_make_room(builder, value);
    weft_column_fill(&builder->column, row, value);
}

/* Appends zeros up to @length. That is free while all values are. */
void weft_column_builder_extend(WeftColumnBuilder *builder, WeftRow length);

/* Copies the values into @store, and resets the builder. */
WeftColumn weft_column_builder_commit(WeftColumnBuilder *builder, WeftStore *store);

/* The same, and clears it. */
WeftColumn weft_column_builder_take(WeftColumnBuilder *builder, WeftStore *store);

void weft_column_builder_clear(WeftColumnBuilder *builder);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeftColumnBuilder, weft_column_builder_clear)
