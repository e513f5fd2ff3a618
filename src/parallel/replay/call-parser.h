/* Gives the MPI calls of one location in order. A call that a callback made comes before the call
 * that ran it. Of a call that failed or never returned, only that is left which others depend on.
 */
#pragma once

#include "parallel/replay/part.h"

typedef struct WeftCallParser WeftCallParser;

enum {
    /* No call has more actions. */
    WEFT_ACTION_BITS = 22,
};

WeftCallParser *weft_call_parser_new(WeftReplayPart *part, WeftLocationId location);
void weft_call_parser_free(WeftCallParser *parser);

/* Fills in @call, or returns FALSE at the end. Requests still have the trace's own ids. */
gboolean weft_call_parser_next(WeftCallParser *parser, WeftReplayCall *call);
gboolean weft_call_parser_is_damaged(const WeftCallParser *parser);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftCallParser, weft_call_parser_free)
