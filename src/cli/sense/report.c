#include "config.h"

#include "cli/sense/report.h"

#include "cli/prose.h"
#include "cli/sense/trial.h"
#include "layout/sensitivity-view.h"
#include "layout/units.h"

#include <glib/gi18n.h>
#include <math.h>

#define LARGEST_FACTOR 10000.0
#define LARGEST_SHARE 10.0

enum {
    LABEL_WIDTH = 30,
};

char *
weft_sense_dup_condition(WeftCondition condition)
{
    static const char *const formats[] = {
        N_("quiet"),
        N_("through the slower network, with nothing added"),
        N_("with %s more latency"),
        N_("with at most %s"),
        N_("beside a load of %s"),
        N_("beside a control load of %s"),
        N_("beside the reference load"),
        N_("a stand-in beside the reference load"),
    };
    const WeftFactor factor =
        CLAMP(condition.kind, WEFT_TRIAL_LATENCY, WEFT_TRIAL_LOAD) - WEFT_TRIAL_LATENCY;
    g_autofree char *level = weft_sensitivity_dup_level(factor, condition.level);

    return g_strdup_printf(_(formats[condition.kind]), level);
}

char *
weft_sense_dup_failure(const char *failure)
{
    if (g_str_equal(failure, WEFT_FAILURE_TIMEOUT))
        return g_strdup(_("it did not end in time"));
    if (g_str_equal(failure, WEFT_FAILURE_LOAD))
        return g_strdup(_("the load did not run"));
    if (g_str_equal(failure, WEFT_FAILURE_UNTIMED))
        return g_strdup(
            _("the recorder did not see all of its ranks go from MPI_Init to MPI_Finalize"));
    return g_strdup_printf(_("it ended with %s"), failure);
}

static char *
dup_factor(double slowdown)
{
    if (slowdown > LARGEST_FACTOR)
        return g_strdup_printf(_("over ×%.0f"), LARGEST_FACTOR);
    return g_strdup_printf(slowdown < 0.01 ? "×%.4f" : slowdown < 10 ? "×%.2f" : "×%.0f", slowdown);
}

static char *
dup_change(double slowdown)
{
    return g_strdup_printf("%+.1f%%", 100 * (slowdown - 1));
}

static char *
dup_percent(double share)
{
    return share > LARGEST_SHARE ? g_strdup_printf(_("over %.0f%%"), 100 * LARGEST_SHARE)
                                 : g_strdup_printf("%.1f%%", 100 * share);
}

static char *
dup_joules(double joules)
{
    return g_strdup_printf("%.4g J", joules);
}

static char *
dup_estimate(WeftEstimate estimate, char *(*dup_value)(double value))
{
    if (isnan(estimate.value))
        return g_strdup(_("not measured"));

    g_autofree char *value = dup_value(estimate.value);
    if (!isfinite(estimate.low) || !isfinite(estimate.high))
        return g_steal_pointer(&value);

    g_autofree char *low = dup_value(estimate.low);
    g_autofree char *high = dup_value(estimate.high);
    return g_strdup_printf(_("%s (%s to %s)"), value, low, high);
}

static char *
dup_slowdown(WeftEstimate slowdown)
{
    return dup_estimate(slowdown, fmax(slowdown.value, slowdown.high) >= 2 ||
                                          fmin(slowdown.value, slowdown.low) < 0.5
                                      ? dup_factor
                                      : dup_change);
}

/* Takes @text. */
static void
print_line(const char *indent, const char *label, char *text)
{
    fputs(indent, stdout);
    weft_prose_take_cell((int)strlen(indent) - LABEL_WIDTH, g_strdup(label));
    printf(" %s\n", text);
    g_free(text);
}

static const char *
describe_verdict(WeftVerdict verdict)
{
    static const char *const words[] = {N_("not measured"), N_("no"), N_("unclear"), N_("yes")};

    return _(words[verdict]);
}

static char *
dup_tolerance(const WeftResponse *response, WeftFactor factor)
{
    const WeftEstimate tolerance = response->tolerance;
    const double levels[] = {tolerance.value, tolerance.low, tolerance.high};
    g_autofree char *harshest =
        weft_sensitivity_dup_level(factor, weft_response_get_last(response)->level);
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);

    for (guint i = 0; i < G_N_ELEMENTS(levels); i++)
        g_ptr_array_add(texts, isnan(levels[i]) ? g_strdup_printf(_("beyond %s"), harshest)
                                                : weft_sensitivity_dup_level(factor, levels[i]));
    if (isnan(tolerance.low))
        return g_strdup(texts->pdata[0]);
    return g_strdup_printf(_("%s (%s to %s)"), (char *)texts->pdata[0], (char *)texts->pdata[1],
                           (char *)texts->pdata[2]);
}

