/* A regular decomposition: blocks in a frame of halos. Its two longest sides lie in the picture,
 * and the others make slices. */
#include "config.h"

#include "layout/patterns/swap.h"

#include "layout/crowd.h"

#include <glib/gi18n.h>
#include <math.h>

#define MAX_CELL 220.0
#define MAX_ASPECT 3.0
#define MIN_DETAILED_CELL 16.0
#define GAP_SHARE 0.04
#define HALO_SHARE 0.1
#define MIN_HALO 3.0
#define MAX_HALO 14.0
#define SLICE_GAP 0.3 /* in cells */
#define BAR_HEIGHT 6.0
#define STALE_OPACITY 0.35
#define TRACK_OPACITY 0.7
#define OUTLIER_GAP 6.0

enum {
    ACROSS,
    DOWN,
    N_SIDES,
};

typedef struct {
    const WeftPlay *play;
    const WeftGrid *grid;
    guint axes[N_SIDES]; /* WEFT_NONE where there is none. */
    guint32 sizes[N_SIDES];
    guint32 n_slices;
    guint32 columns;     /* of slices */
    gboolean is_wrapped; /* A long row, cut into slices. */
    gboolean is_exact;
    WeftPoint cell;
    WeftPoint pitch; /* of slices */
    WeftPoint origin;
    double halo;
    double mean_load;
    WeftTicks most_load;
} Board;

static void
choose_axes(Board *board)
{
    const WeftGrid *grid = board->grid;

    for (guint side = 0; side < N_SIDES; side++) {
        board->axes[side] = WEFT_NONE;
        board->sizes[side] = 1;
        for (guint i = 0; i < grid->n_dimensions; i++) {
            if ((side == ACROSS || i != board->axes[ACROSS]) &&
                grid->dimensions[i].size >= board->sizes[side]) {
                board->axes[side] = i;
                board->sizes[side] = grid->dimensions[i].size;
            }
        }
    }
    board->n_slices = board->play->pattern->parts->len / board->sizes[ACROSS] / board->sizes[DOWN];
    board->is_exact = board->play->pattern->basis == WEFT_BASIS_PROGRAM &&
                      grid->extents[board->axes[ACROSS]] > 0 &&
                      (board->axes[DOWN] == WEFT_NONE || grid->extents[board->axes[DOWN]] > 0);
    if (board->sizes[DOWN] == 1 && !board->is_exact) {
        const guint32 length = board->sizes[ACROSS];

        board->sizes[ACROSS] = length <= 2 * WEFT_N_SERIES
                                   ? length
                                   : weft_stage_count_columns(board->play->area, length,
                                                              (WeftPoint){1, 1 + SLICE_GAP});
        board->n_slices = (length + board->sizes[ACROSS] - 1) / board->sizes[ACROSS];
        board->is_wrapped = TRUE;
    }
}

static Board
set_up(const WeftPlay *play)
{
    Board board = {play, &play->pattern->grid};
    const WeftBox area = weft_box_grow(play->area, -WEFT_PLAY_LINE / 3);
    double aspect = 1;

    choose_axes(&board);
    if (board.is_exact && board.axes[DOWN] != WEFT_NONE)
        aspect = CLAMP((double)board.grid->extents[board.axes[ACROSS]] / board.sizes[ACROSS] /
                           ((double)board.grid->extents[board.axes[DOWN]] / board.sizes[DOWN]),
                       1 / MAX_ASPECT, MAX_ASPECT);

    const double gap = board.n_slices > 1 ? SLICE_GAP : 0;
    const WeftPoint slice = {board.sizes[ACROSS] * aspect + gap, board.sizes[DOWN] + gap};
    board.columns = board.is_wrapped ? 1 : weft_stage_count_columns(area, board.n_slices, slice);

    const guint32 rows = (board.n_slices + board.columns - 1) / board.columns;
    const double label =
        board.n_slices > 1 && !board.is_wrapped && area.height / rows > 4 * WEFT_PLAY_LINE
            ? WEFT_PLAY_LINE
            : 0;
    const double scale = CLAMP(MIN(area.width / (board.columns * slice.x - gap),
                                   (area.height - rows * label) / (rows * slice.y - gap)),
                               1e-3, MAX_CELL * play->area.width / play->frame.width);
    board.cell = (WeftPoint){scale * aspect, scale};
    board.pitch = (WeftPoint){slice.x * scale, slice.y * scale + label};
    board.origin =
        (WeftPoint){area.x + (area.width - board.columns * board.pitch.x + gap * scale) / 2,
                    area.y + (area.height - rows * board.pitch.y + gap * scale) / 2 + label};
    board.halo = MIN(board.cell.x, board.cell.y) * HALO_SHARE;
    if (board.is_exact)
        board.halo = MAX(board.halo / 2, (double)board.grid->halo_width * board.cell.x *
                                             board.sizes[ACROSS] /
                                             (double)board.grid->extents[board.axes[ACROSS]]);
    board.halo = CLAMP(board.halo, MIN_HALO, MAX_HALO);
    board.most_load =
        weft_pattern_get_part(play->pattern,
                              weft_pattern_find_heaviest(play->pattern, &board.mean_load))
            ->load;
    return board;
}

