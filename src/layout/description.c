#include "config.h"

#include "layout/description.h"

#include "layout/units.h"
#include "trace/collective-table.h"
#include "trace/message-table.h"
#include "trace/track.h"

#include <glib/gi18n.h>

enum {
    MAX_CALLERS = 4,
    MAX_NAME_CHARACTERS = 160,
};

static void add_line(GString *text, const char *format, ...) G_GNUC_PRINTF(2, 3);

static void
add_line(GString *text, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    if (text->len > 0)
        g_string_append_c(text, '\n');
    if (g_utf8_strlen(line, -1) <= MAX_NAME_CHARACTERS) {
        g_string_append(text, line);
    } else {
        g_string_append_len(text, line, g_utf8_offset_to_pointer(line, MAX_NAME_CHARACTERS) - line);
        g_string_append(text, "…");
    }
}

static void
add_span(GString *text, const WeftModel *model, WeftSpan span)
{
    double start = weft_model_to_seconds(model, span.start);
    double end = weft_model_to_seconds(model, span.end);
    double resolution = MAX(ABS(end - start) / 100, 1e-9);
    g_autofree char *from = weft_units_dup_time(start, end, resolution);
    g_autofree char *to = weft_units_dup_time(end, end, resolution);
    g_autofree char *duration = weft_units_dup_duration(end - start);

    /* Translators: a duration, then its start and end. */
    add_line(text, _("%s, from %s to %s"), duration, from, to);
}

static void
describe_message(GString *text, const WeftModel *model, WeftSubject subject)
{
    WeftMessage message;

    if (!weft_message_table_get(model, (WeftMessageEnd){subject.location, WEFT_SENDS, subject.row},
                                &message))
        return;

    g_autofree char *sender = weft_model_dup_location_label(model, message.sender);
    g_autofree char *receiver = weft_model_dup_location_label(model, message.receiver);
    g_autofree char *size = weft_units_dup_bytes(message.bytes);
    add_line(text, _("Message from %s to %s"), sender, receiver);
    add_line(text, _("%s, tag %u, on %s"), size, message.tag,
             weft_model_get_communicator_name(model, message.communicator));
    add_span(text, model, (WeftSpan){message.sent, message.received});
    if (message.received < message.sent)
        add_line(text, "%s", _("It arrives before it leaves: the two clocks disagree."));
}

static void
describe_transfer(GString *text, const WeftModel *model, WeftSubject subject)
{
    static const char *const titles[] = {
        [WEFT_PUT] = N_("Put from %s into %s"),
        [WEFT_GET] = N_("Get from %s by %s"),
        [WEFT_ATOMIC] = N_("Atomic update by %s on %s"),
    };
    WeftMessage transfer;

    if (!weft_message_table_get(
            model, (WeftMessageEnd){subject.location, WEFT_TRANSFERS, subject.row}, &transfer))
        return;

    g_autofree char *sender = weft_model_dup_location_label(model, transfer.sender);
    g_autofree char *receiver = weft_model_dup_location_label(model, transfer.receiver);
    g_autofree char *size = weft_units_dup_bytes(transfer.bytes);
    add_line(text, _(titles[transfer.tag]), sender, receiver);
    add_line(text, _("%s, in a window on %s"), size,
             weft_model_get_communicator_name(model, transfer.communicator));
    add_span(text, model, (WeftSpan){transfer.sent, transfer.received});
}

static void
describe_marker(GString *text, const WeftModel *model, WeftSubject subject)
{
    const WeftLocation *location = &model->locations[subject.location];
    const double seconds = weft_model_to_seconds(model, location->calls.span.start +
                                                            location->markers[subject.row].time);
    g_autofree char *label = weft_model_dup_location_label(model, subject.location);
    g_autofree char *time = weft_units_dup_time(seconds, seconds, 1e-6);

    add_line(text, "%s", weft_model_get_name(model, location->markers[subject.row].name));
    add_line(text, _("Marker on %s, at %s"), label, time);
}

