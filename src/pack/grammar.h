/* A sequence of numbers as nested loops, and a walk along it.
 *
 * An item is a number or a loop's body, and the length of what it stands for. The length counts
 * numbers, not passes, so a loop may end in the middle of a pass. A body holds only earlier bodies.
 * The last item of a sequence has no length: it goes on for as long as its reader asks. So a column
 * that repeats is the same however often it does, and ranks and runs of any length can share it. */
#pragma once

#include "pack/bytes.h"

enum {
    WEFT_MAX_LOOP_DEPTH = 24,
};

#define WEFT_ENDLESS (UINT64_MAX >> 1)

typedef struct {
    uint64_t symbol; /* The number, or the position of the body. */
    uint64_t length : 63;
    uint64_t is_loop : 1;
} WeftItem;

typedef struct {
    size_t first; /* item */
    size_t end;
    uint64_t length; /* of one pass; known only while folding */
    unsigned depth;  /* 1 if it holds no loop */
} WeftBody;

typedef struct {
    WeftItem *items;
    size_t n_items;
    WeftBody *bodies;
    size_t n_bodies;
    /* Where the walk is. The sequence itself is the outermost loop. */
    struct WeftLoopFrame {
        const WeftItem *first;
        const WeftItem *next;
        const WeftItem *end;
        uint64_t left;
    } frames[WEFT_MAX_LOOP_DEPTH + 1];
    struct WeftLoopFrame *innermost;
} WeftGrammar;

typedef struct {
    uint64_t symbol;
    uint64_t run;         /* How often it is still to come. */
    WeftGrammar *grammar; /* NULL if it is all one number. */
} WeftWalk;

/* Copies the items. */
void weft_grammar_add_body(WeftGrammar *grammar, const WeftItem *items, size_t n_items);
unsigned weft_grammar_measure_depth(const WeftGrammar *grammar, const WeftItem *items,
                                    size_t n_items);

/* The sequence is @items and then @last. @grammar may be NULL if it has no loop. */
void weft_grammar_write(const WeftGrammar *grammar, const WeftItem *items, size_t n_items,
                        WeftItem last, WeftBytes *bytes);

/* Goes round and round a body of walk->grammar. */
void weft_walk_enter(WeftWalk *walk, size_t body);

/* Moves to the next run. */
void weft_walk_advance(WeftWalk *walk);

/* The walk owns its grammar. After damage it gives zeros. */
WeftWalk weft_walk_read(WeftByteReader *reader);
void weft_walk_clear(WeftWalk *walk);

static inline uint64_t
weft_walk_next(WeftWalk *walk)
{
    if (walk->run == 0)
        weft_walk_advance(walk);
    walk->run--;
    return walk->symbol;
}

/* A walk along differences. */
typedef struct {
    uint64_t next;
    WeftWalk steps;
} WeftProgressionWalk;

static inline uint64_t
weft_progression_walk_next(WeftProgressionWalk *progression)
{
    const uint64_t value = progression->next;

    progression->next += weft_walk_next(&progression->steps);
    return value;
}

/* The first value, then the differences. */
WeftProgressionWalk weft_progression_walk_read(WeftByteReader *reader);
