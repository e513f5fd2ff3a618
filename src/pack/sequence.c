#include "config.h"

#include "pack/sequence.h"

#include "base/memory.h"
#include "base/registry.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* Earlier places with the same two items are tried as the start of a pass. A loop is found at
     * any pair that its body has no more often than this. */
    MAX_CANDIDATES = 16,
    MIN_BUCKETS = 16,
    ITEM_COST = 2 * (sizeof(WeftItem) + 2 * sizeof(uint32_t)),
    BODY_COST = 128,
};

#define MIXER UINT64_C(0x9E3779B97F4A7C15)

/* Positions count from 1 here, and 0 is none. */
typedef struct WeftFolding {
    WeftGrammar grammar;
    WeftRegistry bodies;
    WeftItem *items;   /* those that have ended */
    uint32_t *earlier; /* For each, the one before it in its bucket. */
    uint32_t n_items;
    uint32_t *buckets; /* The latest item of each; there is room for as many items. */
    uint32_t n_buckets;
    bool is_in_loop;
    size_t body; /* of that loop */
} Folding;

static inline bool
are_equal(const WeftItem *left, const WeftItem *right)
{
    return memcmp(left, right, sizeof *left) == 0;
}

/* By the item at @position and the one before it. */
static uint32_t *
find_bucket(const Folding *folding, uint32_t position)
{
    uint64_t hash = 0;

    for (uint32_t i = position > 1 ? position - 2 : 0; i < position; i++) {
        hash = (hash + folding->items[i].symbol) * MIXER;
        hash = ((hash ^ hash >> 32) + folding->items[i].length) * MIXER;
    }
    return &folding->buckets[(hash >> 32) & (folding->n_buckets - 1)];
}

static void
link_item(Folding *folding, uint32_t position)
{
    uint32_t *bucket = find_bucket(folding, position);

    folding->earlier[position - 1] = *bucket;
    *bucket = position;
}

static void
push(Folding *folding, WeftItem item)
{
    if (folding->n_items == folding->n_buckets) {
        const uint32_t size = folding->n_buckets ? 2 * folding->n_buckets : MIN_BUCKETS;

        folding->items = weft_reallocate(folding->items, size, sizeof *folding->items);
        folding->earlier = weft_reallocate(folding->earlier, size, sizeof *folding->earlier);
        folding->buckets = weft_reallocate(folding->buckets, size, sizeof *folding->buckets);
        folding->n_buckets = size;
        memset(folding->buckets, 0, size * sizeof *folding->buckets);
        for (uint32_t position = 1; position <= folding->n_items; position++)
            link_item(folding, position);
    }
    folding->items[folding->n_items++] = item;
    link_item(folding, folding->n_items);
}

static void
pop(Folding *folding)
{
    *find_bucket(folding, folding->n_items) = folding->earlier[folding->n_items - 1];
    folding->n_items--;
}

/* From the far end, since the near one is what made it a candidate. */
static bool
ends_twice(const Folding *folding, uint32_t period)
{
    const WeftItem *second = folding->items + folding->n_items - period;

    for (const WeftItem *item = second; item < second + period; item++) {
        if (!are_equal(item, item - period))
            return false;
    }
    return true;
}

/* The number of items that the sequence ends with twice, or 0. */
static uint32_t
find_period(const Folding *folding)
{
    const uint32_t n_items = folding->n_items;
    uint32_t candidate = folding->earlier[n_items - 1];

    if (n_items > 1 && ends_twice(folding, 1))
        return 1;
    for (unsigned n_tried = 0; candidate >= n_items - candidate && n_tried < MAX_CANDIDATES;
         n_tried++) {
        if (ends_twice(folding, n_items - candidate))
            return n_items - candidate;
        candidate = folding->earlier[candidate - 1];
    }
    return 0;
}

/* Makes a loop of the last two passes, unless it would be too deep. */
static bool
open_loop(WeftSequence *sequence, uint32_t period, size_t *cost)
{
    Folding *folding = sequence->folding;
    const WeftItem *pass = folding->items + folding->n_items - period;

    if (weft_grammar_measure_depth(&folding->grammar, pass, period) > WEFT_MAX_LOOP_DEPTH)
        return false;

    folding->body = weft_registry_add(&folding->bodies, pass, period * sizeof *pass);
    if (folding->body == folding->grammar.n_bodies) {
        weft_grammar_add_body(&folding->grammar, pass, period);
        *cost += BODY_COST + (size_t)period * ITEM_COST;
    }
    for (uint32_t i = 0; i < 2 * period; i++)
        pop(folding);
    folding->is_in_loop = true;
    sequence->length = 2 * folding->grammar.bodies[folding->body].length;
    sequence->expected.grammar = &folding->grammar;
    weft_walk_enter(&sequence->expected, folding->body);
    weft_walk_advance(&sequence->expected);
    return true;
}

static WeftItem
get_last_item(const WeftSequence *sequence)
{
    const bool is_loop = sequence->folding && sequence->folding->is_in_loop;

    return (WeftItem){is_loop ? sequence->folding->body : sequence->expected.symbol,
                      sequence->length & WEFT_ENDLESS, is_loop};
}

size_t
weft_sequence_add_unexpected(WeftSequence *sequence, uint64_t number)
{
    size_t cost = 0;

    if (sequence->length > 0 && !sequence->folding) {
        sequence->folding = weft_allocate(1, sizeof *sequence->folding);
        cost += sizeof *sequence->folding;
    }
    /* A new loop that does not go on with this number has ended too, and may complete another. */
    while (sequence->length > 0) {
        Folding *folding = sequence->folding;
        const uint32_t room = folding->n_buckets;

        push(folding, get_last_item(sequence));
        cost += (size_t)(folding->n_buckets - room) * ITEM_COST / 2;
        folding->is_in_loop = false;

        const uint32_t period = find_period(folding);
        if (period == 0 || !open_loop(sequence, period, &cost))
            break;
        if (sequence->expected.symbol == number) {
            sequence->expected.run--;
            sequence->length++;
            return cost;
        }
    }
    sequence->expected = (WeftWalk){number, UINT64_MAX};
    sequence->length = 1;
    return cost;
}

void
weft_sequence_write(const WeftSequence *sequence, WeftBytes *bytes)
{
    const Folding *folding = sequence->folding;

    weft_grammar_write(folding ? &folding->grammar : NULL, folding ? folding->items : NULL,
                       folding ? folding->n_items : 0, get_last_item(sequence), bytes);
}

void
weft_sequence_clear(WeftSequence *sequence)
{
    Folding *folding = sequence->folding;

    if (folding) {
        free(folding->grammar.items);
        free(folding->grammar.bodies);
        weft_registry_clear(&folding->bodies);
        free(folding->items);
        free(folding->earlier);
        free(folding->buckets);
        free(folding);
    }
    *sequence = (WeftSequence){0};
}

void
weft_progression_finish(WeftProgression *progression, WeftBytes *bytes)
{
    weft_bytes_put_number(bytes, weft_zigzag(progression->first));
    weft_sequence_write(&progression->steps, bytes);
    weft_sequence_clear(&progression->steps);
    *progression = (WeftProgression){0};
}
