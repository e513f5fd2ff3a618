#include "config.h"

#include "command/installation.h"

#include <glib/gi18n.h>
#include <langinfo.h>
#include <locale.h>
#include <stdlib.h>

/* The first of these that holds @name: a folder of the build, the same place relative to the
 * program as was configured, or the configured place itself. */
static char *
find(const char *built, const char *configured, const char *name)
{
    g_autofree char *program = realpath("/proc/self/exe", NULL);
    g_autofree char *here = program ? g_path_get_dirname(program) : g_strdup(WEFT_BINDIR);
    g_autofree char *prefix = g_path_get_dirname(WEFT_BINDIR);
    const char *relative =
        g_str_has_prefix(configured, prefix) ? configured + strlen(prefix) : configured;
    g_autofree char *in_build = g_build_filename(here, built, name, NULL);
    g_autofree char *moved = g_build_filename(here, "..", relative, name, NULL);
    g_autofree char *fixed = g_build_filename(configured, name, NULL);
    char *found = realpath(in_build, NULL);

    if (!found)
        found = realpath(moved, NULL);
    return found ? found : realpath(fixed, NULL);
}

char *
weft_installation_dup_program(const char *name)
{
    return find(".", WEFT_BINDIR, name);
}

char *
weft_installation_dup_library(const char *name)
{
    return find(".libs", WEFT_PKGLIBDIR, name);
}

char *
weft_installation_dup_schema_folder(void)
{
    g_autofree char *file = find("data", WEFT_SCHEMADIR, "gschemas.compiled");

    return file ? g_path_get_dirname(file) : NULL;
}

char *
weft_installation_dup_adapter_folder(void)
{
    return find(".", WEFT_PKGDATADIR, "adapter");
}

char *
weft_installation_dup_user_folder(void)
{
    return g_build_filename(g_get_user_data_dir(), "weft", "recorders", NULL);
}

void
weft_installation_set_up_locale(void)
{
    g_autofree char *folder = find("locale", WEFT_LOCALEDIR, ".");

    setlocale(LC_ALL, "");
    /* Batch jobs often run in the C locale, in which GLib would print "?" for each quotation mark.
     */
    if (!g_str_equal(nl_langinfo(CODESET), "UTF-8"))
        setlocale(LC_CTYPE, "C.UTF-8");
    bindtextdomain(GETTEXT_PACKAGE, folder ? folder : WEFT_LOCALEDIR);
    bind_textdomain_codeset(GETTEXT_PACKAGE, "UTF-8");
    textdomain(GETTEXT_PACKAGE);
}
