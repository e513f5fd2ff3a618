/* The details of messages, collectives and communicators. */
#include "config.h"

#include "layout/details/parts.h"

#include "analysis/exchange.h"

#include "analysis/communicators.h"
#include "analysis/meeting.h"
#include "layout/units.h"

#include <glib/gi18n.h>

static void
add_communicator(WeftDetails *details, WeftCommunicatorId id)
{
    weft_details_take_fact(details, _("Communicator"),
                           weft_communicator_dup_label(details->model, id));
}

static void
link_communicator(WeftDetails *details, WeftCommunicatorId id, const char *format)
{
    g_autofree char *label = weft_communicator_dup_label(details->model, id);

    weft_details_take_link(details, (WeftSubject){WEFT_SUBJECT_COMMUNICATOR, .row = id}, FALSE,
                           g_strdup_printf(format, label));
}

/* With the number that the program knew it by, where that differs. */
static char *
dup_peer(const WeftModel *model, WeftRank rank, WeftCommunicatorId communicator)
{
    const guint32 local = weft_communicator_find_local_rank(model, communicator, rank);
    g_autofree char *label = weft_model_dup_process_label(model, rank);

    if (local == rank || local == WEFT_NONE)
        return g_steal_pointer(&label);
    return g_strdup_printf(_("%s (local rank %u)"), label, local);
}

static gboolean
is_incoming(const WeftModel *model, WeftMessageEnd end)
{
    return end.side == WEFT_RECEIVES ||
           (end.side == WEFT_TRANSFERS &&
            weft_column_get(&model->locations[end.location].ends[end.side].tag, end.row) ==
                WEFT_GET);
}

/* NULL if it is not known, as of a receive that found no message. */
static char *
dup_size(const WeftModel *model, WeftMessageEnd end)
{
    WeftMessage message;

    if (end.side != WEFT_RECEIVES)
        return weft_units_dup_bytes(
            weft_column_get(&model->locations[end.location].ends[end.side].bytes, end.row));
    return weft_message_table_get(model, end, &message) ? weft_units_dup_bytes(message.bytes)
                                                        : NULL;
}

static void
add_wish(WeftDetails *details, WeftMessageEnd end)
{
    const WeftWish *wish = weft_message_table_find_wish(details->model, end);

    weft_details_add_sentence(details, weft_message_table_is_left_open(details->model, end)
                                           ? _("It never completed.")
                                           : _("The request was cancelled."));
    if (!wish || wish->communicator == WEFT_NONE)
        return;
    weft_details_take_fact(details, _("From"),
                           wish->peer == WEFT_NONE
                               ? g_strdup(_("any rank"))
                               : dup_peer(details->model, wish->peer, wish->communicator));
    weft_details_take_fact(details, _("Tag"),
                           wish->tag == WEFT_NONE ? g_strdup(_("any"))
                                                  : g_strdup_printf("%u", wish->tag));
    add_communicator(details, wish->communicator);
}

static void
add_wildcards(WeftDetails *details, WeftEndTraits traits)
{
    static const char *const texts[] = {[WEFT_END_ANY_SOURCE] = N_("any source"),
                                        [WEFT_END_ANY_TAG] = N_("any tag"),
                                        [WEFT_END_ANY_SOURCE | WEFT_END_ANY_TAG] =
                                            N_("any source and any tag")};
    const char *text = texts[traits & (WEFT_END_ANY_SOURCE | WEFT_END_ANY_TAG)];

    weft_details_take_fact(details, _("Received with"), text ? g_strdup(_(text)) : NULL);
}

static void
add_envelope(WeftDetails *details, WeftMessageEnd end)
{
    const WeftModel *model = details->model;
    const WeftChannel channel = weft_message_table_get_channel(model, end);

    if (channel.peer == WEFT_NONE) {
        add_wish(details, end);
        return;
    }
    weft_details_take_fact(details, is_incoming(model, end) ? _("From") : _("To"),
                           dup_peer(model, channel.peer, channel.communicator));
    weft_details_take_fact(details, _("Size"), dup_size(model, end));
    if (end.side != WEFT_TRANSFERS)
        weft_details_take_fact(
            details, _("Tag"),
            g_strdup_printf(
                "%u", (WeftTag)weft_column_get(&model->locations[end.location].ends[end.side].tag,
                                               end.row)));
    add_communicator(details, channel.communicator);
}

static void
add_collective(WeftDetails *details, const WeftCollective *collective)
{
    add_communicator(details, collective->communicator);
    weft_details_take_fact(details, _("Ranks"), weft_units_dup_count(collective->n_ranks));
    if (collective->root != WEFT_NONE)
        weft_details_take_fact(
            details, _("Root"),
            dup_peer(details->model, collective->root, collective->communicator));
    weft_details_take_fact(details, _("Sent by all"), weft_units_dup_bytes(collective->bytes));
}

void
weft_details_add_operation(WeftDetails *details, WeftSubject subject)
{
    if (subject.kind == WEFT_SUBJECT_COLLECTIVE)
        add_collective(details, &details->model->collectives[subject.row]);
    else
        add_envelope(details, weft_subject_get_end(subject));
}

