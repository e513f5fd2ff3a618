/* A rank or thread, and how it stands at the playhead. */
#include "config.h"

#include "layout/details/parts.h"

#include "analysis/meeting.h"
#include "analysis/moment.h"
#include "analysis/topology.h"
#include "layout/units.h"

#include <glib/gi18n.h>

enum {
    MAX_ROWS = 256,
    MAX_NAMED = 6,
    MAX_ATTENDEES = 4096,
};

static void
take_name(GPtrArray *names, char *name)
{
    if (g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
        g_free(name);
    else
        g_ptr_array_add(names, name);
}

static void
add_names(WeftDetails *details, const char *label, const GPtrArray *names)
{
    g_autoptr(GString) text = g_string_new(NULL);

    for (guint i = 0; i < MIN(names->len, MAX_NAMED); i++)
        g_string_append_printf(text, "%s%s", i ? ", " : "", (const char *)names->pdata[i]);
    if (names->len > 0)
        weft_details_take_fact(details, label,
                               g_strconcat(text->str, names->len > MAX_NAMED ? ", …" : "", NULL));
}

static void
name_absentees(const WeftModel *model, WeftLocationId id, WeftTicks time,
               const WeftStanding *standing, GPtrArray *names)
{
    g_autoptr(GArray) ranges = g_array_new(FALSE, FALSE, sizeof(WeftRowRange));
    guint n_searched = 0;

    weft_collective_table_find(model, (WeftSpan){time, time}, ranges);
    for (guint i = 0; i < ranges->len; i++) {
        const WeftRowRange rows = g_array_index(ranges, WeftRowRange, i);

        for (WeftRow row = rows.first; row < rows.end && n_searched++ < MAX_ROWS; row++) {
            g_auto(WeftMeeting) meeting =
                weft_meeting_begin(model, &model->collectives[row], MAX_ATTENDEES);
            const WeftAttendee *end = meeting.attendees + meeting.n_attendees;
            const WeftAttendee *own = meeting.attendees;

            while (own < end && own->part.location != id)
                own++;
            if (own == end || !weft_standing_is_held(standing, model, own, time))
                continue;
            for (const WeftAttendee *other = meeting.attendees;
                 other < end && names->len <= MAX_NAMED; other++) {
                if (other->part.span.start > time && weft_meeting_needs(&meeting, own, other))
                    take_name(names, weft_model_dup_process_label(model, other->rank));
            }
        }
    }
}

static void
add_standing(WeftDetails *details, WeftLocationId id, WeftTicks time)
{
    const WeftModel *model = details->model;
    const WeftFilter filter = WEFT_NO_FILTER;
    g_auto(WeftScope) scope = weft_scope_begin(model, (WeftSpan){time, time}, &filter, NULL);
    g_auto(WeftMoment) moment = weft_moment_begin(&scope, scope.span, MAX_ROWS, NULL);
    const WeftStanding standing = weft_moment_look_at(&moment, id);
    g_autoptr(GPtrArray) awaited = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) open = g_ptr_array_new_with_free_func(g_free);

    for (guint i = 0; i < moment.exchanges->len; i++) {
        const WeftExchange *exchange = &g_array_index(moment.exchanges, WeftExchange, i);
        const WeftPhase phase = weft_exchange_get_phase(exchange, time);
        const gboolean is_receive = phase == WEFT_PHASE_AWAITED;
        const WeftTicks end = is_receive ? exchange->received : exchange->send_completed;
        const WeftLocationId peer = is_receive ? exchange->sender : exchange->receiver;

        if (end <= time || phase == WEFT_PHASE_COMPLETED)
            continue;

        g_autofree char *label =
            peer == WEFT_NONE ||
                    (is_receive && exchange->traits[WEFT_RECEIVES] & WEFT_END_ANY_SOURCE)
                ? g_strdup(_("any rank"))
                : weft_model_dup_location_label(model, peer);
        take_name(open,
                  g_strdup_printf(is_receive ? _("receive from %s") : _("send to %s"), label));
        if (standing.is_blocked && (is_receive || time < exchange->posted) &&
            (end == WEFT_NEVER || end <= standing.step.end ||
             (is_receive && exchange->posted == standing.step.start)))
            take_name(awaited, g_steal_pointer(&label));
    }
    name_absentees(model, id, time, &standing, awaited);
    add_names(details, _("Waits for"), awaited);
    if (standing.n_requests > 0)
        add_names(details, _("Open"), open);
}

void
weft_details_describe_location(WeftDetails *details, WeftLocationId id, WeftTicks time)
{
    const WeftModel *model = details->model;
    const WeftLocation *location = &model->locations[id];
    const WeftNodeId node = model->processes[location->process].node;
    const WeftSubject now = weft_subject_for_time(model, id, time, 0);

    weft_details_take_title(details, weft_model_dup_location_label(model, id));
    if (node != WEFT_NONE)
        weft_details_take_fact(details, _("Host"),
                               g_strdup(weft_model_get_name(model, model->nodes[node].name)));
    if (location->cpus != WEFT_NO_FACT)
        weft_details_take_fact(details, _("CPUs"),
                               g_strdup(weft_model_get_fact(model, location->cpus)));
    if (location->numa != WEFT_NO_FACT)
        weft_details_take_fact(details, _("NUMA node"),
                               g_strdup(weft_model_get_fact(model, location->numa)));

    g_auto(WeftLattice) lattice =
        weft_lattice_begin(model, weft_lattice_choose(model, details->communicator));
    weft_details_take_fact(details, _("Coordinates"),
                           weft_lattice_dup_coordinates(&lattice, location->process));
    weft_details_take_fact(details, _("Events"), weft_units_dup_count(location->n_events));
    if (now.kind == WEFT_SUBJECT_NONE)
        return;

    const WeftCall call = weft_subject_get_call(model, now);
    weft_details_take_fact(details, _("At the playhead"),
                           g_strdup(call.depth > 0 ? weft_model_get_region_name(model, call.region)
                                                   : weft_category_get_label(call.category)));
    if (call.depth > 0 && weft_category_is_mpi(call.category))
        weft_details_take_fact(details, _("There for"),
                               weft_details_dup_duration(model, time - call.span.start));
    add_standing(details, id, time);
    weft_details_link_call(details, now, FALSE, "%s");
    details->forward = now;
}
