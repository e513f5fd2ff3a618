#include "config.h"

#include "layout/crowd.h"

#include "layout/animation/signs.h"
#include "layout/geometry.h"
#include "layout/memo.h"
#include "layout/units.h"

#include <glib/gi18n.h>
#include <math.h>

#define POINTER_LENGTH 7.0
#define POINTER_HALF_WIDTH 4.5
#define RING_WIDTH 2.0
#define NAME_GAP 6.0

guint32
weft_crowd_choose_block(guint32 unit, double least)
{
    guint32 size = MAX(unit, 1);

    while (size < MIN(least, G_MAXINT32))
        size *= 2;
    while (size % 2 == 0 && size >= 2 * least)
        size /= 2;
    /* What is left of the unit is odd, and too large. */
    return size > 1 && size >= 2 * least ? weft_crowd_choose_block(1, least) : size;
}

static WeftNodeId
get_node(const WeftModel *model, const GArray *processes, guint position)
{
    return model->processes[g_array_index(processes, WeftProcessId, position)].node;
}

guint32
weft_crowd_find_node_size(const WeftModel *model, const GArray *processes)
{
    guint32 size = 1;

    while (size < processes->len &&
           get_node(model, processes, size) == get_node(model, processes, 0))
        size++;
    for (guint i = 1; i < processes->len; i++) {
        if ((get_node(model, processes, i) != get_node(model, processes, i - 1)) != (i % size == 0))
            return 1;
    }
    return size < processes->len ? size : 1;
}

static GArray *
find_outliers(const WeftRequest *request, const WeftScope *scope)
{
    return weft_outliers_find(scope);
}

GArray *
weft_crowd_recall_outliers(const WeftRequest *request, const WeftScope *scope)
{
    static const WeftMemoKind kind = {FALSE, find_outliers};

    return weft_memo_recall(request, scope, &kind);
}

char *
weft_crowd_dup_comparison(const WeftModel *model, const WeftOutlier *outlier)
{
    g_autofree char *median =
        weft_units_dup_duration(weft_model_to_seconds(model, outlier->median));
    g_autofree char *ratio =
        weft_units_dup_frequency((double)outlier->work / (double)MAX(outlier->median, 1));

    return outlier->median > 0 ? g_strdup_printf(_("%s times the median of %s"), ratio, median)
                               : g_strdup(_("while most have none"));
}

WeftSubject
weft_crowd_add_stop(const WeftModel *model, const WeftOutlier *outlier, WeftScene *scene)
{
    g_autofree char *label = weft_model_dup_process_label(model, outlier->process);
    g_autofree char *work = weft_units_dup_duration(weft_model_to_seconds(model, outlier->work));
    g_autofree char *comparison = weft_crowd_dup_comparison(model, outlier);
    g_autofree char *note = g_strdup_printf(
        _("Outlier: %s\nTime outside MPI in the whole run: %s, %s.\nA click goes to its row."),
        label, work, comparison);

    return weft_scene_add_stop(scene, (WeftStop){{WEFT_SUBJECT_LOCATION, outlier->location}, NAN},
                               note);
}

void
weft_crowd_point_at(const WeftModel *model, const WeftOutlier *outlier, WeftPoint tip,
                    WeftPoint direction, WeftScene *scene)
{
    const WeftPoint base = weft_point_move(tip, direction, -POINTER_LENGTH);
    const WeftPoint across = {direction.y, direction.x};
    const WeftPoint corners[] = {tip, weft_point_move(base, across, POINTER_HALF_WIDTH),
                                 weft_point_move(base, across, -POINTER_HALF_WIDTH)};

    weft_scene_add_polygon(scene, WEFT_INK_OUTLIER, corners, G_N_ELEMENTS(corners))->sign =
        WEFT_SIGN_OUTLIER;
    weft_scene_add_target(
        scene, weft_box_around(weft_point_between(tip, base, 0.5), POINTER_HALF_WIDTH + 1),
        weft_crowd_add_stop(model, outlier, scene));
}

void
weft_crowd_ring(const WeftRequest *request, const WeftOutlier *outlier, WeftPoint centre,
                double radius, WeftBox stage, WeftScene *scene)
{
    const WeftSubject subject = weft_crowd_add_stop(request->model, outlier, scene);
    const double side = centre.x > weft_box_get_centre(stage).x ? -1 : 1;
    g_autofree char *label = weft_model_dup_process_label(request->model, outlier->process);

    weft_scene_add_disc(scene, WEFT_INK_BACKGROUND, centre, radius)->disc.outline = 2 * RING_WIDTH;

    WeftShape *ring = weft_scene_add_disc(scene, WEFT_INK_OUTLIER, centre, radius);
    ring->disc.outline = RING_WIDTH;
    ring->sign = WEFT_SIGN_OUTLIER;
    ring->subject = subject;
    if (stage.width > 0)
        weft_sign_add_tag(request,
                          (WeftMark){.ink = WEFT_INK_OUTLIER,
                                     .centre = {centre.x + side * (radius + NAME_GAP), centre.y},
                                     .opacity = 1,
                                     .subject = subject},
                          side > 0 ? WEFT_ALIGN_LEFT : WEFT_ALIGN_RIGHT, label, scene);
}

char *
weft_crowd_dup_nodes(const WeftModel *model, WeftProcessId first, WeftProcessId last)
{
    const WeftNodeId from = model->processes[first].node;
    const WeftNodeId to = model->processes[last].node;

    if (from == WEFT_NONE || to == WEFT_NONE)
        return NULL;
    return g_strconcat(weft_model_get_name(model, model->nodes[from].name), from == to ? NULL : "–",
                       weft_model_get_name(model, model->nodes[to].name), NULL);
}
