#include "config.h"

#include "command/indexing.h"

#include "analysis/preparation.h"
#include "analysis/values.h"
#include "command/guest.h"
#include "trace/error.h"
#include "trace/files.h"
#include "trace/index/builder.h"
#include "trace/index/places.h"
#include "trace/index/workshop.h"
#include "trace/model-reader.h"
#include "trace/recording.h"
#include "trace/tally-table.h"
#include "trace/text.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <stdio.h>
#include <unistd.h>

gboolean
weft_indexing_parse(WeftIndexing *indexing, const WeftCommand *command, char **arguments)
{
    static const char *const mpis[] = {"openmpi", "mpich", NULL};
    const GOptionEntry options[] = {
        {"report", 0, 0, G_OPTION_ARG_NONE, &indexing->reports,
         N_("Also work out and store the report and the summaries"), NULL},
        {"dry-run", 'n', 0, G_OPTION_ARG_NONE, &indexing->only_plans,
         N_("Only say how large it would be, and where"), NULL},
        {"force", 'f', 0, G_OPTION_ARG_NONE, &indexing->force,
         N_("Build it again even if it is up to date"), NULL},
        {"remove", 0, 0, G_OPTION_ARG_NONE, &indexing->removes, N_("Remove the trace’s index"),
         NULL},
        {"mpi", 0, 0, G_OPTION_ARG_STRING, &indexing->mpi,
         N_("The MPI to use, if the launcher does not tell"), "openmpi|mpich"},
        {0},
    };
    g_autoptr(GError) error = NULL;

    indexing->path = weft_command_parse_path(command, arguments, options);
    if (!indexing->path)
        return FALSE;
    if (indexing->mpi &&
        !weft_values_parse_choice("--mpi", indexing->mpi, mpis, &(guint){0}, &error))
        weft_command_fail_usage("%s", error->message);
    else if (indexing->removes && (indexing->reports || indexing->only_plans || indexing->force))
        weft_command_fail_usage(_("--remove does not go with --report, --dry-run or --force."));
    else
        return TRUE;
    return FALSE;
}

void
weft_indexing_clear(WeftIndexing *indexing)
{
    g_free(indexing->path);
    g_free(indexing->mpi);
}

static WeftArchive *
open_archive(const char *path, GError **error)
{
    g_autofree char *unfinished = weft_recording_find_unfinished(path);

    if (!unfinished)
        return weft_archive_open(path, error);
    g_set_error(error, WEFT_ERROR, WEFT_ERROR_NOT_A_TRACE,
                _("“%s” holds an unfinished recording; once the run has ended, “weft recover” "
                  "makes a trace that can be indexed."),
                unfinished);
    return NULL;
}

/* Another's index takes no report, and one elsewhere is not the one that was asked for. */
static gboolean
will_do(const WeftIndexing *indexing, const WeftArchive *archive, const char *folder)
{
    const char *chosen = weft_guest_get_index_folder();
    g_autoptr(GPtrArray) places = weft_index_places_list(archive, chosen);

    return (!chosen || g_str_equal(folder, places->pdata[0])) &&
           (!indexing->reports || access(folder, W_OK) == 0);
}

/* Unlike the other commands, this checks every file. */
static gboolean
is_up_to_date(const WeftIndexing *indexing, const WeftArchive *archive)
{
    g_autofree char *excuse = NULL;
    g_autoptr(WeftModel) model =
        weft_model_find_indexed(archive, weft_guest_get_index_folder(), TRUE, &excuse);

    if (model && !will_do(indexing, archive, model->index->folder))
        return FALSE;
    if (model) {
        weft_workshops_sweep(model->index->folder);
        weft_command_tell(_("“%s” is up to date."), model->index->folder);
    } else if (excuse) {
        weft_command_tell("%s", excuse);
    }
    return model != NULL;
}