static WeftPoint
locate_slice(const Board *board, guint32 slice)
{
    const guint32 row = slice / board->columns;

    return (WeftPoint){board->origin.x + slice % board->columns * board->pitch.x,
                       board->origin.y + row * board->pitch.y};
}

/* Where it starts along that side and how long it is, in cells of the mean size. */
static WeftPoint
measure_side(const Board *board, guint32 part, const guint32 *coordinates, guint side)
{
    const WeftPart *own = weft_pattern_get_part(board->play->pattern, part);
    const guint axis = board->axes[side];

    if (axis == WEFT_NONE)
        return (WeftPoint){0, 1};
    if (!board->is_exact)
        return (WeftPoint){coordinates[axis] % board->sizes[side], 1};

    const double unit = (double)board->sizes[side] / (double)board->grid->extents[axis];
    const double start = MIN((double)own->starts[axis] * unit, board->sizes[side]);
    return (WeftPoint){start, MIN((double)own->counts[axis] * unit, board->sizes[side] - start)};
}

/* The first block of each slice also names it. */
static WeftBox
place_block(const Board *board, guint32 part, WeftScene *scene)
{
    guint32 coordinates[WEFT_MAX_GRID_RANK];
    g_autoptr(GString) name = NULL;
    guint32 slice = board->is_wrapped ? part / board->sizes[ACROSS] : 0;

    weft_grid_get_coordinates(board->grid, part, coordinates);
    if (board->pitch.y - board->sizes[DOWN] * board->cell.y >= WEFT_PLAY_LINE &&
        board->n_slices > 1 && !board->is_wrapped &&
        coordinates[board->axes[ACROSS]] + coordinates[board->axes[DOWN]] == 0)
        name = g_string_new(NULL);
    for (guint i = 0; i < board->grid->n_dimensions && !board->is_wrapped; i++) {
        const gboolean is_flat = i == board->axes[ACROSS] || i == board->axes[DOWN];

        slice = is_flat ? slice : slice * board->grid->dimensions[i].size + coordinates[i];
        if (name && is_flat)
            g_string_append_printf(name, "%s%s", i ? ", " : "(",
                                   i == board->axes[ACROSS] ? "→" : "↓");
        else if (name)
            g_string_append_printf(name, "%s%u", i ? ", " : "(", coordinates[i]);
    }

    const WeftPoint corner = locate_slice(board, slice);
    const WeftPoint across = measure_side(board, part, coordinates, ACROSS);
    const WeftPoint down = measure_side(board, part, coordinates, DOWN);
    if (name && weft_box_contains(board->play->frame, corner))
        weft_request_add_label(board->play->show.request, scene, WEFT_INK_DIM_TEXT,
                               (WeftPoint){corner.x + 2, corner.y - WEFT_PLAY_LINE / 2},
                               WEFT_ALIGN_LEFT, board->pitch.x, g_string_append_c(name, ')')->str);
    return (WeftBox){corner.x + across.x * board->cell.x, corner.y + down.x * board->cell.y,
                     across.y * board->cell.x, down.y * board->cell.y};
}

/* A face towards another slice is a chip inside the block. One that is neither that nor in the
 * picture's plane has no width. */
static WeftBox
place_face(const Board *board, WeftBox core, const gint8 *side)
{
    const int across = WEFT_COMPARE(side[board->axes[ACROSS]], 0);
    const int down = board->axes[DOWN] == WEFT_NONE ? 0 : WEFT_COMPARE(side[board->axes[DOWN]], 0);
    const double depth = board->halo;
    guint n_deep = 0;
    WeftBox chip = {0};

    for (guint i = 0, n_others = 0; i < board->grid->n_dimensions; i++) {
        const double size = MIN(MIN(core.width, core.height) / 4, 1.3 * MAX_HALO);

        if (i == board->axes[ACROSS] || i == board->axes[DOWN] ||
            board->grid->dimensions[i].size == 1)
            continue;
        if (side[i])
            chip = (WeftBox){side[i] < 0 ? core.x + 1 + n_others * (size + 1)
                                         : core.x + core.width - (n_others + 1) * (size + 1),
                             core.y + 1, size, size * 0.7};
        n_deep += side[i] != 0;
        n_others++;
    }
    if (n_deep > 0)
        return n_deep == 1 && !across && !down ? chip : (WeftBox){0};
    return (WeftBox){across < 0   ? core.x - depth
                     : across > 0 ? core.x + core.width + 1
                                  : core.x,
                     down < 0   ? core.y - depth
                     : down > 0 ? core.y + core.height + 1
                                : core.y,
                     across ? depth - 1 : core.width, down ? depth - 1 : core.height};
}

