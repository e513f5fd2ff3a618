#include "config.h"

#include "journal/roster.h"

#include "base/hash.h"
#include "base/memory.h"
#include "journal/folder.h"
#include "journal/format.h"
#include "journal/number-link.h"

#include <dirent.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define SPREAD_NAME "spread"
#define FIRST_NAME "first"

enum {
    NUMBER_SIZE = sizeof "4294967295",
};

uint64_t
weft_roster_get_host(void)
{
    char host[WEFT_HOST_NAME_SIZE] = "";

    gethostname(host, sizeof host - 1);
    return weft_hash_text(WEFT_HASH_START, host);
}

/* Ranks that disagree on the fan-out would wait for each other for ever. In folders of their own,
 * each root finds that some are missing. */
bool
weft_roster_init(WeftRoster *roster, const char *journals, uint64_t launch, uint32_t rank,
                 uint32_t world_size, uint32_t fan_out)
{
    *roster = (WeftRoster){"", launch, rank, world_size, fan_out, weft_roster_get_host()};
    return snprintf(roster->folder, sizeof roster->folder, "%s/%" PRIx64 "-%u" WEFT_TREE_SUFFIX,
                    journals, launch, fan_out) < (int)sizeof roster->folder;
}

static const char *
get_path(const WeftRoster *roster, const char *name, char path[PATH_MAX])
{
    snprintf(path, PATH_MAX, "%s/%s", roster->folder, name);
    return path;
}

static const char *
get_host_path(const WeftRoster *roster, const char *name, char path[PATH_MAX])
{
    snprintf(path, PATH_MAX, "%s/host-%" PRIx64 "/%s", roster->folder, roster->host, name);
    return path;
}

static const char *
get_seat_path(const WeftRoster *roster, char path[PATH_MAX])
{
    char seat[NUMBER_SIZE];

    snprintf(seat, sizeof seat, "%u", roster->rank);
    return get_host_path(roster, seat, path);
}

/* Of the range of that @width which holds @rank. */
static const char *
get_range_path(const WeftRoster *roster, uint64_t width, uint64_t rank, char path[PATH_MAX])
{
    snprintf(path, PATH_MAX, "%s/range-%" PRIu64 "-%" PRIu64, roster->folder, width, rank / width);
    return path;
}

static bool
claim(const WeftRoster *roster, const char *path)
{
    return weft_number_link_create(path, roster->rank);
}

static WeftTreeAddress
read_claim(const char *path)
{
    return (WeftTreeAddress)weft_number_link_read(path, (long long)WEFT_NO_ADDRESS);
}

void
weft_roster_abandon(const WeftRoster *roster)
{
    char path[PATH_MAX];

    claim(roster, get_path(roster, WEFT_ABANDONED_NAME, path));
}

bool
weft_roster_enrol(const WeftRoster *roster, uint64_t home)
{
    char path[PATH_MAX];

    mkdir(roster->folder, ACCESSPERMS);
    mkdir(get_host_path(roster, "", path), ACCESSPERMS);

    /* A seat that is taken is of an earlier launch with the same name. */
    if (!claim(roster, get_seat_path(roster, path))) {
        weft_roster_abandon(roster);
        return false;
    }
    if (!claim(roster, get_host_path(roster, FIRST_NAME, path)))
        return true;
    if (roster->host != home)
        claim(roster, get_path(roster, SPREAD_NAME, path));
    for (uint64_t width = 1; claim(roster, get_range_path(roster, width, roster->rank, path)) &&
                             width < roster->world_size;)
        width *= roster->fan_out;
    return true;
}

void
weft_roster_leave(const WeftRoster *roster)
{
    char path[PATH_MAX];

    unlink(get_seat_path(roster, path));
}

static const char *
get_journal_link(const WeftRoster *roster, WeftTreeAddress rank, char path[PATH_MAX])
{
    snprintf(path, PATH_MAX, "%s/journal-%" PRIu64, roster->folder, rank);
    return path;
}

void
weft_roster_name_journal(const WeftRoster *roster, const char *journal)
{
    char path[PATH_MAX];

    if (symlink(journal, get_journal_link(roster, roster->rank, path)) != 0)
        weft_roster_abandon(roster);
}

bool
weft_roster_find_journal(const WeftRoster *roster, WeftTreeAddress rank, char journal[PATH_MAX])
{
    char path[PATH_MAX];
    const ssize_t length = readlink(get_journal_link(roster, rank, path), journal, PATH_MAX - 1);

    journal[length > 0 ? length : 0] = '\0';
    return length > 0;
}

bool
weft_roster_is_spread(const WeftRoster *roster)
{
    char path[PATH_MAX];

    return read_claim(get_path(roster, SPREAD_NAME, path)) != WEFT_NO_ADDRESS;
}

static int
compare_addresses(const void *left, const void *right)
{
    const WeftTreeAddress a = *(const WeftTreeAddress *)left;
    const WeftTreeAddress b = *(const WeftTreeAddress *)right;

    return (a > b) - (a < b);
}

static bool
join_host(const WeftRoster *roster, WeftTreePlace *place)
{
    char path[PATH_MAX];
    DIR *seats = opendir(get_host_path(roster, "", path));
    WeftTreeAddress *ranks = NULL;
    size_t n_ranks = 0;
    size_t position = 0;

    *WEFT_APPEND(ranks, n_ranks) = read_claim(get_host_path(roster, FIRST_NAME, path));
    for (const struct dirent *seat; seats && (seat = readdir(seats));) {
        char *end;
        const WeftTreeAddress rank = strtoull(seat->d_name, &end, 10);

        if (*end == '\0' && rank != ranks[0])
            *WEFT_APPEND(ranks, n_ranks) = rank;
    }
    if (seats)
        closedir(seats);
    qsort(ranks + 1, n_ranks - 1, sizeof *ranks, compare_addresses);
    while (position < n_ranks && ranks[position] != roster->rank)
        position++;

    const bool is_seated = position < n_ranks && ranks[0] != WEFT_NO_ADDRESS;
    if (is_seated)
        weft_tree_place_join(place, ranks, n_ranks, position, roster->fan_out);
    free(ranks);
    return is_seated;
}

static bool
join_ranges(const WeftRoster *roster, WeftTreePlace *place)
{
    char path[PATH_MAX];

    for (uint64_t part = 1; part < roster->world_size; part *= roster->fan_out) {
        const uint64_t width = part * roster->fan_out;
        const uint64_t first = roster->rank - roster->rank % width;
        const WeftTreeAddress leader = read_claim(get_range_path(roster, width, first, path));

        if (leader != roster->rank) {
            place->parent = leader;
            return leader != WEFT_NO_ADDRESS;
        }
        for (uint64_t rank = first; rank < first + width && rank < roster->world_size;
             rank += part) {
            const WeftTreeAddress child = read_claim(get_range_path(roster, part, rank, path));

            if (child != WEFT_NO_ADDRESS && child != roster->rank)
                *WEFT_APPEND(place->children, place->n_children) = child;
        }
    }
    return true;
}

bool
weft_roster_find_place(const WeftRoster *roster, WeftTreePlace *place)
{
    *place = (WeftTreePlace){roster->rank, WEFT_NO_ADDRESS};
    return join_host(roster, place) &&
           (place->parent != WEFT_NO_ADDRESS || join_ranges(roster, place));
}
