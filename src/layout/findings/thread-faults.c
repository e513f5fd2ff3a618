/* The findings about threads and caches. */
#include "config.h"

#include "layout/findings/writer.h"

#include "layout/counters/readings.h"
#include "layout/findings/phrases.h"

#include <glib/gi18n.h>

#define MOST 0.5
#define NEARLY_ALL 0.9
/* Every program has a start and an end on one thread. */
#define LEAST_SERIAL_SHARE 0.05
#define LARGE_SHARE 0.1

enum {
    MAX_TOLD = 4,
};

static char *
dup_places(const WeftWriter *writer, const WeftLoss *loss)
{
    g_autofree char *place =
        weft_phrases_dup_place(writer->model, weft_ledger_get_worst(&loss->places));

    return loss->places.entries[0].ticks < NEARLY_ALL * loss->cost
               ? g_strdup_printf(_("%s and elsewhere"), place)
               : g_steal_pointer(&place);
}

static void
add(const WeftWriter *writer, WeftFindingKind kind, const WeftLoss *loss, WeftInstance instance,
    GString *text, const char *advice)
{
    g_autofree char *cost = weft_writer_dup_cost(writer, loss->cost, FALSE);

    weft_phrases_append(text, _("Averaged over the threads, that costs %s."), cost);
    weft_writer_add(writer, (WeftFinding){kind, loss->cost, instance,
                                          weft_ledger_get_worst(&loss->culprits),
                                          g_string_free(text, FALSE), advice});
}

static void
add_imbalance(const WeftWriter *writer, const WeftLoss *loss)
{
    const WeftInstance culprit = weft_ledger_get_worst(&loss->culprits);
    g_autofree char *places = dup_places(writer, loss);
    g_autofree char *who = weft_model_dup_location_label(writer->model, culprit.location);
    g_autofree char *work =
        weft_phrases_dup_place(writer->model, weft_teamwork_find_construct(writer->model, culprit));
    g_autofree char *function = weft_writer_dup_sampled(writer, culprit, NULL);
    GString *text = g_string_new(NULL);

    weft_phrases_append(
        text, _("Threads wait in %s, because another works longer in %s; at worst it is %s."),
        places, work, who);
    weft_writer_tell_sampled(text, function);
    add(writer, WEFT_FINDING_THREAD_IMBALANCE, loss, weft_ledger_get_worst(&loss->places), text,
        loss->for_tasks > MOST * loss->cost
            ? _("Create tasks sooner, make them smaller, or loosen their dependences.")
        : g_str_has_prefix(work, "!$omp single") || g_str_has_prefix(work, "!$omp master")
            ? _("Share out the work of that block, or let the others go on with nowait.")
            : NULL);
}

static void
add_plain(const WeftWriter *writer, WeftFindingKind kind, const WeftLoss *loss, const char *format)
{
    g_autofree char *places = dup_places(writer, loss);
    GString *text = g_string_new(NULL);

    weft_phrases_append(text, format, places);
    add(writer, kind, loss, weft_ledger_get_worst(&loss->places), text, NULL);
}

/* The time of the master, from the cost of its idle threads. */
static char *
dup_time_alone(const WeftWriter *writer, const WeftEntry *entry)
{
    const WeftModel *model = writer->model;
    const guint32 n_threads =
        model->processes[model->locations[entry->worst.location].process].n_threads;

    return weft_phrases_dup_ticks(model, entry->ticks * n_threads / (n_threads - 1) /
                                             weft_model_count_present_ranks(model));
}

static void
add_serial(const WeftWriter *writer, const WeftLoss *loss)
{
    const WeftModel *model = writer->model;
    const WeftInstance work = weft_ledger_get_worst(&loss->culprits);
    const WeftPath *next = weft_instance_get_path(model, weft_ledger_get_worst(&loss->places));
    const WeftPath *path = weft_instance_get_path(model, work);
    const gboolean is_named = weft_region_has_telling_name(model, path->region);
    const gboolean has_next = weft_model_get_team_role(model, next) == WEFT_TEAM_ROLE_PARALLEL;
    const WeftEntry *largest = is_named ? loss->culprits.entries : loss->places.entries;
    g_autofree char *all = dup_time_alone(writer, &(WeftEntry){.ticks = loss->cost, .worst = work});
    g_autofree char *part = dup_time_alone(writer, largest);
    g_autofree char *place = weft_phrases_dup_place(model, largest->worst);
    GString *text = g_string_new(NULL);

    weft_phrases_append(text,
                        _("Outside the parallel regions, serial code runs for %s while the other "
                          "threads are idle."),
                        all);
    if (is_named || has_next)
        weft_phrases_append(text,
                            is_named ? _("The largest part is %s in %s.")
                                     : _("The largest part is %s before %s."),
                            part, place);
    else
        weft_phrases_append(text, _("The largest part is %s after the last of them."), part);

    g_autofree char *function = weft_writer_dup_sampled(writer, work, NULL);
    weft_writer_tell_sampled(text, function);
    add(writer, WEFT_FINDING_SERIAL_SECTION, loss, work, text, NULL);
}