/* Of those that begin in a call, the first. */
static void
add_access(GString *text, const WeftModel *model, const WeftLocation *location, WeftSpan span)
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

    g_autofree char *size = weft_units_dup_bytes(access->bytes);
    g_autofree char *offset = weft_units_dup_count(access->offset);
    add_line(text, access->is_write ? _("Writes %s to %s") : _("Reads %s from %s"), size,
             weft_model_get_name(model, model->open_files[access->file].name));
    if (access->offset != WEFT_NO_OFFSET)
        add_line(text, _("At byte %s"), offset);
}

static void
add_details(GString *text, const WeftModel *model, const WeftLocation *location,
            const WeftCall *call)
{
    const WeftSite *site = call->site < model->n_sites ? &model->sites[call->site] : NULL;
    const guint64 n_polls = weft_call_table_count_repeats(&location->calls, call);
    g_autofree char *polls = weft_units_dup_count(n_polls);
    g_autofree char *file =
        site ? g_path_get_basename(weft_model_get_name(model, site->file)) : NULL;

    if (n_polls > 1)
        add_line(text, _("Polled %s times, and found nothing"), polls);
    if (call->category == WEFT_CATEGORY_IO)
        add_access(text, model, location, call->span);
    if (site && site->line > 0)
        add_line(text, _("Called at %s:%u, in %s"), file, site->line,
                 weft_model_get_name(model, site->function));
    else if (site)
        add_line(text, _("Called in %s"), weft_model_get_name(model, site->function));
}

static void
describe_collective(GString *text, const WeftModel *model, const WeftCollective *collective)
{
    g_autofree char *size = weft_units_dup_bytes(collective->bytes);

    add_line(text, _("%s on %s"), weft_collective_get_operation_name(collective),
             weft_model_get_communicator_name(model, collective->communicator));
    add_line(text, ngettext("%u rank, %s sent", "%u ranks, %s sent in all", collective->n_ranks),
             collective->n_ranks, size);
    if (collective->root != WEFT_NONE)
        add_line(text, _("Root: rank %u"), collective->root);
    add_span(text, model, collective->span);

    for (guint32 i = 0;
         i < collective->n_ranks && collective->last_arrival > collective->span.start; i++) {
        WeftCollectivePart part = weft_collective_table_get_part(model, collective, i);

        if (part.span.start == collective->last_arrival) {
            g_autofree char *label = weft_model_dup_location_label(model, part.location);
            g_autofree char *delay = weft_units_dup_duration(
                weft_model_to_seconds(model, part.span.start - collective->span.start));

            add_line(text, _("Last to arrive: %s, %s after the first"), label, delay);
            break;
        }
    }
}

/* The call of that depth at @time, or the innermost. */
static void
describe_call(GString *text, const WeftModel *model, WeftLocationId location, guint32 depth,
              WeftTicks time)
{
    const WeftCallTable *table = &model->locations[location].calls;
    const WeftPath *path = weft_call_table_find_path(table, time);
    g_autofree char *label = weft_model_dup_location_label(model, location);
    WeftCall call;

    if (!path || path->depth < depth)
        return;
    while (depth != WEFT_TRACK_INNERMOST && path->depth > depth)
        path = &table->paths[path->parent];

    if (!weft_call_table_find_call(table, path->depth, time, &call)) {
        WeftTrack track = weft_track_get(table, WEFT_TRACK_INNERMOST);

        add_line(text, "%s", weft_category_get_label(path->category));
        add_line(text, _("On %s, outside any recorded call"), label);
        add_span(text, model,
                 weft_track_get_interval(
                     &track, weft_column_count_up_to(&table->time, time - table->span.start) - 1)
                     .span);
        return;
    }

    add_line(text, "%s", weft_model_get_region_name(model, call.region));
    /* Translators: as in "Waiting, on rank 3". */
    add_line(text, _("%s, on %s"), weft_category_get_label(path->category), label);
    add_span(text, model, call.span);
    add_details(text, model, &model->locations[location], &call);
    if (call.is_open)
        add_line(text, "%s", _("It had not returned when the trace ended."));
    for (guint i = 0; i < MAX_CALLERS && path->depth > 1; i++) {
        path = &table->paths[path->parent];
        add_line(text, _("in %s"), weft_model_get_region_name(model, path->region));
    }
}

