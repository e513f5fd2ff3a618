/* Structures on their way to or from a file of an index, or another rank.
 *
 * One function for each structure passes its parts over a tape in order, and serves both ways: a
 * tape that is written takes them, and one that is read fills them in. So the two cannot differ.
 * Bytes are as they lie in memory, since an index is only a cache for this build of Weft.
 *
 * A tape that runs out has failed; it then gives zeros, empty arrays and NULL. */
#pragma once

#include "trace/bulk.h"
#include "trace/index/sealed-file.h"

typedef struct {
    WeftSealedWriter *writer; /* It is written to one of these two, */
    WeftPile *pile;
    const guint8 *next; /* or read from here. */
    const guint8 *end;
    gboolean has_failed;
} WeftTape;

WeftTape weft_tape_of_file(GMappedFile *file);
WeftTape weft_tape_of_pile(const WeftPile *pile);

static inline gboolean
weft_tape_is_read(const WeftTape *tape)
{
    return !tape->writer && !tape->pile;
}

/* Any pointer inside what is read is void until it is passed too. */
void weft_tape_pass_bytes(WeftTape *tape, gpointer bytes, gsize size);

#define weft_tape_pass(tape, value) weft_tape_pass_bytes((tape), (value), sizeof *(value))

/* Returns the @count that was written. It fails for more than the rest can hold at @least_size. */
guint64 weft_tape_pass_count(WeftTape *tape, guint64 count, gsize least_size);

/* @owner is the pointer to them. Rows that are read stay in the tape, and must not be changed. */
void weft_tape_pass_rows_at(WeftTape *tape, gpointer owner, guint64 count, gsize size);

#define weft_tape_pass_rows(tape, rows, count)                                                     \
    weft_tape_pass_rows_at((tape), (rows), (count), sizeof **(rows))

/* These return what was written, or a new copy of what is read. Each may be NULL. */
gpointer weft_tape_pass_block(WeftTape *tape, gpointer rows, guint64 count, gsize size);
GArray *weft_tape_pass_optional_array(WeftTape *tape, GArray *array, guint element_size);
char *weft_tape_pass_text(WeftTape *tape, char *text);

/* The same for one that must be there. It never returns NULL. */
GArray *weft_tape_pass_array(WeftTape *tape, GArray *array, guint element_size);

/* For an array of texts that is there already. */
void weft_tape_pass_texts(WeftTape *tape, GPtrArray *texts);
