/* Takes out of a stream of events what only the recorder's own housekeeping put there, at moments
 * that differ from rank to rank and would keep their loops from folding. It is for summary timing,
 * in which those moments have no meaning.
 *
 * The recorder's stalls go, and their time counts to what surrounds them. A type size that was left
 * out because it is the same as in the last call from that site is put back. */
#pragma once

#include "pack/event.h"

#include <stdbool.h>

enum {
    WEFT_SIEVE_SITES = 256,
    WEFT_SIEVE_EVENTS = 4, /* A call that leaves its sizes out has no more before its outcome. */
    WEFT_SIEVE_VALUES = 8,
};

/* Set the first three fields, and leave the rest zero. An id that the trace lacks may be any that
 * it does not use. */
typedef struct {
    uint32_t stall_region;
    uint32_t site_attribute;
    uint32_t type_size_attribute;
    uint32_t position; /* of the next event in its call, from 1; 0 outside a call with a site */
    uint64_t site;
    struct WeftSievedSize {
        uint64_t site;
        WeftEventKind kind;
        WeftEventValue size;
    } sizes[WEFT_SIEVE_SITES][WEFT_SIEVE_EVENTS];
    WeftEventValue values[WEFT_SIEVE_VALUES];
} WeftSieve;

/* Whether the event stays. It may point @values to others, which last until the next event. */
bool weft_sieve_pass(WeftSieve *sieve, const WeftEvent *event, WeftEventValues *values);
