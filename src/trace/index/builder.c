#include "config.h"

#include "trace/index/builder.h"

#include "trace/allowance.h"
#include "trace/error.h"
#include "trace/files.h"
#include "trace/index/places.h"
#include "trace/index/workshop.h"

#include <glib/gi18n.h>
#include <sys/statvfs.h>

enum {
    /* To open a location costs about as much as to read so many bytes. */
    LOCATION_COST = 4096,
};

typedef struct {
    WeftAssembly *assembly;
    WeftCrew *crew;
    WeftWorkshop *workshop; /* Rank 0's. */
    char *folder;           /* of that */
    char *index;
    WeftIndexId id;
    WeftProcessId *bounds; /* The first process of each rank, and their number. */
} Build;

WeftIndexPlan
weft_index_plan_make(const WeftAssembly *assembly, const char *chosen)
{
    const WeftArchive *archive = assembly->archive;
    WeftIndexPlan plan = {weft_index_places_dup_best(archive, chosen),
                          .sizes = g_new0(guint64, assembly->model->n_locations + 1)};

    plan.stamps.sample = weft_stamp_sample(archive, assembly->model);
    plan.stamps.all = weft_stamp_take(archive, assembly->model, plan.sizes);
    plan.estimate = weft_index_estimate_make(archive, assembly->model, plan.sizes);
    return plan;
}

void
weft_index_plan_clear(WeftIndexPlan *plan)
{
    g_free(plan->folder);
    g_free(plan->sizes);
}

char *
weft_index_plan_describe(const WeftIndexPlan *plan, const WeftAssembly *assembly)
{
    g_autofree char *index = g_format_size(plan->estimate.index);
    g_autofree char *report = g_format_size(plan->estimate.report);

    return g_strdup_printf(
        _("The index of “%s” will take about %s in “%s”; its report will add about %s."),
        assembly->archive->title, index, plan->folder, report);
}

gboolean
weft_index_check_room(const char *folder, guint64 bytes, GError **error)
{
    g_autofree char *parent = g_path_get_dirname(folder);
    struct statvfs status;

    if (statvfs(folder, &status) != 0)
        return g_str_equal(parent, folder) || weft_index_check_room(parent, bytes, error);
    if (status.f_blocks == 0 || (guint64)status.f_bavail * status.f_frsize >= bytes)
        return TRUE;

    g_autofree char *needed = g_format_size(bytes);
    g_autofree char *room = g_format_size((guint64)status.f_bavail * status.f_frsize);
    g_set_error(error, WEFT_ERROR, WEFT_ERROR_UNWRITABLE,
                _("The index needs about %s, but “%s” has only %s free; --index-dir names another "
                  "place."),
                needed, folder, room);
    return FALSE;
}

/* Neighbouring processes stay together, since they talk most. */
static WeftProcessId *
share_out(const WeftModel *model, const guint64 *sizes, guint32 n_ranks)
{
    WeftProcessId *bounds = g_new0(WeftProcessId, n_ranks + 1);
    double total = 0;
    double passed = 0;
    guint32 rank = 0;

    for (WeftLocationId id = 0; id < model->n_locations; id++)
        total += (double)(sizes[id] + LOCATION_COST);
    for (WeftProcessId id = 0; id < model->n_processes; id++) {
        const WeftProcess *process = &model->processes[id];
        double cost = 0;

        for (guint32 thread = 0; thread < process->n_locations; thread++)
            cost += (double)(sizes[process->first_location + thread] + LOCATION_COST);
        while (rank + 1 < n_ranks && passed + cost / 2 > total * (rank + 1) / n_ranks)
            bounds[++rank] = id;
        passed += cost;
    }
    while (rank < n_ranks)
        bounds[++rank] = model->n_processes;
    return bounds;
}

static void
pass_orders(WeftTape *tape, Build *build)
{
    weft_tape_pass(tape, &build->id);
    weft_tape_pass(tape, &build->assembly->spares_cache);
    build->folder = weft_tape_pass_text(tape, build->folder);
    build->index = weft_tape_pass_text(tape, build->index);
    build->bounds =
        weft_tape_pass_block(tape, build->bounds, build->crew->size + 1, sizeof *build->bounds);
}

static gboolean
begin(Build *build, const WeftIndexPlan *plan, GError **error)
{
    g_auto(WeftPile) orders = {0};

    if (build->crew->rank == 0 && weft_index_check_room(plan->folder, plan->estimate.index, error))
        build->workshop = weft_workshop_new(plan->folder, error);
    if (!weft_crew_agree(build->crew, error))
        return FALSE;
    if (build->workshop) {
        build->id = weft_id_pair(g_random_int(), g_random_int()) | 1;
        build->assembly->spares_cache =
            plan->stamps.all.bytes + plan->estimate.index > weft_allowance_get_memory() / 2;
        build->folder = g_strdup(build->workshop->folder);
        build->index = g_strdup(plan->folder);
        build->bounds = share_out(build->assembly->model, plan->sizes, build->crew->size);
        pass_orders(&(WeftTape){.pile = &orders}, build);
    }

    g_autoptr(WeftPiles) heard = weft_crew_share(build->crew, &orders);
    if (!build->workshop) {
        WeftTape tape = weft_tape_of_pile(weft_piles_get(heard, 0));

        pass_orders(&tape, build);
    }
    if (!g_file_test(build->folder, G_FILE_TEST_IS_DIR))
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_UNWRITABLE,
                    _("Rank %u cannot see “%s”; --index-dir names a folder that all ranks share."),
                    build->crew->rank, build->index);
    return weft_crew_agree(build->crew, error);
}

static gboolean
check(const Build *build, int error_number, GError **error)
{
    if (!*error && error_number != 0)
        weft_files_fail_to_write(build->index, g_strerror(error_number), error);
    return weft_crew_agree(build->crew, error);
}

