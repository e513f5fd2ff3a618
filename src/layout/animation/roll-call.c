/* Says in the heading which collectives are under way, and how many have come to each. */
#include "config.h"

#include "layout/animation/gatherings.h"

#include "analysis/communicators.h"

#include <glib/gi18n.h>

#define NAME_WIDTH 130.0
#define DOT_RADIUS 4.0
#define GAP 14.0

static char *
dup_state(const WeftShow *show, const WeftMeeting *meeting)
{
    g_autofree char *name = weft_collective_dup_call_name(meeting->collective);
    g_autofree char *label =
        weft_communicator_dup_short_label(show->model, meeting->collective->communicator);
    g_autofree char *fitted =
        weft_request_dup_fitted(show->request, label, WEFT_TEXT_SMALL, NAME_WIDTH);
    g_autofree char *title = g_strdup_printf(_("%s on %s"), name, fitted);
    guint32 n_arrived = 0;

    for (guint32 i = 0; i < meeting->n_attendees; i++)
        n_arrived += meeting->attendees[i].part.span.start <= show->now;
    if (show->now >= meeting->complete || meeting->n_attendees < meeting->n_members)
        return g_steal_pointer(&title);
    /* Translators: as in "Allreduce on grid: 3 of 8 have come". */
    return g_strdup_printf(ngettext("%s: %u of %u has come", "%s: %u of %u have come", n_arrived),
                           title, n_arrived, meeting->n_members);
}

void
weft_gatherings_list(const WeftGatherings *gatherings, WeftBox line, WeftScene *scene)
{
    const WeftShow *show = gatherings->show;
    const guint count = (guint)show->tally.signs[WEFT_SIGN_OUTLINE];
    const double end = line.x + line.width;
    WeftPoint next = {line.x, line.y + line.height / 2};

    for (guint i = 0; i < count; i++) {
        const WeftGathering *gathering = &g_array_index(gatherings->all, WeftGathering, i);
        g_autofree char *state = dup_state(show, &gathering->meeting);
        g_autofree char *rest = g_strdup_printf(_("and %u more"), count - i);
        const double rest_width = weft_request_measure(show->request, rest, WEFT_TEXT_SMALL);
        const double room = end - next.x - 3 * DOT_RADIUS - (i + 1 < count ? rest_width + GAP : 0);
        const double width = weft_request_measure(show->request, state, WEFT_TEXT_SMALL);

        if (room < (i == 0 ? MIN(width, NAME_WIDTH) : width)) {
            if (i > 0)
                weft_scene_add_text(scene, WEFT_INK_DIM_TEXT, next, WEFT_ALIGN_LEFT,
                                    WEFT_TEXT_SMALL, rest);
            return;
        }

        g_autofree char *fitted =
            weft_request_dup_fitted(show->request, state, WEFT_TEXT_SMALL, room);
        weft_scene_add_disc(scene, gathering->ink, (WeftPoint){next.x + DOT_RADIUS, next.y},
                            DOT_RADIUS);
        next.x += 3 * DOT_RADIUS;
        weft_sign_add_tag(
            show->request,
            (WeftMark){
                .ink = WEFT_INK_TEXT, .centre = next, .opacity = 1, .subject = gathering->subject},
            WEFT_ALIGN_LEFT, fitted, scene);
        next.x += MIN(width, room) + GAP;
    }
}
