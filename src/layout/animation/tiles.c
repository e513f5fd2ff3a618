/* Ranks that are too small to be seen, as tiles: one for each node, or for each few seats. A tile
 * has a stripe for each colour among its ranks, and however rare one is, it can be seen and
 * clicked. */
#include "config.h"

#include "layout/animation/show.h"

#include "layout/crowd.h"

#include <math.h>

#define MIN_SIDE 11.0
#define MAX_HOUSE_SIDE 64.0
#define MIN_STRIPE 2.0
#define GAP 1.0
/* Of the scale of colours: a rank that lies further from its tile's mean gets a stripe. */
#define ODD_HEAT_SHARE 0.2

enum {
    MAX_STRIPES = 6,
};

typedef struct {
    WeftInk ink;
    guint32 count;
    guint32 seat; /* One of them. */
} Stripe;

typedef struct {
    Stripe stripes[MAX_STRIPES];
    guint32 n_stripes;
    guint32 count;
    double heat; /* The sum of their inks. */
} Tile;

typedef struct {
    const WeftStage *stage;
    gboolean is_by_node;
    WeftPoint corner;
    double side;
    guint32 columns;
    guint32 count;
} Tiling;

static Tiling
plan(const WeftStage *stage)
{
    const WeftBox house =
        stage->houses ? g_array_index(stage->houses, WeftHouse, 0).box : (WeftBox){0};
    const double side = stage->pitch * weft_crowd_choose_block(1, MIN_SIDE / stage->pitch);
    const WeftBox view = weft_box_intersect(stage->bounds, weft_box_grow(stage->area, side));

    if (stage->houses && MIN(house.width, house.height) >= MIN_SIDE / 2 &&
        MAX(house.width, house.height) <= MAX_HOUSE_SIDE)
        return (Tiling){stage, TRUE, .count = stage->houses->len};

    /* Tiles keep their ranks while the camera pans. */
    const WeftPoint corner = {view.x - fmod(view.x - stage->bounds.x, side),
                              view.y - fmod(view.y - stage->bounds.y, side)};
    const guint32 columns = (guint32)MAX(ceil((view.x + view.width - corner.x) / side), 1);
    return (Tiling){
        stage, FALSE,   corner,
        side,  columns, columns * (guint32)MAX(ceil((view.y + view.height - corner.y) / side), 1)};
}

/* WEFT_NONE out of view. */
static inline guint32
find_tile(const Tiling *tiling, guint32 seat)
{
    if (tiling->is_by_node)
        return tiling->stage->house_of_seat[seat];

    const WeftPoint centre = tiling->stage->seats[seat].centre;
    const double column = (centre.x - tiling->corner.x) / tiling->side;
    const double row = (centre.y - tiling->corner.y) / tiling->side;
    if (column < 0 || row < 0 || column >= tiling->columns ||
        row * tiling->columns >= tiling->count)
        return WEFT_NONE;
    return (guint32)row * tiling->columns + (guint32)column;
}

static WeftBox
get_box(const Tiling *tiling, guint32 tile)
{
    if (tiling->is_by_node)
        return g_array_index(tiling->stage->houses, WeftHouse, tile).box;

    const guint32 row = tile / tiling->columns;
    const WeftBox box = weft_box_intersect(
        (WeftBox){tiling->corner.x + tile % tiling->columns * tiling->side,
                  tiling->corner.y + row * tiling->side, tiling->side, tiling->side},
        tiling->stage->bounds);
    return (WeftBox){box.x, box.y, MAX(box.width - GAP, GAP), MAX(box.height - GAP, GAP)};
}

/* Colours beyond those that have room share the last stripe. */
static inline void
count_state(Tile *tile, WeftInk ink, guint32 seat)
{
    Stripe *stripe = tile->stripes;

    while (stripe < tile->stripes + tile->n_stripes && stripe->ink != ink)
        stripe++;
    if (stripe == tile->stripes + MAX_STRIPES)
        (--stripe)->ink = WEFT_INK_REST;
    else if (stripe == tile->stripes + tile->n_stripes)
        tile->stripes[tile->n_stripes++] = (Stripe){ink, 0, seat};
    stripe->count++;
}

/* The stripes hold the least and the most for now. */
static inline void
count_heat(Tile *tile, WeftInk ink, guint32 seat)
{
    if (tile->count == 0 || ink < tile->stripes[0].ink)
        tile->stripes[0] = (Stripe){ink, 1, seat};
    if (tile->count == 0 || ink > tile->stripes[1].ink)
        tile->stripes[1] = (Stripe){ink, 1, seat};
    tile->heat += ink;
}

static void
settle_heat(Tile *tile)
{
    const double mean = tile->heat / tile->count;
    const Stripe odd = tile->stripes[tile->stripes[1].ink - mean > mean - tile->stripes[0].ink];

    tile->n_stripes = fabs(odd.ink - mean) > ODD_HEAT_SHARE * WEFT_N_HEAT_LEVELS ? 2 : 1;
    tile->stripes[0] =
        (Stripe){(WeftInk)round(mean), tile->count - (tile->n_stripes - 1), odd.seat};
    tile->stripes[1] = odd;
}

static void
add_tile(const WeftStage *stage, Tile *tile, WeftBox box, WeftScene *scene)
{
    const double least = MIN(MIN_STRIPE, box.height / tile->n_stripes);
    const double per_rank = (box.height - least * tile->n_stripes) / tile->count;

    for (guint32 i = 0; i < tile->n_stripes; i++, box.y += box.height) {
        /* In the order of their inks, so that neighbouring tiles agree. */
        for (guint32 later = i + 1; later < tile->n_stripes; later++) {
            const Stripe stripe = tile->stripes[later];

            if (stripe.ink < tile->stripes[i].ink) {
                tile->stripes[later] = tile->stripes[i];
                tile->stripes[i] = stripe;
            }
        }
        box.height = least + per_rank * tile->stripes[i].count;

        const WeftInk ink = tile->stripes[i].ink;
        WeftShape *shape =
            weft_scene_add_box(scene, ink == WEFT_INK_BACKGROUND ? WEFT_INK_SHADE : ink, box);
        shape->sign = WEFT_SIGN_TILE;
        shape->subject =
            (WeftSubject){WEFT_SUBJECT_LOCATION, stage->seats[tile->stripes[i].seat].location};
    }
}

void
weft_show_add_tiles(WeftShow *show, const WeftInk *inks, WeftScene *scene)
{
    const WeftStage *stage = show->stage;
    const Tiling tiling = plan(stage);
    g_autofree Tile *tiles = g_new0(Tile, tiling.count);

    for (guint32 seat = 0; seat < stage->n_seats; seat++) {
        const guint32 position = find_tile(&tiling, seat);

        if (position == WEFT_NONE)
            continue;
        if (inks)
            count_heat(&tiles[position], inks[seat], seat);
        else
            count_state(&tiles[position], show->states[seat].ink, seat);
        tiles[position].count++;
    }
    for (guint32 i = 0; i < tiling.count; i++) {
        if (tiles[i].count > 0 && inks)
            settle_heat(&tiles[i]);
        if (tiles[i].count > 0)
            add_tile(stage, &tiles[i], get_box(&tiling, i), scene);
        show->tally.per_tile = MAX(show->tally.per_tile, tiles[i].count);
    }
    show->tally.are_tiles_nodes = tiling.is_by_node;
}
