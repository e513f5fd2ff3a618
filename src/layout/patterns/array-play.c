/* A parallel file: the file in rows, like the array that it holds, and each rank's pieces on their
 * way. */
#include "config.h"

#include "layout/patterns/benches.h"
#include "layout/rank-colours.h"
#include "layout/units.h"

#include <glib/gi18n.h>
#include <math.h>

#define MARGIN 16.0
#define AXIS_WIDTH 64.0
#define BENCH_SHARE 0.3
#define MAX_BENCH_HEIGHT 130.0
#define MAX_ROW_HEIGHT 48.0
#define PLANNED_OPACITY 0.2
/* So much of an access passes before its last piece leaves. */
#define STAGGER 0.5
#define TRAIL_OPACITY 0.6

enum {
    MAX_PATCHES = 2048,
    LEAST_PATCHES = 8, /* a rank */
    BLOCK_ROWS = 8,
};

typedef struct {
    WeftPlay *play;
    const WeftRound *round;
    WeftBox box;
    guint64 origin;
    guint64 row; /* in bytes */
    guint64 end; /* of what is shown */
    double row_height;
} Sheet;

/* That under way, or else the one before; the first before any. */
static guint
find_round(const WeftPattern *pattern, WeftTicks time)
{
    guint low = 0;

    for (guint high = pattern->use.rounds->len; high - low > 1;) {
        const guint middle = low + (high - low) / 2;

        *(weft_pattern_get_round(pattern, middle)->span.start <= time ? &low : &high) = middle;
    }
    return low;
}

static const WeftVisit *
get_visit(const WeftRound *round, guint position)
{
    return g_array_index(round->visits, const WeftVisit *, position);
}

static gboolean
is_column(const Sheet *sheet, const WeftStripe *stripe)
{
    return stripe->count > 1 && stripe->stride == sheet->row &&
           (stripe->offset - sheet->origin) % sheet->row + stripe->length <= sheet->row;
}

/* Of an array with too many pieces to draw, only the start is shown. */
static void
limit(Sheet *sheet)
{
    const WeftFileMap *map = &sheet->play->show.request->diagnosis->files;
    const double most = MAX(MAX_PATCHES, LEAST_PATCHES * sheet->play->pattern->parts->len);
    double n_patches = 0;

    for (guint i = 0; i < sheet->round->visits->len; i++) {
        const WeftVisit *visit = get_visit(sheet->round, i);

        for (guint32 j = 0; j < visit->n_stripes; j++) {
            const WeftStripe *stripe = &weft_file_map_get_stripes(map, visit)[j];

            n_patches += is_column(sheet, stripe) ? 1 : (double)stripe->count;
        }
    }
    sheet->end = sheet->origin + MAX((guint64)((double)(sheet->round->reach.end - sheet->origin) *
                                               MIN(most / MAX(n_patches, 1), 1)),
                                     1);
    sheet->end = n_patches <= most ? sheet->round->reach.end : sheet->end;
}

static Sheet
set_up(WeftPlay *play, const WeftRound *round, WeftBox area)
{
    const WeftArrayShape *array = &round->array;
    const gboolean has_rows = array->row_bytes > 0 &&
                              (array->n_dimensions > 1 ||
                               (array->n_dimensions == 0 && array->layout == WEFT_ARRAY_SUBARRAY));
    Sheet sheet = {play, round, area, round->reach.first, has_rows ? array->row_bytes : 1};

    limit(&sheet);
    if (!has_rows) {
        const double n_pieces =
            (double)(sheet.end - sheet.origin) / (double)MAX(round->piece_bytes, 1);
        const guint32 n_ranks = play->pattern->parts->len;
        /* Rows that are no multiple of the ranks show that pieces are dealt out, and are no
         * columns. */
        const guint64 across =
            (guint64)ceil(MIN(sqrt(n_pieces * area.width / MAX(area.height, 1)), n_pieces));

        sheet.row = array->layout == WEFT_ARRAY_BLOCK || round->piece_bytes == 0
                        ? (sheet.end - sheet.origin) /
                                  MIN(BLOCK_ROWS, (n_ranks + WEFT_N_SERIES - 1) / WEFT_N_SERIES) +
                              1
                        : MAX(across + (across % n_ranks == 0 && (double)across < n_pieces), 1) *
                              round->piece_bytes;
    }

    const guint64 n_rows = (sheet.end - sheet.origin + sheet.row - 1) / sheet.row;
    sheet.end = MIN(sheet.origin + n_rows * sheet.row, round->reach.end);
    sheet.row_height =
        MIN(area.height / (double)MAX(n_rows, 1), MAX_ROW_HEIGHT * (n_rows == 1 ? 2 : 1));
    sheet.box.height = sheet.row_height * (double)n_rows;
    sheet.box.y += (area.height - sheet.box.height) / 2;
    return sheet;
}

