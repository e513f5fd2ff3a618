#include "config.h"

#include "trace/omissions.h"

#include "journal/thread-format.h"

#include <glib/gi18n.h>

enum {
    MAX_NAMED = 6,
};

/* The rests of those that begin with @prefix, or NULL if there is none. */
static char *
dup_list(const WeftRegistry *omissions, const char *prefix)
{
    GString *list = g_string_new(NULL);
    guint count = 0;

    for (guint32 i = 0; i < omissions->length; i++) {
        const char *text = omissions->entries[i]->bytes;

        if (g_str_has_prefix(text, prefix) && count++ < MAX_NAMED)
            g_string_append_printf(list, "%s%s", count > 1 ? ", " : "", text + strlen(prefix));
    }
    if (count > MAX_NAMED)
        g_string_append_printf(list, _(" and %u more"), count - MAX_NAMED);
    return g_string_free(list, count == 0);
}

double
weft_omissions_get_added_latency(const WeftRegistry *omissions)
{
    g_autofree char *numbers = dup_list(omissions, WEFT_OMISSION_SLOWED " ");

    return numbers ? (double)g_ascii_strtoull(numbers, NULL, 10) / 1e9 : 0;
}

gboolean
weft_omissions_cut_time(const WeftRegistry *omissions)
{
    g_autofree char *window = dup_list(omissions, WEFT_OMISSION_WINDOW);
    g_autofree char *oldest = dup_list(omissions, WEFT_OMISSION_OLDEST);

    return window || oldest;
}

static void
explain_slowing(const WeftRegistry *omissions, GPtrArray *sentences)
{
    g_autofree char *numbers = dup_list(omissions, WEFT_OMISSION_SLOWED " ");
    char *rest = NULL;

    if (!numbers)
        return;

    const double latency_us = (double)g_ascii_strtoull(numbers, &rest, 10) / 1000;
    const guint64 bandwidth = g_ascii_strtoull(rest, NULL, 10);
    g_autofree char *size = g_format_size(bandwidth);
    if (bandwidth == 0)
        g_ptr_array_add(
            sentences,
            g_strdup_printf(_("The network was slowed on purpose, by a latency of %.9g µs."),
                            latency_us));
    else
        g_ptr_array_add(sentences,
                        g_strdup_printf(_("The network was slowed on purpose, by a latency of %.9g "
                                          "µs and a limit of %s a second."),
                                        latency_us, size));
}

void
weft_omissions_explain(const WeftRegistry *omissions, GPtrArray *sentences)
{
    static const char *const kinds[][2] = {
        {WEFT_OMISSION_COUNTER " " WEFT_COUNTER_UNSUPPORTED " ",
         N_("These counters are missing, because the processor or its virtual machine does not "
            "offer them: %s.")},
        {WEFT_OMISSION_COUNTER " " WEFT_COUNTER_FORBIDDEN " ",
         N_("These counters are missing, because kernel.perf_event_paranoid is above 2, or a "
            "container forbids perf_event_open: %s.")},
        {WEFT_OMISSION_COUNTER " " WEFT_COUNTER_BUSY " ",
         N_("These counters are missing in part or whole, because the processor cannot count them "
            "all the time beside others: %s.")},
        {WEFT_OMISSION_COUNTER " " WEFT_COUNTER_NO_DESCRIPTOR " ",
         N_("These counters are missing in part or whole, because file descriptors ran out or were "
            "closed: %s.")},
        {WEFT_OMISSION_MUTED " ", N_("These tiny, frequent functions were muted, and their later "
                                     "calls count for their callers: %s.")},
        {WEFT_OMISSION_FUNCTIONS,
         N_("The program has too many functions; those that it called last are left out.")},
        {WEFT_OMISSION_OPENMP,
         N_("OpenMP is not recorded, because the runtime already has another tool.")},
        {WEFT_OMISSION_TEAMS, N_("OpenMP is not recorded, because the run was packed as it went; "
                                 "“weft pack” keeps it in a trace that is recorded in full.")},
        {WEFT_OMISSION_COMMUNICATORS, N_("The program made some communicator over 100 times; the "
                                         "later ones count as the hundredth.")},
        {WEFT_OMISSION_PHASES,
         N_("The program has too many names of phases; those that it used last count as unnamed.")},
        {WEFT_OMISSION_END,
         N_("Recording stopped before the program did; “weft info” says when and why.")},
        {WEFT_OMISSION_WINDOW, N_("Only a window of the run was recorded.")},
        {WEFT_OMISSION_OLDEST, N_("Only the newest events were kept.")},
        {WEFT_OMISSION_CHANNELS,
         N_("The dropped events had too many peers and tags to count them all, "
            "so some messages may be paired wrongly.")},
        {WEFT_OMISSION_EXCLUDED " ",
         N_("These calls were left out, so their time counts as computation, and waits in them or "
            "for them are not found: %s.")},
        {WEFT_OMISSION_CALLERS,
         N_("The samples have only the innermost function, because this Weft was "
            "built without libunwind, or cannot load it.")},
        {WEFT_OMISSION_SAMPLES,
         N_("Some threads were not sampled, because the program uses SIGURG, "
            "or no timer was to be had.")},
        {WEFT_OMISSION_STACKS,
         N_("The program has too many different call stacks to keep them all.")},
        {WEFT_OMISSION_SCRATCH " ",
         N_("The scratch folder %s could not be used, so a temporary folder of the node was.")},
        {WEFT_OMISSION_RANKS, N_("Some ranks left no journal, and have no events.")},
        {WEFT_OMISSION_NOT_SLOWED,
         N_("The network was not slowed, because not every rank had the recorder.")},
    };

    explain_slowing(omissions, sentences);
    for (guint i = 0; i < G_N_ELEMENTS(kinds); i++) {
        g_autofree char *list = dup_list(omissions, kinds[i][0]);

        if (list)
            g_ptr_array_add(sentences, g_str_has_suffix(kinds[i][0], " ")
                                           ? g_strdup_printf(_(kinds[i][1]), list)
                                           : g_strdup(_(kinds[i][1])));
    }
}
