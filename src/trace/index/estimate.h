#pragma once

#include "trace/archive.h"
#include "trace/model.h"

typedef struct {
    guint64 index;  /* Bytes. */
    guint64 report; /* What that would add. */
} WeftIndexEstimate;

/* From the first events of a few locations. @sizes has the bytes of each one's events. */
WeftIndexEstimate weft_index_estimate_make(const WeftArchive *archive, const WeftModel *model,
                                           const guint64 *sizes);
