#include "config.h"

#include "layout/patterns/benches.h"

#include "layout/findings/phrases.h"
#include "layout/rank-colours.h"

#include <glib/gi18n.h>
#include <math.h>

#define MAX_RADIUS 22.0
#define RADIUS_SHARE 0.3
#define LABELLED_PITCH 56.0
#define ARROW_BEND 0.25
#define ARROW_HEAD 8.0
#define INK_LATE ((WeftInk)WEFT_CATEGORY_WAITING)

enum {
    MAX_LABELLED = 12,
    MAX_ARROWS = 64,
};

/* In a collective access, all wait for the one that comes last. */
static void
await_last_arrival(const WeftPattern *pattern, WeftBench *benches)
{
    guint32 last = WEFT_NONE;
    WeftTicks arrival = 0;

    for (guint32 i = 0; i < pattern->parts->len; i++) {
        const WeftPart *part = weft_pattern_get_part(pattern, i);
        const WeftVisit *next = benches[i].n_begun < part->visits->len
                                    ? weft_part_get_visit(part, benches[i].n_begun)
                                    : NULL;

        if (next && next->access->is_collective && !benches[i].is_inside &&
            next->span.start > arrival) {
            last = i;
            arrival = next->span.start;
        }
    }
    for (guint32 i = 0; i < pattern->parts->len && last != WEFT_NONE; i++) {
        if (benches[i].is_inside && benches[i].visit->access->is_collective &&
            benches[i].visit->span.end >= arrival)
            benches[i].awaited = last;
    }
}

/* At a shared pointer, the one that will end first has its turn. */
static void
await_turn(const WeftPattern *pattern, WeftBench *benches)
{
    guint32 first = WEFT_NONE;

    for (guint32 i = 0; i < pattern->parts->len; i++) {
        if (benches[i].is_inside &&
            (first == WEFT_NONE || benches[i].visit->span.end < benches[first].visit->span.end))
            first = i;
    }
    for (guint32 i = 0; i < pattern->parts->len; i++)
        benches[i].awaited = benches[i].is_inside && i != first ? first : WEFT_NONE;
}

static void
await_actor(const WeftPlay *play, WeftBench *benches)
{
    const WeftPattern *pattern = play->pattern;
    guint32 actor = 0;

    while (weft_pattern_get_part(pattern, actor)->rank != pattern->use.actor)
        actor++;
    for (guint32 i = 0; i < pattern->parts->len && benches[actor].is_inside; i++)
        benches[i].awaited =
            i != actor && weft_play_find_wait(play, weft_pattern_get_part(pattern, i)->rank)
                ? actor
                : WEFT_NONE;
}

WeftBench *
weft_benches_place(const WeftPlay *play, WeftBox area)
{
    const WeftPattern *pattern = play->pattern;
    const guint32 count = pattern->parts->len;
    const guint32 columns = area.width / count >= LABELLED_PITCH / 2
                                ? count
                                : weft_stage_count_columns(area, count, (WeftPoint){1, 1});
    const guint32 rows = (count + columns - 1) / columns;
    const WeftPoint pitch = {area.width / columns, area.height / rows};
    WeftBench *benches = g_new0(WeftBench, count);

    for (guint32 i = 0; i < count; i++) {
        const WeftPart *part = weft_pattern_get_part(pattern, i);
        const guint32 row = i / columns;
        WeftBench *bench = &benches[i];

        bench->seat.centre =
            (WeftPoint){area.x + (i % columns + 0.5) * pitch.x, area.y + (row + 0.6) * pitch.y};
        bench->seat.radius = CLAMP(MIN(pitch.x, pitch.y) * RADIUS_SHARE, 1, MAX_RADIUS);
        bench->n_begun = weft_part_count_begun(part, play->show.now);
        bench->visit = bench->n_begun > 0 ? weft_part_get_visit(part, bench->n_begun - 1) : NULL;
        bench->is_inside = bench->visit && bench->visit->span.end > play->show.now;
        bench->awaited = WEFT_NONE;
    }
    if (pattern->use.mode == WEFT_STREAM_SINGLE)
        await_actor(play, benches);
    else
        (pattern->use.mode == WEFT_STREAM_SHARED ? await_turn : await_last_arrival)(pattern,
                                                                                    benches);
    return benches;
}

