#include "config.h"

#include "instrument/mpi/slow/launch.h"

#include "instrument/options.h"
#include "journal/folder.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define VERDICT_NAME ".verdict"

enum {
    MAX_NUMBER_TEXT = 21,
};

static char folder[PATH_MAX - NAME_MAX - 1];
static WeftNanoseconds start_time;

/* Links hold their text even where the program may write no file. */
static void
create_link(const char *directory, const char *suffix, uint64_t number)
{
    const WeftJournalHeader *header = weft_thread.stream.journal->header;
    char text[MAX_NUMBER_TEXT];
    char path[PATH_MAX];

    snprintf(text, sizeof text, "%" PRIu64, number);
    if (snprintf(path, sizeof path, "%s/%" PRIx64 "-%" PRIx64 "-%" PRIx32 "%s", directory,
                 header->launch, header->clock, header->process_id, suffix) < (int)sizeof path &&
        symlink(text, path) != 0)
        errno = 0;
}

static void
announce(void)
{
    if (snprintf(folder, sizeof folder, "%s/%" PRIx64 WEFT_SLOWED_SUFFIX,
                 weft_recorder_get_folder(),
                 weft_thread.stream.journal->header->launch) >= (int)sizeof folder)
        *folder = '\0';
    if (*folder && (mkdir(folder, ACCESSPERMS) == 0 || errno == EEXIST))
        create_link(folder, "", 0);
}

static int
count_announced(void)
{
    DIR *entries = opendir(folder);
    int count = 0;

    for (const struct dirent *entry; entries && (entry = readdir(entries));)
        count += entry->d_name[0] != '.';
    if (entries)
        closedir(entries);
    return count;
}

/* Only one of all who try can create a link, also on NFS. */
static bool
are_all_here(void)
{
    char path[PATH_MAX];
    char verdict = 'n';
    int size = 0;

    weft_mpi.Comm_size(MPI_COMM_WORLD, &size);
    snprintf(path, sizeof path, "%s/" VERDICT_NAME, folder);
    if (!*folder || (symlink(count_announced() == size ? "y" : "n", path) != 0 && errno != EEXIST))
        return false;
    return readlink(path, &verdict, 1) == 1 && verdict == 'y';
}

/* Not every launcher names its launches, so the next may use the same folder. */
static void
clear_folder(void)
{
    DIR *entries = opendir(folder);

    for (const struct dirent *entry; entries && (entry = readdir(entries));)
        unlinkat(dirfd(entries), entry->d_name, 0);
    if (entries)
        closedir(entries);
}

static void
open_link(void)
{
    const WeftSlowNetwork *network = &weft_options.network;
    char text[sizeof WEFT_OMISSION_SLOWED + 2 * (size_t)MAX_NUMBER_TEXT];
    int rank = 0;

    if (!are_all_here() || !weft_link_open()) {
        weft_recorder_define_text(WEFT_RECORD_OMISSION, 0, 0, WEFT_OMISSION_NOT_SLOWED);
        return;
    }
    weft_peers_prepare();
    weft_mpi.Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank == 0)
        clear_folder();
    snprintf(text, sizeof text, WEFT_OMISSION_SLOWED " %" PRIu64 " %" PRIu64, network->latency,
             network->bandwidth);
    weft_recorder_define_text(WEFT_RECORD_OMISSION, 0, 0, text);
}

int
weft_slow_init(WeftSlowCall *slow, int *argc, char ***argv, const int *required, int *provided)
{
    int program_errno = errno;

    if (weft_options.network.is_slowed)
        announce();
    errno = program_errno;

    const int result =
        required ? ((__typeof__(weft_mpi.Init_thread))slow->next)(argc, argv, *required, provided)
                 : ((__typeof__(weft_mpi.Init))slow->next)(argc, argv);
    program_errno = errno;
    if (result == MPI_SUCCESS && weft_options.network.is_slowed)
        open_link();
    start_time = weft_now();
    errno = program_errno;
    return result;
}

int
weft_slow_finalize(WeftSlowCall *slow)
{
    const int program_errno = errno;

    if (weft_options.network.is_timed && start_time > 0 &&
        weft_link_is_open == weft_options.network.is_slowed)
        create_link(weft_recorder_get_folder(), WEFT_SPAN_SUFFIX, weft_now() - start_time);
    if (weft_link_is_open)
        weft_link_close();
    errno = program_errno;
    return ((__typeof__(weft_mpi.Finalize))slow->next)();
}
