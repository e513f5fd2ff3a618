#include "config.h"

#include "trace/tally-table.h"

#include "journal/attributes.h"
#include "journal/thread-format.h"
#include "trace/error.h"

#include <glib/gi18n.h>

typedef struct {
    WeftBacklog channel;
    guint64 change; /* It wraps around for receives. */
} Balance;

/* NULL for a run that kept its events. */
static const char *
find_declaration(const WeftGlobalDefinitions *definitions)
{
    for (guint i = 0; i < definitions->properties->len; i++) {
        const WeftPropertyDefinition *property =
            &g_array_index(definitions->properties, WeftPropertyDefinition, i);
        const char *value = weft_global_definitions_get_string(definitions, property->value);

        if (g_str_has_prefix(value, WEFT_OMISSION_EVENTS " ") &&
            weft_global_definitions_is_named(definitions, property->name, WEFT_PROPERTY_OMITTED))
            return value;
    }
    return NULL;
}

gboolean
weft_tally_table_is_declared(const WeftGlobalDefinitions *definitions)
{
    return find_declaration(definitions) != NULL;
}

gboolean
weft_tally_table_check_version(const WeftGlobalDefinitions *definitions, const char *path,
                               GError **error)
{
    const char *declaration = find_declaration(definitions);

    if (!declaration || g_str_equal(declaration, WEFT_OMISSION_ALL_BUT_TOTALS))
        return TRUE;
    g_set_error(error, WEFT_ERROR, WEFT_ERROR_FAILED,
                _("The totals in “%s” need a newer version of Weft."), path);
    return FALSE;
}

gboolean
weft_tally_table_refuse(const WeftModel *model, const char *path, GError **error)
{
    if (model->has_only_totals)
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_NOT_FOUND,
                    _("The run in “%s” kept only totals, and this needs its events; record it "
                      "without --summary."),
                    path);
    return !model->has_only_totals;
}

static int
compare_channels(const WeftBacklog *a, const WeftBacklog *b)
{
    if (a->receiver != b->receiver)
        return WEFT_COMPARE(a->receiver, b->receiver);
    return a->communicator != b->communicator ? WEFT_COMPARE(a->communicator, b->communicator)
                                              : WEFT_COMPARE(a->sender, b->sender);
}

static int
compare_balances(gconstpointer a, gconstpointer b)
{
    return compare_channels(&((const Balance *)a)->channel, &((const Balance *)b)->channel);
}

static void
settle_balances(WeftModel *model, GArray *balances)
{
    g_autoptr(GArray) backlogs = g_array_new(FALSE, FALSE, sizeof(WeftBacklog));
    guint64 sum = 0;

    g_array_sort(balances, compare_balances);
    for (guint i = 0; i < balances->len; i++) {
        const Balance *balance = &g_array_index(balances, Balance, i);

        sum += balance->change;
        if (i + 1 < balances->len && compare_balances(balance, balance + 1) == 0)
            continue;
        if ((gint64)sum > 0) {
            model->totals.unmatched[WEFT_SENDS] += sum;
            g_array_append_val(backlogs, balance->channel);
        } else {
            model->totals.unmatched[WEFT_RECEIVES] -= sum;
        }
        sum = 0;
    }
    model->backlogs = weft_store_copy_array(model->store, WeftBacklog, backlogs);
    model->n_backlogs = backlogs->len;
}

static void
add_channels(WeftModel *model, const WeftLocation *location, GArray *balances)
{
    const WeftTallies *tallies = &location->tallies;

    for (const WeftTrafficTally *own = tallies->channels;
         own < tallies->channels + tallies->n_channels; own++) {
        if (own->kind == WEFT_TALLY_RECEIVES) {
            g_array_append_vals(
                balances,
                &(Balance){{location->process, own->communicator, own->peer}, 0 - own->begun}, 1);
        } else if (own->kind == WEFT_TALLY_SENDS) {
            g_array_append_vals(
                balances, &(Balance){{own->peer, own->communicator, location->process}, own->begun},
                1);
            model->totals.messages += own->count;
            model->totals.message_bytes += own->bytes;
        } else if (own->kind != WEFT_TALLY_COLLECTIVES) {
            model->totals.transfers += own->count;
        }
        if (own->kind != WEFT_TALLY_RECEIVES && own->kind != WEFT_TALLY_COLLECTIVES)
            model->communicators[own->communicator].n_uses += own->count;
    }
}

/* As in a trace, a worker is idle between its teams and for as long as its master runs, and what
 * is open lasts to the end of the run. */
static void
add_paths(WeftModel *model, WeftLocation *location, const WeftReport *report)
{
    WeftTallies *tallies = &location->tallies;
    WeftSpan *span = &location->calls.span;

    if (tallies->n_paths == 0)
        return;
    model->processes[location->process].n_threads += location->thread > 0 && tallies->n_parts > 0;
    if (location->thread > 0 && tallies->n_parts > 0) {
        tallies->paths[0].category = WEFT_CATEGORY_IDLE;
        span->end = MAX(span->end, (location - location->thread)->calls.span.end);
    }
    tallies->path_tallies[tallies->last_path].ticks += span->end - span->start - report->latest;
    for (WeftPathId id = 0; id < tallies->n_paths; id++) {
        model->categories |= 1U << tallies->paths[id].category;
        model->totals.events += tallies->path_tallies[id].events;
        model->totals.trace_bytes += tallies->path_tallies[id].trace_bytes;
    }
}

