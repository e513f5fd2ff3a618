/* Writes the definitions of an archive or a packed run into another archive. */
#pragma once

#include "trace/archive.h"
#include "trace/id-map.h"

/* What is new in the copy. */
typedef struct {
    WeftIdMap n_events; /* by location */
    guint64 first_time;
    guint64 last_time;
    gboolean is_shorter; /* Those times replace the clock's. */
    gboolean is_part;    /* It lacks the run's end, or some ranks. */
} WeftCopyFacts;

/* The size of chunk that the largest of them needs. */
guint64 weft_definition_writer_measure(const WeftArchive *source);

/* Failures show when the archive is closed. */
void weft_definition_writer_run(const WeftArchive *source, const WeftCopyFacts *facts,
                                OTF2_Archive *archive);
