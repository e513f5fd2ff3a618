#include "config.h"

#include "journal/room.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum {
    /* Left on the disk besides room for the archive, which is no larger than the journals in full.
     */
    SPARE_BYTES = 1 << 18,
};

size_t
weft_room_round_to_pages(size_t size)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);

    return (size + page - 1) / page * page;
}

/* Passing it would raise SIGXFSZ in the program. */
static uint64_t
get_file_limit(void)
{
    struct rlimit limit;

    return getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY ? limit.rlim_cur
                                                                                   : UINT64_MAX;
}

uint64_t
weft_room_get_free_bytes(int descriptor)
{
    struct statvfs disk;

    return fstatvfs(descriptor, &disk) == 0 && disk.f_blocks > 0
               ? (uint64_t)disk.f_bavail * disk.f_frsize
               : UINT64_MAX;
}

/* The recording ends while its
 * archive still fits on the disk: what all ranks have written is at most what has gone from it, and
 * is otherwise taken to be as much as this one's each. */
uint64_t
weft_room_find(const WeftJournalWriter *journal, uint64_t free_now, int *error)
{
    const uint64_t n_ranks = journal->header->world_size ? journal->header->world_size : 1;
    const uint64_t own_part = journal->launch_limit ? journal->launch_limit / n_ranks : UINT64_MAX;
    const uint64_t share = own_part < get_file_limit() ? own_part : get_file_limit();
    const uint64_t gone = journal->free_at_first > free_now ? journal->free_at_first - free_now : 0;
    const uint64_t in_full = journal->size + journal->shortened;
    const uint64_t written = gone < journal->size * n_ranks ? gone : journal->size * n_ranks;
    const uint64_t kept =
        SPARE_BYTES + (uint64_t)((double)written * (double)in_full / (double)journal->size);
    const uint64_t on_disk = free_now > kept ? (free_now - kept) / 2 / n_ranks : 0;
    const uint64_t in_share = share > in_full ? share - in_full : 0;

    *error = on_disk < in_share ? ENOSPC : EFBIG;
    return on_disk < in_share ? on_disk : in_share;
}

int
weft_room_extend(int descriptor, uint64_t length, size_t size, void **bytes)
{
    int error;

    if (length + size > get_file_limit())
        return EFBIG;
    do
        error = posix_fallocate(descriptor, (off_t)length, (off_t)size);
    while (error == EINTR);
    if (error)
        return error;

    *bytes = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, (off_t)length);
    if (*bytes == MAP_FAILED)
        return errno;
    madvise(*bytes, size, MADV_DONTFORK);
#ifdef MADV_POPULATE_WRITE
    /* Faster than a fault for each page, and a slow disk then stalls here, where it is measured. */
    madvise(*bytes, size, MADV_POPULATE_WRITE);
#endif
    return 0;
}
