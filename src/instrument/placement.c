#include "config.h"

#include "instrument/placement.h"

#include "base/cpu-set.h"
#include "base/hash.h"
#include "instrument/options.h"
#include "instrument/small-file.h"
#include "journal/facts.h"

#include <errno.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>

#define SYSTEM "/sys/devices/system/"
#define CGROUPS "/sys/fs/cgroup"

enum {
    MAX_TEXT = 4096,
    MAX_PLACEMENTS = 16,
};

static struct {
    WeftCpuSet *cpus; /* by node */
    unsigned count;
} numa;

static void
note(WeftFactKind kind, uint32_t thread, const char *text)
{
    if (text && *text)
        weft_recorder_define_text(WEFT_RECORD_FACT, (uint16_t)kind, thread, text);
}

static void
note_set(WeftFactKind kind, uint32_t thread, const WeftCpuSet *set)
{
    char *text = malloc(WEFT_CPU_LIST_SIZE);

    if (text)
        weft_cpu_set_write(set, text);
    note(kind, thread, text);
    free(text);
}

/* @text has room for MAX_TEXT, here and below. */
static bool
read_set(const char *path, char *text, WeftCpuSet *set)
{
    weft_small_file_read(path, text, MAX_TEXT);
    *set = weft_cpu_set_read(text);
    return weft_cpu_set_count(set) > 0;
}

static void
read_numa(char *text)
{
    WeftCpuSet nodes;

    read_set(SYSTEM "node/online", text, &nodes);
    for (unsigned node = 0; node < WEFT_MAX_CPUS; node++)
        numa.count = weft_cpu_set_has(&nodes, node) ? node + 1 : numa.count;
    numa.cpus = numa.count > 0 ? calloc(numa.count, sizeof *numa.cpus) : NULL;
    for (unsigned node = 0; numa.cpus && node < numa.count; node++) {
        char path[sizeof SYSTEM "node/node4294967295/cpulist"];

        snprintf(path, sizeof path, SYSTEM "node/node%u/cpulist", node);
        read_set(path, text, &numa.cpus[node]);
    }
}

/* Those of its control group; under Slurm that is the job's, of which a step may have less. */
static bool
read_allowed(char *text, WeftCpuSet *cpus)
{
    static const char *const formats[] = {CGROUPS "%s/cpuset.cpus.effective",
                                          CGROUPS "/cpuset%s/cpuset.effective_cpus"};
    char group[NAME_MAX * 2];
    char path[NAME_MAX * 3];

    weft_small_file_read("/proc/self/cpuset", group, sizeof group);
    group[strcspn(group, "\n")] = '\0';
    if (strstr(group, "/step_"))
        *strstr(group, "/step_") = '\0';
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++) {
        snprintf(path, sizeof path, formats[i], group);
        if (read_set(path, text, cpus))
            return true;
    }
    return read_set(SYSTEM "cpu/online", text, cpus);
}

/* A job may have been given fewer than it could use. */
static void
note_host(char *text)
{
    const char *given = getenv("SLURM_CPUS_ON_NODE");
    const unsigned long n_given = given ? strtoul(given, NULL, 10) : 0;
    WeftCpuSet cpus;
    WeftCpuSet siblings;

    if (!read_allowed(text, &cpus))
        return;

    const unsigned n_allowed = weft_cpu_set_count(&cpus);
    const unsigned n_cpus = n_given > 0 && n_given < n_allowed ? (unsigned)n_given : n_allowed;
    const unsigned per_core =
        read_set(SYSTEM "cpu/cpu0/topology/thread_siblings_list", text, &siblings)
            ? weft_cpu_set_count(&siblings)
            : 1;
    note_set(WEFT_FACT_HOST_CPUS, 0, &cpus);
    snprintf(text, MAX_TEXT, "%u", (n_cpus + per_core - 1) / per_core);
    note(WEFT_FACT_HOST_CORES, 0, text);
}

static void
note_arguments(char *text)
{
    const size_t length = weft_small_file_read("/proc/self/cmdline", text, MAX_TEXT);

    for (size_t i = 0; i + 1 < length; i++)
        text[i] = (char)(text[i] ? text[i] : ' ');
    note(WEFT_FACT_PROGRAM, 0, text);
}

static void
note_variables(char *text)
{
    static const char *const jobs[] = {"SLURM_JOB_ID", "PBS_JOBID", "LSB_JOBID", "FLUX_JOB_ID"};
    static const char *const names[] = {
        "OMP_NUM_THREADS", "OMP_PLACES",    "OMP_PROC_BIND",         "OMP_SCHEDULE",
        "OMP_DYNAMIC",     "OMP_NESTED",    "OMP_MAX_ACTIVE_LEVELS", "OMP_THREAD_LIMIT",
        "OMP_WAIT_POLICY", "OMP_STACKSIZE", "GOMP_CPU_AFFINITY",     "GOMP_SPINCOUNT",
        "KMP_AFFINITY",    "KMP_HW_SUBSET", "KMP_BLOCKTIME"};
    const char *job = NULL;

    for (size_t i = 0; i < sizeof jobs / sizeof *jobs && !job; i++)
        job = getenv(jobs[i]);
    note(WEFT_FACT_JOB, 0, job);
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        const char *value = getenv(names[i]);

        if (value && snprintf(text, MAX_TEXT, "%s=%s", names[i], value) > 0)
            note(WEFT_FACT_VARIABLE, 0, text);
    }
}

void
weft_placement_note_process(void)
{
    char *text = malloc(MAX_TEXT);

    if (!text)
        return;
    note(WEFT_FACT_COMMAND, 0, weft_options.command);
    note_arguments(text);
    note_variables(text);
    note_host(text);
    read_numa(text);
    free(text);
}

void
weft_placement_note_mpi(const char *version)
{
    char text[NAME_MAX];
    size_t length = 0;

    /* MPICH lines its words up with tabs. */
    for (; *version && length + 1 < sizeof text; version++) {
        if (!strchr(" \t", *version) || (length > 0 && text[length - 1] != ' '))
            text[length++] = (char)(*version == '\t' ? ' ' : *version);
    }
    text[length] = '\0';
    note(WEFT_FACT_MPI, 0, text);
}

void
weft_placement_note_thread(WeftThread *thread)
{
    const int program_errno = errno;
    const uint32_t number = thread->stream.id - WEFT_FIRST_THREAD_STREAM;
    WeftCpuSet cpus = {0};
    WeftCpuSet nodes = {0};
    const bool is_known = sched_getaffinity(0, sizeof cpus, (cpu_set_t *)(void *)&cpus) == 0;
    const uint64_t hash = weft_hash_bytes(WEFT_HASH_START, &cpus, sizeof cpus);

    if (is_known && hash != thread->totals.placement &&
        thread->totals.n_placements < MAX_PLACEMENTS) {
        thread->totals.placement = hash;
        thread->totals.n_placements++;
        for (unsigned node = 0; numa.cpus && node < numa.count; node++) {
            if (weft_cpu_set_meets(&cpus, &numa.cpus[node]))
                weft_cpu_set_add(&nodes, node);
        }
        note_set(WEFT_FACT_CPUS, number, &cpus);
        note_set(WEFT_FACT_NUMA, number, &nodes);
    }
    errno = program_errno;
}
