#include "config.h"

#include "analysis/sensitivity/experiment.h"

#include "analysis/values.h"
#include "trace/error.h"
#include "trace/files.h"
#include "trace/text.h"

#include <glib/gi18n.h>
#include <math.h>

#define HEAD "Weft Experiment"
#define RUN_PREFIX "Run "
/* A harsher level would only take long to say the same. */
#define ENOUGH_SLOWDOWN 3.0

enum {
    FORMAT_VERSION = 1,
    MAX_FILE_BYTES = 1 << 24,
    MAX_ROUNDS = 1000,
};

static const char *const kind_keys[] = {"quiet", "emulated", "latency",   "bandwidth",
                                        "load",  "control",  "reference", "reference-control",
                                        NULL};

static const struct {
    const char *key;
    gsize offset;
} figures[] = {
    {"time_s", offsetof(WeftTrial, seconds)},
    {"whole_s", offsetof(WeftTrial, whole_seconds)},
    {"energy_j", offsetof(WeftTrial, joules)},
    {"reference_slowdown", offsetof(WeftTrial, reference_slowdown)},
};

const char *
weft_trial_kind_get_key(WeftTrialKind kind)
{
    return kind_keys[kind];
}

static void
clear_trial(gpointer trial)
{
    g_free(((WeftTrial *)trial)->failure);
}

WeftExperiment *
weft_experiment_new(void)
{
    WeftExperiment *experiment = g_new0(WeftExperiment, 1);

    experiment->conditions = g_array_new(FALSE, FALSE, sizeof(WeftCondition));
    experiment->trials = g_array_new(FALSE, FALSE, sizeof(WeftTrial));
    g_array_set_clear_func(experiment->trials, clear_trial);
    return experiment;
}

void
weft_experiment_free(WeftExperiment *experiment)
{
    g_free(experiment->name);
    g_strfreev(experiment->command);
    g_strfreev(experiment->load_launcher);
    g_strfreev(experiment->load_options);
    g_array_unref(experiment->conditions);
    g_array_unref(experiment->trials);
    g_free(experiment);
}

static char *
dup_condition(WeftCondition condition)
{
    g_autofree char *level = weft_values_dup_number(condition.level);

    return g_strconcat(kind_keys[condition.kind], " ", level, NULL);
}

static gboolean
parse_condition(const char *text, WeftCondition *condition)
{
    g_auto(GStrv) words = g_strsplit(text ? text : "", " ", 2);
    guint kind = 0;

    if (!words[0] || !words[1] || !weft_values_parse_choice("", words[0], kind_keys, &kind, NULL))
        return FALSE;
    condition->kind = kind;
    return weft_values_parse_number("", words[1], "", 0, G_MAXDOUBLE, &condition->level, NULL);
}

/* A command's words are any bytes, and a key file's values are UTF-8. */
static void
set_words(GKeyFile *file, const char *key, GStrv words)
{
    g_auto(GStrv) escaped = g_new0(char *, g_strv_length(words) + 1);

    for (guint i = 0; words[i]; i++)
        escaped[i] = g_uri_escape_string(words[i], G_URI_RESERVED_CHARS_ALLOWED_IN_PATH " ", TRUE);
    g_key_file_set_string_list(file, HEAD, key, (const char *const *)escaped,
                               g_strv_length(escaped));
}

static GStrv
dup_words(GKeyFile *file, const char *key)
{
    GStrv words = g_key_file_get_string_list(file, HEAD, key, NULL, NULL);

    for (char **word = words; word && *word; word++) {
        g_autofree char *escaped = *word;
        char *plain = g_uri_unescape_string(escaped, NULL);

        *word = plain ? plain : g_strdup("");
    }
    return words ? words : g_new0(char *, 1);
}

static GKeyFile *
describe_setup(const WeftExperiment *experiment)
{
    GKeyFile *file = g_key_file_new();
    g_auto(GStrv) conditions = g_new0(char *, experiment->conditions->len + 1);

    for (guint i = 0; i < experiment->conditions->len; i++)
        conditions[i] = dup_condition(g_array_index(experiment->conditions, WeftCondition, i));
    g_key_file_set_integer(file, HEAD, "version", FORMAT_VERSION);
    set_words(file, "command", experiment->command);
    set_words(file, "load-launcher", experiment->load_launcher);
    set_words(file, "load-options", experiment->load_options);
    set_words(file, "conditions", conditions);
    g_key_file_set_uint64(file, HEAD, "seed", experiment->seed);
    return file;
}

