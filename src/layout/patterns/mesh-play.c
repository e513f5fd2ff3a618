/* A mesh: its parts as discs whose area is their work, joined by lines as wide as their traffic. */
#include "config.h"

#include "layout/memo.h"
#include "layout/patterns/swap.h"
#include "layout/stage/embedding.h"

#include <glib/gi18n.h>
#include <math.h>

/* Of the distance between neighbours. */
#define RADIUS_SHARE 0.3
#define MAX_RADIUS 46.0
#define LEAST_RADIUS_SHARE 0.3
#define MIN_DETAILED_PITCH 18.0
#define MAX_EDGE_WIDTH 9.0
#define EDGE_OPACITY 0.55
#define LOAD_RADIUS 3.5
#define LATE_WIDTH 2.5
#define LATE_HEAD 10.0

enum {
    MAX_PLAIN_EDGES = 30000,
};

/* Whether the program says where they lie. */
static gboolean
has_places(const WeftPattern *pattern)
{
    const WeftPart *first = weft_pattern_get_part(pattern, 0);

    for (guint32 i = 1; i < pattern->parts->len; i++) {
        if (weft_pattern_get_part(pattern, i)->x != first->x ||
            weft_pattern_get_part(pattern, i)->y != first->y)
            return TRUE;
    }
    return FALSE;
}

/* Scaled so that a short boundary joins two that are 1 apart. */
static void
add_declared_places(const WeftPattern *pattern, GArray *points)
{
    double shortest = INFINITY;
    double longest = 0;

    for (guint i = 0; i < MAX(pattern->borders->len, pattern->parts->len); i++) {
        const gboolean is_border = i < pattern->borders->len;
        const WeftPart *a = weft_pattern_get_part(
            pattern, is_border ? weft_pattern_get_border(pattern, i)->from : 0);
        const WeftPart *b =
            weft_pattern_get_part(pattern, is_border ? weft_pattern_get_border(pattern, i)->to : i);
        const double length = hypot(a->x - b->x, a->y - b->y);

        shortest = length > 0 ? MIN(shortest, length) : shortest;
        longest = MAX(longest, length);
    }

    const double unit = longest > 0 ? MAX(shortest, longest / 4) : 1;
    for (guint32 i = 0; i < pattern->parts->len; i++)
        g_array_append_vals(points,
                            &(WeftPoint){weft_pattern_get_part(pattern, i)->x / unit,
                                         -weft_pattern_get_part(pattern, i)->y / unit},
                            1);
}

/* Those of all meshes, one after the other. */
static GArray *
make_places(const WeftRequest *request, const WeftScope *scope)
{
    const WeftPatterns *patterns = &request->diagnosis->patterns;
    GArray *points = g_array_new(FALSE, FALSE, sizeof(WeftPoint));

    for (guint i = 0; i < patterns->list->len; i++) {
        const WeftPattern *pattern = weft_patterns_get(patterns, i);
        g_autoptr(GArray) edges = g_array_new(FALSE, FALSE, sizeof(WeftGraphEdge));

        if (pattern->kind == WEFT_PATTERN_MESH && has_places(pattern))
            add_declared_places(pattern, points);
        if (pattern->kind != WEFT_PATTERN_MESH || has_places(pattern))
            continue;
        for (guint j = 0; j < pattern->borders->len; j++) {
            const WeftBorder *border = weft_pattern_get_border(pattern, j);

            if (border->from < border->to)
                g_array_append_vals(edges, &(WeftGraphEdge){border->from, border->to}, 1);
        }

        g_autoptr(GArray) own = weft_embedding_make(pattern->parts->len, edges);
        g_array_append_vals(points, own->data, own->len);
    }
    return points;
}

