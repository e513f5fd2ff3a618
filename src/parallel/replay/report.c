#include "config.h"

#include "parallel/replay/report.h"

#include "command/json-number.h"
#include "parallel/guard.h"
#include "trace/text.h"

#include <glib/gi18n.h>
#include <json-glib/json-glib.h>
#include <stdio.h>

enum {
    LABEL_WIDTH = 20,
};

static double
to_seconds(guint64 nanoseconds)
{
    return (double)nanoseconds / 1e9;
}

static GPtrArray *
list_warnings(const WeftPlan *plan, const WeftReplayTotals *totals)
{
    GPtrArray *warnings = g_ptr_array_new_with_free_func(g_free);
    const GPtrArray *recorded = plan->part->model->warnings;

    /* The report itself says whether the times are reconstructed. */
    for (guint i = 0; i < recorded->len; i++) {
        if (!g_str_equal(recorded->pdata[i], weft_catalog_explain_reconstruction()))
            g_ptr_array_add(warnings, g_strdup(recorded->pdata[i]));
    }
    if (plan->options->is_only_io && totals->reads + totals->writes == 0)
        g_ptr_array_add(warnings, g_strdup(_("The run reads and writes nothing through MPI-IO.")));
    if (totals->unfinished > 0)
        g_ptr_array_add(warnings,
                        g_strdup(_("The trace ends before the run did, so it was replayed "
                                   "up to its last consistent point.")));
    if (totals->skipped > 0)
        g_ptr_array_add(warnings, g_strdup_printf(_("Operations that were left out, since their "
                                                    "partners are not in the trace: %lu."),
                                                  (gulong)totals->skipped));
    if (totals->undescribed > 0)
        g_ptr_array_add(
            warnings,
            g_strdup_printf(
                _("Calls that were left out, since the trace does not hold their arguments: %lu."),
                (gulong)totals->undescribed));
    if (totals->flattened > 0)
        g_ptr_array_add(warnings, g_strdup_printf(_("Reads and writes that were made contiguous, "
                                                    "since their views are too intricate: %lu."),
                                                  (gulong)totals->flattened));
    if (plan->folds_tags)
        g_ptr_array_add(
            warnings,
            g_strdup(_("Some tags are larger than this MPI allows, and were wrapped round.")));
    return warnings;
}

static void
add_number(JsonBuilder *json, const char *key, double number)
{
    weft_json_put_number(json_builder_set_member_name(json, key), number);
}

static void
print_json(const WeftPlan *plan, const WeftReplayOutcome *outcome, const char *kept,
           const GPtrArray *warnings)
{
    const WeftReplayTotals *totals = &outcome->totals;
    const struct {
        const char *key;
        guint64 count;
    } counts[] = {
        {"ranks", plan->part->model->n_ranks},
        {"calls", totals->calls},
        {"messages", totals->messages},
        {"message_bytes", totals->message_bytes},
        {"collectives", totals->collectives},
        {"transfers", totals->transfers},
        {"transfer_bytes", totals->transfer_bytes},
        {"reads", totals->reads},
        {"read_bytes", totals->read_bytes},
        {"writes", totals->writes},
        {"written_bytes", totals->written_bytes},
        {"skipped", totals->skipped},
    };
    g_autoptr(JsonBuilder) json = json_builder_begin_object(json_builder_new());
    g_autofree char *folder = kept ? weft_text_dup_printable(kept) : NULL;

    add_number(json, "recorded_s", to_seconds(outcome->times.recorded));
    add_number(json, "replayed_s", to_seconds(outcome->times.replayed));
    add_number(json, "recorded_mpi_s", to_seconds(outcome->times.recorded_in_calls));
    add_number(json, "replayed_mpi_s", to_seconds(outcome->times.replayed_in_calls));
    add_number(json, "compute", plan->options->compute);
    for (guint i = 0; i < G_N_ELEMENTS(counts); i++)
        json_builder_add_int_value(json_builder_set_member_name(json, counts[i].key),
                                   (gint64)MIN(counts[i].count, G_MAXINT64));
    json_builder_add_boolean_value(json_builder_set_member_name(json, "complete"),
                                   totals->unfinished == 0);
    json_builder_add_boolean_value(json_builder_set_member_name(json, "reconstructed_times"),
                                   plan->part->model->are_times_reconstructed);
    json_builder_set_member_name(json, "scratch");
    if (folder)
        json_builder_add_string_value(json, folder);
    else
        json_builder_add_null_value(json);
    json_builder_begin_array(json_builder_set_member_name(json, "warnings"));
    for (guint i = 0; i < warnings->len; i++)
        json_builder_add_string_value(json, warnings->pdata[i]);
    json_builder_end_array(json);

    g_autoptr(JsonNode) root = json_builder_get_root(json_builder_end_object(json));
    g_autofree char *text = json_to_string(root, TRUE);
    puts(text);
}

