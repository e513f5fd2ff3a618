#include "config.h"

#include "parallel/load/options.h"

#include "analysis/values.h"
#include "trace/error.h"

#include <glib/gi18n.h>
#include <string.h>

#define USUAL_DURATION_S 10.0
#define MOST_COMPUTE 0.999

enum {
    USUAL_SIZE = 1 << 16,
    MAX_SIZE = 1 << 30,
};

static const char *const pattern_keys[] = {"ping-pong", "ring",   "halo",         "all-to-all",
                                           "allreduce", "incast", "random-pairs", "compute",
                                           "replay",    NULL};

const char *
weft_load_pattern_get_key(WeftLoadPattern pattern)
{
    return pattern_keys[pattern];
}

const GOptionEntry *
weft_load_options_get_entries(WeftLoadOptions *options)
{
    const GOptionEntry entries[WEFT_LOAD_N_OPTIONS] = {
        {"pattern", 0, 0, G_OPTION_ARG_STRING, &options->pattern_text,
         N_("ping-pong, ring, halo, all-to-all, allreduce, incast, random-pairs, compute, or "
            "replay with a packed FILE"),
         N_("NAME")},
        {"size", 0, 0, G_OPTION_ARG_STRING, &options->size_text,
         N_("Of each message; 64KiB by default"), N_("SIZE")},
        {"compute", 0, 0, G_OPTION_ARG_STRING, &options->compute_text,
         N_("The share of its active time in which it computes, such as 30%; none by default"),
         N_("SHARE")},
        {"intensity", 0, 0, G_OPTION_ARG_STRING, &options->intensity_text,
         N_("The share of the time in which it is active; all by default"), N_("SHARE")},
        {"duration", 0, 0, G_OPTION_ARG_STRING, &options->duration_text,
         N_("How long it runs; 10s by default, and 0 for until a signal"), N_("TIME")},
        {"seed", 0, 0, G_OPTION_ARG_STRING, &options->seed_text,
         N_("For the random pairs and the pauses"), N_("N")},
        {"scratch", 0, 0, G_OPTION_ARG_FILENAME, &options->scratch,
         N_("Make the folder for the replay’s files here, not in the current one"), N_("DIR")},
        {"mpi", 0, 0, G_OPTION_ARG_STRING, &options->mpi,
         N_("The MPI to use, if the launcher does not tell"), "openmpi|mpich"},
        {"progress", 0, 0, G_OPTION_ARG_NONE, &options->tells_progress,
         N_("Print the seconds and rounds so far, many times a second"), NULL},
        {"json", 0, 0, G_OPTION_ARG_NONE, &options->wants_json, N_("Print the report as JSON"),
         NULL},
    };

    memcpy(options->entries, entries, sizeof entries);
    return options->entries;
}

gboolean
weft_load_parse_share(const char *option, const char *text, double least, double most,
                      double *share, GError **error)
{
    const double whole = g_str_has_suffix(text, "%") ? 100 : 1;
    double number = 0;

    if (weft_values_parse_number(option, text, "%", 0, whole, &number, NULL) &&
        number / whole >= least && number / whole <= most) {
        *share = number / whole;
        return TRUE;
    }
    g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_VALUE,
                _("%s takes a share from %g%% to %g%%, such as 0.3 or 30%%, not “%s”."), option,
                100 * least, 100 * most, text);
    return FALSE;
}

static gboolean
refuse(GError **error, const char *sentence)
{
    g_set_error_literal(error, WEFT_ERROR, WEFT_ERROR_BAD_VALUE, sentence);
    return FALSE;
}

static gboolean
check_pattern(WeftLoadOptions *options, GStrv operands, GError **error)
{
    guint choice = 0;

    if (!options->pattern_text)
        return refuse(error,
                      _("Choose what to emulate, as in “mpirun -n 4 weft load --pattern halo”."));
    if (!weft_values_parse_choice("--pattern", options->pattern_text, pattern_keys, &choice, error))
        return FALSE;
    options->pattern = choice;
    if (g_strv_length(operands) != (options->pattern == WEFT_LOAD_REPLAY))
        return refuse(
            error,
            _("--pattern replay takes one packed run, and the other patterns take no file."));
    if (options->pattern == WEFT_LOAD_REPLAY && options->size_text)
        return refuse(error,
                      _("A replay has the sizes of its run, so --size does not go with it."));
    options->packed_run = g_strdup(operands[0]);
    return TRUE;
}

gboolean
weft_load_options_check(WeftLoadOptions *options, GStrv operands, GError **error)
{
    static const char *const mpis[] = {"openmpi", "mpich", NULL};
    guint choice;

    options->size = USUAL_SIZE;
    options->intensity = 1;
    options->duration = USUAL_DURATION_S;
    options->seed = 1;
    if (!check_pattern(options, operands, error) ||
        (options->size_text &&
         !weft_values_parse_bytes("--size", options->size_text, &options->size, error)) ||
        (options->compute_text && !weft_load_parse_share("--compute", options->compute_text, 0,
                                                         MOST_COMPUTE, &options->compute, error)) ||
        (options->intensity_text &&
         !weft_load_parse_share("--intensity", options->intensity_text, WEFT_LOAD_LEAST_INTENSITY,
                                1, &options->intensity, error)) ||
        (options->duration_text && !weft_values_parse_time("--duration", options->duration_text,
                                                           &options->duration, error)) ||
        (options->seed_text && !weft_values_parse_count("--seed", options->seed_text, 0,
                                                        G_MAXUINT32, &options->seed, error)) ||
        (options->mpi && !weft_values_parse_choice("--mpi", options->mpi, mpis, &choice, error)))
        return FALSE;
    return options->size <= MAX_SIZE || refuse(error, _("--size can be at most 1GiB."));
}

void
weft_load_options_clear(WeftLoadOptions *options)
{
    char *const texts[] = {
        options->pattern_text,  options->size_text, options->compute_text, options->intensity_text,
        options->duration_text, options->seed_text, options->mpi,          options->scratch,
        options->packed_run};

    for (guint i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
}