static void
add_face(WeftBox box, WeftHalo halo, gboolean is_late, WeftScene *scene)
{
    const gboolean is_upright = box.height > box.width;
    WeftShape *shape =
        weft_scene_add_box(scene, is_late ? WEFT_INK_TEXT : WEFT_INK_BACKGROUND, box);

    shape->subject = halo.subject;
    shape->sign = is_late ? WEFT_SIGN_LATE : WEFT_SIGN_NONE;
    if (is_late)
        weft_scene_add_outline(scene, WEFT_INK_TEXT, weft_box_grow(box, 1), 1);
    else if (halo.filled < 1)
        weft_scene_add_outline(scene, WEFT_INK_REST, box, 1);
    if (halo.filled <= 0 || (is_late && halo.filled >= 1))
        return;
    shape = weft_scene_add_box(scene, WEFT_INK_HALO,
                               (WeftBox){box.x, box.y, box.width * (is_upright ? 1 : halo.filled),
                                         box.height * (is_upright ? halo.filled : 1)});
    shape->opacity = STALE_OPACITY + (1 - STALE_OPACITY) * halo.freshness;
    shape->sign = WEFT_SIGN_HALO;
    shape->subject = halo.subject;
}

static void
add_faces(const Board *board, WeftBox core, const WeftBorder *border, gboolean is_awaited,
          WeftScene *scene)
{
    const guint n_faces = weft_border_count_faces(border, board->grid);
    WeftHalo halos[1 << WEFT_MAX_GRID_RANK];
    gboolean has_gap = FALSE;

    for (guint face = 0; face < n_faces; face++) {
        halos[face] = weft_swap_look_at_halo(board->play, border, face);
        has_gap |= halos[face].filled < 1;
    }
    for (guint face = 0; face < n_faces; face++) {
        gint8 side[WEFT_MAX_GRID_RANK] = {0};

        for (guint i = 0, bits = face; i < board->grid->n_dimensions; i++) {
            const gboolean is_doubled = border->side[i] && board->grid->dimensions[i].size == 2 &&
                                        board->grid->dimensions[i].is_periodic;

            side[i] = (gint8)(!is_doubled ? border->side[i] : bits % 2 ? -1 : 1);
            bits /= is_doubled ? 2 : 1;
        }

        const WeftBox box = place_face(board, core, side);
        if (box.width > 0)
            add_face(box, halos[face], is_awaited && (!has_gap || halos[face].filled < 1), scene);
    }
}

/* The notch marks the mean. */
static void
add_load(const Board *board, WeftBox bar, WeftTicks load, WeftScene *scene)
{
    weft_scene_add_box(scene, WEFT_INK_BACKGROUND, bar)->opacity = TRACK_OPACITY;
    weft_scene_add_box(
        scene, WEFT_INK_BAR,
        (WeftBox){bar.x, bar.y, bar.width * (double)load / (double)board->most_load, bar.height})
        ->sign = WEFT_SIGN_LOAD;
    weft_scene_add_box(
        scene, WEFT_INK_TEXT,
        (WeftBox){bar.x + (bar.width - 1) * board->mean_load / (double)board->most_load, bar.y - 1,
                  1, bar.height + 2});
}

static void
add_labels(const Board *board, WeftBox room, const WeftPart *part, WeftInk ink, WeftScene *scene)
{
    g_autoptr(GString) cells = g_string_new(NULL);
    g_autofree char *number = g_strdup_printf("%u", part->rank);
    g_autofree char *name = weft_model_dup_process_label(board->play->show.model, part->rank);

    for (guint i = 0;
         i < board->grid->n_dimensions && board->is_exact && room.height >= 3 * WEFT_PLAY_LINE; i++)
        g_string_append_printf(cells, "%s%" G_GINT64_FORMAT, i ? " × " : "", part->counts[i]);
    if (cells->len > 0 &&
        weft_play_add_label(board->play,
                            (WeftBox){room.x, room.y + room.height / 2, room.width, WEFT_PLAY_LINE},
                            ink, cells->str, scene))
        room.y -= WEFT_PLAY_LINE / 2;
    if (MIN(board->cell.x, board->cell.y) < 6 * WEFT_PLAY_LINE ||
        !weft_play_add_label(board->play, room, ink, name, scene))
        weft_play_add_label(board->play, room, ink, number, scene);
}

