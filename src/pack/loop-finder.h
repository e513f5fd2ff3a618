/* Finds the loops in a stream of symbols as it comes, in memory of a fixed size.
 *
 * It is a pipeline of levels. Each looks at its latest items for two equal stretches in a row,
 * follows that loop for as long as it goes on, and passes it to the next level as one item. So each
 * level finds the loops around those of the level before. Two loops with the same body are the same
 * item whatever their counts, so an outer loop is found even if an inner one varies.
 *
 * A symbol costs a few hash operations at each level that it reaches. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum {
    WEFT_LOOP_LEVELS = 6,
    WEFT_LOOP_MAX_BODY = 2048, /* items */
};

/* One symbol of the stream, or one loop. */
typedef struct {
    uint64_t symbol; /* For a loop, a hash of its body. */
    uint64_t first;  /* The positions that were given with its first and last symbol. */
    uint64_t last;
} WeftLoopItem;

typedef struct {
    WeftLoopItem item;
    uint64_t count;           /* At least 2. */
    const WeftLoopItem *body; /* Its first pass. */
    size_t body_length;
} WeftLoop;

/* Embed it at the head of a struct with what it collects. Either function may be NULL. */
typedef struct WeftLoopListener WeftLoopListener;
struct WeftLoopListener {
    /* Each item, as it comes to a level. Level WEFT_LOOP_LEVELS gets what is left in the end. */
    void (*take_item)(WeftLoopListener *listener, unsigned level, const WeftLoopItem *item);
    /* Each loop, once it has ended. */
    void (*take_loop)(WeftLoopListener *listener, unsigned level, const WeftLoop *loop);
};

typedef struct WeftLoopFinder WeftLoopFinder;

/* NULL without memory. It never allocates again. */
WeftLoopFinder *weft_loop_finder_new(WeftLoopListener *listener);
void weft_loop_finder_free(WeftLoopFinder *finder);

void weft_loop_finder_add(WeftLoopFinder *finder, uint64_t symbol, uint64_t position);

/* Ends the stream. The finder can then take another. */
void weft_loop_finder_finish(WeftLoopFinder *finder);
