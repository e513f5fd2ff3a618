#include "config.h"

#include "trace/collection/collector.h"

#include "journal/folder.h"
#include "journal/merged-process.h"
#include "journal/merger.h"
#include "trace/collection/staging.h"
#include "trace/error.h"
#include "trace/files.h"
#include "trace/packed/refolding.h"
#include "trace/symbols.h"
#include "trace/workers.h"

#include <glib/gi18n.h>
#include <stdatomic.h>

typedef struct {
    const WeftCollection *collection;
    WeftTree *tree;
    WeftMergedProcess *processes; /* by member */
    atomic_bool has_failed;       /* Then no more is converted in vain. */
    GError **errors;              /* of converting, by member */
} Job;

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeftMerger, weft_merger_clear)

static char *
dup_part(const char *work_folder, const char *journal)
{
    return g_strconcat(work_folder, strrchr(journal, '/'), WEFT_PART_SUFFIX, NULL);
}

/* An interrupted collection may have taken its event files, the first thread's first. */
static gboolean
is_whole_part(const char *part)
{
    g_autofree WeftPartSummary *summary = weft_part_read_summary(part);
    char events[PATH_MAX];

    return summary && weft_part_get_events_path(part, 0, events) &&
           g_file_test(events, G_FILE_TEST_EXISTS);
}

gboolean
weft_collector_convert(const char *journal, const char *work_folder, WeftPulse pulse,
                       GError **error)
{
    g_autofree char *part = dup_part(work_folder, journal);
    WeftFailure failure;

    if (is_whole_part(part))
        return TRUE;
    weft_files_remove_tree(part);
    if (weft_converter_run(journal, part, pulse, &failure))
        return TRUE;
    weft_files_remove_tree(part);
    return weft_failure_to_error(&failure, error);
}

static void
convert(Job *job, gsize member)
{
    const WeftCollection *collection = job->collection;

    if (!job->has_failed &&
        !weft_collector_convert(collection->journals[member], collection->work_folder,
                                collection->pulse, &job->errors[member]))
        job->has_failed = TRUE;
}

static void
convert_in_turn(WeftTasks *tasks, gpointer job)
{
    for (gsize member; weft_tasks_take(tasks, &member);)
        convert(job, member);
}

static gboolean
describe(gpointer data, guint member, WeftBundle *bundle, GError **error)
{
    Job *job = data;
    const char *journal = job->collection->journals[member];
    g_autofree char *part = dup_part(job->collection->work_folder, journal);
    WeftFailure failure;

    if (job->errors[member]) {
        g_propagate_error(error, g_steal_pointer(&job->errors[member]));
        return FALSE;
    }
    return job->has_failed ||
           weft_merged_process_open(&job->processes[member], journal, part, bundle, &failure) ||
           weft_failure_to_error(&failure, error);
}

static gboolean
settle(gpointer data, guint member, WeftBundle *report, GError **error)
{
    const Job *job = data;
    const WeftCollection *collection = job->collection;
    const WeftMergedProcess *process = &job->processes[member];
    g_autofree WeftByteReader *answers = weft_tree_dup_answers(job->tree, member);
    g_autofree char *part = dup_part(collection->work_folder, collection->journals[member]);
    WeftFailure failure;

    if (!weft_merged_process_write(process, answers, part, collection->staging, &failure))
        return weft_failure_to_error(&failure, error);
    weft_files_remove_tree(part);
    weft_merged_process_report(process, answers, report);
    return weft_answers_get_id(answers, process->description.needs) == WEFT_PACKING_NONE ||
           weft_refolding_add(process, answers, collection->staging, report, error);
}

static gboolean
open_merger(const WeftCollection *collection, const WeftBundle *definitions, WeftMerger *merger,
            WeftBytes *answers, GError **error)
{
    g_autoptr(WeftSiteResolver) symbols = weft_symbols_new();
    WeftFailure failure;

    if (definitions->n_processes != collection->n_journals) {
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_FAILED,
                    _("Not every rank has taken part in collecting “%s”."), collection->staging);
        return FALSE;
    }
    weft_files_remove_tree(collection->staging);
    return weft_merger_open(merger, definitions, collection->world_size, collection->staging,
                            symbols, answers, &failure) ||
           weft_failure_to_error(&failure, error);
}

static gboolean
conclude(const WeftCollection *collection, WeftMerger *merger, const WeftBundle *reports,
         GError **error)
{
    WeftFailure failure;

    if (!weft_merger_close(merger, reports, &failure))
        return weft_failure_to_error(&failure, error);

    const WeftSeal seal = {collection->key, collection->world_size, merger->start,
                           merger->packing != WEFT_PACKING_NONE, merger->definitions.omissions};
    return (!seal.is_packed ||
            weft_refolding_write(reports, merger->packing, collection->staging, error)) &&
           weft_staging_seal(collection->staging, &seal, error);
}

static gboolean
give_out_ids(Job *job, WeftMerger *merger, GError **error)
{
    g_auto(WeftBundle) definitions = {0};
    g_auto(WeftBytes) answers = {0};

    if (weft_tree_gather(job->tree, describe, job, &definitions, error) &&
        weft_tree_has_root(job->tree))
        open_merger(job->collection, &definitions, merger, &answers, error);
    return weft_tree_scatter(job->tree, &answers, error);
}

gboolean
weft_collector_run(const WeftCollection *collection, WeftTree *tree, GError **error)
{
    g_autofree WeftMergedProcess *processes = g_new0(WeftMergedProcess, collection->n_members);
    g_autofree GError **errors = g_new0(GError *, collection->n_members);
    g_auto(WeftMerger) merger = {0};
    g_auto(WeftBundle) reports = {0};
    Job job = {collection, tree, processes, .errors = errors};
    GError *failure = NULL;

    /* Before the wave, in which a thread would idle beside a child with a long journal. */
    if (collection->is_threaded)
        weft_workers_run(collection->n_members, convert_in_turn, &job);
    for (guint i = 0; i < collection->n_members && !collection->is_threaded; i++)
        convert(&job, i);

    if (give_out_ids(&job, &merger, &failure) &&
        weft_tree_gather(tree, settle, &job, &reports, &failure) && weft_tree_has_root(tree))
        conclude(collection, &merger, &reports, &failure);
    for (guint i = 0; i < collection->n_members; i++)
        weft_merged_process_clear(&processes[i]);
    if (failure)
        g_propagate_error(error, failure);
    return !failure;
}
