#include "config.h"

#include "journal/launcher.h"

#include "base/hash.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>

static long
read_number(const char *variable)
{
    const char *text = getenv(variable);
    char *end = NULL;
    long number = text ? strtol(text, &end, 10) : -1;

    return text && end > text && *end == '\0' && number <= INT32_MAX ? number : -1;
}

bool
weft_launcher_get_rank(int32_t *rank, uint32_t *world_size)
{
    /* The innermost launcher first. A batch script has SLURM_PROCID too, but no step. */
    static const char *const variables[][2] = {
        {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
        {"PMI_RANK", "PMI_SIZE"},
        {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"},
    };

    for (size_t i = 0; i < sizeof variables / sizeof *variables; i++) {
        long own = read_number(variables[i][0]);
        long size = read_number(variables[i][1]);

        if (own >= 0 && own < size) {
            *rank = (int32_t)own;
            *world_size = (uint32_t)size;
            return true;
        }
    }
    return false;
}

/* MPICH's launcher names no launch. But its proxy, at the other end of a socket that it passes
 * down, has the launcher's address and the launch's number on its command line. */
static uint64_t
ask_hydra(void)
{
    struct ucred proxy;
    socklen_t size = sizeof proxy;
    char path[sizeof "/proc/4294967295/cmdline"];
    uint64_t hash = 0;
    bool is_wanted = false;
    char *word = NULL;
    size_t capacity = 0;

    if (getsockopt((int)read_number("PMI_FD"), SOL_SOCKET, SO_PEERCRED, &proxy, &size) != 0)
        return 0;
    snprintf(path, sizeof path, "/proc/%u/cmdline", (unsigned)proxy.pid);

    FILE *words = fopen(path, "re");
    while (words && getdelim(&word, &capacity, '\0', words) > 0) {
        hash = is_wanted ? weft_hash_text(hash ^ WEFT_HASH_START, word) : hash;
        is_wanted = strcmp(word, "--control-port") == 0 || strcmp(word, "--pgid") == 0;
    }
    free(word);
    if (words)
        fclose(words);
    return hash;
}

uint64_t
weft_launcher_get_launch(void)
{
    static const char *const variables[] = {"PMIX_NAMESPACE", "OMPI_MCA_ess_base_jobid"};
    const char *job = getenv("SLURM_JOB_ID");
    const char *step = getenv("SLURM_STEP_ID");
    uint64_t hash = ask_hydra();

    for (size_t i = 0; i < sizeof variables / sizeof *variables && !hash; i++) {
        const char *text = getenv(variables[i]);

        hash = text ? weft_hash_text(WEFT_HASH_START, text) : 0;
    }
    return !hash && job && step
               ? weft_hash_text(weft_hash_number(weft_hash_text(WEFT_HASH_START, job), 0), step)
               : hash;
}
