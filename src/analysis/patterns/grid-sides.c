#include "config.h"

#include "analysis/patterns/grid-sides.h"

/* Halfway between one exchange and two. */
#define DOUBLED 1.45

enum {
    N_CORNERS = 4,
    N_SAMPLES = 12,
};

/* What one vertex sends another in the phase. */
typedef struct {
    const WeftModel *model;
    const WeftWay *way;
    WeftRowRange posts; /* A few from its middle. */
} Sample;

static Sample
take_sample(const WeftWeb *web, guint32 from, guint32 to)
{
    const WeftTie *tie = weft_web_find_tie(web, from, to);

    if (!tie)
        return (Sample){0};

    const guint side = tie->ends[1] == from;
    const guint32 count = MIN(weft_tie_count_side(tie, side), N_SAMPLES);
    const WeftRow first = tie->posts[side].first + (weft_tie_count_side(tie, side) - count) / 2;
    return (Sample){web->traffic.model, tie->ways[side], {first, first + count}};
}

/* Stands for the set of tags that it has more than once; 0 if there is none. */
static guint64
hash_tags(Sample sample, guint *n_tags)
{
    WeftTag tags[N_SAMPLES];
    guint64 hash = 0;

    *n_tags = 0;
    for (guint i = 0; i < sample.posts.end - sample.posts.first; i++) {
        guint n_before = 0;

        tags[i] = weft_way_get_crossing(sample.model, sample.way, sample.posts.first + i).tag;
        for (guint j = 0; j < i; j++)
            n_before += tags[j] == tags[i];
        hash += n_before == 1 ? weft_id_hash((guint64)tags[i] + 1) : 0;
        *n_tags += n_before == 1;
    }
    return hash;
}

static guint64
get_tags(const WeftWeb *web, guint32 from, guint32 to)
{
    guint n_tags;

    return hash_tags(take_sample(web, from, to), &n_tags);
}

/* The usual time from one of @sample to the next of @other. */
static guint64
measure_lead(Sample sample, Sample other)
{
    g_autoptr(GArray) gaps = g_array_new(FALSE, FALSE, sizeof(guint64));

    for (WeftRow row = sample.posts.first; other.way && row < sample.posts.end; row++) {
        const WeftPost *post = weft_way_get_post(sample.way, row);
        WeftRow next = weft_way_find(other.way, (WeftSpan){post->time, WEFT_NEVER}).first;

        while (next < other.way->posts->len &&
               weft_way_get_post(other.way, next)->time == post->time &&
               weft_way_get_post(other.way, next)->row <= post->row)
            next++;
        g_array_append_vals(
            gaps,
            &(guint64){next < other.way->posts->len
                           ? (guint64)(weft_way_get_post(other.way, next)->time - post->time)
                           : G_MAXUINT64},
            1);
    }
    return weft_numbers_take_median(gaps);
}

/* Whether each vertex sends to the next before the one before it, or each after. */
static gboolean
is_ordered_round(const WeftWeb *web, const guint32 *corners)
{
    int sum = 0;

    for (guint i = 0; i < N_CORNERS; i++) {
        const Sample on = take_sample(web, corners[i], corners[(i + 1) % N_CORNERS]);
        const Sample back = take_sample(web, corners[i], corners[(i + N_CORNERS - 1) % N_CORNERS]);
        const guint64 lead = measure_lead(on, back);
        const guint64 lag = measure_lead(back, on);

        sum += WEFT_COMPARE(lead, lag);
    }
    return ABS(sum) == N_CORNERS;
}

/* Whether their ranks rise in even steps, from one of them and in one direction. */
static gboolean
is_numbered_round(const WeftWeb *web, const guint32 *corners)
{
    gint64 steps[N_CORNERS];

    for (guint i = 0; i < N_CORNERS; i++)
        steps[i] = (gint64)corners[(i + 1) % N_CORNERS] - corners[i];
    for (guint i = 0; i < N_CORNERS; i++) {
        if (steps[i] == steps[(i + 1) % N_CORNERS] && steps[i] == steps[(i + 2) % N_CORNERS])
            return TRUE;
    }
    return FALSE;
}

/* What shows a square of neighbours to be a ring, by that one kind of @clue. */
static gboolean
is_ring(const WeftWeb *web, const guint32 *corners, WeftClues clue)
{
    guint64 on[N_CORNERS];
    guint64 back[N_CORNERS];
    guint64 sizes[N_CORNERS];
    double counts[N_CORNERS];

    for (guint i = 0; i < N_CORNERS; i++) {
        const guint32 next = corners[(i + 1) % N_CORNERS];

        on[i] = get_tags(web, corners[i], next);
        back[i] = get_tags(web, next, corners[i]);
        sizes[i] = weft_tie_get_size(web->traffic.model, weft_web_find_tie(web, corners[i], next));
        counts[i] = weft_tie_count(weft_web_find_tie(web, corners[i], next));
    }
    if (clue == WEFT_CLUE_TAGS)
        return on[0] == on[1] && on[0] == on[2] && on[0] == on[3] && on[0] != back[0];

    /* Opposite sides of a square are alike, and differ from the other two. */
    if ((on[0] == back[2] && on[1] == back[3] && on[0] != on[1] && on[0] != back[3]) ||
        (sizes[0] == sizes[2] && sizes[1] == sizes[3] && sizes[0] != sizes[1]) ||
        MAX(counts[0] + counts[2], counts[1] + counts[3]) >=
            DOUBLED * MIN(counts[0] + counts[2], counts[1] + counts[3]))
        return FALSE;
    return clue == WEFT_CLUE_ORDER ? is_ordered_round(web, corners)
                                   : is_numbered_round(web, corners);
}