G_GNUC_PRINTF(2, 3)
static void
print_row(const char *label, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *value = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    printf("%s%*s %s\n", label, (int)MAX(LABEL_WIDTH - g_utf8_strlen(label, -1), 0), "", value);
}

/* With @nanoseconds, it also tells the rate. */
static void
print_volume(const char *label, guint64 count, guint64 bytes, guint64 nanoseconds)
{
    g_autofree char *size = g_format_size(bytes);
    g_autofree char *rate =
        g_format_size(nanoseconds > 0 ? (guint64)((double)bytes / to_seconds(nanoseconds)) : 0);

    if (count > 0 && nanoseconds > 0)
        print_row(label, "%lu (%s, %s/s)", (gulong)count, size, rate);
    else if (count > 0)
        print_row(label, "%lu (%s)", (gulong)count, size);
}

static void
print_text(const WeftPlan *plan, const WeftReplayOutcome *outcome, const char *kept)
{
    const WeftReplayTotals *totals = &outcome->totals;
    const WeftReplayTimes *times = &outcome->times;
    const guint64 io_time = plan->options->is_only_io ? times->replayed : 0;

    print_row(_("Recorded time"), _("%.6f s, of which in MPI up to %.6f s"),
              to_seconds(times->recorded), to_seconds(times->recorded_in_calls));
    print_row(_("Replayed time"), _("%.6f s, of which in MPI up to %.6f s"),
              to_seconds(times->replayed), to_seconds(times->replayed_in_calls));
    if (times->recorded > 0 && !plan->options->is_only_io)
        print_row(_("Difference"), "%+.1f%%",
                  100 * ((double)times->replayed / (double)times->recorded - 1));
    if (plan->part->model->are_times_reconstructed)
        print_row(_("Timing"), "%s", _("reconstructed from a summary"));
    if (plan->options->compute != 1)
        print_row(_("Computation"), "× %g", plan->options->compute);
    print_row(_("Ranks"), "%u", plan->part->model->n_ranks);
    print_row(_("Calls"), "%lu", (gulong)totals->calls);
    print_volume(_("Messages"), totals->messages, totals->message_bytes, 0);
    if (totals->collectives > 0)
        print_row(_("Collectives"), "%lu", (gulong)totals->collectives);
    print_volume(_("One-sided transfers"), totals->transfers, totals->transfer_bytes, 0);
    print_volume(_("Read accesses"), totals->reads, totals->read_bytes, io_time);
    print_volume(_("Write accesses"), totals->writes, totals->written_bytes, io_time);
    if (kept) {
        g_autofree char *folder = weft_text_dup_printable(kept);

        print_row(_("Files kept in"), "%s", folder);
    }
}

void
weft_replay_report_print(const WeftPlan *plan, const WeftReplayOutcome *outcome, const char *kept)
{
    g_autoptr(GPtrArray) warnings = list_warnings(plan, &outcome->totals);

    for (guint i = 0; i < warnings->len; i++)
        weft_guard_print(_("warning: "), warnings->pdata[i]);
    if (plan->options->wants_json)
        print_json(plan, outcome, kept, warnings);
    else
        print_text(plan, outcome, kept);
}
