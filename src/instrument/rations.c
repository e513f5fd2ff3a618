#include "config.h"

#include "instrument/rations.h"

#include "base/hash.h"
#include "base/memory.h"
#include "base/registry.h"

typedef struct {
    uint32_t n_written;
    uint32_t id; /* of the last */
} Use;

static struct {
    WeftRegistry hashes;
    Use *uses;
    bool lacks_communicators;
    bool lacks_phases;
    bool has_failed;
    uint32_t n_phases;
} table;

static const char *
note_once(bool *is_noted, const char *omission)
{
    const bool was_noted = *is_noted;

    *is_noted = true;
    return was_noted ? NULL : omission;
}

static WeftRation
take(uint64_t hash, uint32_t most, uint32_t id)
{
    uint32_t n_known = table.hashes.length;
    const uint32_t position = weft_registry_add(&table.hashes, &hash, sizeof hash);

    if (position == n_known)
        *WEFT_APPEND(table.uses, n_known) = (Use){0};

    Use *use = &table.uses[position];
    if (use->n_written == most)
        return (WeftRation){.id = use->id};
    *use = (Use){use->n_written + 1, id};
    return (WeftRation){.is_written = true};
}

static WeftRation
take_phase(const void *name, size_t size, uint32_t id)
{
    const uint64_t hash = weft_hash_bytes(WEFT_HASH_START, name, size);

    if (table.n_phases == WEFT_MAX_TOTALLED_PHASES &&
        weft_registry_find(&table.hashes, &hash, sizeof hash) == UINT32_MAX)
        return (WeftRation){.id = UINT32_MAX,
                            .omission = note_once(&table.lacks_phases, WEFT_OMISSION_PHASES)};

    const WeftRation ration = take(hash, 1, id);
    table.n_phases += ration.is_written;
    return ration;
}

static WeftRation
choose(const WeftRecord *record, size_t size, const void *array, size_t array_size, uint32_t id)
{
    WeftRation ration;

    switch (record->type) {
    case WEFT_RECORD_DEFINE_FILE:
    case WEFT_RECORD_DEFINE_GROUP:
        return (WeftRation){.id = 0};
    case WEFT_RECORD_DEFINE_TEXT:
        return record->small ? take_phase(array, array_size, id) : (WeftRation){.id = UINT32_MAX};
    case WEFT_RECORD_DEFINE_COMM:
    case WEFT_RECORD_NAME_COMM:
    case WEFT_RECORD_DEFINE_GRID:
    case WEFT_RECORD_DEFINE_NEIGHBOURS:
    case WEFT_RECORD_DEFINE_WINDOW:
        ration =
            take(weft_hash_bytes(weft_hash_bytes(WEFT_HASH_START, record, size), array, array_size),
                 WEFT_MAX_TOTALLED_REPETITIONS, id);
        if (!ration.is_written && record->type == WEFT_RECORD_DEFINE_COMM)
            ration.omission = note_once(&table.lacks_communicators, WEFT_OMISSION_COMMUNICATORS);
        return ration;
    default:
        return (WeftRation){.is_written = true};
    }
}

WeftRation
weft_rations_take(const WeftRecord *record, size_t size, const void *array, size_t array_size,
                  uint32_t id)
{
    jmp_buf way_out;

    if (setjmp(way_out) != 0)
        table.has_failed = true;
    if (table.has_failed) {
        weft_memory_set_way_out(NULL);
        return (WeftRation){.id = UINT32_MAX, .has_failed = true};
    }
    weft_memory_set_way_out(&way_out);

    const WeftRation ration = choose(record, size, array, array_size, id);
    weft_memory_set_way_out(NULL);
    return ration;
}
