/* The two views that show the ranks at the playhead: in their order, or on a topology. */
#include "config.h"

#include "analysis/communicators.h"
#include "layout/animation/key.h"
#include "layout/caption.h"
#include "layout/crowd.h"

#include <glib/gi18n.h>
#include <math.h>

#define NATURAL_ASPECT 0.6
#define HISTORY_SHARE 0.3
#define MIN_HISTORY_WIDTH 250.0
#define MAX_HISTORY_WIDTH 400.0
/* How long all ways of one kind may be, for each pixel of the stage. */
#define WAY_LENGTH_PER_PIXEL 0.09
#define LEAST_WAY_LENGTH 40000.0

#define FOLLOWS                                                                                    \
    (WEFT_CHANGE_RANGE | WEFT_CHANGE_SELECTED_RANGE | WEFT_CHANGE_PLAYHEAD | WEFT_CHANGE_FILTER |  \
     WEFT_CHANGE_SELECTION | WEFT_CHANGE_COLOURS | WEFT_CHANGE_PLAYER | WEFT_CHANGE_STAGE)

/* All that stays as it is while playing. */
typedef struct {
    WeftStage stage;
    WeftScene *backdrop;
    char *note; /* What the places mean, or NULL. */
} Scenery;

/* Returns what the places mean, or NULL. */
static char *
place_on_topology(WeftStage *stage, WeftScene *scene)
{
    const WeftLayout layout = stage->request->settings.layout;
    const WeftLattice *lattice = stage->lattice;

    if (layout == WEFT_LAYOUT_HARDWARE) {
        weft_stage_place_in_nodes(stage, scene);
        return g_strdup_printf(ngettext("%u node", "%u nodes", stage->houses->len),
                               stage->houses->len);
    }
    if (layout == WEFT_LAYOUT_TRAFFIC || !lattice->topology) {
        weft_stage_place_by_traffic(stage, scene);
        return g_strdup(stage->plan != WEFT_PLAN_GRAPH ? _("In order, since there are no messages")
                        : lattice->topology
                            ? _("Placed by traffic")
                            : _("Placed by traffic, since no topology is declared"));
    }

    const WeftCommunicatorId id = lattice->topology->communicator;
    g_autofree char *shape = weft_communicator_dup_topology(lattice->model, id, TRUE);
    (lattice->topology->is_graph ? weft_stage_place_on_graph : weft_stage_place_on_grid)(stage,
                                                                                         scene);
    return lattice->model->communicators[id].is_named
               ? g_strdup_printf("%s: %s", weft_model_get_communicator_name(lattice->model, id),
                                 shape)
               : g_steal_pointer(&shape);
}

static void
clear_scenery(gpointer data)
{
    Scenery *scenery = data;

    weft_stage_clear(&scenery->stage);
    weft_scene_free(scenery->backdrop);
    g_free(scenery->note);
}

/* An array of one Scenery, for a stage that has no seats yet. */
static GArray *
recall_scenery(const WeftStage *bare)
{
    static const WeftMemoKind kind = {.follows = WEFT_CHANGE_STAGE};
    GArray *kept = weft_stage_look_up(bare, &kind);

    if (kept)
        return kept;

    Scenery scenery = {
        weft_stage_begin(bare->request, bare->scope, bare->lattice, bare->area, bare->camera),
        weft_scene_new(bare->request->width, bare->request->height)};
    scenery.stage.is_topology = bare->is_topology;
    if (bare->is_topology)
        scenery.note = place_on_topology(&scenery.stage, scenery.backdrop);
    else
        weft_stage_place_in_order(&scenery.stage, scenery.backdrop);
    kept = weft_memo_wrap(&scenery, sizeof scenery, clear_scenery);
    weft_stage_keep(bare, &kind, kept);
    return kept;
}

static void
add_note(GString *notes, char *note)
{
    if (note)
        g_string_append_printf(notes, "%s%s", notes->len ? "  ·  " : "", note);
    g_free(note);
}

