#include "config.h"

#include "journal/outlet.h"

#include "journal/room.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    FILE_MODE = 0666,
    /* Programs and shells name low numbers for their own. */
    LEAST_DESCRIPTOR = 200,
    /* Asking a parallel file system for its room goes to all its servers. */
    MAX_UNWEIGHED_BYTES = 1 << 24,
};

static bool
is_own(const WeftOutlet *outlet)
{
    struct stat status;

    return fstat(outlet->descriptor, &status) == 0 && status.st_dev == outlet->device &&
           status.st_ino == outlet->inode;
}

static int
attach(WeftOutlet *outlet, int flags)
{
    const int low = open(outlet->journal->path, O_WRONLY | O_CLOEXEC | flags, FILE_MODE);
    struct stat status = {0};

    if (low < 0)
        return errno;

    const int high = fcntl(low, F_DUPFD_CLOEXEC, LEAST_DESCRIPTOR);
    if (high >= 0)
        close(low);
    outlet->descriptor = high >= 0 ? high : low;
    flock(outlet->descriptor, LOCK_EX | LOCK_NB);
    fstat(outlet->descriptor, &status);
    outlet->device = status.st_dev;
    outlet->inode = status.st_ino;
    return 0;
}

/* Returns 0 or an errno. */
static int
write_all(int descriptor, uint64_t offset, const char *bytes, size_t size)
{
    while (size > 0) {
        const ssize_t count = pwrite(descriptor, bytes, size, (off_t)offset);

        if (count == 0 || (count < 0 && errno != EINTR))
            return count == 0 ? ENOSPC : errno;
        if (count > 0) {
            bytes += count;
            offset += (uint64_t)count;
            size -= (size_t)count;
        }
    }
    return 0;
}

int
weft_outlet_open(WeftOutlet *outlet, WeftJournalWriter *journal)
{
    *outlet = (WeftOutlet){journal, .length = journal->header->first_segment,
                           .last_good_time = journal->header->start_time};

    int error = attach(outlet, O_CREAT | O_EXCL);
    if (error)
        return error;
    error = write_all(outlet->descriptor, 0, (const char *)journal->header, outlet->length);
    outlet->free_bytes = weft_room_get_free_bytes(outlet->descriptor);
    if (error) {
        close(outlet->descriptor);
        unlink(journal->path);
    }
    return error;
}

static void
fail(WeftOutlet *outlet, int error)
{
    outlet->has_failed = true;
    weft_journal_writer_fail(outlet->journal, error);
}

bool
weft_outlet_prepare(WeftOutlet *outlet)
{
    const int error = is_own(outlet) ? 0 : attach(outlet, 0);

    if (error)
        fail(outlet, error);
    return error == 0;
}

void
weft_outlet_write(WeftOutlet *outlet, uint64_t offset, const char *bytes, size_t size,
                  uint64_t length)
{
    int error = 0;

    if (size == 0 || outlet->has_failed)
        return;
    /* First, or a reader would find a segment that is cut short. */
    if (length > outlet->length && offset + size < length &&
        ftruncate(outlet->descriptor, (off_t)length) != 0)
        error = errno;
    error = error ? error : write_all(outlet->descriptor, offset, bytes, size);
    if (error) {
        fail(outlet, error);
        return;
    }

    const uint64_t growth = length > outlet->length ? length - outlet->length : 0;
    outlet->length += growth;
    outlet->is_dirty = true;
    outlet->n_unweighed += growth;
    outlet->free_bytes -= growth < outlet->free_bytes ? growth : outlet->free_bytes;
    if (outlet->n_unweighed > MAX_UNWEIGHED_BYTES) {
        outlet->free_bytes = weft_room_get_free_bytes(outlet->descriptor);
        outlet->n_unweighed = 0;
    }
}

void
weft_outlet_write_header(WeftOutlet *outlet, const WeftJournalHeader *header)
{
    write_all(outlet->descriptor, 0, (const char *)header, sizeof *header);
    outlet->is_dirty = true;
}

/* NFS sends what it has cached when any descriptor is closed, and tells of a full disk only then.
 */
void
weft_outlet_flush(WeftOutlet *outlet, WeftNanoseconds time)
{
    const int other = outlet->is_dirty ? fcntl(outlet->descriptor, F_DUPFD_CLOEXEC, 0) : -1;

    outlet->is_dirty = false;
    if (other >= 0 && close(other) != 0 && errno != EINTR)
        fail(outlet, errno);
    if (!outlet->has_failed)
        outlet->last_good_time = time;
}

void
weft_outlet_disown(const WeftOutlet *outlet)
{
    if (is_own(outlet))
        close(outlet->descriptor);
}
