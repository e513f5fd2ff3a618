/* `weft add-mpi` */
#include "config.h"

#include "cli/preload.h"
#include "cli/subcommands.h"
#include "command/command.h"
#include "command/installation.h"
#include "instrument/added-mpi.h"
#include "trace/files.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    FOLDER_MODE = 0777,
    /* The lines that the probe writes. */
    LIBRARY = 0,
    FAMILY,
    VERSION_LINE,
    N_LINES,
};

typedef struct {
    const char *compiler;
    const char *sources;
    const char *destination;
    const char *work; /* A folder in the destination. */
} Build;

/* What it prints goes to the user. */
static gboolean
succeeds(char *const *words)
{
    pid_t child;
    int status;
    const int error_number = posix_spawnp(&child, words[0], NULL, NULL, words, environ);

    if (error_number != 0)
        weft_command_fail(_("Cannot run “%s”: %s."), words[0], g_strerror(error_number));
    return error_number == 0 && waitpid(child, &status, 0) == child && status == 0;
}

/* @flags end in NULL. */
static gboolean
compile(const Build *build, const GPtrArray *files, const char *output, const char *const *flags)
{
    const char *const first[] = {build->compiler, "-std=gnu11", "-O2", "-w", "-I",
                                 build->sources,  "-o",         output};
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);

    for (guint i = 0; i < G_N_ELEMENTS(first); i++)
        g_ptr_array_add(words, g_strdup(first[i]));
    for (guint i = 0; i < files->len; i++)
        g_ptr_array_add(words, g_strdup(files->pdata[i]));
    for (; *flags; flags++)
        g_ptr_array_add(words, g_strdup(*flags));
    g_ptr_array_add(words, NULL);
    return succeeds((char *const *)words->pdata);
}

/* Complains and returns NULL if it fails. */
static GStrv
probe(const Build *build)
{
    g_autofree char *folder = g_build_filename(build->sources, "instrument", NULL);
    g_autoptr(GPtrArray) files = weft_files_list(folder, "", ".c");
    g_autofree char *program = g_build_filename(build->work, "probe", NULL);
    g_autofree char *answer = g_build_filename(build->work, "answer", NULL);
    g_autofree char *text = NULL;

    if (!compile(build, files, program, (const char *[]){"-ldl", NULL})) {
        weft_command_fail(
            _("“%s” cannot build an MPI program; name the C compiler of an MPI 3, such as mpicc."),
            build->compiler);
        return NULL;
    }
    if (!succeeds((char *[]){program, answer, NULL}) ||
        !g_file_get_contents(answer, &text, NULL, NULL)) {
        weft_command_fail(
            _("A program built by “%s” does not run here; load that MPI’s module first."),
            build->compiler);
        return NULL;
    }

    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    if (g_strv_length(lines) >= N_LINES && *lines[LIBRARY])
        return g_steal_pointer(&lines);
    weft_command_fail(_("“%s” links its MPI statically, and Weft records only a shared one."),
                      build->compiler);
    return NULL;
}

static gboolean
build_adapter(const Build *build, const char *output)
{
    static const char *const folders[] = {"base", "instrument/mpi", "instrument/mpi/slow"};
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);

    for (guint i = 0; i < G_N_ELEMENTS(folders); i++) {
        g_autofree char *folder = g_build_filename(build->sources, folders[i], NULL);
        g_autoptr(GPtrArray) found = weft_files_list(folder, "", ".c");

        for (guint j = 0; j < found->len; j++)
            g_ptr_array_add(files, g_strdup(found->pdata[j]));
    }

    /* Not every compiler optimises across files, which makes each call cheaper. */
    const char *const flags[] = {
        "-flto=auto", "-shared", "-fPIC", "-pthread", "-fexceptions", "-fvisibility=hidden", NULL};
    return compile(build, files, output, flags) || compile(build, files, output, flags + 1);
}

/* It also serves other libraries of its family, unless Weft was built for that. */
static gboolean
install(const Build *build, const char *built, GStrv lines)
{
    char name[NAME_MAX];
    char family_name[NAME_MAX];

    weft_added_mpi_name_exact(lines[LIBRARY], name);
    weft_added_mpi_name_family(lines[FAMILY], family_name);

    g_autofree char *path = g_build_filename(build->destination, name, NULL);
    g_autofree char *link = g_build_filename(build->work, "link", NULL);
    g_autofree char *family_path = g_build_filename(build->destination, family_name, NULL);
    return g_rename(built, path) == 0 &&
           (!*lines[FAMILY] || (symlink(name, link) == 0 && g_rename(link, family_path) == 0));
}

static WeftExit
add(const Build *build)
{
    g_auto(GStrv) lines = probe(build);
    g_autofree char *built = g_build_filename(build->work, "adapter.so", NULL);

    if (!lines)
        return WEFT_EXIT_FAILURE;
    lines[VERSION_LINE][strcspn(lines[VERSION_LINE], ",")] = '\0';
    for (char *gap; (gap = strstr(g_strdelimit(lines[VERSION_LINE], "\t", ' '), "  "));)
        memmove(gap, gap + 1, strlen(gap));
    weft_command_tell(_("Building a recorder for %s, in “%s”…"), lines[VERSION_LINE],
                      lines[LIBRARY]);
    if (!build_adapter(build, built))
        return weft_command_fail(_("“%s” cannot build the recorder."), build->compiler);
    if (!install(build, built, lines))
        return weft_command_fail(_("Cannot write into “%s”: %s."), build->destination,
                                 g_strerror(errno));
    weft_command_tell(_("The recorder is in “%s”; “weft record” will choose it by itself."),
                      build->destination);
    return WEFT_EXIT_SUCCESS;
}

static int
run(const WeftCommand *command, char **arguments)
{
    gboolean is_for_user = FALSE;
    const GOptionEntry options[] = {
        {"user", 0, 0, G_OPTION_ARG_NONE, &is_for_user,
         N_("Add it only for you, as happens anyway if the installation is not yours"), NULL},
        {0},
    };
    g_auto(GStrv) operands = weft_command_parse(command, arguments, options, FALSE);
    g_autofree char *sources = weft_installation_dup_adapter_folder();
    g_autofree char *library = weft_installation_dup_library(WEFT_RECORDER_LIBRARY);

    if (!operands)
        return WEFT_EXIT_USAGE;
    if (g_strv_length(operands) != 1)
        return weft_command_fail_usage(_("Name one MPI’s C compiler, as in “%s”."),
                                       command->example);
    if (!sources || !library)
        return weft_command_fail(_("The recorder’s sources are missing from this installation."));

    g_autofree char *own = g_path_get_dirname(library);
    g_autofree char *destination =
        is_for_user || access(own, W_OK) != 0 ? weft_installation_dup_user_folder() : g_strdup(own);
    g_autofree char *work = g_build_filename(destination, ".building-XXXXXX", NULL);
    if (g_mkdir_with_parents(destination, FOLDER_MODE) != 0 || !mkdtemp(work))
        return weft_command_fail(_("Cannot write into “%s”: %s."), destination, g_strerror(errno));

    const WeftExit status = add(&(Build){operands[0], sources, destination, work});
    weft_files_remove_tree(work);
    return status;
}

const WeftCommand weft_add_mpi_command = {
    .name = "add-mpi",
    .operands = N_("MPICC"),
    .summary = N_("Build a recorder for another MPI"),
    .example = "weft add-mpi /opt/mpich/bin/mpicc",
    .run = run,
};
