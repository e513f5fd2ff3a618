#include "config.h"

#include "layout/legend.h"

#define KEY_SIZE 12.0
#define KEY_GAP 6.0
#define ENTRY_GAP 18.0
#define SWATCH_RADIUS 2.5
#define HEAD_LENGTH 5.0
#define DOT_RADIUS 3.5

static void
add_key(WeftScene *scene, WeftKey key, WeftInk ink, WeftPoint left)
{
    const WeftPoint centre = {left.x + KEY_SIZE / 2, left.y};
    const double top = left.y - KEY_SIZE / 2;

    switch (key) {
    case WEFT_KEY_SWATCH:
        weft_scene_add_box(scene, ink, (WeftBox){left.x, top, KEY_SIZE, KEY_SIZE})
            ->box.corner_radius = SWATCH_RADIUS;
        break;
    case WEFT_KEY_ARROW:
        weft_scene_add_line(scene, ink, (WeftPoint){left.x, top + 1},
                            (WeftPoint){left.x + KEY_SIZE, top + KEY_SIZE})
            ->line.head = HEAD_LENGTH;
        break;
    case WEFT_KEY_LINK:
        weft_scene_add_box(scene, ink, (WeftBox){centre.x - 1, top, 1, KEY_SIZE});
        weft_scene_add_box(scene, ink, (WeftBox){centre.x - 2, top, 3, 3});
        weft_scene_add_box(scene, ink, (WeftBox){centre.x - 2, top + KEY_SIZE - 3, 3, 3});
        break;
    case WEFT_KEY_DOT:
        weft_scene_add_disc(scene, ink, centre, DOT_RADIUS);
        break;
    case WEFT_KEY_RING:
        weft_scene_add_disc(scene, ink, centre, DOT_RADIUS)->disc.outline = 1;
        break;
    case WEFT_KEY_UNDERLINE:
        weft_scene_add_box(scene, ink, (WeftBox){left.x, left.y + 1, KEY_SIZE, KEY_SIZE / 3});
        break;
    case WEFT_KEY_POINTER:
        weft_scene_add_polygon(scene, ink,
                               (const WeftPoint[]){{centre.x + DOT_RADIUS, centre.y},
                                                   {centre.x - DOT_RADIUS, top + 1},
                                                   {centre.x - DOT_RADIUS, top + KEY_SIZE - 1}},
                               3);
        break;
    case WEFT_KEY_NONE:
        break;
    }
}

void
weft_legend_add(WeftLegend *legend, WeftKey key, WeftInk ink, const char *text)
{
    double indent = key == WEFT_KEY_NONE ? 0 : KEY_SIZE + KEY_GAP;
    g_autofree char *label = weft_request_dup_fitted(legend->request, text, WEFT_TEXT_SMALL,
                                                     legend->area.width - indent);
    double width = indent + weft_request_measure(legend->request, label, WEFT_TEXT_SMALL);

    if (legend->area.height == 0 || legend->used + width > legend->area.width) {
        if (legend->max_height > 0 && legend->area.height > 0 &&
            legend->area.height + WEFT_LEGEND_LINE_HEIGHT > legend->max_height) {
            legend->area.x += legend->area.width;
            legend->area.height = 0;
            legend->n_more_columns++;
        }
        legend->area.height += WEFT_LEGEND_LINE_HEIGHT;
        legend->used = 0;
    }

    WeftPoint left = {legend->area.x + legend->used,
                      legend->area.y + legend->area.height - WEFT_LEGEND_LINE_HEIGHT / 2};
    legend->used += (int)(width + ENTRY_GAP);
    if (!legend->scene)
        return;
    add_key(legend->scene, key, ink, left);
    weft_scene_add_text(legend->scene, key == WEFT_KEY_NONE ? ink : WEFT_INK_TEXT,
                        (WeftPoint){left.x + indent, left.y}, WEFT_ALIGN_LEFT, WEFT_TEXT_SMALL,
                        label);
}

void
weft_legend_break_line(WeftLegend *legend)
{
    legend->used = legend->area.width;
}
