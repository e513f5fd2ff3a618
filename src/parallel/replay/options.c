#include "config.h"

#include "parallel/replay/options.h"

#include "analysis/values.h"
#include "trace/error.h"

#include <glib/gi18n.h>
#include <string.h>

enum {
    MAX_FACTOR = 1000000,
};

const GOptionEntry *
weft_replay_options_get_entries(WeftReplayOptions *options)
{
    const GOptionEntry entries[WEFT_REPLAY_N_OPTIONS] = {
        {"compute", 0, 0, G_OPTION_ARG_STRING, &options->compute_text,
         N_("Scale the computation between calls; 0 drops it"), N_("FACTOR")},
        {"only", 0, 0, G_OPTION_ARG_STRING, &options->only_text,
         N_("Replay only the calls on files, by default without computation"), "io"},
        {"scratch", 0, 0, G_OPTION_ARG_FILENAME, &options->scratch,
         N_("Make the folder for the replay’s files here, not in the current one"), N_("DIR")},
        {"keep", 0, 0, G_OPTION_ARG_NONE, &options->keeps_files,
         N_("Do not remove those files afterwards"), NULL},
        {"buffered", 0, 0, G_OPTION_ARG_NONE, &options->buffers_sends,
         N_("Buffer all standard sends, for a program that relied on that"), NULL},
        {"timeout", 0, 0, G_OPTION_ARG_STRING, &options->timeout_text,
         N_("Give up if one call takes this long; 0 for never"), N_("TIME")},
        {"mpi", 0, 0, G_OPTION_ARG_STRING, &options->mpi,
         N_("The MPI to use, if the launcher does not tell"), "openmpi|mpich"},
        {"json", 0, 0, G_OPTION_ARG_NONE, &options->wants_json, N_("Print the report as JSON"),
         NULL},
    };

    memcpy(options->entries, entries, sizeof entries);
    return options->entries;
}

gboolean
weft_replay_options_check(WeftReplayOptions *options, GError **error)
{
    static const char *const parts[] = {"io", NULL};
    static const char *const mpis[] = {"openmpi", "mpich", NULL};
    guint choice;

    options->is_only_io = options->only_text != NULL;
    options->compute = options->is_only_io ? 0 : 1;
    options->timeout = -1;
    if (options->timeout_text) {
        if (!weft_values_parse_time("--timeout", options->timeout_text, &options->timeout, error))
            return FALSE;
        if (options->timeout < 0) {
            g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_VALUE,
                        _("--timeout cannot be negative, but is “%s”."), options->timeout_text);
            return FALSE;
        }
    }
    return (!options->only_text ||
            weft_values_parse_choice("--only", options->only_text, parts, &choice, error)) &&
           (!options->mpi ||
            weft_values_parse_choice("--mpi", options->mpi, mpis, &choice, error)) &&
           (!options->compute_text ||
            weft_values_parse_number("--compute", options->compute_text, "x", 0, MAX_FACTOR,
                                     &options->compute, error));
}

void
weft_replay_options_clear(WeftReplayOptions *options)
{
    g_free(options->compute_text);
    g_free(options->only_text);
    g_free(options->timeout_text);
    g_free(options->mpi);
    g_free(options->scratch);
}
