#include "config.h"

#include "layout/findings/totals.h"

#include "analysis/profile.h"
#include "analysis/tallies.h"
#include "layout/details/parts.h"
#include "layout/findings/phrases.h"
#include "layout/units.h"

#include <glib/gi18n.h>

/* Of all ranks' time. Every program spends some inside MPI. */
#define LARGE_SHARE 0.1
/* Of a rank's lead over the mean. */
#define TELLING_SHARE 0.3

enum {
    MAX_LISTED = 8,
};

/* The time at one place in the program, over the first threads of all ranks. */
typedef struct {
    const WeftPath *path;
    double ticks;
    double on_busiest;
    guint64 calls;
} Place;

static GArray *
list_places(const WeftWriter *writer)
{
    const WeftModel *model = writer->model;
    const WeftDiagnosis *diagnosis = writer->diagnosis;
    GArray *places = g_array_new(FALSE, FALSE, sizeof(Place));
    g_auto(WeftIdMap) positions = {0};

    for (WeftLocationId id = 0; id < model->n_locations; id++) {
        const WeftLocation *location = &model->locations[id];

        for (WeftPathId row = 0; row < location->tallies.n_paths && location->thread == 0; row++) {
            const WeftPath *path = &location->tallies.paths[row];
            /* What the program does between polls or in pauses has no place of its own. */
            const gboolean is_own = path->region != WEFT_NONE &&
                                    path->category == model->regions[path->region].category;
            const WeftPath *counted = is_own ? path : location->tallies.paths;
            const double ticks = (double)weft_tallies_measure_path(model, diagnosis->turns.roles,
                                                                   id, row, diagnosis->waits.phase);

            if (weft_id_map_lookup(&positions, weft_place_of_path(counted)) == WEFT_ID_ABSENT) {
                weft_id_map_insert(&positions, weft_place_of_path(counted), places->len);
                g_array_append_vals(places, &(Place){counted}, 1);
            }

            Place *place = &g_array_index(
                places, Place, weft_id_map_lookup(&positions, weft_place_of_path(counted)));
            place->ticks += ticks;
            place->on_busiest += location->process == diagnosis->efficiency.busiest ? ticks : 0;
            place->calls += location->tallies.path_tallies[row].calls +
                            location->tallies.path_tallies[row].more_polls;
        }
    }
    return places;
}

/* Outside MPI: the one in which the busiest rank leads most. Inside: the dearest. Or NULL. */
static const Place *
find_place(const WeftWriter *writer, const GArray *places, gboolean is_mpi, double *figure)
{
    const Place *best = NULL;

    *figure = 0;
    for (guint i = 0; i < places->len; i++) {
        const Place *place = &g_array_index(places, Place, i);
        const double own =
            is_mpi ? place->ticks
                   : place->on_busiest - place->ticks / weft_model_count_ranks(writer->model);

        if ((weft_roles_of_path(writer->diagnosis->turns.roles, place->path) != 0) == is_mpi &&
            own > *figure) {
            best = place;
            *figure = own;
        }
    }
    return best;
}

static void
add_finding(const WeftWriter *writer, WeftFindingKind kind, double cost, GString *text,
            const char *advice)
{
    const WeftProcess *busiest = &writer->model->processes[writer->diagnosis->efficiency.busiest];

    weft_writer_add(writer, (WeftFinding){kind,
                                          cost,
                                          {busiest->first_location},
                                          WEFT_NO_INSTANCE,
                                          g_string_free(text, FALSE),
                                          advice,
                                          .is_of_totals = TRUE});
}

static void
add_imbalance(const WeftWriter *writer, const GArray *places)
{
    const WeftModel *model = writer->model;
    const WeftEfficiency *efficiency = &writer->diagnosis->efficiency;
    const double lead = efficiency->most_useful - efficiency->mean_useful;
    const double cost = lead * weft_model_count_ranks(model);
    double part;
    const Place *place = find_place(writer, places, FALSE, &part);

    if (!weft_writer_cares(writer, cost))
        return;

    g_autofree char *who = weft_model_dup_process_label(model, efficiency->busiest);
    g_autofree char *most = weft_phrases_dup_ticks(model, efficiency->most_useful);
    g_autofree char *mean = weft_phrases_dup_ticks(model, efficiency->mean_useful);
    g_autofree char *amount = weft_writer_dup_cost(writer, cost, FALSE);
    GString *text = g_string_new(NULL);
    weft_phrases_append(text, _("%s computes for %s, against a mean of %s."), who, most, mean);
    if (place && place->path->region != WEFT_NONE && part >= TELLING_SHARE * lead) {
        g_autofree char *name = weft_phrases_dup_path(model, place->path);
        g_autofree char *time = weft_phrases_dup_ticks(model, part);

        weft_phrases_append(text, _("It takes %s longer than the mean in %s."), time, name);
    }
    weft_phrases_append(text, _("The other ranks spend %s more inside MPI than it does."), amount);
    add_finding(writer, WEFT_FINDING_IMBALANCE, cost, text, NULL);
}

