/* The findings that cost time: the causes of waiting, and habits. */
#include "config.h"

#include "layout/findings/writer.h"

#include "layout/findings/phrases.h"
#include "layout/units.h"

#include <glib/gi18n.h>

/* Shares of all ranks' time. Every program spends some inside MPI, and waits a little here and
 * there. */
#define LARGE_SHARE 0.1
#define MOST 0.5
#define NEARLY_ALL 0.9
#define WORTH_A_WORD 0.1
/* A shorter wait for a tiny message is part of the cost of sending it. */
#define BRIEF_WAIT_S 1e-4

enum {
    LEAST_FLOOD = 1000,
};

/* A rank's first thread that is late because of its team is late in that team's region. */
static WeftInstance
get_culprit(const WeftWriter *writer, const WeftCause *cause)
{
    return weft_teamwork_find_construct(writer->model, weft_ledger_get_worst(&cause->culprits));
}

static char *
dup_function(const WeftWriter *writer, const WeftCause *cause)
{
    g_autoptr(GArray) ranks = weft_phrases_list_leaders(&cause->culprits);

    return weft_writer_dup_sampled(writer, weft_ledger_get_worst(&cause->culprits), ranks);
}

static char *
dup_reason(const WeftWriter *writer, const WeftCause *cause, const char *function)
{
    const WeftModel *model = writer->model;
    const guint8 *roles = writer->diagnosis->turns.roles;
    const WeftInstance culprit = get_culprit(writer, cause);
    const WeftPath *path = weft_instance_get_path(model, culprit);
    const WeftInstance landmark = weft_causes_find_landmark(model, roles, culprit);
    g_autoptr(GArray) ranks = weft_phrases_list_leaders(&cause->culprits);
    const gboolean varies = ranks->len > 1 && ranks->len > NEARLY_ALL * model->n_ranks;
    const guint count = varies ? 1 : ranks->len;
    g_autofree char *who =
        varies ? g_strdup(_("now one rank and now another")) : weft_phrases_dup_group(model, ranks);
    g_autofree char *place =
        weft_phrases_dup_place(model, landmark.location != WEFT_NONE ? landmark : culprit);

    if (function && landmark.location != WEFT_NONE)
        return g_strdup_printf(ngettext("%s computes longer in %s (sampled), before %s",
                                        "%s compute longer in %s (sampled), before %s", count),
                               who, function, place);
    if (function && path->region != WEFT_NONE &&
        !model->locations[culprit.location].has_sampled_calls && !g_str_has_prefix(place, function))
        return g_strdup_printf(ngettext("%s computes longer in %s (sampled), within %s",
                                        "%s compute longer in %s (sampled), within %s", count),
                               who, function, place);
    if (function &&
        (model->locations[culprit.location].has_sampled_calls || path->region == WEFT_NONE))
        return g_strdup_printf(ngettext("%s computes longer in %s (sampled)",
                                        "%s compute longer in %s (sampled)", count),
                               who, function);
    if (path->category != WEFT_CATEGORY_COMPUTE)
        return g_strdup_printf(ngettext("%s spends longer in %s", "%s spend longer in %s", count),
                               who, place);
    if (landmark.location != WEFT_NONE)
        return g_strdup_printf(
            ngettext("%s computes longer before %s", "%s compute longer before %s", count), who,
            place);
    return g_strdup_printf(ngettext("%s computes longer in %s", "%s compute longer in %s", count),
                           who, place);
}