/* Returns the room that is left in it. */
static WeftBox
add_heading(const WeftShow *show, GString *notes, double width, WeftScene *scene)
{
    const WeftRequest *request = show->request;
    g_autofree char *time = weft_show_dup_time(show);
    g_autofree char *title = g_strdup_printf(
        show->model->n_processes == 1 ? _("Threads at %s") : _("Ranks at %s"), time);
    g_autofree char *widest = g_strdelimit(g_strdup(title), "123456789", '0');

    add_note(notes, weft_caption_dup_filter(show->model, &request->settings.filter));
    if (show->tally.are_tiles_nodes)
        add_note(notes, g_strdup(_("A tile is a node")));
    else if (show->tally.per_tile > 0)
        add_note(notes, g_strdup_printf(ngettext("A tile has up to %u rank",
                                                 "A tile has up to %u ranks", show->tally.per_tile),
                                        show->tally.per_tile));
    if (scene->is_draft)
        add_note(notes, g_strdup(_("Messages are bundled, from a sample of the ranks")));
    else if (show->stage->is_dense)
        add_note(notes, g_strdup(_("Messages are bundled; zoom in for single ones")));
    else if (show->tally.is_sampled)
        add_note(notes, g_strdup(_("Not all messages are drawn")));

    const double left = 2 * WEFT_MARGIN + weft_request_measure(request, widest, WEFT_TEXT_BOLD);
    weft_scene_add_box(scene, WEFT_INK_BACKGROUND, (WeftBox){0, 0, width, WEFT_CAPTION_HEIGHT});
    weft_scene_add_text(scene, WEFT_INK_TEXT, (WeftPoint){WEFT_MARGIN, WEFT_CAPTION_HEIGHT / 2 + 1},
                        WEFT_ALIGN_LEFT, WEFT_TEXT_BOLD, title);
    if (notes->len > 0 && left + 3 * WEFT_MARGIN < width)
        weft_request_add_label(request, scene, WEFT_INK_DIM_TEXT,
                               (WeftPoint){left, WEFT_CAPTION_HEIGHT / 2 + 1}, WEFT_ALIGN_LEFT,
                               width - left - WEFT_MARGIN, notes->str);

    const double used =
        left + (notes->len > 0
                    ? weft_request_measure(request, notes->str, WEFT_TEXT_SMALL) + WEFT_MARGIN
                    : 0);
    return (WeftBox){used, 1, width - used - WEFT_MARGIN / 2, WEFT_CAPTION_HEIGHT};
}

static WeftShow
begin_show(const WeftStage *stage, const WeftColours *colours, const WeftTempo *tempo)
{
    WeftShow show =
        weft_show_begin(stage->request, tempo, weft_settings_get_moment(&stage->request->settings));

    show.stage = stage;
    show.colours = colours;
    show.standings = g_new0(WeftStanding, stage->n_seats);
    show.states = g_new0(WeftSeatState, stage->n_seats);
    show.room =
        MAX(stage->area.width * stage->area.height * WAY_LENGTH_PER_PIXEL, LEAST_WAY_LENGTH);
    return show;
}

/* On a dense stage the ranks are the ground that all else lies on. */
static WeftGatherings *
add_moment(WeftShow *show, WeftSums *sums, WeftScene *scene)
{
    g_autoptr(GArray) exchanges = weft_show_look(show);
    WeftGatherings *gatherings = weft_gatherings_find(show);

    weft_scene_reserve(scene,
                       2 * ((show->stage->is_tiled ? 0 : show->stage->n_seats) + exchanges->len));
    if (show->stage->is_dense)
        weft_show_add_seats(show, sums->inks, scene);
    if (sums->flows)
        weft_sums_add_edges(sums, *show, scene);
    weft_gatherings_add(gatherings, WEFT_LAYER_WAYS, scene);
    if (show->stage->is_dense) {
        weft_show_add_bundles(show, scene);
    } else {
        g_autoptr(GArray) parcels = weft_show_add_ways(show, exchanges, scene);
        weft_show_add_seats(show, sums->inks, scene);
        weft_show_add_loads(show, parcels, scene);
    }
    weft_gatherings_add(gatherings, WEFT_LAYER_LOADS, scene);
    weft_show_add_outliers(show, scene);
    return gatherings;
}

