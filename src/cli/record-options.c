#include "config.h"

#include "cli/record-options.h"

#include "analysis/amounts.h"
#include "command/finishing.h"
#include "journal/exclusion.h"
#include "journal/hang-watch.h"
#include "journal/thread-format.h"

#include <glib/gi18n.h>

#define NS_PER_SECOND 1e9

enum {
    LEAST_SIZE = 1 << 16,
    MOST_HERTZ = 1000,
};

static gboolean
read_arguments(WeftRecordOptions *options, const WeftCommand *command, char **arguments)
{
    char **texts = options->texts;
    g_auto(GStrv) excluded = NULL;
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &texts[WEFT_GIVEN_FOLDER],
         N_("The trace’s folder; weft-trace, or the next free one, without it"), N_("DIR")},
        {"force", 'f', 0, G_OPTION_ARG_NONE, &options->force, N_("Replace a trace that is there"),
         NULL},
        {"timeout", 0, 0, G_OPTION_ARG_STRING, &texts[WEFT_GIVEN_TIMEOUT],
         N_("End the command after this long, such as 60s, and keep its trace"), N_("TIME")},
        {"max-size", 0, 0, G_OPTION_ARG_STRING, &texts[WEFT_GIVEN_MAX_SIZE],
         N_("Stop recording at this size for all ranks together, such as 2GB"), N_("SIZE")},
        {"hang-after", 0, 0, G_OPTION_ARG_STRING, &texts[WEFT_GIVEN_HANG_AFTER],
         N_("When no rank has made progress for this long, say who waits for whom, and end the "
            "command"),
         N_("TIME")},
        {"start-after", 0, 0, G_OPTION_ARG_STRING, &texts[WEFT_GIVEN_START_AFTER],
         N_("Begin to record this long after MPI_Init, such as 10min"), N_("TIME")},
        {"duration", 0, 0, G_OPTION_ARG_STRING, &texts[WEFT_GIVEN_DURATION],
         N_("Record for only this long, and let the command run on"), N_("TIME")},
        {"keep-last", 0, 0, G_OPTION_ARG_STRING, &texts[WEFT_GIVEN_KEEP_LAST],
         N_("Keep only the newest events, in this size for all ranks together"), N_("SIZE")},
        {"exclude", 0, 0, G_OPTION_ARG_STRING_ARRAY, &excluded,
         N_("Leave out the calls with these names, such as 'MPI_Test*,MPI_Iprobe'"), N_("LIST")},
        {"sample", 0, 0, G_OPTION_ARG_STRING, &texts[WEFT_GIVEN_SAMPLE],
         N_("Record what each thread computes, by its call stack at this rate, such as 100Hz"),
         N_("RATE")},
        {"scratch", 0, 0, G_OPTION_ARG_FILENAME, &texts[WEFT_GIVEN_SCRATCH],
         N_("Keep the journals in this folder of each node, and drain them to the output"),
         N_("DIR")},
        {"defer", 0, 0, G_OPTION_ARG_NONE, &options->defers,
         N_("Leave the conversion to a later “weft recover”"), NULL},
        {"counters", 0, 0, G_OPTION_ARG_STRING, &texts[WEFT_GIVEN_COUNTERS],
         N_("cache for all, or some of cycles, instructions, cache-references, cache-misses, "
            "page-faults and context-switches"),
         N_("LIST")},
        {"functions", 0, 0, G_OPTION_ARG_STRING, &texts[WEFT_GIVEN_FUNCTIONS],
         N_("Of code built with -finstrument-functions, only these, such as 'solve*,!solve_row'"),
         N_("LIST")},
        {"no-muting", 0, 0, G_OPTION_ARG_NONE, &options->preload.keeps_tiny,
         N_("Go on recording functions that are tiny and frequent"), NULL},
        {"no-openmp", 0, 0, G_OPTION_ARG_NONE, &options->preload.skips_openmp,
         N_("Leave OpenMP out"), NULL},
        {"summary", 0, 0, G_OPTION_ARG_NONE, &options->summarises,
         N_("Keep only the profile and the traffic matrix, for a run too long to trace"), NULL},
        {"fit", 0, 0, G_OPTION_ARG_STRING, &texts[WEFT_GIVEN_FIT],
         N_("With --summary, say which options would keep the trace under this size"), N_("SIZE")},
        {"pack", 0, 0, G_OPTION_ARG_NONE, &options->packs,
         N_("Pack the run as it goes, without OpenMP, into DIR/traces.weftpack"), NULL},
        weft_command_get_timing_option(&texts[WEFT_GIVEN_TIMING]),
        {"add-latency", 0, 0, G_OPTION_ARG_STRING, &texts[WEFT_GIVEN_LATENCY],
         N_("Delay every message and collective by this much, such as 20us"), N_("TIME")},
        {"limit-bandwidth", 0, 0, G_OPTION_ARG_STRING, &texts[WEFT_GIVEN_BANDWIDTH],
         N_("Let no rank send faster than this, such as 1GB/s"), N_("RATE")},
        weft_finishing_get_fan_out_option(&texts[WEFT_GIVEN_FAN_OUT]),
        {0},
    };

    options->command = weft_command_parse(command, arguments, entries, TRUE);
    texts[WEFT_GIVEN_EXCLUDE] = excluded ? g_strjoinv(",", excluded) : NULL;
    return options->command != NULL;
}

