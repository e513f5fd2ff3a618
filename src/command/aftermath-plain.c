/* For programs that cannot read a trace: it names the command that can. */
#include "config.h"

#include "command/aftermath.h"

#include "command/command.h"
#include "journal/thread-format.h"

#include <glib/gi18n.h>

void
weft_aftermath_tell_size(const WeftOutcome *outcome, guint64 size)
{
    if (weft_omissions_have_totals(&outcome->omissions))
        weft_command_tell(
            _("Only totals were kept; “weft info” says how large the trace would have been."));
}

void
weft_aftermath_tell_hang(const char *folder)
{
    weft_command_tell(_("“weft report” of a full Weft says who waits for whom in “%s”."), folder);
}
