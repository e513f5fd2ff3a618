#include "config.h"

#include "journal/salvage.h"

#include "journal/reader.h"
#include "journal/spool-format.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    CHUNK_BYTES = 1 << 20,
};

static bool
copy(int from, uint64_t offset, int to, uint64_t place, uint64_t size)
{
    char *chunk = weft_allocate(1, CHUNK_BYTES);
    bool is_copied = true;

    for (uint64_t done = 0; done < size && is_copied; done += CHUNK_BYTES) {
        const size_t length = size - done < CHUNK_BYTES ? size - done : CHUNK_BYTES;

        is_copied = pread(from, chunk, length, (off_t)(offset + done)) == (ssize_t)length &&
                    pwrite(to, chunk, length, (off_t)(place + done)) == (ssize_t)length;
    }
    free(chunk);
    return is_copied;
}

static bool
copy_slots(int spool, int journal, uint64_t page)
{
    struct stat own;
    struct stat other;
    WeftSlotHeader slot;

    if (fstat(spool, &own) != 0 || fstat(journal, &other) != 0)
        return false;
    for (uint64_t offset = page;
         pread(spool, &slot, sizeof slot, (off_t)offset) == sizeof slot && slot.size > 0 &&
         slot.size < (uint64_t)own.st_size && slot.place <= (uint64_t)(own.st_size + other.st_size);
         offset += page + slot.size) {
        if (slot.place >= page && !copy(spool, offset + page, journal, slot.place, slot.size))
            return false;
    }
    return copy(spool, 0, journal, 0, sizeof(WeftJournalHeader));
}

/* The path comes from a file, so what lies there must prove to be this journal's own spool. */
static bool
find_spool(const char *journal_path, const WeftJournalHeader *header, char *path)
{
    const int journal = open(journal_path, O_RDONLY | O_CLOEXEC);
    const bool is_read =
        journal >= 0 && pread(journal, path, WEFT_SPOOL_PATH_SIZE - 1, WEFT_SPOOL_PATH_OFFSET) > 0;
    struct stat own = {0};
    struct stat spool;
    WeftJournalHeader other;
    WeftFailure failure;

    if (journal >= 0) {
        fstat(journal, &own);
        close(journal);
    }
    return is_read && lstat(path, &spool) == 0 && S_ISREG(spool.st_mode) &&
           (spool.st_ino != own.st_ino || spool.st_dev != own.st_dev) &&
           weft_journal_read_header(path, &other, &failure) && other.clock == header->clock &&
           other.start_time == header->start_time && other.process_id == header->process_id &&
           !weft_journal_is_live(path);
}

void
weft_salvage_spool(const char *journal_path)
{
    char path[WEFT_SPOOL_PATH_SIZE] = "";
    WeftJournalHeader header;
    WeftFailure failure;

    if (!weft_journal_read_header(journal_path, &header, &failure) ||
        !(header.traits & WEFT_JOURNAL_IS_SPOOLED) || !find_spool(journal_path, &header, path))
        return;

    const int spool = open(path, O_RDONLY | O_CLOEXEC);
    const int journal = open(journal_path, O_WRONLY | O_CLOEXEC);
    /* What follows a write that failed would have a gap before it. */
    const bool is_done =
        spool >= 0 && journal >= 0 &&
        (header.stop_cause != WEFT_STOP_NONE || copy_slots(spool, journal, header.first_segment));

    if (spool >= 0)
        close(spool);
    if (journal >= 0 && close(journal) == 0 && is_done)
        unlink(path);
}
