#include "config.h"

#include "layout/io/offsets.h"

#include "layout/animation/signs.h"
#include "layout/findings/phrases.h"
#include "layout/rank-colours.h"
#include "layout/units.h"

#include <glib/gi18n.h>
#include <math.h>

#define LINE 14.0
#define GAP 5.0
#define TITLED_HEIGHT 70.0
#define LEAST_MARK 2.0
#define READ_OPACITY 0.45
#define CELL 2.0
#define OVERLAP_MARK 3.0

enum {
    /* Of one access, more are drawn as one stretch. */
    MAX_PIECES = 96,
    MAX_SHAPES = 60000,
};

typedef struct {
    const WeftRequest *request;
    const WeftTimeAxis *axis;
    WeftBox box;
    WeftRowRange reach;
    gboolean is_by_rank;
    gboolean has_title_line; /* Else its title lies over the marks. */
    guint8
        *is_covered; /* For each cell of the axis's area, so that shapes are bounded by pixels. */
    WeftScene *scene;
} Band;

static double
to_y(const Band *band, double position)
{
    return band->box.y + band->box.height * (1 - (position - (double)band->reach.first) /
                                                     (double)(band->reach.end - band->reach.first));
}

/* FALSE if a mark lies there already, and this one is too small to add anything. */
static gboolean
cover(const Band *band, WeftBox box)
{
    const WeftBox area = band->axis->area;
    const gsize columns = (gsize)(area.width / CELL) + 1;
    const WeftPoint middle = weft_box_get_centre(box);
    guint8 *cell =
        &band->is_covered[(gsize)(CLAMP(middle.y - area.y, 0, area.height) / CELL) * columns +
                          (gsize)(CLAMP(middle.x - area.x, 0, area.width) / CELL)];
    const guint8 size = (guint8)(1 + log2(box.width * box.height));
    const gboolean adds = size > *cell && band->scene->shapes->len < MAX_SHAPES;

    *cell = MAX(*cell, size);
    return adds;
}

static WeftBox
place(const Band *band, const WeftVisit *visit, double first, double end)
{
    const WeftModel *model = band->request->model;
    const WeftTimeAxis *axis = band->axis;
    const double left = weft_time_axis_to_x(
        axis, CLAMP(weft_model_to_seconds(model, visit->span.start), axis->from_s, axis->to_s));
    const double right = weft_time_axis_to_x(
        axis, CLAMP(weft_model_to_seconds(model, visit->span.end), axis->from_s, axis->to_s));
    const double height =
        MAX(to_y(band, first) - to_y(band, end), MIN(LEAST_MARK, band->box.height));

    return (WeftBox){left, MIN(to_y(band, end), band->box.y + band->box.height - height),
                     MAX(right - left, LEAST_MARK), MAX(height, 1)};
}

static void
add_mark(const Band *band, const WeftVisit *visit, WeftBox box)
{
    const WeftModel *model = band->request->model;

    if (!cover(band, box))
        return;

    WeftShape *shape = weft_scene_add_box(band->scene, weft_rank_get_ink(model, visit->rank), box);
    shape->opacity = visit->access->is_write ? 1 : READ_OPACITY;
    shape->sign = WEFT_SIGN_PIECE;
    shape->subject = weft_visit_get_subject(model, visit);
}

static WeftBox
place_whole(const Band *band, const WeftVisit *visit)
{
    const WeftRowRange reach =
        band->is_by_rank ? (WeftRowRange){visit->rank, visit->rank + 1}
                         : weft_file_map_get_reach(&band->request->diagnosis->files, visit);

    return place(band, visit, (double)reach.first, (double)reach.end);
}

/* Pieces that are finer than pixels are shown by some of them, each as high as its share of the
 * stretch, and where it lies within its stride. So ranks that interleave stay apart. */
static void
add_stripe(const Band *band, const WeftVisit *visit, const WeftStripe *stripe, guint most)
{
    const double pitch = to_y(band, 0) - to_y(band, (double)stripe->stride);
    const double reach = (double)(weft_stripe_get_end(stripe) - stripe->offset);
    const double fill = (double)stripe->length / (double)MAX(stripe->stride, 1);

    if (stripe->count == 1 || (stripe->count <= most && pitch * fill >= LEAST_MARK)) {
        for (guint64 i = 0; i < stripe->count; i++)
            add_mark(band, visit,
                     place(band, visit, (double)(stripe->offset + i * stripe->stride),
                           (double)(stripe->offset + i * stripe->stride + stripe->length)));
        return;
    }

    const guint count =
        (guint)CLAMP(pitch * (double)stripe->count * fill / (1.5 * LEAST_MARK), 1, most);
    const double phase = MIN((double)((stripe->offset - band->reach.first) % stripe->stride) /
                                 (double)stripe->stride,
                             1 - fill);
    for (guint i = 0; i < count; i++) {
        const double first = (double)stripe->offset + reach * (i + phase) / count;

        add_mark(band, visit, place(band, visit, first, first + reach * fill / count));
    }
}

static void
add_visit(const Band *band, const WeftVisit *visit)
{
    const WeftStripe *stripes = weft_file_map_get_stripes(&band->request->diagnosis->files, visit);
    const guint32 stride = visit->n_stripes / MAX_PIECES + 1;

    if (band->is_by_rank)
        add_mark(band, visit, place_whole(band, visit));
    for (guint32 i = 0; i < visit->n_stripes; i += stride)
        add_stripe(band, visit, &stripes[i], MAX(MAX_PIECES / visit->n_stripes, 1));
}

