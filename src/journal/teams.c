#include "config.h"

#include "journal/teams.h"

#include <stdlib.h>

typedef struct {
    WeftLocalTeam earlier;
    uint32_t thread;
    uint32_t number;
} Link;

static bool
has_teams(WeftJournal *journal)
{
    WeftStream stream = weft_journal_get_stream(journal, WEFT_DEFINITIONS_STREAM);

    for (const WeftRecord *record; (record = weft_stream_next(&stream));) {
        if (record->type == WEFT_RECORD_DEFINE_CODE &&
            (record->small & ~WEFT_CODE_IS_ENTRY) == WEFT_CONSTRUCT_PARALLEL)
            return true;
    }
    return false;
}

/* Among those that are kept. It is very large for one that is not. */
static uint32_t
get_position(const WeftTeams *teams, const WeftTeamRecord *record)
{
    return record->fork - (teams->n_dropped && record->master < teams->n_threads
                               ? (uint32_t)teams->n_dropped[record->master]
                               : 0);
}

bool
weft_teams_lack_fork(const WeftTeams *teams, const WeftTeamRecord *record)
{
    return teams->n_dropped && get_position(teams, record) > INT32_MAX;
}

/* NULL for numbers that the journal is too small for. */
static WeftForkFacts *
find_fork(WeftTeams *teams, const WeftJournal *journal, uint32_t master, uint32_t fork)
{
    if (master >= teams->n_threads || fork > journal->size / sizeof(WeftTimeRecord))
        return NULL;
    while (teams->forks[master].length <= fork)
        *WEFT_APPEND(teams->forks[master].items, teams->forks[master].length) = (WeftForkFacts){0};
    return &teams->forks[master].items[fork];
}

static void
read_thread(WeftTeams *teams, WeftJournal *journal, uint32_t thread)
{
    /* With only totals, each thread's first part stands for all. */
    WeftStream stream = weft_journal_get_stream(
        journal, WEFT_FIRST_THREAD_STREAM + thread +
                     (journal->header.totals.are_kept ? WEFT_SEAT_STREAM : 0));
    uint32_t open[UINT8_MAX + 1] = {
        0}; /* Its forks that have not joined; the innermost, if they are more. */
    uint32_t depth = 0;
    uint32_t n_forks = 0;
    Link last = {.number = UINT32_MAX};
    WeftLocalTeam last_team = 0;

    for (const WeftRecord *record; (record = weft_stream_next(&stream));) {
        const WeftTeamRecord *part = WEFT_RECORD_AS(WeftTeamRecord, record);
        WeftForkFacts *fork;

        if (record->type == WEFT_RECORD_FORK) {
            open[(uint8_t)depth++] = n_forks++;
        } else if (record->type == WEFT_RECORD_JOIN && depth > 0 &&
                   (fork = find_fork(teams, journal, thread, open[(uint8_t)--depth]))) {
            fork->join = WEFT_RECORD_AS(WeftTimeRecord, record)->time;
        } else if (record->type == WEFT_RECORD_TEAM &&
                   (fork = find_fork(teams, journal, part->master, get_position(teams, part)))) {
            if (fork->team != last.earlier || record->small != last.number) {
                last = (Link){fork->team, thread, record->small};
                last_team = weft_registry_add(&teams->links, &last, sizeof last) + 1;
            }
            fork->team = last_team;
        }
    }
}

WeftTeams
weft_teams_find(WeftJournal *journal, const uint64_t *n_dropped)
{
    WeftTeams teams = {.n_threads = has_teams(journal) ? journal->n_threads : 0,
                       .n_dropped = n_dropped};

    teams.forks = weft_allocate((size_t)teams.n_threads + 1, sizeof *teams.forks);
    for (uint32_t thread = 0; thread < teams.n_threads; thread++)
        read_thread(&teams, journal, thread);
    return teams;
}

void
weft_teams_clear(WeftTeams *teams)
{
    for (uint32_t thread = 0; thread < teams->n_threads; thread++)
        free(teams->forks[thread].items);
    free(teams->forks);
    weft_registry_clear(&teams->links);
}

WeftForkFacts
weft_teams_get_fork(const WeftTeams *teams, const WeftTeamRecord *record)
{
    const uint32_t position = get_position(teams, record);

    return record->master < teams->n_threads && position < teams->forks[record->master].length
               ? teams->forks[record->master].items[position]
               : (WeftForkFacts){0};
}

static int
compare_numbers(const void *left, const void *right)
{
    const Link *a = left;
    const Link *b = right;

    return (a->number > b->number) - (a->number < b->number);
}

static void
append_team(const WeftTeams *teams, WeftLocalTeam team, uint32_t **words, size_t *n_words)
{
    Link *members = weft_allocate(teams->n_threads, sizeof *members);
    uint32_t size = 0;

    for (WeftLocalTeam link = team; link != 0 && size < teams->n_threads;
         link = members[size++].earlier)
        members[size] = *(const Link *)teams->links.entries[link - 1]->bytes;
    qsort(members, size, sizeof *members, compare_numbers);
    *WEFT_APPEND(*words, *n_words) = team;
    *WEFT_APPEND(*words, *n_words) = size;
    for (uint32_t i = 0; i < size; i++)
        *WEFT_APPEND(*words, *n_words) = members[i].thread;
    free(members);
}

uint32_t *
weft_teams_list(const WeftTeams *teams, size_t *n_words)
{
    bool *is_listed = weft_allocate((size_t)teams->links.length + 1, sizeof *is_listed);
    uint32_t *words = NULL;

    *n_words = 0;
    is_listed[0] = true;
    for (uint32_t master = 0; master < teams->n_threads; master++) {
        for (size_t i = 0; i < teams->forks[master].length; i++) {
            const WeftLocalTeam team = teams->forks[master].items[i].team;

            if (!is_listed[team])
                append_team(teams, team, &words, n_words);
            is_listed[team] = true;
        }
    }
    free(is_listed);
    return words;
}