static gboolean
announce(const WeftIndexing *indexing, const WeftIndexPlan *plan, const WeftAssembly *assembly,
         GError **error)
{
    g_autofree char *sentence = weft_index_plan_describe(plan, assembly);
    g_autofree char *printable = weft_text_dup_printable(sentence);

    if (indexing->only_plans)
        puts(printable);
    else
        weft_command_tell("%s", sentence);
    return weft_index_check_room(
        plan->folder, plan->estimate.index + (indexing->reports ? plan->estimate.report : 0),
        error);
}

gboolean
weft_indexing_build(const WeftIndexing *indexing, WeftCrew *crew, WeftWatch *watch, GError **error)
{
    g_autoptr(WeftArchive) archive = open_archive(indexing->path, error);
    g_auto(WeftIndexPlan) plan = {0};

    if (!weft_crew_agree(crew, error))
        return FALSE;

    guint64 is_done = crew->rank == 0 && !indexing->force && !indexing->only_plans &&
                      is_up_to_date(indexing, archive);
    weft_crew_sum(crew, &is_done, 1);
    if (is_done)
        return TRUE;

    g_autoptr(WeftAssembly) assembly = weft_assembly_new(archive, &watch->progress, error);
    if (assembly && weft_tally_table_refuse(assembly->model, indexing->path, error) &&
        crew->rank == 0) {
        plan = weft_index_plan_make(assembly, weft_guest_get_index_folder());
        announce(indexing, &plan, assembly, error);
    }
    if (!weft_crew_agree(crew, error) || indexing->only_plans)
        return !*error;

    weft_watch_start(watch, crew->size == 1 ? _("Indexing…") : NULL);
    weft_index_build(assembly, &plan, crew, error);
    weft_watch_stop(watch);
    return !*error;
}

static gboolean
prepare(const WeftModel *model, GError **error)
{
    WeftWatch watch = {0};

    weft_watch_start(&watch, _("Analysing…"));

    const gboolean is_stored = weft_preparation_run(model, &watch.progress, error);
    weft_watch_stop(&watch);
    return is_stored;
}

WeftExit
weft_indexing_conclude(const WeftIndexing *indexing)
{
    g_autoptr(GError) error = NULL;

    if (indexing->only_plans)
        return WEFT_EXIT_SUCCESS;

    g_autoptr(WeftModel) model = weft_command_load(indexing->path, FALSE, NULL);
    if (!model)
        return WEFT_EXIT_FAILURE;
    if (!model->index)
        return weft_command_fail(_("“%s” changed while it was being indexed."), indexing->path);
    if (indexing->reports && !prepare(model, &error))
        return weft_command_fail("%s", error->message);

    g_autofree char *size = g_format_size(weft_index_measure(model->index->folder));
    g_autofree char *folder = weft_text_dup_printable(model->index->folder);
    printf("%s: %s\n", folder, size);
    return WEFT_EXIT_SUCCESS;
}

WeftExit
weft_indexing_remove(const WeftIndexing *indexing)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(WeftArchive) archive = weft_archive_open(indexing->path, &error);
    guint count = 0;

    if (!archive)
        return weft_command_fail("%s", error->message);

    g_autoptr(GPtrArray) places = weft_index_places_list(archive, weft_guest_get_index_folder());
    for (guint i = 0; i < places->len; i++) {
        const char *folder = places->pdata[i];

        weft_workshops_sweep(folder);
        if (!g_file_test(folder, G_FILE_TEST_IS_DIR))
            continue;
        weft_files_remove_tree(folder);
        if (g_file_test(folder, G_FILE_TEST_EXISTS))
            return weft_command_fail(_("Cannot remove “%s”: %s."), folder, g_strerror(EACCES));
        weft_command_tell(_("Removed “%s”."), folder);
        count++;
    }
    weft_index_places_forget(archive);
    if (count == 0)
        weft_command_tell(_("“%s” has no index."), indexing->path);
    return WEFT_EXIT_SUCCESS;
}
