#include "config.h"

#include "journal/merged-process.h"

#include "journal/clock-table.h"
#include "journal/folder.h"
#include "journal/output.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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

bool
weft_merged_process_open(WeftMergedProcess *process, const char *journal_path, const char *part,
                         WeftBundle *bundle, WeftFailure *failure)
{
    WeftJournal journal;

    *process = (WeftMergedProcess){.summary = weft_part_read_summary(part)};
    if (!process->summary)
        return weft_fail(failure, WEFT_FAILURE_UNREADABLE, ENOENT, part);
    if (!weft_journal_open(&journal, journal_path, failure))
        return false;

    const WeftPartTeams teams = weft_part_read_teams(part, process->summary->n_threads);
    journal.is_damaged |= process->summary->is_damaged != 0;
    journal.n_threads = process->summary->n_threads;
    process->rank = weft_journal_header_get_rank(&journal.header);
    process->start = weft_journal_header_get_start(&journal.header);
    process->streams = order_threads(teams, process->summary->n_threads);
    process->description = weft_description_make(&journal, teams, bundle);
    free(teams.words);
    weft_journal_close(&journal);
    return true;
}

void
weft_merged_process_clear(WeftMergedProcess *process)
{
    weft_description_clear(&process->description);
    free(process->summary);
    free(process->streams);
    *process = (WeftMergedProcess){0};
}

uint32_t
weft_answers_get_id(const WeftByteReader *answers, WeftEntryId entry)
{
    WeftByteReader answer = answers[entry];

    return (uint32_t)weft_read_number(&answer);
}

static WeftClockLine
find_clock_line(const WeftMergedProcess *process, const WeftByteReader *answers)
{
    const WeftByteReader *answer = &answers[process->description.clock];
    WeftClockCorrection correction = {0};

    if (weft_byte_reader_get_left(answer) == sizeof correction)
        memcpy(&correction, answer->at, sizeof correction);
    return weft_clock_correction_apply(&correction, process->summary->first_time,
                                       process->summary->last_time + 1);
}

static void
make_maps(const WeftBytes *uses, const WeftByteReader *answers, OTF2_IdMap **maps)
{
    for (WeftByteReader next = weft_byte_reader_of(uses->data, uses->length); next.at < next.end;) {
        OTF2_IdMap **ids = &maps[weft_read_number(&next)];
        const uint64_t local = weft_read_number(&next);
        const uint32_t global = weft_answers_get_id(answers, (WeftEntryId)weft_read_number(&next));
        uint64_t known = UINT64_MAX;

        if (!*ids)
            *ids = OTF2_IdMap_Create(OTF2_ID_MAP_SPARSE, 1);
        /* The first counts; libotf2 would take a second as an error. */
        if (OTF2_IdMap_GetGlobalIdSave(*ids, local, &known) != OTF2_SUCCESS)
            OTF2_IdMap_AddIdPair(*ids, local, global);
    }
}

static void
write_location(OTF2_Archive *archive, OTF2_LocationRef location, OTF2_IdMap *const *maps,
               const WeftClockLine *clock)
{
    OTF2_DefWriter *writer = OTF2_Archive_GetDefWriter(archive, location);

    if (!writer)
        return;
    for (unsigned type = 0; type < OTF2_MAPPING_MAX; type++) {
        if (maps[type])
            OTF2_DefWriter_WriteMappingTable(writer, (OTF2_MappingType)type, maps[type]);
    }
    /* Always two: libotf2 ignores a single one. */
    for (size_t i = 0; i < 2; i++)
        OTF2_DefWriter_WriteClockOffset(writer, clock->times[i], clock->offsets[i],
                                        clock->deviation);
    OTF2_Archive_CloseDefWriter(archive, writer);
}

/* The archive's chunks grow with its ranks, and libotf2 fills each up in memory. But a file that
 * fits in one is the same for any size, so a process uses the size that it needs itself. */
static bool
write_definitions(const WeftMergedProcess *process, const WeftByteReader *answers,
                  const char *folder, WeftFailure *failure)
{
    OTF2_Archive *archive = weft_output_join(folder, process->description.chunk_size, failure);
    const WeftClockLine clock = find_clock_line(process, answers);
    OTF2_IdMap *maps[OTF2_MAPPING_MAX] = {0};

    if (!archive)
        return false;
    make_maps(&process->description.uses, answers, maps);
    OTF2_Archive_OpenDefFiles(archive);
    for (uint32_t thread = 0; thread < process->summary->n_threads; thread++)
        write_location(archive, weft_output_get_location(process->rank, thread), maps, &clock);
    OTF2_Archive_CloseDefFiles(archive);
    for (unsigned type = 0; type < OTF2_MAPPING_MAX; type++)
        OTF2_IdMap_Free(maps[type]);
    return weft_output_close(archive, folder, failure);
}

bool
weft_merged_process_write(const WeftMergedProcess *process, const WeftByteReader *answers,
                          const char *part, const char *folder, WeftFailure *failure)
{
    char from[PATH_MAX];
    char to[PATH_MAX];

    if (!write_definitions(process, answers, folder, failure))
        return false;
    for (uint32_t thread = 0; thread < process->summary->n_threads; thread++) {
        errno = ENAMETOOLONG;
        if (!weft_part_get_events_path(part, process->streams[thread], from) ||
            snprintf(to, sizeof to, "%s/" WEFT_ARCHIVE_NAME "/%" PRIu64 ".evt", folder,
                     weft_output_get_location(process->rank, thread)) >= PATH_MAX ||
            rename(from, to) != 0)
            return weft_fail(failure, WEFT_FAILURE_UNWRITABLE, errno, folder);
    }
    return true;
}

void
weft_merged_process_report(const WeftMergedProcess *process, const WeftByteReader *answers,
                           WeftBundle *report)
{
    const WeftClockLine clock = find_clock_line(process, answers);
    const uint64_t first_time = clock.times[0] + (uint64_t)clock.offsets[0];
    WeftBytes bytes = {0};

    weft_bytes_put_number(&bytes, process->rank);
    weft_bytes_put_number(&bytes, weft_answers_get_id(answers, process->description.host));
    weft_bytes_put_number(&bytes, first_time);
    weft_bytes_put_number(&bytes, clock.times[1] + (uint64_t)clock.offsets[1] - first_time);
    for (uint32_t thread = 0; thread < process->summary->n_threads; thread++) {
        const WeftEntryId *texts = process->description.facts[process->streams[thread]].texts;

        weft_bytes_put_number(&bytes, process->summary->n_events[process->streams[thread]]);
        for (WeftFactKind kind = 0; kind < WEFT_N_THREAD_FACTS; kind++)
            weft_bytes_put_number(&bytes, texts[kind] == WEFT_NO_ENTRY
                                              ? 0
                                              : weft_answers_get_id(answers, texts[kind]) + 1);
    }
    weft_bundle_add(report, &(WeftBundleEntry){WEFT_ENTRY_PROCESS, .bytes = bytes.data,
                                               .size = bytes.length, .rank = process->rank,
                                               .note = process->start});
    weft_bytes_clear(&bytes);
}
