#include "config.h"

#include "cli/preload.h"

#include "analysis/amounts.h"
#include "command/installation.h"
#include "journal/folder.h"
#include "trace/error.h"
#include "trace/text.h"

#include <glib/gi18n.h>
#include <stdio.h>
#include <string.h>

#define NS_PER_SECOND 1e9
/* The dynamic linker splits LD_PRELOAD at these, and knows no way to quote them. */
#define SEPARATORS " :"
#define OPEN_MPI_LIST "mca_base_env_list"
#define SLURM_LIST "SLURM_EXPORT_ENV"
#define OPEN_MPI_5_PATTERNS "PMIX_MCA_pmdl_ompi_include_envars"
#define OPEN_MPI_5_DEFAULT "OMPI_*,OPAL_*"

enum {
    MAX_COMMAND_LENGTH = 1000,
};

static GStrv
add_to_list(GStrv environment, const char *variable, const char *separator, const char *item,
            gboolean is_first)
{
    const char *old = g_environ_getenv(environment, variable);
    g_autofree char *list =
        !old || !*old ? g_strdup(item)
                      : g_strjoin(separator, is_first ? item : old, is_first ? old : item, NULL);

    return g_environ_setenv(environment, variable, list, TRUE);
}

/* As in "mpirun -x LD_PRELOAD=a.so" and "mpirun -genv LD_PRELOAD a.so". */
static void
add_to_arguments(GStrv command, const char *item)
{
    static const char assignment[] = "LD_PRELOAD=";

    for (guint i = 1; command[i]; i++) {
        const gboolean is_assigned = g_str_has_prefix(command[i], assignment);
        const gboolean follows = i > 2 && g_str_equal(command[i - 1], "LD_PRELOAD") &&
                                 g_str_has_suffix(command[i - 2], "env");

        if (is_assigned || follows) {
            g_autofree char *old = command[i];

            command[i] = g_strconcat(is_assigned ? assignment : "", item, ":",
                                     old + (is_assigned ? strlen(assignment) : 0), NULL);
        }
    }
}

static gboolean
file_sets_list(const char *path)
{
    g_autofree char *text = NULL;
    g_auto(GStrv) lines =
        g_file_get_contents(path, &text, NULL, NULL) ? g_strsplit(text, "\n", -1) : NULL;

    for (GStrv line = lines; line && *line; line++) {
        (*line)[strcspn(*line, "#")] = '\0';
        if (strstr(*line, OPEN_MPI_LIST))
            return TRUE;
    }
    return FALSE;
}

static gboolean
is_script(const char *path)
{
    FILE *file = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? fopen(path, "re") : NULL;
    char start[3] = "";

    if (!file)
        return FALSE;

    const gboolean has_mark = fgets(start, sizeof start, file) && g_str_equal(start, "#!");
    fclose(file);
    return has_mark || g_str_has_suffix(path, ".sh");
}

static gboolean
sets_list(GStrv command)
{
    g_autofree char *own = g_build_filename(g_get_home_dir(), ".openmpi", "mca-params.conf", NULL);
    g_autofree char *launcher = g_find_program_in_path("mpirun");
    g_autofree char *folder = g_path_get_dirname(launcher ? launcher : "/");
    g_autofree char *site = g_build_filename(folder, "..", "etc", "openmpi-mca-params.conf", NULL);

    for (GStrv word = command; *word; word++) {
        if (strstr(*word, OPEN_MPI_LIST) || (is_script(*word) && file_sets_list(*word)))
            return TRUE;
    }
    return file_sets_list(own) || file_sets_list(site) ||
           file_sets_list("/etc/openmpi/openmpi-mca-params.conf");
}

/* Open MPI passes only named variables to other hosts. They are named either in a list or by -x,
 * and it refuses to run with both; a file of options counts as -x. */
static GStrv
forward_with_open_mpi(GStrv environment, const char *const *variables, const WeftPreload *preload,
                      GStrv command)
{
    g_autofree char *path = g_build_filename(preload->journals, "open-mpi.options", NULL);
    g_autofree char *names = g_strjoinv("\n-x ", (GStrv)variables);
    g_autofree char *options = g_strdup_printf("-x %s\n", names);

    /* Version 5 ignores that file, and has a list of patterns that conflicts with nothing. */
    environment = g_environ_setenv(environment, OPEN_MPI_5_PATTERNS, OPEN_MPI_5_DEFAULT, FALSE);
    for (const char *const *variable = variables; *variable; variable++)
        environment = add_to_list(environment, OPEN_MPI_5_PATTERNS, ",", *variable, FALSE);

    if (g_environ_getenv(environment, "OMPI_MCA_" OPEN_MPI_LIST)) {
        const char *delimiter = g_getenv("OMPI_MCA_" OPEN_MPI_LIST "_delimiter");

        for (const char *const *variable = variables; *variable; variable++)
            environment = add_to_list(environment, "OMPI_MCA_" OPEN_MPI_LIST,
                                      delimiter ? delimiter : ";", *variable, FALSE);
    } else if (!strpbrk(path, ",:") && !sets_list(command) &&
               g_file_set_contents(path, options, -1, NULL)) {
        environment =
            add_to_list(environment, "OMPI_MCA_mca_base_envar_file_prefix", ",", path, FALSE);
    }
    return environment;
}