static void
describe_track(GString *text, const WeftModel *model, WeftSubject subject, WeftSpan span)
{
    const WeftTicks edges[] = {span.start, MAX(span.end, span.start + 1)};
    double ticks[WEFT_N_CATEGORIES] = {0};
    WeftRow n_changes = 0;
    guint32 n_rows = 0;

    for (WeftLocationId id = subject.location; id < subject.location + subject.count; id++) {
        const WeftCallTable *table = &model->locations[id].calls;
        WeftTrack track = weft_track_get(table, subject.depth);
        WeftMix mix;

        if (model->locations[id].kind == WEFT_LOCATION_METRIC)
            continue;
        weft_track_measure(&track, edges, 1, &mix);
        for (guint slot = 0; slot < table->n_slots; slot++)
            ticks[table->slot_categories[slot]] += (double)mix.ticks[slot];
        n_changes += mix.rows.end - mix.rows.first;
        n_rows++;
    }
    if (subject.count == 1 && n_changes < 2) {
        describe_call(text, model, subject.location, subject.depth,
                      span.start + (span.end - span.start) / 2);
        return;
    }

    g_autofree char *first = weft_model_dup_location_label(model, subject.location);
    g_autofree char *last =
        weft_model_dup_location_label(model, subject.location + subject.count - 1);
    if (subject.count == 1)
        add_line(text, _("Several calls on %s"), first);
    else
        add_line(text, _("From %s to %s"), first, last);
    add_span(text, model, span);
    for (WeftCategory category = 0; category < WEFT_N_CATEGORIES; category++) {
        if (ticks[category] > 0)
            add_line(text, "%s: %.1f%%", weft_category_get_label(category),
                     100 * ticks[category] / (double)(edges[1] - edges[0]) / n_rows);
    }
    add_line(text, "%s", _("Zoom in to tell them apart."));
}

static void
describe_location(GString *text, const WeftModel *model, WeftLocationId id, WeftTicks time)
{
    const WeftLocation *location = &model->locations[id];
    const WeftNodeId node = model->processes[location->process].node;
    g_autofree char *label = weft_model_dup_location_label(model, id);
    g_autofree char *count = weft_units_dup_count(location->n_events);

    if (location->n_events > 0)
        describe_call(text, model, id, WEFT_TRACK_INNERMOST, time);
    if (text->len == 0)
        add_line(text, "%s", label);
    add_line(text, _("Events: %s"), count);
    if (node != WEFT_NONE)
        add_line(text, _("Host: %s"), weft_model_get_name(model, model->nodes[node].name));
}

char *
weft_description_dup(const WeftModel *model, WeftSubject subject, WeftSpan span)
{
    GString *text = g_string_new(NULL);

    switch (subject.kind) {
    case WEFT_SUBJECT_TRACK:
        describe_track(text, model, subject, span);
        break;
    case WEFT_SUBJECT_LOCATION:
        describe_location(text, model, subject.location, span.start);
        break;
    case WEFT_SUBJECT_MESSAGE:
        describe_message(text, model, subject);
        break;
    case WEFT_SUBJECT_TRANSFER:
        describe_transfer(text, model, subject);
        break;
    case WEFT_SUBJECT_MARKER:
        describe_marker(text, model, subject);
        break;
    case WEFT_SUBJECT_COLLECTIVE:
        describe_collective(text, model, &model->collectives[subject.row]);
        break;
    case WEFT_SUBJECT_NONE:
        break;
    }
    return g_string_free(text, text->len == 0);
}
