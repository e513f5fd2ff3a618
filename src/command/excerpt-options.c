#include "config.h"

#include "command/excerpt-options.h"

#include "analysis/values.h"
#include "trace/error.h"

#include <glib/gi18n.h>

GOptionEntry
weft_excerpt_options_get_entry(WeftExcerptOptions *options, guint position)
{
    const GOptionEntry entries[] = {
        {"ranks", 0, 0, G_OPTION_ARG_STRING, &options->ranks,
         N_("Load only these ranks, such as 0-7,12"), N_("LIST")},
        {"from", 0, 0, G_OPTION_ARG_STRING, &options->from,
         N_("Load only from this time on, such as 1.5ms"), N_("TIME")},
        {"to", 0, 0, G_OPTION_ARG_STRING, &options->to, N_("Load only up to this time"),
         N_("TIME")},
    };

    return entries[position];
}

static GArray *
list_ranges(const WeftIdSet *ranks)
{
    GArray *ranges = g_array_new(FALSE, FALSE, sizeof(WeftRowRange));

    for (guint i = 0; i < ranks->len; i++) {
        const WeftBounds bounds = g_array_index(ranks, WeftBounds, i);

        g_array_append_vals(ranges, &(WeftRowRange){bounds.least, MIN(bounds.most, WEFT_NONE) + 1},
                            1);
    }
    return ranges;
}

gboolean
weft_excerpt_options_parse(WeftExcerptOptions *options, WeftExcerpt *excerpt, GError **error)
{
    g_autoptr(WeftIdSet) ranks = NULL;

    *excerpt = WEFT_WHOLE_RUN;
    if ((options->ranks && !weft_values_parse_ids("--ranks", options->ranks, &ranks, error)) ||
        (options->from &&
         !weft_values_parse_time("--from", options->from, &excerpt->from_s, error)) ||
        (options->to && !weft_values_parse_time("--to", options->to, &excerpt->to_s, error)))
        return FALSE;
    if (options->to && excerpt->to_s <= (options->from ? excerpt->from_s : 0)) {
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_VALUE, _("--to must be later than --from."));
        return FALSE;
    }
    g_clear_pointer(&options->ranges, g_array_unref);
    excerpt->ranks = options->ranges = ranks ? list_ranges(ranks) : NULL;
    return TRUE;
}

void
weft_excerpt_options_clear(WeftExcerptOptions *options)
{
    g_free(options->ranks);
    g_free(options->from);
    g_free(options->to);
    g_clear_pointer(&options->ranges, g_array_unref);
}
