#include "config.h"

#include "parallel/replay/plan.h"

#include "parallel/guard.h"
#include "parallel/replay/payload.h"
#include "parallel/replay/size-exchange.h"
#include "parallel/world.h"
#include "trace/error.h"

#include <glib/gi18n.h>
#include <string.h>

enum {
    /* By default a call may take this many times the whole run, and then this much longer. */
    TIMEOUT_FACTOR = 20,
    TIMEOUT_SPARE_S = 60,
    /* At least what MPI_BSEND_OVERHEAD and alignment take in any MPI. */
    BUFFERED_OVERHEAD = 512,
    /* An unused tag is looked for among this many. They lie below the largest, which programs like.
     */
    N_CANDIDATE_TAGS = 64,
    CANDIDATE_DISTANCE = 1021,
};

/* What is under way in a window, and needs a later call to end it. */
typedef enum {
    EPOCH_IS_FENCED = 1 << 0,
    EPOCH_AWAITS_FENCE = 1 << 1,
    EPOCH_EXPOSES = 1 << 2,
    EPOCH_APPROACHES = 1 << 3,
} EpochTraits;

typedef struct {
    WeftPlan *plan;
    WeftSizeExchange exchange;
    guint64 taken_tags;     /* A bit for each candidate. */
    guint64 largest_copied; /* that MPI may want memory of its own for */
    WeftIdMap epochs;       /* From each window that exists to its EpochTraits. */
    gboolean has_pause;
} Scan;

gint32
weft_plan_fold_tag(gint32 tag)
{
    const gint32 largest = weft_world_get_largest_tag();

    return tag > largest ? tag % (largest + 1) : tag;
}

WeftSendMode
weft_plan_get_send_mode(const WeftPlan *plan, const WeftAction *send)
{
    /* What made sure that its receive was posted may be among the calls that are left out. */
    if (send->mode == WEFT_SEND_READY && !weft_replay_ledger_is_faithful(plan->ledger))
        return WEFT_SEND_STANDARD;
    return send->mode == WEFT_SEND_STANDARD && plan->options->buffers_sends ? WEFT_SEND_BUFFERED
                                                                            : send->mode;
}

static gint32
get_first_candidate(void)
{
    return weft_world_get_largest_tag() - CANDIDATE_DISTANCE;
}

static void
note_sizes(WeftPlan *plan, guint64 sent, guint64 received, guint64 room)
{
    plan->largest_sent = MAX(plan->largest_sent, sent);
    plan->largest_received = MAX(plan->largest_received, received);
    plan->largest_room = MAX(plan->largest_room, MAX(room, received));
}

static void
note_send(Scan *scan, const WeftReplayCall *call, const WeftAction *send)
{
    WeftPlan *plan = scan->plan;
    const gint64 candidate = (gint64)weft_plan_fold_tag(send->tag) - get_first_candidate();
    const gboolean replaces = call->function == WEFT_CALL_Sendrecv_replace;
    const gboolean is_buffered = weft_plan_get_send_mode(plan, send) == WEFT_SEND_BUFFERED;

    note_sizes(plan, send->bytes, replaces ? send->bytes : 0, 0);
    plan->folds_tags |= weft_plan_fold_tag(send->tag) != send->tag;
    if (candidate >= 0 && candidate < N_CANDIDATE_TAGS)
        scan->taken_tags |= G_GUINT64_CONSTANT(1) << candidate;
    if (is_buffered)
        plan->buffered =
            weft_size_add(plan->buffered, weft_size_add(send->bytes, BUFFERED_OVERHEAD));
    if (replaces)
        scan->largest_copied = MAX(scan->largest_copied, send->bytes);
}

static void
note_use(WeftPlan *plan, WeftCommunicatorId communicator)
{
    plan->communicators[communicator] |= WEFT_COMM_IS_USED;
}

