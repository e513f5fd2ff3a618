#include "config.h"

#include "journal/launcher.h"

#include "journal/hash.h"

#include <stdlib.h>
#include <string.h>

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

uint64_t
weft_launcher_get_launch(void)
{
    static const char *const variables[] = {"PMIX_NAMESPACE", "OMPI_MCA_ess_base_jobid",
                                            "PMI_JOBID"};

    for (size_t i = 0; i < sizeof variables / sizeof *variables; i++) {
        const char *text = getenv(variables[i]);

        if (text)
            return weft_hash_bytes(WEFT_HASH_START, text, strlen(text));
    }
    return 0;
}
