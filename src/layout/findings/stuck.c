/* The finding of a run that did not finish. */
#include "config.h"

#include "layout/findings/faults.h"

#include "analysis/communicators.h"
#include "layout/findings/phrases.h"
#include "layout/findings/stacks.h"

#include <glib/gi18n.h>

#define SILENCE_S 0.01

static WeftInstance
get_call(const WeftWriter *writer, const WeftLastStand *stand)
{
    return weft_sampled_prefer_poll(&writer->diagnosis->turns, stand->call);
}

static WeftRoles
get_roles(const WeftWriter *writer, const WeftLastStand *stand)
{
    return stand->call.location == WEFT_NONE
               ? 0
               : weft_roles_of_path(writer->diagnosis->turns.roles,
                                    weft_instance_get_path(writer->model, get_call(writer, stand)));
}

/* In its last call, even if that may yet return. */
static WeftTicks
get_time_stuck(const WeftWriter *writer, const WeftLastStand *stand)
{
    return get_roles(writer, stand)
               ? writer->model->duration - weft_instance_get_span(writer->model, stand->call).start
               : 0;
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
    return (get_roles(writer, stand) & WEFT_ROLE_FINALIZE) != 0;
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
        if (order > 0 ||
            (order == 0 && get_time_stuck(writer, stand) > get_time_stuck(writer, worst)))
            worst = stand;
    }
    return worst;
}

/* Weft's recorder tells until when a rank was alive. */
static gboolean
has_vanished(const WeftModel *model, const WeftLastStand *stand)
{
    return model->n_facts > 0 &&
           model->duration - model->locations[stand->call.location].calls.span.end >
               weft_model_to_ticks(model, SILENCE_S);
}

static void
tell_whereabouts(GString *text, const WeftWriter *writer, WeftRank rank)
{
    const WeftLastStand *stand = &writer->diagnosis->hang.stands[rank];
    g_autofree char *who = weft_model_dup_process_label(writer->model, rank);

    if (stand->state == WEFT_STAND_FINISHED) {
        weft_phrases_append(text, _("%s has finished."), who);
    } else if (stand->call.location != WEFT_NONE) {
        g_autofree char *place =
            weft_stacks_dup_whereabouts(writer->diagnosis, get_call(writer, stand));

        weft_phrases_append(
            text,
            get_roles(writer, stand) & WEFT_ROLE_POLL ? _("%s polls in %s.")
            : stand->state != WEFT_STAND_RUNNING      ? ngettext("%s is in %s.", "%s are in %s.", 1)
            : has_vanished(writer->model, stand)      ? _("%s has crashed or exited, in %s.")
                                                      : _("%s is still running, in %s."),
            who, place);
    }
}

/* All that it waits for, each once. @lists has the addresses of those that were gone through, which
 * many ranks may share; or it is NULL. */
static GArray *
list_peers(const WeftHang *hang, const WeftLastStand *stand, guint8 *is_listed, WeftIdMap *lists)
{
    GArray *peers = g_array_new(FALSE, FALSE, sizeof(WeftRank));

    for (guint i = stand->first_want; i < stand->end_want; i++) {
        const WeftWant *want = &g_array_index(hang->wants, WeftWant, i);
        guint32 count;
        const WeftRank *ranks = weft_want_list_peers(hang->model, want, &count);

        if (lists && weft_id_map_insert(lists, (guintptr)ranks, 0) != WEFT_ID_ABSENT)
            continue;
        for (guint32 j = 0; j < count; j++) {
            if (ranks[j] != WEFT_NONE && (ranks[j] != want->rank || count == 1) &&
                !is_listed[ranks[j]]) {
                is_listed[ranks[j]] = TRUE;
                g_array_append_val(peers, ranks[j]);
            }
        }
    }
    return peers;
}

/* The nearest that it waits for, directly or through others, and that does not wait itself. Else
 * the first. */
static WeftRank
find_culprit(const WeftHang *hang, const WeftLastStand *stand)
{
    g_autofree guint8 *is_listed = g_new0(guint8, hang->model->n_ranks + 1);
    g_autoptr(GArray) queue = list_peers(hang, stand, is_listed, NULL);
    g_auto(WeftIdMap) lists = {0};

    for (guint i = 0; i < queue->len; i++) {
        const WeftLastStand *other = &hang->stands[g_array_index(queue, WeftRank, i)];

        if (other->state < WEFT_STAND_WAITING ||
            (other->state == WEFT_STAND_FINISHED && stand->state == WEFT_STAND_DEADLOCKED))
            return g_array_index(queue, WeftRank, i);

        g_autoptr(GArray) more = list_peers(hang, other, is_listed, &lists);
        g_array_append_vals(queue, more->data, more->len);
    }
    return g_array_index(queue, WeftRank, 0);
}

static gboolean
takes_any(const WeftHang *hang, const WeftLastStand *stand)
{
    const WeftWant *want = get_want(hang, stand);

    return want && (stand->wants_any || (!want->absent && want->peer == WEFT_NONE));
}

/* Of a rank that polls: the first receive that it has open. */
static void
tell_polled(GString *text, const WeftWriter *writer, WeftLocationId location)
{
    const WeftModel *model = writer->model;
    const WeftMessageEnds *receives = &model->locations[location].ends[WEFT_RECEIVES];

    if (receives->n_wishes == 0 || receives->wishes[0].peer == WEFT_NONE)
        return;

    g_autofree char *who = weft_model_dup_location_label(model, location);
    g_autofree char *whom = weft_model_dup_process_label(model, receives->wishes[0].peer);
    weft_phrases_append(text, _("%s polls with a receive from %s open."), who, whom);
    tell_whereabouts(text, writer, receives->wishes[0].peer);
}