static void
add_work(const WeftWriter *writer, const WeftCause *cause)
{
    const WeftModel *model = writer->model;
    const gboolean spreads = cause->passed_on >= WORTH_A_WORD * cause->cost;
    /* One that waits for all its requests has no order to change. */
    const gboolean is_out_of_order =
        cause->wrong_order > MOST * cause->cost &&
        !g_str_has_suffix(
            weft_model_get_region_name(
                writer->model,
                weft_instance_get_path(writer->model, weft_ledger_get_worst(&cause->waiters))
                    ->region),
            "all");
    g_autoptr(GArray) ranks = weft_phrases_list_leaders(&cause->waiters);
    g_autofree char *who = weft_phrases_dup_group(model, ranks);
    g_autofree char *cost = weft_writer_dup_cost(
        writer, cause->cost, cause->waiters.length == 1 && cause->passed_on == 0);
    g_autofree char *place = weft_phrases_dup_place(model, weft_ledger_get_worst(&cause->places));
    g_autofree char *places = cause->places.entries[0].ticks < NEARLY_ALL * cause->cost
                                  ? g_strdup_printf(_("%s and elsewhere"), place)
                                  : g_strdup(place);
    char *function = dup_function(writer, cause);
    g_autofree char *reason = dup_reason(writer, cause, function);
    GString *text = g_string_new(NULL);

    if (spreads) {
        weft_phrases_append(
            text, ngettext("%s waits in %s, because %s.", "%s wait in %s, because %s.", ranks->len),
            who, places, reason);
        weft_phrases_append(text, _("With the ranks that are held up in turn, that costs %s."),
                            cost);
    } else {
        weft_phrases_append(
            text,
            ngettext("%s waits %s in %s, because %s.", "%s wait %s in %s, because %s.", ranks->len),
            who, cost, places, reason);
    }
    weft_phrases_append(text, _("The wait state is “%s”."),
                        weft_wait_kind_get_label(cause->wait_kind));
    if (is_out_of_order)
        weft_phrases_append(text, "%s",
                            _("Meanwhile a message that is received later is already there."));
    weft_writer_add(
        writer, (WeftFinding){is_out_of_order ? WEFT_FINDING_WRONG_ORDER : WEFT_FINDING_IMBALANCE,
                              cause->cost, cause->victim, weft_ledger_get_worst(&cause->culprits),
                              g_string_free(text, FALSE),
                              cause->wait_kind == WEFT_WAIT_PROGRESS
                                  ? _("Spread that work more evenly, or call MPI_Test during it so "
                                      "that its messages move.")
                                  : NULL,
                              .function = function});
}

static void
add_chain(const WeftWriter *writer, const WeftCause *cause)
{
    const WeftEntry *link = cause->places.entries;

    while (
        link + 1 < cause->places.entries + cause->places.length &&
        (weft_instance_get_path(writer->model, link->worst)->category == WEFT_CATEGORY_COLLECTIVE ||
         weft_instance_get_path(writer->model, link->worst)->category == WEFT_CATEGORY_MPI_OTHER))
        link++;

    g_autofree char *cost = weft_writer_dup_cost(writer, cause->cost, FALSE);
    g_autofree char *place = weft_phrases_dup_place(writer->model, link->worst);

    weft_writer_add(
        writer,
        (WeftFinding){
            WEFT_FINDING_CHAIN, cause->cost, link->worst, weft_ledger_get_worst(&cause->culprits),
            g_strdup_printf(_("Ranks wait %s, because their messages form a serial chain: in %s, "
                              "each of up to %u ranks goes on only after the one before."),
                            cost, place, cause->chain_length)});
}

/* @cause is the dearest of those that cost @cost. */
static void
add_serial_io(const WeftWriter *writer, const WeftCause *cause, double cost)
{
    const WeftInstance io = weft_ledger_get_worst(&writer->diagnosis->habits.io);
    g_autofree char *who = weft_phrases_dup_rank_of(writer->model, io);
    g_autofree char *call = weft_phrases_dup_place(writer->model, io);
    g_autofree char *place =
        weft_phrases_dup_place(writer->model, weft_ledger_get_worst(&cause->places));
    g_autofree char *amount = weft_writer_dup_cost(writer, cost, FALSE);

    weft_writer_add(
        writer,
        (WeftFinding){
            WEFT_FINDING_SERIAL_IO, cost, cause->victim, io,
            g_strdup_printf(
                _("The other ranks wait %s in %s, because %s does all the I/O, most in %s."),
                amount, place, who, call)});
}

static void
add_flood(const WeftWriter *writer, double cost)
{
    const WeftHabits *habits = &writer->diagnosis->habits;
    g_autofree char *count = weft_units_dup_count(habits->n_tiny);
    g_autofree char *amount = weft_writer_dup_cost(writer, cost, FALSE);
    g_autofree char *place =
        weft_phrases_dup_place(writer->model, weft_ledger_get_worst(&habits->mergeable));

    weft_writer_add(
        writer,
        (WeftFinding){
            WEFT_FINDING_TINY_MESSAGES, cost, weft_ledger_get_worst(&habits->mergeable),
            WEFT_NO_INSTANCE,
            g_strdup_printf(_("%s tiny messages, of up to %u bytes, take %s. Most follow another "
                              "to the same rank, as in %s, and each costs a whole call."),
                            count, WEFT_TINY_MESSAGE, amount, place)});
}

