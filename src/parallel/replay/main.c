/* The MPI program that `weft replay` becomes. It is built once for each MPI. */
#include "config.h"

#include "cli/installation.h"
#include "parallel/guard.h"
#include "parallel/replay/call-parser.h"
#include "parallel/replay/replay.h"
#include "parallel/replay/report.h"
#include "parallel/world.h"
#include "trace/error.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    EXIT_USAGE = 2,
};

static char *
parse(char **arguments, WeftReplayOptions *options)
{
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_auto(GStrv) rest = g_strdupv(arguments);

    g_option_context_add_main_entries(context, weft_replay_options_get_entries(options),
                                      GETTEXT_PACKAGE);
    if (!g_option_context_parse_strv(context, &rest, NULL) || !rest[1] ||
        !weft_replay_options_check(options, NULL))
        return NULL;
    return g_strdup(rest[g_strv_length(rest) - 1]);
}

/* This rank is not known before MPI has started, so rank 0 speaks for all. */
static gboolean
asks_for_threads(WeftPart *part)
{
    const WeftProcess *process = &part->model->processes[0];
    g_autoptr(WeftCallParser) parser =
        process->n_locations > 0 ? weft_call_parser_new(part, process->first_location) : NULL;
    g_auto(WeftReplayCall) call = {0};

    return parser && weft_call_parser_next(parser, &call) && call.function == WEFT_CALL_Init_thread;
}

static void
check_ranks(const WeftPart *part, const char *path, GError **error)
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

static gboolean
replay(WeftPart *part, const WeftReplayOptions *options, GError **error)
{
    g_autoptr(WeftPlan) plan = weft_plan_new(part, options, error);
    WeftScratch scratch = {.is_kept = options->keeps_files};
    WeftReplayOutcome outcome;

    if (!plan)
        return FALSE;

    const gboolean is_done =
        weft_scratch_make(&scratch, options->scratch ? options->scratch : ".", plan->files,
                          options->is_only_io || !weft_ledger_is_faithful(plan->ledger), error) &&
        weft_replay_run(plan, &scratch, &outcome, error);
    if (is_done && part->rank == 0)
        weft_replay_report_print(plan, &outcome, scratch.is_kept ? scratch.folder : NULL);
    scratch.is_kept &= is_done;
    weft_scratch_clear(&scratch);
    return is_done;
}

int
main(int argc, char **argv)
{
    g_auto(WeftReplayOptions) options = {0};
    g_autoptr(GError) error = NULL;

    weft_installation_set_up_locale();

    g_autofree char *path = parse(argv, &options);
    if (!path) {
        weft_guard_print("", _("This program is started by “weft replay”."));
        return EXIT_USAGE;
    }

    g_autoptr(WeftPart) part = weft_part_open(path, &error);
    weft_world_start(part && asks_for_threads(part));
    if (part) {
        weft_part_set_rank(part, weft_world_get_rank());
        check_ranks(part, path, &error);
    }

    gboolean is_done = weft_world_agree(&error) && part && replay(part, &options, &error);
    if (is_done && (fflush(stdout) != 0 || ferror(stdout))) {
        g_set_error(&error, WEFT_ERROR, WEFT_ERROR_UNWRITABLE, _("Cannot write the output: %s."),
                    g_strerror(errno));
        is_done = FALSE;
    }
    if (!is_done && weft_world_get_rank() == 0)
        weft_guard_print("", error->message);
    weft_world_finish();
    return is_done ? EXIT_SUCCESS : EXIT_FAILURE;
}
