#include "config.h"

#include "journal/converter.h"

#include "journal/event-file.h"
#include "journal/event-writer.h"
#include "journal/folder.h"
#include "journal/output.h"
#include "journal/piece-file.h"
#include "journal/samples.h"
#include "journal/unrolling.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#define SUMMARY_NAME "summary-1"
#define TEAMS_NAME "teams-1"

enum {
    FOLDER_MODE = 0777,
};

static size_t
get_summary_size(uint32_t n_threads)
{
    return sizeof(WeftPartSummary) + n_threads * sizeof(uint64_t);
}

bool
weft_part_get_events_path(const char *part, uint32_t thread, char path[PATH_MAX])
{
    return snprintf(path, PATH_MAX, "%s/" WEFT_ARCHIVE_NAME "/%u.evt", part, thread) < PATH_MAX;
}

static bool
write_file(const char *part, const char *name, const void *bytes, size_t size, WeftFailure *failure)
{
    char temporary[PATH_MAX];
    char path[PATH_MAX];

    if (snprintf(temporary, PATH_MAX, "%s/%s.new", part, name) >= PATH_MAX ||
        snprintf(path, PATH_MAX, "%s/%s", part, name) >= PATH_MAX)
        return weft_fail(failure, WEFT_FAILURE_UNWRITABLE, ENAMETOOLONG, part);

    FILE *file = fopen(temporary, "wbe");
    if (!file)
        return weft_fail(failure, WEFT_FAILURE_UNWRITABLE, errno, temporary);

    bool is_written = fwrite(bytes, size, 1, file) == 1;
    if (fclose(file) != 0 || !is_written || rename(temporary, path) != 0)
        return weft_fail(failure, WEFT_FAILURE_UNWRITABLE, errno, path);
    return true;
}

/* NULL, with a size of 0, if it is missing or empty. */
static void *
read_file(const char *part, const char *name, size_t *size)
{
    char path[PATH_MAX];
    FILE *file =
        snprintf(path, PATH_MAX, "%s/%s", part, name) < PATH_MAX ? fopen(path, "rbe") : NULL;
    struct stat status;
    void *bytes = file && fstat(fileno(file), &status) == 0 && status.st_size > 0
                      ? weft_allocate(1, (size_t)status.st_size)
                      : NULL;

    *size =
        bytes && fread(bytes, (size_t)status.st_size, 1, file) == 1 ? (size_t)status.st_size : 0;
    if (file)
        fclose(file);
    if (*size > 0)
        return bytes;
    free(bytes);
    return NULL;
}

WeftPartSummary *
weft_part_read_summary(const char *part)
{
    size_t size;
    WeftPartSummary *summary = read_file(part, SUMMARY_NAME, &size);

    if (size > sizeof *summary && get_summary_size(summary->n_threads) == size)
        return summary;
    free(summary);
    return NULL;
}

WeftPartTeams
weft_part_read_teams(const char *part, uint32_t n_threads)
{
    size_t size;
    WeftPartTeams teams = {read_file(part, TEAMS_NAME, &size)};

    /* As far as it makes sense. */
    for (const size_t n_words = size / sizeof *teams.words; teams.n_words + 2 < n_words;) {
        const uint32_t *team = &teams.words[teams.n_words];
        bool is_whole = team[1] > 0 && team[1] <= n_words - teams.n_words - 2;

        for (uint32_t i = 0; is_whole && i < team[1]; i++)
            is_whole = team[2 + i] < n_threads;
        if (!is_whole)
            break;
        teams.n_words += 2 + (size_t)team[1];
    }
    return teams;
}

static void
note_time(WeftPartSummary *summary, WeftNanoseconds time)
{
    summary->last_time = time > summary->last_time ? time : summary->last_time;
}