/* Returns their pitch. */
static double
place_parts(const WeftPlay *play, WeftSeat *seats)
{
    static const WeftMemoKind kind = {FALSE, make_places};
    const WeftPattern *pattern = play->pattern;
    const WeftPatterns *patterns = &play->show.request->diagnosis->patterns;
    g_autoptr(GArray) all = weft_memo_recall(play->show.request, play->scope, &kind);
    g_autofree WeftPoint *points = g_new0(WeftPoint, pattern->parts->len);
    const double zoom = play->area.width / play->frame.width;
    double mean;
    const WeftTicks most =
        weft_pattern_get_part(pattern, weft_pattern_find_heaviest(pattern, &mean))->load;
    guint first = 0;

    for (guint i = 0; weft_patterns_get(patterns, i) != pattern; i++)
        first += weft_patterns_get(patterns, i)->kind == WEFT_PATTERN_MESH
                     ? weft_patterns_get(patterns, i)->parts->len
                     : 0;
    memcpy(points, &g_array_index(all, WeftPoint, first), pattern->parts->len * sizeof *points);

    const WeftBox room = {0, 0, play->frame.width, play->frame.height - WEFT_PLAY_LINE};
    const double pitch =
        zoom * weft_stage_fit(room, points, pattern->parts->len, (WeftPoint){0.6, 0.4});
    for (guint32 i = 0; i < pattern->parts->len; i++) {
        const double share =
            most > 0 ? sqrt((double)weft_pattern_get_part(pattern, i)->load / (double)most) : 1;

        seats[i] = (WeftSeat){
            .centre = {play->area.x + points[i].x * zoom, play->area.y + points[i].y * zoom},
            MIN(pitch * RADIUS_SHARE, MAX_RADIUS) * MAX(share, LEAST_RADIUS_SHARE)};
    }
    return pitch;
}

static gboolean
is_seen(const WeftPlay *play, const WeftSeat *seats, const WeftBorder *border)
{
    WeftPoint from = seats[border->from].centre;
    WeftPoint to = seats[border->to].centre;

    return weft_box_clip_line(play->frame, &from, &to);
}

static double
sum_both_ways(const WeftPattern *pattern, const WeftBorder *border)
{
    const WeftRowRange others = weft_pattern_find_borders(pattern, border->from);

    for (guint i = (guint)others.first; i < others.end; i++) {
        if (weft_pattern_get_border(pattern, i)->from == border->to)
            return border->bytes + weft_pattern_get_border(pattern, i)->bytes;
    }
    return border->bytes;
}

static void
add_boundaries(const WeftPlay *play, const WeftSeat *seats, double pitch, WeftScene *scene)
{
    const WeftPattern *pattern = play->pattern;
    double most = 1;

    for (guint i = 0; i < pattern->borders->len; i++)
        most = MAX(most, 2 * weft_pattern_get_border(pattern, i)->bytes);
    for (guint i = 0; i < pattern->borders->len; i++) {
        const WeftBorder *border = weft_pattern_get_border(pattern, i);

        if (border->from > border->to || !is_seen(play, seats, border))
            continue;

        WeftShape *line = weft_scene_add_line(scene, WEFT_INK_REST, seats[border->from].centre,
                                              seats[border->to].centre);
        line->line.width =
            MAX(MIN(MAX_EDGE_WIDTH, pitch / 8) * sum_both_ways(pattern, border) / most, 0.7);
        line->opacity = EDGE_OPACITY;
        line->sign = WEFT_SIGN_EDGE;
    }
}

static void
add_exchange(const WeftPlay *play, const WeftSeat *seats, const WeftBorder *border,
             gboolean is_late, double pitch, WeftScene *scene)
{
    const WeftHalo halo = weft_swap_look_at_halo(play, border, 0);
    const WeftRoute route = weft_route_between(&seats[border->from], &seats[border->to], 0.1);
    const double size = MIN(LOAD_RADIUS, pitch / 12);

    const WeftRoute back = weft_route_between(&seats[border->to], &seats[border->from], -0.1);

    if (is_late)
        weft_route_add(&back, 1,
                       &(WeftStroke){WEFT_INK_LATE, MIN(LATE_WIDTH, size), 1, WEFT_DASH,
                                     MIN(LATE_HEAD, 3 * size), WEFT_SIGN_LATE, halo.subject},
                       scene);
    if (halo.filled <= 0 || halo.freshness <= 0)
        return;
    weft_route_add(&route, halo.filled,
                   &(WeftStroke){WEFT_INK_HALO, size / 3, halo.freshness, .subject = halo.subject},
                   scene);
    weft_sign_add((WeftMark){WEFT_SIGN_HALO, WEFT_INK_HALO,
                             weft_route_get_point(&route, halo.filled), size, halo.freshness,
                             halo.subject},
                  scene);
}

