/* Lets through the events of a part of a run, so that they make a valid archive.
 *
 * The model of the whole tells what belongs together. A message stays only if both its ends lie in
 * the part, and a collective only if all of it does, so any reader pairs the rest rightly. What
 * these need from outside, such as a receive's posting or a call's return, moves to the edge. */
#pragma once

#include "trace/catalog.h"
#include "trace/event-source.h"
#include "trace/excerpt.h"

typedef struct WeftExcerptSieve WeftExcerptSieve;

WeftExcerptSieve *weft_excerpt_sieve_new(const WeftModel *whole, const WeftExcerpt *excerpt,
                                         const WeftCatalog *catalog);
void weft_excerpt_sieve_free(WeftExcerptSieve *sieve);

/* Whether it leaves out the run's end, or some ranks. */
gboolean weft_excerpt_sieve_makes_part(const WeftExcerptSieve *sieve);

/* The locations must come in their order. */
void weft_excerpt_sieve_pour(WeftExcerptSieve *sieve, WeftEventSource *source,
                             WeftLocationId location, WeftEventOutput *output,
                             WeftProgress *progress);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftExcerptSieve, weft_excerpt_sieve_free)
