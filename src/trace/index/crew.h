/* The processes that build one index together. All that they need is to swap bytes, so MPI stays
 * behind this one function. Every function here is collective. */
#pragma once

#include "trace/bulk.h"

typedef struct WeftCrew WeftCrew;
struct WeftCrew {
    guint32 rank;
    guint32 size;
    /* Each of the others gets its pile of @outgoing, which may be NULL. What they have for this
     * one is added to their piles of @incoming. A crew of one needs no such function. */
    void (*swap)(WeftCrew *crew, const WeftPile *const *outgoing, WeftPile *incoming);
};

#define WEFT_ALONE ((WeftCrew){0, 1})

/* A pile for each rank. */
typedef GArray WeftPiles;

WeftPiles *weft_piles_new(const WeftCrew *crew);

static inline WeftPile *
weft_piles_get(const WeftPiles *piles, guint32 rank)
{
    return &g_array_index(piles, WeftPile, rank);
}

/* Each returns what the others have sent: its own pile to each, the same to all, or one to rank 0.
 */
WeftPiles *weft_crew_swap(WeftCrew *crew, const WeftPiles *outgoing);
WeftPiles *weft_crew_share(WeftCrew *crew, const WeftPile *own);
WeftPiles *weft_crew_gather(WeftCrew *crew, const WeftPile *own);

void weft_crew_sum(WeftCrew *crew, guint64 *numbers, gsize count);

/* Returns FALSE if any has an error in *@error, and gives one to those that have none. */
gboolean weft_crew_agree(WeftCrew *crew, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftPiles, g_array_unref)
