#include "config.h"

#include "layout/list.h"

#include "layout/caption.h"
#include "layout/geometry.h"

#include <glib/gi18n.h>
#include <math.h>

#define TOP (WEFT_CAPTION_HEIGHT + WEFT_LIST_ROW_HEIGHT)
#define SELECTED_OPACITY 0.22

WeftList
weft_list_begin(const WeftRequest *request, guint n_rows, double first, double footer,
                WeftScene *scene)
{
    guint n_fitting = (guint)MAX((request->height - TOP - footer) / WEFT_LIST_ROW_HEIGHT, 1);
    /* The window has a scroll bar to say so. */
    const gboolean tells_of_more = n_fitting < n_rows && n_fitting > 1 && !request->has_controls;

    n_fitting = MIN(n_fitting - (guint)tells_of_more, n_rows);

    const guint start = (guint)CLAMP(round(first), 0, n_rows - n_fitting);
    scene->n_rows = n_rows;
    scene->scroll = (WeftScroll){start, n_fitting};
    scene->rows_area = (WeftBox){0, TOP, request->width, n_fitting * WEFT_LIST_ROW_HEIGHT};
    weft_scene_add_box(scene, WEFT_INK_GRID, (WeftBox){0, TOP - 1, request->width, 1});
    if (tells_of_more) {
        const guint n_more = n_rows - n_fitting;
        g_autofree char *text = g_strdup_printf(
            ngettext("%u more row does not fit.", "%u more rows do not fit.", n_more), n_more);

        weft_request_add_label(
            request, scene, WEFT_INK_DIM_TEXT,
            (WeftPoint){WEFT_MARGIN, TOP + (n_fitting + 0.5) * WEFT_LIST_ROW_HEIGHT},
            WEFT_ALIGN_LEFT, request->width - WEFT_MARGIN, text);
    }
    return (WeftList){request, scene, TOP - WEFT_LIST_ROW_HEIGHT / 2, start, start + n_fitting};
}

double
weft_list_get_natural_height(guint n_rows, double footer)
{
    return TOP + n_rows * WEFT_LIST_ROW_HEIGHT + footer + WEFT_MARGIN / 2;
}

WeftBox
weft_list_get_row_box(const WeftScene *picture, guint row)
{
    return (WeftBox){0, TOP + (row - picture->scroll.first) * WEFT_LIST_ROW_HEIGHT, picture->width,
                     WEFT_LIST_ROW_HEIGHT};
}

double
weft_list_add_row(const WeftList *list, guint row, WeftSubject subject, gboolean is_selected)
{
    const WeftBox box = weft_list_get_row_box(list->scene, row);
    WeftShape *shape =
        weft_scene_add_box(list->scene, is_selected ? WEFT_INK_SELECTION : WEFT_INK_SHADE, box);

    shape->opacity = is_selected ? SELECTED_OPACITY : row % 2;
    shape->subject = subject;
    return weft_box_get_centre(box).y;
}

void
weft_list_add_fold(const WeftList *list, guint row, double x, gboolean is_open, WeftSubject control)
{
    WeftBox box = weft_list_get_row_box(list->scene, row);

    box.x = x - 2;
    box.width = WEFT_LIST_INDENT + 2;
    weft_scene_add_chevron(
        list->scene, (WeftPoint){x + WEFT_LIST_INDENT / 3, weft_box_get_centre(box).y}, is_open);
    weft_scene_add_target(list->scene, box, control);
}

void
weft_list_take_figure(const WeftList *list, WeftInk ink, WeftPoint right, char *text)
{
    weft_scene_add_text(list->scene, ink, right, WEFT_ALIGN_RIGHT, WEFT_TEXT_SMALL, text);
    g_free(text);
}
