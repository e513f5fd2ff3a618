#include "config.h"

#include "analysis/csv.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    BUFFER_BYTES = 1 << 16,
    MAX_DIGITS = 20,
};

WeftCsv
weft_csv_begin(FILE *file)
{
    return (WeftCsv){g_string_new(NULL), file, FALSE};
}

void
weft_csv_begin_header(WeftCsv *csv, const char *header)
{
    g_string_append(csv->buffer, header);
    csv->is_row_begun = TRUE;
}

void
weft_csv_add_header(WeftCsv *csv, const char *header)
{
    weft_csv_begin_header(csv, header);
    weft_csv_end_row(csv);
}

static void
flush(WeftCsv *csv)
{
    fwrite(csv->buffer->str, 1, csv->buffer->len, csv->file);
    g_string_truncate(csv->buffer, 0);
}

void
weft_csv_finish(WeftCsv *csv)
{
    if (csv->file)
        flush(csv);
    g_string_free(csv->buffer, TRUE);
}

void
weft_csv_add_empty(WeftCsv *csv)
{
    if (csv->is_row_begun)
        g_string_append_c(csv->buffer, ',');
    csv->is_row_begun = TRUE;
}

void
weft_csv_add_text(WeftCsv *csv, const char *text)
{
    const char first = text[strspn(text, " ")];
    const gboolean is_formula = first && strchr("=+-@\t\r", first);
    /* Where the comma is the decimal sign, spreadsheets split at semicolons. */
    const gboolean is_quoted = strpbrk(text, ",;\"\n\r") != NULL;

    weft_csv_add_empty(csv);
    if (is_quoted)
        g_string_append_c(csv->buffer, '"');
    if (is_formula)
        g_string_append_c(csv->buffer, '\'');
    for (const char *at = text; *at; at++) {
        if (*at == '"')
            g_string_append_c(csv->buffer, '"');
        g_string_append_c(csv->buffer, *at);
    }
    if (is_quoted)
        g_string_append_c(csv->buffer, '"');
}

/* printf would take most of the time of a large dump. */
static void
append_digits(GString *buffer, guint64 value, guint least)
{
    char digits[MAX_DIGITS];
    guint count = 0;

    for (; value > 0 || count < least; value /= 10)
        digits[MAX_DIGITS - ++count] = (char)('0' + value % 10);
    g_string_append_len(buffer, digits + MAX_DIGITS - count, count);
}

void
weft_csv_add_count(WeftCsv *csv, guint64 count)
{
    weft_csv_add_empty(csv);
    append_digits(csv->buffer, count, 1);
}

void
weft_csv_add_seconds(WeftCsv *csv, double seconds, guint decimals)
{
    guint64 unit = 1;

    /* Only a damaged trace gives such a time. */
    if (!(seconds >= 0 && seconds < (double)G_MAXINT64)) {
        weft_csv_add_empty(csv);
        return;
    }
    for (guint i = 0; i < decimals; i++)
        unit *= 10;

    double whole = floor(seconds);
    guint64 fraction = (guint64)llrint((seconds - whole) * (double)unit);
    weft_csv_add_count(csv, (guint64)whole + fraction / unit);
    g_string_append_c(csv->buffer, '.');
    append_digits(csv->buffer, fraction % unit, decimals);
}

void
weft_csv_add_number(WeftCsv *csv, double number)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];

    weft_csv_add_empty(csv);
    if (!isnan(number))
        g_string_append(
            csv->buffer,
            g_ascii_formatd(text, sizeof text,
                            number == trunc(number) && fabs(number) < (double)G_MAXUINT64 ? "%.0f"
                                                                                          : "%.15g",
                            number));
}

gboolean
weft_csv_end_row(WeftCsv *csv)
{
    g_string_append_c(csv->buffer, '\n');
    csv->is_row_begun = FALSE;
    if (!csv->file || csv->buffer->len < BUFFER_BYTES)
        return TRUE;
    flush(csv);
    return !ferror(csv->file);
}
