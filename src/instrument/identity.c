#include "config.h"

#include "instrument/identity.h"

#include "base/hash.h"
#include "instrument/small-file.h"
#include "journal/launcher.h"
#include "journal/writer.h"

#include <sys/resource.h>
#include <unistd.h>

enum {
    SMALL_FILE_BYTES = 256,
};

static uint64_t
hash_file(uint64_t hash, const char *path)
{
    char bytes[SMALL_FILE_BYTES];

    return weft_hash_bytes(hash, bytes, weft_small_file_read(path, bytes, sizeof bytes));
}

static uint64_t
hash_host(void)
{
    char host[WEFT_HOST_NAME_SIZE] = "";

    gethostname(host, sizeof host - 1);
    return weft_hash_text(WEFT_HASH_START, host);
}

void
weft_identity_describe(WeftJournalHeader *header)
{
    /* Containers on one host have names of their own, but share its clock. */
    uint64_t boot = hash_file(WEFT_HASH_START, "/proc/sys/kernel/random/boot_id");

    gethostname(header->host, sizeof header->host - 1);
    header->process_id = (uint32_t)getpid();
    header->clock =
        hash_file(boot == WEFT_HASH_START ? hash_host() : boot, "/proc/self/timens_offsets");
    header->realtime_offset = (int64_t)(weft_read_clock(CLOCK_REALTIME) - weft_now());
    header->launch = weft_launcher_get_launch();
    if (!weft_launcher_get_rank(&header->rank, &header->world_size))
        header->rank = WEFT_NOBODY;
}

uint64_t
weft_identity_of_process(void)
{
    return weft_hash_number(weft_hash_number(hash_host(), (uint64_t)getpid()), weft_now());
}

bool
weft_identity_may_write_files(void)
{
    struct rlimit limit;

    return getrlimit(RLIMIT_FSIZE, &limit) != 0 || limit.rlim_cur > 2 * (rlim_t)PATH_MAX;
}
