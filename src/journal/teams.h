/* The teams of one process. No thread knows who else is in its team, so this reads them all before
 * any event is written. It takes 16 bytes for each fork. */
#pragma once

#include "base/registry.h"
#include "journal/reader.h"

/* From 1; 0 is none. */
typedef uint32_t WeftLocalTeam;

typedef struct {
    WeftNanoseconds join; /* 0 if it never came to that. */
    WeftLocalTeam team;
} WeftForkFacts;

typedef struct {
    struct {
        WeftForkFacts *items;
        size_t length;
    } * forks; /* by master */
    uint32_t n_threads;
    const uint64_t *n_dropped; /* By master: the forks before its first; or NULL. */
    /* A team is the one of its members in earlier threads, and one more. */
    WeftRegistry links;
} WeftTeams;

WeftTeams weft_teams_find(WeftJournal *journal, const uint64_t *n_dropped);
void weft_teams_clear(WeftTeams *teams);

/* Whether a ring has dropped its fork. */
bool weft_teams_lack_fork(const WeftTeams *teams, const WeftTeamRecord *record);

/* Zeros if there is no such fork. */
WeftForkFacts weft_teams_get_fork(const WeftTeams *teams, const WeftTeamRecord *record);

/* Each team that was forked, as its id, its size and its threads by their numbers. Free the result.
 */
uint32_t *weft_teams_list(const WeftTeams *teams, size_t *n_words);
