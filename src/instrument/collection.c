#include "config.h"

#include "instrument/collection.h"

#include "journal/folder.h"
#include "journal/roster.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The shell stands between the launcher and `weft`, so that the rank's status is 0 even if that
 * crashes or cannot be started on this host. */
#define SHELL "/bin/sh"
#define SCRIPT "exec </dev/null >/dev/null 2>&1; \"$@\"; exit 0"
#define PRELOAD_PREFIX "LD_PRELOAD="

static struct {
    char program[PATH_MAX];
    uint32_t fan_out;
    uint64_t home;
    WeftRoster roster;
    bool is_enrolled;
    const char *journal;
} collection;

void
weft_collection_prepare(void)
{
    const char *text = getenv(WEFT_VARIABLE_COLLECTOR);
    char *rest = NULL;

    if (!text)
        return;
    collection.fan_out = (uint32_t)strtoul(text, &rest, 10);
    collection.home = strtoull(rest, &rest, 10);
    if (*rest == ' ' && collection.fan_out >= WEFT_MIN_FAN_OUT)
        snprintf(collection.program, sizeof collection.program, "%s", rest + 1);
}

void
weft_collection_enrol(const char *journals_folder, const char *journal,
                      const WeftJournalHeader *header)
{
    const int program_errno = errno;

    collection.is_enrolled =
        *collection.program && header->launch != 0 && header->rank >= 0 &&
        weft_roster_init(&collection.roster, journals_folder, header->launch,
                         (uint32_t)header->rank, header->world_size, collection.fan_out) &&
        weft_roster_enrol(&collection.roster, collection.home);
    if (collection.is_enrolled)
        weft_roster_name_journal(&collection.roster, journal);
    errno = program_errno;
}

/* What the program has left open must end now, as it would have: another may wait for that. */
static bool
close_all_at_exec(void)
{
    DIR *descriptors = opendir("/proc/self/fd");

    if (!descriptors)
        return false;
    for (const struct dirent *entry; (entry = readdir(descriptors));) {
        const int descriptor = (int)strtol(entry->d_name, NULL, 10);

        if (descriptor > STDERR_FILENO)
            fcntl(descriptor, F_SETFD, FD_CLOEXEC);
    }
    closedir(descriptors);
    return true;
}

/* Timers and pending signals outlive an exec, but their handlers do not. */
static void
ignore_programs_signals(void)
{
    for (int number = 1; number < NSIG; number++) {
        struct sigaction action;
        const bool ends_launch = number == SIGHUP || number == SIGINT || number == SIGTERM;

        if (number == SIGCHLD || sigaction(number, NULL, &action) != 0)
            continue;
        if (!ends_launch || action.sa_handler != SIG_DFL)
            signal(number, SIG_IGN);
    }
}

static char **
dup_environment(void)
{
    size_t count = 0;

    while (environ && environ[count])
        count++;

    char **kept = calloc(count + 1, sizeof *kept);
    for (size_t i = 0, n_kept = 0; kept && i < count; i++) {
        if (strncmp(environ[i], PRELOAD_PREFIX, strlen(PRELOAD_PREFIX)) != 0)
            kept[n_kept++] = environ[i];
    }
    return kept;
}

/* Unlike waiting for a child, this ends the program's other threads at once, frees its memory, and
 * makes its journal final. */
static void
become_collector(void)
{
    char fan_out[sizeof "--fan-out=4294967295"];
    const char *arguments[] = {"sh",      "-c",        SCRIPT,  "sh", collection.program,
                               "recover", "--as-rank", fan_out, "--", collection.journal,
                               NULL};
    char **environment = dup_environment();

    snprintf(fan_out, sizeof fan_out, "--fan-out=%u", collection.fan_out);
    if (environment && access(collection.program, X_OK) == 0 && close_all_at_exec()) {
        /* In glibc this is the very flush with which exit ends. */
        fcloseall();
        ignore_programs_signals();
        execve(SHELL, (char *const *)(uintptr_t)arguments, environment);
    }
    free(environment);
}

/* The launcher must learn of a failure at once. */
static void
take_exit(int status, void *unused)
{
    if (status == 0)
        become_collector();
    weft_roster_abandon(&collection.roster);
}

/* On the host of `weft record` alone, that does the same with less ado. A handler that is added
 * this late runs after all others, and after all destructors. */
void
weft_collection_follow_exit(const char *journal, bool has_finalized)
{
    if (!collection.is_enrolled || !weft_roster_is_spread(&collection.roster))
        return;
    collection.journal = journal;
    if (!has_finalized || on_exit(take_exit, NULL) != 0)
        weft_roster_abandon(&collection.roster);
}