static void
add_bench(const WeftPlay *play, const WeftBench *bench, const WeftPart *part, double pitch,
          WeftScene *scene)
{
    const WeftModel *model = play->show.model;
    const WeftSeat *seat = &bench->seat;
    const WeftInk ink = weft_rank_get_ink(model, part->rank);
    g_autofree char *number = g_strdup_printf("%u", part->rank);

    if (bench->is_inside || bench->awaited != WEFT_NONE)
        weft_sign_add((WeftMark){WEFT_SIGN_BLOCKED,
                                 bench->awaited != WEFT_NONE ? INK_LATE : WEFT_INK_TEXT,
                                 seat->centre, seat->radius, 1},
                      scene);
    weft_play_mark_rank(play, weft_scene_add_disc(scene, ink, seat->centre, seat->radius),
                        part->rank, NULL, scene);
    weft_play_add_label(play, weft_box_around(seat->centre, seat->radius), ink, number, scene);
    if (part->held == 0 || play->pattern->parts->len > MAX_LABELLED || pitch < LABELLED_PITCH)
        return;

    g_autofree char *held = weft_phrases_dup_ticks(model, (double)part->held);
    weft_sign_add_tag(
        play->show.request,
        (WeftMark){.ink = WEFT_INK_DIM_TEXT,
                   {seat->centre.x, seat->centre.y - seat->radius * 1.3 - WEFT_PLAY_LINE * 0.6},
                   .opacity = 1},
        WEFT_ALIGN_CENTRE, held, scene);
}

void
weft_benches_add(WeftPlay *play, const WeftBench *benches, WeftScene *scene)
{
    const WeftPattern *pattern = play->pattern;
    const guint32 count = pattern->parts->len;
    const gboolean is_one_row =
        count > 1 && benches[0].seat.centre.y == benches[count - 1].seat.centre.y;
    guint32 awaited = WEFT_NONE;
    guint n_waiting = 0;

    for (guint32 i = 0; i < count; i++) {
        if (benches[i].awaited == WEFT_NONE)
            continue;
        awaited = benches[i].awaited;

        /* All bend downwards, into the room above the file. */
        const WeftRoute route = weft_route_between(
            &benches[i].seat, &benches[awaited].seat,
            copysign(MIN(ARROW_BEND, 3 * benches[i].seat.radius /
                                         MAX(weft_point_distance(benches[i].seat.centre,
                                                                 benches[awaited].seat.centre),
                                             1)),
                     (double)awaited - i));
        if (n_waiting++ < MAX_ARROWS)
            weft_route_add(&route, 1,
                           &(WeftStroke){INK_LATE, 1.5, 1, WEFT_DASH, ARROW_HEAD, WEFT_SIGN_LATE},
                           scene);
    }
    for (guint32 i = 0; i < count; i++) {
        if (weft_play_sees(play, weft_box_around(benches[i].seat.centre, benches[i].seat.radius)))
            add_bench(play, &benches[i], weft_pattern_get_part(pattern, i),
                      is_one_row ? benches[1].seat.centre.x - benches[0].seat.centre.x : 0, scene);
    }
    if (n_waiting == 0)
        return;

    g_autofree char *who = weft_model_dup_process_label(
        play->show.model, weft_pattern_get_part(pattern, awaited)->rank);
    weft_play_tell(play, ngettext("%u waits for %s", "%u wait for %s", n_waiting), n_waiting, who);
}

void
weft_benches_add_keys(const WeftPlay *play, WeftLegend *legend)
{
    weft_legend_add(legend, WEFT_KEY_RING, WEFT_INK_TEXT,
                    play->pattern->use.is_write ? _("Writing") : _("Reading"));
    weft_legend_add(legend, WEFT_KEY_ARROW, INK_LATE, _("Waits for"));
    if (play->pattern->parts->len <= MAX_LABELLED)
        weft_legend_add(legend, WEFT_KEY_NONE, WEFT_INK_DIM_TEXT,
                        _("Above a rank: how long others wait for it in all"));
}
