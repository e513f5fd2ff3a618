/* Folds a sequence of numbers into nested loops as it comes, and loses nothing.
 *
 * While a number is the one that the last item would give next, that item only grows longer: a
 * steady loop costs a comparison, and no memory. When an item ends, the items before it are
 * searched for two equal stretches in a row, which become a loop. */
#pragma once

#include "pack/grammar.h"

/* All zeros is empty. */
typedef struct {
    WeftWalk expected;
    uint64_t length;             /* of the last item */
    struct WeftFolding *folding; /* NULL while that is the only one. */
} WeftSequence;

/* Folds the differences, so that a value that grows by strides is a loop too. */
typedef struct {
    uint64_t first;
    uint64_t last;
    bool has_first;
    WeftSequence steps;
} WeftProgression;

/* Returns roughly how many bytes of memory that took. */
size_t weft_sequence_add_unexpected(WeftSequence *sequence, uint64_t number);

static inline size_t
weft_sequence_add(WeftSequence *sequence, uint64_t number)
{
    if (sequence->expected.run == 0 && sequence->length > 0)
        weft_walk_advance(&sequence->expected);
    if (sequence->expected.run == 0 || sequence->expected.symbol != number)
        return weft_sequence_add_unexpected(sequence, number);
    sequence->expected.run--;
    sequence->length++;
    return 0;
}

static inline size_t
weft_progression_add(WeftProgression *progression, uint64_t value)
{
    const uint64_t step = value - progression->last;

    progression->last = value;
    if (progression->has_first)
        return weft_sequence_add(&progression->steps, step);
    progression->first = value;
    progression->has_first = true;
    return 0;
}

/* More may be added afterwards. */
void weft_sequence_write(const WeftSequence *sequence, WeftBytes *bytes);
void weft_sequence_clear(WeftSequence *sequence);

/* Writes its first value and its differences, and empties it. */
void weft_progression_finish(WeftProgression *progression, WeftBytes *bytes);