static void
add_part(const WeftPlay *play, guint32 position, const WeftSeat *seat, WeftInk ink, double mean,
         double pitch, WeftScene *scene)
{
    const WeftPart *part = weft_pattern_get_part(play->pattern, position);
    const gboolean is_detailed = pitch >= MIN_DETAILED_PITCH;
    g_autofree char *note = is_detailed ? weft_swap_dup_note(play, position, mean) : NULL;

    weft_play_mark_rank(play, weft_scene_add_disc(scene, ink, seat->centre, MAX(seat->radius, 1)),
                        part->rank, note, scene);
    if (!is_detailed)
        return;

    g_autofree char *number = g_strdup_printf("%u", part->rank);
    if (part->load > 0 &&
        seat->radius > MIN(pitch * RADIUS_SHARE, MAX_RADIUS) * LEAST_RADIUS_SHARE) {
        WeftShape *ring = weft_scene_add_disc(scene, WEFT_INK_TEXT, seat->centre,
                                              seat->radius * sqrt(mean / (double)part->load));

        ring->disc.outline = 1;
        ring->dash = 2;
        ring->sign = WEFT_SIGN_LOAD;
    }
    weft_play_add_label(play, weft_box_around(seat->centre, seat->radius), ink, number, scene);
    if (part->name && pitch >= 4 * WEFT_PLAY_LINE) {
        g_autofree char *fitted =
            weft_request_dup_fitted(play->show.request, part->name, WEFT_TEXT_SMALL, pitch);

        weft_sign_add_tag(
            play->show.request,
            (WeftMark){
                .ink = WEFT_INK_TEXT,
                {seat->centre.x,
                 seat->centre.y +
                     MAX(seat->radius,
                         seat->radius *
                             sqrt(mean / (double)MAX(part->load, (WeftTicks)(mean / 2) + 1))) +
                     WEFT_PLAY_LINE * 0.7},
                .opacity = 1},
            WEFT_ALIGN_CENTRE, fitted, scene);
    }
}

static void
lay_out(WeftPlay *play, WeftScene *scene)
{
    const WeftPattern *pattern = play->pattern;
    g_autofree WeftSwapper *swappers = weft_swap_look(play);
    g_autofree WeftSeat *seats = g_new0(WeftSeat, pattern->parts->len);
    const double pitch = place_parts(play, seats);
    double mean;

    weft_pattern_find_heaviest(pattern, &mean);
    if (pitch >= MIN_DETAILED_PITCH || pattern->borders->len <= MAX_PLAIN_EDGES)
        add_boundaries(play, seats, pitch, scene);
    for (guint i = 0; i < pattern->borders->len && pitch >= MIN_DETAILED_PITCH; i++) {
        const WeftBorder *border = weft_pattern_get_border(pattern, i);

        if (is_seen(play, seats, border))
            add_exchange(play, seats, border, swappers[border->to].awaited == border, pitch, scene);
    }
    for (guint32 i = 0; i < pattern->parts->len; i++) {
        if (weft_play_sees(play, weft_box_around(seats[i].centre, seats[i].radius)))
            add_part(play, i, &seats[i], swappers[i].ink, mean, pitch, scene);
    }
    if (pitch < MIN_DETAILED_PITCH)
        weft_play_tell(play, "%s", _("Zoom in for the exchanges"));
}

static void
add_keys(const WeftPlay *play, WeftLegend *legend)
{
    weft_swap_add_keys(play, legend);
    weft_legend_add(legend, WEFT_KEY_DOT, WEFT_INK_HALO, _("Boundary data"));
    weft_legend_add(legend, WEFT_KEY_ARROW, WEFT_INK_LATE, _("Waits for"));
    weft_legend_add(legend, WEFT_KEY_RING, WEFT_INK_TEXT, _("Area: work; the ring is the mean"));
    weft_legend_add(legend, WEFT_KEY_UNDERLINE, WEFT_INK_REST, _("Width: bytes"));
}

const WeftPlaywright weft_mesh_playwright = {add_keys, lay_out, weft_swap_choose_moment};
