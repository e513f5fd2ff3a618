#include "config.h"

#include "layout/caption.h"

#include "analysis/communicators.h"
#include "layout/units.h"

#include <glib/gi18n.h>

static char *
dup_nanoseconds(guint64 nanoseconds)
{
    const double seconds = (double)nanoseconds / 1e9;
    guint64 resolution = 1;

    while (nanoseconds > 0 && nanoseconds % (resolution * 10) == 0)
        resolution *= 10;
    return weft_units_dup_time(seconds, MAX(seconds, 1e-9), (double)resolution / 1e9);
}

static char *
dup_plain(guint64 number)
{
    return g_strdup_printf("%" G_GUINT64_FORMAT, number);
}

/* The bins of histograms end just below a round value, which reads better. */
static char *
dup_bounds(WeftBounds bounds, char *(*dup_value)(guint64 value), gboolean ends_below)
{
    g_autofree char *least = dup_value(bounds.least);
    g_autofree char *most = dup_value(bounds.most + (guint64)ends_below);

    if (bounds.least == bounds.most)
        return g_steal_pointer(&least);
    if (bounds.most == G_MAXUINT64)
        return g_strdup_printf(_("at least %s"), least);
    if (bounds.least == 0)
        return g_strdup_printf(ends_below ? _("under %s") : _("at most %s"), most);
    return g_strdup_printf(ends_below ? _("%s to under %s") : _("%s to %s"), least, most);
}

char *
weft_caption_dup_count_bounds(WeftBounds bounds)
{
    return dup_bounds(bounds, dup_plain, FALSE);
}

char *
weft_caption_dup_size_bounds(WeftBounds bounds)
{
    return dup_bounds(bounds, weft_units_dup_bytes, (bounds.most & (bounds.most + 1)) == 0);
}

char *
weft_caption_dup_duration_bounds(WeftBounds nanoseconds)
{
    return dup_bounds(nanoseconds, dup_nanoseconds, nanoseconds.most % 10 == 9);
}

static void
take_part(GString *text, const char *format, char *value)
{
    g_string_append(text, text->len ? "; " : "");
    g_string_append_printf(text, format, value);
    g_free(value);
}

char *
weft_caption_dup_filter(const WeftModel *model, const WeftFilter *filter)
{
    g_autoptr(GString) text = g_string_new(NULL);

    if (filter->communicator != WEFT_NONE)
        take_part(text, "%s", weft_communicator_dup_label(model, filter->communicator));
    if (filter->ranks)
        take_part(text, _("ranks %s"), weft_id_set_dup_text(filter->ranks));
    if (filter->row_name)
        take_part(text, _("rows with “%s”"), g_strdup(filter->row_name));
    if (weft_bounds_are_set(filter->tag))
        take_part(text, _("tag %s"), weft_caption_dup_count_bounds(filter->tag));
    if (weft_bounds_are_set(filter->bytes))
        take_part(text, _("size %s"), weft_caption_dup_size_bounds(filter->bytes));
    /* Translators: a list of filters follows, as in "Only ranks 0-3; tag 7". */
    return text->len ? g_strdup_printf(_("Only %s"), text->str) : NULL;
}

void
weft_caption_lay_out(const WeftRequest *request, const WeftScope *scope, const char *title,
                     WeftScene *scene)
{
    const WeftModel *model = request->model;
    const gboolean is_whole = scope->span.start <= 0 && scope->span.end >= model->duration;
    g_autofree char *range = weft_units_dup_range(weft_model_to_seconds(model, scope->span.start),
                                                  weft_model_to_seconds(model, scope->span.end));
    g_autofree char *filter = weft_caption_dup_filter(model, scope->filter);
    g_autofree char *fitted =
        weft_request_dup_fitted(request, title, WEFT_TEXT_BOLD, request->width - 2 * WEFT_MARGIN);
    g_autoptr(GString) text = g_string_new(NULL);
    WeftPoint anchor = {WEFT_MARGIN, WEFT_CAPTION_HEIGHT / 2 + 1};

    if (weft_settings_have_selected_range(&request->settings) && request->has_controls)
        g_string_printf(text, _("Selected range, %s"), range);
    else
        g_string_printf(text, is_whole ? _("Whole run, %s") : "%s", range);
    if (filter)
        g_string_append_printf(text, "  ·  %s", filter);

    weft_scene_add_text(scene, WEFT_INK_TEXT, anchor, WEFT_ALIGN_LEFT, WEFT_TEXT_BOLD, fitted);
    anchor.x += weft_request_measure(request, fitted, WEFT_TEXT_BOLD) + WEFT_MARGIN;
    if (anchor.x + 2 * WEFT_MARGIN < request->width)
        weft_request_add_label(request, scene, WEFT_INK_DIM_TEXT, anchor, WEFT_ALIGN_LEFT,
                               request->width - anchor.x - WEFT_MARGIN, text->str);
}

const char *
weft_caption_explain_no_messages(const WeftScope *scope)
{
    if (scope->model->totals.messages + scope->model->totals.transfers == 0)
        return _("The trace has no point-to-point messages.");
    return weft_filter_is_set(scope->filter) ? _("No message in this range passes the filters.")
                                             : _("No message is sent in this range.");
}
