/* Chooses which messages or collectives to draw when there are too many.
 *
 * Rows that lie close in time are represented by one of them, so a burst thins out while a lone
 * message stays. Groups are aligned to powers of two and their representatives fixed by a hash:
 * panning keeps the choice, and zooming in only adds to it. The cost follows the budget, not the
 * number of rows. */
#pragma once

#include "layout/scene.h"
#include "trace/message-table.h"

typedef struct {
    const WeftModel *model;
    WeftSpan span;
    GArray *candidates;
    WeftRow n_rows;
} WeftThinning;

/* The table of collectives has this location. */
#define WEFT_THINNING_COLLECTIVES WEFT_NONE

WeftThinning weft_thinning_begin(const WeftModel *model, WeftSpan span);
void weft_thinning_clear(WeftThinning *thinning);

/* Offer what is under way during the span. */
void weft_thinning_add_messages(WeftThinning *thinning, WeftLocationId location, WeftSide side);
void weft_thinning_add_collectives(WeftThinning *thinning);

/* An array of at most @budget WeftMessageEnd; all rows, if they are that few. */
GArray *weft_thinning_choose(const WeftThinning *thinning, guint budget);

/* What the shapes of a message or a transfer stand for, and their ink. */
static inline WeftSubject
weft_message_get_subject(const WeftMessage *message)
{
    return (WeftSubject){.kind = message->send.side == WEFT_TRANSFERS ? WEFT_SUBJECT_TRANSFER
                                                                      : WEFT_SUBJECT_MESSAGE,
                         .location = message->send.location,
                         .row = message->send.row};
}

static inline WeftInk
weft_message_get_ink(const WeftMessage *message)
{
    return message->send.side == WEFT_TRANSFERS ? WEFT_INK_TRANSFER : WEFT_INK_MESSAGE;
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeftThinning, weft_thinning_clear)