static void
add_block(const Board *board, guint32 position, const WeftSwapper *swapper, WeftScene *scene)
{
    const WeftPlay *play = board->play;
    const WeftPart *part = weft_pattern_get_part(play->pattern, position);
    const double size = MIN(board->cell.x, board->cell.y);
    const gboolean is_detailed = size >= MIN_DETAILED_CELL;
    const WeftBox cell = place_block(board, position, scene);
    WeftBox core = weft_box_grow(
        cell, -(is_detailed ? board->halo + MAX(size * GAP_SHARE, 1) : size * GAP_SHARE));

    if (!weft_play_sees(play, cell))
        return;
    core.width = MAX(core.width, 1);
    core.height = MAX(core.height, 1);

    g_autofree char *note =
        is_detailed ? weft_swap_dup_note(play, position, board->mean_load) : NULL;
    weft_play_mark_rank(play, weft_scene_add_box(scene, swapper->ink, core), part->rank, note,
                        scene);
    if (!is_detailed)
        return;

    const WeftRowRange borders = weft_pattern_find_borders(play->pattern, position);
    const double bar = CLAMP(core.height / 8, 2, BAR_HEIGHT);
    for (guint i = (guint)borders.first; i < borders.end; i++)
        add_faces(board, core, weft_pattern_get_border(play->pattern, i),
                  weft_pattern_get_border(play->pattern, i) == swapper->awaited, scene);
    if (board->most_load > 0 && core.width > 2 * bar && core.height > 3 * bar)
        add_load(
            board,
            (WeftBox){core.x + bar / 2, core.y + core.height - 1.5 * bar, core.width - bar, bar},
            part->load, scene);
    add_labels(board, (WeftBox){core.x, core.y, core.width, core.height - bar}, part, swapper->ink,
               scene);
}

static void
ring_outliers(const Board *board, WeftScene *scene)
{
    const WeftPlay *play = board->play;
    g_autoptr(GArray) outliers = weft_crowd_recall_outliers(play->show.request, play->scope);

    for (guint32 i = 0, n_rings = 0;
         i < play->pattern->parts->len && n_rings < MIN(outliers->len, WEFT_MAX_RINGED_OUTLIERS);
         i++) {
        const WeftOutlier *outlier =
            weft_outliers_look_up(outliers, weft_pattern_get_part(play->pattern, i)->rank);

        if (!outlier)
            continue;

        const WeftPoint centre = weft_box_get_centre(place_block(board, i, scene));
        if (weft_box_contains(play->frame, centre)) {
            weft_crowd_ring(play->show.request, outlier, centre, board->cell.x / 2 + OUTLIER_GAP,
                            outliers->len <= WEFT_MAX_NAMED_OUTLIERS ? play->frame : (WeftBox){0},
                            scene);
            n_rings++;
        }
    }
}

static void
lay_out(WeftPlay *play, WeftScene *scene)
{
    g_autofree WeftSwapper *swappers = weft_swap_look(play);
    const Board board = set_up(play);

    for (guint32 i = 0; i < play->pattern->parts->len; i++)
        add_block(&board, i, &swappers[i], scene);
    if (MIN(board.cell.x, board.cell.y) < MIN_DETAILED_CELL) {
        ring_outliers(&board, scene);
        weft_play_tell(play, "%s", _("Zoom in for the halos"));
    }
}

static void
add_keys(const WeftPlay *play, WeftLegend *legend)
{
    const WeftGrid *grid = &play->pattern->grid;
    g_autoptr(GArray) outliers = weft_crowd_recall_outliers(play->show.request, play->scope);
    guint n_axes = 0;

    for (guint i = 0; i < grid->n_dimensions; i++)
        n_axes += grid->dimensions[i].size > 1;
    weft_swap_add_keys(play, legend);
    weft_legend_add(legend, WEFT_KEY_UNDERLINE, WEFT_INK_HALO,
                    n_axes > N_SIDES ? _("Halo filled (inside: from other slices)")
                                     : _("Halo filled"));
    weft_legend_add(legend, WEFT_KEY_UNDERLINE, WEFT_INK_TEXT, _("Late face"));
    weft_legend_add(legend, WEFT_KEY_UNDERLINE, WEFT_INK_BAR, _("Work, with the mean"));
    if (outliers->len > 0)
        weft_legend_add(legend, WEFT_KEY_RING, WEFT_INK_OUTLIER, _("Outliers"));
}

const WeftPlaywright weft_grid_playwright = {add_keys, lay_out, weft_swap_choose_moment};