static void
add_polling(const WeftWriter *writer, double cost)
{
    const WeftLedger *polls = &writer->diagnosis->habits.polls;
    const WeftInstance worst = weft_ledger_get_worst(polls);
    guint64 n_polls = 0;

    for (guint i = 0; i < polls->length; i++)
        n_polls += polls->entries[i].count;

    g_autofree char *count = weft_units_dup_count(n_polls);
    g_autofree char *amount = weft_writer_dup_cost(writer, cost, FALSE);
    g_autofree char *place = weft_phrases_dup_place(writer->model, worst);
    g_autofree char *who = weft_phrases_dup_rank_of(writer->model, worst);
    GString *text = g_string_new(NULL);
    weft_phrases_append(text, _("Polling takes %s in %s calls, most in %s, as on %s."), amount,
                        count, place, who);
    if (writer->diagnosis->waits.totals[WEFT_WAIT_POLLING] > MOST * cost)
        weft_phrases_append(text, "%s",
                            _("For most of that time the message has not been sent yet."));
    weft_writer_add(writer, (WeftFinding){WEFT_FINDING_POLLING, cost, worst, WEFT_NO_INSTANCE,
                                          g_string_free(text, FALSE)});
}

/* The time in one sort of calls. */
typedef struct {
    const WeftEntry *dearest;
    double own;
    double caused; /* The waiting of other ranks for those calls. */
} Spending;

static void
add_spent(const WeftModel *model, const WeftLedger *ledger, Spending *mpi, Spending *io)
{
    for (const WeftEntry *entry = ledger->entries; entry < ledger->entries + ledger->length;
         entry++) {
        Spending *spending =
            weft_instance_get_path(model, entry->worst)->category == WEFT_CATEGORY_IO ? io : mpi;

        spending->own += entry->ticks;
        if (!spending->dearest || entry->ticks > spending->dearest->ticks)
            spending->dearest = entry;
    }
}

static void
add_spending(const WeftWriter *writer, WeftFindingKind kind, const Spending *spending)
{
    const WeftEntry *dearest = spending->dearest;
    const double cost = spending->own + spending->caused;

    if (!dearest || cost <= LARGE_SHARE * writer->whole)
        return;

    g_autofree char *amount = weft_writer_dup_cost(writer, spending->own, FALSE);
    g_autofree char *caused = weft_phrases_dup_ticks(writer->model, spending->caused);
    const gboolean is_set_up =
        weft_instance_get_path(writer->model, dearest->worst)->category == WEFT_CATEGORY_MPI_OTHER;
    g_autofree char *place = weft_phrases_dup_place(writer->model, dearest->worst);
    g_autofree char *most = weft_phrases_dup_ticks(writer->model, dearest->ticks);
    g_autofree char *mean =
        weft_phrases_dup_ticks(writer->model, dearest->ticks / (double)dearest->count);
    GString *text = g_string_new(NULL);
    weft_phrases_append(text,
                        kind == WEFT_FINDING_IO
                            ? _("Ranks spend %s in file I/O.")
                            : _("Ranks spend %s inside MPI beyond the waits that the trace shows, "
                                "on the MPI’s own work and on transfers."),
                        amount);
    weft_phrases_append(text, _("The largest part is %s in %s, at %s a call."), most, place, mean);
    if (spending->caused >= WORTH_A_WORD * cost)
        weft_phrases_append(text, _("Other ranks wait %s for such calls."), caused);
    weft_writer_add(
        writer,
        (WeftFinding){kind, cost, dearest->worst, WEFT_NO_INSTANCE, g_string_free(text, FALSE),
                      is_set_up ? _("If that call recurs, make it once and keep its result.")
                                : NULL});
}