static void
tell_wait(GString *text, const WeftWriter *writer, const WeftLastStand *stand)
{
    const WeftModel *model = writer->model;
    const WeftHang *hang = &writer->diagnosis->hang;
    const WeftWant *want = get_want(hang, stand);
    const guint64 key = weft_place_of_path(weft_instance_get_path(model, get_call(writer, stand)));
    g_autoptr(GArray) alike = g_array_new(FALSE, FALSE, sizeof(WeftRank));
    g_autofree guint8 *is_listed = g_new0(guint8, model->n_ranks + 1);
    g_autoptr(GArray) peers = list_peers(hang, stand, is_listed, NULL);

    for (WeftRank rank = 0; rank < model->n_ranks; rank++) {
        const WeftLastStand *other = &hang->stands[rank];
        const WeftWant *its = get_want(hang, other);

        if (other->state == stand->state && other->call.location != WEFT_NONE &&
            weft_place_of_path(weft_instance_get_path(model, get_call(writer, other))) == key &&
            (!want || (its && its->peer == want->peer && its->absent == want->absent)))
            g_array_append_val(alike, rank);
    }

    g_autofree char *who = weft_phrases_dup_group(model, alike);
    g_autofree char *place = weft_phrases_dup_place(model, get_call(writer, stand));
    if (peers->len == 0) {
        weft_phrases_append(text, ngettext("%s is in %s.", "%s are in %s.", alike->len), who,
                            place);
        if (get_roles(writer, stand) & WEFT_ROLE_POLL)
            tell_polled(text, writer, stand->call.location);
        if (stand->state == WEFT_STAND_UNKNOWN)
            weft_phrases_append(text, "%s", _("The trace does not say what that call waits for."));
        return;
    }

    g_autofree char *whom = weft_phrases_dup_group(model, peers);
    weft_phrases_append(
        text,
        !takes_any(hang, stand) || peers->len == 1
            ? ngettext("%s waits in %s for %s.", "%s wait in %s for %s.", alike->len)
            : ngettext("%s waits in %s for any of %s.", "%s wait in %s for any of %s.", alike->len),
        who, place, whom);
    tell_whereabouts(text, writer, find_culprit(hang, stand));
}

/* Returns the advice. */
static const char *
tell_near_miss(GString *text, const WeftHang *hang)
{
    const WeftModel *model = hang->model;
    const WeftExchange *send = &hang->near_miss.send;
    const WeftExchange *receive = &hang->near_miss.receive;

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
        return _("Call the same collectives, with the same roots, on every member.");
    for (guint i = 0; i < hang->cycle->len; i++) {
        const WeftLastStand *stand = &hang->stands[g_array_index(hang->cycle, WeftRank, i)];
        const WeftWant *want = get_want(hang, stand);

        if (want && want->absent && !is_in_finalize(writer, stand)) {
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
    g_autofree char *who = weft_phrases_dup_group(
        writer->model, g_array_append_vals(absent, found->absent->data, found->absent->len));
    g_autofree char *communicator =
        weft_communicator_dup_short_label(writer->model, found->communicator);
    weft_phrases_append(text,
                        ngettext("%s is missing from the collective on %s.",
                                 "%s are missing from the collective on %s.", absent->len),
                        who, communicator);
    return _("Make every member of the communicator call the collective.");
}

static void
tell_beyond_cycle(GString *text, const WeftHang *hang)
{
    g_autoptr(GArray) stuck = g_array_new(FALSE, FALSE, sizeof(WeftRank));

    for (guint i = 0; i < hang->cycle->len; i++) {
        const WeftRank rank = g_array_index(hang->cycle, WeftRank, i);

        if (takes_any(hang, &hang->stands[rank])) {
            g_autofree char *who = weft_model_dup_process_label(hang->model, rank);

            weft_phrases_append(
                text, _("%s would take any of several, but none of them can go on."), who);
            break;
        }
    }
    for (WeftRank rank = 0; rank < hang->model->n_ranks; rank++) {
        if (hang->stands[rank].state == WEFT_STAND_DEADLOCKED)
            g_array_append_val(stuck, rank);
    }

    g_autofree char *all = weft_phrases_dup_group(hang->model, stuck);
    if (stuck->len > hang->cycle->len)
        weft_phrases_append(text, _("In all, %s can never go on."), all);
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
        [WEFT_STAND_RUNNING] =
            N_("The trace ends before MPI_Finalize, and every rank may yet go on."),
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
            (double)(is_deadlock ? model->duration : get_time_stuck(writer, &hang->stands[rank]));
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

    if (worst->state == WEFT_STAND_RUNNING && get_roles(writer, worst) & WEFT_ROLE_POLL)
        finding.advice =
            _("If the job had hung, check that what the ranks poll for is sent: polling for "
              "each other is a deadlock too.");
    else if (worst->state <= WEFT_STAND_UNKNOWN)
        finding.advice =
            _("The job was stopped or is still running, or its recorder left out the end.");

    /* While a rank still runs, the right message may yet come. */
    if (is_deadlock && hang->has_near_miss) {
        finding.advice = tell_near_miss(text, hang);
        finding.instance =
            hang->stands[model->locations[hang->near_miss.receive.receiver].process].call;
    } else if (hang->has_near_miss) {
        tell_near_miss(text, hang);
    }
    if (hang->cycle)
        tell_beyond_cycle(text, hang);
    finding.text = g_string_free(text, FALSE);
    weft_writer_add(writer, finding);
}
