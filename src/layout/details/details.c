#include "config.h"

#include "layout/details/parts.h"

#include "layout/units.h"

#include <glib/gi18n.h>

enum {
    MAX_TEXT_CHARACTERS = 500,
    CHUNK_BYTES = 1024,
};

WeftDetails *
weft_details_new(const WeftModel *model)
{
    WeftDetails *details = g_new(WeftDetails, 1);

    *details = (WeftDetails){model,
                             g_string_chunk_new(CHUNK_BYTES),
                             NULL,
                             g_array_new(FALSE, FALSE, sizeof(WeftFact)),
                             g_array_new(FALSE, FALSE, sizeof(WeftLink)),
                             WEFT_NONE,
                             WEFT_NONE};
    return details;
}

void
weft_details_free(WeftDetails *details)
{
    g_string_chunk_free(details->texts);
    g_array_unref(details->facts);
    g_array_unref(details->links);
    g_free(details);
}

static const char *
take_text(WeftDetails *details, char *text)
{
    g_autofree char *whole = text;

    if (g_utf8_strlen(whole, -1) <= MAX_TEXT_CHARACTERS)
        return g_string_chunk_insert(details->texts, whole);

    g_autofree char *head = g_utf8_substring(whole, 0, MAX_TEXT_CHARACTERS);
    g_autofree char *cut = g_strconcat(head, "…", NULL);
    return g_string_chunk_insert(details->texts, cut);
}

void
weft_details_take_title(WeftDetails *details, char *title)
{
    details->title = take_text(details, title);
}

void
weft_details_take_fact(WeftDetails *details, const char *label, char *value)
{
    if (value)
        g_array_append_vals(details->facts,
                            &(WeftFact){label ? g_string_chunk_insert(details->texts, label) : NULL,
                                        take_text(details, value)},
                            1);
}

void
weft_details_take_link(WeftDetails *details, WeftSubject subject, gboolean is_indented, char *text)
{
    if (text)
        g_array_append_vals(details->links,
                            &(WeftLink){take_text(details, text), subject, is_indented}, 1);
}

void
weft_details_add_sentence(WeftDetails *details, const char *sentence)
{
    weft_details_take_fact(details, NULL, g_strdup(sentence));
}

char *
weft_details_dup_time(const WeftModel *model, WeftTicks time, WeftSpan span)
{
    const double length = weft_model_to_seconds(model, ABS(span.end - span.start));

    return weft_units_dup_time(weft_model_to_seconds(model, time),
                               weft_model_to_seconds(model, MAX(span.end, span.start)),
                               length > 0 ? MAX(length / 100, 1e-9) : 1e-6);
}

char *
weft_details_dup_duration(const WeftModel *model, WeftTicks ticks)
{
    return weft_units_dup_duration(weft_model_to_seconds(model, ticks));
}

void
weft_details_add_span(WeftDetails *details, WeftSpan span)
{
    weft_details_take_fact(details, _("Duration"),
                           weft_details_dup_duration(details->model, span.end - span.start));
    weft_details_take_fact(details, _("Start"),
                           weft_details_dup_time(details->model, span.start, span));
    weft_details_take_fact(details, _("End"),
                           weft_details_dup_time(details->model, span.end, span));
}

void
weft_details_add_site(WeftDetails *details, WeftSubject call)
{
    const WeftModel *model = details->model;
    const WeftSiteId id =
        call.kind == WEFT_SUBJECT_CALL ? weft_subject_get_call(model, call).site : WEFT_NONE;

    if (id >= model->n_sites)
        return;

    const WeftSite *site = &model->sites[id];
    const char *function = weft_model_get_name(model, site->function);
    g_autofree char *file = g_path_get_basename(weft_model_get_name(model, site->file));
    details->site = id;
    weft_details_take_fact(details, _("Call site"),
                           site->line > 0
                               ? g_strdup_printf(_("%s:%u, in %s"), file, site->line, function)
                               : g_strdup(function));
}

void
weft_details_link_call(WeftDetails *details, WeftSubject subject, gboolean is_indented,
                       const char *format)
{
    if (subject.kind != WEFT_SUBJECT_CALL)
        return;

    const WeftCall call = weft_subject_get_call(details->model, subject);
    if (call.depth > 0)
        weft_details_take_link(
            details, subject, is_indented,
            g_strdup_printf(format, weft_model_get_region_name(details->model, call.region)));
}

static void
describe_marker(WeftDetails *details, WeftSubject subject)
{
    const WeftModel *model = details->model;
    WeftSpan span = {0};

    weft_subject_get_span(model, subject, &span);
    weft_details_take_title(
        details, g_strdup(weft_model_get_name(
                     model, model->locations[subject.location].markers[subject.row].name)));
    weft_details_take_fact(details, _("Marker on"),
                           weft_model_dup_location_label(model, subject.location));
    weft_details_take_fact(details, _("Time"), weft_details_dup_time(model, span.start, span));
}

void
weft_details_describe(WeftDetails *details, WeftSubject subject, WeftTicks time)
{
    switch (subject.kind) {
    case WEFT_SUBJECT_CALL:
        weft_details_describe_call(details, subject);
        break;
    case WEFT_SUBJECT_MESSAGE:
        weft_details_describe_message(details, subject);
        break;
    case WEFT_SUBJECT_COLLECTIVE:
        weft_details_describe_collective(details, &details->model->collectives[subject.row]);
        break;
    case WEFT_SUBJECT_MARKER:
        describe_marker(details, subject);
        break;
    case WEFT_SUBJECT_LOCATION:
        weft_details_describe_location(details, subject.location, time);
        break;
    case WEFT_SUBJECT_COMMUNICATOR:
        weft_details_describe_communicator(details, (WeftCommunicatorId)subject.row);
        break;
    default:
        break;
    }
}

char *
weft_details_dup_text(const WeftDetails *details)
{
    if (!details->title)
        return NULL;

    GString *text = g_string_new(details->title);
    for (guint i = 0; i < details->facts->len; i++) {
        const WeftFact *fact = &g_array_index(details->facts, WeftFact, i);

        g_string_append_printf(text, "\n%s%s%s", fact->label ? fact->label : "",
                               fact->label ? ": " : "", fact->value);
    }
    return g_string_free(text, FALSE);
}
