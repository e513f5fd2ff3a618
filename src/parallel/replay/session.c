#include "config.h"

#include "parallel/replay/session.h"

#include "parallel/replay/call-parser.h"
#include "parallel/replay/replay.h"
#include "parallel/replay/report.h"
#include "parallel/world.h"
#include "trace/error.h"

#include <glib/gi18n.h>

/* This rank is not known before MPI has started, so rank 0 speaks for all. */
static gboolean
asks_for_threads(WeftReplayPart *part)
{
    const WeftProcess *process = &part->model->processes[0];
    g_autoptr(WeftCallParser) parser =
        process->n_locations > 0 ? weft_call_parser_new(part, process->first_location) : NULL;
    g_auto(WeftReplayCall) call = {0};

    return parser && weft_call_parser_next(parser, &call) && call.function == WEFT_CALL_Init_thread;
}

static void
check_ranks(const WeftReplayPart *part, const char *path, GError **error)
{
    const guint32 n_ranks = part->model->n_ranks;

    if (n_ranks != weft_world_get_size())
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_VALUE,
                    ngettext("“%s” was recorded on %u rank, but this launch has %u. Start it with "
                             "“mpirun -n %u weft replay …”.",
                             "“%s” was recorded on %u ranks, but this launch has %u. Start it with "
                             "“mpirun -n %u weft replay …”.",
                             n_ranks),
                    path, n_ranks, weft_world_get_size(), n_ranks);
}

WeftReplayPart *
weft_replay_session_start(const char *path, GError **error)
{
    g_autoptr(WeftReplayPart) part = weft_part_open(path, error);

    weft_world_start(part && asks_for_threads(part));
    if (part) {
        weft_part_set_rank(part, weft_world_get_rank());
        check_ranks(part, path, error);
    }
    return weft_world_agree(error) ? g_steal_pointer(&part) : NULL;
}

gboolean
weft_replay_session_run(WeftReplayPart *part, const WeftReplayOptions *options, gboolean reports,
                        WeftReplayOutcome *outcome, GError **error)
{
    g_autoptr(WeftPlan) plan = weft_plan_new(part, options, error);
    WeftScratch scratch = {.is_kept = options->keeps_files};

    if (!plan)
        return FALSE;

    const gboolean is_done =
        weft_scratch_make(&scratch, options->scratch ? options->scratch : ".", plan->files,
                          options->is_only_io || !weft_replay_ledger_is_faithful(plan->ledger),
                          error) &&
        weft_replay_run(plan, &scratch, outcome, error);
    if (is_done && reports && part->rank == 0)
        weft_replay_report_print(plan, outcome, scratch.is_kept ? scratch.folder : NULL);
    scratch.is_kept &= is_done;
    weft_scratch_clear(&scratch);
    return is_done;
}