/* NULL if all are known. It also brings @list into the recorder's spelling. */
static char *
dup_unknown_counter(char *list)
{
    g_auto(GStrv) names = g_strsplit(g_strdelimit(g_strdelimit(list, "_", '-'), " ", ','), ",", -1);
    gboolean has_any = FALSE;

    for (char *letter = list; *letter; letter++)
        *letter = g_ascii_tolower(*letter);
    for (char **name = names; *name; name++) {
        gboolean is_known = !**name || g_ascii_strcasecmp(*name, "cache") == 0;

        for (WeftOwnCounter counter = 0; counter < WEFT_N_OWN_COUNTERS; counter++)
            is_known |= g_ascii_strcasecmp(*name, weft_own_counter_get_name(counter)) == 0;
        if (!is_known)
            return g_strdup(*name);
        has_any |= **name != '\0';
    }
    return has_any ? NULL : g_strdup("");
}

/* NULL if nothing is. */
static const char *
get_conflict(const WeftRecordOptions *options)
{
    char *const *texts = options->texts;

    if (options->summarises &&
        (options->packs || texts[WEFT_GIVEN_TIMING] || texts[WEFT_GIVEN_COUNTERS]))
        return _(
            "--summary keeps only totals, so it does not go with --pack, --timing or --counters.");
    if (texts[WEFT_GIVEN_TIMING] && !options->packs)
        return _("--timing needs --pack; a full trace always has its exact times.");
    if ((options->summarises || options->packs) &&
        (texts[WEFT_GIVEN_SAMPLE] || texts[WEFT_GIVEN_KEEP_LAST]))
        return _("--sample and --keep-last need a full trace, so they do not go with --summary or "
                 "--pack.");
    if (texts[WEFT_GIVEN_KEEP_LAST] && texts[WEFT_GIVEN_MAX_SIZE])
        return _("--max-size keeps the oldest events, and --keep-last the newest; choose one.");
    if (texts[WEFT_GIVEN_FIT] && !options->summarises)
        return _("--fit needs --summary, which measures how large the trace would be.");
    if (texts[WEFT_GIVEN_FOLDER] && !*texts[WEFT_GIVEN_FOLDER])
        return _("-o needs the name of a folder.");
    if (texts[WEFT_GIVEN_SCRATCH] && !*texts[WEFT_GIVEN_SCRATCH])
        return _("--scratch needs the name of a folder.");
    return NULL;
}

static gboolean
parse_size(const char *option, const char *text, guint64 *size)
{
    g_autoptr(GError) error = NULL;

    if (text && !weft_values_parse_bytes(option, text, size, &error))
        weft_command_fail_usage("%s", error->message);
    else if (text && *size < LEAST_SIZE)
        weft_command_fail_usage(_("%s must be at least 64KiB."), option);
    else
        return TRUE;
    return FALSE;
}

static gboolean
parse_span(const char *option, const char *text, guint64 least, guint64 *nanoseconds)
{
    g_autoptr(GError) error = NULL;
    double seconds = 0;

    if (text && !weft_values_parse_time(option, text, &seconds, &error)) {
        weft_command_fail_usage("%s", error->message);
        return FALSE;
    }
    *nanoseconds = (guint64)(seconds * NS_PER_SECOND);
    if (!text || *nanoseconds >= least)
        return TRUE;
    weft_command_fail_usage(_("%s must be at least %gms."), option, (double)least / 1e6);
    return FALSE;
}

