#include "config.h"

#include "journal/merger.h"

#include "journal/attributes.h"
#include "journal/clock-table.h"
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
    WeftClockTable clocks;
} Merger;

static void
add_location(Merger *merger, uint32_t rank, uint32_t thread, uint64_t n_events)
{
    WeftDefinitions *definitions = &merger->definitions;

    *WEFT_APPEND(definitions->locations, definitions->n_locations) =
        (WeftMergedLocation){n_events, rank, thread};
}

static void
write_local_definitions(Merger *merger, OTF2_LocationRef location, const WeftMappings *mappings,
                        const WeftClockLine *clock)
{
    OTF2_DefWriter *writer = OTF2_Archive_GetDefWriter(merger->archive, location);

    if (!writer)
        return;
    for (unsigned type = 0; type < OTF2_MAPPING_MAX; type++) {
        if (mappings->maps[type])
            OTF2_DefWriter_WriteMappingTable(writer, (OTF2_MappingType)type, mappings->maps[type]);
    }
    /* Always two: libotf2 ignores a single one. */
    for (size_t i = 0; i < 2; i++)
        OTF2_DefWriter_WriteClockOffset(writer, clock->times[i], clock->offsets[i],
                                        clock->deviation);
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

/* Threads come to the recorder in any order. Those of the first thread's largest team are put in
 * the order of their numbers there. Returns the stream of each, and renames them in @teams. */
static uint32_t *
order_threads(WeftPartTeams teams, uint32_t n_threads)
{
    uint32_t *streams = weft_allocate(n_threads, sizeof *streams);
    uint32_t *places = weft_allocate(n_threads, sizeof *places);
    const uint32_t *largest = NULL;
    uint32_t n_placed = 1;

    for (const uint32_t *team = teams.words; team < teams.words + teams.n_words;
         team += 2 + team[1])
        largest = team[2] == 0 && (!largest || team[1] > largest[1]) ? team : largest;
    for (uint32_t i = 0; i < (largest ? largest[1] : 0) + n_threads; i++) {
        const uint32_t stream =
            largest && i < largest[1] ? largest[2 + i] : i - (largest ? largest[1] : 0);

        if (stream != 0 && places[stream] == 0)
            streams[places[stream] = n_placed++] = stream;
    }
    for (uint32_t *team = teams.words; team < teams.words + teams.n_words; team += 2 + team[1]) {
        for (uint32_t i = 0; i < team[1]; i++)
            team[2 + i] = places[team[2 + i]];
    }
    free(places);
    return streams;
}

static bool
add_process(Merger *merger, uint32_t rank, WeftJournal *journal, const char *part,
            const WeftPartSummary *summary)
{
    WeftDefinitions *definitions = &merger->definitions;
    const WeftClockLine clock = weft_clock_table_find(&merger->clocks, &journal->header,
                                                      summary->first_time, summary->last_time + 1);
    const OTF2_TimeStamp first_time = clock.times[0] + (uint64_t)clock.offsets[0];
    const OTF2_TimeStamp last_time = clock.times[1] + (uint64_t)clock.offsets[1];
    const OTF2_StringRef host = weft_registry_add_text(&definitions->strings, journal->header.host);
    bool is_moved = true;

    journal->is_damaged |= summary->is_damaged != 0;

    const WeftPartTeams teams = weft_part_read_teams(part, summary->n_threads);
    uint32_t *streams = order_threads(teams, summary->n_threads);
    WeftMappings mappings = weft_definitions_add_process(definitions, rank, journal, teams);
    definitions->host_of_rank[rank] = weft_registry_add(&definitions->hosts, &host, sizeof host);
    definitions->first_time =
        first_time < definitions->first_time ? first_time : definitions->first_time;
    definitions->last_time =
        last_time > definitions->last_time ? last_time : definitions->last_time;
    for (uint32_t thread = 0; thread < summary->n_threads && is_moved; thread++) {
        add_location(merger, rank, thread, summary->n_events[streams[thread]]);
        write_local_definitions(merger, weft_output_get_location(rank, thread), &mappings, &clock);
        is_moved =
            move_events(merger, part, streams[thread], weft_output_get_location(rank, thread));
    }
    weft_mappings_clear(&mappings);
    free(streams);
    free(teams.words);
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

/* Looks at all journals before any is merged. Returns the size of chunk that their definitions
 * need. */
static uint64_t
survey(const WeftRankFiles *ranks, uint32_t world_size, WeftClockTable *clocks)
{
    uint64_t size = (uint64_t)world_size * CHUNK_BYTES_PER_RANK;
    uint64_t n_threads = 0;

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
        n_threads += journal.n_threads;
        weft_clock_table_add(clocks, &journal);
        weft_journal_close(&journal);
    }
    size = n_threads * CHUNK_BYTES_PER_RANK > size ? n_threads * CHUNK_BYTES_PER_RANK : size;
    size = (size / OTF2_CHUNK_SIZE_MIN + 1) * OTF2_CHUNK_SIZE_MIN;
    return size < OTF2_CHUNK_SIZE_MAX ? size : OTF2_CHUNK_SIZE_MAX;
}

bool
weft_merger_run(const WeftRankFiles *ranks, uint32_t world_size, const char *folder,
                WeftSiteResolver *resolver, WeftRegistry *omissions, WeftFailure *failure)
{
    Merger merger = {.folder = folder, .failure = failure};
    WeftFailure closing;
    bool is_merged = true;

    merger.archive = weft_output_open(folder, survey(ranks, world_size, &merger.clocks), failure);
    if (!merger.archive) {
        weft_clock_table_clear(&merger.clocks);
        return false;
    }
    weft_definitions_init(&merger.definitions, world_size, resolver);
    merger.definitions.realtime_offset = weft_clock_table_get_realtime_offset(&merger.clocks);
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

    for (uint32_t i = 0; i < merger.definitions.omissions.length; i++)
        weft_registry_add_text(omissions, merger.definitions.omissions.entries[i]->bytes);
    weft_definitions_clear(&merger.definitions);
    weft_clock_table_clear(&merger.clocks);
    return is_merged;
}
