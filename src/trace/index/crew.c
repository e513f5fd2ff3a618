#include "config.h"

#include "trace/index/crew.h"

#include "trace/error.h"

static void
clear_pile(gpointer pile)
{
    weft_pile_clear(pile);
}

WeftPiles *
weft_piles_new(const WeftCrew *crew)
{
    WeftPiles *piles = g_array_new(FALSE, TRUE, sizeof(WeftPile));

    g_array_set_clear_func(piles, clear_pile);
    return g_array_set_size(piles, crew->size);
}

/* The first @count ranks get @piles, at that @stride. */
static WeftPiles *
send(WeftCrew *crew, const WeftPile *piles, guint32 count, gsize stride)
{
    g_autofree const WeftPile **outgoing = g_new0(const WeftPile *, crew->size);
    WeftPiles *incoming = weft_piles_new(crew);

    for (guint32 rank = 0; rank < count; rank++)
        outgoing[rank] = rank == crew->rank ? NULL : &piles[rank * stride];
    if (crew->size > 1)
        crew->swap(crew, outgoing, weft_piles_get(incoming, 0));
    return incoming;
}

WeftPiles *
weft_crew_swap(WeftCrew *crew, const WeftPiles *outgoing)
{
    return send(crew, weft_piles_get(outgoing, 0), crew->size, 1);
}

WeftPiles *
weft_crew_share(WeftCrew *crew, const WeftPile *own)
{
    return send(crew, own, crew->size, 0);
}

WeftPiles *
weft_crew_gather(WeftCrew *crew, const WeftPile *own)
{
    return send(crew, own, 1, 0);
}

void
weft_crew_sum(WeftCrew *crew, guint64 *numbers, gsize count)
{
    g_auto(WeftPile) own = {0};

    weft_pile_append(&own, numbers, count * sizeof *numbers);

    g_autoptr(WeftPiles) others = weft_crew_share(crew, &own);
    for (guint32 rank = 0; rank < crew->size; rank++) {
        const WeftPile *pile = weft_piles_get(others, rank);

        for (gsize i = 0; i < MIN(weft_pile_count(pile, guint64), count); i++)
            numbers[i] += weft_pile_get_rows(pile, guint64)[i];
    }
}

gboolean
weft_crew_agree(WeftCrew *crew, GError **error)
{
    g_auto(WeftPile) own = {0};

    if (*error)
        weft_pile_append(&own, (*error)->message, strlen((*error)->message) + 1);

    g_autoptr(WeftPiles) others = weft_crew_share(crew, &own);
    for (guint32 rank = 0; rank < crew->size && !*error; rank++) {
        if (weft_piles_get(others, rank)->size > 0)
            g_set_error_literal(error, WEFT_ERROR, WEFT_ERROR_FAILED,
                                weft_pile_get_rows(weft_piles_get(others, rank), char));
    }
    return !*error;
}
