#include "config.h"

#include "journal/bundle.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

/* A key is this, then the entry's bytes. */
typedef struct {
    uint16_t kind;
    uint16_t n_references;
    WeftEntryId references[WEFT_MAX_REFERENCES];
} KeyHead;

_Static_assert(sizeof(KeyHead) % sizeof(uint64_t) == 0, "the bytes that follow are aligned");

void
weft_bundle_clear(WeftBundle *bundle)
{
    weft_registry_clear(&bundle->keys);
    weft_bytes_clear(&bundle->scratch);
    free(bundle->origins);
    *bundle = (WeftBundle){0};
}

static int
compare_origins(const WeftEntryOrigin *a, const WeftEntryOrigin *b)
{
    if (a->rank != b->rank)
        return a->rank < b->rank ? -1 : 1;
    return (a->position > b->position) - (a->position < b->position);
}

static WeftEntryId
add(WeftBundle *bundle, const WeftBundleEntry *entry, uint32_t position)
{
    const WeftEntryOrigin origin = {entry->rank, position, entry->note};
    KeyHead head = {(uint16_t)entry->kind, (uint16_t)entry->n_references};
    uint32_t length = bundle->keys.length;

    memcpy(head.references, entry->references, entry->n_references * sizeof(WeftEntryId));
    bundle->scratch.length = 0;
    weft_bytes_put(&bundle->scratch, &head, sizeof head);
    weft_bytes_put(&bundle->scratch, entry->bytes, entry->size);

    const WeftEntryId id =
        weft_registry_add(&bundle->keys, bundle->scratch.data, bundle->scratch.length);
    if (id == length)
        *WEFT_APPEND(bundle->origins, length) = origin;
    else if (compare_origins(&origin, &bundle->origins[id]) < 0)
        bundle->origins[id] = origin;
    return id;
}

WeftEntryId
weft_bundle_add(WeftBundle *bundle, const WeftBundleEntry *entry)
{
    return add(bundle, entry, bundle->keys.length);
}

WeftBundleEntry
weft_bundle_get(const WeftBundle *bundle, WeftEntryId id)
{
    const WeftRegistered *key = bundle->keys.entries[id];
    const KeyHead *head = key->bytes;
    WeftBundleEntry entry = {head->kind,
                             head->n_references,
                             .bytes = head + 1,
                             .size = key->size - sizeof *head,
                             .rank = bundle->origins[id].rank,
                             .note = bundle->origins[id].note};

    for (uint32_t i = 0; i < WEFT_MAX_REFERENCES; i++)
        entry.references[i] = i < head->n_references ? head->references[i] : WEFT_NO_ENTRY;
    return entry;
}

/* A reference is how far back it goes, or 0. An origin is relative to the one before. */
void
weft_bundle_write(const WeftBundle *bundle, WeftBytes *bytes)
{
    WeftEntryOrigin last = {0};

    weft_bytes_put_number(bytes, WEFT_BUNDLE_VERSION);
    weft_bytes_put_number(bytes, bundle->n_processes);
    weft_bytes_put_number(bytes, bundle->keys.length);
    for (WeftEntryId id = 0; id < bundle->keys.length; last = bundle->origins[id++]) {
        const WeftBundleEntry entry = weft_bundle_get(bundle, id);

        weft_bytes_put_number(bytes, entry.kind * (WEFT_MAX_REFERENCES + 1) + entry.n_references);
        for (uint32_t i = 0; i < entry.n_references; i++)
            weft_bytes_put_number(
                bytes, entry.references[i] == WEFT_NO_ENTRY ? 0 : id - entry.references[i]);
        weft_bytes_put_number(bytes, weft_zigzag((uint64_t)entry.rank - last.rank));
        weft_bytes_put_number(bytes,
                              weft_zigzag((uint64_t)bundle->origins[id].position - last.position));
        weft_bytes_put_number(bytes, entry.note);
        weft_bytes_put_part(bytes, entry.bytes, entry.size);
    }
}

bool
weft_bundle_merge(WeftBundle *bundle, WeftByteReader *written, WeftEntryMap *map)
{
    WeftBundleEntry entry = {0};
    uint32_t position = 0;

    *map = (WeftEntryMap){0};
    if (weft_read_number(written) != WEFT_BUNDLE_VERSION)
        return false;
    bundle->n_processes += (uint32_t)weft_read_bounded(written, UINT32_MAX);

    const size_t count = weft_read_count(written);
    map->ids = weft_allocate(count, sizeof *map->ids);
    while (map->length < count) {
        const uint32_t head = (uint32_t)weft_read_bounded(written, UINT16_MAX);

        entry.kind = head / (WEFT_MAX_REFERENCES + 1);
        entry.n_references = head % (WEFT_MAX_REFERENCES + 1);
        for (uint32_t i = 0; i < entry.n_references; i++) {
            const uint64_t distance = weft_read_bounded(written, map->length);

            entry.references[i] = distance ? map->ids[map->length - distance] : WEFT_NO_ENTRY;
        }
        entry.rank += (uint32_t)weft_unzigzag(weft_read_number(written));
        position += (uint32_t)weft_unzigzag(weft_read_number(written));
        entry.note = weft_read_number(written);

        const WeftByteReader bytes = weft_read_part(written);
        if (written->is_damaged)
            break;
        entry.bytes = bytes.at;
        entry.size = weft_byte_reader_get_left(&bytes);
        map->ids[map->length++] = add(bundle, &entry, position);
    }
    return !written->is_damaged;
}

static int
compare_ids(const void *left, const void *right, void *data)
{
    const WeftEntryOrigin *origins = data;

    return compare_origins(&origins[*(const WeftEntryId *)left],
                           &origins[*(const WeftEntryId *)right]);
}

WeftEntryId *
weft_bundle_sort(const WeftBundle *bundle)
{
    WeftEntryId *ids = weft_allocate(bundle->keys.length, sizeof *ids);

    for (WeftEntryId id = 0; id < bundle->keys.length; id++)
        ids[id] = id;
    qsort_r(ids, bundle->keys.length, sizeof *ids, compare_ids, bundle->origins);
    return ids;
}
