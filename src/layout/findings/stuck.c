/* The finding of a run that did not finish. */
#include "config.h"

#include "layout/findings/faults.h"

#include "analysis/communicators.h"
#include "layout/findings/phrases.h"

#include <glib/gi18n.h>

static WeftTicks
get_time_stuck(const WeftModel *model, const WeftLastStand *stand)
{
    return stand->state == WEFT_STAND_RUNNING || stand->state == WEFT_STAND_FINISHED
               ? 0
               : model->duration - weft_instance_get_span(model, stand->call).start;
}

static const WeftWant *
get_want(const WeftHang *hang, const WeftLastStand *stand)
{
    return stand->first_want < stand->end_want
               ? &g_array_index(hang->wants, WeftWant, stand->first_want)
               : NULL;
}

static gboolean
is_in_finalize(const WeftWriter *writer, const WeftLastStand *stand)
{
    return (weft_roles_of_path(writer->diagnosis->turns.roles,
                               weft_instance_get_path(writer->model, stand->call)) &
            WEFT_ROLE_FINALIZE) != 0;
}

/* The one to tell of: in the worst state, not merely in MPI_Finalize, and there longest. */
static const WeftLastStand *
find_worst(const WeftWriter *writer)
{
    const WeftLastStand *stands = writer->diagnosis->hang.stands;
    const WeftLastStand *worst = NULL;

    for (const WeftLastStand *stand = stands; stand < stands + writer->model->n_ranks; stand++) {
        if (stand->state == WEFT_STAND_FINISHED || stand->call.location == WEFT_NONE)
            continue;

        const int order = !worst ? 1
                          : stand->state != worst->state
                              ? WEFT_COMPARE(stand->state, worst->state)
                              : is_in_finalize(writer, worst) - is_in_finalize(writer, stand);
        if (order > 0 || (order == 0 && get_time_stuck(writer->model, stand) >
                                            get_time_stuck(writer->model, worst)))
            worst = stand;
    }
    return worst;
}

static void
tell_whereabouts(GString *text, const WeftWriter *writer, WeftRank rank)
{
    const WeftLastStand *stand = &writer->diagnosis->hang.stands[rank];
    g_autofree char *who = weft_model_dup_process_label(writer->model, rank);

    if (stand->state == WEFT_STAND_FINISHED) {
        weft_phrases_append(text, _("%s has finished."), who);
    } else if (stand->call.location != WEFT_NONE) {
        g_autofree char *place = weft_phrases_dup_place(writer->model, stand->call);

        weft_phrases_append(text,
                            stand->state == WEFT_STAND_RUNNING ? _("%s is still running, in %s.")
                                                               : _("%s is in %s."),
                            who, place);
    }
}

static void
tell_wait(GString *text, const WeftWriter *writer, const WeftLastStand *stand)
{
    const WeftModel *model = writer->model;
    const WeftHang *hang = &writer->diagnosis->hang;
    const WeftWant *want = get_want(hang, stand);
    const guint64 key = weft_place_of_path(weft_instance_get_path(model, stand->call));
    g_autoptr(GArray) alike = g_array_new(FALSE, FALSE, sizeof(WeftRank));
    g_autoptr(GArray) peers = g_array_new(FALSE, FALSE, sizeof(WeftRank));
    guint32 count = 0;
    const WeftRank *ranks = want ? weft_want_list_peers(model, want, &count) : NULL;

    for (WeftRank rank = 0; rank < model->n_ranks; rank++) {
        const WeftLastStand *other = &hang->stands[rank];
        const WeftWant *its = get_want(hang, other);

        if (other->state == stand->state && other->call.location != WEFT_NONE &&
            weft_place_of_path(weft_instance_get_path(model, other->call)) == key &&
            (!want || (its && its->peer == want->peer && its->absent == want->absent)))
            g_array_append_val(alike, rank);
    }
    for (guint32 i = 0; i < count; i++) {
        if (ranks[i] != WEFT_NONE && (ranks[i] != want->rank || count == 1))
            g_array_append_val(peers, ranks[i]);
    }

    g_autofree char *who = weft_phrases_dup_ranks(model, alike);
    g_autofree char *place = weft_phrases_dup_place(model, stand->call);
    if (peers->len == 0) {
        weft_phrases_append(text, ngettext("%s is in %s.", "%s are in %s.", alike->len), who,
                            place);
        if (stand->state == WEFT_STAND_UNKNOWN)
            weft_phrases_append(text, "%s", _("The trace does not say what that call waits for."));
        return;
    }

    g_autofree char *whom = weft_phrases_dup_ranks(model, peers);
    weft_phrases_append(
        text,
        want->absent || peers->len == 1
            ? ngettext("%s waits in %s for %s.", "%s wait in %s for %s.", alike->len)
            : ngettext("%s waits in %s for any of %s.", "%s wait in %s for any of %s.", alike->len),
        who, place, whom);
    tell_whereabouts(text, writer, g_array_index(peers, WeftRank, 0));
}

