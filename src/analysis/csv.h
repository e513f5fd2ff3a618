/* Writes CSV, the same in every locale. */
#pragma once

#include <glib.h>
#include <stdio.h>

typedef struct {
    GString *buffer;
    FILE *file; /* Without one, all stays in the buffer. */
    gboolean is_row_begun;
} WeftCsv;

WeftCsv weft_csv_begin(FILE *file);
void weft_csv_finish(WeftCsv *csv);

/* The first line, without its end. */
void weft_csv_add_header(WeftCsv *csv, const char *header);
/* The same, where more cells follow. */
void weft_csv_begin_header(WeftCsv *csv, const char *header);

/* Quoted as needed. What a spreadsheet would run as a formula gets an apostrophe in front. */
void weft_csv_add_text(WeftCsv *csv, const char *text);
void weft_csv_add_count(WeftCsv *csv, guint64 count);
void weft_csv_add_seconds(WeftCsv *csv, double seconds, guint decimals);
/* Empty for NAN. */
void weft_csv_add_number(WeftCsv *csv, double number);
void weft_csv_add_empty(WeftCsv *csv);

/* FALSE once the output has failed. */
gboolean weft_csv_end_row(WeftCsv *csv);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeftCsv, weft_csv_finish)