static void
print_response(const WeftResponse *response, WeftFactor factor)
{
    static const char *const titles[] = {N_("Sensitive to latency"), N_("Sensitive to bandwidth"),
                                         N_("Sensitive to a load")};

    putchar('\n');
    print_line("", _(titles[factor]), g_strdup(describe_verdict(response->verdict)));
    for (guint i = 0; i < response->points->len; i++) {
        const WeftResponsePoint *point = &g_array_index(response->points, WeftResponsePoint, i);
        g_autofree char *level = weft_sensitivity_dup_level(factor, point->level);

        print_line("  ", level, dup_slowdown(point->slowdown));
        if (factor == WEFT_FACTOR_LOAD) {
            print_line("    ", _("with the cores’ part"), dup_slowdown(point->whole_slowdown));
            print_line("    ", _("the cores’ part alone"), dup_slowdown(point->control_slowdown));
        }
    }
    if (response->points->len > 0 && !isnan(weft_response_get_last(response)->slowdown.value))
        /* xgettext:no-c-format */
        print_line("  ", _("5% slower at"), dup_tolerance(response, factor));
}

static const char *
describe_class(const WeftSensitivity *program)
{
    static const char *const sentences[] = {
        N_("not distinguishable from noise. More --repeats, a longer run or a quieter machine "
           "would tell."),
        N_("neither sensitive nor disruptive."),
        N_("sensitive: a slower or busier network slows it."),
        N_("disruptive: it slows others on its network."),
        N_("both sensitive and disruptive."),
    };

    if (MAX(program->is_sensitive, program->is_disruptive) == WEFT_VERDICT_UNMEASURED)
        return _("no slower or busier network has been tried.");
    if (program->class == WEFT_CLASS_NEITHER && program->is_disruptive == WEFT_VERDICT_UNMEASURED)
        return _("not sensitive.");
    return _(sentences[program->class]);
}

static void
print_program(const WeftSensitivity *program)
{
    const WeftExperiment *experiment = program->experiment;
    g_autofree char *summary = g_strdup_printf("%s: %s", experiment->name, describe_class(program));

    weft_prose_print("", summary);
    if (program->shares_cores)
        weft_prose_print("", _("The loads compete with it for cores, which blurs what they do to "
                               "the network; --load-launcher can put them elsewhere."));
    putchar('\n');
    print_line("", _("Runs"),
               g_strdup_printf(_("%u done, of which %u failed; %u still to do"),
                               experiment->trials->len, program->n_failed, program->n_left));
    print_line("", _("Time when quiet"), dup_estimate(program->seconds, weft_units_dup_duration));
    print_line("", _("Variability when quiet"), dup_estimate(program->quiet_spread, dup_percent));
    print_line("", _("Variability under load"), dup_estimate(program->loaded_spread, dup_percent));
    print_line("", _("Energy of a run"),
               isnan(program->joules.value)
                   ? g_strdup(_("not measured: the machine does not let RAPL be read"))
                   : dup_estimate(program->joules, dup_joules));
    for (WeftFactor factor = 0; factor < WEFT_N_FACTORS; factor++)
        print_response(&program->responses[factor], factor);
    putchar('\n');
    print_line("", _("Disruptive"), g_strdup(describe_verdict(program->is_disruptive)));
    if (program->is_disruptive == WEFT_VERDICT_UNMEASURED)
        return;
    print_line("  ", _("Slows the reference load"), dup_slowdown(program->disruption));
    print_line("    ", _("with the cores’ part"), dup_slowdown(program->whole_disruption));
    print_line("    ", _("the cores’ part alone"), dup_slowdown(program->control_disruption));
}

void
weft_sense_print_text(const GPtrArray *programs)
{
    for (guint i = 0; i < programs->len; i++) {
        print_program(programs->pdata[i]);
        putchar('\n');
    }
    if (programs->len > 1)
        printf("%s\n", _("May share a network"));
    for (guint i = 0; i < programs->len; i++) {
        for (guint j = i + 1; j < programs->len; j++) {
            const WeftSensitivity *one = programs->pdata[i];
            const WeftSensitivity *other = programs->pdata[j];
            g_autofree char *pair =
                g_strconcat(one->experiment->name, " + ", other->experiment->name, NULL);

            print_line("  ", pair,
                       g_strdup(describe_verdict(weft_sensitivity_may_share(one, other))));
        }
    }
    printf("%s%s\n", programs->len > 1 ? "\n" : "",
           /* xgettext:no-c-format */
           _("In brackets are the 95% confidence intervals."));
}