/* After `sbatch --export=NONE`, or with a list, srun passes on only what this names. */
static GStrv
forward_with_slurm(GStrv environment, const char *const *variables)
{
    const char *exported = g_getenv(SLURM_LIST);

    if (!exported || g_ascii_strncasecmp(exported, "ALL", strlen("ALL")) == 0)
        return environment;
    if (g_ascii_strcasecmp(exported, "NONE") == 0)
        environment = g_environ_setenv(environment, SLURM_LIST, "", TRUE);
    for (const char *const *variable = variables; *variable; variable++)
        environment = add_to_list(environment, SLURM_LIST, ",", *variable, FALSE);
    return environment;
}

static GStrv
forward(GStrv environment, const WeftPreload *preload, GStrv command)
{
    const char *const variables[] = {"LD_PRELOAD",
                                     WEFT_VARIABLE_JOURNALS,
                                     WEFT_VARIABLE_OWNER,
                                     WEFT_VARIABLE_COLLECTOR,
                                     WEFT_VARIABLE_MAX_SIZE,
                                     WEFT_VARIABLE_COUNTERS,
                                     WEFT_VARIABLE_FUNCTIONS,
                                     WEFT_VARIABLE_MUTING,
                                     WEFT_VARIABLE_OPENMP,
                                     WEFT_VARIABLE_PACK,
                                     WEFT_VARIABLE_LATENCY,
                                     WEFT_VARIABLE_BANDWIDTH,
                                     WEFT_VARIABLE_TIMED,
                                     WEFT_VARIABLE_SCRATCH,
                                     WEFT_VARIABLE_EXCLUDE,
                                     WEFT_VARIABLE_KEEP_LAST,
                                     WEFT_VARIABLE_START_AFTER,
                                     WEFT_VARIABLE_DURATION,
                                     WEFT_VARIABLE_HANG_AFTER,
                                     WEFT_VARIABLE_SAMPLE,
                                     WEFT_VARIABLE_COMMAND,
                                     WEFT_VARIABLE_RECORDERS,
                                     "ASAN_OPTIONS",
                                     strpbrk(preload->library, SEPARATORS) ? "LD_LIBRARY_PATH"
                                                                           : NULL,
                                     NULL};

    return forward_with_open_mpi(forward_with_slurm(environment, variables), variables, preload,
                                 command);
}

gboolean
weft_preload_parse_network(WeftPreload *preload, const char *latency, const char *bandwidth,
                           GError **error)
{
    double seconds = 0;
    double rate = 0;

    if ((latency && !weft_values_parse_delay("--add-latency", latency, &seconds, error)) ||
        (bandwidth && !weft_values_parse_rate("--limit-bandwidth", bandwidth, &rate, error)))
        return FALSE;
    if (seconds * NS_PER_SECOND > WEFT_MAX_LATENCY_NS) {
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_VALUE,
                    _("--add-latency takes a time from 0 to a minute, not “%s”."), latency);
        return FALSE;
    }
    preload->is_slowed = latency || bandwidth;
    preload->latency_ns = (guint64)(seconds * NS_PER_SECOND + 0.5);
    preload->bandwidth = (guint64)rate;
    return TRUE;
}

static GStrv
set_network(GStrv environment, const WeftPreload *preload)
{
    g_autofree char *latency = g_strdup_printf("%" G_GUINT64_FORMAT, preload->latency_ns);
    g_autofree char *bandwidth = g_strdup_printf("%" G_GUINT64_FORMAT, preload->bandwidth);

    environment = g_environ_setenv(environment, WEFT_VARIABLE_LATENCY,
                                   preload->is_slowed ? latency : "", TRUE);
    environment = g_environ_setenv(environment, WEFT_VARIABLE_BANDWIDTH,
                                   preload->is_slowed ? bandwidth : "", TRUE);
    return g_environ_setenv(environment, WEFT_VARIABLE_TIMED, preload->is_timed ? "yes" : "no",
                            TRUE);
}

/* Without a @text, what the user has set stays. It is always there, for the launcher to pass on. */
static GStrv
set_text(GStrv environment, const char *variable, const char *text)
{
    return g_environ_setenv(environment, variable, text ? text : "", text != NULL);
}

