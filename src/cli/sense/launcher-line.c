#include "config.h"

#include "cli/sense/launcher-line.h"

#include <string.h>

/* How many values follow, for the options whose values may be the names of programs too. */
static guint
count_values(const char *word)
{
    static const char *const doubles[] = {"mca", "gmca", "prtemca", "pmixmca", "env", "genv", NULL};
    static const char *const singles[] = {
        "map-by",   "rank-by",  "bind-to", "x", "H",         "host", "hosts",    "f",     "w", "p",
        "hostfile", "launcher", "J",       "A", "partition", "mpi",  "job-name", "iface", NULL};
    const char *name = word + strspn(word, "-");

    if (name == word)
        return 0;
    return g_strv_contains(doubles, name) ? 2 : (guint)g_strv_contains(singles, name);
}

static gboolean
is_launcher(const char *word)
{
    static const char *const starts[] = {"mpirun", "mpiexec", "orterun", "prterun", "srun"};
    g_autofree char *name = g_path_get_basename(word);

    for (guint i = 0; i < G_N_ELEMENTS(starts); i++) {
        if (g_str_has_prefix(name, starts[i]))
            return TRUE;
    }
    return FALSE;
}

/* 0 if there is no launcher. A launcher also looks for programs in the current folder. */
static guint
find_program(GStrv command)
{
    const guint length = g_strv_length(command);

    for (guint i = 1; i < length && is_launcher(command[0]); i += 1 + count_values(command[i])) {
        g_autofree char *found = command[i][0] == '-' ? NULL : g_find_program_in_path(command[i]);

        if (found || (g_file_test(command[i], G_FILE_TEST_IS_EXECUTABLE) &&
                      g_file_test(command[i], G_FILE_TEST_IS_REGULAR)))
            return i;
    }
    return 0;
}

GStrv
weft_launcher_line_dup_launcher(GStrv command)
{
    const guint length = find_program(command);
    GStrv words = g_new0(char *, length + 1);

    for (guint i = 0; i < length; i++)
        words[i] = g_strdup(command[i]);
    return words;
}

char *
weft_launcher_line_dup_name(GStrv command)
{
    return g_path_get_basename(command[find_program(command)]);
}
