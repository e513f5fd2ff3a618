#include "config.h"

#include "journal/merger.h"

#include "journal/attributes.h"
#include "journal/clock-table.h"
#include "journal/output.h"
#include "journal/thread-format.h"

#include <stdlib.h>

enum {
    /* A group takes up to nine bytes for a member. */
    CHUNK_BYTES_PER_MEMBER = 10,
};

typedef struct {
    WeftMerger *merger;
    WeftClockTable clocks;
    uint32_t *ids;       /* by entry */
    uint64_t chunk_need; /* in bytes */
} Numbering;

static void
need(Numbering *numbering, uint64_t size)
{
    numbering->chunk_need = size > numbering->chunk_need ? size : numbering->chunk_need;
}

static void
add_needs(Numbering *numbering, const WeftArchiveNeeds *needs)
{
    WeftMerger *merger = numbering->merger;

    need(numbering, needs->chunk_size - 1);
    need(numbering,
         (uint64_t)merger->definitions.world_size * needs->n_threads * CHUNK_BYTES_PER_MEMBER);
    merger->packing = needs->packing > merger->packing ? needs->packing : merger->packing;
    merger->definitions.has_mpi |= needs->has_mpi != 0;
}

static uint32_t
number_entry(Numbering *numbering, const WeftBundleEntry *entry)
{
    uint32_t references[WEFT_MAX_REFERENCES];

    for (size_t i = 0; i < WEFT_MAX_REFERENCES; i++)
        references[i] = entry->references[i] == WEFT_NO_ENTRY
                            ? OTF2_UNDEFINED_UINT32
                            : numbering->ids[entry->references[i]];
    if (entry->kind == WEFT_ENTRY_CLOCK)
        return weft_clock_table_add(&numbering->clocks, *(const uint64_t *)entry->bytes,
                                    (int64_t)entry->note);
    if (entry->kind == WEFT_ENTRY_MEASUREMENT)
        weft_clock_table_add_measurement(&numbering->clocks, references[0], entry->bytes);
    if (entry->kind == WEFT_ENTRY_NEEDS)
        add_needs(numbering, entry->bytes);
    return weft_definitions_add(&numbering->merger->definitions, entry, references);
}

static void
put_answer(Numbering *numbering, WeftEntryKind kind, uint32_t id, WeftBytes *answers)
{
    uint8_t number[WEFT_MAX_NUMBER_BYTES];

    if (kind == WEFT_ENTRY_CLOCK) {
        const WeftClockCorrection correction = weft_clock_table_find(&numbering->clocks, id);

        weft_bytes_put_part(answers, &correction, sizeof correction);
    } else {
        const uint8_t *end =
            weft_write_number(number, kind == WEFT_ENTRY_NEEDS ? numbering->merger->packing : id);

        weft_bytes_put_part(answers, number, (size_t)(end - number));
    }
}

bool
weft_merger_open(WeftMerger *merger, const WeftBundle *bundle, uint32_t world_size,
                 const char *folder, WeftSiteResolver *resolver, WeftBytes *answers,
                 WeftFailure *failure)
{
    const uint32_t length = weft_bundle_get_length(bundle);
    const WeftRegistry *strings = &merger->definitions.strings;
    WeftEntryId *order = weft_bundle_sort(bundle);
    Numbering numbering = {merger, .ids = weft_allocate(length, sizeof(uint32_t))};

    *merger = (WeftMerger){.folder = folder, .start = UINT64_MAX};
    weft_definitions_init(&merger->definitions, world_size, resolver);
    for (uint32_t i = 0; i < length; i++) {
        const WeftBundleEntry entry = weft_bundle_get(bundle, order[i]);

        numbering.ids[order[i]] = number_entry(&numbering, &entry);
    }
    for (WeftEntryId id = 0; id < length; id++)
        put_answer(&numbering, weft_bundle_get(bundle, id).kind, numbering.ids[id], answers);
    for (uint32_t i = 0; i < strings->length; i++)
        need(&numbering, 2 * strings->entries[i]->size);
    merger->definitions.realtime_offset = weft_clock_table_get_realtime_offset(&numbering.clocks);
    weft_clock_table_clear(&numbering.clocks);
    free(numbering.ids);
    free(order);

    merger->archive =
        weft_output_open(folder, weft_output_fit_chunk(numbering.chunk_need), failure);
    return merger->archive != NULL;
}

