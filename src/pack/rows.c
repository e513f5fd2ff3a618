#include "config.h"

#include "pack/rows.h"

#include "base/memory.h"

#include <stdlib.h>

void
weft_row_writer_add(WeftRowWriter *rows, size_t position, const uint64_t *values, size_t n_values)
{
    while (rows->n_tables <= position)
        *WEFT_APPEND(rows->tables, rows->n_tables) = (struct WeftRowTable){0};

    struct WeftRowTable *table = &rows->tables[position];
    size_t cost = weft_sequence_add(&rows->order, position);

    if (!table->columns) {
        *table = (struct WeftRowTable){weft_allocate(n_values, sizeof(WeftProgression)), n_values};
        rows->n_columns += n_values;
        cost += n_values * sizeof(WeftProgression);
    }
    for (size_t i = 0; i < n_values; i++)
        cost += weft_progression_add(&table->columns[i], values[i]);
    rows->memory += cost;
    rows->n_rows++;
}

void
weft_row_writer_write(const WeftRowWriter *rows, WeftBytes *bytes, uint64_t *firsts)
{
    weft_bytes_put_number(bytes, rows->n_rows);
    weft_bytes_put_number(bytes, rows->n_tables);
    for (size_t i = 0; i < rows->n_tables; i++)
        weft_bytes_put_number(bytes, rows->tables[i].n_columns);
    for (size_t i = 0; i < rows->n_tables; i++) {
        for (size_t column = 0; column < rows->tables[i].n_columns; column++) {
            *firsts++ = rows->tables[i].columns[column].first;
            weft_sequence_write(&rows->tables[i].columns[column].steps, bytes);
        }
    }
    weft_sequence_write(&rows->order, bytes);
}

void
weft_row_writer_clear(WeftRowWriter *rows)
{
    for (size_t i = 0; i < rows->n_tables; i++) {
        for (size_t column = 0; column < rows->tables[i].n_columns; column++)
            weft_sequence_clear(&rows->tables[i].columns[column].steps);
        free(rows->tables[i].columns);
    }
    free(rows->tables);
    weft_sequence_clear(&rows->order);
    *rows = (WeftRowWriter){0};
}

bool
weft_row_reader_open(WeftRowReader *rows, WeftByteReader *reader)
{
    size_t n_columns = 0;

    *rows = (WeftRowReader){.n_left = weft_read_number(reader)};
    rows->n_tables = weft_read_count(reader);
    rows->first_columns = weft_allocate(rows->n_tables + 1, sizeof *rows->first_columns);
    for (size_t i = 0; i < rows->n_tables; i++) {
        n_columns += weft_read_count(reader);
        rows->first_columns[i + 1] = n_columns;
    }
    if (n_columns > weft_byte_reader_get_left(reader))
        return weft_byte_reader_fail(reader);

    rows->columns = weft_allocate(n_columns, sizeof *rows->columns);
    while (rows->n_columns < n_columns)
        rows->columns[rows->n_columns++].steps = weft_walk_read(reader);
    rows->order = weft_walk_read(reader);
    return !reader->is_damaged;
}

void
weft_row_reader_clear(WeftRowReader *rows)
{
    for (size_t i = 0; i < rows->n_columns; i++)
        weft_walk_clear(&rows->columns[i].steps);
    weft_walk_clear(&rows->order);
    free(rows->columns);
    free(rows->first_columns);
    *rows = (WeftRowReader){0};
}
