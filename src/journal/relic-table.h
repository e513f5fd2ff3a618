/* A legacy's relics, in their order and by a key. What is done for each dropped call is inline. */
#pragma once

#include "journal/legacy.h"

#include <string.h>

#define WEFT_RELIC_HASH_FACTOR UINT64_C(0x9E3779B97F4A7C15)

enum {
    WEFT_ENTRIES_PER_RELIC = 2,
    WEFT_HALF_WORD_BITS = 32,
};

typedef struct {
    uint64_t kind; /* 0 if the entry is free */
    uint64_t id;
} WeftRelicKey;

typedef struct WeftLegacyEntry {
    WeftRelicKey key;
    size_t position;
} WeftLegacyEntry;

static inline WeftRelicKey
weft_relic_key_make(WeftRecordType type, uint16_t small, uint32_t value, uint64_t id)
{
    return (WeftRelicKey){
        (uint64_t)value << WEFT_HALF_WORD_BITS | (uint64_t)small << CHAR_BIT | type, id};
}

static inline WeftRelicKey
weft_relic_key_of_request(WeftRequestId request)
{
    return weft_relic_key_make(WEFT_RECORD_REQUEST, 0, 0, request);
}

static inline WeftRelicKey
weft_relic_key_of_tally(const WeftSkippedRecord *tally)
{
    return weft_relic_key_make(WEFT_RECORD_SKIPPED, tally->head.small, tally->head.value,
                               (uint64_t)(uint32_t)tally->peer << WEFT_HALF_WORD_BITS |
                                   (uint32_t)tally->tag);
}

static inline WeftRelicKey
weft_relic_key_of(const WeftRelicRecord *relic)
{
    if (relic->request)
        return weft_relic_key_of_request(relic->request);
    return weft_relic_is_count(relic)
               ? weft_relic_key_of_tally(&relic->tally)
               : weft_relic_key_make(relic->item.type, 0, relic->item.value, 0);
}

/* That with the key, or the free one where it belongs. */
static inline WeftLegacyEntry *
weft_relic_table_probe(const WeftLegacy *legacy, WeftRelicKey key)
{
    const size_t mask = legacy->capacity * WEFT_ENTRIES_PER_RELIC - 1;

    for (size_t at = ((key.kind * WEFT_RELIC_HASH_FACTOR + key.id) * WEFT_RELIC_HASH_FACTOR >>
                      WEFT_HALF_WORD_BITS) &
                     mask;
         ; at = (at + 1) & mask) {
        WeftLegacyEntry *entry = &legacy->table[at];

        if (entry->key.kind == 0 || (entry->key.kind == key.kind && entry->key.id == key.id))
            return entry;
    }
}

static inline WeftRelicRecord *
weft_relic_table_find(const WeftLegacy *legacy, WeftRelicKey key)
{
    const WeftLegacyEntry *entry = weft_relic_table_probe(legacy, key);

    return entry->key.kind && legacy->relics[entry->position].item.type
               ? &legacy->relics[entry->position]
               : NULL;
}

/* There must be room for one more. */
static inline WeftRelicRecord *
weft_relic_table_append(WeftLegacy *legacy, WeftLegacyEntry *entry, WeftRelicKey key)
{
    *entry = (WeftLegacyEntry){key, legacy->n_relics};
    return &legacy->relics[legacy->n_relics++];
}

static inline void
weft_relic_table_add_tally(WeftLegacy *legacy, WeftSkippedRecord tally, WeftNanoseconds time)
{
    const WeftRelicKey key = weft_relic_key_of_tally(&tally);
    WeftLegacyEntry *entry = weft_relic_table_probe(legacy, key);
    WeftRelicRecord *relic;

    if (entry->key.kind && entry->position >= legacy->barrier) {
        relic = &legacy->relics[entry->position];
        relic->tally.count += tally.count;
        relic->end = time > relic->end ? time : relic->end;
    } else {
        relic = weft_relic_table_append(legacy, entry, key);
        relic->head.small = 0;
        relic->end = time;
        relic->request = 0;
        relic->tally = tally;
    }
}

static inline void
weft_relic_table_add(WeftLegacy *legacy, const WeftRelicRecord *relic)
{
    const WeftRelicKey key = weft_relic_key_of(relic);

    if (weft_relic_is_count(relic)) {
        weft_relic_table_add_tally(legacy, relic->tally, relic->end);
        return;
    }
    memmove(weft_relic_table_append(legacy, weft_relic_table_probe(legacy, key), key), relic,
            sizeof *relic);
    if (relic->request)
        legacy->barrier = legacy->n_relics;
}

/* Afterwards at least half of its capacity is free. */
void weft_relic_table_make_room(WeftLegacy *legacy);
