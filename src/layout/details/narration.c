#include "config.h"

#include "layout/details/narration.h"

#include "analysis/communicators.h"
#include "analysis/exchange.h"
#include "analysis/meeting.h"
#include "layout/findings/phrases.h"
#include "layout/units.h"

#include <glib/gi18n.h>

static char *
dup_of_collective(const WeftModel *model, const WeftHappening *happening, const char *who)
{
    const WeftCollective *collective = &model->collectives[happening->subject.row];
    const gboolean is_last =
        collective->last_to_arrive == happening->location && collective->n_ranks > 1 &&
        collective->n_ranks == model->communicators[collective->communicator].n_members;
    g_autofree char *name = weft_collective_dup_call_name(collective);
    g_autofree char *label = weft_communicator_dup_short_label(model, collective->communicator);

    if (happening->kind == WEFT_HAPPENING_LEAVE)
        return g_strdup_printf(collective->is_non_blocking ? _("%s completes %s on %s")
                                                           : _("%s leaves %s on %s"),
                               who, name, label);
    if (is_last)
        return g_strdup_printf(_("%s comes last to %s on %s"), who, name, label);
    return g_strdup_printf(collective->is_non_blocking ? _("%s starts %s on %s")
                                                       : _("%s enters %s on %s"),
                           who, name, label);
}

static char *
dup_of_transfer(const WeftModel *model, const WeftHappening *happening,
                const WeftExchange *exchange, const char *who)
{
    static const char *const formats[][2] = {
        [WEFT_PUT] = {N_("%s puts %s into %s"), N_("%s has put %s into %s")},
        [WEFT_GET] = {N_("%s gets %s from %s"), N_("%s has got %s from %s")},
        [WEFT_ATOMIC] = {N_("%s updates %s on %s"), N_("%s has updated %s on %s")},
    };
    g_autofree char *size = weft_units_dup_bytes(exchange->bytes);
    g_autofree char *peer = weft_model_dup_process_label(
        model, weft_message_table_get_channel(model, exchange->end).peer);

    return g_strdup_printf(_(formats[exchange->tag][happening->kind == WEFT_HAPPENING_RECEIVE]),
                           who, size, peer);
}

static char *
dup_peer(const WeftModel *model, WeftLocationId location)
{
    return weft_model_dup_process_label(model, model->locations[location].process);
}

static char *
dup_of_posting(const WeftModel *model, WeftMessageEnd end, const WeftExchange *exchange,
               const char *who)
{
    const WeftEndTraits traits = exchange->traits[WEFT_RECEIVES];
    const WeftSpan request = weft_message_table_get_request(model, end);
    const gboolean blocks = traits & WEFT_END_UNFINISHED ? (traits & WEFT_END_BLOCKING) != 0
                                                         : request.start == request.end;
    g_autofree char *peer = traits & WEFT_END_ANY_SOURCE    ? g_strdup(_("any rank"))
                            : exchange->sender == WEFT_NONE ? g_strdup(_("an unknown rank"))
                                                            : dup_peer(model, exchange->sender);

    return g_strdup_printf(
        blocks ? _("%s waits to receive from %s") : _("%s posts a receive from %s"), who, peer);
}

static char *
dup_of_access(const WeftModel *model, const WeftHappening *happening, const char *who)
{
    static const char *const formats[][2] = {
        {N_("%s reads %s from %s"), N_("%s has read %s from %s")},
        {N_("%s writes %s to %s"), N_("%s has written %s to %s")},
    };
    const WeftAccess *access = happening->access;
    const gboolean is_done = happening->kind == WEFT_HAPPENING_ACCESSED;
    g_autofree char *size = weft_units_dup_bytes(is_done ? access->bytes : access->requested);

    return g_strdup_printf(_(formats[access->is_write][is_done]), who, size,
                           weft_phrases_shorten_path(
                               weft_model_get_name(model, model->open_files[access->file].name)));
}

char *
weft_narration_dup(const WeftModel *model, const WeftHappening *happening)
{
    g_autofree char *who = weft_model_dup_location_label(model, happening->location);
    const WeftMessageEnd end = weft_subject_get_end(happening->subject);
    WeftExchange exchange;

    if (happening->access)
        return dup_of_access(model, happening, who);
    if (happening->subject.kind == WEFT_SUBJECT_COLLECTIVE)
        return dup_of_collective(model, happening, who);
    if (!weft_exchange_get(model, end, &exchange))
        return g_steal_pointer(&who);
    if (end.side == WEFT_TRANSFERS)
        return dup_of_transfer(model, happening, &exchange, who);

    const gboolean is_posting = happening->kind == WEFT_HAPPENING_POST;
    const gboolean is_send = happening->kind == WEFT_HAPPENING_SEND;
    g_autofree char *size = weft_units_dup_bytes(exchange.bytes);
    g_autofree char *peer =
        is_posting ? NULL : dup_peer(model, is_send ? exchange.receiver : exchange.sender);
    g_autofree char *text =
        is_posting ? dup_of_posting(model, end, &exchange, who)
                   : g_strdup_printf(is_send ? _("%s sends %s to %s") : _("%s receives %s from %s"),
                                     who, size, peer);

    if (is_posting && exchange.traits[WEFT_RECEIVES] & WEFT_END_ANY_TAG)
        return g_strdup_printf(_("%s, any tag"), text);
    return exchange.tag == WEFT_NONE ? g_steal_pointer(&text)
                                     : g_strdup_printf(_("%s, tag %u"), text, exchange.tag);
}
