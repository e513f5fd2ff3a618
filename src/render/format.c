#include "config.h"

#include "render/format.h"

#include "trace/error.h"

#include <glib/gi18n.h>

static const char *const endings[WEFT_N_FORMATS] = {".png", ".svg", ".pdf",  ".csv",   ".dot",
                                                    ".gif", ".mp4", ".webm", ".frames"};

static gboolean
suits(WeftFormat format, const WeftView *view)
{
    return !view ||
           (format == WEFT_FORMAT_CSV   ? view->write_table != NULL
            : format == WEFT_FORMAT_DOT ? view->write_dot != NULL
                                        : !weft_format_is_film(format) || weft_view_moves(view));
}

gboolean
weft_format_find(const char *path, const WeftView *view, WeftFormat *format, GError **error)
{
    const char *ending = strrchr(path, '.');
    g_autoptr(GString) choices = g_string_new(NULL);

    for (*format = 0; *format < WEFT_N_FORMATS; ++*format) {
        if (suits(*format, view))
            g_string_append_printf(choices, "%s%s", choices->len ? ", " : "", endings[*format]);
        if (!ending || g_ascii_strcasecmp(ending, endings[*format]) != 0)
            continue;
        if (suits(*format, view))
            return TRUE;
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_VALUE,
                    *format == WEFT_FORMAT_CSV ? _("Cannot write “%s”: the %s view has no table.")
                    : *format == WEFT_FORMAT_DOT
                        ? _("Cannot write “%s”: the %s view has no DOT form; the graph view has.")
                        : _("Cannot write “%s”: the %s view does not move, so it makes no film."),
                    path, view->name);
        return FALSE;
    }
    g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_VALUE, _("The name “%s” must end in one of %s."),
                path, choices->str);
    return FALSE;
}

const char *
weft_format_get_ending(WeftFormat format)
{
    return endings[format];
}

char *
weft_format_dup_renamed(const char *path, WeftFormat format)
{
    return g_strdup_printf("%.*s%s", (int)(strrchr(path, '.') - path), path, endings[format]);
}
