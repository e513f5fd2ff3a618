/* Rows of numbers that belong to several tables, in one order. The order of the tables is folded,
 * and so is each column by itself: a size that never repeats does not keep the calls, their peers
 * or their offsets from folding.
 *
 * The first value of each column stands apart from the rest, which are differences. So the rows of
 * two ranks that differ only by a shift in their peers or offsets are written alike. */
#pragma once

#include "pack/sequence.h"

/* All zeros is empty. */
typedef struct {
    WeftSequence order;
    struct WeftRowTable {
        WeftProgression *columns;
        size_t n_columns;
    } * tables;
    size_t n_tables;
    size_t n_columns; /* of all */
    uint64_t n_rows;
    size_t memory; /* roughly, in bytes */
} WeftRowWriter;

/* All rows of a table have as many values. */
void weft_row_writer_add(WeftRowWriter *rows, size_t table, const uint64_t *values,
                         size_t n_values);

/* @firsts must have room for rows->n_columns. More may be added afterwards. */
void weft_row_writer_write(const WeftRowWriter *rows, WeftBytes *bytes, uint64_t *firsts);
void weft_row_writer_clear(WeftRowWriter *rows);

typedef struct {
    WeftWalk order;
    uint64_t n_left;
    size_t *first_columns; /* of each table, and one past the last */
    size_t n_tables;
    WeftProgressionWalk *columns; /* The caller sets the first value of each. */
    size_t n_columns;
} WeftRowReader;

/* Clear it also after damage. */
bool weft_row_reader_open(WeftRowReader *rows, WeftByteReader *reader);
void weft_row_reader_clear(WeftRowReader *rows);

/* Its values are the next of each of these columns. */
typedef struct {
    size_t table;
    WeftProgressionWalk *columns;
    size_t n_columns;
} WeftRowPlace;

/* There must be a row left. False after damage. */
static inline bool
weft_row_reader_next(WeftRowReader *rows, WeftRowPlace *row)
{
    const uint64_t table = weft_walk_next(&rows->order);

    if (table >= rows->n_tables)
        return false;
    rows->n_left--;
    *row = (WeftRowPlace){table, rows->columns + rows->first_columns[table],
                          rows->first_columns[table + 1] - rows->first_columns[table]};
    return true;
}
