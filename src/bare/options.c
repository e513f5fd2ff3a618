/* The options of a command, through getopt. */
#include "config.h"

#include "bare/glib.h"

#include <getopt.h>
#include <glib/gi18n.h>
#include <stdio.h>

enum {
    /* What getopt returns for the first entry's long name. */
    FIRST_LONG = 256,
    HELP_WIDTH = 26,
};

struct GOptionContext {
    const char *operands;
    const char *summary;
    const char *description;
    const GOptionEntry *entries;
    guint n_entries;
    gboolean is_strict;
};

static char *program_name;

G_DEFINE_QUARK(option, weft_bare_option)

void
g_set_prgname(const char *name)
{
    free(program_name);
    program_name = g_strdup(name);
}

GOptionContext *
g_option_context_new(const char *operands)
{
    GOptionContext *context = g_new0(GOptionContext, 1);

    context->operands = operands;
    return context;
}

void
g_option_context_set_summary(GOptionContext *context, const char *summary)
{
    context->summary = summary;
}

void
g_option_context_set_description(GOptionContext *context, const char *description)
{
    context->description = description;
}

void
g_option_context_set_strict_posix(GOptionContext *context, gboolean is_strict)
{
    context->is_strict = is_strict;
}

void
g_option_context_add_main_entries(GOptionContext *context, const GOptionEntry *entries,
                                  const char *domain)
{
    context->entries = entries;
    for (context->n_entries = 0; entries[context->n_entries].long_name;)
        context->n_entries++;
}

static void
print_help(const GOptionContext *context)
{
    printf("%s\n  %s [OPTION…] %s\n\n%s\n\n", _("Usage:"), program_name, context->operands,
           context->summary);
    for (guint i = 0; i < context->n_entries; i++) {
        const GOptionEntry *entry = &context->entries[i];
        const char letter[] = {entry->short_name ? '-' : '\0', entry->short_name, ',', ' ', '\0'};
        g_autofree char *usage =
            g_strconcat(letter, "--", entry->long_name, entry->arg_description ? "=" : NULL,
                        entry->arg_description ? _(entry->arg_description) : NULL, NULL);

        if (!(entry->flags & G_OPTION_FLAG_HIDDEN))
            printf("  %-*s %s\n", HELP_WIDTH, usage, _(entry->description));
    }
    printf("\n%s", context->description);
}

static void
take(const GOptionEntry *entry, const char *value)
{
    if (entry->arg == G_OPTION_ARG_NONE) {
        *(gboolean *)entry->arg_data = TRUE;
    } else if (entry->arg == G_OPTION_ARG_STRING_ARRAY) {
        GStrv *list = entry->arg_data;
        const guint length = *list ? g_strv_length(*list) : 0;

        *list = weft_bare_check(realloc(*list, (length + 2) * sizeof **list));
        (*list)[length] = g_strdup(value);
        (*list)[length + 1] = NULL;
    } else {
        weft_bare_free_at(entry->arg_data);
        *(char **)entry->arg_data = g_strdup(value);
    }
}

gboolean
g_option_context_parse_strv(GOptionContext *context, GStrv *arguments, GError **error)
{
    GStrv words = *arguments;
    const int count = (int)g_strv_length(words);
    g_autofree struct option *longs = g_new0(struct option, context->n_entries + 2);
    GString *list = g_string_new(context->is_strict ? "+:h" : ":h");

    longs[context->n_entries] = (struct option){"help", no_argument, NULL, 'h'};
    for (guint i = 0; i < context->n_entries; i++) {
        const GOptionEntry *entry = &context->entries[i];

        longs[i] = (struct option){entry->long_name, entry->arg != G_OPTION_ARG_NONE, NULL,
                                   FIRST_LONG + (int)i};
        if (entry->short_name)
            g_string_append_printf(list, "%c%s", entry->short_name, longs[i].has_arg ? ":" : "");
    }

    g_autofree char *shorts = g_string_free(list, FALSE);
    optind = 0;
    for (int found; (found = getopt_long(count, words, shorts, longs, NULL)) != -1;) {
        if (found == 'h') {
            print_help(context);
            exit(EXIT_SUCCESS);
        }
        if (found == ':' || found == '?') {
            g_set_error(error, G_OPTION_ERROR, 0,
                        found == ':' ? _("Missing argument for %s") : _("Unknown option %s"),
                        words[MAX(optind - 1, 1)]);
            return FALSE;
        }
        for (guint i = 0; i < context->n_entries; i++) {
            if (found == longs[i].val || found == context->entries[i].short_name)
                take(&context->entries[i], optarg);
        }
    }
    for (int i = 1; i < optind; i++)
        free(words[i]);
    memmove(words + 1, words + optind, (gsize)(count - optind + 1) * sizeof *words);
    return TRUE;
}