static WeftRowRange
get_locations(const Build *build, guint32 rank)
{
    return weft_model_find_locations(build->assembly->model,
                                     (WeftRowRange){build->bounds[rank], build->bounds[rank + 1]});
}

/* Without their arrays. */
static void
pass_reports(WeftTape *tape, const Build *build, guint32 rank)
{
    const WeftRowRange locations = get_locations(build, rank);

    for (WeftRow id = locations.first; id < locations.end; id++) {
        WeftReport report = build->assembly->reports[id];

        report.loose_ends = report.life_events = NULL;
        weft_tape_pass(tape, &report);
        if (weft_tape_is_read(tape))
            build->assembly->reports[id] = report;
    }
}

static void
pass_locations(WeftTape *tape, const Build *build, guint32 rank)
{
    const WeftRowRange locations = get_locations(build, rank);
    WeftAssembly *assembly = build->assembly;

    weft_index_pass_locations(tape, assembly->vault, assembly->model, locations);
    for (WeftReport *report = assembly->reports + locations.first;
         report < assembly->reports + locations.end; report++)
        report->life_events =
            weft_tape_pass_optional_array(tape, report->life_events, sizeof(WeftLifeEvent));
}

/* Returns FALSE if what came makes no sense. */
static gboolean
pass_around(const Build *build, void (*pass)(WeftTape *, const Build *, guint32), gboolean to_all)
{
    WeftCrew *crew = build->crew;
    g_auto(WeftPile) own = {0};
    gboolean is_sound = TRUE;

    if (crew->size > 1 && (to_all || crew->rank > 0))
        pass(&(WeftTape){.pile = &own}, build, crew->rank);

    g_autoptr(WeftPiles) others = (to_all ? weft_crew_share : weft_crew_gather)(crew, &own);
    for (guint32 rank = 0; rank < crew->size && (to_all || crew->rank == 0); rank++) {
        WeftTape tape = weft_tape_of_pile(weft_piles_get(others, rank));

        if (rank != crew->rank)
            pass(&tape, build, rank);
        is_sound &= !tape.has_failed;
    }
    return is_sound;
}

static gboolean
match_and_index(const Build *build, GError **error)
{
    WeftAssembly *assembly = build->assembly;
    WeftTotals *totals = &assembly->model->totals;
    g_autoptr(WeftFarEnds) far_ends =
        build->crew->size > 1
            ? weft_far_ends_swap(build->crew, build->bounds, assembly->model, assembly->reports)
            : NULL;

    weft_assembly_match(assembly);
    if (far_ends)
        weft_far_ends_mark_pauses(far_ends, assembly->reports);
    weft_crew_sum(build->crew, &totals->messages, 1);
    weft_crew_sum(build->crew, &totals->message_bytes, 1);
    weft_crew_sum(build->crew, totals->unmatched, WEFT_N_SIDES);
    assembly->far_ends = far_ends;
    weft_assembly_index(assembly, error);
    assembly->far_ends = NULL;
    weft_crew_sum(build->crew, &totals->backward_messages, 1);
    return check(build, weft_vault_seal(assembly->vault), error);
}

/* Rank 0 maps what the others have written, and does what needs all locations. */
static int
finish(const Build *build, const WeftIndexPlan *plan)
{
    WeftAssembly *assembly = build->assembly;
    WeftModel *model = assembly->model;
    g_autofree WeftLocation **all = g_new(WeftLocation *, model->n_locations + 1);

    weft_assembly_finish(assembly);
    for (WeftLocationId id = 0; id < model->n_locations; id++)
        all[id] = &model->locations[id];
    weft_vault_keep(assembly->vault, all, model->n_locations);

    const int error_number = weft_vault_seal(assembly->vault);
    return error_number
               ? error_number
               : weft_index_write(build->folder, build->id, assembly->vault, assembly->archive,
                                  plan->stamps, model, assembly->reports);
}

static gboolean
run(Build *build, const WeftIndexPlan *plan, GError **error)
{
    WeftAssembly *assembly = build->assembly;
    WeftCrew *crew = build->crew;

    weft_index_places_spill_near(build->index);
    assembly->own = (WeftRowRange){build->bounds[crew->rank], build->bounds[crew->rank + 1]};
    weft_assembly_read(assembly, error);
    if (!check(build, weft_vault_get_failure(assembly->vault), error))
        return FALSE;
    pass_around(build, pass_reports, TRUE);
    weft_assembly_place(assembly);
    if (!match_and_index(build, error))
        return FALSE;
    if (!pass_around(build, pass_locations, FALSE))
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_UNREADABLE,
                    _("Rank 0 cannot read what the other ranks wrote for “%s”."), build->index);
    if (!check(build, build->workshop && !*error ? finish(build, plan) : 0, error))
        return FALSE;
    if (build->workshop && weft_workshop_publish(build->workshop, build->index, error))
        weft_index_places_remember(assembly->archive, build->index);
    return weft_crew_agree(crew, error);
}

gboolean
weft_index_build(WeftAssembly *assembly, const WeftIndexPlan *plan, WeftCrew *crew, GError **error)
{
    Build build = {assembly, crew};
    GError *failure = NULL;

    if (begin(&build, plan, &failure)) {
        assembly->vault = weft_vault_new(build.folder, build.id, crew->rank, crew->size);
        run(&build, plan, &failure);
        g_clear_pointer(&assembly->vault, weft_vault_free);
    }
    g_clear_pointer(&build.workshop, weft_workshop_free);
    g_free(build.folder);
    g_free(build.index);
    g_free(build.bounds);
    if (failure)
        g_propagate_error(error, failure);
    return !failure;
}
