/* The sizes and times of a trace's files, which tell whether an index is still of them. */
#pragma once

#include "trace/archive.h"
#include "trace/model.h"

typedef struct {
    guint64 hash;
    guint64 bytes; /* of all event files */
} WeftStamp;

/* Of the anchor, the definitions, the folder of events, and the files of some locations: all of a
 * few hundred, and an even sample of more, since a cluster's file system takes a millisecond for
 * each. The bytes are then an estimate. */
WeftStamp weft_stamp_sample(const WeftArchive *archive, const WeftModel *model);

/* Of all files. @sizes may be NULL, or gets the bytes of each location's events. */
WeftStamp weft_stamp_take(const WeftArchive *archive, const WeftModel *model, guint64 *sizes);
