/* Chooses which messages or collectives to draw when there are too many.
 *
 * Rows that lie close in time are represented by one of them, so a burst thins out while a lone
 * message stays. Groups are aligned to powers of two and their representatives fixed by a hash:
 * panning keeps the choice, and zooming in only adds to it. The cost follows the budget, not the
 * number of rows. */
#pragma once

#include "analysis/query.h"

typedef struct {
    const WeftScope *scope;
    WeftSpan span;
    const WeftMatch *match; /* If set, only its messages count. */
    GArray *passed;         /* The rows that passed the filter, where there is one. */
    GArray *candidates;
    WeftRow n_rows;
} WeftThinning;

/* The table of collectives has this location. */
#define WEFT_THINNING_COLLECTIVES WEFT_NONE

WeftThinning weft_thinning_begin(const WeftScope *scope, WeftSpan span);
void weft_thinning_clear(WeftThinning *thinning);

/* Offer what is under way during the span, and passes the scope's filter. A filter costs a look at
 * each row. */
void weft_thinning_add_messages(WeftThinning *thinning, WeftLocationId location, WeftSide side);
void weft_thinning_add_collectives(WeftThinning *thinning);

/* An array of at most @budget WeftMessageEnd; all rows, if they are that few. */
GArray *weft_thinning_choose(const WeftThinning *thinning, guint budget);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeftThinning, weft_thinning_clear)
