#include "config.h"

#include "layout/patterns/words.h"

#include "analysis/communicators.h"
#include "layout/details/parts.h"
#include "layout/findings/phrases.h"
#include "layout/units.h"

#include <glib/gi18n.h>

#define SATURATED_USE 0.85
/* Of the workers' time. */
#define SATURATED_IDLE 0.2
/* Of a farm's time: from when half its workers have finished. */
#define LONG_TAIL 0.1

static void
append_sizes(GString *text, guint64 size)
{
    g_string_append_printf(text, "%s%" G_GUINT64_FORMAT, text->len ? " × " : "", size);
}

static char *
dup_shape(const WeftGrid *grid, gboolean is_of_cells)
{
    GString *text = g_string_new(NULL);

    for (guint i = 0; i < grid->n_dimensions; i++)
        append_sizes(text,
                     is_of_cells ? (guint64)MAX(grid->extents[i], 0) : grid->dimensions[i].size);
    return g_string_free(text, FALSE);
}

static char *
dup_grid(const WeftGrid *grid)
{
    g_autofree char *shape = dup_shape(grid, FALSE);
    g_autoptr(GString) periodic = g_string_new(NULL);
    guint n_periodic = 0;

    for (guint i = 0; i < grid->n_dimensions; i++) {
        if (grid->dimensions[i].is_periodic)
            g_string_append_printf(periodic, "%s%u", n_periodic++ ? ", " : "", i + 1);
    }

    g_autofree char *text =
        grid->n_dimensions == 1
            ? g_strdup_printf(n_periodic ? _("ring of %s") : _("row of %s"), shape)
        : n_periodic == 0 || n_periodic == grid->n_dimensions
            ? g_strdup_printf(n_periodic ? _("periodic %s grid") : _("%s grid"), shape)
            : g_strdup_printf(ngettext("%s grid, periodic in dimension %s",
                                       "%s grid, periodic in dimensions %s", n_periodic),
                              shape, periodic->str);
    return grid->has_diagonals ? g_strdup_printf(_("%s, with diagonals"), text)
                               : g_steal_pointer(&text);
}

static char *
dup_use(const WeftPattern *pattern)
{
    static const char *const streams[][2] = {
        {N_("one rank reads %s for all"), N_("one rank writes %s for all")},
        {N_("ordered reads of %s"), N_("ordered writes to %s")},
        {N_("reads of %s at a shared pointer"), N_("writes to %s at a shared pointer")},
        {N_("reads of %s at independent offsets"), N_("writes to %s at independent offsets")},
    };
    static const char *const arrays[][2] = {
        [WEFT_ARRAY_BLOCK] = {N_("blocks read from %s"), N_("blocks written to %s")},
        {N_("a cyclic array read from %s"), N_("a cyclic array written to %s")},
        {N_("a block-cyclic array read from %s"), N_("a block-cyclic array written to %s")},
        {N_("subarrays read from %s"), N_("subarrays written to %s")},
    };
    const WeftFileUse *use = &pattern->use;

    return g_strdup_printf(
        _((use->rounds ? arrays[use->layout] : streams[use->mode])[use->is_write]),
        weft_phrases_shorten_path(use->file->name));
}

char *
weft_pattern_dup_summary(const WeftPattern *pattern)
{
    const guint n_parts = pattern->parts->len;
    g_autofree char *count = weft_units_dup_count(
        pattern->kind == WEFT_PATTERN_FARM ? pattern->farm.n_tasks : pattern->borders->len / 2);

    if (pattern->kind == WEFT_PATTERN_GRID)
        return dup_grid(&pattern->grid);
    if (pattern->kind == WEFT_PATTERN_FARM)
        return g_strdup_printf(ngettext("%s tasks on %u worker", "%s tasks on %u workers", n_parts),
                               count, n_parts);
    if (pattern->kind == WEFT_PATTERN_MESH)
        return g_strdup_printf(ngettext("%u parts with %s boundary", "%u parts with %s boundaries",
                                        pattern->borders->len / 2),
                               n_parts, count);
    return dup_use(pattern);
}

