#include "config.h"

#include "layout/prediction/forecast.h"

#include "layout/units.h"

#include <glib/gi18n.h>
#include <math.h>

/* A smaller change, in percent, would be written as a signed zero. */
#define LEAST_PERCENT 0.05
#define KILO 1000.0

static const struct {
    const char *key;
    const char *text;
} caveats[WEFT_N_CAVEATS] = {
    {"no_communication", N_("The trace has no messages or collectives, so no network changes it.")},
    {"unfinished", N_("The run did not finish. The prediction ends where the trace does, and a "
                      "call that never returned keeps its time.")},
    {"clocks", N_("The clocks disagree, so the recorded network is misjudged. Mend them first.")},
    {"cycles",
     N_("Some calls seem to wait for each other in a circle. They keep their recorded times.")},
    {"reconstructed", N_("The times are reconstructed from a summary, so the recorded network "
                         "and the slack in the run are rough.")},
    {"unmatched", N_("Sends and receives without a partner keep their recorded times.")},
    {"wildcards", N_("Messages are taken in the recorded order. A task farm that would hand out "
                     "its work differently may do better than predicted.")},
    {"polling", N_("A poll that succeeded counts as a wait. The program may do other work in "
                   "that time, and so do better than predicted.")},
    {"one_sided", N_("One-sided communication keeps its recorded time.")},
    {"io", N_("File I/O keeps its recorded time, even if it crosses the network.")},
    {"threaded_mpi", N_("Several threads of a rank communicate. They wait for their messages, but "
                        "not for each other.")},
    {"threaded_work", N_("Threads and devices without messages keep pace with their rank’s first "
                         "thread, so only its regions are sped up.")},
    {"unknown_latency", N_("The trace does not show its own latency, which is taken as zero.")},
    {"least_latency", N_("The recorded latency is less than what was to be taken off, so it is "
                         "taken as zero.")},
    {"unknown_bandwidth", N_("The trace does not show its own bandwidth, so another can only "
                             "slow the run.")},
    {"one_size", N_("The trace has no small messages, so all the time of its large ones is taken "
                    "for bandwidth. A higher one may buy less than predicted.")},
    {"no_handshake", N_("Large and synchronous messages pay the added latency once. On most real "
                        "networks they pay it up to three times, as with --handshake.")},
    {"running_ahead",
     N_("A rank that only gives data to a large collective, as the root of a broadcast does, runs "
        "ahead. Most MPIs hold it back, so latency may cost more than predicted.")},
    {"ideal", N_("An ideal network also removes what calls lost for other reasons, such as copying "
                 "or a shared core. No real one gains as much.")},
};

char *
weft_forecast_dup_added_latency(double seconds)
{
    g_autofree char *amount = weft_units_dup_duration(fabs(seconds));

    return g_strconcat(seconds < 0 ? "−" : "+", amount, NULL);
}

char *
weft_forecast_dup_bandwidth(double bytes_per_second)
{
    static const char *const units[] = {"B/s", "kB/s", "MB/s", "GB/s", "TB/s"};
    guint unit = 0;

    for (; round(bytes_per_second) >= KILO && unit + 1 < G_N_ELEMENTS(units); unit++)
        bytes_per_second /= KILO;
    return g_strdup_printf("%.3g %s", bytes_per_second, units[unit]);
}

char *
weft_forecast_dup_change(double from_s, double to_s)
{
    const double percent = from_s > 0 ? 100 * (to_s / from_s - 1) : 0;

    /* Translators: a sign and a number, such as "+12.5%". */
    return g_strdup_printf(_("%s%.1f%%"),
                           fabs(percent) < LEAST_PERCENT ? "±"
                           : percent < 0                 ? "−"
                                                         : "+",
                           fabs(percent));
}

static gboolean
is_overridden(const WeftScenario *scenario, guint position)
{
    for (guint later = position + 1; later < scenario->n_speed_ups; later++) {
        if (scenario->speed_ups[later].pattern == scenario->speed_ups[position].pattern)
            return TRUE;
    }
    return FALSE;
}

/* "latency +20 µs, solve at 2× speed"; NULL if it changes nothing. */
static char *
dup_scenario(const WeftScenario *scenario)
{
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *latency = weft_units_dup_duration(fabs(scenario->latency_s));
    g_autofree char *bandwidth = weft_forecast_dup_bandwidth(scenario->bandwidth);

    if (!weft_scenario_changes_anything(scenario))
        return NULL;
    if (scenario->is_ideal)
        g_ptr_array_add(parts, g_strdup(_("an ideal network")));
    if (scenario->is_latency_absolute || scenario->latency_s != 0)
        g_ptr_array_add(parts, g_strdup_printf(scenario->is_latency_absolute ? _("a latency of %s")
                                               : scenario->latency_s > 0     ? _("%s more latency")
                                                                             : _("%s less latency"),
                                               latency));
    if (scenario->bandwidth > 0)
        g_ptr_array_add(parts,
                        g_strdup_printf(scenario->is_link_shared ? _("%s for all ranks together")
                                                                 : _("%s for each rank"),
                                        bandwidth));
    if (scenario->has_handshake)
        g_ptr_array_add(parts, g_strdup(_("handshakes")));
    for (guint i = 0; i < scenario->n_speed_ups; i++) {
        if (!is_overridden(scenario, i))
            g_ptr_array_add(parts,
                            g_strdup_printf(_("“%s” at %g× speed"), scenario->speed_ups[i].pattern,
                                            scenario->speed_ups[i].factor));
    }
    g_ptr_array_add(parts, NULL);
    return g_strjoinv(", ", (char **)parts->pdata);
}

char *
weft_forecast_dup_verdict(const WeftPrediction *prediction)
{
    g_autofree char *scenario = dup_scenario(&prediction->scenario);
    g_autofree char *recorded = weft_units_dup_duration(prediction->recorded_s);
    g_autofree char *predicted = weft_units_dup_duration(prediction->predicted.time_s);
    g_autofree char *change =
        weft_forecast_dup_change(prediction->recorded_s, prediction->predicted.time_s);

    if (!scenario)
        return g_strdup_printf(_("With nothing changed the run would take %s; it took %s."),
                               predicted, recorded);
    if (g_str_equal(predicted, recorded))
        return g_strdup_printf(_("With %s, the run would still take %s."), scenario, recorded);
    return g_strdup_printf(_("With %s, the run would take %s instead of %s (%s)."), scenario,
                           predicted, recorded, change);
}

const char *
weft_caveat_get_key(WeftCaveat caveat)
{
    return caveats[caveat].key;
}

const char *
weft_caveat_get_text(WeftCaveat caveat)
{
    return _(caveats[caveat].text);
}
