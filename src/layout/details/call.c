/* The details of a call, with what it posted and completed. */
#include "config.h"

#include "layout/details/parts.h"

#include "analysis/counters/samples.h"
#include "layout/counters/readings.h"
#include "layout/units.h"

#include <glib/gi18n.h>
#include <math.h>

enum {
    MAX_WAITS = 4,
    MAX_CALLERS = 4,
    MAX_LISTED_OPERATIONS = 32,
    /* A call that is no MPI call may hold any number. */
    MAX_WALKED_OPERATIONS = 100000,
};

/* Of those that begin in a call, the first. */
static void
add_access(WeftDetails *details, const WeftLocation *location, WeftSpan span)
{
    const WeftAccess *access = location->accesses;

    for (WeftRow count = location->n_accesses; count > 0;) {
        gboolean is_before = location->calls.span.start + access[count / 2].start < span.start;

        access += is_before ? count / 2 + 1 : 0;
        count = is_before ? count - count / 2 - 1 : count / 2;
    }
    if (access == location->accesses + location->n_accesses ||
        location->calls.span.start + access->start > span.end)
        return;

    weft_details_take_fact(details, access->is_write ? _("Writes") : _("Reads"),
                           weft_units_dup_bytes(access->bytes));
    weft_details_take_fact(details, _("File"),
                           g_strdup(weft_model_get_name(
                               details->model, details->model->open_files[access->file].name)));
    if (access->offset != WEFT_NO_OFFSET)
        weft_details_take_fact(details, _("At byte"), weft_units_dup_count(access->offset));
}

static void
link_operation(WeftDetails *details, WeftSubject call, const WeftCallOperation *operation,
               WeftSubject posting, WeftSubject completing)
{
    const gboolean is_receive =
        operation->subject.kind == WEFT_SUBJECT_MESSAGE && operation->subject.side == WEFT_RECEIVES;

    weft_details_take_link(details, operation->subject, FALSE,
                           weft_details_dup_operation(details->model, operation->subject));
    if (!weft_subject_equal(posting, call))
        weft_details_link_call(details, posting, TRUE, _("Request started in %s"));
    if (!weft_subject_equal(completing, call))
        weft_details_link_call(details, completing, TRUE, _("Request completed in %s"));

    if (details->backward.kind == WEFT_SUBJECT_NONE &&
        (is_receive || !weft_subject_equal(posting, call)))
        details->backward = weft_subject_equal(posting, call) ? operation->subject : posting;
    if (details->forward.kind == WEFT_SUBJECT_NONE && weft_subject_equal(posting, call))
        details->forward = !is_receive                            ? operation->subject
                           : weft_subject_equal(completing, call) ? details->forward
                                                                  : completing;
}

static void
add_operations(WeftDetails *details, WeftSubject subject, const WeftCall *call)
{
    const WeftModel *model = details->model;
    WeftOperationWalk walk = weft_operation_walk_begin(model, subject.location, call->span);
    WeftSubject last = {WEFT_SUBJECT_NONE};
    WeftCallOperation operation;
    guint count = 0;

    for (guint i = 0; i < MAX_WALKED_OPERATIONS && weft_operation_walk_next(&walk, &operation);
         i++) {
        const WeftSubject posting =
            weft_subject_for_step(model, subject.location, operation.posting_step, 0);
        const WeftSubject completing =
            weft_subject_for_step(model, subject.location, operation.completing_step, 0);

        if (!weft_subject_equal(posting, subject) && !weft_subject_equal(completing, subject))
            continue;
        last = operation.subject;
        if (count++ < MAX_LISTED_OPERATIONS)
            link_operation(details, subject, &operation, posting, completing);
    }
    if (count == 1)
        weft_details_add_operation(details, last);
    else if (count > 1)
        weft_details_take_fact(details, _("Operations"), weft_units_dup_count(count));
}

