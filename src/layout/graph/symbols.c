#include "config.h"

#include "layout/graph/symbols.h"

#include "layout/counters/readings.h"
#include "layout/geometry.h"

#include <glib/gi18n.h>
#include <math.h>

#define RADIUS 7.0
#define GAP 8.0
#define LINE WEFT_GRAPH_LINE_HEIGHT
#define HALF_LINE (WEFT_GRAPH_LINE_HEIGHT / 2)
#define MAX_THREAD_PITCH 11.0
#define THREAD_HEIGHT 20.0
#define BRIEF_RADIUS 4.5

static double
get_pitch(const WeftLine *line)
{
    return floor(MIN((WEFT_GRAPH_SYMBOL_WIDTH - 4) / MAX(line->n_threads, 1), MAX_THREAD_PITCH));
}

static double
get_thread_x(const WeftLine *line, WeftPoint centre, guint thread)
{
    return centre.x + (thread - (line->n_threads - 1) / 2.0) * get_pitch(line);
}

static void
add_polygon(const WeftPoint *points, guint count, WeftInk ink, WeftScene *scene)
{
    weft_scene_add_polygon(scene, ink, points, count);
    weft_scene_add_polygon(scene, WEFT_INK_TEXT, points, count)->polygon.outline = 1;
}

static void
add_disc(WeftPoint centre, double radius, WeftInk ink, WeftScene *scene)
{
    weft_scene_add_disc(scene, ink, centre, radius);
    weft_scene_add_disc(scene, WEFT_INK_TEXT, centre, radius)->disc.outline = 1;
}

/* A triangle from the single thread to all of them. @down is 1 for a fork, and -1 for a join. */
static void
add_fan(const WeftLine *line, WeftPoint centre, double down, WeftScene *scene)
{
    const double reach = MAX(line->n_threads * get_pitch(line) / 2, RADIUS);
    const double base = centre.y + down * (HALF_LINE - 2);

    add_polygon((WeftPoint[]){{centre.x, centre.y - down * 2},
                              {centre.x + reach, base},
                              {centre.x - reach, base}},
                3, WEFT_INK_SHADE, scene);
}

/* Each is filled as far as it works. */
static void
add_threads(const WeftLine *line, WeftPoint centre, WeftInk ink, WeftScene *scene)
{
    const double width = get_pitch(line) - 2;

    for (guint i = 0; i < line->n_threads; i++) {
        const WeftBox box = {round(get_thread_x(line, centre, i) - width / 2),
                             centre.y - THREAD_HEIGHT / 2, width, THREAD_HEIGHT};

        weft_scene_add_box(scene, WEFT_INK_BACKGROUND, box);
        weft_scene_add_box(scene, ink,
                           (WeftBox){box.x, box.y, width, round(THREAD_HEIGHT * line->busy[i])})
            ->sign = WEFT_SIGN_THREAD;
        weft_scene_add_outline(scene, WEFT_INK_TEXT, box, 1);
    }
}

void
weft_timing_graph_add_symbol(const WeftLine *line, WeftPoint centre, WeftInk ink, WeftScene *scene)
{
    const WeftBox box = {centre.x - RADIUS - 2, centre.y - RADIUS, 2 * RADIUS + 4, 2 * RADIUS};

    switch (line->kind) {
    case WEFT_LINE_SEQUENTIAL:
        weft_scene_add_box(scene, ink, box);
        weft_scene_add_outline(scene, WEFT_INK_TEXT, box, 1);
        break;
    case WEFT_LINE_COMMUNICATION:
        add_disc(centre, RADIUS, ink, scene);
        break;
    case WEFT_LINE_DEPENDENCY:
        add_polygon((WeftPoint[]){{centre.x, centre.y - RADIUS - 1},
                                  {centre.x + RADIUS + 1, centre.y},
                                  {centre.x, centre.y + RADIUS + 1},
                                  {centre.x - RADIUS - 1, centre.y}},
                    4, ink, scene);
        break;
    case WEFT_LINE_FORK:
    case WEFT_LINE_JOIN:
        add_fan(line, centre, line->kind == WEFT_LINE_FORK ? 1 : -1, scene);
        break;
    case WEFT_LINE_THREADS:
        add_threads(line, centre, ink, scene);
        break;
    case WEFT_LINE_BRIEF:
        for (int i = -1; i <= 1; i++)
            add_disc((WeftPoint){centre.x + i * (BRIEF_RADIUS + 1), centre.y}, BRIEF_RADIUS, ink,
                     scene);
        break;
    default:
        break;
    }
}

void
weft_timing_graph_add_key(const WeftRequest *request, const WeftGauge *gauge, const WeftHeat *heat,
                          WeftScene *scene, WeftBox area)
{
    static const struct {
        WeftLineKind kind;
        WeftCategory category;
        const char *label;
    } entries[WEFT_GRAPH_KEY_LINES] = {
        {WEFT_LINE_NOTE, WEFT_CATEGORY_IDLE, N_("Critical path")},
        {WEFT_LINE_SEQUENTIAL, WEFT_CATEGORY_COMPUTE, N_("Sequential code")},
        {WEFT_LINE_COMMUNICATION, WEFT_CATEGORY_POINT_TO_POINT, N_("Communication")},
        {WEFT_LINE_DEPENDENCY, WEFT_CATEGORY_WAITING, N_("Dependency")},
        {WEFT_LINE_BRIEF, WEFT_CATEGORY_POINT_TO_POINT, N_("Brief calls")},
        {WEFT_LINE_FORK, WEFT_CATEGORY_OPENMP, N_("Fork")},
        {WEFT_LINE_THREADS, WEFT_CATEGORY_OPENMP, N_("Threads, filled as they work")},
        {WEFT_LINE_JOIN, WEFT_CATEGORY_OPENMP, N_("Join")},
    };
    const guint count =
        request->model->n_teams > 0 ? WEFT_GRAPH_KEY_LINES : WEFT_GRAPH_KEY_LINES - 3;
    const double scale = gauge ? MIN(WEFT_GRAPH_SCALE_LINES * LINE, area.height / 2) : 0;
    g_autofree char *name = gauge ? weft_readings_dup_name(request->model, gauge) : NULL;

    if (gauge) {
        weft_request_add_label(request, scene, WEFT_INK_TEXT,
                               (WeftPoint){area.x, area.y + LINE / 2}, WEFT_ALIGN_LEFT, area.width,
                               name);
        weft_heat_lay_out_key(
            heat, request, (WeftBox){area.x + GAP, area.y + LINE, area.width - GAP, scale - LINE},
            scene);
    }
    for (guint i = 0; i < count && scale + (i + 1) * LINE <= area.height; i++) {
        const WeftPoint centre = {area.x + 2 * GAP, area.y + scale + (i + 0.5) * LINE};

        if (entries[i].kind == WEFT_LINE_NOTE)
            weft_scene_add_box(scene, WEFT_INK_STRAY,
                               (WeftBox){centre.x - WEFT_GRAPH_PATH_WIDTH / 2, centre.y - GAP,
                                         WEFT_GRAPH_PATH_WIDTH, 2 * GAP});
        weft_timing_graph_add_symbol(
            &(WeftLine){entries[i].kind, .n_threads = 2, .busy = {1, 0.5}}, centre,
            gauge ? WEFT_INK_BACKGROUND : weft_ink_for_category(entries[i].category), scene);
        weft_request_add_label(request, scene, WEFT_INK_TEXT,
                               (WeftPoint){area.x + 4 * GAP, centre.y}, WEFT_ALIGN_LEFT,
                               area.width - 4 * GAP, _(entries[i].label));
    }
}
