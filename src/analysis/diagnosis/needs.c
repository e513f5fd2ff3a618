#include "config.h"

#include "analysis/diagnosis/needs.h"

#include "analysis/meeting.h"

static WeftTurnId
get_posting(const WeftTurns *turns, WeftLocationId location, WeftRow row)
{
    return (WeftTurnId){location, turns->lists[location].postings[WEFT_BOND_PART][row]};
}

static gboolean
is_later(const WeftTurns *turns, WeftTurnId a, WeftTurnId b)
{
    return b.location == WEFT_NONE ||
           weft_turns_get(turns, a)->enter > weft_turns_get(turns, b)->enter;
}

static void
add_need(const WeftTurns *turns, const WeftCollectivePart *part, const WeftCollectivePart *needed)
{
    if (part->location == WEFT_NONE || needed->location == WEFT_NONE)
        return;

    WeftNeed *need = &turns->lists[part->location].needs[part->row];
    if (is_later(turns, get_posting(turns, needed->location, needed->row), need->last))
        need->last = get_posting(turns, needed->location, needed->row);
}

/* Where it depends on a rank's place among the members: in a scan, among neighbours, and between
 * two groups. */
static void
find_by_place(const WeftTurns *turns, const WeftCollective *collective)
{
    g_auto(WeftMeeting) meeting = weft_meeting_begin(turns->model, collective, G_MAXUINT32);
    const WeftAttendee *all = meeting.attendees;
    const WeftAttendee *latest[2] = {NULL, NULL};
    const gboolean is_from_root =
        meeting.kind == WEFT_FLOW_BROADCAST || meeting.kind == WEFT_FLOW_SCATTER;
    const gboolean is_to_root =
        meeting.kind == WEFT_FLOW_GATHER || meeting.kind == WEFT_FLOW_REDUCE;

    for (guint i = 0; i < meeting.neighbours->len; i++) {
        const WeftNeighbours pair = g_array_index(meeting.neighbours, WeftNeighbours, i);

        add_need(turns, &all[pair.to].part, &all[pair.from].part);
    }
    for (guint32 i = 0; i < meeting.n_attendees && meeting.kind != WEFT_FLOW_NEIGHBOURS; i++) {
        const WeftAttendee **own = &latest[all[i].is_second];

        if (meeting.kind == WEFT_FLOW_SCAN && *own)
            add_need(turns, &all[i].part, &(*own)->part);
        if (all[i].part.location != WEFT_NONE && (!is_from_root || i == meeting.root) &&
            (!*own || all[i].part.span.start > (*own)->part.span.start))
            *own = &all[i];
    }
    for (guint32 i = 0; i < meeting.n_attendees; i++) {
        if (latest[!all[i].is_second] && (!is_to_root || i == meeting.root))
            add_need(turns, &all[i].part, &latest[!all[i].is_second]->part);
    }
}

static void
find_needs(WeftTurns *turns, WeftRow row)
{
    const WeftModel *model = turns->model;
    const WeftCollective *collective = &model->collectives[row];
    const WeftFlowKind kind = weft_collective_get_flow_kind(collective);
    const gboolean is_by_place =
        kind == WEFT_FLOW_SCAN || kind == WEFT_FLOW_NEIGHBOURS ||
        model->communicators[collective->communicator].kind == WEFT_COMMUNICATOR_INTER;
    WeftTurnId last = {WEFT_NONE};
    WeftTurnId root = {WEFT_NONE};
    const WeftCollectivePart first = weft_collective_table_get_part(model, collective, 0);

    for (guint32 i = 0; i < collective->n_ranks; i++) {
        const WeftCollectivePart part = weft_collective_table_get_part(model, collective, i);
        const WeftTurnId posting = get_posting(turns, part.location, part.row);

        last = is_later(turns, posting, last) ? posting : last;
        root = model->locations[part.location].process == collective->root ? posting : root;
        turns->lists[part.location].needs[part.row].last.location = WEFT_NONE;
        if (!weft_collective_parts_agree(model, collective, &first, &part) &&
            (turns->first_mixed == G_MAXUINT64 ||
             collective->span.start < model->collectives[turns->first_mixed].span.start))
            turns->first_mixed = row;
    }
    if (is_by_place)
        find_by_place(turns, collective);
    for (guint32 i = 0; i < collective->n_ranks && !is_by_place; i++) {
        const WeftCollectivePart part = weft_collective_table_get_part(model, collective, i);
        WeftNeed *need = &turns->lists[part.location].needs[part.row];

        if (kind == WEFT_FLOW_BROADCAST || kind == WEFT_FLOW_SCATTER)
            need->last = root;
        else if ((kind != WEFT_FLOW_GATHER && kind != WEFT_FLOW_REDUCE) ||
                 part.location == root.location)
            *need = (WeftNeed){last, TRUE};
        turns->n_impossible += need->last.location != WEFT_NONE &&
                               weft_turns_get(turns, need->last)->enter > part.span.end &&
                               weft_collective_is_binding(collective) &&
                               !(part.traits & WEFT_PART_UNFINISHED);
    }
}

void
weft_needs_find(WeftTurns *turns)
{
    for (WeftRow row = 0; row < turns->model->n_collectives; row++)
        find_needs(turns, row);
}
