#include "config.h"

#include "layout/graph/symbols.h"

#include "layout/geometry.h"

#include <math.h>

#define RADIUS 7.0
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