/* Without @numbers it has no events. */
static void
add_location(WeftDefinitions *definitions, uint32_t rank, uint32_t thread, WeftByteReader *numbers)
{
    WeftMergedLocation location = {numbers ? weft_read_number(numbers) : 0, rank, thread};

    for (WeftFactKind kind = 0; kind < WEFT_N_THREAD_FACTS; kind++)
        location.facts[kind] =
            (OTF2_StringRef)(numbers ? weft_read_bounded(numbers, definitions->strings.length)
                                     : 0) -
            1;
    *WEFT_APPEND(definitions->locations, definitions->n_locations) = location;
}

static void
add_process(WeftMerger *merger, const WeftBundleEntry *entry)
{
    WeftDefinitions *definitions = &merger->definitions;
    WeftByteReader numbers = weft_byte_reader_of(entry->bytes, entry->size);
    const uint32_t rank = (uint32_t)weft_read_bounded(&numbers, definitions->world_size - 1);

    definitions->host_of_rank[rank] = (uint32_t)weft_read_number(&numbers);

    const OTF2_TimeStamp first_time = weft_read_number(&numbers);
    const OTF2_TimeStamp last_time = first_time + weft_read_number(&numbers);
    definitions->first_time =
        first_time < definitions->first_time ? first_time : definitions->first_time;
    definitions->last_time =
        last_time > definitions->last_time ? last_time : definitions->last_time;
    merger->start = entry->note < merger->start ? entry->note : merger->start;
    for (uint32_t thread = 0; numbers.at < numbers.end; thread++)
        add_location(definitions, rank, thread, &numbers);
}

/* A rank without a journal gets no event file, so that every reader can tell what is missing. */
static void
add_ranks(WeftMerger *merger, const WeftBundle *reports)
{
    WeftEntryId *order = weft_bundle_sort(reports);
    uint32_t next_rank = 0;

    for (uint32_t i = 0; i < weft_bundle_get_length(reports); i++) {
        const WeftBundleEntry entry = weft_bundle_get(reports, order[i]);

        if (entry.kind != WEFT_ENTRY_PROCESS)
            continue;
        for (; next_rank < entry.rank; next_rank++)
            add_location(&merger->definitions, next_rank, 0, NULL);
        add_process(merger, &entry);
        next_rank++;
    }
    for (; next_rank < merger->definitions.world_size; next_rank++)
        add_location(&merger->definitions, next_rank, 0, NULL);
    free(order);
}

bool
weft_merger_close(WeftMerger *merger, const WeftBundle *reports, WeftFailure *failure)
{
    OTF2_Archive *archive = merger->archive;
    OTF2_GlobalDefWriter *writer = OTF2_Archive_GetGlobalDefWriter(archive);

    add_ranks(merger, reports);
    if (reports->n_processes < merger->definitions.world_size)
        weft_registry_add_text(&merger->definitions.omissions, WEFT_OMISSION_RANKS);
    OTF2_Archive_SetCreator(archive, PACKAGE_STRING);
    OTF2_Archive_SetProperty(archive, WEFT_PROPERTY_FORMAT, WEFT_ARCHIVE_FORMAT, true);
    if (writer)
        weft_definitions_write(&merger->definitions, writer);
    merger->archive = NULL;
    return weft_output_close(archive, merger->folder, failure);
}

void
weft_merger_clear(WeftMerger *merger)
{
    if (merger->archive)
        OTF2_Archive_Close(merger->archive);
    weft_definitions_clear(&merger->definitions);
    *merger = (WeftMerger){0};
}