static void
note_live(Scan *scan, const WeftReplayCall *call, const WeftAction *action)
{
    WeftPlan *plan = scan->plan;

    if (action->kind <= WEFT_ACTION_MAKE_COMM)
        note_use(plan, action->object);
    switch (action->kind) {
    case WEFT_ACTION_SEND:
        note_send(scan, call, action);
        break;
    case WEFT_ACTION_RECEIVE:
        note_sizes(plan, 0, action->received, action->bytes);
        break;
    case WEFT_ACTION_COLLECTIVE:
        weft_size_exchange_add(&scan->exchange, call, action);
        break;
    case WEFT_ACTION_MAKE_COMM:
        if (action->made != WEFT_NONE)
            plan->communicators[action->made] |= WEFT_COMM_IS_MADE;
        break;
    case WEFT_ACTION_MAKE_WINDOW:
        note_use(plan, weft_part_get_window_communicator(plan->part, action->object));
        break;
    case WEFT_ACTION_TRANSFER:
        scan->largest_copied = MAX(scan->largest_copied, MAX(action->bytes, action->received));
        note_sizes(plan, MAX(action->bytes, action->received), action->received, 0);
        plan->window_sizes[action->object] =
            MAX(plan->window_sizes[action->object], MAX(action->bytes, action->received));
        break;
    case WEFT_ACTION_OPEN:
        note_use(plan, weft_part_get_file_communicator(plan->part, action->object));
        break;
    default:
        break;
    }
}

static guint64
follow_epochs(guint64 traits, WeftReplayFunction function, WeftActionKind kind)
{
    switch (kind) {
    case WEFT_ACTION_FENCE:
        return EPOCH_IS_FENCED;
    case WEFT_ACTION_TRANSFER:
        return traits & EPOCH_IS_FENCED ? traits | EPOCH_AWAITS_FENCE : traits;
    case WEFT_ACTION_LOCK:
        return traits & ~(guint64)EPOCH_IS_FENCED;
    case WEFT_ACTION_EXPOSE:
        return (traits & ~(guint64)EPOCH_IS_FENCED) | EPOCH_EXPOSES;
    case WEFT_ACTION_APPROACH:
        return (traits & ~(guint64)EPOCH_IS_FENCED) | EPOCH_APPROACHES;
    case WEFT_ACTION_END_EPOCH:
        return traits &
               ~(guint64)(function == WEFT_CALL_Win_complete ? EPOCH_APPROACHES : EPOCH_EXPOSES);
    default:
        return traits;
    }
}

static void
note_on_window(Scan *scan, const WeftReplayCall *call, const WeftAction *action)
{
    const guint64 traits = weft_id_map_remove(&scan->epochs, action->object);

    if (action->kind != WEFT_ACTION_FREE_WINDOW)
        weft_id_map_insert(
            &scan->epochs, action->object,
            follow_epochs(traits == WEFT_ID_ABSENT ? 0 : traits, call->function, action->kind));
    if (action->kind >= WEFT_ACTION_FENCE && action->kind <= WEFT_ACTION_APPROACH)
        scan->plan->torn_windows[action->object] |= !action->is_live || action->is_doubtful;
}

static void
note_pause(Scan *scan)
{
    guint64 window;
    guint64 traits;

    scan->has_pause = TRUE;
    for (gsize position = 0; weft_id_map_next(&scan->epochs, &position, &window, &traits);)
        scan->plan->torn_windows[window] |= traits > EPOCH_IS_FENCED;
}

static void
note(Scan *scan, const WeftReplayCall *call, const WeftAction *action)
{
    WeftPlan *plan = scan->plan;

    if (action->is_live)
        note_live(scan, call, action);
    else if (action->kind == WEFT_ACTION_MAKE_COMM)
        plan->makes_comms_first = TRUE;

    if (action->kind == WEFT_ACTION_PAUSE)
        note_pause(scan);
    if (action->kind >= WEFT_ACTION_MAKE_WINDOW && action->kind <= WEFT_ACTION_TRANSFER)
        note_on_window(scan, call, action);
    if (action->kind >= WEFT_ACTION_OPEN && action->kind <= WEFT_ACTION_DELETE)
        weft_file_needs_add(plan->files, call, action);
    if (action->kind == WEFT_ACTION_ACCESS && action->flags & WEFT_FILE_READS)
        note_sizes(plan, 0, action->received, action->bytes);
    else if (action->kind == WEFT_ACTION_ACCESS)
        note_sizes(plan, action->bytes, 0, 0);
}

