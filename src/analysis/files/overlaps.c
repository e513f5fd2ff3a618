#include "config.h"

#include "analysis/files/overlaps.h"

enum {
    /* Shared among the writes of a file. Of each, only the first are looked at. */
    MAX_PIECES = 1 << 19,
    LEAST_PIECES = 4,
};

typedef struct {
    guint64 first;
    guint64 end;
    WeftVisit *visit;
    WeftOpenFileId group; /* Its handle; WEFT_NONE for all that one rank opened alone. */
} Piece;

static int
compare_pieces(gconstpointer left, gconstpointer right)
{
    const Piece *a = left;
    const Piece *b = right;

    return a->group != b->group ? WEFT_COMPARE(a->group, b->group)
                                : WEFT_COMPARE(a->first, b->first);
}

static void
add_pieces(const WeftFileMap *map, Piece piece, guint most, GArray *pieces)
{
    const WeftStripe *stripes = weft_file_map_get_stripes(map, piece.visit);

    for (guint32 i = 0; i < piece.visit->n_stripes && most > 0; i++) {
        for (guint64 j = 0; j < stripes[i].count && most > 0; j++, most--) {
            piece.first = stripes[i].offset + j * stripes[i].stride;
            piece.end = piece.first + stripes[i].length;
            g_array_append_val(pieces, piece);
        }
    }
}

static void
meet(const Piece *piece, const Piece *earlier)
{
    if (earlier && earlier->end > piece->first && earlier->visit->rank != piece->visit->rank &&
        (piece->group != WEFT_NONE ||
         weft_span_overlaps(piece->visit->span, earlier->visit->span))) {
        piece->visit->rival = earlier->visit->rank;
        earlier->visit->rival = piece->visit->rank;
    }
}

/* Of the pieces before, it is enough to know the one that reaches furthest, and the same among
 * those of other ranks than that one's. */
static void
sweep(const GArray *pieces)
{
    const Piece *furthest = NULL;
    const Piece *other = NULL;

    for (guint i = 0; i < pieces->len; i++) {
        const Piece *piece = &g_array_index(pieces, Piece, i);

        if (furthest && furthest->group != piece->group)
            furthest = other = NULL;
        meet(piece, furthest);
        meet(piece, other);
        if (!furthest || piece->end >= furthest->end) {
            other = furthest && furthest->visit->rank != piece->visit->rank ? furthest : other;
            furthest = piece;
        } else if (furthest->visit->rank != piece->visit->rank &&
                   (!other || piece->end >= other->end)) {
            other = piece;
        }
    }
}

void
weft_overlaps_mark(const WeftFileMap *map, const WeftModel *model, GArray *visits)
{
    g_autoptr(GArray) pieces = g_array_new(FALSE, FALSE, sizeof(Piece));

    for (guint i = 0; i < visits->len; i++) {
        WeftVisit *visit = &g_array_index(visits, WeftVisit, i);
        const WeftCommunicatorId id = model->open_files[visit->access->file].communicator;
        const gboolean is_shared = id != WEFT_NONE && model->communicators[id].n_members > 1;

        if (visit->access->is_write && !visit->is_rough)
            add_pieces(
                map, (Piece){.visit = visit, .group = is_shared ? visit->access->file : WEFT_NONE},
                MAX(MAX_PIECES / visits->len, LEAST_PIECES), pieces);
    }
    g_array_sort(pieces, compare_pieces);
    sweep(pieces);
}
