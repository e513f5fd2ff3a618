/* The file of a spooled journal, which gets only plain writes.
 *
 * Its descriptor stays open, since that keeps the lock by which others know that the process lives.
 * The program may close it or put another file in its place, so it is checked before each use. */
#pragma once

#include "journal/writer.h"

#include <sys/types.h>

typedef struct {
    WeftJournalWriter *journal;
    int descriptor;
    dev_t device;
    ino_t inode;
    uint64_t length;
    uint64_t n_unweighed; /* The bytes since the disk was last asked. */
    _Atomic uint64_t free_bytes;
    bool is_dirty;
    bool has_failed;                /* It then takes only a new header. */
    WeftNanoseconds last_good_time; /* It has all up to then. */
} WeftOutlet;

/* Creates it with the journal's first page. Returns 0 or an errno. */
int weft_outlet_open(WeftOutlet *outlet, WeftJournalWriter *journal);

/* Before some writes. False if the file has gone. */
bool weft_outlet_prepare(WeftOutlet *outlet);

/* The file is to have at least @length bytes. A failure stops the journal. */
void weft_outlet_write(WeftOutlet *outlet, uint64_t offset, const char *bytes, size_t size,
                       uint64_t length);
void weft_outlet_write_header(WeftOutlet *outlet, const WeftJournalHeader *header);

/* Lets other hosts see what was written, which is all up to @time. */
void weft_outlet_flush(WeftOutlet *outlet, WeftNanoseconds time);

void weft_outlet_disown(const WeftOutlet *outlet);
