#include "config.h"

#include "layout/findings/writer.h"

#include "analysis/diagnosis/sampled.h"
#include "layout/findings/phrases.h"
#include "layout/findings/totals.h"
#include "layout/units.h"

#include <glib/gi18n.h>

/* Of all ranks' time. */
#define SIGNIFICANT_SHARE 0.03

enum {
    /* Of those that have a cost. */
    MAX_FINDINGS = 5,
};

static const struct {
    const char *key;
    const char *title;
    const char *advice;
} kinds[WEFT_N_FINDING_KINDS] = {
    {"deadlock", N_("Deadlock"),
     N_("Post the receives first with MPI_Irecv, or use MPI_Sendrecv.")},
    {"unfinished-run", N_("The run did not finish"),
     N_("Look at what the ranks that are waited for were doing.")},
    {"imbalance", N_("Uneven work"),
     N_("Spread that work more evenly, or give the waiting ranks other work meanwhile.")},
    {"wrong-order", N_("Messages taken in the wrong order"),
     N_("Take messages as they come, with MPI_Waitany or MPI_ANY_SOURCE.")},
    {"chain", N_("Ranks go one after the other"),
     N_("Post the sends and receives at once, or use a collective.")},
    {"scattered-waits", N_("Waiting with many small causes"),
     N_("Synchronise less often, and check that each rank has a core of its own.")},
    {"serial-io", N_("One rank does all the I/O"),
     N_("Let all ranks read and write their own parts, as with collective MPI-IO.")},
    {"tiny-messages", N_("A flood of tiny messages"), N_("Pack them into fewer, larger messages.")},
    {"polling", N_("Busy polling"),
     N_("Do useful work between the polls, or block in MPI_Wait or MPI_Probe.")},
    {"transfer", N_("Time inside MPI"),
     N_("Send less or less often, or overlap it with work; and check that each rank has a core of "
        "its own.")},
    {"io", N_("Time in file I/O"), N_("Read and write less often, in larger pieces.")},
    {"needs-buffers", N_("It relies on buffered sends"),
     N_("Post the receives first with MPI_Irecv, or use MPI_Sendrecv.")},
    {"mixed-collectives", N_("Collectives in different orders"),
     N_("Call collectives in the same order on every member.")},
    {"open-requests", N_("Requests never completed"),
     N_("Complete each with MPI_Wait or MPI_Test: until then it holds memory, and its buffer is "
        "not safe to use.")},
    {"unreceived", N_("Messages never received"),
     N_("Check the tags, the communicators and the counts of the loops that receive.")},
    {"saturated-source", N_("The farm’s source is saturated"),
     N_("Make the tasks larger, move the source’s own work to the workers, or use several "
        "sources.")},
    {"stragglers", N_("Stragglers at the end of the farm"),
     N_("Hand out the longest tasks first, or split them.")},
    {"file-turns", N_("Ranks take turns at a file"),
     N_("Collect the records in memory, work out offsets with MPI_Exscan, and write with "
        "MPI_File_write_at_all.")},
    {"small-pieces", N_("An array moves in small pieces"),
     N_("Describe each rank’s part with MPI_File_set_view, and move it in one collective call.")},
    {"overlapping-writes", N_("Ranks write the same bytes"),
     N_("Give each rank its own part of the file: unless they synchronise, MPI does not say whose "
        "data stays.")},
    {"thread-imbalance", N_("Imbalance among threads"),
     N_("Share out that work more evenly, as with schedule(dynamic), or drop the barrier with "
        "nowait.")},
    {"serial-section", N_("Serial sections"),
     N_("Make that code parallel too, or run more ranks with fewer threads each.")},
    {"lock-contention", N_("Lock contention"),
     N_("Hold the lock for less time, or let each thread gather its own results, as with a "
        "reduction.")},
    {"idle-threads", N_("Threads idle while their master communicates"),
     N_("Overlap the communication with the threads’ work, or run more ranks with fewer threads "
        "each.")},
    {"cache-misses", N_("An unusual rate of cache misses"),
     N_("Walk through memory in the order in which it lies, or work in blocks that fit the "
        "cache.")},
    {"thread-overhead", N_("Time inside OpenMP’s runtime"),
     N_("Check that each thread has a core of its own, and use fewer and larger regions and "
        "tasks.")},
    {"small-teams", N_("Teams that leave threads idle"),
     N_("Check num_threads and if clauses, or start no more threads than are used.")},
    {"outliers", N_("Outliers among the ranks"),
     N_("If they have no more to do than the others, check their nodes for a slow or shared "
        "core.")},
    {"pinned-threads", N_("Threads pinned to the same core"),
     N_("Give each rank a core for each thread: srun --cpus-per-task=N, or mpirun --map-by "
        "slot:PE=N; and check OMP_PLACES.")},
    {"unused-cores", N_("Cores left unused"),
     N_("Start more ranks or threads, bind them more widely, or ask for fewer cores.")},
    {"slow-node", N_("A node is always slow"),
     N_("Unless its ranks have more to do, run without that node, as with sbatch --exclude, and "
        "tell the administrators.")},
};