/* They take the place of the event files, so that merging is the same for both. */
static bool
write_pieces(WeftJournal *journal, const char *part, WeftPulse pulse, WeftPartSummary *summary,
             WeftFailure *failure)
{
    char path[PATH_MAX];

    errno = ENAMETOOLONG;
    if (snprintf(path, PATH_MAX, "%s/" WEFT_ARCHIVE_NAME, part) >= PATH_MAX ||
        mkdir(part, FOLDER_MODE) != 0 || mkdir(path, FOLDER_MODE) != 0)
        return weft_fail(failure, WEFT_FAILURE_UNWRITABLE, errno, part);
    for (uint32_t thread = 0; thread < journal->n_threads; thread++) {
        WeftNanoseconds last_time;

        if (!weft_part_get_events_path(part, thread, path))
            return weft_fail(failure, WEFT_FAILURE_UNWRITABLE, ENAMETOOLONG, part);
        if (!weft_piece_file_write(journal, thread, pulse, path, &last_time, failure))
            return false;
        note_time(summary, last_time);
    }
    return true;
}

/* What its threads' events need beside their own records. */
typedef struct {
    WeftUnrolling unrolling;
    WeftThreadSamples *samples;
    WeftTeams teams;
} Asides;

static bool
write_events(WeftJournal *journal, const Asides *asides, const char *part, WeftPulse pulse,
             WeftPartSummary *summary, WeftFailure *failure)
{
    OTF2_Archive *archive = weft_output_open(part, OTF2_CHUNK_SIZE_MIN, failure);

    if (!archive)
        return false;

    OTF2_Archive_OpenEvtFiles(archive);
    for (uint32_t thread = 0; thread < journal->n_threads; thread++) {
        WeftEventFile file;

        if (!weft_event_file_open(&file, archive, thread))
            break;

        WeftThreadWriter *writer =
            weft_thread_writer_new(&journal->header, &asides->teams, thread, &file.output);
        weft_thread_writer_set_samples(writer, asides->samples[thread].items,
                                       asides->samples[thread].length);
        weft_thread_writer_write(
            writer, weft_journal_get_stream(journal, WEFT_FIRST_THREAD_STREAM + thread),
            weft_unrolling_get_pauses(&asides->unrolling, journal), true);
        weft_thread_writer_end(writer, pulse);
        note_time(summary, weft_thread_writer_get_time(writer));
        weft_thread_writer_free(writer);
        summary->n_events[thread] = weft_event_file_close(&file);
    }
    OTF2_Archive_CloseEvtFiles(archive);
    return weft_output_close(archive, part, failure);
}

bool
weft_converter_run(const char *journal_path, const char *part, WeftPulse pulse,
                   WeftFailure *failure)
{
    WeftJournal journal;

    if (!weft_journal_open(&journal, journal_path, failure))
        return false;

    Asides asides = {weft_unrolling_begin(&journal)};
    asides.teams = weft_teams_find(&journal, asides.unrolling.n_forks);
    asides.samples = weft_journal_list_samples(&journal);

    WeftPartSummary *summary = weft_allocate(1, get_summary_size(journal.n_threads));
    summary->first_time = journal.header.start_time;
    summary->n_threads = journal.n_threads;

    size_t n_words;
    uint32_t *words = weft_teams_list(&asides.teams, &n_words);
    bool is_done = journal.header.packing
                       ? write_pieces(&journal, part, pulse, summary, failure)
                       : write_events(&journal, &asides, part, pulse, summary, failure);
    summary->is_damaged = journal.is_damaged;
    is_done =
        is_done &&
        (n_words == 0 || write_file(part, TEAMS_NAME, words, n_words * sizeof *words, failure)) &&
        write_file(part, SUMMARY_NAME, summary, get_summary_size(summary->n_threads), failure);
    free(words);
    weft_teams_clear(&asides.teams);
    weft_thread_samples_free(asides.samples, journal.n_threads);
    weft_unrolling_clear(&asides.unrolling);
    free(summary);
    weft_journal_close(&journal);
    return is_done;
}
