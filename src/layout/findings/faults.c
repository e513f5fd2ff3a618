/* The findings that cost nothing in this run, and may in the next. */
#include "config.h"

#include "layout/findings/faults.h"

#include "analysis/communicators.h"
#include "analysis/subject.h"
#include "layout/findings/phrases.h"
#include "layout/units.h"

#include <glib/gi18n.h>

enum {
    MAX_TOLD_LINKS = 3,
};

void
weft_faults_tell_cycle(GString *text, const WeftModel *model, const WeftInstance *calls,
                       guint count)
{
    const guint n_told = count > MAX_TOLD_LINKS + 1 ? MAX_TOLD_LINKS - 1 : count;

    for (guint i = 0; i < n_told; i++) {
        g_autofree char *who = weft_phrases_dup_rank_of(model, calls[i]);
        g_autofree char *place = weft_phrases_dup_place(model, calls[i]);
        g_autofree char *whom = weft_phrases_dup_rank_of(model, calls[(i + 1) % count]);

        weft_phrases_append(text, ngettext("%s waits in %s for %s.", "%s wait in %s for %s.", 1),
                            who, place, whom);
    }
    if (n_told < count) {
        g_autofree char *first = weft_phrases_dup_rank_of(model, calls[0]);

        weft_phrases_append(text, _("So it goes on through %u ranks, and back to %s."), count,
                            first);
    }
}

WeftInstance
weft_faults_tell_mixed(GString *text, const WeftTurns *turns)
{
    const WeftModel *model = turns->model;

    if (turns->first_mixed == G_MAXUINT64)
        return WEFT_NO_INSTANCE;

    const WeftCollective *collective = &model->collectives[turns->first_mixed];
    WeftCollectivePart parts[2] = {weft_collective_table_get_part(model, collective, 0)};
    WeftInstance calls[2];
    parts[1] = parts[0];
    for (guint32 i = 1; i < collective->n_ranks &&
                        weft_collective_parts_agree(model, collective, &parts[0], &parts[1]);
         i++)
        parts[1] = weft_collective_table_get_part(model, collective, i);
    for (guint i = 0; i < 2; i++) {
        const WeftTurnId turn = {
            parts[i].location,
            turns->lists[parts[i].location].postings[WEFT_BOND_PART][parts[i].row]};

        calls[i] = (WeftInstance){turn.location, weft_turns_get(turns, turn)->step};
    }

    g_autofree char *communicator =
        weft_communicator_dup_short_label(model, collective->communicator);
    g_autofree char *one = weft_phrases_dup_rank_of(model, calls[0]);
    g_autofree char *one_call = weft_phrases_dup_place(model, calls[0]);
    g_autofree char *other = weft_phrases_dup_rank_of(model, calls[1]);
    g_autofree char *other_call = weft_phrases_dup_place(model, calls[1]);
    if (parts[0].operation == parts[1].operation)
        weft_phrases_append(text, _("%s and %s name different roots."), one, other);
    else
        weft_phrases_append(text,
                            _("The collectives on %s are called in different orders: %s calls %s "
                              "where %s calls %s."),
                            communicator, one, one_call, other, other_call);
    return calls[0];
}

static void
add_unsafe_cycle(const WeftWriter *writer, const GArray *bonds)
{
    g_autofree WeftInstance *calls = g_new0(WeftInstance, bonds->len);
    GString *text = g_string_new(_("The run got on only because the MPI buffered its sends. With "
                                   "larger messages it would deadlock:"));

    for (guint i = 0; i < bonds->len; i++) {
        const WeftTurnId turn = g_array_index(bonds, WeftBond, i).own;

        calls[i] =
            (WeftInstance){turn.location, weft_turns_get(&writer->diagnosis->turns, turn)->step};
    }
    weft_faults_tell_cycle(text, writer->model, calls, bonds->len);
    weft_writer_add(writer, (WeftFinding){WEFT_FINDING_NEEDS_BUFFERS, 0, calls[0], WEFT_NO_INSTANCE,
                                          g_string_free(text, FALSE)});
}

static void
add_loose_ends(const WeftWriter *writer, WeftFindingKind kind, const WeftLedger *ledger)
{
    const gulong count = (gulong)weft_ledger_sum(ledger);

    if (count == 0)
        return;

    const WeftInstance first = ledger->entries[0].worst;
    g_autofree char *number = weft_units_dup_count(count);
    g_autofree char *place = weft_phrases_dup_place(writer->model, first);
    g_autofree char *who = weft_phrases_dup_rank_of(writer->model, first);
    weft_writer_add(
        writer,
        (WeftFinding){
            kind, 0, first, WEFT_NO_INSTANCE,
            g_strdup_printf(
                kind == WEFT_FINDING_UNRECEIVED
                    ? ngettext("%s message is never received. It is sent in %s on %s.",
                               "%s messages are never received, such as one sent in %s on %s.",
                               count)
                    : ngettext(
                          "%s request is never completed. It starts in %s on %s.",
                          "%s requests are never completed, such as one that starts in %s on %s.",
                          count),
                number, place, who)});
}

void
weft_writer_add_faults(const WeftWriter *writer)
{
    const WeftDiagnosis *diagnosis = writer->diagnosis;
    g_autoptr(GString) text = g_string_new(NULL);

    if (diagnosis->unsafe_cycle)
        add_unsafe_cycle(writer, diagnosis->unsafe_cycle);
    /* In a run that was cut off, all these may only be unfinished. */
    if (!diagnosis->hang.is_finished)
        return;

    const WeftInstance mixed = weft_faults_tell_mixed(text, &diagnosis->turns);
    if (mixed.location != WEFT_NONE)
        weft_writer_add(writer, (WeftFinding){WEFT_FINDING_MIXED_COLLECTIVES, 0, mixed,
                                              WEFT_NO_INSTANCE, g_strdup(text->str)});
    add_loose_ends(writer, WEFT_FINDING_OPEN_REQUESTS, &diagnosis->habits.unfinished);
    add_loose_ends(writer, WEFT_FINDING_UNRECEIVED, &diagnosis->habits.unreceived);
}
