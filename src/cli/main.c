#include "config.h"

#include "cli/subcommands.h"
#include "command/command.h"
#include "command/installation.h"
#include "trace/text.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <stdio.h>

static const WeftCommand *const commands[] = {
#ifdef WEFT_BARE
    &weft_record_command,
    &weft_recover_command,
#else
    &weft_view_command,    &weft_record_command, &weft_recover_command, &weft_report_command,
    &weft_compare_command, &weft_index_command,  &weft_info_command,    &weft_dump_command,
    &weft_export_command,  &weft_pack_command,   &weft_unpack_command,  &weft_replay_command,
    &weft_load_command,    &weft_sense_command,  &weft_predict_command,
#endif
    &weft_add_mpi_command,
};

static const WeftCommand *
find_command(const char *name)
{
    for (guint i = 0; i < G_N_ELEMENTS(commands); i++) {
        if (g_str_equal(commands[i]->name, name))
            return commands[i];
    }
    return NULL;
}

static WeftExit
print_help(void)
{
    const gboolean has_window = find_command("view") != NULL;

    printf("%s\n\n", _("Weft records MPI programs, and shows what they did."));
    printf("%s\n%s  weft COMMAND [OPTION…]\n\n%s\n", _("Usage:"),
           has_window ? "  weft [TRACE]\n" : "", _("Commands:"));
    for (guint i = 0; i < G_N_ELEMENTS(commands); i++)
        printf("  %-9s%s\n", commands[i]->name, _(commands[i]->summary));
    printf("\n%s\n  %s\n%s\n", _("Example:"), weft_record_command.example,
           has_window ? "  weft weft-trace\n" : "");
    printf("%s\n", _("“weft COMMAND --help” lists a command’s options."));
    return WEFT_EXIT_SUCCESS;
}

static WeftExit
refuse_word(const char *word)
{
    const char *names[G_N_ELEMENTS(commands) + 3] = {"help", "version"};

    for (guint i = 0; i < G_N_ELEMENTS(commands); i++)
        names[i + 2] = commands[i]->name;

    const char *nearest = weft_text_find_nearest(word, names);
    if (nearest)
        return weft_command_fail_usage(
            _("“%s” is neither a command nor a trace; did you mean “weft %s”?"), word, nearest);
    return weft_command_fail_usage(
        _("“%s” is neither a command nor a trace; “weft --help” lists the commands."), word);
}

static int
print_help_on(char *word)
{
    const WeftCommand *command = find_command(word);
    char option[] = "--help";

    return command ? command->run(command, (char *[]){word, option, NULL}) : (int)print_help();
}

/* With or without dashes. A trace of that name comes first. */
static gboolean
is_word(const char *given, const char *word)
{
    return given && (g_str_has_prefix(given, "--")
                         ? g_str_equal(given + 2, word)
                         : g_str_equal(given, word) && !g_file_test(given, G_FILE_TEST_EXISTS));
}

static int
dispatch(char **arguments)
{
    const char *first = arguments[1];
    const WeftCommand *command = first ? find_command(first) : NULL;

    if (command)
        return command->run(command, arguments + 1);
    if (is_word(first, "version")) {
        puts("weft " PACKAGE_VERSION);
        return WEFT_EXIT_SUCCESS;
    }
    if (g_strcmp0(first, "--help") == 0 || g_strcmp0(first, "-h") == 0 ||
        g_strcmp0(first, "help") == 0)
        return arguments[2] ? print_help_on(arguments[2]) : (int)print_help();
    if (first && g_str_has_prefix(first, "--") &&
        weft_text_find_nearest(first + 2, (const char *[]){"version", NULL}))
        return weft_command_fail_usage(_("Unknown option %s; did you mean --version?"), first);

    if (!find_command("view"))
        return weft_command_fail_usage(
            _("This Weft has only the recorder, with the commands record, recover and "
              "add-mpi; open traces with a full one."));

    /* A plain word that names no file was meant as a command. */
    if (first && first[0] != '-' && !strpbrk(first, "/.") &&
        !g_file_test(first, G_FILE_TEST_EXISTS))
        return refuse_word(first);
    return commands[0]->run(commands[0], arguments);
}

int
main(int argc, char **argv)
{
    weft_installation_set_up_locale();

    int status = dispatch(argv);
    if (fflush(stdout) != 0 || ferror(stdout))
        return weft_command_fail(_("Cannot write the output: %s."), g_strerror(errno));
    return status;
}
