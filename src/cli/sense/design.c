#include "config.h"

#include "cli/sense/design.h"

#include "analysis/values.h"
#include "cli/sense/launcher-line.h"
#include "journal/folder.h"
#include "parallel/load/options.h"
#include "trace/error.h"
#include "trace/text.h"
#include "trace/types.h"

#include <glib/gi18n.h>

#define USUAL_LATENCIES "2us,10us,50us"
#define USUAL_BANDWIDTHS "5GB/s,1GB/s,200MB/s"
#define USUAL_LOADS "30%,100%"
#define USUAL_LOAD_OPTIONS "--pattern all-to-all --size 256KiB"
#define LEAST_LATENCY_S 1e-9

enum {
    USUAL_ROUNDS = 5,
    MAX_ROUNDS = 1000,
    MAX_LEVELS = 32,
};

void
weft_design_clear(WeftDesign *design)
{
    char *const texts[] = {design->name,          design->repeats,     design->seed,
                           design->latencies,     design->bandwidths,  design->loads,
                           design->load_launcher, design->load_options};

    for (guint i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
}

static gboolean
parse_level(WeftTrialKind kind, const char *text, double *level, GError **error)
{
    if (kind == WEFT_TRIAL_BANDWIDTH)
        return weft_values_parse_rate("--bandwidths", text, level, error);
    if (kind == WEFT_TRIAL_LOAD)
        return weft_load_parse_share("--loads", text, WEFT_LOAD_LEAST_INTENSITY, 1, level, error);
    if (!weft_values_parse_delay("--latencies", text, level, error))
        return FALSE;
    if (*level >= LEAST_LATENCY_S && *level <= LEAST_LATENCY_S * WEFT_MAX_LATENCY_NS)
        return TRUE;
    g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_VALUE,
                _("--latencies takes times from 1ns to a minute, not “%s”."), text);
    return FALSE;
}

static int
compare_conditions(gconstpointer left, gconstpointer right)
{
    const WeftCondition *a = left;
    const WeftCondition *b = right;

    if (a->kind != b->kind)
        return WEFT_COMPARE(a->kind, b->kind);
    return a->kind == WEFT_TRIAL_BANDWIDTH ? WEFT_COMPARE(b->level, a->level)
                                           : WEFT_COMPARE(a->level, b->level);
}

static void
add_condition(GArray *conditions, WeftTrialKind kind, double level)
{
    const WeftCondition condition = {kind, level};

    for (guint i = 0; i < conditions->len; i++) {
        if (compare_conditions(&g_array_index(conditions, WeftCondition, i), &condition) == 0)
            return;
    }
    g_array_append_val(conditions, condition);
    g_array_sort(conditions, compare_conditions);
}

/* With what each must be compared with. */
static gboolean
add_levels(GArray *conditions, WeftTrialKind kind, const char *list, GError **error)
{
    g_auto(GStrv) texts =
        g_strsplit(g_ascii_strcasecmp(list, "none") == 0 ? "" : list, ",", MAX_LEVELS);

    for (char **text = texts; *text; text++) {
        double level = 0;

        if (!parse_level(kind, g_strstrip(*text), &level, error))
            return FALSE;
        add_condition(conditions, kind, level);
        if (kind != WEFT_TRIAL_LOAD) {
            add_condition(conditions, WEFT_TRIAL_EMULATED, 0);
            continue;
        }
        add_condition(conditions, WEFT_TRIAL_CONTROL, level);
        add_condition(conditions, WEFT_TRIAL_REFERENCE, 0);
        add_condition(conditions, WEFT_TRIAL_REFERENCE_CONTROL, 0);
    }
    return TRUE;
}

static gboolean
split(const char *option, const char *text, GStrv *words, GError **error)
{
    if (g_shell_parse_argv(text, NULL, words, NULL))
        return TRUE;
    g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_VALUE,
                _("%s takes words as a shell would, not “%s”."), option, text);
    return FALSE;
}

static gboolean
check_loads(const WeftExperiment *experiment, GError **error)
{
    const GArray *conditions = experiment->conditions;

    if (*experiment->load_launcher ||
        g_array_index(conditions, WeftCondition, conditions->len - 1).kind < WEFT_TRIAL_LOAD)
        return TRUE;
    g_set_error(
        error, WEFT_ERROR, WEFT_ERROR_BAD_VALUE,
        _("The command does not show how to start a load beside it; give its launcher, as in "
          "--load-launcher 'mpirun -n 4', or leave loads out with --loads none."));
    return FALSE;
}

WeftExperiment *
weft_design_make(const WeftDesign *design, GStrv command, GError **error)
{
    g_autoptr(WeftExperiment) experiment = weft_experiment_new();
    g_autofree char *name =
        design->name ? g_strdup(design->name) : weft_launcher_line_dup_name(command);
    GArray *conditions = experiment->conditions;

    experiment->name = weft_text_dup_printable(name);
    experiment->command = g_strdupv(command);
    experiment->n_rounds = USUAL_ROUNDS;
    experiment->seed = 1;
    if (!design->load_launcher)
        experiment->load_launcher = weft_launcher_line_dup_launcher(command);
    add_condition(conditions, WEFT_TRIAL_QUIET, 0);

    const gboolean is_made =
        (!design->repeats || weft_values_parse_count("--repeats", design->repeats, 1, MAX_ROUNDS,
                                                     &experiment->n_rounds, error)) &&
        (!design->seed || weft_values_parse_count("--seed", design->seed, 0, G_MAXUINT32,
                                                  &experiment->seed, error)) &&
        (!design->load_launcher ||
         split("--load-launcher", design->load_launcher, &experiment->load_launcher, error)) &&
        split("--load-options", design->load_options ? design->load_options : USUAL_LOAD_OPTIONS,
              &experiment->load_options, error) &&
        add_levels(conditions, WEFT_TRIAL_LATENCY,
                   design->latencies ? design->latencies : USUAL_LATENCIES, error) &&
        add_levels(conditions, WEFT_TRIAL_BANDWIDTH,
                   design->bandwidths ? design->bandwidths : USUAL_BANDWIDTHS, error) &&
        add_levels(conditions, WEFT_TRIAL_LOAD, design->loads ? design->loads : USUAL_LOADS,
                   error) &&
        check_loads(experiment, error);
    return is_made ? g_steal_pointer(&experiment) : NULL;
}
