/* The whole life of a message, from both its ends; or of one end that found no other. */
#pragma once

#include "analysis/scope.h"

typedef struct {
    WeftMessageEnd end;    /* The send or transfer, if there is one. */
    WeftLocationId sender; /* WEFT_NONE for a receive that got nothing and names no source. */
    WeftLocationId receiver;
    /* Each may be WEFT_NEVER. A blocking call posts when it is entered and completes when it is
     * left. A transfer needs no receive, and counts as posted when it starts. */
    WeftTicks sent;
    WeftTicks send_completed;
    WeftTicks posted;
    WeftTicks received;
    WeftCommunicatorId communicator; /* may be WEFT_NONE, like the tag, if nothing was sent */
    WeftTag tag;
    guint64 bytes;
    WeftEndTraits traits[WEFT_N_SIDES];
} WeftExchange;

typedef enum {
    WEFT_PHASE_NOT_BEGUN,
    WEFT_PHASE_AWAITED,    /* The receive is posted, and nothing is sent yet. */
    WEFT_PHASE_EARLY,      /* It is sent, and its receive is not posted yet. */
    WEFT_PHASE_SENDING,    /* Both are posted, and neither has completed. */
    WEFT_PHASE_IN_FLIGHT,  /* The send has completed. */
    WEFT_PHASE_UNRECEIVED, /* It is sent, and the trace has no receive for it. */
    WEFT_PHASE_COMPLETED,
} WeftPhase;

/* FALSE for an end that was cancelled, or whose other end is not recorded. */
gboolean weft_exchange_get(const WeftModel *model, WeftMessageEnd end, WeftExchange *exchange);

/* For a receive alone: WeftExchange.posted. */
WeftTicks weft_exchange_get_posting(const WeftModel *model, WeftMessageEnd receive);

WeftPhase weft_exchange_get_phase(const WeftExchange *exchange, WeftTicks time);

/* Whatever its time. What is not known of it passes a filter only if that does not ask for it. */
gboolean weft_exchange_is_in_scope(const WeftExchange *exchange, const WeftScope *scope);
