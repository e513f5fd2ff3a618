/* The processes that finish a recording together. The first does what one alone would, and deals
 * out to the others all that takes a step for each journal. */
#pragma once

#include "journal/failure.h"
#include "journal/format.h"
#include "trace/collection/collector.h"

/* The transport finds a process by the upper half of an address. All zeros is this one alone, with
 * all its cores. */
typedef struct {
    WeftTransport *transport;
    guint32 n_others;
} WeftSquad;

static inline guint32
weft_squad_get_process(WeftTreeAddress address)
{
    return (guint32)(address >> 32);
}

/* The others do this until the first dismisses them. */
void weft_squad_serve(const WeftSquad *squad, guint32 process);
void weft_squad_dismiss(const WeftSquad *squad);

typedef struct {
    gboolean is_read;
    WeftFailureKind failure;
    int error_number;
    WeftJournalHeader header;
} WeftReadHeader;

/* One for each path. Free the result. */
WeftReadHeader *weft_squad_read_headers(const WeftSquad *squad, const GPtrArray *journals);

/* @collection has all the journals, and @hosts tells for each where it was written. */
gboolean weft_squad_collect(const WeftSquad *squad, const WeftCollection *collection,
                            const guint64 *hosts, guint32 fan_out, GError **error);

void weft_squad_remove(const WeftSquad *squad, const GPtrArray *paths);
