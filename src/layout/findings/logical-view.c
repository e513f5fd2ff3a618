/* Calls by their logical steps, coloured by how late they are. */
#include "config.h"

#include "layout/caption.h"
#include "layout/geometry.h"
#include "layout/heat.h"
#include "layout/units.h"

#include <glib/gi18n.h>
#include <math.h>

#define GUTTER_WIDTH 64.0
#define AXIS_HEIGHT 20.0
#define LEAST_STEP_WIDTH 9.0
#define MAX_STEP_WIDTH 60.0
#define LEAST_ROW_HEIGHT 3.0
#define MAX_ROW_HEIGHT 30.0
#define LABEL_PITCH 14.0
#define NUMBER_PITCH 60.0
#define CELL_SHARE 0.62
#define MIN_LINKED_HEIGHT 6.0
#define LINK_OPACITY 0.4

enum {
    MAX_LINKS = 4000,
};

/* The latest turn of those that share a place in the picture. */
typedef struct {
    WeftTurnId turn;
    WeftTicks lateness_plus_one; /* 0 if there is none. */
} Cell;

typedef struct {
    const WeftRequest *request;
    const WeftScope *scope;
    const WeftTurns *turns;
    const WeftLogicalTime *logical;
    GArray *locations; /* Those that communicate. */
    guint32 *row_of_location;
    guint32 n_rows;
    WeftRowRange steps;
    WeftBox area;
    WeftPoint pitch;
    Cell *cells;
} Grid;

static guint32
get_step(const Grid *grid, WeftTurnId id)
{
    return grid->logical->steps[id.location][id.turn];
}

/* Those of the turns that are entered in @span. */
static WeftRowRange
find_steps(const Grid *grid, WeftSpan span)
{
    WeftRowRange steps = {G_MAXUINT32, 0};

    for (guint i = 0; i < grid->locations->len; i++) {
        const WeftLocationId id = g_array_index(grid->locations, WeftLocationId, i);
        const guint32 first = weft_turns_find_after(grid->turns, id, span.start - 1);
        const guint32 end = weft_turns_find_after(grid->turns, id, span.end);

        if (first < end)
            steps = (WeftRowRange){
                MIN(steps.first, get_step(grid, (WeftTurnId){id, first})),
                MAX(steps.end, (WeftRow)get_step(grid, (WeftTurnId){id, end - 1}) + 1)};
    }
    return steps;
}

/* Returns whether they are only a part. */
static gboolean
choose_steps(Grid *grid)
{
    const WeftSpan span = grid->scope->span;
    const double playhead_s = grid->request->settings.playhead_s;
    const WeftRow most = (WeftRow)MAX(grid->area.width / LEAST_STEP_WIDTH, 1);
    const WeftRowRange all = grid->steps = find_steps(grid, span);

    if (all.end <= all.first + most)
        return FALSE;

    const WeftTicks now =
        isnan(playhead_s) ? span.start : weft_model_to_ticks(grid->scope->model, playhead_s);
    const WeftRow next =
        find_steps(grid, (WeftSpan){CLAMP(now, span.start, span.end), span.end}).first;
    grid->steps.first = MIN(MAX(next, all.first + most / 4) - most / 4, all.end - most);
    grid->steps.end = grid->steps.first + most;
    return TRUE;
}

