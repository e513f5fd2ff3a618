/* Each parser of Weft, as something to fuzz.
 *
 * An input is the name of one sample file, a newline, and what to put in its place. Long runs of
 * zeros are shortened in it, since journals are mostly those. The samples are a copy of tests/data
 * in the current folder. */
#pragma once

#include <glib.h>

typedef struct {
    const char *name;
    const char *const *files; /* Patterns for glob(), up to a NULL. */
    /* May be NULL. They take off and put on what only keeps a fuzzer out, such as a checksum. */
    GBytes *(*unwrap)(const char *path);
    void (*wrap)(const char *path, GBytes *content);
    void (*read)(const char *path, guint choice);
} WeftFuzzTarget;

/* Ends in one without a name. */
extern const WeftFuzzTarget weft_fuzz_targets[];

void weft_fuzz_lay_out_samples(void);

/* NULL if there is none. */
const WeftFuzzTarget *weft_fuzz_find_target(const char *name);

/* The inputs, as GBytes, that leave the samples as they are. */
GPtrArray *weft_fuzz_list_seeds(const WeftFuzzTarget *target);

/* FALSE if @input names none of its files. For @choice, see weft_fuzz_exercise. */
gboolean weft_fuzz_run(const WeftFuzzTarget *target, GBytes *input, guint choice);

/* Where a sample is while an input stands in its place. */
#define WEFT_FUZZ_ORIGINAL "original"

GBytes *weft_fuzz_read_file(const char *path);
void weft_fuzz_write_file(const char *path, GBytes *content);
