#include "config.h"

#include "pack/loop-finder.h"

#include <stdbool.h>
#include <stdlib.h>

#define HASH_BASE UINT64_C(0x9E3779B97F4A7C15)

enum {
    WINDOW = 2 * WEFT_LOOP_MAX_BODY,
    /* The hash before the oldest item must still be there. */
    RING = 2 * WINDOW,
    N_BUCKETS = 4096,
    /* A body is found if one of its items occurs in it no more often. */
    MAX_TRIES = 24,
};

/* Items are numbered from 1 as they come. Those from `first` up to `end` are not passed on yet. */
typedef struct {
    WeftLoopItem items[RING];
    uint64_t hashes[RING];  /* Of all items up to each. */
    uint64_t earlier[RING]; /* The item before in the same bucket. */
    uint64_t latest[N_BUCKETS];
    uint64_t first;
    uint64_t end;

    WeftLoop loop; /* Under way if it has a count; then the window is the pass that has begun. */
    WeftLoopItem body[WEFT_LOOP_MAX_BODY];
} Level;

struct WeftLoopFinder {
    WeftLoopListener *listener;
    uint64_t powers[WEFT_LOOP_MAX_BODY + 1];
    Level levels[WEFT_LOOP_LEVELS];
};

static void take(WeftLoopFinder *finder, unsigned number, WeftLoopItem item);

static uint64_t
mix(uint64_t value)
{
    value = (value ^ value >> 31) * UINT64_C(0xBF58476D1CE4E5B9) + 1;
    return value ^ value >> 29;
}

WeftLoopFinder *
weft_loop_finder_new(WeftLoopListener *listener)
{
    WeftLoopFinder *finder = calloc(1, sizeof *finder);

    if (!finder)
        return NULL;
    finder->listener = listener;
    for (size_t i = 0; i <= WEFT_LOOP_MAX_BODY; i++)
        finder->powers[i] = i ? finder->powers[i - 1] * HASH_BASE : 1;
    for (Level *level = finder->levels; level < finder->levels + WEFT_LOOP_LEVELS; level++)
        level->first = level->end = 1;
    return finder;
}

void
weft_loop_finder_free(WeftLoopFinder *finder)
{
    free(finder);
}

/* Of the @length items before @end. */
static uint64_t
hash_stretch(const WeftLoopFinder *finder, const Level *level, uint64_t end, uint64_t length)
{
    return level->hashes[(end - 1) % RING] -
           level->hashes[(end - 1 - length) % RING] * finder->powers[length];
}

static bool
is_square(const WeftLoopFinder *finder, const Level *level, uint64_t end, uint64_t length)
{
    if (hash_stretch(finder, level, end, length) !=
        hash_stretch(finder, level, end - length, length))
        return false;
    for (uint64_t i = end - length; i < end; i++) {
        if (level->items[i % RING].symbol != level->items[(i - length) % RING].symbol)
            return false;
    }
    return true;
}

static void
pass_on(WeftLoopFinder *finder, unsigned number, uint64_t end)
{
    Level *level = &finder->levels[number];

    while (level->first < end)
        take(finder, number + 1, level->items[level->first++ % RING]);
}

/* Begins a loop if the items before @end are two equal stretches. The shortest such counts. */
static void
search(WeftLoopFinder *finder, unsigned number, uint64_t end)
{
    Level *level = &finder->levels[number];
    uint64_t other = level->earlier[(end - 1) % RING];

    for (unsigned tries = 0; tries < MAX_TRIES && 2 * (end - 1 - other) <= end - level->first;
         tries++, other = level->earlier[other % RING]) {
        const uint64_t length = end - 1 - other;

        if (!is_square(finder, level, end, length))
            continue;
        pass_on(finder, number, end - 2 * length);
        for (uint64_t i = 0; i < length; i++)
            level->body[i] = level->items[(level->first + i) % RING];
        level->loop = (WeftLoop){{mix(hash_stretch(finder, level, end, length)),
                                  level->body[0].first, level->items[(end - 1) % RING].last},
                                 2,
                                 level->body,
                                 (size_t)length};
        level->first = end;
        return;
    }
}

static void
end_loop(WeftLoopFinder *finder, unsigned number)
{
    Level *level = &finder->levels[number];

    if (finder->listener->take_loop)
        finder->listener->take_loop(finder->listener, number, &level->loop);
    level->loop.count = 0;
    take(finder, number + 1, level->loop.item);
}

/* A pass that breaks off holds no shorter loop, or that would have been found in the body first. So
 * only the item that breaks it needs a search. */
static void
take(WeftLoopFinder *finder, unsigned number, WeftLoopItem item)
{
    if (finder->listener->take_item)
        finder->listener->take_item(finder->listener, number, &item);
    if (number == WEFT_LOOP_LEVELS)
        return;

    Level *level = &finder->levels[number];
    const uint64_t at = level->end++;
    uint64_t *latest = &level->latest[mix(item.symbol) % N_BUCKETS];

    level->items[at % RING] = item;
    level->hashes[at % RING] = level->hashes[(at - 1) % RING] * HASH_BASE + mix(item.symbol);
    level->earlier[at % RING] = *latest;
    *latest = at;
    if (level->loop.count > 0 && level->body[at - level->first].symbol == item.symbol) {
        if (level->end - level->first == level->loop.body_length) {
            level->loop.count++;
            level->loop.item.last = item.last;
            level->first = level->end;
        }
        return;
    }
    if (level->loop.count > 0)
        end_loop(finder, number);
    if (level->end - level->first > WINDOW)
        pass_on(finder, number, level->first + 1);
    search(finder, number, level->end);
}

void
weft_loop_finder_add(WeftLoopFinder *finder, uint64_t symbol, uint64_t position)
{
    take(finder, 0, (WeftLoopItem){symbol, position, position});
}

void
weft_loop_finder_finish(WeftLoopFinder *finder)
{
    for (unsigned number = 0; number < WEFT_LOOP_LEVELS; number++) {
        if (finder->levels[number].loop.count > 0)
            end_loop(finder, number);
        pass_on(finder, number, finder->levels[number].end);
    }
}