gboolean
weft_experiment_is_same(const WeftExperiment *one, const WeftExperiment *other)
{
    g_autoptr(GKeyFile) first = describe_setup(one);
    g_autoptr(GKeyFile) second = describe_setup(other);
    g_autofree char *first_text = g_key_file_to_data(first, NULL, NULL);
    g_autofree char *second_text = g_key_file_to_data(second, NULL, NULL);

    return g_str_equal(first_text, second_text);
}

gboolean
weft_experiment_write(const WeftExperiment *experiment, const char *folder, GError **error)
{
    g_autoptr(GKeyFile) file = describe_setup(experiment);
    g_autofree char *path = g_build_filename(folder, WEFT_EXPERIMENT_FILE, NULL);
    gsize length = 0;

    g_key_file_set_string(file, HEAD, "name", experiment->name);
    g_key_file_set_uint64(file, HEAD, "rounds", experiment->n_rounds);
    for (guint i = 0; i < experiment->trials->len; i++) {
        const WeftTrial *trial = &g_array_index(experiment->trials, WeftTrial, i);
        g_autofree char *group = g_strdup_printf(RUN_PREFIX "%u", i + 1);
        g_autofree char *condition = dup_condition(trial->condition);

        g_key_file_set_string(file, group, "condition", condition);
        g_key_file_set_uint64(file, group, "round", trial->round);
        if (trial->failure)
            g_key_file_set_string(file, group, "failure", trial->failure);
        for (guint figure = 0; figure < G_N_ELEMENTS(figures); figure++) {
            const double value = G_STRUCT_MEMBER(double, trial, figures[figure].offset);

            if (isfinite(value))
                g_key_file_set_double(file, group, figures[figure].key, value);
        }
    }

    g_autofree char *text = g_key_file_to_data(file, &length, NULL);
    return weft_files_write(path, text, length, error);
}

static gboolean
read_trial(GKeyFile *file, const char *group, WeftExperiment *experiment)
{
    g_autofree char *condition = g_key_file_get_string(file, group, "condition", NULL);
    g_autofree char *failure = g_key_file_get_string(file, group, "failure", NULL);
    WeftTrial trial = {.round = (guint)g_key_file_get_uint64(file, group, "round", NULL)};

    if (!parse_condition(condition, &trial.condition))
        return FALSE;
    trial.failure = failure ? weft_text_dup_printable(failure) : NULL;
    for (guint figure = 0; figure < G_N_ELEMENTS(figures); figure++) {
        const double value = g_key_file_get_double(file, group, figures[figure].key, NULL);

        G_STRUCT_MEMBER(double, &trial, figures[figure].offset) =
            value > 0 && isfinite(value) ? value : NAN;
    }
    g_array_append_val(experiment->trials, trial);
    return TRUE;
}

static gboolean
read_all(GKeyFile *file, WeftExperiment *experiment)
{
    g_autofree char *name = g_key_file_get_string(file, HEAD, "name", NULL);
    g_auto(GStrv) conditions = dup_words(file, "conditions");
    g_auto(GStrv) groups = g_key_file_get_groups(file, NULL);
    const guint64 n_rounds = g_key_file_get_uint64(file, HEAD, "rounds", NULL);
    gboolean is_whole = name && *conditions && n_rounds <= MAX_ROUNDS;

    experiment->name = weft_text_dup_printable(name ? name : "");
    experiment->command = dup_words(file, "command");
    experiment->load_launcher = dup_words(file, "load-launcher");
    experiment->load_options = dup_words(file, "load-options");
    experiment->seed = (guint32)g_key_file_get_uint64(file, HEAD, "seed", NULL);
    experiment->n_rounds = (guint)n_rounds;
    for (char **text = conditions; *text && is_whole; text++) {
        WeftCondition condition = {0};

        is_whole = parse_condition(*text, &condition);
        g_array_append_val(experiment->conditions, condition);
    }
    for (char **group = groups; *group && is_whole; group++)
        is_whole = !g_str_has_prefix(*group, RUN_PREFIX) || read_trial(file, *group, experiment);
    return is_whole;
}

