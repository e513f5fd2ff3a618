#include "config.h"

#include "trace/error.h"

#include <glib/gi18n.h>

G_DEFINE_QUARK(weft - error - quark, weft_error)

gboolean
weft_failure_to_error(const WeftFailure *failure, GError **error)
{
    const char *cause =
        failure->error_number ? g_strerror(failure->error_number) : _("the OTF2 library failed");

    switch (failure->kind) {
    case WEFT_FAILURE_UNREADABLE:
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_UNREADABLE, _("Cannot read “%s”: %s."),
                    failure->path, cause);
        break;
    case WEFT_FAILURE_UNWRITABLE:
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_UNWRITABLE, _("Cannot write “%s”: %s."),
                    failure->path, cause);
        break;
    case WEFT_FAILURE_NOT_A_JOURNAL:
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_DAMAGED, _("The journal “%s” is damaged."),
                    failure->path);
        break;
    case WEFT_FAILURE_NEWER_FORMAT:
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_FAILED,
                    _("The journal “%s” needs a newer version of Weft."), failure->path);
        break;
    }
    return FALSE;
}