static void
lay_out(const WeftRequest *request, const WeftScope *scope, gboolean is_topology, WeftScene *scene)
{
    const WeftModel *model = request->model;
    const WeftSettings *settings = &request->settings;
    const WeftTicks now = weft_model_to_ticks(model, weft_settings_get_moment(settings));

    if (now < 0 || now > model->duration) {
        weft_request_set_empty(request, scene, _("This moment lies outside the run."));
        return;
    }

    const double share = MIN(request->width * HISTORY_SHARE, MAX_HISTORY_WIDTH);
    const double history =
        settings->shows_history && share >= MIN_HISTORY_WIDTH && model->n_ranks > 0 ? floor(share)
                                                                                    : 0;
    const WeftBox room = {0, WEFT_CAPTION_HEIGHT, request->width - history,
                          request->height - WEFT_CAPTION_HEIGHT};
    g_auto(WeftColours) colours = weft_colours_choose(request, settings->colouring);
    g_auto(WeftLattice) lattice = weft_lattice_begin(
        model, is_topology ? weft_lattice_choose(model, settings->filter.communicator) : WEFT_NONE);
    g_autoptr(GArray) outliers = weft_crowd_recall_outliers(request, scope);
    WeftKeyContent key = {request, &colours, &lattice, is_topology, outliers->len};

    scene->stage = room;
    if (settings->shows_legend)
        weft_key_lay_out(&key, &scene->stage, NULL);

    g_autoptr(GArray) kept = recall_scenery(&(WeftStage){
        request, scope, &lattice, scene->stage,
        is_topology ? settings->topology_camera : settings->animation_camera, is_topology});
    const Scenery *scenery = &g_array_index(kept, Scenery, 0);
    g_autoptr(GString) notes = g_string_new(scenery->note);
    WeftStage stage = scenery->stage;
    stage.request = request;
    stage.scope = scope;
    stage.lattice = &lattice;
    scene->can_turn = scenery->backdrop->can_turn;
    weft_scene_append(scene, scenery->backdrop);

    g_auto(WeftTempo) tempo = weft_tempo_begin_in(request, scope);
    WeftShow show = begin_show(&stage, &colours, &tempo);
    g_auto(WeftSums) sums = is_topology ? weft_sums_begin(&stage) : (WeftSums){0};
    g_autoptr(WeftGatherings) gatherings = add_moment(&show, &sums, scene);
    if (sums.is_thinned)
        add_note(notes, g_strdup(_("Only the heaviest edges are drawn")));

    key.show = &show;
    key.sums = &sums;
    if (settings->shows_legend)
        weft_key_lay_out(&key, &(WeftBox){room.x, room.y, room.width, room.height}, scene);
    weft_gatherings_list(gatherings, add_heading(&show, notes, room.width, scene), scene);
    if (history > 0)
        weft_show_add_history(&show, (WeftBox){room.width, 0, history + 1, request->height + 1},
                              scene);
    g_free(show.standings);
    g_free(show.states);
}

static void
lay_out_animation(const WeftRequest *request, const WeftScope *scope, WeftScene *scene)
{
    lay_out(request, scope, FALSE, scene);
}

static void
lay_out_topology(const WeftRequest *request, const WeftScope *scope, WeftScene *scene)
{
    if (request->model->n_processes < 2)
        weft_request_set_empty(request, scene, _("One process has no topology."));
    else
        lay_out(request, scope, TRUE, scene);
}

static double
get_natural_height(const WeftRequest *request, const WeftScope *scope)
{
    return request->width * NATURAL_ASPECT;
}

const WeftView weft_animation_view = {
    .name = "animation",
    .title = N_("Animation"),
    .follows = FOLLOWS,
    .lay_out = lay_out_animation,
    .get_natural_height = get_natural_height,

    .camera_offset = offsetof(WeftSettings, animation_camera),
};

const WeftView weft_topology_view = {
    .name = "topology",
    .title = N_("Topology"),
    .follows = FOLLOWS,
    .lay_out = lay_out_topology,
    .get_natural_height = get_natural_height,

    .camera_offset = offsetof(WeftSettings, topology_camera),
};
