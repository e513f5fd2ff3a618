/* A spool is the header of its journal, and then slots. Each is a page that begins with this, and a
 * segment. */
#pragma once

#include "journal/format.h"

typedef struct {
    uint64_t size;  /* of the segment */
    uint64_t place; /* Its offset in the journal; 0 while the slot is free. */
} WeftSlotHeader;

static inline const char *
weft_header_page_get_spool(const WeftJournalHeader *page)
{
    return (const char *)page + WEFT_SPOOL_PATH_OFFSET;
}