static gboolean
parse_values(WeftRecordOptions *options)
{
    char **texts = options->texts;
    WeftPreload *preload = &options->preload;
    const guint64 millisecond = 1000000;
    g_autoptr(GError) error = NULL;
    double hertz = 0;

    if ((texts[WEFT_GIVEN_TIMEOUT] &&
         !weft_values_parse_time("--timeout", texts[WEFT_GIVEN_TIMEOUT], &options->timeout_s,
                                 &error)) ||
        (texts[WEFT_GIVEN_SAMPLE] &&
         !weft_values_parse_frequency("--sample", texts[WEFT_GIVEN_SAMPLE], 1, MOST_HERTZ, &hertz,
                                      &error)) ||
        !weft_preload_parse_network(preload, texts[WEFT_GIVEN_LATENCY], texts[WEFT_GIVEN_BANDWIDTH],
                                    &error)) {
        weft_command_fail_usage("%s", error->message);
        return FALSE;
    }
    preload->sample_period_ns = hertz > 0 ? (guint64)(NS_PER_SECOND / hertz) : 0;
    return weft_finishing_parse_fan_out(texts[WEFT_GIVEN_FAN_OUT], &options->fan_out) &&
           parse_size("--max-size", texts[WEFT_GIVEN_MAX_SIZE], &preload->max_size) &&
           parse_size("--keep-last", texts[WEFT_GIVEN_KEEP_LAST], &preload->keep_last) &&
           parse_size("--fit", texts[WEFT_GIVEN_FIT], &options->size_to_fit) &&
           parse_span("--start-after", texts[WEFT_GIVEN_START_AFTER], 0,
                      &preload->start_after_ns) &&
           parse_span("--duration", texts[WEFT_GIVEN_DURATION], millisecond,
                      &preload->duration_ns) &&
           parse_span("--hang-after", texts[WEFT_GIVEN_HANG_AFTER], WEFT_LEAST_HANG_NS,
                      &preload->hang_after_ns);
}

/* Ranks may run in other folders. */
static void
make_absolute(char **path)
{
    g_autofree char *relative = *path;
    g_autofree char *here = g_get_current_dir();

    *path = !relative || relative[0] == '/' ? g_strdup(relative)
                                            : g_build_filename(here, relative, NULL);
}

gboolean
weft_record_options_parse(WeftRecordOptions *options, const WeftCommand *command, char **arguments)
{
    char **texts = options->texts;
    WeftPreload *preload = &options->preload;
    gboolean is_exact = FALSE;

    if (!read_arguments(options, command, arguments) ||
        !weft_command_parse_timing(texts[WEFT_GIVEN_TIMING], &is_exact) || !parse_values(options))
        return FALSE;

    const char *conflict = get_conflict(options);
    g_autofree char *unknown =
        texts[WEFT_GIVEN_COUNTERS] ? dup_unknown_counter(texts[WEFT_GIVEN_COUNTERS]) : NULL;
    if (conflict)
        weft_command_fail_usage("%s", conflict);
    else if (unknown)
        weft_command_fail_usage(
            _("--counters takes cache, cycles, instructions, cache-references, cache-misses, "
              "page-faults and context-switches, not “%s”."),
            unknown);
    else if (!options->command[0])
        weft_command_fail_usage(_("Name the command to record, as in “%s”."), command->example);
    if (conflict || unknown || !options->command[0])
        return FALSE;

    make_absolute(&texts[WEFT_GIVEN_SCRATCH]);
    preload->counters = texts[WEFT_GIVEN_COUNTERS];
    preload->functions = texts[WEFT_GIVEN_FUNCTIONS];
    preload->scratch = texts[WEFT_GIVEN_SCRATCH];
    preload->excluded = texts[WEFT_GIVEN_EXCLUDE];
    if (options->packs)
        preload->packing = is_exact ? "exact" : "summary";
    if (options->summarises)
        preload->packing = "totals";
#ifdef WEFT_BARE
    options->defers |= preload->packing != NULL;
#endif
    if (options->size_to_fit == 0)
        options->size_to_fit = preload->max_size;
    return TRUE;
}

static gboolean
excludes_any(const char *pattern)
{
    static const char *const names[] = {
#define WEFT_FUNCTION(name, ...) "MPI_" #name,
#define WEFT_HELPER(...)
#include "instrument/functions.inc"
#undef WEFT_FUNCTION
#undef WEFT_HELPER
    };

    for (guint i = 0; i < G_N_ELEMENTS(names); i++) {
        if (weft_exclusion_has_mpi(pattern, names[i]))
            return TRUE;
    }
    return FALSE;
}

void
weft_record_options_warn(const WeftRecordOptions *options)
{
    const char *excluded = options->preload.excluded;
    g_autofree char *list =
        g_strdelimit(g_strdup(excluded ? excluded : ""), WEFT_EXCLUSION_SEPARATORS, ',');
    g_auto(GStrv) patterns = g_strsplit(list, ",", -1);

    for (GStrv pattern = patterns; *pattern; pattern++) {
        const gboolean means_mpi =
            g_ascii_strncasecmp(*pattern, "MPI_", strlen("MPI_")) == 0 ||
            (**pattern && weft_exclusion_has("Init,Init_thread,Finalize", *pattern));

        if (means_mpi && !excludes_any(*pattern))
            weft_command_warn(
                _("--exclude: “%s” names no call that is recorded and can be left out."), *pattern);
    }
}

void
weft_record_options_clear(WeftRecordOptions *options)
{
    for (guint i = 0; i < WEFT_N_GIVEN; i++)
        g_free(options->texts[i]);
    g_strfreev(options->command);
}
