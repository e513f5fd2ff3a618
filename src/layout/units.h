/* Quantities as people read them, in their locale. */
#pragma once

#include <glib.h>

/* Three significant digits: "12.3 µs". */
char *weft_units_dup_duration(double seconds);

/* A moment, with the digits that tell apart two that are @resolution apart: "1.204 ms". The unit
 * is the one that suits @magnitude, so that a row of labels can share it. */
char *weft_units_dup_time(double seconds, double magnitude, double resolution);

/* "8 KiB", "8.5 KiB" */
char *weft_units_dup_bytes(guint64 bytes);

/* "1.2 GiB/s" */
char *weft_units_dup_rate(double bytes_per_second);

/* For sums, which may pass any integer. */
char *weft_units_dup_total_bytes(double bytes);

/* From one moment to another: "1.204 ms to 1.310 ms". */
char *weft_units_dup_range(double from_s, double to_s);

/* "1,204,332" */
char *weft_units_dup_count(guint64 count);

/* A figure without a unit, to three digits or as a whole number: "0.25", "1,204" */
char *weft_units_dup_frequency(double figure);
