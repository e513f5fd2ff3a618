#include "config.h"

#include "layout/patterns/swap.h"

#include "analysis/patterns/ways.h"
#include "layout/findings/phrases.h"
#include "layout/patterns/words.h"
#include "layout/units.h"

#include <glib/gi18n.h>

/* How far a message fills its halo before that is ready for it. */
#define EARLY_FILL 0.3

static const WeftInk phase_inks[WEFT_N_SWAP_PHASES] = {
    (WeftInk)WEFT_CATEGORY_COMPUTE, (WeftInk)WEFT_CATEGORY_POINT_TO_POINT, WEFT_INK_LATE,
    (WeftInk)WEFT_CATEGORY_COLLECTIVE};

static gboolean
is_among_neighbours(const WeftPlay *play, const WeftPath *path)
{
    return path->category == WEFT_CATEGORY_COLLECTIVE &&
           strstr(weft_model_get_region_name(play->show.model, path->region), "eighbor");
}

static WeftSwapper
look_at_part(const WeftPlay *play, guint32 position)
{
    const WeftModel *model = play->show.model;
    const WeftRank rank = weft_pattern_get_part(play->pattern, position)->rank;
    const WeftWait *wait = weft_play_find_wait(play, rank);
    const WeftPath *path =
        model->processes[rank].n_locations > 0
            ? weft_call_table_find_path(
                  &model->locations[model->processes[rank].first_location].calls, play->show.now)
            : NULL;
    WeftSwapper swapper = {
        WEFT_SWAP_ELSEWHERE,
        .awaited = wait ? weft_pattern_find_awaited(play->pattern, model, position, wait) : NULL};

    if (swapper.awaited)
        swapper.phase = WEFT_SWAP_WAITING;
    else if (path && WEFT_COMPUTING_CATEGORIES & 1U << path->category)
        swapper.phase = WEFT_SWAP_COMPUTING;
    else if (path && !wait &&
             (path->category == WEFT_CATEGORY_POINT_TO_POINT ||
              path->category == WEFT_CATEGORY_WAITING || is_among_neighbours(play, path)))
        swapper.phase = WEFT_SWAP_SWAPPING;
    swapper.ink = path ? phase_inks[swapper.phase] : weft_ink_for_category(WEFT_CATEGORY_IDLE);
    return swapper;
}

static double
get_sum(const WeftPlay *play, guint32 part)
{
    const WeftShade shade = play->show.request->settings.shade;
    const WeftRowRange borders = weft_pattern_find_borders(play->pattern, part);
    double sum = 0;

    for (guint i = (guint)borders.first; i < borders.end; i++)
        sum += shade == WEFT_SHADE_BYTES
                   ? weft_pattern_get_border(play->pattern, i)->bytes
                   : weft_model_to_seconds(play->show.model,
                                           weft_pattern_get_border(play->pattern, i)->waited);
    return shade == WEFT_SHADE_TIME
               ? weft_model_to_seconds(play->show.model,
                                       weft_pattern_get_part(play->pattern, part)->load)
               : sum;
}

WeftSwapper *
weft_swap_look(WeftPlay *play)
{
    const WeftShade shade = play->show.request->settings.shade;
    const guint32 n_parts = play->pattern->parts->len;
    WeftSwapper *swappers = g_new0(WeftSwapper, n_parts);
    guint counts[WEFT_N_SWAP_PHASES] = {0};

    play->heat = (WeftHeat){.dup_text = shade == WEFT_SHADE_BYTES ? weft_units_dup_total_bytes
                                                                  : weft_units_dup_duration,
                            .is_always_linear = TRUE};
    for (guint32 i = 0; i < n_parts; i++) {
        swappers[i] = look_at_part(play, i);
        counts[swappers[i].phase]++;
        if (shade != WEFT_SHADE_STATE)
            weft_heat_include(&play->heat, get_sum(play, i));
    }
    for (guint32 i = 0; i < n_parts && shade != WEFT_SHADE_STATE; i++)
        swappers[i].ink = weft_heat_get_ink(&play->heat, get_sum(play, i));
    weft_play_tell(play, _("%u computing, %u swapping, %u waiting"), counts[WEFT_SWAP_COMPUTING],
                   counts[WEFT_SWAP_SWAPPING], counts[WEFT_SWAP_WAITING]);
    return swappers;
}