static GStrv
set_number(GStrv environment, const char *variable, guint64 number)
{
    g_autofree char *text = number ? g_strdup_printf("%" G_GUINT64_FORMAT, number) : NULL;

    return set_text(environment, variable, text);
}

static char *
dup_command_line(GStrv command)
{
    GString *line = g_string_new(NULL);

    for (GStrv word = command; *word && line->len < MAX_COMMAND_LENGTH; word++) {
        g_autofree char *quoted = weft_text_dup_for_shell(*word);

        g_string_append_printf(line, "%s%s", word > command ? " " : "", quoted);
    }
    if (line->len > MAX_COMMAND_LENGTH)
        g_string_append(g_string_truncate(line, MAX_COMMAND_LENGTH), "...");
    return g_strdelimit(g_string_free(line, FALSE), "\n", ' ');
}

static GStrv
set_wishes(GStrv environment, const WeftPreload *preload)
{
    g_autofree char *recorders = weft_installation_dup_user_folder();

    environment = set_text(environment, WEFT_VARIABLE_COUNTERS, preload->counters);
    environment = set_text(environment, WEFT_VARIABLE_FUNCTIONS, preload->functions);
    environment = set_text(environment, WEFT_VARIABLE_SCRATCH, preload->scratch);
    environment = set_text(environment, WEFT_VARIABLE_EXCLUDE, preload->excluded);
    environment = set_number(environment, WEFT_VARIABLE_KEEP_LAST, preload->keep_last);
    environment = set_number(environment, WEFT_VARIABLE_START_AFTER, preload->start_after_ns);
    environment = set_number(environment, WEFT_VARIABLE_DURATION, preload->duration_ns);
    environment = set_number(environment, WEFT_VARIABLE_HANG_AFTER, preload->hang_after_ns);
    environment = set_number(environment, WEFT_VARIABLE_SAMPLE, preload->sample_period_ns);
    environment = g_environ_setenv(environment, WEFT_VARIABLE_RECORDERS, recorders, FALSE);
    environment = g_environ_setenv(environment, WEFT_VARIABLE_MUTING,
                                   preload->keeps_tiny ? "no" : "yes", preload->keeps_tiny);
    environment = g_environ_setenv(environment, WEFT_VARIABLE_OPENMP,
                                   preload->skips_openmp ? "no" : "yes", preload->skips_openmp);
    return g_environ_setenv(environment, WEFT_VARIABLE_PACK,
                            preload->packing ? preload->packing : "no", preload->packing != NULL);
}

GStrv
weft_preload_dup_environment(const WeftPreload *preload, GStrv command, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(preload->library);
    g_autofree char *name = g_path_get_basename(preload->library);
    g_autofree char *max_size = g_strdup_printf("%" G_GUINT64_FORMAT, preload->max_size);
    g_autofree char *line = dup_command_line(command);
    /* A path with a space is found by name. */
    const char *item = strpbrk(preload->library, SEPARATORS) ? name : preload->library;

    if (strpbrk(folder, ":;")) {
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_FAILED,
                    _("The recorder cannot be preloaded from “%s”, because that path has a colon "
                      "or semicolon."),
                    folder);
        return NULL;
    }

    /* First, so that it sees a call before a PMPI tool of the user's does. */
    GStrv environment = add_to_list(g_get_environ(), "LD_PRELOAD", ":", item, TRUE);
    add_to_arguments(command, item);
    if (item == name)
        environment = add_to_list(environment, "LD_LIBRARY_PATH", ":", folder, FALSE);
    /* AddressSanitizer would refuse to start behind any preloaded library. */
    environment = add_to_list(environment, "ASAN_OPTIONS", ":", "verify_asan_link_order=0", TRUE);
    environment = g_environ_setenv(environment, WEFT_VARIABLE_JOURNALS, preload->journals, TRUE);
    environment = g_environ_setenv(environment, WEFT_VARIABLE_OWNER, preload->owner, TRUE);
    /* The user may have emptied it, to have ranks exit as they would. */
    if (g_strcmp0(g_environ_getenv(environment, WEFT_VARIABLE_COLLECTOR), "") != 0)
        environment = g_environ_setenv(environment, WEFT_VARIABLE_COLLECTOR,
                                       preload->collector ? preload->collector : "", TRUE);
    environment = g_environ_setenv(environment, WEFT_VARIABLE_MAX_SIZE, max_size, TRUE);
    environment = set_text(environment, WEFT_VARIABLE_COMMAND, line);
    environment = set_network(set_wishes(environment, preload), preload);
    return preload->is_rank ? environment : forward(environment, preload, command);
}