static guint32
get_coordinate(const WeftGridForm *form, guint axis, guint32 place)
{
    return place / weft_grid_form_get_stride(form, axis) % form->axes[axis].size;
}

/* How far each coordinate of an axis of a new form lies from the origin, in places of the old. */
typedef struct {
    WeftDimension dimension;
    guint32 *offsets;
} Line;

static Line
get_line(const WeftGridForm *form, guint axis)
{
    Line line = {form->axes[axis], g_new0(guint32, form->axes[axis].size)};

    for (guint32 i = 0; i < line.dimension.size; i++)
        line.offsets[i] = i * weft_grid_form_get_stride(form, axis);
    return line;
}

/* Frees the offsets of @lines. */
static void
rearrange(WeftGridForm *form, guint32 n_places, const Line *lines, guint n_lines)
{
    g_autofree guint32 *before = g_steal_pointer(&form->vertices);

    form->vertices = g_new0(guint32, n_places);
    form->n_axes = n_lines;
    for (guint i = 0; i < n_lines; i++)
        form->axes[i] = lines[i].dimension;
    for (guint32 place = 0; place < n_places; place++) {
        guint32 old = 0;

        for (guint i = 0; i < n_lines; i++)
            old += lines[i].offsets[get_coordinate(form, i, place)];
        form->vertices[place] = before[old];
    }
    for (guint i = 0; i < n_lines; i++)
        g_free(lines[i].offsets);
}

static gboolean
join_one_ring(WeftGridForm *form, const WeftWeb *web, WeftClues clue)
{
    for (guint pair = 0; pair < form->n_axes * form->n_axes; pair++) {
        const guint first = pair / form->n_axes;
        const guint second = pair % form->n_axes;
        const guint32 a = weft_grid_form_get_stride(form, first);
        const guint32 b = weft_grid_form_get_stride(form, second);
        Line lines[WEFT_MAX_FORM_AXES];
        guint n_lines = 0;

        if (first >= second || form->axes[first].size != 2 || form->axes[second].size != 2 ||
            !is_ring(web,
                     (guint32[]){form->vertices[0], form->vertices[a], form->vertices[a + b],
                                 form->vertices[b]},
                     clue))
            continue;
        for (guint axis = 0; axis < form->n_axes; axis++) {
            if (axis != first && axis != second)
                lines[n_lines++] = get_line(form, axis);
        }
        lines[n_lines] = (Line){{N_CORNERS, TRUE}, g_new(guint32, N_CORNERS)};
        memcpy(lines[n_lines++].offsets, (guint32[]){0, a, a + b, b}, N_CORNERS * sizeof(guint32));
        rearrange(form, web->graph.n_vertices, lines, n_lines);
        return TRUE;
    }
    return FALSE;
}

/* The usual number of messages across a face of that axis. */
static double
count_across(const WeftGridForm *form, const WeftWeb *web, guint axis)
{
    const guint32 stride = weft_grid_form_get_stride(form, axis);
    g_autoptr(GArray) counts = g_array_new(FALSE, FALSE, sizeof(guint64));

    for (guint32 place = 0; place < weft_grid_form_get_stride(form, 0) * form->axes[0].size;
         place++) {
        const WeftTie *tie =
            get_coordinate(form, axis, place) + 1 < form->axes[axis].size
                ? weft_web_find_tie(web, form->vertices[place], form->vertices[place + stride])
                : NULL;

        if (tie)
            g_array_append_vals(counts, &(guint64){weft_tie_count(tie)}, 1);
    }
    return (double)weft_numbers_take_median(counts);
}

/* Whether its messages come in twos: one straight after the other, or both under way at once. */
static gboolean
comes_in_twos(Sample sample, Sample across)
{
    guint n_close = 0;

    for (WeftRow row = sample.posts.first; row + 1 < sample.posts.end; row++) {
        const WeftPost *post = weft_way_get_post(sample.way, row);
        const WeftPost *next = weft_way_get_post(sample.way, row + 1);
        const WeftRowRange between = weft_way_find(across.way, (WeftSpan){post->time, next->time});

        n_close +=
            between.first == between.end || next->row == post->row + 1 ||
            (post->kind == WEFT_POST_SEND &&
             weft_message_table_get_request(
                 sample.model,
                 weft_subject_get_end(weft_way_get_crossing(sample.model, sample.way, row).subject))
                     .end > next->time);
    }
    return sample.posts.end - sample.posts.first >= N_CORNERS &&
           3 * (WeftRow)n_close >= sample.posts.end - sample.posts.first - 1;
}

