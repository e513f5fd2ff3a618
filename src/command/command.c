#include "config.h"

#include "command/command.h"

#include "command/guest.h"
#include "command/installation.h"
#include "trace/text.h"

#include <glib/gi18n.h>
#include <signal.h>
#include <stdio.h>

G_GNUC_PRINTF(2, 0)
static void
print_line(const char *prefix, const char *format, va_list arguments)
{
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    g_autofree char *printable = weft_text_dup_printable(text);

    fprintf(stderr, "weft: %s%s\n", prefix, printable);
}

#define PRINT_LINE(prefix, format)                                                                 \
    G_STMT_START                                                                                   \
    {                                                                                              \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        print_line(prefix, format, arguments);                                                     \
        va_end(arguments);                                                                         \
    }                                                                                              \
    G_STMT_END

WeftExit
weft_command_fail(const char *format, ...)
{
    PRINT_LINE("", format);
    return WEFT_EXIT_FAILURE;
}

WeftExit
weft_command_fail_usage(const char *format, ...)
{
    PRINT_LINE("", format);
    return WEFT_EXIT_USAGE;
}

void
weft_command_warn(const char *format, ...)
{
    PRINT_LINE(_("warning: "), format);
}

void
weft_command_tell(const char *format, ...)
{
    PRINT_LINE("", format);
}

static void
add_names(GPtrArray *names, const GOptionEntry *options)
{
    for (; options && options->long_name; options++) {
        if (!(options->flags & G_OPTION_FLAG_HIDDEN))
            g_ptr_array_add(names, g_strdup(options->long_name));
    }
}

/* The option that the first unknown one was meant to be, or NULL. */
static char *
dup_suggestion(const WeftCommand *command, char **arguments, const GOptionEntry *options)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);

    g_ptr_array_add(names, g_strdup("help"));
    add_names(names, options);
    add_names(names, command->reads_traces ? weft_guest_get_entries() : NULL);
    g_ptr_array_add(names, NULL);
    for (; *arguments && !g_str_equal(*arguments, "--"); arguments++) {
        if (!g_str_has_prefix(*arguments, "--"))
            continue;

        g_autofree char *typed = g_strndup(*arguments + 2, strcspn(*arguments + 2, "="));
        const char *const *name = (const char *const *)names->pdata;
        while (*name && !g_str_equal(*name, typed))
            name++;
        if (!*name)
            return g_strdup(weft_text_find_nearest(typed, (const char *const *)names->pdata));
    }
    return NULL;
}

GStrv
weft_command_parse(const WeftCommand *command, char **arguments, const GOptionEntry *options,
                   gboolean takes_command)
{
    g_autoptr(GOptionContext) context = g_option_context_new(_(command->operands));
    g_autofree char *name = g_strconcat("weft ", command->name, NULL);
    g_autofree char *example = g_strdup_printf("%s\n  %s\n", _("Example:"), command->example);
    g_auto(GStrv) rest = g_strdupv(arguments);
    g_autoptr(GError) error = NULL;

    g_set_prgname(name);
    g_option_context_set_summary(context, _(command->summary));
    g_option_context_set_description(context, example);
    g_option_context_set_strict_posix(context, takes_command);
    if (options)
        g_option_context_add_main_entries(context, options, GETTEXT_PACKAGE);
    if (command->reads_traces) {
        g_option_context_add_main_entries(context, weft_guest_get_entries(), GETTEXT_PACKAGE);
        /* A limit on the size of files is then a failure to write like any other. */
        signal(SIGXFSZ, SIG_IGN);
    }
    if (!g_option_context_parse_strv(context, &rest, &error) ||
        (command->reads_traces && !weft_guest_settle(&error))) {
        g_autofree char *meant = dup_suggestion(command, arguments, options);

        if (error->domain == G_OPTION_ERROR && meant)
            weft_command_fail_usage(_("%s; did you mean --%s?"), error->message, meant);
        else if (error->domain == G_OPTION_ERROR)
            weft_command_fail_usage(_("%s; “%s --help” lists the options."), error->message, name);
        else
            weft_command_fail_usage("%s", error->message);
        return NULL;
    }
    for (const GOptionEntry *option = options; option && option->long_name; option++) {
        if (g_str_equal(option->long_name, "json") && *(gboolean *)option->arg_data)
            weft_installation_leave_locale();
    }
    return g_strdupv(rest + (g_strcmp0(rest[1], "--") == 0 ? 2 : 1));
}

char *
weft_command_parse_path(const WeftCommand *command, char **arguments, const GOptionEntry *options)
{
    g_auto(GStrv) operands = weft_command_parse(command, arguments, options, FALSE);

    if (!operands)
        return NULL;
    if (!operands[0])
        weft_command_fail_usage(_("Name a trace, as in “%s”."), command->example);
    else if (operands[1])
        weft_command_fail_usage(_("“weft %s” takes one trace, but “%s” follows it."), command->name,
                                operands[1]);
    else
        return g_strdup(operands[0]);
    return NULL;
}

GOptionEntry
weft_command_get_timing_option(char **text)
{
    return (GOptionEntry){
        "timing",  0,
        0,         G_OPTION_ARG_STRING,
        text,      N_("What to pack of the times: summary (the default) or exact"),
        N_("KIND")};
}

gboolean
weft_command_parse_timing(const char *text, gboolean *is_exact)
{
    *is_exact = text && g_ascii_strcasecmp(text, "exact") == 0;
    if (!text || *is_exact || g_ascii_strcasecmp(text, "summary") == 0)
        return TRUE;
    weft_command_fail_usage(_("--timing takes summary or exact, not “%s”."), text);
    return FALSE;
}

void
weft_command_catch_endings(void (*handler)(int signal))
{
    static const int signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};

    for (guint i = 0; i < G_N_ELEMENTS(signals); i++) {
        struct sigaction before;

        if (sigaction(signals[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(signals[i],
                      &(struct sigaction){.sa_handler = handler, .sa_flags = SA_RESTART}, NULL);
    }
}