/* A dashed frame if it overlaps, and a solid one if it is selected. */
static void
add_signs(const Band *band, const WeftVisit *visit, WeftSpan selected, guint8 *is_crossed)
{
    const WeftSubject selection = band->request->settings.selection;
    const gboolean is_selected =
        selection.kind == WEFT_SUBJECT_CALL && selection.location == visit->location &&
        visit->span.start >= selected.start && visit->span.start < selected.end;

    if (!is_selected && visit->rival == WEFT_NONE)
        return;

    const WeftBox box = place_whole(band, visit);
    Band crosses = *band;
    crosses.is_covered = is_crossed;
    if (is_selected)
        weft_scene_add_outline(band->scene, WEFT_INK_SELECTION, weft_box_grow(box, 2), 2);
    if (visit->rival != WEFT_NONE && cover(&crosses, box)) {
        WeftShape *shape =
            weft_scene_add_outline(band->scene, WEFT_INK_OVERLAP, weft_box_grow(box, 1), 1.5);

        shape->dash = OVERLAP_MARK;
        shape->sign = WEFT_SIGN_OVERLAP;
    }
}

static void
add_labels(const Band *band, const WeftFile *file)
{
    const WeftRequest *request = band->request;
    const WeftBox box = band->box;
    const guint n_steps = box.height >= 8 * LINE && !band->is_by_rank ? 2 : 1;

    for (guint step = 0; step <= n_steps && box.height >= 2 * LINE; step++) {
        const double position = (double)band->reach.first +
                                (double)(band->reach.end - band->reach.first) * step / n_steps;
        g_autofree char *text =
            band->is_by_rank
                ? weft_model_dup_process_label(request->model, (WeftProcessId)position - step)
                : weft_units_dup_total_bytes(position);

        weft_request_add_label(
            request, band->scene, WEFT_INK_DIM_TEXT,
            (WeftPoint){box.x - GAP, CLAMP(to_y(band, position), box.y + LINE / 2,
                                           box.y + box.height - LINE / 2)},
            WEFT_ALIGN_RIGHT, box.x - GAP, text);
    }
    if (box.height < LINE)
        return;

    g_autofree char *title = band->is_by_rank
                                 ? g_strdup_printf(_("%s, by rank: the trace has no offsets"),
                                                   weft_phrases_shorten_path(file->name))
                                 : g_strdup(weft_phrases_shorten_path(file->name));
    g_autofree char *fitted =
        weft_request_dup_fitted(request, title, WEFT_TEXT_SMALL, box.width - 2 * GAP);
    weft_sign_add_tag(request,
                      (WeftMark){.ink = WEFT_INK_TEXT,
                                 {box.x + GAP, box.y + (band->has_title_line ? -LINE : LINE) / 2},
                                 .opacity = 1},
                      WEFT_ALIGN_LEFT, fitted, band->scene);
}

static void
add_band(const Band *band, const WeftScope *scope, const WeftFile *file, guint8 *is_crossed)
{
    WeftSpan selected = {0};

    weft_subject_get_span(scope->model, band->request->settings.selection, &selected);
    if (band->box.height >= GAP)
        weft_scene_add_box(
            band->scene, WEFT_INK_REST,
            (WeftBox){band->box.x, band->box.y + band->box.height, band->box.width, 1});
    for (guint pass = 0; pass < 2; pass++) {
        for (guint i = 0;
             i < file->visits->len && weft_file_get_visit(file, i)->span.start <= scope->span.end;
             i++) {
            const WeftVisit *visit = weft_file_get_visit(file, i);

            if (visit->access->bytes == 0 || (visit->n_stripes == 0) != band->is_by_rank ||
                !weft_scope_has_visit(scope, visit))
                continue;
            if (pass == 0)
                add_visit(band, visit);
            else
                add_signs(band, visit, selected, is_crossed);
        }
    }
    add_labels(band, file);
}

void
weft_offsets_lay_out(const WeftRequest *request, const WeftScope *scope, const WeftFileSums *sums,
                     const WeftTimeAxis *axis, WeftScene *scene)
{
    const WeftBox area = axis->area;
    const gsize n_cells = ((gsize)(area.width / CELL) + 1) * ((gsize)(area.height / CELL) + 1);
    g_autofree guint8 *cells = g_new0(guint8, 2 * n_cells);
    guint n_bands = 0;
    guint position = 0;

    for (guint i = 0; i < sums->files->len; i++)
        n_bands += (guint)(g_array_index(sums->files, WeftFileSum, i).n_placed > 0) +
                   (g_array_index(sums->files, WeftFileSum, i).n_unplaced > 0);
    for (guint i = 0; i < 2 * sums->files->len && n_bands > 0 && !weft_scope_is_cancelled(scope);
         i++) {
        const WeftFileSum *sum = &g_array_index(sums->files, WeftFileSum, i / 2);
        const double height = area.height / n_bands;
        const double gap = height >= TITLED_HEIGHT ? LINE + 1 : MIN(GAP, height / 8);
        const Band band = {request,
                           axis,
                           {area.x, area.y + position * height + gap, area.width, height - gap},
                           i % 2 ? (WeftRowRange){0, request->model->n_processes} : sum->reach,
                           i % 2 == 1,
                           height >= TITLED_HEIGHT,
                           cells,
                           scene};

        if ((band.is_by_rank ? sum->n_unplaced : sum->n_placed) == 0)
            continue;
        add_band(&band, scope, sum->file, cells + n_cells);
        position++;
    }
}