static guint32
find_turn(const Grid *grid, WeftLocationId location, WeftRow step)
{
    guint32 low = 0;

    for (guint32 high = grid->turns->lists[location].n_turns; low < high;) {
        const guint32 middle = low + (high - low) / 2;

        if (get_step(grid, (WeftTurnId){location, middle}) < step)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void
fill(Grid *grid, WeftHeat *heat)
{
    const WeftRow n_steps = grid->steps.end - grid->steps.first;

    for (guint i = 0; i < grid->locations->len; i++) {
        const WeftLocationId location = g_array_index(grid->locations, WeftLocationId, i);
        const guint32 row = (guint32)((guint64)i * grid->n_rows / grid->locations->len);
        const guint32 end = find_turn(grid, location, grid->steps.end);

        grid->row_of_location[location] = row + 1;
        for (WeftTurnId id = {location, find_turn(grid, location, grid->steps.first)};
             id.turn < end; id.turn++) {
            const WeftTicks lateness =
                weft_logical_time_get_lateness(grid->logical, grid->turns, id);
            Cell *cell = &grid->cells[row * n_steps + get_step(grid, id) - grid->steps.first];

            if (lateness >= cell->lateness_plus_one)
                *cell = (Cell){id, lateness + 1};
            weft_heat_include(heat, weft_model_to_seconds(grid->scope->model, lateness));
        }
    }
}

static WeftPoint
locate(const Grid *grid, WeftTurnId id)
{
    return (WeftPoint){grid->area.x +
                           ((double)get_step(grid, id) - (double)grid->steps.first + 0.5) *
                               grid->pitch.x,
                       grid->area.y + (grid->row_of_location[id.location] - 0.5) * grid->pitch.y};
}

/* Returns how many it has drawn. */
static guint
add_links(const Grid *grid, WeftTurnId id, WeftScene *scene)
{
    const WeftTurn *turn = weft_turns_get(grid->turns, id);
    guint count = 0;

    for (guint32 ending = turn->first_ending; ending < turn[1].first_ending && count < MAX_LINKS;
         ending++) {
        const WeftBond bond = weft_turns_get_bond(grid->turns, id, ending);

        if (bond.kind == WEFT_BOND_SEND || bond.other.location == WEFT_NONE ||
            !grid->row_of_location[bond.other.location])
            continue;

        WeftPoint from = locate(grid, bond.other);
        WeftPoint to = locate(grid, id);
        if (weft_box_clip_line(grid->area, &from, &to))
            weft_scene_add_line(
                scene, bond.kind == WEFT_BOND_PART ? WEFT_INK_COLLECTIVE_LINK : WEFT_INK_MESSAGE,
                from, to)
                ->opacity = LINK_OPACITY;
        count++;
    }
    return count;
}

static void
add_cells(const Grid *grid, const WeftHeat *heat, WeftScene *scene)
{
    const WeftModel *model = grid->scope->model;
    const Cell *end = grid->cells + grid->n_rows * (grid->steps.end - grid->steps.first);
    const gboolean has_links = grid->pitch.y >= MIN_LINKED_HEIGHT;
    const WeftPoint size = {MAX(floor(grid->pitch.x * CELL_SHARE), 1),
                            has_links ? floor(grid->pitch.y * CELL_SHARE) : ceil(grid->pitch.y)};
    guint n_links = 0;

    for (const Cell *cell = grid->cells; has_links && cell < end && n_links < MAX_LINKS; cell++)
        n_links += cell->lateness_plus_one ? add_links(grid, cell->turn, scene) : 0;
    for (const Cell *cell = grid->cells; cell < end; cell++) {
        if (cell->lateness_plus_one == 0)
            continue;

        const WeftPoint centre = locate(grid, cell->turn);
        const WeftBox box = {round(centre.x - size.x / 2), round(centre.y - size.y / 2), size.x,
                             size.y};
        const WeftSubject subject = weft_subject_for_step(
            model, cell->turn.location, weft_turns_get(grid->turns, cell->turn)->step, 0);
        weft_scene_add_box(
            scene,
            weft_heat_get_ink(heat, weft_model_to_seconds(model, cell->lateness_plus_one - 1)), box)
            ->subject = subject;
        if (weft_subject_equal(subject, grid->request->settings.selection))
            weft_scene_add_outline(scene, WEFT_INK_SELECTION, weft_box_grow(box, 1), 2);
    }
}

static void
add_axes(const Grid *grid, WeftScene *scene)
{
    const guint32 row_stride = (guint32)ceil(LABEL_PITCH / grid->pitch.y);
    const WeftRow step_stride = 5 * (WeftRow)ceil(NUMBER_PITCH / grid->pitch.x / 5);

    for (guint32 row = 0; row < grid->n_rows; row += row_stride) {
        const guint64 first =
            ((guint64)row * grid->locations->len + grid->n_rows - 1) / grid->n_rows;
        g_autofree char *label = weft_model_dup_location_label(
            grid->scope->model, g_array_index(grid->locations, WeftLocationId, first));

        weft_request_add_label(
            grid->request, scene, WEFT_INK_TEXT,
            (WeftPoint){grid->area.x - 4, grid->area.y + (row + 0.5) * grid->pitch.y},
            WEFT_ALIGN_RIGHT, grid->area.x - 6, label);
    }
    for (WeftRow step = grid->steps.first; step < grid->steps.end; step++) {
        g_autofree char *number =
            step == grid->steps.first ||
                    (step % step_stride == 0 && step > grid->steps.first + step_stride / 2)
                ? weft_units_dup_count(step)
                : NULL;

        if (number)
            weft_scene_add_text(
                scene, WEFT_INK_DIM_TEXT,
                (WeftPoint){grid->area.x +
                                ((double)(step - grid->steps.first) + 0.5) * grid->pitch.x,
                            grid->area.y + grid->n_rows * grid->pitch.y + AXIS_HEIGHT / 2},
                WEFT_ALIGN_CENTRE, WEFT_TEXT_SMALL, number);
    }
}

static void
lay_out(const WeftRequest *request, const WeftScope *scope, WeftScene *scene)
{
    g_autoptr(GArray) locations = g_array_new(FALSE, FALSE, sizeof(WeftLocationId));
    g_autofree guint32 *rows = g_new0(guint32, request->model->n_locations);
    g_autofree char *last =
        weft_model_dup_process_label(request->model, request->model->n_processes - 1);
    const double gutter = MAX(
        GUTTER_WIDTH, MIN(ceil(weft_request_measure(request, last, WEFT_TEXT_SMALL)) + WEFT_MARGIN,
                          2 * GUTTER_WIDTH));
    Grid grid = {
        request,
        scope,
        &request->diagnosis->turns,
        &request->diagnosis->logical,
        locations,
        rows,
        .area = {gutter, WEFT_CAPTION_HEIGHT,
                 MAX(request->width - gutter - WEFT_HEAT_KEY_WIDTH - WEFT_MARGIN, 1),
                 MAX(request->height - WEFT_CAPTION_HEIGHT - AXIS_HEIGHT, LEAST_ROW_HEIGHT)}};
    WeftHeat heat = {.dup_text = weft_units_dup_duration, .is_always_linear = TRUE};

    for (guint i = 0; i < scope->locations->len; i++) {
        if (grid.turns->lists[weft_scope_get_location(scope, i)].n_turns > 0)
            g_array_append_vals(locations, &g_array_index(scope->locations, WeftLocationId, i), 1);
    }

    const gboolean is_part = choose_steps(&grid);
    if (grid.steps.first >= grid.steps.end) {
        weft_request_set_empty(request, scene, _("No message or collective begins in this range."));
        return;
    }

    const WeftRow n_steps = grid.steps.end - grid.steps.first;
    grid.n_rows = (guint32)MIN(locations->len, grid.area.height / LEAST_ROW_HEIGHT);
    grid.pitch = (WeftPoint){MIN(grid.area.width / (double)n_steps, MAX_STEP_WIDTH),
                             MIN(grid.area.height / grid.n_rows, MAX_ROW_HEIGHT)};

    g_autofree Cell *cells = grid.cells = g_new0(Cell, grid.n_rows * n_steps);
    fill(&grid, &heat);
    add_cells(&grid, &heat, scene);
    add_axes(&grid, scene);
    weft_scene_add_text(scene, WEFT_INK_TEXT,
                        (WeftPoint){request->width - WEFT_HEAT_KEY_WIDTH, WEFT_CAPTION_HEIGHT + 4},
                        WEFT_ALIGN_LEFT, WEFT_TEXT_SMALL, _("Lateness"));
    weft_heat_lay_out_key(&heat, request,
                          (WeftBox){request->width - WEFT_HEAT_KEY_WIDTH,
                                    WEFT_CAPTION_HEIGHT + LABEL_PITCH, WEFT_HEAT_KEY_WIDTH,
                                    grid.area.height},
                          scene);

    const char *title = is_part ? _("Logical steps near the playhead") : _("Logical steps");
    g_autofree char *shared = g_strdup_printf(_("%s; the latest of up to %u rows in each"), title,
                                              (locations->len + grid.n_rows - 1) / grid.n_rows);
    weft_caption_lay_out(request, scope, grid.n_rows < locations->len ? shared : title, scene);
}

static double
get_natural_height(const WeftRequest *request, const WeftScope *scope)
{
    return WEFT_CAPTION_HEIGHT + AXIS_HEIGHT + scope->locations->len * MAX_ROW_HEIGHT;
}

const WeftView weft_logical_view = {
    .name = "logical",
    .title = N_("Logical"),
    .follows = WEFT_CHANGE_RANGE | WEFT_CHANGE_SELECTED_RANGE | WEFT_CHANGE_PLAYHEAD |
               WEFT_CHANGE_FILTER | WEFT_CHANGE_SELECTION | WEFT_CHANGE_DIAGNOSIS,
    .lay_out = lay_out,
    .get_natural_height = get_natural_height,
    .needs = WEFT_DIAGNOSE_LOGICAL,
};
