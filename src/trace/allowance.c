#include "config.h"

#include "trace/allowance.h"

#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    WAITING_THREADS = 16,
    /* A thread's stack and its arena of malloc count against limits on memory. */
    BYTES_PER_WAITING_THREAD = 256 << 20,
};

static atomic_uint most_threads;
static atomic_uint_fast64_t most_memory;
static WeftAllowance of_own_groups;

/* The word at @position of a file, if it is a number above 0. "max" and -1 stand for no limit. */
static double
read_limit(const char *folder, const char *name, guint position)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *text = NULL;
    double number = 0;

    if (!g_file_get_contents(path, &text, NULL, NULL))
        return INFINITY;

    char *rest = text;
    for (guint i = 0; i <= position; i++)
        number = g_ascii_strtod(rest, &rest);
    return number > 0 ? number : INFINITY;
}

static void
limit_cores(WeftAllowance *allowance, double quota, double period)
{
    if (isfinite(quota) && isfinite(period))
        allowance->cores = MIN(allowance->cores, quota / period);
}

static void
apply_group(WeftAllowance *allowance, const char *folder)
{
    static const char *const memories[] = {"memory.max", "memory.high", "memory.limit_in_bytes"};

    limit_cores(allowance, read_limit(folder, "cpu.max", 0), read_limit(folder, "cpu.max", 1));
    limit_cores(allowance, read_limit(folder, "cpu.cfs_quota_us", 0),
                read_limit(folder, "cpu.cfs_period_us", 0));
    for (guint i = 0; i < G_N_ELEMENTS(memories); i++) {
        const double bytes = read_limit(folder, memories[i], 0);

        if (bytes < (double)allowance->memory)
            allowance->memory = (guint64)bytes;
    }
}

WeftAllowance
weft_allowance_of_groups(const char *membership, const char *mounts)
{
    WeftAllowance allowance = {INFINITY, G_MAXUINT64};
    g_auto(GStrv) lines = g_strsplit(membership, "\n", -1);

    for (char **line = lines; *line; line++) {
        g_auto(GStrv) fields = g_strsplit(*line, ":", 3);

        /* Version 2 names no controller; in version 1 each has a mount of its own. */
        if (g_strv_length(fields) < 3 ||
            (*fields[1] && !strstr(fields[1], "cpu") && !strstr(fields[1], "memory")))
            continue;
        for (char *cut = fields[2] + strlen(fields[2]); cut; cut = strrchr(fields[2], '/')) {
            *cut = '\0';

            g_autofree char *folder = g_build_filename(mounts, fields[1], fields[2], NULL);
            apply_group(&allowance, folder);
        }
    }
    return allowance;
}

static void
read_own_groups(void)
{
    g_autofree char *membership = NULL;

    g_file_get_contents("/proc/self/cgroup", &membership, NULL, NULL);
    of_own_groups = weft_allowance_of_groups(membership ? membership : "", "/sys/fs/cgroup");
}

static const WeftAllowance *
get_own_groups(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, read_own_groups);
    return &of_own_groups;
}

void
weft_allowance_limit_threads(guint most)
{
    most_threads = most;
}

void
weft_allowance_limit_memory(guint64 bytes)
{
    most_memory = bytes;
}

guint
weft_allowance_count_threads(void)
{
    const guint asked = most_threads;
    cpu_set_t allowed;
    const guint n_cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                              ? (guint)CPU_COUNT(&allowed)
                              : g_get_num_processors();

    return (guint)MIN(ceil(get_own_groups()->cores), asked ? MIN(asked, n_cores) : n_cores);
}

guint
weft_allowance_count_waiting_threads(void)
{
    const guint asked = most_threads;
    const guint working = weft_allowance_count_threads();
    const guint64 affordable = weft_allowance_get_memory() / BYTES_PER_WAITING_THREAD;
    const guint waiting = (guint)MIN(affordable, WAITING_THREADS);

    return MAX(working, asked ? MIN(asked, waiting) : waiting);
}

guint64
weft_allowance_get_memory(void)
{
    const guint64 asked = most_memory;
    guint64 memory = (guint64)sysconf(_SC_PHYS_PAGES) * (guint64)sysconf(_SC_PAGESIZE);
    struct rlimit limit;

    if (getrlimit(RLIMIT_DATA, &limit) == 0)
        memory = MIN(memory, limit.rlim_cur);
    if (getrlimit(RLIMIT_AS, &limit) == 0)
        memory = MIN(memory, limit.rlim_cur);
    memory = MIN(memory, get_own_groups()->memory);
    return asked ? MIN(asked, memory) : memory;
}