const char *
weft_finding_kind_get_key(WeftFindingKind kind)
{
    return kinds[kind].key;
}

const char *
weft_finding_kind_get_title(WeftFindingKind kind)
{
    return _(kinds[kind].title);
}

void
weft_writer_add(const WeftWriter *writer, WeftFinding finding)
{
    finding.advice = finding.advice ? finding.advice : _(kinds[finding.kind].advice);
    g_array_append_val(writer->findings, finding);
}

gboolean
weft_writer_cares(const WeftWriter *writer, double cost)
{
    return cost > 0 && cost >= SIGNIFICANT_SHARE * writer->whole;
}

char *
weft_writer_dup_cost(const WeftWriter *writer, double cost, gboolean is_of_one)
{
    g_autofree char *time = weft_phrases_dup_ticks(writer->model, cost);
    g_autofree char *share =
        weft_phrases_dup_share(cost / (is_of_one ? writer->length : writer->whole));

    return g_strdup_printf(is_of_one || writer->whole == writer->length
                               ? _("%s (%s of the run)")
                               : _("%s (%s of all ranks’ time)"),
                           time, share);
}

char *
weft_writer_dup_sampled(const WeftWriter *writer, WeftInstance work, const GArray *ranks)
{
    const WeftRegionId region = weft_sampled_find_excess(&writer->diagnosis->turns, work, ranks);

    return region == WEFT_NONE ? NULL : weft_phrases_dup_function(writer->model, region);
}

void
weft_writer_tell_sampled(GString *text, const char *function)
{
    if (function)
        weft_phrases_append(text, _("By the samples, the extra time is in %s."), function);
}

static void
clear_finding(gpointer data)
{
    g_free(((WeftFinding *)data)->text);
    g_free(((WeftFinding *)data)->function);
}

static int
compare_findings(gconstpointer a, gconstpointer b)
{
    return WEFT_COMPARE(((const WeftFinding *)b)->cost, ((const WeftFinding *)a)->cost);
}

GArray *
weft_findings_list(const WeftDiagnosis *diagnosis)
{
    const WeftModel *model = diagnosis->model;
    const double length = (double)(diagnosis->waits.phase.end - diagnosis->waits.phase.start);
    const WeftWriter writer = {diagnosis, model, length,
                               length * weft_model_count_present_ranks(model),
                               g_array_new(FALSE, FALSE, sizeof(WeftFinding))};

    g_array_set_clear_func(writer.findings, clear_finding);
    if (!diagnosis->hang.is_finished)
        weft_writer_add_hang(&writer);
    if (model->has_only_totals) {
        weft_writer_add_totals(&writer);
    } else {
        weft_writer_add_causes(&writer);
        weft_writer_add_pattern_faults(&writer);
        weft_writer_add_faults(&writer);
        weft_writer_add_threads(&writer);
        if (diagnosis->hang.is_finished)
            weft_writer_add_outliers(&writer);
    }
    weft_writer_add_placement(&writer);
    g_array_sort(writer.findings, compare_findings);
    for (guint i = writer.findings->len; i-- > MAX_FINDINGS;) {
        const WeftFinding *finding = &g_array_index(writer.findings, WeftFinding, i);

        if (finding->cost > 0 && finding->kind > WEFT_FINDING_UNFINISHED_RUN)
            g_array_remove_index(writer.findings, i);
    }
    return writer.findings;
}

GPtrArray *
weft_findings_list_doubts(const WeftDiagnosis *diagnosis)
{
    GPtrArray *doubts = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *count = weft_units_dup_count(weft_diagnosis_count_impossible(diagnosis));

    if (weft_diagnosis_count_impossible(diagnosis) > 0)
        g_ptr_array_add(
            doubts,
            g_strdup_printf(diagnosis->model->is_retimed
                                ? _("Messages and collectives that end before they begin, even "
                                    "with mended clocks: %s.")
                                : _("Messages and collectives that end before they begin: %s. The "
                                    "ranks’ clocks disagree, so waits may be wrong."),
                            count));
    for (guint i = 0; i < diagnosis->patterns.doubts->len; i++)
        g_ptr_array_add(doubts, g_strdup(diagnosis->patterns.doubts->pdata[i]));
    if (diagnosis->efficiency.has_cycles)
        g_ptr_array_add(doubts, g_strdup(_("The trace has calls that each follow the other, so "
                                           "serialisation and transfer are rough.")));
    return doubts;
}