/* Where no longer side shows what one exchange is. 0 if it has only one. */
static WeftClues
find_two_exchanges(const WeftGridForm *form, const WeftWeb *web, guint axis)
{
    const guint32 origin = form->vertices[0];
    const guint32 next = form->vertices[weft_grid_form_get_stride(form, axis)];
    const Sample there = take_sample(web, origin, next);
    guint other = (axis + 1) % form->n_axes;

    /* A declared grid may have an axis with only one place. */
    while (form->axes[other].size < 2)
        other = (other + 1) % form->n_axes;

    const Sample across =
        take_sample(web, origin, form->vertices[weft_grid_form_get_stride(form, other)]);
    guint n_tags = 0;
    guint n_across = 0;

    if (!there.way || !across.way)
        return 0;

    const guint64 tags = hash_tags(there, &n_tags);
    if (n_tags > 1 && tags != get_tags(web, next, origin))
        return 0;
    if (n_tags > 1 && n_tags % 2 == 0 &&
        (tags != hash_tags(across, &n_across) || there.way == across.way))
        return WEFT_CLUE_TAGS;
    if (n_tags == 1 && tags != get_tags(web, next, origin) && tags != hash_tags(across, &n_across))
        return 0;
    return there.way != across.way && comes_in_twos(there, across) ? WEFT_CLUE_ORDER : 0;
}

WeftClues
weft_grid_sides_find_doubled(WeftGridForm *form, const WeftWeb *web)
{
    double counts[WEFT_MAX_FORM_AXES] = {0};
    double single = G_MAXDOUBLE;
    double least = G_MAXDOUBLE;
    WeftClues clues = 0;

    for (guint axis = 0; axis < form->n_axes; axis++) {
        counts[axis] = count_across(form, web, axis);
        single = form->axes[axis].size > 2 && counts[axis] > 0 ? MIN(single, counts[axis]) : single;
        least = counts[axis] > 0 ? MIN(least, counts[axis]) : least;
    }
    for (guint axis = 0; axis < form->n_axes; axis++) {
        if (form->axes[axis].size != 2)
            continue;

        const WeftClues clue = counts[axis] / DOUBLED >= (single < G_MAXDOUBLE ? single : least)
                                   ? WEFT_CLUE_COUNTS
                               : single < G_MAXDOUBLE ? 0
                                                      : find_two_exchanges(form, web, axis);
        form->axes[axis].is_periodic = clue != 0;
        clues |= clue;
    }
    return clues;
}

/* The lowest rank comes first as far as the grid allows, and the axis with its nearest last. */
static void
turn(WeftGridForm *form, guint32 n_places)
{
    Line lines[WEFT_MAX_FORM_AXES];
    guint32 seconds[WEFT_MAX_FORM_AXES];
    guint32 lowest = 0;

    while (form->vertices[lowest] != 0)
        lowest++;
    for (guint axis = 0; axis < form->n_axes; axis++) {
        const guint32 size = form->axes[axis].size;
        const guint32 stride = weft_grid_form_get_stride(form, axis);
        const guint32 own = get_coordinate(form, axis, lowest);
        const guint32 *row = &form->vertices[lowest - own * stride];
        const gboolean wraps = form->axes[axis].is_periodic;
        const gboolean is_reversed = wraps ? row[(gsize)((own + size - 1) % size) * stride] <
                                                 row[(gsize)((own + 1) % size) * stride]
                                           : 2 * own >= size;
        const guint32 start = wraps ? own : is_reversed ? size - 1 : 0;
        Line line = get_line(form, axis);
        guint position = axis;

        for (guint32 i = 0; i < size; i++)
            line.offsets[i] = (is_reversed ? start + size - i : start + i) % size * stride;
        for (; position > 0 && seconds[position - 1] < row[line.offsets[1]]; position--) {
            lines[position] = lines[position - 1];
            seconds[position] = seconds[position - 1];
        }
        lines[position] = line;
        seconds[position] = row[line.offsets[1]];
    }
    rearrange(form, n_places, lines, form->n_axes);
}

WeftClues
weft_grid_sides_settle(WeftGridForm *form, const WeftWeb *web)
{
    WeftClues clues = form->is_by_size ? WEFT_CLUE_SIZES : 0;

    for (WeftClues clue = WEFT_CLUE_TAGS; clue <= WEFT_CLUE_NUMBERING && form->reach == 1;
         clue <<= 1) {
        while (join_one_ring(form, web, clue))
            clues |= clue;
    }
    clues |= weft_grid_sides_find_doubled(form, web);
    turn(form, web->graph.n_vertices);
    return clues;
}
