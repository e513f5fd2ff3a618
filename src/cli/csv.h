/* Writes CSV to standard output, the same in every locale. */
#pragma once

#include <glib.h>

typedef struct {
    GString *buffer;
    gboolean is_row_begun;
} WeftCsv;

/* @header is the first line, without its end. */
WeftCsv weft_csv_begin(const char *header);
void weft_csv_finish(WeftCsv *csv);

/* Quoted as needed. What a spreadsheet would run as a formula gets an apostrophe in front. */
void weft_csv_add_text(WeftCsv *csv, const char *text);
void weft_csv_add_count(WeftCsv *csv, guint64 count);
void weft_csv_add_seconds(WeftCsv *csv, double seconds, guint decimals);
void weft_csv_add_empty(WeftCsv *csv);

/* FALSE once the output has failed. */
gboolean weft_csv_end_row(WeftCsv *csv);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeftCsv, weft_csv_finish)
