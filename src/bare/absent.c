/* What the code of `weft record` and `weft recover` asks of the parts that are not built. */
#include "config.h"

#include "command/guest.h"
#include "trace/allowance.h"
#include "trace/error.h"
#include "trace/packed/refolding.h"

#include <glib/gi18n.h>
#include <sched.h>

const GOptionEntry *
weft_guest_get_entries(void)
{
    static const GOptionEntry none[] = {{0}};

    return none;
}

gboolean
weft_guest_settle(GError **error)
{
    return TRUE;
}

guint
weft_allowance_count_threads(void)
{
    cpu_set_t allowed;

    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (guint)CPU_COUNT(&allowed) : 1;
}

static gboolean
refuse(GError **error)
{
    g_set_error_literal(error, WEFT_ERROR, WEFT_ERROR_FAILED,
                        _("This Weft has only the recorder; a run of --pack or --summary is "
                          "finished by a full one."));
    return FALSE;
}

gboolean
weft_refolding_add(const WeftMergedProcess *process, const WeftByteReader *answers,
                   const char *staging, WeftBundle *report, GError **error)
{
    return refuse(error);
}

gboolean
weft_refolding_write(const WeftBundle *reports, WeftJournalPacking kind, const char *staging,
                     GError **error)
{
    return refuse(error);
}