static void
add_patch(const Sheet *sheet, guint64 offset, guint64 length, guint64 n_rows, GArray *patches)
{
    const double scale = sheet->box.width / (double)sheet->row;
    const guint64 row = (offset - sheet->origin) / sheet->row;
    WeftBox box = {sheet->box.x + (double)((offset - sheet->origin) % sheet->row) * scale,
                   sheet->box.y + (double)row * sheet->row_height, (double)length * scale,
                   (double)n_rows * sheet->row_height};

    box.width -= box.width > 4;
    box.height -= box.height > 4;
    if (length > 0 && n_rows > 0)
        g_array_append_val(patches, box);
}

static void
list_patches(const Sheet *sheet, const WeftStripe *stripe, GArray *patches)
{
    if (stripe->offset >= sheet->end)
        return;

    const guint64 count =
        stripe->count > 1 ? MIN(stripe->count,
                                (sheet->end - stripe->offset + stripe->stride - 1) / stripe->stride)
                          : 1;
    if (is_column(sheet, stripe)) {
        add_patch(sheet, stripe->offset, stripe->length, count, patches);
        return;
    }
    for (guint64 i = 0; i < count && patches->len < MAX_PATCHES; i++) {
        const guint64 offset = stripe->offset + i * stripe->stride;
        const guint64 length = MIN(stripe->length, sheet->end - offset);
        const guint64 head =
            MIN((sheet->row - (offset - sheet->origin) % sheet->row) % sheet->row, length);
        const guint64 n_rows = (length - head) / sheet->row;

        add_patch(sheet, offset, head, 1, patches);
        add_patch(sheet, offset + head, sheet->row, n_rows, patches);
        add_patch(sheet, offset + head + n_rows * sheet->row, (length - head) % sheet->row, 1,
                  patches);
    }
}

static void
add_piece(const Sheet *sheet, const WeftVisit *visit, WeftBox box, WeftSign sign, double opacity,
          WeftScene *scene)
{
    const WeftModel *model = sheet->play->show.model;
    const WeftInk ink = weft_rank_get_ink(model, visit->rank);

    if (!weft_play_sees(sheet->play, box))
        return;

    WeftShape *shape = weft_scene_add_box(scene, ink, box);
    shape->sign = sign;
    shape->opacity = opacity;
    shape->subject = weft_visit_get_subject(model, visit);
    if (box.height >= WEFT_PLAY_LINE && box.width >= WEFT_PLAY_LINE && sign == WEFT_SIGN_PIECE) {
        g_autofree char *number = g_strdup_printf("%u", visit->rank);

        weft_play_add_label(sheet->play, box, ink, number, scene);
    }
}

/* Places lie under all that moves. In a collective access, nothing moves until all have come. */
static void
add_visit(const Sheet *sheet, const WeftVisit *visit, const WeftBench *bench, WeftTicks arrival,
          WeftLayer layer, WeftScene *scene)
{
    const WeftPlay *play = sheet->play;
    const WeftFileMap *map = &play->show.request->diagnosis->files;
    const WeftSpan span = {visit->access->is_collective && arrival < visit->span.end
                               ? MAX(arrival, visit->span.start)
                               : visit->span.start,
                           visit->span.end};
    const double progress = weft_play_get_progress(play, span);
    const double freshness = progress > 0 ? weft_show_get_freshness(&play->show, span.end) : 0;
    const WeftBox home = weft_box_around(bench->seat.centre, bench->seat.radius / 2);

    if (layer == WEFT_LAYER_LOADS && freshness <= 0)
        return;

    g_autoptr(GArray) patches = g_array_new(FALSE, FALSE, sizeof(WeftBox));
    for (guint32 i = 0; i < visit->n_stripes; i++)
        list_patches(sheet, &weft_file_map_get_stripes(map, visit)[i], patches);
    for (guint i = 0; i < patches->len; i++) {
        const WeftBox place = g_array_index(patches, WeftBox, i);
        const double stagger = patches->len > 1 ? STAGGER : 0;
        const double own =
            progress >= 1 ? 1
                          : CLAMP((progress - stagger * i / patches->len) / (1 - stagger), 0, 1);

        if (layer == WEFT_LAYER_WAYS)
            add_piece(sheet, visit, place, own >= 1 ? WEFT_SIGN_PIECE : WEFT_SIGN_NONE,
                      own >= 1 ? 1 : PLANNED_OPACITY, scene);
        else if (own > 0 && own < 1)
            add_piece(sheet, visit,
                      weft_box_between(home, place, play->pattern->use.is_write ? own : 1 - own),
                      WEFT_SIGN_CARGO, 1, scene);
    }
    if (layer == WEFT_LAYER_LOADS && patches->len > 0 && visit == bench->visit)
        weft_scene_add_line(scene, weft_rank_get_ink(play->show.model, visit->rank),
                            bench->seat.centre,
                            weft_box_get_centre(g_array_index(patches, WeftBox, 0)))
            ->opacity = freshness * TRAIL_OPACITY;
}

