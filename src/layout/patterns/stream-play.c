/* A global file: the ranks above a tape that they take turns at. */
#include "config.h"

#include "layout/patterns/benches.h"
#include "layout/rank-colours.h"
#include "layout/units.h"

#include <glib/gi18n.h>
#include <math.h>

#define MARGIN 16.0
#define BENCH_SHARE 0.42
#define MAX_TAPE_HEIGHT 64.0
#define OVERVIEW_HEIGHT 8.0
#define POINTER_SIZE 7.0
#define LEAST_RECORD_WIDTH 6.0
#define TRAIL_OPACITY 0.6

enum {
    MAX_FLIGHTS = 256,
};

/* A stretch of the file. */
typedef struct {
    WeftBox box;
    double first;
    double length;
} Tape;

static const WeftStreamRecord *
get_record(const WeftPattern *pattern, guint position)
{
    return &g_array_index(pattern->use.records, WeftStreamRecord, position);
}

static double
get_end(const WeftStreamRecord *record)
{
    return (double)record->offset + (double)record->visit->access->bytes;
}

static double
to_x(const Tape *tape, double offset)
{
    return tape->box.x + tape->box.width * CLAMP((offset - tape->first) / tape->length, 0, 1);
}

static WeftBox
place_record(const Tape *tape, const WeftStreamRecord *record)
{
    const double left = to_x(tape, (double)record->offset);
    const double width = to_x(tape, get_end(record)) - left;

    return (WeftBox){left, tape->box.y, width >= LEAST_RECORD_WIDTH / 2 ? width - 1 : width,
                     tape->box.height};
}

