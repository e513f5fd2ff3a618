#include "config.h"

#include "trace/packed/opening.h"

#include "trace/error.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

/* No model is smaller. */
#define LEAST_BYTES_PER_EVENT 6

static gboolean
explain(WeftPackStatus status, const char *path, GError **error)
{
    const char *format = _("The packed run “%s” is damaged.");

    if (status == WEFT_PACK_NEWER)
        format = _("“%s” was packed by a newer Weft, or is damaged; this one cannot read it.");
    else if (status == WEFT_PACK_CUT)
        format = _("The packed run “%s” is cut short.");
    else if (status == WEFT_PACK_TOO_LARGE)
        format = _("“%s” would unfold into more locations or columns than Weft allows.");
    else if (status == WEFT_PACK_NO_MEMORY)
        format = _("There is not enough memory to open “%s”.");
    g_set_error(error, WEFT_ERROR, WEFT_ERROR_DAMAGED, format, path);
    return FALSE;
}

gboolean
weft_packed_fail(const WeftArchive *archive, GError **error)
{
    return explain(WEFT_PACK_DAMAGED, archive->anchor_path, error);
}

static gboolean
check_limit(const WeftArchive *archive, GError **error)
{
    const char *wish = g_getenv(WEFT_VARIABLE_MAX_EVENTS);
    const guint64 size =
        MAX(archive->pack->n_events, archive->pack->n_values / WEFT_PACK_VALUES_PER_EVENT);
    guint64 limit = WEFT_USUAL_MAX_EVENTS;

    if (wish && *wish && !g_ascii_string_to_unsigned(wish, 10, 0, G_MAXINT64, &limit, NULL)) {
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_VALUE,
                    _("%s must be a whole number, not “%s”."), WEFT_VARIABLE_MAX_EVENTS, wish);
        return FALSE;
    }
    if (size <= limit)
        return TRUE;
    g_set_error(error, WEFT_ERROR, WEFT_ERROR_UNREADABLE,
                _("“%s” would unfold into %lu events, which is past the limit of %lu; the variable "
                  "%s sets another."),
                archive->anchor_path, (gulong)size, (gulong)limit, WEFT_VARIABLE_MAX_EVENTS);
    return FALSE;
}

gboolean
weft_packed_open(WeftArchive *archive, GError **error)
{
    const char *path = archive->anchor_path;
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);

    archive->file = descriptor < 0 ? NULL : g_mapped_file_new_from_fd(descriptor, FALSE, NULL);
    if (!archive->file)
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_UNREADABLE, _("Cannot read “%s”: %s."), path,
                    g_strerror(errno));
    if (descriptor >= 0)
        close(descriptor);
    if (!archive->file)
        return FALSE;

    archive->pack = g_new0(WeftPack, 1);

    const WeftPackStatus status =
        weft_pack_open(archive->pack, (const guint8 *)g_mapped_file_get_contents(archive->file),
                       g_mapped_file_get_length(archive->file));
    if (status != WEFT_PACK_OPENED)
        return explain(status, path, error);
    archive->creator = g_strdup(archive->pack->creator);
    return check_limit(archive, error);
}

gboolean
weft_packed_check_memory(const WeftArchive *archive, GError **error)
{
    guint64 memory = (guint64)sysconf(_SC_PHYS_PAGES) * (guint64)sysconf(_SC_PAGESIZE);
    struct rlimit limit;

    if (getrlimit(RLIMIT_AS, &limit) == 0)
        memory = MIN(memory, limit.rlim_cur);
    if (archive->pack->n_events <= memory / LEAST_BYTES_PER_EVENT)
        return TRUE;
    g_set_error(error, WEFT_ERROR, WEFT_ERROR_UNREADABLE,
                _("“%s” would unfold into %lu events, which is more than fit in the memory here."),
                archive->anchor_path, (gulong)archive->pack->n_events);
    return FALSE;
}
