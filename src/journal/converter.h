/* Turns the events of one process into OTF2 event files. They keep the process's own ids and
 * clock, so this needs no other journal, and any number of processes convert side by side. */
#pragma once

#include "journal/failure.h"
#include "journal/format.h"
#include "journal/pulse.h"

/* Writes a new folder, a part. It is whole once it has its summary. */
bool weft_converter_run(const char *journal_path, const char *part, WeftPulse pulse,
                        WeftFailure *failure);

typedef struct {
    WeftNanoseconds first_time;
    WeftNanoseconds last_time;
    uint32_t is_damaged;
    uint32_t n_threads;
    uint64_t n_events[]; /* per thread */
} WeftPartSummary;

/* Free the result. NULL if the part is not whole. */
WeftPartSummary *weft_part_read_summary(const char *part);

/* As weft_teams_list gives them. Free the words. */
typedef struct {
    uint32_t *words;
    size_t n_words;
} WeftPartTeams;

WeftPartTeams weft_part_read_teams(const char *part, uint32_t n_threads);

/* The event file of a thread. False if the path is too long. */
bool weft_part_get_events_path(const char *part, uint32_t thread, char path[PATH_MAX]);
