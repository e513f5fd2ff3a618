#include "config.h"

#include "layout/launch.h"

#include "layout/details/parts.h"

#include <glib/gi18n.h>

enum {
    MAX_ALIKE = 16,
    MAX_THREADS = 8,
};

void
weft_launch_describe(WeftDetails *details)
{
    static const char *const labels[WEFT_N_FACT_KINDS] = {[WEFT_FACT_COMMAND] = N_("Command"),
                                                          [WEFT_FACT_PROGRAM] = N_("Program"),
                                                          [WEFT_FACT_MPI] = N_("MPI library"),
                                                          [WEFT_FACT_JOB] = N_("Job"),
                                                          [WEFT_FACT_VARIABLE] = N_("Variable")};
    const WeftModel *model = details->model;
    const char *command = "";

    for (WeftFactKind kind = WEFT_FACT_COMMAND; kind < WEFT_N_FACT_KINDS; kind++) {
        guint count = 0;

        for (const WeftLaunchFact *fact = model->facts; fact < model->facts + model->n_facts;
             fact++) {
            const char *text = weft_model_get_fact(model, fact->text);

            if (fact->kind != kind || g_str_has_suffix(command, text) || count++ >= MAX_ALIKE)
                continue;
            command = kind == WEFT_FACT_COMMAND ? text : command;
            weft_details_take_fact(
                details, _(labels[kind]),
                fact->rank > 0 ? g_strdup_printf(_("%s (first on rank %u)"), text, fact->rank)
                               : g_strdup(text));
        }
    }
}

char *
weft_launch_dup_node(const WeftModel *model, WeftNodeId id)
{
    const WeftNode *node = id == WEFT_NONE ? NULL : &model->nodes[id];

    return node && node->n_cores > 0
               ? g_strdup_printf(ngettext("%u core, CPUs %s", "%u cores, CPUs %s", node->n_cores),
                                 node->n_cores, weft_model_get_fact(model, node->cpus))
               : NULL;
}

/* Those of its threads, but once if all are the same. */
static char *
dup_sets(const WeftModel *model, const WeftProcess *process, gboolean is_numa)
{
    GString *text = g_string_new(NULL);
    WeftName first = WEFT_NO_FACT;
    gboolean differ = FALSE;
    guint count = 0;

    for (guint32 thread = 0; thread < process->n_locations; thread++) {
        const WeftLocation *location = &model->locations[process->first_location + thread];
        const WeftName set = is_numa ? location->numa : location->cpus;

        if (set == WEFT_NO_FACT)
            continue;
        first = count == 0 ? set : first;
        differ |= set != first;
        if (count++ <= MAX_THREADS)
            g_string_append_printf(text, "%s%s", count > 1 ? " | " : "",
                                   count <= MAX_THREADS ? weft_model_get_fact(model, set) : "…");
    }
    if (!differ)
        g_string_assign(text, weft_model_get_fact(model, first));
    return g_string_free(text, count == 0);
}

char *
weft_launch_dup_binding(const WeftModel *model, WeftProcessId id, gboolean is_brief)
{
    const WeftProcess *process = &model->processes[id];
    g_autofree char *cpus = dup_sets(model, process, FALSE);
    g_autofree char *numa = dup_sets(model, process, TRUE);

    if (!cpus)
        return NULL;

    GString *text = g_string_new(NULL);
    if (process->n_threads > 1)
        g_string_printf(text, _("%u threads on "), process->n_threads);
    g_string_append_printf(text, strpbrk(cpus, "-,|") ? _("CPUs %s") : _("CPU %s"), cpus);
    if (numa && !is_brief)
        g_string_append_printf(text, _(", NUMA %s"), numa);
    return g_string_free(text, FALSE);
}
