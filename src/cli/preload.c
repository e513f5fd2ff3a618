#include "config.h"

#include "cli/preload.h"

#include "journal/folder.h"
#include "trace/error.h"

#include <glib/gi18n.h>
#include <string.h>

/* The dynamic linker splits LD_PRELOAD at these, and knows no way to quote them. */
#define SEPARATORS " :"

static GStrv
add_to_list(GStrv environment, const char *variable, const char *item, gboolean is_first)
{
    const char *old = g_environ_getenv(environment, variable);
    g_autofree char *list =
        !old || !*old ? g_strdup(item)
                      : g_strjoin(":", is_first ? item : old, is_first ? old : item, NULL);

    return g_environ_setenv(environment, variable, list, TRUE);
}

GStrv
weft_preload_dup_environment(const char *library, const char *journals, const char *owner,
                             GError **error)
{
    g_autofree char *folder = g_path_get_dirname(library);
    g_autofree char *name = g_path_get_basename(library);
    GStrv environment = g_get_environ();

    if (strpbrk(folder, ":;")) {
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_FAILED,
                    _("The recorder cannot be preloaded from “%s”, because that path has a colon "
                      "or semicolon."),
                    folder);
        g_strfreev(environment);
        return NULL;
    }

    /* First, so that it sees a call before a PMPI tool of the user's does. A path with a space is
     * found by name. */
    if (strpbrk(library, SEPARATORS))
        environment = add_to_list(environment, "LD_LIBRARY_PATH", folder, FALSE);
    environment =
        add_to_list(environment, "LD_PRELOAD", strpbrk(library, SEPARATORS) ? name : library, TRUE);
    /* AddressSanitizer would refuse to start behind any preloaded library. */
    environment = add_to_list(environment, "ASAN_OPTIONS", "verify_asan_link_order=0", TRUE);
    environment = g_environ_setenv(environment, WEFT_VARIABLE_JOURNALS, journals, TRUE);
    return g_environ_setenv(environment, WEFT_VARIABLE_OWNER, owner, TRUE);
}