static char *
dup_collective_title(const WeftModel *model, const WeftCollective *collective)
{
    g_autofree char *label = weft_communicator_dup_label(model, collective->communicator);

    /* Translators: as in "Allreduce on MPI_COMM_WORLD". */
    return g_strdup_printf(_("%s on %s"), weft_collective_get_operation_name(collective), label);
}

char *
weft_details_dup_operation(const WeftModel *model, WeftSubject subject)
{
    if (subject.kind == WEFT_SUBJECT_COLLECTIVE)
        return dup_collective_title(model, &model->collectives[subject.row]);

    const WeftMessageEnd end = weft_subject_get_end(subject);
    const WeftRank peer = weft_message_table_get_channel(model, end).peer;
    if (peer == WEFT_NONE)
        return g_strdup(weft_message_table_is_left_open(model, end)
                            ? _("A receive that never completed")
                            : _("A request that moved nothing"));

    g_autofree char *size = dup_size(model, end);
    g_autofree char *label = weft_model_dup_process_label(model, peer);
    /* Translators: as in "8 KiB from rank 3". */
    g_autofree char *text =
        g_strdup_printf(is_incoming(model, end) ? _("%s from %s") : _("%s for %s"),
                        size ? size : _("A message"), label);
    if (end.side == WEFT_TRANSFERS)
        return g_steal_pointer(&text);
    return g_strdup_printf(
        _("%s, tag %u"), text,
        (WeftTag)weft_column_get(&model->locations[end.location].ends[end.side].tag, end.row));
}

/* Returns the call that did the work: the one that posted a send, or completed a receive. */
static WeftSubject
link_calls(WeftDetails *details, WeftMessageEnd end, gboolean is_listed)
{
    const WeftModel *model = details->model;

    if (model->locations[end.location].calls.time.length == 0)
        return (WeftSubject){WEFT_SUBJECT_NONE};

    const WeftCallOperation operation = weft_operation_for_end(model, end);
    const WeftSubject posting =
        weft_subject_for_step(model, end.location, operation.posting_step, 0);
    const WeftSubject completing =
        weft_subject_for_step(model, end.location, operation.completing_step, 0);
    const gboolean is_receive = end.side == WEFT_RECEIVES;
    const gboolean is_split = !weft_subject_equal(posting, completing);

    if (is_listed && (is_split || !is_receive))
        weft_details_link_call(details, posting, FALSE,
                               is_receive ? _("Receive posted in %s") : _("Sent in %s"));
    if (is_listed && (is_split || is_receive))
        weft_details_link_call(details, completing, FALSE,
                               is_receive ? _("Received in %s") : _("Send completed in %s"));
    return is_receive ? completing : posting;
}

static void
link_other_end(WeftDetails *details, WeftSubject subject, const WeftMessage *message,
               WeftSubject call)
{
    const gboolean is_receive = subject.side == WEFT_RECEIVES;
    const WeftSubject other = weft_subject_for_end(is_receive ? message->send : message->receive);
    g_autofree char *label = weft_model_dup_location_label(details->model, other.location);

    weft_details_take_link(details, other, FALSE,
                           g_strdup_printf(is_receive ? _("Other end: the send on %s")
                                                      : _("Other end: the receive on %s"),
                                           label));
    details->backward = is_receive ? other : call;
    details->forward = is_receive ? call : other;
}

/* Which end was ready first, and for how long. */
static void
add_lead(WeftDetails *details, const WeftMessage *message)
{
    const WeftTicks lead =
        message->sent - weft_exchange_get_posting(details->model, message->receive);

    if (lead != 0)
        weft_details_take_fact(
            details, lead > 0 ? _("Receive posted earlier by") : _("Receive posted later by"),
            weft_details_dup_duration(details->model, ABS(lead)));
}

void
weft_details_describe_message(WeftDetails *details, WeftSubject subject)
{
    static const char *const titles[] = {
        [WEFT_PUT] = N_("Put from %s into %s"),
        [WEFT_GET] = N_("Get from %s by %s"),
        [WEFT_ATOMIC] = N_("Atomic update by %s on %s"),
    };
    const WeftModel *model = details->model;
    const WeftMessageEnd end = weft_subject_get_end(subject);
    const WeftSubject call = link_calls(details, end, FALSE);
    WeftMessage message;

    if (!weft_message_table_get(model, end, &message)) {
        g_autofree char *label = weft_model_dup_location_label(model, end.location);

        weft_details_take_title(details, g_strdup_printf(end.side == WEFT_RECEIVES
                                                             ? _("Receive on %s, without a send")
                                                             : _("Send from %s, never received"),
                                                         label));
        add_envelope(details, end);
        weft_details_add_site(details, call);
        link_calls(details, end, TRUE);
        return;
    }

    g_autofree char *sender = weft_model_dup_location_label(model, message.sender);
    g_autofree char *receiver = weft_model_dup_location_label(model, message.receiver);
    weft_details_take_title(details,
                            g_strdup_printf(end.side == WEFT_TRANSFERS ? _(titles[message.tag])
                                                                       : _("Message from %s to %s"),
                                            sender, receiver));
    add_envelope(details, end);
    add_wildcards(details, weft_message_table_get_traits(model, message.receive));
    weft_details_add_span(details, (WeftSpan){message.sent, message.received});
    if (message.received > message.sent && message.bytes > 0)
        weft_details_take_fact(
            details, _("Rate"),
            weft_units_dup_rate((double)message.bytes /
                                weft_model_to_seconds(model, message.received - message.sent)));
    if (end.side != WEFT_TRANSFERS)
        add_lead(details, &message);
    if (message.received < message.sent)
        weft_details_add_sentence(details,
                                  _("It arrives before it leaves: the two clocks disagree."));
    weft_details_add_site(details, call);

    details->backward = call;
    if (end.side != WEFT_TRANSFERS)
        link_other_end(details, subject, &message, call);
    link_calls(details, message.send, TRUE);
    if (end.side != WEFT_TRANSFERS)
        link_calls(details, message.receive, TRUE);
    link_communicator(details, message.communicator, _("On %s"));
}