WeftHalo
weft_swap_look_at_halo(const WeftPlay *play, const WeftBorder *border, guint face)
{
    const WeftModel *model = play->show.model;
    const WeftWay *way = &border->way;
    const guint n_faces = weft_border_count_faces(border, &play->pattern->grid);
    const WeftRow n_sent = weft_way_find(way, (WeftSpan){0, play->show.now}).end;
    const WeftRow next = n_sent + (face + n_faces - n_sent % n_faces) % n_faces;
    WeftRow row = next - n_faces;

    /* The sender may be several ahead. */
    while (row < next && row >= n_faces &&
           weft_way_get_crossing(model, way, row - n_faces).received > play->show.now &&
           next - row < 4 * (WeftRow)n_faces)
        row -= n_faces;
    if (row < next) {
        const WeftCrossing crossing = weft_way_get_crossing(model, way, row);

        if (crossing.received > play->show.now)
            return (WeftHalo){
                weft_show_get_progress(&play->show, (WeftSpan){crossing.sent, crossing.received},
                                       weft_way_get_posting(model, way, row), EARLY_FILL),
                1, crossing.subject};
        if (next >= way->posts->len || weft_way_get_posting(model, way, next) > play->show.now)
            return (WeftHalo){1, weft_show_get_freshness(&play->show, crossing.received),
                              crossing.subject};
    }
    return (WeftHalo){.subject = next < way->posts->len
                                     ? weft_way_get_crossing(model, way, next).subject
                                     : (WeftSubject){WEFT_SUBJECT_NONE}};
}

char *
weft_swap_dup_note(const WeftPlay *play, guint32 part, double mean_load)
{
    const WeftModel *model = play->show.model;
    const WeftPart *own = weft_pattern_get_part(play->pattern, part);

    if (!play->show.request->has_controls)
        return NULL;

    g_autofree char *label = weft_pattern_dup_part_label(model, play->pattern, part);
    g_autofree char *load = weft_phrases_dup_ticks(model, (double)own->load);
    g_autofree char *held = weft_phrases_dup_ticks(model, (double)own->held);
    g_autofree char *cells = weft_units_dup_count(own->n_cells);
    GString *text = g_string_new(label);
    g_string_append_printf(text, _("\nWork: %s, %.2f × the mean\nNeighbours wait for it: %s"), load,
                           mean_load > 0 ? (double)own->load / mean_load : 1, held);
    if (own->n_cells > 0)
        g_string_append_printf(text, _("\nCells: %s"), cells);
    return g_string_free(text, FALSE);
}

void
weft_swap_add_keys(const WeftPlay *play, WeftLegend *legend)
{
    static const char *const phases[] = {N_("Computing"), N_("Swapping"),
                                         N_("Waiting for a late neighbour"), N_("In other calls")};
    static const char *const shades[] = {[WEFT_SHADE_TIME] = N_("Colour: work"),
                                         N_("Colour: waiting for neighbours"),
                                         N_("Colour: bytes received")};
    const WeftShade shade = play->show.request->settings.shade;

    for (WeftSwapPhase phase = 0; phase < WEFT_N_SWAP_PHASES && shade == WEFT_SHADE_STATE; phase++)
        weft_legend_add(legend, WEFT_KEY_SWATCH, phase_inks[phase], _(phases[phase]));
    if (shade != WEFT_SHADE_STATE)
        weft_legend_add(legend, WEFT_KEY_NONE, WEFT_INK_TEXT, _(shades[shade]));
}

/* Just before the latest neighbour sends, halfway through. */
WeftTicks
weft_swap_choose_moment(const WeftPattern *pattern)
{
    const WeftBorder *latest = weft_pattern_find_latest_border(pattern);

    if (!latest)
        return pattern->span.start + (pattern->span.end - pattern->span.start) / 2;
    return weft_way_get_post(&latest->way, latest->way.posts->len / 2)->time -
           latest->waited / latest->way.posts->len / 4 - 1;
}