char *
weft_pattern_dup_title(const WeftPattern *pattern)
{
    static const char *const kinds[] = {N_("Regular decomposition"), N_("Task farm"), N_("Mesh"),
                                        N_("Global file"), N_("Parallel file")};
    g_autofree char *summary = weft_pattern_dup_summary(pattern);

    return pattern->name
               ? g_strdup_printf(_("%s “%s”: %s"), _(kinds[pattern->kind]), pattern->name, summary)
               : g_strdup_printf("%s: %s", _(kinds[pattern->kind]), summary);
}

char *
weft_pattern_dup_part_label(const WeftModel *model, const WeftPattern *pattern, guint32 part)
{
    const WeftPart *own = weft_pattern_get_part(pattern, part);
    g_autofree char *rank = weft_model_dup_process_label(model, own->rank);
    g_autoptr(GString) place = g_string_new(NULL);
    guint32 coordinates[WEFT_MAX_GRID_RANK];

    if (own->name)
        return g_strdup_printf("%s (%s)", own->name, rank);
    weft_grid_get_coordinates(&pattern->grid, part, coordinates);
    for (guint i = 0; i < pattern->grid.n_dimensions; i++)
        g_string_append_printf(place, "%s%u", i ? ", " : "", coordinates[i]);
    return pattern->grid.n_dimensions > 1 ? g_strdup_printf(_("%s at (%s)"), rank, place->str)
                                          : g_steal_pointer(&rank);
}

static void
tell_exchange(GString *text, const WeftModel *model, const WeftPattern *pattern)
{
    static const char *const clues[] = {
        N_("The tags tell which sides are periodic."),
        N_("The order of the sends tells which sides are periodic."),
        N_("A square of ranks that are numbered round it is taken for a ring."),
        N_("A side of 2 with twice the messages is periodic."),
        N_("The diagonals have the smaller messages.")};
    const guint n_pairs = pattern->borders->len / 2;
    g_autofree char *pairs = weft_units_dup_count(n_pairs);
    g_autofree char *count = weft_units_dup_count(pattern->n_exchanges);

    if (n_pairs > 0)
        weft_phrases_append(text,
                            ngettext("%s pair of ranks exchanges about %s times.",
                                     "%s pairs of ranks exchange about %s times each.", n_pairs),
                            pairs, count);
    if (pattern->basis == WEFT_BASIS_MPI)
        weft_phrases_append(text, "%s",
                            _("They are neighbours in a topology that the program declares."));
    else if (pattern->basis == WEFT_BASIS_TRAFFIC)
        weft_phrases_append(text, "%s",
                            pattern->kind == WEFT_PATTERN_GRID
                                ? _("They are exactly the neighbours of this grid.")
                            : model->n_absent_ranks > 0
                                ? _("They stay the same; the whole run may still be a grid.")
                                : _("They stay the same, and fit no grid."));
    for (guint i = 0; i < G_N_ELEMENTS(clues); i++) {
        if (pattern->grid.clues & 1U << i)
            weft_phrases_append(text, "%s", _(clues[i]));
    }
}

static void
tell_farm(GString *text, const WeftModel *model, const WeftFarm *farm)
{
    g_autofree char *source = weft_model_dup_process_label(model, farm->source);
    g_autofree char *sink = weft_model_dup_process_label(model, farm->sink);

    weft_phrases_append(text,
                        farm->is_in_turn ? _("%s hands out work in turn.")
                                         : _("%s hands out work on demand."),
                        source);
    weft_phrases_append(text,
                        farm->has_ids
                            ? _("The workers mark their tasks, and the results go to %s.")
                            : _("Each task is one of its messages that a worker answers to %s."),
                        sink);
}