static void
add_communication(const WeftWriter *writer, const GArray *places)
{
    const WeftModel *model = writer->model;
    const WeftDiagnosis *diagnosis = writer->diagnosis;
    const double least = (double)weft_tallies_measure_mpi(
        model, diagnosis->turns.roles,
        model->processes[diagnosis->efficiency.busiest].first_location, diagnosis->waits.phase);
    const double cost = least * weft_model_count_ranks(model);
    double ticks;
    const Place *place = find_place(writer, places, TRUE, &ticks);

    if (!place || cost <= LARGE_SHARE * writer->whole)
        return;

    const gboolean is_io = place->path->category == WEFT_CATEGORY_IO;
    g_autofree char *amount = weft_writer_dup_cost(writer, least, TRUE);
    g_autofree char *most = weft_phrases_dup_ticks(model, ticks);
    g_autofree char *name = weft_phrases_dup_path(model, place->path);
    g_autofree char *mean = weft_phrases_dup_ticks(model, ticks / (double)MAX(place->calls, 1));
    GString *text = g_string_new(NULL);
    weft_phrases_append(text, _("Even the rank that computes most spends %s inside MPI."), amount);
    weft_phrases_append(text, _("Over all ranks, the largest part is %s in %s, at %s a call."),
                        most, name, mean);
    add_finding(writer, is_io ? WEFT_FINDING_IO : WEFT_FINDING_TRANSFER, cost, text,
                is_io ? NULL
                      : _("Totals do not tell waiting from transfer; record a short run without "
                          "--summary to see which it is."));
}

void
weft_writer_add_totals(const WeftWriter *writer)
{
    /* The time in calls that never return would pass for the program's habit. */
    const gboolean hangs =
        writer->findings->len > 0 &&
        weft_writer_cares(writer, g_array_index(writer->findings, WeftFinding, 0).cost);

    if (hangs || isnan(writer->diagnosis->efficiency.load_balance))
        return;

    g_autoptr(GArray) places = list_places(writer);
    add_imbalance(writer, places);
    add_communication(writer, places);
}

GArray *
weft_totals_list_mpi(const WeftDiagnosis *diagnosis)
{
    const WeftFilter all = WEFT_NO_FILTER;
    g_auto(WeftScope) scope =
        weft_scope_begin(diagnosis->model, diagnosis->waits.phase, &all, NULL);
    g_auto(WeftProfile) profile = weft_profile_compute(&scope, NULL);

    for (guint i = profile.flat->len; i-- > 0;) {
        const WeftRegionId region = g_array_index(profile.flat, WeftProfileRow, i).region;

        if (region == WEFT_NONE || !diagnosis->turns.roles[region] ||
            diagnosis->turns.roles[region] & WEFT_ROLE_INIT)
            g_array_remove_index(profile.flat, i);
    }
    return g_array_ref(profile.flat);
}

void
weft_totals_describe_mpi(WeftDetails *details, const WeftDiagnosis *diagnosis)
{
    const WeftModel *model = diagnosis->model;

    if (!model->has_only_totals)
        return;

    g_autoptr(GArray) rows = weft_totals_list_mpi(diagnosis);
    for (guint i = 0; i < MIN(rows->len, MAX_LISTED); i++) {
        const WeftProfileRow *row = &g_array_index(rows, WeftProfileRow, i);
        const guint64 n_calls = row->calls + row->more_polls;
        g_autofree char *time = weft_units_dup_duration(row->exclusive.total);
        g_autofree char *count = weft_units_dup_count(n_calls);

        weft_details_take_fact(
            details, weft_model_get_region_name(model, row->region),
            g_strdup_printf(ngettext("%s in %s call", "%s in %s calls", (gulong)n_calls), time,
                            count));
    }
    weft_details_take_title(
        details, g_strdup(rows->len > 0 ? _("Time in MPI, summed over ranks") : _("Only totals")));
    weft_details_add_sentence(details, _("This run kept only totals, so its waits, critical path, "
                                         "loops and patterns are not known."));
}