WeftExperiment *
weft_experiment_read(const char *folder, GError **error)
{
    g_autofree char *path = g_build_filename(folder, WEFT_EXPERIMENT_FILE, NULL);
    g_autoptr(WeftExperiment) experiment = weft_experiment_new();
    g_autoptr(GKeyFile) file = g_key_file_new();
    g_autofree char *text = weft_files_read_text(path, MAX_FILE_BYTES, error);

    if (!text) {
        g_prefix_error(error, _("Cannot read the experiment “%s”: "), path);
        return NULL;
    }

    const int version = g_key_file_load_from_data(file, text, strlen(text), G_KEY_FILE_NONE, NULL)
                            ? g_key_file_get_integer(file, HEAD, "version", NULL)
                            : 0;
    if (version == FORMAT_VERSION && read_all(file, experiment))
        return g_steal_pointer(&experiment);
    g_set_error(error, WEFT_ERROR, WEFT_ERROR_DAMAGED,
                version > FORMAT_VERSION ? _("The experiment “%s” needs a newer version of Weft.")
                                         : _("The experiment “%s” is damaged."),
                path);
    return NULL;
}

static gboolean
is_under(const WeftTrial *trial, WeftCondition condition)
{
    return trial->condition.kind == condition.kind && trial->condition.level == condition.level;
}

GArray *
weft_experiment_list(const WeftExperiment *experiment, WeftCondition condition, gsize offset)
{
    GArray *values = g_array_new(FALSE, FALSE, sizeof(double));

    for (guint i = 0; i < experiment->trials->len; i++) {
        const WeftTrial *trial = &g_array_index(experiment->trials, WeftTrial, i);
        const double value = G_STRUCT_MEMBER(double, trial, offset);

        if (is_under(trial, condition) && !trial->failure && value > 0)
            g_array_append_val(values, value);
    }
    return values;
}

static const WeftTrial *
find_trial(const WeftExperiment *experiment, WeftCondition condition, guint round)
{
    for (guint i = 0; i < experiment->trials->len; i++) {
        const WeftTrial *trial = &g_array_index(experiment->trials, WeftTrial, i);

        if (trial->round == round && is_under(trial, condition))
            return trial;
    }
    return NULL;
}

/* Only the first round decides, so that later ones all have the same levels. */
static gboolean
is_needless(const WeftExperiment *experiment, guint position)
{
    const WeftCondition *conditions = &g_array_index(experiment->conditions, WeftCondition, 0);
    const WeftTrialKind kind = conditions[position].kind;
    const WeftTrial *base = find_trial(experiment, (WeftCondition){WEFT_TRIAL_EMULATED}, 0);

    while (base && (kind == WEFT_TRIAL_LATENCY || kind == WEFT_TRIAL_BANDWIDTH) && position-- > 0) {
        const WeftTrial *milder = conditions[position].kind == kind
                                      ? find_trial(experiment, conditions[position], 0)
                                      : NULL;

        if (milder && milder->seconds > ENOUGH_SLOWDOWN * base->seconds)
            return TRUE;
    }
    return FALSE;
}

GArray *
weft_experiment_plan(const WeftExperiment *experiment)
{
    const guint n_conditions = experiment->conditions->len;
    GArray *plan = g_array_new(FALSE, FALSE, sizeof(WeftTrial));
    g_autoptr(GRand) random = g_rand_new_with_seed(experiment->seed);
    g_autofree guint *order = g_new(guint, n_conditions + 1);

    for (guint round = 0; round < experiment->n_rounds; round++) {
        for (guint i = 0; i < n_conditions; i++) {
            const guint other = round == 0 ? i : (guint)g_rand_int_range(random, 0, (gint32)i + 1);

            order[i] = other == i ? i : order[other];
            order[other] = i;
        }
        for (guint i = 0; i < n_conditions; i++) {
            const WeftTrial trial = {g_array_index(experiment->conditions, WeftCondition, order[i]),
                                     round,
                                     NULL,
                                     NAN,
                                     NAN,
                                     NAN,
                                     NAN};

            if (!find_trial(experiment, trial.condition, round) &&
                !is_needless(experiment, order[i]))
                g_array_append_val(plan, trial);
        }
    }
    return plan;
}