static void
tell_file(GString *text, const WeftModel *model, const WeftPattern *pattern)
{
    static const char *const reasons[] = {
        [WEFT_STREAM_ORDERED] =
            N_("They are collective at the shared pointer, so they lie in the order of the ranks."),
        [WEFT_STREAM_SHARED] = N_("They move one shared pointer, each as it comes."),
        [WEFT_STREAM_INDEPENDENT] =
            N_("Each rank chooses its offsets itself, and they form no array."),
    };
    const WeftFileUse *use = &pattern->use;
    g_autofree char *count = weft_units_dup_count(pattern->count);
    g_autofree char *actor =
        use->actor != WEFT_NONE ? weft_model_dup_process_label(model, use->actor) : NULL;

    if (actor) {
        weft_phrases_append(
            text,
            pattern->communicator != WEFT_NONE
                ? _("%u ranks open the file, and only %s uses it.")
                : _("Of %u ranks only %s opens the file, and the data travels in messages."),
            pattern->parts->len, actor);
        return;
    }
    weft_phrases_append(text, _("%u ranks make %s accesses."), pattern->parts->len, count);
    weft_phrases_append(text, "%s",
                        !use->rounds ? _(reasons[use->mode])
                        : pattern->basis == WEFT_BASIS_MPI
                            ? _("Their file views describe the array.")
                            : _("Their pieces fill a stretch of the file in that way."));
}

char *
weft_pattern_dup_evidence(const WeftModel *model, const WeftPattern *pattern)
{
    GString *text =
        g_string_new(pattern->basis == WEFT_BASIS_PROGRAM ? _("The program declares it.") : NULL);
    g_autofree char *share = weft_phrases_dup_share(pattern->share);
    g_autofree char *byte_share = weft_phrases_dup_share(pattern->byte_share);

    if (weft_pattern_is_of_file(pattern))
        tell_file(text, model, pattern);
    else if (pattern->kind == WEFT_PATTERN_FARM)
        tell_farm(text, model, &pattern->farm);
    else
        tell_exchange(text, model, pattern);
    weft_phrases_append(
        text,
        weft_pattern_is_of_file(pattern)
            ? _("That explains %s of the run’s file accesses, and %s of their bytes.")
            : _("That explains %s of the run’s messages, and %s of their bytes."),
        share, byte_share);
    return g_string_free(text, FALSE);
}

static void
add_exchange_figures(WeftDetails *details, const WeftPattern *pattern)
{
    const WeftModel *model = details->model;
    const WeftBorder *latest = weft_pattern_find_latest_border(pattern);
    double mean;
    const guint32 heaviest = weft_pattern_find_heaviest(pattern, &mean);
    g_autofree char *who = weft_pattern_dup_part_label(model, pattern, heaviest);
    g_autofree char *cells = dup_shape(&pattern->grid, TRUE);

    if (pattern->kind == WEFT_PATTERN_GRID && pattern->basis == WEFT_BASIS_PROGRAM)
        weft_details_take_fact(details, _("Array"),
                               g_strdup_printf(_("%s cells, halo %d deep"), cells,
                                               (int)CLAMP(pattern->grid.halo_width, 0, G_MAXINT)));
    if (mean > 0)
        weft_details_take_fact(
            details, _("Most work"),
            g_strdup_printf(_("%s: %.2f × the mean"), who,
                            (double)weft_pattern_get_part(pattern, heaviest)->load / mean));
    if (!latest)
        return;

    g_autofree char *own = weft_model_dup_process_label(model, latest->way.destination);
    g_autofree char *other = weft_model_dup_process_label(model, latest->way.source);
    g_autofree char *time = weft_phrases_dup_ticks(model, (double)latest->waited);
    weft_details_take_fact(
        details, pattern->kind == WEFT_PATTERN_GRID ? _("Latest face") : _("Latest boundary"),
        g_strdup_printf(_("%s waits %s for %s"), own, time, other));
}

gboolean
weft_farm_is_saturated(const WeftPattern *pattern)
{
    return pattern->farm.source_use >= SATURATED_USE && !pattern->farm.comes_in_bursts &&
           pattern->farm.idle_between >=
               SATURATED_IDLE * pattern->parts->len *
                   (double)weft_pattern_measure_time(pattern, pattern->span);
}

gboolean
weft_farm_has_stragglers(const WeftPattern *pattern)
{
    return (double)(pattern->span.end - pattern->farm.half_done) >=
           LONG_TAIL * (double)weft_pattern_measure_time(pattern, pattern->span);
}