/* Returns the advice, if it has told of one. */
static const char *
tell_near_miss(GString *text, const WeftHang *hang)
{
    const WeftModel *model = hang->model;
    const WeftExchange *send = &hang->near_miss.send;
    const WeftExchange *receive = &hang->near_miss.receive;

    if (!hang->has_near_miss)
        return NULL;

    g_autofree char *sender = weft_model_dup_location_label(model, send->sender);
    g_autofree char *receiver = weft_model_dup_location_label(model, receive->receiver);
    if (receive->tag != WEFT_NONE && receive->tag != send->tag) {
        weft_phrases_append(text, _("%s sent a message with tag %u, but %s asks for tag %u."),
                            sender, send->tag, receiver, receive->tag);
        return _("Make the two tags agree.");
    }

    g_autofree char *used = weft_communicator_dup_label(model, send->communicator);
    g_autofree char *asked = weft_communicator_dup_label(model, receive->communicator);
    weft_phrases_append(text,
                        _("%s sent a message on the communicator %s, but %s asks for one on %s."),
                        sender, used, receiver, asked);
    return _("Use the same communicator on both sides.");
}

/* Returns the advice, if the cycle runs through a collective. */
static const char *
tell_absentees(GString *text, const WeftWriter *writer)
{
    const WeftHang *hang = &writer->diagnosis->hang;
    const WeftWant *found = NULL;
    guint n_in_collectives = 0;

    if (weft_faults_tell_mixed(text, &writer->diagnosis->turns).location != WEFT_NONE)
        return _("Call collectives in the same order on every member.");
    for (guint i = 0; i < hang->cycle->len; i++) {
        const WeftWant *want =
            get_want(hang, &hang->stands[g_array_index(hang->cycle, WeftRank, i)]);

        if (want && want->absent && want->communicator != WEFT_NONE) {
            found = found ? found : want;
            n_in_collectives++;
        }
    }
    if (!found)
        return NULL;
    if (n_in_collectives == hang->cycle->len) {
        weft_phrases_append(text, "%s", _("They call their collectives in different orders."));
        return _("Call collectives in the same order on every member.");
    }

    g_autoptr(GArray) absent = g_array_new(FALSE, FALSE, sizeof(WeftRank));
    g_autofree char *who = weft_phrases_dup_ranks(
        writer->model, g_array_append_vals(absent, found->absent->data, found->absent->len));
    g_autofree char *communicator =
        weft_communicator_dup_short_label(writer->model, found->communicator);
    weft_phrases_append(text,
                        ngettext("%s is missing from the collective on %s.",
                                 "%s are missing from the collective on %s.", absent->len),
                        who, communicator);
    return _("Make every member of the communicator call the collective.");
}

static gboolean
runs_through_finalize(const WeftWriter *writer)
{
    const WeftHang *hang = &writer->diagnosis->hang;

    for (guint i = 0; i < hang->cycle->len; i++) {
        if (is_in_finalize(writer, &hang->stands[g_array_index(hang->cycle, WeftRank, i)]))
            return TRUE;
    }
    return FALSE;
}

/* A deadlock costs the whole run, since nothing comes of it. */
void
weft_writer_add_hang(const WeftWriter *writer)
{
    static const char *const openings[] = {
        [WEFT_STAND_RUNNING] = N_("The trace ends before MPI_Finalize, and no rank is blocked."),
        [WEFT_STAND_UNKNOWN] = N_("The trace ends before the run does."),
        [WEFT_STAND_WAITING] = N_("The trace ends before the run does, and not in a deadlock."),
        [WEFT_STAND_DEADLOCKED] = N_("The run is in a deadlock."),
    };
    const WeftModel *model = writer->model;
    const WeftHang *hang = &writer->diagnosis->hang;
    const WeftLastStand *worst = find_worst(writer);

    if (!worst)
        return;

    const gboolean is_deadlock = worst->state == WEFT_STAND_DEADLOCKED;
    GString *text = g_string_new(_(openings[worst->state]));
    WeftFinding finding = {is_deadlock ? WEFT_FINDING_DEADLOCK : WEFT_FINDING_UNFINISHED_RUN, 0,
                           worst->call, WEFT_NO_INSTANCE};
    for (WeftRank rank = 0; rank < model->n_ranks; rank++)
        finding.cost +=
            (double)(is_deadlock ? model->duration : get_time_stuck(model, &hang->stands[rank]));
    if (hang->cycle) {
        g_autofree WeftInstance *calls = g_new(WeftInstance, hang->cycle->len);

        for (guint i = 0; i < hang->cycle->len; i++)
            calls[i] = hang->stands[g_array_index(hang->cycle, WeftRank, i)].call;
        weft_faults_tell_cycle(text, model, calls, hang->cycle->len);
        finding.instance = calls[0];
        finding.advice = hang->has_near_miss ? NULL : tell_absentees(text, writer);
    } else {
        tell_wait(text, writer, worst);
    }
    if (is_deadlock && !finding.advice && (!hang->cycle || runs_through_finalize(writer)))
        finding.advice = _("Check that every receive has its send, and that all ranks take the "
                           "same way through the program.");

    if (worst->state <= WEFT_STAND_UNKNOWN)
        finding.advice =
            _("The job was stopped or is still running, or its recorder left out the end.");

    const char *advice = tell_near_miss(text, hang);
    finding.advice = advice ? advice : finding.advice;
    finding.text = g_string_free(text, FALSE);
    weft_writer_add(writer, finding);
}