static void
add_waits(WeftDetails *details, const WeftWaitList *list, WeftSpan call)
{

    const guint32 first = weft_wait_list_count_ended(list, call.start);

    for (guint32 i = first;
         i < MIN(list->length, first + MAX_WAITS) && list->waits[i].span.start < call.end; i++) {
        const WeftWait *wait = &list->waits[i];
        g_autofree char *time =
            weft_details_dup_duration(details->model, wait->span.end - wait->span.start);
        g_autofree char *cause = weft_model_dup_location_label(details->model, wait->cause);

        /* Translators: as in "Waits 3 ms for rank 2 (Late sender)." */
        weft_details_take_fact(details, NULL,
                               g_strdup_printf(_("Waits %s for %s (%s)."), time, cause,
                                               weft_wait_kind_get_label(wait->kind)));
    }
}

static void
add_counts(WeftDetails *details, WeftLocationId location, WeftSpan call)
{
    const WeftModel *model = details->model;
    g_autoptr(GArray) gauges = model->locations[location].n_series ? weft_gauges_list(model) : NULL;

    for (guint i = 0; gauges && i < gauges->len; i++) {
        const WeftGauge *gauge = &g_array_index(gauges, WeftGauge, i);
        const WeftSamples samples = weft_samples_find(model, location, gauge->counter);
        const WeftSamples divisor = weft_samples_find(model, location, gauge->divisor);
        const double figure = gauge->kind == WEFT_GAUGE_PLAIN
                                  ? weft_samples_count(&samples, call)
                                  : weft_gauge_divide(gauge, weft_samples_count(&samples, call),
                                                      weft_samples_count(&divisor, call));
        g_autofree char *name = weft_readings_dup_name(model, gauge);

        if (!isnan(figure) && !weft_counter_is_level(&model->counters[gauge->counter]))
            weft_details_take_fact(details, name,
                                   weft_readings_dup_figure(model, gauge, figure, FALSE));
    }
}

void
weft_details_describe_call(WeftDetails *details, WeftSubject subject)
{
    const WeftModel *model = details->model;
    const WeftLocation *location = &model->locations[subject.location];
    const WeftCall call = weft_subject_get_call(model, subject);
    const guint64 n_polls = weft_call_table_count_repeats(&location->calls, &call);
    g_autofree char *label = weft_model_dup_location_label(model, subject.location);
    const char *category = weft_category_get_label(call.category);

    weft_details_take_title(
        details,
        g_strdup(call.depth > 0 ? weft_model_get_region_name(model, call.region) : category));
    weft_details_take_fact(details, NULL,
                           /* Translators: as in "Waiting, on rank 3". */
                           call.depth > 0
                               ? g_strdup_printf(_("%s, on %s"), category, label)
                               : g_strdup_printf(_("On %s, outside any recorded call"), label));
    weft_details_add_span(details, call.span);
    if (details->diagnosis && weft_category_is_mpi(call.category))
        add_waits(details, &details->diagnosis->waits.lists[subject.location], call.span);
    if (details->diagnosis && call.category == WEFT_CATEGORY_WAITING)
        add_waits(details, &details->diagnosis->waits.thread_lists[subject.location], call.span);
    add_counts(details, subject.location, call.span);
    if (call.is_open)
        weft_details_add_sentence(details, _("It had not returned when the trace ended."));
    if (n_polls > 1)
        weft_details_take_fact(details, _("Fruitless polls"), weft_units_dup_count(n_polls));
    if (call.category == WEFT_CATEGORY_IO)
        add_access(details, location, call.span);
    if (weft_category_is_mpi(call.category) ||
        weft_call_table_get_step_offset(&location->calls, call.step + 1) ==
            call.span.end - location->calls.span.start)
        add_operations(details, subject, &call);
    weft_details_add_site(details, subject);

    for (guint32 depth = call.depth; depth > 1 && call.depth - depth < MAX_CALLERS; depth--)
        weft_details_link_call(details,
                               weft_subject_for_step(model, subject.location, call.step, depth - 1),
                               FALSE, _("Inside %s"));
}
