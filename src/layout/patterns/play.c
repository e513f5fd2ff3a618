#include "config.h"

#include "layout/patterns/play.h"

#define FILTERED_OPACITY 0.25
#define SELECTION_WIDTH 2.0
#define LABEL_MARGIN 1.0

void
weft_play_tell(WeftPlay *play, const char *format, ...)
{
    va_list arguments;

    g_string_append(play->status, play->status->len ? "  ·  " : "");
    va_start(arguments, format);
    g_string_append_vprintf(play->status, format, arguments);
    va_end(arguments);
}

const WeftWait *
weft_play_find_wait(const WeftPlay *play, WeftRank rank)
{
    const WeftProcess *process = &play->show.model->processes[rank];

    if (process->n_locations == 0)
        return NULL;

    const WeftWaitList *list = &play->show.request->diagnosis->waits.lists[process->first_location];
    const guint32 n_ended = weft_wait_list_count_ended(list, play->show.now);
    return n_ended < list->length && list->waits[n_ended].span.start <= play->show.now
               ? &list->waits[n_ended]
               : NULL;
}

double
weft_play_get_progress(const WeftPlay *play, WeftSpan span)
{
    return play->show.now < span.start
               ? 0
               : CLAMP(weft_show_get_progress(&play->show, span, span.start, 0), 0, 1);
}

void
weft_play_mark_rank(const WeftPlay *play, WeftShape *shape, WeftRank rank, const char *note,
                    WeftScene *scene)
{
    const WeftRequest *request = play->show.request;
    const WeftProcess *process = &request->model->processes[rank];
    const WeftSubject subject = {WEFT_SUBJECT_LOCATION, process->first_location};
    const WeftLocationId selected =
        weft_subject_get_location(request->model, request->settings.selection);

    shape->sign = WEFT_SIGN_RANK;
    if (process->n_locations == 0)
        return;
    shape->opacity *= play->scope->has_location[subject.location] ? 1 : FILTERED_OPACITY;
    shape->subject =
        note ? weft_scene_add_stop(scene, (WeftStop){subject, play->show.now_s}, note) : subject;
    if (selected != WEFT_NONE && request->model->locations[selected].process == rank)
        weft_scene_add_outline(scene, WEFT_INK_SELECTION,
                               weft_box_grow(weft_shape_get_bounds(shape), SELECTION_WIDTH),
                               SELECTION_WIDTH);
}

gboolean
weft_play_add_label(const WeftPlay *play, WeftBox box, WeftInk ink, const char *text,
                    WeftScene *scene)
{
    if (box.height < WEFT_SMALL_TEXT_PIXELS || box.width < WEFT_SMALL_TEXT_PIXELS / 2 ||
        weft_request_measure(play->show.request, text, WEFT_TEXT_SMALL) + 2 * LABEL_MARGIN >
            box.width)
        return FALSE;
    weft_scene_add_text(scene, ink, weft_box_get_centre(box), WEFT_ALIGN_CENTRE, WEFT_TEXT_SMALL,
                        text)
        ->text.is_on_ink = TRUE;
    return TRUE;
}