static void
set_timeout(const WeftPlan *plan)
{
    const WeftReplayOptions *options = plan->options;
    guint64 duration = plan->survey->duration;

    weft_world_combine(&duration, 1, WEFT_COMBINE_MAX);
    weft_guard_set_timeout(options->timeout >= 0
                               ? options->timeout
                               : (double)duration / (double)plan->part->model->ticks_per_second *
                                         (TIMEOUT_FACTOR + options->compute) +
                                     TIMEOUT_SPARE_S);
}

static void
share(Scan *scan)
{
    WeftPlan *plan = scan->plan;
    gint32 candidate = 0;

    weft_file_needs_combine(plan->files);
    weft_world_combine(plan->communicators, plan->part->model->n_communicators, WEFT_COMBINE_OR);
    weft_world_combine(plan->window_sizes, plan->part->n_windows, WEFT_COMBINE_MAX);
    /* Without a pause, ranks differ only in where they end, and that has been settled. */
    if (weft_world_any(scan->has_pause))
        weft_world_combine(plan->torn_windows, plan->part->n_windows, WEFT_COMBINE_OR);
    else if (plan->torn_windows)
        memset(plan->torn_windows, 0, plan->part->n_windows * sizeof *plan->torn_windows);
    weft_world_combine(&scan->taken_tags, 1, WEFT_COMBINE_OR);
    plan->makes_comms_first = weft_world_any(plan->makes_comms_first || plan->options->is_only_io);
    plan->splits_collectives = weft_world_any(plan->survey->splits_collectives);
    plan->folds_tags = weft_world_any(plan->folds_tags);
    while (candidate < N_CANDIDATE_TAGS && scan->taken_tags >> candidate & 1)
        candidate++;
    plan->unused_tag =
        candidate < N_CANDIDATE_TAGS ? get_first_candidate() + candidate : WEFT_NOBODY;
}

static gboolean
scan_calls(WeftPlan *plan, GError **error)
{
    Scan scan = {plan, {plan->part, plan->tape}};

    weft_replay_ledger_rewind(plan->ledger);
    for (const WeftReplayCall *call; (call = weft_replay_ledger_next(plan->ledger));) {
        WEFT_EACH_ACTION (action, call)
            note(&scan, call, action);
    }
    weft_size_exchange_finish(&scan.exchange);
    weft_id_map_clear(&scan.epochs);
    share(&scan);

    const guint64 collective = scan.exchange.largest_buffer;
    const guint64 copied = MAX(collective, scan.largest_copied);
    note_sizes(plan, collective, collective, 0);
    if (copied > weft_payload_get_memory_size()) {
        g_autofree char *size = g_format_size(copied);

        g_set_error(
            error, WEFT_ERROR, WEFT_ERROR_FAILED,
            _("A call of rank %u moves %s at once, which is more than this machine’s memory."),
            plan->part->rank, size);
    } else {
        weft_size_tape_rewind(plan->tape, error);
    }
    return weft_world_agree(error);
}

WeftPlan *
weft_plan_new(WeftReplayPart *part, const WeftReplayOptions *options, GError **error)
{
    g_autoptr(WeftPlan) plan = g_new(WeftPlan, 1);

    *plan = (WeftPlan){
        .part = part,
        .options = options,
        .survey = weft_survey_new(part, error),
        .tape = weft_size_tape_new(),
        .files = weft_file_needs_new(part),
        .communicators = g_new0(guint64, (gsize)part->model->n_communicators + 1),
        .window_sizes = g_new0(guint64, part->n_windows),
        .torn_windows = g_new0(guint64, part->n_windows),
    };
    if (!weft_world_agree(error))
        return NULL;
    set_timeout(plan);
    plan->ledger = weft_replay_ledger_new(plan->survey, options->is_only_io, error);
    return plan->ledger && scan_calls(plan, error) ? g_steal_pointer(&plan) : NULL;
}

void
weft_plan_free(WeftPlan *plan)
{
    g_clear_pointer(&plan->ledger, weft_replay_ledger_free);
    g_clear_pointer(&plan->survey, weft_survey_free);
    weft_size_tape_free(plan->tape);
    weft_file_needs_free(plan->files);
    g_free(plan->communicators);
    g_free(plan->window_sizes);
    g_free(plan->torn_windows);
    g_free(plan);
}