static guint
count_ended(const WeftPattern *pattern, WeftTicks time)
{
    guint low = 0;

    for (guint high = pattern->use.records->len; low < high;) {
        const guint middle = low + (high - low) / 2;

        if (get_record(pattern, middle)->visit->span.end <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* A pixel shows the latest record that starts in it. */
static void
add_tape(const WeftPlay *play, const Tape *tape, guint n_ended, WeftScene *scene)
{
    const WeftBox seen = weft_box_intersect(tape->box, play->frame);
    g_autofree guint8 *is_taken = g_new0(guint8, (gsize)MAX(seen.width, 0) + 2);
    g_autoptr(GArray) shown = g_array_new(FALSE, FALSE, sizeof(guint));

    weft_scene_add_box(scene, WEFT_INK_SHADE, tape->box);
    for (guint i = n_ended; seen.width > 0 && i-- > 0;) {
        const WeftBox box = place_record(tape, get_record(play->pattern, i));
        guint8 *pixel = &is_taken[(gsize)CLAMP(box.x - seen.x, 0, seen.width)];

        if (box.width > 0 && !*pixel && weft_play_sees(play, box)) {
            *pixel = TRUE;
            g_array_append_val(shown, i);
        }
    }
    for (guint i = shown->len; i-- > 0;) {
        const WeftStreamRecord *record = get_record(play->pattern, g_array_index(shown, guint, i));
        const WeftInk ink = weft_rank_get_ink(play->show.model, record->visit->rank);
        WeftBox box = place_record(tape, record);
        g_autofree char *number =
            box.width >= LEAST_RECORD_WIDTH ? g_strdup_printf("%u", record->visit->rank) : NULL;

        box.width = MAX(box.width, 1);

        WeftShape *shape = weft_scene_add_box(scene, ink, box);
        shape->sign = WEFT_SIGN_PIECE;
        shape->subject = weft_visit_get_subject(play->show.model, record->visit);
        if (number)
            weft_play_add_label(play, box, ink, number, scene);
    }
    weft_scene_add_outline(scene, WEFT_INK_REST, weft_box_grow(tape->box, 1), 1);
}

static void
add_pointer(const Tape *tape, double offset, WeftInk ink, WeftScene *scene)
{
    const WeftPoint tip = {to_x(tape, offset), tape->box.y + tape->box.height + 2};

    weft_scene_add_polygon(scene, ink,
                           (WeftPoint[]){tip,
                                         {tip.x - POINTER_SIZE * 0.7, tip.y + POINTER_SIZE},
                                         {tip.x + POINTER_SIZE * 0.7, tip.y + POINTER_SIZE}},
                           3)
        ->sign = WEFT_SIGN_POINTER;
}

/* Those that are under way, and the trails of those that have just ended. */
static void
add_flights(const WeftPlay *play, const Tape *tape, const WeftBench *benches, guint n_ended,
            WeftScene *scene)
{
    const WeftPattern *pattern = play->pattern;
    const guint n_near = MIN(pattern->parts->len, MAX_FLIGHTS);

    for (guint i = n_ended - MIN(n_ended, n_near);
         i < MIN(n_ended + 2 * n_near, pattern->use.records->len); i++) {
        const WeftStreamRecord *record = get_record(pattern, i);
        const WeftBench *bench = &benches[record->part];
        const double freshness = weft_show_get_freshness(&play->show, record->visit->span.end);
        const WeftBox place = place_record(tape, record);

        if (record->visit != bench->visit || freshness <= 0 || place.width <= 0)
            continue;

        const WeftInk ink = weft_rank_get_ink(play->show.model, record->visit->rank);
        const double progress = bench->is_inside && bench->awaited != WEFT_NONE
                                    ? 0
                                    : weft_play_get_progress(play, record->visit->span);
        const WeftBox home = weft_box_around(
            (WeftPoint){bench->seat.centre.x, bench->seat.centre.y + bench->seat.radius * 1.8},
            bench->seat.radius / 3);
        const WeftBox box =
            weft_box_between(home, place, pattern->use.is_write ? progress : 1 - progress);
        if (progress > 0)
            weft_scene_add_line(scene, ink, weft_box_get_centre(home),
                                (WeftPoint){place.x + place.width / 2, place.y})
                ->opacity = freshness * TRAIL_OPACITY;
        if (bench->is_inside) {
            WeftShape *shape = weft_scene_add_box(
                scene, ink, (WeftBox){box.x, box.y, MAX(box.width, 1), box.height});

            shape->sign = WEFT_SIGN_CARGO;
            shape->subject = weft_visit_get_subject(play->show.model, record->visit);
        }
    }
}

static void
add_offsets(const WeftPlay *play, const Tape *tape, WeftScene *scene)
{
    for (guint end = 0; end < 2; end++) {
        g_autofree char *text = weft_units_dup_total_bytes(tape->first + end * tape->length);
        const WeftPoint anchor = {tape->box.x + end * tape->box.width,
                                  tape->box.y + tape->box.height + POINTER_SIZE +
                                      WEFT_PLAY_LINE * 0.7};

        if (weft_box_contains(play->frame, anchor))
            weft_scene_add_text(scene, WEFT_INK_DIM_TEXT, anchor,
                                end ? WEFT_ALIGN_RIGHT : WEFT_ALIGN_LEFT, WEFT_TEXT_SMALL, text);
    }
}

/* Each rank has a pointer of its own in an independent file. */
static void
add_pointers(WeftPlay *play, const Tape *tape, const WeftBench *benches, double pointer,
             WeftScene *scene)
{
    const WeftPattern *pattern = play->pattern;
    g_autofree char *offset = weft_units_dup_count((guint64)pointer);

    if (pattern->use.mode != WEFT_STREAM_INDEPENDENT) {
        add_pointer(tape, pointer, WEFT_INK_PLAYHEAD, scene);
        weft_play_tell(play,
                       pattern->use.has_offsets ? _("Pointer at byte %s") : _("%s bytes so far"),
                       offset);
    }
    for (guint32 i = 0;
         i < MIN(pattern->parts->len, MAX_FLIGHTS) && pattern->use.mode == WEFT_STREAM_INDEPENDENT;
         i++) {
        const WeftVisit *visit = benches[i].visit;

        if (visit && visit->n_stripes > 0 && pattern->use.has_offsets)
            add_pointer(
                tape,
                (double)(visit->access->offset + (benches[i].is_inside ? 0 : visit->access->bytes)),
                weft_rank_get_ink(play->show.model, visit->rank), scene);
    }
}

static void
lay_out(WeftPlay *play, WeftScene *scene)
{
    const WeftPattern *pattern = play->pattern;
    const WeftBox area = {play->area.x + MARGIN, play->area.y + WEFT_PLAY_LINE / 2,
                          play->area.width - 2 * MARGIN, play->area.height - WEFT_PLAY_LINE};
    const guint n_ended = count_ended(pattern, play->show.now);
    const double height = CLAMP(area.height / 5, 2, MAX_TAPE_HEIGHT);
    const double below = POINTER_SIZE + 1.5 * WEFT_PLAY_LINE + OVERVIEW_HEIGHT;
    g_autofree WeftBench *benches =
        weft_benches_place(play, (WeftBox){area.x, area.y, area.width, area.height * BENCH_SHARE});
    Tape whole = {{area.x,
                   area.y + MIN(area.height - height - below,
                                area.height * (1 - BENCH_SHARE / 2) - height / 2),
                   area.width, height},
                  INFINITY};
    double pointer = 0;

    for (guint i = 0; i < pattern->use.records->len; i++) {
        whole.first = MIN(whole.first, (double)get_record(pattern, i)->offset);
        whole.length = MAX(whole.length, get_end(get_record(pattern, i)));
    }
    whole.length -= whole.first;
    /* Those of one ordered round end in any order. */
    for (guint i = n_ended -
                   MIN(n_ended, pattern->use.mode == WEFT_STREAM_ORDERED ? pattern->parts->len : 1);
         i < n_ended; i++)
        pointer = MAX(pointer, get_end(get_record(pattern, i)));
    pointer = MAX(pointer, whole.first);

    /* Where records are too many to see, the tape is a page of the file, with the whole below it.
     */
    Tape tape = whole;
    const double page = ceil(pattern->bytes / pattern->use.records->len * tape.box.width /
                             (2 * LEAST_RECORD_WIDTH));
    if (2 * page < whole.length && pattern->use.mode != WEFT_STREAM_INDEPENDENT) {
        tape.first = MIN(whole.first + floor((pointer - whole.first) / page) * page,
                         whole.first + whole.length - page);
        tape.length = page;
        whole.box = (WeftBox){area.x, tape.box.y + height + below - OVERVIEW_HEIGHT, area.width,
                              OVERVIEW_HEIGHT};
        add_tape(play, &whole, n_ended, scene);
        weft_scene_add_outline(
            scene, WEFT_INK_PLAYHEAD,
            weft_box_grow((WeftBox){to_x(&whole, tape.first), whole.box.y,
                                    whole.box.width * page / whole.length, OVERVIEW_HEIGHT},
                          2),
            1);
    }
    add_tape(play, &tape, n_ended, scene);
    add_offsets(play, &tape, scene);
    add_flights(play, &tape, benches, n_ended, scene);
    add_pointers(play, &tape, benches, pointer, scene);
    weft_benches_add(play, benches, scene);
}

static void
add_keys(const WeftPlay *play, WeftLegend *legend)
{
    weft_benches_add_keys(play, legend);
    weft_legend_add(legend, WEFT_KEY_NONE, WEFT_INK_DIM_TEXT, _("▲ File pointer"));
    if (!play->pattern->use.has_offsets)
        weft_legend_add(
            legend, WEFT_KEY_NONE, WEFT_INK_TEXT,
            _("Offsets are not in the trace: records lie in the order in which they end"));
}

/* In the longest access of the middle ones. */
static WeftTicks
choose_moment(const WeftPattern *pattern)
{
    const guint middle = pattern->use.records->len / 2;
    WeftSpan span = get_record(pattern, middle)->visit->span;

    for (guint i = middle; i < MIN(middle + pattern->parts->len, pattern->use.records->len); i++) {
        const WeftSpan other = get_record(pattern, i)->visit->span;

        span = other.end - other.start > span.end - span.start ? other : span;
    }
    return span.start + (span.end - span.start) / 2;
}

const WeftPlaywright weft_stream_playwright = {add_keys, lay_out, choose_moment};
