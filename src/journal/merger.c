#include "config.h"

#include "journal/merger.h"

#include "journal/attributes.h"
#include "journal/converter.h"
#include "journal/definitions.h"
#include "journal/folder.h"
#include "journal/output.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    /* A group takes up to nine bytes for a member, and a mapping as many for a pair of ids. */
    CHUNK_BYTES_PER_RANK = 10,
};

typedef struct {
    WeftDefinitions definitions;
    OTF2_Archive *archive;
    const char *folder;
    WeftFailure *failure;
    /* Processes that read one clock must get one offset. */
    WeftRegistry clocks;
    int64_t *clock_offsets;
} Merger;

/* The first process's clock is the common one. Others are set to it by their hosts' time of day. */
static int64_t
find_clock_offset(Merger *merger, const WeftJournalHeader *header)
{
    uint32_t n_clocks = merger->clocks.length;
    uint32_t clock = weft_registry_add(&merger->clocks, &header->clock, sizeof header->clock);

    if (n_clocks == 0)
        merger->definitions.realtime_offset = header->realtime_offset;
    if (clock == n_clocks)
        *WEFT_APPEND(merger->clock_offsets, n_clocks) =
            (int64_t)((uint64_t)header->realtime_offset -
                      (uint64_t)merger->definitions.realtime_offset);
    return merger->clock_offsets[clock];
}

static void
add_location(Merger *merger, uint32_t rank, uint32_t thread, uint64_t n_events)
{
    WeftDefinitions *definitions = &merger->definitions;

    *WEFT_APPEND(definitions->locations, definitions->n_locations) =
        (WeftMergedLocation){n_events, rank, thread};
}

static void
write_local_definitions(Merger *merger, OTF2_LocationRef location, const WeftMappings *mappings,
                        const WeftPartSummary *summary, int64_t offset)
{
    OTF2_DefWriter *writer = OTF2_Archive_GetDefWriter(merger->archive, location);

    if (!writer)
        return;
    for (unsigned type = 0; type < OTF2_MAPPING_MAX; type++) {
        if (mappings->maps[type])
            OTF2_DefWriter_WriteMappingTable(writer, (OTF2_MappingType)type, mappings->maps[type]);
    }
    /* Always two: libotf2 ignores a single one. */
    OTF2_DefWriter_WriteClockOffset(writer, summary->first_time, offset, 0);
    OTF2_DefWriter_WriteClockOffset(writer, summary->last_time + 1, offset, 0);
    OTF2_Archive_CloseDefWriter(merger->archive, writer);
}

static bool
move_events(Merger *merger, const char *part, uint32_t thread, OTF2_LocationRef location)
{
    char from[PATH_MAX];
    char to[PATH_MAX];

    errno = ENAMETOOLONG;
    if (weft_part_get_events_path(part, thread, from) &&
        snprintf(to, sizeof to, "%s/" WEFT_ARCHIVE_NAME "/%" PRIu64 ".evt", merger->folder,
                 location) < PATH_MAX &&
        rename(from, to) == 0)
        return true;
    return weft_fail(merger->failure, WEFT_FAILURE_UNWRITABLE, errno, merger->folder);
}

static bool
add_process(Merger *merger, uint32_t rank, WeftJournal *journal, const char *part,
            const WeftPartSummary *summary)
{
    WeftDefinitions *definitions = &merger->definitions;
    WeftMappings mappings = weft_definitions_add_process(definitions, journal);
    OTF2_StringRef host = weft_registry_add_text(&definitions->strings, journal->header.host);
    int64_t offset = find_clock_offset(merger, &journal->header);
    OTF2_TimeStamp first_time = summary->first_time + (uint64_t)offset;
    OTF2_TimeStamp last_time = summary->last_time + (uint64_t)offset;
    bool is_moved = true;

    definitions->host_of_rank[rank] = weft_registry_add(&definitions->hosts, &host, sizeof host);
    definitions->first_time =
        first_time < definitions->first_time ? first_time : definitions->first_time;
    definitions->last_time =
        last_time > definitions->last_time ? last_time : definitions->last_time;
    for (uint32_t thread = 0; thread < summary->n_threads && is_moved; thread++) {
        add_location(merger, rank, thread, summary->n_events[thread]);
        write_local_definitions(merger, weft_output_get_location(rank, thread), &mappings, summary,
                                offset);
        is_moved = move_events(merger, part, thread, weft_output_get_location(rank, thread));
    }
    weft_mappings_clear(&mappings);
    return is_moved;
}

/* A rank without a journal gets no event file, so that every reader can tell what is missing. */
static bool
add_rank(Merger *merger, uint32_t rank, const WeftRankFiles *files)
{
    WeftJournal journal;

    if (!files->journal) {
        add_location(merger, rank, 0, 0);
        return true;
    }
    if (!weft_journal_open(&journal, files->journal, merger->failure))
        return false;

    WeftPartSummary *summary = weft_part_read_summary(files->part);
    bool is_added = summary
                        ? add_process(merger, rank, &journal, files->part, summary)
                        : weft_fail(merger->failure, WEFT_FAILURE_UNREADABLE, ENOENT, files->part);
    free(summary);
    weft_journal_close(&journal);
    return is_added;
}

static uint64_t
choose_chunk_size(const WeftRankFiles *ranks, uint32_t world_size)
{
    uint64_t size = (uint64_t)world_size * CHUNK_BYTES_PER_RANK;

    for (uint32_t rank = 0; rank < world_size; rank++) {
        WeftJournal journal;
        WeftFailure ignored;
        uint64_t defined = 0;

        if (!ranks[rank].journal || !weft_journal_open(&journal, ranks[rank].journal, &ignored))
            continue;
        for (size_t i = 0;
             i < journal.n_segments && journal.segments[i].stream == WEFT_DEFINITIONS_STREAM; i++)
            defined += journal.segments[i].size;
        size = defined > size ? defined : size;
        weft_journal_close(&journal);
    }
    size = (size / OTF2_CHUNK_SIZE_MIN + 1) * OTF2_CHUNK_SIZE_MIN;
    return size < OTF2_CHUNK_SIZE_MAX ? size : OTF2_CHUNK_SIZE_MAX;
}

bool
weft_merger_run(const WeftRankFiles *ranks, uint32_t world_size, const char *folder,
                WeftFailure *failure)
{
    Merger merger = {.archive =
                         weft_output_open(folder, choose_chunk_size(ranks, world_size), failure),
                     .folder = folder,
                     .failure = failure};
    WeftFailure closing;
    bool is_merged = true;

    if (!merger.archive)
        return false;
    weft_definitions_init(&merger.definitions, world_size);
    OTF2_Archive_SetCreator(merger.archive, PACKAGE_STRING);
    OTF2_Archive_SetProperty(merger.archive, WEFT_PROPERTY_FORMAT, WEFT_ARCHIVE_FORMAT, true);

    OTF2_Archive_OpenDefFiles(merger.archive);
    for (uint32_t rank = 0; rank < world_size && is_merged; rank++)
        is_merged = add_rank(&merger, rank, &ranks[rank]);
    OTF2_Archive_CloseDefFiles(merger.archive);

    OTF2_GlobalDefWriter *writer = OTF2_Archive_GetGlobalDefWriter(merger.archive);
    if (writer && is_merged)
        weft_definitions_write(&merger.definitions, writer);
    is_merged &= weft_output_close(merger.archive, folder, is_merged ? failure : &closing);

    weft_definitions_clear(&merger.definitions);
    weft_registry_clear(&merger.clocks);
    free(merger.clock_offsets);
    return is_merged;
}