static void
add_offsets(const Sheet *sheet, WeftScene *scene)
{
    for (guint end = 0; end < 2; end++) {
        g_autofree char *text = weft_units_dup_bytes(end ? sheet->end : sheet->origin);
        const WeftPoint anchor =
            end ? (WeftPoint){sheet->box.x + sheet->box.width + MARGIN / 3,
                              sheet->box.y + sheet->box.height - WEFT_PLAY_LINE / 2}
                : (WeftPoint){sheet->box.x - MARGIN / 3, sheet->box.y + WEFT_PLAY_LINE / 2};

        if (weft_box_contains(sheet->play->frame, anchor))
            weft_request_add_label(sheet->play->show.request, scene, WEFT_INK_DIM_TEXT, anchor,
                                   end ? WEFT_ALIGN_LEFT : WEFT_ALIGN_RIGHT,
                                   AXIS_WIDTH - MARGIN / 3, text);
    }
}

static WeftTicks
find_arrival(const WeftRound *round)
{
    WeftTicks arrival = 0;

    for (guint i = 0; i < round->visits->len; i++) {
        if (i == 0 || get_visit(round, i)->rank != get_visit(round, i - 1)->rank)
            arrival = MAX(arrival, get_visit(round, i)->span.start);
    }
    return arrival;
}

static void
lay_out(WeftPlay *play, WeftScene *scene)
{
    const WeftPattern *pattern = play->pattern;
    const guint number = find_round(pattern, play->show.now);
    const WeftRound *round = weft_pattern_get_round(pattern, number);
    const WeftBox area = {play->area.x + AXIS_WIDTH, play->area.y + WEFT_PLAY_LINE / 2,
                          MAX(play->area.width - 2 * AXIS_WIDTH, 1),
                          play->area.height - WEFT_PLAY_LINE};
    const double top =
        MIN(area.height * BENCH_SHARE, MAX_BENCH_HEIGHT * play->area.width / play->frame.width);
    g_autofree WeftBench *benches =
        weft_benches_place(play, (WeftBox){area.x, area.y, area.width, top});
    const Sheet sheet =
        set_up(play, round,
               (WeftBox){area.x, area.y + 1.4 * top, area.width, MAX(area.height - 1.4 * top, 1)});
    const WeftTicks arrival = find_arrival(round);
    g_autofree char *row = weft_units_dup_bytes(sheet.row);

    weft_scene_add_outline(scene, WEFT_INK_REST, weft_box_grow(sheet.box, 1), 1);
    for (WeftLayer layer = WEFT_LAYER_WAYS; layer <= WEFT_LAYER_LOADS; layer++) {
        for (guint i = 0, part = 0; i < round->visits->len; i++) {
            while (weft_pattern_get_part(pattern, part)->rank != get_visit(round, i)->rank)
                part++;
            add_visit(&sheet, get_visit(round, i), &benches[part], arrival, layer, scene);
        }
    }
    add_offsets(&sheet, scene);
    if (pattern->use.rounds->len > 1)
        weft_play_tell(play, _("Array %u of %u"), number + 1, pattern->use.rounds->len);
    weft_benches_add(play, benches, scene);
    if (sheet.end - sheet.origin > sheet.row)
        weft_play_tell(play,
                       sheet.end < round->reach.end ? _("Only its start, in rows of %s")
                                                    : _("Rows of %s"),
                       row);
}

static void
add_keys(const WeftPlay *play, WeftLegend *legend)
{
    weft_benches_add_keys(play, legend);
    weft_legend_add(legend, WEFT_KEY_NONE, WEFT_INK_DIM_TEXT, _("Pale pieces are still to move"));
}

static WeftTicks
choose_moment(const WeftPattern *pattern)
{
    const WeftRound *round = weft_pattern_get_round(pattern, pattern->use.rounds->len - 1);

    return round->span.end - (round->span.end - find_arrival(round)) / 4;
}

const WeftPlaywright weft_array_playwright = {add_keys, lay_out, choose_moment};
