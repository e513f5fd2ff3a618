#include "config.h"

#include "journal/converter.h"

#include "journal/event-writer.h"
#include "journal/folder.h"
#include "journal/output.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#define SUMMARY_NAME "summary-1"

static size_t
get_summary_size(uint32_t n_threads)
{
    return sizeof(WeftPartSummary) + n_threads * sizeof(uint64_t);
}

static bool
get_summary_path(const char *part, const char *suffix, char path[PATH_MAX])
{
    return snprintf(path, PATH_MAX, "%s/" SUMMARY_NAME "%s", part, suffix) < PATH_MAX;
}

bool
weft_part_get_events_path(const char *part, uint32_t thread, char path[PATH_MAX])
{
    return snprintf(path, PATH_MAX, "%s/" WEFT_ARCHIVE_NAME "/%u.evt", part, thread) < PATH_MAX;
}

static bool
write_summary(const WeftPartSummary *summary, const char *part, WeftFailure *failure)
{
    char temporary[PATH_MAX];
    char path[PATH_MAX];

    if (!get_summary_path(part, ".new", temporary) || !get_summary_path(part, "", path))
        return weft_fail(failure, WEFT_FAILURE_UNWRITABLE, ENAMETOOLONG, part);

    FILE *file = fopen(temporary, "wbe");
    if (!file)
        return weft_fail(failure, WEFT_FAILURE_UNWRITABLE, errno, temporary);

    bool is_written = fwrite(summary, get_summary_size(summary->n_threads), 1, file) == 1;
    if (fclose(file) != 0 || !is_written || rename(temporary, path) != 0)
        return weft_fail(failure, WEFT_FAILURE_UNWRITABLE, errno, path);
    return true;
}

WeftPartSummary *
weft_part_read_summary(const char *part)
{
    char path[PATH_MAX];
    FILE *file = get_summary_path(part, "", path) ? fopen(path, "rbe") : NULL;
    WeftPartSummary *summary = NULL;
    struct stat status;

    if (!file)
        return NULL;
    if (fstat(fileno(file), &status) == 0 && (size_t)status.st_size > sizeof *summary) {
        summary = weft_allocate(1, (size_t)status.st_size);
        if (fread(summary, (size_t)status.st_size, 1, file) != 1 ||
            get_summary_size(summary->n_threads) != (size_t)status.st_size) {
            free(summary);
            summary = NULL;
        }
    }
    fclose(file);
    return summary;
}

static bool
write_events(WeftJournal *journal, const char *part, WeftPulse pulse, WeftPartSummary *summary,
             WeftFailure *failure)
{
    OTF2_Archive *archive = weft_output_open(part, OTF2_CHUNK_SIZE_MIN, failure);

    if (!archive)
        return false;

    OTF2_Archive_OpenEvtFiles(archive);
    for (uint32_t thread = 0; thread < journal->n_threads; thread++) {
        OTF2_EvtWriter *events = OTF2_Archive_GetEvtWriter(archive, thread);

        if (!events)
            break;

        WeftNanoseconds last_time = weft_event_writer_write_thread(journal, thread, pulse, events);
        summary->last_time = last_time > summary->last_time ? last_time : summary->last_time;
        OTF2_EvtWriter_GetNumberOfEvents(events, &summary->n_events[thread]);
        OTF2_Archive_CloseEvtWriter(archive, events);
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

    WeftPartSummary *summary = weft_allocate(1, get_summary_size(journal.n_threads));
    summary->first_time = journal.header.start_time;
    summary->n_threads = journal.n_threads;

    bool is_done = write_events(&journal, part, pulse, summary, failure);
    summary->is_damaged = journal.is_damaged;
    is_done = is_done && write_summary(summary, part, failure);
    free(summary);
    weft_journal_close(&journal);
    return is_done;
}
