#include "config.h"

#include "layout/animation/signs.h"

#include "layout/crowd.h"

#include <glib/gi18n.h>

#include <math.h>

#define LEAST_SIZE 2.0
#define SIZE_PER_DOUBLING 0.27
#define USUAL_RADIUS 19.0
#define MIN_LETTERED_SIZE 5.5
#define HALO_OPACITY 0.3
#define TAG_HEIGHT 14.0
#define TAG_PADDING 3.0
#define TAG_OPACITY 0.85

WeftInk
weft_sign_get_ink(WeftSign sign)
{
    switch (sign) {
    case WEFT_SIGN_BLOCKED:
    case WEFT_SIGN_EARLY:
    case WEFT_SIGN_UNRECEIVED:
    case WEFT_SIGN_LAST:
        return weft_ink_for_category(WEFT_CATEGORY_WAITING);
    case WEFT_SIGN_POSTED:
    case WEFT_SIGN_WILDCARD:
        return weft_ink_for_category(WEFT_CATEGORY_POINT_TO_POINT);
    case WEFT_SIGN_PUT:
    case WEFT_SIGN_GET:
        return WEFT_INK_TRANSFER;
    case WEFT_SIGN_ARRIVED:
    case WEFT_SIGN_MISSING:
    case WEFT_SIGN_OUTLINE:
        return weft_ink_for_category(WEFT_CATEGORY_COLLECTIVE);
    case WEFT_SIGN_ROOT:
    case WEFT_SIGN_CARGO:
    case WEFT_SIGN_HUB:
        return WEFT_INK_COLLECTIVE_LINK;
    case WEFT_SIGN_REQUESTS:
        return WEFT_INK_DIM_TEXT;
    case WEFT_SIGN_STRAY:
        return WEFT_INK_STRAY;
    case WEFT_SIGN_OUTLIER:
        return WEFT_INK_OUTLIER;
    default:
        return WEFT_INK_MESSAGE;
    }
}

const char *
weft_sign_get_letter(WeftSign sign)
{
    if (sign == WEFT_SIGN_ROOT)
        /* Translators: one letter, for the root of a collective. */
        return _("R");
    /* Translators: one letter, for the last to arrive in a collective. */
    return _("L");
}

double
weft_sign_weigh(const WeftStage *stage, double bytes)
{
    return (LEAST_SIZE + SIZE_PER_DOUBLING * log2(bytes + 1)) *
           CLAMP(stage->radius / USUAL_RADIUS, 0.33, 1.3);
}

static WeftShape *
sign(WeftShape *shape, const WeftMark *mark)
{
    shape->sign = mark->sign;
    shape->subject = mark->subject;
    shape->opacity = mark->opacity;
    return shape;
}

static WeftShape *
add_ring(const WeftMark *mark, double radius, double width, WeftScene *scene)
{
    WeftShape *ring = weft_scene_add_disc(scene, mark->ink, mark->centre, radius);

    ring->disc.outline = width;
    return sign(ring, mark);
}

static void
add_ground(const WeftMark *mark, double radius, WeftScene *scene)
{
    weft_scene_add_disc(scene, WEFT_INK_BACKGROUND, mark->centre, radius)->opacity = mark->opacity;
}

static void
add_cross(const WeftMark *mark, WeftScene *scene)
{
    const double radius = mark->size + 2;

    add_ground(mark, radius, scene);
    sign(weft_scene_add_disc(scene, mark->ink, mark->centre, radius), mark)->opacity = 0;
    for (int slope = -1; slope <= 1; slope += 2)
        weft_scene_add_line(scene, mark->ink,
                            weft_point_move(mark->centre, (WeftPoint){1, slope}, -radius * 0.7),
                            weft_point_move(mark->centre, (WeftPoint){1, slope}, radius * 0.7))
            ->line.width = MAX(radius / 3, 1.5);
}

void
weft_sign_add(WeftMark mark, WeftScene *scene)
{
    const double size = mark.size;
    const double line = CLAMP(size / 7, 1, 3);

    switch (mark.sign) {
    case WEFT_SIGN_BLOCKED:
    case WEFT_SIGN_OUTLIER:
        add_ring(&mark, size + line * 1.4, line * 1.2, scene);
        break;
    case WEFT_SIGN_WILDCARD:
        add_ring(&mark, size + line * 3.2, MAX(line * 0.8, 1.4), scene)->dash =
            (float)MAX(line * 1.5, 2);
        break;
    case WEFT_SIGN_ARRIVED:
        sign(weft_scene_add_disc(scene, mark.ink, mark.centre, size + line * 3.4), &mark)
            ->opacity *= HALO_OPACITY;
        break;
    case WEFT_SIGN_MISSING:
        add_ring(&mark, size + line * 3, 1.2, scene)->dash = 2;
        break;
    case WEFT_SIGN_POSTED:
        add_ground(&mark, size, scene);
        add_ring(&mark, size, MAX(size / 2.5, 1), scene);
        break;
    case WEFT_SIGN_EARLY:
        add_ground(&mark, size + 2.5, scene);
        add_ring(&mark, size + 2.5, 1.2, scene);
        weft_scene_add_disc(scene, mark.ink, mark.centre, size)->opacity = mark.opacity;
        break;
    case WEFT_SIGN_UNRECEIVED:
        add_cross(&mark, scene);
        break;
    case WEFT_SIGN_PUT:
    case WEFT_SIGN_GET:
        sign(weft_scene_add_box(scene, mark.ink, weft_box_around(mark.centre, size)), &mark);
        if (mark.sign == WEFT_SIGN_GET)
            weft_scene_add_box(scene, WEFT_INK_BACKGROUND,
                               weft_box_around(mark.centre, size * 0.55));
        break;
    default:
        if (size > 2 * LEAST_SIZE)
            add_ground(&mark, size + 1, scene);
        sign(weft_scene_add_disc(scene, mark.ink, mark.centre, size), &mark);
    }
}

void
weft_sign_add_badge(WeftMark mark, const char *text, WeftScene *scene)
{
    weft_sign_add(mark, scene);
    if (mark.size >= MIN_LETTERED_SIZE)
        weft_scene_add_text(scene, mark.ink, mark.centre, WEFT_ALIGN_CENTRE, WEFT_TEXT_SMALL, text)
            ->text.is_on_ink = TRUE;
}

void
weft_sign_add_tag(const WeftRequest *request, WeftMark mark, WeftAlign align, const char *text,
                  WeftScene *scene)
{
    const double width = weft_request_measure(request, text, WEFT_TEXT_SMALL);

    sign(weft_scene_add_box(scene, WEFT_INK_BACKGROUND,
                            (WeftBox){mark.centre.x - width * align / 2 - TAG_PADDING,
                                      mark.centre.y - TAG_HEIGHT / 2, width + 2 * TAG_PADDING,
                                      TAG_HEIGHT}),
         &mark)
        ->opacity *= TAG_OPACITY;
    weft_scene_add_text(scene, mark.ink, mark.centre, align, WEFT_TEXT_SMALL, text);
}