static void
add_scattered(const WeftWriter *writer, const WeftCause *dearest, double cost)
{
    g_autofree char *amount = weft_writer_dup_cost(writer, cost, FALSE);
    g_autofree char *function = dup_function(writer, dearest);
    g_autofree char *reason = dup_reason(writer, dearest, function);

    weft_writer_add(
        writer,
        (WeftFinding){
            WEFT_FINDING_SCATTERED_WAITS, cost, weft_ledger_get_worst(&dearest->waiters),
            weft_ledger_get_worst(&dearest->culprits),
            g_strdup_printf(
                _("Ranks wait %s for many causes that are each small. The largest is that %s."),
                amount, reason)});
}

static gboolean
is_of_flood(const WeftWriter *writer, const WeftCause *cause)
{
    const WeftLedger *tiny = &writer->diagnosis->habits.tiny;
    const WeftEntry *place = &cause->places.entries[0];
    gboolean is_at_tiny = FALSE;

    for (guint i = 0; i < tiny->length; i++)
        is_at_tiny |= tiny->entries[i].key == place->key;
    return is_at_tiny && place->ticks / (double)place->count <
                             BRIEF_WAIT_S * (double)writer->model->ticks_per_second;
}

/* Each cause goes into one finding at most. */
void
weft_writer_add_causes(const WeftWriter *writer)
{
    const WeftDiagnosis *diagnosis = writer->diagnosis;
    const WeftHabits *habits = &diagnosis->habits;
    const gboolean floods =
        weft_ledger_sum(&habits->mergeable) >= MAX(LEAST_FLOOD, MOST * (double)habits->n_tiny);
    const gboolean has_one_writer =
        habits->io.length > 0 &&
        habits->io.entries[0].ticks >= NEARLY_ALL * weft_ledger_sum(&habits->io);
    double flood = weft_ledger_sum(&habits->tiny);
    struct {
        const WeftCause *dearest;
        double cost;
    } io = {0}, small = {0};
    Spending in_mpi = {0};
    Spending in_io = {0};

    for (guint i = 0; i < diagnosis->causes->len; i++) {
        const WeftCause *cause = &g_array_index(diagnosis->causes, WeftCause, i);
        const WeftPath *path =
            weft_instance_get_path(writer->model, weft_ledger_get_worst(&cause->culprits));
        const WeftRoles roles = weft_roles_of_path(diagnosis->turns.roles, path);

        /* Nothing in the program could change these. */
        if (cause->kind == WEFT_CAUSE_WORK &&
            (roles & WEFT_ROLE_INIT || path->category == WEFT_CATEGORY_UNRECORDED))
            continue;
        if (floods && is_of_flood(writer, cause)) {
            flood += cause->cost;
        } else if (has_one_writer && path->category == WEFT_CATEGORY_IO) {
            io.dearest = io.dearest ? io.dearest : cause;
            io.cost += cause->cost;
        } else if (cause->kind == WEFT_CAUSE_WORK && path->category == WEFT_CATEGORY_IO) {
            in_io.caused += cause->cost;
        } else if (cause->kind == WEFT_CAUSE_WORK && roles &&
                   !(roles & (WEFT_ROLE_POLL | WEFT_ROLE_FINALIZE))) {
            in_mpi.caused += cause->cost;
        } else if (weft_writer_cares(writer, cause->cost)) {
            (cause->kind == WEFT_CAUSE_CHAIN ? add_chain : add_work)(writer, cause);
        } else {
            small.dearest = small.dearest ? small.dearest : cause;
            small.cost += cause->cost;
        }
    }
    if (io.dearest && weft_writer_cares(writer, io.cost))
        add_serial_io(writer, io.dearest, io.cost);
    if (small.dearest && small.cost > LARGE_SHARE * writer->whole)
        add_scattered(writer, small.dearest, small.cost);
    if (floods && weft_writer_cares(writer, flood))
        add_flood(writer, flood);
    else if (!floods)
        add_spent(writer->model, &habits->tiny, &in_mpi, &in_io);
    if (weft_writer_cares(writer, weft_ledger_sum(&habits->polls)))
        add_polling(writer, weft_ledger_sum(&habits->polls));
    add_spent(writer->model, &habits->transfers, &in_mpi, &in_io);
    add_spending(writer, WEFT_FINDING_TRANSFER, &in_mpi);
    if (!weft_writer_cares(writer, io.cost))
        add_spending(writer, WEFT_FINDING_IO, &in_io);
}