static void
add_communicating(const WeftWriter *writer, const WeftLoss *loss)
{
    g_autofree char *places = dup_places(writer, loss);
    GString *text = g_string_new(NULL);

    weft_phrases_append(text, _("Threads are idle while their master communicates in %s."), places);
    if (writer->diagnosis->teamwork.waiting_for_ranks > MOST * loss->cost)
        weft_phrases_append(text, "%s", _("For most of that time it waits for another rank."));
    add(writer, WEFT_FINDING_IDLE_THREADS, loss, weft_ledger_get_worst(&loss->places), text, NULL);
}

/* What the misses cost is not measured, so it is not told. */
static void
add_misses(const WeftWriter *writer, const WeftMisses *misses)
{
    const WeftModel *model = writer->model;
    g_autofree char *place = weft_phrases_dup_place(model, misses->instance);
    g_autofree char *name = weft_readings_dup_name(model, &misses->gauge);
    g_autofree char *rate = weft_readings_dup_figure(model, &misses->gauge, misses->rate, TRUE);
    g_autofree char *usual =
        weft_readings_dup_figure(model, &misses->gauge, misses->usual_rate, TRUE);
    g_autofree char *time = weft_phrases_dup_ticks(model, misses->ticks);

    weft_writer_add(
        writer,
        (WeftFinding){WEFT_FINDING_CACHE_MISSES, 0, misses->instance, WEFT_NO_INSTANCE,
                      g_strdup_printf(_("The cache is often missed in %s, which takes %s over all "
                                        "threads. %s: %s there, and %s in the rest of the "
                                        "computation."),
                                      place, time, name, rate, usual)});
}

static void
add_halt(const WeftWriter *writer, const WeftHalt *halt)
{
    const WeftInstance *stands = &g_array_index(halt->stands, WeftInstance, 0);
    GString *text = g_string_new(
        halt->is_deadlock ? _("Threads are in a deadlock: each waits for a lock or for the others.")
                          : _("The trace ends inside a parallel region."));

    for (guint i = 0; i < MIN(halt->stands->len, MAX_TOLD); i++) {
        g_autofree char *who = weft_model_dup_location_label(writer->model, stands[i].location);
        g_autofree char *place = weft_phrases_dup_place(writer->model, stands[i]);

        weft_phrases_append(text, ngettext("%s is in %s.", "%s are in %s.", 1), who, place);
    }
    weft_writer_add(
        writer,
        (WeftFinding){
            halt->is_deadlock ? WEFT_FINDING_DEADLOCK : WEFT_FINDING_UNFINISHED_RUN,
            halt->is_deadlock
                ? (double)writer->model->duration * weft_model_count_present_ranks(writer->model)
                : 0,
            *stands, WEFT_NO_INSTANCE, g_string_free(text, FALSE),
            halt->is_deadlock
                ? _("Take locks in the same order everywhere, and release each before a barrier.")
                : _("The program crashed, exited or was stopped there, or is still running.")});
}

void
weft_writer_add_threads(const WeftWriter *writer)
{
    const WeftTeamwork *teamwork = &writer->diagnosis->teamwork;
    const WeftHalt *halt = &writer->diagnosis->halt;

    if (halt->is_deadlock || (halt->stands && writer->diagnosis->hang.is_finished))
        add_halt(writer, halt);
    if (halt->is_deadlock)
        return;
    for (guint i = 0; i < teamwork->imbalances->len; i++) {
        const WeftLoss *loss = &g_array_index(teamwork->imbalances, WeftLoss, i);

        if (weft_writer_cares(writer, loss->cost))
            add_imbalance(writer, loss);
    }
    if (weft_writer_cares(writer, teamwork->locks.cost))
        add_plain(writer, WEFT_FINDING_LOCK_CONTENTION, &teamwork->locks,
                  _("Threads queue in %s, and go on one at a time."));
    if (teamwork->overhead.cost > LARGE_SHARE * writer->whole)
        add_plain(writer, WEFT_FINDING_THREAD_OVERHEAD, &teamwork->overhead,
                  _("Threads are slow to start, to wake or to be joined in %s."));
    if (teamwork->small_teams.cost > LARGE_SHARE * writer->whole)
        add_plain(writer, WEFT_FINDING_SMALL_TEAMS, &teamwork->small_teams,
                  _("The team in %s has fewer threads than the process’s largest."));
    if (teamwork->serial.cost > LEAST_SERIAL_SHARE * writer->whole)
        add_serial(writer, &teamwork->serial);
    if (weft_writer_cares(writer, teamwork->communicating.cost))
        add_communicating(writer, &teamwork->communicating);
    if (writer->diagnosis->misses.instance.location != WEFT_NONE)
        add_misses(writer, &writer->diagnosis->misses);
}