guint64 *
weft_tally_table_count_collectives(const WeftModel *model, const guint8 *is_chosen)
{
    guint64 *counts = g_new0(guint64, model->n_communicators + 1);
    g_autofree guint64 *own = g_new0(guint64, model->n_communicators + 1);
    g_autofree WeftProcessId *owners = g_new0(WeftProcessId, model->n_communicators + 1);

    for (WeftLocationId id = 0; id < model->n_locations; id++) {
        const WeftLocation *location = &model->locations[id];

        for (WeftRow row = 0; row < location->tallies.n_channels && (!is_chosen || is_chosen[id]);
             row++) {
            const WeftTrafficTally *channel = &location->tallies.channels[row];
            const WeftCommunicatorId on = channel->communicator;

            if (channel->kind != WEFT_TALLY_COLLECTIVES)
                continue;
            /* Each rank has a self communicator of its own. */
            if (owners[on] != location->process &&
                model->communicators[on].kind != WEFT_COMMUNICATOR_SELF)
                own[on] = 0;
            owners[on] = location->process;
            own[on] += channel->count;
            counts[on] = MAX(counts[on], own[on]);
        }
    }
    return counts;
}

static gboolean
check_locations(const WeftModel *model, const WeftReport *reports, const char *path, GError **error)
{
    for (WeftLocationId id = 0; id < model->n_locations; id++) {
        if (reports[id].read.events == WEFT_READ_WHOLE ||
            reports[id].read.events == WEFT_READ_NO_FILE)
            continue;

        g_autofree char *label = weft_model_dup_location_label(model, id);
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_DAMAGED,
                    _("The totals of %s in “%s” are damaged."), label, path);
        return FALSE;
    }
    return TRUE;
}

gboolean
weft_tally_table_finish(WeftModel *model, const WeftReport *reports, const char *path,
                        GError **error)
{
    if (!check_locations(model, reports, path, error))
        return FALSE;

    g_autoptr(GArray) balances = g_array_new(FALSE, FALSE, sizeof(Balance));
    g_autofree guint64 *collectives = weft_tally_table_count_collectives(model, NULL);
    guint64 n_hidden = 0;

    model->totals = (WeftTotals){0};
    for (WeftCommunicatorId id = 0; id < model->n_communicators; id++) {
        model->communicators[id].n_uses = collectives[id];
        model->totals.collectives += collectives[id];
    }
    for (WeftLocationId id = 0; id < model->n_locations; id++) {
        WeftLocation *location = &model->locations[id];

        add_paths(model, location, &reports[id]);
        add_channels(model, location, balances);
        model->totals.parallel_regions += location->tallies.n_forks;
        model->totals.tasks += location->tallies.n_tasks;
        model->totals.accesses += location->tallies.n_accesses;
        n_hidden += location->tallies.n_hidden;
    }
    settle_balances(model, balances);
    if (model->totals.unmatched[WEFT_SENDS] > 0)
        weft_model_warn(model, _("Messages that count as sent, but were not received: %lu."),
                        (gulong)model->totals.unmatched[WEFT_SENDS]);
    if (model->totals.unmatched[WEFT_RECEIVES] > 0)
        weft_model_warn(model, _("Messages that were received, but do not count as sent: %lu."),
                        (gulong)model->totals.unmatched[WEFT_RECEIVES]);
    if (n_hidden > 0)
        weft_model_warn(model,
                        _("Calls that count for their callers, because their thread had too many "
                          "call paths: %lu."),
                        (gulong)n_hidden);
    return TRUE;
}

gboolean
weft_tally_table_has_backlog(const WeftModel *model, WeftBacklog channel)
{
    const WeftBacklog least = {channel.receiver, channel.communicator,
                               channel.sender == WEFT_NONE ? 0 : channel.sender};
    WeftRow low = 0;

    for (WeftRow high = model->n_backlogs; low < high;) {
        const WeftRow middle = low + (high - low) / 2;

        if (compare_channels(&model->backlogs[middle], &least) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low < model->n_backlogs && compare_channels(&model->backlogs[low], &channel) <= 0;
}

guint64
weft_tally_table_count_begun(const WeftModel *model, WeftProcessId process,
                             WeftCommunicatorId communicator)
{
    guint64 count = 0;

    for (guint32 thread = 0; thread < model->processes[process].n_locations; thread++) {
        const WeftTallies *tallies =
            &model->locations[model->processes[process].first_location + thread].tallies;

        for (const WeftTrafficTally *own = tallies->channels;
             own < tallies->channels + tallies->n_channels; own++) {
            if (own->kind == WEFT_TALLY_COLLECTIVES && own->communicator == communicator)
                count += own->begun;
        }
    }
    return count;
}

guint64
weft_tally_table_count_forgotten(const WeftModel *model, WeftProcessId process)
{
    guint64 count = 0;

    for (guint32 thread = 0; thread < model->processes[process].n_locations; thread++)
        count +=
            model->locations[model->processes[process].first_location + thread].tallies.n_forgotten;
    return count;
}