static void
add_farm_figures(WeftDetails *details, const WeftPattern *pattern)
{
    const WeftModel *model = details->model;
    const WeftTicks length = MAX(weft_pattern_measure_time(pattern, pattern->span), 1);
    g_autofree char *rate = weft_units_dup_frequency((double)pattern->farm.n_tasks /
                                                     weft_model_to_seconds(model, length));
    double mean;

    weft_pattern_find_heaviest(pattern, &mean);
    weft_details_take_fact(details, _("Tasks a second"), g_steal_pointer(&rate));
    weft_details_take_fact(
        details, _("Mean task"),
        weft_phrases_dup_ticks(model, mean * pattern->parts->len / (double)pattern->farm.n_tasks));
    weft_details_take_fact(details, _("Workers busy"),
                           weft_phrases_dup_share(mean / (double)length));
    weft_details_take_fact(details, _("Source busy"),
                           weft_phrases_dup_share(pattern->farm.source_use));
    weft_details_take_fact(
        details, _("Idle at the end"),
        weft_phrases_dup_share(pattern->farm.idle_after / pattern->parts->len / (double)length));
}

static void
add_file_figures(WeftDetails *details, const WeftPattern *pattern)
{
    const WeftRound *round = pattern->use.rounds ? weft_pattern_get_round(pattern, 0) : NULL;
    const WeftPart *holder = weft_pattern_get_part(pattern, 0);
    g_autoptr(GString) sizes = g_string_new(NULL);

    for (guint i = 0; round && i < round->array.n_dimensions; i++)
        append_sizes(sizes, round->array.sizes[i]);
    if (sizes->len > 0)
        weft_details_take_fact(details, _("Array"), g_strdup(sizes->str));
    if (round && pattern->use.rounds->len > 1)
        weft_details_take_fact(details, _("Arrays"),
                               weft_units_dup_count(pattern->use.rounds->len));
    if (round)
        weft_details_take_fact(details, _("Pieces of"), weft_units_dup_bytes(round->piece_bytes));
    weft_details_take_fact(details, pattern->use.is_write ? _("Written") : _("Read"),
                           weft_units_dup_total_bytes(pattern->bytes));
    weft_details_take_fact(
        details, _("Collective"),
        weft_phrases_dup_share((double)pattern->use.n_collective / (double)pattern->count));
    for (guint32 i = 0; i < pattern->parts->len; i++)
        holder = weft_pattern_get_part(pattern, i)->held > holder->held
                     ? weft_pattern_get_part(pattern, i)
                     : holder;

    g_autofree char *who = weft_model_dup_process_label(details->model, holder->rank);
    g_autofree char *time = weft_phrases_dup_ticks(details->model, (double)holder->held);
    if (holder->held > 0)
        weft_details_take_fact(details, _("Most waited for"), g_strdup_printf("%s: %s", who, time));
}

void
weft_pattern_add_figures(WeftDetails *details, const WeftPattern *pattern)
{
    const WeftModel *model = details->model;

    if (pattern->communicator != WEFT_NONE)
        weft_details_take_fact(details, _("Communicator"),
                               weft_communicator_dup_label(model, pattern->communicator));
    weft_details_take_fact(details, _("Time"),
                           weft_units_dup_range(weft_model_to_seconds(model, pattern->span.start),
                                                weft_model_to_seconds(model, pattern->span.end)));
    (weft_pattern_is_of_file(pattern)     ? add_file_figures
     : pattern->kind == WEFT_PATTERN_FARM ? add_farm_figures
                                          : add_exchange_figures)(details, pattern);
}

void
weft_pattern_describe(WeftDetails *details, const WeftPattern *pattern, guint number)
{
    g_autofree char *title = weft_pattern_dup_title(pattern);

    weft_details_take_title(details, g_strdup_printf(_("Pattern %u. %s"), number, title));
    weft_details_take_fact(details, NULL, weft_pattern_dup_evidence(details->model, pattern));
    weft_pattern_add_figures(details, pattern);
}