static WeftSubject
link_arrival(WeftDetails *details, const WeftCollective *collective, WeftTicks time,
             const char *format)
{
    guint32 i = 0;

    while (i + 1 < collective->n_ranks &&
           weft_collective_table_get_part(details->model, collective, i).span.start != time)
        i++;

    const WeftLocationId location =
        weft_collective_table_get_part(details->model, collective, i).location;
    const WeftSubject call = weft_subject_for_event(details->model, location, time, FALSE);
    g_autofree char *label = weft_model_dup_location_label(details->model, location);
    weft_details_take_link(details, call, FALSE,
                           call.kind == WEFT_SUBJECT_CALL ? g_strdup_printf(format, label) : NULL);
    return call;
}

void
weft_details_describe_collective(WeftDetails *details, const WeftCollective *collective)
{
    const WeftModel *model = details->model;
    const WeftTicks delay = collective->last_arrival - collective->span.start;

    weft_details_take_title(details, weft_collective_dup_call_name(collective));
    add_collective(details, collective);
    weft_details_add_span(details, collective->span);
    if (collective->is_unfinished)
        weft_details_add_sentence(details, _("It never completed."));
    if (delay > 0)
        link_arrival(details, collective, collective->span.start, _("First to arrive: %s"));
    details->backward =
        link_arrival(details, collective, collective->last_arrival, _("Last to arrive: %s"));
    if (delay > 0 && details->backward.kind == WEFT_SUBJECT_CALL) {
        g_autofree char *label = weft_model_dup_location_label(model, details->backward.location);
        g_autofree char *late = weft_details_dup_duration(model, delay);

        weft_details_take_fact(details, _("Last to arrive"),
                               g_strdup_printf(_("%s, %s after the first"), label, late));
    }
    weft_details_add_site(details, details->backward);
    link_communicator(details, collective->communicator, _("On %s"));
}

void
weft_details_describe_communicator(WeftDetails *details, WeftCommunicatorId id)
{
    const WeftModel *model = details->model;
    const WeftCommunicator *communicator = &model->communicators[id];
    const WeftSpan life = communicator->life;
    const gboolean is_recorded = communicator->life_kind == WEFT_LIFE_RECORDED;

    weft_details_take_title(details, weft_communicator_dup_label(model, id));
    if (communicator->kind == WEFT_COMMUNICATOR_INTER)
        weft_details_add_sentence(details, _("An inter-communicator, between two groups."));
    weft_details_take_fact(details, _("Number"), g_strdup_printf("%u", communicator->archive_id));
    weft_details_take_fact(details, _("Members"), weft_communicator_dup_members(model, id));
    if (communicator->kind != WEFT_COMMUNICATOR_SELF)
        weft_details_take_fact(details, _("Ranks"), weft_units_dup_count(communicator->n_members));
    weft_details_take_fact(details, _("Topology"), weft_communicator_dup_topology(model, id, TRUE));
    if (communicator->life_kind == WEFT_LIFE_OF_USE || communicator->creator != WEFT_NONE) {
        weft_details_take_fact(details, is_recorded ? _("Made at") : _("First use"),
                               weft_details_dup_time(model, life.start, life));
        weft_details_take_fact(details, is_recorded ? _("Freed at") : _("Last use"),
                               is_recorded && life.end == model->duration
                                   ? g_strdup(_("never"))
                                   : weft_details_dup_time(model, life.end, life));
    }
    weft_details_take_fact(details, _("Uses in the run"),
                           weft_units_dup_count(communicator->n_uses));
    if (communicator->creator != WEFT_NONE && !model->has_only_totals) {
        details->backward = weft_subject_for_event(model, communicator->creator, life.start, TRUE);
        weft_details_link_call(details, details->backward, FALSE, _("Made in %s"));
        weft_details_add_site(details, details->backward);
    }
    if (communicator->parent != WEFT_NONE)
        link_communicator(details, communicator->parent, _("Derived from %s"));
}
